-- The families of rules beyond Life-like ones. spec/golly compares each with Golly.
require "moongrid.busted"
local model = require "spec.support.model"
local moongrid = require "moongrid"
local shell = require "spec.support.shell"

local life = moongrid.load "life"
local LIFE_MAP =
  "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"

local function after(steps, text, rule)
  return select(2, life:run(text, { steps = steps, params = { rule = rule } }))
end

local function soup(rows, cols)
  math.randomseed(rows)
  return moongrid.grid(model.make(rows, cols, function() return math.random(0, 1) end))
end

describe("a rule of life", function()
  local here = shell.scratch(before_each, after_each)

  for rule, same in pairs {
    [LIFE_MAP] = "B3/S23",
    [LIFE_MAP .. "==/4"] = "23/3/4",
    ["B3aceijknqry/S2-3"] = "B3/S23",
    ["2aceikn3/3/5"] = "23/3/5",
    ["1,3,3,3,4"] = "B3/S23",
    ["R1,C4,M0,S3..5,B2..2,NC"] = "345/2/4",
    ["R1,C0,M1,S1..2,B1..1,NN"] = "B1/S01V",
  } do
    it(rule .. " runs as " .. same, function()
      for _, bounds in ipairs { "", ":P20,13", ":T20,13" } do
        local text = soup(12, 16):to_rle()
        assert.equal(after(9, text, same .. bounds):text(), after(9, text, rule .. bounds):text())
      end
    end)
  end

  it("tells arrangements of neighbours apart", function()
    assert.equal("O", after(1, "obo!", "B2i/S"):text())
    assert.equal("O\n.\nO", after(1, "obo!", "B2c/S"):text())
    assert.equal("O\n.\nO", after(1, "obo!", "B2-i/S"):text())
  end)

  it("need not be the same in all directions, as a MAP", function()
    -- A cell takes the state of the one above it.
    assert.equal("..\nO.", after(1, "x = 2, y = 2\no!", "MAPAAD//w:P2"):text())
  end)

  for shape, has in pairs {
    NM = function() return true end,
    NN = function(down, across, range) return math.abs(down) + math.abs(across) <= range end,
    NC = function(down, across, range) return math.sqrt(down ^ 2 + across ^ 2) < range + 0.5 end,
  } do
    it("has the neighbourhood " .. shape .. ", also past the radius of a shape", function()
      for _, range in ipairs { 1, 2, 3, 12, 101 } do
        local expected = model.make(
          2 * range + 1,
          2 * range + 1,
          function(row, col) return has(row - range - 1, col - range - 1, range) and 1 or 0 end
        )
        local rule = ("R%d,C0,M1,S1..1,B1..1,%s"):format(range, shape)
        assert.equal(moongrid.grid(expected):to_text ".O", after(1, "o!", rule):text())
      end
    end)
  end

  it(
    "never meets the edge of an infinite universe, whatever its range",
    function() assert.equal(tostring(181 * 181), after(9, "o!", "10,1,441,1,441"):text "population") end
  )

  it("runs B0 literally", function()
    for _, rule in ipairs { "B0/S:T3", "B02a/S:T3", "MAPgAAAAA:T3", "1,0,0,1,1:T3" } do
      assert.equal("OOO\nOOO\nOOO", after(1, "b!", rule):text(), rule)
      assert.equal("...\n...\n...", after(2, "b!", rule):text(), rule)
    end
  end)

  it("is named as Golly names it", function()
    for spelling, name in pairs {
      ["b2cekin_s12"] = "B2-a/S12",
      ["B3/2a34"] = "B3/S2a34",
      ["2a34/3"] = "B3/S2a34",
      ["S2A34B3"] = "B3/S2a34",
      ["B4-qjrtwz"] = "B4aceikny/S",
      ["B2-aceikn3/S"] = "B3/S",
      ["B2c/S12"] = "B2c/S12",
      ["b3s23c4"] = "B3/S23c4",
      ["B2S345C4"] = "345/2/4",
      ["B2-a/S12/C4"] = "12/2-a/4",
      ["B2-a/S12/4"] = "12/2-a/4",
      ["g4b2-as12"] = "12/2-a/4",
      ["mapARYXfh=="] = "MAPARYXfh",
      ["5,34,45,34,58:t3"] = "R5,C0,M1,S34..58,B34..45,NM:T10,10",
      ["r2, c2, m0, s1..2, b3..4, nc"] = "R2,C0,M0,S1..2,B3..4,NC",
    } do
      assert.equal(name, after(0, "o!", spelling):text("rle"):match "rule = (%S+)", spelling)
    end
  end)

  for _, rule in ipairs { "B2-a/S12", "MAPARYXfh/3", "R2,C0,M1,S6..11,B7..9,NC" } do
    it(rule .. " is saved and restored", function()
      local sim = life:sim(soup(9, 9):to_rle(rule))
      sim:step(2)
      local restored = life:restore(sim:save())
      sim:step(5)
      restored:step(5)
      assert.equal(sim:text(), restored:text())
    end)
  end

  for rule, cause in pairs {
    ["B1a/S"] = "has 1a, which is no arrangement",
    ["B2a9/S"] = "counts 9 neighbours",
    ["B2a-i/S"] = "is not a non-totalistic rule",
    ["B2a/B3"] = "is not a non-totalistic rule",
    ["B2a/S1H"] = "only with all 8 neighbours",
    ["2a/3/999"] = "from 2 to 256 states",
    ["B02a/S"] = "infinite universe",
    ["MAPARYXf"] = "86, 22 or 6 characters",
    ["MAPgAAAAA"] = "infinite universe",
    ["R501,C0,M1,S1..2,B1..2,NM"] = "range from 1 to 500",
    ["R2,C0,M0,S1..25,B3..4,NM"] = "counts 25 neighbours where there are 24",
    ["R2,C0,M0,S3..2,B3..4,NM"] = "runs backwards",
    ["R2,C0,M0,S1..2,B0..4,NM"] = "infinite universe",
    ["R2,C99999999999999999999,M0,S1..2,B3..4,NM"] = "from 2 to 256 states",
    ["R2,C2,S6-9,B7-8"] = "is not a Larger than Life rule like",
    ["W22"] = "Wolfram rule",
    ["LifeHistory"] = "'LifeHistory' is a named rule table",
    ["Codd2"] = "'Codd2' is a named rule table",
    ["Langtons-Loops:T9"] = "named rule table",
  } do
    it(
      rule .. " is refused",
      function() here:fails(2, "moongrid run life --steps 1 --set rule=" .. rule, "o!", cause) end
    )
  end
end)
