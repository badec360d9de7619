-- The results of a sweep over a pack, as text and as CSV with one row for each level.
local escape = require "cli.display.escape"
local summaries = require "cli.commands.sweep.summaries"

local level_rows = {}

---@param results Result[]
---@return Result[][] series the levels of each combination of parameters
function level_rows.by_params(results)
  local series = {}
  for _, result in ipairs(results) do
    if result.level == 1 then series[#series + 1] = {} end
    table.insert(series[#series], result)
  end
  return series
end

---The rate of each outcome and the mean of each measure, as text.
---@param levels Result[]
---@param outcomes string[]
---@return string[] headings
---@return string[][] rows
function level_rows.figures(levels, outcomes)
  local headings, rows = { table.unpack(outcomes) }, {}
  for _, measure in ipairs(levels[1].measures) do
    headings[#headings + 1] = measure.name
  end
  for i, result in ipairs(levels) do
    rows[i] = {}
    for _, outcome in ipairs(summaries.outcomes(result, outcomes)) do
      table.insert(rows[i], string.format("%.1f%%", 100 * outcome.rate))
    end
    for _, measure in ipairs(result.measures) do
      table.insert(rows[i], summaries.number(measure.mean))
    end
  end
  return headings, rows
end

---@param text string
---@return integer
local function width_of(text) return utf8.len(text) or #text end

---Lines up all columns but the last on the right.
---@param rows string[][]
---@return string
local function lined_up(rows)
  local lines = {}
  for column = 1, #rows[1] - 1 do
    local width = 0
    for _, row in ipairs(rows) do
      width = math.max(width, width_of(row[column]))
    end
    for _, row in ipairs(rows) do
      row[column] = (" "):rep(width - width_of(row[column])) .. row[column]
    end
  end
  for i, row in ipairs(rows) do
    lines[i] = "  " .. table.concat(row, "  "):gsub(" +$", "") .. "\n"
  end
  return table.concat(lines)
end

---@param levels Result[]
---@param outcomes string[]
---@return string
local function text_table(levels, outcomes)
  local headings, rows = level_rows.figures(levels, outcomes)
  local has_titles = false
  for i, result in ipairs(levels) do
    table.insert(rows[i], 1, tostring(result.level))
    table.insert(rows[i], escape.one_line(result.title or ""))
    has_titles = has_titles or result.title ~= nil
  end
  for i, heading in ipairs(headings) do
    headings[i] = escape.one_line(heading)
  end
  table.insert(headings, 1, "level")
  table.insert(headings, has_titles and "title" or "")
  table.insert(rows, 1, headings)
  return summaries.heading(levels[1]) .. " of each level\n" .. lined_up(rows)
end

---Beside a game's own limit on moves, this outcome would be taken for that.
---@param results Result[]
---@return string? sentence nil if no run ended so
function level_rows.explain_budget(results)
  local budget = results[1].sweep.budget
  for _, name in ipairs(budget and summaries.outcome_names(results) or {}) do
    if name == "out of moves" then
      return ('"%s" means that the game was still on at --budget %d.'):format(name, budget)
    end
  end
end

---@param results Result[]
---@return string
function level_rows.text(results)
  local parts, outcomes = {}, summaries.outcome_names(results)
  for i, levels in ipairs(level_rows.by_params(results)) do
    parts[i] = text_table(levels, outcomes)
  end
  parts[#parts + 1] = "Counts are means. --level N gives one level's intervals and histograms.\n"
  local explanation = level_rows.explain_budget(results)
  return table.concat(parts, "\n") .. (explanation and explanation .. "\n" or "")
end

-- Each is a field of a Rate or a Measure, and the ending of its column's name.
local RATE_COLUMNS = { { "rate", "rate" }, { "low", "rate_low" }, { "high", "rate_high" } }
local MEASURE_COLUMNS = { { "mean", "mean" }, { "low", "mean_low" }, { "high", "mean_high" } }
for _, name in ipairs { "min", "p5", "p25", "median", "p75", "p95", "max" } do
  table.insert(MEASURE_COLUMNS, { name, name })
end

---@param result Result
---@param outcomes string[]
---@return string row
---@return string headings
local function csv_row(result, outcomes)
  local headings = { "level", "title", "params", "runs" }
  local fields = {
    result.level,
    escape.csv(result.title),
    escape.csv(table.concat(result.params, " ")),
    result.runs,
  }
  local function add(list, columns)
    for _, item in ipairs(list) do
      for _, column in ipairs(columns) do
        table.insert(headings, escape.csv(item.name .. "_" .. column[2]))
        table.insert(fields, escape.csv(item[column[1]]))
      end
    end
  end
  add(summaries.outcomes(result, outcomes), RATE_COLUMNS)
  add(result.measures, MEASURE_COLUMNS)
  return table.concat(fields, ","), table.concat(headings, ",")
end

---batch/formats.lua explains the byte-order mark.
---@param results Result[]
---@return string
function level_rows.csv(results)
  local lines, outcomes = {}, summaries.outcome_names(results)
  for i, result in ipairs(results) do
    lines[i + 1], lines[1] = csv_row(result, outcomes)
  end
  return "\u{FEFF}" .. table.concat(lines, "\r\n") .. "\r\n"
end

level_rows.jsonl = summaries.jsonl

return level_rows
