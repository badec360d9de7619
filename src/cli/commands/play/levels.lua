-- A loaded rule, with the levels to play it on: those of a file or a text, or else random boards.
local Palette = require "rule.palette"
local Runner = require "sim.runner"
local cases = require "sim.cases"
local core = require "core"
local errors = require "script.runtime.errors"
local files = require "cli.files"
local levels = require "sim.levels"
local limits = require "cli.limits"
local loader = require "rule.loader"
local options = require "cli.options"
local samples = require "testing.samples"
local settling = require "explore.settling"

---What the command line asks to play.
---@class PlayRequest
---@field given table<string, any> the flags
---@field rule string
---@field path? string a file of levels
---@field text? string levels that can be read only once, as from a pipe
---@field name? string of that text, for messages

---Where one level is read from.
---@class LevelSource
---@field text string
---@field path? string the file that holds the text
---@field level? integer if the text holds several
---@field is_bare boolean it has no header

---@class Levels
---@field request PlayRequest
---@field definition Definition
---@field palette Palette
---@field params? table<string, any> from --set
---@field name string for messages
---@field path? string
---@field text? string nil for random boards
---@field list Level[] empty for random boards
---@field boards string[] for each of those, a text that is equal if the boards are
---@field count integer
local Levels = {}
Levels.__index = Levels

local DEFAULT_SIZE, DEFAULT_KINDS = { rows = 8, cols = 8 }, 4
local BOARD_SEED, SETTLING_SEED = 1, 2

---@param given table<string, any>
---@param operands string[]
---@return PlayRequest
function Levels.read_request(given, operands)
  local request = { given = given, rule = operands[1] } ---@type PlayRequest
  local path = operands[2]
  if path and path ~= "-" and core.file_kind(path) ~= "other" then
    request.path = path
  elseif path then
    request.text, request.name = files.read(path), path == "-" and "standard input" or path
  elseif not (given.size or given.kinds or core.is_terminal(0)) then
    local text = io.stdin:read "a"
    if text and text:find "%S" then
      request.text, request.name = text, "standard input"
    end
  end
  return request
end

---Calls a function within the limits that the flags set, and raises its error once they are lifted.
---@param request PlayRequest
---@param body function
---@param ... any
---@return any
local function within_limits(request, body, ...)
  local ok, result = limits.try(request.given, request.rule, body, ...)
  if not ok then errors.raise(result) end
  return result
end

---A level's own moves and step count are left out, since the player makes the moves.
---@param level? integer
---@param is_bare? boolean
---@return Runner
function Levels:new_runner(level, is_bare)
  local chosen = options.for_sim(self.definition, self.request.given, self.request.given.set)
  chosen.moves, chosen.level, chosen.header = {}, level, not is_bare
  self.params = chosen.params
  return Runner.new(self.definition, chosen)
end

---A rule's own reader gives no cases, so its boards are seen by reading them again.
---@param self Levels
---@return string[]
local function list_boards(self)
  local boards = {}
  if self.list[1] and not self.list[1].case then
    local runner = self:new_runner(nil, self.request.given.no_header)
    local read_next, file = cases.reader(runner, self.text, self.name)
    while errors.quietly(read_next) do
      table.insert(boards, runner:sim().board:key())
    end
    file:close()
  end
  for number, level in ipairs(self.list) do
    if level.case then boards[number] = level.case.board:to_text(self.definition.chars or "") end
  end
  return boards
end

---@param request PlayRequest
---@return Levels
local function load(request)
  local definition, given = loader.definition(request.rule), request.given
  if not definition.fields.move then
    errors.refuse("%s has no 'move' hook to play; moongrid watch shows its steps", request.rule)
  end
  if given.goal and not rawget(definition.counters, given.goal) then
    errors.refuse("%s", errors.unknown("counter", given.goal, definition.fields.counters))
  end
  local self = { request = request, definition = definition, palette = Palette.new(definition) }
  setmetatable(self, Levels)
  local wants_own_pack = not (request.text or given.size or given.kinds)
  self.path = request.path or wants_own_pack and files.own_pack(definition) or nil
  if self.path and loader.on_read then loader.on_read(self.path) end
  self.text = self.path and files.read(self.path) or request.text
  self.name = self.path or request.name or "the random board"
  self.list = self.text and levels.list(self:new_runner(nil, given.no_header), self.text, self.name)
    or {}
  self.boards = list_boards(self)
  self.count = self.text and #self.list or math.maxinteger
  if self.count == 0 then errors.refuse("%s: there is no level", self.name) end
  return self
end

---@param request PlayRequest
---@return Levels
function Levels.load(request) return within_limits(request, load, request) end

---@param wanted integer|string as --level gives it
---@return integer number
function Levels:find(wanted)
  if type(wanted) == "string" then
    if not self.text then errors.refuse("random boards have no titles, such as '%s'", wanted) end
    return levels.find_title(self.list, wanted, self.name)
  end
  if wanted > self.count then
    errors.refuse("%s: there is no level %d; it has %d", self.name, wanted, self.count)
  end
  return wanted
end

---@param number integer
---@return string?
function Levels:title(number) return self.list[number] and self.list[number].title end

---A random board is settled first, as in a sweep, and then played from its text like any other.
---@param self Levels
---@param number integer
---@return LevelSource
local function random_source(self, number)
  local given, fields, runner = self.request.given, self.definition.fields, self:new_runner()
  local function seed(purpose) return core.derive_seed(given.seed or 0, purpose, number) end
  local sample =
    samples.draw(runner, given.size or DEFAULT_SIZE, given.kinds or DEFAULT_KINDS, seed(BOARD_SEED))
  if fields.step and not (fields.steps_per_turn or fields.settle_first) then
    sample = settling.settle(runner, sample, seed(SETTLING_SEED))
  end
  local text, is_bare = samples.text(self.definition, sample, runner:sim().params)
  return { text = text, is_bare = is_bare }
end

---@param number integer
---@return LevelSource
function Levels:source(number)
  if not self.text then return within_limits(self.request, random_source, self, number) end
  return {
    text = self.text,
    path = self.path,
    level = self.count > 1 and number or nil,
    is_bare = self.request.given.no_header or false,
  }
end

---@param source LevelSource
---@return Runner
---@return EncodedCase? case unless the rule's own reader read it
function Levels:start(source)
  local runner = self:new_runner(source.level, source.is_bare)
  local ok, result = limits.try(
    self.request.given,
    self.request.rule,
    cases.start_one,
    runner,
    source.text,
    self.name
  )
  if not ok and not (self.text or self.definition.fields.generate) then
    result.message = result.message
      .. "; the board was random, as there is no file and no 'generate'"
  end
  if not ok then errors.raise(result) end
  return runner, result
end

return Levels
