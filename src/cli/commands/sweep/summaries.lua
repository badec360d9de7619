-- A sweep's results as text, CSV and JSONL, and the merging of shards' JSONL.
local core = require "core"
local errors = require "script.runtime.errors"
local escape = require "cli.display.escape"
local files = require "cli.files"
local loader = require "rule.loader"
local statistics = require "explore.statistics"

local summaries = {}

local MOST_BINS, BAR_WIDTH = 12, 40

-- Only a pack's lines have the later version, since a reader of the first would mix up its levels.
local VERSION, PACK_VERSION = 1, 2

---What a result is of.
---@class ResultLabels
---@field sweep table<string, any> the settings that decide the results, other than those below
---@field params string[] each as KEY=VALUE
---@field shard integer[] I and N of --shard I/N
---@field level? integer if the sweep is of a whole pack
---@field title? string that level's

---One combination's results. In JSONL, this is a line.
---@class Result: Summary, ResultLabels
---@field version integer

---@param from Tally
---@param names string[]
---@param about ResultLabels
---@return Result
function summaries.result(from, names, about)
  local result = statistics.summarise(from, names) --[[@as Result]]
  result.version = about.level and PACK_VERSION or VERSION
  result.sweep, result.params, result.shard = about.sweep, about.params, about.shard
  result.level, result.title = about.level, about.title
  return result
end

---@param value? number
---@return string
function summaries.number(value)
  if not value then return "-" end
  return string.format(math.abs(value) >= 1000 and "%.0f" or "%.4g", value)
end

---Names a result among the others: by its parameters, and its level if it is of a pack.
---@param result Result
---@return string
function summaries.title(result)
  local params = result.params[1] and table.concat(result.params, " ")
  if not result.level then return params or "default parameters" end
  local level = "level " .. result.level .. (result.title and ", " .. result.title or "")
  return level .. (params and ", " .. params or "")
end

---A result's parameters and its number of runs.
---@param result Result
---@return string
function summaries.heading(result)
  local params = result.params[1] and table.concat(result.params, " ") or "default parameters"
  return escape.one_line(params) .. ": " .. result.runs .. (result.runs == 1 and " run" or " runs")
end

---Every outcome that occurs in any result. So if only some ever win, the others show a rate of 0.
---@param results Result[]
---@return string[]
function summaries.outcome_names(results)
  local occurs = {}
  for _, result in ipairs(results) do
    for _, outcome in ipairs(result.outcomes) do
      occurs[outcome.name] = true
    end
  end
  local names = errors.names(occurs)
  return #names == 1 and names[1] == "none" and {} or names
end

---@param result Result
---@param names string[]
---@return Rate[] rates of those outcomes; none if there were no runs
function summaries.outcomes(result, names)
  local own, rates = {}, {}
  for _, outcome in ipairs(result.outcomes) do
    own[outcome.name] = outcome
  end
  for i, name in ipairs(result.runs > 0 and names or {}) do
    rates[i] = own[name] or statistics.rate({ name, 0 }, result.runs)
  end
  return rates
end

local EIGHTHS = { [0] = "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" }

---@param measure Measure
---@param lines string[]
local function add_histogram(measure, lines)
  local bins, most, width = statistics.bins(measure, MOST_BINS), 0, 0
  local labels = {}
  for i, bin in ipairs(bins) do
    labels[i] = bin.from == bin.to and tostring(bin.from) or bin.from .. " to " .. bin.to
    most, width = math.max(most, bin.count), math.max(width, #labels[i])
  end
  for i, bin in ipairs(bins) do
    local length = math.ceil(bin.count / most * BAR_WIDTH * 8)
    lines[#lines + 1] = string.format(
      "    %" .. width .. "s %s %d",
      labels[i],
      ("█"):rep(length // 8) .. EIGHTHS[length % 8],
      bin.count
    )
  end
end

---@param rate Rate
---@return string
function summaries.rate_text(rate)
  return string.format(
    "%.2f%% (95%%: %.2f to %.2f)",
    100 * rate.rate,
    100 * rate.low,
    100 * rate.high
  )
end

---@param m Measure
---@param lines string[]
local function add_measure(m, lines)
  local number = summaries.number
  local least = string.format("min %d (run %d)", m.min, m.counts[1][3])
  local most = string.format("max %d (run %d)", m.max, m.counts[#m.counts][3])
  local middle = ("p5 %d, p25 %d, median %d, p75 %d, p95 %d"):format(
    m.p5,
    m.p25,
    m.median,
    m.p75,
    m.p95
  )
  table.insert(
    lines,
    ("  %s: mean %s (95%%: %s to %s)"):format(m.name, number(m.mean), number(m.low), number(m.high))
  )
  table.insert(lines, "    " .. table.concat({ least, middle, most }, ", "))
  if m.min < m.max then add_histogram(m, lines) end
end

---@param results Result[]
---@return string
function summaries.text(results)
  local lines, outcomes = {}, summaries.outcome_names(results)
  for _, result in ipairs(results) do
    table.insert(lines, summaries.heading(result))
    for _, outcome in ipairs(summaries.outcomes(result, outcomes)) do
      local first = outcome.first_run and ", first in run " .. outcome.first_run or ""
      table.insert(
        lines,
        "  " .. escape.one_line(outcome.name) .. ": " .. summaries.rate_text(outcome) .. first
      )
    end
    for _, measure in ipairs(result.measures) do
      add_measure(measure, lines)
    end
    table.insert(lines, "")
  end
  return table.concat(lines, "\n")
end

---An outcome is a row too, whose mean is its rate. batch/formats.lua explains the byte-order mark.
---@param results Result[]
---@return string
function summaries.csv(results)
  local COLUMNS =
    { "name", "mean", "low", "high", "min", "p5", "p25", "median", "p75", "p95", "max" }
  local lines = { "\u{FEFF}number,params,runs,kind," .. table.concat(COLUMNS, ",") }
  local outcomes = summaries.outcome_names(results)
  local function add(index, result, kind, row)
    local fields = { index, escape.csv(table.concat(result.params, " ")), result.runs, kind }
    for i, column in ipairs(COLUMNS) do
      fields[4 + i] = escape.csv(row[column] or column == "mean" and row.rate or nil)
    end
    lines[#lines + 1] = table.concat(fields, ",")
  end
  for index, result in ipairs(results) do
    for _, measure in ipairs(result.measures) do
      add(index, result, "measure", measure)
    end
    for _, outcome in ipairs(summaries.outcomes(result, outcomes)) do
      add(index, result, "outcome", outcome)
    end
  end
  return table.concat(lines, "\r\n") .. "\r\n"
end

---@param results Result[]
---@return string
function summaries.jsonl(results)
  local lines = {}
  for i, result in ipairs(results) do
    lines[i] = escape.json(result)
  end
  return table.concat(lines, "\n")
end

---One combination's results from the shards read so far.
---@class summaries.Merged
---@field first Result the first that was read
---@field tally Tally
---@field shards table<integer, true>

---@param merged summaries.Merged[] a list, whose entries are also keyed by their parameters and level
---@param result Result
local function merge(merged, result)
  local key = escape.json(result.params) .. (result.level or "")
  local first = (merged[1] or { first = result }).first
  if result.version ~= (result.level and PACK_VERSION or VERSION) then
    errors.refuse "this is not a line of sweep --format jsonl, or is from a later version"
  end
  if result.sweep.settled ~= first.sweep.settled then
    errors.refuse "this is from another sweep: only one of the two settled its boards before play"
  end
  if escape.json(result.sweep) ~= escape.json(first.sweep) or result.shard[2] ~= first.shard[2] then
    errors.refuse "this is from another sweep: its rule, flags or number of shards differ"
  end
  if not merged[key] then
    merged[key] = { first = result, tally = statistics.new_tally(), shards = {} }
    table.insert(merged, merged[key])
  end
  if merged[key].shards[result.shard[1]] then
    errors.refuse("shard %d is given twice", result.shard[1])
  end
  merged[key].shards[result.shard[1]] = true
  statistics.merge(merged[key].tally, result)
end

---@param merged summaries.Merged[]
---@param path string
local function merge_file(merged, path)
  local number = 0
  for line in (loader.decode(files.open(path), path) .. "\n"):gmatch "([^\n]*)\n" do
    number = number + 1
    local ok, problem = true, nil
    if line:find "%S" then
      ok, problem = errors.try(merge, merged, core.parse_json(line))
    end
    if not ok then
      errors.refuse_at(
        path,
        number,
        0,
        problem.kind == "input" and problem.message or "this is not a line of sweep --format jsonl"
      )
    end
  end
end

---Merges the JSONL files of a sweep's shards. Every shard must be there, once.
---@param paths string[]
---@return Result[]
function summaries.combine(paths)
  local merged, results = {}, {}
  for _, path in ipairs(paths) do
    merge_file(merged, path)
  end
  if not merged[1] or #merged ~= merged[1].first.sweep.combinations then
    errors.refuse "--combine takes the whole JSONL of each shard"
  end
  for i, part in ipairs(merged) do
    local first = part.first
    for shard = 1, first.shard[2] do
      if not part.shards[shard] then
        errors.refuse("shard %d/%d is missing", shard, first.shard[2])
      end
    end
    results[i] = summaries.result(part.tally, first.sweep.measures, {
      sweep = first.sweep,
      params = first.params,
      level = first.level,
      title = first.title,
      shard = { 1, 1 },
    })
  end
  return results
end

return summaries
