-- The runner: the inside of a sim. It starts cases, calls hooks, and makes moves and steps, all at
-- once or one at a time. Every command, the module and the C API go through it.
--
-- One runner can run case after case, which is how a file of many small boards stays cheap. Its
-- fields belong to src/sim; everything else uses its methods, or the sim that scripts see.
local copies = require "sim.state.copies"
local core = require "core"
local errors = require "script.runtime.errors"
local hooks = require "sim.hooks"
local locals = require "sim.state.locals"
local misspelt_vars = require "sim.misspelt_vars"
local programs = require "sim.compiler.programs"
local running = require "sim.running"
local sim_object = require "sim.sim_object"
local steppers = require "sim.steppers"
local values = require "sim.values"

---A field that is not in use is false, since reading a missing one costs a look in the metatable.
---@class Runner: LocalsHolder
---@field rule Definition
---@field options Options
---@field seed integer
---@field is_asked boolean the options give steps or moves
---@field asked_steps integer|false
---@field wrap moongrid.Wrap
---@field has_setup boolean
---@field settles_first boolean
---@field has_fixed_turns boolean the rule has `steps_per_turn`
---@field state core.State
---@field stepper core.Stepper|false
---@field object moongrid.Sim
---@field fields table what the sim shows
---@field parts table<any, true> the sim, its layers and its proxies, which records do not look into
---@field board moongrid.Grid
---@field layers table<string, moongrid.Grid>
---@field vars table|false until they are used
---@field vars_check table|false closing it notes any misspelt var
---@field params table<string, any> in effect
---@field overrides table<string, any>|false of the rule's parameters
---@field own_params? table<string, any> this sim's copies of the overrides that are objects
---@field needs_values boolean the next case has vars, parameters or moves to set, even if it gives none
---@field locals Locals|false those that it must own while its hooks run
---@field locals_record? core.Record
---@field moves moongrid.Move[]|false
---@field found_cycle Cycle|false
---@field known_moves? table the latest that were listed, for as long as the state is the same
---@field is_playing? boolean `advance` makes the case's moves
---@field undo core.Snapshot|false from before the latest move, or an earlier one if `keeps_undo`
---@field keeps_undo boolean playing the case's moves leads from `undo` to the present
---@field mark core.Snapshot|false from before the latest call that a program made to run the sim
---@field marked_method? string the runner's method for that call
---@field marked_argument? any
---@field spare? core.Snapshot for cloning
---@field on_report? fun(event: string, ...: any) hears all that the stepper reports
---@field has_reported boolean a note has been given on skipping or settling
local Runner = {}
Runner.__index = Runner

---Whether a runner that has finished its work may serve for the next piece.
Runner.MAY_REUSE = not core.is_disabled "reuse"

local rawget = rawget
local NONE = {}

-- ---- Making one ----

---@param self Runner
---@param definition Definition
---@param owned? Locals
local function take_rule(self, definition, owned)
  self.rule, self.stepper, self.locals_record = definition, false, nil
  self.locals = owned and not owned.is_constant and owned or false
  if not definition.locals.is_constant then values.track(self) end
  values.apply_params(self)
end

---@param definition Definition
---@param options Options
---@param owned? Locals
---@return Runner
local function new_runner(definition, options, owned)
  local board = core.grid(1, 1)
  local self = setmetatable({
    options = options,
    seed = 0,
    is_asked = false,
    asked_steps = false,
    wrap = definition.fields.wrap or false,
    has_setup = definition.fields.setup ~= nil,
    settles_first = definition.fields.settle_first or false,
    has_fixed_turns = definition.fields.steps_per_turn and true or false,
    fields = { phase = 1 },
    parts = { [board] = true },
    board = board,
    layers = {},
    params = {},
    overrides = false,
    needs_values = true,
    rule = definition,
    state = false,
    object = false,
    stepper = false,
    vars = false,
    vars_check = false,
    locals = false,
    moves = false,
    undo = false,
    mark = false,
    keeps_undo = false,
    found_cycle = false,
    has_reported = false,
  }, Runner)
  local grids = { board }
  for i, name in ipairs(definition.layers) do
    grids[i + 1] = core.grid(1, 1)
    self.layers[name], self.parts[grids[i + 1]] = grids[i + 1], true
  end
  local rule = definition.fields
  self.state = core.state(
    grids,
    self.fields,
    rule.phases or 1,
    #rule.counters,
    rule.steps_per_turn,
    definition.chars,
    definition.alphabet and definition.alphabet.packed_meanings
  )
  self.object, self.vars_check = sim_object.new(self), misspelt_vars.check_on_close(self)
  take_rule(self, definition, owned)
  self:set_options(options)
  return self
end

---@param definition Definition
---@param options Options
---@return Runner
function Runner.new(definition, options)
  return new_runner(definition, options, definition.isolated_locals)
end

---@return moongrid.Sim
function Runner:sim() return self.object end

---@return Definition
function Runner:definition() return self.rule end

---@return table<string, moongrid.Grid> layers besides the board
function Runner:named_layers() return self.layers end

---@param name string
---@return integer
function Runner:counter(name) return self.state:counter(self.rule.counters[name]) end

---@return string?
function Runner:outcome() return rawget(self.fields, "outcome") end

---Whether a turn in pieces has steps to come.
---@return boolean
function Runner:is_in_turn() return self.state:in_turn() end

---Whether all of its state is in C: it has no vars, and no locals that can change.
---@return boolean
function Runner:holds_only_layers() return not (self.vars or self.locals) end

---For the cases to come, which then run exactly as they would in a new runner.
---@param options Options
function Runner:set_options(options)
  local old = self.options
  if options.skip ~= old.skip or options.compile ~= old.compile then self.stepper = false end
  self.options, self.seed, self.asked_steps = options, options.seed or 0, options.steps or false
  self.is_asked, self.needs_values = (options.steps or options.moves) ~= nil, true
  self.has_reported = false
end

---@param seed integer of the cases to come
function Runner:set_seed(seed) self.seed = seed end

---@param seed integer of the random draws to come in this case
function Runner:reseed(seed) self.state:reseed(seed) end

-- ---- The state ----

---@param snapshot core.Snapshot
function Runner:restore(snapshot) self.state:restore(snapshot) end

---Calls a function, and then takes back whatever it did to the state.
---@param body function
---@param ... any
---@return any
function Runner:aside(body, ...)
  local _ <close> = self:enter()
  local before = self.state:capture()
  local ok, result = pcall(body, ...)
  self:restore(before)
  before:discard()
  if not ok then error(result, 0) end
  return result
end

---A string that is equal exactly when the state is, apart from counters and the clock.
---@return string
function Runner:key()
  local _ <close> = self:enter()
  if not self:holds_only_layers() then
    local snapshot, record = self.state:capture()
    snapshot:discard()
    local opaque = record and record.opaque
    if opaque then errors.fail("key: %s, and that cannot be compared", opaque) end
  end
  local outcome = self:outcome()
  return string.pack("s4", outcome and "=" .. outcome or "") .. core.state_key(self.state)
end

---The sim's parts, each with the same part of its twin.
---@param self Runner
---@param twin Runner
---@return table<any, any>
local function counterparts(self, twin)
  local parts = { [self.object] = twin.object, [self.board] = twin.board }
  for name, layer in next, self.layers do
    parts[layer] = twin.layers[name]
  end
  for name, value in next, self.fields do
    if self.parts[value] then parts[value] = twin.object[name] end
  end
  return parts
end

---A clone has its own contents even for locals that the rule shares with the code around it.
---@param seed? integer
---@param purpose? string for an error, if it is not "clone"
---@return Runner
function Runner:clone(seed, purpose)
  local twin = new_runner(self.rule, self.options, self.rule.locals)
  local _ <close> = self:enter()
  local snapshot, record = self.state:capture(self.spare)
  self.spare = snapshot
  if record and record.opaque then
    errors.fail("%s: %s, and that cannot be copied", purpose or "clone", record.opaque)
  end
  self.state:note_clone()
  local initial = self.rule.locals.initial
  local stand_ins = record and record ~= initial and counterparts(self, twin) or nil
  if record and stand_ins then copies.add_stand_ins(stand_ins, record, initial) end
  local _ <close> = stand_ins and record and not record.base and twin:enter()
  twin.state:restore(snapshot, stand_ins)
  snapshot:discard()
  twin.overrides, twin.moves, twin.known_moves = self.overrides, self.moves, self.known_moves
  if stand_ins and self.vars then
    values.track(twin, stand_ins[self.vars], stand_ins[self.own_params])
  end
  if self.overrides then values.apply_params(twin) end
  if seed then twin.state:reseed(seed) end
  return twin
end

-- ---- Starting a case ----

---Forgets the previous case. A coroutine or an iterator in a local cannot be put back as it was, so a
---rule that has one is loaded again.
function Runner:reset()
  local owned, had_changed = self.locals, false
  if owned and owned.was_used and owned.initial.opaque then
    local fresh = self.rule.reload()
    take_rule(self, fresh, fresh.isolated_locals)
  end
  if self.locals then had_changed = locals.reset(self.locals, self) end
  if had_changed then self.locals_record = nil end
  if had_changed or self.vars then values.track(self) end
end

---@param self Runner
---@param extras CaseExtras
local function take_values(self, extras)
  values.take(self, extras)
  if extras.vars then misspelt_vars.check(self) end
  self.known_moves = nil -- they were listed with other parameters
  if self.stepper then self.stepper:use(programs.find(self)) end
end

---Readies the sim for a hook that makes a case, such as `generate`.
---@param seed integer
function Runner:prepare(seed)
  self:reset()
  if self.needs_values then take_values(self, NONE) end
  self.state:restart(seed)
end

---@param self Runner
---@param given table<string, moongrid.Grid>
local function take_layers(self, given)
  for name, layer in pairs(given) do
    self.object.layers[name]:assign(layer)
  end
end

---@param self Runner
---@param extras CaseExtras
local function take_extras(self, extras)
  if extras.layers then self:call("read", take_layers, self, extras.layers) end
  if self.needs_values or extras.params or extras.vars then take_values(self, extras) end
  self.moves = self.options.moves or not self.is_asked and extras.moves or false
  if self.moves and self.state:steps_left() then
    errors.refuse "the input gives both steps and moves, but a turn takes its own steps"
  end
  -- The next case must undo whatever this one has changed.
  self.needs_values = self.needs_values or self.moves ~= false
end

---Settles a case that has just started, and leaves its counters and its clock as they were.
function Runner:settle_first() self:perform "settle_first" end

---Starts a case. The sim's own options, if they give steps or moves, replace the case's.
---@param board moongrid.Grid
---@param steps? integer
---@param extras? CaseExtras
function Runner:start(board, steps, extras)
  if (self.locals or self.vars) and not (extras and extras.follows_reset) then self:reset() end
  self.state:restart(self.seed, board, self.wrap, not self.is_asked and steps or self.asked_steps)
  if extras or self.needs_values then take_extras(self, extras or NONE) end
  if self.has_setup then self:perform "setup" end
  if self.settles_first then self:settle_first() end
end

---What C needs to start the cases to come, as `start` would with no extras. Gives nil if they need
---more than that. A case must have been started already.
---@return core.CasePlan?
function Runner:plan_cases()
  if self.needs_values or self.settles_first or not self.rule.fields.step then return nil end
  if self.has_fixed_turns and not self.asked_steps then return nil end -- C would settle them
  return { seed = self.seed, wrap = self.wrap, steps = self.asked_steps }
end

---@class Remarks
---@field hooks table<string, core.CompilerNotes> by the hook's name
---@field readings table<string, string> where a step last read the clock or a counter

---Call this before the first case. What it gives fills with the reasons why hooks are not compiled.
---@param on_report fun(event: string, ...: any) hears all that the stepper reports
---@return Remarks
function Runner:take_remarks(on_report)
  local remarks = { hooks = {}, readings = {} }
  self.rule.compiler_notes, self.on_report = remarks.hooks, on_report
  self.state:note_readings(remarks.readings)
  return remarks
end

---@return boolean
function Runner:has_step_count() return self.state:steps_left() ~= nil end

-- ---- Calling hooks, and running ----

Runner.enter = hooks.enter
Runner.call = hooks.call

---Calls one of the stepper's tasks (core.Stepper), with the sim's locals in place.
---@param task string|function its name, or a function of the core that takes a stepper
---@param ... any
---@return any ...
function Runner:perform(task, ...)
  -- A function of the core plays whole games. The named tasks are parts of a run, which checks once.
  local _ <close> = self.vars and type(task) == "function" and self.vars_check
  local _ <close> = self.locals and self:enter()
  local stepper = self.stepper or steppers.new(self)
  return hooks.results_of_task(self, (stepper[task] or task)(stepper, ...))
end

Runner.run = running.run
Runner.step = running.step
Runner.play = running.play
Runner.begin_turn = running.begin_turn
Runner.advance_turn = running.advance_turn
Runner.begin = running.begin
Runner.advance = running.advance
Runner.cycle = running.cycle
Runner.unplayed_note = running.unplayed_note
Runner.play_unplayed = running.play_unplayed

return Runner
