-- A scenario: a rule, a board, how to run it, and what is expected. None can affect another.
local Runner = require "sim.runner"
local cases = require "sim.cases"
local errors = require "script.runtime.errors"
local expectation = require "testing.expectation"
local loader = require "rule.loader"
local locals = require "sim.state.locals"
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
---@field header? boolean
---@field style? Style

---@class Verdict
---@field status "passed"|"failed"|"unchecked"|"updated"|"error"
---@field answer? integer|string
---@field message? string

local MOST_CACHED = 64

---@type table<string, Definition>
local cache, cached = {}, 0

---@type Runner?
local spare_runner

---A rule whose locals have changed is loaded again. Restored tables would keep their size, and that
---memory would count against the next scenario.
---@param name string
---@param folder? string
---@return Definition
function scenario.definition(name, folder)
  local key = (folder or "") .. "\0" .. name
  local definition = cache[key]
  if definition and not locals.discard_if_changed(definition.locals) then return definition end
  if cached == MOST_CACHED then scenario.forget_rules() end
  cache[key], cached = nil, cached + 1
  cache[key] = loader.definition(name, folder)
  return cache[key]
end

function scenario.forget_rules()
  for _, definition in pairs(cache) do
    locals.discard_if_changed(definition.locals)
  end
  cache, cached = {}, 0
end

---@param definition Definition
---@param spec table
---@param settings Settings
---@return Options
function scenario.options(definition, spec, settings)
  local chosen =
    { seed = settings.seed, skip = settings.skip, compile = settings.compile, header = settings.header, params = spec.params }
  if spec.seed ~= nil then chosen.seed = spec.seed end
  local timing = (spec.steps ~= nil or spec.moves ~= nil) and spec or settings
  chosen.steps, chosen.moves = timing.steps, timing.moves
  if (settings.set or settings.params) and type(spec.params or {}) == "table" then
    chosen.params = params.parse_all(definition.params, settings.set or {})
    for _, layer in ipairs { settings.params or {}, spec.params or {} } do
      for name, value in pairs(layer) do
        chosen.params[name] = value
      end
    end
  end
  return sim_options.check(definition, chosen, errors.refuse)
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

---The outputs to compare, in order, and their expected values.
---@param definition Definition
---@param expect any
---@return string[] names
---@return table<string, any> values
local function read_expectations(definition, expect)
  if type(expect) ~= "table" then
    errors.refuse("'expect' must be a table such as { answer = 6 }, not %s", errors.show(expect))
  end
  local known, values = outputs.names(definition), {}
  known.counters = true
  errors.check_keys(expect, known, "key in 'expect'", errors.refuse)
  for name, value in pairs(expect) do
    values[name] = value
  end
  values.counters = nil
  if expect.counters ~= nil and type(expect.counters) ~= "table" then
    errors.refuse "'counters' must be a table of names and numbers"
  end
  for name, value in pairs(expect.counters or {}) do
    if not rawget(definition.counters, name) then
      errors.refuse("%s", errors.unknown("counter", name, definition.fields.counters))
    end
    if values[name] ~= nil then errors.refuse("'%s' is expected twice", name) end
    values[name] = value
  end
  return errors.names(values), values
end

-- Making a runner takes longer than running a small board. One that holds more than such a board is
-- not kept, since its memory would count against the next scenario.
local MOST_CELLS_KEPT = 4096

---@param definition Definition
---@param options Options
---@return Runner
local function take_runner(definition, options)
  local runner = spare_runner
  spare_runner = nil
  if not runner or runner:definition() ~= definition then return Runner.new(definition, options) end
  runner:set_options(options)
  return runner
end

---@param runner Runner
local function keep_runner(runner)
  local rows, cols = runner:sim().board:size()
  if Runner.MAY_REUSE and rows * cols <= MOST_CELLS_KEPT and runner:holds_only_layers() then
    spare_runner = runner
  end
end

---A board is bare, unless a header could not be taken for a row. Text that only the rule's own
---reader understands, such as RLE, goes to that.
---@param definition Definition
---@param spec table
---@param options Options
---@return Runner
local function start(definition, spec, options)
  if (spec.board == nil) == (spec.input == nil) then
    errors.refuse "a scenario needs a 'board' or an 'input', and not both"
  end
  local name = spec.board and "the board" or "the input"
  local given = cases.text_or_grid(spec.board or spec.input, name)
  local runner = take_runner(definition, options)
  if spec.board and definition.fields.case_count then options.header = false end
  if
    spec.board and (definition.fields.read or not definition.chars or definition.chars:find "%d")
  then
    local is_bare = not definition.fields.read
      or type(given) ~= "string"
      or errors.attempt(expectation.board, given, definition.chars, name)
    options.header = not is_bare
  end
  cases.start_one(runner, given, name)
  return runner
end

---@param runner Runner
---@return integer|string
function scenario.answer(runner)
  local value = outputs.value(runner, "answer")
  return math.type(value) == "integer" and value or outputs.text(runner, value)
end

---Raises on bad input, and on a rule that fails.
---@param spec any
---@param folder string what a rule's path is relative to
---@param settings Settings
---@return Verdict
function scenario.run(spec, folder, settings)
  if type(spec) ~= "table" then
    errors.refuse("a scenario is a table of keys, not %s", errors.show(spec))
  end
  errors.check_keys(spec, scenario.KEYS, "key", errors.refuse)
  if spec.name ~= nil and type(spec.name) ~= "string" then
    errors.refuse("'name' must be a string, not %s", errors.show(spec.name))
  end
  local rule = spec.rule == nil and settings.rule or spec.rule
  if type(rule) ~= "string" then
    errors.refuse "'rule' must name a rule or its file, in the scenario or with --rule"
  end
  local definition = scenario.definition(rule, spec.rule and folder)
  local names, values = read_expectations(definition, spec.expect == nil and {} or spec.expect)
  local runner = start(definition, spec, scenario.options(definition, spec, settings))
  runner:run()
  local problems = {}
  for _, name in ipairs(names) do
    problems[#problems + 1] = expectation.compare(runner, name, values[name], settings.style)
  end
  local answer = scenario.answer(runner)
  keep_runner(runner)
  return {
    status = problems[1] and "failed" or names[1] and "passed" or "unchecked",
    answer = answer,
    message = problems[1] and table.concat(problems, "\n"),
  }
end

return scenario
