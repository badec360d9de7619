-- A player's moves: which are legal, and making one.
local core = require "core"
local errors = require "script.runtime.errors"
local move_text = require "rule.move_text"

local moves = {}

local MOST_SHOWN = 8
local MAY_REUSE = not core.is_disabled "reuse"

---@param move moongrid.Move
---@return string
local function text_of(move) return move_text.format(move, errors.fail) end

---@param runner Runner
---@return moongrid.Move[]
function moves.legal(runner)
  if not runner.rule.fields.moves then
    errors.fail "the rule has no 'moves' hook to list its legal moves"
  end
  if runner.state:in_turn() then return {} end
  -- The program around a rule could change a global that the hook reads, and nobody would know.
  local may_remember = MAY_REUSE and runner.rule.locals.is_isolated
  local list
  list, runner.known_moves = runner:perform("moves", may_remember)
  return list
end

---@param list moongrid.Move[]
---@param move moongrid.Move
---@return moongrid.Move? listed the one that is spelt the same
local function find_by_text(list, move)
  local wanted = text_of(move)
  for _, listed in ipairs(list) do
    if text_of(listed) == wanted then return listed end
  end
end

---Advice for one who gave a single word where a move has several.
---@param runner Runner
---@param example moongrid.Move a legal move of several words
---@return string
local function how_to_write(runner, example)
  local in_lua = move_text.as_lua(move_text.parse(text_of(example)))
  if not runner.moves then return "; in Lua, a move of several words is a list, as " .. in_lua end
  return "; commas separate moves, and spaces the words of one; in Lua, each is a list, as in "
    .. ("moves = { %s }"):format(in_lua)
end

---@param runner Runner
---@param list moongrid.Move[] the legal moves
---@param move moongrid.Move which is not among them
---@return string
local function why_illegal(runner, list, move)
  if not list[1] then return "there is no legal move" end
  local shown, example = {}, nil
  for i, legal in ipairs(list) do
    local text = text_of(legal)
    if i <= MOST_SHOWN + 1 then shown[i] = i <= MOST_SHOWN and text or "..." end
    if not example and text:find " " then example = legal end
  end
  local hint = example and not text_of(move):find " " and how_to_write(runner, example) or ""
  return "the legal moves are " .. table.concat(shown, ", ") .. hint
end

---@param runner Runner
---@param move moongrid.Move
---@return moongrid.Move? listed the move as the rule itself lists it
---@return string? cause why it is illegal
local function find_legal(runner, move)
  local definition = runner.rule
  -- The `move` hook is about to judge a candidate anyway, and can say why it refuses.
  local candidate = definition.candidates
    and not definition.fields.moves.try
    and find_by_text(definition.candidates, move)
  if candidate then return moves.prepare(definition, candidate) end
  local listed, list = runner:perform("find_move", move, runner.known_moves)
  listed = listed or find_by_text(list, move)
  if listed then return listed end
  return nil, why_illegal(runner, list, move)
end

---Gives a move as the `move` hook takes it. The hook may change a table, and the same list of moves
---can serve many cases, so it gets a copy, unless the table is one of the rule's own.
---@param definition Definition
---@param move moongrid.Move
---@return moongrid.Move
function moves.prepare(definition, move)
  if not definition.fields.move then
    errors.refuse("%s takes no moves: it has no 'move' hook", definition.name)
  end
  if type(move) == "string" then return move_text.parse(move) end
  if type(move) == "number" then return move end
  text_of(move)
  if definition.locals.initial.parents[move] then return move end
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
---@return string? cause why it is illegal
function moves.make(runner, move)
  if runner.state:stopped() then return "the game is over" end
  if runner.state:in_turn() then
    return "the turn is not over; call sim:advance() until it gives false"
  end
  if runner.rule.fields.moves then
    local listed, cause = find_legal(runner, move)
    if not listed then return cause end
    move = listed
  end
  return (runner:perform("move", move))
end

---@param runner Runner
---@param move moongrid.Move
---@param cause string
function moves.refuse(runner, move, cause)
  if type(move) == "string" then move = move_text.parse(move) end
  errors.refuse("move %d, '%s', is illegal: %s", runner.state:turns() + 1, text_of(move), cause)
end

return moves
