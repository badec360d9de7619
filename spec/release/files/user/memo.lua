-- Memo tables of numbers and of masks, which fill as the rule runs.
local moongrid = require "moongrid"

local lengths, columns = { [1] = 0 }, {}

local function collatz(n)
  lengths[n] = lengths[n] or 1 + collatz(n % 2 == 0 and n // 2 or 3 * n + 1)
  return lengths[n]
end

local function first_column(board)
  local key = board:rows() .. "x" .. board:cols()
  columns[key] = columns[key] or board:col(1)
  return columns[key]
end

return moongrid.rule {
  header = { "rows", "cols", "steps" },
  wrap = "horizontal",
  step = function(board)
    board:fill(first_column(board), board:mapped(function(n) return collatz(n + 1) % 10 end))
    board:shift "right"
  end,
}
