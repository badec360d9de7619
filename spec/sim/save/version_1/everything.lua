-- Keeps every kind of state that a save can hold. The stored saves depend on this file as it is.
local moongrid = require "moongrid"

local EAST, WEST = { 0, 1 }, { 0, -1 }
local seen, scratch, calls = {}, moongrid.grid(1, 2), 0

local Counter = {}
Counter.__index = Counter
function Counter:add(amount) self.total = self.total + amount end

local function calm() return 1 end
local function wild() return math.random(9) end

return moongrid.rule {
  symbols = { ["."] = 0, T = 1, ["#"] = { board = 2, ice = 1 } },
  wrap = "horizontal",
  phases = 3,
  steps_per_turn = 2,
  layers = { "ice" },
  counters = { "score" },
  params = { gain = 0.1, bonus = { 1, 2 } },
  vars = { heading = EAST, mood = calm, ratio = 1 / 3, name = 'a "b"\0\n\xFF' },

  setup = function(board, sim)
    local vars = sim.vars
    vars.counter, vars.walls = setmetatable({ total = 0 }, Counter), board:eq(2)
    vars.shared, vars.itself, vars.pick, vars.ice = vars.counter, vars, math.max, sim.layers.ice
  end,

  move = function(_, sim, move)
    local vars = sim.vars
    vars.heading, vars.mood = vars.heading == EAST and WEST or EAST, move > 1 and wild or calm
    seen[vars.heading], calls = move, calls + 1
    if calls == 5 then sim:stop "tired" end
  end,

  step = function(board, sim)
    local vars = sim.vars
    board:shift(vars.heading == EAST and "right" or "left", 1, { carry = { vars.ice } })
    scratch:set(1, 1, scratch:get(1, 1) + sim.phase)
    vars.ratio = vars.ratio * 1.1 + sim.params.gain
    vars.counter:add(vars.pick(vars.mood(), sim.params.bonus[2]))
    sim:count("score", vars.itself.shared.total + seen[vars.heading] + scratch:sum() + calls)
    sim:move_origin(0, vars.walls:count())
  end,
}
