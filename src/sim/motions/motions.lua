-- What a move or some steps did to the board, tile by tile.
--
-- Following tiles is slow, so it is done only when someone asks. Until then a mark holds the state
-- from before. The engine is deterministic, so a clone of that state can do the same again, this time
-- with its hooks followed (following.lua). The list is always made from the two real boards: if the
-- clone cannot be made or goes another way, each tile that differs is just removed and made.
local core = require "core"
local errors = require "script.runtime.errors"
local following = require "sim.motions.following"
local origins = require "sim.motions.origins"
local steppers = require "sim.steppers"

local motions = {}

-- Each step is taken again, in Lua and with no skipping.
local MOST_STEPS <const> = 1000

local STEP_HOOK <const>, MOVE_HOOK <const>, TRY_HOOK <const> = 1, 2, 4

---@param twin Runner
---@param found Origins receives what its hooks do
local function follow_hooks(twin, found)
  local options, hooks = {}, {}
  for name, value in next, twin.options do
    options[name] = value
  end
  options.compile, options.skip = false, false
  twin:set_options(options)
  for key, value in next, twin.rule.hooks do
    hooks[key] = value
  end
  local function on_moved(later) origins.extend(found, later) end
  for _, place in ipairs { STEP_HOOK, MOVE_HOOK } do
    hooks[place] = hooks[place] and following.hook(hooks[place], on_moved)
  end
  local try = hooks[TRY_HOOK]
  hooks[TRY_HOOK] = try and function(...) return following.paused(try, ...) end
  steppers.new(twin, hooks)
end

---@class Rewound
---@field board moongrid.Grid
---@field twin? Runner nil if there is nothing to follow, or no way to

---@param runner Runner
---@param mark core.Snapshot
---@return Rewound
local function rewind(runner, mark)
  local state = runner.state
  local tick, turns = state:clock(), state:turns()
  runner:restore(mark)
  local steps = tick - state:clock()
  local is_followed = steps <= MOST_STEPS and (steps > 0 or turns > state:turns())
  local is_cloned, twin = is_followed, nil
  if is_followed then
    is_cloned, twin = errors.attempt(runner.clone, runner)
  end
  return { board = runner.board:copy(), twin = is_cloned and twin or nil }
end

---@param runner Runner
---@param mark core.Snapshot the state before a call of one of the runner's methods
---@param method string
---@param argument? any
---@return moongrid.Grid before
---@return Origins
function motions.follow(runner, mark, method, argument)
  local rewound, found = runner:aside(rewind, runner, mark), {}
  local twin = rewound.twin
  if not twin then return rewound.board, found end
  follow_hooks(twin, found)
  local ok = errors.attempt(errors.quietly, twin[method], twin, argument)
  return rewound.board, ok and twin.board == runner.board and found or {}
end

---@param board moongrid.Grid
---@param key integer
---@return integer value 0 outside the board
local function value_at(board, key)
  local row, col = origins.cell(key)
  return board:contains(row, col) and board:get(row, col) or 0
end

---@param key integer
---@return moongrid.Cell
local function cell_at(key)
  local row, col = origins.cell(key)
  return { row = row, col = col }
end

---Adds the cells whose values differ, and gives all the keys in order.
---@param before moongrid.Grid
---@param after moongrid.Grid
---@param found Origins
---@return integer[]
local function changed_cells(before, after, found)
  for _, pair in ipairs { { before, after }, { after, before } } do
    local board = pair[1]
    for row, col in (board:ne(0) & board:ne(origins.resized(pair[2], board))):cells() do
      found[origins.key(row, col)] = found[origins.key(row, col)] or {}
    end
  end
  local keys = {}
  for key in next, found do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

---@param before moongrid.Grid
---@param after moongrid.Grid
---@param found Origins
---@return moongrid.Motion[]
function motions.list(before, after, found)
  local keys, list, made, survives = changed_cells(before, after, found), {}, {}, {}
  for _, key in ipairs(keys) do
    local cells, value = found[key], value_at(after, key)
    local is_in_place = #cells == 1 and cells[1] == key
    local is_same = #cells == 1 and value_at(before, cells[1]) == value
    table.sort(cells)
    for _, from in ipairs(cells) do
      survives[from] = is_same or not is_in_place
      list[#list + 1] = not is_in_place
          and { value = value_at(before, from), from = cell_at(from), to = cell_at(key) }
        or nil
    end
    if value ~= 0 and not is_same then made[#made + 1] = { value = value, to = cell_at(key) } end
  end
  for _, key in ipairs(keys) do
    local value = not survives[key] and value_at(before, key) or 0
    if value ~= 0 then list[#list + 1] = { value = value, from = cell_at(key) } end
  end
  return table.move(made, 1, #made, #list + 1, list)
end

---What `sim:motions()` gives.
---@param runner Runner
---@return moongrid.Motion[]
function motions.latest(runner)
  if core.is_nested() then errors.fail "motions: they are for showing a game, and not for its hooks" end
  if not runner.mark then return {} end
  local before, found = motions.follow(runner, runner.mark, runner.marked_method, runner.marked_argument)
  return motions.list(before, runner.board, found)
end

return motions
