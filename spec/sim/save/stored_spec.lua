-- The files in version_1/ were saved by the first release that could. They must open for ever, so
-- never write them again: if one is refused, mend the engine or the bundled rule.
local moongrid = require "moongrid"
local shell = require "spec.support.shell"

local errors = debug.getregistry()["moongrid.require"] "script.runtime.errors"

local FOLDER = "spec/sim/save/version_1/"

local function steps(count)
  return function(sim) sim:step(count) end
end

local function plays(move)
  return function(sim) sim:play(move) end
end

local function begins(move)
  return function(sim) sim:begin(move) end
end

local function settles(sim) sim:settle() end

-- A name, a board, options, what was done before saving, and what is done after.
local GAMES = {
  { "2048", "2 2 4\n0 0 0", { seed = 7, params = { spawn = true } }, plays "left", plays "down" },
  { "bomberman", "2 3 9\n.O.\n...", {}, steps(2), function(sim) sim:run() end },
  { "bomberman-arcade", "1 4 9\nX.O#", {}, steps(2), steps(3) },
  { "bomberman-duel", "#A....X#", {}, begins "bomb", settles },
  { "friends4", "3 3\nBBC\nAAC\nAAB", {}, steps(0), settles },
  { "friends4-swap", "24 8 3\nAABA\nACAB\nBCBC", {}, begins "2 2 right", settles },
  { "life", "x = 3, y = 3\nbo$2bo$3o!", {}, steps(5), steps(60) },
  { "match3", "1 1 2\n3 4 1", {}, begins "1 3 down", settles },
  { "puyo", "R.\nRG\nRR", {}, steps(1), settles },
  { "sand", "..o~.\n..o~.\n.....", { seed = 3 }, steps(1), steps(4) },
  { "sokoban", "#@ $.#", {}, plays "right", plays "right" },
  { "tilt", "O.#\n.O.", {}, steps(1), steps(3) },
  {
    "everything",
    "#.T.",
    { seed = 3, moves = "1,2,3,1,2,3", params = { bonus = { 0, 5 } } },
    function(sim)
      sim:play(1)
      sim:begin(2)
      sim:advance()
    end,
    function(sim)
      sim:settle()
      sim:run()
    end,
  },
}

describe("a save of version 1", function()
  it("is stored for each bundled rule", function()
    for _, path in ipairs(shell.list "rules/*.lua") do
      assert.truthy(shell.read(FOLDER .. path:match "([^/]*)%.lua$" .. ".save"), path)
    end
  end)

  for _, game in ipairs(GAMES) do
    local name, board, options, before, after = table.unpack(game)
    it("goes on as the game of " .. name .. " would have", function()
      local rule = moongrid.load(name == "everything" and FOLDER .. "everything.lua" or name)
      local played = rule:sim(board, options)
      before(played)
      -- A rule that has been edited since says so in a note.
      local restored = errors.quietly(rule.restore, rule, shell.read(FOLDER .. name .. ".save"))
      local midway = restored:save()
      after(played)
      after(restored)
      assert.equal(played:text(), restored:text())
      assert.equal(played:save(), restored:save())
      assert.not_equal(midway, restored:save())
    end)
  end
end)
