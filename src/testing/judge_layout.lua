-- Pairs a judge's inputs with their answers, in any layout.
--
-- An input's answers are the files with its key (judge_names.lua): in its own folder or, if there are
-- none, in the folder that mirrors it, as out/ mirrors in/. Where inputs share a key, as 1.in and
-- input1.txt do, each answer goes to the one whose name is most like its own.
--
-- Pairing depends only on what is on disk, so an input gets the same answers whether it is named
-- alone or found in a folder.
local core = require "core"
local judge_names = require "testing.judge_names"

-- How far above a file its in/ may be, as in in/group1/easy/1.txt.
local MOST_LEVELS = 3

---@class JudgeFile: JudgeName
---@field is_used? boolean as the answer of an input that has been paired

---@class JudgeListing
---@field files table<string, JudgeFile> by name
---@field by_key table<string, JudgeFile[]>
---@field folders JudgeName[] those within it whose names have a role

---@class JudgeFolder
---@field prefix string its path, ready for a name to be added
---@field listing JudgeListing
---@field role? "input"|"answer" of its files whose names have none
---@field mirrors JudgeFolder[] where else the answers may be
---@field new_mirror? string the prefix of a mirror that does not exist yet
---@field takes_any_name? boolean for a mirror: whether names with no role are paired
---@field models? table<string, JudgeModel> by the word of their inputs

---@class JudgeModel an input with an answer, which new answers are named after
---@field input JudgeFile
---@field answer JudgeFile
---@field prefix string of the answer

---@class JudgeLayout
---@field private listings table<string, JudgeListing> by real path
---@field private folders table<string, JudgeFolder> by prefix
local JudgeLayout = {}
JudgeLayout.__index = JudgeLayout

---Each folder is read once, so a layout does not see later changes.
---@return JudgeLayout
function JudgeLayout.new() return setmetatable({ listings = {}, folders = {} }, JudgeLayout) end

-- ---- Folders ----

---@private
---@param prefix string
---@return JudgeListing
function JudgeLayout:listing(prefix)
  local real = core.real_path(prefix .. ".") or prefix
  if self.listings[real] then return self.listings[real] end
  local listing, names = { files = {}, by_key = {}, folders = {} }, core.list_folder(real) or {}
  table.sort(names)
  for _, name in ipairs(names) do
    local parsed = judge_names.parse(name)
    if core.file_kind(prefix .. name) == "folder" then
      if parsed.role then table.insert(listing.folders, parsed) end
    elseif not judge_names.is_unrelated(name) then
      listing.files[name], listing.by_key[parsed.key] = parsed, listing.by_key[parsed.key] or {}
      table.insert(listing.by_key[parsed.key], parsed)
    end
  end
  self.listings[real] = listing
  return listing
end

---@param prefix string
---@return string parent its prefix
---@return string name
local function split_folder(prefix)
  local parent, name = prefix:match "^(.-)([^/]+)/+$"
  if name and name ~= "." and name ~= ".." then return parent, name end
  return (name == "." and parent or prefix) .. "../",
    (core.real_path(prefix .. ".") or ""):match "[^/]*$"
end

---Adds the folders in `parent` that are for the answers of `key`.
---@private
---@param folder JudgeFolder
---@param parent string
---@param key string
---@param below? string the way from each down to the mirror; nil if they are in the folder itself
function JudgeLayout:add_mirrors(folder, parent, key, below)
  for _, other in ipairs(self:listing(parent).folders) do
    if other.role == "answer" and other.key == key then
      local prefix = parent .. other.file .. "/" .. (below or "")
      local mirror =
        { prefix = prefix, listing = self:listing(prefix), takes_any_name = below ~= nil }
      table.insert(folder.mirrors, mirror)
    end
  end
end

---A folder such as built-in/ is for inputs only if there is a built-out/.
---@private
---@param prefix string
---@return JudgeFolder
function JudgeLayout:folder(prefix)
  if self.folders[prefix] then return self.folders[prefix] end
  local folder = { prefix = prefix, listing = self:listing(prefix), mirrors = {} }
  local parent, below = prefix, ""
  for level = 1, MOST_LEVELS do
    local name
    parent, name = split_folder(parent)
    local parsed = judge_names.parse(name)
    if parsed.role == "input" then self:add_mirrors(folder, parent, parsed.key, below) end
    if parsed.role == "input" and level == 1 and parsed.word == name then
      folder.new_mirror = parent .. judge_names.answer_name(parsed) .. "/"
    end
    if parsed.role == "answer" or folder.mirrors[1] or folder.new_mirror then
      folder.role = parsed.role
      break
    end
    below = name .. "/" .. below
  end
  self:add_mirrors(folder, prefix, "")
  self.folders[prefix] = folder
  return folder
end

---@private
---@param path string
---@return JudgeFolder
---@return JudgeFile
function JudgeLayout:locate(path)
  local prefix, name = path:match "^(.-)([^/]*)$"
  local folder = self:folder(prefix)
  return folder, folder.listing.files[name] or judge_names.parse(name) --[[@as JudgeFile]]
end

-- ---- Pairing ----

---How well an answer suits an input; 0 if another input has a better claim. Between two that have
---only the key in common with it, nothing decides but a word for "input".
---@param input JudgeFile
---@param answer JudgeFile
---@param rivals JudgeFile[] the files beside the input that have its key
---@return integer
local function claim(input, answer, rivals)
  local affinity = judge_names.affinity(input, answer)
  for _, rival in ipairs(rivals) do
    local other = rival ~= input and rival.role ~= "answer" and judge_names.affinity(rival, answer)
    local is_tie = other == affinity and affinity == judge_names.SAME_KEY
    if other and other > affinity or is_tie and (rival.role or not input.role) then return 0 end
  end
  return affinity
end

---@param folder JudgeFolder
---@param input JudgeFile
---@param place JudgeFolder the folder or one of its mirrors
---@return JudgeFile[] answers those that suit it best
local function answers_in(folder, input, place)
  local rivals, best, answers = folder.listing.by_key[input.key] or {}, 1, {}
  for _, file in ipairs(place.listing.by_key[input.key] or {}) do
    local is_answer = file.role == "answer" or place.takes_any_name and not file.role
    local strength = is_answer and file ~= input and claim(input, file, rivals) or 0
    if strength > best then
      best, answers = strength, {}
    end
    if strength == best then table.insert(answers, file) end
  end
  return answers
end

---@param folder JudgeFolder
---@param input JudgeFile
---@return JudgeFile[] answers
---@return string prefix of their folder
local function find_answers(folder, input)
  local answers, prefix = answers_in(folder, input, folder), folder.prefix
  for _, mirror in ipairs(folder.mirrors) do
    if not answers[1] and (input.role or mirror.takes_any_name) then
      answers, prefix = answers_in(folder, input, mirror), mirror.prefix
    end
  end
  return answers, prefix
end

---@param folder JudgeFolder
---@return table<string, JudgeModel> models for each word, the first input that has an answer
local function find_models(folder)
  local models = {}
  for _, file in pairs(folder.listing.files) do
    local model = models[file.word or ""]
    if file.role ~= "answer" and (not model or file.name < model.input.name) then
      local answers, prefix = find_answers(folder, file)
      models[file.word or ""] = answers[1]
          and { input = file, answer = answers[1], prefix = prefix }
        or model
    end
  end
  return models
end

---@param input JudgeFile
---@param model JudgeModel
---@return string? name for the input's answer; nil if the model's names follow no plain pattern
local function name_after(input, model)
  local stem, answer = model.input.before, model.answer
  if answer.name:sub(1, #stem) ~= stem then return nil end
  if not input.word then return input.before .. answer.name:sub(#stem + 1) end
  local is_alike = answer.word and answer.before == stem and answer.after == model.input.after
  return is_alike and judge_names.answer_name(input, answer.word) or nil
end

---Where an input's first answer should be written: as those of its neighbours are, or else as is
---usual for such a name.
---@param folder JudgeFolder
---@param input JudgeFile
---@return string
local function new_answer_path(folder, input)
  folder.models = folder.models or find_models(folder)
  local model = folder.models[input.word or ""]
  local name = model and name_after(input, model)
  -- X.in gets X.out even among .ans files, which is where scripts look for it.
  local is_ans_beside = model
    and model.prefix == folder.prefix
    and input.name:lower():find "%.in$"
    and model.answer.name:lower():find "%.ans$"
  if name and not is_ans_beside then return model.prefix .. name end
  local mirror = folder.mirrors[1]
  local prefix = mirror and mirror.takes_any_name and mirror.prefix
  if input.word then
    prefix = prefix or not judge_names.has_role_as_extension(input) and folder.new_mirror
    return (prefix or folder.prefix) .. judge_names.answer_name(input)
  end
  prefix = prefix or folder.new_mirror
  if prefix then return prefix .. input.name end
  return folder.prefix .. input.before .. (input.name:find "^%d+$" and ".a" or ".out")
end

-- ---- Questions about a file ----

---Whether a file that is found in a folder is a test's input. Without an answer, it takes a name or
---a place that leaves little doubt.
---@param path string
---@return boolean
function JudgeLayout:is_input(path)
  local folder, file = self:locate(path)
  if file.role == "answer" or not folder.listing.files[file.file] then return false end
  if find_answers(folder, file)[1] or file.name:lower():find "%.in$" then return true end
  if file.role or folder.role then
    return (file.role or folder.role) == "input" and file.key:find "%d" ~= nil
  end
  return file.name:find "^%d+$" ~= nil
end

---@class JudgeTest
---@field answers string[] the paths of those that exist, which must all hold
---@field new_answer? string where to write one if there is none; nil if that would replace a file
---@field pasted? PastedCase one case of the file, with the answer that stands beside it

---Takes a file for an input, whatever its name, and marks its answers as used.
---@param path string
---@return JudgeTest
function JudgeLayout:pair(path)
  local folder, input = self:locate(path)
  local answers, prefix = find_answers(folder, input)
  local paths = {}
  for i, answer in ipairs(answers) do
    paths[i], answer.is_used = prefix .. answer.file, true
  end
  if paths[1] then return { answers = paths } end
  local new_answer = input.role == "answer" and path:gsub("%.[^./]*$", "") .. ".out"
    or new_answer_path(folder, input)
  return { answers = paths, new_answer = not core.file_kind(new_answer) and new_answer or nil }
end

---Like `pair`, for a file that the user has named. X.out and X.ans are then the answers of any
---X.EXT, even if another input has a better claim to them.
---@param path string
---@return JudgeTest
function JudgeLayout:pair_named(path)
  if self:has_answer_extension(path) then return { answers = {} } end
  local test = self:pair(path)
  if test.answers[1] then return test end
  for _, extension in ipairs { ".out", ".ans", ".out.gz", ".ans.gz" } do
    local answer = judge_names.without_gz(path):gsub("%.[^./]*$", "") .. extension
    if core.file_kind(answer) then table.insert(test.answers, answer) end
  end
  return test
end

---@param path string
---@return boolean
function JudgeLayout:has_answer_extension(path)
  local _, file = self:locate(path)
  return file.role == "answer" and judge_names.has_role_as_extension(file)
end

---Whether a file is the answer of an input that has been paired.
---@param path string
---@return boolean
function JudgeLayout:is_used(path) return select(2, self:locate(path)).is_used == true end

---What a file's name or its folder's makes it; "test" if the name only hints that it is part of one.
---@param path string
---@return "input"|"answer"|"test"|nil
function JudgeLayout:apparent_role(path)
  local folder, file = self:locate(path)
  if judge_names.is_unrelated(file.name) then return nil end
  return file.role or folder.role or judge_names.suggests_test(file.name) and "test" or nil
end

return JudgeLayout
