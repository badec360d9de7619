-- Whether a save belongs to a rule. A rule may be moved, renamed or edited and still open its saves,
-- but only while all that a save holds still means the same.
local Alphabet = require "rule.alphabet"
local core = require "core"
local dump = require "script.sandbox.dump"
local errors = require "script.runtime.errors"
local move_text = require "rule.move_text"
local names = require "sim.save.names"
local proxy = require "script.runtime.proxy"
local text = require "sim.save.text"

local identity = {}

local SETTINGS = { "cells", "phases", "steps_per_turn" }

---Each of the first four fields is a block of a save.
---@class Identity
---@field rule table<string, any> its name, its fingerprint and its SETTINGS
---@field symbols table<string, string> what each stands for
---@field declared table<string, string> the type of each declared var
---@field locals table<string, string> a checksum of each variable's first value
---@field holds_state table<string, true> the variables that the rule can change, at any depth
---@field names LocalNames

-- ---- Describing a rule ----

---@param own LocalNames
---@param value any
---@return string
local function describe_value(own, value)
  if not names.is_object(value) then return text.spell(value) end
  return type(value) == "function" and "<function>" or "<" .. (own.name_of[value] or "") .. ">"
end

---@param own LocalNames
---@param object any
---@return string
local function describe_object(own, object)
  local contents, words = names.first_contents(own, object), { own.name_of[object] }
  if core.kind(object) then
    return core.kind(object) .. core.wrap_of(contents.extra) .. (contents.extra + 0):to_text()
  end
  for key, value in next, contents.entries do
    if type(key) ~= "string" or type(value) ~= "function" then
      words[#words + 1] = describe_value(own, key) .. "=" .. describe_value(own, value)
    end
  end
  table.sort(words)
  return table.concat(words, " ") .. " " .. describe_value(own, contents.extra)
end

---@param value any
---@return boolean
local function is_code(value)
  return type(value) == "function" or proxy.state(value) ~= nil and not proxy.inner(value, "rule")
end

---Functions and libraries are left out, so that editing or adding one keeps the checksums.
---@param own LocalNames
---@return table<string, string>
local function checksum_variables(own)
  local sums = {}
  for _, variable in ipairs(own.variables) do
    if not is_code(variable.first) or variable.is_assigned then
      sums[variable.name] = core.checksum(describe_value(own, variable.first))
    end
  end
  for _, object in ipairs(own.objects) do
    if not is_code(object) then
      local name = own.variable_of[object].name
      sums[name] = core.checksum(sums[name] .. describe_object(own, object))
    end
  end
  return sums
end

---@param code? dump.Function
---@param words any[] receives its instructions and constants, which no comment or line end changes
local function describe_code(code, words)
  if not code then return end
  for _, instruction in ipairs(code.code) do
    words[#words + 1] = instruction.op .. instruction.jump
  end
  for _, constants in ipairs { code.strings, code.numbers } do
    for _, index in ipairs(names.sorted_keys(constants, {})) do
      words[#words + 1] = text.spell(constants[index])
    end
  end
  for _, inner in ipairs(code.inner) do
    describe_code(inner, words)
  end
end

---A checksum of all that a rule is: its code, its locals and its settings.
---@param definition Definition
---@param own LocalNames
---@param sums table<string, string>
---@return string
local function fingerprint(definition, own, sums)
  local words, fields = {}, definition.fields
  for _, object in ipairs(own.objects) do
    if type(object) == "function" and names.is_script(object) then
      words[#words + 1] = own.name_of[object]
      describe_code(dump.read(object), words)
    end
  end
  for _, t in ipairs { sums, fields.params, fields.vars } do
    words[#words + 1] = describe_object(own, t)
  end
  for _, key in ipairs { "wrap", "answer", "settle_first" } do
    words[#words + 1] = describe_value(own, fields[key])
  end
  words[#words + 1] = move_text.format_all(definition.candidates or {})
  return core.checksum(table.concat(words, " "))
end

---@param definition Definition
---@return table<string, string> meanings such as "2", or "2 frozen=1"
local function describe_symbols(definition)
  local described, alphabet = {}, definition.alphabet
  for index, symbol in pairs((Alphabet.split(definition.fields.symbols and definition.chars))) do
    local meaning = alphabet and alphabet.meanings[index] or { board = index }
    described[symbol] = tostring(meaning.board)
    for _, layer in ipairs(errors.names(meaning)) do
      if layer ~= "board" and meaning[layer] ~= 0 then
        described[symbol] = ("%s %s=%d"):format(described[symbol], layer, meaning[layer])
      end
    end
  end
  return described
end

---@param own LocalNames
---@return table<string, true>
local function find_state(own)
  local found = {}
  for _, variable in ipairs(own.variables) do
    found[variable.name] = variable.is_assigned or nil
  end
  for object in next, own.changeable do
    local variable = type(object) ~= "function" and own.variable_of[object]
    if variable and not variable.is_declared_var then found[variable.name] = true end
  end
  return found
end

---@param definition Definition
---@return Identity
local function describe(definition)
  local own, fields, declared = names.new(definition), definition.fields, {}
  for _, name in ipairs(errors.names(fields.vars)) do
    declared[name] = core.kind(fields.vars[name]) or type(fields.vars[name])
  end
  local sums = checksum_variables(own)
  return {
    rule = {
      name = definition.file_name or false,
      fingerprint = fingerprint(definition, own, sums),
      cells = fields.symbols and "symbols" or "numbers",
      phases = fields.phases or 1,
      steps_per_turn = fields.steps_per_turn or false,
    },
    symbols = describe_symbols(definition),
    declared = declared,
    locals = sums,
    holds_state = find_state(own),
    names = own,
  }
end

---@param definition Definition
---@return Identity
function identity.of(definition)
  definition.identity = definition.identity or describe(definition)
  return definition.identity
end

-- ---- Checking a save against it ----

---@param format string
---@param ... any
function identity.refuse_changed(format, ...)
  errors.refuse("the save belongs to another rule, or another version of it: " .. format, ...)
end

---Refuses a save unless it has exactly the names that the rule has.
---@param kind string
---@param saved table<string, any>
---@param present table<string, any>
function identity.check_names(kind, saved, present)
  for _, name in ipairs(errors.names(saved)) do
    if rawget(present, name) == nil then
      identity.refuse_changed("it has the %s '%s', which this rule lacks", kind, name)
    end
  end
  for _, name in ipairs(errors.names(present)) do
    if saved[name] == nil then identity.refuse_changed("it lacks the %s '%s'", kind, name) end
  end
end

---Refuses a save unless a variable began with the same value in the rule that made it.
---@param self Identity
---@param saved Identity
---@param name string
function identity.check_variable(self, saved, name)
  if saved.locals[name] == self.locals[name] then return end
  if not saved.locals[name] then identity.refuse_changed("it lacks the local '%s'", name) end
  identity.refuse_changed("the local '%s' began with another value", name)
end

---@param self Identity
---@param saved Identity
local function check_rule(self, saved)
  local name = saved.rule.name
  if name and name == self.rule.name or saved.rule.fingerprint == self.rule.fingerprint then
    return
  end
  local function title(rule) return rule.name and "'" .. tostring(rule.name) .. "'" end
  errors.refuse(
    "the save belongs to another rule: it is of %s, and this is %s",
    title(saved.rule) or "a rule that a program defined",
    title(self.rule) or name and "a rule that a program defined" or "one with other code"
  )
end

---@param kind string
---@param saved table<string, any>
---@param present table<string, any>
local function check_meanings(kind, saved, present)
  for _, name in ipairs(errors.names(saved)) do
    if saved[name] ~= present[name] then
      local now = present[name] == nil and "unknown" or present[name]
      identity.refuse_changed("%s '%s' was %s, and here it is %s", kind, name, saved[name], now)
    end
  end
end

---A rule may gain symbols, since no saved cell can mean one of those.
---@param self Identity
---@param saved Identity
function identity.check(self, saved)
  check_rule(self, saved)
  for _, name in ipairs(SETTINGS) do
    check_meanings("the setting", { [name] = saved.rule[name] or false }, self.rule)
  end
  check_meanings("the symbol", saved.symbols, self.symbols)
  identity.check_names("declared var", saved.declared, self.declared)
  check_meanings("the type of the var", saved.declared, self.declared)
  for _, name in ipairs(errors.names(self.holds_state)) do
    identity.check_variable(self, saved, name)
  end
end

return identity
