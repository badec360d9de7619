-- Shows how two boards, or two texts, differ: side by side, and cropped to the difference.
local Alphabet = require "rule.alphabet"
local core = require "core"

local difference = {}

local MOST_ROWS, PANEL_WIDTH, CONTEXT = 20, 30, 2

---How a difference is shown.
---@class Style
---@field paint? fun(text: string, side: "expected"|"actual"): string
---@field titles? string[] of the two sides, in place of "expected" and "actual"

---@param style? Style
---@return fun(text: string, side: string): string paint
---@return string, string titles
local function read_style(style)
  local titles = style and style.titles or { "expected", "actual" }
  return style and style.paint or function(text) return text end, titles[1], titles[2]
end

---Chooses at most `room` of `size` rows or columns to show: all if they fit, or else from just
---before `first` to just after `last`, cut short at the end if need be.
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
---@return fun(value: integer): string format_cell
---@return integer width of a cell, including the space that separates integers
local function cell_formatter(grids, chars)
  local symbols, count = Alphabet.split(chars)
  local width = 1
  for _, grid in ipairs(grids) do
    if grid:min() < 0 or grid:max() >= count then chars = nil end
    width = math.max(width, #tostring(grid:min()), #tostring(grid:max()))
  end
  if chars then
    return function(value) return symbols[value] end, 1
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
      "the sizes differ: %dx%d and %dx%d",
      expected:rows(),
      expected:cols(),
      actual:size()
    )
  end
  local count = mask:count()
  local cells = count == 1 and "cell differs" or "cells differ"
  return string.format("%d %s, first at row %d, column %d", count, cells, mask:first())
end

---The rows and columns to show.
---@param mask moongrid.Mask
---@param width integer of a cell
---@return integer top, integer bottom, integer left, integer right
local function crop(mask, width)
  local row, col, rows, cols = mask:bounds()
  local room = math.max(PANEL_WIDTH // width, 2 * CONTEXT + 1)
  local first = cols > room - CONTEXT and select(2, mask:first()) or col
  local top, bottom = window(row, row + rows - 1, mask:rows(), MOST_ROWS)
  return top, bottom, window(first, col + cols - 1, mask:cols(), room)
end

---@param expected moongrid.Grid
---@param actual moongrid.Grid
---@param chars? string the symbols of 0, 1, 2 and so on
---@param style? Style
---@return string? text nil if they are equal
function difference.boards(expected, actual, chars, style)
  if expected == actual then return nil end
  local grids, paint, left_title, right_title =
    { expected = expected + 0, actual = actual + 0 }, read_style(style)
  local mask = differing(grids.expected, grids.actual)
  local format_cell, width = cell_formatter({ grids.expected, grids.actual }, chars)
  local top, bottom, left, right = crop(mask, width)
  local used, blank, margin =
    (right - left + 1) * width, (" "):rep(width), "%" .. #tostring(bottom) .. "s  "
  local panel = math.max(used, #left_title, #right_title) + 3

  ---@param side? "expected"|"actual" nil for the third panel, which marks the cells that differ
  local function draw(side, row)
    local cells = {}
    for col = left, right do
      local cell = blank:sub(3) .. (mask:get(row, col) and "^" or ".") .. blank:sub(2, 2)
      if side then
        cell = grids[side]:contains(row, col) and format_cell(grids[side]:get(row, col)) or blank
      end
      cells[#cells + 1] = side and mask:get(row, col) and paint(cell, side) or cell
    end
    return table.concat(cells) .. (" "):rep(panel - used)
  end

  local titles = left_title
    .. (" "):rep(panel - #left_title)
    .. right_title
    .. (" "):rep(panel - #right_title)
  local lines = { headline(expected, actual, mask), margin:format "" .. titles .. "differs" }
  if bottom - top + 1 < mask:rows() or right - left + 1 < mask:cols() then
    lines[1] =
      string.format("%s; showing rows %d-%d, columns %d-%d", lines[1], top, bottom, left, right)
  end
  for row = top, bottom do
    lines[#lines + 1] = (margin:format(row) .. draw("expected", row) .. draw("actual", row) .. draw(
      nil,
      row
    )):gsub(" +$", "")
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
---@param from integer the position of the first byte to show
---@return string
local function excerpt(line, from)
  if not line then return "(nothing)" end
  local shown = line:sub(from, from + PANEL_WIDTH - 1):gsub("^[\x80-\xBF]+", "")
  if #line < from + PANEL_WIDTH then return (from > 1 and "..." or "") .. shown end
  return (from > 1 and "..." or "") .. shown:gsub("[\xC0-\xFF][\x80-\xBF]*$", "") .. "..."
end

---@param expected string[]
---@param actual string[]
---@param style? Style
---@return string? text nil if they are equal
function difference.texts(expected, actual, style)
  local paint, left_title, right_title = read_style(style)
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
    local left, right =
      paint(excerpt(expected[1], from), "expected"), paint(excerpt(actual[1], from), "actual")
    if not (style and style.titles) then return "expected " .. left .. ", got " .. right end
    return string.format("%s gives %s, and %s %s", left_title, left, right_title, right)
  end
  local margin = "%" .. #tostring(count) .. "s  "
  local lines = {
    string.format("line %d differs", first),
    string.format(margin .. "%-38s%s", "", left_title, right_title),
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
