-- Writes random rules out of pieces. The move 0 is refused only after it has changed everything.
local pieces = require "spec.sim.random_rules.pieces"

local source = {}

local function pick(list) return list[math.random(#list)] end

local function chance(p) return math.random() < p end

local LARGE =
  "sim.vars.tank$ = {} for i = 1, 200 do sim.vars.tank$[i] = i % 30 == 0 and { i } or i end "

-- What keeps a run going. `fill` is done by setup and by each move, and the pieces act in a step only
-- if `test` holds.
local FUELS = {
  { test = "true", fill = "", burn = "" },
  { test = "sim.counters.laps >= 45 or sim:count 'laps'", fill = "", burn = "" },
  { test = "true", fill = "", burn = "", setup = LARGE },
  {
    test = "board:get(1, 1) > 0",
    fill = "board:set(1, 1, AMOUNT)",
    burn = "board:set(1, 1, board:get(1, 1) - 1)",
  },
  {
    setup = LARGE,
    test = "sim.vars.tank$[60][1] > 0",
    fill = "sim.vars.tank$[60][1] = AMOUNT",
    burn = "sim.vars.tank$[60][1] = sim.vars.tank$[60][1] - 1",
  },
  {
    setup = LARGE,
    test = "sim.vars.tank$[60][1] > 0",
    fill = "sim.vars.tank$[60][1] = AMOUNT",
    burn = "sim.vars.tank$[60][1] = sim.vars.tank$[60][1] - 1 \z
      if sim.vars.tank$[60][1] > 3 then sim.vars.gauge$ = sim.vars.tank$[60][1] end",
  },
  {
    setup = LARGE,
    test = "board:get(1, 1) > 0",
    fill = "board:set(1, 1, AMOUNT)",
    burn = "board:set(1, 1, board:get(1, 1) - 1)",
  },
}

local GUARDS = { "true", "true", "true", "x ~= 1", "x < 3", "sim.phase == 1" }

local function named(text, suffix) return (text:gsub("%$", suffix)) end

-- In a long hook registers are used again and again, and the engine then trusts few tables to stay
-- as they are. In a function of its own, a piece is judged by its own code.
local function set_apart(piece)
  piece.act = ("local function act() %s end act()"):format(piece.act)
  piece.read = ("(function() return %s end)()"):format(piece.read)
end

local function choose_pieces(rule, prefix)
  local chosen, count = {}, math.random(4)
  while #chosen < count do
    local piece, suffix = rule.featured or pick(pieces), "_" .. prefix .. #chosen + 1
    local fits = not (piece.is_costly and rule.is_costly)
      and (
        rule.is_passive and piece.is_passive
        or not rule.is_passive and not piece.needs_passive_rule
      )
    -- There are many trees, and they would crowd out the rest.
    if fits and (rule.featured or piece.name ~= "a tree" or chance(0.3)) then
      rule.featured = nil
      local own = {}
      for key, value in pairs(piece) do
        own[key] = type(value) == "string" and named(value, suffix) or value
      end
      if chance(0.7) then set_apart(own) end
      rule.overrides["table" .. suffix] = piece.override
      rule.is_costly = rule.is_costly or piece.is_costly
      chosen[#chosen + 1] = own
    end
  end
  return chosen
end

local function gather(chosen, key, format)
  local lines = {}
  for _, piece in ipairs(chosen) do
    if piece[key] then lines[#lines + 1] = format:format(piece[key]) end
  end
  return table.concat(lines, "\n")
end

local function actions(chosen, hook, share)
  local lines = {}
  for _, piece in ipairs(chosen) do
    if chance(share) and (piece.hooks or hook):find(hook .. "%f[%A]") then
      lines[#lines + 1] = ("if %s then %s end"):format(pick(GUARDS), piece.act)
      lines[#lines + 1] = ("x = (x + %s) %% 5"):format(piece.read)
    end
  end
  return table.concat(lines, "\n")
end

local FILE = [[
local moongrid = require "moongrid"
<base>
<top>
return moongrid.rule {
<extends>
phases = <phases>,
header = { "rows", "cols" },
answer = "digest",
layers = { "marks" },
counters = { "score", "laps", "age" },
params = { <params> },
vars = { <vars> },
setup = function(board, sim)
local x = board:get(1, 2)
<base_setup>
<setup>
<fill>
end,
<step>
move = function(board, sim, move)
local x = (board:get(1, 2) + move) % 5
<base_move>
<move>
board:set(1, 2, x)
<fill>
sim:count("score", move + 1)
if move == 0 then sim:stop "cheated" return false, "not that one" end
end,
<moves>
view = function(board, sim)
local x = math.random(4)
<view>
board:fill(x) sim.layers.marks:fill(1) sim.vars.seen = { x } sim:count "score" sim:stop "seen"
return board + x
end,
outputs = { digest = function(board, sim)
local sum = <base_digest>
<digest>
return sum
end },
}
]]

local STEP = [[
step = function(board, sim)
local x = board:get(1, 2)
<base_step>
sim:count("score", x + 1)
if not (<test>) then return end
<burn>
<acts>
<show>
end,]]

local function fill_in(template, parts)
  return (template:gsub("<([%a_]+)>", function(name) return parts[name] or "" end))
end

local CALLS = {
  base = 'local base = moongrid.load "base.lua"',
  extends = "extends = base,",
  base_setup = "base.setup(board, sim)",
  base_step = "base.step(board, sim)",
  base_move = "base.move(board, sim, move)",
  base_digest = "base.outputs.digest(board, sim)",
}

local function with(first, second)
  local all = {}
  for _, t in ipairs { first, second } do
    for key, value in pairs(t) do
      all[key] = value
    end
  end
  return all
end

-- The ways to build on a base rule.
local VARIANTS = {
  CALLS,
  with(CALLS, { inherits_step = true }),
  with(CALLS, {
    base_step = "base.step(board, sim) base.vars.shelf[1] = (base.vars.shelf[1] + x) % 3",
    base_digest = "base.outputs.digest(board, sim) + base.vars.shelf[1] + 5 * sim.vars.shelf[1]",
  }),
  with(CALLS, {
    base = CALLS.base .. " local setup, step, move_base, digest = \z
      base.setup, base.step, base.move, base.outputs.digest",
    base_setup = "setup(board, sim)",
    base_step = "step(board, sim)",
    base_move = "move_base(board, sim, move)",
    base_digest = "digest(board, sim)",
  }),
}

local function write_rule(rule, prefix, given)
  local chosen, fuel = choose_pieces(rule, prefix), pick(FUELS)
  local amount = ("%d + 3 * x"):format(pick { 0, 2, 17, 30 })
  local parts = with({ base_digest = "0" }, given)
  parts.phases = pick { 1, 1, 2, 3 }
  parts.top = gather(chosen, "top", "%s")
  parts.params = gather(chosen, "params", "%s,")
  parts.vars = gather(chosen, "vars", "%s,") .. (given.vars or "")
  parts.setup = named(fuel.setup or "", prefix) .. gather(chosen, "setup", "do %s end")
  parts.fill = named(fuel.fill, prefix):gsub("AMOUNT", amount)
  parts.test, parts.burn = named(fuel.test, prefix), named(fuel.burn, prefix)
  parts.acts, parts.move = actions(chosen, "step", 0.85), actions(chosen, "move", 0.85)
  parts.view = actions(chosen, "view", 1)
  parts.show = pick { "", "board:set(1, 2, x)", "board:set(1, 2, (x + 1) % 5)" }
  parts.digest = gather(chosen, "read", "sum = (sum * 31 + %s) %% 1000003")
  parts.step = not given.inherits_step and fill_in(STEP, parts) or ""
  if chance(0.3) then
    local hook = "moves = function(board, sim)\nlocal x = 2\n%s\nreturn { 0, 1, 2, 3 }\nend,"
    parts.moves = hook:format(actions(chosen, "moves", 0.3))
  end
  return fill_in(FILE, parts)
end

---@class RandomRule
---@field files table<string, string> the rule is "rule.lua"
---@field is_passive? boolean its hooks do no more than read `name.field` from their locals
---@field is_costly? boolean
---@field featured? table the piece that is yet to be put in
---@field overrides table<string, fun(): table> makes another value for a parameter

---Draws from `math.random`. Each piece takes its turn to be in the rule for certain.
---@param turn integer
---@return RandomRule
function source.random_rule(turn)
  local featured = pieces[(turn - 1) % #pieces + 1]
  local is_passive = featured.needs_passive_rule or featured.is_passive and chance(0.5)
  local rule = { files = {}, is_passive = is_passive, featured = featured, overrides = {} }
  local variant = not rule.is_passive and chance(0.3) and pick(VARIANTS)
  if variant then rule.files["base.lua"] = write_rule(rule, "b", { vars = "shelf = { 0 }" }) end
  rule.files["rule.lua"] = write_rule(rule, "r", variant or {})
  return rule
end

return source
