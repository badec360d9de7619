-- A scenario: a rule, a board, how to run it, and what is expected. None can affect another.
local Runner = require "sim.runner"
local cases = require "sim.cases"
local core = require "core"
local errors = require "script.runtime.errors"
local expectation = require "testing.expectation"
local loaded_rules = require "testing.loaded_rules"
local outputs = require "sim.outputs"
local params = require "rule.params"
local sim_options = require "rule.options"

local scenario = {}

scenario.KEYS = {
  name = true,
  rule = true,
  board = true,
  input = true,
  steps = true,
  params = true,
  seed = true,
  moves = true,
  expect = true,
}

---What applies to a scenario that does not say otherwise.
---@class Settings
---@field rule? string
---@field set? { name: string, text: string }[]
---@field params? table<string, any>
---@field steps? integer|string
---@field moves? string|moongrid.Move[]
---@field seed? integer
---@field skip? boolean
---@field compile? boolean
---@field header? boolean
---@field style? Style
---@field omits_passing_answers? boolean nobody will see the answer of a scenario that passes

---@class Verdict
---@field status "passed"|"failed"|"unchecked"|"updated"|"error"
---@field answer? integer|string
---@field message? string

local NONE, MAY_REUSE = {}, Runner.MAY_REUSE

local next, type, number_type = next, type, math.type

---@param definition Definition
---@param spec table
---@param settings Settings
---@return any
local function merged_params(definition, spec, settings)
  if not (settings.set or settings.params) or type(spec.params or NONE) ~= "table" then
    return spec.params
  end
  local merged = params.parse_all(definition.params, settings.set or NONE)
  for _, layer in ipairs { settings.params or NONE, spec.params or NONE } do
    for name, value in pairs(layer) do
      merged[name] = value
    end
  end
  return merged
end

---@param definition Definition
---@param spec table
---@param settings Settings
---@return Options
function scenario.options(definition, spec, settings)
  local timing = (spec.steps ~= nil or spec.moves ~= nil) and spec or settings
  return sim_options.check_values(definition, {
    params = merged_params(definition, spec, settings),
    seed = (spec.seed ~= nil and spec or settings).seed,
    steps = timing.steps,
    moves = timing.moves,
    skip = settings.skip,
    compile = settings.compile,
    header = settings.header,
  }, errors.refuse)
end

---Whether a scenario names anything to compare.
---@param spec any
---@return boolean
function scenario.expects(spec)
  for key, value in
    pairs(type(spec) == "table" and type(spec.expect) == "table" and spec.expect or {})
  do
    if key ~= "counters" or type(value) ~= "table" or next(value) ~= nil then return true end
  end
  return false
end

---Checks what is expected, and brings the counters up beside the other outputs.
---@param rule LoadedRule
---@param expect table
---@return string[] names
---@return table<string, any> values
local function merge_expectations(rule, expect)
  local definition, values = rule.definition, {}
  errors.check_keys(expect, rule.expectable, "key in 'expect'", errors.refuse)
  for name, value in next, expect do
    values[name] = value
  end
  values.counters = nil
  if expect.counters ~= nil and type(expect.counters) ~= "table" then
    errors.refuse "'counters' must be a table of names and numbers"
  end
  for name, value in next, expect.counters or NONE do
    if not rawget(definition.counters, name) then
      errors.refuse("%s", errors.unknown("counter", name, definition.fields.counters))
    end
    if values[name] ~= nil then errors.refuse("'%s' is expected twice", name) end
    values[name] = value
  end
  return errors.names(values), values
end

---The outputs to compare, in order, and their expected values. Most scenarios expect just one,
---which needs no new table.
---@param rule LoadedRule
---@param expect any
---@return string[] names
---@return table<string, any> values
local function read_expectations(rule, expect)
  if type(expect) ~= "table" then
    errors.refuse("'expect' must be a table such as { answer = 6 }, not %s", errors.show(expect))
  end
  local first = next(expect)
  if first == nil then return NONE, NONE end
  if next(expect, first) == nil then
    if rule.lists_of_one[first] then return rule.lists_of_one[first], expect end
    local counters = type(expect.counters) == "table" and expect.counters or NONE
    local name = next(counters)
    local is_alone = rawget(rule.definition.counters, name) and next(counters, name) == nil
    if is_alone and rule.lists_of_one[name] then return rule.lists_of_one[name], counters end
  end
  return merge_expectations(rule, expect)
end

---Setting a runner's options takes as long as running a small board. So most scenarios share one
---table of options, which must not be changed, and give their steps and parameters with the board, as
---a header would. Options override a header, so that needs the settings to leave those open.
---@param rule LoadedRule
---@param spec table
---@param settings Settings
---@return Options
---@return integer? steps
---@return table<string, any>? params
local function split_options(rule, spec, settings)
  local steps, own_params = spec.steps, spec.params
  local can_share = MAY_REUSE
    and spec.moves == nil
    and spec.seed == nil
    and (steps == nil or settings.steps == nil and settings.moves == nil)
    and (own_params == nil or not (settings.set or settings.params))
  if not can_share then return scenario.options(rule.definition, spec, settings) end
  if own_params ~= nil then params.check(rule.definition.params, own_params, errors.refuse) end
  if rule.settings ~= settings then
    rule.options, rule.settings = scenario.options(rule.definition, NONE, settings), settings
  end
  return rule.options,
    steps ~= nil and sim_options.check_steps(steps, errors.refuse) or nil,
    own_params
end

---A board is bare, unless a header could not be taken for a row. Text that only the rule's own
---reader understands, such as RLE, goes to that.
---@param rule LoadedRule
---@param spec table
---@param settings Settings
---@return ReusableRunner
local function start_with_reader(rule, spec, settings)
  local definition = rule.definition
  local has_only_input = spec.board == nil and spec.steps == nil and spec.params == nil
  -- The options are changed below for a board, so only an input can share them.
  local options = has_only_input and split_options(rule, spec, settings)
    or scenario.options(definition, spec, settings)
  if (spec.board == nil) == (spec.input == nil) then
    errors.refuse "a scenario needs a 'board' or an 'input', and not both"
  end
  local name = spec.board and "the board" or "the input"
  local given = cases.text_or_grid(spec.board or spec.input, name)
  local taken = loaded_rules.take_runner(rule, options)
  if spec.board and definition.fields.case_count then options.header = false end
  if
    spec.board and (definition.fields.read or not definition.chars or definition.chars:find "%d")
  then
    local is_bare = not definition.fields.read
      or type(given) ~= "string"
      or errors.attempt(expectation.board, given, definition.chars, name)
    options.header = not is_bare
  end
  cases.start_one(taken.runner, given, name)
  return taken
end

---@param rule LoadedRule
---@param spec table
---@param settings Settings
---@return ReusableRunner
local function start(rule, spec, settings)
  local board = spec.input == nil and spec.board
  local encoded = cases.plain_board(board, rule.definition)
  if not (encoded or core.kind(board)) then return start_with_reader(rule, spec, settings) end
  local options, steps, own_params = split_options(rule, spec, settings)
  local taken = loaded_rules.take_runner(rule, options)
  if encoded then
    cases.start_encoded(taken.runner, encoded, steps, own_params)
  else
    taken.runner:start(spec.board, steps, own_params and { params = own_params })
  end
  return taken
end

---An expected grid was written as rows of integers, and is shown so beside a value that is no grid.
---@param runner Runner
---@param name string
---@param expected any
---@param actual any
---@param style? Style
---@return string? problem
local function compare(runner, name, expected, actual, style)
  if core.kind(expected) and not core.kind(actual) then expected = expected:to_table() end
  return expectation.compare_value(runner, name, expected, actual, style)
end

---@param rule LoadedRule
---@param taken ReusableRunner
---@param names string[]
---@param values table<string, any>
---@param style? Style
---@return string? problems one to a line
---@return any answer
local function compare_all(rule, taken, names, values, style)
  local getters, notes, problems, answer = taken.getters, errors.note_count, nil, nil
  for i = 1, #names do
    local name = names[i]
    local expected, actual = values[name], getters[name]()
    -- A huge float is refused even if it is equal.
    if actual ~= expected or number_type(expected) == "float" then
      local problem = compare(taken.runner, name, expected, actual, style)
      if problem then problems = problems and problems .. "\n" .. problem or problem end
    end
    answer = rule.stable_answers[name] and actual or nil
  end
  -- Finding the answer again would give the same, but a `view` that prints would print again.
  if answer and notes == errors.note_count then return problems, answer end
  return problems, getters.answer()
end

---A value that cannot be printed is an error, even if nobody will see it.
---@param runner Runner
---@param answer any
---@param is_omitted? boolean
---@return string?
local function answer_text(runner, answer, is_omitted)
  if not (is_omitted and core.kind(answer)) then return outputs.text(runner, answer) end
  outputs.encoded(runner, answer)
end

---@param spec any
---@param settings Settings
---@return string rule_name
local function check_spec(spec, settings)
  if type(spec) ~= "table" then
    errors.refuse("a scenario is a table of keys, not %s", errors.show(spec))
  end
  errors.check_keys(spec, scenario.KEYS, "key", errors.refuse)
  if spec.name ~= nil and type(spec.name) ~= "string" then
    errors.refuse("'name' must be a string, not %s", errors.show(spec.name))
  end
  local rule_name = spec.rule == nil and settings.rule or spec.rule
  if type(rule_name) ~= "string" then
    errors.refuse "'rule' must name a rule or its file, in the scenario or with --rule"
  end
  return rule_name
end

---Raises on bad input, and on a rule that fails.
---@param spec any
---@param folder string what a rule's path is relative to
---@param settings Settings
---@param is_checked? boolean it is known to have only `KEYS`, and any name or rule to be a string
---@return "passed"|"failed"|"unchecked" status
---@return integer|string|nil answer
---@return string? message
function scenario.evaluate(spec, folder, settings, is_checked)
  local rule_name = is_checked and (spec.rule or settings.rule) or check_spec(spec, settings)
  local rule = loaded_rules.get(rule_name, spec.rule and folder)
  local names, values = read_expectations(rule, spec.expect == nil and NONE or spec.expect)
  local taken = start(rule, spec, settings)
  taken.runner:run()
  local problems, answer = compare_all(rule, taken, names, values, settings.style)
  local status = problems and "failed" or names[1] and "passed" or "unchecked"
  if number_type(answer) ~= "integer" then
    answer =
      answer_text(taken.runner, answer, status == "passed" and settings.omits_passing_answers)
  end
  loaded_rules.return_runner(rule, taken)
  return status, answer, problems
end

---The same, with the results in a table.
---@param spec any
---@param folder string
---@param settings Settings
---@return Verdict
function scenario.run(spec, folder, settings)
  local status, answer, message = scenario.evaluate(spec, folder, settings)
  return { status = status, answer = answer, message = message }
end

scenario.forget_rules = loaded_rules.forget

return scenario
