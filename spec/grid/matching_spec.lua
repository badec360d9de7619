local model = require "spec.support.model"
local moongrid = require "moongrid"

local AXES =
  { horizontal = { 0, 1 }, vertical = { 1, 0 }, diagonal = { 1, 1 }, antidiagonal = { 1, -1 } }

-- Lays a picture on every cell, and marks where each of its cells passes `fits`.
local function search(case, board, picture, fits)
  local covered, corners = case:flags(0), case:flags(0)
  if #picture > case.rows or #picture[1] > case.cols then return covered, corners end
  model.each(board, function(_, row, col)
    local cells, found = {}, true
    model.each(picture, function(wanted, down, right)
      local r, c = model.step(board, case.wrap, row, col, down - 1, right - 1)
      found = found and r ~= nil and (wanted == "?" or fits(board[r][c], wanted, board[row][col]))
      if wanted ~= "?" then table.insert(cells, { r, c }) end
    end)
    corners[row][col] = found
    for _, cell in ipairs(found and cells or {}) do
      covered[cell[1]][cell[2]] = true
    end
  end)
  return covered, corners
end

local function run_lengths(case, board, axis)
  return model.map(board, function(value, row, col)
    local length = value == 0 and 0 or 1
    for sign = value == 0 and 2 or -1, 1, 2 do
      local r, c =
        model.step(board, case.wrap, row, col, sign * AXES[axis][1], sign * AXES[axis][2])
      while r and board[r][c] == value do
        if r == row and c == col then return length end
        length = length + 1
        r, c = model.step(board, case.wrap, r, c, sign * AXES[axis][1], sign * AXES[axis][2])
      end
    end
    return length
  end)
end

-- Searches afresh from each tile that no group of its own value has claimed.
local function groups_of(case, board, offsets, wild)
  local groups, claimed = {}, case:flags(0)
  model.each(board, function(value, row, col)
    if value == 0 or wild[row][col] or claimed[row][col] then return end
    local cells, seen, wildcards = { { row, col } }, { [row * 1000 + col] = true }, 0
    for _, from in ipairs(cells) do
      claimed[from[1]][from[2]], wildcards = true, wildcards + (wild[from[1]][from[2]] and 1 or 0)
      for i = 1, 2 * #offsets do
        local offset, sign = offsets[(i + 1) // 2], i % 2 * 2 - 1
        local r, c =
          model.step(board, case.wrap, from[1], from[2], sign * offset[1], sign * offset[2])
        if r and not seen[r * 1000 + c] and (wild[r][c] or board[r][c] == value) then
          seen[r * 1000 + c] = true
          table.insert(cells, { r, c })
        end
      end
    end
    table.insert(groups, { facts = { value, #cells, wildcards, row, col }, cells = cells })
  end)
  return groups
end

-- Checks everything that is asked about groups, in a random shape.
local function check_groups(case, board, wild)
  local weights, shape, offsets = case:cells(), case:shape(2)
  local grid, options =
    case:grid(board), { shape = shape, wild = case:mask(wild):any() and case:mask(wild) or nil }
  local groups, sizes, sums =
    groups_of(case, board, offsets, wild), case:cells(0, 0), case:cells(0, 0)
  local owners = case:flags(0)
  local next_group, shown = grid:groups(options), math.random(#groups + 1)
  for index, expected in ipairs(groups) do
    local group, sum, mask = next_group(), 0, index == shown and case:flags(0)
    assert.equal(
      table.concat(expected.facts, " "),
      table.concat({ group.value, group.size, group.wildcards, group.row, group.col }, " ")
    )
    for _, cell in ipairs(expected.cells) do
      sum = sum + weights[cell[1]][cell[2]]
    end
    for _, cell in ipairs(expected.cells) do
      local r, c = cell[1], cell[2]
      if group.size > sizes[r][c] then
        sizes[r][c], sums[r][c], owners[r][c] = group.size, sum, expected
      end
      if mask then mask[r][c] = true end
    end
    if mask then case:expect(mask, group:mask()) end
  end
  assert.is_nil(next_group())
  assert.equal(#groups, grid:group_count(options))
  case:expect(sizes, grid:group_sizes(options))
  local row, col, own = math.random(case.rows), math.random(case.cols), case:flags(0)
  for _, cell in ipairs(owners[row][col] and owners[row][col].cells or {}) do
    own[cell[1]][cell[2]] = true
  end
  case:expect(own, grid:group_at(row, col, options))
  for _, least in ipairs { 1, 2, 3, 4, 5, 6, 9, 65, 300 } do
    local large = model.map(sizes, function(size) return size >= least end)
    case:expect(large, grid:in_groups(least, options))
  end
  case:expect(sums, grid:group_sums(case:grid(weights), options))
end

-- Each value lasts for some cells, or up to a column at or next to the edge of a word.
local function long_runs(case, values)
  local value, left = nil, 0
  return model.make(case.rows, case.cols, function(_, col)
    if left == 0 then
      local to_edge = 64 - (col - 1) % 64
      value = model.pick(values)
      left = math.max(1, model.pick { 1, 5, 64, 150, to_edge - 1, to_edge, to_edge + 1 })
    end
    left = left - 1
    return value
  end)
end

describe("matching", function()
  it("blocks", function()
    model.for_all(function(case)
      local board, size =
        case:tiles(),
        model.pick { { 2, 2 }, { 2, 2 }, { 1, 1 }, { 1, 5 }, { 3, 1 }, { 2, 3 }, { 3, 3 } }
      local picture = model.make(size[1], size[2], function() return 1 end)
      local covered = search(
        case,
        board,
        picture,
        function(value, _, corner) return value ~= 0 and value == corner end
      )
      case:expect(covered, case:grid(board):blocks(size[1], size[2]))
    end, 4)
  end)

  it("runs and run_lengths", function()
    model.for_all(function(case)
      local board, least, long = case:tiles(), model.pick { 1, 2, 3, 4, 7 }, {}
      local grid = case:grid(board)
      for axis in pairs(AXES) do
        local lengths = run_lengths(case, board, axis)
        long[axis] = model.map(lengths, function(length) return length >= least end)
        case:expect(lengths, grid:run_lengths(axis))
        case:expect(long[axis], grid:runs(least, axis))
      end
      case:expect(
        model.map(long.horizontal, function(on, r, c) return on or long.vertical[r][c] end),
        grid:runs(least)
      )
      case:expect(
        model.map(long.diagonal, function(on, r, c) return on or long.vertical[r][c] end),
        grid:runs(least, { "diagonal", "vertical" })
      )
    end, 1)
  end)

  it("find", function()
    model.for_all(function(case)
      local board = case:cells(0, 1)
      local picture = model.make(
        math.random(2),
        math.random(3),
        function() return model.pick { 0, 1, "?" } end
      )
      local covered, corners = search(
        case,
        board,
        picture,
        function(value, wanted) return value == wanted end
      )
      local found, found_corners = case:grid(board):find(picture)
      case:expect(covered, found)
      case:expect(corners, found_corners)
    end)
  end)

  it("groups, through links", function()
    model.for_all(function(case)
      local board, links = case:tiles(), { right = case:flags(0.6), down = case:flags(0.6) }
      local groups = model.map(
        board,
        function(value, r, c) return { value ~= 0 and { r, c } or nil } end
      )
      for direction, linked in pairs(links) do
        model.each(board, function(value, row, col)
          local r, c = model.step(board, case.wrap, row, col, table.unpack(model.STEPS[direction]))
          if
            not (r and linked[row][col] and board[r][c] == value)
            or groups[r][c] == groups[row][col]
          then
            return
          end
          for _, cell in ipairs(groups[r][c]) do
            table.insert(groups[row][col], cell)
            groups[cell[1]][cell[2]] = groups[row][col]
          end
        end)
      end
      local options = { link_right = case:mask(links.right), link_down = case:mask(links.down) }
      case:expect(
        model.map(groups, function(group) return #group end),
        case:grid(board):group_sizes(options)
      )
    end, 1)
  end)

  it("groups, with and without wildcards", function()
    model.for_all(
      function(case) check_groups(case, case:tiles(), case:flags(model.pick { 0, 0.15 })) end,
      3
    )
  end)

  it("groups of long runs, which start and end on either side of a word's edge", function()
    model.for_all(function(case)
      local board = long_runs(case, model.pick { { 0, 1 }, { 1, 2 }, { 0, 5, 5, -5 } })
      check_groups(case, board, long_runs(case, model.pick { { false }, { false, false, true } }))
    end, 4, { { 1, 128 }, { 2, 64 }, { 3, 42 }, { 5, 64 }, { 6, 128 }, { 7, 190 }, { 4, 520 } })
  end)

  it("groups of teeth that only the last row joins, or only the first", function()
    model.for_all(function(case)
      local spine = model.pick { 1, case.rows }
      local function comb(row, col) return (row == spine or col % 2 == 0) and 1 or 2 end
      check_groups(case, model.make(case.rows, case.cols, comb), case:flags(0))
    end, 3, { { 8, 8 }, { 5, 25 }, { 9, 131 } })
  end)

  it("groups that many wildcards join, among many values", function()
    model.for_all(
      function(case) check_groups(case, case:cells(-9, 9), case:flags(model.pick { 0.3, 0.6, 1 })) end,
      2,
      { { 8, 8 }, { 11, 11 }, { 12, 70 } }
    )
  end)

  it("goes through the groups as they were, whatever is done to the grid meanwhile", function()
    local grid, facts = moongrid.grid(20, 70), {}
    grid:fill(grid:row(3), 7)
    grid:fill(grid:row(4), -2)
    for group in grid:groups() do
      grid:set(4, 1, 9)
      table.insert(facts, { group.value, group.size, group:mask():count() })
    end
    assert.same({ { 7, 70, 70 }, { -2, 70, 70 } }, facts)
  end)
end)
