-- Sokoban: the keeper (@) pushes crates ($), one at a time, until every goal (.) has one.
local moongrid = require "moongrid"

local FLOOR, WALL, CRATE, KEEPER = 0, 1, 2, 3
local DIRECTIONS = { "up", "down", "left", "right" }

---@param board moongrid.Grid
---@param direction string
---@return boolean
local function can_go(board, direction)
  local ahead = board:eq(KEEPER):shifted(direction)
  local pushed = (ahead & board:eq(CRATE)):shifted(direction)
  return ((ahead | pushed) & board:eq(FLOOR)):any()
end

return moongrid.rule {
  layers = { "goals" },
  counters = { "score", "pushes" },
  symbols = {
    ["-"] = FLOOR,
    ["#"] = WALL,
    ["$"] = CRATE,
    ["@"] = KEEPER,
    ["."] = { board = FLOOR, goals = 1 },
    ["*"] = { board = CRATE, goals = 1 },
    ["+"] = { board = KEEPER, goals = 1 },
  },
  moves = function(board)
    local legal = {}
    for _, direction in ipairs(DIRECTIONS) do
      if can_go(board, direction) then legal[#legal + 1] = direction end
    end
    return legal
  end,
  move = function(board, sim, direction)
    local keeper, goals = board:eq(KEEPER), sim.layers.goals:ne(0)
    local ahead = keeper:shifted(direction)
    local crate = ahead & board:eq(CRATE)
    if crate:any() then
      local beyond = crate:shifted(direction)
      board:fill(beyond, CRATE)
      sim:count "pushes"
      sim:count("score", beyond:count(goals) - crate:count(goals))
    end
    board:clear(keeper)
    board:fill(ahead, KEEPER)
    if not (goals & board:ne(CRATE)):any() then sim:stop "won" end
  end,
}
