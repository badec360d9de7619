-- The syntax of a save, which docs/saving.md specifies: a version, blocks, and a checksum.
local core = require "core"
local errors = require "script.runtime.errors"

local text = {}

local OPENING, VERSION = "moongrid save ", 1

---@param format string
---@param ... any
function text.damaged(format, ...) errors.refuse("the save is damaged: " .. format, ...) end

-- ---- Values ----

local NAN = string.unpack(">d", "\x7F\xF8\0\0\0\0\0\0")

local CONSTANTS = {
  ["true"] = true,
  ["false"] = false,
  inf = math.huge,
  ["-inf"] = -math.huge,
  nan = NAN,
  ["-nan"] = -NAN,
}

local BARE_STRING = "^[%a_][%w_]*$"

---@param byte string
---@return string
local function escape(byte) return ("\\x%02X"):format(byte:byte()) end

---@param value any nil, a boolean, a number or a string
---@return string word that reads back as exactly that value
function text.spell(value)
  if type(value) == "string" then
    if value:find(BARE_STRING) and CONSTANTS[value] == nil and value ~= "nil" then return value end
    return '"' .. value:gsub('[\0-\31"\\\127-\255]', escape) .. '"'
  end
  if math.type(value) ~= "float" then return tostring(value) end
  if value ~= value then return string.pack(">d", value):byte() > 127 and "-nan" or "nan" end
  local digits = ("%.15g"):format(value)
  if tonumber(digits) ~= value then digits = ("%.17g"):format(value) end
  return digits:find "^[-%d]+$" and digits .. ".0" or digits
end

---@param digits string
---@return string
local function unescape(digits) return string.char(tonumber(digits, 16)) end

---@param word string
---@return any value nil, a boolean, a number or a string
function text.value(word)
  if CONSTANTS[word] ~= nil or word == "nil" then return CONSTANTS[word] end
  if word:find(BARE_STRING) then return word end
  if word:find '^".*"$' and not word:gsub("\\x%x%x", ""):find "\\" then
    return (word:sub(2, -2):gsub("\\x(%x%x)", unescape))
  end
  local number = word:find "^%-?%d[-+.%de]*$" and tonumber(word)
  if not number or math.type(number) == "float" and not word:find "[.e]" then
    text.damaged("%s is not a value", errors.show(word))
  end
  return number
end

-- ---- Writing ----

---@param lines string[] of the blocks
---@return string save
function text.seal(lines)
  local body = OPENING .. VERSION .. "\n" .. table.concat(lines, "\n") .. "\n"
  return body .. "end " .. core.checksum(body) .. "\n"
end

-- ---- Reading ----

---@class SaveBlock
---@field words string[] of its heading, the first of which is its kind
---@field body string its indented lines

---@param line string
---@return string[]
local function words_of(line)
  local words, at = {}, 1
  while at <= #line do
    local word = line:match('^"[^"]*"', at) or line:match('^[^ "]+', at)
    at = at + #(word or "") + 1
    if not word or at <= #line + 1 and line:sub(at - 1, at - 1) ~= " " then
      text.damaged("cannot read the line %s", errors.show(line))
    end
    words[#words + 1] = word
  end
  return words
end

---Gives the two words of each line of a block.
---@param block SaveBlock
---@return fun(): string?, string?
function text.entries(block)
  local next_line = block.body:gmatch " ([^\n]*)\n"
  return function()
    local line = next_line()
    if not line then return nil end
    local words = words_of(line)
    if #words ~= 2 then text.damaged("%s is not a key and a value", errors.show(line)) end
    return words[1], words[2]
  end
end

---The version is judged first, as nothing else is known about a later format.
---@param save string
local function check_version(save)
  local version = save:match("^" .. OPENING .. "([1-9]%d*)\n")
  if version == tostring(VERSION) then return end
  if version then
    local form = "the save is of version %s, from a later Moongrid; this one, %s, reads version %d"
    errors.refuse(form, version, core.version, VERSION)
  end
  if save == "" then errors.refuse "the save is cut short: it is empty" end
  if (OPENING .. VERSION):sub(1, #save) == save then errors.refuse "the save is cut short" end
  errors.refuse("this is not a save, which would begin '%s%d'", OPENING, VERSION)
end

---@param save string
---@return string blocks the lines between the first and the last
local function unseal(save)
  save = save:gsub("^\xEF\xBB\xBF", ""):gsub("\r\n", "\n")
  check_version(save)
  local last = save:find("\nend ", 1, true)
  local checksum, rest = save:match("^end (%x*)(.*)", (last or #save) + 1)
  if not checksum or #checksum < 16 and not rest:find "%S" then
    errors.refuse "the save is cut short: it lacks its last line, 'end' and a checksum"
  end
  if checksum ~= core.checksum(save:sub(1, last)) then
    text.damaged "it does not match its checksum"
  end
  if rest:find "%S" then text.damaged "more text follows its last line" end
  local blocks = save:sub(save:find "\n" + 1, last)
  if blocks:find "[^\n -~]" then text.damaged "it is not printable ASCII" end
  return blocks
end

---@param save string
---@return SaveBlock[]
function text.blocks(save)
  local lines, blocks, at = unseal(save), {}, 1
  while at <= #lines do
    local heading_end = lines:find("\n", at, true)
    local block_end = lines:find("\n[^ ]", heading_end) or #lines
    local words = words_of(lines:sub(at, heading_end - 1))
    if not words[1] then text.damaged "it has an empty line" end
    blocks[#blocks + 1] = { words = words, body = lines:sub(heading_end + 1, block_end) }
    at = block_end + 1
  end
  return blocks
end

return text
