-- Times a command with and without --no-compile: what compiling gains on a rule that compiles, and
-- what the attempt costs on rules that do not.
local inputs = require "inputs"
local settings = require "settings"
local timing = require "timing"

---@param arguments string
---@return string[] cells
local function measure(arguments)
  local command = settings.moongrid .. " " .. arguments
  return timing.before_and_after(command .. " --no-compile", command)
end

---@return string[] cells
local function friends4()
  local path = inputs.cases { 200000, 6, 6, cells = "AB" }()
  return measure(("run friends4 %s --no-skip"):format(path))
end

---@return string[] cells
local function ant()
  return measure(("run %s %s --steps 200000"):format(inputs.rule "ant", inputs.save("ant.in", "0")))
end

---@return string[] cells
local function swap()
  return measure(
    ("sweep %s --player random --budget 20 --runs 100 -j 1"):format(inputs.rule "swap")
  )
end

---@type bench.TableRow[]
return {
  { title = "Friends4, 200,000 of 6x6 (compiles)", measure = friends4 },
  { title = "Langton's ant in vars, 200,000 steps (does not compile)", measure = ant },
  { title = "Swap, a sweep of 100 random games (does not compile)", measure = swap },
}
