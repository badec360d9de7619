-- Players for a sweep. Each picks one of the legal moves, and none can see the draws to come: what
-- they try out is a clone with a generator of its own.
local errors = require "script.runtime.errors"
local loader = require "rule.loader"
local moves = require "sim.moves"
local samples = require "explore.samples"

local strategies = {}

---@alias Strategy fun(runner: Runner, legal: moongrid.Move[], seed: integer): moongrid.Move, boolean? listed

---@type Strategy
local function at_random(_, legal, seed) return legal[seed % #legal + 1], true end

---A win comes first, then the largest gain, and ties fall at random.
---@param counter string
---@return Strategy
local function greedy(counter)
  local trial ---@type Runner?
  return function(runner, legal, seed)
    local best, most, best_wins, trial_seed = {}, math.mininteger, false, samples.seed(seed, 1)
    for _, move in ipairs(legal) do
      trial = runner:clone(trial_seed, trial)
      trial:play(move, true)
      local count, wins = trial:counter(counter), trial:outcome() == "won"
      if wins and not best_wins or wins == best_wins and count > most then
        best, most, best_wins = {}, count, wins
      end
      if wins == best_wins and count == most then best[#best + 1] = move end
    end
    return at_random(runner, best, seed)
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
    return function(runner, legal, seed)
      local copy = runner:clone(seed)
      local move = copy:call(nil, choose, copy:sim(), legal)
      return move == nil and error(path .. ": the player returned no move", 0) or move
    end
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
  if name == "random" then
    return function() return at_random end
  end
  counter = counter
    or rawget(definition.counters, "score") and "score"
    or definition.fields.counters[1]
    or errors.refuse "the greedy player needs a counter to go for"
  if not rawget(definition.counters, counter) then
    errors.refuse("%s", errors.unknown("counter", counter, definition.fields.counters))
  end
  return function()
    return greedy(counter --[[@as string]])
  end
end

---Plays until the game ends, no move is left, or the budget is spent.
---@param runner Runner
---@param choose Strategy
---@param budget integer
---@param seed integer
---@param played moongrid.Move[] receives the moves
---@return string outcome
function strategies.play(runner, choose, budget, seed, played)
  while not runner:sim().stopped do
    if #played == budget then return "out of moves" end
    local legal = moves.legal(runner)
    if not legal[1] then return "stuck" end
    local move, listed = choose(runner, legal, samples.seed(seed, #played))
    played[#played + 1] = move
    runner:play(move, listed)
  end
  return runner:outcome() or "stopped"
end

return strategies
