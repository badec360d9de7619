local shell = require "spec.support.shell"

describe("the command line", function()
  local here = shell.scratch(before_each, after_each)
  local SQUARE = "2 2\nAA\nAA\n"

  it("takes --level from the rule's own pack if there is no input", function()
    local first = here:output("moongrid run sokoban --level 1", "")
    assert.matches("^[ #]+\n.*[@+]", first)
    assert.not_equal(first, (here:output("moongrid run sokoban --level 2", "\n")))
    assert.equal("#@$.#\n", (here:output("moongrid run sokoban --level 1", "#@$.#\n")))
    here:fails(2, "moongrid run sokoban - --level 1", "", "standard input")
    here:fails(2, "moongrid run sokoban", "", "standard input")
  end)

  it("has help and a version", function()
    assert.matches("moongrid run RULE", (here:output "moongrid --help"))
    assert.matches("%-%-no%-skip", (here:output "moongrid run --help"))
    assert.matches(
      "^moongrid %d+%.%d+%.%d+ .*portable",
      (here:output "MOONGRID_SIMD=portable moongrid --version")
    )
    here:fails(2, "MOONGRID_SIMD=mmx moongrid --version", "", "MOONGRID_SIMD=mmx")
  end)

  for command, says in pairs {
    [""] = "no command",
    ["rnu"] = "did you mean 'run'",
    ["run"] = "takes a rule",
    ["run frends4"] = "did you mean 'friends4'",
    ["run missing.lua"] = "cannot read missing.lua",
    ["run friends4 missing.txt"] = "cannot read missing.txt",
    ["run friends4 ."] = "Is a directory",
    ["run friends4 --step 3"] = "did you mean '--steps'",
    ["run friends4 --steps"] = "--steps needs a value",
    ["run friends4 --steps -1"] = "step count",
    ["run friends4 --set size"] = "KEY=VALUE",
    ["run friends4 --set size=big"] = "takes a number",
    ["run bomberman --set fuze=5"] = "choose from blast, fuse",
    ["run friends4 --print remove"] = "did you mean 'removed'",
    ["run friends4 --moves left"] = "takes no moves",
    ["run friends4 --max-memory lots"] = "such as 512M",
    ["run friends4 --json --print board"] = "not both",
    ["run friends4 .in -o ./.in"] = "would overwrite .in",
    ["sweep --combine .in --runs 5"] = "--runs does not go with --combine",
    ["diff 2048 2048 --moves lfet --runs 3"] = "is illegal",
    ["watch friends4"] = "needs a terminal",
    ["diff friends4"] = "two rules",
    ["diff friends4 --cmd no-such-program"] = "cannot run the program",
    ["sweep friends4 --size 9by9"] = "ROWSxCOLS",
    ["sweep friends4 --size 0x9"] = "from 1 to 1048576",
    ["sweep friends4 --player random"] = "'moves' hook",
    ["sweep 2048 --player gredy"] = "did you mean 'greedy'",
    ["run friends4 -o out.rle"] = "no output called 'rle'",
  } do
    it(
      "refuses: moongrid " .. command,
      function() assert.equal("", (here:fails(2, "moongrid " .. command, SQUARE, says))) end
    )
  end

  it("sets parameters as the type of their defaults", function()
    here:rule [[params = { n = 1, word = "a", on = false, list = { 1 } },
      answer = function(_, sim) local p = sim.params; return p.n + 1, p.word .. "!", p.on == true, p.list[2] * 2 end]]
    assert.equal(
      "1.5 7! true 6\n",
      (here:output("moongrid run r.lua --set n=0.5 --set=word=7 --set on=True --set list=2,3", "0"))
    )
  end)

  it("runs an edited copy of any bundled rule", function()
    here:output(
      ("sed 's/size = 2/size = 1/' %s/rules/friends4.lua > mine.lua; cp %s/rules/match3.lua ."):format(
        shell.root,
        shell.root
      )
    )
    assert.equal("2\n", (here:output("moongrid run mine.lua", "AB")))
    assert.equal("0 0 0\n", (here:output("moongrid run match3.lua", "1 1 1")))
  end)

  it("reads a rule as Windows saves it", function()
    local text = 'return require("moongrid").rule {\r\nextends = "friends4" }\r\n'
    for _, saved in ipairs { "\u{FEFF}" .. text, "\xFF\xFE" .. text:gsub(".", "%0\0") } do
      here:write("mine.lua", saved)
      assert.equal("4\n", (here:output("moongrid run mine.lua", SQUARE)))
    end
  end)

  it("plays moves, reports the outcome, and refuses an illegal move", function()
    local out, note = here:output(
      "moongrid run match3 --set target=3 --moves '1:2:down, 1 1 right' --print score",
      "1 2 1\n3 1 4"
    )
    assert.same(
      { "3\n", "outcome: won\nthe game ended at move 1, with 1 more left unplayed\n" },
      { out, note }
    )
    here:fails(
      2,
      "moongrid run 2048 --moves left,left",
      "0 2",
      "move 2, 'left', is illegal: the legal moves are right"
    )
  end)

  it("lists and describes every bundled rule", function()
    local listed = here:output "moongrid rules"
    for _, path in ipairs(shell.list(shell.root .. "/rules/*.lua")) do
      local name = path:match "([^/]+)%.lua$"
      assert.truthy(listed:find(name .. " ", 1, true))
      assert.matches("^%u.*\nAnswer: ", (here:output("moongrid rules " .. name)))
    end
    assert.matches("Parameters: blast=cross fuse=3", (here:output "moongrid rules bomberman"))
  end)

  describe("writing", function()
    it("fails on a full disk", function()
      here:fails(2, "moongrid run friends4 > /dev/full", SQUARE, "No space left")
      here:fails(2, "moongrid run friends4 -o /dev/full", SQUARE, "No space left")
      here:fails(2, "moongrid --help > /dev/full", "", "No space left")
    end)

    it(
      "fails on a closed pipe",
      function()
        here:fails(
          2,
          "set -o pipefail; moongrid run friends4 | true",
          SQUARE:rep(100000),
          "Broken pipe"
        )
      end
    )

    it("replaces a file only when all has gone well", function()
      here:output("moongrid run friends4 -o out.txt", SQUARE)
      here:fails(2, "moongrid run friends4 -o out.txt", "1 1\nA\n1 1\n?\n")
      assert.same({ "4\n", "out.txt\n" }, { here:read "out.txt", (here:output "ls") })
    end)

    it(
      "keeps the answers before a fault",
      function()
        assert.equal(
          "4\n",
          (here:fails(2, "moongrid run friends4", SQUARE .. "1 1\n?\n", "line 5"))
        )
      end
    )
  end)

  it("stops on Ctrl-C, with the answers so far", function()
    here:rule [[header = { "size" },
      step = function(board) if board:any() then print "stuck"; ("a"):rep(99):find(("a-"):rep(30) .. "b") end end]]
    local status, out = here:run(
      "set -m; moongrid run r.lua .in 2>err & until grep -qs stuck err; do sleep 0.05; done; kill -INT $!; wait $!",
      "1\n0\n1\n1\n"
    )
    assert.same({ 130, "0\n" }, { status, out })
  end)

  it("shows progress on a terminal, and only there", function()
    local command = "moongrid run bomberman .in --no-skip --timeout 3"
    local _, screen = here:run("script -qec '" .. command .. "' /dev/null", "1 1 1e18\n.")
    assert.matches("step %d+ of 1000000000000000000 %(0%%%), 2 s", screen)
    assert.not_matches(
      "step %d+ of",
      select(2, here:fails(3, command, "1 1 1e18\n.", "time limit"))
    )
  end)

  describe("new", function()
    it("writes a rule and tests, and the commands that it prints work", function()
      local commands = here
        :output("moongrid new forest")
        :gsub("^.-\n\n", "")
        :gsub("LUA_CPATH=%S+ lua5.4", shell.lua)
      assert.matches(
        "^2\n2 passed, 0 failed\n.*3 successes / 0 failures",
        (here:output("set -e\n" .. commands))
      )
    end)

    it("overwrites nothing", function()
      here:write("forest_spec.lua", "mine")
      here:fails(2, "moongrid new forest", "", "forest_spec.lua exists")
      assert.same(
        { "mine", "forest_spec.lua\n" },
        { here:read "forest_spec.lua", (here:output "ls") }
      )
    end)
  end)
end)
