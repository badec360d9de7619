require "moongrid.busted"
local model = require "spec.support.model"
local moongrid = require "moongrid"
local shell = require "spec.support.shell"

local life = moongrid.load "life"
local GLIDER = ".O.\n..O\nOOO"

local function after(steps, text, rule)
  return select(2, life:run(text, { steps = steps, params = { rule = rule } }))
end

describe("life", function()
  local here = shell.scratch(before_each, after_each)

  describe("reads", function()
    for name, text in pairs {
      ["RLE"] = "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\nmore words",
      ["RLE without spaces, or a final mark"] = "x=3,y=3\r\nbo$2bo$3o",
      ["RLE without a header"] = "bo$2bo$3o!",
      ["RLE in letters, split over lines"] = "x = 3, y = 3\n.A$2\n#C a comment\n.A$3\nA!",
      ["RLE that is larger than it says"] = "x = 1, y = 1\nbo$2bo$3o!",
      ["plaintext"] = "!Name: Glider\n!\n.O\n..O\nOOO\n",
      ["plaintext in stars"] = "\n.*.\n..*\n***\n\n",
    } do
      it(name, function() assert.board(GLIDER, after(0, text)) end)
    end

    it("runs of every length, wherever lines and words of bits end", function()
      math.randomseed(1)
      for _ = 1, 50 do
        local rle, cells = { "o" }, { "O" }
        for i = 2, 60 do
          local count, alive = model.pick { 1, 1, 2, 9, 10, 62, 63, 64, 65, 130 }, math.random(2)
          rle[i] = (count > 1 and count or "") .. ("bo"):sub(alive, alive)
          cells[i] = (".O"):sub(alive, alive):rep(count)
        end
        local text = table.concat(rle):gsub(("."):rep(math.random(40)), "%0\n")
        assert.equal(table.concat(cells) .. "O", after(0, "x = 1, y = 1\n" .. text .. "o!"):text())
      end
    end)

    it("blank rows", function()
      assert.board("O\n.\n.\nO", after(0, "o3$o!"))
      assert.board("O\n.\nO", after(0, "O\n\nO"))
    end)

    it("all 255 states, and writes them back", function()
      local text = "x = 5, y = 1, rule = /2/256\nAXpAyO2B!"
      assert.equal("1 24 25 255 2 2", after(0, text):text())
      assert.equal("x = 6, y = 1, rule = /2/256\nAXpAyO2B!", after(0, text):text "rle")
    end)

    it("every spelling of a rule", function()
      for spelling, name in pairs {
        b3s23 = "B3/S23",
        ["S23/B3"] = "B3/S23",
        ["23/3"] = "B3/S23",
        ["B2/S"] = "B2/S",
        ["b2/s34h"] = "B2/S34H",
        ["B2/S345/C4"] = "345/2/4",
        ["B3/S23:t5"] = "B3/S23:T5,5",
      } do
        assert.equal(name, after(0, "o!", spelling):text("rle"):match "rule = (%S+)")
      end
    end)

    it("bounds, and centres the declared box in them", function()
      assert.board(".....\n.OO..\n.....\n.....", after(0, "x = 3, y = 2, rule = B3/S23:P5,4\n2o!"))
      assert.board(
        "O..\n...\n...",
        after(0, "#CXRLE Pos=-1,-1\nx = 1, y = 1, rule = B3/S23:P3\no!")
      )
    end)
  end)

  for text, cause in pairs {
    ["x = 1, y = 1, rule = WireWorld\no!"] = "rule table",
    ["x = 1, y = 1, rule = B3/S23:K10*,10\no!"] = "Klein bottle",
    ["x = 1, y = 1, rule = B3/S23:T0,10\no!"] = "infinite strip",
    ["x = 1, y = 1, rule = B9/S\no!"] = "counts 9 neighbours",
    ["x = 1, y = 1, rule = B0/S\no!"] = "infinite universe",
    ["x = 5, y = 1, rule = B3/S23:P3,3\n5o!"] = "does not fit",
    ["x = 1, y = 1\nC!"] = "2 states",
    ["x = 1, y = 1\n2o%!"] = "line 2, column 3",
    ["x = 1, y = 1\n3o$2"] = "finish the last item",
    ["99999999999o$o!"] = "has 99999999999 columns and 2 rows, and the limit is 1048576",
    ["o39999$39999bo2$o!"] = "has 40000 columns and 40002 rows",
    ["1048575o!"] = "has 1048575 columns and 1 rows and needs a border of 1",
    [("9"):rep(30) .. "o!"] = "more than 2^61 cells",
    [".0.\nOOO"] = "the letter O",
  } do
    it(
      "refuses " .. cause,
      function() here:fails(2, "moongrid run life --steps 1", text, cause) end
    )
  end

  it(
    "refuses an endless pattern",
    function() here:fails(2, "yes 'o$' | moongrid run life", nil, "has at least 1 columns", "limit") end
  )

  it("runs a pattern that leaves little room for a border", function()
    local command = "moongrid run life --steps 2 --print population"
    assert.equal("6\n", here:output(command, "3o1048560b3o!"))
    assert.equal("6\n", here:output(command, "x = 31503, y = 31101\n3o31100$31500b3o!"))
  end)

  it(
    "refuses a pattern that grows past the size limit",
    function()
      here:fails(2, "moongrid run life --steps 9 --set rule=B1/S", "o1048568bo!", "the limit is")
    end
  )

  it("follows a glider for ever", function() assert.board(GLIDER, after("1e18", GLIDER)) end)

  it(
    "counts a cell as several neighbours on a tiny torus",
    function() assert.board("O", after(1, "o!", "B/S8:T1")) end
  )

  it("writes RLE in lines of at most 70, which it reads back", function()
    moongrid.seed(1)
    local soup = moongrid.mask(40, 90, true):sample(0.4)
    here:write("soup.rle", soup:to_rle "B3/S23:T90,40")
    assert.equal(
      soup:count() .. "\n",
      here:output "moongrid run life soup.rle --steps 0 -o out.rle --print population"
    )
    assert.equal("", here:output "awk 'length > 70' out.rle")
    assert.board(soup, after(0, here:read "out.rle"))
  end)
end)
