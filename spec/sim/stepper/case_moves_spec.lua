-- A long list of moves is played in C while `move` is compiled, and a move at a time in Lua otherwise.
local compiled = require "spec.support.compiled"
local model = require "spec.support.model"
local shell = require "spec.support.shell"

local MOVE = [[layers = { "trail" }, counters = { "pushes" },
  move = function(board, sim, move)
    sim:count("pushes", sim.phase)
    sim.layers.trail:fill(board:eq(1), sim.phase)
    if move == "quit" then return sim:stop "lost" end
    if move == "fail" then error "on purpose" end
    if move == "jump" then return false, "no jumping" end
    if move == "spin" then return board:set(1, 1, 9) end
    board:push(board:eq(1), type(move) == "table" and move[2] or move)
  end,]]

local STEP = [[step = function(board, sim)
    board:map { [9] = 8, [8] = 9 }
    sim.layers.trail:gravity("down", { limit = 1 })
  end,]]

local RULES = {
  ["with no steps"] = MOVE,
  ["that settles"] = MOVE .. STEP,
  ["with phases"] = MOVE .. STEP .. "phases = 3, steps_per_turn = 2",
  ["with candidates"] = MOVE .. 'moves = { "U", "D", "L", "R", "quit", "jump", { 1, "U" } }',
  ["that lists its moves"] = MOVE
    .. 'moves = function(board) return board:get(1, 1) == 1 and { "R", "D" } or { "U", "D", "L", "R" } end',
}

local RARE = { "quit", "fail", "jump", "spin", "NE", { 1, "U" }, "1 U", { 2, "D" } }

local function random_moves()
  local moves = {}
  for i = 1, 40 do
    moves[i] = math.random(25) == 1 and model.pick(RARE) or model.pick { "U", "D", "L", "R" }
  end
  return moves
end

describe("a case's moves give what playing each does, in a rule", function()
  local here = shell.scratch(before_each, after_each)

  -- The advice after a semicolon depends on how the moves were given.
  local function result(sim, play)
    local _, problem = pcall(play)
    return compiled.state(sim, { "trail" }, { "pushes" }) .. "\n" .. tostring(problem):match "[^;]*"
  end

  for name, hooks in pairs(RULES) do
    it(name, function()
      local rule = compiled.rule(here, hooks)
      math.randomseed(1)
      for _ = 1, 150 do
        local moves, board = random_moves(), "0 0 0 0\n0 1 2 0\n0 0 0 0"
        local whole, each = rule:sim(board, { moves = moves }), rule:sim(board, { compile = false })
        local expected = result(each, function()
          for _, move in ipairs(moves) do
            if not each.stopped then each:play(move) end
          end
        end)
        assert.equal(expected, result(whole, function() whole:run() end))
      end
      assert.is_true(compiled.calls(rule, "move") > 500)
    end)
  end
end)
