-- Errors in the user's terms: where in their script, and what they probably meant.
--
-- Scripts catch plain strings. The engine catches with `errors.try`, which gives the kind as well.
local core = require "core"

local errors = {}

---@alias ErrorKind
---| "rule" a fault in the rule
---| "input" bad input or bad usage
---| "endless" a run that has to settle never will
---| "memory"
---| "limit" the time limit was reached, or the run was interrupted

---@class Error
---@field kind ErrorKind
---@field message string

local ENGINE_POSITION = "^%[moongrid%] [%w_.]+:%d+: "

---@param problem Error
function errors.raise(problem) core.raise(problem.kind, problem.message) end

---@param ok boolean
---@param ... any
---@return boolean, any ...
local function with_kind(ok, ...)
  if ok then return true, ... end
  return false, { kind = core.error_kind((...)), message = tostring((...)) }
end

---Like pcall, but a failure gives an Error.
---@param body function
---@param ... any
---@return boolean ok
---@return any ...
function errors.try(body, ...) return with_kind(pcall(body, ...)) end

---Whether errors of this kind end the run, whoever catches them.
---@param kind ErrorKind
---@return boolean
function errors.is_fatal(kind) return kind == "memory" or kind == "limit" end

---Takes the results of a pcall, and returns them, unless they hold a fatal error: that is raised.
---@param ok boolean
---@param ... any
---@return boolean, any ...
function errors.pass_on_fatal(ok, ...)
  if not ok and errors.is_fatal(core.error_kind((...))) then error((...), 0) end
  return ok, ...
end

---Like pcall, but does not catch a fatal error.
---@param body function
---@param ... any
---@return boolean ok
---@return any ...
function errors.attempt(body, ...) return errors.pass_on_fatal(pcall(body, ...)) end

---Raises an error of the kind "rule", at the innermost line of the user's script.
---@param format string
---@param ... any
function errors.fail(format, ...) error(core.location() .. string.format(format, ...), 0) end

---Raises an error of the kind "input": bad input or bad usage.
---@param format string
---@param ... any
function errors.refuse(format, ...) core.raise("input", string.format(format, ...)) end

---@param name string
---@param line integer 0 for none
---@param column integer 0 for none
---@param cause string
function errors.refuse_at(name, line, column, cause)
  local place = line > 0 and ": line " .. line or ""
  errors.refuse("%s%s%s: %s", name, place, column > 0 and ", column " .. column or "", cause)
end

---@type fun(line: string)
local write_note = function(line) io.stderr:write(line, "\n") end

---Sends notes elsewhere: the program puts them after its buffered results, or on its screen.
---@param write fun(line: string)
function errors.redirect(write) write_note = write end

---How many notes and prints there have been, including those that were dropped.
errors.note_count = 0

---Writes a message that is not an error, unless notes are turned off.
---@param text string
function errors.note(text)
  errors.note_count = errors.note_count + 1
  if not core.quiet() then write_note(text) end
end

---Calls a function, and drops its notes and whatever a rule prints meanwhile.
---@param body function
---@param ... any
---@return any
function errors.quietly(body, ...)
  local was_quiet = core.quiet(true)
  local ok, result = pcall(body, ...)
  core.quiet(was_quiet)
  if not ok then error(result, 0) end
  return result
end

---"place: message", unless the message starts so already.
---@param place string
---@param message string
---@return string
function errors.placed(place, message)
  return message:sub(1, #place + 1) == place .. ":" and message or place .. ": " .. message
end

---Puts "place: " before a message, unless it already has a "file:line: ".
---@param message string
---@param place string
---@return string
function errors.located(message, place)
  return message:find "^[^\n]-:%d+: " and message or errors.placed(place, message)
end

---A value as a message shows it, without an address.
---@param value any
---@return string
function errors.show(value)
  local kind = type(value)
  if kind == "string" then return "'" .. value .. "'" end
  if kind == "number" or kind == "boolean" or kind == "nil" then return tostring(value) end
  return "a " .. (core.kind(value) or kind)
end

---The edit distance between two words, where swapping two adjacent letters counts as one edit.
---@param a string
---@param b string
---@return integer
local function distance(a, b)
  local above, row = {}, {}
  for j = 0, #b do
    row[j] = j
  end
  for i = 1, #a do
    local before = above
    above, row = row, { [0] = i }
    for j = 1, #b do
      local replace = above[j - 1] + (a:byte(i) == b:byte(j) and 0 or 1)
      row[j] = math.min(replace, above[j] + 1, row[j - 1] + 1)
      if i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j) then
        row[j] = math.min(row[j], before[j - 2] + 1)
      end
    end
  end
  return row[#b]
end

---@param word string
---@param names string[]
---@return string?
local function nearest(word, names)
  if #word > 64 then return nil end
  local best, least = nil, math.max(1, (#word + 1) // 3) + 1
  word = word:lower()
  for _, name in ipairs(names) do
    local edits = distance(word, name:lower())
    if edits < least then
      best, least = name, edits
    end
  end
  for _, name in ipairs(best and {} or names) do
    local related = #word > 2
      and #name > 2
      and (name:find(word, 1, true) or word:find(name, 1, true))
    if related and (not best or #name > #best) then best = name end
  end
  return best
end

---Whether a table has the keys 1 to n, and no others.
---@param t table
---@return boolean
function errors.is_list(t)
  local count = 0
  for _ in next, t do
    count = count + 1
    if rawget(t, count) == nil then return false end
  end
  return true
end

---The string keys of a table, sorted.
---@param set table
---@return string[]
function errors.names(set)
  local names = {}
  for name in next, set do
    if type(name) == "string" then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

---"unknown KIND 'x' (did you mean 'y'?); choose from ..."
---@param kind string
---@param given any
---@param names string[]
---@return string
function errors.unknown(kind, given, names)
  local message = string.format("unknown %s %s", kind, errors.show(given))
  if type(given) ~= "string" then
    message = string.format("%s is not a known %s", errors.show(given), kind)
  end
  local guess = type(given) == "string" and nearest(given, names)
  if guess then message = string.format("%s (did you mean '%s'?)", message, guess) end
  if #names == 0 then return message .. "; there are none" end
  return #names > 24 and message or message .. "; choose from " .. table.concat(names, ", ")
end

---Refuses a table with a key that is not in `known`. The first such key in sorted order is
---named, so that the message is the same in every run.
---@param given table
---@param known table<string, any>
---@param kind string
---@param raise fun(format: string, ...: any)
function errors.check_keys(given, known, kind, raise)
  for key in next, given do
    if known[key] == nil then
      for _, name in ipairs(errors.names(given)) do
        if known[name] == nil then raise("%s", errors.unknown(kind, name, errors.names(known))) end
      end
      raise("%s", errors.unknown(kind, key, errors.names(known)))
    end
  end
end

---Refuses a name that is not a key of `known`.
---@param name any
---@param known table<string, any>
---@param kind string
---@param raise fun(format: string, ...: any)
function errors.check_name(name, known, kind, raise)
  if known[name] == nil then raise("%s", errors.unknown(kind, name, errors.names(known))) end
end

---A message handler for xpcall. Makes the message start with a file and line in the user's script,
---with the full path where Lua has shortened it.
---@param message any
---@return string
function errors.locate(message)
  local kind = core.error_kind(message)
  if kind == "input" or kind == "memory" then return message end
  if type(message) ~= "string" then
    local metatable = debug.getmetatable(message)
    message = metatable and rawget(metatable, "__tostring") and tostring(message)
      or "error: " .. errors.show(message)
  end
  message = message:gsub(ENGINE_POSITION, "")
  for level = 2, 30 do
    local frame = debug.getinfo(level, "S")
    if not frame then break end
    local file = frame.source:match "^@(.*)" or frame.short_src
    for _, prefix in ipairs { file, frame.short_src } do
      if message:sub(1, #prefix + 1) == prefix .. ":" then
        return file .. message:sub(#prefix + 1)
      end
    end
  end
  return message:find "^[^\n]-%.lua:%d+: " and message or core.location() .. message
end

return errors
