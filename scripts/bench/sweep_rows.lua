-- Times `moongrid sweep` against C programs that play the very same games.
local comparison = require "comparison"
local inputs = require "inputs"
local settings = require "settings"
local timing = require "timing"

local LEVEL = inputs.rules .. "match3-level.txt"

---@class bench.Sweep
---@field baseline string
---@field baseline_arguments string
---@field arguments string of `moongrid sweep`
---@field measures string[] those whose means both print

---The baseline rounds its means, so they may differ from the sweep's by half of their last digit.
---@param name string
---@param printed string the baseline's output, such as "score 1094.1 turns 118.360"
---@param jsonl string the sweep's
local function check_mean(name, printed, jsonl)
  local theirs, decimals = printed:match(name .. " (%d+%.(%d+))")
  local ours = jsonl:match('"mean":([^,]+),[^{}]*"name":"' .. name .. '"')
  assert(theirs and ours, "no mean of " .. name)
  local same = math.abs(tonumber(theirs) - tonumber(ours)) <= 0.500001 * 10 ^ -#decimals
  assert(same, ("the means of %s differ: %s in C and %s in the sweep"):format(name, theirs, ours))
end

---@param sweep bench.Sweep
---@return string[] cells
local function measure(sweep)
  local peer = comparison.compile("baselines/" .. sweep.baseline) .. " " .. sweep.baseline_arguments
  local ours = ("%s sweep %s -j 1 --format jsonl"):format(settings.moongrid, sweep.arguments)
  local printed, jsonl =
    timing.output_of(peer), timing.check_agreement(comparison.on_each_set(ours))
  for _, name in ipairs(sweep.measures) do
    check_mean(name, printed, jsonl)
  end
  return comparison.cells("per-cell C", { command = peer }, { command = ours })
end

---@param runs integer
---@return fun(): string[]
local function random_2048(runs)
  return function()
    return measure {
      baseline = "2048_sweep",
      baseline_arguments = ("4 %d 1000"):format(runs),
      arguments = "2048 --set spawn=true --player random --size 4x4 --budget 1000 --runs " .. runs,
      measures = { "score", "turns" },
    }
  end
end

---@param player "random"|"greedy"
---@param runs integer
---@return fun(): string[]
local function match3(player, runs)
  return function()
    return measure {
      baseline = "match3_sweep",
      baseline_arguments = ("%s 5 0 %d < %s"):format(player, runs, LEVEL),
      arguments = ("match3 %s --set colours=5 --player %s --budget 20 --runs %d"):format(
        LEVEL,
        player,
        runs
      ),
      measures = { "score", "steps", "turns" },
    }
  end
end

---@type bench.TableRow[]
return {
  { title = "2048, a sweep of 20,000 random games on 4x4", measure = random_2048(20000) },
  { title = "Match3, a sweep of 2,000 greedy games on 8x8", measure = match3("greedy", 2000) },
  { title = "Match3, a sweep of 20,000 random games on 8x8", measure = match3("random", 20000) },
}
