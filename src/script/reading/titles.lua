-- Works out each level's title from the text between the boards of a pack.
--
-- A title stands in the last paragraph above its board, or in a `Title:` note. Packs put such notes,
-- and sometimes their comments, below the boards instead, which shows in the text after the last.
local titles = {}

---@param line TextLine
---@return string? key in lower case, for a note such as "Author: A. Name"
---@return string text without the marks of a comment, quotes or brackets
local function parse(line)
  local text = line.text:match("^[;#/%s]*(.*)$"):gsub("[,;%s]+$", ""):gsub("%s*=%s*[\"']*$", "")
  local key, value = text:match "^(%a[%a -]*):%s*(.*)$"
  if key and (value == "" or value:find "^%d+$" and key:lower() == "level") then key = nil end
  text = key and value or text:gsub(":$", "")
  return key and key:lower(),
    text:match "^'(.*)'$" or text:match '^"(.*)"$' or text:match "^%[(.*)%]$" or text
end

---@param gap Gap
---@param from_end boolean
---@return string? title that of its first or last `Title:` note
local function noted_title(gap, from_end)
  local found
  for _, line in ipairs(gap.lines) do
    local key, text = parse(line)
    if key == "title" and (from_end or not found) then found = text end
  end
  return found
end

---The lines of a gap's first or last paragraph that could be titles.
---@param gap Gap
---@param from_end boolean
---@return string[]
local function paragraph(gap, from_end)
  local lines, names = gap.lines, {}
  local step = from_end and -1 or 1
  for i = from_end and #lines or 1, from_end and 1 or #lines, step do
    local key, text = parse(lines[i])
    local is_title = not key and text:find "[%w\x80-\xFF]" and not text:find "^::"
    if is_title then table.insert(names, from_end and 1 or #names + 1, text) end
    if not lines[i + step] or lines[i + step].line ~= lines[i].line + step then break end
  end
  return names
end

---@param gaps Gap[] one above each board, and one after the last
---@return string[][] names for each board: its title first, and then others that select it too
function titles.of(gaps)
  local last, all = gaps[#gaps], {}
  local notes_follow = noted_title(last, false) ~= nil
  local titles_follow = not notes_follow and paragraph(last, false)[1] and not gaps[1].lines[1]
  for i = 1, #gaps - 1 do
    local names = titles_follow and paragraph(gaps[i + 1], false) or paragraph(gaps[i], true)
    local noted = notes_follow and noted_title(gaps[i + 1], false)
      or not notes_follow and noted_title(gaps[i], true)
    if noted then table.insert(names, 1, noted) end
    all[i] = names
  end
  return all
end

return titles
