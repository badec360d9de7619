local json = require "dkjson"
local shell = require "spec.support.shell"

local here = shell.scratch(before_each, after_each)

-- What a command prints, which must not depend on any of the given prefixes or flags.
local function same_output(arguments, input, ...)
  local expected = here:output("moongrid run r.lua " .. arguments, input)
  for _, form in ipairs { ... } do
    assert.equal(expected, (here:output(form:format("moongrid run r.lua " .. arguments), input)))
  end
  return expected
end

describe("a jump", function()
  it("stops short of an overflow in the middle of a period", function()
    here:rule [[counters = { "c", "lost" }, answer = function(_, sim) return sim.counters.c, sim.counters.lost end,
      step = function(_, sim)
        if pcall(sim.count, sim, "c", 1 << 62) then sim:count("c", (1 << 52) - (1 << 62))
        else sim:count "lost" end
      end]]
    assert.equal("4611686018427387904 476\n", same_output("--steps 1500", "1", "%s --no-skip"))
    assert.equal("4611686018427387904 999999999998976\n", same_output("--steps 1e15", "1"))
  end)
end)

describe("large vars", function()
  local SETUP = [[setup = function(_, sim)
    sim.vars.deep = {}
    for i = 1, 500 do sim.vars.deep[i] = { n = 0 } end
  end, ]]

  it("keep a run going by a change deep inside them, after steps that changed the board", function()
    here:rule(SETUP .. [[step = function(board, sim)
      print "step"
      local last = sim.vars.deep[500]
      if board:sum() < 40 then board:add(1) elseif last.n < 30 then last.n = last.n + 1 end
    end]])
    local flags = "--print steps --print last_change"
    assert.equal("71\n70\n", same_output(flags, "0", "MOONGRID_DISABLE=replay %s"))
    assert.equal(("step\n"):rep(71), select(2, here:output("moongrid run r.lua", "0")))
  end)

  it("do not hide the first step that changes nothing", function()
    here:rule(SETUP .. [[counters = { "c" }, step = function(board, sim)
      sim:count "c"
      if board:sum() < 50 then board:add(1); sim.vars.deep[1] = { n = board:sum() } end
    end]])
    local flags = "--steps 200 --print last_change --print c"
    assert.equal("50\n200\n", same_output(flags, "0", "%s --no-skip", "MOONGRID_DISABLE=replay %s"))
  end)
end)

describe("the start of a cycle", function()
  it("is found in a rule's locals and closures", function()
    here:rule(
      [[setup = function(_, sim) local n = 0; sim.vars.next = function() n = n < 9 and n + 1 or 7 end end,
        step = function(board, sim) sim.vars.next(); fuse = math.max(fuse - 1, 0); board:assign(1 - board) end]],
      "local fuse = 20"
    )
    local cycle = json.decode((here:output("moongrid run r.lua --steps 1000 --json", "0"))).cycle
    assert.same({ start = 20, period = 6 }, cycle)
    here:fails(3, "moongrid run r.lua", "0", "period 6 at step 20")
  end)

  it("is not put off by a first look at empty vars", function()
    here:rule "step = function(board, sim) board:assign((sim.vars.top or 1) - board) end"
    here:fails(3, "moongrid run r.lua", "0", "period 2 at step 0")
  end)

  it("is not taken from states that only hash alike", function()
    here:rule [[setup = function(_, sim) local t = {}; sim.vars.a, sim.vars.b = t, t; sim.vars.c = {} end,
      step = function(board, sim) sim.vars.b = sim.vars.c; board:assign(1 - board) end]]
    here:fails(3, "moongrid run r.lua", "0", "period 2 at step 1")
  end)
end)

describe("MOONGRID_DISABLE", function()
  it(
    "refuses a name that it does not know",
    function()
      here:fails(
        2,
        "MOONGRID_DISABLE=replay,lendng moongrid run life",
        "O",
        "did you mean 'lending'"
      )
    end
  )

  it("gives the same result without generations, where grids are held and dropped", function()
    here:rule [[answer = function(board)
      local held, sum = {}, 0
      for i = 1, 30000 do held[i % 3000 + 1] = (board + i) * 2 end
      for _, grid in ipairs(held) do sum = sum + grid:sum() end
      return sum
    end]]
    assert.equal("171009000\n", same_output("", "1", "MOONGRID_DISABLE=generations %s"))
  end)

  it("gives the same result without the arena, where small tables grow out of it", function()
    here:rule [[answer = function()
      local lists, sum = {}, 0
      for i = 1, 200000 do
        lists[i % 2000] = lists[i % 2000] or {}
        table.insert(lists[i % 2000], i)
      end
      for _, list in pairs(lists) do
        for _, i in ipairs(list) do sum = sum + i end
      end
      return sum
    end]]
    assert.equal("20000100000\n", same_output("", "1", "MOONGRID_DISABLE=arena %s"))
  end)
end)
