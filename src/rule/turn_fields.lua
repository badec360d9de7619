-- Checks the fields of a rule that shape its turns: `steps_per_turn`, `settle_first` and `keys`.
local core = require "core"
local errors = require "script.runtime.errors"
local move_text = require "rule.move_text"

local turn_fields = {}

local MOST_STEPS_PER_TURN = 0x7FFFFFFF

local KEY_NAMES = { "space", "enter", "tab", "backspace", "up", "down", "left", "right" }

---What `moongrid play` uses each of these for.
local RESERVED_KEYS = {
  u = "undo",
  r = "restart",
  n = "the next level",
  p = "the previous level",
  h = "a hint",
  q = "quit",
  ["?"] = "help",
}

---@param fields table
function turn_fields.check(fields)
  local steps = fields.steps_per_turn
  if steps and not (math.type(steps) and steps % 1 == 0 and steps >= 0) then
    errors.fail("'steps_per_turn' must be a whole number from 0, not %s", errors.show(steps))
  end
  if steps and steps > MOST_STEPS_PER_TURN then
    errors.fail("'steps_per_turn' is at most %d", MOST_STEPS_PER_TURN)
  end
  for _, name in ipairs { "steps_per_turn", "settle_first", "keys" } do
    local value = fields[name]
    if name == "keys" then value = next(value) end
    if value and not fields.move then errors.fail("a rule with '%s' needs a 'move' hook", name) end
    if value and value ~= 0 and name ~= "keys" and not fields.step then
      errors.fail("a rule with '%s' needs a 'step' hook", name)
    end
  end
end

---@param key any
local function check_key(key)
  if type(key) ~= "string" then
    errors.fail 'keys: expected keys with their moves, such as { space = "bomb", ["1"] = "wait" }'
  end
  if RESERVED_KEYS[key] then
    local advice = "choose a key other than u, r, n, p, h, q and ?; capitals are free"
    errors.fail("keys: moongrid play keeps '%s' for %s; %s", key, RESERVED_KEYS[key], advice)
  end
  if #core.graphemes(key) == 1 and not key:find "[\0-\32\127]" then return end
  for _, name in ipairs(KEY_NAMES) do
    if key == name then return end
  end
  local names = table.concat(KEY_NAMES, ", ")
  errors.fail("keys: %s is neither one visible character nor one of %s", errors.show(key), names)
end

---@param key string
---@param given any
---@return moongrid.Move
local function read_move(key, given)
  local function raise(format, ...) errors.fail("keys: '%s': " .. format, key, ...) end
  move_text.format(given, raise)
  if type(given) ~= "string" then return given end
  local list = move_text.list(given, raise)
  if #list ~= 1 then raise("a key makes one move, and %s is not one", errors.show(given)) end
  return list[1]
end

---@param candidates moongrid.Move[]
---@param move moongrid.Move
---@return boolean is_known it is a candidate, or the end of one, whose cell the cursor gives
local function ends_a_candidate(candidates, move)
  local ending = " " .. move_text.format(move, errors.fail)
  for _, candidate in ipairs(candidates) do
    if (" " .. move_text.format(candidate, errors.fail)):sub(-#ending) == ending then
      return true
    end
  end
  return false
end

---A variant takes a base's key away by giving it `false`, or by leaving its move out of `moves`.
---@param keys table the rule's own and its base's
---@param own table the rule's own
---@param candidates? moongrid.Move[]
---@return table<string, moongrid.Move>
function turn_fields.read_keys(keys, own, candidates)
  local moves = {}
  for key in next, keys do
    if type(key) ~= "string" then check_key(key) end
  end
  for _, key in ipairs(errors.names(keys)) do
    check_key(key)
    local move = keys[key] and read_move(key, keys[key])
    if move and (not candidates or ends_a_candidate(candidates, move)) then
      moves[key] = move
    elseif move and own[key] then
      local form = "keys: '%s' makes the move '%s', which is not among the moves %s"
      errors.fail(
        form,
        key,
        move_text.format(move, errors.fail),
        move_text.format_all(candidates or {})
      )
    end
  end
  return moves
end

return turn_fields
