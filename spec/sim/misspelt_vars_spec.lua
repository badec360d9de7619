-- The note on a var whose name is nearly that of a declared one.
local shell = require "spec.support.shell"

describe("a misspelt var", function()
  local here = shell.scratch(before_each, after_each)

  local function noted(command, input)
    local _, _, err = here:run(command, input or "0\n")
    local names = {}
    for name, guess in err:gmatch "sim%.vars%.(%S+) is set but not declared %(did you mean '(.-)'" do
      table.insert(names, name .. ">" .. guess)
    end
    return table.concat(names, " ")
  end

  it("is told from a name that differs on purpose", function()
    here:rule [[
      vars = { lives = 3, best_score = 0, chain = 0, dx = 0, team1 = 0, pos_r = 0, posx = 0, row = 0 },
      step = function(_, sim)
        for name in ("lifes live livess bestScore chian Row dy team2 pos_c posy low other"):gmatch "%S+" do
          sim.vars[name] = 1
        end
      end]]
    assert.equal(
      "Row>row bestScore>best_score chian>chain lifes>lives live>lives livess>lives",
      noted "moongrid run r.lua"
    )
  end)

  it("gets one note, however many cases, turns and games there are", function()
    here:rule [[vars = { lives = 3 }, moves = function() return { 1 } end,
      move = function(_, sim) sim.vars.lifes = 2; if sim.turns > 2 then sim:stop "win" end end]]
    assert.equal("lifes>lives", noted "moongrid run r.lua --moves 1,1")
    local line = '{"board": "0", "moves": [1]}\n'
    assert.equal("lifes>lives", noted("moongrid batch - --rule r.lua -j 1", line:rep(3)))
    here:write("b.txt", "0\n")
    assert.equal("lifes>lives", noted "moongrid sweep r.lua b.txt --player random --runs 5 -j 2")
  end)

  it("gets its note though the run then fails", function()
    here:rule 'vars = { lives = 3 }, step = function(_, sim) sim.vars.lifes = 2; error "x" end'
    assert.equal("lifes>lives", noted "moongrid run r.lua")
  end)

  it("is noted from `read`, even if `setup` clears it", function()
    here:rule [[vars = { lives = 3 }, step = function() end,
      read = function(input) return { board = input:board(), vars = { lifes = 1 } } end,
      setup = function(_, sim) sim.vars.lifes = nil end]]
    assert.equal("lifes>lives", noted "moongrid run r.lua")
  end)

  it("is noted from a Lua caller, whose sim.vars is still a plain table", function()
    here:rule "vars = { lives = 3 }, step = function() end"
    here:write(
      "main.lua",
      [[local sim = require("moongrid").load("r.lua"):sim "0"
      assert(getmetatable(sim.vars) == nil)
      sim.vars.lifes = 1; sim:step(); sim:clone():step()
      sim.vars.Lives = 1; sim:answer()]]
    )
    assert.equal("lifes>lives Lives>lives", noted(shell.lua .. " main.lua"))
  end)
end)
