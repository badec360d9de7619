-- The pattern files that open with the name of their format.
require "moongrid.busted"
local moongrid = require "moongrid"
local shell = require "spec.support.shell"

local life = moongrid.load "life"
local GLIDER = ".O.\n..O\nOOO"

local function read(text) return select(2, life:run(text, { steps = 0 })) end

-- A macrocell file whose root, of that level, has the node before it in each of `quarters`.
local function nested(leaf, level, quarters)
  local lines = { "[M2]", leaf }
  for node = 1, level - 3 do
    table.insert(lines, node + 3 .. " " .. quarters:gsub("n", node))
  end
  return table.concat(lines, "\n")
end

describe("a pattern file", function()
  local here = shell.scratch(before_each, after_each)

  for name, text in pairs {
    ["Life 1.05"] = "#Life 1.05\n#N\n#P -1 -1\n.*\n..*\n***\n",
    ["Life 1.05 with no place"] = "#life 1.05\r\n#D Rows\r\n#P\r\n.O\r\n\r\n..O \r\nOOO",
    ["Life 1.05 in blocks"] = "#Life 1.05\n#P 5 9\n**\n#P 4 7\n.\n.\n*\n#P 5 7\n*\n.*\n.*",
    ["Life 1.06"] = "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
    ["Life 1.06 from a sheet"] = "#C above\n#Life 1.06\n1,1,\n 0\t1\n-1; 1\n+1 0\n0 −1\n1 1",
    ["Life 1.06 far away"] = "#Life 1.06\n"
      .. ("1 0\n2 1\n0 2\n1 2\n2 2"):gsub("%d", "999999999999%0"),
    ["macrocell"] = "[M2] (golly 3.3)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n",
    ["macrocell of one leaf"] = "[M2]\n#G 100\n$$..*$...*$.***$$$$",
    ["macrocell in four leaves"] = "[M2]\n$$$$$$.......*\n$$$$$$$*\n......**\n*\n4 1 2 3 4",
    ["macrocell with a huge root"] = nested(".*$..*$***$", 62, "0 0 0 n"),
    ["macrocell of states"] = "[M2]\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4",
    ["MCell"] = "#MCell 4.00\n#GAME Life\n#RULE 23/3\n#D 3A\n#L .A$..A$3\n#L A\n",
  } do
    it("is read as " .. name, function() assert.equal(GLIDER, read(text):text()) end)
  end

  it("gives its rule", function()
    for text, name in pairs {
      ["#Life 1.05\n#R 23/36\n#N Name\n#Rabbits\n*"] = "B36/S23",
      ["#Life 1.05\n#R 23/36\n#N\n*"] = "B3/S23",
      ["#Life 1.06\n#Rule B2-a/S12\n0 0"] = "B2-a/S12",
      ["[M2]\n#R B2/S\n*"] = "B2/S",
      ["#MCell 2.0\n#GAME Generations\n#RULE /2/3\n#BOARD 9x7\n#WRAP 1\n#L A"] = "/2/3:T9,7",
      ["#MCell 2.0\n#BOARD 9x7\n#L A"] = "B3/S23:P9,7",
      ["#MCell 2.0\n#GAME Rules table\n#GOLLY B2/S\n#RULE 1,0,0\n#L A"] = "B2/S",
    } do
      assert.equal(name, read(text):text("rle"):match "rule = (%S+)", text)
    end
  end)

  it("gives all 255 states", function()
    assert.equal("255 0\n25 1", read("[M2]\n#R /2/256\n1 255 0 25 1"):text())
    assert.equal("255 0\n25 1", read("#MCell 4.00\n#RULE /2/256\n#L jO$aAA"):text())
  end)

  it("gives a place in its bounds", function()
    local placed = "....\n....\n.O..\n...."
    assert.equal(placed, read("#Life 1.06\n#R B3/S23:P4\n-1 0"):text())
    assert.equal(placed, read("[M2]\n#R B3/S23:P4\n$$$...*"):text())
    assert.equal("....\n....\n..O.\n....", read("#MCell 4.00\n#BOARD 4x4\n#L A"):text())
  end)

  it("may have no live cell", function()
    for _, text in ipairs { "#Life 1.06", "[M2]", "[M2]\n$\n4 1 1 0 0", "#MCell 4.00" } do
      assert.equal("0", read(text):text "population")
    end
  end)

  it(
    "repeats a macrocell node wherever it is used",
    function()
      assert.equal(tostring(3 * 64 * 64), read(nested("**$*", 9, "n n n n")):text "population")
    end
  )

  for text, cause in pairs {
    ["#Life 1.06\n1"] = "line 2, column 2: expected a column and a row",
    ["#Life 1.06\n1 2 3"] = "line 2, column 5: expected a column and a row",
    ["#Life 1.06\n1.5 2"] = "line 2, column 2: expected a column and a row",
    ["#Life 1.05\n#P 1\n*"] = "line 2, column 5: expected a column and a row",
    ["#Life 1.05\n.*x"] = "line 2, column 3: 'x' is not a cell",
    ["#Life 1.06\n-2000000000 0\n2000000000 4"] = "has 4000000001 columns and 5 rows, and the limit",
    [nested("*", 40, "n n n n")] = "has 1099511627769 columns and 1099511627769 rows, and the limit",
    [nested("*", 63, "n 0 0 0")] = "more than 2^61 cells",
    ["[M2]\n*\n4 1 0 0 2"] = "line 3, column 9: expected the numbers of four earlier nodes",
    ["[M2]\n*\n4 1 0"] = "line 3: expected the numbers of four earlier nodes",
    ["[M2]\n*\n4 1 0 0 0 0"] = "expected the line to end",
    ["[M2]\n*\n5 1 0 0 0"] = "line 3, column 3: node 1 is of level 3",
    ["[M2]\n*\n4 1 0 0 0\n**"] = "cut short",
    ["[M2]\n*********"] = "line 2, column 9: '*' is outside",
    ["[M2]\n$$$$$$$$*"] = "line 2, column 9: '*' is outside",
    ["[M2]\n.o"] = "line 2, column 2: 'o' has no meaning",
    ["[M2]\n1 0 256 0 0"] = "four states from 0 to 255",
    ["[M2]\nbo$"] = "expected a macrocell node",
    ["[M2]\n#FRAMES 2 0 1^0\n*"] = "timeline",
    ["[M2]\n#R WireWorld\n1 0 1 2 3"] = "'WireWorld' is a named rule table",
    ["#MCell 4.00\n#GAME Weighted Life\n#RULE NW1\n#L A"] = "MCell's game 'Weighted Life'",
    ["#MCell 4.00\n#BOARD 9\n#L A"] = "line 2, column 8: expected the size of the board",
    ["#MCell 4.00\n#L A3"] = "finish the last item",
    ["#MCell 4.00\n#L A\nAA"] = "line 3, column 1: expected a line that starts with #",
  } do
    it(
      ("is refused as %q"):format(text:sub(1, 50)),
      function() here:fails(2, "moongrid run life --steps 1", text, cause) end
    )
  end
end)
