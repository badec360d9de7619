-- A sweep's results as one HTML page: a table for each measure, with an interval and a histogram in
-- each row, drawn on scales that the rows share. A pack's page opens with its curves.
local curves = require "cli.commands.sweep.curves"
local errors = require "script.runtime.errors"
local escape = require "cli.display.escape"
local level_rows = require "cli.commands.sweep.level_rows"
local summaries = require "cli.commands.sweep.summaries"
local statistics = require "explore.statistics"

local plots = {}

local WIDTH, HEIGHT, MOST_BINS = 240, 44, 40

---Gives a function from a value to its x in a plot.
---@param least number
---@param most number
---@return fun(value: number): number
local function scale(least, most)
  return function(value)
    return most > least and (value * 1.0 - least) / (most * 1.0 - least) * WIDTH or WIDTH / 2
  end
end

---@param shapes string
---@param axis_y integer
---@return string
local function svg(shapes, axis_y)
  local axis =
    string.format('<line x2="%d" y1="%d" y2="%d" stroke="#343b4a"/>', WIDTH, axis_y, axis_y)
  return string.format(
    '<svg viewBox="0 0 %d %d" role="img">%s%s</svg>',
    WIDTH,
    HEIGHT,
    axis,
    shapes
  )
end

---@param x fun(value: number): number
---@param centre number
---@param low? number
---@param high? number
---@return string
local function interval(x, centre, low, high)
  local line =
    '<line x1="%.1f" x2="%.1f" y1="22" y2="22" stroke="#e69f00" stroke-width="3" stroke-linecap="round"/>'
  return svg(
    string.format(
      line .. '<circle cx="%.1f" cy="22" r="4" fill="#e8eaf0"/>',
      x(low or centre),
      x(high or centre),
      x(centre)
    ),
    HEIGHT // 2
  )
end

---@param measure Measure
---@param least integer
---@param most integer
---@return string
local function histogram(measure, least, most)
  local bins, tallest, bars =
    statistics.bins({ min = least, max = most, counts = measure.counts }, MOST_BINS), 0, {}
  local x = scale(least, most + 1.0)
  for _, bin in ipairs(bins) do
    tallest = math.max(tallest, bin.count)
  end
  for _, bin in ipairs(bins) do
    local height, bar =
      math.max(bin.count / tallest * HEIGHT, 1),
      '<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="#56b4e9"><title>%d to %d: %d</title></rect>'
    bars[#bars + 1] = bin.count > 0
        and string.format(
          bar,
          x(bin.from),
          HEIGHT - height,
          math.max(x(bin.to + 1.0) - x(bin.from) - 1, 1),
          height,
          bin.from,
          bin.to,
          bin.count
        )
      or nil
  end
  return svg(table.concat(bars), HEIGHT)
end

---The heading of a column of plots: what they show, and the value at each end of their scale.
---@param name string
---@param least string|integer
---@param most string|integer
---@return string
local function range_heading(name, least, most)
  return string.format(
    '%s<div class="range"><span>%s</span> <span>%s</span></div>',
    name,
    least,
    most
  )
end

---@param title string
---@param headings string[]
---@param rows string[][] of markup; the first of each is the row's label
---@return string
local function panel(title, headings, rows)
  local lines = { "<tr><th>" .. table.concat(headings, "</th><th>") .. "</th></tr>" }
  for i, row in ipairs(rows) do
    lines[i + 1] = ('<tr><th scope="row">%s</th><td>%s</td></tr>'):format(
      row[1],
      table.concat(row, "</td><td>", 2)
    )
  end
  return string.format(
    '<section class="panel"><h2>%s</h2><div class="scroller"><table>\n%s\n</table></div></section>\n',
    escape.xml(title),
    table.concat(lines, "\n")
  )
end

---@param results Result[]
---@param index integer of the measure
---@return string
local function measure_panel(results, index)
  local number, rows = summaries.number, {}
  local least, most, low, high = math.maxinteger, math.mininteger, math.huge, -math.huge
  for _, result in ipairs(results) do
    local m = result.measures[index]
    least, most, low, high =
      math.min(least, m.min),
      math.max(most, m.max),
      math.min(low, m.low or m.mean),
      math.max(high, m.high or m.mean)
  end
  for i, result in ipairs(results) do
    local m = result.measures[index]
    local margin = m.high
        and " &plusmn; " .. number(tonumber(string.format("%.2g", m.high - m.mean)))
      or ""
    rows[i] = {
      escape.xml(summaries.title(result)),
      number(m.mean) .. margin,
      interval(scale(low, high), m.mean, m.low, m.high),
      m.p5,
      m.median,
      m.p95,
      histogram(m, least, most),
    }
  end
  local headings = {
    results[1].level and "level" or "parameters",
    "mean",
    range_heading("mean and its 95% interval", number(low), number(high)),
    "p5",
    "median",
    "p95",
    range_heading("number of runs at each value", least, most),
  }
  return panel(results[1].measures[index].name, headings, rows)
end

---@param results Result[]
---@return string
local function outcome_panel(results)
  local rows, outcomes = {}, summaries.outcome_names(results)
  for _, result in ipairs(results) do
    for _, o in ipairs(summaries.outcomes(result, outcomes)) do
      rows[#rows + 1] = {
        escape.xml(summaries.title(result)) .. ": <b>" .. escape.xml(o.name) .. "</b>",
        summaries.rate_text(o),
        interval(scale(0, 1), o.rate, o.low, o.high),
      }
    end
  end
  local headings =
    { "parameters: outcome", "rate", range_heading("rate and its 95% interval", "0%", "100%") }
  return rows[1] and panel("outcomes", headings, rows) or ""
end

---@param results Result[] of a pack
---@return string
local function levels_panel(results)
  local headings, rows = level_rows.figures(results, summaries.outcome_names(results))
  for i, heading in ipairs(headings) do
    headings[i] = escape.xml(heading)
  end
  table.insert(headings, 1, "level")
  for i, row in ipairs(rows) do
    table.insert(row, 1, escape.xml(summaries.title(results[i])))
  end
  local explanation = level_rows.explain_budget(results)
  return panel("outcomes and means", headings, rows)
    .. (explanation and ('<p class="faint">%s</p>\n'):format(escape.xml(explanation)) or "")
end

-- What a result's `sweep` holds besides settings.
local NOT_SETTINGS =
  { rule = true, script_text = true, level_text = true, measures = true, combinations = true }

---The settings that the results record, under the names of their flags.
---@param result Result
---@return string[]
local function recorded_settings(result)
  local sweep, shard = result.sweep, result.shard
  local list = {}
  for _, name in ipairs(errors.names(sweep)) do
    if not NOT_SETTINGS[name] then list[#list + 1] = string.format("--%s %s", name, sweep[name]) end
  end
  if shard and shard[2] > 1 then
    list[#list + 1] = string.format("--shard %d/%d", shard[1], shard[2])
  end
  return list
end

---Where the boards came from. Results record a level only as a fingerprint of its text.
---@param result Result
---@param job? Sweep
---@return string[]
local function board_settings(result, job)
  if result.sweep.size then return { "random" } end
  local path = job and job.given.file
  local list =
    { path and path ~= "-" and path:match "[^/]*$" or result.level and "a pack" or "one level" }
  for _, option in ipairs(job and job.given.as_typed or {}) do
    if option.flag == "--level" or option.flag == "--no-header" then
      list[#list + 1] = option.flag .. (option.text and " " .. option.text or "")
    end
  end
  return list
end

---The parameters that no row names and no header of a case gives, with the rule's defaults.
---@param job Sweep
---@return string[]
local function default_params(job)
  local is_set, list = {}, {}
  for _, setting in ipairs(job.combinations[1].settings) do
    is_set[setting.name] = true
  end
  for _, name in ipairs(job.file_text and not job.given.no_header and job.definition.header or {}) do
    is_set[name] = true
  end
  for _, name in ipairs(errors.names(job.definition.params)) do
    if not is_set[name] then
      list[#list + 1] = name .. "=" .. errors.show(job.definition.params[name])
    end
  end
  return list
end

---@param label string
---@param items string[]
---@return string markup
local function settings_line(label, items)
  local spans = {}
  for i, item in ipairs(items) do
    spans[i] = "<span>" .. escape.xml(item) .. "</span>"
  end
  return items[1]
      and string.format('<p class="faint">%s: %s</p>\n', label, table.concat(spans, ", "))
    or ""
end

---@param results Result[]
---@param job? Sweep nil for results that were combined from shards
---@return string
function plots.page(results, job)
  local panels = {
    results[1].level and curves.panels(results) .. levels_panel(results) or outcome_panel(results),
  }
  for index in ipairs(results[1].measures) do
    panels[index + 1] = measure_panel(results, index)
  end
  return escape.fill(require "cli.display.pages.sweep.html", {
    TITLE = escape.xml(results[1].sweep.rule),
    STYLE = require "cli.display.pages.style.css",
    SETTINGS = settings_line("Boards", board_settings(results[1], job))
      .. settings_line("Settings", recorded_settings(results[1]))
      .. settings_line("Default parameters", job and default_params(job) or {}),
    PANELS = table.concat(panels),
  })
end

return plots
