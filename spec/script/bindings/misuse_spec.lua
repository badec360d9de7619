-- Calls every binding with arguments of every wrong kind. Under the sanitizers, this is what shows
-- a missing check; elsewhere it shows a crash, a grid left broken, or an error without a place.
-- MOONGRID_MISUSES asks for more calls of each than the usual.
local model = require "spec.support.model"
local moongrid = require "moongrid"
local shell = require "spec.support.shell"

local ROUNDS = tonumber(os.getenv "MOONGRID_MISUSES") or 1000

local OPTIONS = {
  "steps",
  "moves",
  "params",
  "seed",
  "header",
  "symbols",
  "layers",
  "phases",
  "vars",
  "colours",
  "answer",
  "carry",
  "fixed",
  "holes",
  "limit",
  "reach",
  "stop_on",
  "cost",
  "exits",
  "left",
  "block",
  "value",
  "wild",
  "shape",
  "by",
  "prefer",
  "radius",
  "link_down",
  "facing",
  "mirror",
  "order",
  "classes",
  "within",
  "except",
}
local PLAIN = {
  0,
  1,
  1,
  2,
  2,
  3,
  -1,
  64,
  0.5,
  0 / 0,
  1 << 31,
  -1 << 31,
  (1 << 31) - 1,
  math.maxinteger,
  math.mininteger,
  true,
  false,
  "",
  "down",
  "left",
  "square",
  "square:2",
  "hex:x",
  "vertical",
  "diagonal",
  "both",
  ".#",
  "1?",
  math.abs,
  io.stdout,
}

local function argument(depth)
  local kind = math.random(depth < 2 and 9 or 6)
  if kind <= 4 then return model.pick(PLAIN) end
  if kind == 5 then
    return moongrid.grid(model.pick { 3, 3, 1 }, 4, model.pick { 0, 1, -7, (1 << 31) - 1 })
  end
  if kind == 6 then return moongrid.mask(3, 4):border():wrapped(math.random(2) == 1) end
  if kind == 7 then return { [model.pick(OPTIONS)] = argument(depth + 1) } end
  return { argument(depth + 1), kind == 8 and argument(depth + 1) or nil }
end

local function arguments()
  local list, count = {}, math.random(0, 5)
  for i = 1, count do
    list[i] = math.random(20) > 1 and argument(0) or nil
  end
  return table.unpack(list, 1, count)
end

local function public(kind)
  local names = {}
  for name in shell.read("spec/public_names.txt"):gmatch("\n" .. kind .. ": (%S+)") do
    table.insert(names, name)
  end
  assert(#names > 0)
  return ipairs(names)
end

-- An error of Lua's own would mean that the engine took an argument on trust.
local function try(name, call)
  for _ = 1, ROUNDS do
    local ok, problem = pcall(call)
    local is_clean = ok
      or not (
        problem:find "%[moongrid%]"
        or problem:find "attempt to "
        or problem:find "bad argument"
      )
    assert(is_clean, ("%s: %s"):format(name, problem))
  end
end

describe("misuse", function()
  before_each(function() math.randomseed(1) end)

  it("of any method is an error with a place, and leaves the grid as it was", function()
    for _, name in public "grid" do
      for _ = 1, ROUNDS do
        local before = math.random(3) == 1 and moongrid.mask "#..#\n.##.\n...#"
          or moongrid.grid "1 1 0 2\n0 -3 2 2\n1 0 0 5"
        local grid = before:copy()
        local self = math.random(50) > 1 and grid or argument(0)
        local ok, problem = pcall(function() return (grid[name](self, arguments())) end)
        assert(ok or grid == before, name .. " failed, and changed its grid")
        assert(ok or problem:find "^[^:]*misuse_spec.lua:%d+: ", problem)
        assert(moongrid.grid((grid + 0):to_table()) == grid, name .. " broke its grid")
      end
    end
  end)

  it("of an operator, or of a function of the module, is a clean error", function()
    for name, operator in pairs(debug.getmetatable(moongrid.grid(1, 1))) do
      if type(operator) == "function" and name ~= "__tostring" and name ~= "__gc" then
        try(name, function() operator(argument(0), argument(0)) end)
      end
    end
    for _, name in public "moongrid" do
      if type(moongrid[name]) == "function" then
        try(name, function() moongrid[name](arguments()) end)
      end
    end
  end)

  it("of a rule's table is a clean error, when it is built or when it runs", function()
    for _, key in public "rule key" do
      try(key, function()
        local value = argument(0)
        local definition =
          { step = function() end, [key] = type(value) ~= "function" and value or nil }
        moongrid.rule(definition):sim("1 0"):text()
      end)
    end
  end)

  it("of a rule or a sim is a clean error", function()
    local rule = moongrid.load "match3"
    try("sim", function() rule:sim(arguments()) end)
    try("sim's options", function() rule:sim("1 1 2\n3 4 1", argument(1)) end)
    for _, name in public "sim" do
      try(name, function()
        local sim = rule:sim "1 1 2\n3 4 1"
        if type(sim[name]) == "function" then
          sim[name](math.random(9) > 1 and sim or argument(0), arguments())
        end
        if type(sim[name]) == "table" then return sim[name][argument(0)] end
      end)
    end
  end)

  it("of an input, or of what a hook returns, is a clean error", function()
    local method, given
    local function answer() return table.unpack(given, 1, given.n) end
    local rule = moongrid.rule {
      read = function(input) return input[method](input, answer()) and moongrid.grid(1, 1) end,
      answer = answer,
    }
    for _, name in public "input" do
      try(name, function()
        method, given = name, table.pack(arguments())
        rule:sim("1 2"):text()
      end)
    end
  end)
end)
