-- Times large worlds, where a step should cost what it changes and use every core.
local golly = require "golly"
local inputs = require "inputs"
local settings = require "settings"
local timing = require "timing"

local MOONGRID = settings.moongrid

local GUN = [[
x = 36, y = 9, rule = B3/S23
24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$
10bo5bo7bo$11bo3bo$12b2o!
]]

---@param peer_name string
---@param peer string
---@param ours string
---@param aim string
---@param on_all_cores? boolean
---@return string[] cells
local function compare(peer_name, peer, ours, aim, on_all_cores)
  local times = timing.race({ peer, ours }, on_all_cores)
  local ratio = ("**%.3g**"):format(times[peer] / times[ours])
  return { peer_name, timing.show(times[peer]), timing.show(times[ours]), ratio, aim }
end

---@return string[] cells
local function gun()
  local path, steps = inputs.save("gun.rle", GUN), 20000
  local ours = golly.checked_against(path, steps)
  return compare("QuickLife", golly.command(path, steps), ours, "0.6")
end

---@param rule string
---@param steps integer
---@return fun(side: integer): string command
local function on_side(rule, steps)
  local form = "%s run %s %s --steps %d --no-skip --set side="
  local command = form:format(MOONGRID, inputs.rule(rule), inputs.save("zero.in", "0"), steps)
  return function(side) return command .. side end
end

---@return string[] cells
local function ant()
  local command = on_side("ant", 200000)
  return compare("The same on 200x200", command(200), command(4000), "0.5")
end

---@return string[] cells
local function sand()
  local ours = on_side("grains", 2000)(4000)
  local untracked = "MOONGRID_DISABLE=tracking " .. ours
  timing.check_agreement { untracked, ours }
  return compare("Without tracking", untracked, ours, "")
end

---@return string[] cells
local function soup()
  local board = inputs.cases { 1, 2048, 2048, cells = inputs.SOUP }(1000)
  local form = "%s run life %s --steps 1000 --no-skip -j "
  local command = form:format(MOONGRID, inputs.rle(board, 2048, "B3/S23:P2048,2048"))
  timing.check_agreement { command .. 1, command .. 2 }
  command = command:gsub("%-j $", "--print population -j ")
  return compare("One core", command .. 1, command .. 2, "1.4", true)
end

---@type bench.TableRow[]
local rows = {
  { title = "Gosper gun, 20,000 steps", measure = gun },
  { title = "Langton's ant on 4000x4000, 200,000 steps", measure = ant },
  { title = "A trickle of sand on 4000x4000, 2,000 steps", measure = sand },
  { title = "Life 2048x2048, 1,000 steps, on two cores", measure = soup },
}
return settings.quick and {} or rows
