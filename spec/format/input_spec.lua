local shell = require "spec.support.shell"

describe("the board reader", function()
  local here = shell.scratch(before_each, after_each)

  for _, path in ipairs(shell.list(shell.root .. "/spec/format/forms/*/*.in")) do
    local rule, name = path:match "([^/]+)/([^/]+)$"
    it(
      "reads " .. rule .. "/" .. name,
      function()
        assert.equal(
          shell.read((path:gsub("in$", "out"))),
          (here:output(("moongrid run %s %s"):format(rule, path)))
        )
      end
    )
  end

  for name, says in pairs {
    ["bomberman/huge-header"] = { "line 1", "past the size limit", "1048576" },
    ["bomberman/negative-steps"] = { "line 1", "step count", "negative" },
    ["bomberman/ragged"] = { "line 3", "3 cells where 4 were expected" },
    ["bomberman/zero-for-o"] = { "line 2, column 2", "the digit 0", "the letter O" },
    ["friends4/both-cases"] = { "'A' and 'a' both occur" },
    ["friends4/missing-rows"] = { "promises 5 rows and there are 3" },
  } do
    it("refuses " .. name, function()
      local command = ("moongrid run %s %s/spec/format/forms/refused/%s.in --max-memory 8M"):format(
        name:match "^%w+",
        shell.root,
        name
      )
      assert.equal("", (here:fails(2, command, "", name .. ".in", table.unpack(says))))
    end)
  end

  it("refuses words for a board, where the whole header may be left out", function()
    here:rule 'header = { "steps" }, step = function() end'
    here:fails(2, "moongrid run r.lua --steps 1", "words", "'words' is not a whole number")
  end)

  local function utf16(text, order) return (text:gsub(".", order)) end

  for name, text in pairs {
    ["CR line ends"] = "2 3\rAAB\rAAB\r",
    ["double spacing"] = "2 3\r\r\nAAB\r\r\nAAB\r\r\n",
    ["big-endian UTF-16"] = "\xFE\xFF" .. utf16("2 3\nAAB\nAAB", "\0%0"),
    ["UTF-16 without a mark"] = utf16("2 3\nAAB\nAAB", "%0\0"),
    ["Windows-1252"] = "2\xA03 [\x93AAB\x94, \x93AAB\x94]",
    ["a Markdown fence"] = "```text\n2 3\nAAB\nAAB\n```\n",
    ["indentation"] = "\t2 3\n    AAB  \n  AAB",
    ["a header on two lines"] = "2\n3\nAAB\nAAB",
    ["a spreadsheet's commas"] = "2,3,\nA,A,B\nA,A,B\n,,\n",
    ["quoted cells"] = '"2";"3"\n"A";"A";"B"\n"A";"A";"B"',
    ["everything on one line"] = "2 3 AAB AAB",
    ["comments above the header"] = "# level [1]\n// 2 by 3\nInput\n2 3\nAAB\nAAB",
    ["a title that starts with a number"] = "1. First example\n2 3\nAAB\nAAB",
    ["a title in capitals"] = "SAMPLE\n2 3\nAAB\nAAB",
    ["a title in brackets"] = "[Input]\n2 3\nAAB\nAAB",
    ["rows with commas"] = '"AAB",\n"AAB",',
    ["a list over lines"] = "[\n  'AAB',\n  'AAB',\n]",
    ["a list of lists"] = '[["A","A","B"],\n ["A","A","B"]]',
    ["a call"] = 'solution(2, 3, new String[] { "AAB", "AAB" });',
    ["named arguments"] = "m = 2\nn = 3\nboard = ['AAB', 'AAB']",
    ["an object over lines, sizes last"] = '{\n "board": [\n  "AAB",\n  "AAB"\n ],\n "m": 2,\n "n": 3\n}',
  } do
    it(
      "takes " .. name,
      function()
        assert.equal("..B\n..B\n", (here:output("moongrid run friends4 --print board", text)))
      end
    )
  end

  for _, case in ipairs {
    { "", "the input is empty" },
    { "2 2\nAA\nAA\nAA\n", "line 4: the header promises 2 rows and there are more" },
    { "2 2\nAA\nAA\nAA\n2 2\nAA\nAA\n", "line 4: the header promises 2 rows and there are more" },
    { "3 2\nAA\nAA\n2 2\nAA\nAA\n", "promises 3 rows and there are 2" },
    { "AA\n2 2\nAA\nAA\n", "line 1: this line may be a title or a row" },
    { "AA\nAA\n\nAA\nAA\n", "line 4: more input after the board" },
    { "2 2 2\nAA\nAA\n", "column 5: expected a line end after the header (rows cols)" },
    { "2\nAA\nAA\n", "expected the number of columns" },
    { "0 2\n", "is zero" },
    { "2.5 2\nAA\nAA", "not plainly a whole number" },
    { "1.000 2\nAA", "not plainly a whole number" },
    { "40000 40000\nAA", "past the size limit" },
    { "A,,B\nA,A", "line 1, column 2: a cell is missing" },
    { "AB CD\nAB CD", "more than one cell" },
    { "2 2\nAА\nAA", "line 2, column 2: 'А' (U+0410) is not a symbol" },
    { "2 2\nAA\nA\0", "line 3: a zero byte" },
    { '["AA", "AA"', "closing bracket" },
    { '["AA", "AA"] 4', "no place for" },
    { '3, 2, ["AA", "AA"]', "promises 3 rows and there are 2" },
    { '{"board": ["AA", "AA"], "m": 3}', "promises 3 rows and there are 2" },
    { '{"size": 3, "board": ["AA", "AA"]}', "'size' is not a field of the header" },
    { "['A','A']\n['A','A']", "may be rows or boards" },
  } do
    it(
      "refuses " .. case[1]:gsub("%c", "/"),
      function() assert.equal("", (here:fails(2, "moongrid run friends4", case[1], case[2]))) end
    )
  end

  it("reads step counts exactly", function()
    for text, steps in pairs {
      ["1e9"] = 1000000000,
      ["2.5E+03"] = 2500,
      ["10^18"] = 10 ^ 18 // 1,
      ["999999999999999999"] = 999999999999999999,
    } do
      assert.equal(
        ("%d\n"):format(steps),
        (here:output("moongrid run bomberman --print steps", "1 1 " .. text .. "\n."))
      )
    end
    here:fails(2, "moongrid run bomberman", "1 1 9223372036854775808\n.", "past the limit")
    here:fails(2, "moongrid run bomberman", "1 1 1e99999999999999999999\n.", "past the limit")
  end)

  it("lets --steps replace the header's, or supply it", function()
    for _, text in ipairs { "1 2 7\nO.", "1 2\nO.", "O." } do
      assert.equal("OO\n", (here:output("moongrid run bomberman --steps 2", text)))
    end
  end)

  describe("with numeric cells", function()
    local function rule(fields) here:rule(fields .. ", answer = function(board) return board end") end

    it("takes integers, however they are separated", function()
      rule "params = {}"
      for _, text in ipairs {
        "1 -20\n3 4",
        "1,−20\n3,4",
        "1;-20\n+3;4.0",
        "[[1,-20],[3,4]]",
        "board = {{1, -20}, {3, 4}}",
        "[1, -20]\n[3, 4]",
      } do
        assert.equal("1 -20\n3 4\n", (here:output("moongrid run r.lua", text)))
      end
    end)

    it("refuses what may be other numbers", function()
      rule "params = {}"
      here:fails(2, "moongrid run r.lua", "1,5;2,5", "separated in more than one way")
      here:fails(2, "moongrid run r.lua", "1 2.5", "'2.5' is not a whole number")
      here:fails(2, "moongrid run r.lua", "1 2147483648", "does not fit in a cell")
      here:fails(2, "moongrid run r.lua", "1010\n0101", "digits side by side")
    end)

    it("requires the header, unless told that there is none", function()
      rule 'header = { "cols", "rows" }, cells = "digits"'
      assert.equal("012\n", (here:output("moongrid run r.lua", "3 1\n012")))
      assert.equal("31\n12\n", (here:output("moongrid run r.lua --no-header", "3 1\n1 2")))
      here:fails(2, "moongrid run r.lua", "0101\n1010\n1111", "--no-header")
    end)

    it("takes one size, and a parameter that --set overrides", function()
      here:rule 'header = { "size", "k" }, params = { k = 0 }, answer = function(board, sim) \z
        return board:sum() * sim.params.k end'
      assert.equal("40\n3\n", (here:output("moongrid run r.lua", "2 10\n1 1\n1 1\n1 3\n1")))
      assert.equal("2\n", (here:output("moongrid run r.lua --set k=2", "1 3\n1")))
    end)

    it("holds a file to its count of cases", function()
      rule 'case_count = true, header = { "size" }'
      assert.equal("5\n6\n", (here:output("moongrid run r.lua", "2\n1\n5\n1\n6")))
      here:fails(2, "moongrid run r.lua", "3\n1\n5\n1\n6", "promises 3 case(s) and has 2")
      here:fails(2, "moongrid run r.lua", "1\n1\n5\n1\n6", "promises 1 case(s) and has more")
    end)
  end)

  it("answers each case before it waits for the next", function()
    local dialogue = [[coproc moongrid run friends4
        for row in AA AB; do printf '2 2\nAA\n%s\n' $row >&${COPROC[1]}
        read -r -t 60 answer <&${COPROC[0]}; echo $answer; done]]
    assert.equal("4\n0\n", (here:output(dialogue)))
  end)

  it("refuses a surplus row that arrives after the case has been answered", function()
    local dialogue = [[{ printf '2 2\nAA\nAA\n'; until [ -s out ]; do sleep 0.05; done
      printf 'AAA\n1 1\nA\n'; } | moongrid run friends4 >out]]
    here:fails(2, dialogue, nil, "line 4: the header promises 2 rows and there are more")
  end)

  it("blames no count of rows on a header that has none", function()
    here:rule 'header = { "steps" }, symbols = ".#", step = function() end'
    here:fails(
      2,
      "moongrid run r.lua",
      "1\n##\n##\n\n..\n",
      "the header of another case, or the end"
    )
  end)

  it("reads across its buffers, in UTF-16 too", function()
    local text = ("2 3\r\nAAB\r\nAAB\r\n"):rep(5000)
    assert.equal(("4\n"):rep(5000), (here:output("moongrid run friends4", text)))
    assert.equal(
      ("4\n"):rep(5000),
      (here:output("moongrid run friends4", "\xFF\xFE" .. utf16(text, "%0\0")))
    )
  end)

  it("runs a board of 16384x16384", function()
    local side = shell.sanitized and 1024 or 16384
    local board = ("(echo %d %d 3; yes $(printf 'O%%0%dd' 0 | tr 0 .) | head -n %d)"):format(
      side,
      side,
      side - 1,
      side
    )
    local summary = here:output(board .. " | moongrid run bomberman | uniq -c | tr -s ' O'")
    assert.equal(("%d ..O\n"):format(side), summary:match "%d.*")
  end)
end)
