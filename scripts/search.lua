-- Finds the moves that score best in a game of 2048, by trying each on a clone of the sim.
--
--   LUA_CPATH='build/?.so;;' lua5.4 scripts/search.lua [DEPTH]
local moongrid = require "moongrid"

---@param sim moongrid.Sim
---@param depth integer
---@return integer score
---@return string moves
local function best(sim, depth)
  local top, line = sim.counters.score, ""
  for _, move in ipairs(depth > 0 and sim:moves() or {}) do
    local trial = sim:clone()
    trial:play(move)
    local score, rest = best(trial, depth - 1)
    if score > top then
      top, line = score, move .. " " .. rest
    end
  end
  return top, line
end

local sim = moongrid.load("2048"):sim [[
  2 2 4 0
  0 4 0 8
  2 0 2 4
  8 0 0 8
]]
print(("%d points by %s"):format(best(sim, math.tointeger(tonumber(arg[1] or "4")) or 4)))
