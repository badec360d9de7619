-- Builds the objects of a save. A function is only ever looked up by name, among those that the rule
-- could call anyway, and none is called: every read and write here is raw.
local built_ins = require "sim.save.built_ins"
local core = require "core"
local errors = require "script.runtime.errors"
local identity = require "sim.save.identity"
local metatables = require "script.sandbox.metatables"
local text = require "sim.save.text"

---@class SavedObjects
---@field runner Runner which owns its locals
---@field rule Identity
---@field saved Identity
---@field by_word table<string, any> such as "@1"
---@field tables SaveBlock[] still to be filled
---@field has_contents table<any, true>
---@field built_ins? table<string, any>
local Objects = {}
Objects.__index = Objects

local WRAPS = { none = true, horizontal = true, vertical = true, both = true }

-- A list with more holes than this for each entry does not get room for them.
local MOST_HOLES = 16

---@param block SaveBlock
local function refuse_block(block)
  text.damaged("cannot read %s", errors.show(table.concat(block.words, " ")))
end

---@param word string
---@return any
function Objects:value(word)
  if not word:find "^@" then return text.value(word) end
  return self.by_word[word] or text.damaged("there is no object %s", errors.show(word))
end

---@param block SaveBlock
---@param into table
---@return table into
function Objects:read_entries(block, into)
  for key_word, word in text.entries(block) do
    local key, value = self:value(key_word), self:value(word)
    if key == nil or key ~= key or value == nil or rawget(into, key) ~= nil then
      text.damaged("the key %s is not allowed, has no value or is repeated", errors.show(key_word))
    end
    rawset(into, key, value)
  end
  return into
end

---Each takes a block, and the local that it gives new contents to, if any. It gives the object.
---@type table<string, fun(self: SavedObjects, block: SaveBlock, existing: any): any>
local MAKERS = {}

---@param self SavedObjects
---@param block SaveBlock
function MAKERS.builtin(self, block)
  self.built_ins = self.built_ins or built_ins.of(self.runner)
  return self.built_ins[text.value(block.words[3])] or refuse_block(block)
end

MAKERS["local"] = function(self, block)
  local own, name = self.rule.names, text.value(block.words[3])
  local object = own.object_named[name]
  if not object then identity.refuse_changed("this rule has no local '%s'", name) end
  identity.check_variable(self.rule, self.saved, own.variable_of[object].name)
  return object
end

---What `#` gives for a list with holes depends on the size of the table's array, so that is set too.
function MAKERS.table(self, block, existing)
  local length, _, count = text.value(block.words[3]), block.body:gsub("\n", "\n")
  if math.type(length) ~= "integer" or length < 0 then refuse_block(block) end
  self.tables[#self.tables + 1] = block
  for key in next, existing or {} do
    rawset(existing, key, nil)
  end
  if length > MOST_HOLES * count then length = 0 end
  local items = 0
  for key in block.body:gmatch " (%S*)[^\n]*\n" do
    if key:find "^[1-9]%d*$" and tonumber(key) <= length then items = items + 1 end
  end
  return existing or core.sized_table(length, count - items)
end

function MAKERS.grid(_, block, existing)
  local kind, _, rows, cols, wrap = table.unpack(block.words)
  rows, cols = text.value(rows), text.value(cols)
  local grid = math.type(rows) == "integer"
      and math.type(cols) == "integer"
      and WRAPS[wrap]
      and core.grid_of_cells(block.body, rows, cols, wrap, kind == "mask")
    or refuse_block(block)
  if not existing then return grid end
  existing:assign(grid)
  existing:wrap(wrap)
  return existing
end

MAKERS.mask = MAKERS.grid

local WORD_COUNTS = { builtin = 3, ["local"] = 3, table = 4, grid = 5, mask = 5 }

---@param block SaveBlock
---@return boolean
function Objects.is_object(block) return WORD_COUNTS[block.words[1]] ~= nil end

---All sims of a rule share the locals that it cannot change, so a save must not change one.
---@param block SaveBlock
---@param object any
function Objects:check_changeable(block, object)
  local own = self.rule.names
  if not own.name_of[object] or (core.kind(object) or type(object)) ~= block.words[1] then
    refuse_block(block)
  end
  if self.has_contents[object] then refuse_block(block) end
  if not own.changeable[object] then
    identity.refuse_changed("this rule never changes the local '%s'", own.name_of[object])
  end
  self.has_contents[object] = true
end

---@param block SaveBlock
function Objects:add(block)
  local kind, word = block.words[1], block.words[2]
  if #block.words ~= WORD_COUNTS[kind] or not word:find "^@%d+$" then refuse_block(block) end
  local existing = self.by_word[word]
  if existing then self:check_changeable(block, existing) end
  self.by_word[word] = MAKERS[kind](self, block, existing)
end

---Metatables come last, so that they are whole when they are checked for `__gc` and `__mode`.
function Objects:fill_tables()
  for _, block in ipairs(self.tables) do
    self:read_entries(block, self.by_word[block.words[2]])
  end
  for _, block in ipairs(self.tables) do
    local metatable = self:value(block.words[4])
    if metatable ~= nil and not errors.attempt(metatables.set, {}, metatable) then
      refuse_block(block)
    end
    debug.setmetatable(self.by_word[block.words[2]], metatable)
  end
end

---@param runner Runner
---@param saved Identity
---@param blocks SaveBlock[]
---@return SavedObjects
function Objects.build(runner, saved, blocks)
  local self =
    setmetatable({ runner = runner, rule = identity.of(runner.rule), saved = saved }, Objects)
  self.by_word, self.tables, self.has_contents = {}, {}, {}
  for _, block in ipairs(blocks) do
    self:add(block)
  end
  self:fill_tables()
  return self
end

return Objects
