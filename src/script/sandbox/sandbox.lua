-- The globals that a rule sees: an allow-list with no files, processes, clocks or chunk loaders,
-- and nothing that one script could change for another. Time and memory are the host's to limit.
local core = require "core"
local errors = require "script.runtime.errors"
local deterministic = require "script.sandbox.deterministic"
local metatables = require "script.sandbox.metatables"
local proxy = require "script.runtime.proxy"

local sandbox = {}

local ALLOWED = {
  _G = "_VERSION assert error ipairs rawequal rawget rawlen select tonumber type",
  coroutine = "create isyieldable running status wrap yield",
  math = "abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min mininteger modf "
    .. "pi rad sin sqrt tan tointeger type ult",
  string = "byte char find gmatch gsub len lower match pack packsize rep reverse sub unpack upper",
  table = "concat insert move pack remove unpack",
  utf8 = "char charpattern codepoint codes len offset",
}

local WITHHELD = "collectgarbage debug dofile io load loadfile os package warn"

-- What other versions and hosts of Lua have. Portable code looks for these, so they read as nil.
local ABSENT = {
  _G = "bit bit32 ffi gcinfo getfenv jit loadstring love module newproxy ngx setfenv unpack vim",
  math = "atan2 cosh frexp ldexp log10 mod pow sinh tanh",
  string = "gfind",
  table = "clear create foreach foreachi getn maxn new setn",
}

---@param names? string separated by spaces
---@param name any
---@return boolean
local function lists(names, name)
  for listed in (names or ""):gmatch "%S+" do
    if listed == name then return true end
  end
  return false
end

---@param protected function
---@return function
local function rethrowing_fatal(protected)
  return function(...) return errors.pass_on_fatal(protected(...)) end
end

local REPLACED = {
  _G = {
    next = deterministic.next,
    pairs = deterministic.pairs,
    tostring = deterministic.tostring,
    pcall = errors.attempt,
    xpcall = function(body, handler, ...)
      local function guarded(message)
        return errors.is_fatal(core.error_kind(message)) and message or handler(message)
      end
      return errors.pass_on_fatal(xpcall(body, guarded, ...))
    end,
    print = function(...)
      local parts = table.pack(...)
      for i = 1, parts.n do
        parts[i] = deterministic.tostring(parts[i])
      end
      errors.note(table.concat(parts, "\t"))
    end,
    -- Strings share one metatable with the whole state.
    getmetatable = function(value) return type(value) ~= "string" and getmetatable(value) or nil end,
    setmetatable = metatables.set,
    rawset = function(t, key, value)
      if proxy.state(t) then
        errors.fail "rawset: this table is read-only; keep state in sim.vars"
      end
      return rawset(t, key, value)
    end,
  },
  coroutine = {
    resume = rethrowing_fatal(coroutine.resume),
    close = rethrowing_fatal(coroutine.close),
  },
  math = {
    random = core.random,
    randomseed = function()
      errors.fail "randomseed: a rule's seed comes from its run, as in --seed 7"
    end,
  },
  string = { format = deterministic.format },
  table = { sort = deterministic.sort },
}

---@param library string
---@return table
local function members(library)
  local found = REPLACED[library] or {}
  for name in ALLOWED[library]:gmatch "%S+" do
    found[name] = _G[library][name]
  end
  return found
end

local globals = members "_G"
for _, member in pairs(globals) do
  if type(member) == "function" then proxy.stateless[member] = true end
end
for library in pairs(ALLOWED) do
  if library ~= "_G" then
    local function is_absent(name) return lists(ABSENT[library], name) end
    globals[library] = proxy.library(library, members(library), is_absent)
  end
end

---The sandbox's globals, by name.
sandbox.globals = globals

---Makes method calls on strings, such as `s:format()`, use the sandbox's string library. This
---affects the whole Lua state, so it is only for a state that Moongrid created. Any other field
---of a string is nil, since code that takes values of several types looks for fields in them all.
function sandbox.take_over_strings()
  local methods = {}
  for name, method in next, debug.getmetatable(globals.string).__index do
    methods[name] = method
  end
  debug.getmetatable("").__index = methods
end

---@param name any
function sandbox.refuse_write(name)
  errors.fail(
    "a write to the global %s; keep state in sim.vars, or declare it with 'local'",
    errors.show(name)
  )
end

---@param visible table
---@param name any
local function read_missing(visible, name)
  if lists(ABSENT._G, name) then return end
  if lists(WITHHELD, name) then
    if require("script.sandbox.probes").global_is_tested(name) then return end
    errors.fail("'%s' is not available in the sandbox", name)
  end
  if name == "moongrid" then
    errors.fail "unknown global 'moongrid'; start with: local moongrid = require \"moongrid\""
  end
  errors.fail("%s", errors.unknown("global", name, errors.names(visible)))
end

---Read-only globals for one file: the sandbox's, and `extras`.
---@param extras table<string, any>
---@return table
function sandbox.environment(extras)
  local visible = setmetatable(extras, { __index = read_missing })
  for name, value in pairs(globals) do
    visible[name] = value
  end
  visible._G = proxy.new({
    __index = visible,
    __newindex = function(_, name) sandbox.refuse_write(name) end,
  }, "globals", true)
  return visible._G
end

return sandbox
