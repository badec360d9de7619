-- The words on the screen: the state of the game, and what the keys do.
local errors = require "script.runtime.errors"
local frames = require "cli.display.frames"
local move_text = require "rule.move_text"
local vars = require "cli.display.vars"

local captions = {}

---The parameters often decide what game a random board is for, as `spawn` does in 2048.
---@param game Game
---@return string
local function random_level(game)
  local parts, params = { "random board " .. game.number }, game.runner:sim().params
  for _, name in ipairs(errors.names(game.levels.definition.params)) do
    local value = params[name]
    if type(value) == "number" or type(value) == "string" or type(value) == "boolean" then
      table.insert(parts, name .. "=" .. tostring(value))
    end
  end
  return table.concat(parts, "  ")
end

---@param game Game
---@return string
function captions.level(game)
  local levels, title = game.levels, game.levels:title(game.number)
  if not levels.text then return random_level(game) end
  local place = levels.count > 1 and ("level %d of %d"):format(game.number, levels.count) or nil
  return place and title and place .. ": " .. title or place or title or levels.name
end

---The moves, the counters, and the vars that are numbers or words. A rule that has a `view` may keep
---secrets in its vars, so those are not shown.
---@param game Game
---@param frame Frame
---@return string
function captions.counts(game, frame)
  local parts = { "move " .. frame.turn }
  parts[2] = frame.counters[1] and frames.counts(frame, game.levels.definition)
  local data = not game.levels.definition.fields.view and vars.data(game.runner, 0) or {}
  for _, name in ipairs(errors.names(data)) do
    local value = data[name]
    if type(value) == "number" or type(value) == "string" and value:find "^[%w_]+$" then
      table.insert(parts, name .. "=" .. value)
    end
  end
  return table.concat(parts, "  ")
end

---@param game Game
---@return string? ending nil while the game goes on
function captions.ending(game)
  if game.runner:sim().stopped then return game.runner:outcome() or "the end" end
  return game.legal and not game.legal[1] and "no legal move" or nil
end

---@param game Game
---@return string? text nil unless some moves have failed
function captions.waiting(game)
  local count = #game.moves - game.played
  if count == 0 then return nil end
  local form = count == 1 and "'%s' is kept" or "'%s' and %d more are kept"
  return form:format(game.moves[game.played + 1], count - 1) .. " for when the rule is next saved"
end

---@param list table<string, true>
---@return string
local function one_letter_words(list)
  local letters = {}
  for _, word in ipairs(errors.names(list)) do
    if word:find "^[^urnphq?]$" then table.insert(letters, word) end
  end
  return table.concat(letters, " ")
end

---Rows of keys and what they do, with a word for it if they belong on the last line of the screen.
---@param controls Controls
---@return string[][]
local function cursor_keys(controls)
  local mover = controls.arrows and "shift+arrows" or "arrows"
  local rows = { { mover, "move the cursor", "cursor" } }
  if controls.has_columns then
    table.insert(rows, { "space", "play the column; so do enter and a click", "play" })
  elseif controls.swaps or controls.has_pairs then
    local second = controls.swaps and "then an arrow moves it" or "and then where it goes"
    table.insert(rows, { "space", "select a cell, " .. second .. "; escape lets go", "select" })
    table.insert(rows, { "mouse", "click one cell and then the other, or drag" })
  else
    table.insert(rows, { "space", "play the cell; so do enter and a click", "play" })
  end
  local letters = one_letter_words(controls.cell_words)
  rows[#rows + 1] = letters ~= "" and { letters, "play that at the cursor" } or nil
  return rows
end

---@param controls Controls
---@param definition Definition
---@return string[][]
local function move_keys(controls, definition)
  local rows = controls:has_cursor() and cursor_keys(controls) or {}
  if controls.arrows then table.insert(rows, 1, { "arrows", "move", "move" }) end
  local is_typed = not rows[1]
  if not controls:has_cursor() then table.insert(rows, { "shift+arrows", "pan a large board" }) end
  for _, key in ipairs(errors.names(definition.keys)) do
    local move = move_text.format(definition.keys[key], errors.fail)
    table.insert(
      rows,
      { key, move .. (controls.cell_words[move] and ", at the cursor" or ""), move }
    )
  end
  local letters = one_letter_words(controls.words)
  rows[#rows + 1] = letters ~= "" and { letters, "play that move" } or nil
  table.insert(rows, { ":", "type a move", is_typed and "type a move" or nil })
  rows[#rows + 1] = definition.fields.moves
    and { "tab", "pick a legal move", is_typed and "pick" or nil }
  return rows
end

local COMMAND_KEYS = {
  { "u", "undo a move, or a restart" },
  { "r", "restart the level" },
  { "n p", "go to the next level, or the previous" },
  { "h", "ask the solver for a hint" },
  { "q", "quit, and print the moves" },
}

---The keys that matter most, in as much of a line as they fit.
---@param controls Controls
---@param game Game
---@param width integer
---@return string
function captions.key_line(controls, game, width)
  local parts, last = {}, "? keys  q quit"
  if captions.ending(game) then
    parts = { "u undo", "r restart" }
    if game.number < game.levels.count then table.insert(parts, 1, "n next level") end
  else
    for _, row in ipairs(move_keys(controls, game.levels.definition)) do
      parts[#parts + 1] = row[3] and row[1] .. " " .. row[3]
    end
    table.move({ "u undo", "r restart", "h hint" }, 1, 3, #parts + 1, parts)
  end
  while parts[1] and #table.concat(parts, "  ") + 2 + #last > width do
    table.remove(parts)
  end
  table.insert(parts, last)
  return table.concat(parts, "  ")
end

---@param controls Controls
---@param definition Definition
---@return string[]
function captions.key_list(controls, definition)
  local rows, lines = move_keys(controls, definition), {}
  for i, row in ipairs(table.move(COMMAND_KEYS, 1, #COMMAND_KEYS, #rows + 1, rows)) do
    lines[i] = ("  %-13s %s"):format(row[1], row[2])
  end
  return lines
end

return captions
