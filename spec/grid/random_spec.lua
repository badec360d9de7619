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

  it("picks by weight", function()
    seeded(function(case, flags, draw)
      local weights, wanted = case:cells(0, model.pick { 1, 9, (1 << 31) - 1 }), math.random(0, 9)
      local picked = case:mask(flags):pick(wanted, case:grid(weights))
      local left, total, expected = {}, 0, case:flags(0)
      model.each(weights, function(weight, r, c)
        if not flags[r][c] or weight == 0 then return end
        table.insert(left, { row = r, col = c, weight = weight })
        total = total + weight
      end)
      for _ = 1, math.min(wanted, #left) do
        local point, i = draw.below(total), 1
        while point >= left[i].weight do
          point, i = point - left[i].weight, i + 1
        end
        local cell = table.remove(left, i)
        expected[cell.row][cell.col], total = true, total - cell.weight
      end
      case:expect(expected, picked)
    end)
  end)

  it("refuses a negative weight, but only in the mask", function()
    local weights = moongrid.grid "-1 2"
    assert.error_matches(function() weights:pick(1, weights) end, "negative weight")
    assert.error_matches(function() weights:pick(1, { 1, 2 }) end, "a grid of weights")
    assert.equal(".#", weights:gt(0):pick(1, weights):to_text ".#")
  end)

  it("shuffles the cells of a mask, and a layer with them", function()
    seeded(function(case, flags, draw)
      local a, b, cells = case:cells(), case:cells(), {}
      local grid, layer = case:grid(a), case:grid(b)
      if math.random(3) == 1 then
        flags = case:flags(1)
        grid:shuffle { carry = layer }
      else
        grid:shuffle(case:mask(flags), { carry = layer })
      end
      model.each(flags, function(on, r, c) cells[#cells + 1] = on and { r, c } or nil end)
      for i = #cells, 2, -1 do
        local r, c = table.unpack(cells[i])
        local r2, c2 = table.unpack(cells[draw.below(i) + 1])
        a[r][c], a[r2][c2] = a[r2][c2], a[r][c]
        b[r][c], b[r2][c2] = b[r2][c2], b[r][c]
      end
      case:expect(a, grid)
      case:expect(b, layer)
    end)
  end)

  -- Pearson's statistic for 12,000 draws, against the chance of each outcome.
  local function misfit(chances, outcome)
    local draws, seen, sum = 12000, {}, 0
    moongrid.seed(1)
    for _ = 1, draws do
      local text = outcome()
      seen[text] = (seen[text] or 0) + 1
      assert(chances[text], text)
    end
    for text, chance in pairs(chances) do
      sum = sum + ((seen[text] or 0) - draws * chance) ^ 2 / (draws * chance)
    end
    return sum
  end

  -- A fair generator passes each bound 999 times in 1,000.
  it("shuffles into every order equally often", function()
    local chances = {}
    for number = 1234, 4321 do
      local text = tostring(number)
      if not text:find "[05-9]" and not text:find "(.).*%1" then chances[text] = 1 / 24 end
    end
    assert.is_true(49.7 > misfit(chances, function()
      local grid = moongrid.grid { { 1, 2, 3, 4 } }
      grid:shuffle()
      return grid:to_text "01234"
    end))
  end)

  it("picks in proportion to the weights that are left", function()
    local weights = moongrid.grid "1 2 0 3"
    local chances = { ["##.."] = 3 / 20, ["#..#"] = 4 / 15, [".#.#"] = 7 / 12 }
    local all = weights:ge(0)
    assert.is_true(13.8 > misfit(chances, function() return all:pick(2, weights):to_text ".#" end))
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
