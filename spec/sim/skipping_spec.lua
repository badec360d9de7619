local moongrid = require "moongrid"
local shell = require "spec.support.shell"

describe("skipping time", function()
  local here = shell.scratch(before_each, after_each)
  local RUN =
    "moongrid run r.lua --print board --print n --print steps --print last_change --steps "

  -- Each board rests, or turns, while something else counts towards step 700.
  local function rule(above, step)
    here:rule(
      'counters = { "n" }, wrap = true, step = function(board, sim) ' .. step .. " end",
      above
    )
  end

  local function same_with_and_without(steps)
    local skipped, note = here:output(RUN .. steps, "1 0 0")
    assert.equal(here:output(RUN .. steps .. " --no-skip", "1 0 0"), skipped)
    return skipped, note
  end

  for name, case in pairs {
    ["an upvalue"] = {
      "local t = 0",
      "t = t + 1; if t == 700 then board:fill(7) end",
      "the local 't'",
    },
    ["a table"] = {
      "local t = { { 0 } }",
      "t[1][1] = t[1][1] + 1; if t[1][1] == 700 then board:fill(7) end",
      "the local 't'",
    },
    ["a helper's upvalue"] = {
      "local count do local t = 0; function count() t = t + 1; return t end end",
      "if count() == 700 then board:fill(7) end",
      "the local 't'",
    },
    ["a table behind a module of helpers"] = {
      "local m = { t = { 0 } }; function m.count() m.t[1] = m.t[1] + 1; return m.t[1] end",
      "if m.count() == 700 then board:fill(7) end",
      "the local 'm'",
    },
    ["a field that only an inner function writes"] = {
      "local m = { n = 0 }",
      "(function() m.n = m.n + 1 end)(); if m.n == 700 then board:fill(7) end",
      "the local 'm'",
    },
    ["a zero that changes its sign"] = {
      "local z = { 0.0, 0 }",
      "z[2] = z[2] + 1; z[1] = -z[1]; if z[2] == 700 and 1 / z[1] > 0 then board:fill(7) end",
      "the local 'z'",
    },
    ["a metatable"] = {
      "local t = setmetatable({}, { n = 0 })",
      "local m = getmetatable(t); m.n = m.n + 1; if m.n == 700 then board:fill(7) end",
      "the local 't'",
    },
    ["a grid in an upvalue"] = {
      "local g = moongrid.grid(1, 1)",
      "g:add(1); if g:sum() == 700 then board:fill(7) end",
      "the local 'g'",
    },
    ["a coroutine"] = {
      "local count = coroutine.wrap(function() for i = 1, 1e9 do coroutine.yield(i) end end)",
      "if count() == 700 then board:fill(7) end",
      "the local 'count' holds",
    },
    ["an iterator"] = {
      "local cell = moongrid.grid(1, 699, 1):cells()",
      "if not cell() then board:fill(7) end",
      "the local 'cell' holds",
    },
    ["sim.tick"] = { "", "if sim.tick == 700 then board:fill(7) end", "sim.tick" },
    ["a clone's tick"] = {
      "",
      "if sim:clone().tick == 700 then board:fill(7) end",
      "clones its sim",
    },
    ["a counter that is read"] = {
      "",
      'sim:count "n"; if sim.counters.n == 700 then board:fill(7) end',
      "a counter",
    },
    ["sim.vars"] = {
      "",
      "sim.vars.t = (sim.vars.t or 0) + 1; if sim.vars.t == 700 then board:fill(7) end",
    },
    ["the generator"] = { "", "if math.random(200) == 1 then board:fill(7) end" },
  } do
    it("is not fooled by " .. name, function()
      rule(case[1], case[2])
      local out, note = same_with_and_without(1001)
      assert.matches("^7 7 7\n", out)
      assert.matches(case[3] and "not skipping time: .*" .. case[3] or "^$", note)
    end)
  end

  for name, case in pairs {
    ["nothing else"] = { "", 'board:shift "right"' },
    ["an upvalue that cycles"] = {
      "local t = 0",
      't = (t + 1) % 5; if t == 0 then board:shift "right" end',
    },
    ["fresh tables in vars"] = {
      "",
      'sim.vars.t = { ((sim.vars.t or { 0 })[1] + 1) % 5 }; if sim.vars.t[1] == 0 then board:shift "right" end',
    },
    ["a mask from the step before"] = {
      "local last",
      'if last then board:assign(last:shifted "right") end; last = board:ne(0)',
    },
    ["a tick that is read only at first"] = {
      "",
      'if not sim.vars.began then sim.vars.began = sim.tick end; board:shift "right"',
    },
    ["a table that is only read"] = { 'local ways = { "right" }', "board:shift(ways[1])" },
  } do
    it("jumps to 10^18 with " .. name, function()
      rule(case[1], case[2] .. '; sim:count("n", 2)')
      for steps = 98, 103 do
        same_with_and_without(steps)
      end
      -- Every period here divides 15, and 10^18 is 100 modulo 15.
      local board = same_with_and_without(100):match "[^\n]*"
      local out, note = here:output(RUN .. "1e18", "1 0 0")
      assert.matches(("^%s\n2000000000000000000\n1000000000000000000\n"):format(board), out)
      assert.equal("", note)
    end)
  end

  it("tells apart tables that are shared from tables that are alike", function()
    rule(
      "local t = { a = { 0 }, b = { 0 } }",
      "if t.a == t.b then board:fill(7) elseif board:get(1, 1) == 17 then t.b = t.a else \z
        board:set(1, 1, board:get(1, 1) + 1) end"
    )
    assert.matches("^7 7 7\n", (same_with_and_without(100)))
  end)

  it("raises a counter's overflow at the step where it happens", function()
    rule("", 'sim:count("n", 1 << 40)')
    here:fails(3, RUN .. "1e18", "1", "r.lua:3", "overflow", "(in step 8388608)")
  end)

  it("reports a cycle that never settles, with or without skipping", function()
    rule(
      "",
      "if board:get(1, 4) < 40 then board:add(board:col(4), 1) else board:shift_along { { 1, 1 \z
        }, { 1, 2 }, { 1, 3 } } end"
    )
    for _, flag in ipairs { "", " --no-skip" } do
      here:fails(3, "moongrid run r.lua" .. flag, "1 0 0 0", "period 3 at step 40")
    end
  end)

  it("does not skip over the globals of a program's own rule", function()
    _G.clock = { t = 0 }
    finally(function() _G.clock = nil end)
    local step =
      load "return function(board) clock.t = clock.t + 1; if clock.t == 30 then board:fill(7) end end"()
    assert.equal(7, moongrid.rule({ step = step }):run("1", { steps = 31 }):sum())
  end)

  it("does skip when such a rule uses only the standard library", function()
    local flipping =
      moongrid.rule { step = function(board) board:fill(math.abs(board:sum() - 1)) end }
    assert.equal(0, flipping:run("1", { steps = 1000000000000000001 }):sum())
  end)
end)
