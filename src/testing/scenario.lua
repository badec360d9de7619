-- A scenario: a rule, a board, how to run it, and what is expected. None can affect another.
local core = require "core"
local errors = require "script.runtime.errors"
local expectation = require "testing.expectation"
local loaded_rules = require "testing.loaded_rules"
local outputs = require "sim.outputs"
local scenario_start = require "testing.scenario_start"
local sim_expectations = require "testing.sim_expectations"

local scenario = {}

scenario.KEYS = {
  name = true,
  rule = true,
  board = true,
  input = true,
  file = true,
  level = true,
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
---@field level? integer|string
---@field skip? boolean
---@field compile? boolean
---@field header? boolean
---@field style? Style
---@field omits_passing_answers? boolean nobody will see the answer of a scenario that passes

---@class Verdict
---@field status "passed"|"failed"|"unchecked"|"updated"|"error"
---@field answer? integer|string
---@field message? string
---@field note? string

local NONE, READERS, start = {}, sim_expectations.READERS, scenario_start.start

local next, type, number_type = next, type, math.type

---Whether a scenario names anything to compare.
---@param spec any
---@return boolean
function scenario.expects(spec)
  for key, value in
    pairs(type(spec) == "table" and type(spec.expect) == "table" and spec.expect or {})
  do
    local is_group = (key == "counters" or key == "vars") and type(value) == "table"
    if not is_group or next(value) ~= nil then return true end
  end
  return false
end

---@param definition Definition
---@param name any
local function refuse_var(definition, name)
  outputs.refuse_var(definition, name, "write expect = { vars = { %s = ... } }", errors.refuse)
end

---@param rule LoadedRule
---@param expect table
local function refuse_unknown_key(rule, expect)
  local known = {}
  for _, set in ipairs { rule.expectable, READERS } do
    for name in next, set do
      known[name] = true
    end
  end
  for _, name in ipairs(errors.names(expect)) do
    if not known[name] then refuse_var(rule.definition, name) end
  end
  errors.check_keys(expect, known, "key in 'expect'", errors.refuse)
end

---A name of the rule's own, such as a counter called `moves`, comes before the general meaning.
---@param rule LoadedRule
---@param expect table
---@return table<string, any> values of outputs
---@return SimExpectations? of_sim
local function split_expectations(rule, expect)
  local values, of_sim = {}, nil
  for name, value in next, expect do
    if rule.expectable[name] then
      values[name] = value
    elseif READERS[name] then
      of_sim = of_sim or {}
      of_sim[name] = READERS[name](value, rule.definition)
    else
      refuse_unknown_key(rule, expect)
    end
  end
  return values, of_sim and next(of_sim) and of_sim
end

---Checks what is expected, and brings the counters up beside the other outputs.
---@param rule LoadedRule
---@param expect table
---@return string[] names
---@return table<string, any> values
---@return SimExpectations? of_sim
local function merge_expectations(rule, expect)
  local definition, values, of_sim = rule.definition, split_expectations(rule, expect)
  values.counters = nil
  if expect.counters ~= nil and type(expect.counters) ~= "table" then
    errors.refuse "'counters' must be a table of names and numbers"
  end
  for name, value in next, expect.counters or NONE do
    if not rawget(definition.counters, name) then
      refuse_var(definition, name)
      errors.refuse("%s", errors.unknown("counter", name, definition.fields.counters))
    end
    if values[name] ~= nil then errors.refuse("'%s' is expected twice", name) end
    values[name] = value
  end
  return errors.names(values), values, of_sim
end

---The outputs to compare, in order, and their expected values. Most scenarios expect just one,
---which needs no new table.
---@param rule LoadedRule
---@param expect any
---@return string[] names
---@return table<string, any> values
---@return SimExpectations? of_sim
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

---@param runner Runner
local function run_all_moves(runner)
  runner:run()
  runner:play_unplayed()
end

---@param problems string[]
---@param names string[] of the outputs that are expected
---@param of_sim SimExpectations
local function report_nothing_to_compare(problems, names, of_sim)
  local unmet = table.move(names, 1, #names, 1, {})
  for _, name in ipairs(errors.names(of_sim)) do
    if name ~= "refused" then unmet[#unmet + 1] = name end
  end
  if not unmet[1] then return end
  problems[#problems + 1] = table.concat(unmet, ", ") .. ": not compared, as the input was refused"
end

---@param problems string[]
---@param answer? integer|string
---@param note? string
---@return "passed"|"failed" status
---@return integer|string|nil answer
---@return string? message
---@return string? note
local function conclude(problems, answer, note)
  if not problems[1] then return "passed", answer, nil, note end
  return "failed", answer, table.concat(problems, "\n"), note
end

---Without moves or steps, a solution is of the level as it starts, which is what a player sees.
---@param spec table
---@param settings Settings
---@return boolean
local function solves_from_start(spec, settings)
  return not (spec.moves or spec.steps or settings.moves or settings.steps)
end

---A level need not be run just to be solved, and it might never settle.
---@param names string[] of the outputs that are expected
---@param of_sim SimExpectations
---@return boolean
local function expects_only_solution(names, of_sim)
  return not (names[1] or of_sim.moves or of_sim.vars or of_sim.refused ~= nil)
end

---A refused move changes nothing, so the sim is left as it stood before that move.
---@param runner Runner
---@param of_sim SimExpectations
---@return string? refusal if one is expected
local function run_case(runner, of_sim)
  if of_sim.refused then return sim_expectations.catch_refusal(run_all_moves, runner) end
  runner:run()
end

---`evaluate`, for a scenario that expects more than outputs.
---@param rule LoadedRule
---@param spec table
---@param folder string
---@param settings Settings
local function evaluate_sim(rule, spec, folder, settings)
  local names, values, of_sim = merge_expectations(rule, spec.expect)
  ---@cast of_sim -nil
  local problems = {}
  local taken, refusal = (of_sim.refused and scenario_start.try or start)(
    rule,
    spec,
    folder,
    settings
  )
  if not taken then
    sim_expectations.compare_refusal(problems, of_sim.refused, refusal)
    report_nothing_to_compare(problems, names, of_sim)
    return conclude(problems)
  end
  local runner, is_early = taken.runner, solves_from_start(spec, settings)
  if is_early then sim_expectations.compare_solution(problems, of_sim, runner) end
  local runs = not (is_early and expects_only_solution(names, of_sim))
  refusal = runs and run_case(runner, of_sim) or nil
  sim_expectations.compare_refusal(problems, of_sim.refused, refusal)
  if not is_early then sim_expectations.compare_solution(problems, of_sim, runner) end
  sim_expectations.compare_state(problems, of_sim, runner, settings.style)
  local differences, answer = compare_all(rule, taken, names, values, settings.style)
  problems[#problems + 1] = differences
  if number_type(answer) ~= "integer" then answer = outputs.text(runner, answer) end
  if not refusal then loaded_rules.return_runner(rule, taken) end
  return conclude(problems, answer, runs and runner:unplayed_note(refusal ~= nil) or nil)
end

---Raises on bad input, unless a refusal is expected, and on a rule that fails.
---@param spec any
---@param folder string what the paths of a rule and a file are relative to
---@param settings Settings
---@param is_checked? boolean it is known to have only `KEYS`, and any name or rule to be a string
---@return "passed"|"failed"|"unchecked" status
---@return integer|string|nil answer
---@return string? message
---@return string? note for the caller to give, with the place of the scenario
function scenario.evaluate(spec, folder, settings, is_checked)
  local rule_name = is_checked and (spec.rule or settings.rule) or check_spec(spec, settings)
  local rule = loaded_rules.get(rule_name, spec.rule and folder)
  local names, values, of_sim = read_expectations(rule, spec.expect == nil and NONE or spec.expect)
  if of_sim then return evaluate_sim(rule, spec, folder, settings) end
  local taken = start(rule, spec, folder, settings)
  local runner = taken.runner
  runner:run()
  local problems, answer = compare_all(rule, taken, names, values, settings.style)
  local status = problems and "failed" or names[1] and "passed" or "unchecked"
  if number_type(answer) ~= "integer" then
    answer = answer_text(runner, answer, status == "passed" and settings.omits_passing_answers)
  end
  loaded_rules.return_runner(rule, taken)
  return status, answer, problems, rule.definition.fields.move and runner:unplayed_note()
end

---The same, with the results in a table.
---@param spec any
---@param folder string
---@param settings Settings
---@return Verdict
function scenario.run(spec, folder, settings)
  local status, answer, message, note = scenario.evaluate(spec, folder, settings)
  return { status = status, answer = answer, message = message, note = note }
end

scenario.forget_rules = loaded_rules.forget

return scenario
