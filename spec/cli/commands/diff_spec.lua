local shell = require "spec.support.shell"

describe("diff", function()
  local here = shell.scratch(before_each, after_each)

  -- Builds a baseline, with one piece of its source replaced.
  local function program(rule, old, new)
    local source = shell.read(("scripts/bench/baselines/%s.c"):format(rule))
    local from, to = source:find(old or "", 1, true)
    here:write("program.c", source:sub(1, from - 1) .. (new or "") .. source:sub(to + 1))
    here:output "cc -o program program.c"
  end

  for _, rule in ipairs { "bomberman", "friends4" } do
    it("finds nothing wrong with the baseline of " .. rule, function()
      program(rule)
      assert.equal(
        "No difference in 500 cases.\n",
        (here:output("moongrid diff " .. rule .. " --cmd ./program --runs 500"))
      )
    end)
  end

  local LOOP = "for (long t = 1;"
  for name, bug in pairs {
    ["n modulo 4"] = { "bomberman", 1, LOOP, "seconds %= 4; " .. LOOP },
    ["second 5 as second 1"] = {
      "bomberman",
      2,
      LOOP,
      "if (seconds % 4 == 1) seconds = 1; " .. LOOP,
    },
    ["a blast that erases a bomb which is due"] = {
      "bomberman",
      4,
      "if (*cell != 1) *cell = 0;",
      "*cell = 0;",
    },
    ["squares deleted as they are found"] = {
      "friends4",
      6,
      "marked[i + cols + 1] = 1;",
      "marked[i + cols + 1] = 1, board[i] = board[i + 1] = board[i + cols] = board[i + cols + 1] = 0;",
    },
    ["stopping after one round"] = { "friends4", 8, "drop(board, rows, cols);", "break;" },
  } do
    it("finds, and shrinks, " .. name, function()
      program(bug[1], bug[3], bug[4])
      assert.matches(
        "The answers differ",
        (here:fails(1, "moongrid diff " .. bug[1] .. " --cmd ./program -o case.in"))
      )
      local rows, cols = here:read("case.in"):match "^(%d+) (%d+)"
      assert.is_true(rows * cols <= bug[2], here:read "case.in")
      assert.not_equal(
        here:output "./program < case.in",
        (here:output("moongrid run " .. bug[1] .. " case.in"))
      )
    end)
  end

  for command, says in pairs {
    ["kill -SEGV $$"] = "crashes: Segmentation fault",
    ["echo why >&2; exit 7"] = "exits with status 7:\nwhy",
    ["sleep 100"] = "does not finish in time",
    ["yes"] = "more than 16 MiB",
  } do
    it("reports a program that " .. says:match "[^:]*", function()
      local out = here:fails(
        1,
        "moongrid diff friends4 --size 1x1 --timeout "
          .. (command == "yes" and 60 or 0.5)
          .. " --cmd "
          .. shell.quoted(command)
      )
      assert.truthy(out:find(says, 1, true), out)
    end)
  end

  it("keeps to a size that is given", function()
    here:fails(1, "moongrid diff puyo --size 12x6 --cmd 'echo 0' -o case.in")
    assert.same(
      { 12 * 7, 4 },
      { #here:read "case.in", select(2, here:read("case.in"):gsub("%u", "")) }
    )
  end)

  it("stops all that a program started", function()
    here:fails(
      1,
      "moongrid diff friends4 --size 1x1 --cmd '(sleep 1; touch late) & echo 1'; status=$?; sleep 2; exit $status"
    )
    assert.is_nil(here:read "late")
  end)

  it(
    "takes a program's board in any spelling",
    function()
      here:output [[moongrid diff bomberman --runs 20 --cmd "moongrid run bomberman | sed 's/./& /g'"]]
    end
  )

  it("finds no difference between a rule and itself", function()
    for _, rule in ipairs { "bomberman-arcade", "puyo", "match3", "2048", "tilt", "life" } do
      assert.equal(
        "No difference in 60 cases.\n",
        (here:output(("moongrid diff %s %s --runs 60"):format(rule, rule)))
      )
    end
  end)

  it("prints a command that gives the case to the whole of a pipeline", function()
    local report =
      here:fails(1, "moongrid diff friends4 --size 1x1 --cmd 'cat | head -n 1' -o case.in")
    assert.equal("1 1\n", (here:output(report:match "([^\n]*)\n$")))
  end)

  it("prints commands that show two rules' difference", function()
    here:rule 'extends = "friends4", header = {}, params = { size = 3 }'
    for _, arguments in ipairs {
      "life life --set-other rule=B36/S23",
      "match3 match3 --set-other striped=true",
      "bomberman bomberman-arcade",
      "friends4 r.lua",
    } do
      local report = here:fails(1, "moongrid diff " .. arguments .. " -o case.in")
      local first, second = report:match "They part at .*To run it:\n  ([^\n]*)\n  ([^\n]*)"
      assert.not_equal(here:output(first), (here:output(second)))
    end
  end)

  it("shrinks a large case from a file", function()
    here:write(
      "big.in",
      "1 1 1\n.\n40 50 999999999\n"
        .. (("."):rep(50) .. "\n"):rep(20)
        .. ((".O"):rep(25) .. "\n"):rep(20)
    )
    assert.matches(
      "found in case 2",
      (
        here:fails(
          1,
          "moongrid diff bomberman bomberman big.in --set-other blast=square -o case.in"
        )
      )
    )
    assert.matches("^2 2 3\n", here:read "case.in")
  end)

  it("keeps a square board square, and shows counters that part", function()
    here:rule 'header = { "size" }, counters = { "n" }, params = { most = 99 }, answer = "n", \z
      step = function(board, sim) sim:count("n", math.min(board:count(), sim.params.most)) end'
    assert.matches(
      "They part at step 1: n=[234] against n=1",
      (here:fails(1, "moongrid diff r.lua r.lua --set-other most=1 -o case.in"))
    )
    assert.matches("^2\n%d %d\n%d %d\n$", here:read "case.in")
  end)

  it("counts it a difference if one rule fails, and an error if both always do", function()
    here:rule 'extends = "puyo", setup = function(board) assert(board:rows() < 3, "too tall") end'
    assert.matches(
      "Only one fails, r.lua: r.lua:3: too tall",
      (here:fails(1, "moongrid diff puyo r.lua"))
    )
    here:fails(
      3,
      "moongrid diff r.lua r.lua --size 3x3 --runs 3",
      "",
      "only 0 of 3 cases could be compared",
      "too tall"
    )
  end)

  it("uses a rule's own text for its own reader", function()
    local reader = "read = function(input) return moongrid.grid(1, 1, input:number()) end, \z
      answer = function(board) return board:sum() end"
    here:rule(reader)
    here:fails(2, "moongrid diff r.lua --cmd cat", "", "'generate' hook")
    here:rule(reader .. ', generate = function() return math.random(99) .. "\\n" end')
    here:output "moongrid diff r.lua --cmd cat --runs 20"
    here:fails(1, "moongrid diff r.lua --cmd 'echo 0'")
  end)

  describe("on given files", function()
    local ADDING = [[params = { most = 1000 }, moves = { "add" }, step = function() end,
      move = function(board, sim) board:set(1, 1, math.min(board:get(1, 1) + 1, sim.params.most)) end, ]]
    local DIFF = "moongrid diff r.lua r.lua case.txt --runs 50"
    before_each(function() here:write("case.txt", "0 0\n0 0\n") end)

    for name, reader in pairs {
      ["the board reader"] = "",
      ["a rule's reader"] = "read = function(input) return { board = input:board() } end",
    } do
      it("plays random moves on a case from " .. name, function()
        here:rule(ADDING .. reader)
        local out = here:fails(1, DIFF .. " --set-other most=8 -o found.txt")
        assert.matches("found in random moves on case 1", out)
        local ours, theirs = out:match "To run it:\n(.-)\n(.-)\n"
        assert.not_equal(here:output(ours), (here:output(theirs)))
      end)
    end

    it("says what it compared", function()
      here:rule(ADDING)
      local out, err = here:output(DIFF)
      assert.equal("No difference in 1 case.\n", out)
      assert.matches("boards of 1 case as given, and of 50 games with %d+ random moves", err)
      here:fails(0, DIFF .. " --steps 1", nil, "No moves were compared: --steps")
      here:fails(0, "moongrid diff r.lua --cmd cat case.txt", nil, "a program gets only the case")
    end)

    it("refuses a file with no case, or with another number than it promises", function()
      here:rule 'case_count = true, header = { "rows", "cols" }, step = function() end'
      here:write("short.txt", "2\n1 2\n0 0\n")
      here:fails(2, "moongrid diff r.lua r.lua short.txt", nil, "promises 2 case(s) and has 1")
      here:write("empty.txt", "")
      here:fails(
        2,
        "moongrid diff match3 match3 case.txt empty.txt",
        nil,
        "empty.txt: the input is empty"
      )
    end)
  end)

  it("takes one level of a pack", function()
    here:write("pack.txt", "; 1\n1 2 1\n; 2\n1 1 1\n")
    local command = "moongrid diff match3 --cmd cat pack.txt --level "
    assert.equal("No difference in 1 case.\n", (here:output(command .. "1")))
    assert.matches("1 1 1", (here:fails(1, command .. "2")))
    here:fails(2, "moongrid diff match3 match3 --level 2", nil, "needs a file")
  end)
end)
