-- Holds each column of the table of primitives to what the methods do, and to the type annotations.
local moongrid = require "moongrid"
local shell = require "spec.support.shell"

local core = debug.getregistry()["moongrid.require"] "core"

local function board() return moongrid.grid "1 1 0 2\n0 3 2 2\n1 0 0 5\n0 0 0 0" end

-- A value for each name of an argument. With these, every verb changes the board.
local function values()
  return {
    across = 2,
    amount = 3,
    axes = "vertical",
    axis = "horizontal",
    chance = 0.5,
    clockwise_quarters = 1,
    col = 2,
    cols = 2,
    count = 2,
    default = 9,
    direction = "down",
    directions = "cross",
    distance = 1,
    down = 2,
    edges = "both",
    far = 1,
    goals = board():eq(5),
    inside = 1,
    length = 2,
    lookup = { [1] = 7 },
    margin = 1,
    mask = board():ne(0),
    options = {},
    other_col = 1,
    other_row = 1,
    outside = 2,
    pairs = { { "10", "01" } },
    path = { { 1, 2 }, { 1, 3 }, { 1, 4 } },
    picture = "11",
    piece = moongrid.grid "8 9",
    pushers = board():cell(1, 4),
    radius = 1,
    route = "v<",
    row = 2,
    rows = 2,
    rule = "B3/S23",
    shape = "square",
    size = 2,
    source = moongrid.grid "4 5",
    symbols = "0123456789",
    value = 7,
    values = { 6, 7 },
    way = "right",
    weights = { 1, 2 },
    within = board():ne(0),
  }
end

-- A value for each argument that the table lists, and how many of them are not optional.
local function arguments_of(name)
  local by_name, list, required = values(), {}, 0
  if core.primitives[name].arguments:find "options%? radius" then
    by_name.options, by_name.weights = "cross", board() -- only a shape may have a radius
  end
  if name == "pick" then by_name.weights = board() end
  for argument, optional in core.primitives[name].arguments:gmatch "([%w_]+)(%??)" do
    table.insert(list, (assert(by_name[argument], "no value for the argument " .. argument)))
    if optional == "" then required = #list end
  end
  return list, required
end

local function is_same(a, b)
  local function edges(grid) return grid:cell(1, 1):neighbours "cross" end
  return a == b and edges(a) == edges(b)
end

-- The names of each method's arguments, as the annotations of moongrid.Grid have them.
local function annotated_arguments()
  local class = shell.read("src/module/types/moongrid.lua"):match "@class moongrid.Grid\n.-\n\n"
  local by_method = {}
  for method, list in class:gmatch "@field (%S+) fun(%b())" do
    local names = {}
    for argument in list:sub(2, -2):gsub("%b()", ""):gmatch ", ([%w_]+%??):" do
      table.insert(names, argument)
    end
    by_method[method] = table.concat(names, " ")
  end
  return by_method
end

local function sorted_keys(map)
  local keys = {}
  for key in next, map do
    table.insert(keys, key)
  end
  table.sort(keys)
  return keys
end

describe("the table of primitives", function()
  local names = sorted_keys(core.primitives)

  it("lists exactly the methods of a grid, each once", function()
    assert.same(sorted_keys(core.methods), names)
    local text = shell.read "src/script/bindings/primitive_table.h"
    assert.equal(#names, select(2, text:gsub("\n[%u_]+%(", "")))
  end)

  it("gives the arguments that the type annotations give", function()
    local listed = {}
    for name, primitive in pairs(core.primitives) do
      listed[name] = primitive.arguments
    end
    assert.same(annotated_arguments(), listed)
  end)

  it("calls a method a verb exactly when it changes its receiver", function()
    for _, name in ipairs(names) do
      local grid = board()
      local before = grid:copy()
      grid[name](grid, table.unpack((arguments_of(name))))
      assert.equal(core.primitives[name].kind, is_same(grid, before) and "query" or "verb", name)
    end
  end)

  it("calls a verb a mover exactly when it carries layers", function()
    for _, name in ipairs(names) do
      local primitive, given, layer = core.primitives[name], arguments_of(name), board()
      local takes_options = primitive.kind == "verb" and primitive.arguments:find "options%?$"
      if takes_options then
        given[#given] = { carry = layer }
        pcall(core.methods[name], board(), table.unpack(given))
      end
      assert.equal(primitive.moves_tiles or false, layer ~= board(), name)
    end
  end)

  it("lists no method that changes a grid among its arguments", function()
    for _, name in ipairs(names) do
      local grid, given = board(), arguments_of(name)
      grid[name](grid, table.unpack(given))
      for i, fresh in ipairs((arguments_of(name))) do
        assert(not moongrid.kind(fresh) or is_same(given[i], fresh), name)
      end
    end
  end)

  it("pairs a query with the verb that leaves what the query gives", function()
    local paired = 0
    for name, primitive in pairs(core.primitives) do
      if primitive.verb then
        assert.equal("query", primitive.kind, name)
        assert.equal("verb", core.primitives[primitive.verb].kind, name)
        local grid, given = board(), arguments_of(name)
        local result = grid[name](grid, table.unpack(given))
        grid[primitive.verb](grid, table.unpack(given))
        assert(is_same(result, grid), name)
        paired = paired + 1
      else
        assert(not name:find "ed$", name .. " is named like the query of a verb, and has none")
      end
    end
    assert.is_true(paired > 0)
  end)

  it(
    "lists every argument that a method in C takes, and marks those that it can do without",
    function()
      local text = shell.read "src/script/bindings/primitive_table.h"
      for name in text:gmatch '\nIN_C%("([%w_]+)"' do
        local method, given, required = core.methods[name], arguments_of(name)
        if required > 0 then
          assert(not pcall(method, board(), table.unpack(given, 1, required - 1)), name)
        end
        -- Where the mask is optional it is still the first argument, so the last ones remain.
        local first = core.primitives[name].arguments:find "^mask " and 2 or 1
        method(board(), table.unpack(given, first, first + required - 1))
        table.insert(given, 1)
        assert(not pcall(method, board(), table.unpack(given)), name .. " takes one more")
      end
    end
  )
end)
