#!/bin/sh
# Runs an example of each bundled rule, and shows the command: examples.sh PROGRAM
set -eu
program=$1

example() {
  input=$1
  shift
  printf "\n\$ printf '%s' | %s run %s\n" "$input" "$program" "$*"
  printf '%b' "$input" | "$program" run "$@"
}

example '4 7 3\n.......\n...O...\n....O..\nOO.....\n' bomberman
example '4 5\nCCBDE\nAAADE\nAAABF\nCCBBF\n' friends4
example '3 7 3\n.#...X.\n.O.X.O.\n.X...#.\n' bomberman-arcade
example 'G..\nR..\nR..\nRG.\nRGG\n' puyo
example '5 1 6\n1 1 1\n7 1 8\n' match3
example '2 2 4\n0 2 2\n' 2048 --moves left,up
example 'O.#.\n.O..\n#..O\n' tilt --steps 1e9
example 'x = 3, y = 3\nb2o$2o$bo!\n' life --steps 1103 --print population
