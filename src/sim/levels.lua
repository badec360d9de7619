-- The levels of a pack, which are the cases of a file, by their number or their title.
local CaseFile = require "sim.case_file"
local errors = require "script.runtime.errors"
local lexer = require "script.reading.lexer"
local loader = require "rule.loader"
local titles = require "script.reading.titles"

local levels = {}

---@class Level
---@field title? string
---@field names string[] its title, and other lines near it that select it too
---@field line? integer where it starts
---@field case? EncodedCase unless the rule reads its own
---@field answer? string one that was pasted with its code

---Reads a whole input. A rule's own reader leaves the runner started on the last level.
---@param runner Runner
---@param text string
---@param name string for messages
---@return Level[]
function levels.list(runner, text, name)
  local file, list, gaps = CaseFile.open(runner, text, name), {}, {}
  local reader = file.case and file:text_reader()
  -- The board reader's notes are about the file. A rule's own reader runs again for each level.
  local function read_next()
    if file.case then return file:read_next() end
    return errors.quietly(file.read_next, file)
  end
  while read_next() do
    local case, sample = file.case, file.sample
    local level = { names = {} }
    level.case = case and { board = case.board:copy(), steps = case.steps, params = case.params }
    if sample then
      level.line, level.names = sample.line, { sample.title }
    elseif reader then
      local above = list[#list]
      if above and reader.gap.answer then above.answer = lexer.text_of(reader.gap.answer.token) end
      level.line, level.answer =
        reader.gap.next_line, reader.answer and lexer.text_of(reader.answer.token)
      gaps[#gaps + 1] = reader.gap
    end
    list[#list + 1] = level
  end
  file:close()
  if reader and gaps[1] then
    if reader.gap.answer then list[#gaps].answer = lexer.text_of(reader.gap.answer.token) end
    gaps[#gaps + 1] = reader.gap
    for i, names in ipairs(titles.of(gaps)) do
      list[i].names = names
    end
  end
  for _, level in ipairs(list) do
    level.title = level.names[1]
  end
  return list
end

---The numbers of the levels that have a name, in any case if none has it exactly.
---@param list Level[]
---@param wanted string
---@return integer[]
local function numbers_titled(list, wanted)
  local exact, loose = {}, {}
  for number, level in ipairs(list) do
    for _, name in ipairs(level.names) do
      if name == wanted and exact[#exact] ~= number then exact[#exact + 1] = number end
      if name:lower() == wanted:lower() and loose[#loose] ~= number then
        loose[#loose + 1] = number
      end
    end
  end
  return exact[1] and exact or loose
end

local MOST_TITLES_SHOWN = 12

---@param list Level[]
---@param wanted string
---@param name string
---@return integer
function levels.find_title(list, wanted, name)
  local numbers, known = numbers_titled(list, wanted), {}
  if #numbers == 1 then return numbers[1] end
  if numbers[1] then
    local form = "%s: levels %s all have the title '%s'; choose one by its number"
    errors.refuse(form, name, table.concat(numbers, ", "), wanted)
  end
  for _, level in ipairs(list) do
    known[#known + 1] = level.title and "'" .. level.title .. "'"
  end
  local shown = table.concat(known, ", ", 1, math.min(#known, MOST_TITLES_SHOWN))
  local hint = known[1]
      and "the titles are " .. shown .. (known[MOST_TITLES_SHOWN + 1] and " and more" or "")
    or "its levels have only numbers, from 1 to " .. #list
  return errors.refuse("%s: no level has the title '%s'; %s", name, wanted, hint) --[[@as integer]]
end

---Opens an input for the level that the runner's options name.
---@param runner Runner
---@param source string|file*
---@param name string
---@return CaseFile
---@return integer number
local function open_for_level(runner, source, name)
  local number = runner.options.level
  if type(number) == "string" then
    source = type(source) == "string" and source or loader.decode(source, name) .. "\n"
    number = levels.find_title(errors.quietly(levels.list, runner, source, name), number, name)
  end
  return CaseFile.open(runner, source, name), number --[[@as integer]]
end

---@param file CaseFile
---@param number integer
local function refuse_missing(file, number)
  errors.refuse("%s: there is no level %d; it has %d", file.name, number, file.total)
end

---@param file CaseFile
---@param number integer
local function skip_levels_before(file, number)
  while file.total < number - 1 do
    if not errors.quietly(file.read_next, file) then refuse_missing(file, number) end
  end
end

---As `cases.reader`, for the one level that the runner's options name.
---@param runner Runner
---@param source string|file*
---@param name string
---@return fun(): true? read_next
---@return CaseFile
function levels.reader(runner, source, name)
  local file, number = open_for_level(runner, source, name)
  local function read_level()
    if file.total == number then return nil end
    skip_levels_before(file, number)
    return file:read_next() or refuse_missing(file, number)
  end
  return read_level, file
end

---Refuses an input in which the runner's options do not lead to exactly one level. A fault in that
---level itself is let pass.
---@param runner Runner
---@param text string
---@param name string
function levels.check_choice(runner, text, name)
  if not runner.options.level then
    local ok, list = errors.attempt(errors.quietly, levels.list, runner, text, name)
    if ok and list[2] then errors.refuse("%s has %d levels; choose a level", name, #list) end
    return
  end
  local file, number = open_for_level(runner, text, name)
  skip_levels_before(file, number)
  local ok, found = errors.attempt(errors.quietly, file.read_next, file)
  if ok and not found then refuse_missing(file, number) end
  file:close()
end

return levels
