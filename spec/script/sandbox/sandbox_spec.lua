local shell = require "spec.support.shell"

describe("the sandbox", function()
  local here = shell.scratch(before_each, after_each)

  local function step(code) here:rule("step = function(board, sim) " .. code .. " end") end

  for _, name in ipairs {
    "io",
    "os",
    "debug",
    "package",
    "load",
    "loadfile",
    "dofile",
    "collectgarbage",
  } do
    it("withholds " .. name, function()
      step("return " .. name)
      here:fails(3, "moongrid run r.lua", "1", "'" .. name .. "' is not available")
    end)
  end

  for code, says in pairs {
    ["return string.dump"] = "unknown name in string 'dump'",
    ['("").dump(print)'] = "a nil value (field 'dump')",
    ['getmetatable("").__index = {}'] = "a nil value",
    ["getmetatable(board).__index = {}"] = "string",
    ['rawset(_G, "x", 1)'] = "read-only",
    ["setmetatable(math, {})"] = "protected metatable",
    ["setmetatable({}, { __gc = print })"] = "not available",
    ['require "helper"'] = "top of the file",
    ["math.randomseed(1)"] = "--seed",
    ['return ("%p"):format(board)'] = "addresses",
    ["pairs { [{}] = 1, [{}] = 2 }"] = "no repeatable order",
  } do
    it("refuses " .. code, function()
      step(code)
      here:fails(3, "moongrid run r.lua", "1", "r.lua:3: ", says)
    end)
  end

  it("requires nothing from outside the rule's folder", function()
    for _, name in ipairs { "../r", "/tmp/r", "..r" } do
      here:rule("step = print", ("require %q"):format(name))
      here:fails(3, "moongrid run r.lua", "1", "not the name of a file beside the rule")
    end
    here:rule("step = print", 'require "os"')
    here:fails(3, "moongrid run r.lua", "1", "cannot read os.lua")
  end)

  it("loads no binary chunk", function()
    here:write("r.lua", string.dump(function() end))
    here:fails(3, "moongrid run r.lua", "1", "binary chunk")
  end)

  it("gives the same output in every run, and under stock Lua", function()
    here:rule [[answer = function()
      local t, ties, seen = { z = 1, a = 1, [2] = 1, [-1] = 1, [true] = 1, mm = 1 }, {}, {}
      for key in pairs(t) do seen[#seen + 1] = tostring(key) end
      for i = 1, 2000 do ties[i] = { i % 2, i } end
      table.sort(ties, function(a, b) return a[1] < b[1] end)
      return table.concat(seen, ","), next(t, 2), ties[1][2], ties[1500][2], tostring(t), math.random(1000000)
    end]]
    local expected = "-1,2,a,mm,z,true a 2 999 table 302422\n"
    assert.equal(expected, (here:output("moongrid run r.lua --seed 5", "1")))
    assert.equal(
      expected,
      (
        here:output(
          shell.lua
            .. [[ -e 'print(require("moongrid").load("r.lua"):sim("1", { seed = 5 }):text())']]
        )
      )
    )
  end)

  describe("holds --timeout against", function()
    local LOOP = "function() while true do end end"
    for name, code in pairs {
      ["a loop"] = "while true do end",
      ["pcall"] = "while true do pcall(" .. LOOP .. ") end",
      ["pcall as the last call"] = "return pcall(" .. LOOP .. ")",
      ["an xpcall handler"] = "xpcall(error, " .. LOOP .. ")",
      ["a coroutine"] = "coroutine.resume(coroutine.create(" .. LOOP .. "))",
      ["__close in a killed coroutine"] = "local co = coroutine.create(function() local _ \z
        <close> = setmetatable({}, { __close = "
        .. LOOP
        .. " }); coroutine.yield() end); coroutine.resume(co); coroutine.close(co)",
      ["string.rep"] = 'string.rep("", 1 << 62)',
      ["a pattern"] = 'string.find(("a"):rep(99), ("a-"):rep(30) .. "b")',
      ["table.move"] = "table.move({}, 1, 1 << 62, 1)",
      ["one long primitive"] = 'moongrid.grid(8000, 8000, 999):neighbour_sum("diamond", 100)',
    } do
      it(name, function()
        step(code)
        here:fails(
          3,
          "moongrid run r.lua --timeout 0.3",
          "1",
          "r.lua",
          "the time limit of 0.3 s",
          "(in step 1)"
        )
      end)
    end

    it("a file that never finishes loading", function()
      here:rule("", "while true do end")
      here:fails(3, "moongrid run r.lua --timeout 0.3", "1", "r.lua:1: the time limit")
    end)
  end)

  describe("holds --max-memory against", function()
    for name, code in pairs {
      tables = "local t = {}; while true do t = { t } end",
      strings = 'local s = "x"; while true do s = s .. s end',
      grids = "local t = {}; while true do t[#t + 1] = moongrid.grid(999, 999, 3) + 1 end",
      ["one primitive"] = "moongrid.grid(4000, 4000, 1):group_count()",
      pcall = 'pcall(string.rep, "x", 1 << 30)',
      ["a coroutine"] = 'coroutine.resume(coroutine.create(string.rep), "x", 1 << 30)',
      recursion = "local function f() return f() + 1 end; f()",
    } do
      it(name, function()
        step(code)
        here:fails(
          3,
          "moongrid run r.lua --max-memory 16M",
          "1",
          "r.lua:3",
          "the limit is 16 MiB",
          "(in step 1)"
        )
      end)
    end

    -- However they are stored, these cells take 20 bits each.
    it("by default", function()
      step "moongrid.grid(32768, 32768):fill_random(1 << 20)"
      here:fails(3, "moongrid run r.lua", "1", "r.lua:3", "the limit is 2048 MiB")
    end)

    it("without counting garbage", function()
      step "for _ = 1, 300 do local _ = moongrid.grid(2000, 2000, 5) + 1 end"
      assert.equal("1\n", (here:output("moongrid run r.lua --max-memory 16M", "1")))
    end)
  end)
end)
