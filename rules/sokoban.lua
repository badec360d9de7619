-- The player (@) pushes boxes ($), one at a time, until every box is on a goal (.).
--
-- The moves are up, down, left and right. * is a box on a goal, and + the player on one. A pack
-- may also write $ * @ + as b B p P, and the floor as - or _.
local moongrid = require "moongrid"

local FLOOR, WALL, BOX, PLAYER = 0, 1, 2, 3

---@param value integer
local function on_goal(value) return { board = value, goals = 1 } end

---@param board moongrid.Grid
---@param sim moongrid.Sim
local function check_won(board, sim)
  if not (board:eq(BOX) & sim.layers.goals:eq(0)):any() then sim:stop "won" end
end

return moongrid.rule {
  levels = true,
  layers = { "goals" },
  -- stylua: ignore
  symbols = {
    ["#"] = WALL,
    [" "] = FLOOR,  ["."] = on_goal(FLOOR),
    ["$"] = BOX,    ["*"] = on_goal(BOX),    b = BOX,    B = on_goal(BOX),
    ["@"] = PLAYER, ["+"] = on_goal(PLAYER), p = PLAYER, P = on_goal(PLAYER),
  },
  -- stylua: ignore
  colours = {
    ["#"] = "grey", ["."] = "yellow", ["$"] = "orange", ["*"] = "green",
    ["@"] = "blue", ["+"] = "sky",
  },
  counters = { "pushes" },
  moves = { "up", "down", "left", "right" },

  setup = function(board, sim)
    local players = board:eq(PLAYER):count()
    if players ~= 1 then moongrid.refuse("a level needs one player (@), and has " .. players) end
    check_won(board, sim)
  end,

  move = function(board, sim, direction)
    local ahead = { facing = direction }
    if board:rewrite({ "@ ", " @" }, ahead) > 0 then return end
    if board:rewrite({ "@$ ", " @$" }, ahead) == 0 then return false, "the way is blocked" end
    sim:count "pushes"
    check_won(board, sim)
  end,
}
