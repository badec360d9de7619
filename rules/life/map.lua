-- MAP rules, which spell in base 64 a cell's next state for each way to fill its neighbourhood.
-- With Generations, "/" and the number of states follow.
local map = {}

local BASE_64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

-- Each cell's bit in the number of a 3x3 block.
local NW, N, NE, W, C, E, SW, S, SE = 8, 7, 6, 5, 4, 3, 2, 1, 0

-- The square, the hexagon and the cross: each one's length in base 64, and its cells from the highest
-- bit of an index down. Golly orders the hexagon's in one way with Generations, and in another without.
local NEIGHBOURHOODS = {
  { length = 86, cells = { NW, N, NE, W, C, E, SW, S, SE } },
  { length = 22, cells = { S, SE, W, C, E, NW, N }, with_states = { NW, N, W, C, E, S, SE } },
  { length = 6, cells = { N, W, C, E, S } },
}

---@param code string
---@param cells integer[]
---@return integer[]
local function lively_blocks(code, cells)
  local blocks = {}
  for block = 0, 511 do
    local index = 0
    for _, bit in ipairs(cells) do
      index = index << 1 | block >> bit & 1
    end
    local digit = BASE_64:find(code:sub(index // 6 + 1, index // 6 + 1), 1, true) - 1
    if digit >> 5 - index % 6 & 1 == 1 then table.insert(blocks, block) end
  end
  return blocks
end

---@param text string without spaces or bounds
---@param refuse fun(cause: string)
---@return life.Law?
function map.parse(text, refuse)
  for _, neighbourhood in ipairs(NEIGHBOURHOODS) do
    local code, rest = text:match("^...(" .. ("[%w+/]"):rep(neighbourhood.length) .. ")=?=?(.*)$")
    local states = rest and tonumber(rest:match "^/(%d+)$")
    if states or rest == "" then
      local cells = states and neighbourhood.with_states or neighbourhood.cells
      return {
        name = "MAP" .. code .. (states and "/" .. states or ""),
        states = states or 2,
        lively_blocks = lively_blocks(code, cells),
      }
    end
  end
  refuse "is not a MAP rule, which has 86, 22 or 6 characters of base 64 after MAP"
end

return map
