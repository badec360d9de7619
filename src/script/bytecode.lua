-- Two facts about a function that only its code can give, read from Lua 5.4's dump format.
local bytecode = {}

-- The signature, version 5.4, the official format, and the sizes of instructions and numbers.
local HEADER = "\27Lua\x54\0\x19\x93\r\n\x1a\n\4\8\8"
local HEADER_SIZE = #HEADER + 8 + 8 + 1

local OP_SETUPVAL = 10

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
local function skip_string(cursor)
  local length = size(cursor)
  cursor.at = cursor.at + math.max(length - 1, 0)
end

---@param cursor bytecode.Cursor
local function skip_constants(cursor)
  local NUMBER, STRING = 3, 4
  for _ = 1, size(cursor) do
    local kind = cursor.dump:byte(cursor.at) & 0x0F
    cursor.at = cursor.at + (kind == NUMBER and 9 or 1)
    if kind == STRING then skip_string(cursor) end
  end
end

---Reads the debug information, and gives the line of instruction `wanted`, counted from 0.
---@param cursor bytecode.Cursor
---@param line integer where the function starts
---@param wanted integer
---@return integer
local function read_line(cursor, line, wanted)
  local deltas, count = array(cursor, 1)
  local from = 0
  for _ = 1, size(cursor) do
    local pc, absolute = size(cursor), size(cursor)
    if pc <= wanted then
      from, line = pc + 1, absolute
    end
  end
  for pc = from, math.min(wanted, count - 1) do
    line = line + string.unpack("i1", cursor.dump, deltas + pc)
  end
  for _ = 1, size(cursor) do
    skip_string(cursor)
    size(cursor)
    size(cursor)
  end
  for _ = 1, size(cursor) do
    skip_string(cursor)
  end
  return line
end

---@param cursor bytecode.Cursor
---@return boolean sets_upvalue
---@return integer? rebinding_line
local function read_function(cursor)
  skip_string(cursor)
  local first_line = size(cursor)
  size(cursor)
  local has_parameter = cursor.dump:byte(cursor.at) > 0
  cursor.at = cursor.at + 3
  local code, count = array(cursor, 4)
  local sets_upvalue, rebinding = false, nil
  for pc = count - 1, 0, -1 do
    local instruction = string.unpack("I4", cursor.dump, code + 4 * pc)
    local op, register = instruction & 0x7F, instruction >> 7 & 0xFF
    sets_upvalue = sets_upvalue or op == OP_SETUPVAL
    if has_parameter and register == 0 and loads_register(op) then rebinding = pc end
  end
  skip_constants(cursor)
  array(cursor, 3)
  for _ = 1, size(cursor) do
    sets_upvalue = read_function(cursor) or sets_upvalue
  end
  local line = read_line(cursor, first_line, rebinding or -1)
  return sets_upvalue, rebinding and line
end

---Code that cannot be read is assumed to set upvalues, which is the safe answer.
---@param f function
---@return boolean sets_upvalue whether it, or a function inside it, assigns to an upvalue
---@return integer? rebinding_line where it first assigns to its first parameter
function bytecode.inspect(f)
  local ok, dump = pcall(string.dump, f)
  if not ok or dump:sub(1, #HEADER) ~= HEADER then return true, nil end
  return read_function { dump = dump, at = HEADER_SIZE + 1 }
end

return bytecode
