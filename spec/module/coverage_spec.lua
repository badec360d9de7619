-- `busted --coverage` sees the lines of a user's rule.
local shell = require "spec.support.shell"

local RULE = [[
local moongrid = require "moongrid"
local turn = require "lib.turn"
return moongrid.rule {
  moves = function()
    return { "go" }
  end,
  move = function(board)
    board:shift "down"
  end,
  step = function(board)
    if board:rows() > 1 then
      return
    end
    turn(board)
  end,
  answer = function(board)
    if board:cols() > 99 then
      return 0
    end
    return coroutine.wrap(function()
      return 7
    end)()
  end,
  wrap = true,
}
]]

describe("busted --coverage", function()
  local here = shell.scratch(before_each, after_each)

  -- The hits of each line, by "FILE:LINE", and the files below the user's folder that have any.
  local function cover(scenarios, spec)
    here:write("luacov/runner.lua", shell.read "spec/support/line_counter.lua")
    here:write("rules/r.lua", RULE)
    here:write("rules/lib/turn.lua", 'return function(board)\n  board:shift "right"\nend')
    here:write("spec/s.scenario.lua", 'defaults { rule = "../rules/r.lua" }\n' .. scenarios)
    here:write(
      "spec/a_spec.lua",
      'require("moongrid.busted").scenarios("spec", { skip = false })' .. (spec or "")
    )
    here:output(shell.lua .. ' "$(command -v busted)" --coverage')
    local hits, files = {}, {}
    for file, line, times in here:read("lines.txt"):gmatch "([^\n]+):(%d+) (%d+)\n" do
      hits[file .. ":" .. line] = tonumber(times)
      if not file:find "^/" and not file:find "^luacov/" then files[file] = true end
    end
    return hits, files
  end

  local STEPS = 'scenario { board = "1 0 0", steps = 500, expect = { answer = 7 } }'

  it("counts every call of a hook that would be compiled, and of what it requires", function()
    local hits = cover(STEPS)
    assert.same(
      { 500, 500, 500 },
      { hits["rules/r.lua:11"], hits["rules/r.lua:14"], hits["rules/lib/turn.lua:2"] }
    )
    assert.is_number(hits["rules/r.lua:21"]) -- in a coroutine
    for _, missed in ipairs { 5, 8, 12, 18 } do
      assert.is_nil(hits["rules/r.lua:" .. missed])
    end
  end)

  it("counts moves", function()
    local hits =
      cover 'scenario { board = "1\\n0", moves = ("go,"):rep(300), expect = { turns = 300 } }'
    assert.same({ 300, 300 }, { hits["rules/r.lua:5"], hits["rules/r.lua:8"] })
  end)

  it("knows a rule by one name, however it is reached, and shows none of the engine", function()
    local hits, files =
      cover(STEPS, '; require("moongrid").load("./rules/r.lua"):sim("1 0"):step()')
    assert.equal(501, hits["rules/r.lua:14"])
    assert.same({
      ["rules/r.lua"] = true,
      ["rules/lib/turn.lua"] = true,
      ["spec/s.scenario.lua"] = true,
      ["spec/a_spec.lua"] = true,
    }, files)
  end)
end)
