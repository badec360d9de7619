-- Finds the boards in a statement of pasted code, and the numbers that go with each.
local lists = require "script.reading.lists"

local calls = {}

---A number or a list, and how it stands in the code.
---@class Value
---@field token Token
---@field list? List
---@field names? Token[] the words before the "=" or ":" that names it
---@field is_result? boolean it follows "==" or "->"

---The values that one pair of brackets holds, or that a statement holds outside any.
---@class Scope
---@field group Token
---@field before Value[] those before the board
---@field after Value[]

---@class Call
---@field board Value
---@field scopes Scope[] from the innermost outwards
---@field sizes integer[] the numbers in a declaration such as `int board[4][3]`

local ANSWER_NAMES =
  { "answer", "result", "return", "output", "expect", "want", "결과", "출력" }

---@param value Value
---@return boolean
function calls.is_answer(value)
  for _, name in ipairs(value.names or {}) do
    for _, word in ipairs(ANSWER_NAMES) do
      if name.text:lower():find(word, 1, true) then return true end
    end
  end
  return value.is_result == true
end

---Whether the items start as `m, n = 4, 5` does, so that no value follows its own name.
---@param items Token[]
---@return boolean
local function assigns_several(items)
  local has_separator = false
  for _, token in ipairs(items) do
    if token.kind == "assign" then return has_separator and token.text ~= ":" end
    if token.kind ~= "word" and token.kind ~= "separator" then return false end
    has_separator = has_separator or token.kind == "separator"
  end
  return false
end

---The words that stand before the "=" or the ":" of each value that has one.
---@param items Token[]
---@return table<Token, Token[]>
local function find_names(items)
  local names, words, is_named = {}, {}, false
  if assigns_several(items) then return names end
  for _, token in ipairs(items) do
    if token.kind == "assign" then
      is_named = words[1] ~= nil
    elseif is_named then
      names[token] = words
    elseif token.kind == "word" or token.kind == "string" then
      words[#words + 1] = token
    end
    if token.kind == "separator" or is_named and token.kind == "number" then
      words, is_named = {}, false
    end
  end
  return names
end

---@class Contents
---@field values Value[]
---@field calls Call[] those in the groups within
---@field position? integer how many values stand before the first of those
---@field sizes integer[]

---@type fun(group: Token, chars: string?): Contents
local contents_of

---@param values Value[]
---@param first integer
---@param last integer
---@return Value[]
local function slice(values, first, last) return table.move(values, first, last, 1, {}) end

---@param group Token
---@param found Contents
---@return Call[]
local function calls_in(group, found)
  local values, all, last_before, first_after = found.values, found.calls, found.position, nil
  for i, value in ipairs(all[1] and {} or values) do
    if value.list and not calls.is_answer(value) then
      all, last_before, first_after = { { board = value, scopes = {}, sizes = {} } }, i - 1, i + 1
      break
    end
  end
  if not last_before then return all end
  local scope = {
    group = group,
    before = slice(values, 1, last_before),
    after = slice(values, first_after or last_before + 1, #values),
  }
  for _, call in ipairs(all) do
    table.insert(call.scopes, scope)
    if not call.sizes[1] then call.sizes = found.sizes end
  end
  return all
end

---In `result = f(board)` the name is for what the call gives, but in `expected = array(board)` it is
---for the board.
---@param value Value
---@return boolean
local function names_a_result(value)
  local name = value.names and value.names[#value.names].text:lower() or ""
  return calls.is_answer(value) and not (name:find "expect" or name:find "want")
end

---Adds what a group that is not itself a board holds.
---@param found Contents
---@param value Value
---@param inner Contents
local function add_group(found, value, inner)
  local inner_calls = calls_in(value.token, inner)
  for _, call in ipairs(inner_calls) do
    local is_wrapped = #inner.values == 1 and not names_a_result(value)
    call.board.names = call.board.names or is_wrapped and value.names or nil
    if value.is_result or #inner.values == 1 and calls.is_answer(call.board) then
      call.board.is_result = true
      table.insert(found.values, call.board)
    else
      found.position = found.position or #found.values
      table.insert(found.calls, call)
    end
  end
  if not inner_calls[1] and not lists.is_subscript(value.token) then
    table.move(inner.values, 1, #inner.values, #found.values + 1, found.values)
  end
end

function contents_of(group, chars)
  local found, names, is_result =
    { values = {}, calls = {}, sizes = {} }, find_names(group.items), nil
  for _, token in ipairs(group.items) do
    local value = { token = token, names = names[token], is_result = is_result }
    value.list = token.items and lists.find(token, chars)
    if token.kind == "result" then
      is_result = true
    elseif token.kind == "number" or value.list then
      table.insert(found.values, value)
    elseif token.items and lists.is_subscript(token) then
      found.sizes[#found.sizes + 1] = token.items[1]
        and tonumber(token.items[1].text:match "^%d%d?%d?%d?$")
    elseif token.items then
      add_group(found, value, contents_of(token, chars))
    end
  end
  return found
end

---@param statement Statement
---@param chars? string
---@param columns? Token[] the head of a table, which names the values if there are as many
---@return Call[]
---@return Value[] values those that stand outside any call
function calls.find(statement, chars, columns)
  local found = contents_of(statement, chars)
  for i, value in ipairs(columns and #columns == #found.values and found.values or {}) do
    value.names = value.names or { (columns or {})[i] }
  end
  return calls_in(statement, found), found.values
end

return calls
