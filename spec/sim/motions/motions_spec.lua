local moongrid = require "moongrid"
local motions = require "spec.support.motions"
local shell = require "spec.support.shell"

-- The motions of one step, which are also checked against the boards.
local function of_step(board, step, fields)
  fields = fields or {}
  fields.step = step
  local sim = moongrid.rule(fields):sim(board)
  motions.checked(sim, "step")
  return motions.text(sim)
end

local function fall(board) board:gravity "right" end

describe("sim:motions()", function()
  local here = shell.scratch(before_each, after_each)

  it("lists tiles that move, then those removed, then new ones", function()
    local sim = moongrid.load("match3"):sim("2 0 0\n1 1 1", { params = { colours = 1 } })
    assert.same({}, sim:motions())
    sim:step()
    local list = sim:motions()
    assert.same({ value = 2, from = { row = 1, col = 1 }, to = { row = 2, col = 1 } }, list[1])
    assert.same({ value = 1, from = { row = 2, col = 1 } }, list[2])
    assert.same({ value = 1, to = { row = 1, col = 1 } }, list[5])
    assert.same({ 1, 3, 5 }, { motions.count(list) })
    assert.same(list, sim:motions())
  end)

  it("shows a merge as two tiles that meet, and their sum as a new one", function()
    local sim = moongrid.load("2048"):sim "2 2 0 2 2 4"
    sim:begin "left"
    assert.equal(
      "2:1,1>1,1 2:1,2>1,1 2:1,4>1,2 2:1,5>1,2 4:1,6>1,3 4:>1,1 4:>1,2",
      motions.text(sim)
    )
    local function twice(board) return board:merge "west" and board:merge "west" and nil end
    assert.equal("2:1,1>1,1 2:1,2>1,1 4:1,3>1,1 8:>1,1", of_step("2 2 4", twice))
  end)

  it("shows a change of value as a new tile", function()
    assert.equal("1:1,1> 2:>1,1", of_step("1 0", function(board) board:add(board:ne(0), 1) end))
    assert.equal(
      "1:1,1>1,2 5:>1,2",
      of_step("1 0", function(board)
        fall(board)
        board:map { 5 }
      end)
    )
  end)

  it("takes a margin and the copies of a tiling for new tiles", function()
    local function without_margin(text) return text:gsub(" 7:>%d,%d", "") end
    local verb = of_step("1", function(board) board:pad(1, { value = 7 }) end)
    assert.same({ "1:1,1>2,2", 8 }, { without_margin(verb) })
    assert.equal(
      verb,
      of_step("1", function(board) board:assign(board:padded(1, { value = 7 })) end)
    )
    assert.equal("5:>1,3", of_step("5 0", function(board) board:tile(1, 2) end))
    assert.equal(
      "5:1,1>1,2 5:>1,4",
      of_step("5 0", function(board) board:assign(board:shifted("right"):tiled(1, 2)) end)
    )
  end)

  it("gives the cells before and after a change of size", function()
    assert.equal("1:1,1>2,2", of_step("1", function(board) board:pad(1) end))
    assert.equal(
      "2:1,2>1,1 1:1,1> 3:1,3>",
      of_step("1 2 3", function(board) board:crop(1, 2, 1, 1) end)
    )
    assert.equal(
      "2:1,2> 7:>2,1",
      of_step("1 2", function(board) board:assign(moongrid.grid "1\n7") end)
    )
  end)

  it("covers all that the latest call did", function()
    local rule = moongrid.rule {
      move = function(board, _, value)
        board:set(1, 1, value)
        return value > 0
      end,
      step = function(board) board:gravity("right", { limit = 1 }) end,
    }
    local sim = rule:sim "0 5 0 0 0"
    sim:step(2)
    assert.equal("5:1,2>1,4", motions.text(sim))
    sim:play(7)
    assert.equal("5:1,4>1,5 7:>1,4", motions.text(sim))
    assert.same({}, sim:clone():motions())
    assert.has_error(function() sim:play(-1) end)
    assert.same({}, sim:motions())
    sim:begin(8)
    assert.is_true(sim:advance())
    assert.equal("8:1,1>1,2", motions.text(sim))
    sim:settle()
    assert.is_false(sim:advance())
    assert.same({}, sim:motions())
    assert.equal("5:1,2>1,3 1:>1,2", motions.text(select(2, rule:run("0 5 0", { moves = { 1 } }))))
  end)

  it(
    "only compares the boards after very many steps, a failure, or a change from outside",
    function()
      local sim = moongrid.rule({ step = fall }):sim "1 0"
      sim:step(1000000000)
      assert.equal("1:1,1> 1:>1,2", motions.text(sim))
      sim = moongrid.rule({ step = fall }):sim "1 0 0"
      sim:step()
      sim.board:set(1, 2, 4)
      assert.equal("1:1,1> 4:>1,2 1:>1,3", motions.text(sim))
      sim = moongrid
        .rule({
          step = function(board)
            fall(board)
            error "no"
          end,
        })
        :sim "1 0"
      assert.has_error(function() sim:step() end)
      assert.equal("1:1,1> 1:>1,2", motions.text(sim))
    end
  )

  it("only compares the boards of a sim that cannot be cloned", function()
    local turns = coroutine.wrap(function() coroutine.yield "right" end)
    assert.equal("1:1,1> 1:>1,2", of_step("1 0", function(board) board:gravity(turns()) end))
  end)

  it("leaves vars, locals and printing alone", function()
    here:write(
      "r.lua",
      [[
      local calls, seen = 0, {}
      return require("moongrid").rule {
        step = function(board, sim)
          calls, seen[#seen + 1], sim.vars.n = calls + 1, 1, (sim.vars.n or 0) + 1
          print "stepped"
          board:shift("right", calls)
        end,
        answer = function(_, sim) return { calls, #seen, sim.vars.n } end,
      }]]
    )
    here:write(
      "main.lua",
      [[
      local sim = require("moongrid").load("r.lua"):sim "1 0 0 0"
      for _ = 1, 2 do sim:step(); io.write(sim:motions()[1].to.col, " ") end
      io.write(table.concat(sim:answer(), " "))]]
    )
    local output, printed = here:output(shell.lua .. " main.lua")
    assert.same({ "2 4 2 2 2", "stepped\nstepped\n" }, { output, printed })
  end)

  it("is refused in a hook", function()
    local sim = moongrid.rule({ step = function(_, own) own:motions() end }):sim "1"
    assert.error_matches(function() sim:step() end, "not for its hooks")
  end)
end)

describe("tiles are followed", function()
  it("through copies, queries and arithmetic", function()
    local STEPS = {
      function(board) board:assign(board:shifted "right") end,
      function(board) board:fill(board:shifted(0, 1)) end,
      function(board)
        board:paste(board:cropped(1, 1, 1, 2), 1, 2)
        board:set(1, 1, 0)
      end,
      function(board) board:assign(board:shifted "right" * 1 + 0) end,
      function(board) board:assign(board - board + board:shifted "right") end,
      function(board) board:assign(board:eq(3):shifted "right" * 3) end,
      function(board) board:assign(board:eq(3):shifted("right"):choose(3, 0)) end,
      function(board) board:assign(moongrid.max(board:shifted "right", 0)) end,
      function(board) board:assign(moongrid.max(board:eq(9) * 9, board:shifted "right")) end,
      function(board)
        local tiles = board:copy()
        tiles:shift "right"
        board:copy():merge "left"
        board:assign(tiles)
      end,
    }
    for i, step in ipairs(STEPS) do
      assert.equal("3:1,1>1,2 3:1,2>1,3", of_step("3 3 0", step), i)
    end
  end)

  it("when a layer carries the board, or the board carries all the layers that it can", function()
    local function by_layer(board, sim)
      sim.layers.a:set(1, 1, 1)
      sim.layers.a:gravity("right", { carry = board })
    end
    assert.equal("4:1,1>1,3", of_step("4 0 0", by_layer, { layers = { "a" } }))
    local names = {}
    for i = 1, 16 do
      names[i] = "layer" .. i
    end
    local function with_all(board, sim) board:gravity("right", { carry = sim.layers }) end
    assert.equal("4:1,1>1,3", of_step("4 0 0", with_all, { layers = names }))
  end)

  it("when a hook lists moves, looks ahead or catches an error", function()
    local fields =
      { moves = { "left", "right" }, move = function(board, _, way) board:gravity(way) end }
    assert.equal(
      "1:1,1>1,2 1:1,2>1,3",
      of_step("1 1 0 0", function(board, sim)
        board:shift "right"
        assert(#sim:moves() == 2)
        assert(not pcall(board.gravity, board, "sideways"))
        if sim.tick == 1 then sim:clone():begin "left" end
      end, fields)
    )
  end)

  it("when a mask is cleared and filled again further on", function()
    local function walk(board)
      local walkers = board:eq(1)
      board:clear(walkers)
      board:fill(walkers:shifted "right", 1)
    end
    assert.equal("1:1,1>1,2 1:1,2>1,3 2:1,3>", of_step("1 1 2", walk))
    assert.equal("1:1,3>1,1", of_step("0 0 1", walk, { wrap = "both" }))
    assert.equal(
      "1:1,2>2,2 1:2,2>3,2",
      of_step("1 1\n1 1\n1 0", function(board)
        for _ = 1, 2 do
          local falling = ~board:eq(0) & board:eq(0):shifted "up"
          board:fill(falling:shifted "down", 1)
          board:clear(falling)
        end
      end)
    )
    assert.equal(
      "7:1,1>1,3",
      of_step("7 0 0", function(board)
        local cell = board:cell(1, 1)
        board:clear(cell)
        board:fill(cell:shifted("right", 2), 7)
      end)
    )
  end)

  it("when one pushes another, even if they change their values", function()
    local function push(player_value, box_value)
      return function(board)
        local player = board:eq(1)
        local target = player:shifted "right"
        local box = target & board:eq(2)
        board:clear(player)
        board:fill(target, player_value)
        board:fill(box:shifted "right", box_value)
      end
    end
    assert.equal("1:1,1>1,2 2:1,2>1,3", of_step("1 2 0", push(1, 2)))
    assert.equal("1:1,1>1,2 2:1,2>1,3 5:>1,2 6:>1,3", of_step("1 2 0", push(5, 6)))
  end)

  it("when they are moved with get and set", function()
    local function swap(board)
      local a, b = board:get(1, 1), board:get(1, 4)
      board:set(1, 1, b)
      board:set(1, 4, a)
    end
    assert.equal("2:1,4>1,1 1:1,1>1,4", of_step("1 1 2 2", swap))
    assert.equal(
      "1:1,1>2,4",
      of_step("1 0 0 0\n0 0 0 0", function(board)
        board:set(2, 4, 1)
        board:set(1, 1, 0)
      end)
    )
    assert.equal(
      "1:1,1>1,2 2:1,2>1,3 2:1,3>1,4",
      of_step("1 2 2 0", function(board)
        for col = 4, 2, -1 do
          board:set(1, col, board:get(1, col - 1))
        end
        board:set(1, 1, 0)
      end)
    )
    assert.equal(
      "2:1,2>1,3 1:1,1>1,4",
      of_step("1 2 0 0", function(board)
        board:set(1, 1, 2)
        board:set(1, 2, 1)
        fall(board)
      end)
    )
    assert.equal(
      "1:1,1>1,2",
      of_step("1 0", function(board)
        board:clear(board:eq(1))
        board:set(1, 2, 1)
      end)
    )
  end)

  it("when the same value is also written on another grid", function()
    local function step(board)
      board:copy():set(1, 1, 1)
      board:set(1, 2, 0)
      board:set(1, 3, 1)
    end
    assert.equal("1:1,2>1,3", of_step("0 1 0", step))
  end)

  it("but not where they only spread, die and are born, or are drawn", function()
    assert.equal(
      "1:>1,2",
      of_step("1 0", function(board) board:fill(board:eq(1):shifted "right", 1) end)
    )
    assert.equal(
      "1:1,2> 1:>1,1 1:>1,3",
      of_step("0 1 0", function(board) board:assign(board:neighbour_count("cross"):eq(1)) end)
    )
    assert.equal(
      "1:1,1> 1:1,3> 1:>1,2",
      of_step(
        "1 0 1",
        function(board) board:assign((board:shifted "left" + board:shifted "right"):eq(2)) end
      )
    )
    assert.equal("1:1,1> 1:>1,1", of_step("1", function(board) board:fill_random(1) end))
    assert.equal(
      "1:1,1> 1:>1,4",
      of_step("1 1 1 0", function(board)
        board:set(1, 1, 0)
        board:set(1, 4, 1)
      end)
    )
  end)
end)
