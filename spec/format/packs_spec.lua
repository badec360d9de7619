-- Files of many levels, and the choice of one.
local shell = require "spec.support.shell"

local function one_line(text) return (text:gsub("%c", "/")) end

describe("a pack", function()
  local here = shell.scratch(before_each, after_each)
  local RULE = 'symbols = " #@$.*+", answer = function(board) return board:size() end'

  -- The levels are 1x3, 2x4 and 1x5, and the second is called Two.
  for name, text in pairs {
    ["comments"] = "; A set (3 levels, 2026)\n; by us\n \n; One\n\n#@#\n\n; Two\n\n #@#\n##\n\n; Three\n#@$.#\n",
    ["titles"] = "One\n#@#\n\nTwo\n #@#\n##\n\n\nLevel 3\n#@$.#",
    ["titles without blank lines"] = "One\n#@#\nTwo\n #@#\n##\nThree\n#@$.#",
    ["a number and a name"] = "; 1\n#@#\n; 2\n'Two'\n\n #@#\n##\n3\n#@$.#",
    ["notes below"] = ":: made by hand ::\nTitle: The set\nAuthor: Us\n\n"
      .. "#@#\nTitle: One\nAuthor: Us\n\n-#@#\n##\n\nTitle: Two\n"
      .. "Comment:\nPush it [twice], then stop.\nComment-End:\n\n"
      .. "Solution\nlluRR\n\n#@$.#\nTitle: Three\n\nSolution\nR\n",
    ["notes above"] = "Title: One\n\n#@#\n\nTitle: Two\n\n #@#\n##\n\nTitle: Three\n\n#@$.#\n",
    ["comments below"] = "#@#\n; One\n\n #@#\n##\n; Two\n\n#@$.#\n; Three\n",
    ["Markdown headings"] = "# One\n#@#\n\n# Two\n #@#\n##\n\n## Three\n#@$.#\n",
    ["rows of a sheet"] = "One,,,,\n#,@,#,,\n,,,,\nTwo,,,,\n,#,@,#,\n#,#,,,\nThree,,,,\n#,@,$,.,#\n",
    ["lines between"] = "[One]\n#@#\n\n--------\n\n[Two]\n #@#\n##\n\n--------\n\n[Three]\n#@$.#\n",
  } do
    it("has " .. name, function()
      here:rule(RULE)
      assert.equal("1 3\n2 4\n1 5\n", (here:output("moongrid run r.lua", text)))
      for _, level in ipairs { "2", "Two", "two" } do
        assert.equal("2 4\n", (here:output("moongrid run r.lua --level " .. level, text)))
      end
    end)
  end

  it("is split at blank lines only if the rule says so", function()
    here:rule(RULE)
    here:fails(2, "moongrid run r.lua", "##\n##\n\n###", "line 4", "levels = true")
    here:rule(RULE .. ", levels = true")
    assert.equal("2 2\n1 3\n1 1\n", (here:output("moongrid run r.lua", "##\n##\n\n###\n\n@")))
  end)

  it("may be for a rule with a header, with letters or with integers", function()
    local text = "Easy\nAAB\nAAB\n\nLevel 2\n1 2\nAA\n; Hard\n2 3\nAAA\nAAA\n"
    assert.equal("4\n0\n6\n", (here:output("moongrid run friends4", text)))
    assert.equal("6\n", (here:output("moongrid run friends4 --level Hard", text)))
    assert.equal(
      "3 4\n",
      (here:output("moongrid run match3 --level 'Level 2'", "; 1\n1 2\nLevel 2\n3 4\n"))
    )
  end)

  for _, case in ipairs {
    { "puyo", "Level 1\n......\n..X...\n......", "line 3, column 3" },
    { "puyo", "Level 1\n......\n######\n......", "line 3" },
    { "puyo", "000000\n......", "line 1, column 1: the digit 0" },
    { "puyo", "2 6\n......\n......", "line 1, column 1: these numbers are not cells" },
    { "puyo", "......\nsome words", "line 2" },
    { "puyo", "; 1\n......\n\n14", "line 4" },
    { "puyo", "; only\n; notes", "there is no board" },
    { "puyo", "------\n......", "line 1" },
    { "puyo", "board = ..RR..\n......", "line 1" },
    { "match3", "Board: 1 2\n3 4", "line 1" },
    { "bomberman --steps 1", "2 1 x\nO\n.", "line 1" },
    { "match3", "[1, 2]\nb = [3,, 4]\nc = [5, 6]", "line 2, column 1: this list is not a board" },
    { "puyo", "; a\n..\n\n; b\n000\n000\n\n; c\n..", "line 5, column 1: the digit 0" },
    { "puyo", "; a\n..\n\n; b\nXXX\n\n; c\n..", "line 5, column 1: the letter X" },
    { "puyo", "One\n..\n\nTwo\nx x x\nx x x\n", "line 5" },
    { "match3", "x x\n1 2", "line 1" },
    { "match3", "; 1\n1 2\nNaN NaN\n3 4", "line 3" },
    { "friends4", "Test\n2 2\nAA\nAA\n??", "line 5" },
    { "friends4", "2 2\nAA\nAA\n\nTest 2\nAA", "line 6" },
  } do
    it(
      "does not take a row for a title in " .. one_line(case[2]),
      function() here:fails(2, "moongrid run " .. case[1], case[2], case[3]) end
    )
  end

  it("says which levels there are", function()
    here:rule(RULE)
    local text = "; A\n#\n; B\n##\n; B\n###\n"
    here:fails(2, "moongrid run r.lua --level 4", text, "there is no level 4; it has 3")
    here:fails(2, "moongrid run r.lua --level 0", text, "a level is a number from 1")
    here:fails(2, "moongrid run r.lua --level C", text, "the titles are 'A', 'B', 'B'")
    here:fails(2, "moongrid run r.lua --level B", text, "levels 2, 3 all have the title 'B'")
  end)

  it("gives a level to a sim, also through a rule's own reader", function()
    local moongrid = require "moongrid"
    local text = "; A\n1 2\n; B\n3 4\nAuthor: Us"
    assert.equal("3 4", tostring(moongrid.load("match3"):sim(text, { level = "B" })))
    assert.error_matches(function() moongrid.load("match3"):sim(text) end, "choose a level")
    assert.equal("1 2", tostring(moongrid.load("match3"):sim "; A\n1 2\nAuthor: Us"))
    local own =
      moongrid.rule { read = function(input) return input:board(1) end, step = function() end }
    assert.equal("3 4", tostring(own:sim("1 2\n3 4\n5 6", { level = 2 })))
  end)

  for name, count in pairs { ["microban.xsb"] = 155, ["boxoban-100.txt"] = 100 } do
    it("loads whole: " .. name, function()
      local path = shell.root .. "/../shared/cases/sokoban/" .. name
      if not io.open(path) then return pending "the public cases are not here" end
      here:rule 'symbols = " #@$.*+", answer = function(board) return board:among({ 2, 6 }):count() end'
      assert.equal(("1\n"):rep(count), (here:output("moongrid run r.lua " .. path)))
    end)
  end
end)
