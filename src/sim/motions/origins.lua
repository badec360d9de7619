-- Once a hook has ended, decides which tile of the old board each tile of the new one is.
--
-- An id may allow several answers, and several cells may want one tile. So each cell makes bids, and
-- the best are granted first. A tile goes to one cell at most, and only if it has left its own.
local core = require "core"
local handwritten = require "sim.motions.handwritten"

local origins = {}

---For each cell that has gained or lost a tile, the cells that its tiles came from: none for a new
---tile or an empty cell, and several for a merge. A cell is a key, as `origins.key` gives it.
---@alias Origins table<integer, integer[]>

local COL_BITS <const> = 21
local NO_CELLS = {}

---Keys are in order row by row, and do not depend on the size of the board.
---@param row integer
---@param col integer
---@return integer
function origins.key(row, col) return row << COL_BITS | col end

---@param key integer
---@return integer row
---@return integer col
function origins.cell(key) return key >> COL_BITS, key & (1 << COL_BITS) - 1 end

---The same cells, with rows and columns dropped or added at the bottom and the right.
---@param grid moongrid.Grid
---@param like moongrid.Grid
---@return moongrid.Grid
function origins.resized(grid, like)
  local rows, cols = math.min(grid:rows(), like:rows()), math.min(grid:cols(), like:cols())
  local resized = core.grid(like:size())
  resized:paste(grid:cropped(1, 1, rows, cols), 1, 1)
  return resized
end

---@class Bid
---@field to integer a key
---@field from integer a key
---@field rank integer lower is better
---@field distance integer
---@field part integer a cell is granted one bid for each tile that was merged into it

-- How sure a bid is. A tile that has kept its value gets the better of two neighbouring ranks.
local CARRIED <const>, CLAIMED <const> = 0, 2

-- Claims can branch at each fill. Beyond this many for one cell, the rest are not looked at.
local MOST_BIDS <const> = 64

---@class Bidding
---@field tracker Tracker
---@field earlier table<integer, integer> for a tile that was written by hand, the id that it continues
---@field bids Bid[]
---@field row integer of the cell that is bidding
---@field col integer
---@field value integer
---@field parts integer
---@field seen table<integer, true> ids
---@field room integer

---@param bidding Bidding
---@param id integer
---@param rank integer
---@param part integer
local function bid_for(bidding, id, rank, part)
  if id == 0 or bidding.seen[id] or bidding.room == 0 then return end
  local tracker, bids = bidding.tracker, bidding.bids
  bidding.seen[id] = true
  if id < 0 then
    for _, merged in ipairs(tracker.events[-id].parts or {}) do
      bidding.parts = bidding.parts + 1
      bid_for(bidding, merged, rank, bidding.parts)
    end
    return bid_for(bidding, bidding.earlier[id] or 0, rank, part)
  end
  local fill, row, col = tracker:locate(id)
  for _, claims in ipairs(tracker.fills[fill] or {}) do
    bid_for(bidding, claims:get(row, col), CLAIMED, part)
  end
  if fill > 0 then return end
  bidding.room = bidding.room - 1
  bids[#bids + 1] = {
    to = origins.key(bidding.row, bidding.col),
    from = origins.key(row, col),
    rank = tracker.before:get(row, col) == bidding.value and rank or rank + 1,
    distance = math.abs(row - bidding.row) + math.abs(col - bidding.col),
    part = part,
  }
end

---A claim that has not moved is the weakest, since every mask of a cell has one on what lay there.
---@param a Bid
---@param b Bid
---@return boolean
local function is_better(a, b)
  if a.rank ~= b.rank then return a.rank < b.rank end
  if a.distance ~= b.distance then
    if a.rank >= CLAIMED and a.distance * b.distance == 0 then return b.distance == 0 end
    return a.distance < b.distance
  end
  if a.to ~= b.to then return a.to < b.to end
  return a.from < b.from
end

---@param bids Bid[]
---@param left table<integer, true> the cells that tiles have left; those that are granted are removed
---@param found Origins
local function grant(bids, left, found)
  table.sort(bids, is_better)
  local granted = {}
  for _, bid in ipairs(bids) do
    local place = bid.to << 8 | bid.part & 255
    if left[bid.from] and not granted[place] then
      left[bid.from], granted[place] = nil, true
      found[bid.to] = { bid.from, table.unpack(found[bid.to]) }
    end
  end
end

---@param tracker Tracker
---@param earlier table<integer, integer>
---@param bids Bid[]
---@param to integer a key
---@param id integer of the tile that is there
local function add_bids(tracker, earlier, bids, to, id)
  local row, col = origins.cell(to)
  bid_for({
    tracker = tracker,
    earlier = earlier,
    bids = bids,
    row = row,
    col = col,
    value = tracker.board:get(row, col),
    parts = 0,
    seen = {},
    room = MOST_BIDS,
  }, id, CARRIED, 0)
end

---@param tracker Tracker
---@return Origins
function origins.find(tracker)
  local board, before, ids = tracker.board, tracker.before, tracker:copy_ids(tracker.board)
  local old, numbers = origins.resized(before, board), origins.resized(tracker.numbers, board)
  local stayed = board:ne(0) & old:ne(0) & (ids:eq(numbers) | ids:eq(0) & old:eq(board))
  local gone = before:ne(0) & origins.resized(stayed, before):eq(0)
  local found, left, bids = {}, {}, {}
  for row, col in gone:cells() do
    local key = origins.key(row, col)
    found[key], left[key] = NO_CELLS, true
  end
  local earlier = handwritten.link(tracker, ids, gone)
  for row, col in (board:ne(0) & ~stayed):cells() do
    local to, id = origins.key(row, col), ids:get(row, col)
    local fill, old_row, old_col = tracker:locate(id)
    local from = origins.key(old_row, old_col)
    -- Most tiles still have their first id, and need not bid.
    if fill == 0 and left[from] then
      found[to], left[from] = { from }, nil
    else
      found[to] = NO_CELLS
      if id ~= 0 and fill ~= 0 then add_bids(tracker, earlier, bids, to, id) end
    end
  end
  grant(bids, left, found)
  return found
end

---Adds to `total` what a later hook did, and uses that up.
---@param total Origins
---@param later Origins
function origins.extend(total, later)
  for to, cells in next, next(total) and later or NO_CELLS do
    local list = {}
    for _, from in ipairs(cells) do
      local earlier = total[from] or { from }
      table.move(earlier, 1, #earlier, #list + 1, list)
    end
    later[to] = list
  end
  for to, cells in next, later do
    total[to] = cells
  end
end

return origins
