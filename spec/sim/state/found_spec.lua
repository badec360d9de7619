-- Small cases in which a sim must agree with the plain model in spec/sim/random_rules.
local moongrid = require "moongrid"
local shell = require "spec.support.shell"

describe("a sim's state", function()
  local here = shell.scratch(before_each, after_each)

  local function load_rule(hooks, above)
    here:rule(hooks, above)
    return moongrid.load(here.path .. "/r.lua")
  end

  local FIRST_USED_IN_A_STEP = [[
    step = function(_, sim) sim.vars.n = ((sim.vars.n or 0) + 1) % 7 end,
    answer = function(_, sim) return sim.vars.n end]]

  it("keeps vars that a step made, when a run proves endless", function()
    local sim = load_rule(FIRST_USED_IN_A_STEP):sim "0"
    assert.error_matches(function() sim:settle() end, "never settles")
    assert.equal(sim.steps % 7, sim.vars.n)
  end)

  it("keeps vars that a step made, when the start of a cycle is reported", function()
    here:rule(FIRST_USED_IN_A_STEP)
    assert.matches(
      '"answer": ?2%f[%D]',
      (here:output("moongrid run r.lua --steps 100 --json", "0"))
    )
  end)

  it("is the same before and after its empty vars are first read", function()
    local rule = load_rule [[
      step = function(board, sim) board:assign((board + (sim.vars.pace or 1)) % 2) end]]
    assert.error_matches(function() rule:sim("0"):settle() end, "period 2 at step 0;")
  end)

  it("settles though a step changes a parameter that it was given", function()
    local rule = load_rule [[
      params = { flag = { 0 } },
      step = function(_, sim) sim.params.flag[1] = 1 - sim.params.flag[1] end]]
    assert.equal(1, select(2, rule:run "0").steps)
    assert.equal(1, select(2, rule:run("0", { params = { flag = { 0 } } })).steps)
  end)

  it("settles though a closure in the vars changes a local of the rule", function()
    local rule = load_rule(
      [[
      setup = function(_, sim) sim.vars.flip = function() n = 1 - n end end,
      step = function(_, sim) sim.vars.flip() end]],
      "local n = 0"
    )
    assert.equal(1, select(2, rule:run "0").steps)
  end)

  local COPIED = [[
    vars = { copy = FIRST },
    step = function(_, sim) sim.vars.copy[1] = sim.vars.copy[1] + 1 end,
    answer = function() %s return FIRST[1] end]]

  it("copies a constant into the first vars, whatever else the hook that reads it does", function()
    local unrelated = "do local n = 0; local function get() return n end; get() end"
    for _, code in ipairs { "", "if #FIRST == 9 then print(1) end", unrelated } do
      local rule = load_rule(COPIED:format(code), "local FIRST = { 0 }")
      assert.equal(0, (rule:run("0", { steps = 3 })))
    end
  end)

  it("has its own first vars under a variant that the program makes", function()
    local base = load_rule(COPIED:format "", "local FIRST = { 0 }")
    local variant = moongrid.rule { extends = base }
    variant:run("0", { steps = 3 })
    assert.equal(0, variant:sim("0").vars.copy[1])
    assert.equal(0, base:sim("0").vars.copy[1])
  end)

  it("shows a clone's vars outside any hook, under a variant that the program makes", function()
    local base = load_rule(
      "vars = { both = both }, step = function() both[1] = both[1] + 1 end",
      "local both = { 0 }"
    )
    local twin = moongrid.rule({ extends = base }):sim("0"):clone()
    twin:step()
    assert.equal(1, twin.vars.both[1])
  end)
end)
