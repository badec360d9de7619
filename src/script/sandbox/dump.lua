-- Reads a function's instructions from Lua 5.4's dump format (ldump.c and lopcodes.h in its source).
local dump = {}

local byte_at, unpack = string.byte, string.unpack

-- The signature, version 5.4, the official format, and the sizes of instructions and numbers.
local HEADER = "\27Lua\x54\0\x19\x93\r\n\x1a\n\4\8\8"
local HEADER_SIZE = #HEADER + 8 + 8 + 1

local OPCODE_NAMES = [[
  MOVE LOADI LOADF LOADK LOADKX LOADFALSE LFALSESKIP LOADTRUE LOADNIL GETUPVAL SETUPVAL GETTABUP
  GETTABLE GETI GETFIELD SETTABUP SETTABLE SETI SETFIELD NEWTABLE SELF ADDI ADDK SUBK MULK MODK POWK
  DIVK IDIVK BANDK BORK BXORK SHRI SHLI ADD SUB MUL MOD POW DIV IDIV BAND BOR BXOR SHL SHR MMBIN MMBINI
  MMBINK UNM BNOT NOT LEN CONCAT CLOSE TBC JMP EQ LT LE EQK EQI LTI LEI GTI GEI TEST TESTSET CALL
  TAILCALL RETURN RETURN0 RETURN1 FORLOOP FORPREP TFORPREP TFORCALL TFORLOOP SETLIST CLOSURE VARARG
  VARARGPREP EXTRAARG]]

---@type string[] by opcode, plus 1
local OPCODES = {}
for name in OPCODE_NAMES:gmatch "%S+" do
  OPCODES[#OPCODES + 1] = name
end

---@class dump.Instruction
---@field op string
---@field a integer
---@field b integer
---@field c integer
---@field k boolean for some opcodes, `c` is a constant and not a register
---@field bx integer `k`, `b` and `c` as one operand
---@field jump integer all the operands as one signed distance, for JMP

---@class dump.Function
---@field code dump.Instruction[]
---@field parameter_count integer
---@field strings table<integer, string> by their index among the constants, from 0
---@field numbers table<integer, string> likewise, as their bytes
---@field upvalues { is_local: boolean, index: integer }[] a register or an upvalue of the outer function
---@field inner dump.Function[]
---@field line_of fun(instruction: integer): integer

---@class dump.Cursor
---@field bytes string
---@field at integer

---@param cursor dump.Cursor
---@return integer
local function size(cursor)
  local bytes, at = cursor.bytes, cursor.at
  local value, byte = 0, byte_at(bytes, at)
  while byte < 0x80 do
    value, byte, at = (value | byte) << 7, byte_at(bytes, at + 1), at + 1
  end
  cursor.at = at + 1
  return value | byte & 0x7F
end

---Passes over an array, and gives its start and its length.
---@param cursor dump.Cursor
---@param item_size integer
---@return integer, integer
local function array(cursor, item_size)
  local count = size(cursor)
  cursor.at = cursor.at + count * item_size
  return cursor.at - count * item_size, count
end

---A string's size counts its terminator, and is 0 for none.
---@param cursor dump.Cursor
---@return string
local function read_string(cursor)
  local length = size(cursor) - 1
  if length <= 0 then return "" end
  cursor.at = cursor.at + length
  return cursor.bytes:sub(cursor.at - length, cursor.at - 1)
end

---@param cursor dump.Cursor
---@return table<integer, string> strings by their index among the constants
---@return table<integer, string> numbers likewise, as their bytes
local function read_constants(cursor)
  local NUMBER, STRING, strings, numbers = 3, 4, {}, {}
  for index = 0, size(cursor) - 1 do
    local kind = byte_at(cursor.bytes, cursor.at) & 0x0F
    if kind == NUMBER then numbers[index] = cursor.bytes:sub(cursor.at, cursor.at + 8) end
    cursor.at = cursor.at + (kind == NUMBER and 9 or 1)
    if kind == STRING then strings[index] = read_string(cursor) end
  end
  return strings, numbers
end

---Reads the debug information, and gives a function from an instruction to its line.
---@param cursor dump.Cursor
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
    for pc = 0, instruction - 1 do
      line = absolute[pc] or line + unpack("i1", cursor.bytes, deltas + pc)
    end
    return line
  end
end

-- By their bits. Many recur, and making their tables is much of a rule's time to load.
---@type table<integer, dump.Instruction>
local decoded = setmetatable({}, { __mode = "v" })

---@param cursor dump.Cursor
---@return dump.Instruction[]
local function read_code(cursor)
  local code, first, count = {}, array(cursor, 4)
  for i = 1, count do
    local bits = unpack("I4", cursor.bytes, first + 4 * (i - 1))
    code[i] = decoded[bits]
      or {
        op = OPCODES[(bits & 0x7F) + 1],
        a = bits >> 7 & 0xFF,
        k = bits & 0x8000 ~= 0,
        b = bits >> 16 & 0xFF,
        c = bits >> 24,
        bx = bits >> 15,
        jump = (bits >> 7) - 0xFFFFFF,
      }
    decoded[bits] = code[i]
  end
  return code
end

---@param cursor dump.Cursor
---@return { is_local: boolean, index: integer }[]
local function read_upvalues(cursor)
  local upvalues, first, count = {}, array(cursor, 3)
  for i = 1, count do
    local in_stack, index = unpack("BB", cursor.bytes, first + 3 * (i - 1))
    upvalues[i] = { is_local = in_stack == 1, index = index }
  end
  return upvalues
end

---@param cursor dump.Cursor
---@return dump.Function
local function read_function(cursor)
  read_string(cursor)
  local first_line = size(cursor)
  size(cursor)
  local parameter_count = byte_at(cursor.bytes, cursor.at)
  cursor.at = cursor.at + 3
  local code, strings, numbers = read_code(cursor), read_constants(cursor)
  local upvalues, inner = read_upvalues(cursor), {}
  for i = 1, size(cursor) do
    inner[i] = read_function(cursor)
  end
  return {
    code = code,
    parameter_count = parameter_count,
    strings = strings,
    numbers = numbers,
    upvalues = upvalues,
    inner = inner,
    line_of = read_lines(cursor, first_line),
  }
end

---@param f function
---@return dump.Function? read nil for a C function, or a Lua that dumps in another way
function dump.read(f)
  local bytes = debug.getinfo(f, "S").what == "C" and "" or string.dump(f)
  return bytes:sub(1, #HEADER) == HEADER and read_function { bytes = bytes, at = HEADER_SIZE + 1 }
    or nil
end

return dump
