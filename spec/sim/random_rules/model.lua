-- A sim in plain Lua, which takes only grids and a list of draws from the engine. Each has its own
-- freshly loaded copy of the rule, and never saves or restores anything: to clone it, or to take
-- something back, is to load the rule again and replay its history.
local moongrid = require "moongrid"
local objects = require "spec.sim.random_rules.objects"

local Model = {}
Model.__index = Model

-- A run that has neither settled nor repeated by then may never do either.
local PATIENCE = 130

-- ---- Draws ----

local dice = moongrid.rule {
  params = { count = 0 },
  answer = function(_, sim)
    local draws = {}
    for i = 1, sim.params.count do
      draws[i] = math.random(4)
    end
    return draws
  end,
}

local draws_by_seed = {}

local function draw(seed, place)
  if not (draws_by_seed[seed] or {})[place] then
    draws_by_seed[seed] = dice:sim("0", { seed = seed, params = { count = 2 * place } }):answer()
  end
  return draws_by_seed[seed][place]
end

-- ---- Loading ----

local function merged(first, second)
  local all = {}
  for _, t in ipairs { first or {}, second or {} } do
    for key, value in pairs(t) do
      all[key] = value
    end
  end
  return all
end

local function find_locals(self, fields)
  local roots = merged(fields)
  roots.vars = {}
  for _, object in ipairs((objects.reach(fields.vars, self.outside))) do
    if type(object) == "function" then table.insert(roots.vars, object) end
  end
  return objects.reach(roots, self.outside)
end

local function load_rule(self)
  local api, declared = { grid = moongrid.grid }, {}
  local globals = setmetatable({ require = function() return api end, math = {} }, { __index = _G })
  self.outside[api] = true
  function globals.math.random()
    self.draws = self.draws + 1
    return draw(self.seed, self.draws)
  end
  function api.load(name) return assert(load(self.case.rule.files[name], name, "t", globals))() end
  function api.rule(given)
    local base = declared[given.extends] or {}
    local fields = merged(base, given)
    fields.extends = nil
    for _, key in ipairs { "vars", "params", "outputs" } do
      fields[key] = merged(base[key], given[key])
    end
    local _, locals = find_locals(self, fields)
    local rule = merged(fields, { vars = objects.copy(fields.vars, locals) })
    declared[rule] = fields
    return rule
  end
  return declared[api.load "rule.lua"]
end

-- ---- The sim that hooks see ----

local Interruption = {}

local function new_sim(self)
  local sim = { layers = { marks = self.marks }, vars = self.vars, params = self.params }
  sim.counters = setmetatable({}, {
    __index = function(_, name)
      self.counters_read[name] = true
      return self.counters[name]
    end,
  })
  function sim.count(_, name, amount) self.counters[name] = self.counters[name] + (amount or 1) end
  function sim.stop(_, outcome) self.outcome = self.outcome or outcome end
  function sim.step(_, count) self:perform { kind = "step", count = count } end
  function sim.play(_, move) assert(not self:perform { kind = "play", move = move }) end
  function sim.output() return self:digest() end
  function sim.clone(_, seed)
    self.clones, self.cloned_at = self.clones + 1, self.tick
    if self.clones == self.action.last_clone then error(Interruption) end
    return self:clone(seed, merged(self.action, { last_clone = self.clones })).sim
  end
  return setmetatable(sim, {
    __index = function(_, key)
      if key == "phase" then return self.shown_phase end
      self.clock_read_at = self.tick
      return self[key]
    end,
  })
end

local function start(self, case)
  for key in pairs(self) do
    self[key] = nil
  end
  self.case, self.history, self.changes, self.outside = case, {}, {}, {}
  self.seed, self.draws, self.clones, self.taken = case.options.seed, 0, 0, 0
  self.tick, self.last_change, self.turns, self.phase, self.shown_phase = 0, 0, 0, 1, 1
  self.counters, self.counters_read = { score = 0, laps = 0, age = 0 }, {}
  self.rule = load_rule(self)
  self.locals, self.named = find_locals(self, self.rule)
  self.vars = objects.copy(self.rule.vars, case.rule.is_passive and {} or self.named)
  self.params = merged(self.rule.params, objects.copy(case.options.params, {}))
  self.board, self.marks = case.board:copy(), moongrid.grid(case.board:size())
  self.sim = new_sim(self)
  self.named = merged(self.named, self.outside)
  self.named[self.sim], self.named[self.board], self.named[self.marks] = true, true, true
  self.rule.setup(self.board, self.sim)
  return self
end

---@param case { rule: RandomRule, board: moongrid.Grid, options: table }
function Model.new(case) return start(setmetatable({}, Model), case) end

-- ---- Steps ----

local function spell_visible(self)
  return objects.spell({ self.board, self.marks, self.vars }, self.named)
end

local function spell_state(self)
  local roots = { self.board, self.marks, self.vars, self.params, self.phase, self.draws }
  return objects.spell(table.move(self.locals, 1, #self.locals, #roots + 1, roots), self.named)
end

-- Gives whether the step was a quiet one. A replay is told which steps changed something, since
-- finding out is slow.
local function step(self)
  self.tick, self.shown_phase, self.taken = self.tick + 1, self.phase, self.taken + 1
  local draws, changed = self.draws, self.changes[self.taken]
  local before = changed == nil and (self.visible or spell_visible(self))
  self.visible = nil
  self.rule.step(self.board, self.sim)
  self.phase = self.phase % self.rule.phases + 1
  if before then
    self.visible = spell_visible(self)
    changed = self.visible ~= before
    self.changes[self.taken] = changed
  end
  if changed then self.last_change = self.tick end
  return not changed and draws == self.draws and self.clock_read_at ~= self.tick
end

-- What a step may have learnt that is no part of the state.
local function spell_knowledge(self)
  local known = { clock = self.clock_read_at, clone = self.cloned_at }
  for name in pairs(self.counters_read) do
    known[name] = self.counters[name]
  end
  return objects.spell { known }
end

local function settle(self)
  local first, quiet, states, seen = self.tick, 0, {}, {}
  while quiet < self.rule.phases and not self.outcome do
    if self.tick == self.action.last_tick then error(Interruption) end
    if not self.action.last_tick and self.changes[self.taken + 1] == nil then
      if self.tick - first > PATIENCE then error { kind = "unknown" } end
      states[self.tick] = spell_state(self)
      local key = states[self.tick] .. spell_knowledge(self)
      if seen[key] then
        local period, from = self.tick - seen[key], seen[key]
        while from > first and states[from - 1] == states[from - 1 + period] do
          from = from - 1
        end
        -- A whole round of quiet steps may be under way.
        if quiet < period then error { kind = "endless", period = period, start = from } end
      end
      seen[key] = self.tick
    end
    quiet = step(self) and quiet + 1 or 0
  end
end

-- ---- Actions ----

local function is_listed(self, move)
  for _, listed in ipairs(self.rule.moves(self.board, self.sim)) do
    if listed == move then return true end
  end
end

local ACTIONS = { settle = settle }

function ACTIONS.step(self, action)
  for _ = 1, action.count do
    if not self.outcome then step(self) end
  end
end

function ACTIONS.play(self, action)
  if self.outcome or self.rule.moves and not is_listed(self, action.move) then
    error { kind = "illegal" }
  end
  self.turns, self.phase, self.shown_phase = self.turns + 1, 1, 1
  if self.rule.move(self.board, self.sim, action.move) == false then error { kind = "illegal" } end
  self.visible = nil
  settle(self)
end

function ACTIONS.moves(self)
  if not self.outcome then self.rule.moves(self.board, self.sim) end
end

function ACTIONS.reseed(self, action)
  self.seed, self.draws = action.seed, 0
end

local function replay(self, case, history, changes)
  start(self, case).changes = changes
  for _, action in ipairs(history) do
    assert(not self:perform(action), "the model does not repeat itself")
  end
  for i in pairs(changes) do
    if i > self.taken then changes[i] = nil end
  end
  return self
end

---Does something, and adds it to the history. An action with a `last_tick` or a `last_clone` is cut
---short there. One that fails is taken back, and this then gives why.
---@return { kind: "illegal"|"endless"|"unknown", period: integer?, start: integer? }?
function Model:perform(action)
  self.action, self.visible = action, nil
  local ok, failure = pcall(ACTIONS[action.kind], self, action)
  if ok or failure == Interruption then
    table.insert(self.history, action)
    return nil
  end
  if type(failure) ~= "table" then error(failure, 0) end
  replay(self, self.case, self.history, self.changes)
  return failure
end

---@param seed? integer
---@param unfinished? table the action that is under way
function Model:clone(seed, unfinished)
  local history = merged(self.history, { [#self.history + 1] = unfinished })
  local twin = replay(setmetatable({}, Model), self.case, history, merged(self.changes))
  if seed then twin:perform { kind = "reseed", seed = seed } end
  return twin
end

function Model:digest() return self.rule.outputs.digest(self.board, self.sim) end

function Model:view()
  local twin = self:clone()
  return twin.rule.view(twin.board, twin.sim)
end

return Model
