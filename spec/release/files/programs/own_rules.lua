-- Rules that a program defines itself, and grids outside any sim.
local moongrid = require "moongrid"

local sand = moongrid.rule {
  counters = { "topplings" },
  vars = { largest = 0 },
  step = function(board, sim)
    local unstable = board:ge(4)
    sim:count("topplings", unstable:count())
    sim.vars.largest = math.max(sim.vars.largest, unstable:count())
    board:add(unstable:neighbour_count "cross" - unstable * 4)
  end,
}
for grains = 4, 6 do
  local board, sim = sand:run(moongrid.grid(3, 4, grains))
  print(board, sim.counters.topplings, sim.vars.largest, sim.steps)
end

local dice = moongrid.rule { step = function(board) board:add(math.random(1000)) end }
for _, seed in ipairs { 7, 7, 8 } do
  print((dice:run("0", { steps = 3, seed = seed })))
end

-- Locals that hooks share with the program are not reset between sims.
local calls, amounts = 0, { 1, 2 }
local shared = moongrid.rule {
  step = function(board)
    calls = calls + 1
    board:add(amounts[calls % 2 + 1])
  end,
}
print((shared:run("0", { steps = 3 })), calls)
amounts[1] = 10
print((shared:run("0", { steps = 3 })), calls)

local spinning = moongrid.rule {
  extends = "tilt",
  counters = { "spins" },
  step = function(board, sim)
    board:rotate()
    sim:count "spins"
  end,
}
local load, spun = spinning:run("O.#\n..O", { steps = 1000000000001 })
print(load, spun.counters.spins, spun)

moongrid.seed(3)
local grid = moongrid.grid(3, 5)
grid:fill_random(3)
print(grid, grid:gt(1):pick(4), grid:gt(0):sample(0.5))
print(grid:eq(1):to_rle "B3/S23", moongrid.mask(".#\n#."):first())
for row, col, value in grid:around(1, 2, "square") do
  print(row, col, value)
end
print((pcall(grid.get, grid, 9, 9)), (pcall(moongrid.rule, { stpe = print })))
