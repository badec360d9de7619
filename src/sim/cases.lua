-- From input to a started sim, case after case, by the board reader or by the rule's own.
local core = require "core"
local errors = require "script.errors"

local cases = {}

---What a run starts from.
---@class Case
---@field board moongrid.Grid
---@field layers? table<string, moongrid.Grid>
---@field params? table<string, any>
---@field vars? table
---@field steps? integer
---@field moves? any[]

---@param case Case
---@param header string[]
---@param place integer
---@param value? integer
---@param ... integer?
local function store_fields(case, header, place, value, ...)
  local name = header[place]
  if not name then return end
  if name == "steps" then
    case.steps = value
  elseif name ~= "rows" and name ~= "cols" and name ~= "size" then
    case.params = case.params or {}
    case.params[name] = value
  end
  return store_fields(case, header, place + 1, ...)
end

---One case table and one grid serve every case, so that a small board costs no garbage.
---@param plan Plan
---@param input core.Input
---@param header string[]
---@return fun(): Case?
local function standard_reader(plan, input, header)
  local read = core.grid(1, 1)
  local case, alphabet = { board = read }, plan.alphabet
  local function finish(found, ...)
    if not found then return nil end
    store_fields(case, header, 1, ...)
    if alphabet then
      case.board, case.layers = alphabet:decode(read)
    end
    return case
  end
  return function() return finish(input:case(read)) end
end

---Gives a function that starts the driver on the next case, and says whether there was one.
---@param driver Driver
---@param source string|file*
---@param name string for messages
---@return fun(): true? start_next
---@return core.Input
function cases.open(driver, source, name)
  local plan, options = driver.plan, driver.options
  local header = options.header == false and {} or plan.header
  local input = core.input(source, name, plan.chars, header, options.steps ~= nil)
  local read = plan.fields.read
      and options.header ~= false
      and require("sim.reading").reader(driver, input, name)
    or standard_reader(plan, input, header)
  return function()
    driver:renew()
    local case = read()
    if case then driver:start(case) end
    return case and true
  end,
    input
end

---Starts the driver on a text that holds one case, a list of rows, or a grid.
---@param driver Driver
---@param given any
---@param name string
function cases.start_one(driver, given, name)
  if type(given) == "table" and type(given[1]) == "string" then
    given = table.concat(given, "\n")
  end
  if type(given) == "table" then given = core.grid(given) end
  if core.kind(given) then
    driver:renew()
    return driver:start { board = given }
  end
  if type(given) ~= "string" then
    errors.fail("expected a board as text, rows or a grid, got %s", errors.show(given))
  end
  local start_next, input = cases.open(driver, given, name)
  if not start_next() then errors.refuse("%s: there is no case", name) end
  if not input:done() then
    errors.refuse_at(name, input:place(), 0, "more input follows, where one case was expected")
  end
  input:close()
end

return cases
