-- Works out, from the forms of a rule's moves, what the arrows and the cursor do.
--
-- It learns from each position's legal moves and forgets nothing, so a key keeps its meaning when
-- its move is illegal, and the rule can then say why.
local errors = require "script.runtime.errors"
local move_text = require "rule.move_text"

---@alias Arrow "up"|"down"|"left"|"right"

---@class Controls
---@field arrows? table<Arrow, string> the move that each arrow makes
---@field has_cells boolean some move is made at a cell
---@field has_columns boolean some move is a column's number
---@field has_pairs boolean some move goes from one cell to another
---@field swaps? table<Arrow, string> the word for each direction in { row, col, direction }
---@field words table<string, true> the moves that are one word
---@field cell_words table<string, true> what follows the cell in other moves; "" for nothing
---@field word_leads boolean that comes before the cell instead
local Controls = {}
Controls.__index = Controls

local ARROWS = { "up", "down", "left", "right" }

---The names that a rule may have for the arrows, in their order.
local SPELLINGS = {
  ARROWS,
  { "north", "south", "west", "east" },
  { "^", "v", "<", ">" },
  { "u", "d", "l", "r" },
  { "n", "s", "w", "e" },
  { "w", "s", "a", "d" },
}

local CASES =
  { string.lower, string.upper, function(word) return (word:gsub("^.", string.upper)) end }

local SAMPLE_SIZE, END_SIZE, MOST_PROBES = 2000, 20, 400

---A letter is taken for a direction only if all the letters are, since "r" could also be red.
---@param words table<string, true>
---@param spelling string[]
---@param in_case fun(word: string): string
---@return table<Arrow, string>?
local function match_spelling(words, spelling, in_case)
  local arrows, matched, letters = {}, 0, 0
  for i, arrow in ipairs(ARROWS) do
    arrows[arrow] = in_case(spelling[i])
    if words[arrows[arrow]] then matched = matched + 1 end
  end
  for word in pairs(words) do
    if #word == 1 then letters = letters + 1 end
  end
  return matched > 0 and (#spelling[1] > 1 or matched == letters) and arrows or nil
end

---@param words table<string, true>
---@return table<Arrow, string>?
local function find_directions(words)
  for _, spelling in ipairs(SPELLINGS) do
    for _, in_case in ipairs(CASES) do
      local arrows = match_spelling(words, spelling, in_case)
      if arrows then return arrows end
    end
  end
end

---@param board moongrid.Grid
---@param row any
---@param col any
---@return Cell?
local function cell_of(board, row, col)
  local is_cell = math.type(row) == "integer"
    and math.type(col) == "integer"
    and board:contains(row, col)
  return is_cell and { row = row, col = col } or nil
end

---@class CellMove
---@field text string
---@field cell Cell
---@field target? Cell of a move from one cell to another
---@field word string the rest of the move
---@field word_leads? boolean

---@param move moongrid.Move
---@param board moongrid.Grid
---@return CellMove? parts nil unless the move names a cell
function Controls.split(move, board)
  local text = move_text.format(move, errors.fail)
  local words = move_text.parse(text)
  if type(words) ~= "table" then return nil end
  local cell = cell_of(board, words[1], words[2])
  if cell then
    local target = #words == 4 and cell_of(board, words[3], words[4]) or nil
    return { text = text, cell = cell, target = target, word = table.concat(words, " ", 3) }
  end
  cell = #words == 3 and type(words[1]) == "string" and cell_of(board, words[2], words[3]) or nil
  return cell and { text = text, cell = cell, word = words[1], word_leads = true }
end

---@return Controls
function Controls.new()
  local self = { words = {}, cell_words = {}, word_leads = false }
  self.has_cells, self.has_columns, self.has_pairs = false, false, false
  return setmetatable(self, Controls)
end

---Numbers that stop well short of the board's width are something else, such as colours.
---@param words table<string, true>
---@param cols integer
---@return boolean
local function are_columns(words, cols)
  local least, most = math.huge, -math.huge
  for word in pairs(words) do
    local number = word:find "^%-?%d+$" and tonumber(word)
    if number then
      least, most = math.min(least, number), math.max(most, number)
    end
  end
  return least >= 1 and most >= cols - 1 and most <= cols
end

---@private
---@param move moongrid.Move
---@param board moongrid.Grid
function Controls:learn_move(move, board)
  local parts, text = Controls.split(move, board), move_text.format(move, errors.fail)
  if parts then
    self.has_cells, self.word_leads = true, parts.word_leads or false
    self.has_pairs = self.has_pairs or parts.target ~= nil
    self.cell_words[parts.word] = not parts.target or nil
  elseif not text:find " " then
    self.words[text] = true
  end
end

---Of a long list it takes a sample, and the two ends, where moves such as "pass" are put.
---@param moves moongrid.Move[]
---@param board moongrid.Grid
function Controls:learn(moves, board)
  local stride = #moves // SAMPLE_SIZE + 1
  for i, move in ipairs(moves) do
    if i % stride == 0 or i <= END_SIZE or i > #moves - END_SIZE then
      self:learn_move(move, board)
    end
  end
  self.arrows, self.swaps = find_directions(self.words), find_directions(self.cell_words)
  self.has_columns = not self.has_cells and are_columns(self.words, board:cols())
end

---@return boolean
function Controls:has_cursor() return self.has_cells or self.has_columns end

---@param cell Cell
---@param word string
---@return string move
function Controls:move_at(cell, word)
  local place = cell.row .. " " .. cell.col
  if word == "" then return place end
  return self.word_leads and word .. " " .. place or place .. " " .. word
end

-- ---- What the legal moves do not show ----

---A move for each word under which the `moves` hook gives a mask, even an empty one.
---@param runner Runner
---@return moongrid.Move[]
local function examples_of_masks(runner)
  local sim, examples = runner:sim(), {}
  local hook = runner:definition().fields.moves
  local given = runner:aside(runner.call, runner, "moves", hook, sim.board, sim)
  for i, word in ipairs(type(given) == "table" and not given[1] and errors.names(given) or {}) do
    examples[i] = { 1, 1, word }
  end
  return examples
end

---@param board moongrid.Grid
---@return moongrid.Move[][] moves of each usual form: directions, cells, swaps and columns
local function usual_moves(board)
  local cells, swaps, columns, rows, cols = {}, {}, {}, board:size()
  for index = 0, math.min(rows * cols, MOST_PROBES) - 1 do
    local row, col = index // cols + 1, index % cols + 1
    table.insert(cells, { row, col })
    swaps[#swaps + 1] = col < cols and { row, col, "right" } or nil
    swaps[#swaps + 1] = row < rows and { row, col, "down" } or nil
    columns[col] = col
  end
  return { ARROWS, cells, swaps, columns }
end

---Whether `move` takes one of the moves, without failing on any before it.
---@param game Game
---@param moves moongrid.Move[]
---@return boolean
local function takes_one_of(game, moves)
  local runner = game.levels:start(game.source)
  for _, move in ipairs(moves) do
    local ok, problem = game:try(runner.begin_turn, runner, move)
    if ok or problem.kind ~= "input" then return ok end
  end
  return false
end

---Moves of the forms that the rule has, whether or not they are legal now. A rule that does not
---list its moves is tried with the usual forms, on a sim that is then thrown away.
---@param game Game
---@return moongrid.Move[]
function Controls.examples(game)
  local definition = game.levels.definition
  if definition.candidates then return definition.candidates end
  if definition.fields.moves then
    local ok, examples = game:try(examples_of_masks, game.runner)
    return ok and examples or {}
  end
  for _, moves in ipairs(usual_moves(game.runner:sim().board)) do
    if takes_one_of(game, moves) then return moves end
  end
  return {}
end

return Controls
