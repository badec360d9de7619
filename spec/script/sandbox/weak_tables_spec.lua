local shell = require "spec.support.shell"

describe("__mode cannot be added after setmetatable", function()
  local here = shell.scratch(before_each, after_each)

  for _, hook in ipairs { "setup", "step", "answer" } do
    for _, code in ipairs { 'mt.__mode = "v"', 'rawset(getmetatable(t), "__" .. "mode", "k")' } do
      it("in " .. hook .. ", by " .. code, function()
        local body = "local mt = {}; local t = setmetatable({}, mt); " .. code
        here:rule("step = function() end, " .. hook .. " = function() " .. body .. "; return 1 end")
        here:fails(3, "moongrid run r.lua", "1", "__mode was added")
      end)
    end
  end
end)
