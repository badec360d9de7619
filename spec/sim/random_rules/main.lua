-- Runs a trial for each of a range of seeds: main.lua SCRATCH_FOLDER FIRST LAST
-- Prints the first disagreement with the model, or else how often each thing was tried.
local trial = require "spec.sim.random_rules.trial"

local totals = {}
for seed = tonumber(arg[2]), tonumber(arg[3]) do
  local problem = trial(seed, arg[1], totals)
  if problem then
    print(problem)
    os.exit(1)
  end
end
for event, count in pairs(totals) do
  print(event .. ": " .. count)
end
