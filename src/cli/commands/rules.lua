-- moongrid rules: lists the named rules, or describes one from its opening comment and its fields.
local core = require "core"
local errors = require "script.runtime.errors"
local files = require "cli.files"
local limits = require "cli.limits"
local loader = require "rule.loader"
local move_text = require "rule.move_text"
local outputs = require "sim.outputs"

---@class Command
local rules = {
  help = [[
Usage: moongrid rules [RULE]

Lists the bundled rules and those in the folders of MOONGRID_PATH, or describes one rule:
its opening comment, its input, its parameters, its moves and what it can print.]],
  options = {},
}

local LOAD_SECONDS = 10

---@param path string
---@return string[]
local function opening_comment(path)
  local lines = {}
  for line in (loader.read(path) or ""):gsub("^%s+", ""):gmatch "([^\r\n]*)\r?\n" do
    if not line:find "^%-%-" then break end
    lines[#lines + 1] = line:match "^%-+ ?(.*)"
  end
  return lines
end

local function list()
  local paths = loader.named()
  if not next(paths) then
    errors.refuse "no rules were found: a folder 'rules' belongs beside the program"
  end
  for _, name in ipairs(errors.names(paths)) do
    core.write(string.format("%-18s %s", name, opening_comment(paths[name])[1] or ""))
  end
end

---@param value any
---@return string
local function show_default(value)
  if type(value) ~= "table" then return type(value) == "string" and value or errors.show(value) end
  local items = {}
  for i, item in ipairs(value) do
    items[i] = type(item) == "table" and "{...}" or show_default(item)
  end
  return table.concat(items, ",")
end

---@param definition Definition
---@return string
local function show_moves(definition)
  if definition.candidates then
    return "with --moves: " .. move_text.format_all(definition.candidates)
  end
  return definition.fields.move and "with --moves" or ""
end

---@param definition Definition
---@return string
local function show_keys(definition)
  local keys = errors.names(definition.keys)
  for i, key in ipairs(keys) do
    keys[i] = key .. "=" .. move_text.format(definition.keys[key], errors.fail)
  end
  return table.concat(keys, ", ")
end

---@param fields table
---@return string nothing for the usual turn
local function show_turn(fields)
  local steps, parts = fields.steps_per_turn, {}
  parts[#parts + 1] = steps and ("a move and %d step%s"):format(steps, steps == 1 and "" or "s")
    or nil
  parts[#parts + 1] = fields.settle_first and "the board settles before the first" or nil
  return table.concat(parts, "; ")
end

---@param definition Definition
---@return string[][] rows of a title and its text
local function facts(definition)
  local fields, settings = definition.fields, {}
  for i, name in ipairs(errors.names(definition.params)) do
    settings[i] = name .. "=" .. show_default(definition.params[name])
  end
  return {
    { "File", definition.name },
    { "Levels", files.own_pack(definition) or "" },
    { "Header", fields.read and "read by the rule" or table.concat(definition.header, " ") },
    { "Cells", definition.chars or "integers" },
    { "Layers", table.concat(definition.layers, " ") },
    { "Parameters", table.concat(settings, " ") },
    { "Moves", show_moves(definition) },
    { "Turns", show_turn(fields) },
    { "Keys", show_keys(definition) },
    {
      "Answer",
      type(fields.answer) == "function" and "computed by the rule" or fields.answer or "board",
    },
    { "Prints", table.concat(errors.names(outputs.names(definition)), " ") },
  }
end

---@param name string
local function describe(name)
  limits.impose(LOAD_SECONDS, nil, name)
  local definition = loader.definition(name)
  local comment = opening_comment(loader.find(name) --[[@as string]])
  if comment[1] then core.write(table.concat(comment, "\n") .. "\n\n") end
  for _, fact in ipairs(facts(definition)) do
    if fact[2] ~= "" then core.write(string.format("%-12s%s", fact[1] .. ":", fact[2])) end
  end
end

---@param _ table<string, any>
---@param operands string[]
function rules.run(_, operands)
  if #operands > 1 then errors.refuse "rules takes at most one rule" end
  if operands[1] then return describe(operands[1]) end
  list()
end

return rules
