-- The games on all the levels that have been visited, and keeping them safe.
local Game = require "cli.commands.play.game"
local Levels = require "cli.commands.play.levels"
local Recorder = require "cli.commands.play.recorder"
local core = require "core"
local errors = require "script.runtime.errors"
local limits = require "cli.limits"
local renumbering = require "cli.commands.play.renumbering"
local summary = require "cli.commands.play.summary"

---@class Progress
---@field game Game the one on show
---@field save_error? Error why the file of -o could not be written
---@field private request PlayRequest
---@field private games table<integer, Game> by level
---@field private removed Game[] those whose levels have left the pack
---@field private recorder? Recorder
local Progress = {}
Progress.__index = Progress

local MOST_LEVELS_SKIPPED = 100

---@param request PlayRequest
---@param moves string[] to start with
---@return Progress
function Progress.new(request, moves)
  local levels = Levels.load(request)
  local game = Game.new(levels, levels:find(request.given.level or 1), moves)
  return setmetatable({
    request = request,
    game = game,
    games = { [game.number] = game },
    removed = {},
    recorder = request.given.o and Recorder.new(request.given.o),
  }, Progress)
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

---Only the levels that were loaded last are matched by number: a new level in the place of one that
---was removed earlier is not that level.
---@private
---@param levels Levels as they now are
---@return fun(game: Game): integer? new_number
function Progress:follow(levels)
  local matches = {}
  return function(game)
    local old = game.levels
    if not (old.text or levels.text) then return game.number end
    matches[old] = matches[old] or renumbering.match(old, levels, old == self.game.levels)
    return matches[old][game.number]
  end
end

---Loads the files again, and replays every level that has moves. It changes nothing if it raises an
---error. A level that has left the pack keeps its moves, in case it comes back.
function Progress:reload()
  local levels, games, removed = Levels.load(self.request), {}, {}
  local new_number = self:follow(levels)
  for _, list in ipairs { self:played(), self.removed } do
    for _, game in ipairs(list) do
      local number = new_number(game)
      if number and not games[number] then
        games[number] = Game.new(levels, number, game.moves)
      else
        table.insert(removed, game)
      end
    end
  end
  local current = new_number(self.game) or math.min(self.game.number, levels.count)
  games[current] = games[current] or Game.new(levels, current, {})
  self.games, self.removed, self.game = games, removed, games[current]
end

---@private
---@return Game[] games those that have moves, in the order of their levels
function Progress:played()
  local played = {}
  for _, game in pairs(self.games) do
    if game.moves[1] then table.insert(played, game) end
  end
  table.sort(played, function(a, b) return a.number < b.number end)
  return played
end

---A signal or a limit may end the process at any time, so the text to print on leaving, and the file
---of -o, are brought up to date after each change.
function Progress:record()
  local played, recorder = self:played(), self.recorder
  local moves = core.is_terminal(1) and "" or table.concat(self.game:played_moves(), ",") .. "\n"
  local report = summary.text(played)
  core.set_exit_text(moves, report)
  if not recorder then return end
  local ok, problem = errors.try(recorder.save, recorder, played, self.game)
  self.save_error = not ok and problem or nil
  if ok and recorder.remark then core.set_exit_text(moves, report .. recorder.remark) end
end

return Progress
