-- Makes a runner's stepper, which calls its hooks in C (stepper/stepper.h).
local core = require "core"
local cycles = require "sim.cycles"
local errors = require "script.runtime.errors"
local move_text = require "rule.move_text"
local moves = require "sim.moves"
local programs = require "sim.compiler.programs"

local steppers = {}

local MAY_REPLAY = not core.is_disabled "replay"

---Replaying is unsafe where the hooks share their locals with a program, and can call into it.
---@param runner Runner
---@return boolean
function steppers.may_replay(runner) return MAY_REPLAY and runner.rule.locals.is_isolated end

local MADE_ON_FIRST_USE = { "params", "symbols", "layers", "counters", "board", "count", "stop" }

---@param fields table what a sim shows
local function prepare_fields(fields)
  for _, name in ipairs(MADE_ON_FIRST_USE) do
    local _ = fields[name]
  end
  fields.vars = nil
end

---@param list any what the `moves` hook returned
---@return moongrid.Move[]
local function check_list(list)
  if type(list) ~= "table" then
    errors.fail("expected a list of moves or a mask, got %s", errors.show(list))
  end
  return move_text.list(list, errors.fail)
end

---@param definition Definition
---@return core.Hooks
local function list_hooks(definition)
  local fields, candidates = definition.fields, definition.candidates
  return {
    fields.step or false,
    fields.move or false,
    not candidates and fields.moves or false,
    candidates and fields.moves.try or false,
    fields.setup or false,
    fields.answer or false,
    candidates = candidates,
    prepare_fields = prepare_fields,
    check_list = check_list,
    prepare_move = function(move) return moves.prepare(definition, move) end,
  }
end

---@param runner Runner
---@param hooks? core.Hooks in place of the rule's own
---@return core.Stepper
function steppers.new(runner, hooks)
  local definition = runner.rule
  local own_hooks = definition.hooks or list_hooks(definition)
  definition.hooks = own_hooks
  local stepper = core.stepper(
    runner.state,
    hooks or own_hooks,
    runner.board,
    runner.object,
    runner.fields,
    errors.locate,
    cycles.reporter(runner),
    runner.options.skip ~= false,
    steppers.may_replay(runner)
  )
  stepper:use(programs.find(runner))
  runner.stepper = stepper
  return stepper
end

return steppers
