-- Builds on a base rule that keeps locals, and on a module that keeps state of its own.
local moongrid = require "moongrid"
local base = moongrid.load "locals.lua"
local dial = require "lib.dial"

return moongrid.rule {
  extends = base,
  params = { notches = 4 },
  step = function(board, sim)
    base.step(board, sim)
    if dial.turn(sim.params.notches) == 0 then base.step(board, sim) end
  end,
}
