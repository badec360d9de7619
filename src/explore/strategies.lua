-- Players for a sweep. The built-in ones are in players.c. One from a file sees only a clone with a
-- generator of its own, so it cannot see the draws to come.
local core = require "core"
local errors = require "script.runtime.errors"
local loader = require "rule.loader"
local moves = require "sim.moves"

local strategies = {}

---Plays until the game ends, no move is left, or the budget is spent. Gives why it ended, or nil if the
---rule ended it. `played` receives the moves.
---@alias Strategy fun(runner: Runner, budget: integer, seed: integer, played: moongrid.Move[]?): string?

---@param goal? integer the counter of the greedy player; nil for the random one
---@return fun(): Strategy
local function built_in(goal)
  local function play(runner, budget, seed, played)
    local ending, move, cause = runner:perform(core.play_game, budget, seed, goal, played)
    if ending == false then moves.refuse(runner, move, cause) end
    return ending
  end
  return function() return play end
end

---@param path string
---@param choose fun(sim: moongrid.Sim, legal: moongrid.Move[]): moongrid.Move
---@return Strategy
local function choosing_by(path, choose)
  return function(runner, budget, seed, played)
    for turn = 0, budget do
      if runner:sim().stopped then return nil end
      if turn == budget then break end
      local legal = moves.legal(runner)
      if not legal[1] then return "stuck" end
      local copy = runner:clone(core.derive_seed(seed, turn))
      local move = copy:call(nil, choose, copy:sim(), legal)
      if move == nil then error(path .. ": the player returned no move", 0) end
      if played then played[turn + 1] = move end
      runner:play(move)
    end
    return "out of moves"
  end
end

---The file runs afresh for each game, so what it remembers cannot depend on how games are shared out.
---@param path string
---@return fun(): Strategy
local function from_file(path)
  local text, problem = loader.read(path)
  if not text then errors.refuse("%s", problem) end
  return function()
    local choose = loader.run(text --[[@as string]], path, loader.environment(path, {}))
    if type(choose) ~= "function" then
      error(path .. ": the file must end with: return function(sim, moves) ... end", 0)
    end
    return choosing_by(path, choose)
  end
end

---@param definition Definition
---@param name string "random", "greedy" or a file
---@param counter? string what the greedy player goes for
---@return fun(): Strategy new_game
function strategies.new(definition, name, counter)
  if not definition.fields.moves then
    errors.refuse("a player needs the rule's 'moves' hook, and %s has none", definition.name)
  end
  if name:lower():find "%.lua$" then return from_file(name) end
  errors.check_name(name, { random = true, greedy = true }, "player or .lua file", errors.refuse)
  if name == "random" then return built_in() end
  counter = counter
    or rawget(definition.counters, "score") and "score"
    or definition.fields.counters[1]
    or errors.refuse "the greedy player needs a counter to go for"
  if not rawget(definition.counters, counter) then
    errors.refuse("%s", errors.unknown("counter", counter, definition.fields.counters))
  end
  return built_in(definition.counters[counter])
end

return strategies
