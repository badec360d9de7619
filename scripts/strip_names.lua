-- Takes the names of locals and upvalues out of a Lua 5.4 dump, and leaves its line numbers. Loading
-- those names would add a sixth to the work of starting the engine.
local HEADER_SIZE = 32 -- with the main function's number of upvalues
local NONE = "\x80" -- a count of 0

---@param bytes string
---@return string
return function(bytes)
  local parts, from, at = {}, 1, HEADER_SIZE + 1

  local function count()
    local value = 0
    repeat
      local byte = bytes:byte(at)
      value, at = value << 7 | byte & 0x7F, at + 1
    until byte >= 0x80
    return value
  end
  local function skip(size) at = at + size end
  local function skip_string() skip(math.max(count() - 1, 0)) end
  local function skip_list(skip_item)
    for _ = 1, count() do
      skip_item()
    end
  end
  local function skip_constant()
    local NUMBER, STRING, kind = 3, 4, bytes:byte(at) & 0x0F
    skip(kind == NUMBER and 9 or 1)
    if kind == STRING then skip_string() end
  end
  local function skip_two_counts() return count(), count() end

  local function strip_function()
    skip_string() -- its source
    skip_two_counts() -- its first and last lines
    skip(3) -- its parameters and registers
    skip(4 * count()) -- its code
    skip_list(skip_constant)
    skip(3 * count()) -- its upvalues
    skip_list(strip_function)
    skip(count()) -- its lines, relative and then absolute
    skip_list(skip_two_counts)
    parts[#parts + 1] = bytes:sub(from, at - 1) .. NONE .. NONE
    skip_list(function() return skip_string(), skip_two_counts() end)
    skip_list(skip_string)
    from = at
  end

  strip_function()
  assert(at == #bytes + 1, "this Lua dumps functions in an unknown way")
  return table.concat(parts)
end
