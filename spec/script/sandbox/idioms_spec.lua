local shell = require "spec.support.shell"

describe("in the sandbox,", function()
  local here = shell.scratch(before_each, after_each)
  local SET = "local set, alias = { [{}] = true, [{}] = true }, next; "

  local function rule(code, above) here:rule("answer = function()\n" .. code .. "\nend", above) end

  local function answer(code, above)
    rule(code, above)
    return (here:output("moongrid run r.lua", "1"):gsub("\n$", ""))
  end

  for code, expected in pairs {
    ["return (unpack or table.unpack) { 1, 2 }"] = "1 2",
    ["return type(jit), type(setfenv), type(loadstring), type(bit32)"] = "nil nil nil nil",
    ["return type(math.pow), type(table.getn), type(('a').field)"] = "nil nil nil",
    ["table.unpack = table.unpack or unpack; return 1"] = "1",
    ["return os and os.time() or 7"] = "7",
    ["return io == nil, not debug"] = "true true",
    ["return next(set) == nil, nil ~= alias(set), not next(set)"] = "false true false",
    ["local next = next; if not next(set) then return 0 end; return 1"] = "1",
    ["local key = next(set); return key ~= nil"] = "true",
    ["return next(set) and 1 or 0"] = "1",
    ["local n = 0; for _ in ipairs { 1, 2 } do if next(set) then n = n + 1 end end; return n"] = "2",
    ["local n = 0; while next(set) and n < 3 do n = n + 1 end; return n"] = "3",
    ["set.a = 1; return next(set)"] = "a 1",
  } do
    it(code .. " works", function() assert.equal(expected, answer(code, SET)) end)
  end

  for code, says in pairs {
    ["return unpak or table.unpack"] = "unknown global 'unpak'",
    ["if debgu then return 1 end"] = "unknown global 'debgu'",
    ["return math.flor"] = "unknown name in math 'flor'",
    ["table.unpack = print"] = "read-only",
    ["return (next(set))"] = "no repeatable order",
    ["local key = next(set); if key then set[key] = nil end"] = "no repeatable order",
    ["local key = next(set) or {}; return #key"] = "no repeatable order",
    ["local key = next(set); return function() return key end"] = "no repeatable order",
    ["local _, value = next(set); return value"] = "no repeatable order",
    ["if next(set) then return #alias(set) + #next(set) end"] = "no repeatable order",
    ["if next(set) then for _ in next, set do end end"] = "no repeatable order",
    ["return next(set) == set"] = "no repeatable order",
  } do
    it(code .. " is refused", function()
      rule(code, SET)
      here:fails(3, "moongrid run r.lua", "1", "r.lua:4: ", says)
    end)
  end

  it("a module may be a folder, and is told its name and its path", function()
    here:write("lib/shapes/init.lua", 'return require(... .. ".names")')
    here:write("lib/shapes/names.lua", 'return table.concat({ ... }, " ")')
    assert.equal(
      "lib.shapes.names lib/shapes/names.lua",
      answer("return shapes", 'local shapes = require "lib.shapes"')
    )
  end)

  it("a standard library can be required, and a missing one tried", function()
    local above = 'local utf8, found = require "utf8", pcall(require, "bit")'
    assert.equal("1 false", answer('return utf8.len "é", found', above))
  end)

  for library, code in pairs {
    inspect = 'return #library({ 1, a = { "b" } }, { newline = "", indent = "" }) // 10',
    fifo = "local queue = library(); queue:push(1); queue:push(2); return (queue:pop())",
    binaryheap = "local heap = library.minHeap(); heap:insert(2); heap:insert(1); return (heap:pop())",
  } do
    it("Debian's " .. library .. " works", function()
      here:output(("cp /usr/share/lua/5.1/%s.lua ."):format(library))
      assert.equal("1", answer(code, ("local library = require %q"):format(library)))
    end)
  end

  it("__mode cannot be added to a metatable while a file loads", function()
    rule("return 1", 'local mt = {}; setmetatable({}, mt); mt["__" .. "mode"] = "k"')
    here:fails(3, "moongrid run r.lua", "1", "r.lua: __mode was added")
  end)
end)
