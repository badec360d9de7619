-- Text between boards is passed over, so it must not be anything that was meant to be read: a row in
-- the wrong symbols, a header with a slip in it, a parameter, or a broken list.
local core = require "core"
local errors = require "script.runtime.errors"

local gap_checks = {}

---@param text string
---@return integer cells that it would have as a row
local function width_of(text)
  local _, tokens = text:gsub("[^%s,;]+", "")
  return tokens == 1 and #core.graphemes((text:gsub("[\"',]", ""))) or tokens
end

---Whether a title could be a row of that many cells, perhaps in symbols that the rule lacks.
---@param line TextLine
---@param cols integer
---@param chars? string
---@return boolean
local function could_be_row(line, cols, chars)
  local text = line.text
  local is_word = (text:find "%u%l%l" or text:find "%l%l%u") and not text:find "^None"
  local is_prose = text:find "%a%a%a%a%a" and text:find "%s"
  local is_ruled_line = text:find "^[-_]+$" and chars and chars:find " "
  return line.kind ~= "note"
    and not (is_word or is_prose or is_ruled_line)
    and width_of(text) == cols
end

---Whether a line ends in a row, as "board = AAB" does.
---@param line TextLine
---@param cols integer
---@param chars? string
---@return boolean
local function ends_in_row(line, cols, chars)
  local row = line.text:match "^[^;].*[=:]%s*(%S.*)$"
  for _, symbol in ipairs(core.graphemes(row or "")) do
    if not ((chars or "-0123456789") .. " ,\"'"):find(symbol, 1, true) then return false end
  end
  return row ~= nil and cols > 1 and width_of(row) == cols
end

---@param pasted Pasted
---@param line TextLine
local function refuse_doubtful(pasted, line)
  local cause = "this line may be a title or a row of the board; start a title with ';'"
  errors.refuse_at(pasted.name, line.line, 0, cause)
end

---Reads lines as the rows of a board, which says best what is wrong with them.
---@param pasted Pasted
---@param lines TextLine[]
local function refuse_as_rows(pasted, lines)
  pasted.input:assemble(core.grid(1, 1), lines, {})
  refuse_doubtful(pasted, lines[1])
end

---@param pasted Pasted
---@param gap Gap
function gap_checks.no_broken_list(pasted, gap)
  for _, code in ipairs(gap.statements) do
    local line = code.lines[1]
    local is_list = line.text:find "^[%[{].*," or line.text:find "=%s*[%[{].*,"
    if is_list and line.kind ~= "note" and not gap.answer then
      pasted:refuse(line, "this list is not a board: one of its items is missing, or is no cell")
    end
  end
end

---Whether a line looks like cells. Sokoban packs also have lines of moves among their notes.
---@param line? TextLine
---@param chars? string
---@return boolean
local function looks_like_cells(line, chars)
  local text = line and line.text or ""
  if not line or not could_be_row(line, width_of(text), chars) then return false end
  local is_moves = chars
    and chars:find " "
    and text:find "[lurdLURD]"
    and not text:find "[^%dlurdLURD%p]"
  local is_phrase = text:find "[^%s,;][^%s,;][%s,;]+[^%s,;]" or text:find "[%s,;][^%s,;][^%s,;]"
  return width_of(text) > 1 and not (is_moves or is_phrase or text:find "^[-=*~:_/]+$")
end

---A whole level may be drawn in the wrong symbols: as lines of one width, or alone under a comment.
---@param pasted Pasted
---@param gap Gap
---@param is_last boolean no board follows
local function check_no_level(pasted, gap, is_last)
  local lines, chars = gap.lines, pasted.format.chars
  for i, line in ipairs(lines) do
    local above, below = lines[i - 1], lines[i + 1]
    local has_twin = below
      and below.line == line.line + 1
      and width_of(below.text) == width_of(line.text)
    local is_alone = above
      and above.text:find "^;"
      and (below and below.text:find "^;" or not below and is_last)
    if
      looks_like_cells(line, chars) and (is_alone or has_twin and looks_like_cells(below, chars))
    then
      refuse_as_rows(pasted, { line })
    end
  end
end

---A pack may number its levels. Any other number needs a header.
---@param pasted Pasted
---@param gap Gap
local function check_no_numbers(pasted, gap)
  local is_pack = pasted.format.has_levels or (pasted.format.chars or ""):find " "
  for _, code in ipairs(gap.statements) do
    local numbers, line = pasted:numbers_in(code), code.lines[1]
    if numbers[1] and numbers[1].names and not (is_pack and line.kind == "note") then
      pasted:refuse(line, "a picture takes its numbers from a header, and not by name")
    end
    local is_number = numbers[1] and not numbers[1].names and not is_pack
    local are_numbers = line.text:find "^%d+[%s,]+%d"
    if are_numbers and not pasted.format.header[1] and line.text:find "[1-9]" then
      pasted:refuse(line, "these numbers are not cells, and the rule has no 'header' to take them")
    end
    if is_number or are_numbers then refuse_as_rows(pasted, code.lines) end
  end
end

---@param pasted Pasted
---@param gap Gap
---@param board moongrid.Grid which has just been read
---@param earlier_cols integer those of the board before
function gap_checks.above_picture(pasted, gap, board, earlier_cols)
  local lines, cols, chars = gap.lines, board:cols(), pasted.format.chars
  local has_header = select(3, pasted.input:last_board())
  gap_checks.no_broken_list(pasted, gap)
  for i, line in ipairs(lines) do
    local fits = could_be_row(line, cols, chars)
      or i == 1 and could_be_row(line, earlier_cols, chars)
    if fits and line.kind == "row" then refuse_doubtful(pasted, line) end
    local is_beside_board = i == 1 or i == #lines
    if fits and not has_header and is_beside_board then refuse_as_rows(pasted, { line }) end
    local touches = not has_header and line.line + 1 == gap.next_line
    if touches and ends_in_row(line, cols, chars) then refuse_doubtful(pasted, line) end
  end
  if has_header then return end
  check_no_level(pasted, gap, false)
  check_no_numbers(pasted, gap)
end

---@param pasted Pasted
---@param gap Gap the whole input
local function refuse_lack_of_board(pasted, gap)
  local rows = {}
  for _, line in ipairs(gap.lines) do
    rows[#rows + 1] = line.kind ~= "note" and line or nil
  end
  if not rows[1] then errors.refuse("%s: there is no board, only notes", pasted.name) end
  refuse_as_rows(pasted, rows)
end

---@param pasted Pasted
---@param gap Gap
local function check_after_code(pasted, gap)
  local arguments = pasted:new_arguments()
  for _, code in ipairs(gap.statements) do
    local stray = arguments:take_named(pasted:numbers_in(code))[1]
    if stray then arguments:refuse_stray(stray) end
  end
end

---Text may end the input if it starts as a note, or follows code or a board that had a title.
---@param pasted Pasted
---@param gap Gap
---@param latest "bare"|"titled"|"code"
function gap_checks.at_end(pasted, gap, latest)
  gap_checks.no_broken_list(pasted, gap)
  if not gap.follows_board then return refuse_lack_of_board(pasted, gap) end
  if latest == "code" then return check_after_code(pasted, gap) end
  local first, _, cols, had_header = gap.lines[1], pasted.input:last_board()
  if
    first.kind ~= "note" and (latest == "bare" or could_be_row(first, cols, pasted.format.chars))
  then
    local wanted = had_header and "the header of another case" or "a board under this title"
    pasted:refuse(first, ("expected %s, or the end, but found '%.40s'"):format(wanted, first.text))
  end
  check_no_level(pasted, gap, true)
  check_no_numbers(pasted, gap)
end

return gap_checks
