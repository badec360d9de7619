-- Checks of what sim:motions() gives.
local moongrid = require "moongrid"

local motions = {}

local function cell_text(cell) return cell and cell.row .. "," .. cell.col or "" end

-- As "5:1,2>3,2 7:>1,2", in the order of the list.
function motions.text(sim)
  local words = {}
  for i, motion in ipairs(sim:motions()) do
    words[i] = motion.value .. ":" .. cell_text(motion.from) .. ">" .. cell_text(motion.to)
  end
  return table.concat(words, " ")
end

-- Lifts each tile from where it was, which must hold it, and then puts the tiles down in order.
function motions.apply(list, before, rows, cols)
  local lifted, after = before:copy(), moongrid.grid(rows, cols)
  for _, motion in ipairs(list) do
    assert(motion.value ~= 0 and (motion.from or motion.to), "a motion of nothing")
    if motion.from then
      assert(lifted:get(motion.from.row, motion.from.col) == motion.value, "no such tile")
      lifted:set(motion.from.row, motion.from.col, 0)
    end
  end
  for row, col, value in lifted:cells() do
    after:set(row, col, value)
  end
  for _, motion in ipairs(list) do
    local to = motion.to
    assert(
      not to or not lifted:contains(to.row, to.col) or lifted:get(to.row, to.col) == 0,
      "taken"
    )
    if to then after:set(to.row, to.col, motion.value) end
  end
  return after
end

-- Calls a method of the sim, and checks its motions against the boards. Gives them, and its result.
function motions.checked(sim, method, ...)
  local before = sim.board:copy()
  local result = sim[method](sim, ...)
  local after, list = sim.board:copy(), sim:motions()
  assert(sim.board == after, "asking for motions changed the board")
  assert(motions.apply(list, before, after:size()) == after, "the motions give another board")
  return list, result
end

-- How many tiles moved, were removed, and were made.
function motions.count(list)
  local moved, removed, made = 0, 0, 0
  for _, motion in ipairs(list) do
    moved = moved + (motion.from and motion.to and 1 or 0)
    removed, made = removed + (motion.to and 0 or 1), made + (motion.from and 0 or 1)
  end
  return moved, removed, made
end

return motions
