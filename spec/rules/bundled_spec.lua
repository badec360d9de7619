local helper = require "moongrid.busted"
local model = require "spec.support.model"
local moongrid = require "moongrid"
local shell = require "spec.support.shell"

describe("the bundled rules", function() helper.scenarios("spec/scenarios", { strict = true }) end)

describe("public cases", function()
  for _, rule in ipairs { "bomberman", "friends4", "puyo", "match3", "tilt" } do
    local folder = "../shared/cases/" .. rule
    if shell.list(folder)[1] then
      helper.scenarios(
        folder,
        { rule = rule, strict = true, steps = rule == "tilt" and "1e9" or nil }
      )
    else
      pending(rule .. ": " .. folder .. " is not here")
    end
  end
end)

describe("against the per-cell baselines", function()
  local here = shell.scratch(before_each, after_each)

  local function agree(rule, header, symbols)
    math.randomseed(1)
    local cases = {}
    for i = 1, 400 do
      local size = model.pick(model.SIZES)
      local choices = model.pick(symbols)
      local board = moongrid.grid(
        model.make(size[1], size[2], function() return math.random(0, #choices - 1) end)
      )
      cases[i] = header:format(size[1], size[2], math.random(0, 60))
        .. "\n"
        .. board:to_text(choices)
        .. "\n"
    end
    here:write("cases", table.concat(cases))
    here:output(("cc -O1 -o baseline %s/scripts/bench/baselines/%s.c"):format(shell.root, rule))
    assert.equal(
      here:output "./baseline < cases",
      (here:output("moongrid run " .. rule .. " cases"))
    )
  end

  it("bomberman", function() agree("bomberman", "%d %d %d", { ".O", "O.", "." }) end)
  it("friends4", function() agree("friends4", "%d %d", { "A", "AB", "AB", "AZQ" }) end)
end)

describe("2048", function()
  local rule = moongrid.load "2048"

  it(
    "lists only the moves that change the board",
    function() assert.same({ "right", "down" }, rule:sim("2 0\n0 0"):moves()) end
  )

  it("spawns two tiles at first and one after each move, by the seed", function()
    local function play(seed)
      local sim = rule:sim(moongrid.grid(4, 4), { params = { spawn = true }, seed = seed })
      assert.equal(2, sim.board:count())
      for _ = 1, 30 do
        local before = sim.board:sum()
        sim:play(sim:moves()[1])
        assert.is_true(sim.board:sum() == before + 2 or sim.board:sum() == before + 4)
      end
      return sim.board
    end
    assert.board(play(1), play(1))
    assert.is_not.board(play(1), play(2))
  end)
end)

describe("match3", function()
  local rule = moongrid.load "match3"

  local function stable(seed)
    return select(2, rule:run(moongrid.grid(6, 7), { params = { colours = 4 }, seed = seed }))
  end

  it("refills to a full board without runs", function()
    local board = stable(3).board
    assert.same({ 1, 4, false }, { board:min(), board:max(), board:runs(3):any() })
  end)

  it("lists exactly the swaps that make a run", function()
    for seed = 1, 20 do
      local sim, expected = stable(seed), {}
      for _, direction in ipairs { "down", "left", "right", "up" } do
        for row, col in sim.board:cells() do
          local r, c, trial =
            row + model.STEPS[direction][1], col + model.STEPS[direction][2], sim.board:copy()
          if trial:contains(r, c) then trial:swap(row, col, r, c) end
          if trial:runs(3):any() then table.insert(expected, { row, col, direction }) end
        end
      end
      assert.same(expected, sim:moves())
    end
  end)
end)
