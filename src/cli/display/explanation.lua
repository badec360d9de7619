-- What `moongrid run --explain` says: which hooks were compiled, and whether time, or parts of a large
-- board, were skipped.
local core = require "core"
local programs = require "sim.compiler.programs"

local explanation = {}

local HOOKS = { "setup", "moves", "try", "move", "step", "answer" }

-- Until about this many calls, most are the first to take their path.
local FEW_CALLS = 200

---@param count integer
---@param noun string
---@return string
local function counted(count, noun)
  return string.format("%d %s%s", count, noun, count == 1 and "" or "s")
end

-- ---- Hooks ----

---@class explanation.Totals
---@field replays integer
---@field lua_calls integer
---@field paths integer
---@field obstacle? string

---@param definition Definition
---@param hook string
---@return explanation.Totals
local function totals_of(definition, hook)
  local totals = { replays = 0, lua_calls = 0, paths = 0 }
  for _, program in pairs(definition.programs) do
    local replays, lua_calls, paths, obstacle = program:statistics(hook)
    totals.replays, totals.lua_calls = totals.replays + replays, totals.lua_calls + lua_calls
    totals.paths, totals.obstacle = totals.paths + paths, totals.obstacle or obstacle
  end
  return totals
end

---@param runner Runner
---@param notes core.CompilerNotes
---@param totals explanation.Totals
---@return string?
local function find_cause(runner, notes, totals)
  -- A local that the hook changes and then puts back is noted too, but is no obstacle.
  if notes.changed_local and (notes.obstacle or ""):find "it changes a local$" then
    return string.format("%sit changes %s", notes.latest_line or "", notes.changed_local)
  end
  local is_in_vain = totals.lua_calls > math.max(totals.replays, FEW_CALLS)
  return programs.obstacle(runner)
    or notes.obstacle
    or totals.obstacle
    or is_in_vain and notes.variety
    or nil
end

---@param runner Runner
---@param hook string
---@param notes core.CompilerNotes
---@return string? line nil for a hook that was never called
local function explain_hook(runner, hook, notes)
  local totals = totals_of(runner:definition(), hook)
  local calls, cause = totals.replays + totals.lua_calls, find_cause(runner, notes, totals)
  if calls == 0 then return nil end
  if cause and totals.replays == 0 then
    return string.format("%s: not compiled: %s", hook, cause)
  end
  return string.format(
    "%s: %s, in %s; %d of %s ran in Lua%s",
    hook,
    cause and "partly compiled" or "compiled",
    counted(totals.paths, "path"),
    totals.lua_calls,
    counted(calls, "call"),
    cause and ": " .. cause or ""
  )
end

-- ---- Time ----

local READINGS = {
  clock = "it reads sim.tick, sim.steps or sim.last_change",
  clone = "it clones its sim, and so can read the clock",
  counter = "it reads a counter that keeps changing",
  outside = "it uses globals of the program around it",
}

---@class explanation.Time
---@field skipped integer steps
---@field period? integer
---@field obstacle? string
---@field difference? string what did not repeat
---@field may_skip boolean

---The line that the compiler noted, if it has to do with what did not repeat.
---@param difference string
---@param notes core.CompilerNotes
---@return string?
local function place_of(difference, notes)
  if difference:find "^sim%.vars" then
    return (notes.obstacle or ""):match "^(.*)it uses sim.vars$"
  end
  local is_same = notes.changed_local and difference:find(notes.changed_local, 1, true)
  return is_same and notes.latest_line or nil
end

---@param runner Runner
---@param time explanation.Time
---@param remarks Remarks
---@return string
local function explain_time(runner, time, remarks)
  if time.period then
    return string.format(
      "skipped %s, in a cycle of period %d",
      counted(time.skipped, "step"),
      time.period
    )
  end
  if not time.may_skip then return "not skipped: skipping is turned off" end
  if not time.obstacle then
    return runner:has_step_count() and "not skipped: no repeat was found in time to save a step"
      or runner:definition().fields.steps_per_turn and "nothing to skip: time passes only in turns"
      or "nothing to skip: without a step count, a run ends when it settles"
  end
  local reading = READINGS[time.obstacle]
  if reading then
    return "not skipped, though the board repeats: "
      .. (remarks.readings[time.obstacle] or "")
      .. reading
  end
  local place = place_of(time.difference, remarks.hooks.step or {})
  return "not skipped, though the board repeats: " .. (place or "") .. time.difference
end

---Call this before the sim's first case. Gives a function that tells of all the cases since.
---@param runner Runner
---@param may_skip boolean
---@return fun(): string
function explanation.begin(runner, may_skip)
  local time = { skipped = 0, may_skip = may_skip }
  local remarks = runner:take_remarks(function(event, first, second, record)
    if event == "skipped" then
      time.skipped, time.period =
        time.skipped + math.min(first, math.maxinteger - time.skipped), second
    elseif event ~= "settled" then
      time.obstacle = event
      time.difference = event == "objects"
        and (record.opaque or record.difference .. " keeps changing")
    end
  end)
  return function()
    local lines = {}
    for _, hook in ipairs(HOOKS) do
      lines[#lines + 1] = explain_hook(runner, hook, remarks.hooks[hook] or {})
    end
    lines[#lines + 1] = "time: " .. explain_time(runner, time, remarks)
    local updates = core.updated_circuits()
    if updates > 0 then
      lines[#lines + 1] = ("board: %s covered only what had changed"):format(
        counted(updates, "evaluation")
      )
    end
    return table.concat(lines, "\n")
  end
end

return explanation
