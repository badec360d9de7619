-- Times `moongrid solve` against a C program that makes the very same search.
local comparison = require "comparison"
local inputs = require "inputs"
local settings = require "settings"
local timing = require "timing"

local BOXOBAN, BOXOBAN_LINES = settings.here .. "/../../../shared/cases/sokoban/boxoban-100.txt", 12

---@param json_lines string
---@param key string
---@return integer[]
local function numbers_under(json_lines, key)
  local numbers = {}
  for digits in json_lines:gmatch('"' .. key .. '":(%d+)') do
    numbers[#numbers + 1] = tonumber(digits)
  end
  return numbers
end

---@param command string
---@return number bytes of its largest process
local function peak_of(command)
  local report = inputs.folder .. "/peak"
  timing.output_of(("/usr/bin/time -f %%M -o %s %s"):format(report, command))
  return 1024 * assert(tonumber(timing.output_of("cat " .. report)))
end

---The memory is what the largest search adds to that of a process which solves a level at once.
---@param pack string a path
---@return string[] cells
local function measure(pack)
  local peer = ("%s < %s 2>/dev/null"):format(comparison.compile "baselines/sokoban", pack)
  local solve = settings.moongrid .. " solve sokoban -j 1 --json "
  local printed = timing.output_of(solve .. pack)
  local lengths = table.concat(numbers_under(printed, "length"), "\n") .. "\n"
  assert(lengths == timing.output_of(peer), "the lengths differ on " .. pack)
  local total, most = 0, 0
  for _, states in ipairs(numbers_under(printed, "states")) do
    total, most = total + states, math.max(most, states)
  end
  local bytes = peak_of(solve .. pack) - peak_of(solve .. inputs.save("push.txt", "#@$.#\n"))
  local times = timing.race { peer, solve .. pack }
  return {
    ("%.3g million"):format(total / 1e6),
    timing.show(times[peer]),
    timing.show(times[solve .. pack]),
    ("**%.3g**"):format(times[peer] / times[solve .. pack]),
    ("%.0f"):format(bytes / most),
  }
end

local ROOM = [[
##########
#    #   #
# $  #  .#
#  #     #
#  $  ## #
## @ $  .#
#    #   #
#.   #   #
##########
]]

---@return string[] cells
local function own_level() return measure(inputs.save("room.txt", ROOM)) end

---@return string[] cells
local function boxoban()
  local first = timing.output_of(("head -n %d %s"):format(20 * BOXOBAN_LINES, BOXOBAN))
  return measure(inputs.save("boxoban.txt", first))
end

---@type bench.TableRow[]
local rows = { { title = "Sokoban, a room of 9x10 with three boxes", measure = own_level } }
if not settings.quick and os.execute("test -f " .. BOXOBAN) then
  rows[2] = { title = "Sokoban, the first 20 levels of Boxoban", measure = boxoban }
end
return rows
