-- The cursor, and the moves that choosing cells with it makes.
local Controls = require "cli.commands.play.controls"
local errors = require "script.runtime.errors"
local move_text = require "rule.move_text"

---@class Cursor
---@field controls Controls
---@field game Game
---@field at Cell on the board
---@field selected? Cell the first cell of a swap or a pair
local Cursor = {}
Cursor.__index = Cursor

local OFFSETS = { up = { -1, 0 }, down = { 1, 0 }, left = { 0, -1 }, right = { 0, 1 } }
local OPPOSITES = { up = "down", down = "up", left = "right", right = "left" }

---@param controls Controls
---@param game Game
---@param at? Cell
---@return Cursor
function Cursor.new(controls, game, at)
  local self = setmetatable({ controls = controls, game = game }, Cursor)
  self:go_to(at or { row = 1, col = 1 })
  return self
end

---@param a Cell
---@param b? Cell
---@return boolean
local function is_same(a, b) return b ~= nil and a.row == b.row and a.col == b.col end

---@param cell Cell
---@param arrow Arrow
---@return Cell
local function beside(cell, arrow)
  return { row = cell.row + OFFSETS[arrow][1], col = cell.col + OFFSETS[arrow][2] }
end

---@param from Cell
---@param to Cell another cell
---@return Arrow? arrow nil unless they share a row or a column
local function arrow_between(from, to)
  if from.row == to.row then return from.col < to.col and "right" or "left" end
  if from.col == to.col then return from.row < to.row and "down" or "up" end
end

---@private
---@return moongrid.Grid
function Cursor:board() return self.game.frame.layers.board end

---@param cell Cell the nearest on the board is taken
function Cursor:go_to(cell)
  local rows, cols = self:board():size()
  self.at = {
    row = self.controls.has_columns and 1 or math.max(1, math.min(cell.row, rows)),
    col = math.max(1, math.min(cell.col, cols)),
  }
end

---@private
---@param cell Cell
---@return CellMove[]
function Cursor:legal_at(cell)
  local found, board = {}, self:board()
  for _, move in ipairs(self.game.legal or {}) do
    local is_elsewhere = type(move) == "table" and math.type(move[1]) and move[1] ~= cell.row
    local parts = not is_elsewhere and Controls.split(move, board)
    if parts and is_same(parts.cell, cell) then table.insert(found, parts) end
  end
  return found
end

---@private
---@param cell Cell
---@param move string
---@return boolean
function Cursor:is_legal(cell, move)
  for _, parts in ipairs(self:legal_at(cell)) do
    if parts.text == move then return true end
  end
  return false
end

---A rule that has only `down` and `right` names the other swaps from their far end.
---@private
---@param from Cell
---@param arrow Arrow
---@return string move
function Cursor:swap(from, arrow)
  local controls = self.controls
  local word, opposite = controls.swaps[arrow], controls.swaps[OPPOSITES[arrow]]
  if not controls.cell_words[word] and controls.cell_words[opposite] then
    return controls:move_at(beside(from, arrow), opposite)
  end
  return controls:move_at(from, word)
end

---A direction may also be given by an empty cell further along it, where a piece would land.
---@private
---@param from Cell
---@param to Cell
---@return string? move nil if the player seems to be choosing another first cell
function Cursor:joining(from, to)
  local arrow = self.controls.swaps and arrow_between(from, to)
  if arrow and is_same(to, beside(from, arrow)) then return self:swap(from, arrow) end
  local hop = arrow and self.controls:move_at(from, self.controls.swaps[arrow])
  if hop and self:board():get(to.row, to.col) == 0 and self:is_legal(from, hop) then return hop end
  if not self.controls.has_pairs then return nil end
  local pair = table.concat({ from.row, from.col, to.row, to.col }, " ")
  local reverse = table.concat({ to.row, to.col, from.row, from.col }, " ")
  if self:is_legal(from, pair) then return pair end
  if self:is_legal(to, reverse) then return reverse end
  return not self:legal_at(to)[1] and pair or nil
end

---Moves the cursor, or swaps the selected cell that way.
---@param arrow Arrow
---@return string? move
function Cursor:step(arrow)
  local from = self.selected
  self:go_to(beside(self.at, arrow))
  if not (from and self.controls.swaps) then return nil end
  self.selected = nil
  return not is_same(from, self.at) and self:swap(from, arrow) or nil
end

---The legal moves at the cursor, by how the player makes them.
---@private
---@return string[] plain
---@return string[] with_keys those for which the rule has a key
---@return boolean may_join whether others need a second cell
function Cursor:sort_moves()
  local plain, with_keys, may_join, keyed, directions = {}, {}, false, {}, {}
  for _, move in pairs(self.game.levels.definition.keys) do
    keyed[move_text.format(move, errors.fail)] = true
  end
  for _, word in pairs(self.controls.swaps or {}) do
    directions[word] = true
  end
  for _, parts in ipairs(self:legal_at(self.at)) do
    if parts.target or directions[parts.word] then
      may_join = true
    else
      table.insert(keyed[parts.word] and with_keys or plain, parts.text)
    end
  end
  return plain, with_keys, may_join
end

---Chooses the cell at the cursor, as Space and a click do.
---@param is_secondary? boolean a right click, which prefers the moves that have keys of their own
---@return string[] moves one to play, several to pick from, or none
function Cursor:choose(is_secondary)
  local controls, from = self.controls, self.selected
  if controls.has_columns then return { tostring(self.at.col) } end
  self.selected = nil
  local joining = from and not is_same(from, self.at) and self:joining(from, self.at)
  if joining then return { joining } end
  local plain, with_keys, may_join = self:sort_moves()
  local moves = (is_secondary or not plain[1]) and with_keys[1] and with_keys or plain
  if is_same(self.at, from) or moves[1] and (is_secondary or not may_join) then return moves end
  if controls.swaps or controls.has_pairs then
    self.selected = self.at
    return {}
  end
  return { controls:move_at(self.at, errors.names(controls.cell_words)[1]) }
end

---Ends a drag of the mouse.
---@param cell Cell
---@return string? move
function Cursor:drop(cell)
  local from = self.selected
  if not from or is_same(from, cell) then return nil end
  self:go_to(cell)
  self.selected = nil
  local arrow = self.controls.swaps and arrow_between(from, cell)
  return arrow and self:swap(from, arrow) or self:joining(from, self.at)
end

---Puts the cursor where a move is made.
---@param move string
function Cursor:point_at(move)
  local parts, col =
    Controls.split(move, self:board()), self.controls.has_columns and tonumber(move)
  if parts or col then self:go_to(parts and parts.cell or { row = 1, col = col }) end
  self.selected = nil
end

return Cursor
