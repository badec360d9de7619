-- Writes rules at random whose steps change a large board in a few places, so that the tracking of
-- changes has something to skip. Some also use a primitive that is not tracked.
local grammar = require "spec.support.grammar"
local pick = require("spec.support.model").pick

local GRAMMAR = {
  n = { "1", "2", "3" },
  direction = { '"up"', '"down"', '"left"', '"right"' },
  shape = { '"cross"', '"square"', '"hex"', '"diamond:2"' },
  layer = { "board", "sim.layers.marks", "board" },
  cell = { "somewhere(board)" },
  grid = {
    "board",
    "sim.layers.marks",
    "(<grid> + <grid>)",
    "(<grid> - <grid>)",
    "<mask>:neighbour_count(<shape>)",
    "<grid>:shifted(<direction>)",
    "<mask>:choose(<grid>, 0)",
    "moongrid.max(<grid>, <grid>)",
    "<grid>:mapped { 2, 3, 1 }",
    "<mask>:neighbourhood_numbers():mapped({ [16] = 1, [1] = 2, [48] = 3 }, 0)",
  },
  mask = {
    "board:eq(<n>)",
    "sim.layers.marks:eq(<n>)",
    "<grid>:gt(<grid>)",
    "(<mask> & ~<mask>)",
    "(<mask> ~ <mask>)",
    "(<mask> & walls(board))",
    "<mask>:neighbours(<shape>)",
    "<grid>:runs(2)",
    "board:cell(<cell>)",
    '(board:ne(0):neighbour_count "square":among { 2, 3 })',
  },
  statement = {
    "do local row, col = <cell>; <layer>:set(row, col, <n> - 1) end",
    "<layer>:clear(<mask>)",
    "<layer>:fill(<mask>, <n>)",
    "<layer>:assign(<grid> % 4)",
    "<layer>:shift(<direction>)",
    "board:rewrite({ { '120', '012' }, { '10', '01' } }, { facing = <direction>, carry = sim.layers })",
    "board:push(board:cell(<cell>), <direction>, { carry = sim.layers.marks })",
    'board:scatter(<mask>, 1, { combine = "max" })',
    "board:gravity(<direction>)",
    "do local row, col = <cell>; board:swap(row, col, <cell>) end",
    "see(sim, <mask>:count(), <grid>:sum(<mask>), <grid>:count())",
    "see(sim, <grid>:bounds())",
    "see(sim, <mask>:first())",
    "if <mask>:any() then <statement> end",
    "if kept then board:fill(kept, <n>) end; kept = <mask>",
    "if math.random(9) == 1 then <statement> end",
  },
}

local TEMPLATE = [[
local moongrid = require "moongrid"
local kept
local function walls(board) return ((board:row_numbers() + board:col_numbers()) %% 3):eq(0) end
local function near(side, unit) return (math.random(0, 2) * unit * 5 + math.random(-3, 3)) %% side + 1 end
local function somewhere(board) return near(board:rows(), 16), near(board:cols(), 64) end
local function see(sim, ...)
  for i, number in ipairs { ... } do sim:count("seen", (math.tointeger(number) or 1) * i * (sim.tick + 1)) end
end
return moongrid.rule {
  wrap = "%s", layers = { "marks" }, counters = { "seen" }, params = { rows = 1, cols = 1 },
  setup = function(board, sim)
    board:assign(moongrid.grid(sim.params.rows, sim.params.cols))
    sim.layers.marks:assign(board)
    for _ = 1, 40 do
      local row, col = somewhere(board)
      board:set(row, col, math.random(3))
    end
  end,
  step = function(board, sim)
    %s
  end,
  answer = function(board, sim)
    return { board:to_rle(), sim.layers.marks:to_rle(), sim.counters.seen, sim.last_change }
  end,
}
]]

return function()
  local lines = {}
  for i = 1, math.random(2, 5) do
    lines[i] = grammar.expand(GRAMMAR, "<statement>;", 1)
  end
  return TEMPLATE:format(
    pick { "none", "none", "horizontal", "both" },
    table.concat(lines, "\n    ")
  )
end
