-- The files that a command line names.
local cases = require "sim.cases"
local core = require "core"

local files = {}

---@param path string "-" for standard input
---@return file*
function files.open(path) return path == "-" and io.stdin or cases.open_file(path) end

---A rule's own pack of levels is NAME/levels.txt beside NAME.lua.
---@param definition Definition
---@return string? path nil if it has none
function files.own_pack(definition)
  local path = definition.name:gsub("%.lua$", "") .. "/levels.txt"
  return core.file_kind(path) == "file" and path or nil
end

---Writes a whole file, replacing any that exists.
---@param path string
---@param text string|integer
function files.save(path, text)
  core.open_file(path)
  core.write(text, true)
  core.close_file()
end

return files
