-- Reads flags: --name value, --name=value, -j2, and `--` before operands that start with a dash.
local core = require "core"
local errors = require "script.runtime.errors"

local options = {}

---The name that the program was started by.
options.program = "moongrid"

---@class Option
---@field read? fun(text: string, flag: string): any nil for a flag that takes no value
---@field repeats? boolean its values are gathered in a list

local HELP = { ["--help"] = {}, ["-h"] = {} }

---@param argument string
---@return string flag
---@return string? value
local function split(argument)
  local flag, value = argument:match "^(%-%-[^=]*)=(.*)$"
  if not flag then
    flag, value = argument:match "^(%-[^-])(.+)$"
  end
  return flag or argument, value
end

---@param arguments string[]
---@param known table<string, Option> by flag
---@return table<string, any> given the values by flag, so that --max-memory is `given.max_memory`;
---`given.as_typed` lists the flags as they were typed
---@return string[] operands
function options.parse(arguments, known)
  local given, operands, at = { as_typed = {} }, {}, 1
  while arguments[at] and arguments[at] ~= "--" do
    local argument = arguments[at]
    at = at + 1
    if argument:find "^%-." then
      local flag, text = split(argument)
      local option = known[flag]
        or HELP[flag]
        or errors.refuse("%s", errors.unknown("flag", flag, errors.names(known)))
      if option.read and not text then
        text, at = arguments[at], at + 1
      end
      if (option.read == nil) ~= (text == nil) then
        errors.refuse("%s %s", flag, text and "takes no value" or "needs a value")
      end
      local key = HELP[flag] and "help" or flag:gsub("^%-+", ""):gsub("%-", "_")
      local value = not option.read or option.read(text --[[@as string]], flag)
      table.insert(given.as_typed, { flag = flag, text = text })
      if option.repeats then
        given[key] = given[key] or {}
        table.insert(given[key], value)
      else
        given[key] = value
      end
    else
      operands[#operands + 1] = argument
    end
  end
  return given, table.move(arguments, at + 1, #arguments, #operands + 1, operands)
end

---@param text string
---@return string
function options.text(text) return text end

---@param text string
---@param flag string
---@return integer
function options.integer(text, flag)
  return core.parse_integer(text)
    or errors.refuse("%s takes a whole number of up to 18 digits, not '%s'", flag, text) --[[@as integer]]
end

---@param text string
---@param flag string
---@return number
function options.seconds(text, flag)
  local seconds = tonumber((text:gsub("s$", "")))
  if not seconds or seconds <= 0 or seconds > 1e9 then
    errors.refuse("%s takes a number of seconds above 0, not '%s'", flag, text)
  end
  return seconds --[[@as number]]
end

local UNITS = { [""] = 1, k = 1 << 10, m = 1 << 20, g = 1 << 30, t = 1 << 40 }

---@param text string
---@param flag string
---@return integer
function options.bytes(text, flag)
  local number, unit = text:lower():match "^([%d.]+) ?([kmgt]?)i?b?$"
  local bytes = tonumber(number or "") and tonumber(number) * 1.0 * UNITS[unit]
  if not bytes or bytes < UNITS.m or bytes > 1 << 60 then
    errors.refuse("%s takes a size of at least 1M, such as 512M or 2G, not '%s'", flag, text)
  end
  return math.floor(bytes --[[@as number]])
end

---@param text string
---@param flag string
---@return { name: string, text: string }
function options.setting(text, flag) return require("rule.params").setting(text, flag) end

---@param least integer
---@param most integer
---@return fun(text: string, flag: string): integer
function options.between(least, most)
  return function(text, flag)
    local number = options.integer(text, flag)
    if number < least or number > most then
      errors.refuse("%s takes from %d to %d, not %d", flag, least, most, number)
    end
    return number
  end
end

---@param kind string
---@param known table<string, any>
---@return fun(text: string): string
function options.choice(kind, known)
  return function(text)
    errors.check_name(text, known, kind, errors.refuse)
    return text
  end
end

---@param text string
---@return { index: integer, count: integer }
function options.shard(text)
  local part, whole = text:match "^(%d+)/(%d+)$"
  local index, count = core.parse_integer(part or ""), core.parse_integer(whole or "")
  if not (index and count and index >= 1 and index <= count) then
    errors.refuse("--shard takes I/N, with I from 1 to N, not '%s'", text)
  end
  return { index = index, count = count }
end

---@param text string
---@return { rows: integer, cols: integer }
function options.size(text)
  local height, width = text:match "^(%d+)[xX](%d+)$"
  local rows, cols = core.parse_integer(height or text), core.parse_integer(width or text)
  if not (rows and cols) then
    errors.refuse("--size takes ROWSxCOLS, such as 9x9, not '%s'", text)
  end
  local allowed, problem = errors.attempt(core.grid, rows, cols)
  if not allowed then errors.refuse("--size %s", problem) end
  return { rows = rows, cols = cols }
end

---A level's number, or else its title.
---@param text string
---@return integer|string
function options.level(text)
  return text:find "^[-+]?%d+$" and math.tointeger(tonumber(text)) or text
end

---Adds the flags that every command which runs a rule has.
---@param known table<string, Option>
---@return table<string, Option>
function options.with_sim_flags(known)
  known["--steps"] = { read = options.text }
  known["--moves"] = { read = options.text }
  known["--set"] = { read = options.setting, repeats = true }
  known["--seed"] = { read = options.integer }
  known["--level"] = { read = options.level }
  known["--no-header"] = {}
  known["--no-skip"] = {}
  known["--no-compile"] = {}
  known["--timeout"] = { read = options.seconds }
  known["--max-memory"] = { read = options.bytes }
  return known
end

---Converts those flags to a sim's options, except for --set, which cannot be parsed without a rule.
---@param given table<string, any>
---@return table<string, any>
function options.of_flags(given)
  return {
    steps = given.steps,
    moves = given.moves,
    seed = given.seed,
    level = given.level,
    skip = not given.no_skip,
    compile = not (given.no_compile or given.trace or given.trace_verbs),
    header = not given.no_header,
  }
end

---Converts the flags to a sim's options, parameters included, and checks them against a rule.
---@param definition Definition
---@param given table<string, any>
---@param settings? { name: string, text: string }[] the parameters to override
---@return Options
function options.for_sim(definition, given, settings)
  local params, sim_options = require "rule.params", require "rule.options" -- not needed for --help
  local chosen = options.of_flags(given)
  chosen.params = settings and params.parse_all(definition.params, settings)
  return sim_options.check(definition, chosen, errors.refuse)
end

---Quotes a word for a shell, if it needs that.
---@param word string
---@return string
function options.quoted(word)
  return word:find "^[%w_./=:,+@-]+$" and word or "'" .. word:gsub("'", "'\\''") .. "'"
end

return options
