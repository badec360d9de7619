-- Property checks inside a user's own Busted and LuaUnit.
local shell = require "spec.support.shell"

local FRAMEWORKS = {
  {
    name = "Busted",
    command = shell.lua .. ' "$(command -v busted)" -o plainTerminal t.lua',
    form = 'require "moongrid.busted"; local check, equal, skip = '
      .. "assert.property, assert.equal; "
      .. 'it("t", function() skip = pending; %s\nend)',
  },
  {
    name = "LuaUnit",
    command = shell.lua .. " t.lua -v",
    form = 'local lu = require "luaunit"; local check, equal, skip = '
      .. 'require("moongrid.luaunit").assertProperty, lu.assertEquals, lu.skip; '
      .. "function TestIt() %s\nend os.exit(lu.LuaUnit.run())",
  },
}

-- A tile that falls on one of its own kind is lost, but only above a third.
local LOSSY = [[
symbols = ".AB",
step = function(board)
  board:gravity "down"
  board:clear(board:eq(2) & board:eq(2):shifted "up" & board:eq(1):shifted("up", 2))
end]]

local KEEPS_TILES = "function(before, after) return before.board:count() == after.board:count() end"

for _, framework in ipairs(FRAMEWORKS) do
  describe("a property check in " .. framework.name, function()
    local here = shell.scratch(before_each, after_each)

    local function run(code)
      here:write("t.lua", 'local moongrid = require "moongrid"; ' .. framework.form:format(code))
      local status, out, err = here:run(framework.command)
      return status == 0, out .. err
    end

    local function passes(code)
      local ok, out = run(code)
      assert(ok, out)
      return out
    end

    local function fails(code, ...)
      local ok, out = run(code)
      assert(not ok, out)
      for _, part in ipairs { ... } do
        assert.matches(part, out, 1, true)
      end
      assert.not_matches("luassert", out)
      assert.not_matches("\n%[moongrid%]", out)
      return out
    end

    local function report_in(out) return assert(out:match "the property fails.*seed = %-?%d+", out) end

    it("passes what holds, whether it returns true or asserts", function()
      passes(("check('tilt', %s)"):format(KEEPS_TILES))
      passes "check('tilt', function(b, a) equal(b.board:count(), a.board:count()) end)"
      passes "check(moongrid.load 'tilt', function(b, a) assert(b.board:sum() == a.board:sum()) end)"
    end)

    it("shrinks a failure to the least board, as a failure and not an error", function()
      here:rule(LOSSY)
      local shrunk = "shrunk to this\nboard:\n  B\n  B\n  A\nat the end:\n  .\n  B\n  A\n"
      local out = fails(("check('r.lua', %s)"):format(KEEPS_TILES), shrunk, "gave false.")
      assert.matches("1 failure", out)
      out = fails("check('r.lua', function(b, a)\nequal(b.board:sum(), a.board:sum()) end)", shrunk)
      assert.matches("\nt.lua:2: [Ee]xpected", out)
      assert.matches("1 failure", out)
      fails("check('r.lua', function() return false, 'why' end)", "gave false: why")
    end)

    it("reports the same each time, and tries other cases with another seed", function()
      here:rule(LOSSY)
      local code = ("check('r.lua', %s, { seed = %%d })"):format(KEEPS_TILES)
      local first = report_in(fails(code:format(0)))
      assert.equal(first, report_in(fails(code:format(0))))
      assert.not_equal(first:match "case %d+", fails(code:format(9), "seed 9"):match "case %d+")
    end)

    it("prints options that try the same case again, here and as a scenario", function()
      for _, case in ipairs {
        { "2048", "a.counters.score < 20", "params = { spawn = true }, size = '3x3'," },
        { "sokoban", "a.counters.pushes < 2", "max_moves = 20," },
        { "bomberman", "a.steps < 5 or a.board:count() ~= 2", "" },
        { "match3", "a.turns < 2", "params = { colours = 4 }," },
        { "life", "a.board:count() ~= 4", "" },
      } do
        local rule, holds, given = table.unpack(case)
        local code = ("check('%s', function(_, a) return %s end, { %s %%s })"):format(
          rule,
          holds,
          given
        )
        local shown, options = fails(code:format ""):match "(\nboard:.-)To try only[^\n]*\n([^\n]*)"
        fails(code:format(options), "fails on this case" .. shown)
        local result = shown:match "\nboard:.-\n%a[^\n]*:\n(.-)\nThe":gsub("%f[^\n%z]  ", "")
        local scenario = "scenario { rule = '%s', %s, params = %s, expect = { board = %q } }"
        here:write("s.scenario.lua", scenario:format(rule, options, given:match "%b{}", result))
        here:output "moongrid batch s.scenario.lua"
      end
    end)

    it("shrinks moves, and the rows and columns before the cells that they name", function()
      here:rule [[symbols = ".o",
        generate = function(board) board:fill_random { 0, 1 } end,
        moves = function(board) return board:eq(0) end,
        move = function(board, _, cell) board:set(cell[1], cell[2], 1) end]]
      local code = [[local armed
        check("r.lua", function(_, after, case)
          local last = case.moves[#case.moves]
          armed = armed or last and last[1] > 4 and last[2] > 4
          return not (armed and last)
        end)]]
      fails(code, 'board = { "." }, moves = "1 1", seed')
    end)

    it("takes detours out of a game", function()
      local code = "check('sokoban', function(_, a) return a.outcome ~= 'won' end, { %s })"
      for seed = 1, 5 do
        local options = "board = '@   $.', max_moves = 60, seed = " .. seed
        fails(code:format(options), 'moves = "right,right,right,right",')
      end
    end)

    it("keeps to the way in which it first failed", function()
      local code = "check('tilt', function(b)\n"
        .. "if b.board:rows() > 2 then equal(1, 2) end\n"
        .. "return not armed or b.board:get(9, 9) end)"
      code = code:gsub("then equal", "then armed = true; equal")
      fails("local armed; " .. code, "board:\n  .\n  .\n  .\nat", "\nt.lua:2: ")
    end)

    it("shrinks a fault in the rule, in any hook, and a turn that never ends", function()
      local code = "check('r.lua', function() return true end)"
      here:rule "step = function(board) if board:eq(2):count() > 1 then error 'two' end end"
      fails(code, "The rule fails: r.lua:3: two (in step 1)")
      here:rule [[move = function(board) board:add(1) end,
        moves = function(_, sim) return sim.turns < 2 and { "go" } or error "late" end]]
      fails(code, "r.lua:4: late", '" }, moves = "go,go"')
      here:rule "moves = { 'go' }, move = function() end, step = function(board) board:add(1) end"
      fails(code, "has not settled after 1000 steps", '" }, moves = "go",')
    end)

    it("fails if the rule refuses a move that it lists", function()
      here:rule [[moves = function() return { "go" } end,
        move = function(board) return board:rows() < 3, "too tall" end]]
      fails("check('r.lua', function() return true end)", "its own legal moves", "too tall")
    end)

    it("does not pass if it checks nothing", function()
      fails(
        "check('tilt', function() end)",
        "t.lua:1: the property was checked on 0 of 2000",
        "nothing"
      )
      fails("check('tilt', function(_, _, case) case:run() end)", "checked on 0 of")
      fails("check('tilt', function() end, { board = 'O' })", "checked on 0 of 1 cases")
      fails("check('tilt', function(b, a) return a.board:eq(b.board) end)", "gave a mask")
      fails("check('tilt', function(b) return b.board:count() end)", "must give true or false")
      here:rule "step = function() assert(true) end"
      fails("check('r.lua', function(_, _, case) case:run() end)", "checked on 0 of")
    end)

    it("does not pass if the rule refuses every board, or is never run", function()
      local code = "check('r.lua', function() return true end, { %s })"
      here:rule "setup = function() moongrid.refuse 'no' end, step = function() end"
      fails(code:format "", "refused 2000, the last since: no")
      here:rule "move = function() end"
      fails(code:format "", "no case took a step or made a move", "no 'moves' hook")
      passes(code:format "moves = {}")
      here:rule "move = function() return false end, moves = { 'go' }"
      fails(code:format "", "no move was legal")
    end)

    it(
      "counts only the cases that were checked",
      function()
        passes [[local checked, calls = 0, 0
        check("tilt", function(before)
          calls = calls + 1
          if before.board:rows() ~= 2 then return end
          checked = checked + 1
          return true
        end, { runs = 30 })
        equal(checked, 30)
        equal(calls > 30, true)]]
      end
    )

    it("keeps to its options", function()
      passes [[local function range(rule, options, measure)
          local least, most = math.huge, 0
          check(rule, function(...)
            least, most = math.min(least, measure(...)), math.max(most, measure(...))
            return true
          end, options)
          return least .. " to " .. most
        end
        local function cells(before) return before.board:rows() * 100 + before.board:cols() end
        equal(range("tilt", { size = "3x5" }, cells), "305 to 305")
        equal(range("tilt", { size = { 5, 3 } }, cells), "503 to 503")
        equal(range("bomberman", { max_steps = 3 }, function(_, a) return a.steps end), "1 to 3")
        equal(range("bomberman", { steps = "1e18" }, function(_, a) return a.steps // 10 ^ 17 // 1 | 0 end), "10 to 10")
        equal(range("2048", { board = "2 0", max_moves = 4 }, function(_, a) return a.turns end), "1 to 4")
        equal(range("2048", { moves = "left" }, function(_, a) return a.turns end), "1 to 1")
        equal(range("match3", { max_moves = 0 }, function(_, a) return a.turns end), "0 to 0")
        equal(range("tilt", { seed = 5, runs = 3 }, function(_, _, case) return case.seed end), "5 to 7")
        local function generate(board) board:set(1, 1, math.random(2)) end
        equal(range("tilt", { generate = generate }, function(b) return b.board:sum() end), "1 to 2")]]
      fails(
        "check('tilt', function() return false end, { size = '2x3', steps = 4 })",
        '{ "...", "..." }, steps = 4'
      )
      fails(
        "check('2048', function() return false end, { board = '2 0 4', max_moves = 9 })",
        '{ "2 0 4" }, moves = ""'
      )
    end)

    it("takes text from generate, and shrinks it if it is only a board", function()
      fails(
        [[check("sokoban", function(_, after) return not after.stopped or after.turns == 0 end,
          { generate = function() return "#####\n#@$.#\n#####" end })]],
        'board = { "@$." }, moves = "right"'
      )
      local code =
        "check('bomberman', function(_, a, case) return case.board or a.steps ~= 3 end, { %s })"
      local input = [[input = "1 2 3\nO.\n", seed = 0]]
      fails(code:format [[generate = function() return "1 2 3\nO.\n" end]], input)
      fails(code:format(input), "on this case\ninput:\n  1 2 3\n  O.\nat the end")
    end)

    it("turns a case's board, layers and moves together", function()
      passes [[for _, rule in ipairs { "sokoban", "2048" } do
          check(rule, function(_, after, case)
            equal(case:flipped("vertical"):run().board, after.board:flipped "vertical")
            equal(case:transposed():run().board, after.board:transposed())
            equal(case:rotated(-1):run().board, after.board:rotated(-1))
            equal(case:rotated():run().outcome, after.outcome)
          end, { runs = 100 })
        end
        check("match3", function(_, after, case)
          return case:flipped("horizontal"):run().board == after.board:flipped "horizontal"
        end, { max_moves = 3 })]]
      fails(
        "check('tilt', function(_, a, case) return case:rotated(2):run().board == a.board:rotated(2) end)",
        "gave false"
      )
    end)

    it(
      "makes related cases, whatever is done to what it is given",
      function()
        passes [[check("sokoban", function(before, after, case)
          case.board:clear(); case.layers.goals:clear(); case.moves[1] = "up"; before.board:clear()
          equal(tostring(case:sim()), "@$ .")
          equal(tostring(case:run()), tostring(after))
          equal(case:with({ moves = "right, right" }):run().outcome, "won")
          equal(case:with({ board = "@$." }):run().outcome, "won")
          equal(case:with({ layers = { goals = moongrid.grid "0 0 1 0" } }):run().outcome, "won")
          equal(tostring(case:with({ board = moongrid.grid "3 0 2 0" }):run()), " @$.")
          equal(case:with({ seed = 4 }).seed, 4)
        end, { board = "@$ .", moves = "right" })]]
      end
    )

    it("turns every spelling of a direction, and no other word", function()
      here:rule "move = function() end"
      passes [[check("r.lua", function(_, _, case)
          equal(table.concat(case:flipped("horizontal").moves, " "), "right NW ^ down_right D wait 3")
          equal(table.concat(case:flipped("vertical").moves, " "), "left SE v up_left U wait 3")
          equal(table.concat(case:transposed().moves, " "), "up SW < up_right R wait 3")
        end, { board = "1", moves = "left, NE, ^, down_left, D, wait, 3" })]]
    end)

    it("gives a check the same draws whenever it gets the same case", function()
      local code = [[check("tilt", function(before)
          local number = moongrid.grid(1, 1); number:fill_random(1000)
          return number:sum() < 990, number:sum()
        end, { %s })]]
      local drawn, options = fails(code:format ""):match "(false: %d+)\n[^\n]*\n([^\n]*)"
      fails(code:format(options), drawn)
    end)

    it("shows what the rule prints only when one case is tried", function()
      here:rule "step = function() print 'stepped' end"
      assert.not_matches("stepped", passes "check('r.lua', function() return true end)")
      assert.matches(
        "stepped",
        passes "check('r.lua', function() return true end, { board = '1' })"
      )
    end)

    it(
      "lets the framework skip the test",
      function()
        assert.matches("1 [ps][ek][ni][dp]", passes "check('tilt', function() skip 'later' end)")
      end
    )

    it(
      "leaves a debug hook in place, and hides no line from it",
      function()
        passes [[local lines = {}
        local function hook(_, line) lines[debug.getinfo(2, "S").short_src .. line] = true end
        debug.sethook(hook, "l")
        check("tilt", function(before)
          local board = before.board
          equal(board, board)
          board = nil
        end, { runs = 2 })
        equal(debug.gethook() == hook, true)
        debug.sethook()
        equal(lines["t.lua5"] and lines["t.lua7"], true)]]
      end
    )

    it("names a bad argument", function()
      for call, message in pairs {
        ["'tilt'"] = "expected a rule, a function and any options; the second is nil",
        ["7, print"] = "a rule, a rule's name or a path, not 7",
        ["'tlit', print"] = "tilt",
        ["'tilt', print, { board = 'x' }"] = "the board: line 1, column 1: the letter x is not a symbol",
        ["'tilt', function() error {} end"] = "t.lua:1: error: a table",
        ["'tilt', print, 3"] = "expected a table of options, got 3",
        ["'tilt', print, { run = 3 }"] = "unknown option 'run' (did you mean 'runs'?)",
        ["'tilt', print, { runs = 0 }"] = "'runs' must be an integer from 1, not 0",
        ["'tilt', print, { size = '3 by 4' }"] = "'size' is rows and columns",
        ["'tilt', print, { generate = 3 }"] = "generate",
        ["'tilt', print, { params = { x = 1 } }"] = "unknown parameter 'x'",
        ["'tilt', print, { max_moves = 3 }"] = "'max_moves' needs the rule's 'moves' hook",
        ["'2048', print, { max_moves = 3, steps = 1 }"] = "give steps or moves, not both",
        ["'tilt', print, { board = 'O', input = 'O' }"] = "'input' is the text of one case",
        ["'tilt', function(_, _, case) return case.bord end"] = "did you mean 'board'?",
        ["'tilt', function(_, _, case) case.steps = 1 end"] = "a case is read-only",
        ["'tilt', function(_, _, case) case:with { step = 1 } end"] = "did you mean 'steps'?",
        ["'tilt', function(_, _, case) case:flipped 'x' end"] = "unknown axis 'x'",
        ["'tilt', function(_, _, case) case.run() end"] = "with a colon",
      } do
        fails("check(" .. call .. ")", message)
      end
    end)
  end)
end

describe("assert.property", function()
  local here = shell.scratch(before_each, after_each)

  it("can be negated, and even then must check something", function()
    here:write(
      "t.lua",
      [[require "moongrid.busted"
      it("a", function() assert.is_not.property("tilt", function() return false end) end)
      it("b", function() assert.is_not.property("tilt", function() return true end) end)
      it("c", function() assert.is_not.property("tilt", function() end) end)
      it("d", function() assert.message("mine").property("tilt", function() return false end) end)]]
    )
    local _, out = here:run(FRAMEWORKS[1].command)
    assert.matches("1 success / 2 failures / 1 error", out, 1, true)
    assert.matches("t.lua:3: Expected the property to fail, and it holds.", out, 1, true)
    assert.matches("t.lua:4: the property was checked on 0", out, 1, true)
    assert.matches("t.lua:5: mine\nthe property fails", out, 1, true)
  end)
end)
