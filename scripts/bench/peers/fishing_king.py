"""Baekjoon 17143, Fishing King."""
import sys

STEPS = {1: (-1, 0), 2: (1, 0), 3: (0, 1), 4: (0, -1)}


def swim(place, velocity, side):
    """The new place and velocity along one axis. There and back is 2 * (side - 1) cells."""
    place = (place + velocity) % (2 * (side - 1))
    return (place, velocity) if place < side else (2 * (side - 1) - place, -velocity)


def main():
    rows, cols, count = map(int, sys.stdin.readline().split())
    sea = [[None] * cols for _ in range(rows)]
    for _ in range(count):
        r, c, speed, heading, size = map(int, sys.stdin.readline().split())
        dr, dc = STEPS[heading]
        sea[r - 1][c - 1] = size, dr * speed, dc * speed
    caught = 0
    for angler in range(cols):
        for r in range(rows):
            if sea[r][angler]:
                caught += sea[r][angler][0]
                sea[r][angler] = None
                break
        after = [[None] * cols for _ in range(rows)]
        for r in range(rows):
            for c in range(cols):
                if sea[r][c]:
                    size, down, right = sea[r][c]
                    nr, down = swim(r, down, rows)
                    nc, right = swim(c, right, cols)
                    if not after[nr][nc] or after[nr][nc][0] < size:
                        after[nr][nc] = size, down, right
        sea = after
    print(caught)


main()
