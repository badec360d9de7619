-- Files of many plain cases take short cuts through the reader and the driver.
local shell = require "spec.support.shell"

describe("a file of many cases", function()
  local here = shell.scratch(before_each, after_each)

  local function random_cases(count, cell)
    local lines, boards = {}, {}
    math.randomseed(1)
    for _ = 1, count do
      local rows, cols = math.random(20) == 1 and 300 or math.random(9), math.random(70)
      table.insert(lines, rows .. " " .. cols)
      for _ = 1, rows do
        table.insert(lines, (("x"):rep(cols):gsub(".", cell):gsub(" $", "")))
        table.insert(boards, lines[#lines] .. "\n")
      end
    end
    return lines, table.concat(boards)
  end

  for name, case in pairs {
    letters = { 'symbols = ".ABC",', function() return string.char(64 + math.random(3)) end },
    integers = {
      "",
      function() return (math.random(200) == 1 and -12 or math.random(9)) .. " " end,
    },
  } do
    it("of " .. name .. " is read alike with any line ends", function()
      here:rule(case[1] .. 'header = { "rows", "cols" }, step = function() end')
      local lines, boards = random_cases(200, case[2])
      for _, ending in ipairs { "\n", "\r\n", "\r", "mixed" } do
        local text = table.concat(lines, "\n"):gsub(
          "\n",
          function() return ending ~= "mixed" and ending or math.random(9) == 1 and "\r\n" or "\n" end
        )
        assert.equal(boards, (here:output("moongrid run r.lua", text)))
      end
    end)
  end

  it("gives the line of a fault that lies deep in a board", function()
    local text = "2 2\nAA\nAA\n99 2\n" .. ("AB\n"):rep(70) .. "A?\n" .. ("AB\n"):rep(28)
    assert.equal("4\n", (here:fails(2, "moongrid run friends4", text, "line 75, column 2")))
  end)

  it("starts each with no counter, outcome, phase, layer, var or draw of the last", function()
    here:rule [[header = { "rows", "cols" }, counters = { "n" }, layers = { "marks" }, phases = 3,
      step = function(board, sim)
        sim.vars.seen = (sim.vars.seen or 0) + 1
        sim.layers.marks:add(sim.phase * math.random(1000) + sim.vars.seen)
        sim:count("n", sim.layers.marks:sum())
        if sim.phase == 2 then sim:stop(board:any() and "won" or nil) end
      end]]
    local command = "moongrid run r.lua --print n --print outcome"
    local first, second = here:output(command, "1 1\n1"), here:output(command, "1 1\n0")
    assert.equal(first .. second .. first, (here:output(command, "1 1\n1\n1 1\n0\n1 1\n1")))
  end)
end)
