-- Making a started sim's moves and taking its steps, all at once or one at a time.
local core = require "core"
local cycles = require "sim.cycles"
local errors = require "script.runtime.errors"
local hooks = require "sim.hooks"
local moves = require "sim.moves"
local steppers = require "sim.steppers"

local running = {}

local MAY_REUSE = not core.is_disabled "reuse"

-- A shorter list is over before its hook is compiled, or gains too little.
local MANY_MOVES <const> = 16

-- ---- Steps ----

---@param runner Runner
---@param count? integer|false
local function check_has_steps(runner, count)
  if count and count > 0 and not runner.rule.fields.step then
    errors.refuse("%s has no 'step' hook; it is played with moves", runner.rule.name)
  end
  runner.found_cycle = false
end

---The sim must own its locals already.
---@param runner Runner
---@param count? integer|false nothing to settle
---@return string? outcome
local function take_steps(runner, count)
  check_has_steps(runner, count)
  local stepper = runner.stepper or steppers.new(runner)
  return hooks.results_of_task(runner, stepper:run(count))
end

---The steps that follow a move. The sim must own its locals already.
---@param runner Runner
local function finish_turn(runner) take_steps(runner, runner.rule.fields.steps_per_turn) end

---The steps that a case without moves has yet to take. With `steps_per_turn`, time passes only in
---turns unless a count is given.
---@param runner Runner
---@return integer|false count false to settle, or to finish a turn that has begun
local function steps_of_case(runner)
  return runner.state:steps_left() or runner.has_fixed_turns and not runner.state:in_turn() and 0
end

---The cycle that the latest steps met, if they were observed or could never settle.
---@param runner Runner
---@return Cycle?
function running.cycle(runner)
  local stepper = runner.stepper
  if runner.found_cycle or not stepper then return runner.found_cycle or nil end
  local period, inside = stepper:cycle()
  if not period then return nil end
  local cycle = { period = period, inside = inside }
  cycle.start = cycles.start(runner, cycle)
  -- The search has taken steps of its own. This cycle stands until the caller takes more.
  runner.found_cycle = cycle
  return cycle
end

-- ---- Moves ----

---@param runner Runner
---@param turns integer
local function replay_until(runner, turns)
  for turn = runner.state:turns() + 1, turns do
    moves.make(runner, moves.prepare(runner.rule, runner.moves[turn]))
    finish_turn(runner)
  end
end

---Makes a move, or else refuses it and changes nothing. Capturing the objects takes as long as they
---are large, so the case's own moves share one capture, and are replayed from it if need be.
---@param runner Runner
---@param given moongrid.Move
---@param is_of_case? boolean
local function make_move(runner, given, is_of_case)
  local move, turns = moves.prepare(runner.rule, given), runner.state:turns()
  if not (is_of_case and runner.keeps_undo) then
    local snapshot, record = runner.state:capture(runner.undo or nil)
    runner.undo = snapshot
    runner.keeps_undo = is_of_case and record and not record.opaque and steppers.may_replay(runner)
      or false
  end
  local cause = moves.make(runner, move)
  if cause then
    runner:restore(runner.undo)
    errors.quietly(replay_until, runner, turns)
    moves.refuse(runner, given, cause)
  end
  if not runner.keeps_undo then runner.undo:discard() end
end

---Makes a move that is not one of the case's, or else refuses it and changes nothing.
---@param runner Runner
---@param given moongrid.Move
---@param present? core.Snapshot of the state as it is, if the caller has one
local function make_own_move(runner, given, present)
  if not present then return make_move(runner, given) end
  runner.keeps_undo = false
  local cause = moves.make(runner, moves.prepare(runner.rule, given))
  if not cause then return end
  runner:restore(present)
  moves.refuse(runner, given, cause)
end

---@param runner Runner
---@return boolean moved false if the case has no more moves, or the game is over
local function make_next_move(runner)
  local move = not runner.state:stopped() and runner.moves[runner.state:turns() + 1]
  if move then
    make_move(runner, move, true)
  elseif runner.undo then
    runner.undo:discard()
  end
  return move and true or false
end

---Plays the rest of the case's moves. The stepper plays those that need no Lua, and is asked less and
---less often while it finds none.
---@param runner Runner
local function play_moves(runner)
  local pause = 1
  local wait = MAY_REUSE and #runner.moves >= MANY_MOVES and pause or math.huge
  while make_next_move(runner) do
    finish_turn(runner)
    wait = wait - 1
    if wait == 0 then
      local played = hooks.results_of_task(runner, runner.stepper:replay_turns(runner.moves))
      pause = played > 0 and 1 or math.min(2 * pause, MANY_MOVES)
      wait = pause
    end
  end
end

-- ---- Running ----

---What to tell the user if the run ended before the case's moves did.
---@param runner Runner
---@param was_refused? boolean it ended as the next move was refused
---@return string?
function running.unplayed_note(runner, was_refused)
  if not runner.moves then return nil end
  local tried = was_refused and 1 or 0
  local unplayed = #runner.moves - runner.state:turns() - tried
  if unplayed <= 0 then return nil end
  local ending = was_refused and "move %d was refused" or "the game ended at move %d"
  return (ending .. ", with %d more left unplayed"):format(runner.state:turns() + tried, unplayed)
end

---Plays the first of the moves that were left when the game ended, if any, and so has it refused.
---@param runner Runner
function running.play_unplayed(runner)
  local move = runner.moves and runner.moves[runner.state:turns() + 1]
  if move then running.play(runner, move) end
end

---@param runner Runner
---@param count integer|false
---@return string? outcome
local function enter_and_run(runner, count)
  local _ <close> = runner.vars_check
  local _ <close> = runner:enter()
  if not runner.moves then return take_steps(runner, count) end
  if runner.state:in_turn() then take_steps(runner) end
  runner.keeps_undo = false
  play_moves(runner)
  return runner:outcome()
end

---Does what the case asks: plays its moves, or runs to its step count, or runs until it settles.
---@param runner Runner
---@return string? outcome
function running.run(runner)
  local count = steps_of_case(runner)
  if not (runner.moves or runner.locals or runner.vars) then return take_steps(runner, count) end
  return enter_and_run(runner, count)
end

---@param runner Runner
---@param count? integer|false nothing to settle
function running.step(runner, count)
  local _ <close> = runner.vars_check
  local _ <close> = runner.locals and runner:enter()
  take_steps(runner, count)
end

---One turn: the move, and then the rule's steps per turn, or steps until the sim settles.
---@param runner Runner
---@param move moongrid.Move
---@param present? core.Snapshot of the state as it is, which saves capturing it
function running.play(runner, move, present)
  local _ <close> = runner.vars_check
  local _ <close> = runner.locals and runner:enter()
  make_own_move(runner, move, present)
  finish_turn(runner)
end

-- ---- A turn in pieces ----

---Makes a move, and leaves the steps that follow it to `advance_turn`.
---@param runner Runner
---@param move moongrid.Move
---@param present? core.Snapshot of the state as it is, which saves capturing it
function running.begin_turn(runner, move, present)
  local _ <close> = runner.vars_check
  local _ <close> = runner.locals and runner:enter()
  make_own_move(runner, move, present)
  runner:perform "pause_turn"
end

---Takes the turn's next step, and gives false if there is none left.
---@param runner Runner
---@return boolean
function running.advance_turn(runner)
  if not runner.state:in_turn() then return false end
  running.step(runner, 1)
  return true
end

-- ---- Running a little at a time ----

---@param runner Runner
---@param count? integer|false
local function begin_steps(runner, count)
  check_has_steps(runner, count)
  runner:perform("begin", count)
end

---Begins what `run` does, for a caller that will watch it and pull it on with `advance`. Any cycle on
---the way is noticed, however short the run.
---@param runner Runner
---@param count? integer steps to take, in place of what the case asks
function running.begin(runner, count)
  local _ <close> = runner:enter()
  runner.is_playing, runner.keeps_undo = runner.moves ~= false and not count, false
  begin_steps(runner, count or runner.is_playing and 0 or steps_of_case(runner))
end

---Makes the next move or takes the next step, and gives false if there is none left.
---@param runner Runner
---@param pace? "jump"|"rush" go past steps that only repeat earlier ones; or past all up to the next move
---@return boolean
function running.advance(runner, pace)
  local _ <close> = runner.vars_check
  local _ <close> = runner:enter()
  if runner:perform("advance", pace ~= "rush", pace == "jump") then return true end
  local has_moved = runner.is_playing == true and make_next_move(runner)
  if has_moved then begin_steps(runner, runner.rule.fields.steps_per_turn) end
  return has_moved
end

return running
