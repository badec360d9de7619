-- The facts about a function that only its code can give, read from Lua 5.4's dump format.
local bytecode = {}

-- The signature, version 5.4, the official format, and the sizes of instructions and numbers.
local HEADER = "\27Lua\x54\0\x19\x93\r\n\x1a\n\4\8\8"
local HEADER_SIZE = #HEADER + 8 + 8 + 1

local OP_GETUPVAL, OP_SETUPVAL, OP_SETTABUP, OP_SELF = 9, 10, 15, 20
local OP_CALL, OP_TAILCALL = 68, 69

---Whether an opcode can put a grid in its register A: a move, a look-up, an operator or a test.
---@param op integer
---@return boolean
local function loads_register(op)
  return op == 0
    or (op >= 9 and op <= 14 and op ~= OP_SETUPVAL)
    or (op >= 21 and op <= 45)
    or op == 49
    or op == 50
    or op == 67
end

---@class bytecode.Cursor
---@field dump string
---@field at integer

---@param cursor bytecode.Cursor
---@return integer
local function size(cursor)
  local value = 0
  repeat
    local byte = cursor.dump:byte(cursor.at)
    value, cursor.at = value << 7 | byte & 0x7F, cursor.at + 1
  until byte >= 0x80
  return value
end

---Passes over an array, and gives its start and its length.
---@param cursor bytecode.Cursor
---@param item_size integer
---@return integer, integer
local function array(cursor, item_size)
  local count = size(cursor)
  cursor.at = cursor.at + count * item_size
  return cursor.at - count * item_size, count
end

---A string's size counts its terminator, and is 0 for none.
---@param cursor bytecode.Cursor
---@return string
local function read_string(cursor)
  local length = math.max(size(cursor) - 1, 0)
  cursor.at = cursor.at + length
  return cursor.dump:sub(cursor.at - length, cursor.at - 1)
end

---@param cursor bytecode.Cursor
---@return table<integer, string> strings by their index among the constants
local function read_constants(cursor)
  local NUMBER, STRING, strings = 3, 4, {}
  for index = 0, size(cursor) - 1 do
    local kind = cursor.dump:byte(cursor.at) & 0x0F
    cursor.at = cursor.at + (kind == NUMBER and 9 or 1)
    if kind == STRING then strings[index] = read_string(cursor) end
  end
  return strings
end

---Reads the debug information, and gives a function from an instruction, counted from 0, to its line.
---@param cursor bytecode.Cursor
---@param first_line integer of the function
---@return fun(instruction: integer): integer
local function read_lines(cursor, first_line)
  local deltas, absolute = array(cursor, 1), {}
  for _ = 1, size(cursor) do
    local pc = size(cursor)
    absolute[pc] = size(cursor)
  end
  for _ = 1, size(cursor) do
    read_string(cursor)
    size(cursor)
    size(cursor)
  end
  for _ = 1, size(cursor) do
    read_string(cursor)
  end
  return function(instruction)
    local line = first_line
    for pc = 0, instruction do
      line = absolute[pc] or line + string.unpack("i1", cursor.dump, deltas + pc)
    end
    return line
  end
end

---@class bytecode.Facts
---@field sets_upvalue boolean it, or a function inside it, assigns to an upvalue
---@field handles table<integer, true> the upvalues, from 1, that are used for more than `name.field`
---@field rebinding_line? integer where it first assigns to its first parameter
---@field dropped { method: string, line: fun(): integer }[] calls on that parameter whose results are unused

---@param cursor bytecode.Cursor
---@param facts bytecode.Facts
---@return integer? rebinding the first instruction that writes register 0
---@return integer[][] dropped the instruction and the constant of each such call
local function read_code(cursor, facts)
  local code, count = array(cursor, 4)
  local rebinding, dropped, methods = nil, {}, {}
  for pc = 0, count - 1 do
    local instruction = string.unpack("I4", cursor.dump, code + 4 * pc)
    local op, a, b = instruction & 0x7F, instruction >> 7 & 0xFF, instruction >> 16 & 0xFF
    local c, c_is_constant = instruction >> 24, instruction & 0x8000 ~= 0
    if op == OP_SETUPVAL then facts.sets_upvalue = true end
    if op == OP_GETUPVAL then facts.handles[b + 1] = true end
    if op == OP_SETTABUP then facts.handles[a + 1] = true end
    if op == OP_CALL and c == 1 then dropped[#dropped + 1] = methods[a] end
    if op == OP_SELF and b == 0 and c_is_constant then methods[a] = { pc, c } end
    if op == OP_CALL or op == OP_TAILCALL then methods[a] = nil end
    if a == 0 and loads_register(op) then rebinding = rebinding or pc end
  end
  return rebinding, dropped
end

---@param cursor bytecode.Cursor
---@param outer? bytecode.Facts of the function around this one, which gains what this one does
---@return bytecode.Facts
local function read_function(cursor, outer)
  read_string(cursor)
  local first_line = size(cursor)
  size(cursor)
  local has_parameter = cursor.dump:byte(cursor.at) > 0
  cursor.at = cursor.at + 3
  local facts = { sets_upvalue = false, handles = {}, dropped = {} }
  local rebinding, dropped = read_code(cursor, facts)
  local strings = read_constants(cursor)
  local upvalues = array(cursor, 3)
  for _ = 1, size(cursor) do
    read_function(cursor, facts)
  end
  local line_of = read_lines(cursor, first_line)
  facts.rebinding_line = has_parameter and rebinding and line_of(rebinding) or nil
  for i, call in ipairs(has_parameter and dropped or {}) do
    facts.dropped[i] = { method = strings[call[2]], line = function() return line_of(call[1]) end }
  end
  if not outer then return facts end
  outer.sets_upvalue = outer.sets_upvalue or facts.sets_upvalue
  for upvalue in pairs(facts.handles) do
    local in_stack, index = string.unpack("BB", cursor.dump, upvalues + 3 * (upvalue - 1))
    if in_stack == 0 then outer.handles[index + 1] = true end
  end
  return facts
end

---@type table<function, bytecode.Facts>
local known = setmetatable({}, { __mode = "k" })

---Code that cannot be read is assumed to set upvalues, which is the safe answer.
---@param f function
---@return bytecode.Facts
function bytecode.inspect(f)
  if not known[f] then
    local dump = debug.getinfo(f, "S").what == "C" and "" or string.dump(f)
    known[f] = dump:sub(1, #HEADER) == HEADER
        and read_function { dump = dump, at = HEADER_SIZE + 1 }
      or { sets_upvalue = true, handles = {}, dropped = {} }
  end
  return known[f]
end

return bytecode
