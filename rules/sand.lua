-- Sand (o) falls, sinks and forms heaps. Water (~) falls and spreads out. Walls (#) stay.
--
-- Where a grain or a drop could go either way, chance decides, so nothing drifts to one side.
-- There is no pressure, so water never rises, even in a U-shaped tube.
local moongrid = require "moongrid"

local AIR <const>, WATER <const> = 0, 2

-- Before and after, in order of preference. x is air or water, which sand pushes aside.
-- stylua: ignore
local FALLS <const> = {
  { { "o",
      "x" },   { "x",
                 "o" } },
  { { "~",
      "." },   { ".",
                 "~" } },
  { { "ox",
      "?x" },  { "x?",
                 "?o" } },
  { { "~.",
      "?." },  { ".?",
                 "?~" } },
}

return moongrid.rule {
  levels = true,
  symbols = ".o~#",
  colours = { o = "yellow", ["~"] = "blue", ["#"] = "grey" },

  step = function(board)
    board:rewrite(FALLS, { classes = { x = ".~" }, mirror = true, order = "random" })

    -- Water flows only along a stretch that has a way down, so a level surface comes to rest.
    local air = board:eq(AIR)
    local over_air = air:shifted "up"
    local stretches = board:among { AIR, WATER } & ~over_air
    local draining = (air & over_air):flood(stretches, { "left", "right" })
    for _ = 1, 3 do -- an odd number, so that a drop can end a step in any cell
      board:rewrite({ "~.", ".~" }, { within = draining, mirror = true, order = "random" })
    end
  end,
}
