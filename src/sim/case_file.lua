-- The cases of one input, read in turn by the board reader or by the rule's own. If the input is a
-- problem's page, each sample is read as a file of its own.
local core = require "core"
local errors = require "script.runtime.errors"

---A case as the board reader gives it. Its board holds the index of each cell's symbol.
---@class EncodedCase
---@field board moongrid.Grid
---@field steps? integer
---@field params? table<string, integer>

---@class CaseFile
---@field runner Runner
---@field name string for messages
---@field format InputFormat
---@field input core.Input
---@field case? EncodedCase the latest, unless the rule reads its own; one grid serves them all
---@field start_by_hook? StartNext
---@field text? TextReader once the board reader has met text
---@field samples? PageSample[]
---@field sample? PageSample the one that is being read
---@field samples_begun integer
---@field promised? integer the number of cases, if the input opens with it
---@field count integer how many cases of this input have been read
---@field total integer with those of earlier samples
local CaseFile = {}
CaseFile.__index = CaseFile

---Starts the runner on a board as it is read, which holds the index of each cell's symbol.
---@param runner Runner
---@param encoded moongrid.Grid
---@param steps? integer
---@param params? table<string, any>
function CaseFile.start_encoded(runner, encoded, steps, params)
  local alphabet = runner.rule.alphabet
  if not alphabet then return runner:start(encoded, steps, params and { params = params }) end
  local board, layers = alphabet:decode(encoded)
  runner:start(board, steps, { layers = layers, params = params })
end

---@param source string|file*
function CaseFile:open_input(source)
  local runner, format = self.runner, self.format
  local definition = runner.rule
  self.input = core.input(source, self.name, format.chars, format.header, format.steps_optional)
  self.text, self.promised, self.count = nil, nil, 0
  if definition.alphabet then self.input:set_empty(definition.alphabet.empty) end
  if format.has_levels then self.input:allow_levels() end
  if not self.case then
    self.start_by_hook = require("sim.read_hook").reader(runner, self.input, self.name)
  end
end

---@return boolean
function CaseFile:is_counted()
  return self.runner.options.header ~= false and self.runner.rule.fields.case_count == true
end

---Where the rule reads the first line itself, only a sample with an answer shows that this is a page.
---We wait for the end of a pipe only if that line is a heading.
function CaseFile:find_page()
  local pages, input = require "script.reading.pages", self.input
  local text, line = input:peek(pages.MOST_BYTES, false)
  if not text and pages.heading(input:peek_line() or "") then
    text, line = input:peek(pages.MOST_BYTES, true)
  end
  local samples = text and pages.may_have_answer(text) and pages.samples(text, line)
  if samples and samples[1] and samples[1].answer then self.samples = samples end
end

---@param runner Runner
---@param source string|file*
---@param name string
---@return CaseFile
function CaseFile.open(runner, source, name)
  local definition, has_header = runner.rule, runner.options.header ~= false
  local self =
    setmetatable({ runner = runner, name = name, samples_begun = 0, total = 0 }, CaseFile)
  self.format = {
    chars = definition.chars,
    header = has_header and definition.header or {},
    steps_optional = runner.options.steps ~= nil,
    has_levels = definition.fields.levels,
  }
  if not (has_header and definition.fields.read) then self.case = { board = core.grid(1, 1) } end
  self:open_input(source)
  if not self.case or self:is_counted() then self:find_page() end
  if self.samples then self:begin_sample() end
  return self
end

function CaseFile:close() self.input:close() end

---@return boolean
function CaseFile:begin_sample()
  local sample = (self.samples or {})[self.samples_begun + 1]
  if not sample then return false end
  self.sample, self.samples_begun = sample, self.samples_begun + 1
  self:close()
  self:open_input(sample.input)
  return true
end

---Whether the input promises another case. It must then have one.
---@return boolean
function CaseFile:check_count()
  self.promised = self.promised or self.input:number()
  local is_done, line = self.input:done()
  if (is_done and not (self.text or {}).code) ~= (self.count == self.promised) then
    local found = self.count == self.promised and "more" or self.count
    local cause = string.format("the file promises %d case(s) and has %s", self.promised, found)
    errors.refuse_at(self.name, line, 0, cause)
  end
  return self.count < self.promised
end

---From now on, the text around the cases is kept in `self.text`.
---@return TextReader
function CaseFile:text_reader()
  self.text = self.text
    or require("script.reading.text_reader").new(self.input, self.name, self.format)
  return self.text
end

---@param case EncodedCase
---@return boolean? found
function CaseFile:read_into(case)
  local found
  if not self.text then
    found, case.steps, case.params = self.input:case(case.board)
  end
  if found ~= nil then return found end
  found, case.steps, case.params = self:text_reader():next(case.board)
  if self.text.samples and not self.sample then self.samples = self.text.samples end
  return found
end

---@return boolean? found
function CaseFile:read_one()
  if self.case then return self:read_into(self.case) end
  return self.start_by_hook()
end

---Reads the next case into `self.case`. The rule's own reader starts the runner on it instead.
---@return true?
function CaseFile:read_next()
  repeat
    if (not self:is_counted() or self:check_count()) and self:read_one() then
      self.count, self.total = self.count + 1, self.total + 1
      return true
    end
  until not self:begin_sample()
end

---Starts the runner on the case that was read last.
function CaseFile:start()
  local case = self.case
  if case then CaseFile.start_encoded(self.runner, case.board, case.steps, case.params) end
end

---Looks for another case, and leaves the runner and `self.case` as they are.
---@return integer? line
function CaseFile:find_more()
  local is_done, line = self.input:done()
  local has_more = not is_done or self.text ~= nil and self.text.code ~= nil
  if has_more and self.case then has_more = self:read_into { board = core.grid(1, 1) } == true end
  local sample = (self.samples or {})[self.samples_begun + 1]
  return has_more and line or sample and sample.line or nil
end

---The input, if its next cases can be read and started without Lua, unless they have text above them.
---@return core.Input?
function CaseFile:plain_input()
  local definition = self.runner.rule
  if not self.case or definition.alphabet or self:is_counted() then return nil end
  if self.samples or self.runner.options.level then return nil end
  for _, field in ipairs(self.format.header) do
    if definition.params[field] ~= nil then return nil end
  end
  return not (self.text and self.text.code) and self.input or nil
end

return CaseFile
