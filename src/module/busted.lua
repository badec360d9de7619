-- require "moongrid.busted": the assertion `assert.board`, and scenarios as specs.
local suite = require "module.suite"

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
    state.failure_message = problem
    return problem == nil
  end, "assertion.moongrid_board.positive", "assertion.moongrid_board.negative")

  local helper = {}

  ---@param path string
  ---@param options? table
  function helper.scenarios(path, options)
    local busted = user_require "busted"
    for _, test in ipairs(suite.tests(path, options)) do
      -- Busted needs to know that a spec is pending when it is declared. So a scenario that expects
      -- nothing is run now: it is pending if it runs without an error.
      local early = not test.expects and select(2, test.run())
      if early and not early.message then
        busted.pending(test.name .. ": nothing is expected; the answer is " .. early.answer)
      else
        busted.it(test.name, function()
          local failure = test.run()
          if failure then busted.fail(failure, 0) end
        end)
      end
    end
  end

  return helper
end
