local model = require "spec.support.model"
local moongrid = require "moongrid"

local grid = moongrid.grid

-- ---- The model. A picture is a list of rows of cells, each with `before`, `after` and `from` ----

local QUARTERS = { right = 0, down = 1, left = 2, up = 3 }

local function rotated(picture)
  return model.make(#picture[1], #picture, function(r, c) return picture[#picture + 1 - c][r] end)
end

local function flipped(picture, across, down)
  return model.map(
    picture,
    function(_, r, c)
      return picture[down and #picture + 1 - r or r][across and #picture[1] + 1 - c or c]
    end
  )
end

local function spelling(picture)
  local words = { #picture }
  model.each(picture, function(cell) table.insert(words, cell.before .. ">" .. cell.after) end)
  return table.concat(words, " ")
end

local function variants_of(picture, options)
  local list, seen = {}, {}
  for _, facing in ipairs(options.facing or { "right" }) do
    local turned, mirror = picture, options.mirror
    for _ = 1, QUARTERS[facing] do
      turned = rotated(turned)
    end
    if mirror == true then
      mirror = options.facing and QUARTERS[facing] % 2 == 0 and "vertical" or "horizontal"
    end
    local across, down =
      mirror == "horizontal" or mirror == "both", mirror == "vertical" or mirror == "both"
    for _, flips in ipairs { {}, { across }, { false, down }, { across, down } } do
      local variant = flipped(turned, flips[1], flips[2])
      if not seen[spelling(variant)] then table.insert(list, variant) end
      seen[spelling(variant)] = true
    end
  end
  return list
end

local function fits(wanted, value, classes)
  local class = classes[wanted]
  if not class then return wanted == "?" or wanted == value end
  for _, member in ipairs(class.except or class) do
    if member == value then return not class.except end
  end
  return class.except ~= nil
end

-- A match lists the cells that it covers, and gives the place of each cell of its picture.
local function match_at(case, board, within, variant, classes, row, col)
  local match, is_found = { places = {} }, #variant <= case.rows and #variant[1] <= case.cols
  model.each(variant, function(cell, down, right)
    local r, c = model.step(board, case.wrap, row, col, down - 1, right - 1)
    is_found = is_found and r and fits(cell.before, board[r][c], classes)
    if not is_found or cell.before == "?" and cell.after == "?" then return end
    is_found, match.places[cell] = within[r][c], { r, c }
    table.insert(match, { cell = cell, row = r, col = c, key = r * 1000 + c })
  end)
  return is_found and match or nil
end

-- The lists of matches that are each put in one order.
local function groups_of(case, board, within, pictures, options)
  local groups = { {} }
  for _, picture in ipairs(pictures) do
    for _, variant in ipairs(variants_of(picture, options)) do
      local group = groups[#groups]
      model.each(
        board,
        function(_, row, col)
          group[#group + 1] = match_at(case, board, within, variant, options.classes, row, col)
        end
      )
    end
    if options.order ~= "mixed" then table.insert(groups, {}) end
  end
  return groups
end

local function is_free(match, covered)
  for _, place in ipairs(match) do
    if covered[place.key] then return false end
  end
  return true
end

local function draw(most)
  local cell = grid(1, 1)
  cell:fill_random(most)
  return cell:get(1, 1)
end

-- Seeds are stored, so the draws are fixed: only matches that contest a cell or the limit draw.
local function in_random_order(group, covered, room)
  local free, uses, sure, contested = {}, {}, {}, {}
  for _, match in ipairs(group) do
    free[#free + 1] = is_free(match, covered) and match or nil
  end
  for _, match in ipairs(free) do
    for _, place in ipairs(match) do
      uses[place.key] = uses[place.key] ~= nil
    end
  end
  for _, match in ipairs(free) do
    table.insert(#free <= room and is_free(match, uses) and sure or contested, match)
  end
  return function()
    if sure[1] or not contested[1] then return table.remove(sure) end
    local drawn = draw(#contested)
    local match = contested[drawn]
    contested[drawn] = contested[#contested]
    contested[#contested] = nil
    return match
  end
end

local function in_listed_order(group)
  local index = 0
  return function()
    index = index + 1
    return group[index]
  end
end

local function replace(match, old, new)
  for _, place in ipairs(match) do
    local cell, row, col = place.cell, place.row, place.col
    local from = match.places[cell.from]
    if cell.after ~= "?" then
      new.board[row][col] = tonumber(cell.after) or old.board[from[1]][from[2]]
      local stays_empty = cell.before == 0 and cell.after == 0
      new.layer[row][col] = from and old.layer[from[1]][from[2]]
        or stays_empty and old.layer[row][col]
        or 0
    end
  end
end

local function rewritten(case, old, within, pictures, options)
  local new = { board = model.copy(old.board), layer = model.copy(old.layer), count = 0 }
  local covered, limit = {}, options.limit or math.maxinteger
  for _, group in ipairs(groups_of(case, old.board, within, pictures, options)) do
    local order = options.order == "rows" and in_listed_order or in_random_order
    local next_match = order(group, covered, limit - new.count)
    for match in function() return new.count < limit and next_match() or nil end do
      if is_free(match, covered) then
        for _, place in ipairs(match) do
          covered[place.key] = true
        end
        replace(match, old, new)
        new.count = new.count + 1
      end
    end
  end
  return new
end

-- ---- Random calls ----

-- Which tile is which, by the manual's three rules.
local function link_tiles(picture)
  local cells, has_left = {}, {}
  model.each(picture, function(cell, row, col)
    cell.row, cell.col, has_left[cell] = row, col, cell.after == "?"
    table.insert(cells, cell)
  end)
  local function unlinked(side, symbol)
    local list = {}
    for _, cell in ipairs(cells) do
      local is_tile = cell[side] ~= 0 and cell[side] ~= "?" and cell[side] == (symbol or cell[side])
      local is_open = side == "before" and not has_left[cell]
        or side == "after" and not cell.from and (symbol or tonumber(cell.after))
      list[#list + 1] = is_tile and is_open and cell or nil
    end
    return list
  end
  local function link(symbol, in_place)
    local leaving = unlinked("before", symbol)
    for i, cell in ipairs(unlinked("after", symbol)) do
      for j, from in ipairs(leaving) do
        if in_place and from == cell or not in_place and i == j then
          cell.from, has_left[from] = from, true
        end
      end
    end
  end
  for _, symbol in ipairs { 1, 2, 7, -300, "x", "y" } do
    local from, to = unlinked("before", symbol), unlinked("after", symbol)
    local is_shifted = #from == #to
    for i = 2, is_shifted and #to or 0 do
      is_shifted = is_shifted
        and to[i].row - from[i].row == to[1].row - from[1].row
        and to[i].col - from[i].col == to[1].col - from[1].col
    end
    if not is_shifted then link(symbol, true) end
    link(symbol)
  end
  link(nil, true)
  link()
end

-- No class is written more often than it is free to move: copies have an example of their own.
local function random_picture()
  local size = model.pick { { 1, 1 }, { 1, 2 }, { 1, 2 }, { 1, 3 }, { 2, 1 }, { 2, 2 }, { 2, 4 } }
  local letters = {}
  local picture = model.make(size[1], size[2], function()
    local before = model.pick { 0, 0, 1, 1, 2, 7, "?", "?", "x", "y", "y" }
    if size[2] == 4 and math.random(2) == 1 then before = "?" end
    local is_kept = math.random(before == "?" and 2 or 6) == 1
    if not is_kept and (before == "x" or before == "y") then
      table.insert(letters, math.random(#letters + 1), before)
    end
    return { before = before, after = is_kept and "?" or nil }
  end)
  model.each(
    picture,
    function(cell)
      cell.after = cell.after
        or math.random(2) == 1 and table.remove(letters)
        or model.pick { 0, 0, 1, 1, 2, 7, -300 }
    end
  )
  link_tiles(picture)
  return picture
end

local function random_options()
  local facing = math.random(3) > 1 and {} or nil
  for i = 1, facing and math.random(4) or 0 do
    facing[i] = model.pick(model.DIRECTIONS)
  end
  return {
    facing = facing,
    mirror = model.pick { false, false, true, true, "horizontal", "vertical", "both" },
    order = model.pick { "rows", "rows", "random", "mixed" },
    limit = math.random(3) == 1 and model.pick { 1, 2, 5, 40 } or nil,
    classes = {
      x = model.pick { { 1, 2 }, { -1, 0, 7 } },
      y = { except = model.pick { {}, { 0 } } },
    },
  }
end

local function side_of(picture, side)
  return model.map(picture, function(cell) return cell[side] end)
end

describe("rewrite", function()
  it("agrees with a model that goes cell by cell, in every order", function()
    local total = 0
    model.for_all(function(case)
      local old, within = { board = case:tiles(), layer = case:cells() }, case:flags(1)
      local pictures, pairs, options = {}, {}, random_options()
      for i = 1, math.random(3) do
        pictures[i] = random_picture()
        pairs[i] = { side_of(pictures[i], "before"), side_of(pictures[i], "after") }
      end
      if math.random(3) == 1 then
        within = case:flags(0.9)
        options.within = case:mask(within)
      end
      local board, layer, seed = case:grid(old.board), grid(old.layer), math.random(1000)
      options.carry = math.random(4) > 1 and layer or nil
      moongrid.seed(seed)
      local count, next_draw = board:rewrite(pairs, options), draw(1000)
      moongrid.seed(seed)
      local new = rewritten(case, old, within, pictures, options)
      case:expect(new.board, board)
      case:expect(options.carry and new.layer or old.layer, layer)
      assert.same({ new.count, draw(1000) }, { count, next_draw }, case.name)
      total = total + count
    end, 5)
    assert.is_true(total > 10000)
  end)

  it("gives each of two rival matches the same chance", function()
    local lefts = 0
    for seed = 1, 2000 do
      local board = grid "0 1 0"
      moongrid.seed(seed)
      board:rewrite({ "10", "01" }, { mirror = true, order = "random" })
      lefts = lefts + board:get(1, 1)
    end
    assert.near(1000, lefts, 90) -- four standard deviations
  end)

  it("does not double the chance of a picture that is its own reflection", function()
    local firsts = 0
    for seed = 1, 2000 do
      local board = grid "1 2 0"
      moongrid.seed(seed)
      board:rewrite({ { "1", "3" }, { "20", "02" } }, { mirror = true, order = "mixed", limit = 1 })
      firsts = firsts + board:eq(3):count()
    end
    assert.near(1000, firsts, 90)
  end)
end)
