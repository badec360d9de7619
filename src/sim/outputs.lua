-- What a sim can print: its answer, its board, its counters and the rule's own outputs.
local core = require "core"
local errors = require "script.errors"
local plans = require "sim.plan"

local outputs = {}

---The names that a rule can print, as a set.
---@param plan Plan
---@return table<string, true>
function outputs.names(plan)
  local names = {}
  for _, set in ipairs { plans.STANDARD_OUTPUTS, plan.counters, plan.fields.outputs } do
    for name in pairs(set) do
      names[name] = true
    end
  end
  for _, name in ipairs(plan.layers) do
    names[name] = true
  end
  return names
end

---@param name string
---@param first any
---@param ... any
---@return any
local function one_value(name, first, ...)
  local values = table.pack(first, ...)
  for i = 1, values.n do
    if values[i] == nil then
      errors.fail("%s returned nil%s", name, values.n > 1 and " as result " .. i or "")
    end
  end
  return values.n > 1 and { first, ... } or first
end

---@param driver Driver
---@param name string
---@param hook function
---@return any
local function call(driver, name, hook) return one_value(name, hook(driver.board, driver.sim)) end

---@param driver Driver
---@param name string
---@param is_output? boolean it is one of the rule's `outputs`, and not a hook of the rule itself
---@return fun(): any
local function hook_getter(driver, name, is_output)
  return function()
    local fields = driver:claim().fields
    return driver:protect(name, call, driver, name, (is_output and fields.outputs or fields)[name])
  end
end

---Gives a function that finds an output in whatever case the driver then runs.
---@param driver Driver
---@param name string
---@return fun(): any get the board itself is not copied
---@return true? is_counter
function outputs.getter(driver, name)
  local plan, machine, sim = driver.plan, driver.machine, driver.sim
  local fields = plan.fields
  if name == "answer" and type(fields.answer) ~= "function" then name = fields.answer or "board" end
  local counter, read_counter = rawget(plan.counters, name), machine.counter
  if counter then
    return function() return read_counter(machine, counter) end, true
  end
  if name == "board" and fields.view then return hook_getter(driver, "view") end
  if name == "answer" then return hook_getter(driver, name) end
  if fields.outputs[name] then return hook_getter(driver, name, true) end
  if driver.layers[name] then
    return function() return driver.layers[name]:to_text() end
  end
  if not plans.STANDARD_OUTPUTS[name] then
    errors.fail("%s", errors.unknown("output", name, errors.names(outputs.names(plan))))
  end
  return function() return sim[name] or "none" end
end

---@param driver Driver
---@param name string
---@return any
function outputs.value(driver, name) return outputs.getter(driver, name)() end

---@param driver Driver
---@param grid moongrid.Grid
---@return moongrid.Grid
local function spelt(driver, grid)
  local plan = driver.plan
  if plan.alphabet then
    return plan.alphabet:encode(grid, rawequal(grid, driver.board) and driver.layers or nil)
  end
  core.check_spelt(grid, plan.chars)
  return grid
end

---A grid whose values are places in the rule's symbols, ready to be written with `plan.chars`.
---@param driver Driver
---@param grid moongrid.Grid
---@return moongrid.Grid
function outputs.spelt(driver, grid)
  return driver.plan.chars and driver:protect("printing", spelt, driver, grid) or grid
end

---@param driver Driver
---@param value any
---@param depth integer of lists around it
---@return string
local function as_text(driver, value, depth)
  if core.kind(value) then return outputs.spelt(driver, value):to_text(driver.plan.chars or "") end
  if math.type(value) == "float" then return tostring(math.tointeger(value) or value) end
  if type(value) == "string" or type(value) == "number" or type(value) == "boolean" then
    return tostring(value)
  end
  if type(value) ~= "table" or depth >= 2 or not errors.is_list(value) then
    error(
      string.format(
        "%s: cannot print %s; an answer is a number, a string, a grid or a list of them",
        driver.plan.name,
        errors.show(value)
      ),
      0
    )
  end
  local parts, separator = {}, " "
  for i, item in ipairs(value) do
    parts[i] = as_text(driver, item, depth + 1)
    if type(item) == "table" or core.kind(item) then separator = "\n" end
  end
  return table.concat(parts, separator)
end

---A list is parted by spaces, or by line ends if it holds lists or grids.
---@param driver Driver
---@param value any
---@return string
function outputs.text(driver, value) return as_text(driver, value, 0) end

return outputs
