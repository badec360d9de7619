-- MOONGRID_RANDOM_RULES asks for more rules than the usual few, in each test.
local compilable_rule = require "spec.support.compilable_rule"
local compiled = require "spec.support.compiled"
local model = require "spec.support.model"
local moongrid = require "moongrid"
local shell = require "spec.support.shell"

local errors = debug.getregistry()["moongrid.require"] "script.runtime.errors"

local COUNT = tonumber(os.getenv "MOONGRID_RANDOM_RULES") or shell.sanitized and 20 or 80
local HOOKS = { "setup", "step", "move", "moves", "try", "answer" }
local PARAMS = { {}, {}, { n = 2 }, { n = 3, flag = true } }

-- Either side of 64 and of 128 cells.
local SIZES =
  { { 1, 5 }, { 4, 4 }, { 8, 8 }, { 5, 13 }, { 13, 5 }, { 8, 16 }, { 3, 43 }, { 9, 70 } }

local function some_sizes() return { model.pick(SIZES), model.pick(SIZES), model.pick(SIZES) } end

-- ---- From Lua ----

local function random_case(sizes, params, is_game)
  local case = { board = compiled.board(model.pick(sizes), 0, 3), choices = {} }
  case.options = { seed = math.random(1000), skip = math.random(4) > 1 }
  case.options.params = { n = params.n, flag = params.flag, game = is_game or nil }
  for i = 1, 4 do
    case.choices[i] = math.random(1000)
  end
  return case
end

local function take_turn(sim, choice)
  local legal = sim:moves()
  sim:play(choice % 8 > 0 and legal[choice % math.max(#legal, 1) + 1] or "up")
  return compiled.spell_moves(legal)
end

local function take_steps(sim, choice) sim:step(choice % 16 == 0 and 40 or choice % 3 + 1) end

-- Goes on after an error, since that must leave the same state too.
local function transcript(rule, case, compile)
  case.options.compile = compile
  local lines = {}
  errors.redirect(function(note) table.insert(lines, note) end)
  local started, sim = pcall(rule.sim, rule, case.board, case.options)
  if not started then return sim end
  for _, choice in ipairs(case.choices) do
    local _, said = pcall(case.options.params.game and take_turn or take_steps, sim, choice)
    table.insert(lines, tostring(said))
    table.insert(lines, compiled.state(sim, { "marks", "fuel" }, { "total", "few" }))
    table.insert(lines, tostring(select(2, pcall(sim.answer, sim))))
    if choice % 5 == 0 then sim = sim:clone() end
  end
  return table.concat(lines, "\n")
end

local function add_calls(totals, rule)
  for _, hook in ipairs(HOOKS) do
    local replays, in_lua = compiled.calls(rule, hook)
    totals[hook] = (totals[hook] or 0) + 2 * replays - in_lua
  end
end

local function compare_case(rule, case, label)
  local expected = transcript(rule, case, false)
  assert.equal(expected, transcript(rule, case, true), label)
  return expected
end

-- The last case is no game, and its first cell is 3. Gives its transcript, and those of the later
-- half of the others, by which time the hooks have been compiled.
local function compare_cases(rule, label)
  local sizes, params, all = some_sizes(), { model.pick(PARAMS), model.pick(PARAMS) }, {}
  for i = 1, 60 do
    all[i] = compare_case(rule, random_case(sizes, model.pick(params), i % 2 == 0), label)
  end
  local last = random_case(sizes, model.pick(params), false)
  last.board:set(1, 1, 3)
  return compare_case(rule, last, label), table.concat(all, "\n", 31)
end

-- ---- From the command line ----

local function file_of_cases()
  local sizes, cases = some_sizes(), {}
  for i = 1, 120 do
    local size = sizes[i // 7 % 3 + 1]
    cases[i] = ("%d %d\n%s\n"):format(size[1], size[2], compiled.board(size, 0, 3):to_text())
  end
  return table.concat(cases)
end

local FLAGS = {
  "--steps 6",
  "--steps 6 --print board",
  "--steps 50 --print total",
  "--steps 9 --no-skip --set n=2 --print board --print marks --print total --print last_change",
  "--set game=true --print board",
}

describe("a random rule gives the same compiled as in Lua", function()
  local here = shell.scratch(before_each, after_each)

  teardown(function()
    errors.redirect(function(note) io.stderr:write(note, "\n") end)
  end)

  local function write_rule(seed, event)
    math.randomseed(seed)
    local source = compilable_rule(event)
    here:write("r.lua", source)
    return ("seed %d:\n%s"):format(seed, source)
  end

  it("in every hook, errors and their lines included", function()
    local surplus, refusing = {}, 0
    for seed = 1, COUNT do
      local label = write_rule(seed)
      local rule = moongrid.load(here.path .. "/r.lua")
      local _, later_cases = compare_cases(rule, label)
      if later_cases:find "is illegal" then refusing = refusing + 1 end
      add_calls(surplus, rule)
    end
    for _, hook in ipairs(HOOKS) do
      assert.is_true(
        surplus[hook] > 0,
        "under a third of the calls of " .. hook .. " were replayed"
      )
    end
    assert.is_true(refusing > 0, "no rule refused a move")
  end)

  -- The grammar has these too, but so seldom that all the rules above may miss one.
  for sign, event in pairs {
    ["r%.lua:%d+: late"] = 'error "late"',
    ["overflow"] = "board:add(board:eq(3), 2147483645)",
    ["outcome won"] = 'sim:stop "won"; return',
  } do
    it("when a step comes to " .. event, function()
      for seed = 1, COUNT // 20 + 1 do
        local label = write_rule(seed, event)
        local last_case = compare_cases(moongrid.load(here.path .. "/r.lua"), label)
        assert.truthy(last_case:find(sign), label)
      end
    end)
  end

  it("over a file of cases of several sizes, with each short cut on and off", function()
    local replayed = 0
    for seed = 1, COUNT do
      local label = write_rule(-seed)
      here:write("cases.txt", file_of_cases())
      local command = "moongrid run r.lua cases.txt --seed 5 " .. model.pick(FLAGS)
      local expected = { here:run(command .. " --no-compile") }
      local disabled = model.pick { "compile", "reuse", "small", "compile,reuse,small,plain" }
      for _, way in ipairs { command, ("MOONGRID_DISABLE=%s %s"):format(disabled, command) } do
        assert.same(expected, { here:run(way) }, way .. ", " .. label)
      end
      local _, out, err = here:run(command .. " --explain")
      assert.equal(expected[2], out, "--explain, " .. label)
      local in_lua, calls = err:match "step: [%a ]+, in %d+ paths?; (%d+) of (%d+) calls"
      if in_lua and 2 * in_lua < tonumber(calls) then replayed = replayed + 1 end
    end
    assert.is_true(replayed > COUNT / 3, "too few rules were replayed to show anything")
  end)

  it("in sweeps, with either player", function()
    local finished = 0
    for seed = 1, COUNT do
      local label, size = write_rule(1000000 + seed), model.pick(SIZES)
      local command = ("moongrid sweep r.lua --size %dx%d --player %s "):format(
        size[1],
        size[2],
        model.pick { "random", "greedy" }
      ) .. "--set game=true --set n=1,2 --runs 8 --budget 4 --format jsonl -j 1"
      local expected = { here:run(command .. " --no-compile") }
      assert.same(expected, { here:run(command) }, command .. ", " .. label)
      if expected[1] == 0 then finished = finished + 1 end
    end
    assert.is_true(finished > COUNT / 8, "too few sweeps ran to their end to show anything")
  end)
end)
