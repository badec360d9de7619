-- Each primitive with an input that is hard for it, for scaling.lua.
local moongrid = require "moongrid"

---@class bench.Work
---@field [1] string
---@field [2] fun(side: integer): moongrid.Grid
---@field [3] fun(grid: moongrid.Grid): moongrid.Grid?
---@field side? integer of the smaller board, where the usual one would take too long

---@param side integer
---@return moongrid.Grid
local function noise(side)
  local grid = moongrid.grid(side, side)
  grid:fill_random { 0, 1, 2, 3 }
  return grid
end

---@param side integer
---@return moongrid.Grid
local function full(side) return moongrid.grid(side, side, 1) end

---One path that winds from the top left corner to the middle.
---@param side integer
---@return moongrid.Grid
local function spiral(side)
  local grid = moongrid.grid(side, side)
  local function draw(row, col, rows, cols)
    if rows > 0 and cols > 0 then grid:paste(moongrid.grid(rows, cols, 1), row, col) end
  end
  for near = 1, side // 2, 2 do
    local far = side + 1 - near
    draw(near, math.max(near - 2, 1), 1, far - math.max(near - 2, 1) + 1)
    draw(near, far, far - near + 1, 1)
    draw(far, near, 1, far - near + 1)
    draw(near + 2, near, far - near - 1, 1)
  end
  return grid
end

---Tiles and gaps take turns along every row and column.
---@param side integer
---@return moongrid.Grid
local function chequers(side)
  local line = moongrid.grid(1, side + 1):col_numbers() % 2
  local grid, lines = moongrid.grid(side, side), { line:cropped(1, 1, 1, side) }
  lines[2] = line:cropped(1, 2, 1, side)
  for row = 1, side do
    grid:paste(lines[row % 2 + 1], row, 1)
  end
  return grid
end

---@param side integer
---@return moongrid.Grid
local function wall(side) return full(side):rect(1, 1, side, side // 2):choose(1, 0) end

---@param grid moongrid.Grid
local function visit_cells(grid)
  for row, col in grid:row(1):cells() do
    grid:set(row, col, 2)
  end
  for _ in grid:eq(3):cells() do
    grid:get(1, 1)
  end
end

-- stylua: ignore
---@type bench.Work[]
return {
  { "eq, lt, among", noise, function(g) return g:eq(1) | g:lt(2) & g:among { 0, 3 } end },
  { "fill, add, clear", noise, function(g) g:fill(g:eq(1), 9) g:add(g:gt(2), 5) g:clear(g:eq(2)) end },
  { "choose, min, max", noise, function(g) return g:eq(1):choose(moongrid.max(g, 2), -g) end },
  { "* // %", noise, function(g) return g * g // (g + 1) % 3 end },
  { "mapped", noise, function(g) return g:mapped { 5, 6, 7 } end },
  { "count, sum, min, tally", noise, function(g) g:count() g:sum() g:min() g:tally() end },
  { "bounds, one cell", full, function(g) g:cell(9, 9):bounds() end },
  { "neighbours, radius 5", noise, function(g) return g:eq(1):neighbours("diamond", 5) end },
  { "neighbour_count", noise, function(g) return g:eq(1):neighbour_count "square" end },
  { "neighbour_sum, radius 5", noise, function(g) return g:neighbour_sum("square", 5) end },
  { "rays, unstopped", full, function(g) return g:cell(1, 1):rays "square" end },
  { "ray_count", noise, function(g) return g:eq(1):ray_count("square", { stop_on = g:eq(2) }) end },
  { "flood, a spiral", spiral, function(g) return g:cell(1, 1):flood(g:eq(1)) end },
  { "distances, a spiral", spiral, function(g) return g:cell(1, 1):distances(g:eq(1)) end },
  {
    "distances, with large costs",
    full,
    function(g) return g:cell(1, 1):distances(g:eq(1), { cost = g:row_numbers() * 97 }) end,
  },
  { "path_to, across", full, function(g) g:cell(1, 1):path_to(g:cell(g:size()), g:eq(1)) end },
  { "distances, open", full, function(g) return g:cell(1, 1):distances(g:eq(1)) end },
  { "shift, on a torus", noise, function(g) return g:wrapped(true):shifted(70, 70) end },
  { "rotate, flip, transpose", noise, function(g) g:rotate() g:flip "horizontal" g:transpose() end },
  { "pad, crop, paste", noise, function(g) g:paste(g:padded(3):cropped(2, 2, g:size()), 1, 1) end },
  { "row_numbers, border", full, function(g) return g:border():choose(g:row_numbers(), 0) end },
  { "blocks, half the side", full, function(g) return g:blocks(g:rows() // 2) end },
  { "runs, half the side", full, function(g) return g:runs(g:rows() // 2) end },
  { "run_lengths", full, function(g) return g:run_lengths "vertical" end },
  { "find", noise, function(g) return (g:find "1?\n23") end },
  { "in_groups", noise, function(g) return g:in_groups(9) end },
  { "group_sizes, a spiral", spiral, function(g) return g:group_sizes() end },
  { "group_sums, chequers", chequers, function(g) return g:group_sums(g) end },
  { "group_sizes, wildcards", noise, function(g) return g:group_sizes { wild = g:eq(3) } end },
  { "gravity, chequers", chequers, function(g) g:gravity "down" end },
  { "gravity, sideways", chequers, function(g) g:gravity "left" end },
  { "gravity, with holes", noise, function(g) g:gravity("down", { holes = g:eq(3) }) end },
  { "merge", noise, function(g) g:merge "left" end },
  { "close_up", noise, function(g) g:clear(g:col(1)) g:close_up "left" end },
  { "drop_groups", noise, function(g) g:drop_groups "down" end },
  { "drop_groups, chequers", chequers, function(g) g:drop_groups "down" end },
  { "slide, chequers", chequers, function(g) g:slide "down" end },
  { "slide, a wall", wall, function(g) g:slide "down" end, side = 200 },
  { "fill_random, sample, pick", full, function(g) g:fill_random(3) return g:sample(0.5):pick(99) end },
  { "pick, with weights", noise, function(g) return g:ne(0):pick(g:count() // 2, g) end },
  { "shuffle", noise, function(g) g:shuffle() end },
  { "rewrite, overlapping", full, function(g) g:rewrite({ "11", "23" }, { facing = "all" }) end },
  { "rewrite, at random", full, function(g) g:rewrite({ "11", "23" }, { order = "random" }) end },
  { "push, a spiral", spiral, function(g) g:pad(1) g:push(g:cell(2, 2), "right", { by = g }) end },
  { "scatter", noise, function(g) g:scatter(g * 300, -g, { combine = "sum", edge = "bounce" }) end },
  { "ray_lengths", full, function(g) return g:eq(1):ray_lengths "down" end },
  { "neighbourhood_numbers", noise, function(g) return g:eq(1):neighbourhood_numbers() end },
  { "tile, rotate blocks", noise, function(g) g:tile(2, 2) g:rotate(1, { block = 2 }) end },
  { "cells, get, set", noise, visit_cells },
  { "to_text, and back", noise, function(g) return moongrid.grid(g:to_text "abcd", "abcd") end },
}
