-- Finds the files that hold scenarios, in a stable order, and reads those written in Lua or JSONL.
local JudgeLayout = require "testing.judge_layout"
local core = require "core"
local errors = require "script.runtime.errors"
local judge_names = require "testing.judge_names"
local loader = require "rule.loader"
local pasted_tests = require "testing.pasted_tests"
local scenario = require "testing.scenario"

local scenario_files = {}

---@class Source
---@field kind "lua"|"jsonl"|"judge"|"pasted"|"broken"
---@field path string
---@field problem? string why a "broken" source cannot be used
---@field status? integer the exit status for that problem, if not 2
---@field test? JudgeTest for a judge's input

---@param path string
---@return "lua"|"jsonl"|nil
local function kind_of(path)
  local lower = judge_names.without_gz(path):lower()
  if lower:find "%.scenario%.lua$" then return "lua" end
  return (path == "-" or lower:find "%.jsonl$") and "jsonl" or nil
end

---@class scenario_files.Walk
---@field found Source[]
---@field layout JudgeLayout
---@field visited table<string, true> folders, by real path, so that a link cannot lead in a circle
---@field judging boolean whether a rule was given for judge files
---@field strict? boolean
---@field skipped integer how many judge files were skipped because no rule was given
---@field others string[] the files in folders that are neither scenarios nor inputs

---Opening a pipe could wait for ever, so one is read only if it is named.
---@param walk scenario_files.Walk
---@param source Source
local function add_if_regular(walk, source)
  for _, path in ipairs { source.path, table.unpack(source.test and source.test.answers or {}) } do
    if core.file_kind(path) == "other" then
      local culprit = path == source.path and "it" or path
      return errors.note(source.path .. ": not run, since " .. culprit .. " is not a regular file")
    end
  end
  table.insert(walk.found, source)
end

---@param walk scenario_files.Walk
---@param path string of a file in a folder
local function visit_file(walk, path)
  local kind = kind_of(path)
  if kind then return add_if_regular(walk, { kind = kind, path = path }) end
  if not walk.layout:is_input(path) then return table.insert(walk.others, path) end
  local source = { kind = "judge", path = path, test = walk.layout:pair(path) }
  if walk.judging or walk.strict then return add_if_regular(walk, source) end
  walk.skipped = walk.skipped + 1
end

---@param walk scenario_files.Walk
---@param folder string
local function walk_folder(walk, folder)
  local real = core.real_path(folder) or folder
  if walk.visited[real] then return end
  walk.visited[real] = true
  local names, problem = core.list_folder(folder)
  if not names then
    return table.insert(
      walk.found,
      { kind = "broken", path = folder, problem = "cannot read " .. problem }
    )
  end
  table.sort(names)
  for _, name in ipairs(names) do
    local path = folder:gsub("/+$", "") .. "/" .. name
    local visit = core.file_kind(path) == "folder" and walk_folder or visit_file
    visit(walk, path)
  end
end

---@param walk scenario_files.Walk
---@param path string as the user gave it
local function visit_operand(walk, path)
  local file_kind, problem = core.file_kind(path)
  if file_kind == "folder" then return walk_folder(walk, path) end
  local lower = judge_names.without_gz(path):lower()
  local kind = kind_of(path)
    or lower:find "%.in$" and "judge"
    or file_kind == "other" and "jsonl"
    or walk.judging and not lower:find "%.lua$" and "judge"
    or lower:find "%.n?d?json$" and "jsonl"
  if kind and (file_kind or path == "-") then
    local test = kind == "judge" and walk.layout:pair_named(path) or nil
    return table.insert(walk.found, { kind = kind, path = path, test = test })
  end
  problem = not file_kind and "cannot read " .. problem
    or "not a .scenario.lua or .jsonl file, nor a judge's input with --rule"
  table.insert(walk.found, { kind = "broken", path = path, problem = problem })
end

---An answer may be named along with its input, as by tests/*. Alone, it is a mistake.
---@param walk scenario_files.Walk
---@return Source[]
local function without_answers(walk)
  local sources = {}
  for _, source in ipairs(walk.found) do
    local path = source.path
    if not (source.test and walk.layout:is_used(path)) then
      local problem = source.test
        and walk.layout:has_answer_extension(path)
        and "this is an answer file; name the input beside it"
      table.insert(
        sources,
        problem and { kind = "broken", path = path, problem = problem } or source
      )
    end
  end
  return sources
end

local WHY_NOT_RUN = {
  answer = "an answer file with no input, or whose input has a likelier answer",
  input = "not run, since no answer goes with it; name it to run it",
  test = "not run, since no answer goes with it; name it to run it",
}

---Without a rule for judge files, a name such as level1.txt is more likely a scenario's board.
---@param walk scenario_files.Walk
---@param path string
---@return string? why nil if the file does not look like a test
local function why_not_run(walk, path)
  local name = judge_names.without_gz(path):lower():match "[^/]*$"
  if name:find "scenarios?%.lua$" or name:find "scenarios?%.json$" or name:find "%.ndjson$" then
    return "not run, since its name does not end in .scenario.lua or .jsonl"
  end
  local role = not walk.layout:is_used(path) and walk.layout:apparent_role(path)
  return (walk.judging or role ~= "test") and WHY_NOT_RUN[role] or nil
end

---Folders are walked in the order of their names' bytes, without the hidden ones. Each file in them
---that looks like a test, and is left out, gets a note.
---@param paths string[]
---@param judging boolean whether there is a rule for judge files
---@param strict? boolean keep judge files even without a rule, so that they fail
---@return Source[]
function scenario_files.find(paths, judging, strict)
  ---@type scenario_files.Walk
  local walk = {
    found = {},
    layout = JudgeLayout.new(),
    visited = {},
    judging = judging,
    strict = strict,
    skipped = 0,
    others = {},
  }
  for _, path in ipairs(paths) do
    visit_operand(walk, path)
  end
  for _, path in ipairs(walk.others) do
    local why = why_not_run(walk, path)
    if why then errors.note(path .. ": " .. why) end
  end
  if walk.skipped > 0 then
    errors.note(walk.skipped .. " judge file(s) were passed over, since no rule was given for them")
  end
  local sources = without_answers(walk)
  for _, source in ipairs(judging and sources or {}) do
    local lacks_answers = source.test and not source.test.answers[1]
    if lacks_answers and pasted_tests.may_hold_answers(source.path) then source.kind = "pasted" end
  end
  return sources
end

---Parses the JSON of one scenario.
---@param text string
---@return any
function scenario_files.parse_json(text)
  local spec, problem, column, line = core.parse_json(text)
  if spec ~= nil then return spec end
  local place = column and "column " .. column .. ": " or ""
  if line and line > 1 then place = "line " .. line .. " of the scenario, " .. place end
  errors.refuse("%s%s", place, problem)
end

local MOST_NESTED = 20

---Copies a value as plain data, since the file may change the original before the scenario runs.
---@param value any
---@param depth integer
---@return any
local function deep_copy(value, depth)
  if core.kind(value) then return (value + 0):to_table() end
  if depth > MOST_NESTED then
    errors.refuse("a scenario's tables are at most %d deep", MOST_NESTED)
  end
  if type(value) == "function" or type(value) == "thread" then
    errors.refuse "a scenario holds only numbers, strings, booleans, grids and tables of them"
  end
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in next, value do
    if type(key) ~= "string" and type(key) ~= "number" then
      errors.refuse("%s is no key for a scenario", errors.show(key))
    end
    copy[key] = deep_copy(item, depth + 1)
  end
  return copy
end

---Fills in the keys that a scenario leaves out. `params` and `expect` are merged key by key. A level
---that the defaults give with a board or a file belongs to that one.
---@param spec table
---@param defaults table
local function apply_defaults(spec, defaults)
  local has_timing = spec.steps ~= nil or spec.moves ~= nil
  local has_board = spec.board ~= nil or spec.input ~= nil or spec.file ~= nil
  for key, default in pairs(defaults) do
    local replaced = has_timing and (key == "steps" or key == "moves")
      or has_board and (key == "board" or key == "input" or key == "file")
      or has_board and key == "level" and (defaults.board or defaults.input or defaults.file)
    if spec[key] == nil and not replaced then spec[key] = default end
    if
      (key == "params" or key == "expect")
      and type(default) == "table"
      and type(spec[key]) == "table"
    then
      for name, value in pairs(default) do
        if spec[key][name] == nil then spec[key][name] = value end
      end
    end
  end
end

---Runs a .scenario.lua file in the sandbox. An error in the file is raised.
---@param path string
---@param found fun(line: integer, spec: any, problem: string?)
function scenario_files.run_lua(path, found)
  local text, problem = loader.read(path)
  if not text then errors.refuse("%s", problem) end
  local defaults, globals = {}, {}
  function globals.defaults(given)
    if type(given) ~= "table" then
      errors.fail("defaults: expected a table, got %s", errors.show(given))
    end
    errors.check_keys(given, scenario.KEYS, "key", errors.fail)
    defaults = deep_copy(given, 0)
  end
  function globals.scenario(given)
    local line = tonumber(core.location():match ":(%d+): $") or 0
    local ok, spec = errors.attempt(deep_copy, given, 0)
    if ok and type(spec) == "table" then apply_defaults(spec, defaults) end
    found(line --[[@as integer]], ok and spec or nil, not ok and spec or nil)
  end
  loader.run(text --[[@as string]], path, loader.environment(path, globals), true)
end

return scenario_files
