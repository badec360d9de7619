-- Two players take turns to walk, wait or lay a bomb. A blast breaks crates (X) and stops at walls (#).
local moongrid = require "moongrid"

local FLOOR, WALL, CRATE = 0, 1, 2
local STEPS = { up = { -1, 0 }, down = { 1, 0 }, left = { 0, -1 }, right = { 0, 1 } }

---@param board moongrid.Grid
---@param sim moongrid.Sim
local function burn_fuses(board, sim)
  local fuses = sim.layers.fuses
  local due, crates = fuses:eq(1), board:eq(CRATE)
  fuses:add(fuses:gt(0), -1)
  if not due:any() then return end
  local options = { reach = sim.params.reach, stop_before = board:eq(WALL), stop_on = crates }
  local blast = due | due:rays("cross", options)
  sim:count("score", crates:count(blast))
  board:clear(blast)
  for _, player in ipairs(sim.vars.players) do
    if blast:get(player.row, player.col) then player.lives = player.lives - 1 end
    if player.lives == 0 then sim:stop(player.name .. " lost") end
  end
end

return moongrid.rule {
  symbols = ".#X",
  params = { fuse = 8, reach = 2 },
  layers = { "fuses" },
  counters = { "score", "bombs" },
  vars = { turn = 1 },
  setup = function(board, sim)
    sim.vars.players = {
      { name = "red", row = 2, col = 2, lives = 3 },
      { name = "blue", row = board:rows() - 1, col = board:cols() - 1, lives = 3 },
    }
  end,
  moves = function(board, sim)
    local player, fuses, legal = sim.vars.players[sim.vars.turn], sim.layers.fuses, { "wait" }
    for name, step in pairs(STEPS) do
      local row, col = player.row + step[1], player.col + step[2]
      if board:get(row, col) == FLOOR and fuses:get(row, col) == 0 then
        table.insert(legal, name)
      end
    end
    if fuses:get(player.row, player.col) == 0 then table.insert(legal, "bomb") end
    return legal
  end,
  move = function(board, sim, move)
    local player, step = sim.vars.players[sim.vars.turn], STEPS[move]
    if step then
      player.row, player.col = player.row + step[1], player.col + step[2]
    elseif move == "bomb" then
      sim.layers.fuses:set(player.row, player.col, sim.params.fuse)
      sim:count "bombs"
    end
    burn_fuses(board, sim)
    sim.vars.turn = 3 - sim.vars.turn
  end,
}
