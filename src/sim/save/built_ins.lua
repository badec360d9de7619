-- Names for the engine's own objects that a sim's vars or locals can hold: its parts, such as
-- "sim.board", and the libraries and their functions, such as "math.max".
local core = require "core"
local errors = require "script.runtime.errors"
local loader = require "rule.loader"
local sandbox = require "script.sandbox.sandbox"

local built_ins = {}

local PARTS = { "board", "params", "symbols", "layers", "counters", "count", "stop" }

---@type table<string, any>?
local libraries

---@return table<string, any>
local function list_libraries()
  local found, grid = { moongrid = loader.api }, core.grid(1, 1)
  for name, value in pairs(sandbox.globals) do
    found[name] = type(value) ~= "string" and value or nil
  end
  for _, library in ipairs(errors.names(found)) do
    for name, value in pairs(type(found[library]) == "table" and found[library] or {}) do
      if type(value) == "function" then found[library .. "." .. name] = value end
    end
  end
  for name in pairs(core.primitives) do
    found["grid." .. name] = grid[name]
  end
  return found
end

---@param runner Runner
---@return table<string, any> objects by name
function built_ins.of(runner)
  libraries = libraries or list_libraries()
  local found = { sim = runner.object } ---@type table<string, any>
  for name, object in pairs(libraries) do
    found[name] = object
  end
  for _, name in ipairs(PARTS) do
    found["sim." .. name] = runner.object[name]
  end
  for name, layer in pairs(runner.layers) do
    found["sim.layers." .. name] = layer
  end
  return found
end

return built_ins
