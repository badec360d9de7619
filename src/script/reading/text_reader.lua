-- Reads the cases of an input that has text in it: titles, notes, pasted code or a problem's page.
-- The board reader still reads each header and picture, and stops at every line of text.
local Pasted = require "script.reading.pasted"
local calls = require "script.reading.calls"
local gap_checks = require "script.reading.gap_checks"
local pages = require "script.reading.pages"

---The text between two boards, or before the first or after the last.
---@class Gap
---@field lines TextLine[]
---@field statements Code[] the same lines, parsed
---@field follows_board? boolean
---@field next_line? integer the first line of the case below
---@field answer? Value one that is pasted on a line of its own, for the board above

---@class TextReader
---@field input core.Input
---@field format InputFormat
---@field pasted Pasted
---@field gap Gap above the latest case
---@field answer? Value pasted with the latest case
---@field samples? PageSample[] the rest of the input, once it has proved to be a page
---@field code? Code a statement with boards that have not all been given yet
---@field calls_given integer
---@field latest "bare"|"titled"|"code" what the latest case was
---@field was_searched? boolean for a page
local TextReader = {}
TextReader.__index = TextReader

-- With more lines than this before the first case, the input may be a whole page.
local FEW_LINES = 3

local MOST_GAP_LINES = 10000

---@param input core.Input
---@param name string
---@param format InputFormat
---@return TextReader
function TextReader.new(input, name, format)
  local self = { input = input, format = format, calls_given = 0, latest = "bare" }
  self.pasted, self.gap = Pasted.new(input, name, format), { lines = {}, statements = {} }
  return setmetatable(self, TextReader)
end

-- ---- Pages ----

---Looks at the rest of the input, from the first line of the gap on.
---@param code Code the latest statement, which is not in the gap yet
---@return boolean is_page
function TextReader:find_page(code)
  local rest, rest_line = self.input:peek(pages.MOST_BYTES, true)
  self.was_searched = true
  if not rest then return false end
  local first, texts = (self.gap.lines[1] or code.lines[1]).line, {}
  for number = first, rest_line do
    texts[number - first + 1] = ""
  end
  for _, lines in ipairs { self.gap.lines, code.lines } do
    for _, line in ipairs(lines) do
      texts[line.line - first + 1] = line.source
    end
  end
  self.samples = pages.samples(table.concat(texts, "\n") .. rest, first)
  return self.samples ~= nil
end

---A title above a header does not make us wait for the end of the input.
---@param code Code the latest statement
---@return boolean
function TextReader:may_be_page(code)
  local text = code.lines[1].source
  local heading = pages.heading(text)
  if heading and heading.kind ~= "other" or pages.left_column(text) then return true end
  if self.gap.follows_board or self.was_searched or code.calls[1] then return false end
  local has_header = self.format.header[1] and self.input:peek_line():find "[%d%[{(]"
  return #self.gap.lines >= FEW_LINES or not has_header
end

-- ---- Cases ----

---@param board moongrid.Grid
---@return true
---@return integer? steps
---@return table<string, integer>? params
function TextReader:next_call(board)
  local code = self.code --[[@as Code]]
  local call = code.calls[self.calls_given + 1]
  local arguments = self.pasted:arguments_of(call, code, self.gap.statements)
  self.calls_given, self.gap.next_line = self.calls_given + 1, code.lines[1].line
  if self.calls_given == #code.calls then
    self.code, self.calls_given = nil, 0
    if call.board.names then self.code = self.pasted:take_later_arguments(arguments) end
  end
  self.answer, self.latest = arguments.answer, "code"
  return self.pasted:assemble(call, arguments, board)
end

---A lone word or number in brackets is a title if a picture or a header follows.
---@param code Code
---@return boolean
function TextReader:holds_board(code)
  if not code.calls[1] then return false end
  local text = code.lines[1].text
  local is_lone = #code.lines == 1 and not text:find "[,\"'\x80-\xFF]" and not text:find "%[%s*%["
  return not is_lone or self.input:done() or self.input:at_list()
end

---Keeps a statement that holds no board.
---@param code Code
function TextReader:add_to_gap(code)
  local gap, value = self.gap, code.values[1]
  if #gap.lines >= MOST_GAP_LINES then
    self.pasted:refuse(gap.lines[1], ("no board follows within %d lines"):format(MOST_GAP_LINES))
  end
  gap.statements[#gap.statements + 1] = code
  table.move(code.lines, 1, #code.lines, #gap.lines + 1, gap.lines)
  if value and calls.is_answer(value) then gap.answer = gap.answer or value end
end

---Like `input:case`. It also gives false once the rest has proved to be a page.
---@param board moongrid.Grid
---@return boolean found
---@return integer? steps
---@return table<string, integer>? params
function TextReader:next(board)
  local input, follows_board, earlier_cols = self.input, self.input:last_board()
  self.gap = { lines = {}, statements = {}, follows_board = follows_board }
  self.answer = nil
  while not self.code do
    self.gap.next_line = select(2, input:done())
    local found, steps, params = input:case(board)
    if found then
      gap_checks.above_picture(self.pasted, self.gap, board, earlier_cols)
      self.latest = self.gap.lines[1] and "titled" or "bare"
    elseif found == false and self.gap.lines[1] then
      gap_checks.at_end(self.pasted, self.gap, self.latest)
    end
    if found ~= nil then return found, steps, params end
    local code = self.pasted:read_statement() --[[@as Code]]
    if self:may_be_page(code) and self:find_page(code) then return false end
    if self:holds_board(code) then
      self.code = code
    else
      self:add_to_gap(code)
    end
  end
  gap_checks.no_broken_list(self.pasted, self.gap)
  return self:next_call(board)
end

return TextReader
