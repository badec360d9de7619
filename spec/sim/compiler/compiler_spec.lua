local compiled = require "spec.support.compiled"
local shell = require "spec.support.shell"

describe("a compiled hook", function()
  local here = shell.scratch(before_each, after_each)

  local function stepping(body, above)
    local hooks = 'counters = { "c" }, params = { n = 1 }, step = function(board, sim)\n%s\nend'
    return compiled.rule(here, hooks:format(body), above)
  end

  it("runs in Lua a few times, and then only for a new path", function()
    local rule = stepping "board:add(board:gt(500):any() and 2 or 1)"
    assert.equal("1499", tostring(select(2, rule:run("0", { steps = 1000 }))))
    assert.same({ 991, 9 }, { compiled.calls(rule, "step") })
  end)

  it("is not replayed with compile = false", function()
    local rule = stepping "board:add(1)"
    assert.equal("100", tostring(select(2, rule:run("0", { steps = 100, compile = false }))))
    assert.equal(0, (compiled.calls(rule, "step")))
  end)

  it("fails late at the right line and step, with what it had done by then", function()
    local rule = stepping 'sim:count "c"\nboard:add(1)\nboard:add(1)'
    local sim = rule:sim "2147483546"
    assert.matches("r%.lua:6: .*overflow.*%(in step 51%)$", select(2, pcall(sim.step, sim, 100)))
    assert.same({ "2147483647", 51 }, { tostring(sim), sim.counters.c })
    assert.is_true(compiled.calls(rule, "step") > 40)
  end)

  it("overflows a counter at the right step, even on the way to a total that fits", function()
    for _, sign in ipairs { 1, -1 } do
      local rule =
        stepping 'board:add(1)\nsim:count("c", 9 * sim.params.n); sim:count("c", -8 * sim.params.n)'
      local sim = rule:sim("0", { params = { n = sign } })
      sim:count("c", sign > 0 and math.maxinteger - 58 or math.mininteger + 58)
      assert.matches("r%.lua:5: .*%(in step 51%)$", select(2, pcall(sim.step, sim, 100)))
      assert.is_true(compiled.calls(rule, "step") > 40)
    end
  end)

  it("reads a counter that it has just added to", function()
    local rule = stepping 'sim:count "c"\nboard:add(sim.counters.c)'
    for _ = 1, 10 do
      assert.equal(15, rule:run("0", { steps = 5 }):sum())
    end
    assert.is_true(compiled.calls(rule, "step") > 30)
  end)

  -- A copy of a grid takes its edges as they were when the hook was recorded.
  it("tells the edges of a layer apart", function()
    local rule = compiled.rule(
      here,
      'layers = { "marks" }, step = function(board, sim) board:assign(sim.layers.marks:copy():shifted "left") end'
    )
    for i = 1, 30 do
      local sim = rule:sim "0 0"
      sim.layers.marks:fill(1)
      sim.layers.marks:wrap(i % 2 == 0)
      sim:step()
      assert.equal(i % 2 == 0 and "1 1" or "1 0", tostring(sim))
    end
    assert.is_true(compiled.calls(rule, "step") > 15)
  end)

  it("tells parameters apart by type, however many sets there are", function()
    local rule = compiled.rule(
      here,
      [[params = { n = false }, step = function(board, sim)
        local n = sim.params.n
        board:add(type(n) == "table" and n[1] or #tostring(n) + #type(n))
      end]]
    )
    local values = { 1, 1.0, "1", true, "true", { 3 }, { 4 } }
    for n = 2, 40 do
      table.insert(values, n * n)
    end
    for i = 0, 2 * #values do
      local n = values[i % #values + 1]
      local each = type(n) == "table" and n[1] or #tostring(n) + #type(n)
      assert.equal(20 * each, rule:run("0", { steps = 20, params = { n = n } }):sum())
    end
  end)

  it("sees a local that another hook changes, in that sim alone", function()
    local hooks =
      [[step = function(board, sim) board:add(by[1]); if board:ge(50):any() then sim:stop() end end,
      move = function(_, _, n) by[1] = n end]]
    local rule = compiled.rule(here, hooks, "local by = { 1 }")
    for _, n in ipairs { 1, 7, 1, 25 } do
      local sim = rule:sim "0"
      sim:clone():play(2)
      sim:play(n)
      assert.equal(math.ceil(50 / n), sim.steps)
    end
    assert.is_true(compiled.calls(rule, "step") > 50)
  end)

  it("stays right with more calls or paths than a tree can hold", function()
    for _, body in ipairs {
      "for _ = 1, 600 do board:assign(board + 1) end",
      "for _ = 1, 600 do board:add(1); sim:count('c', board:sum()) end",
    } do
      local rule = stepping(body)
      local function run(compile)
        return compiled.state(
          select(2, rule:run("0", { steps = 60, compile = compile })),
          {},
          { "c" }
        )
      end
      assert.equal(run(false), run(true))
    end
  end)

  it("runs in Lua under a debug hook, and leaves that in place", function()
    local rule = stepping "board:add(1)"
    local sim, lines = rule:sim "0", 0
    sim:step(50)
    local function count_line(_, line)
      if line == 4 and debug.getinfo(2, "S").source:find "r%.lua$" then lines = lines + 1 end
    end
    debug.sethook(count_line, "l")
    sim:step(50)
    local kept = debug.gethook()
    debug.sethook()
    assert.same({ 50, count_line }, { lines, kept })
    local replays = compiled.calls(rule, "step")
    sim:step(50)
    assert.same({ replays + 50, "150" }, { compiled.calls(rule, "step"), tostring(sim) })
  end)

  it("leaves no debug hook behind when it fails while it is recorded", function()
    local sim = stepping('error "no"'):sim "0"
    for _ = 1, 12 do
      assert.is_false(pcall(sim.step, sim))
      assert.is_nil(debug.gethook())
    end
  end)

  it("is stopped by --timeout, while it is replayed or recorded", function()
    for _, body in ipairs { "board:fill_random(9)", "board:add(1)\nwhile board:eq(8):any() do end" } do
      stepping(body)
      local command = "moongrid run r.lua --steps 1e15 --timeout 0.1"
      here:fails(3, command, "0", "r.lua:", "the time limit of 0.1 s is reached")
    end
  end)

  it("is stopped by --timeout in a sweep's turn", function()
    here:rule 'moves = { "a" }, move = function() end, step = function(board) board:fill_random(9) end'
    local _, out, err = here:run "moongrid sweep r.lua --runs 2 --player random --timeout 0.1 -j 1"
    assert.matches("the time limit of 0.1 s is reached", out .. err)
  end)
end)

describe("a sweep gives the same without compiling, and without small grids,", function()
  local here = shell.scratch(before_each, after_each)

  for _, game in ipairs {
    "2048 --set spawn=true --size 4x4 --budget 100",
    "2048 --size 9x9",
    "match3 --set colours=4,5 --set target=0,60 --size 8x8 --budget 6",
    "match3 --set colours=5 --set striped=true --set blocker=5 --size 9x8 --budget 6",
    "match3 --size 12x11 --budget 3",
  } do
    for _, player in ipairs { "random", "greedy" } do
      it(("for %s with a %s player"):format(game, player), function()
        local command = ("moongrid sweep %s --player %s --runs 12 --format jsonl -j 1"):format(
          game,
          player
        )
        local expected = here:output(command .. " --no-compile")
        assert.matches("score", expected)
        assert.equal(expected, (here:output(command)))
        assert.equal(expected, (here:output("MOONGRID_DISABLE=small " .. command)))
      end)
    end
  end
end)
