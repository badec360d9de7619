-- The samples that `moongrid diff` tries: those in given files, or random ones that start small and
-- with few symbols, where mistakes are both likeliest and easiest to read.
local Runner = require "sim.runner"
local cases = require "sim.cases"
local core = require "core"
local errors = require "script.runtime.errors"
local files = require "cli.files"
local loader = require "rule.loader"
local samples = require "explore.samples"

local hunt = {}

local MOST_SIDE, RARE_SIDE, STEPS_TO_SETTLE = 12, 40, 200
local SHORT_GAME, LONG_GAME = 6, 60 -- the most moves

---@param definition Definition
---@param name string
---@return boolean
function hunt.header_has(definition, name)
  return (" " .. table.concat(definition.header, " ") .. " "):find(" " .. name .. " ", 1, true)
    ~= nil
end

---Gives a function that fills a board using random weights, so that some boards are sparse and some
---crowded. One value in eight is replaced by a random one, so that every symbol can appear.
---@param count? integer of symbols
---@return fun(board: moongrid.Grid, values: integer[])
local function uneven_fill(count)
  return function(board, values)
    local weights = {}
    for i in ipairs(values) do
      weights[i] = core.random(4) ^ 2
      if core.random(8) == 1 then values[i] = core.random(0, (count or 10) - 1) end
    end
    board:fill_random(values, weights)
  end
end

---@param duel Duel
---@param sample Sample
---@return boolean
local function settles(duel, sample)
  local ok, result = duel:try(1, sample, function(runner)
    runner:begin()
    while runner:advance() do
      if runner:sim().steps >= STEPS_TO_SETTLE then return false end
    end
    return true
  end)
  if ok then return result end
  return result.kind ~= "endless"
end

---@param seed integer
---@return fun(most: integer): integer pick gives a random number from 1 to `most`
local function picker(seed)
  local draws = 0
  return function(most)
    draws = draws + 1
    return core.derive_seed(seed, draws) % most + 1
  end
end

---Plays legal moves at random.
---@param duel Duel
---@param sample Sample
---@param pick fun(most: integer): integer
---@param most integer
---@return moongrid.Move[]
local function random_moves(duel, sample, pick, most)
  local played = {}
  duel:try(1, sample, function(runner)
    for _ = 1, pick(most) do
      local legal = runner:sim():moves()
      if not legal[1] then return end
      table.insert(played, legal[pick(#legal)])
      runner:sim():play(played[#played])
    end
  end)
  return played
end

---@param duel Duel
---@param sample Sample
---@param pick fun(most: integer): integer
local function choose_timing(duel, sample, pick)
  local definition, given = duel.definition, duel.given
  sample.steps, sample.moves = given.steps, given.moves
  if sample.steps or sample.moves or not sample.board then return end
  local steps = pick(10) == 1 and pick(100) or pick(12)
  if hunt.header_has(definition, "steps") then
    sample.steps = steps
  elseif
    duel.other
    and definition.fields.moves
    and (not definition.fields.step or pick(2) == 1)
  then
    sample.moves = random_moves(duel, sample, pick, SHORT_GAME)
  elseif duel.other and not settles(duel, sample) then
    sample.steps = steps
  end
end

---@param duel Duel
---@param number integer of the sample, from 1; later samples have larger boards
---@return Sample
function hunt.random(duel, number)
  local seed = core.derive_seed(duel.given.seed or 0, number)
  local pick = picker(seed)
  local side = number > 200 and pick(20) == 1 and RARE_SIDE or math.min(2 + number // 16, MOST_SIDE)
  local size = duel.given.size
    or { rows = math.max(pick(side), pick(side)), cols = math.max(pick(side), pick(side)) }
  if hunt.header_has(duel.definition, "size") then size = { rows = size.rows, cols = size.rows } end
  local count = samples.symbol_count(duel.definition)
  local kinds = number > 100 and pick(10) == 1 and pick(count or 10) or ({ 1, 2, 2, 2, 3 })[pick(5)]
  local sample = samples.draw(duel:runner(1), size, kinds, seed, uneven_fill(count))
  choose_timing(duel, sample, pick)
  return sample
end

---Why random moves are not played on the cases in files, if they are not.
---@param duel Duel
---@return string?
function hunt.why_no_games(duel)
  return duel.command and "a program gets only the case"
    or (duel.given.steps or duel.given.moves) and "--steps or --moves was given"
    or not duel.definition.fields.moves and duel.definition.name .. " does not list its legal moves"
    or nil
end

---A case from a file, with random moves in place of any steps or moves that it gives.
---@param duel Duel
---@param case Sample
---@param number integer of the game, from 1
---@return Sample? game nil if no move is legal
function hunt.game(duel, case, number)
  local pick = picker(core.derive_seed(duel.given.seed or 0, number))
  local game = { board = case.board, text = case.text, params = case.params, moves = {} }
  game.moves = random_moves(duel, game, pick, pick(4) == 1 and LONG_GAME or SHORT_GAME)
  return game.moves[1] and game or nil
end

---A file that only the rule's own reader understands is one sample, which cannot be shrunk.
---@param duel Duel
---@param path string
---@return fun(): Sample?
function hunt.file(duel, path)
  local definition, file = duel.definition, files.open(path)
  if definition.fields.read and not duel.given.no_header then
    if duel.command and duel.given.level then
      errors.refuse(
        "%s has its own reader, so a program cannot be given one level",
        definition.name
      )
    end
    local list = { { text = loader.decode(file, path) .. "\n" } }
    return function() return table.remove(list) end
  end
  local given = duel.given
  local reading = { header = not given.no_header, steps = given.steps, level = given.level }
  local read_next, case_file = cases.reader(Runner.new(definition, reading), file, path)
  return function()
    local case = read_next() and case_file.case
    if not case then
      return case_file.total == 0 and errors.refuse("%s: there is no case", path) or nil
    end
    local steps = given.steps or not given.moves and case.steps or nil
    return {
      board = case.board:copy(),
      params = case.params or {},
      steps = steps,
      moves = given.moves,
    }
  end
end

return hunt
