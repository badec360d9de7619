-- Starts a runner on a scenario's board, with its options.
local Runner = require "sim.runner"
local cases = require "sim.cases"
local core = require "core"
local errors = require "script.runtime.errors"
local expectation = require "testing.expectation"
local loaded_rules = require "testing.loaded_rules"
local params = require "rule.params"
local sim_expectations = require "testing.sim_expectations"
local sim_options = require "rule.options"
local whole_floats = require "testing.whole_floats"

local scenario_start = {}

local NONE, MAY_REUSE = {}, Runner.MAY_REUSE

local to_integers, type = whole_floats.to_integers, type

---@param definition Definition
---@param spec table
---@param settings Settings
---@return any
local function merged_params(definition, spec, settings)
  local own = spec.params and to_integers(spec.params, definition.params)
  if not (settings.set or settings.params) or type(own or NONE) ~= "table" then return own end
  local merged = params.parse_all(definition.params, settings.set or NONE)
  for _, layer in ipairs { settings.params or NONE, own or NONE } do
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
function scenario_start.options(definition, spec, settings)
  local timing = (spec.steps ~= nil or spec.moves ~= nil) and spec or settings
  local seed = (spec.seed ~= nil and spec or settings).seed
  return sim_options.check_values(definition, {
    params = merged_params(definition, spec, settings),
    seed = seed and to_integers(seed),
    level = (spec.level ~= nil and spec or settings).level,
    steps = timing.steps,
    moves = timing.moves and to_integers(timing.moves),
    skip = settings.skip,
    compile = settings.compile,
    header = settings.header,
  }, errors.refuse)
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
    and spec.level == nil
    and (steps == nil or settings.steps == nil and settings.moves == nil)
    and (own_params == nil or not (settings.set or settings.params))
  if not can_share then return scenario_start.options(rule.definition, spec, settings) end
  if own_params ~= nil then
    own_params = to_integers(own_params, rule.definition.params)
    params.check(rule.definition.params, own_params, errors.refuse)
  end
  if rule.settings ~= settings then
    rule.options, rule.settings = scenario_start.options(rule.definition, NONE, settings), settings
  end
  return rule.options,
    steps ~= nil and sim_options.check_steps(steps, errors.refuse) or nil,
    own_params
end

---@param file any
---@param folder string
---@return string text
---@return string path
local function read_file(file, folder)
  if type(file) ~= "string" or file == "" then
    errors.refuse("'file' must be a path, not %s", errors.show(file))
  end
  local path = (folder == "." or file:find "^/") and file or folder .. "/" .. file
  local opened <close> = cases.open_file(path)
  local text, cause = opened:read "a"
  return text or errors.refuse("cannot read %s: %s", path, cause), path
end

---@param spec table
---@param folder string
---@param chars? string the rule's symbols
---@return string|moongrid.Grid given
---@return string name for messages
local function read_source(spec, folder, chars)
  if spec.file ~= nil then
    if spec.board == nil and spec.input == nil then return read_file(spec.file, folder) end
    errors.refuse "a scenario with a 'file' takes no 'board' or 'input'"
  end
  if (spec.board == nil) == (spec.input == nil) then
    errors.refuse "a scenario needs a 'board' or an 'input', and not both; or else a 'file'"
  end
  local name = spec.board and "the board" or "the input"
  return cases.text_or_grid(spec.board or spec.input, name, chars), name
end

---Checks the scenario's own keys, and gives a runner with the case that it is to start on.
---
---A board is bare, unless a header could not be taken for a row. Text that only the rule's own
---reader understands, such as RLE, goes to that.
---@param rule LoadedRule
---@param spec table
---@param folder string
---@param settings Settings
---@return ReusableRunner
---@return string|moongrid.Grid given
---@return string name for messages
local function prepare(rule, spec, folder, settings)
  local definition = rule.definition
  local has_only_input = spec.board == nil and spec.steps == nil and spec.params == nil
  -- The options are changed below for a board, so only an input can share them.
  local options = has_only_input and split_options(rule, spec, settings)
    or scenario_start.options(definition, spec, settings)
  local given, name = read_source(spec, folder, definition.chars)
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
  return taken, given, name
end

---Like `start`, but gives the message if the case is refused. A mistake in the scenario, such as a
---level that its pack lacks, is still raised.
---@param rule LoadedRule
---@param spec table
---@param folder string
---@param settings Settings
---@return ReusableRunner?
---@return string? refusal
function scenario_start.try(rule, spec, folder, settings)
  local taken, given, name = prepare(rule, spec, folder, settings)
  local refusal = sim_expectations.catch_refusal(cases.start_one, taken.runner, given, name)
  if not refusal then return taken end
  cases.check_choice(taken.runner, given, name)
  return nil, refusal
end

---@param rule LoadedRule
---@param spec table
---@param folder string what a file's path is relative to
---@param settings Settings
---@return ReusableRunner
function scenario_start.start(rule, spec, folder, settings)
  local is_whole_board = spec.input == nil and spec.file == nil and spec.level == nil
  local board = is_whole_board and not settings.level and spec.board
  local encoded = cases.plain_board(board, rule.definition)
  if not (encoded or core.kind(board)) then
    local taken, given, name = prepare(rule, spec, folder, settings)
    cases.start_one(taken.runner, given, name)
    return taken
  end
  local options, steps, own_params = split_options(rule, spec, settings)
  local taken = loaded_rules.take_runner(rule, options)
  if encoded then
    cases.start_encoded(taken.runner, encoded, steps, own_params)
  else
    taken.runner:start(spec.board, steps, own_params and { params = own_params })
  end
  return taken
end

return scenario_start
