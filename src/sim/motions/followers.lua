-- A follower stands in for a method or an operator of grids. It calls the real one, and then does the
-- same to the ids of the tiles (tracker.lua).
--
-- Most primitives need no code here. One that the table of primitives lists as a MOVER carries the ids
-- as it would a layer, and its query is applied to them. Any other verb leaves tiles where they are.
local Tracker = require "sim.motions.tracker"
local core = require "core"

local followers = {}

---@alias Follower fun(tracker: Tracker, real: function, grid: moongrid.Grid, ...: any): ...: any

local MOST_CARRIED <const> = 16

local kind, same_size = core.kind, Tracker.same_size

-- ---- Movers ----

---Where a call's options are, or would be: they may stand in place of an optional argument.
---@param arguments table from table.pack
---@param required integer
---@return integer
local function place_of_options(arguments, required)
  local last = arguments.n
  while last > required and arguments[last] == nil do
    last = last - 1
  end
  return last > required and type(arguments[last]) == "table" and last or last + 1
end

---@param carry any a layer, a list of them, or nil
---@return any[]
local function as_list(carry)
  return type(carry) == "table" and table.move(carry, 1, #carry, 1, {}) or { carry }
end

---Calls a mover with `carry` in place of its own option of that name.
---@param real function
---@param grid moongrid.Grid
---@param arguments table
---@param place integer of its options
---@param carry moongrid.Grid[]
---@return any ...
local function call_carrying(real, grid, arguments, place, carry)
  local options, changed = {}, table.move(arguments, 1, place - 1, 1, {})
  for name, value in pairs(arguments[place] or options) do
    options[name] = value
  end
  changed[place], options.carry = options, carry
  return real(grid, table.unpack(changed, 1, place))
end

---@param required integer how many arguments the mover must have
---@return Follower
local function mover(required)
  return function(tracker, real, grid, ...)
    local arguments = table.pack(...)
    local place = place_of_options(arguments, required)
    local layers = as_list(arguments[place] and arguments[place].carry)
    local moved, carry = {}, as_list(layers)
    for _, owner in ipairs { grid, table.unpack(layers) } do
      moved[owner] = kind(owner) and tracker:ids_to_move(owner) or {}
      for _, ids in ipairs(moved[owner]) do
        if #carry < MOST_CARRIED then
          carry[#carry + 1] = ids
        else
          call_carrying(real, grid:copy(), arguments, place, { ids })
        end
      end
    end
    local results = table.pack(call_carrying(real, grid, arguments, place, carry))
    for owner, list in next, moved do
      tracker.ids[owner] = list
    end
    return table.unpack(results, 1, results.n)
  end
end

---The query of a mover, such as `shifted`.
---@type Follower
local function moved_copy(tracker, real, grid, ...)
  local result, list = real(grid, ...), tracker:ids_to_move(grid)
  for i, ids in ipairs(list) do
    -- `assign` keeps the receiver's edges, and the ids must go round the same ones.
    local with_edges = grid + 0
    with_edges:assign(ids)
    list[i] = real(with_edges, ...)
  end
  tracker.ids[result] = list
  return result
end

---The tiles of the margin are new, so the ids are padded with 0 whatever the value is.
---@type Follower
local function padded(tracker, real, grid, margin, ...)
  local result = real(grid, margin, ...)
  tracker.ids[result] = tracker.ids[moved_copy(tracker, real, grid, margin)]
  return result
end

local carry_through_merge = mover(1)

---A sum carries the id of the tile ahead. The other half is the tile that was next behind that.
---@type Follower
local function merge(tracker, real, grid, direction, options, ...)
  local before, old_ids = grid:copy(), tracker:copy_ids(grid)
  local sums = carry_through_merge(tracker, real, grid, direction, options, ...)
  if not sums:any() then return sums end
  local fixed, holes = options and options.fixed, options and options.holes
  local tiles = holes and holes:choose(0, before) or before:copy()
  local old_rows, old_cols = grid:row_numbers(), grid:col_numbers()
  real(before, direction, { fixed = fixed, holes = holes, carry = { old_rows, old_cols } })
  local ids, down, right = tracker:copy_ids(grid), core.offset(core.turn(direction, 2))
  for sum_row, sum_col in sums:cells() do
    local row, col = old_rows:get(sum_row, sum_col), old_cols:get(sum_row, sum_col)
    local ahead = old_ids:get(row, col)
    repeat
      row, col = row + down, col + right
    until tiles:get(row, col) ~= 0
    ids:set(sum_row, sum_col, tracker:add_event { parts = { ahead, old_ids:get(row, col) } })
  end
  tracker.ids[grid] = { ids }
  return sums
end

-- ---- Verbs that write tiles ----

---Stores new ids. Where they do not know a tile whose value is the same, it keeps the id that it had.
---@param tracker Tracker
---@param grid moongrid.Grid
---@param before moongrid.Grid
---@param ids moongrid.Grid|integer
local function replace_ids(tracker, grid, before, ids)
  local old = tracker:claims(grid)[1]
  if old and same_size(grid, before) then
    local unchanged = grid:eq(before)
    ids = (ids == 0 and unchanged or unchanged & (ids --[[@as moongrid.Grid]]):eq(0)):choose(
      old,
      ids
    )
  end
  tracker:store(grid, ids)
end

---@param tracker Tracker
---@param grid moongrid.Grid
---@param row integer
---@param col integer
---@return integer id of the tile that has just been written there
local function written_id(tracker, grid, row, col)
  local tile = { id = 0, value = grid:get(row, col), row = row, col = col }
  if tile.value ~= 0 then tile.id = tracker:add_event { written = tile } end
  return tile.id
end

---@type table<string, Follower>
local GRID_VERBS = {}

function GRID_VERBS.set(tracker, real, grid, ...)
  local row, col = ...
  local old_value = grid:get(row, col)
  real(grid, ...)
  local ids = tracker:claims(grid)[1] or core.grid(grid:size())
  local old = ids:get(row, col)
  if old ~= 0 then
    tracker.overwritten[old] = { id = old, value = old_value, row = row, col = col }
  end
  ids:set(row, col, written_id(tracker, grid, row, col))
  tracker.ids[grid] = { ids }
end

function GRID_VERBS.fill(tracker, real, grid, ...)
  local before, ids = grid:copy(), tracker:copy_ids(grid)
  real(grid, ...)
  local mask, value = ...
  if value == nil then return replace_ids(tracker, grid, before, tracker:ids_of(mask)) end
  local given = tracker:ids_of(kind(value) and value or mask)
  if given == 0 and mask:count() == 1 then given = written_id(tracker, grid, mask:first()) end
  ids:fill(mask, given)
  replace_ids(tracker, grid, before, ids)
end

function GRID_VERBS.assign(tracker, real, grid, ...)
  local before = grid:copy()
  real(grid, ...)
  replace_ids(tracker, grid, before, tracker:ids_of((...)))
end

function GRID_VERBS.paste(tracker, real, grid, ...)
  local before, ids, piece, row, col = grid:copy(), tracker:copy_ids(grid), ...
  real(grid, ...)
  ids:paste(kind(piece) == "grid" and tracker:copy_ids(piece) or core.grid(piece:size()), row, col)
  replace_ids(tracker, grid, before, ids)
end

---A tile that is drawn is new, even if it is like the one that was there.
function GRID_VERBS.fill_random(tracker, real, grid, ...)
  local mask = kind((...)) and (...):copy() or grid:eq(grid)
  real(grid, ...)
  local ids = tracker:copy_ids(grid)
  ids:fill(mask, tracker:add_event {})
  tracker:store(grid, ids)
end

---@type Follower
local function in_place(tracker, real, grid, ...)
  local results = table.pack(real(grid, ...))
  if kind(grid) == "mask" then
    tracker:inherit(grid --[[@as moongrid.Mask]], grid, ...)
  else
    tracker:store(grid, tracker:ids_of(grid))
  end
  return table.unpack(results, 1, results.n)
end

-- ---- Queries ----

---A mask that it gives has the claims of its operands. A grid holds no tiles, but counts or the like.
---@type Follower
local function query(tracker, real, ...)
  local results = table.pack(real(...))
  if kind(results[1]) == "mask" then tracker:inherit(results[1], ...) end
  return table.unpack(results, 1, results.n)
end

---The operand has claims only in the other cells, so `~board:eq(0)` takes its own from the board.
---@type Follower
local function inverse(tracker, real, mask)
  local result = real(mask)
  tracker:inherit(result, tracker.board)
  return result
end

---@type Follower
local function same_tiles(tracker, real, grid, ...)
  local result = real(grid, ...)
  if kind(result) == "mask" then
    tracker.ids[result] = tracker:claims(grid)
  else
    tracker:store(result, tracker:ids_of(grid))
  end
  return result
end

---@type Follower
local function get(tracker, real, grid, ...)
  local value, ids = real(grid, ...), tracker:claims(grid)[1]
  if ids then tracker.was_read[real(ids, ...)] = true end
  return value
end

---@type Follower
local function choose(tracker, real, mask, ...)
  local result, inside, outside = real(mask, ...), ...
  local within = tracker:ids_of(kind(inside) and inside or mask)
  tracker:store(result, real(mask, within, tracker:ids_of(outside)))
  return result
end

---`grid * mask` picks out some of the grid's tiles, and `mask * 2` makes tiles as a fill does.
---@type Follower
local function product(tracker, real, a, b)
  local result = real(a, b)
  local is_of_b = not tracker:claims(a)[1] or kind(a) == "mask" and kind(b) == "grid"
  tracker:store(result, tracker:ids_of(is_of_b and b or a))
  return result
end

---Where two different tiles meet, the result is neither. So a count of neighbours follows nothing.
---@type Follower
local function sum(tracker, real, a, b)
  local result = real(a, b)
  local ids, others = tracker:ids_of(a), tracker:ids_of(b)
  if ids ~= 0 and others ~= 0 then
    ids = a:eq(0)
      :choose(others, (b:eq(0) | (ids --[[@as moongrid.Grid]]):eq(others)):choose(ids, 0))
  end
  tracker:store(result, ids ~= 0 and ids or others)
  return result
end

---@type Follower
local function extreme(tracker, real, ...)
  local result = real(...)
  local ids = core.grid(result:size())
  for _, operand in ipairs { ... } do
    ids:fill(ids:eq(0) & result:eq(operand), tracker:ids_of(operand))
  end
  tracker:store(result, ids)
  return result
end

-- ---- Choosing the followers ----

---@type table<string, Follower>
local BY_NAME = {
  merge = merge,
  get = get,
  choose = choose,
  copy = same_tiles,
  wrapped = same_tiles,
  mapped = same_tiles,
  padded = padded,
}

---@param name string
---@param primitive core.Primitive
---@return Follower
local function follower_of(name, primitive)
  if BY_NAME[name] then return BY_NAME[name] end
  if primitive.moves_tiles then
    return mover(select(2, primitive.arguments:gsub("[%w_]+ ", "")))
  elseif GRID_VERBS[name] then
    return function(tracker, real, grid, ...)
      return (kind(grid) == "grid" and GRID_VERBS[name] or in_place)(tracker, real, grid, ...)
    end
  elseif primitive.kind == "verb" then
    return in_place
  end
  return primitive.verb and core.primitives[primitive.verb].moves_tiles and moved_copy or query
end

---@type table<string, Follower>
followers.methods = {}
for name, primitive in pairs(core.primitives) do
  followers.methods[name] = follower_of(name, primitive)
end

---@type table<string, Follower>
followers.operators = {
  __add = sum,
  __sub = sum,
  __mul = product,
  __idiv = product,
  __mod = product,
  __unm = product,
  __band = query,
  __bor = query,
  __bxor = query,
  __bnot = inverse,
}

---@type table<string, Follower>
followers.functions = { min = extreme, max = extreme }

return followers
