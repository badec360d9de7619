defaults { rule = "samegame.lua" }

scenario {
  name = "samegame: tiles fall, and a group does not join across a corner",
  board = { "GBR", "RRG", "RBG" },
  moves = { { 3, 1 } },
  expect = { score = 1, board = { "..R", ".BG", "GBG" } },
}

scenario {
  name = "samegame: an empty column closes up, and a board with no move is lost",
  board = { "GRRB", "BRRG" },
  moves = { { 1, 2 } },
  params = { bonus = 50 },
  expect = { score = 4, board = { "GB..", "BG.." }, outcome = "lost" },
}

scenario {
  name = "samegame: clearing the board earns the bonus",
  board = { "RGR", "RGR", "RGR" },
  moves = { { 2, 2 }, { 1, 1 } }, -- the greens go first, so that the reds meet
  expect = { score = 1 + 16 + 1000, outcome = "won" },
}

scenario {
  name = "samegame: a board may be lost from the start",
  board = { "RG", "GR" },
  expect = { score = 0, turns = 0, outcome = "lost" },
}

defaults { rule = "sandpile.lua" }

scenario {
  name = "sandpile: three grains are stable",
  board = { "3 3", "3 3" },
  expect = { topplings = 0, board = { "3 3", "3 3" } },
}

scenario {
  name = "sandpile: grains that cross the edge are lost",
  board = { "4 3" },
  expect = { topplings = 2, board = { "1 0" } },
}

scenario {
  name = "sandpile: sixteen grains topple the centre five times, and each neighbour once",
  board = { "0 0 0 0 0", "0 0 0 0 0", "0 0 16 0 0", "0 0 0 0 0", "0 0 0 0 0" },
  expect = {
    topplings = 9,
    board = { "0 0 1 0 0", "0 2 1 2 0", "1 1 0 1 1", "0 2 1 2 0", "0 0 1 0 0" },
  },
}

defaults { rule = "wireworld.lua" }

scenario {
  name = "wireworld: a signal runs off the end of its wire",
  board = { "tH###" },
  expect = { board = { "#####" }, signals = { "0 0 1 1 1" }, last_change = 5 },
}

scenario {
  name = "wireworld: three heads are too many",
  board = { "H.", "H#", "H." },
  steps = 1,
  expect = { board = { "t.", "t#", "t." }, signals = { "0 0", "0 0", "0 0" } },
}

scenario {
  name = "wireworld: a loop of six cells sends a signal every six steps",
  board = { ".tH....", "#..####", ".##...." },
  steps = 60,
  expect = {
    board = { ".tH....", "#..####", ".##...." },
    signals = {
      { 0, 10, 10, 0, 0, 0, 0 },
      { 10, 0, 0, 10, 10, 10, 10 },
      { 0, 10, 10, 0, 0, 0, 0 },
    },
  },
}
