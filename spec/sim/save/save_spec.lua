local moongrid = require "moongrid"
local shell = require "spec.support.shell"

local core = debug.getregistry()["moongrid.require"] "core"
local errors = debug.getregistry()["moongrid.require"] "script.runtime.errors"

describe("a save", function()
  local here = shell.scratch(before_each, after_each)

  local function load(hooks, above)
    here:rule(hooks, above)
    return moongrid.load(here.path .. "/r.lua")
  end

  local function refused(words, ...)
    local ok, message = pcall(...)
    assert.is_false(ok)
    assert.matches(words, message, 1, true)
  end

  -- The vars after `code` has run as a step, as a rule that is loaded afresh restores them.
  local function restored_vars(code, above)
    local hooks = "step = function(board, sim) local vars = sim.vars; " .. code .. " end"
    local sim = load(hooks, above):sim "1 2"
    sim:step()
    local restored = load(hooks, above):restore(sim:save())
    assert.equal(sim:save(), restored:save())
    return restored.vars, restored
  end

  -- Changes a save, and mends its checksum.
  local function forged(save, pattern, replacement)
    local body, count = save:match("^(.*\n)end "):gsub(pattern, replacement, 1)
    assert.equal(1, count)
    return body .. "end " .. core.checksum(body) .. "\n"
  end

  describe("keeps", function()
    it("a game that draws at random, from one process to the next", function()
      here:write(
        "turn.lua",
        [[
        local rule, file = require("moongrid").load "2048", io.open "game"
        local sim = file and rule:restore(file:read "a")
          or rule:sim("2 0 0\n0 0 0\n0 0 0", { seed = 5, params = { spawn = true } })
        for _ = 1, arg[1] do sim:play(sim:moves()[1]) end
        io.open("game", "w"):write(sim:save()):close()
        print(sim, sim.turns, sim.counters.score)]]
      )
      local whole = here:output(shell.lua .. " turn.lua 12; rm game")
      here:output(shell.lua .. " turn.lua 5")
      assert.equal(whole, (here:output(shell.lua .. " turn.lua 7")))
    end)

    it("numbers exactly", function()
      local list = "0.1, 1 / 3, -0.0, 3.0, 2^63, 5e-324, 1e308, 1 / 0, -1 / 0, 0 / 0, -(0 / 0), \z
        math.mininteger, math.maxinteger, 0"
      local vars = restored_vars(("vars.n, vars[0.5] = { %s }, 1"):format(list))
      for i, number in ipairs(_G.load("return {" .. list .. "}")()) do
        assert.equal(("%a %s"):format(number, number), ("%a %s"):format(vars.n[i], vars.n[i]))
      end
      assert.equal(1, vars[0.5])
    end)

    it("any string, as ASCII", function()
      local vars, sim = restored_vars [[
        for byte = 0, 255 do vars[string.char(byte)] = ("a" .. string.char(byte)):rep(2) end
        for _, s in ipairs { "", "nil", "true", "inf", "nan", "@1", "12", "\\x41", "\nend 0" } do vars[s] = s end]]
      for byte = 0, 255 do
        assert.equal(("a" .. string.char(byte)):rep(2), vars[string.char(byte)])
      end
      for _, s in ipairs { "", "nil", "true", "inf", "nan", "@1", "12", "\\x41", "\nend 0" } do
        assert.equal(s, vars[s])
      end
      assert.not_matches("[^\n -~]", sim:save())
    end)

    it("tables that are shared, cyclic, keys, deep or holed", function()
      local vars = restored_vars [[
        vars.a = { [false] = false }; vars.b = { vars.a, vars, [vars.a] = 3 }
        vars.holed = { 1, nil, nil, nil, 5 }
        for _ = 1, 20000 do vars.deep = { vars.deep } end]]
      assert.is_true(vars.b[1] == vars.a and vars.b[2] == vars and vars.b[vars.a] == 3)
      assert.is_false(vars.a[false])
      assert.equal(5, #vars.holed)
    end)

    it("grids and masks, with their wrap", function()
      local vars, sim = restored_vars [[
        vars.grid = moongrid.grid { { -2147483648, 2147483647 } }:wrapped "vertical"
        vars.mask, vars.same, vars.board, vars.sim = board:eq(2), vars.grid, board, sim
        board:wrap "horizontal"]]
      assert.equal("-2147483648 2147483647", vars.grid:to_text())
      assert.equal(vars.grid, vars.grid:shifted "up")
      assert.equal("mask .#", moongrid.kind(vars.mask) .. " " .. vars.mask:to_text())
      assert.equal("2 1", sim.board:shifted("left"):to_text())
      assert.is_true(rawequal(vars.same, vars.grid) and rawequal(vars.board, sim.board))
      assert.equal(sim, vars.sim)
    end)

    it("the rule's constants and the libraries' functions as themselves", function()
      local _, sim = restored_vars(
        [[local are_own = vars.way == WAYS.east and vars.act == act
        if are_own and vars.f == math.max and vars.g == board.fill then sim:stop "same" end
        vars.way, vars.act, vars.f, vars.g = WAYS.east, act, math.max, board.fill]],
        "local WAYS = { east = {}, west = {} }; local function act() end"
      )
      sim:step()
      assert.equal("same", sim.outcome)
    end)

    it("locals, apart from those of the rule's other sims", function()
      local rule = load(
        [[step = function(board) board:fill(a() * 100 + b() * 10 + #log); a(); log[#log + 1] = 1 end]],
        [[local function counter() local n = 0; return function() n = n + 1; return n end end
        local a, b, log = counter(), counter(), {}]]
      )
      local sim = rule:sim "0"
      sim:step(2)
      local save = sim:save()
      sim:step()
      local restored, fresh = rule:restore(save), rule:sim "0"
      fresh:step()
      restored:step()
      assert.same({ "532", "532", "110" }, { sim:text(), restored:text(), fresh:text() })
    end)

    it("locals that are found only under keys that are tables", function()
      local hooks =
        "step = function(board) local t = BY[WAYS.all[2]]; t.n = t.n + 1; board:fill(t.n) end"
      local above = [[local WAYS, BY = { all = { {}, {}, {} } }, {}
        for _, way in ipairs(WAYS.all) do BY[way] = { n = 0 } end]]
      local sim = load(hooks, above):sim "0"
      sim:step(2)
      sim = load(hooks, above):restore(sim:save())
      sim:step()
      assert.equal("3", sim:text())
    end)

    it("the hooks of a base apart from the variant's, whatever its local is called", function()
      local _, sim = restored_vars(
        [[if vars.f == rule.step then sim:stop "same" end; vars.f = rule.step]],
        "local rule = moongrid.load 'puyo'"
      )
      sim:step()
      assert.equal("same", sim.outcome)
    end)

    it("a game that a hook saves and restores to look ahead", function()
      local rule = load(
        [[step = function(board)
          local game = inner:restore(inner:sim(board):save())
          game:play "left"
          board:assign(game.board:flipped "horizontal")
        end]],
        "local inner = moongrid.load '2048'"
      )
      for _, case in ipairs { { "0 2 2", "0 0 4" }, { "0 4 4", "0 0 8" }, { "0 8 8", "0 0 16" } } do
        assert.equal(case[2], select(2, rule:run(case[1], { steps = 3 })):text())
      end
    end)

    it("a game that is over", function()
      local rule = moongrid.load "sokoban"
      local sim = rule:restore(select(2, rule:run("@$.", { moves = "right" })):save())
      assert.same({ true, "won", 1 }, { sim.stopped, sim.outcome, sim.counters.pushes })
      refused("the game is over", sim.play, sim, "left")
    end)

    it("a rule that a program defines, in another program", function()
      local rule = [[local n = 0
        local rule = require("moongrid").rule { step = function(board) n = n + 1; board:add(board:ge(0), n) end }
        ]]
      here:write("a.lua", rule .. "local sim = rule:sim '0'; sim:step(3); io.write(sim:save())")
      here:write(
        "b.lua",
        "\n" .. rule .. "local sim = rule:restore(io.read 'a'); sim:step(); print(sim, n)"
      )
      assert.equal("10\t0\n", (here:output(("%s a.lua | %s b.lua"):format(shell.lua, shell.lua))))
    end)
  end)

  describe("is not made of", function()
    for code, words in pairs {
      ["vars.co = coroutine.create(print)"] = "sim.vars.co holds a coroutine",
      ["vars.words = ('a b'):gmatch '%a'"] = "sim.vars.words holds an iterator",
      ["vars.a = { { f = function() return board end } }"] = "sim.vars.a[1].f holds a function that was made",
      ["held = function() return board end"] = "the local held holds a function that was made",
      ["vars.twin = sim:clone()"] = "sim.vars.twin holds another sim",
    } do
      it(code, function()
        local sim = load(
          "step = function(board, sim) local vars = sim.vars; " .. code .. " end",
          "local held"
        ):sim "1"
        sim:step()
        refused(words, sim.save, sim)
      end)
    end

    it("a sim in its own hook", function()
      local sim = load("step = function(_, sim) sim:save() end"):sim "1"
      refused("cannot be saved from inside its own hook", sim.step, sim)
    end)
  end)

  describe("is refused if it is", function()
    local rule = moongrid.load "spec/sim/save/version_1/everything.lua"
    local save = shell.read "spec/sim/save/version_1/everything.save"

    it("cut short anywhere", function()
      for length = 0, #save - 2 do
        refused("the save is cut short", rule.restore, rule, save:sub(1, length))
      end
    end)

    it("changed anywhere", function()
      for at = 1, #save - 1 do
        local byte = string.char(save:byte(at) ~ 1)
        refused("save", rule.restore, rule, save:sub(1, at - 1) .. byte .. save:sub(at + 1))
      end
    end)

    it("later, or no save", function()
      refused("of version 2, from a later Moongrid", rule.restore, rule, "moongrid save 2\nx")
      refused("this is not a save", rule.restore, rule, "return os.exit()")
      refused("expected the text of a save, got nil", rule.restore, rule)
      refused("more text follows", rule.restore, rule, save .. save)
    end)

    it("forged", function()
      for _, case in ipairs {
        { " phase %d", " phase 4", "'phase' is missing or out of range" },
        { " turn_steps %d", " turn_steps 2", "'turn_steps' is missing or out of range" },
        { "math.max", "os.exit", "cannot read 'builtin" },
        { "(grid @2) %d+ %d+", "%1 30000 30000", "cannot read 'grid @2" },
        { " vars @%d+", " vars @999", "there is no object '@999'" },
        { "$", "table @98 0 @98\n __gc @98\n", "cannot read 'table @98" },
        { "$", "local @98 calm\ntable @98 0 nil\n", "cannot read 'table @98" },
        { "$", 'local @98 "rule.nothing"\n', "no local 'rule.nothing'" },
        { "$", "cheats\n", "the block 'cheats' is unknown" },
      } do
        refused(case[3], rule.restore, rule, forged(save, case[1], case[2]))
      end
    end)

    it("but not for its line ends", function()
      local changed = "\xEF\xBB\xBF" .. save:gsub("\n", "\r\n") .. "\r\n"
      assert.equal(rule:restore(save):save(), rule:restore(changed):save())
      assert.equal(rule:restore(save):save(), rule:restore(save:sub(1, -2)):save())
    end)
  end)

  it("calls none of the rule's functions as it is made or restored", function()
    local rule = load(
      [[setup = function(_, sim) rawset(setmetatable(sim.vars, TRAP), 1, setmetatable({}, TRAP)) end,
      step = print]],
      [[local TRAP = {}
      for _, name in ipairs { "index", "newindex", "pairs", "len", "eq", "lt", "tostring", "concat" } do
        TRAP["__" .. name] = function() error(name) end
      end]]
    )
    local save = rule:sim("1"):save()
    assert.equal(save, rule:restore(save):save())
  end)

  describe("of a rule that has since changed", function()
    local HOOKS =
      [[symbols = ".AB", counters = { "a", "b" }, layers = { "ice" }, params = { rate = 1 },
      vars = { lives = 3 },
      step = function(board, sim)
        calls = calls + STEP; sim:count("b", calls * sim.params.rate); sim.vars.way = WAYS[1]
      end]]
    local ABOVE = "local calls, STEP, WAYS = 0, 1, { { 0, 1 }, { 1, 0 } }"

    local function restore_in(pattern, replacement, name)
      local sim = load(HOOKS, ABOVE):sim "AB"
      sim:step()
      local source, count = here:read("r.lua"):gsub(pattern, replacement)
      assert.is_true(count > 0)
      here:write(name or "r.lua", source)
      return moongrid.load(here.path .. "/" .. (name or "r.lua")):restore(sim:save())
    end

    for what, change in pairs {
      ["its folder and its comments"] = { "^", "-- new\n", "moved/r.lua" },
      ["only its name"] = { "^", "\n", "renamed.lua" },
      ["its code"] = { "calls = calls %+ STEP", "local function f() calls = calls + 1 end f()" },
      ["the order of its counters"] = { '"a", "b"', '"b", "a"' },
      ["a default, and gained a parameter"] = { "rate = 1", "rate = 5, more = 2" },
      ["a first var"] = { "lives = 3", "lives = 5" },
      ["by gaining a symbol"] = { "%.AB", ".ABC" },
    } do
      it(what .. " goes on", function()
        local sim = errors.quietly(restore_in, table.unpack(change))
        sim:step()
        assert.same({ 3, 3, "AB" }, { sim.counters.b, sim.vars.lives, sim:text() })
      end)
    end

    for words, change in pairs {
      ["it is of 'r', and this is 'other'"] = { "%+ STEP", "- STEP", "other.lua" },
      ["the symbol 'A' was 1, and here it is 2"] = { "%.AB", ".BA" },
      ["it has the counter 'a', which this rule lacks"] = { '"a", ', "" },
      ["it lacks the layer 'mud'"] = { '"ice"', '"ice", "mud"' },
      ["it lacks the declared var 'keys'"] = { "lives = 3", "lives = 3, keys = 0" },
      ["the var 'lives' was number, and here it is table"] = { "lives = 3", "lives = { 3 }" },
      ["the setting 'phases' was 1, and here it is 2"] = { "symbols", "phases = 2, symbols" },
      ["unknown parameter 'rate'"] = { "rate", "pace" },
      ["it lacks the local 'count'"] = { "calls", "count" },
      ["it lacks the local 'STEP2'"] = { "STEP(.*)STEP", "STEP2%1STEP2; STEP2 = 2" },
      ["never assigns to a local 'calls'"] = { "calls = calls %+ STEP;", "" },
      ["the local 'WAYS' began with another value"] = { "({ 0, 1 }), ({ 1, 0 })", "%2, %1" },
    } do
      it("is refused: " .. words, function() refused(words, restore_in, table.unpack(change)) end)
    end

    it("gets a note if it goes on", function()
      here:rule "step = function(board) board:fill(1) end"
      local lua = shell.lua .. [[ -e 'rule = require("moongrid").load "r.lua"' -e ]]
      local save = here:output(lua .. "'print(rule:sim({ { 0 } }):save())'")
      local restore = lua .. [['rule:restore(io.read "a")']]
      assert.equal("", (select(2, here:output(restore, save))))
      here:rule "step = function(board) board:fill(2) end"
      assert.matches("r.lua has changed since", (select(2, here:output(restore, save))))
    end)

    it("is refused by a variant, and by another rule of the same program", function()
      local save = moongrid.load("2048"):sim("2 2"):save()
      local variant = moongrid.rule { extends = "2048", params = { spawn = true } }
      refused("it is of '2048', and this is a rule that a program", variant.restore, variant, save)
      local a = moongrid.rule { step = function(board) board:fill(1) end }
      local b = moongrid.rule { step = function(board) board:fill(2) end }
      refused("belongs to another rule", b.restore, b, a:sim("0"):save())
    end)
  end)
end)
