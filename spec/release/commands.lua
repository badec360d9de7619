-- The commands whose output is recorded. Each runs in bash, in a copy of files/, where `lua` can
-- load the module, $BUILD is the build folder and $INCLUDE holds the public headers.
--
-- A group is stored in expected/NAME.txt. Its `format` names the filter in transcript.lua that drops
-- what may change; without one, all of standard output is kept.
local groups = {}

local function group(fields)
  table.insert(groups, fields)
  return function(command, ...) table.insert(fields, command:format(...)) end
end

-- ---- run ----

local RUNS = {
  { "bomberman", "boards/bomberman.txt" },
  { "bomberman", "boards/bomberman.txt --steps 1e18 --set fuse=5 --set blast=square:2" },
  { "bomberman", "--no-header --steps 1003 --no-skip <<< 'O..O...'" },
  { "bomberman-arcade", "boards/bomberman-arcade.txt" },
  { "bomberman-arcade", "boards/bomberman-arcade.txt --steps 999999999999 --set reach=1" },
  { "friends4", "boards/friends4.txt" },
  { "friends4", "boards/friends4.txt --set size=3 --print removed --print steps" },
  { "puyo", "boards/puyo.txt --print answer --print removed --print board" },
  { "puyo", "boards/puyo.txt --set size=3 --steps 1 --print board" },
  { "match3", "boards/match3.txt" },
  { "match3", "boards/match3.txt --set colours=4 --seed 3 --print score --print board" },
  {
    "match3",
    "boards/match3.txt --set striped=true --set blocker=3 --print board --print stripes",
  },
  {
    "match3",
    "boards/level.txt --moves '3 4 right' --set colours=4 --set target=3 --print outcome --print board",
  },
  { "match3", "boards/level.txt --moves '1 1 right'" },
  { "2048", "boards/2048.txt --moves left,up,right --print score --print turns --print board" },
  { "2048", "boards/2048.txt --moves left,up,right,down --set spawn=true --seed 12" },
  { "tilt", "boards/tilt.txt --steps 1e9" },
  { "tilt", "boards/tilt.txt --steps 3 --print board" },
  { "life", "boards/life.rle --steps 150 --print population --print rle" },
  { "life", "boards/glider.cells --steps 1e18 --print cells" },
  { "life", "boards/glider.cells --steps 1000001 --set rule=B3/S23:T7,5" },
  { "life", "boards/life.rle --steps 6 --set rule=345/2/4" },
  { "life", "boards/life.rle --steps 5 --set rule=B2/S34H:P8,8" },
}

local bundled, frozen = group { name = "bundled" }, group { name = "frozen" }
for _, run in ipairs(RUNS) do
  bundled("moongrid run %s %s", run[1], run[2])
  frozen("moongrid run frozen/%s.lua %s", run[1], run[2])
end

local user = group { name = "user" }
for _, rule in ipairs { "locals", "memo", "twice", "echo", "clock", "coroutine", "iterators" } do
  user("moongrid run user/%s.lua boards/numbers.txt", rule)
  user("moongrid run user/%s.lua boards/numbers.txt --no-skip", rule)
end
for _, rule in ipairs { "locals", "memo", "twice", "echo" } do
  user("moongrid run user/%s.lua boards/numbers.txt --steps 1e15", rule)
end
for _, arguments in ipairs {
  "ant.lua boards/ant.txt --print board --print place --print painted",
  "ant.lua boards/ant.txt --steps 1e18 --print board --print place --print painted",
  "ant.lua boards/ant.txt --steps 5 --trace",
  "chance.lua boards/numbers.txt --print board --print rolled",
  "chance.lua boards/numbers.txt --seed 77 --set chance=0.5 --set tiles=6,7 --trace --steps 4",
  "digits.lua <<< $'0398\\n8215\\n4444'",
  "digits.lua --print dry --print all --print last_change --steps 2 --trace <<< $'039\\n821'",
  "ice.lua boards/ice.txt --print board --print age --print frozen",
  "ice.lua boards/ice.txt --set towards=up --set limit=2 --set label=x --print board --print label",
  "lights.lua --moves '1:1, 2 3' --print answer --print darkened <<< $'***\\n***'",
  "lookahead.lua boards/2048.txt --set spawn=true --seed 2 --moves left",
  "low_swaps.lua boards/level.txt --moves '3 4 right' --print depth --print board",
  "samegame.lua boards/samegame.txt --moves '2 1, 5 6' --print score --print board --trace-verbs",
  "sinking.lua boards/friends4.txt --print removed --print sunk",
  "stones.lua boards/stones.txt --print answer --print marks --print outcome",
  "stones.lua boards/stones.txt --set goal=1 --moves 2,1 --print answer --print board",
  "survey.lua boards/match3.txt",
  "survey.lua --set rows=8 --set cols=8 --seed 1 <<< 0",
  "survey.lua --set rows=70 --set cols=131 --seed 2 <<< 0",
  "wireworld.lua --steps 6000001 --print board --print signals <<< $'.tH....\\n#..####\\n.##....'",
} do
  user("moongrid run user/%s", arguments)
end
user "MOONGRID_PATH=user moongrid run twice boards/numbers.txt --set notches=3"
user "moongrid run frozen/life.lua boards/life.rle --steps 9 -o out.rle --print population && cat out.rle"

group {
  name = "json",
  format = "json",
  "moongrid run bomberman boards/bomberman.txt --steps 1e18 --json",
  "moongrid run friends4 boards/friends4.txt --json",
  "moongrid run 2048 boards/2048.txt --moves left,up --set spawn=true --seed 1 --json",
  "moongrid run frozen/match3.lua boards/match3.txt --set colours=4 --set target=30 --json",
  "moongrid run frozen/tilt.lua boards/tilt.txt --steps 1e9 --json",
  "moongrid run frozen/life.lua boards/glider.cells --steps 1e9 --set rule=B3/S23:T6,6 --json",
  "moongrid run user/ant.lua boards/ant.txt --steps 1e12 --json",
  "moongrid run user/locals.lua boards/numbers.txt --steps 1e12 --json",
  "moongrid run user/echo.lua boards/numbers.txt --steps 1e12 --json",
  "moongrid run user/clock.lua boards/numbers.txt --json",
  "moongrid run user/iterators.lua boards/numbers.txt --json",
  "moongrid run user/stones.lua boards/stones.txt --json --trace",
}

group {
  name = "input",
  [[printf '\xef\xbb\xbf2, 2\r\nA A\r\nA A\r\n\r\nExample 2\r\n2 3\r\naab\r\naab' | moongrid run friends4]],
  [[moongrid run friends4 <<< '{"m": 2, "n": 3, "board": ["AAB", "AAB"]}']],
  [[moongrid run friends4 <<< 'new String[]{"AAB", "AAB"}']],
  [=[moongrid run match3 <<< 'board = [[1, 1, 1], [2, 3, 2]]']=],
  [[moongrid run bomberman <<< $'1 3 10^18\nO..']],
  [[moongrid run friends4 <<< $'2 2\nAA\nAA\n2 2\nAA\nA']],
  "moongrid run friends4 no-such-file",
  "moongrid run friends4 boards/friends4.txt --set nothing=1",
  "moongrid run 2048 --moves left <<< '2 0'",
  "moongrid run user/ice.lua boards/ice.txt --set limit=0",
  "moongrid run user/stones.lua <<< '2 2 aim 1'",
  "moongrid run user/stones.lua boards/stones.txt --moves 1,1",
  "moongrid run user/failing.lua <<< 0",
  "moongrid run user/failing.lua --set how=cell <<< 0",
  "moongrid run user/failing.lua --set how=counter --steps 1e18 <<< 0",
  "moongrid run user/failing.lua --set how=cycle <<< 0",
}

-- ---- batch ----

local SCENARIOS = {
  "scenarios/passing.scenario.lua",
  "scenarios/mixed.scenario.lua scenarios/lines.jsonl",
  "--rule friends4 scenarios/judge",
  "--rule frozen/bomberman.lua scenarios/hackerrank",
}

for _, format in ipairs { "text", "jsonl", "csv", "tap", "junit" } do
  local batch = group { name = "batch-" .. format, format = format == "jsonl" and "json" or format }
  for _, paths in ipairs(SCENARIOS) do
    batch("moongrid batch %s --format %s -j1", paths, format)
    batch("moongrid batch %s --format %s -j2", paths, format)
  end
end

group {
  name = "batch-flags",
  format = "tap",
  "moongrid batch - --format tap < scenarios/lines.jsonl",
  "moongrid batch scenarios/passing.scenario.lua --format tap --shard 2/3 --no-skip --filter locals",
  "moongrid batch scenarios/passing.scenario.lua --format tap --shard 1/4",
  "moongrid batch scenarios/mixed.scenario.lua --format tap --only 4 --strict",
  "moongrid batch scenarios/mixed.scenario.lua --format tap --fail-fast",
  "moongrid batch scenarios/judge --format tap --rule friends4 --set size=3",
  "cp -r scenarios/judge new && moongrid batch new --format tap --rule friends4 --update && cat new/3.out",
}

-- ---- diff ----

group {
  name = "diff",
  "moongrid diff frozen/bomberman.lua frozen/bomberman.lua --set-other blast=square -o case.in; echo $?; cat case.in",
  "moongrid diff friends4 user/sinking.lua --seed 3",
  "moongrid diff puyo frozen/puyo.lua --set-other size=5 --size 3x3 --seed 1",
  "moongrid diff friends4 --cmd 'echo 0'",
  "moongrid diff friends4 --cmd 'moongrid run frozen/friends4.lua' --runs 5 >/dev/null",
  "moongrid diff friends4 frozen/friends4.lua boards/friends4.txt >/dev/null",
  "moongrid diff friends4 user/sinking.lua boards/friends4.txt >/dev/null",
}

local agreement = group { name = "diff-frozen" }
for _, rule in ipairs {
  "2048",
  "bomberman",
  "bomberman-arcade",
  "friends4",
  "life",
  "match3",
  "puyo",
  "tilt",
} do
  agreement("moongrid diff %s frozen/%s.lua --runs 30 >/dev/null", rule, rule)
end

-- ---- sweep ----

-- Rules that have a step are played only on a given board: the release credits a player with the
-- matches that a random board was dealt with.
local GAMES = "boards/level.txt --set colours=4 --set target=30 --budget 4 --runs 8"
local SWEEPS = {
  { "friends4", "--size 5x5 --kinds 2 --set size=2,3 --runs 40" },
  { "puyo", "--size 12x6 --runs 30 --seed 9" },
  { "match3", "--set colours=4 --size 5x5 --runs 20" },
  { "match3", GAMES .. " --player random" },
  { "match3", GAMES .. " --player greedy --set striped=true --seed 2" },
  { "match3", GAMES .. " --player players/careful.lua" },
  { "2048", "--size 3x3 --set spawn=true --budget 40 --runs 20" },
  { "2048", "--size 4x4 --set spawn=true --player greedy --goal score --runs 10 --seed 5" },
  { "2048", "boards/2048.txt --set spawn=true --player players/careful.lua --budget 9 --runs 8" },
}

local sweep = group { name = "sweep-csv" }
for _, run in ipairs(SWEEPS) do
  sweep("moongrid sweep %s %s --format csv -j1", run[1], run[2])
  sweep("moongrid sweep frozen/%s.lua %s --format csv -j2", run[1], run[2])
end
for _, arguments in ipairs {
  "lights.lua --size 3x3 --set presses=1,2 --budget 5 --runs 30",
  "samegame.lua boards/samegame.txt --player greedy --runs 5",
  "low_swaps.lua boards/level.txt --set colours=4 --player players/last.lua --budget 3 --runs 5",
  "chance.lua --size 3x3 --steps 5 --set chance=0.1,0.9 --runs 20 --seed 4",
  "twice.lua --size 2x2 --steps 20 --runs 10",
} do
  sweep("moongrid sweep user/%s --format csv", arguments)
end

group {
  name = "sweep-text",
  "moongrid sweep friends4 --size 4x4 --kinds 2 --runs 50",
  "moongrid sweep user/lights.lua --size 3x3 --budget 5 --runs 30",
  "moongrid sweep 2048 --size 3x3 --set spawn=true --budget 6 --replay 3",
  "moongrid sweep match3 " .. GAMES .. " --player greedy --replay 2",
  "moongrid sweep user/failing.lua --runs 2",
}

-- A line of JSONL has a fingerprint of every script that was loaded, so none may be a bundled one.
local SHARDED = {
  puyo = "frozen/puyo.lua --set size=3,4 --size 6x6 --runs 21 --seed 6",
  match3 = "frozen/match3.lua " .. GAMES .. " --player players/last.lua",
}

local shards, stored = group { name = "sweep-jsonl", format = "json" }, {}
for _, name in ipairs { "match3", "puyo" } do
  local command = "moongrid sweep " .. SHARDED[name] .. " --format jsonl"
  for i = 1, 2 do
    stored[("shards/%s-%d.jsonl"):format(name, i)] = ("%s --shard %d/2"):format(command, i)
  end
  shards(command)
  shards("moongrid sweep --combine shards/%s-[12].jsonl --format jsonl", name)
  shards(
    "%s --shard 2/2 > new.jsonl && moongrid sweep --combine shards/%s-1.jsonl new.jsonl --format jsonl",
    command,
    name
  )
  sweep("moongrid sweep --combine shards/%s-[12].jsonl --format csv", name)
end
shards "moongrid sweep --combine shards/puyo-1.jsonl"
shards "moongrid sweep --combine shards/puyo-1.jsonl shards/match3-2.jsonl"

-- ---- Programs ----

group { name = "lua", "lua programs/sims.lua", "lua programs/own_rules.lua" }

local c = group { name = "c", links_library = true }
for _, program in ipairs { { "grids", "libmoongrid-grid" }, { "sims", "libmoongrid" } } do
  c(
    'cc -std=c99 -I"$INCLUDE" programs/%s.c "$BUILD/%s.so.0" -Wl,-rpath,"$BUILD" && ./a.out',
    table.unpack(program)
  )
end

-- `stored` maps each input that the release itself wrote, under files/, to the command that did.
return { groups = groups, stored = stored }
