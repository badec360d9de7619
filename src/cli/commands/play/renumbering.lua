-- Finds where each level of a pack has gone, after the pack has been edited.
local renumbering = {}

---Titles that only count, such as "Level 3", are left out: an insertion gives them to other levels.
---@param levels Levels
---@return table<integer, string> titles by number, of the levels that share theirs with no other
local function unique_titles(levels)
  local counts, titles = {}, {}
  for _, level in ipairs(levels.list) do
    if level.title then counts[level.title] = (counts[level.title] or 0) + 1 end
  end
  for number, level in ipairs(levels.list) do
    local is_own = counts[level.title] == 1
      and level.title:lower():gsub("^level ", "") ~= tostring(number)
    titles[number] = is_own and level.title or nil
  end
  return titles
end

---@param levels Levels
---@return string[]
local function boards(levels) return levels.boards end

---@param levels Levels
---@return integer[]
local function numbers(levels)
  local list = {}
  for number in ipairs(levels.list) do
    list[number] = number
  end
  return list
end

---Each level is matched at most once: by its title, or else by its board, or else by its number. So a
---level that was removed does not pass for the one that has moved up into its place.
---@param old Levels
---@param new Levels
---@param may_use_numbers boolean
---@return table<integer, integer> new_numbers by the old ones, of the levels that are still there
function renumbering.match(old, new, may_use_numbers)
  local new_numbers, is_taken = {}, {}
  for _, keys_of in ipairs { unique_titles, boards, may_use_numbers and numbers or nil } do
    local old_keys, new_keys, free = keys_of(old), keys_of(new), {}
    for number = #new.list, 1, -1 do
      local key = not is_taken[number] and new_keys[number]
      if key then
        free[key] = free[key] or {}
        table.insert(free[key], number)
      end
    end
    for number in ipairs(old.list) do
      local found = not new_numbers[number] and table.remove(free[old_keys[number]] or {})
      if found then
        new_numbers[number], is_taken[found] = found, true
      end
    end
  end
  return new_numbers
end

return renumbering
