-- Writes rules at random whose hooks can mostly be compiled. They branch on all that a hook can see,
-- and now and then do something that needs Lua, or fail.
local grammar = require "spec.support.grammar"
local pick = require("spec.support.model").pick

-- A name in angle brackets is replaced by one of its choices. Past some depth, by one of the first two.
local GRAMMAR = {
  n = { "1", "2", "3", "0", "sim.params.n" },
  direction = { '"up"', '"down"', '"left"', '"right"' },
  shape = { '"cross"', '"square"', '"hex"', "OFFSETS" },
  layer = { "board", "sim.layers.marks", "board", "sim.board" },
  grid = {
    "board",
    "sim.layers.marks",
    "(<grid> + <grid>)",
    "(<grid> - <n>)",
    "<mask>:neighbour_count(<shape>)",
    "<grid>:shifted(<direction>)",
    "<mask>:choose(<grid>, <n>)",
    "moongrid.max(<grid>, <grid>)",
    "<grid>:mapped { 2, 3, 1 }",
    "<grid>:group_sizes()",
    "<mask>:distances(<mask>, { cost = { up = <mask> }, exits = { left = <mask> } })",
    "<grid>:copy()",
    "moongrid.grid(board:size())",
  },
  mask = {
    "board:eq(<n>)",
    "board:gt(<n>)",
    "<grid>:lt(<grid>)",
    "(~<mask>)",
    "(<mask> & <mask>)",
    "(<mask> ~ <mask>)",
    "<mask>:neighbours(<shape>)",
    "<grid>:blocks(2)",
    "<grid>:runs(3)",
    "<grid>:in_groups(3)",
    "<mask>:flood(<mask>)",
    "<mask>:pick(2)",
    "<mask>:pick(2, board:col_numbers())",
    "<mask>:sample(0.5)",
    "board:border()",
  },
  condition = {
    "<mask>:any()",
    "<mask>:all()",
    "sim.phase == 1",
    "(<mask> & board:row(1)):count() % 2 == 0",
    "board:get(1, 1) == <n>",
    "board == <grid>",
    "board:rows() > 4",
    "board:ray_length(1, 1, <direction>, { stop_on = <mask> }) == 2",
    "<grid>:max() == 3",
    "sim.params.flag",
    "math.random(3) == 1",
    "sim.counters.few > 1",
    "sim.turns == 2",
    "sim.stopped",
    "hidden == 1",
    "box.n == 1",
    "<rare>",
  },
  rare = {
    "(board:get(1, 1) == 3 and board:get(board:size()) == 2)",
    "sim.tick == 5",
    "sim.last_change == 3",
    "sim.counters.few == 3",
    "math.random(12) == 1",
  },
  statement = {
    "<layer>:fill(<mask>, <n>)",
    "<layer>:clear(<mask>)",
    "<layer>:assign(<grid> % 4)",
    "<layer>:add(<mask>, 1)",
    "<layer>:shift(<direction>)",
    "<layer>:fill_random(<mask>, 3)",
    "board:shuffle(<mask>, { carry = sim.layers.marks })",
    "<layer>:set(1, 1, math.random(0, 3))",
    "<layer>:paste(STAMP, 1, 1)",
    "board:gravity(<direction>, { fixed = <mask>, carry = sim.layers.marks })",
    "board:rewrite({ '120', '012' }, { facing = <direction>, carry = sim.layers.marks })",
    "board:rewrite({ '10', '01' }, { facing = 'all', order = 'random', within = <mask> })",
    "board:merge(<direction>)",
    "board:push(<mask>, moongrid.turn(<direction>, 0.5), { by = board, carry = sim.layers.marks })",
    'board:scatter(<mask>, -1, { combine = "max", edge = "bounce", carry = sim.layers.marks })',
    "do local kept = board:copy(); <statement>; <layer>:fill(kept:ne(board), <n>) end",
    'sim:count("total", (<mask> & board:col(1)):count())',
    'sim:count("total", -<n>)',
    'if sim.counters.few < 4 then sim:count "few" end',
    "if <condition> then <statement> end",
    "if <condition> then <statement> else <statement> end",
    "if <condition> then <statement> else <statement> end",
    "for _ = 1, 2 do <statement> end",
    "if <rare> then <event> end",
    "if <rare> then <event> end",
    "if <condition> and <condition> then <event> end",
  },
  event = {
    "sim:stop()",
    'sim:stop "won"',
    'sim:stop(<condition> and "lost" or "a draw")',
    'sim:count("total", math.maxinteger // 2 + 1)',
    'sim:count("total", math.mininteger + 3)',
    'sim:count("total", math.maxinteger - 2); sim:count("total", 2 - math.maxinteger)',
    "board:add(board:eq(3) & board:row(1), 2147483645)",
    "board:assign(board // board)",
    "pcall(board.add, board, board:eq(3) & board:row(1), 2147483645)",
    "board:set(5, 5, 1)",
    'error "late"',
    'if board:count() % 3 == 0 then error "late" end',
    "hidden = 1 - hidden",
    "box.n = box.n + 1",
    "box.n = box.n + 1; <statement>; box.n = box.n - 1",
    "STAMP:set(1, 1, <n>)",
    "sim.vars.n = <n>",
    'sim:count("total", sim.vars.n or 7)',
    'for group in board:groups() do sim:count("total", group.size) end',
    "board:transpose { carry = sim.layers }",
    '<layer>:wrap "vertical"',
  },
  block = {
    "<statement>;\n    <statement>;",
    "<statement>;\n    <statement>;\n    <statement>;",
    "<statement>;\n    <statement>;\n    <statement>;",
    '<statement>;\n    if <rare> then sim:count("total", #sim:moves()) end',
  },
  moves = {
    '{ "left", "right", "up", "down" }',
    '{ "up", 2, "1 1 down", try = function(board, sim, move) <statement>; return <condition> or move == 2 end }',
    "function(board, sim) return <mask> & board:row(1) end",
    "function(board, sim) return { up = <mask> & board:col(1), left = <condition> and board:cell(1, 1) } end",
    'function(board, sim) return <condition> and { "left", { 1, 1, "up" }, -3 } or { "down", OWN } end',
    'function(board, sim)\n    <statement>;\n    return { "left", "right" }\n  end',
  },
  answer = {
    "sim.counters.few",
    "<condition> and 7 or -1",
    "board:get(1, 1)",
    "(<mask> & board:row(1)):count()",
    "<condition> and 1 or math.random(3)",
    '<condition> and 1 or "text"',
    "<grid>",
  },
}

local function expand(text) return grammar.expand(GRAMMAR, text, 3) end

-- In a game, a move gives fuel for three steps, so that each turn settles.
local TEMPLATE = [[
local moongrid = require "moongrid"
local OFFSETS, OWN, STAMP = { { 0, 1 }, { -2, 3 } }, { 2, "right" }, moongrid.grid "2"
local hidden, box = 0, { n = 0 }
return moongrid.rule {
  header = { "rows", "cols" }, phases = %d, wrap = "%s", params = { n = 1, flag = false, game = false },
  layers = { "marks", "fuel" }, counters = { "total", "few" },
  setup = function(board, sim)
    %s
  end,
  step = function(board, sim)
    %s
    if sim.params.game and not sim.layers.fuel:any() then return end
    if sim.params.game then sim.layers.fuel:add(-1) end
    <block>
    board:assign(board %% 4); sim.layers.marks:assign(sim.layers.marks %% 4)
  end,
  move = function(board, sim, move)
    local word = type(move) == "table" and move[#move] or move
    if type(word) == "string" then board:shift(word) else board:set(1, 1, word %% 4) end
    <statement>;
    if <rare> then return false, <condition> and "not now" or nil end
    sim.layers.fuel:fill(3)
  end,
  moves = <moves>,
  answer = function(board, sim) return <answer> end,
}
]]

-- A rule that is given an `event` runs that statement first, on any board whose first cell is 3.
return function(event)
  local phases, wrap = math.random(3), pick { "none", "none", "horizontal", "both" }
  local setup = event and "" or "<statement>"
  local planted = event and ("if board:get(1, 1) == 3 then %s end"):format(event) or ""
  return expand(TEMPLATE:format(phases, wrap, setup, planted))
end
