-- What `require "moongrid"` gives, in a rule and in stock Lua alike. types/moongrid.lua describes it.
local core = require "core"
local errors = require "script.runtime.errors"
local grids = require "script.bindings.grids"
local loader = require "rule.loader"
local rule = require "sim.rule_object"
local proxy = require "script.runtime.proxy"

loader.api = proxy.library("moongrid", {
  version = core.version,
  simd = core.simd,
  grid = grids.grid,
  mask = grids.mask,
  ring = grids.ring,
  offset = core.offset,
  turn = core.turn,
  min = core.min,
  max = core.max,
  abs = grids.abs,
  kind = core.kind,
  seed = core.seed,
  rule = rule.new,
  load = function(name) return loader.load(name) end,
  refuse = function(cause) errors.refuse("%s", cause) end,
})

return loader.api
