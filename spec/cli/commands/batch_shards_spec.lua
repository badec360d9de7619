local shell = require "spec.support.shell"
local support = require "spec.support.batch"

local FAIL, PASS = support.FAIL, support.PASS

describe("batch at scale", function()
  local here = shell.scratch(before_each, after_each)
  local batch = support.runner(here)

  local function fill_folder()
    local lines = {}
    for i = 1, 1500 do
      lines[i] = i % 97 == 0 and "bad\n"
        or i % 400 == 0 and '{"rule": "bomberman", "board": ["O."], "steps": 40000}\n'
        or i % 7 == 0 and FAIL
        or PASS
    end
    here:write("t/b.jsonl", table.concat(lines))
    here:write("t/a.scenario.lua", 'for i = 1, 40 do scenario { name = "a" .. i, board = "A" } end')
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

  local SHARDS = "HOME=$PWD " .. shell.root .. "/scripts/shards.sh "

  it("fails under GNU parallel if no shard has a scenario", function()
    here:write("a.jsonl", PASS)
    here:fails(2, SHARDS .. "3 a.jsonl --filter none", "", "no scenario was found")
    here:fails(2, SHARDS .. "a.jsonl", "", "Usage")
    here:fails(2, SHARDS .. "3 a.jsonl > /dev/full")
    assert.matches("passed", (here:output(SHARDS .. "3 a.jsonl")))
  end)

  for _, text in ipairs { "{}", "{.} {#} {= 1 =}", ":::", "it's $HOME `x` \\", "two\nlines\n" } do
    it("passes " .. text .. " through GNU parallel as it is", function()
      here:write(text .. ".jsonl", PASS)
      here:write("other.jsonl", FAIL)
      local records = here:output(SHARDS .. "2 . --filter " .. shell.quoted(text))
      assert.matches('^[^\n]*"passed"[^\n]*\n$', records)
    end)
  end
end)
