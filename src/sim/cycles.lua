-- What the user is told about cycles: why one cannot be skipped, and where an endless one starts.
local copies = require "sim.copies"
local errors = require "script.runtime.errors"
local graph = require "sim.graph"
local proxy = require "script.sandbox.proxy"

local cycles = {}

local OBSTACLES = {
  clock = "the rule reads sim.tick, sim.steps or sim.last_change",
  clone = "the rule clones its sim, and so can read the clock",
  counter = "the rule reads a counter that keeps changing",
  outside = "the rule uses globals of the program around it",
}

-- Vars that count while the board rests are ordinary, until that has gone on for this many steps.
local LONG_WINDOW = 65536

---Called by advance.c after a window of steps in which the layers repeated and the state did not.
---@param sim moongrid.Sim
---@param obstacle string
---@param window integer
---@param open_ended boolean
function cycles.report_obstacle(sim, obstacle, window, open_ended)
  local runner = proxy.inner(sim, "sim") --[[@as Runner]]
  local memory = obstacle == "memory" and runner.memory or nil
  local ordinary = open_ended or memory and memory.obstacle_in_vars
  if runner.reported or ordinary and window < LONG_WINDOW then return end
  runner.reported = true
  local cause = memory and memory.obstacle or OBSTACLES[obstacle]
  errors.note(
    string.format("%s: not skipping time: the board repeats, but %s", runner.definition.name, cause)
  )
end

---Called by advance.c when a run has settled, though perhaps not as its author meant.
---@param sim moongrid.Sim
---@param counting boolean whether the last step read a counter that it changed
function cycles.report_unrest(sim, counting)
  local runner = proxy.inner(sim, "sim") --[[@as Runner]]
  local hidden = runner.memory and runner.memory.hidden
  local moving = counting and "a counter that it reads"
    or hidden and graph.difference(hidden, hidden.roots)
  if runner.reported or not moving then return end
  runner.reported = true
  local advice = "only the board, layers and sim.vars keep a run going"
  errors.note(
    string.format(
      "%s: the run has settled, though the rule changes %s; %s",
      runner.definition.name,
      moving,
      advice
    )
  )
end

---@param a Runner
---@param b Runner
---@return boolean
local function alike(a, b)
  if not a.machine:matches(b.machine) then return false end
  a:vars()
  b:vars()
  local a_as_b = graph.copy(a.memory:capture_vars(), copies.counterparts(a, b))
  return graph.difference(b.memory:capture_vars(), a_as_b) == nil
end

---Runs two copies from the start of the run, one period apart, to see when they last differ.
---@param runner Runner
---@param period integer
---@param inside integer a step that is known to be in the cycle
---@return integer? start nil if the copies would disturb each other through the rule's own state
local function find_start(runner, period, inside)
  local hidden = runner.memory and runner.memory.hidden
  local behind, ahead = copies.replica(runner), copies.replica(runner)
  local start = behind.machine:clock()
  for step = start - period, inside - 1 do
    if hidden and not graph.intact(hidden) then return nil end
    if step >= start and not alike(behind, ahead) then start = step + 1 end
    if step >= behind.machine:clock() then behind:run_steps(1) end
    ahead:run_steps(1)
  end
  return start
end

---The step after which the cycle that a run has met begins.
---@param runner Runner
---@return integer? start nil if the rule's own state keeps that from being known
function cycles.start(runner)
  errors.quiet = true -- the replay would repeat what the rule prints
  local ok, start = pcall(find_start, runner, runner.cycle.period, runner.cycle.inside)
  errors.quiet = false
  if not ok then error(start, 0) end
  return start
end

---Raises the error for a run that would never settle.
---@param runner Runner
function cycles.refuse_endless(runner)
  local start, cycle = cycles.start(runner), assert(runner.cycle)
  local where = start or (cycle.inside .. " or earlier")
  local advice = runner.turns > 0 and "" or "; give a step count, such as --steps 100"
  local message = "%s: the run never settles: it enters a cycle of period %d at step %s%s"
  error(string.format(message, runner.definition.name, cycle.period, where, advice), 0)
end

return cycles
