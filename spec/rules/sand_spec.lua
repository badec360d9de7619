local moongrid = require "moongrid"
local motions = require "spec.support.motions"
local shell = require "spec.support.shell"

local SAND, WATER, WALL = 1, 2, 3

describe("sand", function()
  local rule, pack = moongrid.load "sand", shell.read "rules/sand/levels.txt"

  local function at_rest(board, options)
    local sim = rule:sim(board, options)
    sim:step(3000)
    assert.is_true(sim.last_change < 2900)
    sim:settle()
    return sim
  end

  it("forms heaps, sinks in water, and does not pass between two walls that touch", function()
    assert.equal("...\n.o.\nooo", tostring(at_rest ".o.\n...\nooo"))
    assert.equal("...\nooo", tostring(at_rest ".o.\noo."))
    assert.equal("~\n~\no", tostring(at_rest "o\n~\n~"))
    assert.equal("o#~\n#.#", tostring(at_rest "o#~\n#.#"))
  end)

  it("lets water find its level, and come to rest on it", function()
    local board = at_rest(("~.........\n"):rep(23)).board
    for row, count in pairs { [23] = 10, [22] = 10, [21] = 3 } do
      assert.equal(count, board:count(board:row(row)))
    end
  end)

  it("has levels that come to rest, with nothing lost and no wall moved", function()
    for level = 1, 3 do
      local first, last =
        rule:sim(pack, { level = level }).board, at_rest(pack, { level = level }).board
      assert.same(first:tally(), last:tally())
      assert.is_true(first:eq(WALL) == last:eq(WALL) and first ~= last)
    end
  end)

  it("moves every tile in its motions, and neither makes nor removes one", function()
    local sim = rule:sim(pack, { level = 2 })
    for _ = 1, 10 do
      local moved, removed, made = motions.count(motions.checked(sim, "step"))
      assert.same({ true, 0, 0 }, { moved > 0, removed, made })
    end
  end)

  -- Streams from both sides meet in the middle, where a fixed order would favour one of them.
  for name, value in pairs { sand = SAND, water = WATER } do
    it("does not let " .. name .. " drift to one side", function()
      local board = moongrid.grid(16, 31)
      board:fill(board:rect(1, 13, 10, 2) | board:rect(1, 18, 10, 2), value)
      local sum, squares = 0, 0
      for seed = 1, 400 do
        local sim = rule:sim(board, { seed = seed })
        sim:step(25)
        local drift = (board:col_numbers() - 16):sum(sim.board:eq(value))
        sum, squares = sum + drift, squares + drift * drift
      end
      assert.is_true(squares > 0)
      assert.near(0, sum / math.sqrt(squares), 4) -- standard errors
    end)
  end
end)
