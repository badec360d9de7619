local model = require "spec.support.model"
local moongrid = require "moongrid"

local DIRECTIONS = { "up", "down", "left", "right", "NE", "SE", "SW", "NW" }

-- ---- push ----

local function random_push(case)
  local density = model.pick { 0.1, 0.4, 0.8 }
  local p = { direction = model.pick(DIRECTIONS), layer = case:cells() }
  p.board = model.map(case:tiles(), function(v) return math.random() < density and v or 0 end)
  p.mask = case:flags(model.pick { 1, 3, 200 } / (case.rows * case.cols))
  p.fixed = math.random(2) == 1 and case:flags(0.03) or nil
  p.limit = math.random(3) == 1 and math.random(0, 3) or nil
  p.by = math.random(2) == 1 and case:cells(-1, 1) or nil
  if p.by and math.random(2) == 1 then
    p.shape, p.offsets = case:shape(2)
  else
    p.link_right = math.random(2) == 1 and case:flags(0.5) or nil
    p.link_down = math.random(2) == 1 and case:flags(0.5) or nil
  end
  return p
end

-- Gives each tile a table for its piece, which lists the piece's cells.
local function pieces_of(case, p)
  local pieces = model.map(p.board, function(v, r, c) return v ~= 0 and { { r, c } } end)
  local function is_loose(r, c) return pieces[r][c] and not (p.fixed and p.fixed[r][c]) end
  local function join(r, c, offset, links)
    local r2, c2 = model.step(p.board, case.wrap, r, c, offset[1], offset[2])
    if not (r2 and is_loose(r, c) and is_loose(r2, c2) and (p.by or links)) then return end
    if links and not links[r][c] then return end
    if p.by and (p.by[r][c] == 0 or p.by[r][c] ~= p.by[r2][c2]) then return end
    local kept, other = pieces[r][c], pieces[r2][c2]
    if #kept < #other then
      kept, other = other, kept
    end
    for _, cell in ipairs(kept ~= other and other or {}) do
      table.insert(kept, cell)
      pieces[cell[1]][cell[2]] = kept
    end
  end
  model.each(p.board, function(_, r, c)
    for _, offset in ipairs(p.offsets or { { 0, 1 }, { 1, 0 } }) do
      join(r, c, offset, p[offset[1] == 0 and "link_right" or "link_down"])
    end
  end)
  return pieces
end

-- A list of { row, col, new row, new col }, which is empty if the push is blocked.
local function plan_push(case, p)
  local pieces, moving, plan = pieces_of(case, p), {}, {}
  local function take(piece)
    if piece and not piece.moves then
      moving[#moving + 1], piece.moves = piece, true
    end
  end
  model.each(p.mask, function(on, r, c) take(on and pieces[r][c]) end)
  local pushers = #moving
  for _, piece in ipairs(moving) do
    for _, cell in ipairs(piece) do
      local r, c = model.step(p.board, case.wrap, cell[1], cell[2], moongrid.offset(p.direction))
      if not r or p.fixed and (p.fixed[r][c] or p.fixed[cell[1]][cell[2]]) then return {} end
      take(pieces[r][c])
      table.insert(plan, { cell[1], cell[2], r, c })
    end
  end
  return #moving - pushers <= (p.limit or math.huge) and plan or {}
end

local function after_plan(board, plan)
  local after, empty = model.copy(board), type(board[1][1]) == "number" and 0
  for _, move in ipairs(plan) do
    after[move[1]][move[2]] = empty
  end
  for _, move in ipairs(plan) do
    after[move[3]][move[4]] = board[move[1]][move[2]]
  end
  return after
end

local function options_of(case, p, layer)
  local options = { limit = p.limit, shape = p.shape, carry = layer, by = p.by and case:grid(p.by) }
  for _, name in ipairs { "fixed", "link_right", "link_down" } do
    options[name] = p[name] and case:mask(p[name])
  end
  return options
end

describe("push", function()
  it("moves what the model moves, and leaves copies alone", function()
    local moved, blocked, longest = 0, 0, 0
    model.for_all(function(case)
      local p = random_push(case)
      local grid, layer, plan = case:grid(p.board), case:grid(p.layer), plan_push(case, p)
      local copy, options = grid:copy(), options_of(case, p, layer)
      assert.equal(#plan > 0, grid:push(case:mask(p.mask), p.direction, options), case.name)
      case:expect(after_plan(p.board, plan), grid)
      case:expect(after_plan(p.layer, plan), layer)
      case:expect(p.board, copy)
      moved, blocked = moved + math.min(#plan, 1), blocked + (plan[1] and 0 or 1)
      longest = math.max(longest, #plan)
    end, 8)
    assert(moved > 150 and blocked > 150 and longest > 128)
  end)

  it("along a route does what the model does step by step", function()
    local total = 0
    model.for_all(function(case)
      local p, route, made = random_push(case), {}, 0
      local grid, layer, mask = case:grid(p.board), case:grid(p.layer), case:mask(p.mask)
      local options = options_of(case, p, layer)
      p.mask = model.map(p.mask, function(on, r, c) return on and p.board[r][c] ~= 0 end)
      for i = 1, math.random(0, 6) do
        p.direction = model.pick(DIRECTIONS)
        local plan = plan_push(case, p)
        for _, name in ipairs { "board", "layer", "mask", "by", "link_right", "link_down" } do
          p[name] = p[name] and after_plan(p[name], plan)
        end
        route[i], made = p.direction, made + math.min(#plan, 1)
      end
      assert.equal(made, grid:push_along(mask, route, options), case.name)
      case:expect(p.board, grid)
      case:expect(p.layer, layer)
      total = total + made
    end, 2)
    assert(total > 100)
  end)

  it("along a long route does what single pushes do", function()
    local far = 0
    model.for_all(function(case)
      local p = random_push(case)
      local function sparse(cells)
        return cells and model.map(cells, function(v) return math.random(30) == 1 and v or 0 end)
      end
      p.board, p.by = sparse(p.board), sparse(p.by)
      p.link_right, p.link_down = p.link_right and case:flags(0.1), p.link_down and case:flags(0.1)
      p.board[1][1] = -5
      local board, layer = case:grid(p.board), case:grid(p.layer)
      local walker, route = board:cell(1, 1), {}
      for i = 1, 600 do
        route[i] = math.random(2) == 1 and "right" or model.pick(DIRECTIONS)
      end
      local at_once, its_layer = board:copy(), layer:copy()
      local made = at_once:push_along(walker, route, options_of(case, p, its_layer))
      local options = options_of(case, p, layer)
      options.carry = { layer, walker }
      for _, name in ipairs { "by", "link_right", "link_down" } do
        options.carry[#options.carry + 1] = options[name]
      end
      for _, direction in ipairs(route) do
        made = made - (board:push(walker, direction, options) and 1 or 0)
      end
      assert(made == 0 and at_once == board and its_layer == layer, case.name)
      far = math.max(far, (select(2, walker:first())))
    end, 4, { { 1, 40 }, { 5, 5 }, { 20, 70 }, { 150, 400 } })
    assert(far > 200)
  end)

  it("carries more than 64 planes", function()
    local board, layers = moongrid.grid "1 2 0", {}
    for i = 1, 3 do
      layers[i] = moongrid.grid { { -(1 << 31) + i, (1 << 31) - i, 5 } }
    end
    board:push(board:eq(1), "right", { carry = layers })
    for i, layer in ipairs(layers) do
      assert.same({ { 0, -(1 << 31) + i, (1 << 31) - i } }, layer:to_table())
    end
  end)

  it("takes a route as a string of letters and arrows", function()
    local board = moongrid.grid "1 2 0\n0 0 0"
    assert.equal(3, board:push_along(board:eq(1), ">R, S\n<"))
    assert.equal("0 0 2\n1 0 0", board:to_text())
  end)

  it("turns a full ring", function()
    local ring = moongrid.grid("1 2 3"):wrapped "horizontal"
    assert.is_true(ring:push(ring:eq(2), "right"))
    assert.equal("3 1 2", ring:to_text())
  end)

  it("carries its own mask and the grid that joins its pieces", function()
    local board, ids = moongrid.grid "1 0\n2 2\n0 0\n0 0", moongrid.grid "0 0\n7 7\n0 0\n0 0"
    local robot, pushes = board:eq(1), 0
    while board:push(robot, "down", { by = ids, carry = { robot, ids } }) do
      pushes = pushes + 1
    end
    assert.same({ 2, "0 0\n0 0\n1 0\n2 2" }, { pushes, board:to_text() })
    assert(robot == board:eq(1) and ids == board:eq(2) * 7)
  end)
end)

-- ---- scatter ----

-- Goes along one axis a cell at a time. Gives where it ends, and whether it ends turned round.
local function walk(place, distance, side, wraps, edge)
  if wraps then return (place + distance - 1) % side + 1, false end
  if place + distance >= 1 and place + distance <= side then return place + distance, false end
  if edge ~= "bounce" then return nil, true end
  local first = distance > 0 and 1 or -1
  local step = first
  for _ = 1, side > 1 and math.abs(distance) or 0 do
    if place + step < 1 or place + step > side then step = -step end
    place = place + step
  end
  return place, step ~= first
end

-- For each cell, the tiles that arrive there, row by row.
local function arrivals(case, board, rows, cols, edge)
  local lists = model.map(board, function() return {} end)
  local wraps = { both = { true, true }, vertical = { true }, horizontal = { false, true } }
  wraps = wraps[case.wrap] or {}
  model.each(board, function(value, r, c)
    local tile = { value = value, row = r, col = c }
    local r2, c2
    r2, tile.vertical = walk(r, rows[r][c], case.rows, wraps[1], edge)
    c2, tile.horizontal = walk(c, cols[r][c], case.cols, wraps[2], edge)
    if edge == "stay" and not (r2 and c2) then
      r2, c2 = r, c
    end
    if value ~= 0 and r2 and c2 then table.insert(lists[r2][c2], tile) end
  end)
  return lists
end

-- Sends the tiles that share a cell back to their own, until none do.
local function send_back(lists, edge)
  repeat
    local returning = {}
    model.each(lists, function(tiles, r, c)
      for i = #tiles > 1 and #tiles or 0, 1, -1 do
        local is_home = tiles[i].row == r and tiles[i].col == c
        if edge == "bounce" then
          tiles[i].vertical, tiles[i].horizontal = false, false
        end
        if not is_home then table.insert(returning, table.remove(tiles, i)) end
      end
    end)
    for _, tile in ipairs(returning) do
      table.insert(lists[tile.row][tile.col], tile)
    end
  until #returning == 0
end

local function winner_of(tiles, combine)
  local winner, sum = tiles[1], 0
  for _, tile in ipairs(tiles) do
    if (tile.value - winner.value) * (combine == "min" and -1 or 1) > 0 then winner = tile end
    sum = sum + tile.value
  end
  if winner and combine == "sum" then winner.value = sum end
  return winner and winner.value ~= 0 and winner or {}
end

-- As the API takes them, and for each cell.
local function random_offsets(case)
  local most = model.pick { 1, 3, 150 }
  local number = math.random(4) == 1 and math.random(-most, most)
  local cells = case:cells(number or -most, number or most)
  return number or case:grid(cells), cells
end

describe("scatter", function()
  it("moves tiles as the model does", function()
    model.for_all(function(case)
      local board, layer = math.random(2) == 1 and case:tiles() or case:cells(), case:cells()
      local combine, edge =
        model.pick { "sum", "max", "min", "stay" }, model.pick { "lose", "stay", "bounce" }
      local rows, row_cells = random_offsets(case)
      local cols, col_cells = random_offsets(case)
      local lists = arrivals(case, board, row_cells, col_cells, edge)
      if combine == "stay" then send_back(lists, edge) end
      local winners = model.map(lists, function(tiles) return winner_of(tiles, combine) end)
      local grid, carried = case:grid(board), case:grid(layer)
      local vertical, horizontal =
        grid:scatter(rows, cols, { combine = combine, edge = edge, carry = carried })
      case:expect(model.map(winners, function(w) return w.value or 0 end), grid)
      case:expect(
        model.map(winners, function(w) return w.row and layer[w.row][w.col] or 0 end),
        carried
      )
      case:expect(model.map(winners, function(w) return w.vertical or false end), vertical)
      case:expect(model.map(winners, function(w) return w.horizontal or false end), horizontal)
    end, 4)
  end)

  it("moves tiles of any depth over a board of many stretches", function()
    model.for_all(function(case)
      local chance = model.pick { 0.0005, 0.03, 0.9 }
      local board = model.map(
        case:cells(-(1 << 31), (1 << 31) - 1),
        function(v) return math.random() < chance and v or 0 end
      )
      local grid, layer = case:grid(board), case:grid(board)
      local expected = grid:shifted(-3, 70):to_table()
      grid:scatter(-3, 70, { carry = layer })
      case:expect(expected, grid)
      case:expect(expected, layer)
    end, 2, { { 90, 200 } })
  end)

  it("names the cell of a collision, and then changes nothing", function()
    local collisions = 0
    model.for_all(function(case)
      local board = case:tiles()
      local rows, row_cells = random_offsets(case)
      local cols, col_cells = random_offsets(case)
      local lists, grid = arrivals(case, board, row_cells, col_cells), case:grid(board)
      local ok, problem = pcall(grid.scatter, grid, rows, cols)
      if ok then
        model.each(lists, function(tiles) assert(#tiles <= 1, case.name) end)
        return case:expect(model.map(lists, function(t) return t[1] and t[1].value or 0 end), grid)
      end
      local row, col = problem:match "collide at row (%d+), column (%d+)"
      assert(#lists[tonumber(row)][tonumber(col)] > 1, case.name)
      case:expect(board, grid)
      collisions = collisions + 1
    end, 1)
    assert(collisions > 20)
  end)

  it("takes the longest offsets", function()
    for _, distance in ipairs { 2147483647, -2147483648 } do
      local short = distance % 8 + (distance < 0 and -16 or 8) -- 8 is there and back
      local board = moongrid.grid "0 1 0 0 0"
      local _, turned = board:scatter(0, distance, { edge = "bounce" })
      assert.same(
        { walk(2, short, 5, false, "bounce") },
        { (select(2, board:first())), turned:any() }
      )
      board = moongrid.grid("0 1 0 0 0"):wrapped(true)
      board:scatter(distance, distance)
      assert.equal(1, board:get(1, (1 + distance) % 5 + 1))
    end
  end)

  it("lets a sum pass through what a cell cannot hold, but not end there", function()
    local board, together = moongrid.grid "2147483647 5 -9", moongrid.grid "0 -1 -2"
    board:scatter(0, together, { combine = "sum" })
    assert.equal("2147483643 0 0", board:to_text())
    board:set(1, 2, 5)
    assert.error_matches(function() board:scatter(0, together, { combine = "sum" }) end, "overflow")
    assert.equal("2147483643 5 0", board:to_text())
  end)
end)

it("push and scatter name a bad option", function()
  local board = moongrid.grid "1 0"
  local mask = board:eq(1)
  for cause, mistake in pairs {
    ["limit is -1"] = function() board:push(mask, "up", { limit = -1 }) end,
    ["needs 'by'"] = function() board:push(mask, "up", { shape = "square" }) end,
    ["does not go with 'link_right'"] = function()
      board:push(mask, "up", { by = board, shape = "square", link_down = mask })
    end,
    ["step 3 of the route is 'é'"] = function() board:push_along(mask, "> >é") end,
    ["expected a mask"] = function() board:push("up", mask) end,
    ["unknown value of 'combine' 'add'"] = function() board:scatter(0, 0, { combine = "add" }) end,
    ["unknown value of 'edge' 'stop'"] = function() board:scatter(0, 0, { edge = "stop" }) end,
    ["grid:wrap(true)"] = function() board:scatter(0, 0, { edge = "wrap" }) end,
    ["a mask holds no sums"] = function() mask:scatter(0, 0, { combine = "sum" }) end,
    ["moongrid.offset"] = function() board:scatter("up", 2) end,
  } do
    assert.error_matches(mistake, cause, 1, true)
  end
end)
