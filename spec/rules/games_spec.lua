local moongrid = require "moongrid"
local model = require "spec.support.model"
local shell = require "spec.support.shell"

local function played(name, board, moves, params)
  local options = { moves = moves, params = params, header = false }
  return (select(2, moongrid.load(name):run(board, options)))
end

describe("bomberman-duel", function()
  local function after(board, moves, params) return played("bomberman-duel", board, moves, params) end

  it("shows a bomb under its owner, and then its fuse", function()
    assert.equal("a..X", tostring(after("A..X", "bomb")))
    assert.equal("2A.X", tostring(after("A..X", "bomb,right")))
  end)

  it("is won by breaking the last crate from out of reach, and lost in the flames", function()
    local won = after("XA...", "bomb,right,right,right")
    assert.same({ "****A", "won", 1 }, { tostring(won), won.outcome, won.counters.crates })
    assert.equal("lost", after("XA...", "bomb,right,right,wait").outcome)
  end)

  it(
    "stops flames before a wall and on a crate",
    function()
      assert.equal(
        "A#**X\n##*##\n##*##\n##.##",
        tostring(after("A#1XX\n##.##\n##.##\n##.##", "wait"))
      )
    end
  )

  it("sets off lit and unlit bombs in a chain, and clears the flames a move later", function()
    assert.equal("*******.AX", tostring(after("1.O.9...AX", "wait")))
    assert.equal("........AX", tostring(after("1.O.9...AX", "wait,wait")))
  end)

  it("keeps players off walls, crates, bombs and each other", function()
    local sim = moongrid.load("bomberman-duel"):sim ".#.\nOAB\n.X."
    assert.same({ "bomb", "wait" }, sim:moves())
    assert.same({ "wait" }, after("AX", "bomb"):moves())
  end)

  it("alternates two players, and gives each as many moves to escape as one has alone", function()
    local sim = after("A.....B", "right,left")
    assert.same({ ".A...B.", "A" }, { tostring(sim), sim.vars.to_move })
    assert.equal("won", after("BA...", "bomb,wait,right,wait,right,wait,right,wait").outcome)
    assert.equal("lost", after("AB...", "wait,bomb,wait,right,wait,right,wait,right,wait").outcome)
    assert.equal("draw", after("A1B", "wait").outcome)
  end)

  it("refuses a level without its player", function()
    assert.error_matches(function() after("B.X", "") end, "a level needs one A")
  end)
end)

describe("friends4-swap", function()
  local rule = moongrid.load "friends4-swap"
  local LEVEL = "WZWY\nWWXV\nXYZX"

  it("scores a square, lets the rest fall through gaps, and refills", function()
    local sim = rule:sim("XYVZ\n##YV\nWZWY\nWWXV", { header = false })
    sim:begin "3 3 left"
    sim:advance()
    assert.same({ "XYVZ\n##YV\n..ZY\n..XV", 4 }, { tostring(sim), sim.counters.score })
    sim:advance()
    assert.matches("^[A-D][A-D]VZ\n##YV\n[A-D][A-D]ZY\nXYXV$", tostring(sim))
  end)

  it("is won at the goal, even on the last move, and else lost when the moves run out", function()
    local function outcome(goal, moves)
      return played("friends4-swap", LEVEL, "1 2 right", { goal = goal, moves = moves }).outcome
    end
    assert.same({ "won", "lost" }, { outcome(4, 1), outcome(999, 1) })
    assert.is_nil(outcome(999, 2))
  end)

  it("starts at rest with no score, and with a swap to make if there is room for one", function()
    local sim = rule:sim "4 5 4\nAAA\nAAA"
    assert.same({ 0, 5, false }, { sim.counters.score, sim.counters.moves_left, sim.stopped })
    assert.is_true(#sim:moves() > 0 and not sim.board:blocks(2):any())
    assert.equal("lost", rule:sim("4 5 4\nAB#AB\nCD#CD").outcome)
  end)

  it("lists exactly the swaps that make a square", function()
    local STEPS = { up = { -1, 0 }, down = { 1, 0 }, left = { 0, -1 }, right = { 0, 1 } }
    local GAP = 27
    math.randomseed(1)
    for seed = 1, 60 do
      local cells = model.make(5, 6, function() return math.random(9) == 1 and GAP or 0 end)
      local sim = rule:sim(moongrid.grid(cells), { seed = seed, params = { kinds = 3 } })
      local tiles, expected, listed = sim.board:eq(GAP):choose(0, sim.board), {}, {}
      for row, col in tiles:ne(0):cells() do
        for direction, step in pairs(STEPS) do
          local trial, to_row, to_col = tiles:copy(), row + step[1], col + step[2]
          if tiles:contains(to_row, to_col) and tiles:get(to_row, to_col) ~= 0 then
            trial:swap(row, col, to_row, to_col)
            expected[row .. " " .. col .. " " .. direction] = trial:blocks(2):any() or nil
          end
        end
      end
      for _, move in ipairs(sim:moves()) do
        listed[table.concat(move, " ")] = true
      end
      assert.same(expected, listed)
    end
  end)
end)

describe("the games' own packs", function()
  local here = shell.scratch(before_each, after_each)

  for name, lengths in pairs {
    ["bomberman-duel"] = { 9, 14, 15, 19, 21, 21, 9 },
    ["friends4-swap"] = { 4, 6, 6, 8, 7, 8 },
  } do
    it("have levels that can be won: " .. name, function()
      local rule, pack = moongrid.load(name), shell.read(("rules/%s/levels.txt"):format(name))
      assert.equal(#lengths, select(2, pack:gsub("; ", "")))
      for level, length in ipairs(lengths) do
        local moves = rule:sim(pack, { level = level }):solve().moves
        local _, sim = rule:run(pack, { level = level, moves = moves })
        assert.same({ "won", length }, { sim.outcome, sim.turns })
      end
    end)
  end

  it("are named by moongrid rules, with the keys", function()
    local facts = here:output "moongrid rules bomberman-duel"
    assert.matches("Levels: +/.*/bomberman%-duel/levels.txt\n", facts)
    assert.matches("Turns: +a move and 1 step\nKeys: +space=bomb, w=wait\n", facts)
  end)
end)
