-- Times one call of each of the slower primitives against per-cell C, on the same board.
local comparison = require "comparison"
local inputs = require "inputs"
local settings = require "settings"
local timing = require "timing"

local AIM, CALLS = "1", 40

---The time of a call is what further calls add to a process that makes only one.
---@param work string
---@return string[] cells
local function measure(work)
  local peer = ("%s %s "):format(comparison.compile "baselines/primitives", work)
  local ours = ("%s run %s %s --seed 0 --set work=%s --set repeats="):format(
    settings.moongrid,
    inputs.rule "primitives",
    inputs.save("primitives.in", "0"),
    work
  )
  local many = 1 + CALLS
  timing.check_agreement { peer .. many, table.unpack(comparison.on_each_set(ours .. many)) }
  local times = timing.race { peer .. many, ours .. many, peer .. 1, ours .. 1 }
  local function per_call(command) return (times[command .. many] - times[command .. 1]) / CALLS end
  local ratio = ("**%.3g**"):format(per_call(peer) / per_call(ours))
  return { timing.show(per_call(peer)), timing.show(per_call(ours)), ratio, AIM }
end

local WORKS = { "group_count", "group_sizes", "distances", "fill_random", "merge" }

---@type bench.TableRow[]
local rows = {}
for i, work in ipairs(settings.quick and {} or WORKS) do
  rows[i] = {
    title = ("`%s` at 1024x1024"):format(work),
    measure = function() return measure(work) end,
  }
end
return rows
