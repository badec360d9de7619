-- What the name of a judge's file or folder says. Judges mark a test's input and its answer with a
-- word each, anywhere in the name: 1.in and 1.ans, input1.txt and output1.txt, I.1 and O.1, x.in.1
-- and x.out.1, in/ and out/. What is left without that word is the test's key.
local judge_names = {}

---@class JudgeName
---@field file string its name on disk
---@field name string without any .gz
---@field role? "input"|"answer"
---@field word? string that gives the role, as it is spelt
---@field before string what comes before the word; with no word, the name without its extension
---@field after string
---@field key string equal for the names of one test, whatever their case and punctuation

---@param words string
---@return table<string, true>
local function set_of(words)
  local set = {}
  for word in words:gmatch "%S+" do
    set[word] = true
  end
  return set
end

-- Each word for an input, and the one for its answer that usually goes with it.
local PARTNERS = {
  ["in"] = "out",
  i = "o",
  inp = "out",
  input = "output",
  inputs = "outputs",
  stdin = "stdout",
}

local ANSWER_WORDS = set_of [[a ans answer answers cor correct exp expect expected o ok out output
  outputs res result results sol stdout]]

-- A name may have two words for its role, as input1.out and expected_output.txt do.
local LEFT_OUT_OF_KEYS = set_of "expected in input out output"

local TEST_WORDS = set_of "case cases example examples sample samples test testcase testcases tests"

-- After these extensions, a word still gives a role. It does not in input.c, or in 1.in.bak.
local TEXT_EXTENSIONS = set_of "dat data text txt"

local OTHER_EXTENSIONS =
  set_of [[bat c cc class cpp cs css exe gif go h hpp htm html jar java jpg js
  kt lua md pas pdf png py rb rs sh so svg tar tex toml ts xml yaml yml]]
local OTHER_STEMS = set_of "copying licence license makefile readme"

---Where the words of a name are. A capital after a small letter starts a new one.
---@param name string
---@return { first: integer, last: integer, lower: string }[]
local function words_of(name)
  local words = {}
  for first, word in name:gmatch "()(%u*%l*)" do
    if word ~= "" then
      words[#words + 1] = { first = first, last = first + #word - 1, lower = word:lower() }
    end
  end
  return words
end

---@param word string in lower case
---@return "input"|"answer"|nil
local function role_of(word)
  return PARTNERS[word] and "input" or ANSWER_WORDS[word] and "answer" or nil
end

---A single letter is more often part of a test's name, as in a.in or 1a.in. It gives a role only as
---in 01.a or 1.i, and as in I.1 or o2.txt.
---@param stem string
---@param first integer
---@return boolean
local function is_marking_letter(stem, first)
  return first == #stem and stem:find "%.%a$" ~= nil
    or first == 1 and stem:find "^[ioIO]%p?%d+$" ~= nil
end

---@param text string
---@return string
local function key_of(text)
  local spaced = text:gsub("(%l)(%u)", "%1 %2"):lower()
  local parts = {}
  for letters, digits in spaced:gmatch "([%a\128-\255]*)(%d*)" do
    if letters ~= "" and not LEFT_OUT_OF_KEYS[letters] then parts[#parts + 1] = letters end
    if digits ~= "" then parts[#parts + 1] = digits:match "^0*(%d+)$" end
  end
  return table.concat(parts, " ")
end

---@param name string
---@return string stem
---@return string extension in lower case and without its dot; empty for none, and for "x.1"
local function split_extension(name)
  local stem, extension = name:match "^(.+)%.(%a%w*)$"
  return stem or name, (extension or ""):lower()
end

---A file that is gzipped is what its name says without that.
---@param name string
---@return string
function judge_names.without_gz(name) return name:match "^(.+)%.[gG][zZ]$" or name end

---Of several words that could give a role, the last does.
---@param file string
---@return JudgeName
function judge_names.parse(file)
  local name = judge_names.without_gz(file)
  local stem, extension = split_extension(name)
  local marked = TEXT_EXTENSIONS[extension] and stem or name
  local may_have_role = extension == "" or TEXT_EXTENSIONS[extension] or role_of(extension)
  local words = may_have_role and words_of(marked) or {}
  for index = #words, 1, -1 do
    local first, last, role = words[index].first, words[index].last, role_of(words[index].lower)
    if role and (last > first or is_marking_letter(marked, first)) then
      local before = name:sub(1, first - 1)
      return {
        file = file,
        name = name,
        role = role,
        word = name:sub(first, last),
        before = before,
        after = name:sub(last + 1),
        key = key_of(before .. " " .. marked:sub(last + 1)),
      }
    end
  end
  return { file = file, name = name, before = stem, after = name:sub(#stem + 1), key = key_of(stem) }
end

---Whether a file is plainly something else that is kept with tests, such as a program or a README.
---@param name string
---@return boolean
function judge_names.is_unrelated(name)
  local stem, extension = split_extension(judge_names.without_gz(name))
  if role_of(extension) then return false end
  return OTHER_EXTENSIONS[extension] or OTHER_STEMS[stem:lower()] or false
end

---Whether someone who saw this name might take the file for a test.
---@param name string
---@return boolean
function judge_names.suggests_test(name)
  for _, word in ipairs(words_of(name)) do
    if TEST_WORDS[word.lower] or word.last > word.first and role_of(word.lower) then return true end
  end
  return name:find "%d" ~= nil
end

---@param parsed JudgeName
---@return boolean
function judge_names.has_role_as_extension(parsed)
  return parsed.after == "" and parsed.before:find "%.$" ~= nil
end

---The name with another word in place of its own.
---@param input JudgeName
---@param word? string by default its usual partner, in the same case
---@return string
function judge_names.answer_name(input, word)
  if not word then
    word = PARTNERS[input.word:lower()]
    if not input.word:find "%l" then word = word:upper() end
    if input.word:find "^%u" then word = word:gsub("^%l", string.upper) end
  end
  return input.before .. word .. input.after
end

-- Affinities: as 1.in and 1.out, as 1.in and 1.sol, and as 1.in and output01.txt.
judge_names.USUAL, judge_names.ALIKE, judge_names.SAME_KEY = 3, 2, 1

---How well two names with the same key go together, for a folder that mixes layouts.
---@param input JudgeName
---@param answer JudgeName
---@return integer
function judge_names.affinity(input, answer)
  local word = (answer.word or ""):lower()
  if not input.word then
    if answer.name == input.name .. ".a" or answer.name == input.name then
      return judge_names.USUAL
    end
    return judge_names.SAME_KEY
  end
  if input.before ~= answer.before or input.after ~= answer.after then
    return judge_names.SAME_KEY
  end
  local own = input.word:lower()
  local is_usual = word == PARTNERS[own] or own == "in" and word == "ans"
  return is_usual and judge_names.USUAL or judge_names.ALIKE
end

return judge_names
