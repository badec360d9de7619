defaults { rule = "friends4" }

scenario { name = "text", board = "AAA\nAAA", expect = { answer = 6, steps = 2, last_change = 1 } }
scenario { name = "rows", board = { "B.", "AA", "AA" }, expect = { board = { "..", "..", "B." } } }
scenario { input = "2 2\nAA\nAA", params = { size = 3 }, expect = { counters = { removed = 0 } } }

defaults { rule = "../frozen/2048.lua", params = { spawn = true }, expect = { turns = 2 } }

for seed = 1, 3 do
  local board = { { 2, 2, 1 << math.random(4) }, { 0, 0, 0 }, { 0, 0, 0 } }
  scenario { name = "seed " .. seed, board = board, seed = seed, moves = { "left", "down" } }
end

defaults { rule = "../user/locals.lua", steps = 9 }

for i = 1, 3 do
  scenario { name = "locals start afresh " .. i, board = "1 2\n3 0", expect = { steps = 9 } }
end

defaults {}

scenario {
  name = "far",
  rule = "bomberman",
  board = "O..",
  steps = "1e18",
  expect = { board = "OOO" },
}
scenario {
  name = "won",
  rule = "../user/lights.lua",
  board = "**",
  moves = "1 1",
  expect = { outcome = "won" },
}
