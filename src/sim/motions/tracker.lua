-- What is known of the tiles during one call of a hook.
--
-- Each tile of the board gets an id, in a second grid, and so does each grid that is made from the
-- board. followers.lua does to the ids whatever the hook does to the tiles.
--
-- A mask remembers the tiles that it was made from, so that `fill(mask:shifted "up", 1)` can say
-- which tile each cell may be. Both sides of `a & b` have a claim, so a mask has a list of id grids.
-- Which claim holds is known only once the hook has ended; origins.lua settles that.
--
-- With N cells on the board at first, an id is:
--   0           none, or not known
--   1 to N      the tile that was in that cell, counting row by row
--   k * N + i   what the k-th fill put in cell i
--   -n          the n-th event: a tile that was written by hand, merged or drawn at random
local core = require "core"

local MOST_CLAIMS <const> = 4
local LARGEST_ID <const> = (1 << 31) - 1

---A tile in a cell.
---@class PlacedTile
---@field id integer
---@field value integer
---@field row integer
---@field col integer

---@class TileEvent
---@field parts? integer[] the ids that were merged into it
---@field written? PlacedTile

---@class Tracker
---@field board moongrid.Grid
---@field before moongrid.Grid the board as it was
---@field numbers moongrid.Grid of its cells, from 1
---@field cell_count integer
---@field ids table<moongrid.Grid, moongrid.Grid[]> one for a grid; any number for a mask
---@field fills moongrid.Grid[][] the claims of each fill's mask
---@field events TileEvent[]
---@field overwritten table<integer, PlacedTile> by id, where `set` replaced a tile
---@field calls integer of followers, so far
---@field was_read table<integer, true> the ids of tiles that `get` has given
local Tracker = {}
Tracker.__index = Tracker

local NONE = {}

---@param a moongrid.Grid
---@param b moongrid.Grid
---@return boolean
local function same_size(a, b) return a:rows() == b:rows() and a:cols() == b:cols() end

---@param board moongrid.Grid
---@return Tracker
function Tracker.new(board)
  local numbers = (board:row_numbers() - 1) * board:cols() + board:col_numbers()
  return setmetatable({
    board = board,
    before = board:copy(),
    numbers = numbers,
    cell_count = board:rows() * board:cols(),
    ids = setmetatable({ [board] = { board:ne(0):choose(numbers, 0) } }, { __mode = "k" }),
    fills = {},
    events = {},
    overwritten = {},
    was_read = {},
    calls = 0,
  }, Tracker)
end

-- ---- Ids ----

---A grid's ids are its own. A mask's may be shared, so whoever changes those must copy them first.
---@param value any
---@return moongrid.Grid[]
function Tracker:claims(value)
  local list = self.ids[value]
  return list and list[1] and same_size(list[1], value) and list or NONE
end

---@param id integer
---@return integer fill 0 for a tile that was on the board at first; negative if the id is in no cell
---@return integer row
---@return integer col
function Tracker:locate(id)
  local index, cols = (id - 1) % self.cell_count, self.before:cols()
  return (id - 1) // self.cell_count, index // cols + 1, index % cols + 1
end

---@param event TileEvent
---@return integer id
function Tracker:add_event(event)
  table.insert(self.events, event)
  return -#self.events
end

---Ids for the tiles that a mask puts on a grid.
---@param mask any
---@return moongrid.Grid|integer
function Tracker:claimed_by(mask)
  local claims, first = self:claims(mask), (#self.fills + 1) * self.cell_count
  if not claims[1] or not same_size(mask, self.numbers) then return 0 end
  if first + self.cell_count > LARGEST_ID then return 0 end
  table.insert(self.fills, claims)
  return mask:choose(self.numbers + first, 0)
end

---The ids of a grid, a mask or a number that is used as cells' values.
---@param value any
---@return moongrid.Grid|integer
function Tracker:ids_of(value)
  if core.kind(value) == "mask" then return self:claimed_by(value) end
  return self:claims(value)[1] or 0
end

---A grid of the caller's own, which it may change.
---@param grid moongrid.Grid
---@return moongrid.Grid
function Tracker:copy_ids(grid)
  local ids = self:claims(grid)[1]
  return ids and ids:copy() or core.grid(grid:size())
end

---@param grid moongrid.Grid
---@param ids moongrid.Grid|integer
function Tracker:store(grid, ids) self.ids[grid] = ids ~= 0 and { grid:ne(0):choose(ids, 0) } or nil end

---Gives a mask the claims that some grids or masks have in its cells.
---@param mask moongrid.Mask
---@param ... any
function Tracker:inherit(mask, ...)
  local list = {}
  for _, source in next, { ... } do
    for _, ids in
      ipairs(core.kind(source) and same_size(source, mask) and self:claims(source) or NONE)
    do
      local unplaced = mask:choose(ids, 0)
      -- Each claim goes to the first grid that has room for it, which keeps the list short.
      for i, other in ipairs(list) do
        list[i] = other:eq(0):choose(unplaced, other)
        unplaced:clear(unplaced:eq(list[i]))
      end
      if #list < MOST_CLAIMS and unplaced:any() then list[#list + 1] = unplaced end
    end
  end
  self.ids[mask] = list
end

---A mask that was not made from tiles, such as `board:cell(2, 3)`, stands for those that were there.
---@param grid moongrid.Grid
---@return moongrid.Grid[] copies
function Tracker:ids_to_move(grid)
  local list = {}
  for i, ids in ipairs(self:claims(grid)) do
    list[i] = ids:copy()
  end
  if not list[1] and core.kind(grid) == "mask" and same_size(grid, self.before) then
    list[1] = (grid & self.before:ne(0)):choose(self.numbers, 0)
  end
  return list
end

Tracker.same_size = same_size

return Tracker
