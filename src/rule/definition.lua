-- Checks a rule's definition, and works out what the engine needs to run it.
local bytecode = require "script.sandbox.bytecode"
local core = require "core"
local errors = require "script.runtime.errors"
local move_text = require "rule.move_text"
local proxy = require "script.runtime.proxy"
local turn_fields = require "rule.turn_fields"

---@class Definition
---@field fields table what was passed to `moongrid.rule`, merged with the rule that it extends
---@field name string its file, for messages
---@field file_name? string of the file that returned it, without its folder or ".lua"
---@field identity? Identity what its saves know it by
---@field params table<string, any>
---@field header string[]
---@field layers string[]
---@field counters table<string, integer> each counter's index by name; an unknown name raises
---@field chars? string the symbols in order; nil for integers
---@field alphabet? Alphabet
---@field candidates? moongrid.Move[] if `moves` is a list
---@field keys table<string, moongrid.Move> for `moongrid play`, by a key's name or its character
---@field roots table the hooks, the parameters by name, and the functions in the initial vars
---@field reload? fun(): Definition builds the rule afresh
---@field isolate fun() gives each sim its own locals; called once a file has returned the rule
---@field locals Locals set by sim/rule_object.lua, as are `isolate` and the fields below
---@field isolated_locals? Locals those that start afresh for each sim
---@field hooks? core.Hooks
---@field programs table<string|false, core.Program> by the parameters that are set
---@field program_count integer
---@field compiler_notes? table<string, core.CompilerNotes> by hook, if someone wants to know why it is not compiled
---@field shown_moves? function the hook that `rule.moves` gives, which lists even masks and candidates
---@field shown_vars table the copy that `rule.vars` gives, so no script can change the initial vars

local definition = {}

local FIELD_TYPES = {
  extends = "string table",
  header = "table",
  case_count = "boolean",
  levels = "boolean",
  symbols = "string table",
  cells = "string",
  wrap = "string boolean",
  params = "table",
  phases = "number",
  steps_per_turn = "number",
  settle_first = "boolean",
  keys = "table",
  counters = "table",
  layers = "table",
  vars = "table",
  outputs = "table",
  answer = "string function",
  read = "function",
  setup = "function",
  step = "function",
  move = "function",
  moves = "function table",
  view = "function",
  generate = "function",
  colours = "table",
  colors = "table",
}

local HOOKS = { "read", "setup", "step", "move", "moves", "view", "answer", "generate" }

---The fields of a header that are not parameters.
local HEADER_FIELDS = { rows = true, cols = true, size = true, steps = true }

---What every rule can print, besides its own counters and outputs.
definition.STANDARD_OUTPUTS =
  { answer = true, board = true, steps = true, last_change = true, turns = true, outcome = true }

---"file:line: " for a message about a hook.
---@param hook function
---@param line? integer the hook's first line, if left out
---@return string
local function hook_location(hook, line)
  local about = debug.getinfo(hook, "S")
  if about.what == "C" then return core.location() end
  return string.format(
    "%s:%d: ",
    about.source:match "^@(.*)" or about.short_src,
    line or about.linedefined
  )
end

---@param declared table
local function check_types(declared)
  for _, key in ipairs(errors.names(declared)) do
    if not FIELD_TYPES[key] and type(declared[key]) == "function" then
      error(hook_location(declared[key]) .. errors.unknown("hook", key, HOOKS), 0)
    end
  end
  errors.check_keys(declared, FIELD_TYPES, "key", errors.fail)
  for _, key in ipairs(errors.names(declared)) do
    local is_unset = key == "steps_per_turn" and declared[key] == false
    if not is_unset and not FIELD_TYPES[key]:find(type(declared[key]), 1, true) then
      errors.fail(
        "'%s' must be a %s, not %s",
        key,
        FIELD_TYPES[key]:gsub(" ", " or a "),
        errors.show(declared[key])
      )
    end
  end
end

---@param what string
---@param name any
local function check_name(what, name)
  if type(name) ~= "string" or not name:find "^[%a_][%w_]*$" or #name > 40 then
    errors.fail(
      "%s: %s is not a name of up to 40 letters, digits and underscores",
      what,
      errors.show(name)
    )
  end
end

---@param what string
---@param list any[]
---@return table<string, integer> indices
local function index_names(what, list)
  local indices = {}
  for index, name in next, list do
    if math.type(index) ~= "integer" or index > #list then
      errors.fail('%s must be a list of names, such as { "score" }', what)
    end
    check_name(what, name)
    if indices[name] then errors.fail("%s: '%s' is listed twice", what, name) end
    indices[name] = index
  end
  return indices
end

---@param ... table?
---@return table
local function merged(...)
  local all = {}
  for i = 1, select("#", ...) do
    for key, value in next, select(i, ...) or {} do
      all[key] = value
    end
  end
  return all
end

---@param base? string[]
---@param more? string[]
---@return string[]
local function joined(base, more)
  local all = table.move(base or {}, 1, #(base or {}), 1, {})
  local present = index_names("a list", all)
  for _, name in ipairs(more or {}) do
    if not present[name] then all[#all + 1] = name end
  end
  return all
end

---A variant adds to its base's parameters, vars, outputs, counters, layers, colours and keys, and
---replaces the rest.
---@param declared table
---@param base table
---@return table
local function inherit(declared, base)
  local fields = merged(base, declared)
  for _, key in ipairs { "params", "vars", "outputs" } do
    fields[key] = merged(base[key], declared[key])
    for name in next, fields[key] do
      if key ~= "vars" then check_name(key, name) end
    end
  end
  for _, key in ipairs { "counters", "layers" } do
    index_names(key, declared[key] or {})
    fields[key] = joined(base[key], declared[key])
  end
  if declared.symbols or declared.cells then
    fields.symbols, fields.cells = declared.symbols, declared.cells
  end
  fields.colours, fields.colors = merged(base.colours, declared.colours, declared.colors), nil
  fields.keys = merged(base.keys, declared.keys)
  fields.header, fields.extends = merged(fields.header), nil
  if type(fields.moves) == "table" then fields.moves = merged(fields.moves) end
  return fields
end

---@param fields table
local function check_header(fields)
  local indices = index_names("header", fields.header)
  errors.check_keys(
    indices,
    merged(HEADER_FIELDS, fields.params),
    "header field or parameter",
    errors.fail
  )
  if indices.size and (indices.rows or indices.cols) then
    errors.fail "header: 'size' stands for both 'rows' and 'cols'"
  end
end

---@param fields table
local function check_outputs(fields)
  local names = merged(definition.STANDARD_OUTPUTS)
  for _, key in ipairs { "counters", "layers" } do
    for _, name in ipairs(fields[key]) do
      if names[name] then
        errors.fail("%s: the name '%s' is taken by something else that can be printed", key, name)
      end
      names[name] = true
    end
  end
  for name, output in pairs(fields.outputs) do
    if names[name] then errors.fail("outputs: the name '%s' is taken", name) end
    if type(output) ~= "function" then errors.fail("outputs: '%s' must be a function", name) end
    names[name] = true
  end
  names.answer = nil
  if type(fields.answer) == "string" then
    errors.check_name(fields.answer, names, "counter for the answer", errors.fail)
  end
end

---Looks for a line that seems to change the board but does not, such as `board = grid`. It is an
---error if it is certainly a mistake, and a note if it could be intended.
---@param hook function
---@param name string
local function check_changes(hook, name)
  local mistake = bytecode.find_mistake(hook)
  if not mistake then return end
  local advice = "assigning to the board only rebinds a local; write board:assign(grid)"
  if mistake.method then
    advice = "%s gives a new grid, which is dropped here; to change the board, write board:%s"
    advice = advice:format(mistake.method, core.primitives[mistake.method].verb)
  end
  local message =
    string.format("%s%s (in the %s hook)", hook_location(hook, mistake.line), advice, name)
  if mistake.is_certain then error(message, 0) end
  errors.note(message)
end

---@param fields table
---@param declared table
local function check_hooks(fields, declared)
  if not fields.step and not fields.move and type(fields.answer) ~= "function" then
    errors.fail "a rule needs a 'step' or a 'move' hook"
  end
  if fields.moves and not fields.move then
    errors.fail "a rule that lists 'moves' needs a 'move' hook"
  end
  for _, name in ipairs { "setup", "step", "move" } do
    if declared[name] then check_changes(declared[name], name) end
  end
end

---@param given table a list of moves, and perhaps `try`
---@return moongrid.Move[]
local function read_candidates(given)
  local list, seen = merged(given), {}
  list.try = nil
  if given.try ~= nil and type(given.try) ~= "function" then
    errors.fail("moves: 'try' must be a function, not %s", errors.show(given.try))
  end
  if list[1] == nil or not errors.is_list(list) then
    errors.fail 'moves: expected a function, or a list of candidates such as { "up", "down" }'
  end
  for i, move in ipairs(list) do
    list[i] = type(move) == "string" and move_text.parse(move) or move
    local text = move_text.format(list[i], errors.fail)
    if seen[text] then errors.fail("moves: '%s' is listed twice", text) end
    seen[text] = true
  end
  return list
end

---@param self Definition
local function read_symbols(self)
  local fields = self.fields
  if fields.cells and fields.symbols then errors.fail "give 'symbols' or 'cells', not both" end
  errors.check_name(
    fields.cells or "integers",
    { digits = true, integers = true },
    "kind of cells",
    errors.fail
  )
  if type(fields.symbols) == "table" then
    self.alphabet = require("rule.alphabet").new(fields.symbols, self.layers)
  end
  self.chars = self.alphabet and self.alphabet.chars
    or fields.symbols
    or fields.cells == "digits" and "0123456789"
    or nil
  if self.chars == "" then errors.fail "symbols: there are none" end
end

---Builds a throwaway reader and state, so that settings which the C code rejects are reported when
---the rule is loaded and not when it first runs.
---@param self Definition
local function check_with_core(self)
  core.input("", "", self.chars, self.header):close()
  local layers = { core.grid(1, 1):wrapped(self.fields.wrap or false) }
  for i in ipairs(self.layers) do
    layers[i + 1] = layers[1]
  end
  core.state(layers, {}, self.fields.phases or 1, #self.fields.counters)
end

---@param value any
---@param found table
---@param seen table<table, true>
local function add_functions(value, found, seen)
  if type(value) == "function" then found[#found + 1] = value end
  if type(value) ~= "table" or seen[value] or proxy.state(value) then return end
  seen[value] = true
  for key, item in next, value do
    add_functions(key, found, seen)
    add_functions(item, found, seen)
  end
  add_functions(debug.getmetatable(value), found, seen)
end

---The values that all sims of a rule share, from which the search for its locals starts. Each sim
---gets a copy of the vars, but functions cannot be copied, so those in the vars are shared too.
---@param fields table
---@return table
local function find_roots(fields)
  local roots = merged(fields.params)
  for _, name in ipairs(HOOKS) do
    add_functions(fields[name], roots, {})
  end
  add_functions(fields.outputs, roots, {})
  add_functions(fields.vars, roots, {})
  return roots
end

---@param declared any
---@param find_base fun(base: any): Definition
---@param file? string nil for a rule that was written inside a program
---@return Definition
function definition.new(declared, find_base, file)
  if type(declared) ~= "table" or proxy.state(declared) then
    errors.fail("rule: expected a table of hooks and settings, got %s", errors.show(declared))
  end
  check_types(declared)
  local fields = inherit(declared, declared.extends and find_base(declared.extends).fields or {})
  check_header(fields)
  check_outputs(fields)
  check_hooks(fields, declared)
  turn_fields.check(fields)
  local self = {
    fields = fields,
    name = file or core.location():match "^(.*):%d+: $" or "the rule",
    params = fields.params,
    header = fields.header,
    layers = fields.layers,
    counters = setmetatable(index_names("counters", fields.counters), {
      __index = function(_, name)
        errors.fail("%s", errors.unknown("counter", name, fields.counters))
      end,
    }),
  }
  if type(fields.moves) == "table" then self.candidates = read_candidates(fields.moves) end
  self.keys = turn_fields.read_keys(fields.keys, declared.keys or {}, self.candidates)
  read_symbols(self)
  if next(fields.colours) then require("rule.palette").check(self) end
  check_with_core(self)
  self.roots = find_roots(fields)
  if not file then require("script.sandbox.host_globals").adopt(self.roots) end
  return self
end

return definition
