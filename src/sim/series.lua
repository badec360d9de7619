-- The short way through a file of many cases.
--
-- On a tiny board, the driver's questions about vars, parameters, moves and hidden state take longer
-- than the steps. For most rules their answers are the same in every case, so they are asked once.
local core = require "core"
local errors = require "script.errors"
local plans = require "sim.plan"

local series = {}

---@param driver Driver
---@return boolean
local function is_plain(driver)
  local plan, fields = driver.plan, driver.plan.fields
  for _, name in ipairs(plan.header) do
    if not plans.HEADER_FIELDS[name] then return false end
  end
  if plan.pristine or plan.alphabet or fields.read or fields.case_count then return false end
  driver:take_values { board = driver.board }
  return fields.step and not driver.kept and not driver.options.moves
end

---Gives a function that starts and runs the next case, and returns nil after the last; or nothing,
---if the rule needs more care than that.
---@param driver Driver
---@param input core.Input
---@return (fun(): integer?)? run_next as `Driver:run`
function series.open(driver, input)
  if not is_plain(driver) then return nil end
  local machine, board, sim, options = driver.machine, driver.board, driver.sim, driver.options
  local read, restart, advance, locate = input.case, machine.restart, machine.advance, errors.locate
  local step, setup, wrap =
    driver.plan.fields.step, driver.plan.fields.setup, driver.plan.fields.wrap
  local seed, given_steps, skip = options.seed or 0, options.steps, options.skip ~= false
  local given = core.grid(1, 1)
  driver.busy = true
  return function()
    local found, steps = read(input, given)
    if not found then return nil end
    if driver.memory then driver:renew() end
    restart(machine, seed, given, wrap)
    if setup then driver:call_verb "setup" end
    if driver.memory then driver.memory:begin() end
    steps = given_steps or steps
    local ok, period, inside = advance(machine, locate, step, board, sim, steps, skip)
    if not ok then driver:raise("step", period) end
    if period then driver:note_cycle(steps, period, inside) end
    return 0
  end
end

return series
