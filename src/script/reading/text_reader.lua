-- Reads the cases of an input that has text in it: titles, notes, pasted code or a problem's page.
-- The board reader still reads each header and picture, and stops at every line of text.
local Pasted = require "script.reading.pasted"
local calls = require "script.reading.calls"
local core = require "core"
local errors = require "script.runtime.errors"
local pages = require "script.reading.pages"

---The text between two boards, or before the first or after the last.
---@class Gap
---@field lines TextLine[]
---@field board_end? integer the last line of the board above
---@field next_line? integer the first line of the case below
---@field answer? Value one that is pasted on a line of its own, for the board above

---@class TextReader
---@field input core.Input
---@field name string
---@field format Format
---@field pasted Pasted
---@field gap Gap above the latest case
---@field answer? Value pasted with the latest case
---@field samples? PageSample[] the rest of the input, once it has proved to be a page
---@field code? Code a statement with boards that have not all been given yet
---@field calls_given integer
---@field allows_remarks? boolean the latest case was titled or code, so text may end the input
---@field was_code? boolean the latest case was
---@field was_searched? boolean for a page
local TextReader = {}
TextReader.__index = TextReader

-- With more lines than this before the first case, the input may be a whole page.
local FEW_LINES = 3

---@param input core.Input
---@param name string
---@param format Format
---@return TextReader
function TextReader.new(input, name, format)
  local self =
    { input = input, name = name, format = format, gap = { lines = {} }, calls_given = 0 }
  self.pasted = Pasted.new(input, name, format)
  return setmetatable(self, TextReader)
end

-- ---- Text that may be something else ----

---Whether a title could be a row of that many cells, in symbols that the rule lacks.
---@param line TextLine
---@param cols integer
---@return boolean
local function could_be_row(line, cols)
  local text = line.text
  local is_word = (text:find "%u%l%l" or text:find "%l%l%u") and not text:find "^None"
  if line.kind == "note" or is_word or text:find "^[-_]+$" then return false end
  local _, tokens = text:gsub("[^%s,;]+", "")
  return cols == (tokens == 1 and #core.graphemes(text) or tokens)
    and not (tokens > 1 and text:find "%a%a%a%a%a")
end

---@param line TextLine
function TextReader:refuse_doubtful(line)
  local cause = "this line may be a title or a row of the board; start a title with ';'"
  errors.refuse_at(self.name, line.line, 0, cause)
end

---Reads lines as the rows of a board, which says best what is wrong with them.
---@param lines TextLine[]
---@param board moongrid.Grid
function TextReader:refuse_as_rows(lines, board)
  self.input:assemble(board, lines, {})
  self:refuse_doubtful(lines[1])
end

---Numbers near a picture are refused unless they are its header, as they may be meant to matter.
---@param above Code[]
---@param board moongrid.Grid
function TextReader:check_no_numbers(above, board)
  local is_pack = self.format.has_levels or (self.format.chars or ""):find " "
  for _, code in ipairs(above) do
    local numbers, line = self.pasted:numbers_in(code), code.lines[1]
    if numbers[1] and numbers[1].names then
      if line.kind ~= "note" or not is_pack then
        self.pasted:refuse(line, "a picture takes its numbers from a header, and not by name")
      end
    elseif #numbers > (is_pack and 1 or 0) then
      self:refuse_as_rows(code.lines, board)
    end
  end
end

---@param above Code[]
---@param board moongrid.Grid which has just been read
---@param earlier_cols integer those of the board before
function TextReader:check_titles(above, board, earlier_cols)
  local lines, cols, has_header = self.gap.lines, select(2, self.input:last_board())
  for i, line in ipairs(lines) do
    local is_suspect = has_header and line.kind == "row"
      or not has_header and (i == 1 or i == #lines)
    local fits = could_be_row(line, cols) or i == 1 and could_be_row(line, earlier_cols)
    if is_suspect and fits then
      if line.kind == "row" then self:refuse_doubtful(line) end
      self:refuse_as_rows({ line }, board)
    end
  end
  if not has_header then self:check_no_numbers(above, board) end
end

---Text may end the input if it starts as a note, or follows a board that had text above it too.
---@param above Code[]
---@param board moongrid.Grid
function TextReader:check_last_lines(above, board)
  local first, board_end, cols, had_header = self.gap.lines[1], self.input:last_board()
  if board_end == 0 then
    local rows = {}
    for _, line in ipairs(self.gap.lines) do
      rows[#rows + 1] = line.kind ~= "note" and line or nil
    end
    if not rows[1] then errors.refuse("%s: there is no board, only notes", self.name) end
    self:refuse_as_rows(rows, board)
  end
  if first.kind ~= "note" and (not self.allows_remarks or could_be_row(first, cols)) then
    local wanted = had_header and "the header of another case" or "another board under this title"
    self.pasted:refuse(
      first,
      ("expected %s, or the end, but found '%.40s'"):format(wanted, first.text)
    )
  end
  if not self.was_code then return self:check_no_numbers(above, board) end
  local arguments = self.pasted:new_arguments()
  for _, code in ipairs(above) do
    local stray = arguments:take_named(self.pasted:numbers_in(code))[1]
    if stray then arguments:refuse_stray(stray) end
  end
end

-- ---- Pages ----

---Looks at the rest of the input, from the first line of the gap on.
---@return boolean is_page
function TextReader:find_page()
  local rest, rest_line = self.input:peek(pages.MOST_BYTES, true)
  self.was_searched = true
  if not rest then return false end
  local first, texts = self.gap.lines[1].line, {}
  for number = first, rest_line do
    texts[number - first + 1] = ""
  end
  for _, line in ipairs(self.gap.lines) do
    texts[line.line - first + 1] = line.source
  end
  self.samples = pages.samples(table.concat(texts, "\n") .. rest, first)
  return self.samples ~= nil
end

---A title above a header does not make us wait for the end of the input.
---@param code Code the latest of the gap
---@return boolean
function TextReader:may_be_page(code)
  local text = code.lines[1].source
  local heading = pages.heading(text)
  if heading and heading.kind ~= "other" or pages.left_column(text) then return true end
  local is_opening = not self.gap.board_end and not self.was_searched and not code.calls[1]
  return is_opening and (#self.gap.lines > FEW_LINES or #text > 80 or not self.format.header[1])
end

-- ---- Cases ----

---@param above Code[]
---@param board moongrid.Grid
---@return true
---@return integer? steps
---@return table<string, integer>? params
function TextReader:next_call(above, board)
  local code = self.code --[[@as Code]]
  local call = code.calls[self.calls_given + 1]
  local arguments = self.pasted:arguments_of(call, code, above)
  self.calls_given, self.gap.next_line = self.calls_given + 1, code.lines[1].line
  if self.calls_given == #code.calls then
    self.code, self.calls_given = nil, 0
    if call.board.names then self.code = self.pasted:take_later_arguments(arguments) end
  end
  self.answer, self.allows_remarks, self.was_code = arguments.answer, true, true
  return self.pasted:assemble(call, arguments, board)
end

---A lone word or number in brackets is a title if a picture or a header follows.
---@param code Code
---@return boolean
function TextReader:holds_board(code)
  local line = code.lines[1]
  if not code.calls[1] or #code.lines > 1 or line.text:find "[,\"'\x80-\xFF]" then
    return code.calls[1] ~= nil
  end
  return line.text:find "%[%s*%[" ~= nil or self.input:done() or self.input:at_list()
end

---Like `input:case`. It also gives false once the rest has proved to be a page.
---@param board moongrid.Grid
---@return boolean found
---@return integer? steps
---@return table<string, integer>? params
function TextReader:next(board)
  local input, above, board_end, earlier_cols = self.input, {}, self.input:last_board()
  self.gap, self.answer = { lines = {}, board_end = board_end > 0 and board_end or nil }, nil
  while not self.code do
    self.gap.next_line = select(2, input:done())
    local found, steps, params = input:case(board)
    if found then
      self:check_titles(above, board, earlier_cols)
      self.allows_remarks, self.was_code = above[1] ~= nil, false
    elseif found == false and above[1] then
      self:check_last_lines(above, board)
    end
    if found ~= nil then return found, steps, params end
    local code = self.pasted:read_statement() --[[@as Code]]
    local lines, count = self.gap.lines, #self.gap.lines
    table.move(code.lines, 1, #code.lines, count + 1, lines)
    if self:may_be_page(code) and self:find_page() then return false end
    if self:holds_board(code) then
      self.code = code
      table.move({}, 1, #code.lines, count + 1, lines)
    else
      above[#above + 1] = code
      local value = code.values[1]
      self.gap.answer = self.gap.answer or value and calls.is_answer(value) and value or nil
    end
  end
  return self:next_call(above, board)
end

return TextReader
