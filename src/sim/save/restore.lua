-- Makes a sim from a save. docs/saving.md specifies the format.
local Objects = require "sim.save.objects"
local Runner = require "sim.runner"
local core = require "core"
local errors = require "script.runtime.errors"
local identity = require "sim.save.identity"
local loader = require "rule.loader"
local move_text = require "rule.move_text"
local names = require "sim.save.names"
local params = require "rule.params"
local proxy = require "script.runtime.proxy"
local text = require "sim.save.text"
local values = require "sim.values"

local EMPTY = { words = {}, body = "" }

local KINDS = "rule symbols declared locals options params progress counters layers sim assigned"

---@param save string
---@return table<string, SaveBlock> by_kind
---@return SaveBlock[] objects
local function sort_blocks(save)
  local by_kind, objects = {}, {}
  for kind in KINDS:gmatch "%S+" do
    by_kind[kind] = EMPTY
  end
  for _, block in ipairs(text.blocks(save)) do
    local kind = block.words[1]
    if Objects.is_object(block) then
      objects[#objects + 1] = block
    elseif by_kind[kind] == EMPTY and #block.words == 1 then
      by_kind[kind] = block
    else
      text.damaged("the block %s is unknown or repeated", errors.show(kind))
    end
  end
  return by_kind, objects
end

---@param block SaveBlock whose keys are strings
---@param objects? SavedObjects if its values may be objects
---@return table<string, any>
local function fields_of(block, objects)
  local fields = {}
  for key_word, word in text.entries(block) do
    local key = text.value(key_word)
    if type(key) ~= "string" or fields[key] ~= nil then
      text.damaged("the key %s is not a name, or is repeated", errors.show(key_word))
    end
    if objects then
      fields[key] = objects:value(word)
    else
      fields[key] = text.value(word)
    end
  end
  return fields
end

---@param fields table<string, any>
---@param types table<string, string> of the fields that are allowed
---@return table<string, any> fields
local function check_fields(fields, types)
  for _, name in ipairs(errors.names(fields)) do
    local value = fields[name]
    if (math.type(value) or type(value)) ~= types[name] or proxy.state(value) then
      text.damaged("%s is unknown, or of the wrong type", errors.show(name))
    end
  end
  return fields
end

---@param runner Runner
---@param saved table<string, any>
local function restore_layers(runner, saved)
  local layers = { board = runner.board }
  for name, layer in next, runner.layers do
    layers[name] = layer
  end
  identity.check_names("layer", saved, layers)
  for name, layer in next, layers do
    if core.kind(saved[name]) ~= "grid" then text.damaged("the layer '%s' is no grid", name) end
    layer:assign(saved[name])
    layer:wrap(core.wrap_of(saved[name]))
  end
end

---@param runner Runner
---@param blocks table<string, SaveBlock>
---@param outcome? string
local function restore_progress(runner, blocks, outcome)
  local progress, counters, counts = fields_of(blocks.progress), fields_of(blocks.counters), {}
  identity.check_names("counter", counters, runner.rule.counters)
  for i, name in ipairs(runner.rule.fields.counters) do
    counts[i] = counters[name]
    if math.type(counts[i]) ~= "integer" then
      text.damaged("the counter '%s' is no integer", name)
    end
  end
  local ok, problem = errors.attempt(core.set_progress, runner.state, progress, counts, outcome)
  if not ok then text.damaged("%s", problem) end
  errors.check_keys(progress, core.progress(runner.state), "field", text.damaged)
  if runner:is_in_turn() and (runner.state:stopped() or not runner.rule.fields.step) then
    text.damaged "it is in the middle of a turn that cannot go on"
  end
end

---@param runner Runner
---@param saved table<string, any>
---@param vars? table
local function restore_values(runner, saved, vars)
  local overrides, own = {}, nil
  params.check(runner.rule.params, saved, identity.refuse_changed)
  for name, value in next, saved do
    if names.is_object(value) then
      own = own or {}
      own[name] = value
    end
    if not names.is_same(value, runner.rule.params[name]) then overrides[name] = value end
  end
  runner.overrides = next(overrides) ~= nil and overrides
  values.track(runner, vars or own and {}, own)
  values.apply_params(runner)
end

---@param objects SavedObjects
---@param block SaveBlock
local function assign_locals(objects, block)
  local own = objects.rule.names
  for name_word, word in text.entries(block) do
    local name = text.value(name_word)
    local variable = own.variable_named[name]
    if not (variable and own.changeable[variable.holder]) then
      identity.refuse_changed("this rule never assigns to a local '%s'", name)
    end
    debug.setupvalue(variable.holder, variable.number, objects:value(word))
  end
end

---Only raw reads are made, since a table of moves may have one of the rule's metatables.
---@param list? table
---@return moongrid.Move[]|false
local function check_moves(list)
  if not list then return false end
  local plain = {}
  for place, move in next, list do
    plain[place] = move
    if type(move) == "table" then
      plain[place] = {}
      for key, word in next, move do
        plain[place][key] = not names.is_object(word) and word
      end
    end
  end
  if debug.getmetatable(list) then text.damaged "its moves are not a plain list" end
  move_text.list(plain, text.damaged)
  return list
end

---Like a clone, the sim has its own contents even for locals that its rule shares with a program.
---@param definition Definition
---@param block SaveBlock
---@return Runner
local function new_runner(definition, block)
  local types = { seed = "integer", skip = "boolean", compile = "boolean" }
  local runner = Runner.new(definition, check_fields(fields_of(block), types))
  runner.locals = not definition.locals.is_constant and definition.locals
  return runner
end

---@param definition Definition
---@param save any
---@return Runner
return function(definition, save)
  if type(save) ~= "string" then
    errors.refuse("restore: expected the text of a save, got %s", errors.show(save))
  end
  local blocks, object_blocks = sort_blocks(loader.unpacked(save, "the save"))
  local saved = {}
  for _, kind in ipairs { "rule", "symbols", "declared", "locals" } do
    saved[kind] = fields_of(blocks[kind])
  end
  identity.check(identity.of(definition), saved)
  local runner = new_runner(definition, blocks.options)
  local _ <close> = runner:enter()
  local objects = Objects.build(runner, saved, object_blocks)
  local sim = fields_of(blocks.sim, objects)
  check_fields(sim, { outcome = "string", vars = "table", moves = "table" })
  assign_locals(objects, blocks.assigned)
  restore_layers(runner, fields_of(blocks.layers, objects))
  restore_progress(runner, blocks, sim.outcome)
  restore_values(runner, fields_of(blocks.params, objects), sim.vars)
  runner.moves = check_moves(sim.moves)
  if saved.rule.fingerprint ~= identity.of(definition).rule.fingerprint then
    errors.note(
      definition.name .. " has changed since this game was saved, and may play it differently"
    )
  end
  return runner
end
