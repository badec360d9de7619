-- A problem's page, or the part of it with the samples: finds each sample's input and its answer by
-- their headings, and leaves out the rest.
local pages = {}

---@class PageSample
---@field title? string its heading, if that is numbered
---@field line integer of its heading
---@field input string with blank lines above it, so that its lines keep their numbers
---@field answer? string

---A longer input is taken not to be a page, so that it need not be held in memory.
pages.MOST_BYTES = 1 << 20

local WORDS = {
  input = "input 입력 输入 輸入 入力 stdin entrada eingabe entrée входные Входные ввод Ввод",
  output = "output 출력 输出 輸出 出力 stdout salida saída ausgabe sortie выходные Выходные вывод Вывод",
  sample = "sample samples example examples test 예제 예시 样例 示例 例 ejemplo exemplo beispiel "
    .. "exemple примеры Примеры пример Пример",
  other = "explanation note notes hint hints constraints source 힌트 출처 설명 해설 알고리즘 "
    .. "解释 提示 说明 примечание Примечание",
  filler = "copy copied 복사 复制 case expected for the of de данные 분류",
}

local MEANINGS, LONGEST_WORD = {}, 0
for meaning, words in pairs(WORDS) do
  for word in words:gmatch "%S+" do
    MEANINGS[word], LONGEST_WORD = meaning, math.max(LONGEST_WORD, #word)
  end
end

---@class Heading
---@field kind "input"|"output"|"other"
---@field is_sample boolean it says so, as "Sample Input" does
---@field title string
---@field rest string what follows its colon

---Words may be written together, so the longest that fits is taken each time.
---@param label string
---@return table<string, true>? meanings nil unless it is made of a heading's words
local function meanings_of(label)
  local rest, meanings = label:lower():gsub("【", ""):gsub("】", ""):gsub("[%p%d%s]", ""), {}
  while rest ~= "" do
    local length = math.min(#rest, LONGEST_WORD)
    while length > 0 and not MEANINGS[rest:sub(1, length)] do
      length = length - 1
    end
    if length == 0 then return nil end
    rest, meanings[MEANINGS[rest:sub(1, length)]] = rest:sub(length + 1), true
  end
  return meanings
end

local LONGEST_HEADING = 60

---@param line string
---@return Heading?
function pages.heading(line)
  if line:find "^%s*[%[{][\"'%[{]" or #line > pages.MOST_BYTES then return nil end
  local label, rest = line:gsub("\u{A0}", " "):gsub("：", ":"):match "^([^:]*):?[*_]*(.*)$"
  -- A word in capitals may be a row of a board.
  if #label > LONGEST_HEADING or line:find "^%s*%u+%s*$" or label:find "[=\"']" then return nil end
  local meanings = meanings_of(label) or {}
  local kind = not meanings.other and (meanings.output and "output" or meanings.input and "input")
    or (meanings.other or meanings.sample) and "other"
  if not kind then return nil end
  local title = label:gsub("복사", ""):gsub("[*_#]", ""):match "^%s*(.-)%s*$"
  return { kind = kind, is_sample = meanings.sample == true, title = title, rest = rest }
end

---HackerRank shows the input at the left, under STDIN, and the same as arguments beside it.
---@param line string
---@return integer? width of the left column
function pages.left_column(line)
  return line:find("STDIN", 1, true) and line:gsub("\u{A0}", " "):match "^%s*STDIN%s+()%a"
end

---Copying may shrink the gap between the columns, so the right one is also known by its code.
---@param line string
---@param width? integer nil if the gap has shrunk
---@return string
local function left_part(line, width)
  local left = line:gsub("\u{A0}", " "):sub(1, width and width - 1)
  left =
    left:gsub("→.*", ""):gsub("(%S)\t.*", "%1"):gsub("%s%a+%s*=.*", ""):gsub("%s['\"%[].*", "")
  return left:find "^%s*%-%-[-%s]*$" and "" or (left:gsub("%s+$", ""))
end

---@param lines string[]
local function keep_left_column(lines)
  local has_columns, width = false, nil
  for i, line in ipairs(lines) do
    if has_columns then
      lines[i] = left_part(line, width)
    elseif pages.left_column(line) then
      has_columns, lines[i] = true, ""
      width = not line:find "STDIN%s%a" and pages.left_column(line) or nil
    end
  end
end

---@class Section
---@field heading Heading
---@field line integer
---@field lines string[] from the heading's own line on

---Text before any heading is an input, unless the page proves to have headings for those.
---@param text string
---@param first_line integer
---@return Section[]
local function split_sections(text, first_line)
  local opening = { kind = "input", is_sample = false, title = "", rest = "" }
  local sections, number = { { heading = opening, line = first_line, lines = {} } }, first_line
  for line in text:gsub("\r\n?", "\n"):gmatch "([^\n]*)\n?" do
    local heading, last = pages.heading(line), sections[#sections]
    if
      not heading
      and pages.left_column(line)
      and (last.heading.kind ~= "input" or #sections == 1)
    then
      heading = { kind = "input", is_sample = true, title = "STDIN", rest = line }
    end
    if heading then
      sections[#sections + 1] = { heading = heading, line = number, lines = { heading.rest } }
    else
      table.insert(
        last.lines,
        line:find "^%s*Copy%s*$" and "" or line:find "^%s*```" and "" or line
      )
    end
    number = number + 1
  end
  return sections
end

---The statement has sections on the input and the output too. They come before the samples' own.
---@param sections Section[]
---@return integer
local function first_of_samples(sections)
  local first_input
  for i = 2, #sections do
    if sections[i].heading.kind == "input" then first_input = first_input or i end
  end
  for i, section in ipairs(first_input and sections or {}) do
    local following = section.heading.kind == "other" and sections[i + 1] or section
    if section.heading.is_sample and following.heading.kind == "input" then return i end
  end
  return first_input or 1
end

---An answer ends where, after a blank line, the page goes on in prose.
---@param lines string[]
---@return string
local function answer_in(lines)
  local kept = {}
  for i, line in ipairs(lines) do
    local is_prose = line:find "%a%a+ %a%a+ %a" or line:find "^#+ %S%S" or line:find "[\xE3-\xED]"
    if is_prose and kept[1] and not lines[i - 1]:find "%S" then break end
    if kept[1] or line:find "%S" then kept[#kept + 1] = i == 1 and line:match "%S.*" or line end
  end
  return (table.concat(kept, "\n"):match "^.*%S" or "")
end

---A quick test, which spares most inputs the search for headings.
---@param text string
---@return boolean
function pages.may_have_answer(text)
  local lower = text:lower()
  for word in WORDS.output:gmatch "%S+" do
    if lower:find(word, 1, true) then return true end
  end
  return false
end

---@param text string
---@param first_line? integer the number of its first line
---@return PageSample[]? samples nil if it is no page
function pages.samples(text, first_line)
  local sections, samples, title = split_sections(text, first_line or 1), {}, nil
  local first, is_page = first_of_samples(sections), false
  for i = first, #sections do
    local section, last = sections[i], samples[#samples]
    local heading, lines = section.heading, section.lines
    is_page = is_page or i > 1 and heading.kind ~= "other"
    if heading.kind == "input" and table.concat(lines):find "%S" then
      keep_left_column(lines)
      if not lines[1]:find "[%[{(]" then lines[1] = lines[1]:gsub("^%s+", "", i > 1 and 1 or 0) end
      local input = ("\n"):rep(section.line - 1) .. table.concat(lines, "\n")
      samples[#samples + 1] =
        { title = (title or heading.title):match ".*%d.*", line = section.line, input = input }
    elseif heading.kind == "output" and last then
      last.answer = last.answer or answer_in(lines)
    end
    title = heading.kind == "other" and heading.is_sample and heading.title or nil
  end
  return is_page and samples or nil
end

return pages
