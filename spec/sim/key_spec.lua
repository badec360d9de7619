local moongrid = require "moongrid"
local shell = require "spec.support.shell"

describe("grid:key", function()
  it("is equal exactly when the size and the cells are, in every form", function()
    math.randomseed(1)
    for _, size in ipairs { { 1, 3 }, { 9, 9 }, { 12, 70 } } do
      local grids = {}
      for i = 1, 60 do
        local grid = moongrid.grid(size[1], size[2])
        grid:set(1, 1, ({ 1 << 20, -(1 << 20), 3 })[math.random(3)]) -- may leave spare planes
        grid:set(1, 1, math.random(-2, 1))
        grid:set(size[1], size[2], math.random(-1, 2))
        grids[i] = i % 2 == 0 and grid or grid + 5 - 5
      end
      for _, a in ipairs(grids) do
        for _, b in ipairs(grids) do
          assert.equal(a:to_text() == b:to_text(), a:key() == b:key())
        end
      end
    end
  end)

  it("tells sizes apart, and ignores wrap and whether it is a mask", function()
    assert.not_equal(moongrid.grid(2, 3):key(), moongrid.grid(3, 2):key())
    local grid = moongrid.grid "0 1\n1 0"
    assert.equal(grid:key(), grid:wrapped(true):key())
    assert.equal(grid:key(), grid:eq(1):key())
  end)
end)

describe("sim:key", function()
  local here = shell.scratch(before_each, after_each)

  local function load_rule(hooks, above)
    here:rule(hooks, above)
    return moongrid.load(here.path .. "/r.lua")
  end

  it("leaves out the counters and the clock", function()
    local rule = moongrid.load "sokoban"
    local start, sim = rule:sim "#@ $ .#", rule:sim "#@$  .#"
    assert.not_equal(start:key(), sim:key())
    sim:play "right"
    sim:play "left"
    assert.equal(1, sim.counters.pushes)
    assert.equal(start:key(), sim:key())
  end)

  it("has the layers, the generator, the phase, the turn and the outcome", function()
    local rule = load_rule [[
      layers = { "marks" }, phases = 2, steps_per_turn = 2, step = function() end,
      move = function(_, sim, move)
        if move == "mark" then sim.layers.marks:set(1, 1, 1) end
        if move == "draw" then math.random() end
        if move == "stop" then sim:stop() end
        if move == "won" or move == "lost" then sim:stop(move) end
      end]]
    local seen = {}
    local function check_new(sim)
      assert.is_nil(seen[sim:key()])
      seen[sim:key()] = true
      assert.equal(sim:key(), sim:clone():key())
    end
    for _, move in ipairs { "wait", "mark", "draw", "stop", "won", "lost" } do
      local sim = rule:sim "0"
      sim:play(move)
      check_new(sim)
    end
    local sim = rule:sim "0"
    check_new(sim)
    sim:begin "wait"
    check_new(sim)
    sim:advance()
    check_new(sim)
  end)

  describe("spells out vars", function()
    local rule = moongrid.rule { step = function() end }

    local function key_with(value)
      local sim = rule:sim "0"
      sim.vars.x = value
      assert.equal(sim:key(), sim:clone():key())
      return sim:key()
    end

    it("so that different values differ", function()
      local shared, loop, seen = {}, {}, {}
      loop[1] = loop
      local function counter(count)
        return function() return count end
      end
      -- stylua: ignore
      for i, value in ipairs {
        0, 0.0, -0.0, 1, "1", "", true, false, {}, { {} }, loop, { 1, 2 }, { 2, 1 }, { "a", "b" },
        { "ab" }, { shared, shared }, { {}, {} }, { [{}] = 1 }, { [1.5] = 1 }, setmetatable({}, {}),
        moongrid.grid "1", moongrid.grid("1"):eq(1), moongrid.grid("1"):wrapped(true),
        counter(1), counter(2), function() end, math.floor, math.ceil, ("x"):rep(2000),
      } do
        assert.is_nil(seen[key_with(value)], i)
        seen[key_with(value)] = i
      end
    end)

    it("whatever order a table was filled in", function()
      local function filled(first, last, step)
        local t, items = { set = {} }, {}
        for i = first, last, step do
          items[i] = { i }
          t[i], t["k" .. i], t.set[items[i]] = i, i, true
        end
        t.more = { items = { items } }
        return t
      end
      assert.equal(key_with(filled(1, 40, 1)), key_with(filled(40, 1, -1)))
      assert.equal(key_with(0 / 0), key_with(-(0 / 0)))
      assert.equal(key_with(nil), rule:sim("0"):key())
    end)

    it("however deep they go", function()
      local list = {}
      for _ = 1, 20000 do
        list = { list }
      end
      assert.not_equal(key_with(list), key_with { list })
    end)

    it("and knows a sim's own parts in a clone", function()
      local sim = rule:sim "0"
      sim.vars.parts = { sim, sim.board, sim.counters }
      assert.equal(sim:key(), sim:clone():key())
    end)

    it("but refuses a coroutine", function()
      local sim = rule:sim "0"
      sim.vars.plan = coroutine.create(print)
      assert.error_matches(function() sim:key() end, "key: sim.vars.plan holds a coroutine")
    end)
  end)

  it("has the rule's locals, and which of them the vars hold", function()
    local rule = load_rule(
      [[move = function(_, sim, move)
        if move == "flip" then is_on = not is_on else sim.vars.side = SIDES[move] end
      end]],
      "local is_on, SIDES = false, { {}, {} }"
    )
    local function after(moves) return select(2, rule:run("0", { moves = moves })):key() end
    assert.not_equal(after {}, after "flip")
    assert.equal(after {}, after "flip, flip")
    assert.not_equal(after "1", after "2")
    assert.equal(after "1", after "2, 1")
  end)
end)
