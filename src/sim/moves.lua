-- Player moves: their spelling, and a turn.
--
-- A move is a word, a number, or a list of these. In text, commas part moves and spaces or colons
-- part the words of one: "left, 3 4 up" is "left" and { 3, 4, "up" }.
local copies = require "sim.copies"
local core = require "core"
local errors = require "script.runtime.errors"

local moves = {}

local MOST_SHOWN = 8

---@param text string
---@return moongrid.Move
function moves.parse(text)
  local words = {}
  for word in text:gmatch "[^%s:]+" do
    words[#words + 1] = word:find "^%-?%d+$" and core.parse_integer(word) or word
  end
  return #words == 1 and words[1] or #words == 0 and text or words
end

---@param move any
---@param raise fun(format: string, ...: any)
---@return string
local function spell(move, raise)
  local words = {}
  for i, word in ipairs(type(move) == "table" and move or { move }) do
    if type(word) ~= "string" and type(word) ~= "number" then break end
    words[i] = type(word) == "number" and math.tointeger(word) or word
  end
  if #words == 0 or type(move) == "table" and #words ~= #move then
    raise(
      'a move is a word, a number or a list of them, such as "left" or { 3, 4, "up" }; got %s',
      errors.show(move)
    )
  end
  return table.concat(words, " ")
end

---Moves as --moves takes them.
---@param list moongrid.Move[]
---@return string
function moves.text(list)
  local texts = {}
  for i, move in ipairs(list) do
    texts[i] = spell(move, errors.fail)
  end
  return table.concat(texts, ",")
end

---@param given any text, or a list of moves
---@param raise fun(format: string, ...: any)
---@return moongrid.Move[]
function moves.list(given, raise)
  local list = {}
  if type(given) == "string" then
    for text in given:gmatch "[^,;\r\n]*[^,;%s][^,;\r\n]*" do
      list[#list + 1] = moves.parse(text)
    end
    return list
  end
  if type(given) ~= "table" or not errors.is_list(given) then
    raise("expected a list of moves, got %s", errors.show(given))
  end
  for i, move in ipairs(given) do
    spell(move, raise)
    list[i] = move
  end
  return list
end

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
function moves.legal(runner)
  if not runner.definition.fields.moves then
    errors.fail "the rule has no 'moves' hook to list its legal moves"
  end
  if runner.machine:stopped() then return {} end
  runner:claim()
  return runner:protect("moves", function()
    local list = runner.definition.fields.moves(runner.board, runner.sim)
    if core.kind(list) == "mask" then return cells_of(list) end
    if type(list) ~= "table" then
      errors.fail("expected a list of moves or a mask, got %s", errors.show(list))
    end
    return moves.list(list, errors.fail)
  end)
end

---@param runner Runner
---@param move moongrid.Move
---@param cause string
local function refuse(runner, move, cause)
  errors.refuse("move %d, '%s', is illegal: %s", runner.turns + 1, spell(move, errors.fail), cause)
end

---The move as the rule itself lists it.
---@param runner Runner
---@param move moongrid.Move
---@return moongrid.Move
local function find_legal(runner, move)
  local wanted, shown, hint = spell(move, errors.fail), {}, ""
  for i, legal in ipairs(moves.legal(runner)) do
    local text = spell(legal, errors.fail)
    if text == wanted then return legal end
    if i <= MOST_SHOWN + 1 then shown[i] = i <= MOST_SHOWN and text or "..." end
    if text:find " " and not wanted:find " " then
      hint = "; commas part moves, and spaces the words of one"
    end
  end
  local choices = "the legal moves are " .. table.concat(shown, ", ")
  refuse(runner, move, shown[1] and choices .. hint or "there is no legal move")
  return move
end

---One turn: the move, then steps until the sim settles. An illegal move changes nothing.
---@param runner Runner
---@param move moongrid.Move
---@param listed? boolean it is known to be among the legal moves
function moves.play(runner, move, listed)
  if not runner.definition.fields.move then
    errors.refuse("%s takes no moves: it has no 'move' hook", runner.definition.name)
  end
  if type(move) == "string" then move = moves.parse(move) end
  spell(move, errors.fail)
  if runner.machine:stopped() then refuse(runner, move, "the game is over") end
  if runner.definition.fields.moves and not listed then move = find_legal(runner, move) end
  runner:claim()
  local undo = copies.begin_turn(runner)
  local verdict, cause = runner:call_verb("move", move)
  if verdict == false or verdict == nil and cause ~= nil then
    undo()
    refuse(runner, move, type(cause) == "string" and cause or "the rule refuses it")
  end
  if runner.observer then runner.observer() end
  if runner.definition.fields.step then runner:advance() end
end

return moves
