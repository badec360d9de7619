require "moongrid.busted"
local moongrid = require "moongrid"
local shell = require "spec.support.shell"

local life = moongrid.load "life"
local GLIDER, BLOCK = ".O.\n..O\nOOO", "OO\nOO"

local function read(text, rule)
  return select(2, life:run(text, { steps = 0, params = { rule = rule } }))
end

local function rule_of(text, rule) return read(text, rule):text("rle"):match "rule = (%S+)" end

describe("a Life pattern", function()
  local here = shell.scratch(before_each, after_each)

  it("is drawn with any live and any dead symbol, with or without a size line", function()
    for live in ("Oo*#Xx1"):gmatch "." do
      for dead in (".0 "):gmatch "." do
        local rows = (".O..\n..O.\nOOO.\n"):gsub("[.O]", { ["."] = dead, O = live })
        for _, top in ipairs { "", "3 4\n", "4 3\n", "4x3\n", "3, 4\n\n", "3\n", "!a\n3 4\n" } do
          assert.equal(GLIDER, read(top .. rows):text(), top .. rows)
        end
      end
    end
  end)

  for text, cells in pairs {
    ["##..\n##..\n...."] = BLOCK,
    ["##\n##"] = BLOCK,
    ["!Name: block\n##\n##"] = BLOCK,
    ["#\n#\n#"] = "O\nO\nO",
    ["###\n#\n #"] = "OOO\nO..\n.O.",
    ["# #\n ##\n #"] = "O.O\n.OO\n.O.",
    ["#####\n# A glider.\n.#.\n..#\n###"] = GLIDER,
    ["#N\n#O\n#\n####\n.O.\n..O\nOOO"] = GLIDER,
    ["#\n##..\nbo$2bo$3o!"] = GLIDER,
    [". O .\n. . O\nO O O"] = GLIDER,
    [". O\n. . O\nO O O"] = GLIDER,
    ["0\t1\t0\n0\t0\t1\n1\t1\t1"] = GLIDER,
    [".O.\n    ..O\n    OOO"] = GLIDER,
    ["\t *\n\t  *\n\t***"] = GLIDER,
    [".o\n! a remark\n..*\nOOO"] = GLIDER,
    ["11\n11"] = BLOCK,
    ["1 1 0\n1 1 0"] = BLOCK,
    ["110\n110"] = BLOCK,
    ["1 10\n0111000000"] = "OOO",
    ["10 10\n" .. ("0000000000\n"):rep(9) .. "0111000000"] = "OOO",
    ["10o"] = "OOOOOOOOOO",
    ["oob\noo!"] = "OO.OO",
  } do
    it(("reads %q"):format(text), function() assert.equal(cells, read(text):text()) end)
  end

  it(
    "is centred in its bounds without its indent",
    function() assert.equal("....\n.OO.\n.OO.\n....", read("    OO\n    OO", "B3/S23:P4"):text()) end
  )

  for text, cause in pairs {
    ["# Glider\n#\n.#.\n..#\n###"] = "line 2, column 1: this could be a comment or a row",
    ["#..?\n.##."] = "line 1, column 4: '?' is not a cell",
    ["##..\n.OO."] = "line 2, column 2: 'O' and '#' cannot both be live",
    [".X.\nOOO"] = "line 2, column 1: 'O' and 'X' cannot both be live",
    [".0.\n..0\n000"] = "line 1, column 2: '0' and '.' cannot both be dead",
    [".2.\n.2."] = "line 1, column 2: '2' is not a cell",
    ["O O\nO O"] = "line 1, column 2: this space could be a dead cell",
    [".O.\n  O\nOOO"] = "line 2, column 1: the spaces here could be dead cells",
    [" 00\n0  0\n 00"] = "line 2, column 1: the spaces here could be dead cells",
    ["*\t*\n**"] = "line 1, column 2: a tab could be",
    ["4 4\n.o..\n..o.\nooo."] = "line 1, column 1: this size is not that of the picture",
    ["10\n" .. ("01\n"):rep(10)] = "line 1, column 1: this could be the size or a row",
    ["10\n" .. ("0000000001\n"):rep(9)] = "line 2, column 1: this row is not as long",
    ["3 3\nbo$2bo$3o!"] = "line 1, column 1: this could be a size or a count",
    ["bob\nbbo\nooo"] = "line 2, column 1: this could be a new row of a picture",
    ["x = 3, y = 3\n.o.\n..o\nooo"] = "line 3, column 1: this could be a new row of a picture",
    ["#C only a comment"] = "no pattern",
    ["3 3"] = "no pattern",
    ["#r HighLife\no!"] = "rule table",
    ["#r 23B3\no!"] = "the rule '23B3'",
    ["#r 3S23\no!"] = "the rule '3S23'",
  } do
    it(
      ("refuses %q"):format(text),
      function() here:fails(2, "moongrid run life --steps 1", text, cause) end
    )
  end

  it("goes in the corner of its bounds if its header's size is 0 or too large", function()
    for _, size in ipairs { "x = 0, y = 0", "x = 0, y = 1", "x = 2, y = 0", "x = 5, y = 1" } do
      assert.equal(".O..\n....\n....", read(size .. ", rule = B3/S23:P4,3\nbo!"):text(), size)
    end
  end)

  it("has a rule in which only birth or survival has its letter", function()
    for spelling, name in pairs {
      ["B3/23"] = "B3/S23",
      ["3/S23"] = "B3/S23",
      ["23/B3"] = "B3/S23",
      ["S23/3"] = "B3/S23",
      ["B3/23H"] = "B3/S23H",
      ["B3/"] = "B3/S",
      ["B2/3/4"] = "3/2/4",
      ["3/B2/4"] = "3/2/4",
      ["S3/2/4"] = "3/2/4",
      ["3/2/C4"] = "3/2/4",
      ["B2/C4"] = "/2/4",
      ["B2S3/4"] = "3/2/4",
    } do
      assert.equal(name, rule_of("o!", spelling), spelling)
    end
  end)

  it("takes its rule from the last #r line or header before its end", function()
    for text, name in pairs {
      ["#r B2\nx = 1, y = 1\no!"] = "B2/S",
      ["#rB2/S\no!"] = "B2/S",
      ["#r\tB2\no!"] = "B2/S",
      ["#r B36 / S23\no!"] = "B36/S23",
      ["#r 23/36 HighLife\no!"] = "B36/S23",
      ["#rule = B36/S23\no!"] = "B36/S23",
      ["#r B2\n.O"] = "B2/S",
      ["#r B2\nx = 1, y = 1, rule = B36/S23\no!"] = "B36/S23",
      ["x = 1, y = 1, rule = B36/S23\n#r B2\no!"] = "B2/S",
      ["x = 1, y = 1\no!\n#r B2"] = "B3/S23",
      ["#R 23/36\no!"] = "B3/S23",
      ["#rotated by 1/4\no!"] = "B3/S23",
    } do
      assert.equal(name, rule_of(text), text)
    end
  end)
end)
