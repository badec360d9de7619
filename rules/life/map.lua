-- MAP rules, which spell in base 64 a cell's next state for each way to fill its neighbourhood.
-- With Generations, "/" and the number of states follow.
local map = {}

local BASE_64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

-- The square, the hexagon and the cross: each one's length in base 64, and its cells in a 3x3 block.
local NEIGHBOURHOODS = {
  { length = 86, cells = tonumber("111111111", 2) },
  { length = 22, cells = tonumber("110111011", 2) },
  { length = 6, cells = tonumber("010111010", 2) },
}

---@param block integer
---@param cells integer
---@return integer index the bits of the block at those cells, closed up
local function index_of(block, cells)
  local index = 0
  for bit = 8, 0, -1 do
    if cells >> bit & 1 == 1 then index = index << 1 | block >> bit & 1 end
  end
  return index
end

---@param code string
---@param cells integer
---@return integer[]
local function lively_blocks(code, cells)
  local blocks = {}
  for block = 0, 511 do
    local index = index_of(block, cells)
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
    local states = rest == "" and 2 or rest and tonumber(rest:match "^/(%d+)$")
    if states then
      return {
        name = "MAP" .. code .. (states == 2 and "" or "/" .. states),
        states = states,
        lively_blocks = lively_blocks(code, neighbourhood.cells),
      }
    end
  end
  refuse "is not a MAP rule, which has 86, 22 or 6 characters of base 64 after MAP"
end

return map
