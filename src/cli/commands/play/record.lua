-- Keeps what has been played safe. A signal or a limit may end the process at any time, so the text
-- to print on leaving, and the file of -o, are brought up to date after each change.
local core = require "core"
local errors = require "script.runtime.errors"
local escape = require "cli.display.escape"
local files = require "cli.files"
local options = require "cli.options"
local scenario_file = require "cli.commands.play.scenario_file"

local record = {}

local LONGEST_QUOTED_BOARD = 1000

local has_saved = false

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
  local summary = ("level %d: %s%d move%s"):format(
    game.number,
    outcome and escape.one_line(outcome) .. " in " or "",
    game.played,
    game.played == 1 and "" or "s"
  )
  local lines = { summary, "  " .. command(game, game:played_moves()) }
  if game.failure then
    table.insert(lines, escape.one_line(game.failure))
    table.insert(lines, "  " .. command(game, game.moves))
  end
  return table.concat(lines, "\n") .. "\n"
end

---A file that exists is not replaced until there is a move to put in it.
---@param games Game[]
---@param path string
local function save(games, path)
  if has_saved or games[1].moves[1] or not core.file_kind(path) then
    files.save(path, scenario_file.text(games, path))
    has_saved = true
  end
end

---@param games Game[] those in which moves have been made
---@param current Game
---@return Error? problem if the file could not be written
function record.update(games, current)
  local reports, path = {}, current.levels.request.given.o
  for i, game in ipairs(games) do
    reports[i] = report(game)
  end
  local moves = core.is_terminal(1) and "" or table.concat(current:played_moves(), ",") .. "\n"
  core.set_exit_text(moves, table.concat(reports))
  if not path then return nil end
  local ok, problem = errors.try(save, games[1] and games or { current }, path)
  return not ok and problem or nil
end

return record
