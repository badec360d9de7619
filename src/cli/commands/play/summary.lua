-- What `moongrid play` prints when it ends: how each level went, and a command that repeats it.
local escape = require "cli.display.escape"
local options = require "cli.options"

local summary = {}

local LONGEST_QUOTED_BOARD = 1000

local SIM_FLAGS = { ["--set"] = true, ["--seed"] = true }
local RANDOM_BOARD_FLAGS = { ["--size"] = true, ["--kinds"] = true }

---@param words string[]
---@param given table<string, any>
---@param wanted table<string, true>
local function add_flags(words, given, wanted)
  for _, typed in ipairs(given.as_typed) do
    if wanted[typed.flag] then table.move({ typed.flag, typed.text }, 1, 2, #words + 1, words) end
  end
end

---@param words string[]
---@return string
local function shell_line(words)
  for i, word in ipairs(words) do
    words[i] = options.quoted(word)
  end
  return table.concat(words, " ")
end

---The command that repeats a game. A board that is in no file is quoted, if it is small. A large
---random one can only be made again by `play`.
---@param game Game
---@param moves string[]
---@return string
local function command(game, moves)
  local source, request = game.source, game.levels.request
  local is_quoted = not source.path
    and #source.text <= LONGEST_QUOTED_BOARD
    and not source.text:find "[^%C\n]"
  local is_remade = not game.levels.text and not is_quoted
  local words = { options.program, is_remade and "play" or "run", request.rule, source.path }
  local level = is_remade and game.number or source.level
  if level then table.move({ "--level", tostring(level) }, 1, 2, #words + 1, words) end
  add_flags(words, request.given, is_remade and RANDOM_BOARD_FLAGS or {})
  add_flags(words, request.given, SIM_FLAGS)
  words[#words + 1] = source.is_bare and not is_remade and "--no-header" or nil
  table.move({ "--moves", table.concat(moves, ",") }, 1, 2, #words + 1, words)
  local board = source.text:gsub("[\\%%]", "%0%0"):gsub("\n", "\\n"):gsub("^%-", "\\055")
  return (is_quoted and shell_line { "printf", board } .. " | " or "") .. shell_line(words)
end

---@param game Game
---@return string
local function report(game)
  local outcome = game.runner:outcome()
  local heading = ("level %d: %s%d move%s"):format(
    game.number,
    outcome and escape.one_line(outcome) .. " in " or "",
    game.played,
    game.played == 1 and "" or "s"
  )
  local lines = { heading, "  " .. command(game, game:played_moves()) }
  if game.failure then
    table.insert(lines, escape.one_line(game.failure))
    table.insert(lines, "  " .. command(game, game.moves))
  end
  return table.concat(lines, "\n") .. "\n"
end

---@param games Game[]
---@return string
function summary.text(games)
  local reports = {}
  for i, game in ipairs(games) do
    reports[i] = report(game)
  end
  return table.concat(reports)
end

return summary
