-- `make golly` installs bgolly and runs these. Without it they fail.
require "moongrid.busted"
local bgolly = require "spec.golly.bgolly"
local model = require "spec.support.model"
local moongrid = require "moongrid"
local shell = require "spec.support.shell"

local BASE_64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

local function soup(rows, cols)
  return moongrid.grid(model.make(rows, cols, function() return math.random(0, 1) end))
end

-- The first digit is under 32, so there is no B0.
local function random_map(length)
  math.randomseed(length)
  local function digit(most)
    local index = math.random(most)
    return BASE_64:sub(index, index)
  end
  return "MAP"
    .. digit(32)
    .. ("?"):rep(length - 2):gsub(".", function() return digit(63) end)
    .. "A"
end

describe("life agrees with bgolly", function()
  local here = shell.scratch(before_each, after_each)

  local function compare(path, algorithm, steps)
    local theirs = bgolly.run(here, path, algorithm, steps, "golly.rle")
    local ours = here:output(("moongrid run life %s --steps %d --print rle"):format(path, steps))
    assert.equal(theirs:match "rule = (%S+)", ours:match "rule = (%S+)")
    assert.board(bgolly.live_cells(theirs), bgolly.live_cells(ours))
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
    "B2-a/S12",
    "B2c3/S2c3",
    "B2ek3-qy4w/S1c2-in35ae",
    "12-k3/2-a3i/4",
    random_map(86),
    random_map(22),
    random_map(6),
    random_map(86) .. "/3",
    random_map(22) .. "/2",
    random_map(6) .. "/5",
    "R2,C0,M1,S6..11,B7..9,NM",
    "R3,C4,M0,S4..12,B6..9,NN",
    "R4,C0,M1,S12..30,B14..22,NC",
    "R7,C3,M0,S10..60,B20..40,NC",
  } do
    for _, bounds in ipairs { "", ":P23,14", ":T23,14", ":T9,70" } do
      it("on " .. rule .. bounds, function()
        math.randomseed(#rule + #bounds)
        here:write("in.rle", soup(11, 8):to_rle(rule .. bounds) .. "\n")
        compare("in.rle", bgolly.algorithm_for(rule), 40)
      end)
    end
  end

  local LETTERS = { "ce", "cekain", "cekainyqjr", "cekainyqjrtwz", "cekainyqjr", "cekain", "ce" }
  for count, letters in ipairs(LETTERS) do
    it("on each of Hensel's letters for " .. count .. " neighbours", function()
      math.randomseed(count)
      local cells = soup(80, 80)
      for letter in letters:gmatch "." do
        local part = count .. letter
        here:write("in.rle", cells:to_rle(("B%s/S%d-%s"):format(part, count, letter)) .. "\n")
        compare("in.rle", "QuickLife", 1)
      end
    end)
  end

  -- On a bounded plane, a pattern in another place meets the edge at another step.
  for rule, algorithm in pairs {
    ["B34/S34"] = "HashLife",
    ["B34/S34:P21,14"] = "HashLife",
    ["345/2/4"] = "Generations",
    ["345/2/4:P14,21"] = "Generations",
    ["23/2/200:P20,20"] = "Generations",
  } do
    it("on a macrocell file that it writes for " .. rule, function()
      math.randomseed(#rule)
      here:write("in.rle", soup(11, 8):to_rle(rule) .. "\n")
      bgolly.run(here, "in.rle", algorithm, 3, "in.mc.gz")
      compare("in.mc.gz", algorithm, 40)
    end)
  end

  for name, text in pairs {
    ["Life 1.05"] = "#Life 1.05\n#R B34/S34:P15,12\n#P -6 -2\n.**\n**\n.*\n#P 1 1\n***\n*.*\n",
    ["Life 1.06"] = "#Life 1.06\n#R B34/S34:P15,12\n-5 3\n-4 3\n-6 4\n-5 4\n-5 5\n-4 2\n",
    ["MCell"] = "#MCell 4.00\n#RULE 34/34\n#BOARD 15x12\n#WRAP 0\n#L $3.AA$2.AA$3.A.A\n",
  } do
    it("on where " .. name .. " puts a pattern in its bounds", function()
      here:write("in.txt", text)
      compare("in.txt", "QuickLife", 40)
    end)
  end
end)
