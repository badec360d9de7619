-- Moongrid from LuaJIT, as in LÖVE, through the FFI: a rule is stepped and its board read back.
--   luajit embed_luajit.lua [PATH/libmoongrid.so.0]
local ffi = require "ffi"

-- From moongrid/grid.h and moongrid/sim.h.
ffi.cdef [[
  typedef struct mg_engine mg_engine;
  typedef struct mg_rule mg_rule;
  typedef struct mg_sim mg_sim;
  const char *mg_status_text(int status);
  int mg_engine_new(mg_engine **engine, const void *options);
  void mg_engine_free(mg_engine *engine);
  const char *mg_engine_error(const mg_engine *engine);
  int mg_rule_load(mg_rule **rule, mg_engine *engine, const char *name);
  int mg_sim_new_text(mg_sim **sim, mg_rule *rule, const char *text, const void *options);
  int mg_sim_step(mg_sim *sim, int64_t count);
  int mg_sim_text(mg_sim *sim, const char *name, const char **text);
]]
local mg = ffi.load(arg[1] or "libmoongrid.so.0")

local engine, rule, sim = ffi.new "mg_engine *[1]", ffi.new "mg_rule *[1]", ffi.new "mg_sim *[1]"

---@param status integer
local function check(status)
  if status == 0 then return end
  local cause = ffi.string(mg.mg_engine_error(engine[0]))
  error(ffi.string(mg.mg_status_text(status)) .. ". " .. cause, 2)
end

---@param name string
---@return string
local function output(name)
  local text = ffi.new "const char *[1]"
  check(mg.mg_sim_text(sim[0], name, text))
  return ffi.string(text[0]) -- a copy: the engine's lasts only until its next call
end

check(mg.mg_engine_new(engine, nil))
check(mg.mg_rule_load(rule, engine[0], "friends4"))
check(mg.mg_sim_new_text(sim, rule[0], "CDE\nAAB\nAAB", nil))
check(mg.mg_sim_step(sim[0], 1))
print(output "board")
print(output "removed" .. " removed")
mg.mg_engine_free(engine[0]) -- with its rules and sims
