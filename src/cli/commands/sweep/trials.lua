-- The runs of a sweep. Run N has the same board and seeds under every combination of parameters and
-- in any process, so combinations are compared on equal terms, and any run can be made again alone.
local Runner = require "sim.runner"
local cases = require "sim.cases"
local core = require "core"
local escape = require "cli.display.escape"
local limits = require "cli.limits"
local samples = require "explore.samples"
local statistics = require "explore.statistics"
local workers = require "cli.host.workers"

local trials = {}

local BOARD_SEED, SIM_SEED, PLAYER_SEED = 1, 2, 3
local REPORT_EVERY_SECONDS, PROGRESS_AFTER_SECONDS = 0.2, 2

---@class Combination
---@field settings { name: string, text: string }[]
---@field options Options

---@class Sweep
---@field definition Definition
---@field given table<string, any> the flags, with their defaults
---@field combinations Combination[]
---@field level? string the text of a case
---@field start_level? fun(runner: Runner)
---@field new_strategy? fun(): Strategy for one game; nil unless a player makes the moves
---@field names string[] of the measures

---What --replay needs to repeat a run.
---@class Trial
---@field seed integer the sim's
---@field sample? Sample
---@field played? moongrid.Move[] the moves are listed only if this is given

---@param sweep Sweep
---@param runner Runner
---@param run integer
---@param trial table is filled in as a Trial, up to the point where the run fails if it does
---@return table<string, integer> measures
---@return string outcome
function trials.run(sweep, runner, run, trial)
  local given = sweep.given
  trial.seed = core.derive_seed(given.seed, SIM_SEED, run)
  runner:set_seed(trial.seed)
  if sweep.level then
    sweep.start_level = sweep.start_level or cases.starter(sweep.level, given.level)
    sweep.start_level(runner)
  else
    trial.sample =
      samples.draw(runner, given.size, given.kinds, core.derive_seed(given.seed, BOARD_SEED, run))
    samples.start(runner, trial.sample, sweep.definition)
  end
  local outcome
  if sweep.new_strategy then
    local seed = core.derive_seed(given.seed, PLAYER_SEED, run)
    outcome = sweep.new_strategy()(runner, given.budget, seed, trial.played)
      or runner:outcome()
      or "stopped"
  else
    runner:run()
  end
  local measures = { steps = runner:sim().steps, turns = sweep.new_strategy and runner:sim().turns }
  for _, name in ipairs(sweep.definition.fields.counters) do
    measures[name] = runner:counter(name)
  end
  return measures, outcome or runner:outcome() or "none"
end

---A worker's reply: the runs `done` since it last said, or one combination's summary or failure.
---@class trials.Message
---@field done? integer
---@field index? integer of the combination
---@field summary? Summary
---@field run? integer the one that failed
---@field failure? any[] its exit status and its message

---@param message trials.Message
local function send(message)
  workers.reply(escape.json(message))
  core.flush()
end

---A game whose moves are not listed cannot say where an endless cycle starts, so it is then played
---again with them.
---@param sweep Sweep
---@param runner Runner
---@param run integer
---@return boolean ok
---@return any measures or the failure
---@return any outcome
local function try_run(sweep, runner, run)
  local given, name = sweep.given, sweep.definition.name .. ", in run " .. run
  local ok, measures, outcome = limits.try(given, name, trials.run, sweep, runner, run, {})
  if ok or measures.kind ~= "endless" then return ok, measures, outcome end
  return limits.try(given, name, trials.run, sweep, runner, run, { played = {} })
end

---In a worker: makes every `stride`th run from `first`, and sends each combination's summary. It
---stops at a run that fails.
---@param sweep Sweep
---@param first integer
---@param stride integer
local function run_share(sweep, first, stride)
  local given, done, report_at = sweep.given, 0, 0
  for index, combination in ipairs(sweep.combinations) do
    local runner, tally = Runner.new(sweep.definition, combination.options), statistics.new_tally()
    for run = first, given.runs, stride do
      local ok, measures, outcome = try_run(sweep, runner, run)
      if not ok then
        return send { index = index, run = run, failure = { limits.explain(measures) } }
      end
      statistics.add(tally, run, measures, outcome)
      done = done + 1
      if core.now() > report_at then
        send { done = done }
        done, report_at = 0, core.now() + REPORT_EVERY_SECONDS
      end
    end
    send { index = index, summary = statistics.summarise(tally, sweep.names) }
  end
end

---@class trials.State
---@field tallies Tally[] for each combination
---@field done integer runs so far
---@field failure? trials.Message the earliest, so that it does not depend on the number of workers

---@param state trials.State
---@param message trials.Message
local function add_message(state, message)
  state.done = state.done + (message.done or 0)
  if message.summary then statistics.merge(state.tallies[message.index], message.summary) end
  local known = state.failure
  if
    message.failure
    and (
      not known
      or message.index < known.index
      or message.index == known.index and message.run < known.run
    )
  then
    state.failure = message
  end
end

---@param status? integer
---@param signal? string
local function raise_death(status, signal)
  error("a process of the sweep ended early: " .. (signal or ("exit status " .. status)), 0)
end

---@param pool WorkerPool
---@param state trials.State
---@param total integer runs in all combinations
local function wait_showing_progress(pool, state, total)
  local show_from = core.is_terminal(2) and core.now() + PROGRESS_AFTER_SECONDS or math.huge
  while pool.busy > 0 do
    pool:wait(REPORT_EVERY_SECONDS)
    if core.now() > show_from then
      core.progress_line(string.format("%d of %d runs", state.done, total))
    end
  end
end

---Makes this shard's runs. Each worker has one task, whose request is the number of its first run.
---@param sweep Sweep
---@return trials.State
function trials.run_all(sweep)
  local given, shard, state = sweep.given, sweep.given.shard, { tallies = {}, done = 0 }
  local runs = math.max((given.runs - shard.index) // shard.count + 1, 0)
  local tasks = math.max(math.min(given.j, runs), 1)
  for index in ipairs(sweep.combinations) do
    state.tallies[index] = statistics.new_tally()
  end
  local pool <close> = workers.pool(tasks, function(first)
    core.quiet(true)
    run_share(sweep, tonumber(first) --[[@as integer]], tasks * shard.count)
  end, true)
  for task = 0, tasks - 1 do
    pool:submit {
      request = tostring(shard.index + task * shard.count),
      on_reply = function(reply) add_message(state, assert(core.parse_json(reply))) end,
      on_death = raise_death,
    }
  end
  wait_showing_progress(pool, state, runs * #sweep.combinations)
  return state
end

return trials
