-- What a law makes of each cell's neighbours, for each family of rules.

---Counts the live cells in each cell's neighbourhood, its own included. The rows of the neighbourhood
---are taken from the narrowest up, so each sum along a row grows out of the one before.
---@param alive moongrid.Mask
---@param bands life.Band[]
---@return moongrid.Grid
local function count_in_bands(alive, bands)
  local along_row, count = 0, 0
  for _, band in ipairs(bands) do
    along_row = alive:neighbour_sum(band.new_cols) + along_row
    count = along_row:neighbour_sum(band.rows) + count
  end
  return count --[[@as moongrid.Grid]]
end

---@param alive moongrid.Mask
---@param law life.Law
---@return moongrid.Mask survives where a live cell would stay alive
---@return moongrid.Mask is_born where an empty one would come alive
return function(alive, law)
  if law.shape then
    local crowd = alive:neighbour_count(law.shape)
    return crowd:among(law.survival), crowd:among(law.birth)
  elseif law.lively_blocks then
    local lives = alive:neighbourhood_numbers():among(law.lively_blocks)
    return lives, lives
  end
  local crowd, survival, birth =
    count_in_bands(alive, law.bands), law.survival_range, law.birth_range
  return crowd:ge(survival[1]) & crowd:le(survival[2]), crowd:ge(birth[1]) & crowd:le(birth[2])
end
