-- The rules that scenarios have named, each kept with a runner for its next scenario. Loading a rule
-- and making a runner both take longer than running a small board.
local Runner = require "sim.runner"
local errors = require "script.runtime.errors"
local loader = require "rule.loader"
local locals = require "sim.state.locals"
local outputs = require "sim.outputs"

local loaded_rules = {}

---@class LoadedRule
---@field definition Definition
---@field expectable table<string, true> the keys that a scenario's `expect` may have
---@field lists_of_one table<string, string[]> for each output, a list of its name alone
---@field stable_answers table<string, true> the outputs that are the answer, if finding it changes nothing
---@field settings? Settings from which `options` was made
---@field options? Options for the scenarios that set none
---@field spare ReusableRunner|false

---@class ReusableRunner
---@field runner Runner
---@field board moongrid.Grid
---@field options Options
---@field note_count integer when its options were set
---@field getters table<string, fun(): any> of its outputs, each made on first use

local MOST_RULES, NO_FOLDER = 64, ""

-- A runner that holds a larger board is not kept, since its memory would count against the next
-- scenario.
local LONGEST_SIDE_KEPT = 64

---@type table<string, table<string, LoadedRule>>
local by_folder, load_count = {}, 0

function loaded_rules.forget()
  for _, by_name in pairs(by_folder) do
    for _, rule in pairs(by_name) do
      locals.discard_if_changed(rule.definition.locals)
    end
  end
  by_folder, load_count = {}, 0
end

---@param definition Definition
---@return LoadedRule
local function describe(definition)
  local expectable, lists_of_one = outputs.names(definition), {}
  for name in pairs(expectable) do
    lists_of_one[name] = { name }
  end
  expectable.counters, lists_of_one.counters = true, nil
  local answer = definition.fields.answer or "board"
  local is_counter = rawget(definition.counters, answer) ~= nil
  local is_stable = Runner.MAY_REUSE
    and definition.locals.is_constant
    and (answer == "board" or is_counter)
  return {
    definition = definition,
    expectable = expectable,
    lists_of_one = lists_of_one,
    stable_answers = is_stable and { answer = true, [answer] = true } or {},
    spare = false,
  }
end

---@param name string
---@param folder? string
---@return LoadedRule
local function load_rule(name, folder)
  if load_count == MOST_RULES then loaded_rules.forget() end
  local by_name = by_folder[folder or NO_FOLDER] or {}
  by_folder[folder or NO_FOLDER], by_name[name], load_count = by_name, nil, load_count + 1
  by_name[name] = describe(loader.definition(name, folder))
  return by_name[name]
end

---A rule whose locals have changed is loaded again. Restored tables would keep their size, and that
---memory would count against the next scenario.
---@param name string
---@param folder? string
---@return LoadedRule
function loaded_rules.get(name, folder)
  local by_name = by_folder[folder or NO_FOLDER]
  local rule = by_name and by_name[name]
  if rule and not locals.discard_if_changed(rule.definition.locals) then return rule end
  return load_rule(name, folder)
end

---@param runner Runner
---@return table<string, fun(): any>
local function lazy_getters(runner)
  return setmetatable({}, {
    __index = function(getters, name)
      getters[name] = outputs.getter(runner, name)
      return getters[name]
    end,
  })
end

---@param definition Definition
---@param options Options
---@return ReusableRunner
local function new_runner(definition, options)
  local runner = Runner.new(definition, options)
  return {
    runner = runner,
    board = runner:sim().board,
    options = options,
    note_count = errors.note_count,
    getters = lazy_getters(runner),
  }
end

---The rule lets go of its runner meanwhile, so one whose scenario raises an error is not used again.
---@param rule LoadedRule
---@param options Options
---@return ReusableRunner
function loaded_rules.take_runner(rule, options)
  local spare = rule.spare
  rule.spare = false
  if not spare then return new_runner(rule.definition, options) end
  -- A runner gives its note on skipping only once, until its options are set again.
  if spare.options ~= options or spare.note_count ~= errors.note_count then
    spare.runner:set_options(options)
    spare.options, spare.note_count = options, errors.note_count
  end
  return spare
end

---@param rule LoadedRule
---@param taken ReusableRunner
function loaded_rules.return_runner(rule, taken)
  local rows, cols = taken.board:size()
  local is_small = rows <= LONGEST_SIDE_KEPT and cols <= LONGEST_SIDE_KEPT
  rule.spare = Runner.MAY_REUSE and is_small and taken.runner:holds_only_layers() and taken
end

return loaded_rules
