-- One trial: several sims of a random rule are driven in a random order, each beside its model.
local Model = require "spec.sim.random_rules.model"
local moongrid = require "moongrid"
local objects = require "spec.sim.random_rules.objects"
local shell = require "spec.support.shell"
local source = require "spec.sim.random_rules.source"

local ACTIONS_IN_A_TRIAL, MOST_SIMS = 16, 4

local Trial = {}
Trial.__index = Trial

local function pick(list) return list[math.random(#list)] end

local function expect(what, expected, actual)
  if expected == actual then return end
  error(("%s: the model has\n%s\nand the engine\n%s"):format(what, expected, actual), 0)
end

function Trial:log(pair, format, ...)
  table.insert(self.lines, ("sim %d: " .. format):format(pair.number, ...))
end

function Trial:tally(event) self.totals[event] = (self.totals[event] or 0) + 1 end

function Trial:add(sim, model)
  self.made = self.made + 1
  local pair = { sim = sim, model = model, number = self.made }
  self.pairs[#self.pairs < MOST_SIMS and #self.pairs + 1 or math.random(MOST_SIMS)] = pair
  return pair
end

-- ---- Comparing ----

function Trial:compare(pair)
  local sim, model = pair.sim, pair.model
  self:log(pair, "compare")
  expect("steps", model.tick, sim.steps)
  expect("last_change", model.last_change, sim.last_change)
  expect("turns", model.turns, sim.turns)
  expect("outcome", model.outcome, sim.outcome)
  expect("phase", model.shown_phase, sim.phase)
  expect("the board", model.board:to_text(), sim.board:to_text())
  expect("the layer", model.marks:to_text(), sim.layers.marks:to_text())
  for name, count in pairs(model.counters) do
    expect(name, count, sim.counters[name])
  end
  if math.random(2) == 1 then return end
  self:log(pair, "read the vars and the digest")
  expect("the vars", objects.spell { model.vars }, objects.spell { sim.vars })
  expect("the digest", model:digest(), sim:output "digest")
end

-- Checks how the engine's call ended. After an endless run the model is brought to the same step.
function Trial:expect_ending(pair, action, failure, ok, message)
  self:tally(failure and failure.kind or action.kind)
  if not failure then return expect("the error", nil, not ok and message or nil) end
  local wanted = failure.kind == "illegal" and "is illegal"
    or ("cycle of period %d at step %d%%f[%%D]"):format(failure.period, failure.start)
  if ok or not message:find(wanted) then expect("the error", wanted, message) end
  if failure.kind == "endless" then
    pair.model:perform { kind = action.kind, move = action.move, last_tick = pair.sim.steps }
  end
end

-- The engine is spared a run that the model cannot see the end of.
function Trial:perform(pair, action, argument)
  local failure = pair.model:perform(action)
  if failure and failure.kind == "unknown" then return end
  self:log(pair, "%s(%s)", action.kind, argument or "")
  self:expect_ending(pair, action, failure, pcall(pair.sim[action.kind], pair.sim, argument))
end

-- ---- What can be done ----

function Trial:new_case(moves)
  local options = { seed = math.random(3), skip = math.random(3) > 1, moves = moves, params = {} }
  if math.random(3) == 1 then
    for name, make in pairs(self.rule.overrides) do
      options.params[name] = make()
    end
  end
  local board = moongrid.grid(3, pick { 4, 4, 70 })
  board:set(1, 2, math.random(0, 4))
  return { rule = self.rule, board = board, options = options }
end

function Trial:open(case, model)
  local which = math.random(#self.loaded)
  local pair = self:add(self.loaded[which]:sim(case.board, case.options), model)
  local cols, x, options = case.board:cols(), case.board:get(1, 2), objects.spell { case.options }
  self:log(pair, "of rule %d, with %d columns, x = %d and %s", which, cols, x, options)
  return pair
end

function Trial:start()
  local case = self:new_case()
  self:open(case, Model.new(case))
end

function Trial:run_moves()
  local moves = {}
  for i = 1, math.random(2, 5) do
    moves[i] = pick { 0, 1, 1, 2, 2, 3, 3 }
  end
  local case = self:new_case(moves)
  local model, action, failure = Model.new(case), nil, nil
  for _, move in ipairs(moves) do
    if failure or model.outcome then break end
    action = { kind = "play", move = move }
    failure = model:perform(action)
  end
  if failure and failure.kind == "unknown" then return end
  if failure and failure.kind == "illegal" and model.turns > 0 then self:tally "illegal_in_list" end
  local pair = self:open(case, model)
  self:log(pair, "run()")
  self:expect_ending(pair, action, failure, pcall(pair.sim.run, pair.sim))
  self:compare(pair)
end

function Trial:step(pair)
  local count = pick { 1, 1, 2, 5, 20, 40, 90 }
  self:perform(pair, { kind = "step", count = count }, count)
end

function Trial:settle(pair) self:perform(pair, { kind = "settle" }) end

function Trial:play(pair)
  local move = pick { 0, 0, 1, 2, 3, 7 }
  self:perform(pair, { kind = "play", move = move }, move)
end

function Trial:list_moves(pair)
  if pair.model.rule.moves then self:perform(pair, { kind = "moves" }) end
end

function Trial:clone(pair)
  local seed = math.random(3) == 1 and math.random(3) or nil
  local twin = self:add(pair.sim:clone(seed), pair.model:clone(seed))
  self:log(twin, "a clone of sim %d, with the seed %s", pair.number, seed)
  self:tally "clone"
end

-- The sim is restored by the rule as loaded afresh, which shares no object with the one that saved it.
function Trial:save(pair)
  local ok, save = pcall(pair.sim.save, pair.sim)
  if not ok and save:find "holds a function that was made after the rule loaded" then
    return self:tally "unsaved"
  end
  assert(ok, save)
  local rule = math.random(2) == 1 and moongrid.load(self.path) or self.loaded[1]
  local twin = self:add(rule:restore(save), pair.model:clone())
  self:log(twin, "restored from sim %d", pair.number)
  self:tally "save"
end

function Trial:view(pair)
  self:log(pair, "view")
  expect("the view", pair.model:view():to_text(), pair.sim:output("board"):to_text())
  self:tally "view"
end

-- The program runs every case of a file in one sim, and looks for the start of each cycle.
function Trial:run_program(folder)
  local count, seed, boards, expected = pick { 3, 25, 70 }, math.random(3), {}, {}
  for i = 1, 2 do
    local case = self:new_case()
    case.options = { seed = seed }
    local model = Model.new(case)
    model:perform { kind = "step", count = count }
    boards[i] = ("3 %d\n%s"):format(case.board:cols(), case.board:to_text())
    expected[i] =
      table.concat({ model:digest(), model.counters.score, model.last_change, model.tick }, " ")
  end
  local command = ("printf %%s %s | %s run %s --json --seed %d --steps %d %s"):format(
    shell.quoted(table.concat(boards, "\n")),
    shell.quoted(shell.build .. "/moongrid"),
    shell.quoted(folder .. "/rule.lua"),
    seed,
    count,
    pick { "", "", "--no-skip" }
  )
  table.insert(self.lines, command)
  local pipe <close> = assert(io.popen(command))
  for _, line in ipairs(expected) do
    local json = pipe:read "l" or ""
    local found = { json:match '"answer":(%d+).*"score":(%d+).*"last_change":(%d+).*"steps":(%d+)' }
    expect("the answer, score, last_change and steps", line, table.concat(found, " "))
  end
  self:tally "program"
end

local CHOICES = {
  Trial.start,
  Trial.run_moves,
  Trial.step,
  Trial.step,
  Trial.step,
  Trial.settle,
  Trial.play,
  Trial.play,
  Trial.list_moves,
  Trial.clone,
  Trial.clone,
  Trial.save,
  Trial.save,
  Trial.view,
  Trial.compare,
  Trial.compare,
}

-- A variant that the program makes has no locals but those of its base.
function Trial:play_out(folder)
  for name, text in pairs(self.rule.files) do
    local file <close> = assert(io.open(folder .. "/" .. name, "w"))
    assert(file:write(text))
  end
  self.path = folder .. "/rule.lua"
  self.loaded = { moongrid.load(self.path) }
  if math.random(5) == 1 then self.loaded[2] = moongrid.rule { extends = self.loaded[1] } end
  self:start()
  for _ = 1, ACTIONS_IN_A_TRIAL do
    pick(CHOICES)(self, pick(self.pairs))
  end
  for _, pair in ipairs(self.pairs) do
    self:compare(pair)
  end
  if math.random(3) == 1 then self:run_program(folder) end
end

---Gives nothing if the engine and the model agree, and otherwise all that is needed to see why not.
---@param seed integer
---@param folder string for the rule's files
---@param totals table<string, integer> counts what the trial did
---@return string?
return function(seed, folder, totals)
  math.randomseed(seed)
  local rule = source.random_rule(seed)
  local self =
    setmetatable({ rule = rule, totals = totals, pairs = {}, lines = {}, made = 0 }, Trial)
  local ok, problem = pcall(self.play_out, self, folder)
  if ok then return nil end
  local files = (rule.files["base.lua"] or "") .. rule.files["rule.lua"]
  return ("seed %d: %s\n\n%s\n\n%s"):format(seed, problem, table.concat(self.lines, "\n"), files)
end
