-- Hints from a function's instructions. They spare the engine some watching, and point out mistakes.
-- Every answer errs on the safe side: code that cannot be read may do anything, and has no mistakes.
local core = require "core"
local dump = require "script.sandbox.dump"
local proxy = require "script.runtime.proxy"

local bytecode = {}

---@type table<function, dump.Function|false>
local known = setmetatable({}, { __mode = "k" })

---@param f function
---@return dump.Function|false
local function read(f)
  if known[f] == nil then known[f] = dump.read(f) or false end
  return known[f]
end

-- ---- Registers ----

---@param names string
---@return table<string, true>
local function set_of(names)
  local set = {}
  for name in names:gmatch "%S+" do
    set[name] = true
  end
  return set
end

local UNARY =
  "MOVE ADDI ADDK SUBK MULK MODK POWK DIVK IDIVK BANDK BORK BXORK SHRI SHLI UNM BNOT TESTSET "
local BINARY = "ADD SUB MUL MOD POW DIV IDIV BAND BOR BXOR SHL SHR "
local LOOK_UPS, STORES = "GETTABLE GETI GETFIELD ", "SETTABLE SETI SETFIELD "

local IS_LOOK_UP = set_of(LOOK_UPS)
local LOADS = set_of("GETUPVAL GETTABUP " .. LOOK_UPS .. UNARY .. BINARY)
local READS_A = set_of(STORES .. "SETUPVAL EQ LT LE EQK EQI LTI LEI GTI GEI TEST RETURN1 TBC")
local READS_B = set_of("SELF NOT LEN SETTABLE EQ LT LE " .. LOOK_UPS .. UNARY .. BINARY)
local READS_C = set_of("GETTABLE " .. BINARY)
local READS_C_UNLESS_K = set_of(STORES .. "SETTABUP SELF")
local READS_FROM_A_UP = set_of "CALL TAILCALL RETURN CONCAT SETLIST FORPREP TFORPREP TFORCALL"
local BRANCHES = set_of "JMP FORPREP FORLOOP TFORPREP TFORLOOP LFALSESKIP TESTSET"

---Errs towards true. Closures, which read a register through an upvalue, are left to the caller.
---@param instruction dump.Instruction
---@param register integer
---@return boolean
local function reads(instruction, register)
  local op = instruction.op
  return READS_A[op] and instruction.a == register
    or READS_B[op] and instruction.b == register
    or (READS_C[op] or READS_C_UNLESS_K[op] and not instruction.k) and instruction.c == register
    or READS_FROM_A_UP[op] and instruction.a <= register and not (op == "RETURN" and instruction.b == 1)
    or false
end

bytecode.set_of, bytecode.reads = set_of, reads

---Gives the inner functions that have one of the registers or upvalues of `f` as an upvalue.
---@param f dump.Function
---@param is_local boolean
---@param index? integer nil for any
---@return [dump.Function, integer][] users each with its own index for it
local function inner_users(f, is_local, index)
  local users = {}
  for _, inner in ipairs(f.inner) do
    for i, upvalue in ipairs(inner.upvalues) do
      if upvalue.is_local == is_local and (index or upvalue.index) == upvalue.index then
        users[#users + 1] = { inner, i - 1 }
      end
    end
  end
  return users
end

-- ---- Upvalues ----

-- The operand in which each opcode names an upvalue: one that it assigns to, or one whose value it
-- takes for more than reading `name.field`.
local ASSIGNS, TAKES = { SETUPVAL = "b" }, { GETUPVAL = "b", SETTABUP = "a" }

---The line on which a function, or a closure that it makes, uses an upvalue in one of those ways.
---@param f dump.Function
---@param operands table<string, string>
---@param index? integer of the upvalue, from 0; nil for any
---@return integer?
local function find_use(f, operands, index)
  for pc, instruction in ipairs(f.code) do
    local operand = operands[instruction.op]
    if operand and (not index or instruction[operand] == index) then return f.line_of(pc) end
  end
  for _, user in ipairs(inner_users(f, false, index)) do
    local line = find_use(user[1], operands, user[2])
    if line then return line end
  end
end

---@param f function
---@param number? integer of the upvalue; nil for any
---@return boolean
function bytecode.may_set_upvalue(f, number)
  local code = read(f)
  return not code or find_use(code, ASSIGNS, number and number - 1) ~= nil
end

---Whether a function assigns to no upvalue, and uses those that hold plain tables only as `name.field`.
---@param f function
---@return boolean
function bytecode.only_reads_fields(f)
  local code = read(f)
  if not code or find_use(code, ASSIGNS) then return false end
  for i in ipairs(code.upvalues) do
    local _, value = debug.getupvalue(f, i)
    if type(value) == "table" and not proxy.state(value) and find_use(code, TAKES, i - 1) then
      return false
    end
  end
  return true
end

local DEEPEST = 3

---How deep, up to `most`, the code only looks into the value that instruction `load` gives. The value
---lasts until its register is loaded again, unless a branch comes first: then it may be anywhere.
---@param f dump.Function
---@param load integer
---@param most integer
---@return integer
local function depth_of_reading(f, load, most)
  local register, has_branched = f.code[load].a, false
  if most == 0 or inner_users(f, true, register)[1] then return 0 end
  for distance = 1, #f.code do
    local pc = (load + distance - 1) % #f.code + 1
    local instruction = f.code[pc]
    local op = instruction.op
    if
      IS_LOOK_UP[op]
      and instruction.b == register
      and (op ~= "GETTABLE" or instruction.c ~= register)
    then
      most = math.min(most, 1 + depth_of_reading(f, pc, most - 1))
    elseif op ~= "LEN" and reads(instruction, register) then
      return 0
    end
    has_branched = has_branched or BRANCHES[op]
    if
      not has_branched
      and (pc == #f.code or (LOADS[op] or op == "LEN") and instruction.a == register)
    then
      break
    end
  end
  return most
end

---@param f dump.Function
---@param index integer
---@return integer
local function depth_of_upvalue(f, index)
  local depth = DEEPEST
  for pc, instruction in ipairs(f.code) do
    local op = instruction.op
    if op == "SETTABUP" and instruction.a == index then return 0 end
    if op == "GETUPVAL" and instruction.b == index then
      depth = depth_of_reading(f, pc, depth)
    elseif op == "GETTABUP" and instruction.b == index and depth > 1 then
      depth = 1 + depth_of_reading(f, pc, depth - 1)
    end
  end
  for _, user in ipairs(inner_users(f, false, index)) do
    depth = math.min(depth, depth_of_upvalue(user[1], user[2]))
  end
  return depth
end

---How many levels of the table in an upvalue a function only reads from: 0 if it may write to the
---table or pass it on, 1 if it may do so only with the table's values, and so on.
---@param f function
---@param number integer of the upvalue, from 1
---@return integer
function bytecode.read_only_depth(f, number)
  local code = read(f)
  return code and depth_of_upvalue(code, number - 1) or 0
end

-- ---- Mistakes with the board ----

local BOARD, SIM = 0, 1 -- the registers of a hook's parameters

local REACHES_OUT = set_of "GETUPVAL SETUPVAL GETTABUP SETTABUP RETURN1 TAILCALL CLOSURE VARARG"
local MAY_LOOP = set_of "FORLOOP TFORLOOP CLOSURE"

---Whether what instruction `assignment` puts in the board's register may be used afterwards.
---@param f dump.Function
---@param assignment integer
---@return boolean
local function may_be_used(f, assignment)
  for pc, instruction in ipairs(f.code) do
    -- The top bits of a jump's operand are in `c`, and count from the middle of their range.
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
local function find_rebinding(f)
  for pc, instruction in ipairs(f.code) do
    if LOADS[instruction.op] and instruction.a == BOARD then
      local may_matter = may_be_used(f, pc) and has_other_effects(f)
      return { line = f.line_of(pc), is_certain = not may_matter }
    end
  end
  for _, user in ipairs(inner_users(f, true, BOARD)) do
    local line = find_use(user[1], ASSIGNS, user[2])
    if line then return { line = line, is_certain = false } end
  end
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
  local f = not core.is_disabled "bytecode" and read(hook)
  if not f or f.parameter_count == 0 or (debug.getlocal(hook, 1) or ""):find "^_" then
    return nil
  end
  return find_rebinding(f) or find_dropped_query(f)
end

return bytecode
