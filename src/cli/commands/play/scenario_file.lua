-- Writes games as a file of scenarios, each of which expects the position that its moves led to.
local core = require "core"
local errors = require "script.runtime.errors"
local expectation = require "testing.expectation"
local levels = require "sim.levels"
local loader = require "rule.loader"
local outputs = require "sim.outputs"

local scenario_file = {}

local LINE_WIDTH = 96

---Refuses a path now, so that no game is played only to be lost.
---@param path string
function scenario_file.check_path(path)
  if not path:find "%.scenario%.lua$" then
    errors.refuse("-o saves a scenario, so its file must end in .scenario.lua, unlike '%s'", path)
  end
  core.open_file(path)
  core.discard_file()
end

-- ---- Lua's syntax ----

---@param text string
---@return string
local function quoted(text)
  local function escaped(byte) return ("\\x%02X"):format(byte:byte()) end
  text = ("%q"):format(text):gsub("\\\n", "\\n")
  return utf8.len(text) and text or (text:gsub("[\x80-\xFF]", escaped))
end

---A long string, if that keeps every byte.
---@param text string
---@return string
local function multiline(text)
  if not utf8.len(text) or text:find "[\0-\8\11-\31]" then return quoted(text) end
  local level = ""
  while (text .. "]"):find("]" .. level .. "]", 1, true) do
    level = level .. "="
  end
  return ("[%s[\n%s]%s]"):format(level, text, level)
end

---@param name string
---@return string
local function key_of(name)
  return load("return { " .. name .. " = 1 }") and name or "[" .. quoted(name) .. "]"
end

---@param value string|number|boolean|table a table is a list, or has only names for keys
---@return string
local function literal(value)
  if type(value) == "string" then return quoted(value) end
  if math.type(value) == "float" and tonumber(tostring(value)) == value then
    return tostring(value)
  end
  if type(value) ~= "table" then return ("%q"):format(value) end
  local parts = {}
  for i, item in ipairs(value) do
    parts[i] = literal(item)
  end
  for _, name in ipairs(errors.names(value)) do
    table.insert(parts, key_of(name) .. " = " .. literal(value[name]))
  end
  return parts[1] and "{ " .. table.concat(parts, ", ") .. " }" or "{}"
end

---@param list string[]
---@param indent string of the line on which the list starts
---@param width integer of its lines; 0 for an item on each
---@return string
local function list_in_lines(list, indent, width)
  local lines = {}
  for _, item in ipairs(list) do
    local text = " " .. quoted(item) .. ","
    if not lines[1] or #lines[#lines] + #text > width then table.insert(lines, indent .. " ") end
    lines[#lines] = lines[#lines] .. text
  end
  return #lines <= 1 and literal(list)
    or "{\n" .. table.concat(lines, "\n") .. "\n" .. indent .. "}"
end

-- ---- What a scenario says ----

---The way from a folder to a file, or its whole path if they share no folder but the root.
---@param folder string
---@param path string
---@return string
local function relative_path(folder, path)
  local from = (core.real_path(folder) or folder):gsub("/$", "") .. "/"
  local to = (core.real_path(loader.folder_of(path)) or ""):gsub("/$", "")
    .. "/"
    .. path:match "[^/]*$"
  local way_up = ""
  while #from > 1 and to:sub(1, #from) ~= from do
    from, way_up = from:match "^(.*/).*/$" or "/", way_up .. "../"
  end
  return from == "/" and to or way_up .. to:sub(#from + 1)
end

---Only a bundled rule is given by name, since another's name depends on MOONGRID_PATH.
---@param game Game
---@param folder string
---@return string
local function rule_reference(game, folder)
  local name = game.levels.request.rule
  local path = loader.find(name) or game.levels.definition.name
  local is_bundled = path ~= name and loader.folder_of(path) == loader.bundled_folder()
  return is_bundled and name or relative_path(folder, path)
end

---A title still finds its level after the pack is put in another order.
---@param game Game
---@return integer|string|nil
local function level_reference(game)
  local title = game.levels:title(game.number)
  local is_unique = title and errors.attempt(levels.find_title, game.levels.list, title, "")
  return is_unique and title or game.source.level
end

---@param text string
---@return string[]
local function rows_of(text)
  local rows = {}
  for row in text:gmatch "[^\n]+" do
    table.insert(rows, row)
  end
  return rows
end

---A user's file is named, so that the scenario follows changes to it. Any other level is written out,
---even a bundled one, whose file is elsewhere on another machine.
---@param game Game
---@param folder string
---@return string[] fields
---@return table<string, any>? params of a header that they leave out
local function level_fields(game, folder)
  local source, case, bundled = game.source, game.case, loader.bundled_folder()
  local is_bundled = source.path and bundled and source.path:find(bundled .. "/", 1, true) == 1
  local path = not is_bundled and not source.is_bare and source.path
  if case and not path then
    local text = case.board:to_text(game.levels.definition.chars or "")
    return { "board = " .. list_in_lines(rows_of(text), "  ", 0) }, case.params
  end
  local level = level_reference(game)
  return {
    path and "file = " .. quoted(relative_path(folder, path))
      or "input = " .. multiline(source.text),
    level and "level = " .. literal(level),
  }
end

---@param game Game
---@param of_header? table<string, any>
---@return table<string, any> params those, and then those of --set
local function params_of(game, of_header)
  local params = {}
  for _, given in ipairs { of_header or {}, game.levels.params } do
    for name, value in pairs(given) do
      params[name] = value
    end
  end
  return params
end

---@param runner Runner
---@return string? code nil if what is printed would not be read back as the same board
local function expected_board(runner)
  local value = outputs.value(runner, "board")
  local text = outputs.text(runner, value)
  local rows = rows_of(text)
  if expectation.compare(runner, "board", core.kind(value) and rows or text) then return nil end
  return core.kind(value) and list_in_lines(rows, "    ", 0) or multiline(text)
end

---@param game Game
---@return string
local function expect_field(game)
  local runner, counters, lines = game.runner, {}, { "expect = {" }
  for _, name in ipairs(runner:definition().fields.counters) do
    counters[name] = runner:counter(name)
  end
  local has_board, board = game:try(errors.quietly, expected_board, runner)
  lines[#lines + 1] = runner:outcome() and "outcome = " .. quoted(runner:outcome() or "") .. ","
  lines[#lines + 1] = "turns = " .. game.played .. ","
  lines[#lines + 1] = next(counters) and "counters = " .. literal(counters) .. ","
  lines[#lines + 1] = has_board and board and "board = " .. board .. "," or nil
  return table.concat(lines, "\n    ") .. "\n  }"
end

---@param game Game
---@param folder string
---@return string
local function scenario(game, folder)
  local level, header_params = level_fields(game, folder)
  local seed, params = game.levels.request.given.seed, params_of(game, header_params)
  local fields = {
    "name = " .. quoted(game.levels:title(game.number) or ("level " .. game.number)),
    "rule = " .. quoted(rule_reference(game, folder)),
    table.unpack(level),
  }
  fields[#fields + 1] = next(params) and "params = " .. literal(params)
  fields[#fields + 1] = seed and "seed = " .. literal(seed)
  fields[#fields + 1] = "moves = " .. list_in_lines(game:played_moves(), "  ", LINE_WIDTH)
  fields[#fields + 1] = expect_field(game)
  return "scenario {\n  " .. table.concat(fields, ",\n  ") .. ",\n}\n"
end

---@param games Game[]
---@param path string where the text will be saved
---@return string
function scenario_file.text(games, path)
  local parts, folder = { "-- Recorded by moongrid play.\n" }, loader.folder_of(path)
  for i, game in ipairs(games) do
    parts[i + 1] = scenario(game, folder == "" and "/" or folder)
  end
  return table.concat(parts, "\n")
end

return scenario_file
