-- Compares a build with that of an earlier release, whole process against whole process:
-- lua5.4 release.lua BUILD_FOLDER RELEASE_BUILD_FOLDER [WORDS]
-- Each runs its own bundled rules. With WORDS, only the rows whose titles hold them are run.
package.path = arg[0]:gsub("release%.lua$", "?.lua;") .. package.path
local inputs = require "inputs"
local timing = require "timing"

local build, wanted = arg[1], arg[3] or ""
local release = assert(arg[2], "usage: release.lua BUILD_FOLDER RELEASE_BUILD_FOLDER [WORDS]")
local RULES = arg[0]:match "^(.*)/" .. "/rules/"

inputs.folder = build .. "/bench"
timing.output_of("mkdir -p " .. inputs.folder)

---@param title string
---@param arguments fun(): string
---@param aim? string
local function compare(title, arguments, aim)
  if not title:find(wanted, 1, true) then return end
  local tail = "/moongrid " .. arguments()
  local old, new = release .. tail, build .. tail
  assert(timing.output_of(old) == timing.output_of(new), "the answers differ: " .. new)
  local times = timing.race { old, new }
  local form = "| %s | %s | %s | **%.3g** | %s |"
  local before, now = times[old], times[new]
  print(form:format(title, timing.show(before), timing.show(now), before / now, aim or "1"))
end

---@param rule string
---@param input string
---@param flags? string
---@return fun(): string
local function running(rule, input, flags)
  return function()
    return ("run %s%s.lua %s %s"):format(
      RULES,
      rule,
      inputs.save(rule .. ".in", input),
      flags or ""
    )
  end
end

---@param text string
---@return fun(): string
local function command(text)
  return function() return text end
end

---@return string
local function tiny_scenarios()
  local scenario = '{"rule": "friends4", "board": ["AAB", "AAB"], "expect": {"answer": 4}}\n'
  return ("batch %s -j 1 > /dev/null"):format(inputs.save("tiny.jsonl", scenario:rep(10000)))
end

---@param row bench.Row
---@return string
local function arguments_for(row)
  local path, variant = inputs.cases(row)(row.steps), RULES .. row.game .. ".lua"
  if row.peer ~= "QuickLife" then
    return ("run %s %s --no-skip"):format(io.open(variant) and variant or row.game, path)
  end
  local bounds = row.unbounded and "" or (":P%d,%d"):format(row[3], row[2])
  local pattern = inputs.rle(path, row[2], "B3/S23" .. bounds)
  return ("run life %s --steps %d --no-skip --print population"):format(pattern, row.steps)
end

io.stdout:setvbuf "line"
print "| Work | The release | Now | Times as fast | Aim |\n|---|---|---|---|---|"
compare("Langton's ant in vars, 200,000 steps", running("ant", "0", "--steps 200000"), "10")
compare("A history of 10,000 moves in vars", running("history", "10000"), "20")
compare("Holding 200,000 small masks", running("hoard", "0"), "3")
compare("3,000 particles in vars, 200 steps", running("particles", "0", "--steps 200"), "4")
compare(
  "A sweep of 300 random games of 2048",
  command "sweep 2048 --size 4x4 --kinds 1 \z
  --player random --runs 300 -j 1"
)
compare(
  "A sweep of 20 greedy games of match3",
  command "sweep match3 --set colours=5 \z
  --player greedy --runs 20 -j 1"
)
compare("A batch of 10,000 tiny scenarios", tiny_scenarios)
for _, row in ipairs(require "rows") do
  if row.peer ~= "NumPy" then compare(row.title, function() return arguments_for(row) end) end
end
