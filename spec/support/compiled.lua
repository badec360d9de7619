-- For specs that compare a rule's compiled hooks with the same hooks in Lua.
local model = require "spec.support.model"
local moongrid = require "moongrid"

local proxy = debug.getregistry()["moongrid.require"] "script.runtime.proxy"

local compiled = {}

-- Only a rule from a file is compiled. The hooks start on line 3.
function compiled.rule(folder, hooks, above)
  folder:rule(hooks, above)
  return moongrid.load(folder.path .. "/r.lua")
end

-- How many calls of a hook were replayed, and how many ran in Lua though compiling was on.
function compiled.calls(rule, hook)
  local replays, in_lua = 0, 0
  for key, program in pairs(proxy.inner(rule, "rule").programs) do
    local replayed, interpreted = program:statistics(hook)
    if key then
      replays, in_lua = replays + replayed, in_lua + interpreted
    end
  end
  return replays, in_lua
end

function compiled.board(size, low, high)
  return moongrid.grid(model.make(size[1], size[2], function() return math.random(low, high) end))
end

-- A shift shows which edges are joined.
local function describe_grid(grid)
  return grid:to_text() .. "\nedges " .. grid:row_numbers():shifted(1, 1):sum()
end

-- All of a sim that can be seen from outside, as text.
function compiled.state(sim, layers, counters)
  local parts = { describe_grid(sim.board) }
  for _, name in ipairs(layers) do
    table.insert(parts, name .. "\n" .. describe_grid(sim.layers[name]))
  end
  for _, name in ipairs(counters) do
    table.insert(parts, name .. " " .. sim.counters[name])
  end
  for _, name in ipairs { "phase", "tick", "steps", "last_change", "turns", "stopped", "outcome" } do
    table.insert(parts, name .. " " .. tostring(sim[name]))
  end
  return table.concat(parts, "\n")
end

function compiled.spell_moves(list)
  local texts = {}
  for i, move in ipairs(list) do
    texts[i] = type(move) == "table" and table.concat(move, " ") or move
  end
  return table.concat(texts, ", ")
end

return compiled
