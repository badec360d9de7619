-- Only an answer: a checksum of what each primitive gives for the board.
local moongrid = require "moongrid"

local function checksum(grid)
  local sum = grid:rows()
  for _, row in ipairs((grid + 0):to_table()) do
    for _, cell in ipairs(row) do
      sum = (sum * 31 + cell) % 1000003
    end
  end
  return sum
end

local function queries(board)
  local ones, walls = board:eq(1), board:eq(3)
  return {
    arithmetic = moongrid.abs(moongrid.min(board * 7 - 9, 5) // 2) + moongrid.max(-board % 3, 1),
    among = board:among { 0, 2 } & board:le(2) | board:border(),
    blocks = board:blocks(1, 2),
    distances = ones:distances(~walls),
    find = board:find "1?\n?2",
    flood = board:rect(1, 1, 2, 2):flood(~walls, "diagonal"),
    group_at = board:group_at(2, 2, "square"),
    group_sizes = board:group_sizes { wild = walls },
    group_sums = board:group_sums(board:col_numbers()),
    in_groups = board:in_groups(5),
    neighbour_count = ones:wrapped(true):neighbor_count "hex",
    neighbour_sum = board:neighbour_sum("diamond", 2),
    ray_count = ones:ray_count("square", { stop_on = walls }),
    rays = ones:rays("cross", { reach = 2, stop_before = walls }),
    run_lengths = board:run_lengths "diagonal",
    runs = board:runs(3, { "vertical", "antidiagonal" }),
  }
end

local function verbs(board)
  return {
    close_up = { "left" },
    crop = { 2, 2, 3, 4 },
    drop_groups = { "down" },
    gravity = { "right", { holes = board:eq(3) } },
    merge = { "up" },
    pad = { 1 },
    paste = { moongrid.grid "9 0", 2, 2 },
    rotate = { -1 },
    shift_along = { moongrid.ring(1, 1, 3, 4), 2 },
    slide = { "down", { prefer = "right" } },
    swap = { 1, 1, 3, 4 },
    transpose = {},
  }
end

return moongrid.rule {
  params = { rows = 0, cols = 0 },
  setup = function(board, sim)
    if sim.params.rows == 0 then return end
    board:assign(moongrid.grid(sim.params.rows, sim.params.cols))
    board:fill_random { 0, 1, 2, 3 }
  end,
  answer = function(board)
    local lines = { { "groups", board:group_count(), board:tally()[2], board:eq(3):bounds() } }
    for name, grid in pairs(queries(board)) do
      table.insert(lines, { name, checksum(grid) })
    end
    for name, arguments in pairs(verbs(board)) do
      local copy = board:copy()
      copy[name](copy, table.unpack(arguments))
      table.insert(lines, { name, checksum(copy) })
    end
    return lines
  end,
}
