-- Compares a build with that of an earlier release, whole process against whole process:
-- lua5.4 release.lua BUILD_FOLDER RELEASE_BUILD_FOLDER [WORDS]
-- Each runs its own bundled rules. With WORDS, only the rows whose titles hold them are run.
package.path = arg[0]:gsub("release%.lua$", "?.lua;") .. package.path
local inputs = require "inputs"
local report = require "report"
local timing = require "timing"

local build, wanted = arg[1], arg[3] or ""
local release = assert(arg[2], "usage: release.lua BUILD_FOLDER RELEASE_BUILD_FOLDER [WORDS]")

---@type bench.TableRow[]
local rows = {}

---@param title string
---@param arguments fun(): string saves the input, and gives the arguments of `moongrid`
---@param aim? string how many times as fast the build is meant to be
local function add_row(title, arguments, aim)
  local function measure()
    local tail = "/moongrid " .. arguments()
    local cells = timing.before_and_after(release .. tail, build .. tail)
    table.insert(cells, aim or "")
    return cells
  end
  rows[#rows + 1] = { title = title, measure = measure }
end

---@param rule string
---@param input string
---@param flags? string
---@return fun(): string
local function running(rule, input, flags)
  return function()
    return ("run %s %s %s"):format(
      inputs.rule(rule),
      inputs.save(rule .. ".in", input),
      flags or ""
    )
  end
end

-- What each game is played on, and for how many moves at most.
local GAMES = {
  Sokoban = inputs.rules .. "sokoban.txt --budget 200",
  Tetris = "--size 20x10 --budget 200",
  Duel = inputs.rules .. "duel.txt --budget 200",
  Swap = "--size 8x8 --budget 20",
}

---@param game string
---@param player "random"|"greedy"
---@param runs integer
local function add_sweep(game, player, runs)
  local form = "sweep %s %s --player %s --runs %d -j 1"
  local arguments = form:format(inputs.rule(game:lower()), GAMES[game], player, runs)
  add_row(
    ("%s, a sweep of %d %s games"):format(game, runs, player),
    function() return arguments end
  )
end

---Each scenario expects the answer that the release's `run` gives for its board.
---@return string
local function friends4_batch()
  local cases = inputs.cases { 20000, 6, 6, cells = "AB" }()
  local answers =
    timing.output_of(("%s/moongrid run friends4 %s"):format(release, cases)):gmatch "%d+"
  local form, lines = '{"rule": "friends4", "board": ["%s"], "expect": {"answer": %s}}\n', {}
  for board in timing.output_of("cat " .. cases):gmatch "(%u[%u\n]*)\n" do
    lines[#lines + 1] = form:format(board:gsub("\n", '", "'), answers())
  end
  return ("batch %s -j 1"):format(inputs.save("friends4.jsonl", table.concat(lines)))
end

---@param row bench.Row
---@return string
local function arguments_for(row)
  local path = inputs.cases(row)(row.steps)
  if row.peer ~= "QuickLife" then
    return ("run %s %s --no-skip"):format(inputs.rule(row.game), path)
  end
  local bounds = row.unbounded and "" or (":P%d,%d"):format(row[3], row[2])
  local pattern = inputs.rle(path, row[2], "B3/S23" .. bounds)
  return ("run life %s --steps %d --no-skip --print population"):format(pattern, row.steps)
end

add_row("Langton's ant in vars, 200,000 steps", running("ant", "0", "--steps 200000"))
add_row("A history of 10,000 moves in vars", running("history", "10000"))
add_row("Holding 200,000 small masks", running("hoard", "0"))
add_row("3,000 particles in vars, 200 steps", running("particles", "0", "--steps 200"))
add_sweep("Sokoban", "random", 200)
add_sweep("Sokoban", "greedy", 50)
add_sweep("Tetris", "random", 500)
add_sweep("Tetris", "greedy", 100)
-- A bomb scores several moves after it is laid, so the greedy player would play as the random one does.
add_sweep("Duel", "random", 500)
add_sweep("Swap", "random", 300)
add_sweep("Swap", "greedy", 100)
add_row("A batch of 20,000 Friends4 scenarios of 6x6", friends4_batch)
add_row(
  "`in_groups(5)` at 1024x1024, 20 times",
  running("primitives", "0", "--seed 0 --set work=in_groups --set repeats=20"),
  "5"
)
for _, row in ipairs(require "rows") do
  if row.peer ~= "NumPy" then
    add_row(row.title, function() return arguments_for(row) end, row[2] == 2048 and "0.95" or nil)
  end
end

inputs.save_under(build)
report.print_table({ "Work", "The release", "Now", "Times as fast", "Aim" }, rows, wanted)
