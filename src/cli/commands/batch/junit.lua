-- A batch's report as JUnit XML.
--
-- A <testsuite> starts with its counts, so its records must be held back until those are known. To
-- bound memory, each thousand records make a suite of their own.
local core = require "core"
local escape = require "cli.display.escape"
local fields = require "cli.commands.batch.fields"

local junit = {}

local HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites%s>\n'
local MOST_HELD, MOST_REMEMBERED_BYTES, NAME_OVERHEAD = 1000, 16 << 20, 80

-- Only the parent can add up times and see that a name is repeated. So a worker sends the seconds,
-- the line that a test is named after (or 0), the name and the class, and then the rest as XML.
local PREFIX = "djs4s4"

local join, pack, unpack, sub = core.join, string.pack, string.unpack, string.sub

---Jenkins takes what follows the last dot for the class, and the rest for its package. So
---"specs/level.1.scenario.lua" becomes "specs.level_1".
---@param file string
---@return string
local function class_of(file)
  local lower, names = file:lower(), {}
  local extension = lower:find "%.scenario%.lua$" or lower:find "%.jsonl?$" or #file + 1
  for name in file:sub(1, extension - 1):gmatch "[^/]+" do
    if name ~= "." and name ~= ".." then names[#names + 1] = name:gsub("%.", "_") end
  end
  return names[1] and table.concat(names, ".") or "moongrid"
end

---@param record Record
---@param xml fun(text: string): string
---@return string
local function body_of(record, xml)
  if record.status == "passed" then return "" end
  if not record.message then
    local answer = xml(join(record.answer))
    return join('<skipped message="', record.status, '"/><system-out>', answer, "</system-out>")
  end
  local tag = record.status == "failed" and "failure" or "error"
  local summary = xml(record.message:match "[^\n]*")
  local details = xml(fields.explanation(record)):gsub("&#10;", "\n")
  return join("<", tag, ' message="', summary, '">', details, "</", tag, ">")
end

---@return fun(record: Record): string
local function new_encoder()
  local xml = fields.bytewise(escape.xml)
  local path, file, class
  return function(record)
    if record.file ~= path then
      path, file, class = record.file, xml(record.file), xml(class_of(record.file))
    end
    local line = record.line and join(' line="', record.line, '"') or ""
    -- stylua: ignore
    return join(
      pack(PREFIX, record.seconds, record.named_line or 0, xml(record.name), class),
      '" file="', file, '"', line, ' time="', record.seconds, '">', body_of(record, xml),
      "</testcase>\n"
    )
  end
end

---CI servers merge the tests that share a class and a name, so repeats become "name (2)" and so on.
---Once no more names can be remembered, each gets its number in the report instead. Names that
---end in a line need no remembering, since they differ for as long as the lines rise.
---@return fun(name: string, class: string, line: integer, number: integer): string
local function new_namer()
  local uses_by_class, last_lines, bytes = {}, {}, 0
  return function(name, class, line, number)
    if line > (last_lines[class] or 0) then
      last_lines[class] = line
      return name
    end
    if line > 0 or bytes > MOST_REMEMBERED_BYTES then return join(name, " (test ", number, ")") end
    local uses, unused = uses_by_class[class] or {}, name
    while uses[unused] do
      uses[name] = uses[name] + 1
      unused = join(name, " (", uses[name], ")")
    end
    uses_by_class[class], uses[unused], bytes = uses, 1, bytes + #unused + NAME_OVERHEAD
    return unused
  end
end

---@return Format
function junit.format()
  local held, by_status, total_seconds, opened = {}, {}, 0.0, false
  local unique_name = new_namer()
  local function flush_suite(is_last)
    local counts = string.format(
      ' name="moongrid" tests="%d" failures="%d" errors="%d" skipped="%d" time="%s"',
      #held,
      by_status.failed or 0,
      by_status.error or 0,
      (by_status.unchecked or 0) + (by_status.updated or 0),
      join(total_seconds)
    )
    local head = opened and "" or string.format(HEAD, is_last and counts or "")
    local suite = held[1]
      and join("<testsuite", counts, ">\n", table.concat(held), "</testsuite>\n")
    held, by_status, total_seconds, opened = {}, {}, 0.0, true
    return head .. (suite or "")
  end
  return {
    record = new_encoder(),
    emit = function(text, number, status)
      local seconds, line, name, class, rest = unpack(PREFIX, text)
      name = unique_name(name, class, line, number)
      held[#held + 1] = join('<testcase name="', name, '" classname="', class, sub(text, rest))
      by_status[status], total_seconds = (by_status[status] or 0) + 1, total_seconds + seconds
      return #held == MOST_HELD and flush_suite(false) or nil
    end,
    closing = function() return flush_suite(true) .. "</testsuites>\n" end,
  }
end

return junit
