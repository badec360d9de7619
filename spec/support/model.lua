-- The plain model that the primitives are checked against: a board is a list of rows, and every
-- function goes one cell at a time.
local moongrid = require "moongrid"

local model = {}

-- Either side of 64 and 128 cells, where the form changes; of a word and of the widest vector, with
-- and without the spare bits; lines; and a board of enough words for formulas to stay pending.
model.SIZES = {
  { 1, 1 },
  { 1, 7 },
  { 9, 1 },
  { 2, 2 },
  { 1, 513 },
  { 130, 1 },
  { 4, 4 },
  { 6, 7 },
  { 8, 8 },
  { 5, 13 },
  { 10, 10 },
  { 8, 16 },
  { 1, 64 },
  { 1, 128 },
  { 128, 1 },
  { 2, 64 },
  { 3, 43 },
  { 8, 3 },
  { 16, 4 },
  { 17, 4 },
  { 32, 5 },
  { 3, 61 },
  { 4, 62 },
  { 5, 63 },
  { 4, 64 },
  { 5, 65 },
  { 66, 5 },
  { 3, 511 },
  { 4, 512 },
  { 5, 513 },
  { 20, 129 },
  { 260, 3 },
}

model.WRAPS = { "none", "horizontal", "vertical", "both" }
model.STEPS = { up = { -1, 0 }, down = { 1, 0 }, left = { 0, -1 }, right = { 0, 1 } }
model.DIRECTIONS = { "up", "down", "left", "right" }

function model.pick(list) return list[math.random(#list)] end

function model.make(rows, cols, cell)
  local board = {}
  for row = 1, rows do
    board[row] = {}
    for col = 1, cols do
      board[row][col] = cell(row, col)
    end
  end
  return board
end

function model.map(board, cell)
  return model.make(
    #board,
    #board[1],
    function(row, col) return cell(board[row][col], row, col) end
  )
end

function model.each(board, visit)
  for row, cells in ipairs(board) do
    for col, value in ipairs(cells) do
      visit(value, row, col)
    end
  end
end

function model.copy(board)
  return model.map(board, function(value) return value end)
end

-- The cell that an offset leads to, or nothing past a closed edge.
function model.step(board, wrap, row, col, down, right)
  row, col = row + down, col + right
  if wrap == "vertical" or wrap == "both" then row = (row - 1) % #board + 1 end
  if wrap == "horizontal" or wrap == "both" then col = (col - 1) % #board[1] + 1 end
  if board[row] and board[row][col] ~= nil then return row, col end
end

local SHAPE_HAS = {
  cross = function(r, c) return r == 0 or c == 0 end,
  square = function() return true end,
  diamond = function(r, c, radius) return math.abs(r) + math.abs(c) <= radius end,
  diagonal = function(r, c) return r == c or r == -c end,
  hex = function(r, c, radius) return math.abs(r - c) <= radius end,
}

function model.offsets(name, radius)
  local offsets = {}
  for r = -radius, radius do
    for c = -radius, radius do
      if (r ~= 0 or c ~= 0) and SHAPE_HAS[name](r, c, radius) then
        table.insert(offsets, { r, c })
      end
    end
  end
  return offsets
end

local Case = {}
Case.__index = Case

local RANGES = { { 0, 0 }, { 0, 1 }, { 0, 3 }, { -1, 0 }, { -5, 5 }, { 0, 300 }, { -30000, 30000 } }

function Case:cells(low, high)
  if not low then
    low, high = table.unpack(model.pick(RANGES))
  end
  return model.make(self.rows, self.cols, function() return math.random(low, high) end)
end

function Case:flags(chance)
  chance = chance or model.pick { 0, 0.05, 0.5, 0.95, 1 }
  return model.make(self.rows, self.cols, function() return math.random() < chance end)
end

-- Few values and some gaps, so that things match and fall.
function Case:tiles()
  local kinds, filled =
    model.pick { { 1 }, { 1, 2 }, { 1, 2, 4 }, { -1, 7, 7, 7, 300 } }, model.pick { 0.3, 0.7, 0.95 }
  return model.make(
    self.rows,
    self.cols,
    function() return math.random() < filled and model.pick(kinds) or 0 end
  )
end

-- Both are the complement of their complement, which on a large board is a pending formula.
function Case:grid(board)
  return -1 - moongrid.grid(model.map(board, function(v) return -1 - v end)):wrapped(self.wrap)
end

function Case:mask(board)
  return ~moongrid.mask(model.map(board, function(on) return not on end)):wrapped(self.wrap)
end

-- A shape as the API takes it, and its offsets. Lists are lopsided, and may reach past the board.
function Case.shape(_, most_radius)
  if math.random(5) == 1 then
    local offsets = model.offsets("square", 1)
    for _ = 1, math.random(7) do
      table.remove(offsets, math.random(#offsets))
    end
    return offsets, offsets
  end
  if math.random(4) == 1 then
    local offsets = {}
    for i = 1, math.random(4) do
      offsets[i] = { math.random(-3, 3), model.pick { -70, -64, -2, -1, 1, 2, 3, 63, 65 } }
    end
    return offsets, offsets
  end
  local name = model.pick { "cross", "cross", "square", "square", "diamond", "diagonal", "hex" }
  local radius = math.random(3) == 1 and math.random(most_radius or 3) or 1
  return radius == 1 and name or { name, radius = radius }, model.offsets(name, radius)
end

-- Also compares the counts of cells that are set, which would show a stray bit outside the board.
function Case:expect(expected, actual)
  local rows, set = actual:to_table(), 0
  assert(#rows == #expected and #rows[1] == #expected[1], self.name .. ": the size is wrong")
  model.each(expected, function(value, row, col)
    if rows[row][col] ~= value then
      error(
        ("%s: row %d, column %d is %s, not %s"):format(self.name, row, col, rows[row][col], value),
        4
      )
    end
    set = set + ((value and value ~= 0) and 1 or 0)
  end)
  assert(actual:count() == set, self.name .. ": a bit is set outside the board")
end

-- Runs a check at every size with every kind of edge. Each case has its own seed.
function model.for_all(check, rounds, sizes)
  for round = 1, rounds or 2 do
    for index, size in ipairs(sizes or model.SIZES) do
      for edges, wrap in ipairs(model.WRAPS) do
        local seed = round * 1000 + index * 10 + edges
        local name = ("%dx%d, wrap %s, seed %d, %s"):format(
          size[1],
          size[2],
          wrap,
          seed,
          moongrid.simd
        )
        math.randomseed(seed)
        check(setmetatable({ rows = size[1], cols = size[2], wrap = wrap, name = name }, Case))
      end
    end
  end
end

return model
