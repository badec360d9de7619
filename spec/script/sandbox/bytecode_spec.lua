local shell = require "spec.support.shell"

require "moongrid"
local bytecode = debug.getregistry()["moongrid.require"] "script.sandbox.bytecode"

describe("the depth to which code only reads a table", function()
  for code, depth in pairs {
    ["return t.x"] = 1,
    ["return t[k] + #t"] = 1,
    ["return t[k][1]"] = 2,
    ["if k then return t.a.b end"] = 2,
    ["local inner = t[k]; inner[1] = 0"] = 1,
    ["local alias = t; return alias[k]"] = 1,
    ["t.x = 1"] = 0,
    ["t[k] = 1"] = 0,
    ["return t"] = 0,
    ["return k == t"] = 0,
    ["return k[t]"] = 0,
    ["k.x = t"] = 0,
    ["k(1, t)"] = 0,
    ["return { t }"] = 0,
    ["t:method()"] = 0,
    ["for _ in k, t do end"] = 0,
    ["local alias = k or t; alias.x = 1"] = 0,
    ["local alias = t; return function() alias.x = 1 end"] = 0,
    ["return function() return function() t.x = 1 end end"] = 0,
    ["local alias; for _ = 1, 2 do if alias then alias.x = 1 end; alias = t end"] = 0,
    ["local alias = t; if k then alias = k end; alias.x = 1"] = 0,
  } do
    it(("is %d in %s"):format(depth, code), function()
      local f = assert(load("local t = {}; return function(k) " .. code .. " end"))()
      assert.equal(depth, bytecode.read_only_depth(f, 1))
    end)
  end
end)

describe("a hook that assigns to its first parameter", function()
  local here = shell.scratch(before_each, after_each)

  local function run(step)
    here:rule(
      'counters = { "n" }, answer = function(b, sim) return b:sum(), sim.counters.n end, step = '
        .. step
    )
    return here:run("moongrid run r.lua --steps 1", "1 1 0")
  end

  for _, step in ipairs {
    "function(board) board = board + 1 end",
    'function(board, sim) sim:count "n"; board = board + 1 end',
    "function(board) board = board + 1; board:add(1) end",
  } do
    it("is refused where that can be of no use: " .. step, function()
      local status, _, err = run(step)
      assert.equal(3, status)
      assert.matches("r.lua:3: assigning to the board only rebinds a local", err, 1, true)
    end)
  end

  for step, answer in pairs {
    ['function(board, sim) board = board:eq(1); sim:count("n", board:count()) end'] = "2 2\n",
    ["function(board, sim) board = board + 1; sim.board:assign(board) end"] = "5 0\n",
    ["function(board) local real = board; board = board * 3; real:assign(board) end"] = "6 0\n",
    ["function(board) local function melt() board = board - 1 end melt() end"] = "2 0\n",
  } do
    it("runs, with one note: " .. step, function()
      local status, out, err = run(step)
      assert.same({ 0, answer }, { status, out })
      assert.matches("^r.lua:3: assigning to the board [^\n]*\n$", err)
    end)
  end

  it("runs in silence if the parameter is not meant as the board", function()
    local step = 'function(_, sim) local at; _, at = sim.board:find "11"; sim.board:clear(at) end'
    assert.same({ 0, "1 0\n", "" }, { run(step) })
  end)
end)

describe("a query whose result is dropped", function()
  local here = shell.scratch(before_each, after_each)

  it("is refused", function()
    here:rule "step = function(board) board:rotated(1) end"
    here:fails(3, "moongrid run r.lua", "1", "r.lua:3: rotated gives a new grid", "board:rotate")
  end)

  it("only gets a note if it may be called for its function's sake", function()
    here:rule [[counters = { "n" }, answer = "n",
      step = function(board, sim) board:mapped(function(value) sim:count("n", value) end) end]]
    local out, err = here:output("moongrid run r.lua", "1 2 2")
    assert.equal("3\n", out)
    assert.matches("mapped gives a new grid", err)
  end)
end)
