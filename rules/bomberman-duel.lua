-- A game: one or two players walk and lay bombs, among walls and crates.
--
-- Alone, A wins by breaking every crate (X). If there is a B, the two take turns, and A wins by
-- outliving B. A bomb goes off after `fuse` of its owner's moves, and shows the time that is left.
-- Its flames (*) travel `reach` cells each way. A wall (#) stops them, a crate absorbs them, and a
-- bomb that they touch goes off too, even an unlit one (O). A player on a bomb is shown as a or b.
local moongrid = require "moongrid"
local arena = require "bomberman-duel.arena"

local A, B, WALL, CRATE = arena.symbols.A, arena.symbols.B, arena.symbols["#"], arena.symbols.X

return moongrid.rule {
  symbols = arena.symbols,
  colours = arena.colours,
  generate = arena.generate,
  layers = { "bombs", "fuses", "flames" },
  params = { fuse = 4, reach = 2 },
  counters = { "crates" },
  levels = true,
  steps_per_turn = 1,
  moves = { "up", "down", "left", "right", "bomb", "wait" },
  keys = { space = "bomb", w = "wait" },

  setup = function(board, sim)
    if sim.params.fuse < 1 then moongrid.refuse "the fuse must be at least 1" end
    if board:eq(A):count() ~= 1 then moongrid.refuse "a level needs one A" end
    if board:eq(B):any() then sim.vars.to_move = "A" end
    sim.layers.bombs:fill(sim.layers.fuses:gt(0), 1)
  end,

  move = function(board, sim, move)
    local is_duel, bombs = board:eq(B):any(), sim.layers.bombs
    local player = board:eq(is_duel and sim.symbols[sim.vars.to_move] or A)
    if move == "bomb" then
      if bombs:count(player) > 0 then return false, "there is a bomb here already" end
      bombs:fill(player, 1)
      sim.layers.fuses:fill(player, sim.params.fuse * (is_duel and 2 or 1))
    elseif move ~= "wait" then
      local walking = { fixed = bombs:ne(0) & ~player, limit = 0 }
      if not board:push(player, move, walking) then return false, "the way is blocked" end
    end
    if is_duel then sim.vars.to_move = sim.vars.to_move == "A" and "B" or "A" end
  end,

  step = function(board, sim)
    local bombs, fuses, crates = sim.layers.bombs, sim.layers.fuses, board:eq(CRATE)
    local path = { reach = sim.params.reach, stop_before = board:eq(WALL), stop_on = crates }
    local is_duel, lit, blast = board:eq(B):any(), fuses:eq(1), fuses:eq(1)
    while lit:any() do
      local flames = lit:rays("cross", path)
      lit, blast = flames & bombs:eq(1) & ~blast, blast | flames
    end
    sim:count("crates", crates:count(blast))
    sim.layers.flames:assign(blast:choose(1, 0))
    fuses:assign(blast:choose(0, moongrid.max(fuses - 1, 0)))
    bombs:clear(blast)
    board:clear(blast)
    local has_won = not board:eq(is_duel and B or CRATE):any()
    if not board:eq(A):any() then return sim:stop(is_duel and has_won and "draw" or "lost") end
    if has_won then sim:stop "won" end
  end,
}
