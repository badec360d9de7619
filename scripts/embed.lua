-- Writes C source that holds Lua files, compiled: lua5.4 embed.lua LIST_NAME src/FOLDER/FILE.lua...
-- Each is named as the engine requires it, FOLDER.FILE. Compiling at start-up instead would take
-- longer than most runs. Any other file becomes a module that returns its text.
local CHUNK_PREFIX = "=[moongrid] " -- as in src/script/runtime/engine.h

local strip_names = dofile((arg[0]:gsub("embed%.lua$", "strip_names.lua")))

local lines, entries = { '#include "module/module.h"' }, {}
for index = 2, #arg do
  local name = arg[index]:match("^src/(.*)$"):gsub("%.lua$", ""):gsub("/", ".")
  local file <close> = assert(io.open(arg[index]))
  local source = file:read "a"
  if not arg[index]:find "%.lua$" then source = ("return %q"):format(source) end
  local code = strip_names(string.dump(assert(load(source, CHUNK_PREFIX .. name))))
  local bytes = code:gsub(
    ".",
    function(byte) return byte:byte() .. (byte == "\0" and ",\n" or ",") end
  )
  table.insert(lines, ("static const unsigned char code_%d[] = {%s};"):format(index, bytes))
  table.insert(entries, ('{"%s", code_%d, sizeof code_%d},'):format(name, index, index))
end
table.insert(
  lines,
  ("const embedded_file %s[] = {%s {0}};"):format(arg[1], table.concat(entries, "\n"))
)
assert(io.stdout:write(table.concat(lines, "\n"), "\n"))
assert(io.stdout:flush())
