-- One level in play: its moves, and the position that they lead to.
--
-- The moves are the record, and any earlier position is had by replaying them. That works for every
-- rule, even one whose state cannot be copied, and gives exactly what `moongrid run --moves` will.
local core = require "core"
local errors = require "script.runtime.errors"
local frames = require "cli.display.frames"
local limits = require "cli.limits"
local outputs = require "sim.outputs"

---@class Game
---@field levels Levels
---@field number integer
---@field source LevelSource
---@field case? EncodedCase the level as it was read
---@field moves string[] those after the first `played` have failed, and wait for a better rule
---@field played integer
---@field runner Runner
---@field frame Frame of the present position
---@field legal? moongrid.Move[] nil if the rule does not list them
---@field view_text? string what the rule's `view` says, if it gives text or fails
---@field failure? string why the next of `moves` could not be played
---@field private before_restart? string[]
---@field private checkpoints { played: integer, runner: Runner }[] oldest first
---@field private replay_seconds number what the turns since the last checkpoint took
local Game = {}
Game.__index = Game

-- A slow game is cloned now and then, so that an undo need not replay it all.
local CHECKPOINT_SECONDS, MOST_CHECKPOINTS = 0.05, 32

-- The steps of a turn beyond these are taken without being shown.
local MOST_FRAMES, MOST_CELLS = 300, 1 << 26

---Like errors.try, within the limits of one turn.
---@param body function
---@param ... any
---@return boolean ok
---@return any result
function Game:try(body, ...)
  return limits.try(self.levels.request.given, self.levels.definition.name, body, ...)
end

---@param runner Runner
---@return string?
local function view_text(runner)
  if not runner:definition().fields.view then return nil end
  local _, shown = errors.attempt(errors.quietly, outputs.view, runner)
  return type(shown) == "string" and shown or nil
end

---Finds what is shown of the present position, and its legal moves.
---@private
function Game:inspect()
  local sim = self.runner:sim()
  self.frame, self.view_text = frames.take(self.runner, self.levels.palette), view_text(self.runner)
  self.legal = self.levels.definition.fields.moves and (sim.stopped and {} or sim:moves())
end

---@private
---@param began number the time at which the turn did
function Game:count_turn(began)
  self.played, self.replay_seconds = self.played + 1, self.replay_seconds + core.now() - began
  if self.replay_seconds < CHECKPOINT_SECONDS then return end
  local is_copied, copy = self:try(self.runner.clone, self.runner)
  if is_copied then table.insert(self.checkpoints, { played = self.played, runner = copy }) end
  if #self.checkpoints > MOST_CHECKPOINTS then table.remove(self.checkpoints, 1) end
  self.replay_seconds = 0
end

---Goes to the last checkpoint that is not after a move, or else to the start.
---@private
---@param count integer
function Game:rewind(count)
  local checkpoints = self.checkpoints
  while checkpoints[1] and checkpoints[#checkpoints].played > count do
    table.remove(checkpoints)
  end
  local last = checkpoints[#checkpoints]
  if last then
    self.runner = last.runner:clone()
  else
    errors.quietly(function()
      self.runner, self.case = self.levels:start(self.source)
    end)
  end
  self.played, self.replay_seconds = last and last.played or 0, 0
end

---Goes to the position after so many moves, or to the last before one that fails. Raises an error
---only if the level cannot even be started.
---@private
---@param count integer
function Game:replay(count)
  self:rewind(count)
  local ok, problem = true, nil
  while ok and self.played < count do
    local began = core.now()
    ok, problem =
      self:try(errors.quietly, self.runner.play, self.runner, self.moves[self.played + 1])
    if ok then self:count_turn(began) end
  end
  local good = self.played
  if ok then
    good, ok, problem = good - 1, self:try(self.inspect, self)
  end
  if ok then return end
  if good < 0 then errors.raise(problem) end
  self.failure = select(2, limits.explain(problem))
  return self:replay(good)
end

---@param levels Levels
---@param number integer
---@param moves string[]
---@return Game
function Game.new(levels, number, moves)
  local self = { levels = levels, number = number, source = levels:source(number), moves = moves }
  self.checkpoints = {}
  setmetatable(self, Game):replay(0)
  if moves[1] then self:replay(#moves) end
  return self
end

---@private
---@param move string
---@return Frame[] frames after the move, and after each step that changed what is shown
function Game:take_turn(move)
  local runner, palette = self.runner, self.levels.palette
  runner:begin_turn(move)
  local shown = { frames.take(runner, palette) }
  local rows, cols = shown[1].codes:size()
  for _ = 1, math.min(MOST_FRAMES, MOST_CELLS // (rows * cols)) do
    if not runner:advance_turn() then break end
    local frame = frames.take(runner, palette)
    if frame.codes ~= shown[#shown].codes then table.insert(shown, frame) end
  end
  if runner:is_in_turn() then runner:sim():settle() end
  self:inspect()
  return shown
end

---The moves that have been played.
---@return string[]
function Game:played_moves() return table.move(self.moves, 1, self.played, 1, {}) end

---Plays a turn. If the rule fails in it, the position stays as it was and the move is kept.
---@param move string
---@return Frame[]? frames nil if the move was refused, or the rule failed
---@return string? refusal
function Game:play(move)
  local began, ok, result = core.now(), self:try(self.take_turn, self, move)
  if not ok then self:replay(self.played) end
  local cause = not ok and result.kind == "input" and result.message
  if cause then return nil, (cause:gsub("^move %d+, (.-), is illegal:", "%1 is illegal:")) end
  self.moves = self:played_moves()
  table.insert(self.moves, move)
  self.failure = not ok and select(2, limits.explain(result)) or nil
  if not ok then return nil end
  self:count_turn(began)
  return result
end

---@private
---@param moves string[]
function Game:set_moves(moves)
  self.moves, self.failure = moves, nil
  self:replay(#moves)
end

---Takes back a move or, at the start of the level, a restart.
---@return boolean undone
function Game:undo()
  if self.moves[1] then
    self:set_moves(table.move(self.moves, 1, self.played - 1, 1, {}))
  elseif self.before_restart then
    self:set_moves(self.before_restart)
    self.before_restart = nil
  else
    return false
  end
  return true
end

function Game:restart()
  self.before_restart = self.moves[1] and self.moves or self.before_restart
  self:set_moves {}
end

return Game
