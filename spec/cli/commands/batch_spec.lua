local shell = require "spec.support.shell"
local support = require "spec.support.batch"

local FAIL, PASS, contains, line = support.FAIL, support.PASS, support.contains, support.line

describe("batch", function()
  local here = shell.scratch(before_each, after_each)
  local batch = support.runner(here)

  describe("on scenario files", function()
    it("runs loops and defaults, with a rule beside the file", function()
      here:write("t/mine.lua", 'return require("moongrid").rule { extends = "friends4" }')
      here:write(
        "t/a.scenario.lua",
        [[
        defaults { rule = "mine.lua", params = { size = 1 } }
        local shared = { expect = {} }
        for n = 1, 20 do
          shared.board, shared.expect.answer = ("A"):rep(n), n
          scenario(shared)
        end
        scenario { board = require("moongrid").grid(2, 2, math.random(9)),
          params = { size = 2 }, expect = { counters = { removed = 4 } } }]]
      )
      batch(0, "21 passed, 0 failed", "t")
    end)

    it("shows a failure's place, boards and a command that replays it", function()
      here:write(
        "a b.scenario.lua",
        '\nfor n = 2, 3 do\n  scenario { name = "n = " .. n, board = { "O..", "..." },\nsteps = \z
          n, expect = { board = "OOO\\nOOO" } } end'
      )
      local report = batch(1, "1 passed, 1 failed", ". --rule bomberman")
      contains(
        report,
        "FAILED ./a b.scenario.lua:3: n = 3",
        "3 cells differ",
        "  1  OOO        ..O        ^^.\n  2  OOO        .OO        ^..\n"
      )
      local status, again = here:run(report:match "replay: ([^\n]*)")
      assert.same({ 1, (report:gsub("1 passed", "0 passed")) }, { status, again })
    end)

    it("crops a large board to the difference", function()
      here:write(
        "a.scenario.lua",
        [[
        local board = require("moongrid").grid(300, 300)
        local expected = board:copy()
        expected:set(200, 150, 1)
        scenario { rule = "bomberman", board = board, steps = 1, expect = { board = expected } }]]
      )
      contains(
        batch(1, "0 passed, 1 failed", "."),
        "rows 198-202, columns 148-152",
        "200  ..O..      .....      ..^.."
      )
    end)

    for fields, says in pairs {
      ["expct = { answer = 1 }"] = "did you mean 'expect'",
      ["expect = { anwser = 1 }"] = "did you mean 'answer'",
      ["expect = { counters = { remved = 1 } }"] = "did you mean 'removed'",
      ["params = { sise = 1 }"] = "did you mean 'size'",
      ["expect = 4"] = "must be a table",
      ["steps = 10^18 + 1"] = "write an integer, or a string",
      ["steps = -1"] = "step count",
      ["expect = { answer = print }"] = "holds only",
      ['expect = { board = "?" }'] = "the expected board",
      ['input = "A"'] = "not both",
    } do
      it("refuses " .. fields .. ", and runs the rest", function()
        here:write(
          "a.scenario.lua",
          'defaults { rule = "friends4" }\nscenario { board = "A", '
            .. fields
            .. ' }\nscenario { board = "A", expect = { answer = 0 } }'
        )
        contains(batch(2, "1 passed, 1 failed", "."), "a.scenario.lua:2", says)
      end)
    end

    it("survives a file that is broken, endless or outside the sandbox", function()
      here:write(
        "a.scenario.lua",
        'scenario { rule = "friends4", board = "A", expect = { answer = 0 } }\nscenaro {}'
      )
      here:write("b.scenario.lua", "while true do scenario {} end")
      here:write("c.scenario.lua", 'string.rep("", 1 << 62)')
      here:write("d.scenario.lua", 'io.open("x", "w")')
      here:write("e.jsonl", PASS)
      contains(
        batch(3, "2 passed, 4 failed", ". --timeout 0.5"),
        "did you mean 'scenario'",
        "time limit",
        "'io' is not available"
      )
    end)
  end)

  describe("on JSONL", function()
    it(
      "takes rows of either kind, and exact step counts",
      function()
        batch(
          0,
          "3 passed, 0 failed",
          "-",
          table.concat {
            '{"rule": "match3", "board": [[1, 1, 1, 2]], "expect": {"answer": [[0, 0, 0, 2]]}}\r\n\r\n',
            '{"rule": "bomberman", "board": [["O", "."]], "steps": 999999999999999999, \z
              "expect": {"steps": 999999999999999999}}\n',
            '{"rule": "life", "board": "3o!", "steps": "1e18", "expect": {"board": ["OOO"], "population": 3}}',
          }
        )
      end
    )

    it("fails each bad line alone", function()
      local lines = {
        "{",
        "[1]",
        "7",
        "\0\xFF",
        line '"expect": null',
        line '"steps": 1e18',
        line '"rule": "life"',
        '{"rule": "none", "board": ["A"]}',
      }
      local report = batch(
        2,
        "1 passed, 8 failed",
        "-",
        " \n" .. table.concat(lines, "\n"):gsub("\n\n", "\n") .. "\n" .. PASS
      )
      contains(
        report,
        "standard input:2\n  column 1: bad JSON",
        "null",
        "lost its last digits",
        "duplicate",
        "unknown rule 'none'"
      )
    end)

    it("passes a scenario and a record that are longer than a socket's buffer", function()
      local name = ("0123456789"):rep(100000)
      local long = line('"name": "' .. name .. '", "expect": {"answer": 4}')
      local report = here:output("moongrid batch - -j 2 --format tap", PASS .. long .. PASS)
      local expected = "ok 1 - standard input:1\nok 2 - " .. name .. "\nok 3 - standard input:3\n"
      assert.is_true(report == "TAP version 13\n" .. expected .. "1..3\n")
    end)

    it("fails a line that is too long alone, wherever it is", function()
      here:write("good", PASS)
      local script = "long() { head -c 70000000 /dev/zero | tr '\\0' x; }\n"
        .. "{ long; echo; cat good; long; printf '\\r\\n'; cat good; long; } | moongrid batch -"
      local report = here:fails(2, script)
      contains(report, "input:1\n", "input:3\n", "input:5\n", "64 MiB", "2 passed, 3 failed")
    end)

    it("replays a line of standard input", function()
      local report = batch(
        1,
        "1 passed, 1 failed",
        "-",
        PASS .. line [["name": "it's", "expect": {"answer": 5}]]
      )
      contains(select(2, here:run(report:match "replay: ([^\n]*)")), "it's", "expected 5, got 4")
    end)

    it("reports each line before the next arrives", function()
      local dialogue =
        "coproc moongrid batch - --format tap; read -r <&${COPROC[0]}; for _ in 1 2; do cat .in \z
          >&${COPROC[1]}; read -r -t 60 record <&${COPROC[0]}; echo $record; done"
      assert.equal(
        "ok 1 - standard input:1\nok 2 - standard input:2\n",
        (here:output(dialogue, PASS))
      )
    end)

    -- The sanitizers hold on to freed memory, so the peak means nothing there.
    local unless_sanitized = shell.sanitized and pending or it

    unless_sanitized("holds each process under 64 MiB", function()
      local count = 200000
      local peak = here:peak("moongrid batch - --format jsonl > records", PASS:rep(count))
      assert.equal(count .. "\n", (here:output "grep -c passed records"))
      assert.is_true(peak < 64)
    end)
  end)

  describe("on JSON that is not one scenario to a line", function()
    local TRICKY = line [["name": "a \"]}\\", "expect": {"answer": 4}]]
    local function spread(text) return (text:gsub(', "', ',\n  "')) end

    for name, text in pairs {
      ["a list on one line"] = ("[" .. TRICKY .. "," .. FAIL .. "," .. PASS .. "]"):gsub("\n", ""),
      ["a list with a scenario on each line"] = "[\n"
        .. TRICKY
        .. ","
        .. FAIL
        .. ","
        .. PASS
        .. "]",
      ["an indented list"] = spread("\n[" .. TRICKY .. "," .. FAIL .. "," .. PASS .. "]\n"),
      ["indented objects"] = spread(TRICKY .. FAIL .. PASS),
    } do
      it("runs " .. name, function()
        here:write("a.json", text)
        batch(1, "2 passed, 1 failed", "a.json")
        local report = batch(1, "2 passed, 1 failed", "-", text)
        contains(select(2, here:run(report:match "replay: (.*)\n\n")), "0 passed, 1 failed")
      end)
    end

    it("fails a bad item alone, and a list that is cut short", function()
      local report =
        batch(2, "2 passed, 2 failed", "-", "[\n" .. PASS .. ', 7, {\n"a" 1},' .. PASS .. "]")
      contains(report, "standard input:3\n  line 2 of the scenario, column 5")
      contains(batch(2, "1 passed, 1 failed", "-", "[" .. PASS .. ","), "has no closing ]")
      contains(batch(2, "1 passed, 1 failed", "-", "[" .. PASS .. ', {"rule"'), "bad JSON")
    end)

    it("does not take a first line that is cut short for the start of one", function()
      batch(2, "2 passed, 1 failed", "-", '{"rule": "friends4",\n' .. PASS .. PASS)
      batch(2, "0 passed, 1 failed", "-", "{")
    end)
  end)

  it("applies --steps and --set where a scenario does not say otherwise", function()
    local lines = line '"expect": {"answer": 0}'
      .. line '"steps": 1, "expect": {"answer": 4}'
      .. line '"expect": {"answer": 0}'
    batch(0, "3 passed, 0 failed", "- --steps 0", lines)
    local own_size = lines:gsub('"steps": 1', '"params": {"size": 2}')
    batch(0, "3 passed, 0 failed", "- --set size=3", own_size)
    here:fails(2, "moongrid batch - --steps -1", lines, "step count")
  end)

  it("finds that nothing is an error", function()
    here:fails(2, "moongrid batch .", "", "no scenario was found")
    here:fails(2, "moongrid batch - --filter none", PASS, "matches --filter")
  end)

  it("filters, and stops at the first failure", function()
    batch(
      0,
      "1 passed, 0 failed",
      "- --filter 'b.c'",
      line '"name": "a b.c", "expect": {"answer": 4}'
        .. line '"name": "bxc", "expect": {"answer": 5}'
    )
    batch(1, "700 passed, 1 failed", "- --fail-fast", PASS:rep(700) .. FAIL:rep(700))
  end)
end)
