local model = require "spec.support.model"
local moongrid = require "moongrid"

-- Checks the query and the verb of one motion, and that the verb carries a layer.
local function check_motion(case, verb, query, move, ...)
  local a, b = case:cells(), case:cells()
  local grid, layer = case:grid(a), case:grid(b)
  case:expect(move(a), grid[query](grid, ...))
  case:expect(a, grid)
  local arguments = { ... }
  table.insert(arguments, { carry = { layer } })
  grid[verb](grid, table.unpack(arguments))
  case:expect(move(a), grid)
  case:expect(move(b), layer)
end

local function turned(board)
  return model.make(#board[1], #board, function(r, c) return board[#board + 1 - c][r] end)
end

local function window(row, col, rows, cols)
  return function(board)
    return model.make(
      rows,
      cols,
      function(r, c) return (board[row + r - 1] or {})[col + c - 1] or 0 end
    )
  end
end

describe("geometry", function()
  it("shift", function()
    model.for_all(function(case)
      local down, right =
        math.random(-6, 6),
        model.pick { -600, -128, -65, -64, -63, -2, -1, 0, 1, 2, 3, 63, 64, 65, 511 }
      check_motion(case, "shift", "shifted", function(board)
        return model.map(board, function(_, row, col)
          local r, c = model.step(board, case.wrap, row, col, -down, -right)
          return r and board[r][c] or 0
        end)
      end, down, right)
    end, 4)
  end)

  it("shift_along", function()
    model.for_all(function(case)
      local path, distance = {}, math.random(-9, 9)
      model.each(case:flags(0.2), function(on, r, c)
        if on then table.insert(path, math.random(#path + 1), { r, c }) end
      end)
      check_motion(case, "shift_along", "shifted_along", function(board)
        local moved = model.copy(board)
        for i, from in ipairs(path) do
          local to = path[(i - 1 + distance) % #path + 1]
          moved[to[1]][to[2]] = board[from[1]][from[2]]
        end
        return moved
      end, path, distance)
    end, 1)
  end)

  it("rotate", function()
    model.for_all(function(case)
      local turns = math.random(-4, 4)
      check_motion(case, "rotate", "rotated", function(board)
        for _ = 1, turns % 4 do
          board = turned(board)
        end
        return board
      end, turns)
    end)
  end)

  it("rotate by blocks", function()
    for _, side in ipairs { 1, 2, 3, 4, 5, 7, 8, 9, 16, 33, 64, 65, 130 } do
      local sizes = { { side, side }, { 2 * side, side }, { side, 3 * side } }
      if side < 20 then table.insert(sizes, { 3 * side, 140 // side * side }) end
      model.for_all(function(case)
        local turns = math.random(-4, 4)
        local function move(board)
          for _ = 1, turns % 4 do
            board = model.map(board, function(_, r, c)
              local down, right = (r - 1) % side, (c - 1) % side
              return board[r - down + side - 1 - right][c - right + down]
            end)
          end
          return board
        end
        local a, b = case:cells(), case:cells()
        local grid, layer = case:grid(a), case:grid(b)
        case:expect(move(a), grid:rotated(turns, { block = side }))
        grid:rotate(turns, { block = side, carry = layer })
        case:expect(move(a), grid)
        case:expect(move(b), layer)
      end, side < 20 and 3 or 1, sizes)
    end
  end)

  it("rotate by blocks keeps the edges, and takes no block that does not fit", function()
    local mask = moongrid.mask("..\n#."):wrapped "horizontal"
    assert.equal(".#\n..", mask:rotated({ block = 2 }):shifted("left"):to_text ".#")
    for block, message in pairs { [4] = "both sides of the 4x6", [0] = "block is 0", a = "block" } do
      local grid = moongrid.grid(4, 6)
      assert.error_matches(function() grid:rotate(1, { block = block }) end, message)
    end
    assert.error_matches(function() mask:rotated { carry = mask } end, "unknown option 'carry'")
  end)

  it("tile", function()
    model.for_all(function(case)
      local down, across = math.random(3), model.pick { 1, 2, 3, case.cols < 20 and 70 or 4 }
      check_motion(case, "tile", "tiled", function(board)
        return model.make(
          down * case.rows,
          across * case.cols,
          function(r, c) return board[(r - 1) % case.rows + 1][(c - 1) % case.cols + 1] end
        )
      end, down, across)
    end, 1)
    local grid = moongrid.grid(2, 2)
    assert.error_matches(function() grid:tile(0, 1) end, "copies down is 0")
    assert.error_matches(function() grid:tile(1 << 19, 1 << 19) end, "at most 1073741824 cells")
  end)

  it("pad with a value, which a carried layer does not get", function()
    model.for_all(function(case)
      local a, b, margin = case:cells(), case:cells(), model.pick { 0, 1, 3 }
      local value = model.pick { 0, 1, -1, 70000, -1 << 31 }
      local widen = window(1 - margin, 1 - margin, case.rows + 2 * margin, case.cols + 2 * margin)
      local expected = model.map(
        widen(a),
        function(_, r, c) return (a[r - margin] or {})[c - margin] or value end
      )
      local grid, layer = case:grid(a), case:grid(b)
      case:expect(expected, grid:padded(margin, { value = value }))
      grid:pad(margin, { value = value, carry = layer })
      case:expect(expected, grid)
      case:expect(widen(b), layer)
    end, 1)
    local mask = moongrid.mask "."
    assert.equal("###\n#.#\n###", mask:padded(1, { value = true }):to_text ".#")
    assert.error_matches(function() mask:pad(1, { value = 2 }) end, "value is 2")
  end)

  it("flip and transpose", function()
    model.for_all(function(case)
      check_motion(case, "flip", "flipped", function(board)
        return model.map(board, function(_, r, c) return board[r][case.cols + 1 - c] end)
      end, "horizontal")
      check_motion(case, "flip", "flipped", function(board)
        return model.map(board, function(_, r, c) return board[case.rows + 1 - r][c] end)
      end, "vertical")
      check_motion(case, "transpose", "transposed", function(board)
        return model.make(case.cols, case.rows, function(r, c) return board[c][r] end)
      end)
    end, 1)
  end)

  it("crop, pad and paste", function()
    model.for_all(function(case)
      local row, col, margin =
        math.random(case.rows), math.random(case.cols), model.pick { 0, 1, 3 }
      local rows, cols = math.random(case.rows - row + 1), math.random(case.cols - col + 1)
      check_motion(case, "crop", "cropped", window(row, col, rows, cols), row, col, rows, cols)
      check_motion(
        case,
        "pad",
        "padded",
        window(1 - margin, 1 - margin, case.rows + 2 * margin, case.cols + 2 * margin),
        margin
      )

      local a, piece = case:cells(), window(1, 1, rows, cols)(case:cells())
      local grid = case:grid(a)
      grid:paste(moongrid.grid(piece), row, col)
      case:expect(
        model.map(a, function(v, r, c) return (piece[r - row + 1] or {})[c - col + 1] or v end),
        grid
      )
    end)
  end)

  it("masks of places, and positions", function()
    model.for_all(function(case)
      local grid, row, col = case:grid(case:cells()), math.random(case.rows), math.random(case.cols)
      local function where(holds) return model.make(case.rows, case.cols, holds) end
      case:expect(
        where(function(r, c) return r >= row - 2 and r <= row and c >= col - 1 and c < col + 69 end),
        grid:rect(row - 2, col - 1, 3, 70)
      )
      case:expect(where(function(r, c) return r == row and c == col end), grid:cell(row, col))
      case:expect(where(function(r) return r == row end), grid:row(row))
      case:expect(where(function(_, c) return c == col end), grid:col(col))
      case:expect(
        where(function(r, c) return r == 1 or c == 1 or r == case.rows or c == case.cols end),
        grid:border()
      )
      case:expect(where(function(r) return r end), grid:row_numbers())
      case:expect(where(function(_, c) return c end), grid:col_numbers())
    end, 1)
  end)

  it("equality notices one cell", function()
    model.for_all(function(case)
      local a = case:cells()
      local grid, other, row, col =
        case:grid(a), case:grid(a), math.random(case.rows), math.random(case.cols)
      other:set(row, col, a[row][col] - 1)
      assert.is_false(grid == other)
      other:set(row, col, a[row][col])
      assert.is_true(grid == other)
    end)
  end)
end)
