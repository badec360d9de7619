-- A sweep's results as one HTML page: a table for each measure, with an interval and a histogram in
-- each row, drawn on scales that the rows share.
local escape = require "cli.display.escape"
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
    '<svg width="%d" height="%d" role="img">%s%s</svg>',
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

---@param title string
---@param headings string[]
---@param rows string[][] of markup
---@return string
local function panel(title, headings, rows)
  local lines = { "<tr><th>" .. table.concat(headings, "</th><th>") .. "</th></tr>" }
  for i, row in ipairs(rows) do
    lines[i + 1] = "<tr><td>" .. table.concat(row, "</td><td>") .. "</td></tr>"
  end
  return string.format(
    '<section class="panel"><h2>%s</h2><table>\n%s\n</table></section>\n',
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
    "",
    "mean",
    number(low) .. " to " .. number(high),
    "p5",
    "median",
    "p95",
    "runs, from " .. least .. " to " .. most,
  }
  return panel(results[1].measures[index].name, headings, rows)
end

---@param results Result[]
---@return string
local function outcome_panel(results)
  local rows = {}
  for _, result in ipairs(results) do
    for i, o in ipairs(summaries.outcomes(result, results)) do
      rows[#rows + 1] = {
        i == 1 and escape.xml(summaries.title(result)) or "",
        escape.xml(o.name),
        summaries.rate_text(o),
        interval(scale(0, 1), o.rate, o.low, o.high),
      }
    end
  end
  return rows[1] and panel("outcomes", { "", "", "rate", "0 to 100%" }, rows) or ""
end

---@param results Result[]
---@return string
function plots.page(results)
  local sweep, panels = results[1].sweep, { outcome_panel(results) }
  for index in ipairs(results[1].measures) do
    panels[index + 1] = measure_panel(results, index)
  end
  local facts = {
    results[1].runs .. " runs each",
    sweep.size and "random boards of " .. sweep.size or "one level",
    "seed " .. sweep.seed,
  }
  facts[#facts + 1] = sweep.player
    and string.format("the player %s, with %d moves", sweep.player, sweep.budget)
  return escape.fill(require "cli.display.pages.sweep.html", {
    TITLE = escape.xml(sweep.rule),
    STYLE = require "cli.display.pages.style.css",
    FACTS = escape.xml(table.concat(facts, ", ")),
    PANELS = table.concat(panels),
  })
end

return plots
