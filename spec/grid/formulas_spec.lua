-- On a large board, cell-by-cell work is put off, merged and run in strips. None of that may show.
local model = require "spec.support.model"
local moongrid = require "moongrid"

-- One word to a row; and more than one strip.
local NARROW = { { 300, 2 }, { 700, 1 }, { 130, 64 } }

-- Rows that the vectors of each instruction set are longer than, fill, overlap, or leave a word of.
local WIDTHS = {
  { 257, 62 },
  { 129, 64 },
  { 129, 65 },
  { 65, 192 },
  { 65, 193 },
  { 33, 448 },
  { 33, 449 },
  { 29, 513 },
  { 33, 512 },
  { 100, 700 },
}

-- Either side of the most words that a gate takes without strips.
local LONG = { { 2048, 3 }, { 2049, 3 }, { 680, 129 }, { 683, 129 } }

local function counts(case, board, shape)
  local sums = case:cells(0, 0)
  local offsets = model.offsets(shape, 1)
  model.each(board, function(value, row, col)
    for _, offset in ipairs(value ~= 0 and offsets or {}) do
      local r, c = model.step(board, case.wrap, row, col, offset[1], offset[2])
      if r then sums[r][c] = sums[r][c] + 1 end
    end
  end)
  return sums
end

local function bit(condition) return condition and 1 or 0 end

-- Each gives a grid and its cells, from three such pairs. Values stay small.
local function cell_by_cell(whole, single)
  return function(_, a, b, c)
    local cells = model.map(
      a[2],
      function(x, row, col) return single(x, b[2][row][col], c[2][row][col]) end
    )
    return { whole(a[1], b[1], c[1]) + 0, cells }
  end
end

local OPERATIONS = {
  cell_by_cell(function(a, b) return a:lt(b) end, function(a, b) return bit(a < b) end),
  cell_by_cell(function(a) return a:eq(1) end, function(a) return bit(a == 1) end),
  cell_by_cell(
    function(a, b, c) return a:gt(0) & ~b:eq(2) | c:eq(0) end,
    function(a, b, c) return bit(a > 0 and b ~= 2 or c == 0) end
  ),
  cell_by_cell(
    function(a, b, c) return a:ge(1):choose(b, c) end,
    function(a, b, c) return a >= 1 and b or c end
  ),
  cell_by_cell(function(a, b) return a - b:ne(0) end, function(a, b) return a - bit(b ~= 0) end),
  cell_by_cell(function(a, b) return a + b:lt(1) end, function(a, b) return a + bit(b < 1) end),
  function(case, a)
    local shape = model.pick { "cross", "square" }
    return { a[1]:neighbour_count(shape), counts(case, a[2], shape) }
  end,
  function(case, a)
    local down, right = math.random(-2, 2), math.random(-2, 2)
    local cells = model.map(a[2], function(_, row, col)
      local r, c = model.step(a[2], case.wrap, row, col, -down, -right)
      return r and a[2][r][c] or 0
    end)
    return { a[1]:shifted(down, right), cells }
  end,
  function(_, a)
    local grid, cells = a[1]:copy(), model.copy(a[2])
    grid:set(1, 1, 2)
    cells[1][1] = 2
    return { grid, cells }
  end,
}

describe("formulas", function()
  it("give the same in any order of reading, however many are pending", function()
    model.for_all(function(case)
      local values = {}
      for i = 1, 3 do
        local cells = case:cells(0, 3)
        values[i] = { case:grid(cells), cells }
      end
      for _ = 1, 40 do
        local operands = { values[#values], model.pick(values), model.pick(values) }
        table.insert(values, model.pick(OPERATIONS)(case, table.unpack(operands)))
        if math.random(3) == 1 then table.remove(values, math.random(#values - 1)) end
        if math.random(12) == 1 then collectgarbage() end
      end
      while values[1] do
        local value = table.remove(values, math.random(#values))
        case:expect(value[2], value[1])
      end
    end, 1, NARROW)
  end)

  it("of a neighbour count and one mask follow any table", function()
    model.for_all(function(case)
      local board, shape = case:cells(0, 1), model.pick { "cross", "square", "square" }
      local other = math.random(2) == 1 and board or case:cells(0, 1)
      local crowds, most = counts(case, board, shape), model.pick { 3, 8 }
      local listed = { [0] = {}, {} }
      local chosen = model.make(2, 9, function(side, count)
        local on = count - 1 <= most and math.random(2) == 1
        if on then table.insert(listed[side - 1], count - 1) end
        return on
      end)
      local function evolve()
        local crowd, alive = case:grid(board):neighbour_count(shape), case:grid(other):eq(1)
        alive:any()
        return alive & crowd:among(listed[1]) | ~alive & crowd:among(listed[0])
      end
      local result = evolve()
      collectgarbage() -- so that the result is all that has to be stored
      case:expect(
        model.map(crowds, function(crowd, r, c) return chosen[other[r][c] + 1][crowd + 1] end),
        result
      )
    end, 1, WIDTHS)
  end)

  it("of one gate leave the cells outside the board empty", function()
    model.for_all(function(case)
      local cells = case:cells(0, 3)
      local empty = model.map(cells, function(value) return value == 0 end)
      case:expect(empty, moongrid.grid(cells):eq(0))
    end, 1, LONG)
  end)
end)
