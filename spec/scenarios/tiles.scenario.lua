defaults { rule = "friends4" }

scenario { name = "squares may overlap", board = { "AAA", "AAA" }, expect = { answer = 6 } }
scenario {
  name = "the first sample",
  board = { "CCBDE", "AAADE", "AAABF", "CCBBF" },
  expect = { answer = 14, steps = 3 },
}
scenario {
  name = "the second sample",
  board = { "TTTANT", "RRFACC", "RRRFCC", "TRRRAA", "TTMMMF", "TMMTTJ" },
  expect = { counters = { removed = 15 } },
}
scenario { name = "empty cells never match", board = { "..", ".." }, expect = { answer = 0 } }
scenario {
  name = "larger squares",
  board = { "AAABB", "AAABB", "AAACC" },
  params = { size = 3 },
  expect = { answer = 9 },
}

defaults { rule = "puyo" }

scenario { name = "three are too few", board = { "R.", "RR" }, expect = { answer = 0 } }
scenario {
  name = "two groups in one round count once",
  board = { "RRGG", "RRGG" },
  expect = { answer = 1, removed = 8 },
}
scenario {
  name = "a chain of two",
  board = { "G..", "R..", "R..", "RG.", "RGG" },
  expect = { answer = 2 },
}

defaults { rule = "tilt" }

scenario {
  name = "rocks stop at cubes",
  board = { "O.#", "...", ".#O" },
  steps = 1,
  expect = { board = { "..#", "..O", "O#." }, answer = 3 },
}
scenario {
  name = "a rock is trapped for ever",
  board = { "O#", "#." },
  steps = "1e9",
  expect = { answer = 2 },
}

defaults { rule = "2048" }

scenario {
  name = "a sum does not merge again",
  board = "2 2 4",
  moves = "left",
  expect = { answer = "4 4 0", score = 4 },
}
scenario {
  name = "the pair nearest the wall merges",
  board = "2 2 2",
  moves = "right",
  expect = { answer = "0 2 4" },
}
scenario {
  name = "moves follow each other",
  board = "2 0\n2 4",
  moves = "down, left",
  expect = { answer = "0 0\n8 0", score = 12 },
}

defaults { rule = "match3" }

scenario {
  name = "crossing runs go at once",
  board = "5 1 6\n1 1 1\n7 1 8",
  expect = { answer = "0 0 0\n5 0 6\n7 0 8", score = 5 },
}
scenario { name = "negative tiles match", board = "-1 -1 -1 2", expect = { answer = "0 0 0 2" } }
scenario {
  name = "blockers never match",
  board = "9 9 9",
  params = { blocker = 9 },
  expect = { answer = "9 9 9" },
}
scenario {
  name = "a blocker holds up what is above it",
  board = "2 3 4\n9 5 6\n1 1 1",
  params = { blocker = 9 },
  expect = { answer = "2 0 0\n9 3 4\n0 5 6" },
}
scenario {
  name = "a swap",
  board = "1 2 1\n3 1 4",
  moves = "1 2 down",
  expect = { answer = "0 0 0\n3 2 4", outcome = "none" },
}
scenario {
  name = "a run of four leaves a striped tile",
  board = "1 1 1 1 2",
  params = { striped = true },
  expect = { answer = "1 0 0 0 2", stripes = "1 0 0 0 0", score = 3 },
}
scenario {
  name = "a striped tile clears its row",
  board = "5 1 1 6 7\n1 1 1 1 2",
  params = { striped = true },
  expect = { answer = "0 0 0 0 0\n5 0 0 0 7", score = 8 },
}
scenario {
  name = "reaching the target wins",
  board = "1 2 1\n3 1 4",
  moves = "2 2 up",
  params = { target = 3 },
  expect = { outcome = "won" },
}
