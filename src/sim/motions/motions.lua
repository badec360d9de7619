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

---@generic T: table
---@param t T
---@return T
local function shallow_copy(t)
  local copy = {}
  for key, value in next, t do
    copy[key] = value
  end
  return copy
end

---@param runner Runner which has run some hook
---@param on_moved OnMoved
---@return Runner? twin nil if the state cannot be copied
function motions.followed_clone(runner, on_moved)
  local is_cloned, twin = errors.attempt(runner.clone, runner)
  if not is_cloned then return nil end
  local options, hooks = shallow_copy(twin.options), shallow_copy(twin.rule.hooks)
  options.compile, options.skip = false, false
  twin:set_options(options)
  for _, place in ipairs { STEP_HOOK, MOVE_HOOK } do
    hooks[place] = hooks[place] and following.hook(hooks[place], on_moved)
  end
  local try = hooks[TRY_HOOK]
  hooks[TRY_HOOK] = try and function(...) return following.paused(try, ...) end
  steppers.new(twin, hooks)
  return twin
end

---Runs the latest call again, from its mark.
---@param runner Runner
---@return moongrid.Grid before
---@return Origins
local function follow_latest(runner)
  local state, found, before, twin = runner.state, {}, runner.board, nil
  local tick, turns = state:clock(), state:turns()
  local function on_moved(later) origins.extend(found, later) end
  runner:aside(function()
    runner:restore(runner.mark)
    before = runner.board:copy()
    local steps = tick - state:clock()
    local has_run = steps > 0 or turns > state:turns()
    twin = has_run and steps <= MOST_STEPS and motions.followed_clone(runner, on_moved)
    local _ <close> = runner:enter() -- cloning may have left the rule's locals with the twin
  end)
  local is_same = twin
    and errors.attempt(errors.quietly, twin[runner.marked_method], twin, runner.marked_argument)
    and twin.board == runner.board
  return before, is_same and found or {}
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
local function list_motions(before, after, found)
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
  if core.is_nested() then
    errors.fail "motions: they are for showing a game, and not for its hooks"
  end
  if not runner.mark then return {} end
  local before, found = follow_latest(runner)
  return list_motions(before, runner.board, found)
end

return motions
