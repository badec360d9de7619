-- The samples that `moongrid diff` tries: those in given files, or random ones.
local Runner = require "sim.runner"
local cases = require "sim.cases"
local core = require "core"
local errors = require "script.runtime.errors"
local files = require "cli.files"
local loader = require "rule.loader"
local random_samples = require "testing.random_samples"
local samples = require "testing.samples"

local hunt = {}

local SHORT_GAME = 6 -- the most moves on a random board

---@param duel Duel
---@return Subject
local function first_rule(duel)
  return {
    definition = duel.definition,
    try = function(sample, body) return duel:try(1, sample, body) end,
    play = function(runner, move) runner:sim():play(move) end,
  }
end

---@param duel Duel
---@param number integer of the sample, from 1; later samples have larger boards
---@return Sample
function hunt.random(duel, number)
  local given = duel.given
  local seed = core.derive_seed(given.seed or 0, number)
  local sample, pick =
    random_samples.board(duel:runner(1), seed, number, random_samples.uneven_fill, given.size)
  sample.steps, sample.moves = given.steps, given.moves
  if sample.steps or sample.moves or not sample.board then return sample end
  -- A program gets no moves, and a step count only through the header.
  if duel.other or samples.header_has(duel.definition, "steps") then
    random_samples.choose_timing(first_rule(duel), sample, pick, SHORT_GAME)
  end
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
  local pick = random_samples.picker(core.derive_seed(duel.given.seed or 0, number))
  local game = { board = case.board, text = case.text, params = case.params, moves = {} }
  game.moves = random_samples.moves(first_rule(duel), game, pick)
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
