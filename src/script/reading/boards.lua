-- Reads one board that has no header or title, as a picture or as pasted code.
local core = require "core"
local errors = require "script.runtime.errors"

local boards = {}

---What a rule's files look like.
---@class InputFormat
---@field chars? string the symbols in order; nil for integers
---@field header string[]
---@field steps_optional? boolean
---@field has_levels? boolean a blank line alone separates boards

---@param input core.Input
---@param name string for messages
---@param rows? integer
---@param cols? integer
---@param chars? string
---@return moongrid.Grid
function boards.read(input, name, rows, cols, chars)
  local board = input:board(rows or 0, cols or 0, chars)
  if board then return board end
  local format = { chars = chars ~= "" and chars or nil, header = {} }
  local pasted = require("script.reading.pasted").new(input, name, format)
  local code = assert(pasted:read_statement())
  board = core.grid(1, 1)
  local call = code.calls[1]
  if not call then input:assemble(board, code.lines, {}) end
  if code.calls[2] then pasted:refuse(code.calls[2].board.token, "a second board") end
  if call then pasted:assemble(call, pasted:arguments_of(call, code, {}), board, rows, cols) end
  return board
end

---@param input core.Input
---@param name string
---@param chars? string
---@return moongrid.Grid
local function read_whole(input, name, chars)
  local board = core.grid(1, 1)
  if input:case(board) == nil then board = boards.read(input, name, nil, nil, chars) end
  local is_done, line = input:done()
  if not is_done then errors.refuse_at(name, line, 0, "more input after the board") end
  return board
end

---Reads a text that holds nothing else.
---@param text string
---@param name string for messages
---@param chars? string
---@return moongrid.Grid
function boards.parse(text, name, chars)
  local input = core.input(text, name, chars, {})
  local board = read_whole(input, name, chars)
  input:close()
  return board
end

return boards
