-- Notices when a file that was loaded is saved. It looks at paths, not at open files, so it makes no
-- difference whether an editor writes a file in place or renames another over it.
local core = require "core"
local loader = require "rule.loader"

---@class Watcher
---@field stamps table<string, string|false> by path
local Watcher = {}
Watcher.__index = Watcher

---Watches every file that the loader reads from now on.
---@return Watcher
function Watcher.new()
  local self = setmetatable({ stamps = {} }, Watcher)
  function loader.on_read(path) self.stamps[path] = core.file_stamp(path) or false end
  return self
end

---@return string? path of a file that has changed since the last call
function Watcher:changed()
  local changed
  for path, old in pairs(self.stamps) do
    self.stamps[path] = core.file_stamp(path) or false
    if self.stamps[path] ~= old then changed = path end
  end
  return changed
end

return Watcher
