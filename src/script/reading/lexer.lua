-- Cuts pasted code into words, numbers, strings and bracketed groups. It knows only what languages
-- have in common, and never fails: what the tokens mean is decided later.
local lexer = {}

---Reading stops at a group deeper than this, so that nothing later overflows the stack.
lexer.MOST_DEPTH = 50

---@class Token: core.Piece
---@field kind "word"|"number"|"string"|"row"|"separator"|"assign"|"result"|"other"|"group"
---@field text string a group's is its opening bracket
---@field items? Token[] a group's
---@field parent? Token the group around an open group
---@field depth? integer of a group, counting itself
---@field last_line? integer where a group was closed
---@field is_attached? boolean no space stands between a group and a word or another group
---@field is_type? boolean a group that comes before the value, as in `b: [[Int]] =` or `int[2, 2] {`
---@field is_gathered? boolean a group that is not in the text, round rows that were printed one by one

---One or more lines, until the brackets balance.
---@class Statement: Token
---@field items Token[]
---@field open Token the innermost group that is not yet closed, or the statement itself
---@field in_comment? boolean

-- A line is searched in a copy of the same length, in which a quote of any kind is QUOTE and then
-- PADDING, and a symbol of the rule is never punctuation.
local QUOTE, PADDING, SYMBOL = "\1", "\2", "\3"
local PUNCTUATION = "[%[%]{}(),;=:|\"'#/\\]"
local WIDE_SPACES = { "\u{A0}", "\xE2\x80[\x80-\x8B\xAF]", "\u{3000}", "\u{FEFF}" }
local OPENERS = { ["["] = "]", ["{"] = "}", ["("] = ")" }
local CLOSERS = { ["]"] = true, ["}"] = true, [")"] = true }
local ATOM = "^[^%s%[%]{}(),;=:|\\\1]+"

-- A row at least this long, in bytes or in tokens, becomes one token, so that a large board costs little.
local LONG_ROW = 32

---@param line string
---@param chars string
---@return string
local function searchable(line, chars)
  for symbol in chars:gmatch(PUNCTUATION) do
    line = line:gsub("%" .. symbol, SYMBOL)
  end
  line = line:gsub("[\"']", QUOTE)
  line = line:gsub("::", "__")
  if not line:find "[\x80-\xFF]" then return line end
  if not utf8.len(line) then return (line:gsub("[\x91-\x94]", QUOTE):gsub("\xA0", " ")) end
  for _, space in ipairs(WIDE_SPACES) do
    line = line:gsub(space, function(bytes) return (" "):rep(#bytes) end)
  end
  return (line:gsub("\xE2\x80[\x98\x99\x9C\x9D]", QUOTE .. PADDING .. PADDING))
end

---Where "#" is a symbol, it starts a comment only before a word.
---@param text string the searchable copy
---@param source string
---@param at integer
---@return boolean
local function starts_comment(text, source, at)
  if not source:find("^[-#/]", at) then return false end
  return (text:find("^//", at) or text:find("^#", at) or source:find("^[-#]%-? %a%a%a", at)) ~= nil
end

---@param atom string
---@return string kind
---@return integer length without a number's suffix, as in 10L
local function kind_of_atom(atom)
  if atom == "<-" then return "assign", #atom end
  if atom == "->" or atom == "→" then return "result", #atom end
  if not (atom:find "^[-+]?%d" or atom:find "^−%d") then return "word", #atom end
  return "number", #(atom:match "^(%-?%d+)[lLuU]+$" or atom:match "^(%-?%d+)[iu]%d+$" or atom)
end

---@param text string the searchable copy
---@param at integer
---@return string kind
---@return integer from
---@return integer to
---@return integer next
local function scan(text, at)
  local from, to, after = text:match("^\1\2*()[^\1]*()\1\2*()", at)
  if from then return "string", from, to - 1, after end
  local atom = text:match(ATOM, at)
  if atom then
    local kind, length = kind_of_atom(atom)
    return kind, at, at + length - 1, at + #atom
  end
  local mark = text:match("^[=:]+>?", at) or text:sub(at, at)
  local kind = mark:find "^[,;|]" and "separator"
    or mark:find "^==" and "result"
    or mark:find "^[=:]" and not text:find("^[<>!]", math.max(at - 1, 1)) and "assign"
    or "other"
  return kind, at, at + #mark - 1, at + #mark
end

---@param statement Statement
---@param kind string
---@param line core.Piece
---@param from integer
---@param to integer
---@return Token
local function add(statement, kind, line, from, to)
  local source = line.source
  local text, items = kind == "row" and "" or source:sub(from, to), assert(statement.open.items)
  local token =
    { kind = kind, text = text, source = source, line = line.line, from = from, to = to }
  local before = items[#items] ---@type Token?
  if before and before.text == "[" and (text == "=" or text == "{" and before.is_attached) then
    before.is_type = before.items ~= nil
  end
  items[#items + 1] = token
  return token
end

---Whether a group stands in a list of lists, and so can only be a row.
---@param group Token
---@return boolean
local function is_inner_list(group)
  local parent = assert(group.parent)
  return (parent.text == "[" or parent.text == "{") and parent.items[1].items ~= nil
end

---@param statement Statement
---@param line core.Piece
---@param text string the searchable copy
---@param at integer
---@return integer next
local function open_group(statement, line, text, at)
  local group, parent = add(statement, "group", line, at, at), statement.open
  group.items, group.parent, group.depth = {}, parent, parent.depth + 1
  group.is_attached = at > 1 and text:find("^[%w_%])]", at - 1) ~= nil
  statement.open = group
  local row_end = is_inner_list(group) and text:match("^[-%d, ]+()[%]})]", at + 1)
  if not row_end or row_end - at < LONG_ROW then return at + 1 end
  add(statement, "row", line, at + 1, row_end - 1)
  return row_end
end

---Replaces the cells of a long row by one token, unless one of them may need an error of its own.
---@param group Token
---@param chars? string
local function join_cells(group, chars)
  local cells = {}
  for i, token in ipairs(group.items) do
    local text = token.text
    local is_cell = chars and #text == 1 and chars:find(text, 1, true)
      or not chars and token.kind == "number" and #text < 10 and text:find "^%-?%d+$"
    if not (i % 2 == 1 and is_cell or i % 2 == 0 and token.kind == "separator") then return end
    cells[#cells + 1] = i % 2 == 1 and text or nil
  end
  local source = table.concat(cells, chars and "" or " ")
  group.items =
    { { kind = "row", text = "", source = source, line = group.line, from = 1, to = #source } }
end

---@param statement Statement
---@param line core.Piece
---@param text string the searchable copy
---@param at integer
---@param chars? string
---@return integer next
local function close_group(statement, line, text, at, chars)
  local group = statement.open
  if #group.items > LONG_ROW and is_inner_list(group) then join_cells(group, chars) end
  group.last_line, statement.open = line.line, group.parent
  group.is_attached = group.is_attached or text:find("^[%a%[]", at + 1) ~= nil
  return at + 1
end

---@return Statement
function lexer.new_statement()
  local statement = { kind = "group", text = "", items = {}, depth = 0 }
  statement.open = statement
  return statement
end

---@param statement Statement
---@param line core.Piece
---@param chars? string the rule's symbols
function lexer.add_line(statement, line, chars)
  local text = searchable(line.source, chars or "")
  local at = text:find("%S", line.from)
  while at and statement.open.depth <= lexer.MOST_DEPTH do
    local first = text:sub(at, at)
    if statement.in_comment or first == "/" and text:find("^/%*", at) then
      local after = line.source:match("%*/()", at)
      statement.in_comment, at = not after, after or #text + 1
    elseif OPENERS[first] then
      at = open_group(statement, line, text, at)
    elseif CLOSERS[first] and statement.open ~= statement then
      at = close_group(statement, line, text, at, chars)
    elseif first == "," then
      add(statement, "separator", line, at, at)
      at = at + 1
    elseif starts_comment(text, line.source, at) then
      return
    else
      local kind, from, to, after = scan(text, at)
      if first ~= "\\" then add(statement, kind, line, from, to) end
      at = after
    end
    at = text:find("%S", at)
  end
end

---Whether the next line belongs to it too. A title's stray "(" does not count.
---@param statement Statement
---@return boolean
function lexer.is_unfinished(statement)
  local open = statement.open
  local last = open.items[#open.items]
  if open == statement then return statement.in_comment or last ~= nil and last.text == "=" end
  return not (open.text == "(" and open.parent == statement and last and last.kind == "word")
end

---A token as text that reads as the same.
---@param token Token
---@return string
function lexer.text_of(token)
  if not token.items then return token.source:sub(token.from, token.to) end
  local parts, line = { token.text }, token.line
  for _, item in ipairs(token.items) do
    local quote = item.kind == "string" and '"' or ""
    local gap = item.line > line and "\n" or item.is_attached and "" or " "
    parts[#parts + 1], line = gap .. quote .. lexer.text_of(item) .. quote, item.line
  end
  return table.concat(parts) .. OPENERS[token.text]
end

return lexer
