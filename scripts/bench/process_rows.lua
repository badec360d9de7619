-- Measures the process itself: its start-up, its peak memory and its use of two cores.
local inputs = require "inputs"
local settings = require "settings"
local timing = require "timing"

local MOONGRID = settings.moongrid
local output_of, show = timing.output_of, timing.show

---@return string[] cells
local function start_up()
  math.randomseed(1)
  local board = inputs.save("small.in", "6 7 3\n" .. inputs.board(6, 7, "O........."))
  local lua, ours = settings.lua .. " -e ''", MOONGRID .. " run bomberman " .. board
  local times = timing.race { lua, ours }
  return { ('%s, %.2f times `lua5.4 -e ""`'):format(show(times[ours]), times[ours] / times[lua]) }
end

---@return string[] cells
local function peak_memory()
  math.randomseed(1)
  local side, report = 16384, inputs.folder .. "/peak"
  local rows = inputs.board(256, side, "O........."):rep(side // 256)
  local board = inputs.save("huge.in", ("%d %d 1001\n"):format(side, side) .. rows)
  local ours = "/usr/bin/time -f %%M -o %s %s run bomberman %s > /dev/null"
  output_of(ours:format(report, MOONGRID, board))
  os.remove(board)
  local bytes = 1024 * assert(tonumber(output_of("cat " .. report)))
  return { ("%.0f MiB, %.2f bytes a cell"):format(bytes / 2 ^ 20, bytes / side ^ 2) }
end

---@return string[] cells
local function two_cores()
  math.randomseed(1)
  local rows = inputs.board(200, 200, "O........."):sub(1, -2):gsub("\n", '", "')
  local scenario = ('{"rule": "bomberman", "steps": 10001, "board": ["%s"]}\n'):format(rows)
  local path = inputs.save("batch.jsonl", scenario:rep(200))
  local batch = ("%s batch %s --no-skip --format jsonl -j "):format(MOONGRID, path)
  local times = timing.race({ batch .. 1, batch .. 2 }, true)
  local one, two = times[batch .. 1], times[batch .. 2]
  return { ("%s, %.2f times as fast as `-j 1`"):format(show(two), one / two) }
end

---@type bench.TableRow[]
local rows = { { title = "Start-up to the answer on 6x7", measure = start_up } }
if not settings.quick then
  rows[2] = { title = "Peak memory, Bomberman 16384x16384", measure = peak_memory }
  rows[3] = { title = "A batch of 200 Bomberman boards with `-j 2`", measure = two_cores }
end
return rows
