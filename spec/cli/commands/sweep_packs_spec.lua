local shell = require "spec.support.shell"

describe("sweep on a pack", function()
  local here = shell.scratch(before_each, after_each)
  local SWEEP = "moongrid sweep r.lua pack.txt --runs 40 "

  -- A roll of a die wins if it beats the sum of the board.
  local DICE = [[params = { sides = 6 }, counters = { "roll" }, moves = { "roll" },
    move = function(board, sim)
      assert(board:sum() ~= 13, "unlucky")
      sim:count("roll", math.random(sim.params.sides))
      sim:stop(sim.counters.roll > board:sum() and "won" or "lost")
    end, ]]

  before_each(function()
    here:rule(DICE)
    here:write("pack.txt", '; Free\n0 0\n\n; Fair, "we think"\n1 2\n\n; Hopeless\n9\n9\n')
  end)

  it(
    "prints a row for each level",
    function()
      assert.equal(
        [[
sides=1: 40 runs of each level
  level    lost     won  roll  steps  turns  title
      1    0.0%  100.0%     1      0      1  Free
      2  100.0%    0.0%     1      0      1  Fair, "we think"
      3  100.0%    0.0%     1      0      1  Hopeless
]],
        here:output(SWEEP .. "--set sides=1"):match "^(.-\n)\n"
      )
    end
  )

  it("says what out of moves means, where a run ended so", function()
    local sentence = "means that the game was still on at --budget 0."
    assert.matches(sentence, (here:output(SWEEP .. "--budget 0")), 1, true)
    assert.matches(sentence, (here:output(SWEEP .. "--budget 0 -o p.html && cat p.html")), 1, true)
    assert.not_matches("still on", (here:output(SWEEP)))
  end)

  local function check_rows_against_levels(count)
    here:output(SWEEP .. "--set sides=4,6 -o all.jsonl")
    for level = 1, count do
      here:output(("%s --set sides=4,6 --level %d -o %d.jsonl"):format(SWEEP, level, level))
    end
    here:write(
      "check.py",
      [[
import json, sys
def lines(name): return [json.loads(line) for line in open(f"{name}.jsonl")]
rows, count = lines("all"), int(sys.argv[1])
assert [row["level"] for row in rows] == list(range(1, count + 1)) * 2
for at, row in enumerate(rows):
    alone = lines(row["level"])[at // count]
    assert (row["version"], alone["version"], "level" in alone) == (2, 1, False)
    assert all(row[key] == alone[key] for key in ("params", "runs", "measures", "outcomes"))
assert rows[0]["outcomes"] != rows[1]["outcomes"] ]]
    )
    here:output("python3 check.py " .. count)
  end

  it("makes the runs that --level does", function() check_rows_against_levels(3) end)

  it("does so with a rule's own reader", function()
    here:rule(DICE .. "read = function(input) return input:board(input:numbers(2)) end")
    here:write("pack.txt", "1 1\n0\n1 2\n1 2\n")
    check_rows_against_levels(2)
  end)

  it("writes CSV with a row for each level", function()
    here:output(SWEEP .. "-o out.csv")
    local reader = [[python3 -c 'import csv
for row in csv.DictReader(open("out.csv", encoding="utf-8-sig")):
    print(row["level"], row["title"], 0 < float(row["won_rate"]) < 1, row["turns_mean"])']]
    assert.equal(
      '1 Free False 1\n2 Fair, "we think" True 1\n3 Hopeless False 1\n',
      (here:output(reader))
    )
  end)

  it("gives the same from any number of processes or shards, even empty ones", function()
    local command = "moongrid sweep r.lua pack.txt --runs 2 --set sides=4,6 "
    here:output("for i in 1 2 3; do " .. command .. "--shard $i/3 -o $i.jsonl || exit; done")
    here:output(command .. "--shard 3/3 -o empty.html --format csv")
    for _, format in ipairs { "text", "csv", "jsonl" } do
      local whole = here:output(command .. "-j 1 --format " .. format)
      assert.equal(whole, (here:output(command .. "-j 2 --format " .. format)))
      local combine = "moongrid sweep --combine 3.jsonl 1.jsonl 2.jsonl -o all.html --format "
      assert.equal(whole, (here:output(combine .. format)))
    end
    assert.matches("difficulty", here:read "all.html")
    here:output "for i in 1 2 3; do tail -n +2 $i.jsonl > cut$i; done"
    here:fails(2, "moongrid sweep --combine cut1 cut2 cut3", nil, "the whole JSONL")
  end)

  it("replays a run of each level, from a file or a pipe", function()
    for _, file in ipairs { "pack.txt", "- < pack.txt", "<(cat pack.txt)" } do
      local levels, printed = {}, here:output("moongrid sweep r.lua --replay 7 " .. file)
      for level, outcome, command in
        printed:gmatch "# run 7, level (%d).-outcome: (%a+)\n(.-roll)\n"
      do
        assert.equal(outcome .. "\n", (here:output(command .. " --print outcome")))
        table.insert(levels, level)
      end
      assert.same({ "1", "2", "3" }, levels)
    end
  end)

  it("names the level that fails, or the line that cannot be read", function()
    here:write("pack.txt", "; a\n1\n\n; b\n13\n")
    here:fails(3, SWEEP, nil, "run 1, level 2: ", "unlucky", "--level 2 --replay 1 shows it")
    here:write("pack.txt", "; a\n1\n\n; b\n1 2\n3\n")
    here:fails(2, SWEEP, nil, "pack.txt: line 6")
  end)

  it("takes a rule's own pack, unless random boards are asked for", function()
    local expected = here:output(SWEEP)
    here:output "mkdir r; mv pack.txt r/levels.txt"
    assert.equal(expected, (here:output "moongrid sweep r.lua --runs 40"))
    assert.not_matches("level", (here:output "moongrid sweep r.lua --runs 40 --size 1x1"))
  end)
end)
