-- The rules in scripts/examples, and the parts of the API that they lean on.
local helper = require "moongrid.busted"
local moongrid = require "moongrid"

describe("the example", function() helper.scenarios("scripts/examples", { strict = true }) end)

describe("a rule", function()
  local function problem(body) return (select(2, pcall(body))) end

  it("may give its moves as a mask", function()
    local sim = moongrid.load("scripts/examples/samegame.lua"):sim "RG\nRB"
    assert.same({ { 1, 1 }, { 2, 1 } }, sim:moves())
    assert.matches("are 1 1, 2 1; in Lua, a move of", problem(function() sim:play(1) end))
  end)

  it("is told what each symbol stands for", function()
    local function values(symbols)
      local function answer(_, sim) return { sim.symbols["é"], sim.symbols.A } end
      return (moongrid.rule({ symbols = symbols, answer = answer }):run "A")
    end
    assert.same({ 2, 1 }, values ".Aé")
    assert.same({ -4, 7 }, values { A = 7, ["é"] = { board = -4 } })
  end)

  it("is refused if it drops a query whose verb it must have meant", function()
    local function step(board, sim)
      board:assign(board:rotated())
      if sim.phase == 9 then board:shifted("right", board:rows()) end
    end
    local line = debug.getinfo(step).linedefined + 2
    assert.matches(
      ":" .. line .. ": shifted gives a new grid, .* write board:shift ",
      problem(function() moongrid.rule { step = step } end)
    )
    assert(moongrid.rule { step = function(board) assert(board:shifted "up") end })
  end)

  it("hears which layer it left behind", function()
    local rule = moongrid.rule {
      layers = { "ice" },
      symbols = { A = 1, B = { board = 1, ice = 1 } },
      step = function(board) board:rotate() end,
    }
    local _, sim = rule:run("AB", { steps = 1 })
    assert.matches("'ice' is 1x2 and the board 2x1", problem(function() sim:text() end))
  end)

  it("can give a shape alike to floods and groups", function()
    local board = moongrid.grid "1 0 1 0 0 1"
    for _, shape in ipairs {
      { "cross", 2 },
      { "cross:2" },
      { { "cross", radius = 2 } },
      { { { 0, 2 } } },
    } do
      assert.equal(2, board:group_count(table.unpack(shape)))
      assert.board("#.#...", board:cell(1, 1):flood(board:eq(1), table.unpack(shape)))
      assert.board("#.#...", board:group_at(1, 3, table.unpack(shape)))
      assert.equal(2, board:count(board:in_groups(2, table.unpack(shape))))
    end
  end)
end)
