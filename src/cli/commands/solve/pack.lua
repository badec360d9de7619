-- The levels that `moongrid solve` is to search, and starting a sim on one of them.
local Runner = require "sim.runner"
local cases = require "sim.cases"
local core = require "core"
local errors = require "script.runtime.errors"
local files = require "cli.files"
local levels = require "sim.levels"
local limits = require "cli.limits"
local loader = require "rule.loader"
local options = require "cli.options"

---@class Pack
---@field definition Definition
---@field options Options
---@field name string of the input, for messages
---@field text string
---@field levels Level[] all that the input has
---@field numbers integer[] of those to solve
local Pack = {}
Pack.__index = Pack

---Loads the rule. The pack has no levels until it is read.
---@param rule_name string
---@param given table<string, any>
---@return Pack
function Pack.new(rule_name, given)
  limits.impose(given.timeout, given.max_memory, loader.find(rule_name) or rule_name)
  local definition = loader.definition(rule_name)
  limits.lift()
  local chosen = options.for_sim(definition, given, given.set)
  return setmetatable({ definition = definition, options = chosen }, Pack)
end

---@private
---@param runner Runner
---@return integer[]
function Pack:choose_numbers(runner)
  if self.options.level then
    local read_level, file = cases.reader(runner, self.text, self.name)
    errors.quietly(read_level)
    file:close()
    return { file.total }
  end
  if not self.levels[1] then errors.refuse("%s: there is no level", self.name) end
  local numbers = {}
  for number in ipairs(self.levels) do
    numbers[number] = number
  end
  return numbers
end

---@private
---@param path string
function Pack:load(path)
  self.name = path == "-" and "standard input" or path
  self.text = loader.decode(files.open(path), self.name) .. "\n"
end

---The rule's own pack serves if there is no file, and standard input is a terminal or empty. Waiting
---for the input does not count against the time limit.
---@param path? string
---@param given table<string, any>
function Pack:read(path, given)
  local own = not path and files.own_pack(self.definition)
  limits.impose(nil, given.max_memory, self.definition.name)
  self:load(path or core.is_terminal(0) and own or "-")
  if own and self.text == "\n" then self:load(own) end
  limits.impose(given.timeout, given.max_memory, self.definition.name)
  local runner = Runner.new(self.definition, self.options)
  self.levels = levels.list(runner, self.text, self.name)
  self.numbers = self:choose_numbers(runner)
  limits.lift()
end

---@param number integer
---@param moves? moongrid.Move[] for the runner to play when it runs, in place of the level's own
---@return Runner
function Pack:start(number, moves)
  local chosen = {}
  for name, value in pairs(self.options) do
    chosen[name] = value
  end
  chosen.level, chosen.moves = number, moves or {}
  local runner, case = Runner.new(self.definition, chosen), self.levels[number].case
  if case then
    cases.start_encoded(runner, case.board, case.steps, case.params)
  else
    cases.start_one(runner, self.text, self.name)
  end
  return runner
end

return Pack
