-- Saves the file of -o. A game owns only the text that it has added, and the file is read afresh at each
-- save, so whatever else it holds is kept: even what an editor or another game has put there since.
local core = require "core"
local files = require "cli.files"
local loader = require "rule.loader"
local scenario_file = require "cli.commands.play.scenario_file"

---@class Recorder
---@field remark? string for the player, if scenarios were added to others
---@field private path string
---@field private added string at the last save
local Recorder = {}
Recorder.__index = Recorder

---@param path string
---@return Recorder
function Recorder.new(path) return setmetatable({ path = path, added = "" }, Recorder) end

---@param path string
---@return string text in UTF-8; empty if there is no such file
local function read_existing(path)
  local text = core.file_kind(path) == "file" and files.read(path) or ""
  local is_utf16 = text:find "^\xFF\xFE" or text:find "^\xFE\xFF"
  return is_utf16 and loader.decode(text, path) or text
end

---@param text string
---@param part string
---@return integer? start
local function find_last(text, part)
  local last, found = nil, part ~= "" and text:find(part, 1, true)
  while found do
    last, found = found, text:find(part, found + 1, true)
  end
  return last
end

---Splits a file where the scenarios go: where they were before, or else at its end. Lua allows nothing
---after a `return`, so in a file that ends in one they go first, after any byte order mark or "#" line.
---@param text string
---@param added string
---@return string before
---@return string after
local function split(text, added)
  local start = find_last(text, added)
  if start then return text:sub(1, start - 1), text:sub(start + #added) end
  local code = text:gsub("^\xEF\xBB\xBF", ""):gsub("^#[^\n]*\n?", "")
  local ends_in_return = load(code, "", "t") and not load(code .. "\ndo end", "", "t")
  if ends_in_return then return text:sub(1, #text - #code), code end
  return text, ""
end

---What ends the last line of the text above, and the effect of its `defaults`.
---@param before string
---@return string
local function separator(before)
  if before == "" then return "" end
  return (before:sub(-1) == "\n" and "" or "\n") .. "\ndefaults {}\n\n"
end

---@param played Game[] those that have moves
---@param shown Game recorded if there are none, and the file would be empty
function Recorder:save(played, shown)
  local old = read_existing(self.path)
  local before, after = split(old, self.added)
  local has_others = before ~= "" or after ~= ""
  local games = (played[1] or has_others) and played or { shown }
  local added = games[1] and separator(before) .. scenario_file.text(games, self.path) or ""
  local new = before .. added .. after
  if new ~= old then files.save(self.path, new) end
  self.added, self.remark = added, nil
  if has_others and games[1] then
    local form = "%s: added %d scenario%s, and kept what it held\n"
    self.remark = form:format(self.path, #games, games[2] and "s" or "")
  end
end

return Recorder
