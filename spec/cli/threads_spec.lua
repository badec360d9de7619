local shell = require "spec.support.shell"

-- Works on all of a board, and prints the number of the process's threads.
local SCRIPT = [[
local moongrid = require "moongrid"
local board = moongrid.grid(2048, 2048)
board:fill_random { 0, 1 }
assert(board:eq(1):neighbours "square":any())
print(io.open("/proc/self/status"):read "a":match "Threads:%s*(%d+)")
]]

local RULE = [[
return require("moongrid").rule {
  params = { rows = 2048 },
  setup = function(board, sim)
    board:assign(require("moongrid").grid(sim.params.rows, 2048))
    board:fill_random { 0, 1 }
  end,
  step = function(board) board:assign(board:eq(1):neighbour_count "square":eq(3)) end,
  answer = function() return "done" end,
  read = function(input) return { board = require("moongrid").grid(input:line()), steps = 2 } end,
}
]]

describe("threads", function()
  local here = shell.scratch(before_each, after_each)

  -- The program waits for a second case, and meanwhile its threads are counted.
  local function threads_in_run(prefix, flags)
    here:write("r.lua", RULE)
    local script = [[
      coproc { %s exec moongrid run r.lua %s; }
      pid=$COPROC_PID
      echo 0 >&"${COPROC[1]}"
      read -r -t 60 answer <&"${COPROC[0]}" && ls /proc/$pid/task | wc -l
      kill $pid]]
    return tonumber((here:output(script:format(prefix, flags))))
  end

  it("are as many as -j says, or else MOONGRID_THREADS", function()
    assert.equal(1, threads_in_run("", "-j 1"))
    assert.equal(3, threads_in_run("", "-j 3"))
    assert.equal(3, threads_in_run("MOONGRID_THREADS=3", ""))
    assert.equal(2, threads_in_run("MOONGRID_THREADS=3", "-j 2"))
  end)

  it("are one for each core by default, and no more than the board has work for", function()
    local quota = dofile(shell.root .. "/src/cli/host/cpu_quota.lua").cores "" or math.huge
    assert.equal(math.min(tonumber((here:output "nproc")), quota, 4), threads_in_run("", ""))
    assert.equal(4, threads_in_run("", "-j 50"))
    assert.equal(1, threads_in_run("", "-j 50 --set rows=200"))
  end)

  it("are not started by the module unless it is asked", function()
    here:write("main.lua", SCRIPT)
    assert.equal("1\n", (here:output(shell.lua .. " main.lua")))
    assert.equal("3\n", (here:output("MOONGRID_THREADS=3 " .. shell.lua .. " main.lua")))
  end)

  it("must be a number in range", function()
    here:fails(2, "moongrid run life -j 0", "O", "-j takes from 1 to 1024, not 0")
    here:fails(
      2,
      "MOONGRID_THREADS=all moongrid run life",
      "O",
      "MOONGRID_THREADS=all: give a number"
    )
  end)
end)
