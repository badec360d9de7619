-- The benchmark's games in plain Lua, one cell at a time: lua5.4 per_cell.lua GAME < INPUT
-- A board is one list, with a margin of empty cells so that no loop tests for an edge.

---@class bench.Board: { [integer]: integer }
---@field rows integer
---@field cols integer
---@field width integer with the margin

local DOT, O, HASH = (".O#"):byte(1, 3)

---@param rows integer
---@param cols integer
---@param read_row fun(): integer[]
---@return bench.Board
local function read_board(rows, cols, read_row)
  local board = { rows = rows, cols = cols, width = cols + 2 }
  for i = 1, (rows + 3) * board.width do
    board[i] = 0
  end
  for row = 1, rows do
    table.move(read_row(), 1, cols, row * board.width + 2, board)
  end
  return board
end

---@return integer[]
local function symbols()
  local cells = { io.read("l"):byte(1, -1) }
  for col, cell in ipairs(cells) do
    if cell == DOT then cells[col] = 0 end
  end
  return cells
end

---@return integer[]
local function integers()
  local cells = {}
  for word in io.read("l"):gmatch "%d+" do
    cells[#cells + 1] = tonumber(word)
  end
  return cells
end

---Calls `visit` with the first and the last place of each row.
---@param board bench.Board
---@param visit fun(first: integer, last: integer, row: integer)
local function each_row(board, visit)
  for row = 1, board.rows do
    visit(row * board.width + 2, row * board.width + board.cols + 1, row)
  end
end

---Removes the negative cells, lets the rest fall, and gives how many went.
---@param board bench.Board
---@return integer
local function drop(board)
  local width, removed = board.width, 0
  for top = width + 2, width + board.cols + 1 do
    local floor = top + (board.rows - 1) * width
    for i = floor, top, -width do
      local cell = board[i]
      board[i] = 0
      if cell < 0 then removed = removed + 1 end
      if cell > 0 then
        board[floor], floor = cell, floor - width
      end
    end
  end
  return removed
end

local games = {}

---@param board bench.Board
---@param seconds integer
function games.bomberman(board, seconds)
  local ways = { -board.width, -1, 1, board.width }
  local function plant(first, last)
    for i = first, last do
      board[i] = board[i] > 0 and board[i] - 1 or 3
    end
  end
  local function explode(first, last)
    for i = first, last do
      if board[i] == 1 then
        for way = 1, 4 do
          if board[i + ways[way]] ~= 1 then board[i + ways[way]] = 0 end
        end
      end
      if board[i] > 0 then board[i] = board[i] - 1 end
    end
  end
  for i, cell in ipairs(board) do
    if cell == O then board[i] = 3 end
  end
  for second = 1, seconds do
    each_row(board, second % 2 == 0 and plant or explode)
  end
  each_row(
    board,
    function(first, last)
      print((string.char(table.unpack(board, first, last)):gsub("[^\0]", "O"):gsub("\0", ".")))
    end
  )
end

---@param board bench.Board
function games.friends4(board)
  local width, total, abs = board.width, 0, math.abs
  repeat
    for i = width + 2, (board.rows + 1) * width do
      local tile = abs(board[i])
      local below = i + width
      if
        tile == abs(board[i + 1])
        and tile == abs(board[below])
        and tile == abs(board[below + 1])
      then
        board[i], board[i + 1], board[below], board[below + 1] = -tile, -tile, -tile, -tile
      end
    end
    local removed = drop(board)
    total = total + removed
  until removed == 0
  print(total)
end

---@param board bench.Board
function games.match3(board)
  local width, abs = board.width, math.abs
  repeat
    for step = 1, width, width - 1 do
      for i = width + 2, (board.rows + 1) * width do
        local tile = abs(board[i])
        if tile == abs(board[i + step]) and tile > 0 and tile == abs(board[i + 2 * step]) then
          board[i], board[i + step], board[i + 2 * step] = -tile, -tile, -tile
        end
      end
    end
  until drop(board) == 0
  each_row(board, function(first, last) print(table.concat(board, " ", first, last)) end)
end

---Makes a group negative if it has four tiles.
---@param board bench.Board
---@param start integer
---@param seen table<integer, true>
---@param ways integer[]
local function mark_group(board, start, seen, ways)
  local group, tile = { start }, board[start]
  seen[start] = true
  for _, at in ipairs(group) do
    for way = 1, 4 do
      local other = at + ways[way]
      if board[other] == tile and not seen[other] then
        seen[other], group[#group + 1] = true, other
      end
    end
  end
  for i = 1, #group >= 4 and #group or 0 do
    board[group[i]] = -tile
  end
end

---@param board bench.Board
function games.puyo(board)
  local ways, rounds = { -board.width, -1, 1, board.width }, -1
  repeat
    local seen = {}
    for i = 1, #board do
      if board[i] > 0 and not seen[i] then mark_group(board, i, seen, ways) end
    end
    rounds = rounds + 1
  until drop(board) == 0
  print(rounds)
end

---@param board bench.Board
---@param steps integer
function games.tilt(board, steps)
  local width, height, load = board.width, (board.rows - 1) * board.width, 0
  local function roll(wall, far, step)
    for i = wall, far, step do
      if board[i] == HASH then
        wall = i + step
      elseif board[i] == O then
        board[i] = 0
        board[wall], wall = O, wall + step
      end
    end
  end
  for turn = 1, 2 * steps do
    local forward = turn % 2 == 1
    for top = width + 2, width + board.cols + 1 do
      roll(
        forward and top or top + height,
        forward and top + height or top,
        forward and width or -width
      )
    end
    each_row(
      board,
      function(first, last)
        roll(forward and first or last, forward and last or first, forward and 1 or -1)
      end
    )
  end
  for i, cell in ipairs(board) do
    if cell == O then load = load + board.rows + 1 - i // width end
  end
  print(load)
end

---@param board bench.Board
---@param generations integer
function games.life(board, generations)
  local width, now, next, population = board.width, {}, {}, 0
  for i, cell in ipairs(board) do
    now[i], next[i] = cell == O and 1 or 0, 0
  end
  local function live(first, last)
    for i = first, last do
      local above, below = i - width, i + width
      local crowd = now[i - 1] + now[i + 1] + now[above - 1] + now[above] + now[above + 1]
      crowd = crowd + now[below - 1] + now[below] + now[below + 1]
      next[i] = crowd == 3 and 1 or crowd == 2 and now[i] or 0
    end
  end
  for _ = 1, generations do
    each_row(board, live)
    now, next = next, now
  end
  for _, cell in ipairs(now) do
    population = population + cell
  end
  print(population)
end

for header in io.lines() do
  local rows, cols, steps = header:match "(%d+) (%d+) ?(%d*)"
  local read_row = arg[1] == "match3" and integers or symbols
  games[arg[1]](read_board(rows + 0, cols + 0, read_row), tonumber(steps))
end
