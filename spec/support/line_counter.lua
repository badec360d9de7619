-- Stands in for `luacov.runner`, which `busted --coverage` loads, as Debian does not package LuaCov.
-- It gathers lines in the same way: by a line hook on every coroutine, and for each chunk whose name
-- starts with "@". At exit it writes "FILE:LINE HITS" for each to lines.txt.
local hits = {}

local function count(_, line)
  local file = debug.getinfo(2, "S").source:match "^@(.*)"
  local place = file and file:gsub("^%./", "") .. ":" .. line
  if place then hits[place] = (hits[place] or 0) + 1 end
end

local function save()
  debug.sethook()
  local file <close> = assert(io.open("lines.txt", "w"))
  for place, times in pairs(hits) do
    file:write(place, " ", times, "\n")
  end
end

local function start()
  local create, exit = coroutine.create, os.exit
  local function create_counted(body)
    local thread = create(body)
    debug.sethook(thread, count, "l")
    return thread
  end
  rawset(coroutine, "create", create_counted)
  rawset(coroutine, "wrap", function(body)
    local thread = create_counted(body)
    return function(...) return select(2, assert(coroutine.resume(thread, ...))) end
  end)
  rawset(os, "exit", function(...)
    save()
    exit(...)
  end)
  debug.sethook(count, "l")
end

return setmetatable({ configuration = { exclude = {} } }, { __call = start, __gc = save })
