-- moongrid new: writes a small rule with its tests, to start from.
local core = require "core"
local errors = require "script.runtime.errors"
local loader = require "rule.loader"
local options = require "cli.options"

---@class Command
local new = {
  help = [[
Usage: moongrid new NAME

Writes a working rule NAME.lua, its scenarios NAME.scenario.lua and a Busted spec NAME_spec.lua.
NAME may start with a folder. No file is ever overwritten.]],
  options = {},
}

local RULE = [[
-- Fire (*) spreads to the trees (T) beside it, and burns out.
--
-- The answer is the number of trees that burn.
local moongrid = require "moongrid"

local TREE, FIRE = 1, 2 -- symbols stand for 0, 1, 2 and so on

return moongrid.rule {
  symbols = ".T*",
  params = { spread = "cross" },
  counters = { "burnt" },
  answer = "burnt",

  step = function(board, sim)
    local burning = board:eq(FIRE)
    local catching = board:eq(TREE) & burning:neighbours(sim.params.spread)
    board:clear(burning)
    board:fill(catching, FIRE)
    sim:count("burnt", catching:count())
  end,
}
]]

local SCENARIOS = [=[
defaults { rule = "$NAME.lua" }

scenario {
  name = "fire does not cross a corner",
  board = [[
    *T.
    ..T
  ]],
  expect = { answer = 1, board = { "...", "..T" } },
}

scenario {
  name = "a wider spread does",
  board = { "*T.", "..T" },
  params = { spread = "square" },
  expect = { answer = 2 },
}
]=]

local SPEC = [[
local helper = require "moongrid.busted"
local moongrid = require "moongrid"

local here = debug.getinfo(1, "S").source:match "^@(.*/)" or "./"

describe("$NAME", function()
  it("spreads one cell a step", function()
    local sim = moongrid.load(here .. "$NAME.lua"):sim "*TT"
    sim:step()
    assert.board(".*T", sim)
  end)

  helper.scenarios(here .. "$NAME.scenario.lua")
end)
]]

local FILES = { { ".lua", RULE }, { ".scenario.lua", SCENARIOS }, { "_spec.lua", SPEC } }

---The "LUA_CPATH=... " with which stock Lua finds this program's module, or "" if there is none.
---@return string
local function module_path()
  local home = loader.home()
  local library = core.real_path(home .. "/moongrid.so")
    or core.real_path(home .. "/../lib/lua/5.4/moongrid.so")
  return library and "LUA_CPATH=" .. options.quoted(loader.folder_of(library) .. "/?.so;;") .. " "
    or ""
end

---Writes all the files or none.
---@param stem string
---@param name string
local function write_files(stem, name)
  for _, file in ipairs(FILES) do
    if core.file_kind(stem .. file[1]) then
      errors.refuse("%s%s exists already, so nothing was written", stem, file[1])
    end
  end
  for index, file in ipairs(FILES) do
    local ok, problem = core.create_file(stem .. file[1], (file[2]:gsub("%$NAME", name)))
    for written = 1, ok and 0 or index - 1 do
      os.remove(stem .. FILES[written][1])
    end
    if not ok then errors.refuse("cannot write %s", problem) end
  end
end

---@param _ table<string, any>
---@param operands string[]
function new.run(_, operands)
  if #operands ~= 1 then errors.refuse "new takes one name; see moongrid new --help" end
  local stem = operands[1]:gsub("%.lua$", "")
  local name = stem:match "[^/]*$"
  if not name:find "^[%w\x80-\xFF][%w\x80-\xFF_-]*$" then
    errors.refuse("'%s' is not a name of letters, digits, - and _", name)
  end
  write_files(stem, name)
  local program, path = options.quoted(options.program), options.quoted(stem)
  core.write(
    string.format(
      "Wrote %s.lua, %s.scenario.lua and %s_spec.lua. To run them:\n\n",
      stem,
      stem,
      stem
    )
  )
  core.write(string.format("  echo '*TT.T' | %s run %s.lua", program, path))
  core.write(string.format("  %s batch %s.scenario.lua", program, path))
  core.write(string.format('  %slua5.4 "$(command -v busted)" %s_spec.lua', module_path(), path))
end

return new
