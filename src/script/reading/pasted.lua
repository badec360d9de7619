-- Reads boards that were pasted from a program, in any language: one bracketed list, some numbers,
-- and text around them that means nothing.
--
-- lexer.lua cuts the text into tokens, lists.lua knows a board, calls.lua finds it among the rest,
-- and arguments.lua gives the numbers their meanings. The cells are read by the board reader.
local Arguments = require "script.reading.arguments"
local calls = require "script.reading.calls"
local errors = require "script.runtime.errors"
local lexer = require "script.reading.lexer"
local lists = require "script.reading.lists"

---A statement that has been read.
---@class Code
---@field lines TextLine[]
---@field statement Statement
---@field calls Call[] none for a title or a remark
---@field values Value[]

---@class Pasted
---@field input core.Input
---@field name string
---@field format InputFormat
---@field columns? Token[] the head of the table that is being read
local Pasted = {}
Pasted.__index = Pasted

-- A longer statement is a large board, whose lines are of no further use.
local MOST_LINES_KEPT = 1000

---@class TextLine: core.Piece
---@field kind "row"|"text"|"note"
---@field text string without spaces around it

---@param input core.Input
---@param name string
---@param format InputFormat
---@return Pasted
function Pasted.new(input, name, format)
  return setmetatable({ input = input, name = name, format = format }, Pasted)
end

---@param piece core.Piece
---@param cause string
function Pasted:refuse(piece, cause)
  local column = (utf8.len(piece.source, 1, piece.from - 1) or piece.from - 1) + 1
  errors.refuse_at(self.name, piece.line, column, cause)
end

---@return TextLine?
function Pasted:take_line()
  local source, from, line, kind = self.input:take_text()
  if not source then return nil end
  local text = source:match("^%s*(.*%S)", from) or ""
  return { source = source, from = from, to = #source, line = line, kind = kind, text = text }
end

---@param code Code
---@param line TextLine
function Pasted:add_line(code, line)
  if #code.lines < MOST_LINES_KEPT then table.insert(code.lines, line) end
  lexer.add_line(code.statement, line, self.format.chars)
  local open = code.statement.open
  if open.depth > lexer.MOST_DEPTH then self:refuse(open, "the brackets are nested too deeply") end
end

---@return Arguments
function Pasted:new_arguments()
  return Arguments.new(self.format, function(piece, cause) self:refuse(piece, cause) end)
end

---A line of words is a table's head if it names the answer or a field.
---@param statement Statement
---@return Token[]?
function Pasted:find_columns(statement)
  local columns = {}
  for _, token in ipairs(statement.items) do
    if token.kind ~= "separator" and token.kind ~= "word" then return nil end
    columns[#columns + 1] = token.kind == "word" and token or nil
  end
  for _, token in ipairs(columns[2] and columns or {}) do
    local is_answer = calls.is_answer { token = token, names = { token } }
    if is_answer or self:new_arguments():field_named(token.text) then return columns end
  end
end

---A list of cells that fills its line, as a loop prints the rows of a board.
---@param statement Statement
---@return List[]?
function Pasted:printed_rows(statement)
  local rows = {}
  for i = #statement.items, 1, -1 do
    local token = statement.items[i]
    local list = token.items
      and token.last_line == token.line
      and not (token.items[1] or token).items
      and lists.find(token, self.format.chars)
    local is_lone_row = list and #list.items == 1 and list.items[1].kind == "string"
    if list and not is_lone_row and lists.holds_cells(list, self.format.chars) then
      table.insert(rows, 1, list)
    elseif token.kind ~= "separator" then
      break
    end
  end
  return rows[1] and rows
end

---Puts one more pair of brackets round rows that were printed one after another.
---@param code Code
function Pasted:gather_printed_rows(code)
  local statement = code.statement
  local rows = self:printed_rows(statement)
  if not rows then return end
  local items, first = statement.items, rows[1].group
  local start = #items
  while items[start] ~= first do
    start = start - 1
  end
  local count = #rows
  while self.input:at_list() and not lexer.is_unfinished(statement) do
    self:add_line(code, assert(self:take_line()))
    count = count + 1
  end
  if count == 1 then return end
  local outer = { items = table.move(items, start, #items, 1, {}), is_gathered = true }
  table.move({ setmetatable(outer, { __index = first }) }, 1, #outer.items, start, items)
end

---Reads the line at which the board reader stopped, and those that continue it.
---@return Code?
function Pasted:read_statement()
  local line = self:take_line()
  if not line then return nil end
  local code = { lines = {}, statement = lexer.new_statement(), calls = {}, values = {} }
  if line.text:find "^;" or line.text:find "^::" then
    code.lines[1] = line
    return code
  end
  self:add_line(code, line)
  self:gather_printed_rows(code)
  while lexer.is_unfinished(code.statement) do
    local further = self:take_line()
    if not further then break end
    self:add_line(code, further)
  end
  if code.statement.open ~= code.statement and lexer.is_unfinished(code.statement) then
    self:refuse(code.statement.open, "the input ends before this has a closing bracket")
  end
  code.calls, code.values = calls.find(code.statement, self.format.chars, self.columns)
  self.columns = self:find_columns(code.statement) or self.columns
  return code
end

---The numbers that a statement without a board gives. Those in a title or a remark do not count.
---@param code Code
---@return Value[]
function Pasted:numbers_in(code)
  local items, has_words, has_equals = code.statement.items, false, false
  for _, token in ipairs(items) do
    has_words = has_words or token.kind ~= "number" and token.kind ~= "separator"
    has_equals = has_equals or token.kind == "assign" and token.text ~= ":"
  end
  local last = items[#items - (items[1] and items[#items].kind == "separator" and 1 or 0)]
  if not last or last.kind ~= "number" then return {} end
  local is_named = self:new_arguments():field_of(code.values[#code.values])
  return (has_equals or is_named or not has_words) and code.values or {}
end

---In `grid = [...]`, the step count may come later: in `n = 3`, or in a call such as `f(3, grid)`.
---@param arguments Arguments
---@return Code? next one that has been read, and holds the next board
function Pasted:take_later_arguments(arguments)
  while arguments:missing(false, not self.format.steps_optional)[1] and not self.input:done() do
    local code = self:read_statement() --[[@as Code]]
    if code.calls[1] then return code end
    local last = code.statement.items[#code.statement.items] or {}
    local is_call = last.items or last.text == ";" and code.lines[1].text:find "%);$"
    local values = is_call and code.values or self:numbers_in(code)
    arguments:take_scope({ group = code.statement, before = values, after = {} }, true)
  end
end

---@param call Call
---@param code Code which holds it
---@param above Code[] the statements since the last board
---@return Arguments
function Pasted:arguments_of(call, code, above)
  local arguments, earlier = self:new_arguments(), {}
  local is_in_table = self.columns and #self.columns == #code.values
  for _, earlier_code in ipairs(is_in_table and {} or above) do
    for _, value in ipairs(self:numbers_in(earlier_code)) do
      earlier[#earlier + 1] = not calls.is_answer(value) and value or nil
    end
  end
  local outermost = call.scopes[#call.scopes]
  for i, scope in ipairs(call.scopes) do
    if scope == outermost then
      local before = table.move(scope.before, 1, #scope.before, #earlier + 1, earlier)
      scope = { group = scope.group, before = before, after = scope.after }
    end
    arguments:take_scope(scope, i > 1)
  end
  return arguments
end

---Lists of one-letter strings on lines of their own may as well be boards of one column.
---@param list List
---@param width? integer
function Pasted:check_gathered(list, width)
  local rows, chars = list.lists, self.format.chars
  if not (rows and list.group.is_gathered) then return end
  if chars and not chars:find "%d" and not width then
    self:refuse(
      list.group,
      "these lists may be rows or boards; put one more pair of brackets round each board"
    )
  end
  if #rows < 3 then return end
  local spacing = math.max(rows[2].group.line - rows[1].group.line, 1)
  for i = 3, #rows do
    if rows[i].group.line - rows[i - 1].group.line > spacing then
      self:refuse(rows[i].group, "a blank line inside the board; put brackets round each board")
    end
  end
end

---@param call Call
---@param arguments Arguments
---@param board moongrid.Grid
---@param height? integer
---@param width? integer
---@return true
---@return integer? steps
---@return table<string, integer>? params
function Pasted:assemble(call, arguments, board, height, width)
  local list, given = assert(call.board.list), arguments.given
  height, width = height or arguments:size "rows", width or arguments:size "cols"
  self:check_gathered(list, width)
  local rows = lists.rows(list, self.format.chars, height or call.sizes[1], width or call.sizes[2])
  -- Some problems call the rows n and the columns m.
  if arguments.n_before_m and height ~= #rows and width == #rows then
    given.rows, given.cols, height, width = given.cols, given.rows, width, height
  end
  return self.input:assemble(board, rows, arguments:fields(), height, width)
end

return Pasted
