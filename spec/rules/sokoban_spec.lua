local moongrid = require "moongrid"
local shell = require "spec.support.shell"

describe("sokoban", function()
  local rule = moongrid.load "sokoban"

  local function after(board, moves)
    local _, sim = rule:run(board, { moves = moves })
    return tostring(sim), sim
  end

  it("walks, and pushes one box at a time", function()
    local board, sim = after("#@ $  .#", "right, right")
    assert.equal("#  @$ .#", board)
    assert.equal(1, sim.counters.pushes)
    assert.is_nil(sim.outcome)
  end)

  it("keeps the goals under the player and the boxes", function()
    assert.equal("# +* $#", (after("#@*. $#", "right")))
    assert.equal("#.@ $#", (after("#+  $#", "right")))
  end)

  it("is blocked by a wall, a second box and the edge", function()
    for _, board in ipairs { "#$.@#", "#.@$#", "#.@$$ .#", "#$.@", "#.@$" } do
      assert.error_matches(function() after(board, "right") end, "the way is blocked")
    end
  end)

  it("is won when every box is on a goal, even before a move", function()
    assert.equal("won", select(2, after("#@$..#", "right")).outcome)
    assert.equal("won", rule:sim("#@*#").outcome)
  end)

  it("reads the letters and the floors of .sok files", function()
    assert.equal("#@ $ *.#", tostring(rule:sim "#p-b_B.#"))
    assert.equal("#+$#", tostring(rule:sim "#Pb#"))
  end)

  it("refuses a level that has no player, or two", function()
    assert.error_matches(function() rule:sim "# $.#" end, "one player %(@%), and has 0")
    assert.error_matches(function() rule:sim "#@$.@#" end, "and has 2")
  end)

  it("has a pack whose levels get longer", function()
    local pack, lengths = shell.read "rules/sokoban/levels.txt", {}
    for level = 1, 6 do
      lengths[level] = rule:sim(pack, { level = level }):solve().length
    end
    assert.same({ 3, 13, 27, 28, 33, 60 }, lengths)
  end)
end)
