"""Firestorm: turns the blocks and melts the ice cell by cell, then floods each lump."""
import sys


def turn_blocks(ice, side):
    turned = [[0] * len(ice) for _ in ice]
    for top in range(0, len(ice), side):
        for left in range(0, len(ice), side):
            for r in range(side):
                for c in range(side):
                    turned[top + c][left + side - 1 - r] = ice[top + r][left + c]
    return turned


def icy_neighbours(ice, row, col):
    return [
        (r, c)
        for r, c in ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col))
        if 0 <= r < len(ice) and 0 <= c < len(ice) and ice[r][c]
    ]


def melt(ice):
    return [
        [
            value - 1 if value and len(icy_neighbours(ice, r, c)) < 3 else value
            for c, value in enumerate(line)
        ]
        for r, line in enumerate(ice)
    ]


def remove_lump(ice, row, col):
    lump = [(row, col)]
    ice[row][col] = 0
    for cell in lump:
        for r, c in icy_neighbours(ice, *cell):
            ice[r][c] = 0
            lump.append((r, c))
    return len(lump)


def main():
    numbers = map(int, sys.stdin.read().split())
    size, _ = 1 << next(numbers), next(numbers)
    ice = [[next(numbers) for _ in range(size)] for _ in range(size)]
    for level in numbers:
        ice = melt(turn_blocks(ice, 1 << level))
    print(sum(map(sum, ice)))
    lumps = [remove_lump(ice, r, c) for r in range(size) for c in range(size) if ice[r][c]]
    print(max(lumps, default=0))


main()
