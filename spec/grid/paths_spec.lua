local model = require "spec.support.model"
local moongrid = require "moongrid"

local MOST = 0x7FFFFFFF

-- A search is { seeds, open, wrap, moves }, and a move { offset, from = flags?, cost = cells }.

local function each_move(search, row, col, visit)
  for _, move in ipairs(search.moves) do
    local r, c = model.step(search.open, search.wrap, row, col, table.unpack(move.offset))
    if r and search.open[r][c] and (not move.from or move.from[row][col]) then
      visit(r, c, move.cost and move.cost[r][c] or 1, move)
    end
  end
end

local function is_before(a, b)
  if a.cost ~= b.cost then return a.cost < b.cost end
  return #a.choices < #b.choices or #a.choices == #b.choices and a.choices < b.choices
end

-- The best way to each cell, by improving on ways until none can be. `choices` spells its seed and
-- then its moves, so that the order of strings is the documented order of ties.
local function best_ways(search)
  local queue, rank = {}, {}
  for i, move in ipairs(search.moves) do
    rank[move] = string.char(("A"):byte() + i)
  end
  local best = model.map(search.seeds, function(is_seed, r, c)
    if not is_seed then return false end
    table.insert(queue, { r, c, cost = 0, choices = ("%06d"):format(#queue) })
    return queue[#queue]
  end)
  for _, way in ipairs(queue) do
    if best[way[1]][way[2]] == way then
      each_move(search, way[1], way[2], function(r, c, cost, move)
        local longer =
          { r, c, cost = way.cost + cost, choices = way.choices .. rank[move], from = way }
        if best[r][c] and not is_before(longer, best[r][c]) then return end
        best[r][c] = longer
        table.insert(queue, longer)
      end)
    end
  end
  return model.map(best, function(way, r, c) return search.open[r][c] and way end)
end

local function check_totals(case, search, options)
  local seeds, open, best = case:mask(search.seeds), case:mask(search.open), best_ways(search)
  case:expect(
    model.map(best, function(way) return way and way.cost or -1 end),
    seeds:distances(open, options)
  )
  local one_way = type(options) == "table" and options.shape
  case:expect(
    model.map(best, function(way) return way ~= false end),
    seeds:flood(open, one_way and { shape = options.shape, exits = options.exits } or options)
  )
end

local function check_path(case, search, options)
  local goals, nearest = case:flags(model.pick { 0.02, 0.1 }), nil
  model.each(best_ways(search), function(way, r, c)
    if way and goals[r][c] and (not nearest or way.cost < nearest.cost) then nearest = way end
  end)
  local path, cost, mask =
    case:mask(search.seeds):path_to(case:mask(goals), case:mask(search.open), options)
  if not nearest then return assert.is_nil(path, case.name) end
  assert.equal(nearest.cost, cost, case.name)
  local expected, on_path = {}, case:flags(0)
  while nearest do
    table.insert(expected, 1, { nearest[1], nearest[2] })
    on_path[nearest[1]][nearest[2]], nearest = true, nearest.from
  end
  assert.same(expected, path, case.name)
  case:expect(on_path, mask)
end

local function plain_search(case)
  local shape, offsets = case:shape(2)
  local search = { open = case:flags(model.pick { 0.45, 0.65, 1 }), wrap = case.wrap, moves = {} }
  search.seeds = case:flags(model.pick { 0, 0.02 })
  search.seeds[math.random(case.rows)][math.random(case.cols)] = math.random(9) > 1
  for i, offset in ipairs(offsets) do
    search.moves[i] = { offset = offset }
  end
  return search, shape
end

local COSTS = { { 0, 0 }, { 0, 1 }, { 1, 9 }, { 0, 100 }, { 0, 3000000 } }

local function random_cost(case)
  local low, high = table.unpack(model.pick(COSTS))
  if math.random(4) == 1 then return case:cells(high, high), high end
  local cells = case:cells(low, high)
  return cells, case:grid(cells)
end

-- Gives up to four offsets a value each, which goes to every move that has that offset.
local function by_direction(search, field, draw)
  local given, drawn = {}, {}
  for _ = 1, 4 do
    local offset = model.pick(search.moves).offset
    local name = table.concat(offset, " ")
    if not drawn[name] then
      drawn[name], given[offset] = draw()
    end
  end
  for _, move in ipairs(search.moves) do
    move[field] = drawn[table.concat(move.offset, " ")]
  end
  return given
end

local function search_with_options(case)
  local search, shape = plain_search(case)
  local options, kind = { shape = shape }, math.random(4)
  if kind == 1 then
    options.cost = by_direction(search, "cost", function() return random_cost(case) end)
  elseif kind > 2 then
    local cells
    cells, options.cost = random_cost(case)
    for _, move in ipairs(search.moves) do
      move.cost = cells
    end
  end
  if math.random(2) == 1 then
    options.exits = by_direction(search, "from", function()
      local flags = case:flags(0.7)
      return flags, case:mask(flags)
    end)
  end
  return search, options
end

describe("paths", function()
  it("flood and distances, by a shape", function()
    model.for_all(function(case) check_totals(case, plain_search(case)) end, 4)
  end)

  it("flood and distances, with costs and exits", function()
    model.for_all(function(case) check_totals(case, search_with_options(case)) end, 3)
  end)

  it("path_to", function()
    model.for_all(function(case)
      check_path(case, plain_search(case))
      check_path(case, search_with_options(case))
    end)
  end)

  it("distances along corridors that bend and fork", function()
    model.for_all(function(case)
      local search = { wrap = case.wrap, seeds = case:flags(0), moves = {} }
      search.seeds[math.random(case.rows)][math.random(case.cols)] = true
      search.open = model.map(
        case:flags(0.1),
        function(is_gap, r, c) return is_gap or r % 2 == 1 or c == (r % 4 == 0 and 1 or case.cols) end
      )
      for i, offset in ipairs(model.offsets("cross", 1)) do
        search.moves[i] = { offset = offset }
      end
      check_totals(case, search)
    end)
  end)
end)

describe("a search", function()
  local row = moongrid.grid(1, 4)
  local start, last, all = row:cell(1, 1), row:cell(1, 4), row:eq(0)

  local function refuses(cause, method, ...)
    local ok, problem = pcall(start[method], start, ...)
    assert.is_false(ok)
    assert.matches(cause, problem, 1, true)
  end

  it("reaches the largest total that a cell holds, and refuses more", function()
    local cost = moongrid.grid { { MOST, MOST - 1, 0, 1 } }
    assert.same(
      { { 0, MOST - 1, MOST - 1, MOST } },
      start:distances(all, { cost = cost }):to_table()
    )
    cost:set(1, 4, MOST)
    refuses("overflow", "distances", all, { cost = cost })
    refuses("overflow", "path_to", last, all, { cost = cost })
    assert.equal(MOST - 1, select(2, start:path_to(row:cell(1, 3), all, { cost = cost })))
  end)

  it("does not overflow on a way that a cheaper one replaces", function()
    local options = { shape = { "right", { 0, 2 } }, cost = { [{ 0, 2 }] = MOST } }
    assert.equal("0 1 2 3", start:distances(all, options):to_text())
  end)

  it("names a negative cost, unless its cell is not open", function()
    local cost = moongrid.grid "1 2 -7 -1"
    refuses("row 1, column 3 is -7", "distances", all, { cost = cost })
    refuses("row 1, column 4 is -1", "path_to", last, cost:ne(-7), { cost = { left = cost } })
    assert.equal("0 2 -1 -1", start:distances(cost:ge(0), { cost = cost }):to_text())
  end)

  it("wraps if its costs or exits do", function()
    assert.equal("0 1 2 1", start:distances(all, { cost = all:wrapped(true) }):to_text())
    local exits = { west = all:wrapped(true), [">"] = ~all }
    assert.equal("0 3 2 1", start:distances(all, { exits = exits }):to_text())
  end)

  it(
    "takes an empty table as the shape with no moves",
    function() assert.equal("0 -1 -1 -1", start:distances(all, {}):to_text()) end
  )

  it("names what is wrong with its options", function()
    for cause, options in pairs {
      ["unknown option 'costs'"] = { costs = row },
      ["the cost is -1"] = { cost = -1 },
      ["a whole number for the cost"] = { cost = 1.5 },
      ["a grid or a number for the cost"] = { cost = "1" },
      ["the sizes differ"] = { cost = moongrid.grid(2, 2) },
      ["cost takes directions as its keys"] = { cost = { 1, 2 } },
      ["masks by direction for the exits"] = { exits = all },
      ["a mask for each of the exits"] = { exits = { up = row } },
      ["unknown direction 'rihgt'"] = { exits = { rihgt = all } },
      ["exits names 'up_left', which is not a move"] = { exits = { up_left = all } },
      ["cost names { 0, 2 }, which is not a move"] = { cost = { [{ 0, 2 }] = 1 } },
      ["exits names { -1, 0 } twice"] = { exits = { up = all, north = all } },
      ["{ shape = ... }"] = { "square", radius = 2, cost = row },
    } do
      refuses(cause, "distances", all, options)
      refuses(cause, "path_to", last, all, options)
    end
    refuses("unknown option 'cost'", "flood", all, { cost = row })
    refuses("nothing after the options", "distances", all, { shape = "square" }, 2)
  end)

  it("takes a mask and a grid for each move of a large shape", function()
    local options = { shape = "square:9", exits = {}, cost = {} }
    for _, offset in ipairs(model.offsets("square", 9)) do
      options.exits[offset] = offset[2] == 3 and ~all or all:copy()
      options.cost[offset] = row + 10 - offset[2]
    end
    assert.equal("0 9 8 17", start:distances(all, options):to_text())
  end)
end)
