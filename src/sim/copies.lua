-- Copies of a sim: clones, replicas of where a run began, and what takes back an illegal move.
local Driver = require "sim.driver"
local bytecode = require "script.bytecode"
local errors = require "script.errors"
local graph = require "sim.graph"

local copies = {}

---@param driver Driver
---@return graph.Snapshot?
local function capture_vars(driver)
  if not driver.kept then return nil end
  driver.memory:begin()
  return driver.memory.kept
end

---@param driver Driver
---@param vars? graph.Snapshot
---@param stand_ins? table<any, any>
local function restore_vars(driver, vars, stand_ins)
  driver:set_kept(vars and graph.copy(vars, stand_ins))
  driver:apply_params()
end

---@param driver Driver
---@return fun() undo
function copies.begin_turn(driver)
  local vars = capture_vars(driver)
  driver.machine:begin_turn()
  driver.turns, driver.fields.phase = driver.turns + 1, 1
  return function()
    driver.machine:load_origin(driver.machine)
    restore_vars(driver, vars)
    driver.turns, driver.fields.outcome = driver.turns - 1, nil
  end
end

---Vars that hold this sim's board, or another of its parts, must hold the twin's in the twin.
---@param driver Driver
---@param twin Driver
---@return table<any, any>
function copies.counterparts(driver, twin)
  local parts = { [driver.sim] = twin.sim, [driver.board] = twin.board }
  for name, layer in pairs(driver.layers) do
    parts[layer] = twin.layers[name]
  end
  for name, value in pairs(driver.fields) do
    if driver.own_objects[value] then parts[value] = twin.sim[name] end
  end
  return parts
end

---@param driver Driver
---@param vars? graph.Snapshot
---@return Driver
local function new_twin(driver, vars)
  local twin = Driver.new(driver.plan, driver.options)
  twin.overrides, twin.steps, twin.moves, twin.turns =
    driver.overrides, driver.steps, driver.moves, driver.turns
  restore_vars(twin, vars, vars and copies.counterparts(driver, twin))
  return twin
end

---The sim as it was when its latest open-ended run began. It shares the hooks' state.
---@param driver Driver
---@return Driver
function copies.replica(driver)
  local twin = new_twin(driver, driver.memory and driver.memory.first_kept or nil)
  twin.machine:load_origin(driver.machine)
  return twin
end

---@param snapshot? graph.Snapshot
---@return string? what cannot be copied
local function uncopyable(snapshot)
  for object, node in pairs(snapshot and snapshot.nodes or {}) do
    if type(object) == "function" and bytecode.inspect(object).sets_upvalue then
      return node.label .. " holds a function with state"
    end
  end
  return snapshot and snapshot.opaque
end

---@param driver Driver
---@param seed? integer
---@return Driver
function copies.clone(driver, seed)
  local pristine = driver:claim().pristine
  local changed = pristine and graph.difference(pristine, pristine.roots)
  local vars = driver.kept
    and graph.capture(driver.kept, driver.own_objects, pristine and pristine.nodes)
  local problem = changed and changed .. " has changed"
    or pristine and pristine.opaque
    or uncopyable(vars)
  if problem then
    errors.fail(
      "clone: %s, and that cannot be copied; keep state as plain values in sim.vars",
      problem
    )
  end
  local twin = new_twin(driver, vars)
  twin.machine:load(driver.machine)
  if seed then twin.machine:reseed(seed) end
  twin.ticket = pristine and {} or false
  twin.fields.phase, twin.fields.outcome = driver.fields.phase, rawget(driver.fields, "outcome")
  return twin
end

return copies
