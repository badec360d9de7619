-- The inside of a sim: it starts cases, calls hooks, and keeps one case's state from another's.
-- One runner can run case after case, which is how a file of many small boards stays cheap.
local core = require "core"
local errors = require "script.runtime.errors"
local face = require "sim.sim_object"

---A sim's options once they have been checked.
---@class Options: moongrid.SimOptions
---@field steps? integer
---@field moves? moongrid.Move[]

---@class Runner
---@field definition Definition
---@field options Options
---@field machine core.Machine
---@field sim moongrid.Sim
---@field fields table what the sim shows
---@field own_objects table<any, true> the sim and its parts, which snapshots take by identity
---@field board moongrid.Grid
---@field layers table<string, moongrid.Grid>
---@field params table<string, any> in effect
---@field overrides table<string, any> of the rule's parameters
---@field needs_values boolean the next case must take values, even if it gives none
---@field kept? table<string, table> the vars, and parameters that are tables of this sim's own
---@field memory Memory|false
---@field ticket table|false names the present case to the definition
---@field steps? integer what `run` goes to
---@field moves? moongrid.Move[]
---@field turns integer
---@field observer? fun(): boolean? called after each move and step; true asks for no jump yet
---@field cycle? { period: integer, inside: integer } met by the latest run, if observed or endless
---@field busy? boolean
---@field reported? boolean a note has been given on hidden state
local Runner = {}
Runner.__index = Runner

local locate = errors.locate

---@param definition Definition
---@param options Options
---@return Runner
function Runner.new(definition, options)
  local board = core.grid(1, 1)
  local self = setmetatable({
    definition = definition,
    options = options,
    fields = { phase = 1 },
    own_objects = { [board] = true },
    board = board,
    layers = {},
    params = {},
    overrides = {},
    memory = false,
    needs_values = true,
    ticket = false,
    turns = 0,
  }, Runner)
  local grids = { board }
  for i, name in ipairs(definition.layers) do
    grids[i + 1] = core.grid(1, 1)
    self.layers[name], self.own_objects[grids[i + 1]] = grids[i + 1], true
  end
  self.machine =
    core.machine(grids, self.fields, definition.fields.phases or 1, #definition.fields.counters)
  self.sim = face.new(self)
  self:apply_params()
  return self
end

-- ---- Hooks ----

---@param hook string
---@param message string
function Runner:raise(hook, message)
  if errors.is_refusal(message) then error(message, 0) end
  if not message:find "^[^\n]-:%d+: " then
    local defined = self.definition.fields[hook] or self.definition.fields.outputs[hook]
    local about = type(defined) == "function" and debug.getinfo(defined, "S")
    local file = about and about.source:match "^@(.*)"
    message = (file and about and file .. ":" .. about.linedefined or self.definition.name)
      .. ": "
      .. message
  end
  local when = hook == "step" and "step " .. self.machine:clock()
    or hook == "move" and "move " .. self.turns
    or hook
  error(string.format("%s (in %s)", message, when), 0)
end

---@param hook string
---@param was_busy? boolean
---@param ok boolean
---@param ... any
---@return any ...
function Runner:finish_hook(hook, was_busy, ok, ...)
  self.busy = was_busy
  if not ok then self:raise(hook, (...)) end
  return ...
end

---Calls a function with the sim's generator in force, and reports its errors as the hook's.
---@param hook string
---@param body function
---@param ... any
---@return any ...
function Runner:protect(hook, body, ...)
  local was_busy = self.busy
  self.busy = true
  return self:finish_hook(hook, was_busy, self.machine:call(locate, body, ...))
end

---Calls `setup` or `move`, which change the board and cannot replace it.
---@param hook "setup"|"move"
---@param ... any
---@return any, any
function Runner:call_verb(hook, ...)
  local result, cause = self:protect(hook, self.definition.fields[hook], self.board, self.sim, ...)
  if core.kind(result) == "grid" and not rawequal(result, self.board) then
    self:raise(hook, hook .. " returned a grid, which changes nothing; write board:assign(grid)")
  end
  return result, cause
end

---Makes sure that the hooks hold no state but this case's, by loading the rule afresh if need be.
---A case that finds another's state there has none of its own, or it would still be the owner.
---@return Definition
function Runner:claim()
  local definition = self.definition
  if not self.ticket or definition.owner == self.ticket then return definition end
  if
    definition.reload
    and (
      definition.owner and definition.pristine.opaque
      or not require("sim.graph").intact(definition.pristine)
    )
  then
    definition = definition.reload()
    self.definition = definition
    self:apply_params()
  end
  definition.owner = self.ticket
  return definition
end

-- ---- Starting a case ----

function Runner:apply_params()
  local own = self.kept and self.kept["rule.params"] or {}
  for name, default in next, self.definition.params do
    local value = own[name] or self.overrides[name]
    if value == nil then value = default end
    self.params[name] = value
  end
end

---@param kept? table<string, table>
function Runner:set_kept(kept)
  self.kept, self.fields.vars = kept, kept and kept["sim.vars"]
  if kept and not self.memory then self.memory = require("sim.memory").new(self) end
end

---@return table
function Runner:vars()
  if not self.kept then
    self:set_kept { ["sim.vars"] = {} }
    self.memory:refresh_vars()
  end
  return self.kept["sim.vars"]
end

---Forgets the previous case.
function Runner:renew()
  if self.kept then self:set_kept(nil) end
  self.turns = 0
  self.ticket = self.definition.pristine and {} or false
  if self.ticket then self:claim() end
end

---Gives the case its own copies of the vars, and of any parameter that could be changed.
---@param case Case
function Runner:take_values(case)
  local vars, own, overrides = {}, {}, {}
  for _, given in ipairs { case.params or {}, self.options.params or {} } do
    for name, value in pairs(given) do
      local is_plain = type(value) == "number"
        or type(value) == "string"
        or type(value) == "boolean"
      overrides[name], own[name] = value, not is_plain and value or nil
    end
  end
  for _, given in ipairs { self.definition.fields.vars, case.vars or {} } do
    for name, value in pairs(given) do
      vars[name] = value
    end
  end
  if next(vars) ~= nil or next(own) then
    local graph, pristine = require "sim.graph", self.definition.pristine
    self:set_kept(
      graph.copy(
        graph.capture({ ["sim.vars"] = vars, ["rule.params"] = own }, pristine and pristine.nodes)
      )
    )
  end
  self.overrides, self.needs_values =
    overrides, next(overrides) ~= nil or next(self.definition.fields.vars) ~= nil
  self:apply_params()
end

---@param given table<string, moongrid.Grid>
function Runner:take_layers(given)
  for name, layer in pairs(given) do
    self.sim.layers[name]:assign(layer)
  end
end

---@param case Case
function Runner:start(case)
  local options, fields = self.options, self.definition.fields
  self.machine:restart(options.seed or 0, case.board, fields.wrap)
  if case.layers then self:protect("read", self.take_layers, self, case.layers) end
  if case.params or case.vars or self.needs_values then self:take_values(case) end
  local moves, steps = options.moves, options.steps
  if not (moves or steps) then
    moves, steps = case.moves, case.steps
  end
  if moves and steps then
    errors.refuse "the input gives both steps and moves, but each turn runs until it settles"
  end
  self.moves, self.steps = moves, steps
  if fields.setup then self:call_verb "setup" end
end

-- ---- Running ----

---Steps with whatever state the hooks now hold.
---@param count? integer nil to run until the sim settles
---@return integer? period of an endless cycle
---@return integer? inside a step in that cycle
function Runner:run_steps(count)
  local definition = self.definition
  if definition.pristine and not self.memory then self.memory = require("sim.memory").new(self) end
  if self.memory then self.memory:begin() end
  self.busy = true
  return self:finish_hook(
    "step",
    false,
    self.machine:advance(
      locate,
      definition.fields.step,
      self.board,
      self.sim,
      count,
      self.options.skip ~= false,
      self.observer
    )
  )
end

---@param count? integer nil to run until the sim settles
function Runner:advance(count)
  if not self:claim().fields.step then
    if count and count > 0 then
      errors.refuse("%s has no 'step' hook; it is played with moves", self.definition.name)
    end
    return
  end
  self:note_cycle(count, self:run_steps(count))
end

---@param count? integer of the run that has ended
---@param period? integer
---@param inside? integer
function Runner:note_cycle(count, period, inside)
  self.cycle = period and { period = period, inside = inside or 0 }
  if period and not count then require("sim.cycles").refuse_endless(self) end
end

---Does what the case asks: plays its moves, or runs to its step count, or runs until it settles.
---@return integer unplayed moves that were left when the game ended
function Runner:run()
  local list = self.moves
  if not list then
    self:advance(self.steps and math.max(self.steps - self.machine:clock(), 0))
    return 0
  end
  while self.turns < #list and not self.machine:stopped() do
    require("sim.moves").play(self, list[self.turns + 1])
  end
  return math.max(#list - self.turns, 0)
end

return Runner
