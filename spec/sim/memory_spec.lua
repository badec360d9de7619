local shell = require "spec.support.shell"

-- Peak memory is compared between a short run and a long one. The sanitizers hold on to freed
-- memory, which makes that comparison meaningless, so these are skipped there.
describe("memory stays flat", function()
  local here = shell.scratch(before_each, after_each)
  local unless_sanitized = shell.sanitized and pending or it
  local BOARD = ("O" .. ("."):rep(199) .. "\n"):rep(200)

  local function check(command, steps, few_steps)
    local short = here:peak(command:format(few_steps or 1000), BOARD)
    local long = here:peak(command:format(steps), BOARD)
    assert.is_true(long < short + 2, ("%.1f MiB grew to %.1f"):format(short, long))
  end

  unless_sanitized(
    "over a million steps in the host",
    function() check("moongrid run bomberman --no-skip --steps %d", 1000000) end
  )

  unless_sanitized("over a million steps under stock Lua", function()
    here:write(
      "main.lua",
      'require("moongrid").load("bomberman"):run(io.read "a", { steps = arg[1], skip = false })'
    )
    check(shell.lua .. " main.lua %d", 1000000)
  end)

  unless_sanitized("when a program steps grids itself", function()
    here:write(
      "main.lua",
      [[
      local grid = require("moongrid").grid(io.read "a", ".O")
      for _ = 1, tonumber(arg[1]) do grid:assign(grid:eq(1):neighbour_count "square" % 2) end]]
    )
    check(shell.lua .. " main.lua %d", 200000)
  end)

  unless_sanitized("when a rule stores grids in upvalues", function()
    here:rule(
      'symbols = ".O", step = function(board) last = board:eq(0) | board:eq(1) end',
      "local last"
    )
    check("moongrid run r.lua --no-skip --steps %d", 400000, 40000)
  end)

  unless_sanitized("when tables grow old before they are dropped", function()
    here:rule(
      [[symbols = ".O", step = function(board, sim) ring[sim.tick % 500] = { ("x"):rep(200), board:eq(0):any() }
        last = board:eq(1) end]],
      "local ring, last = {}"
    )
    check("moongrid run r.lua --no-skip --steps %d", 400000, 40000)
  end)

  unless_sanitized("within one long step", function()
    here:rule 'symbols = ".O", params = { n = 0 }, step = function(board, sim) for _ = 1, \z
      sim.params.n do board:eq(0):any() end end'
    check("moongrid run r.lua --set n=%d", 500000)
  end)
end)

describe("a 4096x4096 spiral", function()
  local moongrid = require "moongrid"

  -- Square rings two cells apart, each opened below its top left corner and joined to the next.
  local function spiral(side)
    local blank = moongrid.grid(side, side)
    local rows, cols = blank:row_numbers(), blank:col_numbers()
    local depth = moongrid.min(rows, cols, side + 1 - rows, side + 1 - cols)
    local joint = rows:eq(cols + 1) & cols:lt(side // 2 - 1)
    return (depth % 2):eq(1) ~ joint
  end

  it("is one group, which a flood fills", function()
    local path = spiral(shell.sanitized and 512 or 4096)
    local start = path:cell(1, 1)
    assert.equal(1, path:group_count())
    assert.is_true(start:flood(path) == path)
    assert.near(path:count(), start:distances(path):max(), 10) -- one path, but for its very centre
  end)
end)
