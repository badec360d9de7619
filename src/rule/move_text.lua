-- Converts moves to and from text.
--
-- A move is a word, a number, or a list of these. In text, commas separate moves, and spaces or
-- colons separate the words of one: "left, 3 4 up" is "left" and { 3, 4, "up" }.
local core = require "core"
local errors = require "script.runtime.errors"

local move_text = {}

---@param text string
---@return moongrid.Move
function move_text.parse(text)
  local words = {}
  for word in text:gmatch "[^%s:]+" do
    words[#words + 1] = word:find "^%-?%d+$" and core.parse_integer(word) or word
  end
  return #words == 1 and words[1] or #words == 0 and text or words
end

---Formats a move as text, and calls `raise` if the value is not a move.
---@param move any
---@param raise fun(format: string, ...: any)
---@return string
function move_text.format(move, raise)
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

---Formats the words of a move as a Lua list, for a message.
---@param words any
---@return string
function move_text.as_lua(words)
  local shown = {}
  for i, word in ipairs(type(words) == "table" and words or { words }) do
    shown[i] = type(word) == "string" and ("%q"):format(word) or errors.show(word)
  end
  return "{ " .. table.concat(shown, ", ") .. " }"
end

---Formats moves as the argument of --moves.
---@param list moongrid.Move[]
---@return string
function move_text.format_all(list)
  local texts = {}
  for i, move in ipairs(list) do
    texts[i] = move_text.format(move, errors.fail)
  end
  return table.concat(texts, ",")
end

---@param given any text, or a list of moves
---@param raise fun(format: string, ...: any)
---@return moongrid.Move[]
function move_text.list(given, raise)
  local list = core.copy_words(given)
  if list then return list end
  list = {}
  if type(given) == "string" then
    for text in given:gmatch "[^,;\r\n]*[^,;%s][^,;\r\n]*" do
      list[#list + 1] = move_text.parse(text)
    end
    return list
  end
  if type(given) ~= "table" or not errors.is_list(given) then
    raise("expected a list of moves, got %s", errors.show(given))
  end
  for i, move in ipairs(given) do
    move_text.format(move, raise)
    list[i] = move
  end
  return list
end

return move_text
