-- Statistics of many runs. A tally holds exact counts of each value, and a summary is computed from
-- one. Tallies merge without loss and in any order, so a summary does not depend on how its runs
-- were shared among processes.
local statistics = {}

---@class Tally
---@field runs integer
---@field measures table<string, table<integer, integer[]>> by name, then value: { count, first run }
---@field outcomes table<string, integer[]> by outcome: { count, first run }

---@return Tally
function statistics.new_tally() return { runs = 0, measures = {}, outcomes = {} } end

---@param counts table<any, integer[]>
---@param value any
---@param times integer
---@param run integer
local function count(counts, value, times, run)
  local entry = counts[value] or { 0, run }
  counts[value], entry[1], entry[2] = entry, entry[1] + times, math.min(entry[2], run)
end

---@param into Tally
---@param run integer
---@param measures table<string, integer>
---@param outcome string
function statistics.add(into, run, measures, outcome)
  into.runs = into.runs + 1
  for name, value in pairs(measures) do
    into.measures[name] = into.measures[name] or {}
    count(into.measures[name], value, 1, run)
  end
  count(into.outcomes, outcome, 1, run)
end

---@param counts table<any, integer[]>
---@return any[][] rows of a value, how often it occurs and its first run, ascending
local function sorted(counts)
  local rows = {}
  for value, entry in pairs(counts) do
    rows[#rows + 1] = { value, entry[1], entry[2] }
  end
  table.sort(rows, function(a, b) return a[1] < b[1] end)
  return rows
end

-- Student's t at 97.5%, by degrees of freedom. Past these, 1.96 + 2.5 / n is within 0.02 of it.
local T = { 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228 }
local PERCENTILES = { p5 = 5, p25 = 25, median = 50, p75 = 75, p95 = 95 }

---@class Measure
---@field name string
---@field mean number
---@field low? number of the mean's 95% interval; nil after a single run
---@field high? number
---@field min integer
---@field p5 integer
---@field p25 integer
---@field median integer
---@field p75 integer
---@field p95 integer
---@field max integer
---@field counts integer[][] rows of a value, how often it occurs and its first run

---A percentile is the least value with at least that share of the runs at or below it.
---@param name string
---@param counts table<integer, integer[]>
---@param runs integer
---@return Measure
local function measure(name, counts, runs)
  local rows, sum, squares, seen = sorted(counts), 0.0, 0.0, 0
  local result = { name = name, min = rows[1][1], max = rows[#rows][1], counts = rows }
  for _, row in ipairs(rows) do
    sum, seen = sum + row[1] * 1.0 * row[2], seen + row[2]
    for key, share in pairs(PERCENTILES) do
      if not result[key] and seen * 100 >= share * runs then result[key] = row[1] end
    end
  end
  result.mean = sum / runs
  for _, row in ipairs(rows) do
    squares = squares + (row[1] - result.mean) ^ 2 * row[2]
  end
  if runs > 1 then
    local margin = (T[runs - 1] or (1.96 + 2.5 / (runs - 1)))
      * math.sqrt(squares / (runs - 1) / runs)
    result.low, result.high = result.mean - margin, result.mean + margin
  end
  return result
end

---@class Rate
---@field name string
---@field count integer
---@field rate number
---@field low number of Wilson's 95% interval
---@field high number
---@field first_run? integer

---@param row any[] an outcome, how often it occurs, and its first run
---@param runs integer
---@return Rate
function statistics.rate(row, runs)
  local Z = 1.96
  local share, weight = row[2] / runs, Z * Z / runs
  local centre, margin =
    (share + weight / 2) / (1 + weight),
    math.sqrt(weight * share * (1 - share) + weight * weight / 4) / (1 + weight)
  return {
    name = row[1],
    count = row[2],
    first_run = row[3],
    rate = share,
    low = math.max(centre - margin, 0.0),
    high = math.min(centre + margin, 1.0),
  }
end

---@class Summary
---@field runs integer
---@field measures Measure[]
---@field outcomes Rate[]

---@param from Tally
---@param names string[] of the measures, in order
---@return Summary
function statistics.summarise(from, names)
  local summary = { runs = from.runs, measures = {}, outcomes = {} }
  for i, name in ipairs(from.runs > 0 and names or {}) do
    summary.measures[i] = measure(name, from.measures[name], from.runs)
  end
  for i, row in ipairs(sorted(from.outcomes)) do
    summary.outcomes[i] = statistics.rate(row, from.runs)
  end
  return summary
end

---Adds a summary's runs to a tally. A summary keeps the count of every value, so workers and shards
---can send summaries and lose nothing.
---@param into Tally
---@param summary Summary
function statistics.merge(into, summary)
  into.runs = into.runs + summary.runs
  for _, part in ipairs(summary.measures) do
    into.measures[part.name] = into.measures[part.name] or {}
    for _, row in ipairs(part.counts) do
      count(into.measures[part.name], row[1], row[2], row[3])
    end
  end
  for _, outcome in ipairs(summary.outcomes) do
    count(into.outcomes, outcome.name, outcome.count, outcome.first_run)
  end
end

---A histogram of a measure. Its bins have the same integer width, but the last ends at the maximum.
---@param from Measure|{ min: integer, max: integer, counts: integer[][] }
---@param most integer the most bins
---@return { from: integer, to: integer, count: integer }[]
function statistics.bins(from, most)
  -- A span of 2^63 or more overflows to a negative number. It is then halved as an unsigned one,
  -- and the quotient doubled.
  local span = from.max - from.min
  local width, bins = span >= 0 and span // most + 1 or (span >> 1) // most * 2 + 4, {}
  for _, row in ipairs(from.counts) do
    while not bins[1] or row[1] > bins[#bins].to do
      local start = bins[1] and bins[#bins].to + 1 or from.min
      bins[#bins + 1] = {
        from = start,
        to = math.ult(width - 1, from.max - start) and start + width - 1 or from.max,
        count = 0,
      }
    end
    bins[#bins].count = bins[#bins].count + row[2]
  end
  return bins
end

return statistics
