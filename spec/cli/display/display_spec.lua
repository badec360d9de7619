local shell = require "spec.support.shell"

describe("seeing a run", function()
  local here = shell.scratch(before_each, after_each)
  local BOMBS = "1 3 6\nO..\n"

  describe("--trace", function()
    it("shows every step, and leaves the answer alone", function()
      local out, trace = here:output("moongrid run bomberman --trace --steps 100", BOMBS)
      assert.equal("OOO\n", out)
      assert.equal(101, select(2, trace:gsub("step %d+\n[.O]+\n", "")))
    end)

    it(
      "says what it skips",
      function()
        assert.matches(
          "steps 10%d%d to %d+ repeat",
          select(2, here:output("moongrid run bomberman --trace --steps 1e18", BOMBS))
        )
      end
    )

    it("shows moves, and cells that have no symbol", function()
      here:rule 'symbols = { ["."] = 0, X = 5 }, move = function(board, _, n) board:set(1, 2, n) end'
      assert.matches(
        'move 1, step 0  played="12"\n X 12\n\nmove 2, step 0  played="5"\nXX\n',
        select(2, here:output("moongrid run r.lua --trace --moves 12,5", "X."))
      )
    end)

    it("is not disturbed by a view that draws, counts or changes the board", function()
      here:rule [[counters = { "n" }, step = function(board) board:add(math.random(9)) end,
        view = function(board, sim) board:add(math.random(9)); sim:count "n"; return board end]]
      local command = "moongrid run r.lua --steps 9 --print n --print board"
      assert.equal(here:output(command, "0"), (here:output(command .. " --trace", "0")))
    end)

    it("shows the board itself where the view fails", function()
      here:rule "step = function(board) board:add(1) end, view = function(board) return 10 // (board % 2) end"
      assert.same(
        { "10\n", "step 0\n0\n\nstep 1\n10\n\n" },
        { here:output("moongrid run r.lua --steps 1 --trace", "0") }
      )
    end)

    it("shows a verb's layers, and verbs on other grids", function()
      here:rule [[layers = { "marks" }, setup = function(_, sim) sim.layers.marks:set(1, 1, 7) end,
        step = function(board, sim)
          board:copy():clear(board:eq(9))
          return board:shift("right", { carry = sim.layers })
        end]]
      local _, trace = here:output("moongrid run r.lua --trace-verbs --steps 1", "1 0")
      assert.matches("r.lua:3: [^\n]*\n    set changed marks, 1 cell: %(1,1%) 0>7", trace)
      assert.matches("r.lua:5: [^\n]*\n    clear changed nothing", trace)
      assert.matches(
        "r.lua:6: return board:shift[^\n]*\n    shift changed board, 2 cells[^\n]*\n    shift changed marks",
        trace
      )
    end)
  end)

  describe("--json", function()
    it("gives a line for each case", function()
      local reader =
        [[python3 -c 'import json, sys; print([(r["answer"], r["board"], r["counters"], r["steps"], r["cycle"])
        for r in map(json.loads, sys.stdin)])']]
      local out = here:output("moongrid run friends4 --json | " .. reader, "2 2\nAA\nAA\n1 1\nB")
      assert.equal(
        "[(4, ['..', '..'], {'removed': 4}, 2, None), (0, ['B'], {'removed': 0}, 1, None)]\n",
        out
      )
    end)

    it("gives the cycle, with or without skipping", function()
      here:rule "step = function(board) board:fill(board:sum() < 12 and board + 1 or 8) end"
      for _, flags in ipairs { "--steps 1e18", "--steps 60 --no-skip" } do
        assert.matches(
          '"board":%[%[10%]%],"counters":{},"cycle":{"period":5,"start":8}',
          (here:output("moongrid run r.lua --json " .. flags, "0"))
        )
      end
    end)
  end)

  describe("vars", function()
    local function json_of(setup)
      here:rule(
        "step = function() end, setup = function(board, sim) local vars = sim.vars; "
          .. setup
          .. " end"
      )
      return (
        here
          :output(
            "moongrid run r.lua --json | tee out | python3 -m json.tool >&2 && cat out",
            "1 0"
          )
          :match '"vars":(.*)}\n'
      )
    end

    for setup, json in pairs {
      [""] = "{}",
      ["vars.a = { 1, 2.5, { b = 'x' }, {} }; vars.on = false"] = '{"a":[1,2.5,{"b":"x"},[]],"on":false}',
      ["vars.grid, vars.mask = board * 7, board:eq(0)"] = '{"grid":[[7,0]],"mask":[[0,1]]}',
      ["vars.n = { 0 / 0, 1 / 0, -1 / 0, math.maxinteger }"] = '{"n":["(nan)","(inf)","(-inf)",9223372036854775807]}',
      ["vars.a = { print, sim, coroutine.create(print) }"] = '{"a":["(function)","(sim)","(thread)"]}',
      ["vars[1] = { [5] = 1, ['5'] = 2, [true] = 3 }"] = '{"[1]":{"5":2,"[5]":1,"[true]":3}}',
      ["vars[{}], vars[{}] = 5, 4"] = '{"[(table)]":4,"[(table)] 2":5}',
      ["vars.a = { all = vars }; vars.a.me = vars.a"] = '{"a":{"all":"(same as vars)","me":"(same as vars.a)"}}',
      ["vars.a = { 1 }; vars.b = vars.a"] = '{"a":[1],"b":[1]}',
      ["vars.a = setmetatable({ 1 }, { __index = error, __pairs = error, __len = error })"] = '{"a":[1]}',
    } do
      it("are in --json as " .. json, function() assert.equal(json, json_of(setup)) end)
    end

    it("stay small in --json, however deep and shared they are", function()
      local json = json_of "for _ = 1, 1000 do vars.a = { vars.a or 0, vars.a or 0 } end"
      assert.matches('[["(table of 2)","(same as vars.a[1][1]', json, 1, true)
    end)

    it("are in a trace, with large ones given by their size", function()
      here:rule [[vars = { lives = 3, map = moongrid.grid(20, 20), log = { ("x"):rep(101):byte(1, -1) } },
        step = function(_, sim) sim.vars.lives = sim.vars.lives - 1 end]]
      local line =
        'step %d  vars={"lives":%d,"log":"(table of 101)","map":"(grid of 20x20)"}\n0\n\n'
      assert.equal(
        line:format(0, 3) .. line:format(1, 2),
        select(2, here:output("moongrid run r.lua --steps 1 --trace", "0"))
      )
    end)
  end)

  describe("pictures", function()
    -- The colour at a pixel, as an independent decoder sees it.
    local function pixel(decoder, x, y)
      return (
        here:output(
          ("%s | pamcut %d %d 1 1 | ppmtoppm | tail -c 3 | od -An -tx1 | tr -d ' \\n'"):format(
            decoder,
            x,
            y
          )
        )
      )
    end

    it("draw the last board in the rule's colours, or the palette's", function()
      here:rule 'symbols = ".AB", colours = { B = "#123456" }, step = function(board) board:gravity "right" end'
      assert.equal(".AB\n", (here:output("moongrid run r.lua -o board.png", "AB.")))
      assert.matches("72 by 24", (here:output "pngtopnm board.png | pamfile"))
      assert.same({ "232833", "e69f00", "123456" }, {
        pixel("pngtopnm board.png", 5, 5),
        pixel("pngtopnm board.png", 30, 5),
        pixel("pngtopnm board.png", 55, 5),
      })
    end)

    local function colours_of(rule, board)
      here:rule(rule .. ", step = function() end")
      here:output("moongrid run r.lua -o board.png", board)
      local colours = {}
      for col = 1, #board do
        colours[col] = pixel("pngtopnm board.png", 24 * col - 12, 5)
      end
      return table.concat(colours, " ")
    end

    it("colour a table of symbols by their values, as they do a string", function()
      assert.equal(
        "232833 e69f00 56b4e9",
        colours_of('symbols = { ["-"] = 0, ["#"] = 1, ["!"] = 2 }', "-#!")
      )
      assert.equal("232833 e69f00 56b4e9", colours_of('symbols = "-#!"', "-#!"))
    end)

    it("keep symbols apart whose values, or chosen colours, would give them one colour", function()
      local goal =
        'layers = { "goal" }, symbols = { ["-"] = 0, ["."] = { goal = 1 }, A = 1, B = 12 }'
      assert.equal("232833 56b4e9 e69f00 009e73", colours_of(goal, "-.AB"))
      assert.equal(
        "232833 56b4e9 e69f00",
        colours_of('symbols = ".#O", colours = { O = "orange" }', ".#O")
      )
    end)

    it("animate each step", function()
      here:output("moongrid run bomberman -o run.gif", BOMBS)
      assert.equal("7\n", (here:output "giftopnm -image=all run.gif | pamfile -allimages | wc -l"))
      assert.same(
        { "e69f00", "232833" },
        { pixel("giftopnm -image=3 run.gif", 30, 5), pixel("giftopnm -image=4 run.gif", 30, 5) }
      )
    end)

    it("place each frame at its origin, so that a glider flies", function()
      here:output("moongrid run life --steps 8 -o run.gif", "bo$2bo$3o!")
      local function cell(step, row, col)
        return pixel(("giftopnm -image=%d run.gif"):format(step + 1), 24 * col - 12, 24 * row - 12)
      end
      assert.same({ "e69f00", "232833" }, { cell(0, 3, 3), cell(0, 5, 5) })
      assert.same({ "232833", "e69f00" }, { cell(8, 3, 3), cell(8, 5, 5) })
    end)

    it("have the same origin whether or not time is skipped", function()
      here:rule [[phases = 3, step = function(_, sim) sim:move_origin(sim.phase, -1) end,
        view = function(board, sim) sim:move_origin(7, 0); return board end]]
      for _, flags in ipairs { "", " --no-skip", " --no-compile" } do
        here:output("moongrid run r.lua --steps 30001 -o run.html" .. flags, "1")
        assert.matches('"origin":["60008","-30001"],"step":"30001"', here:read "run.html", 1, true)
      end
    end)

    it("centre a growing board, unless the rule has an origin", function()
      for call, corner in pairs { [""] = "232833", ["sim:move_origin(0, 0)"] = "e69f00" } do
        here:rule("step = function(board, sim) board:pad(1); " .. call .. " end")
        here:output("moongrid run r.lua --steps 1 -o run.gif", "1")
        assert.equal(corner, pixel("giftopnm run.gif", 5, 5))
      end
    end)

    it("are bounded, and say what they leave out", function()
      local _, note = here:output("moongrid run bomberman --steps 1e18 -o run.gif", BOMBS)
      assert.equal(
        "run.gif: what lies between step 5 and step 1000000000000000000 repeats the cycle, and is left out\n",
        note
      )
      here:rule "step = function(board) board:add(1) end"
      _, note = here:output("moongrid run r.lua --steps 5000 -o run.gif", "0")
      assert.equal("run.gif: what lies between step 1199 and step 5000 is left out\n", note)
      _, note = here:output(
        "moongrid run r.lua --steps 100 -o run.html",
        (("0 "):rep(1100) .. "\n"):rep(100)
      )
      assert.matches("is left out\n.*the board is 100x1100, and only its first 1024", note)
      assert.is_true(#here:read "run.html" < 10 << 20)
    end)

    it("show a run that fails as far as it got", function()
      here:rule 'step = function(board) board:add(1); assert(board:sum() < 3, "too hot") end'
      here:fails(3, "moongrid run r.lua -o run.html", "0", "too hot")
      assert.matches('"title":"step 2".*too hot', here:read "run.html")
      here:fails(2, "moongrid run 2048 --moves left,left -o run.html", "2 2", "illegal")
      assert.matches('"title":"move 1, step 0".*illegal', here:read "run.html")
    end)

    it("leave an old file alone when they cannot be made", function()
      here:write("run.gif", "old")
      here:fails(2, "moongrid run bomberman -o run.gif", "1 1 1\n?")
      here:fails(
        2,
        "ulimit -f 1; moongrid run bomberman --steps 100 -o run.gif",
        BOMBS,
        "cannot write"
      )
      assert.same({ "old", "run.gif\n" }, { here:read "run.gif", (here:output "ls") })
    end)

    it("include the README's, which the docs' command makes", function()
      here:output((shell.read("docs/seeing.md"):match "%$ (yes [^\n]*)"))
      assert.equal(
        here:output "giftopnm -image=all match3.gif | cksum",
        (here:output("giftopnm -image=all " .. shell.root .. "/docs/match3.gif | cksum"))
      )
    end)
  end)
end)
