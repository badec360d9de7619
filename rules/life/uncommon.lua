-- Rule strings that are not Life-like: has the other families read, and words the refusals.
local uncommon = {}

-- By the letter that starts the bounds.
local UNSUPPORTED_TOPOLOGIES = { k = "a Klein bottle", c = "a cross-surface", s = "a sphere" }

-- The patterns are for a rule in lower case.
local FAMILIES = {
  { pattern = "^r?%d+,", notation = require "life.larger" },
  { pattern = "^map", notation = require "life.map" },
  { pattern = "^[%d/_bscg]*%d[-aceijknqrtwyz][-%w/_]*$", notation = require "life.hensel" },
}

---@param text string without spaces or bounds
---@param refuse fun(cause: string)
---@return life.Law?
function uncommon.parse(text, refuse)
  for _, family in ipairs(FAMILIES) do
    if text:lower():find(family.pattern) then return family.notation.parse(text, refuse) end
  end
  if text:find "^[Ww]%d+$" then refuse "is a Wolfram rule, which is not supported" end
  if text:find "^%a[%w_-]+$" then refuse "is a named rule table, which is not supported" end
  refuse "is not like B3/S23, 23/3 or 345/2/4"
end

---@param bounds string in lower case, and not those of a plane or a torus that can be run
---@param fits boolean whether their size is within the limit
---@return string cause
function uncommon.bounds_problem(bounds, fits)
  local topology = UNSUPPORTED_TOPOLOGIES[bounds:sub(1, 1)]
  if topology then
    return "is on " .. topology .. "; only planes (:P) and tori (:T) are supported"
  end
  if bounds:find "^t.*[-+]" then return "is on a shifted torus, which is not supported" end
  if not bounds:find "^[pt]%d+,?%d*$" then
    return "has bounds that are not :Pwidth,height or :Twidth,height"
  end
  if not fits then return "has bounds past the size limit of 2^20 a side and 2^30 cells" end
  return "is on an infinite strip or tube, which is not supported"
end

return uncommon
