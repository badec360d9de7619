-- require "moongrid.luaunit": assertions for boards and properties, and scenarios as a test class.
local suite = require "module.suite"

-- LuaUnit reads a dot as "class.method", and writes names into its XML without escaping them.
local REPLACEMENTS = { ["."] = "_", ['"'] = "'", ["<"] = "_", ["&"] = "_" }

---LuaUnit runs methods in the order of their names, so each starts with its number.
---@param name string
---@param index integer
---@param count integer
---@return string
local function method_name(name, index, count)
  local format = "test %0" .. #tostring(count) .. "d %s"
  return format:format(index, (name:gsub(".", REPLACEMENTS)))
end

---@param luaunit table
---@param helper table
---@return Framework
local function as_framework(luaunit, helper)
  local assertions = {}
  for _, library in ipairs { luaunit, helper } do
    for name, member in pairs(library) do
      if name:find "^assert" or name:find "^fail" then assertions[member] = true end
    end
  end
  -- LuaUnit tells what an error is by a prefix, which follows its file and line.
  local function classify(thrown)
    local text = tostring(thrown)
    if text:find(luaunit.SKIP_PREFIX, 1, true) or text:find(luaunit.SUCCESS_PREFIX, 1, true) then
      return "exit"
    end
    local message, found = text:gsub(luaunit.FAILURE_PREFIX, "", 1)
    return found > 0 and "failure" or "error", message
  end
  return { assertions = assertions, classify = classify }
end

---@param user_require fun(name: string): any
---@return table
return function(user_require)
  local luaunit, helper = user_require "luaunit", {}

  ---@param actual moongrid.Board|moongrid.Sim
  ---@param expected moongrid.Board|moongrid.Sim
  ---@param symbols? string
  function helper.assertBoard(actual, expected, symbols)
    local problem = suite.compare(expected, actual, symbols)
    if problem then return luaunit.fail(problem) end
  end

  ---@param actual moongrid.Board|moongrid.Sim
  ---@param expected moongrid.Board|moongrid.Sim
  ---@param symbols? string
  function helper.assertNotBoard(actual, expected, symbols)
    if not suite.compare(expected, actual, symbols) then
      return luaunit.fail "expected the boards to differ, and they are the same"
    end
  end

  ---@param rule moongrid.Rule|string
  ---@param check moongrid.Property
  ---@param options? moongrid.PropertyOptions
  function helper.assertProperty(rule, check, options)
    local failure = suite.check_property(as_framework(luaunit, helper), rule, check, options)
    if failure then return luaunit.fail(failure) end
  end

  ---@param path string
  ---@param options? table
  ---@return table<string, function>
  function helper.scenarios(path, options)
    local class, tests = {}, suite.tests(path, options)
    for index, test in ipairs(tests) do
      class[method_name(test.name, index, #tests)] = function()
        local failure, verdict = test.run()
        if failure then return luaunit.fail(failure) end
        if verdict.status == "unchecked" then luaunit.skip(suite.unchecked_reason(verdict)) end
      end
    end
    return class
  end

  return helper
end
