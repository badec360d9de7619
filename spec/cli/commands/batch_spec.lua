local shell = require "spec.support.shell"

local function line(fields) return '{"rule": "friends4", "board": ["AA", "AA"], ' .. fields .. "}\n" end

local PASS, FAIL = line '"expect": {"answer": 4}', line '"expect": {"answer": 5}'

describe("batch", function()
  local here = shell.scratch(before_each, after_each)

  -- Checks the exit status and the last line, and gives the report.
  local function batch(status, summary, arguments, input)
    local out = here:fails(status, "moongrid batch " .. arguments, input)
    assert.equal(summary, out:match "([^\n]*)\n$")
    return out
  end

  local function contains(text, ...)
    for _, part in ipairs { ... } do
      assert(text:find(part, 1, true), ("'%s' is not in:\n%s"):format(part, text))
    end
  end

  describe("on judge files", function()
    it("pairs inputs with answers, whatever their line ends", function()
      for input, answer in pairs {
        ["t/a.in"] = "t/a.out",
        ["t/b.in"] = "t/b.ans",
        ["t/C.IN"] = "t/C.OUT",
        ["t/input/input00.txt"] = "t/output/output00.txt",
      } do
        here:write(input, "2 2\nAA\nAA\n1 1\nA\n")
        here:write(answer, "\u{FEFF}4  \r\n0\r\n\r\n")
      end
      batch(0, "4 passed, 0 failed", "t --rule friends4")
      batch(0, "1 passed, 0 failed", "t/input --rule friends4")
      assert.equal(
        "1 passed, 0 failed\n",
        (here:output "cd t/input; moongrid batch . --rule friends4")
      )
    end)

    it("compares boards as boards", function()
      here:write("a.in", "1 1 1\n2 3 4")
      here:write("a.out", "[[0,0,0],[2,3,4]]")
      batch(0, "1 passed, 0 failed", "a.in --rule match3")
      here:write("b.in", "1 2 1\nO.\n1 2 2\nO.")
      here:write("b.out", "o .\n\no o")
      batch(0, "1 passed, 0 failed", "b.in --rule bomberman")
      for _, wrong in ipairs { "O.\nO.", "O.", "O.\nOO\nOO", "", "nonsense" } do
        here:write("b.out", wrong)
        batch(1, "0 passed, 1 failed", "b.in --rule bomberman")
      end
    end)

    it("never passes an input that has no answer", function()
      here:write("a.in", "AA\nAA")
      assert.equal(
        "UNCHECKED ./a.in\n  4\n\n1 unchecked\n0 passed, 0 failed\n",
        batch(0, "0 passed, 0 failed", ". --rule friends4")
      )
      batch(1, "0 passed, 1 failed", ". --rule friends4 --strict")
    end)

    it("updates the answers that are missing or wrong, and no others", function()
      for _, name in ipairs { "a.in", "b.in", "c.in", "input/input07.txt" } do
        here:write(name, "AA\nAA")
      end
      here:write("b.ans", "3")
      here:write("c.out", "4\r\n")
      here:write("d.in", "?")
      here:write("d.out", "mine")
      contains(batch(2, "1 passed, 1 failed", ". --rule friends4 --update"), "3 updated")
      assert.equal(
        "4\n4\n4\r\nmine4\n",
        (here:output "cat a.out b.ans c.out d.out output/output07.txt")
      )
    end)

    it("says so when it passes them over for want of a rule", function()
      here:write("a.in", "AA\nAA")
      here:fails(
        2,
        "moongrid batch .",
        "",
        "1 judge file(s) were passed over",
        "no scenario was found"
      )
      contains(batch(2, "0 passed, 1 failed", ". --strict"), "needs --rule")
      here:write("b.out", "4")
      here:fails(0, "moongrid batch . --rule friends4", "", "b.out: an answer file with no input")
    end)
  end)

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

  describe("isolates", function()
    local function between_passes(rule)
      return PASS:rep(50)
        .. ('{"rule": "%s", "board": ["1"], "steps": 1}\n'):format(rule)
        .. PASS:rep(50)
    end

    for name, case in pairs {
      ["a failing rule"] = { "error 'mine'", "r.lua:3: mine" },
      ["an endless loop"] = { "while true do end", "r.lua:3: the time limit of 1 s" },
      ["a loop that runs no hook"] = { 'string.rep("", 1 << 62)', "the time limit of 1 s" },
      ["a memory hog"] = { "while true do hoard = { hoard } end", "the limit is 8 MiB" },
    } do
      it(name, function()
        here:rule("step = function() " .. case[1] .. " end", "local hoard")
        contains(
          batch(3, "100 passed, 1 failed", "- --timeout 1 --max-memory 8M", between_passes "r.lua"),
          "standard input:51",
          case[2]
        )
      end)
    end

    it("a process that is killed", function()
      here:rule 'step = function() print "stuck"; while true do end end'
      local killer = "moongrid batch .in.jsonl -j 1 --timeout 100 2>err & batch=$!\n"
        .. "while kill -0 $batch 2>/dev/null; do grep -qs stuck err && : >err && pkill -KILL -P \z
          $batch; sleep 0.05; done; wait $batch"
      here:write(".in.jsonl", between_passes "r.lua")
      contains(
        here:fails(3, killer),
        ".in.jsonl:51\n  its process ended early: Killed",
        "100 passed, 1 failed"
      )
    end)

    it("an unreadable file", function()
      here:write("a.jsonl", PASS .. FAIL)
      here:output "ln -s nowhere b.jsonl; ln -s . loop"
      contains(
        batch(2, "1 passed, 3 failed", "missing.jsonl ."),
        "cannot read missing.jsonl",
        "cannot read ./b.jsonl"
      )
    end)

    it("a rule's private state", function()
      here:rule(
        "step = function() calls = calls + 1 end, answer = function() return calls end",
        "local calls = 0"
      )
      batch(
        0,
        "300 passed, 0 failed",
        "- -j 1",
        ('{"rule": "r.lua", "board": ["1"], "steps": 2, "expect": {"answer": 2}}\n'):rep(300)
      )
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

  it("uses colour only on a terminal, and not with NO_COLOR", function()
    here:write("a.jsonl", FAIL)
    local function coloured(command) return select(2, here:run(command)):find "\27%[%d" ~= nil end
    assert.is_false(coloured "moongrid batch a.jsonl")
    assert.is_true(coloured "NO_COLOR= script -qec 'moongrid batch a.jsonl' /dev/null")
    assert.is_false(coloured "NO_COLOR=1 script -qec 'moongrid batch a.jsonl' /dev/null")
  end)

  it("shows a bar on a long run", function()
    here:write("a.jsonl", PASS .. '{"rule": "bomberman", "board": ["O"], "steps": "1e18"}')
    local _, screen =
      here:run "script -qec 'moongrid batch a.jsonl --no-skip --timeout 3' /dev/null"
    assert.matches("%[#*%-*%] +%d+%%  1 run, 0 failed", screen)
  end)

  it(
    "fails if its report cannot be written",
    function() here:fails(2, "moongrid batch - > /dev/full", PASS, "No space left") end
  )

  it("leaves whole records after an interrupt", function()
    local status = here:run(
      'set -m; yes "$(cat .in)" | moongrid batch - --format jsonl > records & until [ -s \z
        records ]; do sleep 0.05; done; kill -INT %1; wait $!',
      PASS
    )
    assert.equal(130, status)
    assert.equal(
      "",
      (
        here:output [[python3 -c 'import json; [json.loads(line) for line in open("records")]'
          tail -c 1 records | tr -d '\n']]
      )
    )
  end)

  describe("at scale", function()
    local function fill_folder()
      local lines = {}
      for i = 1, 1500 do
        lines[i] = i % 97 == 0 and "bad\n"
          or i % 400 == 0 and '{"rule": "bomberman", "board": ["O."], "steps": 40000}\n'
          or i % 7 == 0 and FAIL
          or PASS
      end
      here:write("t/b.jsonl", table.concat(lines))
      here:write(
        "t/a.scenario.lua",
        'for i = 1, 40 do scenario { name = "a" .. i, board = "A" } end'
      )
      here:write("t/c/d.in", "AA\nAA")
      here:write("t/e.scenario.lua", "broken")
    end
    local RECORDS =
      "moongrid batch t --rule friends4 --no-skip --format jsonl %s | sed 's/,\"seconds.*//'"

    it("gives the same report for any -j", function()
      fill_folder()
      local one = here:output(RECORDS:format "-j 1")
      assert.matches('^{"name":"a1".*t/b.jsonl:1".*t/c/d.in.*t/e.scenario.lua', one)
      assert.equal(one, (here:output(RECORDS:format "-j2")))
      assert.equal(one, (here:output(RECORDS:format "-j 7")))
    end)

    it("runs each scenario in exactly one shard, under GNU parallel too", function()
      fill_folder()
      local whole = here:output(RECORDS:format "" .. " | sort")
      assert.equal(
        whole,
        (here:output("for i in 1 2 3; do " .. RECORDS:format "--shard $i/3" .. "; done | sort"))
      )
      local recipe = shell.root .. "/scripts/shards.sh 5 t --rule friends4 --no-skip"
      here:fails(2, "HOME=$PWD " .. recipe .. " > records")
      assert.equal(whole, (here:output "sed 's/,\"seconds.*//' records | sort"))
    end)

    it("lets a shard be empty", function()
      batch(0, "0 passed, 0 failed", "- --shard 2/2", PASS)
      here:fails(2, "moongrid batch - --shard 0/2", PASS, "from 1 to N")
    end)
  end)

  describe("keeps names as text in", function()
    local NAMES =
      [=[["say \"hi\", <b> & 'you'", "two\nlines\r", "# TODO not", "a \\# SKIP b", "한국어", "=1+1", "-x", "]]>"]]=]

    local function check(format, reader)
      here:write("names.json", NAMES)
      here:write(
        "make.py",
        [[
import json
for i, name in enumerate(json.load(open("names.json"))):
    print(json.dumps({"name": name, "rule": "friends4", "board": ["AA", "AA"], "expect": {"answer": 4 + i % 2}}))]]
      )
      here:fails(1, "python3 make.py | moongrid batch - --format " .. format .. " > report")
      if not reader then return end
      here:write(
        "check.py",
        'import csv, json, xml.etree.ElementTree as xml\nnames = json.load(open("names.json"))\n'
          .. reader
      )
      assert.equal("ok\n", (here:output "PYTHONUTF8=1 python3 check.py && echo ok"))
    end

    it(
      "JSONL",
      function()
        check(
          "jsonl",
          [[
records = [json.loads(line) for line in open("report")]
assert [r["name"] for r in records] == names
assert [(r["status"], r["answer"]) for r in records] == [("passed", 4), ("failed", 4)] * 4]]
        )
      end
    )

    it(
      "CSV, where a formula gets an apostrophe",
      function()
        check(
          "csv",
          [[
records = list(csv.DictReader(open("report", newline="", encoding="utf-8-sig")))
assert [r["name"] for r in records] == ["'" + n if n[0] in "=-" else n for n in names]
assert [r["status"] for r in records] == ["passed", "failed"] * 4]]
        )
      end
    )

    it(
      "JUnit",
      function()
        check(
          "junit",
          [[
suite = xml.parse("report").getroot()[0]
assert [case.get("name") for case in suite] == names
assert (suite.get("tests"), suite.get("failures"), len(suite.findall("*/failure"))) == ("8", "4", 4)]]
        )
      end
    )

    it("TAP", function()
      check "tap"
      local verdict = select(2, here:run "prove --exec cat report")
      contains(verdict, "Tests: 8 Failed: 4", "Failed tests:  2, 4, 6, 8")
      assert.not_matches("TODO passed", verdict)
      assert.not_matches("Parse errors", verdict)
    end)
  end)

  it("writes JUnit of any length", function()
    here:output("moongrid batch - --format junit > report", PASS:rep(2000))
    assert.equal("2000\n", (here:output [[python3 -c 'import xml.etree.ElementTree as x
print(sum(int(s.get("tests")) for s in x.parse("report").getroot()))']]))
  end)
end)
