-- Times Moongrid against a peer, on each instruction set, and gives the cells of the row.
local inputs = require "inputs"
local settings = require "settings"
local timing = require "timing"

local comparison = { columns = { "Work", "Peer", "Its time", "Moongrid", "Times as fast" } }

---The values of MOONGRID_SIMD that are timed besides the default.
---@type string[]
local OTHER_SETS = {}
if not settings.quick then
  OTHER_SETS = { "avx2", "portable" }
  table.move(
    { "AVX2", "Portable", "Per-cell Lua" },
    1,
    3,
    #comparison.columns + 1,
    comparison.columns
  )
end

---A way to do a row's work. `idle` is the same with no steps, where only the steps count.
---@alias bench.Entry { command: string, idle: string?, scale: number? }

---@param source string a C file's path from this folder, without its ending
---@return string program
function comparison.compile(source)
  local program = inputs.folder .. "/" .. source:match "[^/]*$"
  local compiler = os.getenv "CC" or "cc"
  timing.output_of(
    ("%s -O3 -march=native -o %s %s/%s.c"):format(compiler, program, settings.here, source)
  )
  return program
end

---@param set string
---@param ours bench.Entry
---@return bench.Entry? entry nil if the processor lacks the set
local function on_set(set, ours)
  local prefix = ("MOONGRID_SIMD=%s "):format(set)
  if not os.execute(prefix .. settings.moongrid .. " --version >/dev/null 2>&1") then return nil end
  return {
    command = prefix .. ours.command,
    idle = ours.idle and prefix .. ours.idle,
    scale = ours.scale,
  }
end

---The command on each instruction set that will be timed, the default first.
---@param command string
---@return string[]
function comparison.on_each_set(command)
  local commands = { command }
  for _, set in ipairs(OTHER_SETS) do
    local entry = on_set(set, { command = command })
    commands[#commands + 1] = entry and entry.command
  end
  return commands
end

---@param entries table<string, bench.Entry>
---@return table<string, number> seconds under the same keys
local function measure(entries)
  local commands, seconds = {}, {}
  for _, entry in pairs(entries) do
    commands[#commands + 1] = entry.command
    commands[#commands + 1] = entry.idle
  end
  local times = timing.race(commands)
  for key, entry in pairs(entries) do
    seconds[key] = (times[entry.command] - (times[entry.idle] or 0)) * (entry.scale or 1)
  end
  return seconds
end

---@param peer_name string
---@param peer bench.Entry
---@param ours bench.Entry
---@param lua? bench.Entry
---@return string[] cells all but the title
function comparison.cells(peer_name, peer, ours, lua)
  local entries = { peer = peer, ours = ours, lua = lua }
  for _, set in ipairs(OTHER_SETS) do
    entries[set] = on_set(set, ours)
  end
  local seconds, show = measure(entries), timing.show
  local function ratio(key)
    return seconds[key] and ("%.3g"):format(seconds.peer / seconds[key]) or ""
  end
  local cells = { peer_name, show(seconds.peer), show(seconds.ours), "**" .. ratio "ours" .. "**" }
  if settings.quick then return cells end
  for _, set in ipairs(OTHER_SETS) do
    cells[#cells + 1] = ratio(set)
  end
  cells[#cells + 1] = lua and show(seconds.lua) .. (lua.scale and " *" or "") or ""
  return cells
end

return comparison
