"""Enhances an image 50 times, reading each 3x3 block from a copy with two rings of background."""
import sys

STEPS = 50


def enhance(image, background, lookup):
    blank = [background] * (len(image[0]) + 4)
    sides = [background] * 2
    padded = [blank, blank] + [sides + line + sides for line in image] + [blank, blank]
    result = []
    for above, here, below in zip(padded, padded[1:], padded[2:]):
        line = []
        for c in range(len(here) - 2):
            number = 0
            for cells in above, here, below:
                number = number * 8 + cells[c] * 4 + cells[c + 1] * 2 + cells[c + 2]
            line.append(lookup[number])
        result.append(line)
    return result


def main():
    lookup, *image = [[int(pixel == "#") for pixel in line] for line in sys.stdin.read().split()]
    background = 0
    for _ in range(STEPS):
        image = enhance(image, background, lookup)
        background = lookup[511 * background]
    return sum(map(sum, image))


print(main())
