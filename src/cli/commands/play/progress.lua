-- The games on all the levels that have been visited, and keeping them safe.
local Game = require "cli.commands.play.game"
local Levels = require "cli.commands.play.levels"
local core = require "core"
local errors = require "script.runtime.errors"
local files = require "cli.files"
local limits = require "cli.limits"
local scenario_file = require "cli.commands.play.scenario_file"
local summary = require "cli.commands.play.summary"

---@class Progress
---@field game Game the one on show
---@field save_error? Error why the file of -o could not be written
---@field private request PlayRequest
---@field private games table<integer, Game> by level
---@field private has_saved? boolean
local Progress = {}
Progress.__index = Progress

local MOST_LEVELS_SKIPPED = 100

---@param request PlayRequest
---@param moves string[] to start with
---@return Progress
function Progress.new(request, moves)
  local levels = Levels.load(request)
  local game = Game.new(levels, levels:find(request.given.level or 1), moves)
  return setmetatable(
    { request = request, game = game, games = { [game.number] = game } },
    Progress
  )
end

---Goes on past any level that the rule refuses, or there would be no way to those beyond it.
---@param step 1|-1
---@return string? remark on a level that could not be reached
function Progress:change_level(step)
  local levels, number, remark = self.game.levels, self.game.number, nil
  for _ = 0, MOST_LEVELS_SKIPPED do
    if number == (step > 0 and levels.count or 1) then break end
    number = number + step
    local ok, result = true, self.games[number] --[[@as any]]
    if not result then
      ok, result = errors.try(Game.new, levels, number, {})
    end
    if ok then
      self.game, self.games[number] = result, result
      return remark
    end
    remark = remark or ("level %d: %s"):format(number, select(2, limits.explain(result)))
    if result.kind ~= "input" then break end
  end
  return remark or (step > 0 and "this is the last level" or "this is the first level")
end

---Loads the files again, and replays every level that has moves. It changes nothing if it raises an
---error. A level that has left the pack keeps its moves, in case it comes back.
function Progress:reload()
  local levels, games = Levels.load(self.request), {}
  for number, game in pairs(self.games) do
    if game.moves[1] then
      games[number] = number <= levels.count and Game.new(levels, number, game.moves) or game
    end
  end
  local current = math.min(self.game.number, levels.count)
  games[current] = games[current] or Game.new(levels, current, {})
  self.games, self.game = games, games[current]
end

---@private
---@return Game[] games those that have moves, in the order of their levels
function Progress:played()
  local played = {}
  for number, game in pairs(self.games) do
    if game.moves[1] and number <= self.game.levels.count then table.insert(played, game) end
  end
  table.sort(played, function(a, b) return a.number < b.number end)
  return played
end

---A file that exists is not replaced until there is a move to put in it.
---@private
---@param played Game[]
---@param path string
function Progress:save(played, path)
  if not (played[1] or self.has_saved) and core.file_kind(path) then return end
  files.save(path, scenario_file.text(played[1] and played or { self.game }, path))
  self.has_saved = true
end

---A signal or a limit may end the process at any time, so the text to print on leaving, and the file
---of -o, are brought up to date after each change.
function Progress:record()
  local played, path = self:played(), self.request.given.o
  local moves = core.is_terminal(1) and "" or table.concat(self.game:played_moves(), ",") .. "\n"
  core.set_exit_text(moves, summary.text(played))
  if not path then return end
  local ok, problem = errors.try(self.save, self, played, path)
  self.save_error = not ok and problem or nil
end

return Progress
