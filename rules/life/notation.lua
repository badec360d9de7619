-- Rule strings of Life-like and Generations automata, as Golly spells them.
local moongrid = require "moongrid"

local notation = {}

-- By the letter that ends a rule string.
local NEIGHBOURHOODS = {
  [""] = { shape = "square", size = 8 },
  v = { shape = "cross", size = 4 },
  h = { shape = "hex", size = 6 },
}

-- By the letter that starts the bounds.
local UNSUPPORTED_TOPOLOGIES = { k = "a Klein bottle", c = "a cross-surface", s = "a sphere" }

local UNSUPPORTED_FAMILIES = {
  { pattern = "^r%d+,", name = "a Larger than Life rule" },
  { pattern = "^map", name = "a MAP rule" },
  { pattern = "^w%d+$", name = "a Wolfram rule" },
  { pattern = "^[bs]?[%d/_bs]*%d%-?[aceijknqrtwyz][-%d/_a-z]*$", name = "a non-totalistic rule" },
  { pattern = "^%a[%w_-]+$", name = "a named rule table" },
}

---@class life.Law
---@field name string in Golly's usual spelling
---@field birth integer[]
---@field survival integer[]
---@field states integer
---@field shape moongrid.Shape
---@field rows? integer of a bounded universe
---@field cols? integer
---@field torus? boolean

---@param text string
---@param cause string
local function refuse(text, cause) moongrid.refuse(("the rule '%s' %s"):format(text, cause)) end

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
  local topology = UNSUPPORTED_TOPOLOGIES[bounds:sub(1, 1)]
  if topology then
    refuse(text, "is on " .. topology .. "; only planes (:P) and tori (:T) are supported")
  end
  if bounds:find "^t.*[-+]" then refuse(text, "is on a shifted torus, which is not supported") end
  if not kind then refuse(text, "has bounds that are not :Pwidth,height or :Twidth,height") end
  local cols, rows = tonumber(width) or 0, tonumber(height ~= "" and height or width) or 0
  if cols == 0 or rows == 0 then
    refuse(text, "is on an infinite strip or tube, which is not supported")
  end
  if math.max(cols, rows) > 1 << 20 or cols * rows > 1 << 30 then
    refuse(text, "has bounds past the size limit of 2^20 a side and 2^30 cells")
  end
  law.cols, law.rows, law.torus = math.tointeger(cols), math.tointeger(rows), kind == "t"
  law.name = ("%s:%s%d,%d"):format(law.name, kind:upper(), cols, rows)
end

---@param text string
---@param body string
local function refuse_family(text, body)
  for _, family in ipairs(UNSUPPORTED_FAMILIES) do
    if body:find(family.pattern) then
      refuse(text, "is " .. family.name .. "; only Life-like and Generations rules are supported")
    end
  end
  refuse(text, "is not like B3/S23, 23/3 or 345/2/4")
end

---@param text string
---@return life.Law
function notation.parse(text)
  local whole, colon, bounds = text:lower():gsub("%s", ""):match "^([^:]*)(:?)(.*)$"
  local body, suffix = whole:match "^(.-)([vh]?)$"
  local survival, birth, states = split(body)
  if not survival or not birth then refuse_family(text, whole) end
  local neighbourhood = NEIGHBOURHOODS[suffix]
  local law = {
    birth = counts(text, birth --[[@as string]], neighbourhood.size),
    survival = counts(text, survival --[[@as string]], neighbourhood.size),
    states = states == "" and 2 or tonumber(states),
    shape = neighbourhood.shape,
  }
  if law.states < 2 or law.states > 256 then refuse(text, "must have from 2 to 256 states") end
  local b, s = table.concat(law.birth), table.concat(law.survival)
  law.name = (law.states == 2 and "B" .. b .. "/S" .. s or s .. "/" .. b .. "/" .. law.states)
    .. suffix:upper()
  if colon ~= "" then add_bounds(text, law, bounds) end
  if law.birth[1] == 0 and not law.rows then
    refuse(text, "has B0, which would fill an infinite universe; add bounds such as :T100,100")
  end
  return law
end

return notation
