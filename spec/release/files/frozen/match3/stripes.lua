-- The striped tiles of match3. Their layer holds ACROSS or DOWN under each.
local stripes = {}

local ACROSS <const> = 1
local DOWN <const> = 2

---The first tile of each run of four or more.
---@param tiles moongrid.Grid
---@param axis moongrid.Axis
---@param forward moongrid.Direction
---@return moongrid.Mask
local function heads(tiles, axis, forward)
  return tiles:runs(4, axis) & tiles:ne(tiles:shifted(forward))
end

---Sets off the striped tiles among `matched` and those that they hit, and makes the new ones.
---@param layer moongrid.Grid
---@param tiles moongrid.Grid
---@param matched moongrid.Mask
---@return moongrid.Mask gone
function stripes.apply(layer, tiles, matched)
  local gone, hit = matched, matched
  while hit:any() do
    local rows = (hit & layer:eq(ACROSS)):rays { "left", "right" }
    local columns = (hit & layer:eq(DOWN)):rays { "up", "down" }
    hit = (rows | columns) & tiles:ne(0) & ~gone
    gone = gone | hit
  end
  local across, down = heads(tiles, "horizontal", "right"), heads(tiles, "vertical", "down")
  layer:fill(down, DOWN)
  layer:fill(across, ACROSS)
  return gone & ~(across | down)
end

return stripes
