local shell = require "spec.support.shell"
local support = require "spec.support.batch"

local FAIL, PASS, contains = support.FAIL, support.PASS, support.contains

describe("a batch's report", function()
  local here = shell.scratch(before_each, after_each)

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

  local function check_junit(arguments, input, python)
    here:output("moongrid batch --format junit > report " .. arguments, input)
    here:write(
      "check.py",
      "import xml.etree.ElementTree as x\nroot = x.parse('report').getroot()\n" .. python
    )
    return (here:output "python3 check.py")
  end

  it("gives each JUnit test a name of its own, in a class that is its file", function()
    here:write(
      "t/v1.2.scenario.lua",
      [[
      defaults { rule = "friends4", board = "A", expect = { answer = 0 } }
      for _ = 1, 2 do scenario {} end
      for _, name in ipairs { "a", "a (2)", "a", "a (3)" } do scenario { name = name } end]]
    )
    here:write("t/w.jsonl", support.line '"name": "a"')
    assert.equal(
      "t.v1_2 ./t/v1.2.scenario.lua:2\nt.v1_2 ./t/v1.2.scenario.lua:2 (2)\n"
        .. "t.v1_2 a\nt.v1_2 a (2)\nt.v1_2 a (3)\nt.v1_2 a (3) (2)\nt.w a\n",
      check_junit("./t", "", "for c in root[0]: print(c.get('classname'), c.get('name'))")
    )
  end)

  it("tells apart in JUnit the scenarios that begin on one line", function()
    local list = ("[" .. PASS .. "," .. PASS .. "]"):gsub("\n", "")
    assert.equal(
      "standard input:1\nstandard input:1 (test 2)\n",
      check_junit("-", list, "for c in root[0]: print(c.get('name'))")
    )
  end)

  it("keeps JUnit names unique when there are too many to remember", function()
    local lines = {}
    for i = 1, 2400 do
      lines[i] = support.line(('"name": "%d%s"'):format(i % 2000, ("x"):rep(10000)))
    end
    local python = "print(len({c.get('name') for c in root.iter('testcase')}))"
    assert.equal(
      "2800\n",
      check_junit("-", table.concat(lines) .. table.concat(lines, "", 1800, 2199), python)
    )
  end)

  it("gives each JUnit suite the time of its tests", function()
    local python = "for s in root: print(abs(float(s.get('time')) - sum(float(c.get('time')) for c in s)) "
      .. "<= 1e-6 * len(s), float(s.get('time')) > 0)"
    assert.equal("True True\nTrue True\n", check_junit("-", PASS:rep(1500), python))
  end)

  -- The reader takes nothing until the batch has ended. The signal comes twice, as from timeout(1).
  for name, length in pairs { short = 10, long = 100000 } do
    it(
      "ends with a whole record after an interrupt, when " .. name .. " ones fill a pipe",
      function()
        here:write(
          "a.jsonl",
          support.line('"name": "' .. ("x"):rep(length) .. '"'):rep(200000 // length + 9)
        )
        here:write(
          "reader.py",
          [[
import json, select, signal, subprocess, time
batch = subprocess.Popen("moongrid batch a.jsonl --format jsonl".split(), stdout=subprocess.PIPE)
select.select([batch.stdout], [], [])
time.sleep(0.5)
batch.send_signal(signal.SIGINT)
batch.send_signal(signal.SIGINT)
print(batch.wait(), {json.loads(line)["answer"] for line in batch.stdout})]]
        )
        assert.equal("-2 {4}\n", (here:output "python3 reader.py"))
      end
    )
  end
end)
