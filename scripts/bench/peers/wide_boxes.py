"""Advent of Code 2024, day 15, part 2: a robot pushes boxes that are two cells wide."""
import sys

WIDE = {".": "..", "#": "##", "@": "@.", "O": "[]"}
STEPS = {"^": (-1, 0), "v": (1, 0), "<": (0, -1), ">": (0, 1)}


def cells_to_move(grid, robot, dr, dc):
    """The robot and all that it pushes, or None if a wall is in the way."""
    cells, seen = [robot], {robot}
    for r, c in cells:
        r, c = r + dr, c + dc
        ahead = grid[r][c]
        if ahead == "#":
            return None
        if ahead != ".":
            for cell in (r, c), (r, c + 1 if ahead == "[" else c - 1):
                if cell not in seen:
                    seen.add(cell)
                    cells.append(cell)
    return cells


def main():
    picture, arrows = sys.stdin.read().split("\n\n")
    grid = [list("".join(WIDE[cell] for cell in line)) for line in picture.split()]
    robot = next((r, row.index("@")) for r, row in enumerate(grid) if "@" in row)
    for arrow in arrows.replace("\n", ""):
        dr, dc = STEPS[arrow]
        cells = cells_to_move(grid, robot, dr, dc)
        if cells is None:
            continue
        tiles = [grid[r][c] for r, c in cells]
        for r, c in cells:
            grid[r][c] = "."
        for (r, c), tile in zip(cells, tiles):
            grid[r + dr][c + dc] = tile
        robot = robot[0] + dr, robot[1] + dc
    print(sum(100 * r + c for r, row in enumerate(grid) for c, cell in enumerate(row) if cell == "["))


main()
