local model = require "spec.support.model"
local moongrid = require "moongrid"

-- A second operand, as the API takes it and as cells: a number, or another grid.
local function operand(case, low, high)
  local cells = case:cells(low, high)
  if math.random(2) == 1 then return case:grid(cells), cells end
  local number = cells[1][1]
  return number, model.map(cells, function() return number end)
end

local function zip(a, b, combine)
  return model.map(a, function(value, row, col) return combine(value, b[row][col]) end)
end

describe("comparison", function()
  for name, holds in pairs {
    eq = function(a, b) return a == b end,
    ne = function(a, b) return a ~= b end,
    lt = function(a, b) return a < b end,
    le = function(a, b) return a <= b end,
    gt = function(a, b) return a > b end,
    ge = function(a, b) return a >= b end,
  } do
    it(name, function()
      model.for_all(function(case)
        local a = math.random(8) == 1 and case:cells(-1 << 31, (1 << 31) - 1) or case:cells()
        local grid, other, b = case:grid(a), operand(case)
        case:expect(zip(a, b, holds), grid[name](grid, other))
      end)
    end)
  end

  it("among", function()
    model.for_all(function(case)
      local a = case:cells()
      case:expect(
        model.map(a, function(v) return v == 0 or v == 3 or v == -1 end),
        case:grid(a):among { 0, 3, -1 }
      )
    end)
  end)

  it("among many values, which may be repeated or be grids", function()
    model.for_all(function(case)
      local a, b, list, is_listed = case:cells(), case:cells(), {}, {}
      for i = 1, model.pick { 17, 300 } do
        list[i] = math.random(2) == 1 and math.random(-9, 300) or model.pick(model.pick(a))
        is_listed[list[i]] = true
      end
      local has_grid = math.random(4) == 1
      list[#list + 1] = has_grid and case:grid(b) or nil
      case:expect(
        zip(a, b, function(v, other) return is_listed[v] or has_grid and v == other end),
        case:grid(a):among(list)
      )
    end)
  end)
end)

describe("mask algebra", function()
  it("and, or, xor and not", function()
    model.for_all(function(case)
      local a, b = case:flags(), case:flags()
      local x, y = case:mask(a), case:mask(b)
      case:expect(zip(a, b, function(p, q) return p and q end), x & y)
      case:expect(zip(a, b, function(p, q) return p or q end), x | y)
      case:expect(zip(a, b, function(p, q) return p ~= q end), x ~ y)
      case:expect(model.map(a, function(p) return not p end), ~x)
      case:expect(a, x)
    end)
  end)
end)

describe("arithmetic", function()
  local function nonzero(case)
    return operand(case, table.unpack(model.pick { { 1, 1 }, { 1, 9 }, { -9, -1 }, { 1, 70000 } }))
  end

  for name, spec in pairs {
    add = { function(a, b) return a + b end },
    subtract = { function(a, b) return a - b end },
    ["subtract from"] = { function(a, b) return b - a end },
    multiply = { function(a, b) return a * b end },
    negate = { function(a) return -a end },
    divide = { function(a, b) return a // b end, operand = nonzero },
    modulo = { function(a, b) return a % b end, operand = nonzero },
    min = { math.min, on_grids = moongrid.min },
    max = { math.max, on_grids = moongrid.max },
  } do
    it(name, function()
      model.for_all(function(case)
        local a, other, b = case:cells(), (spec.operand or operand)(case)
        local grid = case:grid(a)
        case:expect(zip(a, b, spec[1]), (spec.on_grids or spec[1])(grid, other))
        case:expect(a, grid)
      end, 3)
    end)
  end

  it("is exact up to the limits of a cell, and an error past them", function()
    local edges =
      { -1 << 31, (-1 << 31) + 1, -46341, -1, 0, 1, 2, 46340, 46341, 1 << 30, (1 << 31) - 1 }
    for _, operate in ipairs {
      function(a, b) return a + b end,
      function(a, b) return a - b end,
      function(a, b) return a * b end,
      function(a, b) return a // b end,
      function(a, b) return a % b end,
    } do
      for _, a in ipairs(edges) do
        for _, b in ipairs(edges) do
          local defined, exact = pcall(operate, a, b)
          local fits = defined and exact >= -1 << 31 and exact < 1 << 31
          for _, other in ipairs { b, moongrid.grid(1, 2, b) } do
            local ok, result = pcall(operate, moongrid.grid(1, 2, a), other)
            assert.equal(fits and exact, ok and result:get(1, 2))
          end
        end
      end
    end
  end)

  it("counts a mask as 0 and 1", function()
    model.for_all(function(case)
      local a, flags = case:cells(), case:flags()
      case:expect(
        zip(a, flags, function(v, on) return on and 2 * v + 1 or v end),
        case:grid(a) * (case:mask(flags) + 1) + case:mask(flags)
      )
    end)
  end)

  it("chooses by mask", function()
    model.for_all(function(case)
      local flags = case:flags()
      local inside, a = operand(case)
      local outside, b = operand(case)
      local expected = model.map(flags, function(on, r, c) return (on and a or b)[r][c] end)
      case:expect(expected, case:mask(flags):choose(inside, outside))
    end)
  end)

  it("looks values up, with and without a default", function()
    model.for_all(function(case)
      local a, lookup, default = case:cells(), {}, model.pick { false, -7 } or nil
      for key = -3, model.pick { 3, 250 } do
        lookup[key] = math.random(4) > 1 and math.random(-9, 9) or nil
      end
      local grid = case:grid(a)
      case:expect(
        model.map(a, function(v) return v * 2 end),
        grid:mapped(function(v) return v * 2 end)
      )
      grid:map(lookup, default)
      case:expect(model.map(a, function(v) return lookup[v] or default or v end), grid)
    end)
  end)

  it("looks values up in long tables, whatever the range of the keys and of the results", function()
    local ranges = { { 0, 511 }, { -256, 255 }, { 0, 40 }, { -3000, 3000 }, { -1 << 31, 1 << 30 } }
    model.for_all(function(case)
      local keys, results = model.pick(ranges), model.pick { { 0, 1 }, { -1, 1 }, ranges[5] }
      local a, lookup, default = case:cells(keys[1], keys[2]), {}, model.pick { false, 0 } or nil
      for _ = 1, model.pick { 30, 300, 6000 } do
        local key = model.pick { math.random(keys[1], keys[2]), model.pick(model.pick(a)), 512 }
        lookup[key] = math.random(results[1], results[2])
      end
      case:expect(
        model.map(a, function(v) return lookup[v] or default or v end),
        case:grid(a):mapped(lookup, default)
      )
    end, 12, { { 6, 7 }, { 8, 16 }, { 20, 129 }, { 260, 3 } })
  end)

  it("asks a table only about the values that occur, and through its metatable", function()
    local grid = moongrid.grid "1 2"
    assert.equal("5 2", tostring(grid:mapped { 5, nil, "word", 1 << 40, [1 << 40] = 1 }))
    assert.equal("5 6", tostring(grid:mapped({ 5, 6 }, "word")))
    assert.equal("5 7", tostring(grid:mapped(setmetatable({ 5 }, { __index = { 0, 7 } }))))
    assert.is_false(pcall(grid.mapped, grid, { 1 << 31 }))
  end)
end)

describe("verbs", function()
  for name, change in pairs {
    fill = function(_, new) return new end,
    add = function(old, new) return old + new end,
  } do
    it(name .. " changes the mask's cells, and no earlier copy", function()
      model.for_all(function(case)
        local a, flags, other, b = case:cells(), case:flags(), operand(case)
        local grid = case:grid(a) + 0
        local copy = math.random(2) == 1 and grid:copy()
        grid[name](grid, case:mask(flags), other)
        case:expect(
          model.map(a, function(v, r, c) return flags[r][c] and change(v, b[r][c]) or v end),
          grid
        )
        if copy then case:expect(a, copy) end
      end, 3)
    end)

    it(name .. " takes the grid's own mask and values", function()
      model.for_all(function(case)
        local a = case:cells()
        local grid = case:grid(a) + 0
        grid[name](grid, grid:ne(0), grid)
        case:expect(model.map(a, function(v) return change(v, v) end), grid)
      end)
    end)
  end

  it("clear", function()
    model.for_all(function(case)
      local a, flags = case:cells(), case:flags()
      local grid = case:grid(a)
      grid:clear(case:mask(flags))
      case:expect(zip(a, flags, function(v, on) return on and 0 or v end), grid)
    end)
  end)

  it("set, swap and get", function()
    model.for_all(function(case)
      local a, b = case:cells(), case:cells()
      local grid, layer = case:grid(a), case:grid(b)
      for _ = 1, 20 do
        local r, c, r2, c2 =
          math.random(case.rows),
          math.random(case.cols),
          math.random(case.rows),
          math.random(case.cols)
        a[r][c] = model.pick { 0, 1, -1, 255, -1 << 31, (1 << 31) - 1 }
        grid:set(r, c, a[r][c])
        grid:swap(r, c, r2, c2, { carry = layer })
        a[r][c], a[r2][c2], b[r][c], b[r2][c2] = a[r2][c2], a[r][c], b[r2][c2], b[r][c]
        assert.equal(a[r][c], grid:get(r, c))
      end
      case:expect(a, grid)
      case:expect(b, layer)
      assert.is_true(grid == case:grid(a))
    end)
  end)
end)

describe("reductions", function()
  it("sum, min, max and tally, within a mask or not", function()
    model.for_all(function(case)
      local a, flags = case:cells(), math.random(3) > 1 and case:flags()
      local expected = { sum = 0, tally = {} }
      model.each(a, function(v, r, c)
        if flags and not flags[r][c] then return end
        expected.sum, expected.tally[v] = expected.sum + v, (expected.tally[v] or 0) + 1
        expected.min, expected.max = math.min(expected.min or v, v), math.max(expected.max or v, v)
      end)
      local grid, within = case:grid(a), { flags and case:mask(flags) or nil }
      assert.same(expected, {
        sum = grid:sum(table.unpack(within)),
        min = grid:min(table.unpack(within)),
        max = grid:max(table.unpack(within)),
        tally = grid:tally(table.unpack(within)),
      })
    end)
  end)

  it("count, any, all, first, cells and bounds", function()
    model.for_all(function(case)
      local flags = case:flags()
      local a = model.map(flags, function(on) return on and model.pick { -2, 1, 4 } or 0 end)
      local listed, top, left, bottom, right = {}, math.huge, math.huge, 0, 0
      model.each(a, function(v, r, c)
        if v == 0 then return end
        table.insert(listed, table.concat({ r, c, v }, " "))
        top, left, bottom, right =
          math.min(top, r), math.min(left, c), math.max(bottom, r), math.max(right, c)
      end)
      local grid, found = case:grid(a), {}
      for r, c, v in grid:cells() do
        table.insert(found, table.concat({ r, c, v }, " "))
      end
      assert.equal(table.concat(listed, ","), table.concat(found, ","))
      assert.equal(listed[1] or "", table.concat({ grid:first() }, " "))
      assert.same(
        { #listed, #listed > 0, #listed == case.rows * case.cols },
        { grid:count(), grid:any(), grid:all() }
      )
      assert.same(
        listed[1] and { top, left, bottom - top + 1, right - left + 1 } or {},
        { grid:bounds() }
      )
    end)
  end)
end)

describe("text", function()
  it("round-trips the largest set of symbols", function()
    local symbols, rows = {}, { {}, {} }
    for value = 0, 254 do
      symbols[value + 1] =
        utf8.char(value < 128 and 0x400 + value or value < 154 and value - 63 or 0x4E00 + value)
      rows[1][value + 1], rows[2][value + 1] = value, 128 + value % 26
    end
    local grid, spelling = moongrid.grid(rows), table.concat(symbols)
    assert.is_true(grid == moongrid.grid(grid:to_text(spelling), spelling))
  end)

  it("round-trips as integers and as symbols", function()
    model.for_all(function(case)
      local integers, symbols = case:cells(), case:cells(0, 4)
      case:expect(integers, moongrid.grid(case:grid(integers):to_text()))
      case:expect(symbols, moongrid.grid(case:grid(symbols):to_text ".AB#x", ".AB#x"))
      case:expect(
        symbols,
        moongrid.grid(case:grid(symbols):to_text "·가나★🍒", "·가나★🍒")
      )
    end, 1)
  end)
end)
