-- Tiles that slide in the HTML replay. The page's clock is replaced by one that the test sets, so that
-- a slide can be stopped at any point.
local Browser = require "spec.browser.chromium"
local shell = require "spec.support.shell"

local CELL, HALF_WAY, OVER = 56, 125, 250
local EMPTY = "35,40,51"

describe("in a replay", function()
  local browser
  setup(function()
    browser = Browser.start(shell.scratch(function(make) make() end, function() end))
  end)
  teardown(function()
    browser:stop()
    os.execute("rm -rf " .. shell.quoted(browser.folder.path))
  end)
  local here = shell.scratch(before_each, after_each)

  local function open(command, input, motion)
    here:output("moongrid " .. command .. " -o page.html", input)
    local feature = '"features":[{"name":"prefers-reduced-motion","value":"%s"}]'
    browser:send("Emulation.setEmulatedMedia", feature:format(motion or "no-preference"))
    browser:open(here.path .. "/page.html", 1100)
    browser:value "(window.clock = 0, performance.now = () => window.clock, 0)"
    browser:value "$('#highlight').click()"
  end

  local function wait(milliseconds)
    browser:value("window.clock += " .. milliseconds)
    browser:value "new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))"
  end

  -- The colour just inside the corner of a tile that is at this row and column, whole or not.
  local function colour(row, col)
    local script = "$('#board').getContext('2d').getImageData(%s, %s, 1, 1).data.slice(0, 3)"
    return browser:value(script:format((col - 1) * CELL + 4, (row - 1) * CELL + 4))
  end

  local function row_of_five(row)
    local marks = {}
    for col = 1, 5 do
      marks[col] = colour(row, col) == EMPTY and "." or "#"
    end
    return table.concat(marks)
  end

  local FALLS = 'step = function(board) board:gravity "right" end'

  it("a tile slides to its new cell, and back", function()
    here:rule(FALLS)
    open("run r.lua", "1 0 0 0 0")
    for _, way in ipairs { { "ArrowRight", "#....", "....#" }, { "ArrowLeft", "....#", "#...." } } do
      browser:press(way[1])
      wait(0)
      assert.equal(way[2], row_of_five(1))
      wait(HALF_WAY)
      assert.equal("..#..", row_of_five(1))
      wait(OVER)
      assert.equal(way[3], row_of_five(1))
    end
  end)

  it("nothing slides for a reader who wants less motion, or in a jump", function()
    here:rule(FALLS)
    open("run r.lua", "1 0 0 0 0", "reduce")
    browser:press "ArrowRight"
    assert.equal("....#", row_of_five(1))
    open("run r.lua --steps 3", "1 0 0 0 0")
    browser:press("ArrowRight", "End")
    wait(HALF_WAY)
    assert.equal("....#", row_of_five(1))
  end)

  it("tiles that merge keep their colours until they meet", function()
    open("run 2048 --moves left", "0 0 2 0 2\n4 0 0 0 0\n0 8 0 16 0")
    local two, four = colour(1, 3), colour(2, 1)
    browser:press "ArrowRight"
    wait(HALF_WAY)
    browser:screenshot "slide-merge"
    assert.same({ ".##..", two, two }, { row_of_five(1), colour(1, 2), colour(1, 3) })
    wait(OVER)
    assert.same({ "#....", four }, { row_of_five(1), colour(1, 1) })
  end)

  it("removed tiles fade as others fall past them", function()
    open("run match3 --set colours=4", "1 2 3 4\n2 3 4 1\n3 1 1 1\n4 2 2 2\n1 3 4 3")
    local falling, removed = colour(2, 2), colour(4, 2)
    browser:press "ArrowRight"
    wait(HALF_WAY)
    browser:screenshot "slide-cascade"
    assert.equal(falling, colour(3, 2))
    assert.is_true(colour(4, 2) ~= removed and colour(4, 2) ~= EMPTY)
  end)

  it("tiles slide under a view only if it shows them where they are", function()
    here:rule(FALLS .. ', view = function(board) return board:flipped "vertical" end')
    open("run r.lua", "1 0 0 0 0\n0 0 0 0 0")
    browser:press "ArrowRight"
    assert.same({ ".....", "....#" }, { row_of_five(1), row_of_five(2) })
    here:rule(FALLS .. ", view = function(board) return board:row(2):choose(7, board) end")
    open("run r.lua", "1 0 0 0 0\n0 0 0 0 0")
    browser:press "ArrowRight"
    wait(HALF_WAY)
    assert.same({ "..#..", "#####" }, { row_of_five(1), row_of_five(2) })
  end)

  it("a long run on a large board stops sliding, and says so", function()
    here:rule 'wrap = "both", step = function(board) board:shift "right" end'
    open("run r.lua --steps 12", (("1 2 "):rep(75) .. "\n"):rep(150))
    assert.equal("tiles do not slide from step 6 on", browser:text "#notes")
    assert.equal("1,2,3,4,5", browser:value "frames.filter((f) => f.slides).map((f) => f.step)")
  end)

  it("a tile slides by its place in the picture, where the board has grown", function()
    here:rule [[step = function(board, sim)
      board:pad(1); sim:move_origin(-1, -1); board:shift("right", 2)
    end]]
    open("run r.lua --steps 1", "1 0 0")
    browser:press "ArrowRight"
    wait(HALF_WAY)
    assert.equal("..#..", row_of_five(2))
  end)
end)
