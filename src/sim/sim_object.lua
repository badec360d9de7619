-- The sim that scripts hold. It is a proxy for a plain table of fields, so that `sim.params.fuse`
-- and `sim:count` cost a step no call; whatever is not in that table yet is made on first use.
local core = require "core"
local errors = require "script.runtime.errors"
local move_text = require "rule.move_text"
local moves = require "sim.moves"
local options = require "rule.options"
local outputs = require "sim.outputs"
local proxy = require "script.runtime.proxy"
local sim_values = require "sim.values"

local sim_object = {}

---@param sim any
---@return Runner
local function runner_of(sim)
  return proxy.inner(sim, "sim") or errors.fail "call a method with a colon, as in sim:step()"
end

---A runner that is not in the middle of one of its own hooks.
---@param sim any
---@return Runner
local function idle(sim)
  local runner = runner_of(sim)
  if runner.state:in_hook() then
    errors.fail "a sim cannot be run from inside its own hook; run a sim:clone()"
  end
  return runner
end

---Runs a sim by one of its runner's methods. A sim that a program holds first marks its state, from
---which `sim:motions()` can do the same again. One that a hook uses to look ahead is spared that.
---@param sim any
---@param method string
---@param argument? any
---@return any
local function drive(sim, method, argument)
  if core.is_nested() then
    local runner = idle(sim)
    runner.mark = false
    return runner[method](runner, argument)
  end
  local runner = runner_of(sim)
  local _ <close> = runner.locals and runner:enter()
  local mark = runner.state:capture(runner.mark or nil)
  runner.mark, runner.marked_method, runner.marked_argument = mark, method, argument or false
  return runner[method](runner, argument, mark)
end

---For a move that came with further arguments. They are no error, since a call such as
---`sim:play(text:gsub(...))` passes some by accident, but they probably explain a failure.
---@param sim any
---@param method string
---@param ... any the move, and the rest
local function drive_with_surplus(sim, method, ...)
  local ok, problem = errors.try(drive, sim, method, (...))
  if ok then return end
  if type((...)) ~= "table" and not errors.is_fatal(problem.kind) then
    local form = "%s\nonly the first argument is the move; write %s"
    problem.message = form:format(problem.message, move_text.as_lua { ... })
  end
  errors.raise(problem)
end

---@type table<string, function>
local methods = {}

function methods.step(sim, count)
  drive(sim, "step", count == nil and 1 or options.check_steps(count, errors.fail))
end

function methods.settle(sim) drive(sim, "step") end

function methods.run(sim) drive(sim, "run") end

function methods.play(sim, move, ...)
  if ... then return drive_with_surplus(sim, "play", move, ...) end
  drive(sim, "play", move)
end

function methods.begin(sim, move, ...)
  if ... then return drive_with_surplus(sim, "begin_turn", move, ...) end
  drive(sim, "begin_turn", move)
end

function methods.advance(sim) return drive(sim, "advance_turn") end

function methods.motions(sim) return require("sim.motions.motions").latest(runner_of(sim)) end

function methods.moves(sim) return moves.legal(runner_of(sim)) end

function methods.move_origin(sim, down, right) runner_of(sim).state:move_origin(down, right) end

function methods.clone(sim, seed)
  if seed ~= nil and math.type(seed) ~= "integer" then
    errors.fail("clone: the seed must be an integer, not %s", errors.show(seed))
  end
  return runner_of(sim):clone(seed):sim()
end

function methods.key(sim) return runner_of(sim):key() end

function methods.solve(sim, given) return require("sim.solver.solver").solve(runner_of(sim), given) end

function methods.save(sim)
  local runner = runner_of(sim)
  if runner.state:in_hook() then errors.fail "a sim cannot be saved from inside its own hook" end
  return require "sim.save.save"(runner)
end

function methods.output(sim, name)
  local runner = runner_of(sim)
  local _ <close> = runner.vars_check
  local value = outputs.value(runner, name)
  return core.kind(value) and value:copy() or value
end

function methods.answer(sim) return methods.output(sim, "answer") end

function methods.text(sim, name)
  local runner = runner_of(sim)
  local _ <close> = runner.vars_check
  return outputs.text(runner, outputs.value(runner, name or "answer"))
end

proxy.publish(methods)

---@param runner Runner
---@param metatable table
---@return table
local function own_proxy(runner, metatable)
  local object = proxy.new(metatable, "part of a sim", "part of another sim")
  runner.parts[object] = true
  return object
end

---@param runner Runner
---@param values table<string, any>
---@param kind string of its keys
---@param refusal string of a write
---@return table
local function read_only(runner, values, kind, refusal)
  setmetatable(values, {
    __index = function(_, name) errors.fail("%s", errors.unknown(kind, name, errors.names(values))) end,
  })
  return own_proxy(runner, {
    __index = values,
    __pairs = proxy.lister(values),
    __newindex = function() errors.fail(refusal) end,
  })
end

---@param runner Runner
---@return table
local function params_proxy(runner)
  return read_only(
    runner,
    runner.params,
    "parameter",
    "sim.params is read-only; keep what changes in sim.vars"
  )
end

---Also a list, so that `carry = sim.layers` carries them all.
---@param runner Runner
---@return table
local function layers_proxy(runner)
  local names = runner.rule.layers
  local function find(name)
    return runner.layers[name] or errors.fail("%s", errors.unknown("layer", name, names))
  end
  local layers = setmetatable({}, {
    __index = function(_, key) return math.type(key) ~= "integer" and find(key) or nil end,
  })
  for place, name in ipairs(names) do
    layers[place], layers[name] = runner.layers[name], runner.layers[name]
  end
  return own_proxy(runner, {
    __index = layers,
    __newindex = function(_, name)
      find(name)
      errors.fail("a layer cannot be replaced; write sim.layers.%s:assign(grid)", name)
    end,
    __len = function() return #names end,
    __pairs = proxy.lister(runner.layers),
  })
end

---@param runner Runner
---@return table
local function counters_proxy(runner)
  return own_proxy(runner, {
    __index = function(_, name) return runner.state:counter(runner.rule.counters[name]) end,
    __pairs = proxy.lister(runner.rule.counters),
    __newindex = function()
      errors.fail "a counter is only added to, with sim:count(name, amount); keep other numbers in sim.vars"
    end,
  })
end

---@param runner Runner
---@return table
local function symbols_proxy(runner)
  local values, alphabet = {}, runner.rule.alphabet
  for place, symbol in pairs((require("rule.alphabet").split(runner.rule.chars))) do
    values[symbol] = alphabet and alphabet.meanings[place].board or place
  end
  return read_only(runner, values, "symbol", "sim.symbols is read-only")
end

---Fields that never change once they exist.
---@type table<string, fun(runner: Runner): any>
local LASTING = {
  params = params_proxy,
  symbols = symbols_proxy,
  layers = layers_proxy,
  counters = counters_proxy,
  board = function(runner) return runner.board end,
  count = function(runner) return runner.state:count_method(runner.rule.counters) end,
  stop = function(runner) return runner.state:stop_method(runner.fields) end,
}

---@type table<string, fun(runner: Runner): any>
local CURRENT = {
  vars = sim_values.read_vars,
  tick = function(runner) return (runner.state:clock()) end,
  steps = function(runner) return (select(2, runner.state:clock())) end,
  last_change = function(runner) return (select(3, runner.state:clock())) end,
  turns = function(runner) return runner.state:turns() end,
  stopped = function(runner) return runner.state:stopped() end,
  outcome = function() end,
}

---@param key any
local function refuse_field(key)
  local names = { phase = true }
  for _, set in ipairs { methods, LASTING, CURRENT } do
    for name in pairs(set) do
      names[name] = true
    end
  end
  errors.fail("%s", errors.unknown("field or method of a sim", key, errors.names(names)))
end

---@param _ moongrid.Sim
---@param key any
local function refuse_write(_, key)
  if key == "board" then errors.fail "sim.board cannot be replaced; write board:assign(grid)" end
  errors.fail(
    "a sim's field %s cannot be set; keep state in sim.vars, as in sim.vars.lives = 3",
    errors.show(key)
  )
end

---@param sim moongrid.Sim
---@return string
local function show(sim) return methods.text(sim, "board") end

---@param runner Runner
---@return moongrid.Sim
function sim_object.new(runner)
  setmetatable(runner.fields, {
    __index = function(fields, key)
      if CURRENT[key] then return CURRENT[key](runner) end
      local value = methods[key] or (LASTING[key] or refuse_field(key))(runner)
      fields[key], runner.parts[value] = value, not methods[key] or nil
      return value
    end,
  })
  local sim = proxy.new(
    { __index = runner.fields, __newindex = refuse_write, __tostring = show },
    "sim",
    "another sim",
    runner
  )
  runner.parts[sim] = true
  return sim
end

return sim_object
