-- Rule strings, as Golly spells them. Life-like and Generations rules are read here. The code for any
-- other string is loaded only when one is met, which keeps the start quick.
local moongrid = require "moongrid"

local notation = {}

-- By the letter that ends a rule string.
local NEIGHBOURHOODS = {
  [""] = { shape = "square", size = 8 },
  v = { shape = "cross", size = 4 },
  h = { shape = "hex", size = 6 },
}

---Besides its name, states and bounds, a law has the fields of one family.
---@class life.Law
---@field name string in Golly's usual spelling
---@field states integer
---@field rows? integer of a bounded universe
---@field cols? integer
---@field torus? boolean
---@field shape? moongrid.Shape Life-like: the neighbours that are counted
---@field birth? integer[]
---@field survival? integer[]
---@field lively_blocks? integer[] non-totalistic: the 3x3 blocks, as numbers, whose centre will live
---@field range? integer Larger than Life: how far away a neighbour can be
---@field sums? life.Sum[]
---@field birth_range? integer[] the least and the most
---@field survival_range? integer[]

---@param text string
---@param cause string
local function refuse(text, cause) moongrid.refuse(("the rule '%s' %s"):format(text, cause)) end

---@diagnostic disable-next-line: redundant-parameter
local function uncommon() return require("life.uncommon", { fresh = true }) end

---Where only one of birth and survival has its letter, as in B3/23, the other is the one left.
---@param body string
---@return string
local function with_both_letters(body)
  local first, a, second, b, rest = body:match "^([bs]?)(%d*)[/_]([bs]?)(%d*)(.*)$"
  if not first or not (rest == "" or rest:find "^/") then return body end
  if first == "" then first = second == "s" and "b" or "s" end
  if second == "" then second = first == "s" and "b" or "s" end
  return first .. a .. "/" .. second .. b .. rest
end

---Gives the digits of survival, birth and the number of states; or nothing.
---@param body string
---@return string?, string?, string?
local function split(body)
  body = with_both_letters(body)
  if not body:find "^%a" then return nil end
  local parts = {}
  local rest = body:gsub("([bscg])(%d*)[/_]?", function(letter, digits)
    letter = letter == "g" and "c" or letter
    if parts[letter] then return nil end
    parts[letter] = digits
    return ""
  end)
  if not (parts.b or parts.s) or not rest:find(parts.c and "^$" or "^%d*$") then return nil end
  return parts.s or "", parts.b or "", parts.c or rest
end

---@param text string
---@param digits string
---@param most integer
---@return integer[]
local function counts(text, digits, most)
  local list = {}
  for count = 0, 9 do
    if digits:find(tostring(count)) then
      if count > most then
        refuse(text, ("counts %d neighbours where there are %d"):format(count, most))
      end
      table.insert(list, count)
    end
  end
  return list
end

---@param text string
---@param law life.Law
---@param bounds string
local function add_bounds(text, law, bounds)
  local kind, width, height = bounds:match "^([pt])(%d+),?(%d*)$"
  local least = 2 * (law.range or 0) -- as in Golly
  local cols = math.max(tonumber(width) or 0, least)
  local rows = math.max(tonumber(height ~= "" and height or width) or 0, least)
  local fits = math.max(cols, rows) <= 1 << 20 and cols * rows <= 1 << 30
  if not (kind and fits and cols * rows > 0) then
    refuse(text, uncommon().bounds_problem(bounds, fits))
  end
  law.cols, law.rows, law.torus = math.tointeger(cols), math.tointeger(rows), kind == "t"
  law.name = ("%s:%s%d,%d"):format(law.name, kind:upper(), cols, rows)
end

---Straight after a count, c is one of Hensel's letters, but for a capital in the form B2S345C4.
---@param text string
---@param spelt string without spaces or bounds
---@return life.Law?
local function parse_totalistic(text, spelt)
  if spelt:find "%d[Cc]" and not spelt:find "%dC%d+[VvHh]?$" then return nil end
  local body, suffix = spelt:lower():match "^(.-)([vh]?)$"
  local survival, birth, states = split(body)
  if not survival or not birth then return nil end
  local neighbourhood = NEIGHBOURHOODS[suffix]
  local law = {
    birth = counts(text, birth, neighbourhood.size),
    survival = counts(text, survival, neighbourhood.size),
    states = states == "" and 2 or tonumber(states),
    shape = neighbourhood.shape,
  }
  local b, s = table.concat(law.birth), table.concat(law.survival)
  law.name = (law.states == 2 and "B" .. b .. "/S" .. s or s .. "/" .. b .. "/" .. law.states)
    .. suffix:upper()
  return law
end

---@param text string
---@return life.Law
function notation.parse(text)
  local spelt, colon, bounds = text:gsub("%s", ""):match "^([^:]*)(:?)(.*)$"
  local law = parse_totalistic(text, spelt)
    or uncommon().parse(spelt, function(cause) refuse(text, cause) end)
  ---@cast law life.Law
  if law.states < 2 or law.states > 256 then refuse(text, "must have from 2 to 256 states") end
  if colon ~= "" then add_bounds(text, law, bounds:lower()) end
  if (law.birth or law.lively_blocks or law.birth_range)[1] == 0 and not law.rows then
    refuse(text, "has B0, which would fill an infinite universe; add bounds such as :T100,100")
  end
  return law
end

return notation
