local model = require "spec.support.model"
local moongrid = require "moongrid"

-- The generator, from its authors' description: SplitMix64 seeds xoshiro256**.
local function generator(seed)
  local s = {}
  for i = 1, 4 do
    seed = seed + 0x9E3779B97F4A7C15
    local z = (seed ~ seed >> 30) * 0xBF58476D1CE4E5B9
    z = (z ~ z >> 27) * 0x94D049BB133111EB
    s[i] = z ~ z >> 31
  end
  local function rotated(x, by) return x << by | x >> 64 - by end
  local draw = {}
  function draw.bits()
    local result, t = rotated(s[2] * 5, 7) * 9, s[2] << 17
    s[3], s[4] = s[3] ~ s[1], s[4] ~ s[2]
    s[2], s[1] = s[2] ~ s[3], s[1] ~ s[4]
    s[3], s[4] = s[3] ~ t, rotated(s[4], 45)
    return result
  end
  function draw.fraction() return (draw.bits() >> 11) / 2 ^ 53 end
  function draw.below(count)
    local width = math.ceil(math.log(count, 2))
    local value = count > 1 and draw.bits() >> 64 - width or 0
    return value < count and value or draw.below(count)
  end
  return draw
end

local function seeded(check)
  model.for_all(function(case)
    local seed, flags = math.random(0), case:flags()
    moongrid.seed(seed)
    check(case, flags, generator(seed))
  end, 1)
end

describe("chance", function()
  it("fills with equal chances", function()
    seeded(function(case, flags, draw)
      local a, count = case:cells(), math.random(6)
      local grid = case:grid(a)
      grid:fill_random(case:mask(flags), count)
      case:expect(
        model.map(a, function(v, r, c) return flags[r][c] and draw.below(count) + 1 or v end),
        grid
      )
    end)
  end)

  it("fills by weight", function()
    seeded(function(case, flags, draw)
      local a = case:cells()
      local grid = case:grid(a)
      grid:fill_random(case:mask(flags), { -4, 9, 70000 }, { 3, 0, 1 })
      case:expect(
        model.map(
          a,
          function(v, r, c) return flags[r][c] and (draw.fraction() < 0.75 and -4 or 70000) or v end
        ),
        grid
      )
    end)
  end)

  it("samples a mask", function()
    seeded(function(case, flags, draw)
      case:expect(
        model.map(flags, function(on) return on and draw.fraction() < 0.3 end),
        case:mask(flags):sample(0.3)
      )
    end)
  end)

  it("picks a number of cells", function()
    seeded(function(case, flags, draw)
      local wanted, left = math.random(0, 9), case:mask(flags):count()
      local picked, all = case:mask(flags):pick(wanted), wanted >= left
      local expected = model.map(flags, function(on)
        if all or not on or wanted == 0 then return on and all end
        local taken = draw.below(left) < wanted
        left, wanted = left - 1, wanted - (taken and 1 or 0)
        return taken
      end)
      case:expect(expected, picked)
    end)
  end)

  it("gives a rule's math.random the same generator", function()
    local draw = generator(7)
    local rule = moongrid.rule {
      step = function(_, sim)
        sim.vars.drawn = { math.random(), math.random(6), math.random(-2, 2) }
      end,
    }
    local _, sim = rule:run("0", { seed = 7, steps = 1 })
    assert.same({ draw.fraction(), draw.below(6) + 1, draw.below(5) - 2 }, sim.vars.drawn)
  end)
end)
