-- Motions on random boards. MOONGRID_RANDOM_RULES asks for more rules than the usual few.
local model = require "spec.support.model"
local moongrid = require "moongrid"
local motions = require "spec.support.motions"
local random_rule = require "spec.support.random_rule"
local shell = require "spec.support.shell"

local core = debug.getregistry()["moongrid.require"] "core"

local COUNT = tonumber(os.getenv "MOONGRID_RANDOM_RULES") or shell.sanitized and 20 or 120
local SIZES = { { 1, 5 }, { 4, 4 }, { 6, 9 }, { 11, 11 }, { 5, 70 } }
local DIRECTIONS = { "up", "down", "left", "right" }

local function random_board(size, most)
  return moongrid.grid(model.make(size[1], size[2], function() return math.random(0, most) end))
end

describe("motions lead from the board before to the board after", function()
  local here = shell.scratch(before_each, after_each)

  it("in random rules, which go on as if nobody had asked", function()
    local moved = 0
    for seed = 1, COUNT do
      math.randomseed(seed)
      local source = random_rule()
      here:write(seed .. ".lua", source)
      local rule, board =
        moongrid.load(here.path .. "/" .. seed .. ".lua"), random_board(model.pick(SIZES), 3)
      local asked, left_alone = rule:sim(board, { seed = seed }), rule:sim(board, { seed = seed })
      for _, count in ipairs { 1, 1, 1, 4, 1, 1 } do
        local ok, list = pcall(motions.checked, asked, "step", count)
        assert(ok, ("seed %d: %s\n%s"):format(seed, list, source))
        moved = moved + motions.count(list)
      end
      left_alone:step(9)
      assert.equal(left_alone:text(), asked:text(), source)
    end
    assert.is_true(moved > COUNT)
  end)

  -- Were following to fail, the boards would just be compared, and that passes the test above.
  it("in random rules, whose steps can always be followed to their end", function()
    for seed = 1, COUNT do
      math.randomseed(seed)
      local source = random_rule()
      debug.getregistry().steps_ended = 0 -- where no clone can take it back
      local step = load(source)().step
      local rule = moongrid.rule {
        layers = { "marks" },
        counters = { "total" },
        vars = { n = 0 },
        step = function(board, sim)
          step(board, sim)
          debug.getregistry().steps_ended = debug.getregistry().steps_ended + 1
        end,
      }
      local sim = rule:sim(random_board(model.pick(SIZES), 3))
      motions.checked(sim, "step", 3)
      assert.equal(6, debug.getregistry().steps_ended, source)
    end
    debug.getregistry().steps_ended = nil
  end)

  local function play_in_pieces(sim, turns)
    local moved = 0
    for _ = 1, turns do
      local legal = sim:moves()
      if sim.stopped or not legal[1] then break end
      moved = moved + motions.count(motions.checked(sim, "begin", model.pick(legal)))
      repeat
        local list, has_stepped = motions.checked(sim, "advance")
        moved = moved + motions.count(list)
      until not has_stepped
    end
    return moved
  end

  it("in the bundled games, whose tiles do move", function()
    local games = {
      ["2048"] = { spawn = true },
      match3 = { colours = 4, striped = true, blocker = 5 },
    }
    for name, params in pairs(games) do
      local moved = 0
      for seed = 1, 6 do
        math.randomseed(seed)
        local board = name == "2048" and moongrid.grid(4, 4) or random_board({ 7, 7 }, 5)
        local sim = moongrid.load(name):sim(board, { params = params, seed = seed })
        motions.checked(sim, "settle")
        moved = moved + play_in_pieces(sim, 12)
      end
      assert.is_true(moved > 50, name)
    end
  end)

  it("in the bundled packs, where no tile that walks or is pushed is lost", function()
    for _, path in ipairs(shell.list "rules/*/levels.txt") do
      local name = path:match "([^/]*)/levels"
      local rule, pack = moongrid.load(name), shell.read(path)
      for level = 1, rule.move and 3 or 0 do
        math.randomseed(level)
        assert.is_true(play_in_pieces(rule:sim(pack, { level = level }), 30) > 0, name)
      end
    end
    local sim = moongrid.load("sokoban"):sim(shell.read "rules/sokoban/levels.txt", { level = 3 })
    for _ = 1, 200 do
      local pushes = sim.counters.pushes
      local list = motions.checked(sim, "play", model.pick(sim:moves()))
      assert.same({ 1 + sim.counters.pushes - pushes, 0, 0 }, { motions.count(list) })
    end
    assert.is_true(sim.counters.pushes > 0)
  end)

  it("in the bundled rules that take steps, whose tiles move only if they fall", function()
    local FALLS = { friends4 = true, puyo = true, tilt = true }
    for _, name in ipairs { "bomberman", "bomberman-arcade", "friends4", "puyo", "tilt" } do
      local moved = 0
      for seed = 1, 6 do
        math.randomseed(seed)
        local board = random_board({ 8, 9 }, FALLS[name] and 2 or 1)
        local sim = moongrid.load(name):sim(board)
        for _ = 1, 5 do
          moved = moved + motions.count(motions.checked(sim, "step"))
        end
      end
      assert.equal(FALLS[name] or false, moved > 0, name)
    end
  end)
end)

describe("in Life, whose board grows around the pattern,", function()
  it("no cell is taken for one that has died", function()
    math.randomseed(1)
    local sim = moongrid.load("life"):sim(random_board({ 8, 9 }, 1))
    for _ = 1, 60 do
      local ways = {}
      for _, motion in ipairs((motions.checked(sim, "step"))) do
        local from, to = motion.from, motion.to
        if from and to then ways[(to.row - from.row) .. " " .. (to.col - from.col)] = true end
      end
      assert.is_nil(next(ways, (next(ways))))
    end
  end)
end)

describe("tiles are followed through a mover", function()
  local function some(board, chance) return board:ge(0):sample(chance) end

  -- Each gives the arguments of a call, but for the last, and then any options.
  local CALLS = {
    swap = function(board) return { 1, 1, board:size() } end,
    shift = function() return { math.random(-2, 2), math.random(-2, 2) } end,
    shift_along = function(board) return { { { 1, 1 }, { 1, 2 }, { board:size() } }, 2 } end,
    rotate = function() return { math.random(3) } end,
    flip = function() return { model.pick { "horizontal", "vertical" } } end,
    transpose = function() return {} end,
    crop = function(board) return { 1, 2, board:rows(), board:cols() - 2 } end,
    pad = function() return { 2 } end,
    shuffle = function(board) return { some(board, 0.5) } end,
    gravity = function(board)
      local holes = math.random(2) == 1 and some(board, 0.1) or nil
      return { model.pick(DIRECTIONS) }, { fixed = some(board, 0.1), holes = holes, limit = 3 }
    end,
    merge = function(board)
      local holes = math.random(2) == 1 and some(board, 0.1) or nil
      return { model.pick(DIRECTIONS) }, { fixed = some(board, 0.1), holes = holes }
    end,
    push = function(board)
      return { some(board, 0.05), model.pick(DIRECTIONS) }, { by = some(board, 0.3) }
    end,
    push_along = function(board) return { some(board, 0.05), "RDDLU" }, { limit = 2 } end,
    scatter = function(board)
      local edge = model.pick { "lose", "stay", "bounce" }
      return { some(board, 0.5), -3 }, { combine = "max", edge = edge }
    end,
    rewrite = function()
      local pairs = { { "x1?\n??0", "0x?\n??1" }, { "220", "022" }, { "12", "21" } }
      return { pairs }, { facing = model.pick(DIRECTIONS), mirror = true, classes = { x = "12" } }
    end,
    close_up = function() return { model.pick(DIRECTIONS) } end,
    slide = function(board) return { model.pick(DIRECTIONS) }, { fixed = some(board, 0.1) } end,
    drop_groups = function(board) return { model.pick(DIRECTIONS) }, { fixed = some(board, 0.05) } end,
  }

  -- The board is moved by the rule, and a copy by the test, which carries the number of each cell.
  local function try(name)
    local board = random_board(model.pick(SIZES), 2)
    board:clear(board:col(2))
    board:clear(board:rows() > 2 and board:row(2) or board:col(3))
    local arguments, options = CALLS[name](board)
    local function call(grid, carry)
      local all = table.move(arguments, 1, #arguments, 1, {})
      all[#all + 1] = { carry = carry }
      for key, value in pairs(options or {}) do
        all[#all][key] = value
      end
      grid[name](grid, table.unpack(all))
    end
    local wrap = model.pick { "none", "both" }
    local sim =
      moongrid.rule({ wrap = wrap, step = function(grid) call(grid) end }):sim(board, { seed = 5 })
    moongrid.seed(5)
    local copy, rows, cols = sim.board:copy(), board:row_numbers(), board:col_numbers()
    call(copy, { rows, cols })
    local list, sources = motions.checked(sim, "step"), {}
    for _, motion in ipairs(list) do
      local from, to = motion.from, motion.to
      if from and to then
        sources[("%d %d %d %d"):format(from.row, from.col, to.row, to.col)] = true
      end
    end
    for row, col in copy:cells() do
      local from_row, from_col = rows:get(row, col), cols:get(row, col)
      local has_stayed = from_row == row and from_col == col
      assert(has_stayed or sources[("%d %d %d %d"):format(from_row, from_col, row, col)], name)
    end
    local moved, removed, made = motions.count(list)
    local lost = board:ne(0):count() - copy:ne(0):count()
    assert.same(name == "merge" and { 0, lost } or { lost, 0 }, { removed, made })
    return moved
  end

  for name, primitive in pairs(core.primitives) do
    -- `tile` makes copies, and leaves every tile where it was.
    if primitive.moves_tiles and name ~= "tile" then
      it(name, function()
        assert(CALLS[name], "this test needs arguments for " .. name)
        local moved = 0
        for seed = 1, 25 do
          math.randomseed(seed)
          moongrid.seed(seed)
          moved = moved + try(name)
        end
        assert.is_true(moved > 0)
      end)
    end
  end
end)
