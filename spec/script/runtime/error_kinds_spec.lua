local shell = require "spec.support.shell"

describe("an error is told by its kind, and not by its text:", function()
  local here = shell.scratch(before_each, after_each)

  it("a rule can catch one that speaks of memory, as a string", function()
    here:rule 'answer = function() return select(2, pcall(error, "not enough memory cards")) end'
    assert.equal("not enough memory cards\n", here:output("moongrid run r.lua", "0"))
  end)

  it("and such a fault is not blamed on the limit", function()
    here:rule 'step = function() error "not enough memory cards" end'
    local status, _, err = here:run("moongrid run r.lua", "0")
    assert.same({ 3, "moongrid: r.lua:3: not enough memory cards (in step 1)\n" }, { status, err })
  end)

  it("a rule cannot catch a real lack of memory", function()
    for _, work in ipairs { "moongrid.grid, 30000, 30000, 5", 'string.rep, "x", 1 << 30' } do
      here:rule(
        ("answer = function() local _, g = pcall(%s); return (pcall(g.set, g, 1, 1, 2)) end"):format(
          work
        )
      )
      here:fails(
        3,
        "moongrid run r.lua --max-memory 16M",
        "0",
        "not enough memory: the limit is 16 MiB"
      )
    end
  end)

  it("bad input that a rule catches and raises again is still bad input", function()
    here:rule 'setup = function() error(select(2, pcall(moongrid.refuse, "too odd")), 0) end, step = print'
    here:fails(2, "moongrid run r.lua", "0", "too odd")
  end)

  it("and a later fault of the rule's is not", function()
    here:rule 'setup = function() pcall(moongrid.refuse, "too odd"); error "too odd" end, step = print'
    here:fails(3, "moongrid run r.lua", "0", "r.lua:3: too odd")
  end)

  it("diff does not take a rule's fault for a run that never settles", function()
    here:rule 'symbols = ".O", step = function(_, sim) if sim.tick > 20 then error "never settles" end end'
    here:fails(3, "moongrid diff r.lua r.lua --runs 20", "", "only 0 of 20 cases could be compared")
  end)
end)
