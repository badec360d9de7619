local model = require "spec.support.model"
local moongrid = require "moongrid"

local function positive(counts)
  return model.map(counts, function(count) return count > 0 end)
end

local function scatter(case, values, offsets)
  local sums = case:cells(0, 0)
  model.each(values, function(value, row, col)
    for _, offset in ipairs(offsets) do
      local r, c = model.step(values, case.wrap, row, col, offset[1], offset[2])
      if r then sums[r][c] = sums[r][c] + (value == true and 1 or value or 0) end
    end
  end)
  return sums
end

describe("neighbourhoods", function()
  it("neighbours and neighbour_count", function()
    model.for_all(function(case)
      local flags, shape, offsets = case:flags(), case:shape()
      local mask, counts = case:mask(flags), scatter(case, flags, offsets)
      case:expect(counts, mask:neighbour_count(shape))
      case:expect(positive(counts), mask:neighbours(shape))
      case:expect(flags, mask)
    end, 4)
  end)

  it("neighbour_sum", function()
    model.for_all(function(case)
      local values, shape, offsets = case:cells(), case:shape()
      case:expect(scatter(case, values, offsets), case:grid(values):neighbour_sum(shape))
    end)
  end)

  it("neighbourhood_numbers", function()
    local block = model.offsets("square", 1)
    table.insert(block, 5, { 0, 0 })
    model.for_all(function(case)
      local flags, shape, offsets = case:flags(), case:shape(2)
      if math.random(2) == 1 then
        shape, offsets = nil, block
      end
      local expected = model.map(flags, function(_, row, col)
        local number = 0
        for _, offset in ipairs(offsets) do
          local r, c = model.step(flags, case.wrap, row, col, offset[1], offset[2])
          number = 2 * number + (r and flags[r][c] and 1 or 0)
        end
        return number
      end)
      case:expect(expected, case:mask(flags):neighbourhood_numbers(shape))
    end)
  end)

  it("neighbourhood_numbers has room for 31 cells", function()
    local grid, shape = moongrid.grid("-5"):wrapped(true), {}
    for i = 1, 31 do
      shape[i] = "up"
    end
    assert.equal((1 << 31) - 1, grid:neighbourhood_numbers(shape):get(1, 1))
    shape[32] = "up"
    assert.error_matches(function() grid:neighbourhood_numbers(shape) end, "more than 31 cells")
  end)

  it("around", function()
    model.for_all(function(case)
      local values, shape, offsets = case:cells(), case:shape()
      local row, col, expected, found = math.random(case.rows), math.random(case.cols), {}, {}
      for _, offset in ipairs(offsets) do
        local r, c = model.step(values, case.wrap, row, col, offset[1], offset[2])
        if r then table.insert(expected, { r, c, values[r][c] }) end
      end
      for r, c, value in case:grid(values):around(row, col, shape) do
        table.insert(found, { r, c, value })
      end
      assert.same(expected, found)
    end)
  end)
end)

describe("rays", function()
  -- The cells entered along one offset. A ray that meets another source goes no further than it.
  local function entered(case, sources, offset, reach, before, on)
    local lit = case:flags(0)
    model.each(sources, function(is_source, r, c)
      for _ = 1, is_source and (reach or case.rows * case.cols) or 0 do
        r, c = model.step(sources, case.wrap, r, c, offset[1], offset[2])
        if not r or before[r][c] then break end
        lit[r][c] = true
        if on[r][c] or sources[r][c] then break end
      end
    end)
    return lit
  end

  it("rays and ray_count", function()
    model.for_all(function(case)
      local sources, shape, offsets = case:flags(model.pick { 0.01, 0.1 }), case:shape(1)
      local before, on = case:flags(model.pick { 0, 0.05 }), case:flags(model.pick { 0, 0.05 })
      local reach, counts =
        model.pick { false, false, 0, 1, 2, 3, 7, 12, 100 } or nil, case:cells(0, 0)
      for _, offset in ipairs(offsets) do
        local lit = entered(case, sources, offset, reach, before, on)
        counts = model.map(counts, function(count, r, c) return count + (lit[r][c] and 1 or 0) end)
      end
      local options = { reach = reach, stop_before = case:mask(before), stop_on = case:mask(on) }
      case:expect(counts, case:mask(sources):ray_count(shape, options))
      case:expect(positive(counts), case:mask(sources):rays(shape, options))
    end, 3)
  end)

  it("ray_lengths and ray_length", function()
    model.for_all(function(case)
      local sources, shape, offsets = case:flags(), case:shape(1)
      local before, on = case:flags(model.pick { 0, 0.05 }), case:flags(model.pick { 0, 0.05 })
      local reach = model.pick { false, false, false, 0, 1, 2, 3, 7, 12, 100 } or nil
      if case.rows * case.cols > 300 then sources = case:flags(0.02) end
      local function length(row, col)
        local total = 0
        for _, offset in ipairs(offsets) do
          local r, c = row, col
          for _ = 1, reach or math.maxinteger do
            r, c = model.step(sources, case.wrap, r, c, offset[1], offset[2])
            if not r or before[r][c] then break end
            total = total + 1
            if on[r][c] or r == row and c == col then break end
          end
        end
        return total
      end
      local mask = case:mask(sources)
      local options = { reach = reach, stop_before = case:mask(before), stop_on = case:mask(on) }
      case:expect(
        model.map(sources, function(is_source, r, c) return is_source and length(r, c) or 0 end),
        mask:ray_lengths(shape, options)
      )
      local row, col = math.random(case.rows), math.random(case.cols)
      assert.equal(length(row, col), mask:ray_length(row, col, shape, options), case.name)
      assert.equal(
        mask:cell(row, col):ray_count(shape, options):sum(),
        mask:ray_length(row, col, shape, options),
        case.name
      )
    end, 3)
  end)
end)
