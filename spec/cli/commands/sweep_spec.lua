local shell = require "spec.support.shell"

describe("sweep", function()
  local here = shell.scratch(before_each, after_each)
  local GAME =
    "moongrid sweep match3 --size 6x6 --set colours=4,5 --set target=30 --runs 41 --budget 4 "

  -- Runs Python statements over the records of some JSONL.
  local function check(command, statements)
    here:write(
      "check.py",
      "import json, math, statistics, sys\nrecords = [json.loads(line) for line in sys.stdin]\n"
        .. statements
    )
    assert.equal("ok\n", (here:output(command .. " --format jsonl | python3 check.py && echo ok")))
  end

  it("says at which step a turn that never settles enters its cycle", function()
    here:rule [[vars = { n = 0 }, moves = { "wait" }, move = function() end,
      step = function(_, sim) sim.vars.n = sim.vars.n < 5 and sim.vars.n + 1 or 3 end]]
    local said = here:output "moongrid sweep r.lua --player random --runs 3 2>&1 || true"
    assert.matches("run 1: r.lua: .* cycle of period 3 at step 3;", said)
  end)

  it("tries every combination, and gets its statistics right", function()
    here:rule [[params = { sides = 6, bonus = 0 }, counters = { "roll" },
      step = function(_, sim) sim:count("roll", math.random(sim.params.sides) + sim.params.bonus)
        sim:stop(sim.counters.roll == 1 and "won" or "lost") end]]
    check(
      "moongrid sweep r.lua --runs 5000 --set sides=6,20 --set bonus=0,-100",
      [[
assert [r["params"] for r in records] == [[f"sides={s}", f"bonus={b}"] for s in (6, 20) for b in (0, -100)]
for record, mean in zip(records, (3.5, -96.5, 10.5, -89.5)):
    m = record["measures"][0]
    rolls = sorted(value for value, count, _ in m["counts"] for _ in range(count))
    margin = 1.96 * statistics.stdev(rolls) / math.sqrt(5000)
    assert len(rolls) == 5000 and math.isclose(m["mean"], statistics.mean(rolls)) and abs(m["mean"] - mean) < 2 * margin
    assert math.isclose(m["high"] - m["low"], 2 * margin, rel_tol=1e-3)
    assert [m[key] for key in ("min", "p5", "median", "p95", "max")] == [rolls[i] for i in (0, 249, 2499, 4749, -1)]
won = records[0]["outcomes"][1]
assert won["name"] == "won" and won["low"] < 1 / 6 < won["high"] < won["low"] + 0.025]]
    )
    assert.matches(
      "won: 0.00%% %(95%%: 0.00 to 27.75%)",
      (here:output "moongrid sweep r.lua --runs 10 --set sides=1 --set bonus=0,1")
    )
  end)

  it("draws counters of any size", function()
    here:rule 'counters = { "n" }, step = function(_, sim) sim:count("n", math.random(0)); sim:stop() end'
    assert.matches("█", (here:output "moongrid sweep r.lua --runs 50 -o report.html"))
  end)

  for _, player in ipairs { "random", "greedy", "mine.lua" } do
    it("depends on the seed alone, with the player " .. player, function()
      here:write(
        "mine.lua",
        "local calls = 0\nreturn function(_, moves) calls = calls + 1; \z
          return moves[(calls + math.random(2)) % #moves + 1] end"
      )
      local command = GAME .. "--player " .. player
      local whole = here:output(command .. " -j 1")
      assert.equal(whole, (here:output(command .. " -j 5")))
      assert.not_equal(whole, (here:output(command .. " --seed 1")))
      here:output("for i in 1 2 3; do " .. command .. " --shard $i/3 -o part$i.jsonl; done")
      assert.equal(
        whole,
        (here:output "moongrid sweep --combine part3.jsonl part1.jsonl part2.jsonl")
      )
    end)
  end

  it("refuses shards that do not add up", function()
    here:output(
      "for i in 1 2; do "
        .. GAME
        .. "--shard $i/2 -o part$i.jsonl; done; "
        .. GAME
        .. "--shard 2/2 --seed 1 -o other.jsonl; echo '{}' > junk"
    )
    here:fails(2, "moongrid sweep --combine part1.jsonl", "", "shard 2/2 is missing")
    here:fails(2, "moongrid sweep --combine part1.jsonl part1.jsonl", "", "shard 1 is given twice")
    here:fails(
      2,
      "moongrid sweep --combine part1.jsonl other.jsonl",
      "",
      "other.jsonl: line 1",
      "another sweep"
    )
    here:fails(2, "moongrid sweep --combine part1.jsonl junk", "", "junk: line 1")
  end)

  it("refuses shards whose player or base rule was edited between them", function()
    here:rule 'extends = "base.lua"'
    for _, file in ipairs { "base.lua", "mine.lua" } do
      here:write("base.lua", 'return require("moongrid").rule { extends = "2048" }')
      here:write("mine.lua", "return function(_, moves) return moves[1] end")
      here:output(
        "for i in 1 2; do moongrid sweep r.lua --player mine.lua --runs 4 --shard $i/2 -o $i.jsonl; echo ' ' >> "
          .. file
          .. "; done"
      )
      here:fails(2, "moongrid sweep --combine 1.jsonl 2.jsonl", "", "another sweep")
    end
  end)

  it("joins the lists of one parameter, whose values may hold commas", function()
    local out =
      here:output [[moongrid sweep life --steps 1 --runs 1 --set 'rule=23/3:T9\,8' --set rule=/2 | grep ^rule]]
    assert.equal("rule=23/3:T9,8: 1 run\nrule=/2: 1 run\n", out)
  end)

  it("replays any run with `moongrid run`", function()
    here:write("level", "1 2 1 3\n2 1 3 3\n4 4 1 2")
    for _, command in ipairs {
      "moongrid sweep match3 --set colours=4 --player greedy --budget 3 --runs 30",
      "moongrid sweep match3 level --set colours=4 --player random --runs 30",
      "moongrid sweep match3 --set colours=4 --runs 30",
    } do
      local most, run = here:output(command):match "max (%d+) %(run (%d+)%)"
      local again = here:output(command .. " --replay " .. run):gsub("\n$", " --print score")
      assert.equal(most .. "\n", (here:output(again)))
    end
  end)

  it("has a greedy player that beats the random one, and cannot see the draws to come", function()
    local function mean(rule, player)
      return tonumber((here:output(rule .. " --player " .. player):match "mean (%S+)"))
    end
    local game = "moongrid sweep match3 --set colours=5 --runs 60 --budget 5"
    assert.is_true(mean(game, "greedy") > mean(game, "random") + 5)
    here:rule [[counters = { "right" }, moves = function() return { 1, 2 } end,
      move = function(_, sim, guess) if math.random(2) == guess then sim:count "right" end end]]
    assert.near(5, mean("moongrid sweep r.lua --budget 10 --runs 400", "greedy"), 0.4)
  end)

  it("writes CSV that a reader takes", function()
    here:output(GAME .. "--player random -o report.csv")
    local reader =
      [[python3 -c 'import csv; rows = list(csv.DictReader(open("report.csv", encoding="utf-8-sig")))
print(rows[0]["params"], [r["name"] for r in rows if r["kind"] == "measure"][:3], float(rows[0]["mean"]) > 0)']]
    assert.equal("colours=4 target=30 ['score', 'steps', 'turns'] True\n", (here:output(reader)))
  end)

  it("names the first run that fails, whatever the number of processes", function()
    here:rule 'step = function(_, sim) assert(math.random(50) > 1, "unlucky"); sim:stop() end'
    local _, problem =
      here:fails(3, "moongrid sweep r.lua -j 1", "", "r.lua:3: unlucky", "--replay")
    assert.equal(problem, select(2, here:fails(3, "moongrid sweep r.lua -j 4")))
    here:fails(3, "moongrid sweep r.lua " .. problem:match "%-%-replay %d+", "", "unlucky")
  end)

  it("ends a run that cannot be interrupted", function()
    here:rule 'step = function() string.rep("", 1 << 62) end'
    here:fails(3, "moongrid sweep r.lua -j 1 --timeout 0.2", "", "in run 1: the time limit")
  end)

  it("reports a worker that is killed, and stops the others", function()
    here:rule "step = function() while true do end end"
    local script = [[
      moongrid sweep r.lua -j 2 --timeout 100 & sweep=$!
      until [ "$(pgrep -c -P $sweep)" = 2 ]; do sleep 0.05; done
      set -- $(pgrep -P $sweep)
      kill -KILL $1; wait $sweep; echo "status $?"
      kill -0 $2 2>/dev/null || echo stopped]]
    local out, err = here:output(script)
    assert.equal("status 3\nstopped\n", out)
    assert.equal("moongrid: a process of the sweep ended early: Killed\n", err)
  end)

  describe("before play on a random board", function()
    -- Each step takes 1 from every cell and scores it. A move puts 1 in a corner.
    local DRAINING = [[counters = { "score" }, vars = { drained = 0 }, moves = { "put" },
      move = function(board) board:set(1, 1, board:get(1, 1) + 1) end,
      step = function(board, sim)
        local full = board:gt(0)
        sim:count("score", full:count())
        sim.vars.drained = sim.vars.drained + full:count()
        board:add(full, -1)
        if sim.vars.drained > 3 then sim:stop "won" end
      end, ]]
    local SWEEP = "moongrid sweep r.lua --runs 20 --player random --budget 2"

    it("settles it, and keeps no counter, var, step or outcome from that", function()
      here:rule(DRAINING)
      here:write("empty.txt", "0 0\n0 0\n")
      local out, err = here:output(SWEEP)
      assert.matches("out of moves: 100.00%%.*score: mean 2 ", out)
      assert.equal(here:output(SWEEP .. " empty.txt"), out)
      assert.equal("", err)
      assert.matches("score: mean 1 ", (here:output "moongrid sweep r.lua --runs 20 --moves put"))
    end)

    it("replays the settled board", function()
      local command = "moongrid sweep match3 --set colours=3 --player random --budget 2 --replay 1"
      local score, replay = here:output(command):match "score: (%d+).-\n(.*)\n"
      assert.equal(score .. "\n", (here:output(replay .. " --print score")))
      local unplayed = replay:gsub("%-%-moves.*", "--print score")
      assert.equal("0\n", (here:output(unplayed)))
    end)

    local MOVES = 'moves = { "go" }, move = function(_, sim) sim.vars.moved = true end, '
    for cause, fields in pairs {
      ["cycle of period 2"] = MOVES
        .. "step = function(b, sim) if not sim.vars.moved then b:set(1, 1, b:get(1, 1) ~ 1) end end",
      ["no move yet"] = MOVES
        .. 'step = function(_, sim) assert(sim.vars.moved, "no move yet") end',
      ["'setup' changes"] = DRAINING .. "setup = function(board) board:set(1, 1, 1) end",
      ["gives text"] = DRAINING .. 'generate = function() return "1 1" end',
      ["'step' changes"] = MOVES .. [[step = function(board, sim)
        if not sim.vars.grown then board:set(1, 1, board:get(1, 1) + 1) end
        sim.vars.grown = true
      end]],
    } do
      it("says that it cannot: " .. cause, function()
        here:rule(fields)
        here:fails(0, SWEEP, nil, "20 of 20 random boards were played as dealt", cause)
      end)
    end

    it("does not combine a shard that settled with one that did not", function()
      here:output(GAME .. "--format jsonl --shard 1/2 > new.jsonl")
      local other = here:output(GAME .. "--format jsonl --shard 2/2")
      here:write("old.jsonl", (other:gsub('"settled": ?true, ?', "")))
      here:fails(2, "moongrid sweep --combine new.jsonl old.jsonl", nil, "settled its boards")
    end)
  end)

  it("says when a rule's moves are not played, or the default budget ends games", function()
    local function notes(flags) return select(2, here:output("moongrid sweep --runs 9 " .. flags)) end
    assert.matches("has moves, but none was played: give %-%-player", notes "match3")
    assert.matches("9 of 9 games were cut short .* of 20 moves", notes "2048 --set spawn=true -j2")
    assert.equal("", notes "2048 --set spawn=true --budget 20")
    assert.equal("", notes "2048 --moves left --size 1x9 --runs 1")
    assert.equal("", notes "friends4")
  end)

  it("takes one level of a pack, and names it in replays and shards", function()
    here:write("pack.txt", "; 1\n1 2 1\n; 2\n1 1 1\n")
    local command = "moongrid sweep match3 pack.txt --runs 2 --level "
    assert.matches("score: mean 3 ", (here:output(command .. "2")))
    local replay = here:output(command .. "2 --replay 1"):match "\n(.*)\n"
    assert.equal("3\n", (here:output(replay .. " --print score")))
    here:output(command .. "1 --format jsonl --shard 1/2 > a.jsonl")
    here:output(command .. "2 --format jsonl --shard 2/2 > b.jsonl")
    here:fails(2, "moongrid sweep --combine a.jsonl b.jsonl", nil, "another sweep")
    here:fails(2, "moongrid sweep match3 --level 2", nil, "needs a file")
  end)
end)
