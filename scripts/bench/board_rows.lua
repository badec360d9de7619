-- Times `moongrid run` against a peer on each of the boards in rows.lua.
local comparison = require "comparison"
local golly = require "golly"
local inputs = require "inputs"
local settings = require "settings"
local timing = require "timing"

local MOONGRID, PYTHON = settings.moongrid, settings.python
local LARGEST_QUICK_SIDE = 200

---Bomberman soon repeats, and tracking would then take each step's results from an earlier one.
---@param row bench.Row
---@param path string
---@return string
local function moongrid_on(row, path)
  local switch = row.game == "bomberman" and "MOONGRID_DISABLE=tracking " or ""
  return ("%s%s run %s %s --no-skip"):format(switch, MOONGRID, inputs.rule(row.game), path)
end

---Golly is always timed on its unbounded universe, where it is faster. The answers are compared on
---the universe that Moongrid is timed on.
---@param row bench.Row
---@param path string
---@return string peer
---@return string ours
local function against_golly(row, path)
  local bounds = row.unbounded and "" or (":P%d,%d"):format(row[3], row[2])
  local ours = golly.checked_against(inputs.rle(path, row[2], "B3/S23" .. bounds), row.steps)
  return golly.command(inputs.rle(path, row[2], "B3/S23"), row.steps), ours
end

---@param row bench.Row
---@param file fun(steps: integer?): string
---@return bench.Entry peer
---@return bench.Entry ours
local function rivals(row, file)
  local path = file(row.steps)
  if row.peer == "QuickLife" then
    local peer, ours = against_golly(row, path)
    return { command = peer }, { command = ours }
  end
  local program = row.peer == "NumPy"
      and ("%s %s/peers/%s.py"):format(PYTHON, settings.here, row.game)
    or comparison.compile((row.peer and "peers/" or "baselines/") .. row.game)
  local peer, ours = { command = program .. " < " .. path }, { command = moongrid_on(row, path) }
  timing.check_agreement { peer.command, table.unpack(comparison.on_each_set(ours.command)) }
  if row.peer == "NumPy" then
    peer.idle, ours.idle = program .. " < " .. file(0), moongrid_on(row, file(0))
    peer.scale, ours.scale = 1 / row.steps, 1 / row.steps
  end
  return peer, ours
end

---@param row bench.Row
---@param file fun(steps: integer?): string
---@return bench.Entry?
local function plain_lua(row, file)
  if row.peer == "NumPy" or row.peer == "QuickLife" or settings.quick then return nil end
  local program = ("%s %s/peers/per_cell.lua %s < "):format(settings.lua, settings.here, row.game)
  local path = file(row.lua_steps or row.steps)
  timing.check_agreement { program .. path, moongrid_on(row, path) }
  if not row.lua_steps then return { command = program .. path } end
  return { command = program .. path, idle = program .. file(0), scale = row.steps / row.lua_steps }
end

---@param row bench.Row
---@return string[] cells
local function measure(row)
  local file = inputs.cases(row)
  local peer, ours = rivals(row, file)
  return comparison.cells(row.peer or "per-cell C", peer, ours, plain_lua(row, file))
end

---@type bench.TableRow[]
local rows = {}
for _, row in ipairs(require "rows") do
  if not settings.quick or (row[2] <= LARGEST_QUICK_SIDE and not row.peer) then
    rows[#rows + 1] = { title = row.title, measure = function() return measure(row) end }
  end
end
return rows
