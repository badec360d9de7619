local model = require "spec.support.model"

-- The lines of cells along a fall, each from the floor up, and ordered from the top or the left.
local function lines_of(case, direction)
  local vertical, reversed =
    direction == "up" or direction == "down", direction == "down" or direction == "right"
  local length = vertical and case.rows or case.cols
  return model.make(vertical and case.cols or case.rows, length, function(line, level)
    local along = reversed and length + 1 - level or level
    return vertical and { along, line } or { line, along }
  end)
end

-- A board as lines of places. A tile is a table, which takes its carried value along.
local function setting(case, has_fixed, has_holes, direction)
  local s = { board = case:tiles(), layer = case:cells() }
  s.direction = direction or model.pick(model.DIRECTIONS)
  s.fixed, s.holes =
    case:flags(has_fixed and model.pick { 0, 0.1 } or 0),
    case:flags(has_holes and model.pick { 0, 0, 0.15 } or 0)
  s.lines = model.map(lines_of(case, s.direction), function(cell)
    local r, c = cell[1], cell[2]
    local place =
      { row = r, col = c, fixed = s.fixed[r][c], hole = s.holes[r][c] and not s.fixed[r][c] }
    if place.fixed or place.hole or s.board[r][c] ~= 0 then
      place.tile = { value = s.board[r][c], carried = s.layer[r][c] }
    end
    return place
  end)
  s.options = {
    fixed = has_fixed and case:mask(s.fixed) or nil,
    holes = case:mask(s.holes):any() and case:mask(s.holes) or nil,
  }
  return s
end

local function check(case, s, verb)
  local grid, layer = case:grid(s.board), case:grid(s.layer)
  local alone = grid:copy()
  alone[verb](alone, s.direction, s.options)
  s.options.carry = layer
  local result = grid[verb](grid, s.direction, s.options)
  local merged = case:flags(0)
  model.each(s.lines, function(place)
    local tile = place.tile or { value = 0, carried = 0 }
    s.board[place.row][place.col], s.layer[place.row][place.col] = tile.value, tile.carried
    merged[place.row][place.col] = tile.merged or false
  end)
  case:expect(s.board, grid)
  case:expect(s.board, alone)
  case:expect(s.layer, layer)
  if result then case:expect(merged, result) end
end

local function movable(place) return place.tile and not place.fixed and not place.hole end

-- Lets each tile fall a place at a time, the lowest first.
local function fall(line, limit, merging)
  for start, place in ipairs(line) do
    local here, moves = place, 0
    for level = movable(place) and start - 1 or 0, 1, -1 do
      local below = line[level]
      if
        merging
        and movable(below)
        and below.tile.value == here.tile.value
        and not below.tile.merged
      then
        below.tile.value, below.tile.merged, here.tile = 2 * here.tile.value, true, nil
      end
      if below.tile and not below.hole or moves == limit then break end
      if not below.hole then
        below.tile, here.tile, here, moves = here.tile, nil, below, moves + 1
      end
    end
  end
end

local function slide_round(lines, side)
  local moved = false
  for level = 2, #lines[1] do
    for _, sideways in ipairs { 0, side, -side } do
      for index, line in ipairs(lines) do
        local target = (lines[index + sideways] or {})[level - 1]
        if movable(line[level]) and target and not target.tile then
          target.tile, line[level].tile, moved = line[level].tile, nil, true
        end
      end
    end
  end
  return moved
end

local function name_groups(lines, index, level, group)
  local place = (lines[index] or {})[level]
  if not place or not movable(place) or place.tile.group or place.tile.value ~= group.value then
    return
  end
  place.tile.group = group
  for _, step in pairs(model.STEPS) do
    name_groups(lines, index + step[1], level + step[2], group)
  end
end

-- Every group that nothing holds up, directly or through others, falls one place.
local function rigid_round(lines)
  local held, moved = {}, false
  repeat
    local more = false
    model.each(lines, function(place, index, level)
      local below = lines[index][level - 1]
      if
        movable(place)
        and not held[place.tile.group]
        and (not below or below.fixed or below.tile and held[below.tile.group])
      then
        held[place.tile.group], more = true, true
      end
    end)
  until not more
  model.each(lines, function(place, index, level)
    if movable(place) and not held[place.tile.group] then
      lines[index][level - 1].tile, place.tile, moved = place.tile, nil, true
    end
  end)
  return moved
end

local function rounds(limit, round, ...)
  for _ = 1, limit or math.maxinteger do
    if not round(...) then return end
  end
end

describe("gravity", function()
  it("falls straight, with fixed cells, holes and a limit", function()
    model.for_all(function(case)
      local s = setting(case, true, true)
      s.options.limit = model.pick { false, false, false, 1, 3 } or nil
      for _, line in ipairs(s.lines) do
        fall(line, s.options.limit)
      end
      check(case, s, "gravity")
    end, 5)
  end)

  it("falls any distance, on either side of each size at which the kernels change", function()
    local sizes = { { 9, 128 }, { 9, 129 }, { 9, 192 }, { 9, 193 }, { 9, 448 }, { 9, 449 } }
    for _, rows in ipairs { 6, 7, 16, 17, 32, 33, 64, 65 } do
      for _, cols in ipairs { 16, 17, 32, 33, 62, 63 } do
        table.insert(sizes, { rows, cols })
      end
    end
    model.for_all(function(case)
      for _, direction in ipairs(model.DIRECTIONS) do
        local s = setting(case, math.random(2) == 1, false, direction)
        -- Each line gets its own share of gaps, up to a lone tile that falls its whole length.
        for _, line in ipairs(s.lines) do
          local emptied = model.pick { 0, 0, 0.5, 0.9, 1 }
          for level = 1, #line - 1 do
            local place = line[level]
            if movable(place) and math.random() < emptied then
              place.tile, s.board[place.row][place.col] = nil, 0
            end
          end
          fall(line)
        end
        check(case, s, "gravity")
      end
    end, 1, sizes)
  end)

  it("falls and merges along rows of many words, past few fixed cells or none", function()
    model.for_all(function(case)
      for _, verb in ipairs { "gravity", "merge" } do
        local s = setting(case, false, false, model.pick { "left", "right" })
        for _, line in ipairs(s.lines) do
          -- The gaps are at the wall, so the rest falls a whole number of words, or one cell off.
          for level = 1, math.min(#line - 1, 64 * math.random(0, 3) + math.random(-1, 1)) do
            line[level].tile, s.board[line[level].row][line[level].col] = nil, 0
          end
          for _ = 1, math.random(0, 2) do
            local place = line[model.pick { 1, 64, 65, #line - 63, #line, math.random(#line) }]
            place.fixed, s.fixed[place.row][place.col] = true, true
            place.tile =
              { value = s.board[place.row][place.col], carried = s.layer[place.row][place.col] }
          end
          fall(line, nil, verb == "merge")
        end
        s.options.fixed = case:mask(s.fixed)
        check(case, s, verb)
      end
    end, 2, { { 9, 65 }, { 9, 127 }, { 9, 128 }, { 9, 256 }, { 9, 330 } })
  end)

  it("merges once", function()
    model.for_all(function(case)
      local s = setting(case, true, true)
      for _, line in ipairs(s.lines) do
        fall(line, nil, true)
      end
      check(case, s, "merge")
    end)
  end)

  it("closes only the empty lines", function()
    model.for_all(function(case)
      local s, floor = setting(case), 1
      for level = 1, #s.lines[1] do
        local emptied, occupied = math.random(3) == 1, false
        for _, line in ipairs(s.lines) do
          if emptied then
            line[level].tile, s.board[line[level].row][line[level].col] = nil, 0
          end
          occupied = occupied or line[level].tile
        end
        for _, line in ipairs(occupied and level > floor and s.lines or {}) do
          line[floor].tile, line[level].tile = line[level].tile, nil
        end
        floor = floor + (occupied and 1 or 0)
      end
      check(case, s, "close_up")
    end)
  end)

  it("slides diagonally", function()
    model.for_all(function(case)
      local s, side = setting(case, true), model.pick { -1, 1 }
      local sides = (s.direction == "up" or s.direction == "down") and { "left", "right" }
        or { "up", "down" }
      s.options.prefer, s.options.limit =
        sides[side < 0 and 1 or 2], model.pick { false, 1, 2 } or nil
      rounds(s.options.limit, slide_round, s.lines, side)
      check(case, s, "slide")
    end)
  end)

  it("drops groups as rigid shapes", function()
    model.for_all(function(case)
      local s = setting(case, true)
      s.options.limit = model.pick { false, false, 1 } or nil
      model.each(
        s.lines,
        function(place, index, level)
          name_groups(s.lines, index, level, { value = place.tile and place.tile.value })
        end
      )
      rounds(s.options.limit, rigid_round, s.lines)
      check(case, s, "drop_groups")
    end)
  end)
end)

describe("on a board that is too large for the cache, gravity", function()
  it("does to each part what it would do to that part alone", function()
    local moongrid = require "moongrid"
    for _, direction in ipairs { "down", "up" } do
      local board = moongrid.grid(6000, 1400)
      board:fill_random({ 0, 1, 2, 3 }, { 100, 100, 100, 1 })
      local parts = {}
      for i = 1, 4 do
        parts[i] = board:cropped(1, 350 * i - 349, 6000, 350)
        parts[i]:gravity(direction, { fixed = parts[i]:eq(3) })
      end
      board:gravity(direction, { fixed = board:eq(3) })
      for i, part in ipairs(parts) do
        assert.is_true(part == board:cropped(1, 350 * i - 349, 6000, 350))
      end
    end
  end)
end)
