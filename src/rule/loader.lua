-- Finds rule files, and runs them and their helpers in the sandbox.
local core = require "core"
local errors = require "script.runtime.errors"
local metatables = require "script.sandbox.metatables"
local sandbox = require "script.sandbox.sandbox"
local proxy = require "script.runtime.proxy"

local loader = {}

local MOST_NESTED = 32

---The files being run, innermost last.
---@type string[]
local running = {}

---The text of each file that has been run outside hooks, by path.
---@type table<string, string>
loader.texts = {}

---If set, is told of each file before it is read, even one that is missing.
---@type fun(path: string)?
loader.on_read = nil

---What a script's `require "moongrid"` gives. sim/api.lua sets it when the engine opens.
---@type table
loader.api = nil

---@param path string
---@return string
function loader.folder_of(path) return path:match "^(.*)/[^/]*$" or "." end

---The file that is being loaded, if any.
---@return string?
function loader.current_file() return running[#running] end

---The folder of the program or library that is running.
---@return string
function loader.home() return loader.folder_of(core.real_path(core.home) or core.home) end

-- In a build, the bundled rules are in rules/ beside the binary. After an install by make or
-- LuaRocks they are at one of these paths under the prefix. The prefix is one folder above bin/ or
-- lib/, two above lib/ARCH/, and three above the Lua module's folder.
local INSTALLED_FOLDERS = { "/share/moongrid/rules", "/share/lua/5.4/moongrid/rules" }

---@return string?
function loader.bundled_folder()
  local home = loader.home()
  if core.file_kind(home .. "/rules") == "folder" then return core.real_path(home .. "/rules") end
  for up = 1, 3 do
    for _, suffix in ipairs(INSTALLED_FOLDERS) do
      local folder = core.real_path(home .. ("/.."):rep(up) .. suffix)
      if folder then return folder end
    end
  end
end

---The folders that hold named rules: an embedding program's, the user's, then the bundled ones.
---@return string[]
function loader.folders()
  local folders, path = {}, (core.rule_path or "") .. ":" .. (os.getenv "MOONGRID_PATH" or "")
  for folder in path:gmatch "[^:]+" do
    folders[#folders + 1] = folder
  end
  folders[#folders + 1] = loader.bundled_folder()
  return folders
end

---The path of each named rule.
---@return table<string, string>
function loader.named()
  local paths = {}
  for _, folder in ipairs(loader.folders()) do
    for _, file in ipairs(core.list_folder(folder) or {}) do
      local name = file:match "^([^.]+)%.lua$"
      if name and not paths[name] and not name:find "_spec$" then
        paths[name] = folder .. "/" .. file
      end
    end
  end
  return paths
end

---"spec/../rules/a.lua" as "rules/a.lua", since a coverage tool takes each spelling of a path for a
---file of its own. The path is kept if the short form is another file, as it can be after a link.
---@param path string
---@return string
local function without_detours(path)
  if not path:find("../", 1, true) then return path end
  local parts = {}
  for part in path:gmatch "[^/]+" do
    if part == ".." and parts[1] and parts[#parts] ~= ".." then
      parts[#parts] = nil
    elseif part ~= "." then
      parts[#parts + 1] = part
    end
  end
  local short, real = path:match "^/?" .. table.concat(parts, "/"), core.real_path(path)
  return real and real == core.real_path(short) and short or path
end

---@param name string a name that no rule has
---@param from? string
---@return string
local function hint_for_unknown(name, from)
  if core.file_kind((from or ".") .. "/" .. name .. ".lua") then
    return "for the file, write " .. name .. ".lua"
  end
  local hint = "a rule's file ends in .lua"
  if loader.bundled_folder() then return hint end
  local missing = "the bundled rules are missing: install them, or put them in %s/rules"
  return hint .. "; " .. missing:format(loader.home())
end

---@param name string a rule's name, or a path
---@param from? string the folder that a path is relative to
---@return string? path
---@return string? problem
function loader.find(name, from)
  if name:lower():find "%.lua$" then
    local is_relative = from and from ~= "." and name:sub(1, 1) ~= "/"
    return without_detours(is_relative and from .. "/" .. name:gsub("^%./", "") or name)
  end
  for _, folder in ipairs(name:find "/" and {} or loader.folders()) do
    local path = folder .. "/" .. name .. ".lua"
    if core.file_kind(path) == "file" then return path end
  end
  local unknown = errors.unknown("rule", name, errors.names(loader.named()))
  return nil, unknown .. "; " .. hint_for_unknown(name, from)
end

---A rule's own pack of levels is NAME/levels.txt beside NAME.lua.
---@param definition Definition
---@return string? path nil if it has none
function loader.own_pack(definition)
  local path = definition.name:gsub("%.lua$", "") .. "/levels.txt"
  return core.file_kind(path) == "file" and path or nil
end

---A game in whose files the word is never written is taken to have no way to win.
---@return boolean
function loader.mentions_won()
  for _, text in pairs(loader.texts) do
    if text:find "%f[%w]won%f[%W]" then return true end
  end
  return false
end

---Converts text to UTF-8 with LF, from any encoding and line ends that the board reader accepts.
---@param source string|file*
---@param name string
---@return string
function loader.decode(source, name)
  local input = core.input(source, name, nil, {})
  local text = input:raw_lines()
  input:close()
  return text
end

---Gives the text in gzip data, and any other bytes as they are.
---@param bytes string
---@param name string
---@return string
function loader.unpacked(bytes, name)
  return bytes:sub(1, 2) == "\x1F\x8B" and loader.decode(bytes, name) .. "\n" or bytes
end

---Reads a Lua file as UTF-8 or UTF-16, gzipped or not, and drops a byte order mark and a leading
---"#" line.
---@param path string
---@return string? text
---@return string? problem
function loader.read(path)
  if loader.on_read then loader.on_read(path) end
  local file, problem = io.open(path, "rb")
  if not file then return nil, "cannot read " .. problem end
  local text, cause = file:read "a"
  file:close()
  if not text then return nil, "cannot read " .. path .. ": " .. cause end
  text = loader.unpacked(text, path)
  if text:find "^\xFF\xFE" or text:find "^\xFE\xFF" then text = loader.decode(text, path) end
  return (text:gsub("^\xEF\xBB\xBF", ""):gsub("^#[^\n]*", ""))
end

---Runs a file's text with the given globals, and gives what it returns.
---@param text string
---@param path string
---@param environment table
---@param may_draw? boolean whether the file may draw random numbers
---@param module? string the name that it is required by, which it gets in `...` with its path
---@return any
function loader.run(text, path, environment, may_draw, module)
  if #running >= MOST_NESTED then
    errors.fail("files load each other more than %d deep; is there a circle?", MOST_NESTED)
  end
  if text:byte() == 27 then
    error(path .. ": this is a binary chunk, and only Lua source is loaded", 0)
  end
  local chunk, problem = load(text, "@" .. path, "t", environment)
  if not chunk then
    local cause = (problem or ""):match "^.-(:%d+: .*)$" or (": " .. problem)
    return core.raise(core.error_kind(problem), path .. cause)
  end
  running[#running + 1] = path
  if not core.is_nested() then loader.texts[path] = text end
  local body = module and function() return chunk(module, path) end or chunk
  local ok, result = core.run_file(body, errors.locate, may_draw)
  running[#running] = nil
  local weak = metatables.problem()
  if ok and weak then error(path .. ": " .. weak, 0) end
  if ok then return result end
  local kind = core.error_kind(result)
  core.raise(kind, kind == "memory" and errors.located(result, path) or result)
end

---Looks in the rule's own folder, `beside`, and then in the folders of named rules, so that a copy
---of a bundled rule still finds its helpers.
---@param name string as `require` takes it
---@param beside string
---@return string? path
local function find_helper(name, beside)
  local stem = name:gsub("%.", "/")
  local function find_in(prefix)
    for _, path in ipairs { prefix .. stem .. ".lua", prefix .. stem .. "/init.lua" } do
      if core.file_kind(path) then return path end
    end
  end
  local path = find_in(beside == "." and "" or beside .. "/")
  for _, folder in ipairs(path and {} or loader.folders()) do
    path = path or find_in(folder .. "/")
  end
  return path
end

---@param name string
---@param beside string
---@param environment table
---@return any
local function load_helper(name, beside, environment)
  local path = find_helper(name, beside)
  if not path and type(sandbox.globals[name]) == "table" then return sandbox.globals[name] end
  path = path or (beside == "." and "" or beside .. "/") .. name:gsub("%.", "/") .. ".lua"
  local text, problem = loader.read(path)
  if not text then errors.fail("require: %s", problem) end
  return loader.run(text --[[@as string]], path, environment, false, name) or true
end

---Globals whose `require` finds "moongrid", helper files in and below the folder of `path`, and the
---standard libraries. A hook may require a helper only as `fresh`: that runs it, and all that it
---requires, anew, so it cannot carry state that the engine does not know of from call to call.
---@param path string
---@param extras table<string, any>
---@return table
function loader.environment(path, extras)
  local loaded = {}
  function extras.require(name, options)
    if name == "moongrid" then return loader.api end
    local is_fresh = type(options) == "table" and options.fresh
    if core.in_hook() and not is_fresh then
      errors.fail "require: call it at the top of the file, not in a hook"
    end
    if type(name) ~= "string" or not ("." .. name):gsub("[./][%w_-]+", ""):find "^$" then
      errors.fail(
        "require: %s is not the name of a file beside the rule, such as 'helpers' or 'lib.shapes'",
        errors.show(name)
      )
    end
    if is_fresh then
      return load_helper(name, loader.folder_of(path), loader.environment(path, {}))
    end
    if loaded[name] == nil then
      loaded[name] = load_helper(name, loader.folder_of(path), extras._G)
    end
    return loaded[name]
  end
  return sandbox.environment(extras)
end

---@param text string
---@param path string
---@return moongrid.Rule
function loader.build(text, path)
  local rule = loader.run(text, path, loader.environment(path, {}))
  local definition = proxy.inner(rule, "rule") --[[@as Definition?]]
  if not definition then
    error(path .. ": the file must end with: return moongrid.rule { ... }", 0)
  end
  function definition.reload() return proxy.inner(loader.build(text, path), "rule") end
  definition.isolate()
  definition.file_name = path:match("[^/]*$"):gsub("%.lua$", "")
  return rule
end

---@param name any a rule's name, or a path: relative to `from`, or to the file that is being loaded
---@param from? string
---@return moongrid.Rule
function loader.load(name, from)
  local current = loader.current_file()
  local raise = (current and not from or core.in_hook()) and errors.fail or errors.refuse
  if type(name) ~= "string" then
    raise("expected a rule's name or path, got %s", errors.show(name))
  end
  local path, problem = loader.find(name, from or current and loader.folder_of(current))
  local text
  if path then
    text, problem = loader.read(path)
  end
  if not text then raise("%s", problem) end
  return loader.build(text --[[@as string]], path --[[@as string]])
end

---Loads a rule for the engine's own use.
---@param name string
---@param from? string
---@return Definition
function loader.definition(name, from) return proxy.inner(loader.load(name, from), "rule") end

return loader
