-- MOONGRID_RANDOM_RULES asks for more rules than the usual few, in each test.
local local_rule = require "spec.support.local_rule"
local model = require "spec.support.model"
local moongrid = require "moongrid"
local pieces = require "spec.sim.random_rules.pieces"
local random_rule = require "spec.support.random_rule"
local shell = require "spec.support.shell"

local COUNT = tonumber(os.getenv "MOONGRID_RANDOM_RULES") or shell.sanitized and 20 or 120
local TRIALS = tonumber(os.getenv "MOONGRID_RANDOM_RULES") or shell.sanitized and 20 or #pieces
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
    table.insert(ways, "moongrid run r.lua --seed 5 --steps 201 --no-compile")
    return table.move(
      { shell.lua .. " main.lua", shell.lua .. " main.lua skip" },
      1,
      2,
      #ways + 1,
      ways
    )
  end

  it(
    "gives one result with and without skipping and compiling, on every instruction set, in the host and the module",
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

describe("a random rule on a large board", function()
  local here = shell.scratch(before_each, after_each)

  local function command_for(seed, rows, cols, steps)
    math.randomseed(seed)
    here:write("r.lua", local_rule())
    local form = "moongrid run r.lua --seed %d --set rows=%d --set cols=%d --steps %d --explain"
    return form:format(seed, rows, cols, steps)
  end

  it("gives one result with and without the tracking of changes", function()
    local tracked = 0
    for seed = 1, COUNT do
      local command = command_for(seed, 640 + seed % 19, 1020 + seed % 7, 60)
      local expected, explained = here:output("MOONGRID_DISABLE=tracking " .. command, "0")
      assert.not_matches("board: ", explained)
      local result, explanation = here:output(command, "0")
      assert(result == expected, ("seed %d:\n%s"):format(seed, here:read "r.lua"))
      if explanation:find "board: %d+ evaluations? covered only" then tracked = tracked + 1 end
    end
    assert.is_true(tracked > COUNT / 2, "too few rules were tracked to show anything")
  end)

  it("gives one result with any number of threads", function()
    for seed = 1, COUNT // 10 do
      local command = "MOONGRID_DISABLE=tracking " .. command_for(seed, 1700 + seed, 2047, 8)
      local expected = here:output(command .. " -j 1", "0")
      for _, way in ipairs { "%s", "%s -j 3", "%s -j 64", "MOONGRID_THREADS=2 %s" } do
        assert(here:output(way:format(command), "0") == expected, ("seed %d, %s"):format(seed, way))
      end
    end
  end)
end)

describe("a random rule that keeps state", function()
  local here = shell.scratch(before_each, after_each)

  local EVENTS =
    { "step", "settle", "play", "illegal", "illegal_in_list", "endless", "clone", "save", "view" }

  -- The engine reads MOONGRID_DISABLE as it opens, so the trials need a process of their own.
  local function run_trials(disabled, first, count)
    local command = "cd %s && MOONGRID_DISABLE=%s %s spec/sim/random_rules/main.lua %s %d %d"
    local status, out, err = here:run(
      command:format(
        shell.quoted(shell.root),
        disabled,
        shell.lua,
        shell.quoted(here.path),
        first,
        first + count - 1
      )
    )
    assert(status == 0, out ~= "" and out or err)
    for _, event in ipairs(count >= #pieces and EVENTS or { "step" }) do
      assert.matches("%f[%w_]" .. event .. ": %d", out)
    end
  end

  it("agrees with a plain model", function() run_trials("", 1, TRIALS) end)

  for i, disabled in ipairs { "bytecode", "lending", "replay", "compile", "bytecode,lending,replay" } do
    local first = i * TRIALS // 6 + 1
    it(
      "agrees with it without " .. disabled,
      function() run_trials(disabled, first, TRIALS // 6 + 1) end
    )
  end
end)
