-- Hints from a function's instructions. They spare the engine some watching and point out mistakes,
-- and no result depends on them: code that cannot be read may do anything, and has no mistakes.
local core = require "core"
local dump = require "script.sandbox.dump"

local bytecode = {}

local IS_OFF = core.is_disabled "bytecode"

---@type table<function, dump.Function|false>
local known = setmetatable({}, { __mode = "k" })

---@param f function
---@return dump.Function|false
local function read(f)
  if known[f] == nil then known[f] = not IS_OFF and dump.read(f) or false end
  return known[f]
end

-- ---- Upvalues ----

---The operand in which each opcode names an upvalue: one that it assigns, or whose value it takes
---for more than reading a field by name.
local ASSIGNS, HOLDS = { SETUPVAL = "b" }, { GETUPVAL = "b", SETTABUP = "a" }

local find_use

---Like find_use, in the closures that `f` makes, for one of its registers or upvalues.
---@param f dump.Function
---@param operands table<string, string>
---@param is_local boolean
---@param index? integer
---@return integer? line
local function find_inner_use(f, operands, is_local, index)
  for _, inner in ipairs(f.inner) do
    for i, upvalue in ipairs(inner.upvalues) do
      local is_meant = upvalue.is_local == is_local and (index or upvalue.index) == upvalue.index
      local line = is_meant and find_use(inner, operands, i - 1)
      if line then return line end
    end
  end
end

---Finds where a function, or a closure that it makes, uses an upvalue with one of some opcodes.
---@param f dump.Function
---@param operands table<string, string>
---@param index? integer of the upvalue, from 0; nil for any
---@return integer? line
function find_use(f, operands, index)
  for pc, instruction in ipairs(f.code) do
    local operand = operands[instruction.op]
    if operand and (not index or instruction[operand] == index) then return f.line_of(pc) end
  end
  return find_inner_use(f, operands, false, index)
end

---@param f function
---@return boolean
function bytecode.may_set_upvalue(f)
  local code = read(f)
  return not code or find_use(code, ASSIGNS) ~= nil
end

---Whether a function may do more with an upvalue than `name.field`.
---@param f function
---@param number integer of the upvalue, from 1
---@return boolean
function bytecode.may_hold(f, number)
  local code = read(f)
  return not code or find_use(code, HOLDS, number - 1) ~= nil
end

-- ---- Mistakes with the board ----

local BOARD, SIM = 0, 1 -- the registers of a hook's parameters

local ONE_OPERAND = "MOVE GETI GETFIELD ADDI ADDK SUBK MULK MODK POWK DIVK IDIVK BANDK BORK BXORK \z
  SHRI SHLI UNM BNOT TESTSET"
local TWO_OPERANDS = "GETTABLE ADD SUB MUL MOD POW DIV IDIV BAND BOR BXOR SHL SHR"

---@param names string
---@return table<string, true>
local function set_of(names)
  local set = {}
  for name in names:gmatch "%S+" do
    set[name] = true
  end
  return set
end

local LOADS_GRID = set_of("GETUPVAL GETTABUP " .. ONE_OPERAND .. " " .. TWO_OPERANDS)
local READS_A = set_of "SETUPVAL SETTABLE SETI SETFIELD EQ LT LE EQK EQI LTI LEI GTI GEI TEST RETURN1"
local READS_B = set_of("SELF NOT LEN SETTABLE EQ LT LE " .. ONE_OPERAND .. " " .. TWO_OPERANDS)
local READS_C, READS_C_UNLESS_K = set_of(TWO_OPERANDS), set_of "SETTABUP SETTABLE SETI SETFIELD"
local REACHES_OUT = set_of "GETUPVAL SETUPVAL GETTABUP SETTABUP RETURN1 TAILCALL CLOSURE VARARG"
local MAY_LOOP = set_of "FORLOOP TFORLOOP CLOSURE"

---@param instruction dump.Instruction
---@param register integer
---@return boolean
local function reads(instruction, register)
  local op = instruction.op
  return READS_A[op] and instruction.a == register
    or READS_B[op] and instruction.b == register
    or (READS_C[op] or READS_C_UNLESS_K[op] and not instruction.k) and instruction.c == register
    or false
end

---Whether what instruction `assignment` puts in the board's register may be used afterwards.
---@param f dump.Function
---@param assignment integer
---@return boolean
local function may_be_used(f, assignment)
  for pc, instruction in ipairs(f.code) do
    local jumps_back = instruction.op == "JMP" and instruction.c < 0x80
    if MAY_LOOP[instruction.op] or jumps_back then return true end
    if pc > assignment and reads(instruction, BOARD) then return true end
  end
  return false
end

---Whether a hook can have an effect by any way but the variable that holds its board.
---@param f dump.Function
---@return boolean
local function has_other_effects(f)
  for _, instruction in ipairs(f.code) do
    local op = instruction.op
    local passes_board = op == "MOVE" and instruction.b == BOARD
    if REACHES_OUT[op] or passes_board or op == "RETURN" and instruction.b ~= 1 then return true end
    if f.parameter_count > SIM and reads(instruction, SIM) then return true end
  end
  return false
end

---@class bytecode.Mistake
---@field line integer
---@field method? string a query whose result is dropped; nil for an assignment to the board's variable
---@field is_certain boolean the line cannot be of any use

---@param f dump.Function
---@return bytecode.Mistake?
local function find_assignment(f)
  for pc, instruction in ipairs(f.code) do
    if LOADS_GRID[instruction.op] and instruction.a == BOARD then
      local may_matter = may_be_used(f, pc) and has_other_effects(f)
      return { line = f.line_of(pc), is_certain = not may_matter }
    end
  end
  local line = find_inner_use(f, ASSIGNS, true, BOARD)
  return line and { line = line, is_certain = false }
end

---A query that is given a function may be called for what that function does.
---@param f dump.Function
---@return bytecode.Mistake?
local function find_dropped_query(f)
  local calls = {} -- the instruction that looked up a method of the board, by its register
  for pc, instruction in ipairs(f.code) do
    local op, call = instruction.op, calls[instruction.a]
    if op == "SELF" and instruction.b == BOARD and instruction.k then
      calls[instruction.a] = pc
    elseif op == "CALL" or op == "TAILCALL" then
      local method = call and op == "CALL" and instruction.c == 1 and f.strings[f.code[call].c]
      local primitive = core.primitives[method]
      if primitive and primitive.verb then
        local may_matter = primitive.arguments:find "lookup" and has_other_effects(f)
        return { line = f.line_of(call), method = method, is_certain = not may_matter }
      end
      calls[instruction.a] = nil
    end
  end
end

---Finds a line of a hook that seems to change the board and does not, even on a branch that is
---seldom taken. A parameter whose name starts with "_" is not meant as the board.
---@param hook function
---@return bytecode.Mistake?
function bytecode.find_mistake(hook)
  local f = read(hook)
  if not f or f.parameter_count == 0 or (debug.getlocal(hook, 1) or ""):find "^_" then return nil end
  return find_assignment(f) or find_dropped_query(f)
end

return bytecode
