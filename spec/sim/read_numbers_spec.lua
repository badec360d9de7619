-- input:numbers takes plain digits by a short cut, and leaves the rest to the full reader.
local shell = require "spec.support.shell"

describe("input:numbers", function()
  local here = shell.scratch(before_each, after_each)

  local function read(arguments, text)
    here:rule(([[read = function(input)
        return { board = moongrid.grid(1, 1), vars = { input:numbers(%s) } }
      end,
      answer = function(_, sim) return table.concat(sim.vars, "|") end]]):format(arguments))
    local _, out, err = here:run("moongrid run r.lua", text)
    local _, full_out, full_err = here:run("MOONGRID_DISABLE=plain moongrid run r.lua", text)
    assert.equal(full_out .. full_err, out .. err)
    return out .. err
  end

  it("reads every spelling, with the short cut or without", function()
    assert.equal("1|22|-3|4|1000|7|8\n", read("7", " 1  22 -3 4,1e3\n\n007\t8"))
    assert.equal("1|2\n3\n", read("", "1 2 \n3"))
    assert.equal("999999999999999999\n", read("1", "999999999999999999"))
    assert.equal(("5|"):rep(999) .. "5\n", read("1000", ("5 "):rep(1000)))
  end)

  it("refuses what is no number, or no count", function()
    assert.matches("column 3: expected a whole number", read("2", "1 2x"))
    assert.matches("up to 18 digits", read("2", "1 99999999999999999999"))
    assert.matches("but the input ends", read("3", "1 2"))
    assert.matches("line 1: a count is negative: %-2", read("input:number()", "-2 1"))
    assert.matches("r.lua:%d+: numbers: expected how many to read, got '2'", read("'2'", "1 2"))
  end)
end)
