local shell = require "spec.support.shell"

local here = shell.scratch(before_each, after_each)

-- Fills the first `count` cells of a board, or a random share of them, from each list of choices.
-- The draw after each fill shows where the generator stopped.
local RULE = [[
  params = { rows = 1, cols = 1, count = 0, share = 1.0 },
  answer = function(_, sim)
    local p, results = sim.params, {}
    local board = moongrid.grid(p.rows, p.cols)
    local place = board:row_numbers() * p.cols + board:col_numbers() - p.cols
    local cells = place:le(p.count):sample(p.share)
    local choices = {
      { 1 }, { 2 }, { 5 }, { 129 }, { 256 }, { 257 }, { { 0, 0, 0 } }, { { -7, 2147483647, 0 } },
      { { 1, 2, 3 }, { 5, 0, 2 } },
    }
    for i, arguments in ipairs(choices) do
      board:fill_random(cells, table.unpack(arguments))
      local by_place = (board % 1009 * place):sum()
      results[i] = ("%d %d %d"):format(board:sum(), by_place, math.random(1 << 30))
    end
    return table.concat(results, "\n")
  end]]

local function compare(rows, cols, count, share)
  local form =
    "moongrid run r.lua --seed %d --set rows=%d --set cols=%d --set count=%d --set share=%s"
  local command = form:format(count, rows, cols, count, share)
  assert.equal(here:output("MOONGRID_DISABLE=draws " .. command, "0"), (here:output(command, "0")))
end

describe("fill_random in bulk draws what it would cell by cell", function()
  before_each(function() here:rule(RULE) end)

  it("on either side of a whole batch, for each width of vector", function()
    for _, batch in ipairs { 8192, 16384, 32768 } do
      for count = batch - 1, batch + 1 do
        compare(batch // 128 + 1, 128, count, "1.0")
      end
    end
  end)

  it("over several batches, in rows that end within a word", function()
    compare(350, 333, 350 * 333, "1.0")
    compare(4000, 30, 4000 * 30, "1.0")
  end)

  it("in masks of any density", function()
    for _, share in ipairs { "0.05", "0.2", "0.6", "0.99" } do
      compare(17, 17, 17 * 17, share)
      compare(300, 300, 300 * 300, share)
    end
  end)
end)
