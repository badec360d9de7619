-- `make golly` installs bgolly and runs these. Without it they fail.
require "moongrid.busted"
local model = require "spec.support.model"
local moongrid = require "moongrid"
local shell = require "spec.support.shell"

local life = moongrid.load "life"

describe("life agrees with bgolly", function()
  local here = shell.scratch(before_each, after_each)

  local function live_cells(text)
    local board = select(2, life:run(text, { steps = 0 })).board
    return board:any() and board:cropped(board:bounds()) or moongrid.grid(1, 1)
  end

  for _, rule in ipairs {
    "B3/S23",
    "B36/S23",
    "B2/S",
    "B2/S34H",
    "B13/S012V",
    "345/2/4",
    "/2/3",
    "23/34/30",
  } do
    for _, bounds in ipairs { "", ":P23,14", ":T23,14", ":T9,70" } do
      it("on " .. rule .. bounds, function()
        math.randomseed(#rule + #bounds)
        local soup = moongrid.grid(model.make(11, 8, function() return math.random(0, 1) end))
        here:write("in.rle", soup:to_rle(rule .. bounds) .. "\n")
        local algorithm = rule:find "^B" and "QuickLife" or "Generations"
        here:output(("bgolly -q -q -a %s -m 40 -o golly.rle in.rle"):format(algorithm))
        here:output "moongrid run life in.rle --steps 40 -o ours.rle"
        assert.board(live_cells(here:read "golly.rle"), live_cells(here:read "ours.rle"))
      end)
    end
  end
end)
