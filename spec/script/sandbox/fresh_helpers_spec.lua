local shell = require "spec.support.shell"

describe("a helper that is required as fresh", function()
  local here = shell.scratch(before_each, after_each)

  it("is run anew in a hook, with those that it requires, and keeps nothing", function()
    here:write("tally.lua", "local n = 0; return function() n = n + 1; return n end")
    here:write("outer.lua", 'return require "tally"')
    here:rule(
      'step = function(board) board:add(require("outer", { fresh = true })()) end',
      'require "tally"()'
    )
    assert.equal("50\n", here:output("moongrid run r.lua --steps 50", "0"))
  end)

  it("is not read until the hook asks for it", function()
    here:rule 'step = function() require("missing", { fresh = true }) end'
    assert.equal("0\n", here:output("moongrid run r.lua --steps 0", "0"))
    here:fails(3, "moongrid run r.lua --steps 1", "0", "require: cannot read missing.lua")
  end)
end)
