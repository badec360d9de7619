-- The formats of a batch's report. A worker formats the record of each scenario that it runs. It
-- cannot know the record's number in the report, so the parent adds that as it writes the record.
local core = require "core"
local errors = require "script.runtime.errors"
local escape = require "cli.display.escape"
local fields = require "cli.commands.batch.fields"
local junit = require "cli.commands.batch.junit"

local explanation, join = fields.explanation, core.join

local formats = {}

---@class Format
---@field opening? string
---@field omits_passes? boolean a scenario that passes has no record
---@field record fun(record: Record): string called in a worker
---@field emit? fun(text: string, number: integer, status: string): string? what the parent writes now
---@field closing? fun(counts: table<string, integer>): string

---Gives a function that puts the prefix before each line of a text, and ends the last.
---@param prefix string
---@return fun(text: string|integer): string
local function prefixer(prefix)
  local continued = fields.bytewise(
    function(text) return (text:gsub("\r", "\\r"):gsub("\n", "\n" .. prefix)) end
  )
  return function(text) return join(prefix, continued(join(text)), "\n") end
end

---@param record Record
---@return string
local function location_of(record)
  return record.line and join(record.file, ":", record.line) or record.file
end

-- ---- Text ----

---@param paint? fun(text: string, role: string): string
---@return Format
function formats.text(paint)
  paint = paint or function(text) return text end
  local one_line, indented = fields.bytewise(escape.one_line), prefixer "  "
  return {
    omits_passes = true,
    record = function(record)
      local location = location_of(record)
      local title =
        one_line(record.name == location and location or location .. ": " .. record.name)
      local body = record.message and explanation(record)
        or record.status == "unchecked" and record.answer
      return paint(record.status:upper(), record.status)
        .. " "
        .. title
        .. "\n"
        .. (body and indented(body) .. "\n" or "")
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
  local unquoted = fields.bytewise(function(text) return escape.json(text):sub(2, -2) end)
  local function json(value)
    return type(value) == "string" and join('"', unquoted(value), '"') or value
  end
  return {
    record = function(r)
      -- stylua: ignore
      return join(
        '{"name":"', unquoted(r.name),
        '","file":"', unquoted(r.file),
        '","line":', r.line or "null",
        ',"status":"', r.status,
        '","answer":', r.answer and json(r.answer) or "null",
        ',"message":', r.message and json(r.message) or "null",
        ',"replay":', r.replay and json(r.replay) or "null",
        ',"seconds":', r.seconds, "}\n"
      )
    end,
  }
end

-- ---- CSV ----

---Spreadsheets take the file for UTF-8 only after a byte-order mark. A reader that does not know the
---mark sees it in the first column's name, so that column is one that nobody needs.
---@return Format
function formats.csv()
  local csv = fields.csv()
  return {
    opening = "\u{FEFF}number,name,file,line,status,answer,message,seconds\r\n",
    record = function(r)
      -- stylua: ignore
      return join(
        ",", csv(r.name), ",", csv(r.file), ",", r.line or "", ",", r.status,
        ",", csv(r.answer), ",", csv(r.message), ",", r.seconds, "\r\n"
      )
    end,
    emit = function(text, number) return join(number, text) end,
  }
end

-- ---- TAP ----

---@return Format
function formats.tap()
  local commented = prefixer "# "
  local description = fields.bytewise(
    function(name) return escape.one_line((name:gsub("[\\#]", "\\%0"))) end
  )
  return {
    opening = "TAP version 13\n",
    record = function(record)
      local name = description(record.name)
      if record.status == "passed" then return " - " .. name .. "\n" end
      if record.message then
        local comment = commented(errors.placed(location_of(record), explanation(record)))
        return " - " .. name .. "\n" .. comment
      end
      return " - " .. name .. " # SKIP " .. record.status .. "\n" .. commented(record.answer)
    end,
    emit = function(text, number, status)
      return join((status == "failed" or status == "error") and "not ok " or "ok ", number, text)
    end,
    closing = function(counts) return "1.." .. counts.all .. "\n" end,
  }
end

formats.junit = junit.format

return formats
