-- The `moves` hook that a variant gets from its base, as `base.moves(board, sim)`. It gives a list, even
-- if the base has masks or candidates.
local core = require "core"
local errors = require "script.runtime.errors"
local moves = require "sim.moves"
local proxy = require "script.runtime.proxy"

local moves_as_list = {}

local helpers = {}

---Anything but masks under words is passed on as it is.
---@param given any
---@param ... any
---@return any ...
function helpers.from_masks(given, ...)
  local words = type(given) == "table" and rawget(given, 1) == nil and errors.names(given) or {}
  if not words[1] then return given, ... end
  local list = {}
  for _, word in ipairs(words) do
    if given[word] and core.kind(given[word]) ~= "mask" then return given, ... end
    if given[word] then
      for row, col in given[word]:cells() do
        list[#list + 1] = { row, col, word }
      end
    end
  end
  return list
end

---@param try function
---@param board moongrid.Grid
---@param sim? moongrid.Sim
---@param move moongrid.Move
---@return boolean
local function accepts(try, board, sim, move)
  local verdict, cause = try(board, sim, move)
  return verdict ~= false and (verdict ~= nil or cause == nil)
end

---@param base moongrid.Rule
---@param try function
---@param board moongrid.Grid
---@param sim? moongrid.Sim
---@return moongrid.Move[]
function helpers.from_candidates(base, try, board, sim)
  local definition, runner, list = proxy.inner(base, "rule"), proxy.inner(sim, "sim"), {}
  for _, candidate in ipairs(definition.candidates) do
    local trial = runner and rawequal(board, runner.board) and board or board:copy()
    local move = moves.prepare(definition, candidate)
    local is_legal
    if runner then
      is_legal = runner:aside(errors.quietly, accepts, try, trial, sim, move)
    else
      is_legal = accepts(try, trial, sim, move)
    end
    list[#list + 1] = is_legal and moves.prepare(definition, candidate) or nil
  end
  return list
end

proxy.publish(helpers)

-- The base's locals must be reached through the hook that a variant holds. The search for locals
-- does not look into the engine's own functions, so these two are loaded as a script's would be.
-- They are stripped of their lines, so that a message names the variant's line.
local CLOSURES = [[
  local helper, hook, base = ...
  if base then return function(board, sim) return helper(base, hook, board, sim) end end
  return function(...) return helper(hook(...)) end
]]

---@param definition Definition
---@param object moongrid.Rule
---@return function?
function moves_as_list.new(definition, object)
  local stripped = string.dump(assert(load(CLOSURES)), true)
  local fields, make = definition.fields, assert(load(stripped, nil, "b", {}))
  if not definition.candidates then return make(helpers.from_masks, fields.moves) end
  return make(helpers.from_candidates, fields.moves.try or fields.move, object)
end

return moves_as_list
