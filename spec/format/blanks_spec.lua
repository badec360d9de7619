-- Blank cells, spaces as cells, and symbols of several code points.
local shell = require "spec.support.shell"

local function one_line(text) return (text:gsub("%c", "/")) end

describe("the board reader", function()
  local here = shell.scratch(before_each, after_each)

  local function reads(fields, cases)
    for _, case in ipairs(cases) do
      it("reads " .. one_line(case[1]), function()
        here:rule(
          fields .. ', answer = function(board) return (board:to_text():gsub("\\n", "/")) end'
        )
        assert.equal(case[2] .. "\n", (here:output("moongrid run r.lua", case[1])))
      end)
    end
  end

  describe("in a sheet", function()
    reads("params = {}", {
      { "2\t\t4\n\t2\t4\n8\t8\t\n", "2 0 4/0 2 4/8 8 0" },
      { "2,,4\r\n,2,4\r\n8,8,", "2 0 4/0 2 4/8 8 0" },
      { ";2;4\n2;;4\n", "0 2 4/2 0 4" },
      { "1,2,3\n4,,6\n", "1 2 3/4 0 6" },
      { '"1","","3"\n"4", ,"6"\n', "1 0 3/4 0 6" },
      { ",1,,2,,\n,3,,4,,\n", "1 0 2/3 0 4" },
      { "\t\t1\t2\n\t\t3\t4\n", "1 2/3 4" },
      { "1,2\n,\n3,4\n", "1 2/0 0/3 4" },
      { "\t\t\n2\t\t4\n\t\t\n", "0 0 0/2 0 4/0 0 0" },
      { ",\n1,2\n3,4\n,\n", "1 2/3 4" },
      { "sep=|\n1||3\n4|5|6\n", "1 0 3/4 5 6" },
      { '\xEF\xBB\xBF"sep=;"\r\n1;2\r\n', "1 2" },
      { "1,2,\n3,4", "1 2/3 4" },
      { "\t1 2\n\t3 4", "1 2/3 4" },
    })
    reads('header = { "rows", "cols" }, symbols = ".AB"', {
      { "2,3,\nA,,B\n,B,\n", "1 0 2/0 2 0" },
      { "2,3,\n,A,\n,B,\n", "0 1 0/0 2 0" },
      { "3,2\n,\nA,B\nB,A\n", "0 0/1 2/2 1" },
      { "2,2\n,\nA,B\nB,A\n,\n", "1 2/2 1" },
      { "1 2\nA\t\tB\n", "1 2" },
      { "1,3,\nA,,B\n1,3,\n,A,B\n", "1 0 2\n0 1 2" },
      { '[["A", ""], [" ", "B"]]', "1 0/0 2" },
    })
    reads('symbols = { ["#"] = 5, x = 0 }', { { "#,,#", "5 0 5" } })

    it("gives its size when it has blank rows or columns at its edge", function()
      local _, notes = here:output("moongrid run match3", "Title,,\n,,\n2,,4\n")
      assert.matches("read as 2x3", notes)
      assert.matches("read as 2x2", select(2, here:output("moongrid run match3", "1,,\n,1,\n")))
      assert.equal("", select(2, here:output("moongrid run match3", "1,2,\n3,4,\n")))
    end)

    it("gives that note once where levels are listed", function()
      here:write("pack.txt", "; A\n2,,\n,2,\n; B\n2 2\n")
      for _, command in ipairs {
        "solve 2048 pack.txt --goal score --depth 1",
        "sweep 2048 pack.txt --runs 1 -j 1",
        "run 2048 pack.txt --level A --moves left",
      } do
        local _, notes = here:output("moongrid " .. command)
        assert.equal(1, select(2, notes:gsub("read as 2x2", "")), command)
      end
    end)

    it("takes no row with a word in it for a title", function()
      here:fails(2, "moongrid run match3", "NaN,,4\n,2,4", "line 1")
      here:fails(2, "moongrid run match3", "about 2\t\t4\n\t2\t4", "line 1")
    end)

    it("refuses a blank where no symbol is empty", function()
      here:rule 'symbols = { ["#"] = 5, x = 1 }, step = function() end'
      here:fails(2, "moongrid run r.lua", "#,,#", "a cell is missing")
    end)
  end)

  describe("where the space is no symbol", function()
    reads("params = {}", {
      { " 2 16\n16  2", "2 16/16 2" },
      { "1 100\n100 1", "1 100/100 1" },
      { "1 2\n    3 4\n    5 6", "1 2/3 4/5 6" },
      { "1 2\n\n3 4\n\n5 6\n", "1 2/3 4/5 6" },
    })
    reads('symbols = ".AB"', { { " A B\nB A", "1 2/2 1" }, { "  AB  \n  BA", "1 2/2 1" } })

    for _, case in ipairs {
      { "friends4", "  KK\nKK" },
      { "friends4", "KK  \n  KK" },
      { "friends4", "K  K\nKK" },
      { "friends4", "K K \n K K" },
      { "friends4", "KK KK\nKKKKK" },
      { "match3", "2   4\n  2 4\n8 8" },
      { "match3", "2\t\t4\n\t2\t4\n8\t8" },
    } do
      it(
        "never closes up " .. one_line(case[2]),
        function() assert.equal("", (here:fails(2, "moongrid run " .. case[1], case[2], "line 1"))) end
      )
    end
  end)

  describe("where the space is a symbol", function()
    reads('symbols = " #@"', {
      { "  ##\n# @#\n##", "0 0 1 1/1 0 2 1/1 1 0 0" },
      { "##  \n#@\n", "1 1/1 2" },
      { "@  \n#  \n", "2 0 0/1 0 0" },
      { "\n  \n @\n  \n##\n\n", "0 0/0 2/0 0/1 1" },
      { "-#_\n#\u{A0}@", "0 1 0/1 0 2" },
      { "3#|#-@|2(#-)#", "1 1 1 0 0/1 0 2 0 0/1 0 1 0 1" },
      { '["  #", "#@"]', "0 0 1/1 2 0" },
      { "#,,@\n,#,#", "1 0 2/0 1 1" },
    })
    reads('header = { "rows", "cols" }, symbols = "# "', {
      { "3 2\n\n#\n\n", "1 1/0 1/1 1" },
      { "2 2\n##\n #   \n1 1\n\n", "0 0/1 0\n1" },
    })

    it("reads back what it prints, and lists of rows", function()
      local rule = require("moongrid").rule { symbols = " o", step = function() end }
      local text = "   \n o \n   "
      assert.equal(text, tostring(rule:sim(text)))
      assert.equal(text, tostring(rule:sim { "   ", " o", { " ", " ", " " } }))
    end)

    it("does not take the end of the input for a row of spaces", function()
      here:rule 'header = { "rows", "cols" }, symbols = " #", step = function() end'
      here:fails(2, "moongrid run r.lua", "1 2\n", "promises 1 row and there are 0")
      here:fails(2, "moongrid run r.lua", "3 2\n\n\n", "promises 3 rows and there are 2")
    end)

    it("refuses a wide row, a tab and an open repeat", function()
      here:rule 'header = { "rows", "cols" }, symbols = " #", step = function() end'
      here:fails(2, "moongrid run r.lua", "1 2\n  #", "3 cells where 2 were expected")
      here:fails(
        2,
        "moongrid run r.lua",
        "1 2\n#\t##",
        "U+0009 is not a symbol; the symbols are ' ' #"
      )
      here:fails(2, "moongrid run r.lua", "1 4\n2(#-", "'(' is not a symbol")
    end)
  end)

  describe("with symbols of several code points", function()
    local FAMILY = "👩\u{200D}👩\u{200D}👧\u{200D}👦"
    local SYMBOLS = 'symbols = "⬜❤\u{FE0F}é' .. FAMILY .. '🇰🇷1\u{FE0F}\u{20E3}가"'
    reads(SYMBOLS, {
      { "❤\u{FE0F}❤⬜\u{FE0F}", "1 1 0" },
      { "ée\u{301}", "2 2" },
      { FAMILY .. "🇰🇷🇰🇷1\u{20E3}", "3 4 4 5" },
      { "❤\u{FE0F} " .. FAMILY, "1 3" },
      { "\u{1100}\u{1161}가", "6 6" },
      { '[["❤\u{FE0F}", "🇰🇷"]]', "1 4" },
    })

    it("prints each as the rule spells it", function()
      here:rule(SYMBOLS .. ", step = function() end")
      local row = FAMILY:rep(40)
      assert.equal(
        "❤\u{FE0F}é" .. row .. "\n",
        (here:output("moongrid run r.lua", "❤e\u{301}" .. row))
      )
    end)

    it("takes them as keys of a table", function()
      here:rule 'symbols = { ["❤\u{FE0F}"] = 7 }, \z
        answer = function(board, sim) return sim.symbols["❤\u{FE0F}"] + board:sum() end'
      assert.equal("21\n", (here:output("moongrid run r.lua", "❤❤")))
    end)

    it("refuses a part of one, and names another encoding", function()
      here:rule(SYMBOLS .. ", step = function() end")
      here:fails(2, "moongrid run r.lua", "⬜⬜👩", "is not a symbol")
      here:fails(2, "moongrid run r.lua", "\xB0\xA1\xB0\xA1\n⬜⬜", "line 1", "not UTF-8")
    end)
  end)

  it("gives a rule's own reader exact lines", function()
    here:rule [[read = function(input)
        local lines = { input:raw_line(), input:number(), input:raw_line(), input:raw_line() }
        while not input:done() do table.insert(lines, input:raw_line()) end
        return { board = moongrid.grid(1, 1), vars = { text = table.concat(lines, "|") } }
      end, answer = function(_, sim) return sim.vars.text end]]
    assert.equal(
      "|3| a, b ||  |c\n",
      (here:output("moongrid run r.lua", "\r\n3 \r\n a, b \r\n\r\n  \r\nc"))
    )
    here:fails(2, "moongrid run r.lua", "a\n1\n", "expected another line")
  end)
end)
