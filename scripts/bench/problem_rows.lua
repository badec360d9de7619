-- Times each contest example against its plain solution in Python, at the judge's largest size.
local inputs = require "inputs"
local list_problems = require "problems"
local settings = require "settings"
local timing = require "timing"

local AIM = "5"

---@param problem bench.Problem
---@return string[] cells
local function measure(problem)
  math.randomseed(1)
  local path = inputs.save(problem.name .. ".in", problem.largest_input())
  local cells = timing.before_and_after(
    ("%s %s < %s"):format(settings.python, problem.peer, path),
    ("%s run %s %s"):format(settings.moongrid, problem.example, path)
  )
  table.insert(cells, AIM)
  return cells
end

---@type bench.TableRow[]
local rows = {}
for i, problem in ipairs(list_problems(settings.here .. "/..")) do
  rows[i] = { title = problem.title, measure = function() return measure(problem) end }
end
return rows
