-- The formats of a batch's report. A worker formats the record of each scenario that it runs. It
-- cannot know the record's number in the report, so the parent adds that as it writes the record.
local errors = require "script.runtime.errors"
local escape = require "cli.display.escape"

local csv, json, one_line, xml = escape.csv, escape.json, escape.one_line, escape.xml

local formats = {}

---@class Format
---@field opening? string
---@field record fun(record: Record): string called in a worker
---@field emit? fun(text: string, number: integer, status: string): string? what the parent writes now
---@field closing? fun(counts: table<string, integer>): string

---@param text string
---@param prefix string
---@return string
local function prefixed(text, prefix)
  return prefix .. text:gsub("\r", "\\r"):gsub("\n", "\n" .. prefix) .. "\n"
end

---@param record Record
---@return string
local function location_of(record)
  return record.line and record.file .. ":" .. record.line or record.file
end

---@param record Record
---@return string
local function explanation(record) return record.message .. "\nreplay: " .. record.replay end

-- ---- Text ----

---@param paint? fun(text: string, role: string): string
---@return Format
function formats.text(paint)
  paint = paint or function(text) return text end
  return {
    record = function(record)
      if record.status == "passed" then return "" end
      local location = location_of(record)
      local title =
        one_line(record.name == location and location or location .. ": " .. record.name)
      local body = record.message and explanation(record)
        or record.status == "unchecked" and tostring(record.answer)
      return paint(record.status:upper(), record.status)
        .. " "
        .. title
        .. "\n"
        .. (body and prefixed(body, "  ") .. "\n" or "")
    end,
    closing = function(counts)
      local failed, lines = counts.failed + counts.error, ""
      for _, status in ipairs { "unchecked", "updated" } do
        if counts[status] > 0 then
          lines = string.format("%s%d %s\n", lines, counts[status], status)
        end
      end
      return lines
        .. paint(
          string.format("%d passed, %d failed", counts.passed, failed),
          failed > 0 and "failed" or "passed"
        )
        .. "\n"
    end,
  }
end

-- ---- JSONL ----

---@return Format
function formats.jsonl()
  local FIELDS =
    '{"name":%s,"file":%s,"line":%s,"status":"%s","answer":%s,"message":%s,"replay":%s,"seconds":%.6f}\n'
  return {
    record = function(r)
      return string.format(
        FIELDS,
        json(r.name),
        json(r.file),
        json(r.line),
        r.status,
        json(r.answer),
        json(r.message),
        json(r.replay),
        r.seconds
      )
    end,
  }
end

-- ---- CSV ----

---Spreadsheets take the file for UTF-8 only after a byte-order mark. A reader that does not know the
---mark sees it in the first column's name, so that column is one that nobody needs.
---@return Format
function formats.csv()
  return {
    opening = "\u{FEFF}number,name,file,line,status,answer,message,seconds\r\n",
    record = function(r)
      return string.format(
        ",%s,%s,%s,%s,%s,%s,%.6f\r\n",
        csv(r.name),
        csv(r.file),
        csv(r.line),
        r.status,
        csv(r.answer),
        csv(r.message),
        r.seconds
      )
    end,
    emit = function(text, number) return number .. text end,
  }
end

-- ---- TAP ----

---@return Format
function formats.tap()
  return {
    opening = "TAP version 13\n",
    record = function(record)
      local line = " - " .. one_line((record.name:gsub("[\\#]", "\\%0")))
      if record.message then
        return line
          .. "\n"
          .. prefixed(errors.placed(location_of(record), explanation(record)), "# ")
      end
      if record.status == "passed" then return line .. "\n" end
      return line .. " # SKIP " .. record.status .. "\n" .. prefixed(tostring(record.answer), "# ")
    end,
    emit = function(text, number, status)
      return ((status == "failed" or status == "error") and "not ok " or "ok ") .. number .. text
    end,
    closing = function(counts) return "1.." .. counts.all .. "\n" end,
  }
end

-- ---- JUnit ----

---@param record Record
---@return string
local function junit_record(record)
  local body = ""
  if record.message then
    local tag = record.status == "failed" and "failure" or "error"
    body = string.format(
      '<%s message="%s">%s</%s>',
      tag,
      xml(record.message:match "[^\n]*"),
      xml(explanation(record)):gsub("&#10;", "\n"),
      tag
    )
  elseif record.status ~= "passed" then
    body = string.format(
      '<skipped message="%s"/><system-out>%s</system-out>',
      record.status,
      xml(tostring(record.answer))
    )
  end
  local file, line = xml(record.file), record.line and ' line="' .. record.line .. '"' or ""
  return string.format(
    '<testcase name="%s" classname="%s" file="%s"%s time="%.6f">%s</testcase>\n',
    xml(record.name),
    file,
    file,
    line,
    record.seconds,
    body
  )
end

---A <testsuite> starts with its counts, so its records must be held back until those are known. To
---bound memory, each thousand records make a suite of their own.
---@return Format
function formats.junit()
  local HEAD, MOST_HELD = '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites%s>\n', 1000
  local held, by_status, opened = {}, {}, false
  local function flush_suite(is_last)
    local skipped = (by_status.unchecked or 0) + (by_status.updated or 0)
    local counts = string.format(
      ' name="moongrid" tests="%d" failures="%d" errors="%d" skipped="%d"',
      #held,
      by_status.failed or 0,
      by_status.error or 0,
      skipped
    )
    local head = opened and "" or string.format(HEAD, is_last and counts or "")
    local suite = held[1]
        and "<testsuite" .. counts .. ">\n" .. table.concat(held) .. "</testsuite>\n"
      or ""
    held, by_status, opened = {}, {}, true
    return head .. suite
  end
  return {
    record = junit_record,
    emit = function(text, _, status)
      held[#held + 1], by_status[status] = text, (by_status[status] or 0) + 1
      return #held == MOST_HELD and flush_suite(false) or nil
    end,
    closing = function() return flush_suite(true) .. "</testsuites>\n" end,
  }
end

return formats
