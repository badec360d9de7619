describe("the controls of play", function()
  local terminal, here = require("spec.support.terminal").scratch(before_each, after_each)
  local keys, click, wait_for = terminal.keys, terminal.click, terminal.wait_for

  local function start(rule, board, ...)
    here:write("board", board)
    terminal.start("moongrid play " .. rule .. " board > moves", ...)
    return wait_for "move 0"
  end

  -- A rule that takes any of its moves, and does nothing.
  local function start_with(fields, ...)
    here:rule("move = function() end, " .. fields)
    return start("r.lua", "1 2 3\n4 0 6\n", ...)
  end

  local function assert_played(moves)
    keys "q"
    terminal.ends_with(0)
    assert.equal(moves .. "\n", here:read "moves")
  end

  it("are the arrows for directions, and say why a move is refused", function()
    start("2048", "2 2\n0 0\n")
    keys "Up"
    wait_for "'up' is illegal: the legal moves are left, right, down"
    keys "Left Down"
    wait_for "^0 0\n4 0\nboard\nmove 2  score=4\n\n"
    assert_played "left,down"
  end)

  for list, played in pairs {
    ['"north", "east"'] = "north,east",
    ['"U", "D", "L", "R"'] = "U,R",
    ['"^", ">"'] = "^,>",
    ['"w", "a", "s", "d"'] = "w,d",
    ['"r", "g", "b"'] = "",
  } do
    it("know whether these are directions: " .. list, function()
      start_with("moves = { " .. list .. " }")
      keys "Up Right"
      assert_played(played)
    end)
  end

  it("swap by the keys, by two clicks and by a drag", function()
    start("match3", "1 1 2 1\n3 3 4 3\n5 5 6 5\n")
    keys "Right Right Space"
    wait_for "^ 1  1 <2> 1"
    keys "Right"
    wait_for "move 1  score=3"
    click(2, 11)
    click(2, 8)
    wait_for "move 2  score=6"
    click(3, 8, 0, 3, 11)
    wait_for "move 3  score=9  %[no legal move%]"
    assert_played "1 3 right,2 4 left,3 3 right"
  end)

  it("name a swap from the end that the rule lists", function()
    start_with "moves = function(board) return { right = board:col(1), down = board:row(1) } end"
    keys "Right Space Left Down Space Up"
    assert_played "1 1 right,1 1 down"
  end)

  it("do not turn round a move whose opposite the rule also has", function()
    start_with "moves = function(board) return { right = board:col(1), left = false } end"
    keys "Right Space Left"
    wait_for "'1 2 left' is illegal"
  end)

  it("play cells", function()
    start_with "moves = function(board) return board:ne(0) end"
    keys "Space Down Right Enter"
    wait_for "'2 2' is illegal"
    click(1, 9)
    assert_played "1 1,1 3"
  end)

  it("play columns", function()
    start_with "moves = { 1, 2, 3 }"
    keys "Right Space 3"
    click(2, 1)
    assert_played "2,3,1"
  end)

  it("play from one cell to another", function()
    start_with "moves = { { 1, 1, 2, 3 }, { 2, 1, 1, 2 } }"
    keys "Space Down Right Right Space"
    click(2, 2, 0, 1, 5)
    assert_played "1 1 2 3,2 1 1 2"
  end)

  it("offer a choice among the words at a cell", function()
    start_with "moves = function(b) return { dig = b:ne(0), mark = b:ne(0), x = b:eq(1) } end"
    keys "x Right Space"
    wait_for "%[1 2 dig%]  1 2 mark\n"
    keys "Right Enter Space"
    wait_for "move 2.*%[1 2 dig%]"
    click(6, 3)
    assert_played "1 1 x,1 2 mark,1 2 dig"
  end)

  it("have the rule's keys, at the cursor if the move needs a cell", function()
    local moves = "moves = function(b) return { dig = b:ne(0), flag = b:ne(0) } end"
    assert.matches("f flag", start_with(moves .. ', keys = { f = "flag" }'))
    keys "f Space"
    click(2, 1, 2)
    assert_played "1 1 flag,1 1 dig,2 1 flag"
  end)

  it("keep the cursor on Shift when the arrows are moves", function()
    start_with 'moves = { "right", "bomb", { 1, 2 } }, keys = { tab = "bomb" }'
    keys "Right Tab S-Right Space"
    assert_played "right,bomb,1 2"
  end)

  it("take any other move typed, or picked from the legal ones", function()
    assert.matches(": type a move", start_with 'moves = { "pass", "quit now", "undo" }')
    terminal.type ":pasx\127s\n:q\t\n:undo, pass\n\t\t\n:jump\n"
    wait_for "'jump' is illegal"
    keys ": p Escape"
    wait_for "move 5\n\n: type"
    assert_played "pass,quit now,undo,pass,quit now"
  end)

  for played, hook in pairs {
    right = "function(board, _, way) board:shift(way) end",
    ["1 2"] = "function(board, _, move) board:set(move[1], move[2], 9) end",
    ["2"] = "function(board, _, col) board:set(1, col, 9) end",
  } do
    it("are found by trial for a rule with no list, whose move is " .. played, function()
      here:rule("move = " .. hook)
      start("r.lua", "1 2 3\n")
      keys "Right Space h"
      wait_for "no hint: the rule has no 'moves'"
      assert_played(played)
    end)
  end

  it("are listed on ?, a page at a time", function()
    start_with('moves = { "up", "bomb" }, keys = { space = "bomb" }', 7)
    keys "?"
    wait_for "arrows +move\n.*space +bomb\n.*shows more"
    keys "Up"
    wait_for "h +ask the solver.*returns"
    keys "Up"
    assert_played ""
  end)

  it("find the cell under the mouse among emoji, and on a board that has scrolled", function()
    here:rule 'symbols = " ⭐🍎", moves = function(b) return b:ge(0) end, move = function() end'
    start("r.lua", ("⭐🍎 ⭐"):rep(5):gsub("$", "\n"):rep(30), 10, 60)
    wait_for "^%[⭐%] 🍎      ⭐ "
    keys(("Down "):rep(10))
    wait_for "rows 8%-13, columns 1%-15 of 30x20"
    click(2, 9)
    assert_played "9 3"
  end)
end)
