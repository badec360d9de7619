local model = require "spec.support.model"
local moongrid = require "moongrid"

local function words(text)
  local list = {}
  for word in text:gmatch "%S+" do
    table.insert(list, word)
  end
  return list
end

-- Each is clockwise from up.
local SPELLINGS = {
  words "up up_right right down_right down down_left left up_left",
  words "north northeast east southeast south southwest west northwest",
  words "U UR R DR D DL L UL",
  words "N NE E SE S SW W NW",
}
local ARROWS = words "^ > v <"

local function step_at(eighths)
  local angle = eighths * math.pi / 4
  return math.floor(0.5 - math.cos(angle)), math.floor(0.5 + math.sin(angle))
end

local function each_name(visit)
  for _, names in ipairs(SPELLINGS) do
    for i, name in ipairs(names) do
      visit(name, i - 1)
    end
  end
  for i, name in ipairs(ARROWS) do
    visit(name, 2 * (i - 1))
  end
end

describe("a direction", function()
  it("has an offset, which shifts and shapes follow", function()
    local centre = moongrid.grid(3, 3):cell(2, 2)
    each_name(function(name, eighths)
      local down, right = step_at(eighths)
      local next_cell = centre:cell(2 + down, 2 + right)
      assert.same({ down, right }, { moongrid.offset(name) })
      assert.equal(next_cell, centre:shifted(name))
      assert.equal(next_cell, centre:neighbours(name))
      assert.equal(next_cell, centre:rays { name })
    end)
  end)

  it("serves for gravity unless it is a diagonal", function()
    each_name(function(name, eighths)
      local centre = moongrid.grid(3, 3):cell(2, 2)
      local expected = centre:shifted(name)
      local ok, problem = pcall(centre.gravity, centre, name)
      assert.equal(eighths % 2 == 0, ok)
      assert(ok and centre == expected or problem:find(name .. "' is a diagonal"))
    end)
  end)

  it("turns by quarters and eighths, and keeps its spelling", function()
    for _, names in ipairs(SPELLINGS) do
      for i, name in ipairs(names) do
        for eighths = -8, 8 do
          assert.equal(names[(i - 1 + eighths) % 8 + 1], moongrid.turn(name, eighths / 2))
        end
      end
    end
    assert.equal("v", moongrid.turn ">")
    assert.equal("<", moongrid.turn("^", -1))
    assert.equal("down_right", moongrid.turn(">", 0.5))
  end)

  it("can be what each value of a grid stands for", function()
    local legend = { [-1] = "<", [0] = "up", [2] = "E", [3] = "D" }
    local turned = { [-1] = 3, [0] = -1, [2] = 0, [3] = 2 }
    model.for_all(function(case)
      local board = case:cells(-2, 4)
      local function part(place)
        return model.map(
          board,
          function(value)
            return legend[value] and (select(place, moongrid.offset(legend[value]))) or 0
          end
        )
      end
      local rows, cols = moongrid.offset(case:grid(board), legend)
      case:expect(part(1), rows)
      case:expect(part(2), cols)
      case:expect(
        model.map(board, function(value) return turned[value] or value end),
        moongrid.turn(case:grid(board), -1, legend)
      )
    end, 1)
  end)

  it("can be what a number stands for", function()
    local legend = { "U", "D", "R", "L" }
    assert.same({ 1, 0 }, { moongrid.offset(2, legend) })
    assert.same({ 0, 0 }, { moongrid.offset(0, legend) })
    assert.same({ 4, 0 }, { moongrid.turn(2, 1, legend), moongrid.turn(0, 1, legend) })
  end)

  it("can turn by its own number of quarters in each cell", function()
    local quarters = moongrid.grid "0 1 -1 6 3 1"
    local turned = moongrid.turn(moongrid.grid "1 1 1 2 2 0", quarters, ARROWS)
    assert.equal("1 2 4 4 1 0", turned:to_text())
  end)

  it("is refused with the cause", function()
    local grid = moongrid.grid "1 2"
    for cause, mistake in pairs {
      ["did you mean 'up_left'"] = function() grid:neighbours "up-left" end,
      ["did you mean 'northeast'"] = function() grid:shift "north_east" end,
      ["nil is not a known direction"] = function() moongrid.offset() end,
      ["no further argument"] = function() moongrid.offset("up", 2) end,
      ["whole or half, got 0.25"] = function() moongrid.turn("up", 0.25) end,
      ["is 90; it must be from -4 to 4, so divide degrees"] = function() moongrid.turn("up", 90) end,
      ["did you mean 'R'"] = function() grid:push(grid:eq(1), "r") end,
      ["whole or half, got inf"] = function() moongrid.turn("up", math.huge) end,
      ["whole or half, got the string '1'"] = function() moongrid.turn("up", "1") end,
      ["the direction that each value stands for"] = function() moongrid.offset(grid) end,
      ["unknown direction 'x'"] = function() moongrid.offset(grid, { "x" }) end,
      ["no value stands for the direction 'S'"] = function() moongrid.turn(grid, 2, { "N" }) end,
    } do
      assert.error_matches(mistake, cause, 1, true)
    end
  end)
end)
