-- Iterators that are held from one step to the next: over cells, groups and words.
local moongrid = require "moongrid"

local cells, groups, words

return moongrid.rule {
  header = { "rows", "cols", "steps" },
  counters = { "letters", "grouped" },
  setup = function(board)
    cells, groups = table.pack(board:cells()), table.pack(board:groups())
    words = ("a bb ccc dddd"):gmatch "%a+"
  end,
  step = function(board, sim)
    local row, col, value = cells[1](cells[2], cells[3])
    if not row then return sim:stop "visited" end
    board:set(row, col, value + #(words() or ""))
    sim:count("letters", value)
    local group = groups and groups[1](groups[2], groups[3])
    if not group then groups = nil end
    sim:count("grouped", group and group.size * sim.tick or 0)
  end,
}
