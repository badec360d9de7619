"""Bomberman in NumPy: whole-array operations on bytes, into arrays that are made once."""
import sys

import numpy as np

FUSE = 3

rows, cols, seconds = map(int, sys.stdin.buffer.readline().split())
text = np.frombuffer(sys.stdin.buffer.read(), np.uint8).reshape(rows, cols + 1).copy()

# A margin of empty cells makes each neighbour one contiguous slice.
width = cols + 1
timer = np.zeros(rows * width, np.uint8)
timer.reshape(rows, width)[:, :cols] = (text[:, :cols] == ord("O")) * FUSE
fuses = np.zeros_like(timer)
fuses.reshape(rows, width)[:, :cols] = FUSE
padded = np.ones(timer.size + 2 * width, bool)
calm, flag = padded[width:-width], np.empty(timer.size, bool)
around = [padded[width + way:][: timer.size] for way in (-width, -1, 1, width)]
byte = flag.view(np.uint8)

for second in range(1, seconds + 1):
    np.not_equal(timer, 1, out=calm)
    np.not_equal(timer, 0, out=flag)
    timer -= byte
    if second % 2 == 0:
        np.equal(timer, 0, out=flag)
        byte *= fuses
        timer += byte
    np.logical_and(calm, around[0], out=flag)
    for neighbour in around[1:]:
        flag &= neighbour
    timer *= byte

text[:, :cols] = np.where(timer.reshape(rows, width)[:, :cols] > 0, ord("O"), ord("."))
sys.stdout.buffer.write(text.tobytes())
