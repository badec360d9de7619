-- Compares Moongrid with its peers, whole process against whole process, and prints the tables of
-- docs/performance.md: lua5.4 bench.lua BUILD_FOLDER [WORDS]
-- With WORDS, only the rows whose titles hold them are run.
package.path = arg[0]:gsub("bench%.lua$", "?.lua;") .. package.path
local inputs = require "inputs"
local timing = require "timing"

local build, wanted = assert(arg[1], "usage: bench.lua BUILD_FOLDER [WORDS]"), arg[2] or ""
local HERE, MOONGRID, LUA = arg[0]:match "^(.*)/", build .. "/moongrid", arg[-1]
local PYTHON = os.getenv "PYTHON" or "/usr/bin/python3"
local output_of, show = timing.output_of, timing.show

inputs.folder = build .. "/bench"
output_of("mkdir -p " .. inputs.folder)

---@param source string
---@return string program
local function compiled(source)
  local program = inputs.folder .. "/" .. source:match "[^/]*$"
  local compiler = os.getenv "CC" or "cc"
  output_of(("%s -O3 -march=native -o %s %s/%s.c"):format(compiler, program, HERE, source))
  return program
end

---@param ... string commands
local function check_agreement(...)
  local expected = output_of((...))
  for _, command in ipairs { select(2, ...) } do
    assert(output_of(command) == expected, "the answers differ: " .. ... .. " and " .. command)
  end
end

---The default instruction set, then AVX2, then the portable one; false if the processor lacks it.
---@param command string
---@return (string|false)[]
local function on_each_set(command)
  local has_avx2 = os.execute("MOONGRID_SIMD=avx2 " .. MOONGRID .. " --version >/dev/null 2>&1")
  local avx2 = has_avx2 and "MOONGRID_SIMD=avx2 " .. command
  return { command, avx2 or false, "MOONGRID_SIMD=portable " .. command }
end

---@class bench.Row: bench.Boards
---@field title string
---@field game string
---@field aim string
---@field peer? "NumPy"|"QuickLife"|"fused C" per-cell C if left out
---@field unbounded? boolean
---@field lua_steps? integer plain Lua takes only so many, and its time is scaled

---A way to do a row's work. `idle` is the same with no steps, where only the steps count.
---@alias bench.Entry { command: string, idle: string?, scale: number? }

---@param row bench.Row
---@param path string
---@return string
local function moongrid_on(row, path)
  local variant = ("%s/rules/%s.lua"):format(HERE, row.game)
  return ("%s run %s %s --no-skip"):format(MOONGRID, io.open(variant) and variant or row.game, path)
end

---Golly is always timed on its unbounded universe, where it is faster. The answers are compared on
---the universe that Moongrid is timed on.
---@param row bench.Row
---@param path string
---@return string golly
---@return string ours
local function against_golly(row, path)
  local golly = ("bgolly -q -q -a QuickLife -m %d -i %d "):format(row.steps, row.steps)
  local bounds = row.unbounded and "" or (":P%d,%d"):format(row[3], row[2])
  local file = inputs.rle(path, row[2], "B3/S23" .. bounds)
  local ours = ("%s run life %s --steps %d --no-skip"):format(MOONGRID, file, row.steps)
  local results = { inputs.folder .. "/golly.rle", inputs.folder .. "/ours.rle" }
  output_of(("%s -o %s %s 2>&1"):format(golly, results[1], file))
  output_of(ours .. " -o " .. results[2])
  local show_cells = MOONGRID .. " run life --steps 0 --set rule=B3/S23 "
  check_agreement(show_cells .. results[1], show_cells .. results[2])
  return golly .. inputs.rle(path, row[2], "B3/S23"), ours .. " --print population"
end

---@param row bench.Row
---@param file fun(steps: integer?): string
---@return bench.Entry peer
---@return bench.Entry ours
local function rivals(row, file)
  local path = file(row.steps)
  if row.peer == "QuickLife" then
    local golly, ours = against_golly(row, path)
    return { command = golly }, { command = ours }
  end
  local program = row.peer == "NumPy" and ("%s %s/peers/%s.py"):format(PYTHON, HERE, row.game)
    or compiled((row.peer and "peers/" or "baselines/") .. row.game)
  local peer, ours = { command = program .. " < " .. path }, { command = moongrid_on(row, path) }
  for _, command in ipairs(on_each_set(ours.command)) do
    if command and command ~= ours.command then check_agreement(ours.command, command) end
  end
  check_agreement(peer.command, ours.command)
  if row.peer == "NumPy" then
    peer.idle, ours.idle = program .. " < " .. file(0), moongrid_on(row, file(0))
    peer.scale, ours.scale = 1 / row.steps, 1 / row.steps
  end
  return peer, ours
end

---@param row bench.Row
---@param file fun(steps: integer?): string
---@return bench.Entry|false
local function plain_lua(row, file)
  if row.peer == "NumPy" or row.peer == "QuickLife" or os.getenv "NO_PLAIN_LUA" then
    return false
  end
  local program = ("%s %s/peers/per_cell.lua %s < "):format(LUA, HERE, row.game)
  local path = file(row.lua_steps or row.steps)
  check_agreement(program .. path, moongrid_on(row, path))
  if not row.lua_steps then return { command = program .. path } end
  return { command = program .. path, idle = program .. file(0), scale = row.steps / row.lua_steps }
end

---@param entries (bench.Entry|false)[]
---@return (number|false)[] seconds
local function measure(entries)
  local commands, seconds = {}, {}
  for _, entry in ipairs(entries) do
    commands[#commands + 1] = entry and entry.command or nil
    commands[#commands + 1] = entry and entry.idle or nil
  end
  local times = timing.race(commands)
  for i, entry in ipairs(entries) do
    seconds[i] = entry and (times[entry.command] - (times[entry.idle] or 0)) * (entry.scale or 1)
  end
  return seconds
end

---@param row bench.Row
local function run_row(row)
  local file = inputs.cases(row)
  local peer, ours = rivals(row, file)
  local entries, idle = { peer, plain_lua(row, file) }, on_each_set(ours.idle or "")
  for i, command in ipairs(on_each_set(ours.command)) do
    entries[i + 2] = command
      and { command = command, idle = ours.idle and idle[i], scale = ours.scale }
  end
  local seconds = measure(entries)
  local function ratio(i) return seconds[i] and ("%.3g"):format(seconds[1] / seconds[i]) or "" end
  local lua = seconds[2] and show(seconds[2]) .. (row.lua_steps and " *" or "") or ""
  local cells = { row.title, row.peer or "per-cell C", show(seconds[1]), show(seconds[3]) }
  table.move({ "**" .. ratio(3) .. "**", row.aim, ratio(4), ratio(5), lua }, 1, 5, 5, cells)
  print("| " .. table.concat(cells, " | ") .. " |")
end

local function start_up()
  math.randomseed(1)
  local board = inputs.save("small.in", "6 7 3\n" .. inputs.board(6, 7, "O........."))
  local lua, ours = LUA .. " -e ''", MOONGRID .. " run bomberman " .. board
  local times = timing.race { lua, ours }
  local form = '| Start-up to the answer on 6x7 | %s, %.2f times `lua5.4 -e ""` | Within 3 times |'
  print(form:format(show(times[ours]), times[ours] / times[lua]))
end

local function peak_memory()
  math.randomseed(1)
  local side, report = 16384, inputs.folder .. "/peak"
  local rows = inputs.board(256, side, "O........."):rep(side // 256)
  local board = inputs.save("huge.in", ("%d %d 1001\n"):format(side, side) .. rows)
  local ours = "/usr/bin/time -f %%M -o %s %s run bomberman %s > /dev/null"
  output_of(ours:format(report, MOONGRID, board))
  os.remove(board)
  local bytes = 1024 * assert(tonumber(output_of("cat " .. report)))
  local form = "| Peak memory, Bomberman 16384x16384 | %.0f MiB, %.2f bytes a cell | Under 2 |"
  print(form:format(bytes / 2 ^ 20, bytes / side ^ 2))
end

local function two_cores()
  math.randomseed(1)
  local rows = inputs.board(200, 200, "O........."):sub(1, -2):gsub("\n", '", "')
  local scenario = ('{"rule": "bomberman", "steps": 10001, "board": ["%s"]}\n'):format(rows)
  local path = inputs.save("batch.jsonl", scenario:rep(200))
  local batch = ("%s batch %s --no-skip --format jsonl -j "):format(MOONGRID, path)
  local times = timing.race({ batch .. 1, batch .. 2 }, true)
  local form =
    "| A batch of 200 Bomberman boards with `-j 2` | %s, %.2f times as fast as `-j 1` | |"
  print(form:format(show(times[batch .. 2]), times[batch .. 1] / times[batch .. 2]))
end

io.stdout:setvbuf "line"
print(output_of(MOONGRID .. " --version"))
print "| Work | Peer | Its time | Moongrid | Times as fast | Aim | AVX2 | Portable | Per-cell Lua |"
print "|---|---|---|---|---|---|---|---|---|"
for _, row in ipairs(require "rows") do
  if row.title:find(wanted, 1, true) then run_row(row) end
end
print "\n| Also | Measured | Aim |\n|---|---|---|"
for _, extra in ipairs {
  { "Start-up", start_up },
  { "Peak memory", peak_memory },
  { "batch", two_cores },
} do
  if extra[1]:find(wanted, 1, true) then extra[2]() end
end
