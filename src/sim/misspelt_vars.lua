-- Notes a var whose name is nearly that of one which the rule declares.
--
-- `sim.vars` is a plain table, and a metatable to catch writes would show, to scripts and in captured
-- state. So its keys are looked over after a run, a turn or a call for steps instead.
local core = require "core"
local errors = require "script.runtime.errors"

local misspelt_vars = {}

-- Short names such as `dx` and `dy`, or `row` and `low`, differ by one letter on purpose.
local SHORTEST_WITH_TYPO = 4

-- A rule with more undeclared names than this uses its vars as a map, with data for keys.
local MOST_NAMES = 200

local NONE, next, type = {}, next, type

---@class misspelt_vars.Seen
---@field names table<string, true> those that are declared, or have been judged
---@field count integer of those judged

---By the rule's name and declared vars, so that loading a rule again does not repeat its notes.
---@type table<string, misspelt_vars.Seen>
local seen_by_rule = {}

---Notes wait here while they would be dropped, as they are in a replay or in a sweep's worker.
---@type string[]
local waiting = {}

---Whether one letter is added, dropped or changed, or two adjacent ones are swapped.
---@param a string
---@param b string
---@return boolean
local function differ_by_one_typo(a, b)
  local at = 1
  while at <= #a and a:byte(at) == b:byte(at) do
    at = at + 1
  end
  a, b = a:sub(at), b:sub(at)
  return a:sub(2) == b:sub(2)
    or a:sub(2) == b
    or a == b:sub(2)
    or a:sub(1, 2) == b:sub(1, 2):reverse() and a:sub(3) == b:sub(3)
end

---What names such as `team1` and `team2`, `pos_r` and `pos_c`, or `posx` and `posy` have in common.
---@param name string
---@return string
local function series_of(name)
  return (name:gsub("%d+", ""):gsub("_%a$", "#"):gsub("(%l)%u$", "%1#"):gsub("[xyz]$", "#"))
end

---@param name string
---@param declared string
---@return boolean
local function is_near(name, declared)
  local a, b = name:lower():gsub("_", ""), declared:lower():gsub("_", "")
  if a == b then return #a > 1 end
  return math.max(#a, #b) >= SHORTEST_WITH_TYPO
    and series_of(name) ~= series_of(declared)
    and differ_by_one_typo(a, b)
end

---@param definition Definition
---@param name string
local function add_note_if_near(definition, name)
  for _, declared in ipairs(errors.names(definition.fields.vars)) do
    if is_near(name, declared) then
      local format = "%s: sim.vars.%s is set but not declared (did you mean '%s'?); \z
        if it is meant, add it to the rule's vars"
      return table.insert(waiting, format:format(definition.name, name, declared))
    end
  end
end

---@param definition Definition
---@param vars table
---@param seen misspelt_vars.Seen
local function judge_new_names(definition, vars, seen)
  for _, name in ipairs(errors.names(vars)) do
    if not seen.names[name] and seen.count < MOST_NAMES then
      seen.names[name], seen.count = true, seen.count + 1
      add_note_if_near(definition, name)
    end
  end
end

---@type table<Definition, misspelt_vars.Seen>
local seen_by_definition = setmetatable({}, {
  __mode = "k",
  __index = function(self, definition)
    local declared, names = errors.names(definition.fields.vars), {}
    for _, name in ipairs(declared) do
      names[name] = true
    end
    local key = definition.name .. " " .. table.concat(declared, " ")
    seen_by_rule[key] = seen_by_rule[key] or { names = names, count = 0 }
    self[definition] = seen_by_rule[key]
    return seen_by_rule[key]
  end,
})

---The notes that have not been given, which are now the caller's to give.
---@return string[]
function misspelt_vars.take_waiting()
  local notes = waiting
  waiting = {}
  return notes
end

---Gives a note for each misspelt name among a sim's vars, unless it has had one.
---@param runner Runner
---@param other_vars? table to look over in place of its present ones
function misspelt_vars.check(runner, other_vars)
  local vars = runner.vars_check and (other_vars or runner.vars)
  if not vars then return end
  local seen = seen_by_definition[runner.rule]
  local names = seen.names
  for name in next, seen.count < MOST_NAMES and vars or NONE do
    if not names[name] and type(name) == "string" then
      judge_new_names(runner.rule, vars, seen)
      break
    end
  end
  if not waiting[1] or core.quiet() then return end
  for _, note in ipairs(misspelt_vars.take_waiting()) do
    errors.note(note)
  end
end

local Check = { __close = function(self) misspelt_vars.check(self.runner) end }

---A value that checks the sim's vars whenever it is closed. So a run that fails, perhaps because of
---the misspelling, gets its note too.
---@param runner Runner
---@return table|false check false if the rule declares no vars
function misspelt_vars.check_on_close(runner)
  return next(runner.rule.fields.vars) ~= nil and setmetatable({ runner = runner }, Check)
end

return misspelt_vars
