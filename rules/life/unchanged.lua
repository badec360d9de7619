-- The cells that a step leaves as they are: live ones that survive, and empty ones with no birth.

---@param board moongrid.Grid
---@param law life.Law
---@return moongrid.Mask
return function(board, law)
  local alive, empty = board:eq(1), board:eq(0)
  if law.shape then
    local crowd = alive:neighbour_count(law.shape)
    return alive & crowd:among(law.survival) | empty & ~crowd:among(law.birth)
  elseif law.lively_blocks then
    local lives = alive:neighbourhood_numbers():among(law.lively_blocks)
    return alive & lives | empty & ~lives
  end
  local sums = { alive = alive, row = alive, crowd = 0 } ---@type table<string, any>
  for _, sum in ipairs(law.sums) do
    sums[sum.name] = sums[sum.still] + sums[sum.moved]:shifted(sum.down, sum.right)
  end
  local function is_within(range) return sums.crowd:ge(range[1]) & sums.crowd:le(range[2]) end
  return alive & is_within(law.survival_range) | empty & ~is_within(law.birth_range)
end
