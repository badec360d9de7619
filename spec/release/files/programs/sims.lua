-- Sims, clones and turns through the module, on rules from files.
local moongrid = require "moongrid"

local function show(title, sim, ...)
  print(title, sim.steps, sim.last_change, sim.turns, sim.stopped, sim.outcome, ...)
  print(sim)
end

for _, name in ipairs { "2048", "frozen/2048.lua" } do
  local options = { params = { spawn = true }, seed = 11 }
  local sim = moongrid.load(name):sim(moongrid.grid(3, 3), options)
  local games = { sim, sim:clone(), sim:clone(5) }
  for turn = 1, 8 do
    for i, game in ipairs(games) do
      local moves = game:moves()
      if moves[1] then game:play(moves[turn % #moves + 1]) end
      if turn == 8 then show(name .. " game " .. i, game, game.counters.score) end
    end
  end
end

for _, name in ipairs { "match3", "frozen/match3.lua", "user/low_swaps.lua" } do
  local level <close> = assert(io.open "boards/level.txt")
  local sim = moongrid.load(name):sim(level:read "a", { params = { colours = 4, striped = true } })
  for _ = 1, 3 do
    local moves, texts = sim:moves(), {}
    for i, move in ipairs(moves) do
      texts[i] = table.concat(move, " ")
    end
    print(table.concat(texts, ","))
    sim:play(moves[#moves])
  end
  show(name, sim, sim:output "score", sim.layers.stripes:sum())
end

-- Two sims of one rule take turns, whatever the rule keeps its state in.
for _, name in ipairs { "locals", "memo", "twice", "echo", "chance", "clock", "coroutine" } do
  local rule = moongrid.load("user/" .. name .. ".lua")
  local first = rule:sim "2 3 0\n1 2 3\n0 1 0"
  local second = rule:sim({ { 3, 0 }, { 2, 2 } }, { seed = 4 })
  for count = 1, 4 do
    first:step(count)
    second:step()
  end
  show(name .. " first", first, first:text())
  show(name .. " second", second, second:text())
end

local ant = moongrid.load("user/ant.lua"):sim { "..", "#." }
ant:step(5)
local copy = ant:clone()
copy:step(1000000000000)
ant:step(2)
show("ant", ant, ant.vars.heading, ant.counters.painted, ant:text "place")
show("its clone", copy, copy.vars.heading, copy.counters.painted, copy:text "place")

local stones =
  moongrid.load("user/stones.lua"):sim("..\n#.", { header = false, params = { goal = 1 } })
stones:play(1)
print("illegal", (pcall(stones.play, stones, 1)), #stones.vars.history)
stones:play(2)
show("stones", stones, stones:text())

local answer, finished = moongrid.load("friends4"):run "B.\nAA\nAA"
show("run", finished, answer, math.type(answer), moongrid.kind(finished:output "board"))

local bombs =
  moongrid.load("bomberman"):sim("O...", { steps = 7, skip = false, params = { fuse = 2 } })
bombs:run()
show("bombs", bombs, bombs.params.fuse, bombs.symbols.O, bombs.board:to_text())

local melting = moongrid.load("user/digits.lua"):sim "039\n821"
melting:settle()
show("settled", melting, melting:output "all")
