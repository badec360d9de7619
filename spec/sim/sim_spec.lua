require "moongrid.busted"
local moongrid = require "moongrid"
local shell = require "spec.support.shell"

describe("a sim", function()
  local here = shell.scratch(before_each, after_each)

  local function load_rule(hooks, above)
    here:rule(hooks, above)
    return moongrid.load(here.path .. "/r.lua")
  end

  describe("settles", function()
    local function steps_of(definition)
      local _, sim = moongrid.rule(definition):run "3"
      return { sim.steps, sim.last_change }
    end
    local function melt(board) board:add(board:gt(0), -1) end

    it(
      "one step after its last change",
      function() assert.same({ 4, 3 }, steps_of { step = melt }) end
    )

    it("only after a whole round of quiet phases", function()
      assert.same(
        { 12, 9 },
        steps_of { phases = 3, step = function(board, sim) return sim.phase == 3 and melt(board) end }
      )
    end)

    it("not while vars change, however deep", function()
      local function step(_, sim) sim.vars.deep = { { math.min(sim.vars.deep[1][1] + 1, 5) } } end
      assert.same({ 6, 5 }, steps_of { vars = { deep = { { 0 } } }, step = step })
    end)

    it("not while it reads the clock", function()
      assert.same(
        { 9, 0 },
        steps_of { step = function(_, sim) return sim.tick == 9 and sim:stop() end }
      )
    end)

    it("even if its step looks at a clone", function()
      assert.same(
        { 4, 3 },
        steps_of { step = function(board, sim) return sim:clone().board:any() and melt(board) end }
      )
    end)

    it("not while it draws", function()
      assert.is_true(
        steps_of({ step = function(_, sim) return math.random(1000) == 1 and sim:stop() end })[1]
          > 1
      )
    end)

    it("with a note, if the rule was waiting for a local", function()
      here:rule("step = function() t = t + 1 end", "local t = 0")
      assert.matches(
        "has settled, though the rule changes the local 't'",
        select(2, here:output("moongrid run r.lua", "1"))
      )
    end)
  end)

  describe("keeps private state", function()
    local HOOKS =
      'header = { "rows", "cols", "steps" }, symbols = ".O", step = function() t.n = t.n + 1 \z
        end, answer = function() return t.n end'

    it("from the next case", function()
      here:rule(HOOKS, "local t = { n = 0 }")
      assert.equal("2\n3\n", here:output("moongrid run r.lua", "1 1 2\n.\n1 1 3\n.\n"))
    end)

    it("from a sim that runs in turn with it", function()
      local rule = load_rule(HOOKS, "local t = { n = 0 }")
      local a, b = rule:sim ".", rule:sim "."
      a:step(2)
      b:step(5)
      a:step(1)
      assert.same({ 3, 5, 0 }, { a:answer(), b:answer(), rule:sim("."):answer() })
    end)

    it("that its reader left for it", function()
      here:rule(
        "read = function(input) k = input:number(); return input:board(1) end, answer = function() return k end",
        "local k"
      )
      assert.equal("7\n8\n", here:output("moongrid run r.lua", "7\n1\n8\n1\n"))
    end)

    it("without loading an ordinary rule again", function()
      here:rule(HOOKS:gsub("t.n = t.n %+ 1", ""), 'local t = { n = 0 }; print "loaded"')
      assert.equal("loaded\n", select(2, here:output("moongrid run r.lua", "1 1 2\n.\n1 1 3\n.\n")))
    end)

    it("and gives a clone its own", function()
      local sim = load_rule(
        "step = function() t.n = t.n + 1 end, answer = function() return t.n end",
        "local t = { n = 0 }"
      ):sim "0"
      sim:step()
      local clone = sim:clone()
      clone:step(5)
      assert.same({ 6, 1 }, { clone:answer(), sim:answer() })
    end)
  end)

  describe("keeps a grid that a step stores", function()
    for name, place in pairs {
      ["an upvalue"] = "kept",
      ["a table"] = "box[1]",
      ["vars"] = "sim.vars.kept",
    } do
      it("in " .. name, function()
        local rule = load_rule(
          ("step = function(board, sim) board:assign(board + 1); if board:sum() == 3 then %s = \z
            board * 10 end end,"):format(place)
            .. ("answer = function(_, sim) return %s end"):format(place),
          "local kept, box = nil, {}"
        )
        assert.board("30", (rule:run("0", { steps = 50 })))
      end)
    end

    it("in a table that then leaves its vars", function()
      local sim = moongrid
        .rule({
          vars = { box = {} },
          step = function(board, sim)
            sim.vars.box.grid, sim.vars.box = board + 1, {}
            board:add(1)
          end,
        })
        :sim "0"
      local box = sim.vars.box
      sim:step(5)
      assert.board("1", box.grid)
    end)
  end)

  it("clones its layers, vars, counters and generator", function()
    local sim = load_rule(
      [[layers = { "trail" }, counters = { "n" }, vars = { heading = EAST },
        setup = function(board, sim) sim.vars.own, sim.vars.log = board, { board * 1 } end,
        step = function(_, sim)
          assert(sim.vars.heading == EAST)
          sim.vars.own:add(math.random(1000)); sim.vars.log[1]:add(1); sim.layers.trail:add(2); sim:count "n"
        end]],
      "local EAST = { 0, 1 }"
    ):sim "0"
    local function state(of)
      return { of.board:sum(), of.vars.log[1]:sum(), of.layers.trail:sum(), of.counters.n, of.tick }
    end
    sim:step(2)
    local before, clone = state(sim), sim:clone()
    clone:step(3)
    assert.same(before, state(sim))
    sim:step(3)
    assert.same(state(clone), state(sim))
  end)

  it("is as it was after an illegal move", function()
    local sim = moongrid
      .rule({
        counters = { "n" },
        vars = { moves = 0 },
        move = function(board, sim, amount)
          board:add(amount)
          sim:count "n"
          sim.vars.moves = sim.vars.moves + 1
          if board:sum() > 5 then return false, "too much" end
        end,
      })
      :sim "0"
    sim:play(4)
    assert.error_matches(function() sim:play "2" end, "move 2, '2', is illegal: too much")
    assert.same({ 4, 1, 1, 1 }, { sim.board:sum(), sim.counters.n, sim.vars.moves, sim.turns })
  end)

  it("can search ahead from inside its own step", function()
    local rule = moongrid.rule {
      step = function(board, sim)
        local before = board + 1
        if not sim.vars.is_trial then
          local trial = sim:clone()
          trial.vars.is_trial = true
          trial:step(3)
          before:add(trial.board)
        end
        board:assign(before)
      end,
    }
    assert.board("12", (rule:run("0", { steps = 2 })))
  end)

  it("reads and prints symbols that set several layers", function()
    local sim = moongrid
      .rule({
        layers = { "striped" },
        symbols = { ["."] = 0, R = 1, r = { board = 1, striped = 1 }, ["#"] = -1 },
        step = function(board, sim)
          board:gravity("down", { fixed = board:lt(0), carry = sim.layers })
        end,
      })
      :sim "rR\n.#\n.."
    sim:settle()
    assert.board(".R\n.#\nr.", sim)
    assert.board("0 0\n0 0\n1 0", sim.layers.striped)
  end)

  it("of a variant has its base's hooks and parameters, with those replaced", function()
    here:write("lib/helper.lua", "return { size = 1 }")
    here:write(
      "base.lua",
      'return require("moongrid").rule { extends = "friends4", params = require "lib.helper" }'
    )
    local rule =
      load_rule 'extends = "base.lua", answer = function(_, sim) return sim.counters.removed * 10 end'
    assert.equal(20, (rule:run "AB"))
    assert.equal(0, (moongrid.load("friends4"):run "AB"))
  end)

  it("wraps its layers, and what its hooks make, as the board", function()
    local rule = moongrid.rule {
      wrap = "horizontal",
      step = function(board) board:assign(moongrid.mask("#.."):neighbours "left") end,
    }
    assert.board("0 0 1", (rule:run "0 0 0"))
  end)
end)
