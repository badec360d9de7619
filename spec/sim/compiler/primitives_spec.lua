-- Each primitive in a compiled hook, against the same in Lua. A binding that looks at cells without
-- telling the compiler would give one board's result for another.
local compiled = require "spec.support.compiled"
local model = require "spec.support.model"
local shell = require "spec.support.shell"

local core = debug.getregistry()["moongrid.require"] "core"

-- MOONGRID_ROUNDS multiplies the number of random cases.
local ROUNDS = tonumber(os.getenv "MOONGRID_ROUNDS") or 1
local SIZES = { { 3, 4 }, { 8, 8 }, { 5, 13 }, { 8, 16 }, { 3, 43 } }
local RANGES = { { 0, 0 }, { 0, 1 }, { 0, 2 }, { 0, 3 }, { -2, 2 }, { 1, 2 }, { 0, 300 } }

local CARRY = "{ carry = other }"
local SHAPES = { '"cross"', '"square", 2', '{ "up", { 1, -2 } }' }
local RAYS = { '"cross"', '"square", { reach = 2, stop_before = mask, stop_on = other:eq(2) }' }
local FLOODS = {
  "mask",
  'mask, "square"',
  'mask, "diamond", 2',
  "mask, { { 0, 1 }, { 1, 1 } }",
  'mask, { shape = "hex", exits = { up = other:eq(1), left = mask, down = other:ne(0) } }',
}
local VALUES = { "1", "-1", "other", "mask" }
local WITHIN = { "", "mask" }
local LOOKUPS =
  { "{ 5, -6 }", "{ [0] = 9, [2] = 1 }, 3", "{}, -1", "{ ('lookup'):rep(40):byte(1, -1) }" }

local function with_group_options(first)
  local lists = { '"square"', "{ wild = mask }", "{ link_right = mask, link_down = other:ne(0) }" }
  for i, options in ipairs(lists) do
    lists[i] = first .. (first == "" and "" or ", ") .. options
  end
  return { first, table.unpack(lists) }
end

-- The lists of arguments to try. `other` is a layer, and `mask` is made from another.
local ARGUMENTS = {
  rows = { "" },
  cols = { "" },
  size = { "" },
  contains = { "4, 4" },
  get = { "2, 3" },
  set = { "2, 3, 1", "3, 1, 0" },
  swap = { "1, 1, 3, 4", "2, 2, 2, 3, " .. CARRY },
  copy = { "" },
  assign = { "other", "mask", "other:transposed()" },
  wrap = { '"vertical"', "false" },
  wrapped = { '"horizontal"', "false" },
  first = { "" },
  cells = { "" },
  around = { '2, 2, "cross"', '1, 1, "square", 2' },
  to_table = { "" },
  eq = VALUES,
  ne = VALUES,
  lt = VALUES,
  le = VALUES,
  gt = VALUES,
  ge = VALUES,
  among = { "{ 1 }", "{ 2, -1, 0, 299 }", "{}" },
  fill = { "1", "mask, 1", "mask, other", "mask, -70000" },
  clear = WITHIN,
  add = { "2", "mask", "mask, -3", "mask, other", "mask, 2147483646" },
  choose = { "1, 2", "other, -1", "7, other", "other, mask" },
  count = WITHIN,
  any = { "" },
  all = { "" },
  sum = WITHIN,
  min = WITHIN,
  max = WITHIN,
  tally = WITHIN,
  bounds = { "" },
  neighbours = SHAPES,
  neighbors = SHAPES,
  neighbour_count = SHAPES,
  neighbor_count = SHAPES,
  neighbour_sum = SHAPES,
  neighbor_sum = SHAPES,
  neighbourhood_numbers = { "", table.unpack(SHAPES) },
  neighborhood_numbers = { "" },
  rays = RAYS,
  ray_length = { '2, 2, "right", { stop_before = mask }', "3, 1, " .. RAYS[2] },
  ray_lengths = RAYS,
  ray_count = RAYS,
  flood = FLOODS,
  distances = {
    "mask, { cost = other }",
    "mask, { cost = x }",
    "mask, { cost = { up = other, left = 7, down = mask }, exits = { right = other:ne(1) } }",
    table.unpack(FLOODS),
  },
  path_to = { "other:eq(2), mask", "other:eq(2), mask, { cost = other }" },
  shift = { '"left"', '"down", 2', "1, -2, " .. CARRY },
  shifted = { '"up"', "-1, 3" },
  shift_along = { "moongrid.ring(1, 1, 3, 3)", "moongrid.ring(1, 2, 2, 3), -2, " .. CARRY },
  shifted_along = { "moongrid.ring(1, 1, 3, 4), 3" },
  rotate = { "", "2, " .. CARRY, "-1, " .. CARRY, "{ block = 4, carry = other }" },
  rotated = { "", "2", "4", "3, { block = 2 }" },
  flip = { '"horizontal"', '"vertical", ' .. CARRY },
  flipped = { '"horizontal"', '"vertical"' },
  transpose = { "", CARRY },
  transposed = { "" },
  crop = { "2, 2, 2, 3", "1, 2, 3, 2, " .. CARRY },
  cropped = { "2, 1, 2, 4" },
  pad = { "1", "2, " .. CARRY, "1, { value = 1, carry = other }" },
  padded = { "1", "2, { value = -5 }" },
  tile = { "1, 2", "2, 3, " .. CARRY },
  tiled = { "3, 1" },
  paste = { "other:cropped(1, 1, 2, 2), 2, 3", 'moongrid.grid "1 0", 1, 1', "mask, 1, 1" },
  rect = { "2, 2, 3, 9" },
  cell = { "3, 2" },
  row = { "2" },
  col = { "4" },
  border = { "" },
  row_numbers = { "" },
  col_numbers = { "" },
  blocks = { "2", "1, 3" },
  runs = { "3", '2, "vertical"', '3, { "diagonal", "antidiagonal" }' },
  run_lengths = { '"horizontal"', '"diagonal"' },
  groups = { "" },
  group_at = with_group_options "2, 2",
  group_count = with_group_options "",
  group_sizes = with_group_options "",
  group_sums = with_group_options "other",
  in_groups = with_group_options "3",
  gravity = {
    '"down"',
    '"left", { fixed = mask, carry = other }',
    '"up", { holes = mask, limit = 1 }',
  },
  merge = { '"left"', '"down", { fixed = mask, carry = other }', '"right", { holes = mask }' },
  close_up = { '"left"', '"down", ' .. CARRY },
  slide = { '"down"', '"down", { fixed = mask, prefer = "right", limit = 2, carry = other }' },
  drop_groups = { '"down"', '"left", { by = other, shape = "square", fixed = mask, limit = 2 }' },
  push = {
    'mask, "down"',
    'x:cell(2, 2), "NE", { fixed = mask, limit = 1, carry = other }',
    'x:cell(2, 3), "left", { by = other, shape = { { 1, 1 } }, carry = other }',
    'x:cell(1, 1), "v", { link_right = mask, link_down = other:eq(1) }',
  },
  push_along = {
    'x:cell(2, 2), "^>>v<", { fixed = mask, link_right = other:eq(1) }',
    'x:cell(1, 2), { "SE", "up" }, { by = other, carry = other }',
  },
  scatter = {
    "other, -1",
    'mask, other, { combine = "sum", edge = "stay" }',
    '-7, other, { combine = "max", edge = "bounce", carry = other }',
  },
  fill_random = { "1", "3", "mask, { 0, 1 }", "mask, { 2, 4, -8 }, { 9, 1, 3 }" },
  sample = { "0.3", "1" },
  pick = { "1", "5", "2, other", "1, other - mask" },
  shuffle = { "", "mask", CARRY, "mask, " .. CARRY },
  to_text = { "" },
  to_rle = { "" },
  key = { "" },
  map = LOOKUPS,
  mapped = LOOKUPS,
  rewrite = {
    '{ "10", "01" }',
    '{ { "x0", "0x" }, { "11", "?0" } }, { classes = { x = { except = "0" } }, carry = other }',
    '{ "A.", ".A" }, { symbols = ".A", facing = "all", order = "random", within = mask, limit = 2 }',
  },
  find = { '"1 1"', '"A?\\n.A", ".AB"' },
}

local OPERATIONS = {
  "x + other",
  "3 - x",
  "x * other",
  "x // 2",
  "x // (other + 1)",
  "x % -3",
  "-x",
  "x == other",
  "x:ne(0) & mask",
  "x:ne(0) | mask",
  "x:ne(0) ~ mask",
  "~mask",
  "moongrid.min(x, other, 1)",
  "moongrid.max(2, x)",
  "moongrid.abs(x)",
  'x:shifted(moongrid.offset(moongrid.turn("^", x:count() % 8 / 2)))',
  'moongrid.turn(x, x:row_numbers(), { [0] = "N", "E", "S", "W" })',
  'moongrid.offset(x, { "up", "SE", [-1] = "<" })',
  'moongrid.turn(x, -1, { [0] = "N", "E", "S", "W" })',
  "moongrid.grid(2, 3, x:get(1, 1))",
  "moongrid.grid { { x:get(1, 1), 2 } }",
  'moongrid.mask "#.\\n.#"',
  "moongrid.kind(x)",
  "math.random(4)",
  "math.random(-3, -1)",
}

-- These go back to Lua, and must still be right.
local UNCOMPILED_OPERATIONS = {
  "tostring(x)",
  "x:mapped(function(value) return value % 3 + 1 end)",
  -- More masks than a recorded call can hold
  [[x:flood(mask, { shape = { "U", "D", "L", "R", "UL", "UR", "DL", "DR", "U", "D", "L", "R", "UL", "UR",
    "DL", "DR", "U", "D" }, exits = { U = ~mask, D = ~mask, L = ~mask, R = ~mask, UL = ~mask, UR = ~mask,
    DL = ~mask, DR = ~mask } })]],
}

-- Grids go to the layers, and all else into a checksum. The last draw shows the generator's state.
local KEEP = [[
local function keep(sim, ...)
  local sum, layer = 0, "first"
  local function add(value)
    if moongrid.kind(value) then sim.layers[layer]:assign(value); layer = "second"
    elseif type(value) == "function" then
      for a, b, c in value do add(a); add(b); add(c) end
    elseif type(value) == "table" then
      for key, part in pairs(value.size and { value.size } or value) do add(key); add(part) end
    else
      for _, byte in ipairs { tostring(value):byte(1, -1) } do sum = sum * 31 + byte end
    end
  end
  for i = 1, select("#", ...) do add((select(i, ...))) end
  sim:count("sum", sum); sim.layers.flags:fill_random(9)
end]]

local HOOKS = [[layers = { "other", "flags", "first", "second" }, counters = { "sum" },
  step = function(board, sim)
    local x, other, mask = %s, sim.layers.other, sim.layers.flags:ne(0)
    keep(sim, %s)
    if not rawequal(x, board) then board:assign(x) end
  end]]

local function random_case(size, wrap)
  local range = model.pick(RANGES)
  return {
    board = compiled.board(size, range[1], range[2]),
    other = compiled.board(size, 0, 2),
    flags = compiled.board(size, 0, 1),
    wrap = wrap,
    seed = math.random(1000),
  }
end

local function step_once(rule, case, compile)
  local sim = rule:sim(case.board, { seed = case.seed, compile = compile })
  sim.board:wrap(case.wrap)
  sim.layers.other:assign(case.other)
  sim.layers.flags:assign(case.flags)
  local ok, problem = pcall(sim.step, sim)
  local state = compiled.state(sim, { "other", "flags", "first", "second" }, { "sum" })
  return state .. "\n" .. (ok and "" or problem), ok
end

local CASES = {}
math.randomseed(1)
for _, size in ipairs(SIZES) do
  for i = 1, 6 * ROUNDS do
    table.insert(CASES, random_case(size, i % 2 == 0 and "none" or model.pick(model.WRAPS)))
  end
end

describe("a compiled hook gives the same as Lua", function()
  local here = shell.scratch(before_each, after_each)

  -- Each case comes twice, so that it is replayed even if it took a path of its own.
  local function compare(code, receiver)
    local rule, successes = compiled.rule(here, HOOKS:format(receiver, code), KEEP), 0
    for _, case in ipairs(CASES) do
      local expected, ok = step_once(rule, case, false)
      successes = successes + (ok and 1 or 0)
      for _ = 1, 2 do
        assert.equal(expected, (step_once(rule, case, true)), code .. " on " .. receiver)
      end
    end
    return compiled.calls(rule, "step"), successes
  end

  local function check(code, is_compiled)
    local replays, successes = compare(code, "board")
    assert.is_true(successes > 0, code .. " always fails")
    assert.equal(is_compiled, replays > 0, "whether " .. code .. " was replayed")
    compare(code, "board:eq(1)")
  end

  for name, primitive in pairs(core.primitives) do
    it("for " .. name, function()
      for _, arguments in ipairs(assert(ARGUMENTS[name], "add its arguments to this spec")) do
        check(("x:%s(%s)"):format(name, arguments), not primitive.is_never_compiled)
      end
    end)
  end

  it("for operators, and the functions that make grids and draw", function()
    for _, code in ipairs(OPERATIONS) do
      check(code, true)
    end
    for _, code in ipairs(UNCOMPILED_OPERATIONS) do
      check(code, false)
    end
  end)
end)
