-- The curves in the page of a sweep over a pack: one figure against the level, with a line for each
-- combination of parameters. Positions are percentages, so text keeps its size at any width.
local escape = require "cli.display.escape"
local level_rows = require "cli.commands.sweep.level_rows"
local summaries = require "cli.commands.sweep.summaries"

local curves = {}

local COLOURS = { "#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#d55e00", "#f2f2f2" }
local GRID_LINES, MOST_LEVEL_LABELS, MOST_LARGE_DOTS = 4, 10, 60

---@class CurvePoint
---@field value number
---@field low number of its 95% interval
---@field high number

---@class Curve
---@field title string
---@field point fun(result: Result): CurvePoint
---@field label fun(value: number): string
---@field least number the ends of its scale
---@field most number

---@param level integer
---@param count integer
---@return number
local function x_of(level, count) return (level - 0.5) / count * 100 end

---@param curve Curve
---@param value number
---@return number
local function y_of(curve, value) return (curve.most - value) / (curve.most - curve.least) * 100 end

---The least of 1, 2, 5, 10, 20 and so on, or of their fractions, that is at least `size`.
---@param size number
---@return number
local function round_step(size)
  local power = 10.0 ^ math.floor(math.log(size, 10))
  return power * (size <= power and 1 or size <= 2 * power and 2 or size <= 5 * power and 5 or 10)
end

---@param curve Curve
---@param count integer of levels
---@return string
local function axes(curve, count)
  local shapes = {}
  for line = 0, GRID_LINES do
    local value = curve.least + (curve.most - curve.least) * line / GRID_LINES
    local y = y_of(curve, value)
    shapes[#shapes + 1] = ('<line x2="100%%" y1="%.2f%%" y2="%.2f%%" stroke="#343b4a"/>'):format(
      y,
      y
    ) .. ('<text x="-8" y="%.2f%%" dy="4" text-anchor="end">%s</text>'):format(
      y,
      curve.label(value)
    )
  end
  local stride = math.ceil(round_step(count / MOST_LEVEL_LABELS))
  for level = stride, count, stride do
    local label = '<text x="%.2f%%" y="100%%" dy="20" text-anchor="middle">%d</text>'
    shapes[#shapes + 1] = label:format(x_of(level, count), level)
  end
  return table.concat(shapes) .. '<text x="50%" y="100%" dy="36" text-anchor="middle">level</text>'
end

local BAND_AND_LINE = '<svg viewBox="0 0 100 100" preserveAspectRatio="none">\z
  <polygon points="%s %s" fill-opacity="0.2" stroke="none"/>\z
  <polyline points="%s" fill="none" stroke-width="2" vector-effect="non-scaling-stroke"/></svg>'
local DOT = '<circle cx="%.2f%%" cy="%.2f%%" r="%d"><title>%s: %s (95%%: %s to %s)</title></circle>'

---@param curve Curve
---@param levels Result[]
---@param colour string
---@return string
local function line(curve, levels, colour)
  local middle, upper, lower, dots, label = {}, {}, {}, {}, curve.label
  for i, result in ipairs(levels) do
    local point, x = curve.point(result), x_of(i, #levels)
    local function place(value) return ("%.2f,%.2f"):format(x, y_of(curve, value)) end
    middle[i], upper[i], lower[#levels + 1 - i] =
      place(point.value), place(point.high), place(point.low)
    dots[i] = DOT:format(
      x,
      y_of(curve, point.value),
      #levels <= MOST_LARGE_DOTS and 4 or 1,
      escape.xml(summaries.title(result)),
      label(point.value),
      label(point.low),
      label(point.high)
    )
  end
  local shapes = BAND_AND_LINE:format(
    table.concat(upper, " "),
    table.concat(lower, " "),
    table.concat(middle, " ")
  )
  return ('<g fill="%s" stroke="%s">%s%s</g>\n'):format(colour, colour, shapes, table.concat(dots))
end

---@param curve Curve
---@param results Result[]
---@return string
local function panel(curve, results)
  local series, lines, keys = level_rows.by_params(results), {}, {}
  for i, levels in ipairs(series) do
    local colour, name = COLOURS[(i - 1) % #COLOURS + 1], table.concat(levels[1].params, " ")
    lines[i] = line(curve, levels, colour)
    keys[i] = ('<span><b style="color: %s">●</b> %s</span>'):format(colour, escape.xml(name))
  end
  return string.format(
    '<section class="panel curve"><h2>%s</h2>%s<svg role="img">%s\n%s</svg></section>\n',
    escape.xml(curve.title),
    keys[2] and '<p class="faint legend">' .. table.concat(keys, " ") .. "</p>" or "",
    axes(curve, #series[1]),
    table.concat(lines)
  )
end

---@type Curve
local DIFFICULTY = {
  title = "difficulty: the share of runs that were not won",
  point = function(result)
    local won = summaries.outcomes(result, { "won" })[1]
    return { value = 1 - won.rate, low = 1 - won.high, high = 1 - won.low }
  end,
  label = function(share) return ("%.3g%%"):format(100 * share) end,
  least = 0,
  most = 1,
}

---@param results Result[]
---@param index integer of the measure
---@return Curve
local function mean_curve(results, index)
  local function point(result)
    local measure = result.measures[index]
    return {
      value = measure.mean,
      low = measure.low or measure.mean,
      high = measure.high or measure.mean,
    }
  end
  local least, most = 0.0, 1.0
  for _, result in ipairs(results) do
    least, most = math.min(least, point(result).low), math.max(most, point(result).high)
  end
  local step = round_step((most - least) / (GRID_LINES - (least < 0 and 1 or 0)))
  least = least // step * step
  return {
    title = "mean " .. results[1].measures[index].name,
    point = point,
    label = summaries.number,
    least = least,
    most = least + GRID_LINES * step,
  }
end

---Difficulty needs games that can be won. The first measure is drawn too, since it still tells levels
---apart where none is won.
---@param results Result[]
---@return string
function curves.panels(results)
  if results[1].runs == 0 then return "" end
  local has_outcomes = summaries.outcome_names(results)[1] ~= nil
  return (has_outcomes and panel(DIFFICULTY, results) or "")
    .. panel(mean_curve(results, 1), results)
end

return curves
