-- Shows how two boards, or two texts, differ: side by side, and cropped to the difference.
local core = require "core"

local difference = {}

local MOST_ROWS, PANEL_WIDTH, CONTEXT = 20, 30, 2

---How marks look. Colour is the report's choice.
---@alias Paint fun(text: string, side: "expected"|"actual"): string

---@type Paint
local function unpainted(text) return text end

---The stretch of at most `room` places that shows the most from `first` to `last`.
---@param first integer
---@param last integer
---@param size integer
---@param room integer
---@return integer from
---@return integer to
local function window(first, last, size, room)
  if size <= room then return 1, size end
  local from = math.max(1, first - CONTEXT)
  return from, math.min(size, last + CONTEXT, from + room - 1)
end

---The mask of the cells that differ or that only one of the two has.
---@param a moongrid.Grid
---@param b moongrid.Grid
---@return moongrid.Mask
local function differing(a, b)
  local rows, cols = math.min(a:rows(), b:rows()), math.min(a:cols(), b:cols())
  local mask = core.mask(math.max(a:rows(), b:rows()), math.max(a:cols(), b:cols()))
  mask:fill(mask:rect(1, 1, a:size()) | mask:rect(1, 1, b:size()), true)
  mask:paste(a:cropped(1, 1, rows, cols):ne(b:cropped(1, 1, rows, cols)), 1, 1)
  return mask
end

---@param grids moongrid.Grid[]
---@param chars? string
---@return fun(value: integer): string spell
---@return integer width of a cell, with the space that parts integers
local function speller(grids, chars)
  local symbols, width = {}, 1
  for symbol in (chars or ""):gmatch(utf8.charpattern) do
    symbols[#symbols + 1] = symbol
  end
  for _, grid in ipairs(grids) do
    if grid:min() < 0 or grid:max() >= #symbols then chars = nil end
    width = math.max(width, #tostring(grid:min()), #tostring(grid:max()))
  end
  if chars then
    return function(value) return symbols[value + 1] end, 1
  end
  local format = "%" .. width .. "d "
  return function(value) return string.format(format, value) end, width + 1
end

---@param expected moongrid.Grid
---@param actual moongrid.Grid
---@param mask moongrid.Mask
---@return string
local function headline(expected, actual, mask)
  if expected:rows() ~= actual:rows() or expected:cols() ~= actual:cols() then
    return string.format(
      "expected %dx%d cells, got %dx%d",
      expected:rows(),
      expected:cols(),
      actual:size()
    )
  end
  local count = mask:count()
  return string.format(
    "%d %s, first at row %d, column %d",
    count,
    count == 1 and "cell differs" or "cells differ",
    mask:first()
  )
end

---@param expected moongrid.Grid
---@param actual moongrid.Grid
---@param chars? string the symbols of 0, 1, 2 and so on
---@param paint? Paint
---@return string? text nil if they are equal
function difference.boards(expected, actual, chars, paint)
  if expected:equals(actual) then return nil end
  expected, actual, paint = expected + 0, actual + 0, paint or unpainted
  local mask = differing(expected, actual)
  local spell, width = speller({ expected, actual }, chars)
  local row, col, rows, cols = mask:bounds()
  local room = math.max(PANEL_WIDTH // width, 2 * CONTEXT + 1)
  local top, bottom = window(row, row + rows - 1, mask:rows(), MOST_ROWS)
  local left, right = window(
    cols > room - CONTEXT and select(2, mask:first()) or col,
    col + cols - 1,
    mask:cols(),
    room
  )
  local panel = math.max((right - left + 1) * width, #"expected")
  local padding, blank = (" "):rep(panel - (right - left + 1) * width + 3), (" "):rep(width)

  local lines, margin = { headline(expected, actual, mask) }, "%" .. #tostring(bottom) .. "s  "
  if bottom - top + 1 < mask:rows() or right - left + 1 < mask:cols() then
    lines[1] =
      string.format("%s; showing rows %d-%d, columns %d-%d", lines[1], top, bottom, left, right)
  end
  lines[2] = string.format(
    margin .. "%-" .. panel + 3 .. "s%-" .. panel + 3 .. "sdiffers",
    "",
    "expected",
    "actual"
  )
  for r = top, bottom do
    local panels = { expected = {}, actual = {}, marks = {} }
    for c = left, right do
      for side, grid in pairs { expected = expected, actual = actual } do
        local cell = grid:contains(r, c) and spell(grid:get(r, c)) or blank
        table.insert(panels[side], mask:get(r, c) and paint(cell, side) or cell)
      end
      table.insert(
        panels.marks,
        (blank:sub(3) .. (mask:get(r, c) and "^" or ".") .. (width > 1 and " " or ""))
      )
    end
    local line = string.format(margin, r)
      .. table.concat(panels.expected)
      .. padding
      .. table.concat(panels.actual)
      .. padding
      .. table.concat(panels.marks)
    lines[#lines + 1] = line:gsub(" +$", "")
  end
  return table.concat(lines, "\n")
end

---A text's lines without trailing spaces, and without the blank lines round them.
---@param text string
---@return string[]
function difference.lines(text)
  local lines = {}
  for line in (text:gsub("\r\n?", "\n") .. "\n"):gmatch "([^\n]*)\n" do
    line = line:gsub("\u{A0}", " "):match "^.*%S" or ""
    if line ~= "" or lines[1] then lines[#lines + 1] = line end
  end
  while lines[#lines] == "" do
    lines[#lines] = nil
  end
  return lines
end

---@param line? string
---@param from integer a byte
---@return string
local function excerpt(line, from)
  if not line then return "(nothing)" end
  local shown = line:sub(from, from + PANEL_WIDTH - 1):gsub("^[\x80-\xBF]+", "")
  if #line < from + PANEL_WIDTH then return (from > 1 and "..." or "") .. shown end
  return (from > 1 and "..." or "") .. shown:gsub("[\xC0-\xFF][\x80-\xBF]*$", "") .. "..."
end

---@param expected string[]
---@param actual string[]
---@param paint? Paint
---@return string? text nil if they are equal
function difference.texts(expected, actual, paint)
  paint = paint or unpainted
  local first, count = 1, math.max(#expected, #actual)
  while first <= count and expected[first] == actual[first] do
    first = first + 1
  end
  if first > count then return nil end
  local a, b, from = expected[first] or "", actual[first] or "", 1
  while from <= #a and a:byte(from) == b:byte(from) do
    from = from + 1
  end
  from = from > PANEL_WIDTH - 5 and from - 10 or 1
  if count == 1 then
    return string.format(
      "expected %s, got %s",
      paint(excerpt(expected[1], from), "expected"),
      paint(excerpt(actual[1], from), "actual")
    )
  end
  local margin = "%" .. #tostring(count) .. "s  "
  local lines = {
    string.format("line %d differs", first),
    string.format(margin .. "%-38sactual", "", "expected"),
  }
  local top, bottom = window(first, count, count, MOST_ROWS)
  for i = top, bottom do
    local left, right = excerpt(expected[i], from), excerpt(actual[i], from)
    local gap = (" "):rep(38 - (utf8.len(left) or #left))
    if expected[i] ~= actual[i] then
      left, right = paint(left, "expected"), paint(right, "actual") .. "  <"
    end
    lines[#lines + 1] = string.format(margin, i) .. left .. gap .. right
  end
  return table.concat(lines, "\n")
end

return difference
