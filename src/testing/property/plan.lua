-- Checks the arguments of a property check, and turns them into a plan.
local Runner = require "sim.runner"
local core = require "core"
local errors = require "script.runtime.errors"
local expectation = require "testing.expectation"
local loader = require "rule.loader"
local proxy = require "script.runtime.proxy"
local rule_object = require "sim.rule_object"
local sim_options = require "rule.options"

local plan = {}

local DEFAULT_RUNS = 500

local OPTIONS = {
  runs = true,
  seed = true,
  params = true,
  size = true,
  generate = true,
  board = true,
  input = true,
  steps = true,
  max_steps = true,
  moves = true,
  max_moves = true,
}

---@class Plan
---@field definition Definition
---@field dealer Runner draws the random boards
---@field runs integer
---@field seed integer
---@field params table<string, any>
---@field size? { rows: integer, cols: integer }
---@field board? moongrid.Grid as a sample holds it
---@field input? string
---@field steps? integer
---@field max_steps? integer
---@field moves? moongrid.Move[]
---@field max_moves? integer
---@field is_one_case boolean nothing is left to chance

---@param given table
---@param name string
---@param least integer
local function check_count(given, name, least)
  local count = given[name]
  if count ~= nil and (math.type(count) ~= "integer" or count < least) then
    errors.fail("'%s' must be an integer from %d, not %s", name, least, errors.show(count))
  end
end

---@param size any
---@return { rows: integer, cols: integer }
local function check_size(size)
  local rows, cols
  if type(size) == "table" then
    rows, cols = size[1], size[2]
  elseif type(size) == "string" then
    local height, width = size:match "^(%d+)[xX](%d+)$"
    rows, cols = core.parse_integer(height or ""), core.parse_integer(width or "")
  end
  if math.type(rows) ~= "integer" or math.type(cols) ~= "integer" or rows < 1 or cols < 1 then
    errors.fail("'size' is rows and columns, as \"4x6\" or { 4, 6 }, not %s", errors.show(size))
  end
  return { rows = rows, cols = cols }
end

---@param definition Definition
---@param given table
local function check_timing(definition, given)
  check_count(given, "max_steps", 1)
  check_count(given, "max_moves", 0)
  local has_moves = given.moves or (given.max_moves or 0) > 0
  local has_steps = given.steps or given.max_steps
  if has_moves and has_steps then
    errors.fail "give steps or moves, not both: a turn takes its own steps"
  end
  if has_moves and not given.moves and not definition.fields.moves then
    errors.fail("'max_moves' needs the rule's 'moves' hook, and %s has none", definition.name)
  end
end

---@param definition Definition
---@param given moongrid.Board
---@return moongrid.Grid encoded
local function check_board(definition, given)
  local board, is_encoded = expectation.board(given, definition.chars, "the board")
  if is_encoded then return board end
  if definition.alphabet then return definition.alphabet:encode(board) end
  core.check_encodable(board, definition.chars)
  return board + 0
end

---@param rule any
---@return moongrid.Rule
local function check_rule(rule)
  if type(rule) == "string" then return loader.load(rule) end
  if not proxy.inner(rule, "rule") then
    errors.fail("a property is about a rule, a rule's name or a path, not %s", errors.show(rule))
  end
  return rule
end

---@param rule any
---@param given any
---@return Plan
function plan.new(rule, given)
  rule = check_rule(rule)
  if type(given) ~= "table" then
    errors.fail("expected a table of options, got %s", errors.show(given))
  end
  errors.check_keys(given, OPTIONS, "option", errors.fail)
  local definition, self = proxy.inner(rule, "rule"), {}
  for name in pairs(OPTIONS) do
    self[name] = given[name]
  end
  sim_options.check_values(definition, self, errors.fail)
  check_count(self, "runs", 1)
  check_timing(definition, self)
  if self.input ~= nil and (self.board or type(self.input) ~= "string") then
    errors.fail "'input' is the text of one case, in place of 'board'"
  end
  local is_timing_random = not (self.steps or self.moves)
    and (self.max_steps or self.max_moves or 0) > 0
  self.is_one_case = (self.board or self.input) ~= nil and not is_timing_random
  self.runs = self.is_one_case and 1 or self.runs or DEFAULT_RUNS
  self.definition, self.seed, self.params = definition, self.seed or 0, self.params or {}
  self.size = self.size ~= nil and check_size(self.size) or nil
  self.board = self.board ~= nil and check_board(definition, self.board) or nil
  -- As the hook of a variant, the function has the sim's generator for `math.random`.
  if self.generate ~= nil then
    rule = rule_object.new { extends = rule, generate = self.generate }
  end
  self.dealer = Runner.new(proxy.inner(rule, "rule"), { params = self.params })
  return self
end

return plan
