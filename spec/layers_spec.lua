-- The plan of src/: each folder uses only those before it, no files use each other in a circle, and
-- each binary holds only the code that it needs.
local shell = require "spec.support.shell"

-- A folder that is not listed belongs to the listed one that contains it.
local ORDER = {
  "grid/kernels",
  "grid/storage",
  "grid/ops",
  "grid/groups",
  "grid/gravity",
  "grid/moving",
  "grid/rewrite",
  "grid/forms",
  "format",
  "script/runtime",
  "script/reading",
  "script/bindings",
  "script/sandbox",
  "rule",
  "sim",
  "testing",
  "explore",
  "module",
  "embed",
  "cli",
}

local function lines_of(command)
  local pipe <close> = assert(io.popen(command))
  local lines = {}
  for line in pipe:lines() do
    table.insert(lines, line)
  end
  return lines
end

local function starts_with(text, prefix) return text:sub(1, #prefix) == prefix end

local function assert_none(problems) assert(not problems[1], "\n" .. table.concat(problems, "\n")) end

local function rank_of(file)
  for rank, folder in ipairs(ORDER) do
    if starts_with(file, folder .. "/") then return rank end
  end
  error(file .. " is in no folder of the plan")
end

-- Paths from src/. The type annotations are for editors, and nothing loads them.
local files = lines_of "cd src && find * -type f ! -path 'module/types/*' | LC_ALL=C sort"

-- Each file by its path, and each embedded one by the name that `require` knows it by.
local by_path, by_module = {}, {}
for _, file in ipairs(files) do
  by_path[file] = file
  if not file:find "%.[ch]$" then by_module[file:gsub("%.lua$", ""):gsub("/", ".")] = file end
end

-- The text of a C or Lua file, without the lines that are comments.
local function code_of(file)
  local comment = file:match "%.lua$" and "%-%-" or file:match "%.[ch]$" and "//"
  return comment and ("\n" .. shell.read("src/" .. file)):gsub("\n *" .. comment .. "[^\n]*", "\n")
    or ""
end

-- Some modules are required through a variable. So any string that names a module counts as a use,
-- and a string such as "cli.commands." as a use of each module directly in that folder.
local function add_modules_named(used, code)
  for text in code:gmatch '"([%w_]+%.[%w_.]+)"' do
    for name, file in pairs(by_module) do
      if name == text or name:match "^.*%." == text then used[file] = true end
    end
  end
end

local function uses_of(file)
  local code, used, list = code_of(file), {}, {}
  for path in code:gmatch '#include "([^"]+)"' do
    if not starts_with(path, "moongrid/") then
      used[assert(by_path[path], file .. " includes " .. path .. ", no path from src/")] = true
    end
  end
  for name in code:gmatch 'require[ (L,]+"([%w_]+%.[%w_.]*[%w_])"' do
    local is_public = starts_with(name, "moongrid.") -- in the text of a file made for users
    assert(by_module[name] or is_public, file .. " requires " .. name .. ", which does not exist")
  end
  add_modules_named(used, code)
  for other in pairs(used) do
    table.insert(list, other)
  end
  table.sort(list)
  return list
end

local uses = {}
for _, file in ipairs(files) do
  uses[file] = uses_of(file)
end

-- A depth-first search. Gives the files that `roots` lead to, as a set, and the cycles on the way.
local function search(roots)
  local reached, cycles, path, index_in_path = {}, {}, {}, {}
  local function visit(file)
    if index_in_path[file] then
      table.insert(cycles, table.concat(path, " -> ", index_in_path[file]) .. " -> " .. file)
    end
    if reached[file] then return end
    table.insert(path, file)
    reached[file], index_in_path[file] = true, #path
    for _, other in ipairs(uses[file]) do
      visit(other)
    end
    index_in_path[table.remove(path)] = nil
  end
  for _, root in ipairs(roots) do
    visit(root)
  end
  return reached, cycles
end

local function c_files_in(folders)
  local found = {}
  for _, file in ipairs(files) do
    for folder in folders:gmatch "%S+" do
      if starts_with(file, folder) and file:find "%.c$" then table.insert(found, file) end
    end
  end
  return found
end

describe("the source", function()
  it("is read for its includes, its requires, and the modules that its C requires", function()
    local reached = search { "cli/main.c" }
    assert.is_true(reached["grid/kernels/kernels.h"])
    assert.is_true(reached["cli/main.lua"])
    assert.is_true(reached["cli/commands/run.lua"])
    assert.is_true(reached["script/runtime/errors.lua"])
  end)

  it("has no file that uses a later folder", function()
    local problems = {}
    for _, file in ipairs(files) do
      local rank = rank_of(file)
      for _, other in ipairs(uses[file]) do
        if rank_of(other) > rank then table.insert(problems, file .. " uses " .. other) end
      end
    end
    assert_none(problems)
  end)

  it("has no cycle of includes or requires", function() assert_none(select(2, search(files))) end)

  it("reads no field of a runner outside src/sim", function()
    local methods, problems = {}, {}
    for name in code_of("sim/runner.lua"):gmatch "Runner[:.]([%l_]+)" do
      methods[name] = true
    end
    assert.is_true(methods.advance)
    for _, file in ipairs(files) do
      for name in (starts_with(file, "sim/") and "" or code_of(file)):gmatch "[^.]runner%.([%w_]+)" do
        if not methods[name] then table.insert(problems, file .. " reads runner." .. name) end
      end
    end
    assert_none(problems)
  end)

  it("reads no grid's storage in the bindings, the C API or the commands", function()
    local problems = {}
    for _, file in ipairs(c_files_in "script/bindings/ script/runtime/check.c embed/ cli/") do
      local code = code_of(file)
      for field in ("layout wrap plane depth is_signed"):gmatch "%S+" do
        if code:find("[.>]" .. field .. "%f[^%w_]") then
          table.insert(problems, file .. " uses the field " .. field)
        end
      end
    end
    assert_none(problems)
  end)
end)

describe("the binary", function()
  local ENGINE = "script/ rule/ sim/ module/module.c "

  -- Each binary, and the C code from which it may load Lua files.
  local BINARIES = {
    { "moongrid.so", ENGINE .. "module/" },
    { "libmoongrid.a", ENGINE .. "embed/" },
    { "libmoongrid.so.0", ENGINE .. "embed/" },
    { "libmoongrid-grid.a", "grid/" },
    { "libmoongrid-grid.so.0", "grid/" },
  }

  -- A compiled Lua file keeps its name, for error messages.
  local function lua_files_in(binary)
    local bytes, found = assert(shell.read(shell.build .. "/" .. binary)), {}
    for name, file in pairs(by_module) do
      local chunk = "=[moongrid] " .. name
      local length = string.char(0x80 | #chunk + 1) -- as string.dump writes it
      if bytes:find(length .. chunk, 1, true) then table.insert(found, file) end
    end
    table.sort(found)
    return found
  end

  local function symbols_in(paths, options)
    local found = {}
    for _, line in ipairs(lines_of(("nm --defined-only %s %s"):format(options, paths))) do
      found[line:match "^%x+ %a ([%a][%w_]*)$" or ""] = true
    end
    found[""] = nil
    return found
  end

  local function command_symbols_in(binary)
    local objects, found = {}, {}
    for i, file in ipairs(c_files_in "cli/") do
      objects[i] = shell.quoted(shell.build .. "/" .. file:gsub("%.c$", ".o"))
    end
    local present = symbols_in(shell.quoted(shell.build .. "/" .. binary), "")
    for symbol in pairs(symbols_in(table.concat(objects, " "), "--extern-only")) do
      if present[symbol] then table.insert(found, symbol) end
    end
    return found
  end

  it("of the program is seen to hold the commands", function()
    assert.matches("cli/main.lua", table.concat(lua_files_in "moongrid", " "), 1, true)
    assert.matches("%f[%w_]main%f[^%w_]", table.concat(command_symbols_in "moongrid", " "))
  end)

  for _, entry in ipairs(BINARIES) do
    local binary, folders = table.unpack(entry)
    it(binary .. " holds no C of the commands, and only Lua that it can load", function()
      local reached, problems = search(c_files_in(folders)), command_symbols_in(binary)
      for _, file in ipairs(lua_files_in(binary)) do
        if not reached[file] then table.insert(problems, file) end
      end
      assert_none(problems)
    end)
  end
end)
