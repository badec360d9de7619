-- A player's moves: which are legal, and making one.
local core = require "core"
local errors = require "script.runtime.errors"
local move_text = require "rule.move_text"

local moves = {}

local MOST_SHOWN = 8

---@param move moongrid.Move
---@return string
local function text_of(move) return move_text.format(move, errors.fail) end

---@param mask moongrid.Mask
---@return moongrid.Move[]
local function cells_of(mask)
  local list = {}
  for row, col in mask:cells() do
    list[#list + 1] = { row, col }
  end
  return list
end

---@param runner Runner
---@return moongrid.Move[]
local function list_moves(runner)
  local list = runner.rule.fields.moves(runner.board, runner.object)
  if core.kind(list) == "mask" then return cells_of(list) end
  if type(list) ~= "table" then
    errors.fail("expected a list of moves or a mask, got %s", errors.show(list))
  end
  return move_text.list(list, errors.fail)
end

---@param runner Runner
---@return moongrid.Move[]
function moves.legal(runner)
  if not runner.rule.fields.moves then
    errors.fail "the rule has no 'moves' hook to list its legal moves"
  end
  return runner.state:stopped() and {} or runner:call("moves", list_moves, runner)
end

---@param runner Runner
---@param move moongrid.Move
---@return moongrid.Move? listed the move as the rule itself lists it
---@return string? cause why it is illegal
local function find_legal(runner, move)
  local wanted, shown, hint = text_of(move), {}, ""
  for i, legal in ipairs(moves.legal(runner)) do
    local text = text_of(legal)
    if text == wanted then return legal end
    if i <= MOST_SHOWN + 1 then shown[i] = i <= MOST_SHOWN and text or "..." end
    if text:find " " and not wanted:find " " then
      hint = "; commas separate moves, and spaces the words of one"
    end
  end
  if not shown[1] then return nil, "there is no legal move" end
  return nil, "the legal moves are " .. table.concat(shown, ", ") .. hint
end

---Gives a move as the `move` hook takes it. The hook may change a table, and the same list of moves
---can serve many cases, so it gets a copy, unless the table is one of the rule's own.
---@param runner Runner
---@param move moongrid.Move
---@return moongrid.Move
function moves.prepare(runner, move)
  if not runner.rule.fields.move then
    errors.refuse("%s takes no moves: it has no 'move' hook", runner.rule.name)
  end
  if type(move) == "string" then return move_text.parse(move) end
  if type(move) == "number" then return move end
  text_of(move)
  if runner.rule.locals.initial.parents[move] then return move end
  local copy = {}
  for key, value in next, move do
    copy[key] = value
  end
  return debug.setmetatable(copy, debug.getmetatable(move))
end

---Makes a prepared move, without the steps that follow it. If it proves illegal, the hooks may have
---changed the state by then.
---@param runner Runner
---@param move moongrid.Move
---@param is_listed? boolean it is known to be among the legal moves
---@return string? cause why it is illegal
function moves.make(runner, move, is_listed)
  if runner.state:stopped() then return "the game is over" end
  if runner.rule.fields.moves and not is_listed then
    local listed, cause = find_legal(runner, move)
    if not listed then return cause end
    move = listed
  end
  runner.state:begin_turn()
  local verdict, cause = runner:call_verb("move", move)
  if verdict == false or verdict == nil and cause ~= nil then
    return type(cause) == "string" and cause or "the rule refuses it"
  end
end

---@param runner Runner
---@param move moongrid.Move
---@param cause string
function moves.refuse(runner, move, cause)
  if type(move) == "string" then move = move_text.parse(move) end
  errors.refuse("move %d, '%s', is illegal: %s", runner.state:turns() + 1, text_of(move), cause)
end

return moves
