local moongrid = require "moongrid"

describe("printing a cell that no symbol matches exactly", function()
  local function printed(symbols, board, ice, player)
    local rule = moongrid.rule {
      layers = { "ice", "player" },
      symbols = symbols,
      setup = function(grid, sim)
        grid:assign(moongrid.grid { board })
        sim.layers.ice:assign(moongrid.grid { ice })
        sim.layers.player:assign(moongrid.grid { player })
      end,
      step = function() end,
    }
    return tostring(rule:sim(moongrid.grid(1, #board)))
  end

  it("takes a plain symbol, whatever the layers hold", function()
    local symbols = { ["."] = 0, T = 1, F = { board = 1, ice = 1 } }
    assert.equal("FT.", printed(symbols, { 1, 1, 0 }, { 1, 2, 1 }, { 0, 0, 0 }))
  end)

  it("prefers the symbol that names more, and then the later layer", function()
    local symbols =
      { ["."] = 0, G = 1, H = 2, I = { ice = 1 }, P = { player = 1 }, F = { board = 2, ice = 1 } }
    assert.equal("PIPF", printed(symbols, { 0, 3, 0, 2 }, { 2, 1, 1, 1 }, { 1, 0, 1, 1 }))
  end)

  it("lets no layer hide a tile of the board", function()
    local symbols = { ["."] = 0, G = 1, I = { ice = 1 }, B = { ice = 1, player = 1 } }
    assert.equal("GGI", printed(symbols, { 1, 1, 0 }, { 1, 1, 1 }, { 0, 1, 2 }))
  end)

  it("holds a symbol to a 0 that it names", function()
    local symbols = { ["."] = 0, G = 1, P = { board = 0, player = 1 } }
    assert.equal("GP", printed(symbols, { 1, 0 }, { 0, 1 }, { 1, 1 }))
  end)

  it("fails where nothing matches even so", function()
    assert.error_matches(
      function() printed({ ["."] = 0, F = { board = 1, ice = 1 } }, { 1 }, { 2 }, { 0 }) end,
      "row 1, column 1 has no symbol: it holds the value 1 with ice = 2"
    )
  end)
end)
