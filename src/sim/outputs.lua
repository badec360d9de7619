-- What a sim can print: its answer, its board, its counters and the rule's own outputs.
local copies = require "sim.state.copies"
local core = require "core"
local errors = require "script.runtime.errors"
local definitions = require "rule.definition"

local outputs = {}

---The names that a rule can print, as a set.
---@param definition Definition
---@return table<string, true>
function outputs.names(definition)
  local names = {}
  for _, set in ipairs {
    definitions.STANDARD_OUTPUTS,
    definition.counters,
    definition.fields.outputs,
  } do
    for name in pairs(set) do
      names[name] = true
    end
  end
  for _, name in ipairs(definition.layers) do
    names[name] = true
  end
  return names
end

---Raises if a name that is no output is one of the rule's vars, where a guess at its spelling would
---mislead.
---@param definition Definition
---@param name any
---@param advice string on how to read the var, with %s for its name
---@param raise fun(format: string, ...: any)
function outputs.refuse_var(definition, name, advice, raise)
  if definition.fields.vars[name] == nil or outputs.names(definition)[name] then return end
  raise("%s is a var, not an output; %s", errors.show(name), advice:format(name))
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

---A result may be, or hold, one of the rule's locals, which another sim is free to change. So it is
---copied, unless the locals are as they were at first and may well be constants.
---@param runner Runner
---@param name string
---@param ... any what its hook returned
---@return any
local function as_result(runner, name, ...)
  local value = one_value(name, ...)
  local is_exposed = runner.locals
    and type(value) ~= "number"
    and not core.matches(runner.locals.initial)
  return is_exposed and not runner.parts[value] and copies.of(value) or value
end

---@param runner Runner
---@param name string
---@param is_output? boolean it is one of the rule's `outputs`, and not a hook of the rule itself
---@return any
local function call(runner, name, is_output)
  local fields = runner.rule.fields
  local hook = (is_output and fields.outputs or fields)[name]
  return as_result(runner, name, hook(runner.board, runner.object))
end

---@param runner Runner
---@param ... any what the `answer` hook returned
---@return any
local function as_answer(runner, ...)
  if select("#", ...) == 1 and type((...)) == "number" then return ... end
  return runner:call("answer", as_result, runner, "answer", ...)
end

---@param runner Runner
---@return any
local function answer(runner)
  local _ <close> = runner:enter()
  return as_answer(runner, runner:perform "answer")
end

---@param runner Runner
---@return Origin? origin nil if the rule has never moved it
function outputs.origin(runner)
  local down, right = runner.state:origin()
  return down and { down = down, right = right }
end

---What the rule's `view` gives. Whatever it does to the state is taken back.
---@param runner Runner
---@return any
---@return Origin? origin as the view left it
function outputs.view(runner)
  local is_board, origin
  local shown = runner:aside(function()
    local value = runner:call("view", call, runner, "view")
    is_board, origin = rawequal(value, runner.board), outputs.origin(runner)
    return copies.of(value)
  end)
  -- Only the board itself is printed with the symbols of its other layers.
  return is_board and shown == runner.board and runner.board or shown, origin
end

---The vars themselves. Unlike `sim.vars`, this does not give vars to a sim that has none.
---@param runner Runner
---@return table?
function outputs.vars(runner) return runner.vars or nil end

---The move that began the present turn, if the case has moves.
---@param runner Runner
---@return moongrid.Move?
function outputs.latest_move(runner)
  return runner.moves and runner.moves[runner.state:turns()] or nil
end

---Gives a function that finds an output in whatever case the runner then runs.
---@param runner Runner
---@param name string
---@return fun(): any get the board itself is not copied
---@return "counter"|"board"|"answer"|nil kind if it is a counter, the board as it is, or the hook's answer
---@return integer? counter its index
function outputs.getter(runner, name)
  local definition, state, sim = runner.rule, runner.state, runner.object
  local fields = definition.fields
  if name == "answer" and type(fields.answer) ~= "function" then name = fields.answer or "board" end
  local counter, read_counter = rawget(definition.counters, name), state.counter
  if counter then
    return function() return read_counter(state, counter) end, "counter", counter
  end
  if name == "board" and fields.view then
    return function() return (outputs.view(runner)) end
  end
  if name == "answer" then
    return function() return answer(runner) end, "answer"
  end
  if fields.outputs[name] then
    return function() return runner:call(name, call, runner, name, true) end
  end
  if runner.layers[name] then
    return function() return runner.layers[name]:to_text() end
  end
  if not definitions.STANDARD_OUTPUTS[name] then
    outputs.refuse_var(definition, name, "read it as sim.vars.%s", errors.fail)
    errors.fail("%s", errors.unknown("output", name, errors.names(outputs.names(definition))))
  end
  return function() return sim[name] or "none" end,
    name == "board" and not definition.alphabet and "board" or nil
end

---@param runner Runner
---@param name string
---@return any
function outputs.value(runner, name) return outputs.getter(runner, name)() end

---@param runner Runner
---@param grid moongrid.Grid
---@return moongrid.Grid
local function encoded(runner, grid)
  local definition = runner.rule
  if definition.alphabet then
    return definition.alphabet:encode(grid, rawequal(grid, runner.board) and runner.layers or nil)
  end
  core.check_encodable(grid, definition.chars)
  return grid
end

---A grid whose values are places in the rule's symbols, ready to be written with `definition.chars`.
---@param runner Runner
---@param grid moongrid.Grid
---@return moongrid.Grid
function outputs.encoded(runner, grid)
  return runner.rule.chars and runner:call("printing", encoded, runner, grid) or grid
end

---@param runner Runner
---@param value any
---@param depth integer of lists around it
---@return string
local function as_text(runner, value, depth)
  if core.kind(value) then
    return outputs.encoded(runner, value):to_text(runner.rule.chars or "")
  end
  if math.type(value) == "float" then return tostring(math.tointeger(value) or value) end
  if type(value) == "string" or type(value) == "number" or type(value) == "boolean" then
    return tostring(value)
  end
  if type(value) ~= "table" or depth >= 2 or not errors.is_list(value) then
    error(
      string.format(
        "%s: cannot print %s; an answer is a number, a string, a grid or a list of them",
        runner.rule.name,
        errors.show(value)
      ),
      0
    )
  end
  local parts, separator = {}, " "
  for i, item in ipairs(value) do
    parts[i] = as_text(runner, item, depth + 1)
    if type(item) == "table" or core.kind(item) then separator = "\n" end
  end
  return table.concat(parts, separator)
end

---A list is separated by spaces, or by line ends if it holds lists or grids.
---@param runner Runner
---@param value any
---@return string
function outputs.text(runner, value) return as_text(runner, value, 0) end

return outputs
