-- require "moongrid.busted": the assertion `assert.board`, and scenarios as specs.
local errors = require "script.runtime.errors"
local suite = require "module.suite"

---Busted reports a failure at the line that raised it, so it is raised by a chunk that has the
---scenario's file name and line number. Coverage tools ignore a chunk whose name starts with "=".
---@param busted table
---@param test suite.Test
---@param message string
local function fail_at_scenario(busted, test, message)
  local line = test.line or 1
  local source = ("\n"):rep(line - 1) .. "local fail, message = ...; fail(message, 0)"
  local raise = assert(load(source, "=" .. test.path))
  return raise(busted.fail, errors.located(message, test.path .. ":" .. line))
end

---As `it` and `pending` do, but at the scenario's place rather than that of their caller.
---@param busted table
---@param descriptor "it"|"pending"
---@param test suite.Test
---@param name string
---@param body function
local function declare(busted, descriptor, test, name, body)
  local trace = {
    what = "Lua",
    source = "@" .. test.path,
    short_src = test.path,
    currentline = test.line or 1,
    traceback = "",
    message = name,
  }
  busted.publish({ "register", descriptor }, name, body, trace)
end

---Busted needs to know that a spec is pending when it is declared. So a scenario that expects
---nothing is run now: it is pending if it runs without an error.
---@param busted table
---@param test suite.Test
local function declare_scenario(busted, test)
  local early = not test.expects and select(2, test.run())
  if early and early.status == "unchecked" and not early.message then
    local name = test.name .. ": " .. suite.unchecked_reason(early)
    return declare(busted, "pending", test, name, function() end)
  end
  declare(busted, "it", test, test.name, function()
    local failure, verdict = test.run()
    if not failure then return end
    return fail_at_scenario(busted, test, test.line and failure or assert(verdict.message))
  end)
end

---Busted loads its libraries afresh for each spec file, so this runs at each `require`.
---@param user_require fun(name: string): any
---@return table
return function(user_require)
  local luassert, say = user_require "luassert", user_require "say"
  say:set("assertion.moongrid_board.positive", "Expected the boards to be the same.")
  say:set(
    "assertion.moongrid_board.negative",
    "Expected the boards to differ, and they are the same."
  )
  luassert:register("assertion", "board", function(state, arguments)
    local problem = suite.compare(arguments[1], arguments[2], arguments[3])
    local own = rawget(state, "failure_message") -- from assert.message
    if problem then state.failure_message = own and tostring(own) .. "\n" .. problem or problem end
    return problem == nil
  end, "assertion.moongrid_board.positive", "assertion.moongrid_board.negative")

  local helper = {}

  ---@param path string
  ---@param options? table
  function helper.scenarios(path, options)
    local busted = user_require "busted"
    for _, test in ipairs(suite.tests(path, options)) do
      declare_scenario(busted, test)
    end
  end

  return helper
end
