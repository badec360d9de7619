-- Compares the bundled rules with per-cell C, whole process against whole process: make bench
--
-- Both sides must first give the same answer. They then take turns on one core, so that a change in
-- the machine's speed falls on both, and the medians are compared.
local build = assert(arg[1], "usage: bench.lua BUILD_FOLDER")
local folder, moongrid = build .. "/bench", build .. "/moongrid"

local ROUNDS = 11

---@param command string
---@return string
local function output_of(command)
  local pipe = assert(io.popen(command))
  local text = pipe:read "a"
  assert(pipe:close(), "failed: " .. command)
  return text
end

---@param name string
---@param text string
---@return string path
local function save(name, text)
  local file <close> = assert(io.open(folder .. "/" .. name, "w"))
  assert(file:write(text))
  return folder .. "/" .. name
end

---Rows of cells that are drawn evenly from the characters of `cells`.
---@param side integer
---@param cells string
---@return string[]
local function random_rows(side, cells)
  local rows = {}
  for row = 1, side do
    rows[row] = ("."):rep(side):gsub(".", function()
      local place = math.random(#cells)
      return cells:sub(place, place)
    end)
  end
  return rows
end

---@param command string
---@return number seconds
local function time(command)
  local quoted = "'" .. command:gsub("'", "'\\''") .. "'"
  local report = output_of(
    "hyperfine --runs 1 --style none --export-csv /dev/stdout " .. quoted .. " 2>/dev/null"
  )
  return assert(tonumber(report:match "([^,]+)\n$"))
end

---@param title string
---@param peer string
---@param ours string
---@param on_one_core boolean
local function race(title, peer, ours, on_one_core)
  local times, pin = { {}, {} }, on_one_core and "taskset -c 0 " or ""
  for round = 1, ROUNDS do
    times[1][round], times[2][round] = time(pin .. peer), time(pin .. ours)
  end
  table.sort(times[1])
  table.sort(times[2])
  local theirs, mine = times[1][(ROUNDS + 1) // 2], times[2][(ROUNDS + 1) // 2]
  print(
    ("| %s | %.1f ms | %.1f ms | %.2f |"):format(title, 1000 * theirs, 1000 * mine, theirs / mine)
  )
end

---@param title string
---@param rule string
---@param input string
---@param flags string
---@param peer_input? string if the baseline is given less to do
local function compare(title, rule, input, flags, peer_input)
  local peer = ("%s/%s < %s"):format(folder, rule, peer_input or input)
  local ours = ("%s run %s %s %s"):format(moongrid, rule, input, flags)
  assert(output_of(peer) == output_of(ours), title .. ": the answers differ")
  race(title, peer, ours, true)
end

---@param count integer
---@param side integer
---@param letters string
---@return string path
local function friends4_boards(count, side, letters)
  local cases = {}
  for i = 1, count do
    cases[i] = ("%d %d\n%s\n"):format(side, side, table.concat(random_rows(side, letters), "\n"))
  end
  return save("friends4.in", table.concat(cases))
end

output_of("mkdir -p " .. folder)
for _, rule in ipairs { "bomberman", "friends4" } do
  output_of(
    ("%s -O3 -march=native -o %s/%s scripts/bench/baselines/%s.c"):format(
      os.getenv "CC" or "cc",
      folder,
      rule,
      rule
    )
  )
end
math.randomseed(1)

io.write(output_of(moongrid .. " --version"), "\n")
print "| Work | Baseline | Moongrid | Times as fast |\n|---|---|---|---|"

local bombs = table.concat(random_rows(200, "O........."), "\n") .. "\n"
local long = save("long.in", "200 200 10001\n" .. bombs)
compare("Bomberman 200x200, 10% bombs, 10,001 steps, `--no-skip`", "bomberman", long, "--no-skip")
compare(
  "The same, 10^18 steps against the baseline's 50",
  "bomberman",
  long,
  "--steps 1e18",
  save("short.in", "200 200 50\n" .. bombs)
)
compare(
  "Friends4, 20,000 boards of 30x30 and three letters",
  "friends4",
  friends4_boards(20000, 30, "ABC"),
  ""
)
compare(
  "Friends4, one board of 1024x1024 and three letters",
  "friends4",
  friends4_boards(1, 1024, "ABC"),
  ""
)
compare(
  "Friends4, 200,000 boards of 6x6 and two letters",
  "friends4",
  friends4_boards(200000, 6, "AB"),
  ""
)

local scenario = ('{"rule": "bomberman", "steps": 5001, "board": ["%s"]}\n'):format(
  bombs:sub(1, -2):gsub("\n", '", "')
)
local batch = ("%s batch %s --no-skip --format jsonl -j "):format(
  moongrid,
  save("batch.jsonl", scenario:rep(200))
)
print "\n| Work | `-j 1` | `-j 2` | Times as fast |\n|---|---|---|---|"
race("A batch of 200 such Bomberman boards, 5,001 steps each", batch .. 1, batch .. 2, false)
