-- What the user is told about cycles: why one cannot be skipped, and where one starts.
local core = require "core"
local errors = require "script.runtime.errors"

local cycles = {}

---@class Cycle
---@field period integer
---@field inside integer a step that is known to be in it
---@field start? integer the step after which it begins, if that can be known

local OBSTACLES = {
  clock = "the rule reads sim.tick, sim.steps or sim.last_change",
  clone = "the rule clones its sim, and so can read the clock",
  counter = "the rule reads a counter that keeps changing",
  outside = "the rule uses globals of the program around it",
}

-- Vars that count while the board rests are ordinary, until that has gone on for this many steps.
local LONG_WINDOW = 65536

---@param obstacle string
---@param window integer the steps in which the layers repeated and the state did not
---@param open_ended boolean
---@param record? core.Record of the objects at the start of those steps
---@return string?
local function why_no_skip(obstacle, window, open_ended, record)
  local cause, is_ordinary = OBSTACLES[obstacle], open_ended
  if record and not cause then
    cause = record.opaque or record.difference .. " does not"
    is_ordinary = open_ended or not record.opaque and cause:find "^sim%.vars" ~= nil
  end
  if is_ordinary and window < LONG_WINDOW then return nil end
  return "not skipping time: the board repeats, but " .. cause
end

---@param changing string
---@return string
local function settled_despite(changing)
  local advice = "only the board, layers and sim.vars keep a run going"
  return string.format("the run has settled, though the rule changes %s; %s", changing, advice)
end

---Gives the function that a runner's stepper reports to. It gives at most one note.
---@param runner Runner
---@return fun(event: string, ...: any)
function cycles.reporter(runner)
  return function(event, ...)
    if runner.on_report then runner.on_report(event, ...) end
    if runner.has_reported or event == "skipped" then return end
    local note = event == "settled" and settled_despite(...) or why_no_skip(event, ...)
    if not note then return end
    runner.has_reported = true
    errors.note(runner.rule.name .. ": " .. note)
  end
end

---Runs on from the start of the run, and gives the step after the last one whose state hashes
---differently from that a period later.
---@param runner Runner
---@param cycle Cycle
---@return integer
local function guess_start(runner, cycle)
  local first, hashes = runner.state:clock(), {}
  local start = first
  for step = first, cycle.inside + cycle.period - 1 do
    local place, hash = (step - first) % cycle.period + 1, runner.state:hash()
    if hashes[place] and hashes[place] ~= hash then start = step - cycle.period + 1 end
    hashes[place] = hash
    runner:step(1)
  end
  return start
end

---Different states can hash alike, so the guess may be early, and is checked in full.
---@param runner Runner
---@param cycle Cycle
---@return integer? start nil if the start of the run was not captured whole
local function find_start(runner, cycle)
  if not runner:perform "rewind" then return nil end
  local origin, record = runner.state:capture()
  if record and record.opaque then return nil end
  local start = guess_start(runner, cycle)
  runner:restore(origin)
  runner:step(start - runner.state:clock())
  while start < cycle.inside do
    local candidate = runner.state:capture()
    runner:step(cycle.period)
    if runner.state:matches(candidate) then break end
    runner:restore(candidate)
    runner:step(1)
    start = start + 1
  end
  return start
end

---The step after which the cycle that the latest run met begins. This leaves the sim as it is.
---@param runner Runner
---@param cycle Cycle
---@return integer?
function cycles.start(runner, cycle) return runner:aside(errors.quietly, find_start, runner, cycle) end

---Raises the error for a run that would never settle.
---@param runner Runner
function cycles.refuse_endless(runner)
  runner.found_cycle = false
  local cycle = assert(runner:cycle())
  local where = cycle.start or (cycle.inside .. " or earlier")
  local advice = runner.state:turns() > 0 and ""
    or runner.settles_first and "; settle_first needs a board that comes to rest"
    or "; give a step count, such as --steps 100"
  local message = "%s: the run never settles: it enters a cycle of period %d at step %s%s"
  core.raise("endless", string.format(message, runner.rule.name, cycle.period, where, advice))
end

return cycles
