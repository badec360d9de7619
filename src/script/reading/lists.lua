-- Decides whether a bracketed group of pasted code is a board, and finds its rows.
--
-- A board is a list of rows, a list of lists of cells, or a flat list of cells. The words around an
-- item, as in `new int[]{1, 2}` or `"AB".chars()`, mean nothing.
local core = require "core"

local lists = {}

---@class List
---@field group Token
---@field items Token[] its cells or rows, if it is flat
---@field lists? List[] if it is nested

-- A deeper group is no board, so there is no need to look into it.
local MOST_DEPTH = 8

---Whether this is a type's brackets or an index, as in `int[]` or `board[4]`.
---@param token Token
---@return boolean
function lists.is_subscript(token)
  local items = token.items
  if not items or #items == 0 or token.is_type then return items ~= nil end
  return token.text == "[" and token.is_attached == true and #items == 1 and not items[1].items
    or #items == 3 and items[2].text == ";" and items[1].kind ~= "number"
end

---Where the method calls that start at `at` end: with their line, or before another list.
---@param tokens Token[]
---@param at integer
---@return integer
local function end_of_calls(tokens, at)
  for i = at, #tokens - 1 do
    local token, after = tokens[i], tokens[i + 1]
    local is_list = after.text == "[" and after.items and not after.is_attached
    if is_list or after.line > (token.last_line or token.line) then return i end
  end
  return #tokens
end

---Whether a token in a list means nothing. Rows need no commas between them, so brackets are a row
---unless they are part of a type, as in `int[]{1, 2}`, or take the whole value, as in `[1, 2][..]`.
---@param token Token
---@param in_type boolean
---@return boolean
local function is_decoration(token, in_type)
  if not lists.is_subscript(token) then return token.kind == "word" end
  return in_type or #token.items == 1 and token.items[1].text:find "^[.:]+$" ~= nil
end

---@param tokens Token[]
---@return boolean
local function starts_with_type(tokens)
  for _, token in ipairs(tokens) do
    if not lists.is_subscript(token) then return token.kind == "word" end
  end
  return false
end

---The tokens of one item of a list, without the words and method calls around its value.
---@param tokens Token[]
---@return Token[]?
local function undecorated(tokens)
  local kept, has_value, is_typed, at = {}, false, starts_with_type(tokens), 1
  while tokens[at] do
    local token = tokens[at]
    if token.kind == "assign" or token.kind == "result" or token.kind == "other" then return nil end
    if has_value and token.kind == "word" and token.text:find "^%.%a" then
      at = end_of_calls(tokens, at)
    elseif not is_decoration(token, is_typed and not has_value) then
      kept[#kept + 1], has_value = token, has_value or token.kind ~= "number"
    end
    at = at + 1
  end
  return has_value and kept or tokens
end

---@param group Token
---@return Token[]? values nil if it has keys
local function values_of(group)
  local values, item = {}, {}
  for i, token in ipairs(group.items) do
    if token.kind ~= "separator" then item[#item + 1] = token end
    if token.kind == "separator" or i == #group.items then
      local found = undecorated(item)
      if not found or #found == 0 then return nil end
      table.move(found, 1, #found, #values + 1, values)
      item = {}
    end
  end
  return values
end

---@param token Token
---@param depth integer
---@return Token|List|nil value what is in the brackets of a call with one argument stands for itself
local function reduce(token, depth)
  if not token.items then return token end
  local values = depth < MOST_DEPTH and values_of(token)
  if not values or #values == 0 then return nil end
  if token.text == "(" and #values == 1 and values[1].line == token.last_line then
    return reduce(values[1], depth + 1)
  end
  local items = {}
  for i, value in ipairs(values) do
    items[i] = reduce(value, depth + 1)
    if not items[i] or (items[i].group == nil) ~= (items[1].group == nil) then return nil end
  end
  if token.text == "(" and #items == 1 and items[1].group then return items[1] end
  if items[1].group then return { group = token, items = {}, lists = items } end
  return { group = token, items = items }
end

---@param token Token
---@param chars? string
---@return boolean
local function is_cell(token, chars)
  if not chars then return token.kind ~= "row" and not token.text:find "%S[%s,;]+%S" end
  return token.kind ~= "row" and (#token.text <= 1 or #core.graphemes(token.text) == 1)
end

---@param items Token[]
---@param test fun(token: Token, chars: string?): boolean
---@param chars? string
---@return boolean
local function all(items, test, chars)
  for _, item in ipairs(items) do
    if not test(item, chars) then return false end
  end
  return true
end

---@param token Token
---@return boolean
local function is_string(token) return token.kind == "string" end

---Whether a token is made of the rule's symbols, so that it needs no quotes.
---@param token Token
---@param chars? string
---@return boolean
local function is_spelt(token, chars)
  if not chars or token.kind == "row" then return token.kind ~= "word" end
  for _, symbol in ipairs(core.graphemes(token.text)) do
    if not chars:lower():find(symbol:lower(), 1, true) then return false end
  end
  return not (token.text:find "^%u%l%l" and not chars:find(token.text:sub(2, 2), 1, true))
end

---Brackets also hold arguments and remarks, so a flat list must look like a board.
---@param list List
---@param chars? string
---@return boolean
local function is_flat_board(list, chars)
  local group, items = list.group, list.items
  if all(items, is_string) then return true end
  if group.text == "(" then return group.last_line ~= group.line and all(items, is_spelt, chars) end
  return all(items, is_spelt, chars) or #items > 1 and is_spelt(items[1], chars)
end

---@param group Token
---@param chars? string
---@return List?
function lists.find(group, chars)
  local list = not lists.is_subscript(group) and reduce(group, 0)
  if not list or list.group ~= group then return nil end
  ---@cast list List
  if not list.lists then return is_flat_board(list, chars) and list or nil end
  for _, row in ipairs(list.lists) do
    if row.lists or #row.items > 1 and not all(row.items, is_cell, chars) then return nil end
  end
  return list
end

---Whether its items can be the cells of one row.
---@param list List
---@param chars? string
---@return boolean
function lists.holds_cells(list, chars)
  return not list.lists
    and (list.items[1].kind == "row" or all(list.items, is_cell, chars))
    and (chars ~= nil or not is_string(list.items[1]))
end

-- ---- Rows ----

---Cuts cells into rows, starting one wherever `starts_row` holds.
---@param cells Token[]
---@param starts_row fun(index: integer): boolean
---@return Token[][]
local function split(cells, starts_row)
  local rows = {}
  for i, cell in ipairs(cells) do
    if i == 1 or starts_row(i) then rows[#rows + 1] = {} end
    table.insert(rows[#rows], cell)
  end
  return rows
end

---The rows of a flat list of cells, as it is laid out: on lines, or between semicolons.
---@param list List
---@return Token[][]? rows nil if the layout shows none
local function laid_out_rows(list)
  local cells = list.items
  local rows = split(cells, function(i)
    local cell, before = cells[i], cells[i - 1]
    return cell.line > before.line or cell.source:sub(before.to + 1, cell.from):find ";" ~= nil
  end)
  return #rows > 1 and #rows < #cells and rows or nil
end

---@param list List
---@param chars? string
---@param height? integer
---@param width? integer
---@return (Token|Token[])[] rows each is text, or a list of cells
function lists.rows(list, chars, height, width)
  local items = list.items
  if list.lists then
    local rows = {}
    for i, row in ipairs(list.lists) do
      local is_text = #row.items == 1 and not is_cell(row.items[1], chars)
      rows[i] = is_text and row.items[1] or row.items
    end
    return rows
  end
  if items[1].kind == "row" or not lists.holds_cells(list, chars) then return items end
  if height and width and height * width == #items then
    return split(items, function(i) return (i - 1) % width == 0 end)
  end
  local is_column = chars and not chars:find "%d" or is_string(items[1])
  return laid_out_rows(list) or (is_column and (width or 1) == 1) and items or { items }
end

return lists
