-- MOONGRID_RANDOM_RULES asks for more rules than the usual few.
local model = require "spec.support.model"
local moongrid = require "moongrid"
local random_rule = require "spec.support.random_rule"
local shell = require "spec.support.shell"

local COUNT = tonumber(os.getenv "MOONGRID_RANDOM_RULES") or shell.sanitized and 20 or 120
local SIZES = { { 1, 5 }, { 4, 4 }, { 6, 9 }, { 5, 70 }, { 260, 2 }, { 29, 513 } }

describe("a random rule", function()
  local here = shell.scratch(before_each, after_each)

  local function ways_to_run()
    local ways = {}
    for _, simd in ipairs { "portable", "avx2", "avx512" } do
      local prefix = "MOONGRID_SIMD=" .. simd .. " "
      if here:run(prefix .. "moongrid --version") == 0 then
        table.insert(ways, prefix .. "moongrid run r.lua --seed 5 --steps 201 --no-skip")
        table.insert(ways, prefix .. "moongrid run r.lua --seed 5 --steps 201")
      end
    end
    return table.move(
      { shell.lua .. " main.lua", shell.lua .. " main.lua skip" },
      1,
      2,
      #ways + 1,
      ways
    )
  end

  it(
    "gives one result with and without skipping, on every instruction set, in the host and the module",
    function()
      here:write(
        "main.lua",
        [[
      local options = { seed = 5, steps = 201, skip = arg[1] == "skip" }
      print(select(2, require("moongrid").load("r.lua"):run(io.read "a", options)):text())]]
      )
      local ways, cycling = ways_to_run(), 0
      for seed = 1, COUNT do
        math.randomseed(seed)
        local source, size = random_rule(), model.pick(SIZES)
        local board = moongrid
          .grid(model.make(size[1], size[2], function() return math.random(0, 3) end))
          :to_text()
        here:write("r.lua", source)
        local expected = here:output(ways[1], board)
        for i = 2, #ways do
          assert(
            expected == here:output(ways[i], board),
            ("seed %d, %s:\n%s"):format(seed, ways[i], source)
          )
        end
        if here:output("moongrid run r.lua --seed 5 --steps 201 --json", board):find '"period"' then
          cycling = cycling + 1
        end
      end
      assert.is_true(cycling > COUNT / 2, "too few rules were skipped to show anything")
    end
  )
end)
