-- The short way through a file of many cases.
--
-- On a tiny board, the runner's questions about vars, parameters, moves and hidden state take longer
-- than the steps. For most rules their answers are the same in every case, so they are asked once.
local core = require "core"
local errors = require "script.runtime.errors"
local definitions = require "rule.definition"

local series = {}

---@param runner Runner
---@return boolean
local function is_plain(runner)
  local definition, fields = runner.definition, runner.definition.fields
  for _, name in ipairs(definition.header) do
    if not definitions.HEADER_FIELDS[name] then return false end
  end
  if definition.pristine or definition.alphabet or fields.read or fields.case_count then
    return false
  end
  runner:take_values { board = runner.board }
  return fields.step and not runner.kept and not runner.options.moves
end

---Gives a function that starts and runs the next case, and returns nil after the last; or nothing,
---if the rule needs more care than that.
---@param runner Runner
---@param input core.Input
---@return (fun(): integer?)? run_next as `Runner:run`
function series.open(runner, input)
  if not is_plain(runner) then return nil end
  local machine, board, sim, options = runner.machine, runner.board, runner.sim, runner.options
  local read, restart, advance, locate = input.case, machine.restart, machine.advance, errors.locate
  local step, setup, wrap =
    runner.definition.fields.step, runner.definition.fields.setup, runner.definition.fields.wrap
  local seed, given_steps, skip = options.seed or 0, options.steps, options.skip ~= false
  local given = core.grid(1, 1)
  runner.busy = true
  return function()
    local found, steps = read(input, given)
    if not found then return nil end
    if runner.memory then runner:renew() end
    restart(machine, seed, given, wrap)
    if setup then runner:call_verb "setup" end
    if runner.memory then runner.memory:begin() end
    steps = given_steps or steps
    local ok, period, inside = advance(machine, locate, step, board, sim, steps, skip)
    if not ok then runner:raise("step", period) end
    if period then runner:note_cycle(steps, period, inside) end
    return 0
  end
end

return series
