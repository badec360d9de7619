-- Colours the parts of a report for the terminal.
local core = require "core"

local ansi = {}

-- The parameters of the escape sequence for each role that a piece of text can have.
local COLOURS = {
  failed = "1;31",
  error = "1;31",
  unchecked = "33",
  updated = "36",
  expected = "30;42",
  actual = "37;41",
  passed = "32",
  won = "1;32",
  strong = "1",
  faint = "2",
  hint = "36",
  refused = "33",
}

---@param text string
---@param role string
---@return string
function ansi.paint(text, role) return "\27[" .. COLOURS[role] .. "m" .. text .. "\27[0m" end

---Whether the output is a terminal, and NO_COLOR does not forbid colour.
---@param descriptor? integer standard output by default
---@return boolean
function ansi.wants_colour(descriptor)
  return core.is_terminal(descriptor or 1) and (os.getenv "NO_COLOR" or "") == ""
end

return ansi
