-- Watches the state of a sim that lives in Lua: its vars, and whatever its hooks can reach.
--
-- A step can store a value only in those objects. So if they are all intact afterwards, every grid
-- that the step made is garbage and can be reused at once; and if they are alike at two moments,
-- nothing hidden tells the moments apart. A rule with neither has no Memory, and pays nothing.
local graph = require "sim.graph"

-- Past this many slots, a check after each step costs more than reusing its grids saves.
local MOST_TO_CHECK = 300

---@class Memory
---@field runner Runner
---@field hidden? graph.Snapshot what the hooks reached when the run began
---@field unchecked boolean `hidden` has changed, or is not worth checking
---@field kept? graph.Snapshot the vars after the latest step
---@field first_kept? graph.Snapshot and when the run began
---@field saved? graph.Snapshot both at the checkpoint
---@field obstacle? string why the latest repeat of the layers was not one of the whole state
---@field obstacle_in_vars? boolean
local Memory = {}
Memory.__index = Memory

---@param runner Runner
---@return Memory
function Memory.new(runner) return setmetatable({ runner = runner, unchecked = false }, Memory) end

function Memory:update_lending()
  self.runner.machine:watch(self, not self.unchecked and not (self.kept and self.kept.opaque))
end

---The rule's own tables count by identity in vars, so that `vars.heading == NORTH` survives a copy.
---@return graph.Snapshot
function Memory:capture_vars()
  local runner = self.runner
  return graph.capture(runner.kept, runner.own_objects, self.hidden and self.hidden.nodes)
end

function Memory:refresh_vars()
  if
    self.runner.kept
    and not (self.kept and self.kept.roots == self.runner.kept and graph.intact(self.kept))
  then
    self.kept = self:capture_vars()
  end
  self:update_lending()
end

---Catches up with other hooks and with the program around the sim, before a run of steps.
function Memory:begin()
  local definition, hidden = self.runner.definition, self.hidden
  if not (hidden and hidden.roots == definition.roots) then hidden = definition.pristine end
  if hidden and not graph.intact(hidden) then
    hidden = graph.capture(definition.roots, self.runner.own_objects)
  end
  if hidden ~= self.hidden or not self.runner.kept then self.kept = nil end
  self.hidden, self.saved = hidden, nil
  self.unchecked = hidden ~= nil and (hidden.opaque ~= nil or hidden.size > MOST_TO_CHECK)
  self:refresh_vars()
  self.first_kept = self.kept
end

---A table that left the vars during the step may still be held elsewhere, with a grid in it.
---@param before graph.Snapshot
function Memory:keep_departed(before)
  local departed = {}
  for object, node in next, before.nodes do
    if node.slots and not self.kept.nodes[object] then departed[#departed + 1] = object end
  end
  if departed[1] then
    graph.capture({ departed = departed }, self.kept.nodes, self.runner.own_objects)
  end
end

---@return boolean changed whether the vars did
function Memory:after_step()
  if self.hidden and not self.unchecked and not graph.intact(self.hidden) then
    self.unchecked = true
    self:update_lending()
  end
  local before = self.kept
  if not before or graph.intact(before) then return false end
  self.kept = self:capture_vars()
  self:keep_departed(before)
  self:update_lending()
  return graph.difference(before, before.roots) ~= nil
end

---@return table
function Memory:all_roots()
  local kept = self.runner.kept or {}
  return {
    ["the rule"] = self.hidden and self.hidden.roots,
    ["sim.vars"] = kept["sim.vars"],
    ["rule.params"] = kept["rule.params"],
  }
end

function Memory:checkpoint() self.saved = graph.capture(self:all_roots(), self.runner.own_objects) end

---@return boolean
function Memory:repeats()
  local saved, changed = self.saved, "sim.vars" ---@type graph.Snapshot?, string?
  if saved then changed = not saved.opaque and graph.difference(saved, self:all_roots()) or nil end
  self.obstacle = saved and saved.opaque or changed and changed .. " does not"
  self.obstacle_in_vars = changed ~= nil and changed:find "^sim%.vars" ~= nil
  return self.obstacle == nil
end

return Memory
