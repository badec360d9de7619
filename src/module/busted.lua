-- require "moongrid.busted": the assertions `assert.board` and `assert.property`, and scenarios as specs.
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

---The engine blames the line that called it, if any, and that is luassert's and not the spec's.
---@param thrown any
---@param level integer of the spec, for the caller
local function raise_in_spec(thrown, level)
  if type(thrown) ~= "string" then error(thrown, 0) end
  local message = thrown:gsub("^[^\n]-luassert/assert%.lua:%d+: ", "")
  error(message, message:find "^[^\n]-:%d+: " and 0 or level + 1)
end

---@param luassert table
---@param name string
---@param find_problem fun(first: any, second: any, third: any): string?
local function register(luassert, name, find_problem)
  local messages = "assertion.moongrid_" .. name
  luassert:register("assertion", name, function(state, arguments, level)
    local ok, problem = pcall(find_problem, arguments[1], arguments[2], arguments[3])
    if not ok then raise_in_spec(problem, level + 1) end
    local own = rawget(state, "failure_message") -- from assert.message
    if problem then state.failure_message = own and tostring(own) .. "\n" .. problem or problem end
    return problem == nil
  end, messages .. ".positive", messages .. ".negative")
end

---@param thrown any
---@return "failure"|"error"|"exit"
---@return any message
local function classify(thrown)
  local kind = type(thrown) == "table" and (debug.getmetatable(thrown) or {}).__type
  return kind == "failure" and "failure" or kind == "pending" and "exit" or "error", thrown
end

---Busted loads its libraries afresh for each spec file, so this runs at each `require`.
---@param user_require fun(name: string): any
---@return table
return function(user_require)
  local luassert, say = user_require "luassert", user_require "say"
  local framework = {
    -- The first serves assert(...), and the second every assert.NAME(...).
    assertions = {
      [getmetatable(luassert).__call] = true,
      [getmetatable(luassert.state()).__call] = true,
    },
    classify = classify,
  }
  say:set("assertion.moongrid_board.positive", "Expected the boards to be the same.")
  say:set(
    "assertion.moongrid_board.negative",
    "Expected the boards to differ, and they are the same."
  )
  say:set("assertion.moongrid_property.negative", "Expected the property to fail, and it holds.")
  register(luassert, "board", suite.compare)
  register(luassert, "property", function(...) return suite.check_property(framework, ...) end)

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
