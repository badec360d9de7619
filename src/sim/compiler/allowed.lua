-- The C functions that a hook may call while it is being compiled, as a set of their ids. Each either
-- depends on nothing but its arguments, or tells the compiler what it does. See compiler.h.
local core = require "core"
local sandbox = require "script.sandbox.sandbox"

local allowed = {}

---Lua functions are passed over: the C functions that they call are judged when they are called.
---@param functions table
local function allow(functions)
  for _, f in next, functions do
    if type(f) == "function" then allowed[core.function_id(f)] = true end
  end
end

-- ---- Lua's library ----

allow(sandbox.globals)
for _, library in ipairs { "math", "string", "table", "utf8" } do
  allow(debug.getmetatable(sandbox.globals[library]).__index)
end

-- The iterators that some of those give, and arithmetic on strings.
allow { (ipairs {}), (string.gmatch("", "")), (utf8.codes ""), (utf8.codes("", true)) }
allow(debug.getmetatable "")

-- What the sandbox's own functions are built on. A pcall that catches an error goes on to ask for the
-- error's kind, which is not allowed.
allow { next, pairs, pcall, xpcall, rawset, tostring, getmetatable, setmetatable }
allow { debug.getmetatable, string.format, table.sort, core.few_sorted_keys, core.anchored(allow) }

-- ---- Grids ----

for name, primitive in pairs(core.primitives) do
  if not primitive.is_never_compiled then allow { core.methods[name] } end
end
local grid = core.grid(1, 1)
allow { grid:cells(), grid:around(1, 1, "cross") }
allow(core.metatable)
allow { core.grid, core.mask, core.min, core.max, core.kind, core.find, core.map }
allow { core.map_by_entries }
allow { core.offset, core.turn }

-- A script reaches an input only through a function that reads a grid from the script's own text.
local input <const> = core.input("", "", nil, {})
allow { core.input, input.case, input.done, input.close, core.constant, core.graphemes }
input:close()

-- ---- The sim ----

local state = core.state({ grid }, {}, 1, 0)
allow { state.clock, state.counter, state.turns, state.stopped }
allow { state:count_method {}, state:stop_method {}, core.stop_recording }

return allowed
