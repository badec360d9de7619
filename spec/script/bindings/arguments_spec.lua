-- An argument means the same in every primitive that takes it.
local moongrid = require "moongrid"

local function new_board() return moongrid.grid "0 0 0 0\n0 0 2 0\n0 1 2 0\n0 0 0 0" end

local function error_of(f, ...)
  local succeeded, message = pcall(f, ...)
  assert.is_false(succeeded)
  return message
end

-- Each gives what it made of the board and a direction.
local USES = {
  shift = function(b, d) return b:shifted(d) end,
  push = function(b, d) return b:push(b:eq(1), d) and b end,
  push_along = function(b, d) return b:push_along(b:eq(1), { d, d }) > 0 and b end,
  gravity = function(b, d) return b:gravity(d) or b end,
  facing = function(b, d) return b:rewrite({ "20", "02" }, { facing = d }) > 0 and b end,
  facings = function(b, d) return b:rewrite({ "20", "02" }, { facing = { d } }) > 0 and b end,
  shape = function(b, d) return b:neighbour_sum(d) end,
  shape_list = function(b, d) return b:neighbour_sum { d } end,
  rays = function(b, d) return b:eq(1):rays(d) end,
  ray_length = function(b, d) return b:ray_length(3, 2, d) end,
  exits = function(b, d) return b:eq(1):distances { exits = { [d] = b:eq(2) } } end,
  cost = function(b, d) return b:eq(1):distances { cost = { [d] = 7 } } end,
  legend = function(b, d) return (moongrid.offset(b, { d })) end,
  turn = function(b, d) return b:shifted(moongrid.turn(d)) end,
}

describe("a direction", function()
  for name, use in pairs(USES) do
    it("may have any spelling in " .. name, function()
      local expected = use(new_board(), "up")
      assert(expected and expected ~= use(new_board(), "down"))
      for _, up in ipairs { "north", "U", "N", "^", { -1, 0 }, { row = -1, col = 0 } } do
        assert(expected == use(new_board(), up))
      end
    end)
  end

  it(
    "is still a pair after a turn",
    function()
      assert.same(
        { { 0, 1 }, { -1, -1 } },
        { moongrid.turn { -1, 0 }, moongrid.turn({ -1, 0 }, -0.5) }
      )
    end
  )

  it("may be a longer offset in a shift or a shape, but not in a push", function()
    local b = new_board()
    assert(b:shifted { -2, 1 } == b:shifted(-2, 1) and b:shifted({ -1, 0 }, 2) == b:shifted(-2, 0))
    assert(b:neighbour_sum { -2, 1 } == b:neighbour_sum { { -2, 1 } })
    assert.matches("the distance", error_of(b.shifted, b, { 0, 2 }, 1 << 30))
    assert.matches("{ 0, 2 } is no direction", error_of(b.push, b, b:eq(1), { 0, 2 }))
    assert.matches("'down_right' is a diagonal", error_of(b.gravity, b, { 1, 1 }))
    assert.matches("moongrid.offset", error_of(b.scatter, b, { 1, 1 }))
  end)
end)

describe("a limit", function()
  it("of 0 moves nothing in a fall", function()
    for _, verb in ipairs { "gravity", "slide", "drop_groups" } do
      local held, free = moongrid.grid "1 0\n1 0\n0 0\n2 0", moongrid.grid "1 0\n1 0\n0 0\n2 0"
      held[verb](held, "down", { limit = 0 })
      free[verb](free, "down", { limit = math.maxinteger })
      assert.equal("1 0\n1 0\n0 0\n2 0", held:to_text())
      assert(held ~= free)
    end
  end)

  it("may be any size, but not negative", function()
    local b = new_board()
    assert.is_true(b:push(b:eq(1), "right", { limit = math.maxinteger }))
    assert.matches("limit", error_of(b.push, b, b:eq(1), "left", { limit = -1 }))
    assert.matches("limit", error_of(b.gravity, b, "left", { limit = -1 }))
  end)
end)

describe("a search of an open board", function()
  local b = new_board()
  local seed, goal, all = b:eq(1), b:cell(1, 4), b:ge(0)

  it("needs no mask", function()
    assert(seed:distances() == seed:distances(all))
    assert(seed:distances(nil, "square") == seed:distances(all, "square"))
    assert(seed:distances(nil, { cost = b }) == seed:distances(all, { cost = b }))
    assert(seed:distances { cost = b } == seed:distances(all, { cost = b }))
    assert.same(seed:path_to(goal, all), (seed:path_to(goal)))
    assert.equal(0, (select(2, seed:path_to(goal, { cost = b }))))
  end)

  it(
    "names a negative cost",
    function()
      assert.matches("row 2, column 3 is %-2", error_of(seed.distances, seed, { cost = -b }))
    end
  )

  it("is not a flood", function() assert.matches("a mask", error_of(seed.flood, seed)) end)
end)

it("no verb carries its own grid, or a layer twice", function()
  local b, layer = new_board(), new_board()
  for _, carry in ipairs { b, { layer, layer } } do
    local options = { carry = carry }
    for verb, arguments in pairs {
      push = { b:eq(1), "up", options },
      push_along = { b:eq(1), "^", options },
      scatter = { 1, 0, options },
      rewrite = { { "1", "2" }, options },
      shuffle = { options },
      tile = { 2, 2, options },
    } do
      assert.matches("cannot carry itself", error_of(b[verb], b, table.unpack(arguments)))
    end
  end
  assert(b == new_board() and layer == b)
end)

it("a misplaced argument is told where it goes", function()
  local b = new_board()
  for advice, mistake in pairs {
    ['grid:rewrite { "10", "01" }'] = function() b:rewrite("10", "01") end,
    ["(..., { facing = ... })"] = function() b:rewrite { { "10", "01" }, facing = "left" } end,
    ["(..., { reach = ... })"] = function() b:eq(1):rays { "cross", reach = 1 } end,
    ["for 'stop_on'"] = function() b:eq(1):ray_lengths("up", { stop_on = b }) end,
  } do
    assert.error_matches(mistake, advice, 1, true)
  end
end)
