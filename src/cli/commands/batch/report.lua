-- Writes a batch's records as they come, keeps the counts, and shows progress.
local core = require "core"
local records = require "cli.commands.batch.records"

local PROGRESS_AFTER_SECONDS, PROGRESS_EVERY_SECONDS, BAR_WIDTH = 2, 0.1, 24

---@class Report
---@field format Format
---@field fail_fast boolean
---@field counts table<string, integer> by status, and "all"
---@field exit integer the highest so far
---@field progress? number from 0 to 1, if the batch's length is known
---@field next_refresh number
local Report = {}
Report.__index = Report

---@param format Format
---@param fail_fast boolean
---@return Report
function Report.new(format, fail_fast)
  core.write_bytes(format.opening or "")
  return setmetatable({
    format = format,
    fail_fast = fail_fast,
    counts = { all = 0, passed = 0, failed = 0, error = 0, unchecked = 0, updated = 0 },
    exit = 0,
    next_refresh = core.is_terminal(2) and core.now() + PROGRESS_AFTER_SECONDS or math.huge,
  }, Report)
end

---@param record string as `records.make` gives it
---@return boolean go_on
function Report:add(record)
  local status, exit, text = records.decode(record)
  if status == "filtered" then return true end
  local counts, emit = self.counts, self.format.emit
  counts.all, counts[status] = counts.all + 1, counts[status] + 1
  if exit > self.exit then self.exit = exit end
  core.write_bytes(emit and (emit(text, counts.all, status) or "") or text)
  return exit == 0 or not self.fail_fast
end

---@param list string[] records
---@return boolean go_on
function Report:add_all(list)
  local counts, omitted_pass = self.counts, records.OMITTED_PASS
  for i = 1, #list do
    if list[i] == omitted_pass then
      counts.all, counts.passed = counts.all + 1, counts.passed + 1
    elseif not self:add(list[i]) then
      return false
    end
  end
  return true
end

---Flushes the records and redraws the progress line. It is called before each wait, so that no
---record stays in the buffer while a slow scenario runs.
function Report:refresh()
  core.flush()
  if core.now() < self.next_refresh then return end
  self.next_refresh = core.now() + PROGRESS_EVERY_SECONDS
  local counts, bar = self.counts, ""
  if self.progress then
    local filled = math.floor(self.progress * BAR_WIDTH)
    bar = string.format(
      "[%s%s] %3d%%  ",
      ("#"):rep(filled),
      ("-"):rep(BAR_WIDTH - filled),
      math.floor(self.progress * 100)
    )
  end
  core.progress_line(
    string.format("%s%d run, %d failed", bar, counts.all, counts.failed + counts.error)
  )
end

function Report:close()
  core.write_bytes(self.format.closing and self.format.closing(self.counts) or "")
end

return Report
