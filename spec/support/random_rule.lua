-- Writes rules at random, from most of the API and from every kind of state. Values stay below 4, so
-- that nothing overflows and many rules fall into cycles.
local grammar = require "spec.support.grammar"
local pick = require("spec.support.model").pick

-- A name in angle brackets is replaced by one of its choices. Past some depth, by one of the first two.
local GRAMMAR = {
  n = { "1", "2", "3", "0" },
  direction = { '"up"', '"down"', '"left"', '"right"' },
  shape = { '"cross"', '"square"', '"hex"', '"diamond:2"', "{ { 0, 1 }, { -2, 70 } }" },
  layer = { "board", "sim.layers.marks", "board" },
  grid = {
    "board",
    "sim.layers.marks",
    "(<grid> + <grid>)",
    "(<grid> - <grid>)",
    "(<grid> * <n> // 2)",
    "<mask>:neighbour_count(<shape>)",
    "<grid>:neighbour_sum(<shape>)",
    "<grid>:shifted(<direction>)",
    "<mask>:choose(<grid>, <n>)",
    "moongrid.max(<grid>, <grid>)",
    "<grid>:mapped { 2, 3, 1 }",
    '<grid>:flipped "vertical"',
    "<grid>:group_sizes()",
    "<mask>:neighbourhood_numbers():mapped({ [16] = 1, [170] = 2, [511] = 3 }, 0)",
    "<mask>:ray_lengths(<direction>, { stop_before = <mask> })",
    "<grid>:tiled(2, 2):rotated({ block = 2 }):cropped(1, 1, board:size())",
    "<grid>:padded(1, { value = <n> }):cropped(1, 2, board:size())",
    "<mask>:distances(<mask>)",
    "<mask>:distances(<mask>, { cost = <grid> % 4, exits = { left = <mask> } })",
    "board:row_numbers()",
  },
  mask = {
    "board:eq(<n>)",
    "board:gt(<n>)",
    "<grid>:lt(<grid>)",
    "<grid>:among { <n>, <n> }",
    "(~<mask>)",
    "(<mask> & <mask>)",
    "(<mask> | <mask>)",
    "(<mask> ~ <mask>)",
    "<mask>:neighbours(<shape>)",
    "<grid>:blocks(2)",
    "<grid>:runs(3)",
    "<grid>:in_groups(3)",
    "<mask>:flood(<mask>)",
    '<mask>:rays("cross", { stop_on = <mask> })',
    "board:border()",
    "(sim.vars.last or board:eq(1))",
    '(board:ne(0):neighbour_count "square":among { 2, 3 })',
  },
  condition = {
    "sim.phase == 1",
    "<mask>:any()",
    "<mask>:count() % 2 == 0",
    "sim.vars.n == <n>",
    "hidden == <n>",
    "sim.phase == 2",
    "box.n == <n>",
    "<rare>",
  },
  rare = {
    "sim.tick == 150",
    "sim.steps % 50 == 1",
    "slow() == 130",
    "sim.counters.total % 7 == 0",
    "math.random(40) == 1",
  },
  statement = {
    "<layer>:fill(<mask>, <n>)",
    "<layer>:clear(<mask>)",
    "<layer>:assign(<grid> % 4)",
    "<layer>:add(<mask>, 1)",
    "board:assign(<mask>)",
    "<layer>:shift(<direction>)",
    "board:gravity(<direction>, { fixed = <mask>, carry = sim.layers })",
    "board:gravity(<direction>)",
    "board:rewrite({ { '120', '012' }, { '10', '02' } }, { facing = <direction>, carry = sim.layers })",
    "board:slide(<direction>, { limit = 2 })",
    "board:merge(<direction>)",
    "board:push(<mask>, moongrid.turn(<direction>, 0.5), { by = board, carry = sim.layers.marks })",
    'board:scatter(<mask>, -1, { combine = "max", edge = "bounce", carry = sim.layers.marks })',
    "<layer>:set(1, 1, <n>)",
    'sim:count("total", <mask>:count())',
    "sim.vars.n = (sim.vars.n + 1) % 3",
    "sim.vars.last = <mask>",
    "if <condition> then <statement> end",
    "if <condition> then <statement> else <statement> end",
    'if <rare> then sim:count("total", 1000) end',
    'sim:count("total", sim.counters.total == 140 and 1000 or 1)',
    "hidden = (hidden + 1) % 4",
    "box.n = <mask>:count() % 4",
    "if kept then board:fill(kept, <n>) end; kept = <mask>",
  },
}

local function expand(text) return grammar.expand(GRAMMAR, text, 2) end

local TEMPLATE = [[
local moongrid = require "moongrid"
local hidden, box, kept, calls = 0, { n = 0 }, nil, 0
local function slow() calls = calls + 1; return calls end
return moongrid.rule {
  phases = %d, wrap = "%s", layers = { "marks" }, counters = { "total" }, vars = { n = 0 },
  step = function(board, sim)
    %s
    board:assign(board %% 4); sim.layers.marks:assign(sim.layers.marks %% 4)
  end,
  answer = function(board, sim)
    return { board, sim.layers.marks, sim.counters.total, sim.steps, sim.last_change, sim.vars.n }
  end,
}
]]

return function()
  local lines = {}
  for i = 1, math.random(2, 6) do
    lines[i] = expand("<statement>;")
  end
  local wrap = pick { "none", "none", "horizontal", "both" }
  return TEMPLATE:format(math.random(3), wrap, table.concat(lines, "\n    "))
end
