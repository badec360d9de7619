-- The runner: the inside of a sim. It starts cases, calls hooks, and makes moves and steps, all at
-- once or one at a time. Every command, the module and the C API go through it.
--
-- One runner can run case after case, which is how a file of many small boards stays cheap. Its
-- fields belong to src/sim; everything else uses its methods, or the sim that scripts see.
local copies = require "sim.state.copies"
local core = require "core"
local cycles = require "sim.cycles"
local errors = require "script.runtime.errors"
local locals = require "sim.state.locals"
local moves = require "sim.moves"
local sim_object = require "sim.sim_object"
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
---@field state core.State
---@field stepper core.Stepper|false
---@field object moongrid.Sim
---@field fields table what the sim shows
---@field parts table<any, true> the sim, its layers and its proxies, which records do not look into
---@field board moongrid.Grid
---@field layers table<string, moongrid.Grid>
---@field vars table|false until they are used
---@field params table<string, any> in effect
---@field overrides table<string, any>|false of the rule's parameters
---@field own_params? table<string, any> this sim's copies of the overrides that are objects
---@field needs_values boolean the next case has vars, parameters or moves to set, even if it gives none
---@field locals Locals|false those that it must own while its hooks run
---@field locals_record? core.Record
---@field steps integer|false what the case asks for
---@field moves moongrid.Move[]|false
---@field found_cycle? Cycle
---@field is_playing? boolean `advance` makes the case's moves
---@field undo core.Snapshot|false from before the latest move, or an earlier one if `keeps_undo`
---@field keeps_undo boolean playing the case's moves leads from `undo` to the present
---@field spare? core.Snapshot for cloning
---@field has_reported? boolean a note has been given on skipping or settling
local Runner = {}
Runner.__index = Runner

local locate, rawget = errors.locate, rawget
local NONE = {}
local MAY_REPLAY = not core.is_disabled "replay"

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
    seed = options.seed or 0,
    is_asked = (options.steps or options.moves) ~= nil,
    asked_steps = options.steps or false,
    wrap = definition.fields.wrap or false,
    has_setup = definition.fields.setup ~= nil,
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
    locals = false,
    steps = false,
    moves = false,
    undo = false,
    keeps_undo = false,
  }, Runner)
  local grids = { board }
  for i, name in ipairs(definition.layers) do
    grids[i + 1] = core.grid(1, 1)
    self.layers[name], self.parts[grids[i + 1]] = grids[i + 1], true
  end
  self.state =
    core.state(grids, self.fields, definition.fields.phases or 1, #definition.fields.counters)
  self.object = sim_object.new(self)
  take_rule(self, definition, owned)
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

---@param seed integer of the cases to come
function Runner:set_seed(seed) self.seed = seed end

-- ---- Calling hooks ----

---Puts this sim's contents in the rule's locals, until what this gives is closed.
---@return table|false|nil
function Runner:enter() return self.locals and locals.enter(self.locals, self) end

---Raises what a hook threw, saying where and when.
---@param self Runner
---@param hook string
---@param message string
local function raise(self, hook, message)
  local kind = core.error_kind(message)
  if kind == "input" then error(message, 0) end
  local defined = self.rule.fields[hook] or self.rule.fields.outputs[hook]
  local about = type(defined) == "function" and debug.getinfo(defined, "S")
  local file = about and about.source:match "^@(.*)"
  local place = about and file and file .. ":" .. about.linedefined or self.rule.name
  local when = hook == "step" and "step " .. self.state:clock()
    or hook == "move" and "move " .. self.state:turns()
    or hook
  core.raise(kind, string.format("%s (in %s)", errors.located(message, place), when))
end

---@param self Runner
---@param hook? string
---@param ok boolean
---@param ... any
---@return any ...
local function results(self, hook, ok, ...)
  if ok then return ... end
  return hook and raise(self, hook, (...)) or error((...), 0)
end

---Calls a function as one of the sim's hooks: with its locals, and its generator in force.
---@param hook? string what its errors are said to be in
---@param body function
---@param ... any
---@return any ...
function Runner:call(hook, body, ...)
  local _ <close> = self.locals and self:enter()
  return results(self, hook, self.state:call(locate, body, ...))
end

---Calls `setup` or `move`, which change the board and cannot replace it.
---@param hook "setup"|"move"
---@param ... any
---@return any, any
function Runner:call_verb(hook, ...)
  local result, cause = self:call(hook, self.rule.fields[hook], self.board, self.object, ...)
  if result and core.kind(result) == "grid" and not rawequal(result, self.board) then
    raise(self, hook, hook .. " returned a grid, which changes nothing; write board:assign(grid)")
  end
  return result, cause
end

-- ---- The state ----

---@param snapshot core.Snapshot
function Runner:restore(snapshot)
  if not self.state:restore(snapshot) and self.vars then values.track(self) end
end

---Goes back to where the steps that met a cycle began.
---@return core.Snapshot
---@return core.Record?
function Runner:rewind()
  if not assert(self.stepper):rewind() and self.vars then values.track(self) end
  return self.state:capture()
end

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
---@return Runner
function Runner:clone(seed)
  local _ <close> = self:enter()
  local snapshot, record = self.state:capture(self.spare)
  self.spare = snapshot
  if record and record.opaque then
    errors.fail("clone: %s, and that cannot be copied", record.opaque)
  end
  self.state:note_clone()
  local twin, initial =
    new_runner(self.rule, self.options, self.rule.locals), self.rule.locals.initial
  local stand_ins = record and record ~= initial and counterparts(self, twin) or nil
  if record and stand_ins then copies.add_stand_ins(stand_ins, record, initial) end
  local _ <close> = stand_ins and record and not record.base and twin:enter()
  twin.state:restore(snapshot, stand_ins)
  snapshot:discard()
  twin.overrides, twin.steps, twin.moves = self.overrides, self.steps, self.moves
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

---Readies the sim for a hook that makes a case, such as `generate`.
---@param seed integer
function Runner:prepare(seed)
  self:reset()
  if self.needs_values then values.take(self, NONE) end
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
  if self.needs_values or extras.params or extras.vars then values.take(self, extras) end
  self.moves = self.options.moves or not self.is_asked and extras.moves or false
  if self.moves and self.steps then
    errors.refuse "the input gives both steps and moves, but each turn runs until it settles"
  end
  -- The next case must undo whatever this one has changed.
  self.needs_values = self.needs_values or self.moves ~= false
end

---Starts a case. The sim's own options, if they give steps or moves, replace the case's.
---@param board moongrid.Grid
---@param steps? integer
---@param extras? CaseExtras
function Runner:start(board, steps, extras)
  if (self.locals or self.vars) and not (extras and extras.follows_reset) then self:reset() end
  self.state:restart(self.seed, board, self.wrap)
  self.steps = not self.is_asked and steps or self.asked_steps
  if extras or self.needs_values then take_extras(self, extras or NONE) end
  if self.has_setup then self:call_verb "setup" end
end

-- ---- Steps ----

---Replaying is unsafe where the hooks share their locals with a program, and can call into it.
---@param self Runner
---@return boolean
local function may_replay(self) return MAY_REPLAY and self.rule.locals.is_isolated end

---Gives false for a rule that has no steps to take.
---@param self Runner
---@param count? integer|false
---@return core.Stepper|false
local function new_stepper(self, count)
  local step = self.rule.fields.step
  if not step and count and count > 0 then
    errors.refuse("%s has no 'step' hook; it is played with moves", self.rule.name)
  end
  if not step then return false end
  local may_skip, report = self.options.skip ~= false, cycles.reporter(self)
  self.stepper = core.stepper(
    self.state,
    step,
    self.board,
    self.object,
    locate,
    report,
    may_skip,
    may_replay(self)
  )
  return self.stepper
end

---@param self Runner
---@param message? string what a step threw, or nil if the run would never settle
local function fail_steps(self, message)
  if message then raise(self, "step", message) end
  cycles.refuse_endless(self)
end

---The sim must own its locals already.
---@param self Runner
---@param count? integer|false nothing to settle
local function take_steps(self, count)
  local stepper = self.stepper or new_stepper(self, count)
  if not stepper then return end
  local status, message = stepper:run(count)
  if status == false then fail_steps(self, message) end
end

---The cycle that the latest steps met, if they were observed or could never settle.
---@return Cycle?
function Runner:cycle()
  local stepper = self.stepper
  if not stepper then return self.found_cycle end
  local period, inside = stepper:cycle()
  if not period then return nil end
  local cycle = { period = period, inside = inside }
  cycle.start = cycles.start(self, cycle)
  -- The search has used the stepper. The next steps make another, and until then this cycle stands.
  self.stepper, self.found_cycle = false, cycle
  return cycle
end

-- ---- Moves ----

---@param self Runner
---@param turns integer
local function replay_until(self, turns)
  for turn = self.state:turns() + 1, turns do
    moves.make(self, moves.prepare(self, self.moves[turn]))
    take_steps(self)
  end
end

---Makes a move, or else refuses it and changes nothing. Capturing the objects takes as long as they
---are large, so the case's own moves share one capture, and are replayed from it if need be.
---@param self Runner
---@param given moongrid.Move
---@param is_listed? boolean
---@param is_of_case? boolean
local function make_move(self, given, is_listed, is_of_case)
  local move, turns = moves.prepare(self, given), self.state:turns()
  if not (is_of_case and self.keeps_undo) then
    local snapshot, record = self.state:capture(self.undo or nil)
    self.undo = snapshot
    self.keeps_undo = is_of_case and record and not record.opaque and may_replay(self) or false
  end
  local cause = moves.make(self, move, is_listed)
  if cause then
    self:restore(self.undo)
    errors.quietly(replay_until, self, turns)
    moves.refuse(self, given, cause)
  end
  if not self.keeps_undo then self.undo:discard() end
end

---@param self Runner
---@return boolean moved false if the case has no more moves, or the game is over
local function make_next_move(self)
  local move = not self.state:stopped() and self.moves[self.state:turns() + 1]
  if move then
    make_move(self, move, false, true)
  elseif self.undo then
    self.undo:discard()
  end
  return move and true or false
end

-- ---- Running ----

---@param self Runner
---@return integer
local function steps_left(self) return math.max(self.steps - self.state:clock(), 0) end

---The case's moves that were left when the game ended.
---@return integer
function Runner:unplayed() return self.moves and math.max(#self.moves - self.state:turns(), 0) or 0 end

---@param self Runner
local function play_moves(self)
  local _ <close> = self:enter()
  self.keeps_undo = false
  while make_next_move(self) do
    take_steps(self)
  end
end

---Does what the case asks: plays its moves, or runs to its step count, or runs until it settles.
function Runner:run()
  if self.moves then return play_moves(self) end
  if self.locals then return self:step(self.steps and steps_left(self)) end
  return take_steps(self, self.steps and steps_left(self))
end

---@param count? integer|false nothing to settle
function Runner:step(count)
  local _ <close> = self.locals and self:enter()
  take_steps(self, count)
end

---One turn: the move, and then steps until the sim settles.
---@param move moongrid.Move
---@param is_listed? boolean it is known to be among the legal moves
function Runner:play(move, is_listed)
  local _ <close> = self.locals and self:enter()
  make_move(self, move, is_listed)
  take_steps(self)
end

-- ---- Running a little at a time ----

---@param self Runner
---@param count? integer|false
local function begin_steps(self, count)
  local stepper = self.stepper or new_stepper(self, count)
  if stepper then stepper:begin(count, true) end
end

---Begins what `run` does, for a caller that will watch it and pull it on with `advance`. Any cycle on
---the way is noticed, however short the run.
---@param count? integer steps to take, in place of what the case asks
function Runner:begin(count)
  local _ <close> = self:enter()
  self.is_playing, self.keeps_undo = self.moves ~= false and not count, false
  begin_steps(self, count or self.is_playing and 0 or self.steps and steps_left(self))
end

---Makes the next move or takes the next step, and gives false if there is none left.
---@param pace? "jump"|"rush" go past steps that only repeat earlier ones; or past all up to the next move
---@return boolean
function Runner:advance(pace)
  local _ <close> = self:enter()
  if self.stepper then
    local status, message = self.stepper:advance(pace ~= "rush", pace == "jump")
    if status == false then fail_steps(self, message) end
    if status then return true end
  end
  local has_moved = self.is_playing == true and make_next_move(self)
  if has_moved then begin_steps(self) end
  return has_moved
end

return Runner
