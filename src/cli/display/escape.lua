-- Escapes a user's text for a terminal, JSON, CSV, XML or HTML, so that none takes it as markup.
local errors = require "script.runtime.errors"

local escape = {}

local REPLACEMENT = "\u{FFFD}"

---@param text string
---@return string
local function valid_utf8(text)
  if utf8.len(text) then return text end
  return (
    text:gsub(
      "[\x80-\xFF][\x80-\xBF]*",
      function(bytes) return utf8.len(bytes) and bytes or REPLACEMENT end
    )
  )
end

---Text on one line, with its control characters escaped so that a terminal does not act on them.
---@param text string
---@return string
function escape.one_line(text)
  text = valid_utf8(text):gsub("\xC2[\x80-\x9F]", REPLACEMENT)
  return (
    text:gsub(
      "%c",
      function(char) return char == "\n" and "\\n" or string.format("\\x%02X", char:byte()) end
    )
  )
end

local JSON_ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n" }

---@param char string
---@return string
local function json_char(char) return JSON_ESCAPES[char] or string.format("\\u%04x", char:byte()) end

---Markers that `escape.json` writes as {} and null. A plain empty table is written as [], and a
---table cannot hold nil.
escape.EMPTY_OBJECT, escape.NULL = {}, {}

---Keys are sorted. "<" is escaped too, so that the result can stand inside a script element.
---@param value any
---@return string
function escape.json(value)
  if value == nil or value == escape.NULL then return "null" end
  if type(value) == "string" then
    return '"' .. valid_utf8(value):gsub('[%c"\\<]', json_char) .. '"'
  end
  if math.type(value) == "float" then
    return math.abs(value) < math.huge and string.format("%.15g", value) or "null"
  end
  if type(value) ~= "table" then return tostring(value) end
  local parts, is_list = {}, value ~= escape.EMPTY_OBJECT and errors.is_list(value)
  for i, item in ipairs(is_list and value or errors.names(value)) do
    parts[i] = is_list and escape.json(item) or escape.json(item) .. ":" .. escape.json(value[item])
  end
  return string.format(is_list and "[%s]" or "{%s}", table.concat(parts, ","))
end

---For a table that must be a JSON object even when it is empty.
---@param t table
---@return table
function escape.object(t) return next(t) and t or escape.EMPTY_OBJECT end

---One field of CSV. Text that starts like a formula gets an apostrophe before it, or a spreadsheet
---would run it.
---@param value string|number|boolean|nil
---@return string
function escape.csv(value)
  if type(value) ~= "string" then return value == nil and "" or escape.json(value) end
  if value:find "^%s*[=+@-]" and not value:find "^%-%d+$" or value:find "^[\t\r]" then
    value = "'" .. value
  end
  value = valid_utf8(value):gsub("%z", REPLACEMENT)
  return value:find '[,;"%c]' and '"' .. value:gsub('"', '""') .. '"' or value
end

local XML_ESCAPES = {
  ["<"] = "&lt;",
  [">"] = "&gt;",
  ["&"] = "&amp;",
  ['"'] = "&quot;",
  ["\n"] = "&#10;",
  ["\r"] = "&#13;",
  ["\t"] = "&#9;",
}

---For XML and HTML. They cannot hold most control characters, U+FFFE or U+FFFF, which are replaced.
---@param text string
---@return string
function escape.xml(text)
  text = valid_utf8(text):gsub("\xEF\xBF[\xBE\xBF]", REPLACEMENT)
  return (text:gsub('[%c<>&"]', function(char) return XML_ESCAPES[char] or REPLACEMENT end))
end

---A page with each {{NAME}} replaced. A {{NAME}} inside one of the parts is left as it is.
---@param page string
---@param parts table<string, string>
---@return string
function escape.fill(page, parts) return (page:gsub("{{(%u+)}}", parts)) end

return escape
