-- Calls every method with arguments of every wrong kind. Under the sanitizers, this is what shows
-- a missing check; elsewhere it shows a crash, a grid left broken, or an error without a place.
local model = require "spec.support.model"
local moongrid = require "moongrid"
local shell = require "spec.support.shell"

local OPTIONS = {
  "carry",
  "fixed",
  "holes",
  "limit",
  "reach",
  "stop_on",
  "wild",
  "shape",
  "by",
  "prefer",
  "radius",
  "link_down",
}
local PLAIN = {
  0,
  1,
  1,
  2,
  2,
  3,
  -1,
  64,
  0.5,
  0 / 0,
  1 << 31,
  -1 << 31,
  (1 << 31) - 1,
  math.maxinteger,
  math.mininteger,
  true,
  false,
  "",
  "down",
  "left",
  "square",
  "square:2",
  "hex:x",
  "vertical",
  "diagonal",
  "both",
  ".#",
  "1?",
  math.abs,
  io.stdout,
}

local function argument(depth)
  local kind = math.random(depth < 2 and 9 or 6)
  if kind <= 4 then return model.pick(PLAIN) end
  if kind == 5 then
    return moongrid.grid(model.pick { 3, 3, 1 }, 4, model.pick { 0, 1, -7, (1 << 31) - 1 })
  end
  if kind == 6 then return moongrid.mask(3, 4):border():wrapped(math.random(2) == 1) end
  if kind == 7 then return { [model.pick(OPTIONS)] = argument(depth + 1) } end
  return { argument(depth + 1), kind == 8 and argument(depth + 1) or nil }
end

describe("misuse", function()
  local fields = shell.read("src/module/types/moongrid.lua"):match "@class moongrid.Grid\n(.-)\n\n"

  it("of any method is an error with a place, and leaves the grid as it was", function()
    math.randomseed(1)
    for name in fields:gmatch "@field ([%w_]+)" do
      for _ = 1, 1000 do
        local before = math.random(3) == 1 and moongrid.mask "#..#\n.##.\n...#"
          or moongrid.grid "1 1 0 2\n0 -3 2 2\n1 0 0 5"
        local grid, arguments = before:copy(), {}
        for i = 1, math.random(0, 4) do
          arguments[i] = argument(0)
        end
        local ok, problem = pcall(function() return (grid[name](grid, table.unpack(arguments))) end)
        assert(ok or grid == before, name .. " failed, and changed its grid")
        assert(ok or problem:find "^[^:]*misuse_spec.lua:%d+: ", problem)
        assert(moongrid.grid((grid + 0):to_table()) == grid, name .. " broke its grid")
      end
    end
  end)
end)
