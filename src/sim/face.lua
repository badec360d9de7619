-- The sim that scripts hold. It is a proxy for a plain table of fields, so that `sim.params.fuse`
-- and `sim:count` cost a step no call; whatever is not in that table yet is made on first use.
local core = require "core"
local errors = require "script.errors"
local sealed = require "script.sealed"

local face = {}

---@param sim any
---@return Driver
local function driver_of(sim)
  return sealed.inner(sim, "sim") or errors.fail "call a method with a colon, as in sim:step()"
end

---A driver that is not in the middle of one of its own hooks.
---@param sim any
---@return Driver
local function idle(sim)
  local driver = driver_of(sim)
  if driver.busy then
    errors.fail "a sim cannot be run from inside its own hook; run a sim:clone()"
  end
  return driver
end

---@type table<string, function>
local methods = {}

function methods.step(sim, count)
  idle(sim):advance(count == nil and 1 or require("sim.rule").check_steps(count, errors.fail))
end

function methods.settle(sim) idle(sim):advance() end

function methods.run(sim) idle(sim):run() end

function methods.play(sim, move) require("sim.moves").play(idle(sim), move) end

function methods.moves(sim) return require("sim.moves").legal(driver_of(sim)) end

function methods.clone(sim, seed)
  if seed ~= nil and math.type(seed) ~= "integer" then
    errors.fail("clone: the seed must be an integer, not %s", errors.show(seed))
  end
  return require("sim.copies").clone(driver_of(sim), seed).sim
end

function methods.output(sim, name)
  local value = require("sim.outputs").value(driver_of(sim), name)
  return core.kind(value) and value:copy() or value
end

function methods.answer(sim) return methods.output(sim, "answer") end

function methods.text(sim, name)
  local outputs, driver = require "sim.outputs", driver_of(sim)
  return outputs.text(driver, outputs.value(driver, name or "answer"))
end

sealed.publish(methods)

---@param driver Driver
---@param metatable table
---@return table
local function own_proxy(driver, metatable)
  local proxy = sealed.new(metatable, "part of a sim", "part of another sim")
  driver.own_objects[proxy] = true
  return proxy
end

---@param driver Driver
---@param values table<string, any>
---@param kind string of its keys
---@param refusal string of a write
---@return table
local function read_only(driver, values, kind, refusal)
  setmetatable(values, {
    __index = function(_, name) errors.fail("%s", errors.unknown(kind, name, errors.names(values))) end,
  })
  return own_proxy(driver, {
    __index = values,
    __pairs = sealed.lister(values),
    __newindex = function() errors.fail(refusal) end,
  })
end

---@param driver Driver
---@return table
local function params_proxy(driver)
  return read_only(
    driver,
    driver.params,
    "parameter",
    "sim.params is read-only; keep what changes in sim.vars"
  )
end

---Also a list, so that `carry = sim.layers` carries them all.
---@param driver Driver
---@return table
local function layers_proxy(driver)
  local names = driver.plan.layers
  local function find(name)
    return driver.layers[name] or errors.fail("%s", errors.unknown("layer", name, names))
  end
  local layers = setmetatable({}, {
    __index = function(_, key) return math.type(key) ~= "integer" and find(key) or nil end,
  })
  for place, name in ipairs(names) do
    layers[place], layers[name] = driver.layers[name], driver.layers[name]
  end
  return own_proxy(driver, {
    __index = layers,
    __newindex = function(_, name)
      find(name)
      errors.fail("a layer cannot be replaced; write sim.layers.%s:assign(grid)", name)
    end,
    __len = function() return #names end,
    __pairs = sealed.lister(driver.layers),
  })
end

---@param driver Driver
---@return table
local function counters_proxy(driver)
  return own_proxy(driver, {
    __index = function(_, name) return driver.machine:counter(driver.plan.counters[name]) end,
    __pairs = sealed.lister(driver.plan.counters),
    __newindex = function()
      errors.fail "a counter is only added to, with sim:count(name, amount); keep other numbers in sim.vars"
    end,
  })
end

---@param driver Driver
---@return table
local function symbols_proxy(driver)
  local values, alphabet = {}, driver.plan.alphabet
  for place, symbol in pairs((require("sim.alphabet").split(driver.plan.chars))) do
    values[symbol] = alphabet and alphabet.meanings[place].board or place
  end
  return read_only(driver, values, "symbol", "sim.symbols is read-only")
end

---Fields that never change once they exist.
---@type table<string, fun(driver: Driver): any>
local LASTING = {
  params = params_proxy,
  symbols = symbols_proxy,
  layers = layers_proxy,
  counters = counters_proxy,
  board = function(driver) return driver.board end,
  count = function(driver) return driver.machine:count_method(driver.plan.counters) end,
  stop = function(driver) return driver.machine:stop_method(driver.fields) end,
}

---@type table<string, fun(driver: Driver): any>
local CURRENT = {
  vars = function(driver) return driver:vars() end,
  tick = function(driver) return (driver.machine:clock()) end,
  steps = function(driver) return (select(2, driver.machine:clock())) end,
  last_change = function(driver) return (select(3, driver.machine:clock())) end,
  turns = function(driver) return driver.turns end,
  stopped = function(driver) return driver.machine:stopped() end,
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

---@param driver Driver
---@return moongrid.Sim
function face.new(driver)
  setmetatable(driver.fields, {
    __index = function(fields, key)
      if CURRENT[key] then return CURRENT[key](driver) end
      local value = methods[key] or (LASTING[key] or refuse_field(key))(driver)
      fields[key], driver.own_objects[value] = value, true
      return value
    end,
  })
  local sim = sealed.new(
    { __index = driver.fields, __newindex = refuse_write, __tostring = show },
    "sim",
    "another sim",
    driver
  )
  driver.own_objects[sim] = true
  return sim
end

return face
