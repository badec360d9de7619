-- Tiles that a rule moves by hand, as in `board:set(row, col + 1, tile); board:set(row, col, 0)`.
--
-- A number says nothing of where it came from. So a tile that was written is taken to continue an
-- older one of the same value that has gone, if that was beside it. One from further away must have
-- been overwritten by `set`, and either read by `get` or the only tile of its value.
local handwritten = {}

-- Pairing distant tiles takes time in proportion to their number squared.
local MOST_DISTANT <const> = 64

---Events count down from -1, and all that is not an event was there before them or came by a fill.
---@param old PlacedTile
---@param written PlacedTile
---@return boolean
local function is_older(old, written) return old.id > written.id end

---@param a PlacedTile
---@param b PlacedTile
---@return boolean
local function in_reading_order(a, b)
  if a.row ~= b.row then return a.row < b.row end
  if a.col ~= b.col then return a.col < b.col end
  return a.id > b.id
end

---@class TilesOfValue
---@field written PlacedTile[]
---@field gone PlacedTile[]

---@param tracker Tracker
---@param ids moongrid.Grid of the board
---@param gone moongrid.Mask the cells whose tiles are no longer in them
---@return table<integer, TilesOfValue>
local function by_value(tracker, ids, gone)
  local groups, present = {}, nil
  for _, event in ipairs(tracker.events) do
    local tile = event.written
    present = present or tile and ids:tally()
    -- What was written on a layer or a scratch grid is no tile of the board.
    if tile and (present[tile.id] or tracker.overwritten[tile.id]) then
      groups[tile.value] = groups[tile.value] or { written = {}, gone = {} }
      table.insert(groups[tile.value].written, tile)
    end
  end
  if not present then return groups end
  local function add(tile)
    local group = not present[tile.id] and groups[tile.value]
    if group then table.insert(group.gone, tile) end
  end
  for _, tile in next, tracker.overwritten do
    add(tile)
  end
  for row, col in gone:cells() do
    local id, value = tracker.numbers:get(row, col), tracker.before:get(row, col)
    if not tracker.overwritten[id] then add { id = id, value = value, row = row, col = col } end
  end
  return groups
end

---Tiles that all moved one way by a cell, as a row that is pushed does, are paired in that way,
---though some of them now lie just where others lay.
---@param group TilesOfValue
---@param earlier table<integer, integer>
---@return boolean were_paired
local function pair_in_step(group, earlier)
  local written, gone = group.written, group.gone
  if #written ~= #gone then return false end
  local down, right = written[1].row - gone[1].row, written[1].col - gone[1].col
  if math.abs(down) > 1 or math.abs(right) > 1 then return false end
  for i, tile in ipairs(written) do
    local old = gone[i]
    local is_in_step = tile.row - old.row == down and tile.col - old.col == right
    if not (is_in_step and is_older(old, tile)) then return false end
  end
  for i, tile in ipairs(written) do
    earlier[tile.id] = gone[i].id
  end
  return true
end

local NEARBY = {
  { 0, 0 },
  { -1, 0 },
  { 0, -1 },
  { 0, 1 },
  { 1, 0 },
  { -1, -1 },
  { -1, 1 },
  { 1, -1 },
  { 1, 1 },
}

---@param row integer
---@param col integer
---@return integer
local function place(row, col) return row << 32 | col end

---@param group TilesOfValue
---@param earlier table<integer, integer>
---@param taken table<PlacedTile, true>
local function pair_neighbours(group, earlier, taken)
  local gone_at = {}
  for _, old in ipairs(group.gone) do
    gone_at[place(old.row, old.col)] = gone_at[place(old.row, old.col)] or {}
    table.insert(gone_at[place(old.row, old.col)], old)
  end
  for _, offset in ipairs(NEARBY) do
    for _, tile in ipairs(group.written) do
      for _, old in ipairs(gone_at[place(tile.row + offset[1], tile.col + offset[2])] or {}) do
        if not (earlier[tile.id] or taken[old]) and is_older(old, tile) then
          earlier[tile.id], taken[old] = old.id, true
        end
      end
    end
  end
end

---@param written PlacedTile[]
---@param gone PlacedTile[]
---@param earlier table<integer, integer>
local function pair_nearest(written, gone, earlier)
  for _, tile in ipairs(written) do
    local nearest, least = nil, math.huge
    for i, old in ipairs(earlier[tile.id] and {} or gone) do
      local distance = math.abs(old.row - tile.row) + math.abs(old.col - tile.col)
      if distance < least and is_older(old, tile) then
        nearest, least = i, distance
      end
    end
    if nearest then earlier[tile.id] = table.remove(gone, nearest).id end
  end
end

---@param tracker Tracker
---@param group TilesOfValue
---@param earlier table<integer, integer>
local function pair(tracker, group, earlier)
  table.sort(group.written, in_reading_order)
  table.sort(group.gone, in_reading_order)
  if pair_in_step(group, earlier) then return end
  local taken, distant = {}, {}
  pair_neighbours(group, earlier, taken)
  local is_unique = tracker.before:eq(group.written[1].value):count() == 1
  for _, old in ipairs(group.gone) do
    local is_known = tracker.overwritten[old.id] and (is_unique or tracker.was_read[old.id])
    if is_known and not taken[old] then distant[#distant + 1] = old end
  end
  if #distant <= MOST_DISTANT then pair_nearest(group.written, distant, earlier) end
end

---@param tracker Tracker
---@param ids moongrid.Grid of the board
---@param gone moongrid.Mask the cells whose tiles are no longer in them
---@return table<integer, integer> earlier for the id of a written tile, the id that it continues
function handwritten.link(tracker, ids, gone)
  local earlier = {}
  for _, group in next, by_value(tracker, ids, gone) do
    pair(tracker, group, earlier)
  end
  return earlier
end

return handwritten
