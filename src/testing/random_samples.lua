-- The random cases of `moongrid diff` and of property checks. They start small and with few symbols,
-- where mistakes are both likeliest and easiest to read.
local core = require "core"
local samples = require "testing.samples"

local random_samples = {}

local MOST_SIDE, RARE_SIDE, STEPS_TO_SETTLE = 12, 40, 200
local SMALL_INTEGERS = 10 -- how many values a rule without symbols gets
local SHORT_GAME, LONG_GAME = 6, 60 -- the most moves

---Gives a random number from 1 to `most`.
---@alias Pick fun(most: integer): integer

---The rule that samples are made for. `try` starts a sim on one, and calls `body` with it.
---@class Subject
---@field definition Definition
---@field try fun(sample: Sample, body: fun(runner: Runner): any): boolean, any as `errors.try`
---@field play fun(runner: Runner, move: moongrid.Move) plays a turn

---@param seed integer
---@return Pick
function random_samples.picker(seed)
  local draws = 0
  return function(most)
    draws = draws + 1
    return core.derive_seed(seed, draws) % most + 1
  end
end

---Fills an empty board. It is offered the first few values, out of `count` from 0.
---@alias Fill fun(board: moongrid.Grid, values: integer[], count: integer)

---Uses random weights, so that some boards are sparse and some crowded. One value in eight is
---replaced by a random one, so that every symbol can appear.
---@type Fill
function random_samples.uneven_fill(board, values, count)
  local weights = {}
  for i in ipairs(values) do
    weights[i] = core.random(4) ^ 2
    if core.random(8) == 1 then values[i] = core.random(0, count - 1) end
  end
  board:fill_random(values, weights)
end

---As in a level of a game: any of the symbols may be common, and some others occur once, as a
---player or an exit does.
---@type Fill
function random_samples.level_fill(board, values, count)
  for i = 2, #values do
    values[i] = core.random(0, count - 1)
  end
  random_samples.uneven_fill(board, values, count)
  for _ = 1, core.random(3) do
    local value = core.random(0, count - 1)
    board:clear(board:eq(value))
    board:set(core.random(board:rows()), core.random(board:cols()), value)
  end
end

---Draws a sample that has no steps or moves yet.
---@param runner Runner
---@param seed integer
---@param stage integer from 1; later stages have larger boards, and more kinds of tile
---@param fill Fill unless the rule has a `generate` hook
---@param size? { rows: integer, cols: integer }
---@return Sample
---@return Pick pick for the sample's further choices
function random_samples.board(runner, seed, stage, fill, size)
  local definition, pick = runner:definition(), random_samples.picker(seed)
  local side = stage > 200 and pick(20) == 1 and RARE_SIDE or math.min(2 + stage // 16, MOST_SIDE)
  size = size
    or { rows = math.max(pick(side), pick(side)), cols = math.max(pick(side), pick(side)) }
  if samples.header_has(definition, "size") then size = { rows = size.rows, cols = size.rows } end
  local count = samples.symbol_count(definition) or SMALL_INTEGERS
  local kinds = stage > 100 and pick(10) == 1 and pick(count) or ({ 1, 2, 2, 2, 3 })[pick(5)]
  local function fill_board(board, values) fill(board, values, count) end
  return samples.draw(runner, size, kinds, seed, fill_board), pick
end

---@param pick Pick
---@return integer
function random_samples.steps(pick) return pick(10) == 1 and pick(100) or pick(12) end

---Plays legal moves at random. A move whose turn fails is the last.
---@param subject Subject
---@param sample Sample
---@param pick Pick
---@param most? integer by default, most games are short and some are long
---@return moongrid.Move[]
function random_samples.moves(subject, sample, pick, most)
  most = most or pick(4) == 1 and LONG_GAME or SHORT_GAME
  local played = {}
  subject.try(sample, function(runner)
    for _ = 1, pick(most) do
      local legal = runner:sim():moves()
      if not legal[1] then return end
      table.insert(played, legal[pick(#legal)])
      subject.play(runner, played[#played])
    end
  end)
  return played
end

---@param subject Subject
---@param sample Sample
---@return boolean
local function settles(subject, sample)
  local ok, result = subject.try(sample, function(runner)
    runner:begin()
    while runner:advance() do
      if runner:sim().steps >= STEPS_TO_SETTLE then return false end
    end
    return true
  end)
  if ok then return result end
  return result.kind ~= "endless"
end

---Gives a sample a step count if its header has one. Otherwise it may get a game, if the rule lists
---its moves; or else it is left to settle, and gets a step count if it does not.
---@param subject Subject
---@param sample Sample
---@param pick Pick
---@param most_moves? integer
function random_samples.choose_timing(subject, sample, pick, most_moves)
  local fields, steps = subject.definition.fields, random_samples.steps(pick)
  if samples.header_has(subject.definition, "steps") then
    sample.steps = steps
  elseif most_moves ~= 0 and fields.moves and (not fields.step or pick(2) == 1) then
    sample.moves = random_samples.moves(subject, sample, pick, most_moves)
  elseif not settles(subject, sample) then
    sample.steps = steps
  end
end

return random_samples
