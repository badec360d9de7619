defaults { rule = "bomberman", board = { ".O.", ".O.", "..O" } }

scenario {
  name = "second 0 is the given board",
  steps = 0,
  expect = { answer = { ".O.", ".O.", "..O" } },
}
scenario {
  name = "nothing happens in second 1",
  steps = 1,
  expect = { answer = { ".O.", ".O.", "..O" } },
}
scenario {
  name = "adjacent bombs all go off",
  steps = 3,
  expect = { answer = { "...", "...", "O.." } },
}
scenario {
  name = "second 5 is not second 1",
  steps = 5,
  expect = { answer = { "OOO", ".OO", "..O" } },
}

for _, steps in ipairs { 2, 4, 8, "1e18" } do
  scenario {
    name = "the board is full at " .. steps,
    steps = steps,
    expect = { answer = { "OOO", "OOO", "OOO" } },
  }
end

scenario {
  name = "the last odd second below 10^18",
  steps = 999999999999999999,
  expect = { answer = { "...", "...", "O.." }, steps = 999999999999999999 },
}

defaults { rule = "bomberman", board = { "....", ".O..", "...." } }

scenario {
  name = "a longer fuse waits",
  params = { fuse = 5 },
  steps = 4,
  expect = { board = { "OOOO", "OOOO", "OOOO" } },
}
scenario {
  name = "and then goes off",
  params = { fuse = 5 },
  steps = 5,
  expect = { board = { "O.OO", "...O", "O.OO" } },
}
scenario {
  name = "a square blast",
  params = { blast = "square" },
  steps = 3,
  expect = { board = { "...O", "...O", "...O" } },
}

defaults { rule = "bomberman-arcade", steps = 1, params = { fuse = 1 } }

scenario { name = "a wall stops a blast", board = "X#O.X", expect = { board = "X#..." } }
scenario { name = "a crate absorbs a blast", board = "XXO..X", expect = { board = "X....X" } }
scenario {
  name = "reach is a parameter",
  board = "X..O",
  params = { reach = 3 },
  expect = { board = "...." },
}
scenario {
  name = "a young bomb in a blast goes off too",
  board = { "O...X", "###.#", ".#X.X" },
  params = { fuse = 3, reach = 1 },
  steps = 3,
  expect = { board = { ".....", "###.#", "O#..." } },
}
