-- Bomberman as in the arcade, with walls, crates and chain reactions.
--
-- A blast travels `reach` cells each way. A wall (#) stops it. A crate (X) absorbs it and breaks.
-- A bomb in a blast goes off too, in the same second. Bombs are planted as in `bomberman`.
local moongrid = require "moongrid"

local WALL, CRATE = -1, -2

return moongrid.rule {
  extends = "bomberman",
  symbols = { ["."] = 0, O = 1, ["#"] = WALL, X = CRATE },
  colours = { O = "red", ["#"] = "grey", X = "orange" },
  params = { reach = 2 },

  step = function(board, sim)
    local lit = board:eq(1)
    board:add(board:gt(0), -1)
    if sim.phase == 2 then board:fill(board:eq(0) & ~lit, sim.params.fuse) end

    local path =
      { reach = sim.params.reach, stop_before = board:eq(WALL), stop_on = board:eq(CRATE) }
    local bombs, blast = board:gt(0), lit
    while lit:any() do
      local flames = lit:rays(sim.params.blast, path)
      lit, blast = flames & bombs & ~blast, blast | flames
    end
    board:clear(blast)
  end,

  view = function(board) return moongrid.min(board, 1) end,
}
