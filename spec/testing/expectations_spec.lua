-- What a scenario can expect, and where it can take its board from.
local shell = require "spec.support.shell"

describe("a scenario", function()
  local here = shell.scratch(before_each, after_each)

  local function check(status, command, input, ...)
    local actual, out, err = here:run(command, input)
    assert.equal(status, actual, out .. err)
    for _, part in ipairs { ... } do
      assert.matches(part, out .. err, 1, true)
    end
  end

  local function lua(status, keys, ...)
    here:write("s.scenario.lua", "scenario { " .. keys .. " }")
    check(status, "moongrid batch --strict s.scenario.lua", "", ...)
  end

  local function json(status, keys, ...)
    check(status, "moongrid batch --strict -", "{" .. keys .. "}\n", ...)
  end

  -- A move adds itself to the total. The game is won at 3, and 2 may not be played first.
  before_each(
    function()
      here:rule [[
      params = { goal = 3, rate = 0.5, sizes = { 1 } },
      vars = { total = 0, played = {}, name = "x" },
      moves = function(_, sim) return sim.vars.total == 0 and { 1 } or { 1, 2 } end,
      move = function(board, sim, move)
        sim.vars.total, sim.vars.before = sim.vars.total + move, board:copy()
        table.insert(sim.vars.played, move)
        board:set(1, 1, sim.vars.total)
        if sim.vars.total >= sim.params.goal then sim:stop "win" end
      end,
      outputs = {
        shown = function(_, sim)
          return ("%s %s %s"):format(sim.params.goal, math.type(sim.params.rate), sim.params.sizes[1])
        end,
      },]]
    end
  )

  local GAME = 'rule = "r.lua", board = "0", '

  describe("that expects a refusal", function()
    it("sees the sim as it stood before the refused move", function()
      lua(
        0,
        GAME
          .. [[moves = "1, 7", expect = {
        refused = "move 2, '7', is illegal", board = "1", turns = 1, moves = "2, 1", vars = { total = 1 } }]]
      )
      lua(
        1,
        GAME .. 'moves = "1, 7", expect = { refused = true, turns = 2 }',
        "turns: expected 2, got 1"
      )
    end)

    it("fails if none comes, or another does", function()
      lua(1, GAME .. 'moves = "1", expect = { refused = "illegal" }', "but nothing was refused")
      lua(1, GAME .. 'moves = "2", expect = { refused = "%a+" }', "says '%a+', got: move 1, '2'")
      lua(2, GAME .. 'moves = "2", expect = { refused = false }', "is illegal")
    end)

    it(
      "has a move after the end of the game refused",
      function()
        lua(0, GAME .. 'moves = "1, 2, 1", expect = { refused = "game is over", outcome = "win" }')
      end
    )

    it("passes on refused input, which leaves nothing else to compare", function()
      local ragged = '"rule": "friends4", "board": ["AA", "A"], '
      json(0, ragged .. '"expect": {"refused": "line 2"}')
      json(1, ragged .. '"expect": {"refused": true, "answer": 0}', "answer: not compared")
    end)

    it("does not pass unless it names one level of a pack", function()
      local keys = 'rule = "friends4", file = "pack.txt", expect = { refused = true }, '
      here:write("pack.txt", "; First\nAA\nAA\n\n; Second\nBB\nBB\n")
      lua(2, keys .. "level = 3", "there is no level 3")
      lua(2, keys .. "level = 99", "there is no level 99")
      lua(2, keys .. 'level = "Frist"', "no level has the title")
      lua(2, keys, "has 2 levels; choose a level")
      lua(
        2,
        'rule = "r.lua", board = { { 0 } }, level = 2, expect = { refused = true }',
        "one grid"
      )
      here:write("pack.txt", "; Ragged\nAAA\nAA\nAAA\n\n; Second\nBB\nBB\n")
      lua(0, keys .. "level = 1")
      lua(2, keys .. "level = 2", "pack.txt: line")
    end)

    it("does not pass on a mistake in itself or in the rule", function()
      local expect = "expect = { refused = true }, "
      lua(2, expect .. GAME .. "params = { gaol = 1 }", "did you mean 'goal'")
      lua(2, expect .. 'rule = "r.lua", file = "absent.txt"', "cannot read absent.txt")
      lua(2, GAME .. 'expect = { refused = "" }', "'refused' must be")
      lua(2, GAME .. 'expect = { refuse = "x" }', "did you mean 'refused'")
      here:rule 'step = function() error "illegal" end'
      lua(3, expect .. GAME, "r.lua:3: illegal")
    end)
  end)

  it("compares the legal moves in any order and spelling", function()
    lua(1, GAME .. 'moves = "1", expect = { moves = { 3, 1 } }', "not legal: 3", "not expected: 2")
    lua(1, GAME .. "expect = { moves = {} }", "legal, but not expected: 1")
    lua(2, 'rule = "friends4", board = "A", expect = { moves = {} }', "no 'moves' hook")
    here:rule "moves = function() return { { 1, 2 }, { 3, 4 } } end, move = function() end"
    for _, moves in ipairs { "[[3, 4], [1, 2]]", '"3:4, 1 2"', '["1  2", [3.0, 4]]' } do
      json(0, '"rule": "r.lua", "board": "0", "expect": {"moves": ' .. moves .. "}")
    end
  end)

  it("compares the vars that it names, each in full", function()
    local function vars(status, expected, ...)
      lua(status, GAME .. 'moves = "1, 1", expect = { vars = { ' .. expected .. " } }", ...)
    end
    vars(0, 'total = 2, played = { 1, 1 }, before = "1"')
    vars(1, 'total = 3, name = "y"', "vars.total: expected 3, got 2", "expected 'y', got 'x'")
    vars(1, "played = { 1 }", "vars.played[2]: expected nothing, got 1")
    vars(1, "played = { 1, 1, 1 }", "vars.played[3]: expected 1, but it is not set")
    vars(1, "before = { { 5 } }", "vars.before: 1 cell differs")
    vars(1, "totl = 2", "did you mean 'total'")
    vars(1, "", "nothing is expected")
    json(0, '"rule": "r.lua", "board": "0", "moves": [1], "expect": {"vars": {"played": {"1": 1}}}')
  end)

  it("is told that a var is no output, and how to read it", function()
    local advice = "'total' is a var, not an output; write expect = { vars = { total = ... } }"
    lua(2, GAME .. "expect = { total = 0 }", advice)
    lua(2, GAME .. "expect = { counters = { total = 0 } }", advice)
    check(2, "moongrid run r.lua --print total", "0", "'total' is a var", "--json prints")
    local sim = require("moongrid").rule({ vars = { total = 0 }, step = function() end }):sim "0"
    assert.error_matches(function() sim:output "total" end, "read it as sim.vars.total")
  end)

  it("takes false for no outcome", function()
    lua(0, GAME .. 'moves = "1", expect = { outcome = false }')
    lua(1, GAME .. 'moves = "1,2", expect = { outcome = false }', "expected none, got win")
  end)

  it("compares a layer as a board, in integers or in symbols", function()
    here:rule [[layers = { "door", "fog" }, step = function() end,
      symbols = { ["."] = 0, ["#"] = 1, D = { door = 1 } }]]
    local keys = 'rule = "r.lua", board = "#D.\\n...", expect = '
    for _, door in ipairs { '{ "010", "000" }', '{ ".D.", "..." }', '"#D.\\n..."', '"0 1 0\\n0 0 0"' } do
      lua(0, keys .. "{ door = " .. door .. " }")
    end
    lua(1, keys .. '{ door = { "001", "000" } }', "door: 2 cells differ, first at row 1, column 2")
    lua(1, keys .. '{ door = { "...", "..." } }', "door: 1 cell differs")
    lua(2, keys .. '{ fog = { "...", "..." } }', "must be written in integers")
  end)

  it("means the rule's own counter, layer or output by `moves`, `vars` or `refused`", function()
    here:rule [[counters = { "moves" }, layers = { "vars" },
      outputs = { refused = function() return "no" end },
      setup = function(_, sim) sim:count("moves", 4) end, step = function() end]]
    lua(0, GAME .. 'expect = { moves = 4, vars = "0", refused = "no" }')
    lua(1, GAME .. "expect = { moves = 5 }", "moves: expected 5, got 4")
  end)

  it("gets a note on the moves that the end of the game left unplayed", function()
    local note = "s.scenario.lua:1: the game ended at move 2, with 2 more left unplayed"
    lua(0, GAME .. 'moves = "1, 2, 1, 1", expect = { outcome = "win" }', note)
    lua(0, GAME .. 'moves = "1, 2, 1, 1", expect = { vars = { total = 3 } }', note)
    local _, err = here:output("moongrid batch - --rule r.lua", '{"board": "0", "moves": [1, 2]}')
    assert.equal("", err)
  end)

  it("takes its case from a file beside its own", function()
    here:write("tests/boards/a.txt", "AA\r\nAA\r\n")
    here:write("tests/boards/ragged.txt", "AA\nA\n")
    here:write(
      "tests/a.jsonl",
      '{"rule": "friends4", "file": "boards/a.txt", "expect": {"answer": 4}}'
    )
    check(0, "moongrid batch tests", "", "1 passed")
    lua(2, 'rule = "friends4", file = "tests/boards/ragged.txt"', "ragged.txt: line 2")
    lua(2, 'rule = "friends4", file = "tests"', "cannot read tests")
    lua(2, 'rule = "friends4", file = 1', "'file' must be a path")
    lua(2, 'rule = "friends4", file = "tests/boards/a.txt", board = "A"', "takes no 'board'")
  end)

  it("takes a level of a pack by its number or its title", function()
    here:rule 'symbols = " #$", levels = true, step = function() end'
    here:write("pack.txt", "; First\n###\n#$#\n\n; Second\n ##\n# $\n")
    here:write(
      "s.scenario.lua",
      [[
      defaults { rule = "r.lua", file = "pack.txt" }
      scenario { level = 4 / 2, expect = { board = { " ##", "# $" } } }
      scenario { level = "First", expect = { board = { "###", "#$#" } } }
      scenario { level = "Second", expect = { board = { " ##", "# $" } } }
      scenario { board = { { " ", "#" }, { "#", "$" } }, expect = { board = " #\n#$" } }]]
    )
    check(0, "moongrid batch -j 1 s.scenario.lua", "", "4 passed")
    json(0, '"rule": "r.lua", "file": "pack.txt", "level": 1.0, "expect": {"board": "###\\n#$#"}')
    lua(2, 'rule = "r.lua", file = "pack.txt", level = 3', "pack.txt")
    lua(2, 'rule = "r.lua", file = "pack.txt", level = 0', "a level is a number from 1")
    lua(2, 'rule = "r.lua", board = "#", level = 2')
  end)

  it("replaces the board or the file of its defaults", function()
    here:write("a.txt", "AA\nAA\n")
    here:write(
      "s.scenario.lua",
      [[
      defaults { rule = "friends4", file = "a.txt", level = 2 }
      scenario { board = "A", expect = { answer = 0 } }
      defaults { rule = "friends4", board = "A" }
      scenario { file = "a.txt", expect = { answer = 4 } }]]
    )
    check(0, "moongrid batch s.scenario.lua", "", "2 passed")
  end)

  it("takes a whole float wherever an integer is wanted", function()
    local keys = [["rule": "r.lua", "board": [ [0.0, 2e0] ], "seed": 12.0, "moves": [1.0],
      "params": {"goal": 5.0, "rate": 2.0, "sizes": [3.0]}, "expect": {"shown": "5 float 3",
      "board": [ [1.0, 2.0] ], "turns": 1.0, "vars": {"total": 1.0} }]]
    json(0, (keys:gsub("\n", "")))
    lua(0, GAME .. 'params = { goal = 2 ^ 3 }, expect = { shown = "8 float 1" }')
    lua(2, GAME .. "seed = 1.5", "the seed must be an integer")
    lua(2, GAME .. "seed = 2 ^ 60", "the seed must be an integer")
  end)
end)
