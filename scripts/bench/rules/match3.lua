-- The bundled rule with a header, so that a file can hold many boards.
local moongrid = require "moongrid"

return moongrid.rule { extends = "match3", header = { "rows", "cols" } }
