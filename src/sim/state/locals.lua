-- A rule's locals: the upvalues of its hooks, and the tables and grids that were in them when it
-- loaded. They exist once, however many sims the rule has, so that `vars.heading == EAST` holds in all.
--
-- Each sim still has its own contents for them. One sim at a time owns the locals, and when another
-- is about to run, the owner's contents are captured and the newcomer's are restored in their place.
local changeable = require "sim.state.changeable"
local copies = require "sim.state.copies"
local core = require "core"
local errors = require "script.runtime.errors"

local locals = {}

---Whoever can own the locals: a runner, or the code around the rule.
---@class LocalsHolder
---@field saved_locals? core.Record while it is not the owner; nil if they are as they were at first
---@field fields? table of its sim

---@class Locals
---@field root table the hooks and parameters, from which they are reached
---@field initial core.Record of those that can change; its `parents` has all of them as keys
---@field uncopied? core.Record of those that a sim's first vars share with the rule
---@field is_constant boolean none can change, so they need no owner
---@field is_isolated boolean only the rule can reach them, as it is what a file returned
---@field owner LocalsHolder
---@field outside LocalsHolder the owner while no sim is
---@field was_used? boolean by some case

---Isolated locals stay with a sim after it has run, since it will probably be the next to run too.
---They can overlap those of another rule, such as a variant, so only one set is left like that.
---@type Locals?
local left_in_place

-- ---- Changing owner ----

---@param self Locals
---@param holder LocalsHolder
local function hand_over(self, holder)
  local owner = self.owner
  local is_initial = core.matches(self.initial)
  owner.saved_locals = not is_initial and core.capture { locals = self.initial } or nil
  -- The sim must come through the runner for its vars, which may hold some of the locals.
  if owner.fields then owner.fields.vars = nil end
  -- Should restoring run out of memory, what it leaves is nobody's.
  self.owner = {}
  if holder.saved_locals or not is_initial then
    core.restore(holder.saved_locals or self.initial)
  end
  self.owner, holder.saved_locals = holder, nil
end

local function put_away_last()
  if left_in_place then hand_over(left_in_place, left_in_place.outside) end
  left_in_place = nil
end

local Loan = { __close = function(loan) hand_over(loan.locals, loan.previous) end }

---Makes `holder` the owner. Gives what hands the locals back, for a to-be-closed variable, if
---someone else needs them as soon as the holder has finished.
---@param self Locals
---@param holder LocalsHolder
---@return table?
function locals.enter(self, holder)
  if self.owner == holder then return nil end
  local is_nested = core.is_nested()
  if not is_nested and left_in_place ~= self then put_away_last() end
  local loan = (is_nested or not self.is_isolated)
      and setmetatable({ locals = self, previous = self.owner }, Loan)
    or nil
  if not loan then left_in_place = self end
  hand_over(self, holder)
  return loan
end

---Gives a holder the locals as they were at first, for a new case.
---@param self Locals
---@param holder LocalsHolder
---@return boolean had_changed
function locals.reset(self, holder)
  local must_restore = self.owner == holder and not core.matches(self.initial)
  local had_changed = must_restore or holder.saved_locals ~= nil
  if must_restore then core.restore(self.initial) end
  holder.saved_locals, self.was_used = nil, true
  return had_changed
end

---The tables and grids among the locals that are also in some vars.
---@param self Locals
---@param vars table
---@param parts table<any, true>
---@return any[]
local function find_in_vars(self, vars, parts)
  local record, found = core.capture { root = vars, parts = parts, stop_at = self.initial }, {}
  for i = 1, record.size do
    local value = record.slots[i]
    if self.initial.parents[value] and type(value) ~= "function" then found[#found + 1] = value end
  end
  return found
end

---Called when someone reads a holder's vars. If they hold a local table, it has the owner's contents,
---so the holder becomes the owner. Where it cannot, and the contents differ, this raises.
---@param self Locals
---@param holder LocalsHolder
---@param vars table
---@param parts table<any, true>
---@return boolean stays_right whether the vars can be read again without asking, until it next runs
function locals.can_read(self, holder, vars, parts)
  if self.owner == holder then return true end
  local shared = find_in_vars(self, vars, parts)
  if not shared[1] then return true end
  local record
  do
    local loan <close> = locals.enter(self, holder)
    if not loan then return true end
    record = core.capture { root = shared, parts = parts, data_only = true }
  end
  if core.matches(record) then return false end
  errors.fail "this sim's vars hold a table that is also a local of the rule, and which differs \z
    between its sims; put a copy of that table in the vars"
  return false
end

---Lets go of locals that will not be used again, if they have changed, and gives whether they had.
---@param self Locals
---@return boolean
function locals.discard_if_changed(self)
  if self.is_constant or core.matches(self.initial) then return false end
  if left_in_place == self then left_in_place = nil end
  return true
end

-- ---- Finding them ----

---A variant that only sets options has no locals but its base's.
---@param all core.Record whose first two objects are the engine's lists of the rest
---@param base Locals
---@return boolean
local function adds_nothing(all, base)
  for place = 3, #all.objects do
    if not base.initial.parents[all.objects[place]] then return false end
  end
  return not all.opaque
end

---The tables that a base copies into each sim's vars are copied for its variant's sims too.
---@param initial core.Record
---@param base? Locals
---@return core.Record|{ parents: table }
local function without_copied(initial, base)
  if not base or base.uncopied then return initial end
  local parents = {}
  for object in next, initial.parents do
    parents[object] = not base.initial.parents[object] or nil
  end
  return { parents = parents }
end

---Code around a rule that is not isolated can change anything in it, whatever its hooks do.
---
---A table may be both a local and in the rule's first vars. It keeps its identity there, so that it
---can be compared, unless the hooks only read fields of their locals: then each sim gets a copy.
---@param definition Definition
---@param is_isolated boolean
---@param base? Locals the isolated ones of its base, if it is not isolated itself
---@return Locals
function locals.new(definition, is_isolated, base)
  if not core.is_nested() then put_away_last() end
  local roots, vars = definition.roots, definition.fields.vars
  local root = { ["sim.params"] = roots }
  local all = core.capture { root = root }
  if base and adds_nothing(all, base) then return base end
  local keeps_identity = not (
    is_isolated
    and copies.holds_objects(vars)
    and changeable.only_fields_are_read(all)
  )
  local objects = is_isolated
      and changeable.find(all.objects, roots, keeps_identity and vars or nil)
    or all.objects
  if core.is_disabled "bytecode" then objects = all.objects end
  local initial = core.capture { locals = { objects = objects, parents = all.parents } }
  initial.parents, initial.names, initial.opaque = all.parents, all.names, all.opaque
  local outside = {}
  return {
    root = root,
    initial = initial,
    uncopied = keeps_identity and without_copied(initial, base) or nil,
    is_constant = not objects[1] and not all.opaque,
    is_isolated = is_isolated,
    owner = outside,
    outside = outside,
  }
end

return locals
