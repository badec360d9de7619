-- Copies of a sim: clones, replicas of where a run began, and what takes back an illegal move.
local Runner = require "sim.runner"
local bytecode = require "script.sandbox.bytecode"
local errors = require "script.runtime.errors"
local graph = require "sim.graph"

local copies = {}

---@param runner Runner
---@return graph.Snapshot?
local function capture_vars(runner)
  if not runner.kept then return nil end
  runner.memory:begin()
  return runner.memory.kept
end

---@param runner Runner
---@param vars? graph.Snapshot
---@param stand_ins? table<any, any>
local function restore_vars(runner, vars, stand_ins)
  runner:set_kept(vars and graph.copy(vars, stand_ins))
  runner:apply_params()
end

---@param runner Runner
---@return fun() undo
function copies.begin_turn(runner)
  local vars = capture_vars(runner)
  runner.machine:begin_turn()
  runner.turns, runner.fields.phase = runner.turns + 1, 1
  return function()
    runner.machine:load_origin(runner.machine)
    restore_vars(runner, vars)
    runner.turns, runner.fields.outcome = runner.turns - 1, nil
  end
end

---Vars that hold this sim's board, or another of its parts, must hold the twin's in the twin.
---@param runner Runner
---@param twin Runner
---@return table<any, any>
function copies.counterparts(runner, twin)
  local parts = { [runner.sim] = twin.sim, [runner.board] = twin.board }
  for name, layer in pairs(runner.layers) do
    parts[layer] = twin.layers[name]
  end
  for name, value in pairs(runner.fields) do
    if runner.own_objects[value] then parts[value] = twin.sim[name] end
  end
  return parts
end

---@param runner Runner
---@param vars? graph.Snapshot
---@return Runner
local function new_twin(runner, vars)
  local twin = Runner.new(runner.definition, runner.options)
  twin.overrides, twin.steps, twin.moves, twin.turns =
    runner.overrides, runner.steps, runner.moves, runner.turns
  restore_vars(twin, vars, vars and copies.counterparts(runner, twin))
  return twin
end

---The sim as it was when its latest open-ended run began. It shares the hooks' state.
---@param runner Runner
---@return Runner
function copies.replica(runner)
  local twin = new_twin(runner, runner.memory and runner.memory.first_kept or nil)
  twin.machine:load_origin(runner.machine)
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

---@param runner Runner
---@param seed? integer
---@return Runner
function copies.clone(runner, seed)
  local pristine = runner:claim().pristine
  local changed = pristine and graph.difference(pristine, pristine.roots)
  local vars = runner.kept
    and graph.capture(runner.kept, runner.own_objects, pristine and pristine.nodes)
  local problem = changed and changed .. " has changed"
    or pristine and pristine.opaque
    or uncopyable(vars)
  if problem then
    errors.fail(
      "clone: %s, and that cannot be copied; keep state as plain values in sim.vars",
      problem
    )
  end
  local twin = new_twin(runner, vars)
  twin.machine:load(runner.machine)
  if seed then twin.machine:reseed(seed) end
  twin.ticket = pristine and {} or false
  twin.fields.phase, twin.fields.outcome = runner.fields.phase, rawget(runner.fields, "outcome")
  return twin
end

return copies
