-- Gives each number around a pasted board its meaning: a field of the header, a size to check, or
-- the pasted answer. A number that has none is refused, since it may have been meant to matter.
local calls = require "script.reading.calls"
local core = require "core"

---@class Arguments
---@field format InputFormat
---@field refuse fun(piece: core.Piece, cause: string)
---@field given table<string, Token> by the field's name
---@field answer? Value
---@field has_m? boolean `n` then means the columns
---@field n_before_m? boolean
local Arguments = {}
Arguments.__index = Arguments

local SIZES = { rows = true, cols = true, size = true }

local USUAL_NAMES = {
  rows = "rows",
  m = "rows",
  r = "rows",
  h = "rows",
  height = "rows",
  cols = "cols",
  c = "cols",
  w = "cols",
  width = "cols",
  columns = "cols",
  t = "steps",
  seconds = "steps",
}

---@param format InputFormat
---@param refuse fun(piece: core.Piece, cause: string)
---@return Arguments
function Arguments.new(format, refuse)
  return setmetatable({ format = format, refuse = refuse, given = {} }, Arguments)
end

---@param field string
---@return boolean
function Arguments:in_header(field)
  for _, name in ipairs(self.format.header) do
    if name == field then return true end
  end
  return false
end

---The field that a word names. A size may be given even where the header has none.
---@param word string
---@return string?
function Arguments:field_named(word)
  if self:in_header(word) then return word end
  word = word:lower():gsub("^[$@:]", "")
  local field = USUAL_NAMES[word] or word
  if word == "n" then
    field = not self.has_m and self:in_header "steps" and "steps"
      or self:in_header "size" and "size"
      or "cols"
  end
  return (self:in_header(field) or field == "rows" or field == "cols") and field or nil
end

---@param value Value
---@return string?
function Arguments:field_of(value)
  for _, name in ipairs(value.names or {}) do
    local field = self:field_named(name.text)
    if field then return field end
  end
end

---@param values Value[]
---@return Value[] unnamed
function Arguments:take_named(values)
  local unnamed = {}
  for _, value in ipairs(values) do
    local field, name = not value.list and self:field_of(value), (value.names or {})[1]
    if field then
      if self.given[field] then
        self.refuse(name, "'" .. name.text .. "' is given a second time")
      end
      if name.text:lower() == "m" then
        self.has_m, self.n_before_m = true, self.given.cols ~= nil
      end
      self.given[field] = value.token
    elseif calls.is_answer(value) then
      self.answer = value
    elseif name and not value.list then
      name = value.names[#value.names]
      self.refuse(
        name,
        "'" .. name.text .. "' is not a field of the header; set a parameter with --set"
      )
    else
      unnamed[#unnamed + 1] = value
    end
  end
  return unnamed
end

---The fields that are still missing.
---@param with_sizes boolean
---@param with_steps boolean
---@return string[]
function Arguments:missing(with_sizes, with_steps)
  local fields, has_size = {}, false
  for _, name in ipairs(self.format.header) do
    has_size = has_size or SIZES[name]
    local is_wanted = (with_sizes or not SIZES[name]) and (with_steps or name ~= "steps")
    if is_wanted and not self.given[name] then fields[#fields + 1] = name end
  end
  if with_sizes and not has_size and not self.given.rows then
    return { "rows", "cols", table.unpack(fields) }
  end
  return fields
end

---Takes numbers in the header's order, if they are all the missing fields, or all but the sizes.
---@param values Value[]
---@return boolean
function Arguments:take_in_order(values)
  local needs_steps = not self.format.steps_optional
  for _, value in ipairs(values) do
    if value.list then return false end
  end
  local choices = { self:missing(true, true), self:missing(true, needs_steps) }
  table.insert(choices, self:in_header "rows" and 3 or 1, self:missing(false, true))
  for _, fields in ipairs(choices) do
    if #fields == #values and #values > 0 then
      for i, field in ipairs(fields) do
        self.given[field] = values[i].token
      end
      return true
    end
  end
  return false
end

---@param value Value
function Arguments:refuse_stray(value)
  local number = "'" .. value.token.text .. "' is a number that the header has no place for"
  self.refuse(value.token, value.list and "a second board, where one was expected" or number)
end

---A value beside the call that holds the board is its answer, and so is one after a whole header.
---@param scope Scope
---@param is_outer boolean
function Arguments:take_scope(scope, is_outer)
  local before, after = self:take_named(scope.before), self:take_named(scope.after)
  local all = table.move(after, 1, #after, #before + 1, table.move(before, 1, #before, 1, {}))
  if #all == 0 or (scope.group.text ~= "" or #after ~= 1) and self:take_in_order(all) then
    return
  end
  local has_header = self:take_in_order(before)
  local rest = has_header and after or all
  if #rest > 1 or self.answer or not (has_header or is_outer) then
    self:refuse_stray(rest[#rest])
  end
  self.answer = rest[1]
end

---@param field string
---@return integer?
function Arguments:size(field)
  local token = self.given[field] or self.given.size
  local size = token and core.parse_integer(token.text)
  return size and size >= 1 and size <= 1 << 20 and size or nil
end

---@return table<integer, Token> by their place in the header
function Arguments:fields()
  local fields = {}
  for i, name in ipairs(self.format.header) do
    fields[i] = self.given[name]
  end
  return fields
end

return Arguments
