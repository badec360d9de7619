-- Works the HTML pages in headless Chromium, as a reader would.
local Browser = require "spec.browser.chromium"
local shell = require "spec.support.shell"

local DESKTOP, PHONE = 1100, 320
local BOMBS = "2 3 9\nO..\n...\n"
local ORANGE, EMPTY, WHITE = "230,159,0", "35,40,51", "255,255,255"

describe("in a browser", function()
  local browser
  setup(function()
    browser = Browser.start(shell.scratch(function(make) make() end, function() end))
  end)
  teardown(function()
    browser:stop()
    os.execute("rm -rf " .. shell.quoted(browser.folder.path))
  end)
  local here = shell.scratch(before_each, after_each)

  local function open(command, input, width)
    local _, notes = here:output("moongrid " .. command .. " -o page.html", input)
    browser:open(here.path .. "/page.html", width or DESKTOP)
    return notes
  end

  local function pixel(x, y)
    return browser:value(
      ("$('#board').getContext('2d').getImageData(%s, %s, 1, 1).data.slice(0, 3)"):format(x, y)
    )
  end

  local function scrub(frame)
    browser:value(
      ("Object.assign($('#scrubber'), { value: %d }).dispatchEvent(new Event('input'))"):format(
        frame
      )
    )
  end

  local function changed() return browser:text "#plots section:last-child h2 span" end

  local function width_of(selector)
    return tonumber(browser:value(("$('%s').offsetWidth"):format(selector)))
  end

  local function frame_count() return browser:value "$('#scrubber').max" + 1 end

  describe("a replay", function()
    it("steps, scrubs, plays, and describes its cells", function()
      open("run bomberman", BOMBS)
      browser:screenshot "replay"
      assert.not_matches(
        "https?://",
        (here:read("page.html"):gsub("http://www.w3.org/2000/svg", ""))
      )
      assert.same({ "step 0 of 9", "A cycle of period 4 from step 1", "false", ORANGE, EMPTY }, {
        browser:text "#step",
        browser:text "#cycle",
        browser:value "$('#band').hidden",
        pixel(8, 8),
        pixel(64, 8),
      })
      browser:press "ArrowRight"
      browser:value "$('#forward').click()"
      assert.same(
        { "step 2 of 9", "5", ORANGE, ORANGE, WHITE },
        { browser:text "#step", changed(), pixel(64, 8), pixel(1, 20), pixel(57, 20) }
      )
      browser:hover("#board", 0.5, 0.75)
      assert.equal("row 2, column 2: O, board = 3", browser:text "#hover")
      scrub(7)
      browser:press "ArrowLeft"
      assert.equal("step 6 of 9", browser:text "#step")
      browser:press " "
      browser:value "new Promise((go) => setInterval(() => $('#play').innerText === 'Play' && go(), 50))"
      assert.equal("step 9 of 9", browser:text "#step")
    end)

    it("plots its counters, and keeps a user's words as text", function()
      local name = "<img src=x onerror=document.title=1>{{DATA}}"
      here:write(
        name .. ".lua",
        [[return require("moongrid").rule {
        symbols = ".<&", counters = { "n" }, params = { word = "</script><b id=planted>" },
        step = function(_, sim) sim:count("n", (1 << 62) + 1); sim:stop "<!--<script><i id=planted>" end }]]
      )
      open("run " .. shell.quoted(name .. ".lua"), "<&")
      browser:press "End"
      assert.same(
        { name, "null", "<&", "4611686018427387905", "outcome: <!--<script><i id=planted>" },
        {
          browser:text "h1",
          browser:value "$('img, #planted')",
          browser:text "#legend",
          browser:text "#plots span",
          browser:text "#notes",
        }
      )
      assert.matches("'</script><b id=planted>'$", browser:text "#settings")
    end)

    it("holds a cycle once, and compares nothing across the gap", function()
      for _, steps in ipairs { "503", "1000000000000000003" } do
        assert.matches("repeats the cycle", open("run bomberman --steps " .. steps, BOMBS))
        assert.equal(7, frame_count())
        scrub(5)
        assert.equal("5", changed())
        browser:press "End"
        assert.same({ "not known", EMPTY }, { changed(), pixel(1, 20) })
      end
    end)

    it("holds the R-pentomino's whole run, and counts the cells that change", function()
      assert.equal("", open("run life --steps 1103", "b2o$2o$bo!"))
      assert.equal(1104, frame_count())
      assert.is_true(#here:read "page.html" < 1 << 20)
      for i, count in ipairs { "97", "72", "85", "62" } do
        scrub(199 + i)
        assert.equal(count, changed())
      end
      browser:press "End"
      browser:screenshot "life"
      browser:press("+", "+", "+")
      browser:screenshot "life-zoomed"
    end)

    it("lets a glider fly, and knows where it is after any time", function()
      open("run life --steps 200", "bo$2bo$3o!")
      assert.matches("^53 x 53 cells", browser:text "#settings")
      for step = 1, 200, 9 do
        scrub(step)
        assert.equal("4", changed())
      end
      browser:press "End"
      browser:hover("#board", 0.99, 0.99)
      assert.equal("row 53, column 53: O", browser:text "#hover")
      open("run life --steps 1e18", "bo$2bo$3o!")
      assert.is_true(frame_count() < 100)
      browser:press "End"
      browser:hover "#board"
      assert.matches(
        "^row 25000000000000000[123], column 25000000000000000[123]:",
        browser:text "#hover"
      )
    end)

    it("marks a small cell without hiding its colour", function()
      here:rule "step = function(board) board:set(1, 1, 1); board:set(1, 2, 2) end"
      for _, cols in ipairs { 200, 300 } do
        open("run r.lua --steps 1", ("0 "):rep(cols))
        local cell = width_of "#board" // cols
        assert.equal(cols == 200 and 3 or 2, cell)
        browser:press "End"
        for at = 0, cell - 1 do
          assert.matches("^23%d,17%d,5%d$", pixel(at, at)) -- a lighter orange
          assert.matches("^1[12]%d,19%d,23%d$", pixel(cell + at, at)) -- a lighter sky
        end
      end
    end)

    it("zooms, and still knows which cell is where", function()
      here:rule "step = function(board) board:set(51, 101, 1) end"
      open("run r.lua --steps 1", (("0 "):rep(201) .. "\n"):rep(101))
      local fitted = width_of "#world"
      browser:press("End", "+", "+")
      browser:value "$('#zoom-in').click()"
      assert.equal(8 * fitted, width_of "#world")
      browser:hover "#board"
      assert.equal("row 51, column 101: 1", browser:text "#hover")
      assert.equal(ORANGE, pixel("$('#board').width / 2 - 8", "$('#board').height / 2"))
      browser:press("-", "-", "-", "-")
      assert.same({ fitted, fitted }, { width_of "#world", width_of "#board" })
    end)

    it("leaves Space to the control that has the focus", function()
      open("run bomberman", BOMBS)
      for _, control in ipairs { "#highlight", "#forward" } do
        browser:value(("$('%s').focus()"):format(control))
        browser:press " "
      end
      assert.same(
        { "false", "step 1 of 9", "Play" },
        { browser:value "$('#highlight').checked", browser:text "#step", browser:text "#play" }
      )
      browser:value "($('#speed').value = 1, $('#play').focus())"
      browser:press " "
      assert.equal("Pause", browser:text "#play")
    end)

    it("shows a cell's value from the keyboard", function()
      open("run bomberman", BOMBS)
      browser:press "Tab"
      assert.matches("^row 1, column 1: O", browser:text "#hover")
      browser:press("ArrowRight", "ArrowDown", "ArrowDown")
      assert.matches("^row 2, column 2: %.", browser:text "#hover")
      browser:press(".", ".")
      assert.matches("^row 2, column 2: O", browser:text "#hover")
    end)

    it("is worked by taps on a phone", function()
      open("run bomberman", BOMBS, PHONE)
      assert.equal("320", browser:value "document.documentElement.scrollWidth")
      assert.is_true(width_of "#scrubber" >= 260)
      browser:tap("#scrubber", 0.66)
      browser:tap("#board", 0.9, 0.9)
      assert.equal("step 6 of 9", browser:text "#step")
      assert.matches("^row 2, column 3: O", browser:text "#hover")
      browser:screenshot "replay-phone"
    end)

    it("shows each turn's move", function()
      open("run 2048 --moves left,down", "0 2\n0 0")
      assert.equal("true", browser:value "$('#move').hidden")
      browser:press "ArrowRight"
      assert.equal("Played: left", browser:text "#move")
      browser:press "End"
      assert.equal("Played: down", browser:text "#move")
    end)
  end)

  describe("a sweep's report", function()
    local SWEEP = "sweep r.lua --runs 300 --set colours=4,5,6 --set 'label=<b id=planted>'"
    before_each(function() here:rule 'extends = "match3", params = { label = "" }' end)

    it("has a row and two plots for each combination, and labels their ranges", function()
      open(SWEEP)
      browser:screenshot "sweep"
      local function count(selector)
        return tonumber(
          browser:value(("$('section').querySelectorAll('%s').length"):format(selector))
        )
      end
      assert.same({ 6, 3, 0 }, { count "svg", count "circle", count "#planted" })
      assert.is_true(count "rect" > 20)
      assert.same(
        { "score", "colours=4 label=<b id=planted>" },
        { browser:text "h2", browser:text "[scope=row]" }
      )
      assert.matches("^mean and its 95%% interval\n[%d.]+\n[%d.]+$", browser:text "th:nth-child(3)")
      assert.matches("^number of runs at each value\n%d+\n%d+$", browser:text "th:nth-child(7)")
    end)

    it("names its settings", function()
      for _, flags in ipairs {
        "--runs 9 --size 5x6 --kinds 3 --seed 7 --steps 2 --shard 1/2",
        "--runs 9 --player greedy --goal score --budget 2",
      } do
        open("sweep r.lua " .. flags)
        for setting in flags:gmatch "%S+ %S+" do
          assert.matches(setting, browser:text "#settings", 1, true)
        end
      end
    end)

    it("names its level, and the parameters that it left alone", function()
      here:write("bombs.txt", "O..\n")
      open "sweep bomberman bombs.txt --no-header --steps 3 --runs 2 --set fuse=2,3"
      assert.equal(
        "Boards: bombs.txt, --no-header\n\nSettings: --runs 2, --seed 0, --steps 3\n\n\z
        Default parameters: blast='cross'",
        browser:text "#settings"
      )
    end)

    it("draws a pack's difficulty, with a line for each combination", function()
      here:rule [[params = { luck = 0 }, counters = { "score" }, moves = { "go" },
        move = function(board, sim)
          sim:count("score", board:sum())
          sim:stop(board:sum() <= sim.params.luck and "won" or "lost")
        end]]
      here:write("pack.txt", "; Low\n1\n\n; <b id=planted>\n2\n\n; High\n3\n")
      for _, width in ipairs { DESKTOP, PHONE } do
        open("sweep r.lua pack.txt --runs 50 --set luck=1,2", nil, width)
        local heights = browser:value [[[...$('.curve').querySelectorAll('circle')].map((dot) => {
          const plot = $('.curve > svg').getBoundingClientRect(), box = dot.getBoundingClientRect();
          return Math.round(100 * (plot.bottom - (box.top + box.bottom) / 2) / plot.height);
        })]]
        assert.equal("0,100,100,0,0,100", heights)
        assert.matches("luck=1.*luck=2", browser:text ".legend")
        assert.equal(
          "level 1, Low, luck=1: 0% (95%: 0% to 7.14%)",
          browser:value "$('.curve circle title').textContent"
        )
        assert.equal("mean score", browser:text ".curve + .curve h2")
        assert.equal("level 2, <b id=planted>, luck=1", browser:text "tr:nth-child(3) th")
        assert.equal("true", browser:value "document.documentElement.scrollWidth <= innerWidth")
      end
      open "sweep friends4-swap --runs 200 --set kinds=4,5"
      browser:screenshot "sweep-pack"
    end)

    it("keeps its rows' labels in view on a phone", function()
      open(SWEEP .. " --set target=60", nil, PHONE)
      local before = browser:point "[scope=row]"
      assert.is_true(
        tonumber(browser:value "($('.scroller').scrollLeft = 9999, $('.scroller').scrollLeft)")
          > 100
      )
      assert.equal(before, browser:point "[scope=row]")
      assert.equal("320", browser:value "document.documentElement.scrollWidth")
      browser:screenshot "sweep-phone"
    end)
  end)
end)
