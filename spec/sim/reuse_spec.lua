local shell = require "spec.support.shell"

describe("a runner that is used again", function()
  local here = shell.scratch(before_each, after_each)

  local function same_without_reuse(command)
    local status, out = here:run(command)
    assert.same(
      { status, out },
      { table.unpack({ here:run("MOONGRID_DISABLE=reuse " .. command) }, 1, 2) }
    )
    return out
  end

  it("takes nothing from one scenario to the next", function()
    here:rule [[params = { by = 1, remember = false }, counters = { "c" }, layers = { "marks" }, phases = 2,
      move = function(board, sim, n) board:add(n); if n == 9 then sim:stop "won" end end,
      step = function(board, sim)
        if sim.params.remember then sim.vars.n = 1 end
        if board:sum() > 20 + sim.params.by then return end
        board:add(sim.params.by + math.random(3)); sim.layers.marks:add(sim.phase); sim:count("c", sim.tick)
      end,
      answer = function(board, sim)
        return board:sum(), sim.layers.marks:sum(), sim.counters.c, sim.steps, sim.turns, sim:text "outcome",
          sim.params.remember and sim.vars.n or 0
      end]]
    local kinds, lines =
      {
        '"seed": 5',
        '"steps": 3',
        '"moves": "1,9,2"',
        '"params": {"by": 4}',
        '"name": "plain"',
        '"params": {"remember": true}',
        '"moves": "x"',
      }, {}
    for _, first in ipairs(kinds) do
      for _, second in ipairs(kinds) do
        for _, kind in ipairs { first, second } do
          table.insert(lines, ('{"rule": "r.lua", "board": "%d 1", %s}\n'):format(#lines % 3, kind))
        end
      end
    end
    here:write("all.jsonl", table.concat(lines))
    assert.matches(
      "84 unchecked\n0 passed, 14 failed",
      same_without_reuse "moongrid batch all.jsonl -j 1"
    )
  end)

  it("gives each scenario its notes and prints", function()
    here:rule [[step = function(_, sim) local _ = sim.tick end,
      view = function(board) if board:any() then print "seen" end; return board end]]
    local line = '{"rule": "r.lua", "board": "%s", "steps": 999, "expect": {"board": "%s"}}\n'
    local lines = (line:format("0 0", "0 0"):rep(2) .. line:format("1 1", "1 1")):rep(2)
    local _, notes = here:output("moongrid batch - -j 1", lines)
    assert.equal(6, select(2, notes:gsub("not skipping time", "")))
    assert.equal(
      notes,
      select(2, here:output("MOONGRID_DISABLE=reuse moongrid batch - -j 1", lines))
    )
  end)

  it("gives the greedy player the same games, with vars, locals and the clock", function()
    here:rule(
      [[counters = { "score" }, vars = { seen = {} }, moves = function() return { 1, 2, 3 } end,
      move = function(board, sim, n)
        played = played + n; sim.vars.seen[n] = (sim.vars.seen[n] or 0) + 1; board:fill(n)
        sim:count("score", (played * 7 + sim.vars.seen[n] * 3) % 11 + math.random(2))
      end,
      step = function(board, sim) if board:any() then board:add(-1); sim:count("score", sim.tick % 2) end end]],
      "local played = 0"
    )
    local command =
      "moongrid sweep r.lua --size 1x1 --player greedy --budget 12 --runs 20 --format csv"
    assert.matches("score", same_without_reuse(command))
  end)
end)
