-- Players for a sweep. Each picks one of the legal moves, and none can see the draws to come: what
-- they try out is a clone with a generator of its own.
local copies = require "sim.copies"
local errors = require "script.errors"
local loader = require "sim.loader"
local moves = require "sim.moves"
local samples = require "sim.samples"

local players = {}

---@alias Player.Choose fun(driver: Driver, legal: moongrid.Move[], seed: integer): moongrid.Move, boolean? listed

---@type Player.Choose
local function at_random(_, legal, seed) return legal[seed % #legal + 1], true end

---A win comes first, then the largest gain, and ties fall at random.
---@param counter string
---@return Player.Choose
local function greedy(counter)
  return function(driver, legal, seed)
    local best, most, best_wins = {}, math.mininteger, false
    for _, move in ipairs(legal) do
      local trial = copies.clone(driver, samples.seed(seed, 1))
      moves.play(trial, move, true)
      local count, wins =
        trial.machine:counter(trial.plan.counters[counter]), trial.sim.outcome == "won"
      if wins and not best_wins or wins == best_wins and count > most then
        best, most, best_wins = {}, count, wins
      end
      if wins == best_wins and count == most then best[#best + 1] = move end
    end
    return at_random(driver, best, seed)
  end
end

---The file runs afresh for each game, so what it remembers cannot depend on how games are shared out.
---@param path string
---@return fun(): Player.Choose
local function from_file(path)
  local text, problem = loader.read(path)
  if not text then errors.refuse("%s", problem) end
  return function()
    local choose = loader.run(text --[[@as string]], path, loader.environment(path, {}))
    if type(choose) ~= "function" then
      error(path .. ": the file must end with: return function(sim, moves) ... end", 0)
    end
    return function(driver, legal, seed)
      local view = copies.clone(driver, seed)
      local ok, move = view.machine:call(errors.locate, choose, view.sim, legal)
      if not ok then error(move, 0) end
      return move == nil and error(path .. ": the player returned no move", 0) or move
    end
  end
end

---@param plan Plan
---@param name string "random", "greedy" or a file
---@param counter? string what the greedy player goes for
---@return fun(): Player.Choose new_game
function players.new(plan, name, counter)
  if not plan.fields.moves then
    errors.refuse("a player needs the rule's 'moves' hook, and %s has none", plan.name)
  end
  if name:lower():find "%.lua$" then return from_file(name) end
  errors.check_name(name, { random = true, greedy = true }, "player or .lua file", errors.refuse)
  if name == "random" then
    return function() return at_random end
  end
  counter = counter
    or rawget(plan.counters, "score") and "score"
    or plan.fields.counters[1]
    or errors.refuse "the greedy player needs a counter to go for"
  if not rawget(plan.counters, counter) then
    errors.refuse("%s", errors.unknown("counter", counter, plan.fields.counters))
  end
  return function()
    return greedy(counter --[[@as string]])
  end
end

---Plays until the game ends, no move is left, or the budget is spent.
---@param driver Driver
---@param choose Player.Choose
---@param budget integer
---@param seed integer
---@param played moongrid.Move[] receives the moves
---@return string outcome
function players.play(driver, choose, budget, seed, played)
  while not driver.machine:stopped() do
    if #played == budget then return "out of moves" end
    local legal = moves.legal(driver)
    if not legal[1] then return "stuck" end
    local move, listed = choose(driver, legal, samples.seed(seed, #played))
    played[#played + 1] = move
    moves.play(driver, move, listed)
  end
  return driver.sim.outcome or "stopped"
end

return players
