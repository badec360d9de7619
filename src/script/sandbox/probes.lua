-- Tells from a script's instructions whether it only asks if a value is there, as `next(set) == nil`
-- and `if os then` do. The sandbox can answer that where it would refuse to hand over the value.
-- Lua says which line is running but not which instruction, so all on that line are considered.
local bytecode = require "script.sandbox.bytecode"
local dump = require "script.sandbox.dump"

local probes = {}

local set_of = bytecode.set_of

local SETS_A =
  set_of "MOVE LOADI LOADF LOADK LOADFALSE LFALSESKIP LOADTRUE LOADNIL GETUPVAL GETTABUP \z
  GETTABLE GETI GETFIELD NEWTABLE SELF ADDI ADDK SUBK MULK MODK POWK DIVK IDIVK BANDK BORK BXORK SHRI \z
  SHLI ADD SUB MUL MOD POW DIV IDIV BAND BOR BXOR SHL SHR UNM BNOT NOT LEN CLOSURE VARARG"
local MAY_SKIP = set_of "EQ LT LE EQK EQI LTI LEI GTI GEI TEST TESTSET"

-- These read registers from `a` up, and no register above those is in use. Each gives how many it
-- reads if `b` is not 0, which stands for all.
---@type table<string, fun(b: integer): integer>
local SPANS = {
  CALL = function(b) return b end,
  TAILCALL = function(b) return b end,
  CONCAT = function(b) return b end,
  RETURN = function(b) return b - 1 end,
  SETLIST = function(b) return b + 1 end,
}
local LOOP_REGISTERS = { FORPREP = 3, TFORPREP = 4, TFORCALL = 4 }

---@param instruction dump.Instruction
---@param register integer
---@return boolean
local function tests(instruction, register)
  local op = instruction.op
  return (op == "TEST" or op == "EQK") and instruction.a == register
    or op == "NOT" and instruction.b == register
end

---@param code dump.Instruction[]
---@param pc integer
---@return integer[] that can run after the instruction at `pc`
local function successors(code, pc)
  local op, distance = code[pc].op, code[pc].bx
  if op:find "^RETURN" then return {} end
  if op == "JMP" then return { pc + 1 + code[pc].jump } end
  if op == "LFALSESKIP" then return { pc + 2 } end
  if op == "FORPREP" then return { pc + 1, pc + 2 + distance } end
  if op == "TFORPREP" then return { pc + 1 + distance } end
  if op == "FORLOOP" or op == "TFORLOOP" then return { pc + 1, pc + 1 - distance } end
  return { pc + 1, MAY_SKIP[op] and pc + 2 or nil }
end

---@param f dump.Function
---@param instruction dump.Instruction
---@param register integer
---@return "used"|"dropped"|nil what becomes of the register's value; nil if it is at most tested
local function fate(f, instruction, register)
  local op, a, b = instruction.op, instruction.a, instruction.b
  local span = LOOP_REGISTERS[op] or SPANS[op] and (b == 0 and math.huge or SPANS[op](b))
  if span then return a <= register and (register < a + span and "used" or "dropped") or nil end
  for _, upvalue in ipairs(op == "CLOSURE" and f.inner[instruction.bx + 1].upvalues or {}) do
    if upvalue.is_local and upvalue.index == register then return "used" end
  end
  if bytecode.reads(instruction, register) and not tests(instruction, register) then
    return "used"
  end
  return SETS_A[op] and a == register and "dropped" or nil
end

---Follows every path from a call, until its result is used or overwritten.
---@param f dump.Function
---@param call integer
---@return boolean
local function is_only_tested(f, call)
  local ONE_RESULT, pending, seen = 2, { call + 1 }, {}
  if f.code[call].c ~= ONE_RESULT then return false end
  while pending[1] do
    local pc = table.remove(pending)
    local found = seen[pc] and "dropped" or fate(f, f.code[pc], f.code[call].a)
    if found == "used" then return false end
    seen[pc] = true
    for _, following in ipairs(found and {} or successors(f.code, pc)) do
      pending[#pending + 1] = following
    end
  end
  return true
end

---Whether a call could be of the function that its caller knows as `name`.
---@param caller function
---@param f dump.Function
---@param call integer
---@param name string
---@return boolean
local function may_call(caller, f, call, name)
  local pc = call - 1
  while pc > 1 and not (SETS_A[f.code[pc].op] and f.code[pc].a == f.code[call].a) do
    pc = pc - 1
  end
  local source = f.code[pc]
  if source.op == "GETUPVAL" then return debug.getupvalue(caller, source.b + 1) == name end
  local is_field = source.op == "GETTABUP" or source.op == "GETFIELD" or source.op == "SELF"
  return not is_field or f.strings[source.c] == name
end

---@param caller function
---@param line integer
---@param name string
---@return boolean
local function calls_are_only_tested(caller, line, name)
  local f, found = dump.read(caller), false
  if not f then return false end
  for pc, instruction in ipairs(f.code) do
    if instruction.op == "CALL" and may_call(caller, f, pc, name) and f.line_of(pc) == line then
      if not is_only_tested(f, pc) then return false end
      found = true
    end
  end
  return found
end

---@param reader function
---@param line integer
---@param name string
---@return boolean
local function global_is_tested(reader, line, name)
  local f = dump.read(reader)
  if not f then return false end
  for pc, instruction in ipairs(f.code) do
    local is_read = instruction.op == "GETTABUP" and f.strings[instruction.c] == name
    if is_read and tests(f.code[pc + 1], instruction.a) and f.line_of(pc) == line then
      return true
    end
  end
  return false
end

---@type table<function, table<string, boolean>> by function, then by name and line
local answers = setmetatable({}, { __mode = "k" })

---Asks about the line that called the sandbox's function, which called the probe, which called this.
---@param question fun(f: function, line: integer, name: string): boolean
---@param name string
---@return boolean
local function ask(question, name)
  local script = debug.getinfo(4, "fl")
  if not script then return false end
  local known, key = answers[script.func] or {}, name .. ":" .. script.currentline
  if known[key] == nil then known[key] = question(script.func, script.currentline, name) end
  answers[script.func] = known
  return known[key]
end

---Whether the result of the function that calls this is only tested for nil.
---@return boolean
function probes.result_is_only_tested()
  local callee = debug.getinfo(2, "n")
  local is_plain_call = callee.name ~= nil and callee.namewhat ~= "for iterator"
  return is_plain_call and (ask(calls_are_only_tested, callee.name))
end

---Whether the line for which an `__index` calls this tests the global `name` for nil.
---@param name string
---@return boolean
function probes.global_is_tested(name) return (ask(global_is_tested, name)) end

return probes
