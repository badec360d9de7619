local shell = require "spec.support.shell"
local support = require "spec.support.batch"

local FAIL, PASS, contains = support.FAIL, support.PASS, support.contains

describe("batch isolates", function()
  local here = shell.scratch(before_each, after_each)
  local batch = support.runner(here)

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

  it("memory that the scenario before it left", function()
    here:rule [[params = { grids = 0, cells = 0 }, answer = function(_, sim)
      local held = {}
      for i = 1, sim.params.grids do held[i] = moongrid.grid(999, 999); held[i]:set(1, 1, 1) end
      for i = 1, sim.params.cells do held[i] = i end
      return #held
    end]]
    local form =
      '{"rule": "r.lua", "board": [[1]], "params": {"%s": %d}, "expect": {"answer": %d}}\n'
    local function holding(what, count) return form:format(what, count, count) end
    local pair = holding("grids", 400) .. holding("cells", 1000000)
    for jobs = 1, 3, 2 do
      local lines = PASS:rep(20) .. pair .. holding("cells", 9000000) .. pair .. PASS:rep(20)
      local report = batch(3, "44 passed, 1 failed", "- --max-memory 64M -j " .. jobs, lines)
      contains(report, "standard input:23\n", "the limit is 64 MiB")
    end
  end)

  -- A stopped process, like one that waits for a core, gets no time to run.
  it("time in which a worker cannot run", function()
    here:rule 'answer = function() print "begun"; for _ = 1, 3e7 do end; return 1 end'
    here:write("a.jsonl", '{"rule": "r.lua", "board": ["1"], "expect": {"answer": 1}}')
    local script = [[moongrid batch a.jsonl --timeout 3 2>err & batch=$!
      until grep -qs begun err; do sleep 0.01; done
      sleep 0.06; pkill -STOP -P $batch; sleep 3.6; pkill -CONT -P $batch; wait $batch]]
    assert.equal("1 passed, 0 failed\n", (here:output(script)))
  end)

  it("a scenario that waits for ever", function()
    here:output "mkfifo a.in"
    local report = batch(3, "1 passed, 1 failed", "a.in - --rule friends4 --timeout 0.2", PASS)
    contains(report, "the time limit of 0.2 s")
  end)
end)
