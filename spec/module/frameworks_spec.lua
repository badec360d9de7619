-- Scenarios and assertions inside a user's own Busted and LuaUnit.
local shell = require "spec.support.shell"

local BUSTED = shell.lua .. ' "$(command -v busted)" '

local SCENARIOS = [[
defaults { rule = "2048", board = "2 4", moves = "left" }
scenario { name = 'say "hi" <b> & 100%s', expect = { refused = "illegal", moves = { "up" } } }
for _ = 1, 2 do scenario { name = "twice", expect = { refused = "illegal" } } end
scenario { name = "two\nlines \0\27 \xFF é ]\93>", expect = { refused = "\1\xFF]\93>" } }
scenario { name = "open", board = "2 2\n0 0", moves = {} }
scenario { name = "", moves = "left, left", expect = { refused = true } }
]]

describe("the helpers for test frameworks", function()
  local here = shell.scratch(before_each, after_each)

  before_each(function()
    here:write("s.scenario.lua", SCENARIOS)
    here:write("a_spec.lua", 'require("moongrid.busted").scenarios "s.scenario.lua"')
    here:write(
      "unit.lua",
      [[TestAll = require("moongrid.luaunit").scenarios "s.scenario.lua"
      os.exit(require("luaunit").LuaUnit.run())]]
    )
  end)

  local function output(command) return (select(2, here:run(command))) end

  -- An attribute of each test case, as a real XML parser reads it.
  local function attributes(xml, name)
    local program = "import sys, xml.etree.ElementTree as e\n"
      .. "for t in e.parse(sys.stdin.buffer).iter('testcase'): print(t.get(sys.argv[1]))"
    return (here:output("PYTHONUTF8=1 python3 -c " .. shell.quoted(program) .. " " .. name, xml))
  end

  it("give Busted each scenario's own file and line", function()
    local expected = ("s.scenario.lua:%d\n"):rep(6):format(2, 3, 3, 4, 5, 6)
    assert.equal(expected, attributes(output(BUSTED .. "a_spec.lua -o junit"), "classname"))
    for _, format in ipairs { "TAP", "plainTerminal", "utfTerminal", "gtest", "json", "junit" } do
      local out = output(BUSTED .. "a_spec.lua -v -o " .. format)
      assert.matches("s.scenario.lua:2: moves: expected, but not legal: up", out, 1, true)
      assert.not_matches("[moongrid]", out, 1, true)
    end
    assert.matches("# s.scenario.lua @ 4\n", output(BUSTED .. "a_spec.lua -o TAP"), 1, true)
  end)

  it("locate a judge's file, and a file that does not load", function()
    here:write("t/1.in", "AA\nAA\n")
    here:write("t/1.out", "5\n")
    here:write("t/bad.scenario.lua", "\nerror 'no'")
    here:write("a_spec.lua", 'require("moongrid.busted").scenarios("t", { rule = "friends4" })')
    local xml = output(BUSTED .. "a_spec.lua -o junit")
    assert.equal("t/1.in:1\nt/bad.scenario.lua:2\n", attributes(xml, "classname"))
    assert.matches("t/1.in:1: t/1.out: expected 5, got 4", xml, 1, true)
  end)

  it("give Busted distinct names, which it can filter by", function()
    local names = attributes(output(BUSTED .. "a_spec.lua -o junit"), "name")
    assert.matches(
      'say "hi" <b> & 100%s\ntwice\ntwice (2)\ntwo lines ?? ? é ]]>\n',
      names,
      1,
      true
    )
    assert.equal(
      "ok 1 - twice\nok 2 - twice (2)\n1..2\n",
      output(BUSTED .. "a_spec.lua -o TAP --filter twice")
    )
  end)

  it("keep LuaUnit's XML and TAP well formed", function()
    assert.equal(2, (here:run(shell.lua .. " unit.lua -o junit -n out.xml")))
    local names = attributes(here:read "out.xml", "name")
    assert.matches("TestAll.test 1 say 'hi' _b> _ 100%s\nTestAll.test 2 twice\n", names, 1, true)
    for line in output(shell.lua .. " unit.lua -o tap"):gmatch "[^\n]+" do
      assert(line:find "^#" or line:find "^ok " or line:find "^not ok " or line == "1..6", line)
    end
    assert.matches("3 successes, 2 failures, 1 skipped", output(shell.lua .. " unit.lua -v"))
  end)

  it("note the moves that were left unplayed", function()
    for _, command in ipairs { BUSTED .. "a_spec.lua", shell.lua .. " unit.lua" } do
      local _, _, err = here:run(command)
      assert.equal("s.scenario.lua:6: move 1 was refused, with 1 more left unplayed\n", err)
    end
  end)

  it("compare two sims as they print their boards", function()
    here:write(
      "a_spec.lua",
      [[require "moongrid.busted"
      local rule = require("moongrid").load "sokoban"
      it("a", function() assert.board(rule:sim " @$.", select(2, rule:run("@ $.", { moves = "right" }))) end)
      it("b", function() assert.board(rule:sim "@$. ", rule:sim "@$ .") end)]]
    )
    local out = output(BUSTED .. "a_spec.lua")
    assert.matches("1 success / 1 failure / 0 errors", out, 1, true)
    assert.matches("a_spec.lua:4: board: 2 cells differ", out, 1, true)
  end)

  it("keep assert.message", function()
    here:write(
      "a_spec.lua",
      [[require "moongrid.busted"
      it("a", function() assert.message("after the fall").board("1", "2") end)
      it("b", function() assert.message("it must move").is_not.board("1", "1") end)]]
    )
    local out = output(BUSTED .. "a_spec.lua")
    assert.matches("a_spec.lua:2: after the fall\n1 cell differs", out, 1, true)
    assert.matches("a_spec.lua:3: it must move\nExpected the boards to differ", out, 1, true)
  end)
end)
