-- The files that a command line names.
local cases = require "sim.cases"
local core = require "core"
local errors = require "script.runtime.errors"
local loader = require "rule.loader"

local files = {}

---@param path string "-" for standard input
---@return file*
function files.open(path) return path == "-" and io.stdin or cases.open_file(path) end

---@param path string "-" for standard input
---@return string
function files.read(path)
  local file <close> = files.open(path)
  local text, cause = file:read "a"
  if not text then errors.refuse("cannot read %s: %s", path, cause) end
  return loader.unpacked(text, path == "-" and "standard input" or path)
end

files.own_pack = loader.own_pack

---Writes a whole file, replacing any that exists.
---@param path string
---@param text string|integer
function files.save(path, text)
  core.open_file(path)
  core.write(text, true)
  core.close_file()
end

return files
