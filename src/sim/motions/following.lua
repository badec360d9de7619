-- Calls a hook with the followers in place of the methods, operators and functions of grids.
local Tracker = require "sim.motions.tracker"
local core = require "core"
local followers = require "sim.motions.followers"
local loader = require "rule.loader"
local origins = require "sim.motions.origins"

local following = {}

---Hears of each move and step. `calls` counts the primitives that it took.
---@alias OnMoved fun(origins: Origins, calls: integer)

---Of the hook that is running. It is nil inside a follower, whose own calls are not followed.
---@type Tracker?
local current

---@param tracker Tracker?
---@param ok boolean
---@param ... any
---@return any ...
local function resume(tracker, ok, ...)
  current = tracker
  if not ok then error((...), 0) end
  return ...
end

---@param body function
---@param ... any
---@return any ...
function following.paused(body, ...)
  local tracker = current
  current = nil
  return resume(tracker, pcall(body, ...))
end

---@param real function
---@param follower Follower
---@return function
local function stand_in(real, follower)
  return function(...)
    if not current then return real(...) end
    current.calls = current.calls + 1
    return following.paused(follower, current, real, ...)
  end
end

---@param functions table<string, function>
---@param by_name table<string, Follower>
---@return table restorer for a to-be-closed variable
local function replace(functions, by_name)
  local reals, stand_ins = {}, {}
  for name, follower in next, by_name do
    reals[name], stand_ins[name] = functions[name], stand_in(functions[name], follower)
  end
  local function put(these)
    for name, f in next, these do
      functions[name] = f
    end
  end
  local restorer = setmetatable({}, { __close = function() put(reals) end })
  put(stand_ins)
  return restorer
end

---@param tracker Tracker
---@param hook function
---@param ... any
---@return any ...
local function call_followed(tracker, hook, ...)
  local _ <close> = replace(core.methods, followers.methods)
  local _ <close> = replace(core.metatable, followers.operators)
  local _ <close> = replace(debug.getmetatable(loader.api).__index, followers.functions)
  current = tracker
  return resume(nil, pcall(hook, ...))
end

---Gives a `move` or `step` hook that tells `on_moved` where the tiles came from. Such a hook may call
---`sim:moves()`, which calls `move` again to try each candidate; those calls are taken back.
---@param hook function
---@param on_moved OnMoved
---@return function
function following.hook(hook, on_moved)
  return function(board, ...)
    if current then return following.paused(hook, board, ...) end
    local tracker = Tracker.new(board)
    local result, cause = call_followed(tracker, hook, board, ...)
    on_moved(origins.find(tracker), tracker.calls)
    return result, cause
  end
end

return following
