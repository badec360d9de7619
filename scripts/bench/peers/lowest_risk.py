"""The lowest risk across a map that is tiled 5 by 5: Dijkstra's search with a binary heap."""
import sys
from heapq import heappop, heappush


def main():
    tile = [[int(digit) for digit in line] for line in sys.stdin.read().split()]
    risk = [
        [(value + down + across - 1) % 9 + 1 for across in range(5) for value in line]
        for down in range(5)
        for line in tile
    ]
    rows, cols = len(risk), len(risk[0])
    seen = [[False] * cols for _ in range(rows)]
    seen[0][0] = True
    heap = [(0, 0, 0)]
    while True:
        total, row, col = heappop(heap)
        if row == rows - 1 and col == cols - 1:
            return total
        for r, c in (row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col):
            if 0 <= r < rows and 0 <= c < cols and not seen[r][c]:
                seen[r][c] = True
                heappush(heap, (total + risk[r][c], r, c))


print(main())
