local shell = require "spec.support.shell"

describe("run --explain", function()
  local here = shell.scratch(before_each, after_each)

  -- The body starts on line 4. Gives each line of the explanation by its subject.
  local function explain(body, above, flags)
    here:rule('counters = { "c" }, step = function(board, sim)\n' .. body .. " end", above)
    local command = "moongrid run r.lua " .. (flags or "--steps 1000")
    local out, err = here:output(command .. " --explain", "1 0 2")
    assert.equal(here:output(command, "1 0 2"), out)
    return { step = err:match "%f[%w]step: ([^\n]*)", time = err:match "%f[^\n]time: ([^\n]*)" }
  end

  local REPEATS = "not skipped, though the board repeats: "

  it(
    "counts paths, and calls in Lua",
    function()
      assert.same({
        step = "compiled, in 2 paths; 2 of 1000 calls ran in Lua",
        time = "not skipped: no repeat was found in time to save a step",
      }, explain "board:add(board:gt(500):any() and 2 or 1)")
    end
  )

  it("lists only the hooks that were called", function()
    local _, err = here:output("moongrid run 2048 --moves left,right,left --explain", "2 2 0 4")
    assert.equal("setup try move time ", (err:gsub(":[^\n]*\n", " ")))
    assert.matches("try: compiled, in 5 paths; 5 of 12 calls", err)
  end)

  it("says how much time was skipped", function()
    local said = explain("board:assign(2 - board)", nil, "--steps 1e9")
    local skipped = said.time:match "^skipped (%d+) steps, in a cycle of period 2$"
    assert.equal(1000000000, skipped + said.step:match "of (%d+) calls")
    assert.matches("^nothing to skip", explain('board:shift "left"', nil, "").time)
  end)

  it(
    "says what is turned off",
    function()
      assert.same({
        step = "not compiled: compiling is turned off",
        time = "not skipped: skipping is turned off",
      }, explain("board:add(1)", nil, "--steps 100 --no-compile --no-skip"))
    end
  )

  it(
    "names the line that uses vars",
    function()
      assert.same({
        step = "not compiled: r.lua:5: it uses sim.vars",
        time = REPEATS .. "r.lua:5: sim.vars.n keeps changing",
      }, explain "board:clear()\nsim.vars.n = (sim.vars.n or 0) + 1\nboard:clear()")
    end
  )

  for name, call in pairs { print = 'print ""', groups = "board:groups()", tally = "board:tally()" } do
    it("names the line that calls " .. name, function()
      local said = explain("board:add(1)\nlocal _ = " .. call .. "\nboard:add(1)")
      assert.equal("not compiled: r.lua:5: it calls " .. name, said.step)
    end)
  end

  it("names a local that changes, and its line, even if that is the last", function()
    for _, rest in ipairs { "", "\n", "\nboard:clear()" } do
      assert.same({
        step = "not compiled: r.lua:5: it changes the local 'n'",
        time = REPEATS .. "r.lua:5: the local 'n' keeps changing",
      }, explain("board:clear()\nn = n + 1" .. rest, "local n = 0"))
    end
  end)

  it("names the line in a helper", function()
    here:write("helper.lua", "local n = 0\nreturn function()\n  n = n + 1\nend")
    local said = explain("board:add(1)\nhelp()", 'local help = require "helper"')
    assert.matches("^not compiled: [./]*helper.lua:3: it changes the local 'n'$", said.step)
  end)

  it("does not blame a local that is put back", function()
    local body = "n = n + 1\nn = n - 1\n"
    assert.matches("^compiled, in 1 path", explain(body .. "board:add(1)", "local n = 0").step)
    assert.same({
      step = "not compiled: r.lua:6: it uses sim.vars",
      time = REPEATS .. "r.lua:6: sim.vars.k keeps changing",
    }, explain(body .. "sim.vars.k = (sim.vars.k or 0) + 1", "local n = 0"))
  end)

  it("does not blame vars for a local that changes", function()
    local said = explain("sim.vars.k = 1\nn = n + 1", "local n = 0")
    assert.equal(REPEATS .. "the local 'n' keeps changing", said.time)
  end)

  it("names the line that reads the clock, or a counter", function()
    assert.same({
      step = "not compiled: r.lua:5: it sees too many different values",
      time = REPEATS .. "r.lua:5: it reads sim.tick, sim.steps or sim.last_change",
    }, explain "board:clear()\nif sim.tick == 5000 then board:fill(1) end")
    assert.equal(
      REPEATS .. "r.lua:5: it reads a counter that keeps changing",
      explain('sim:count "c"\nif sim.counters.c == 5000 then board:fill(1) end').time
    )
  end)

  it("says that a hook is partly compiled", function()
    local said = explain "board:add(1)\nif board:eq(500):any() then board:tally() end"
    assert.equal(
      "partly compiled, in 1 path; 4 of 1000 calls ran in Lua: r.lua:5: it calls tally",
      said.step
    )
  end)

  it("names a local that cannot be captured", function()
    local said = explain("board:add(1); word()", 'local word = ("a"):gmatch "."')
    assert.matches("^not compiled: the local 'word' holds an iterator", said.step)
  end)
end)
