-- The swaps of friends4-swap: those that make a 2 by 2 square.
local squares = {}

---The tiles that would complete a square by changing places with the tile one step away.
---@param tiles moongrid.Grid
---@param down integer
---@param right integer
---@return moongrid.Mask
local function completing(tiles, down, right)
  -- Whether the same tile lies so far ahead of the new place, and so far aside.
  local function same(ahead, aside)
    return tiles:eq(
      tiles:shifted(-down * (1 + ahead) - right * aside, -right * (1 + ahead) - down * aside)
    )
  end
  local corner = same(1, 0) & (same(0, 1) & same(1, 1) | same(0, -1) & same(1, -1))
  return corner & ~same(0, 0) & tiles:ne(0) & tiles:shifted(-down, -right):ne(0)
end

---The tiles that can be swapped each way. Each swap is there from both of its ends.
---@param tiles moongrid.Grid
---@return table<moongrid.Direction, moongrid.Mask>
function squares.swaps(tiles)
  local down = completing(tiles, 1, 0) | completing(tiles, -1, 0):shifted "up"
  local right = completing(tiles, 0, 1) | completing(tiles, 0, -1):shifted "left"
  return { down = down, up = down:shifted "down", right = right, left = right:shifted "right" }
end

---@param tiles moongrid.Grid
---@return boolean
function squares.can_swap(tiles)
  local swaps = squares.swaps(tiles)
  return (swaps.down | swaps.right):any()
end

---Whether some tiles in these cells would allow a swap: there is a square with a cell beside it.
---@param cells moongrid.Mask
---@return boolean
function squares.have_room(cells)
  return (cells:choose(1, 0):blocks(2) & cells:neighbour_count("cross"):ge(3)):any()
end

return squares
