-- Worked examples of the primitives, and their edge cases, for LuaUnit. The property tests in
-- spec/grid cover them at large.
local helper = require "moongrid.luaunit"
local luaunit = require "luaunit"
local moongrid = require "moongrid"

local grid, mask, same = moongrid.grid, moongrid.mask, helper.assertBoard
local fails = luaunit.assertErrorMsgContains

local values = {}

function values.testQueriesNeverAlias()
  local board = grid "1 0 1"
  local ones, copy = board:eq(1), board:copy()
  board:clear(ones)
  same(ones, "#.#")
  same(copy, "1 0 1")
  ones:set(1, 2, true)
  same(board, "0 0 0")
end

function values.testAGridGrowsAndShrinksWithItsValues()
  local board = grid "0 1"
  board:add(-2147483648)
  same(board, "-2147483648 -2147483647")
  board:add(2147483647)
  same(board, "-1 0")
  luaunit.assertTrue(board == grid "-1 0")
end

function values.testAFailedVerbChangesNothing()
  local board, layer = grid "1073741824 1073741824 5", grid "1 2 3"
  fails("overflow", board.add, board, board)
  fails("overflow", board.merge, board, "left", { carry = layer })
  fails("sizes differ", board.shift, board, "left", { carry = { layer, grid(2, 2) } })
  same(board, "1073741824 1073741824 5")
  same(layer, "1 2 3")
end

function values.testASumMayPassThroughWhatACellCannotHold()
  same(
    grid("2147483647 0 2147483647\n0 -2147483647 0")
      :neighbour_sum({ "left", "right", "up" })
      :cropped(1, 2, 1, 1),
    "2147483647"
  )
  luaunit.assertEquals(grid(4, 4, 2147483647):sum(), 16 * 2147483647)
end

function values.testAMaskStaysAMask()
  local cells = mask "#."
  luaunit.assertEquals({ cells:get(1, 1), cells:get(1, 2) }, { true, false })
  fails("from 0 to 1", cells.fill, cells, cells, 2)
  fails("holds no numbers", cells.add, cells, 1)
  luaunit.assertEquals(
    { moongrid.kind(cells:rotated()), moongrid.kind(cells + 0) },
    { "mask", "grid" }
  )
end

function values.testSizeLimits()
  luaunit.assertEquals({ grid(1, 1048576):size() }, { 1, 1048576 })
  fails("1048576", grid, 1, 1048577)
  fails("1073741824 cells", grid, 32768, 32769)
  fails("1048576", grid, math.maxinteger, math.maxinteger)
  fails("row 2 has 1 cells where 2", grid, { { 1, 2 }, { 3 } })
end

local neighbours = {}

function neighbours.testNamesForOneShape()
  local centre = grid(5, 5):cell(3, 3)
  same(centre:neighbors("moore", 2), centre:neighbours "square:2")
  same(centre:neighbours("von_neumann", 2), centre:neighbours { "diamond", radius = 2 })
  same(centre:neighbours { "north", "south", "west", "east" }, centre:neighbours "cross")
  helper.assertNotBoard(centre:neighbours("cross", 2), centre:neighbours("diamond", 2))
end

function neighbours.testALopsidedShapeLeadsFromTheMask()
  same(mask("#.."):neighbour_count { { 0, 1 }, { 0, 1 }, { row = 0, col = 2 } }, "0 2 1")
end

function neighbours.testNothingCrossesAClosedEdge()
  same(mask("..#\n..."):neighbours "square", ".#.\n.##")
end

function neighbours.testARayOnATorusEnds() same(mask("#.."):wrapped(true):rays "right", "###") end

local matching = {}

function matching.testSquaresOverlap() same(grid("AAAB\nAAAB", ".AB"):blocks(2, 2), "###.\n###.") end

function matching.testEmptyCellsNeverMatch()
  local empty = grid(3, 3)
  luaunit.assertEquals(
    { empty:blocks(2):any(), empty:runs(2):any(), empty:group_count() },
    { false, false, 0 }
  )
end

function matching.testAWildcardJoinsEveryGroupThatReachesIt()
  local board = grid "1 9 2 2\n0 1 0 0"
  same(board:group_sizes { wild = board:eq(9) }, "3 3 3 3\n0 3 0 0")
end

local gravity = {}

function gravity.testFourDirections()
  for direction, expected in pairs {
    up = "1 2\n0 0",
    down = "0 0\n1 2",
    left = "1 0\n2 0",
    right = "0 1\n0 2",
  } do
    local board = grid "1 0\n0 2"
    board:gravity(direction)
    same(board, expected)
  end
end

function gravity.testMergeOnce()
  local board = grid "2 2 4 0\n2 2 2 0\n2 2 2 2"
  same(board:merge "left", "#...\n#...\n##..")
  same(board, "4 4 0 0\n4 2 0 0\n4 4 0 0")
end

function gravity.testInterlockedGroupsFallTogether()
  local board = grid "1 1 0\n1 2 2\n1 1 2\n0 2 2\n0 0 0"
  board:drop_groups "down"
  same(board, "0 0 0\n1 1 0\n1 2 2\n1 1 2\n0 2 2")
end

function gravity.testGroupsHoldTogetherByAnotherGrid()
  local board = grid "1 2 3\n0 0 0\n4 0 0"
  board:drop_groups("down", { by = grid "1 1 0\n0 0 0\n0 0 0" })
  same(board, "0 0 0\n1 2 0\n4 0 3")
end

function gravity.testSlidingNeedsASideAcrossTheFall()
  local board = grid "1\n0"
  fails("across the fall", board.slide, board, "down", { prefer = "up" })
end

local runner = luaunit.LuaUnit.new()
runner:setOutputType "tap"
os.exit(runner:runSuiteByInstances {
  { "values", values },
  { "neighbours", neighbours },
  { "matching", matching },
  { "gravity", gravity },
  { "scenarios", helper.scenarios "spec/scenarios/tiles.scenario.lua" },
})
