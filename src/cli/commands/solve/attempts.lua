-- Searching one level in a worker, within the limits that the flags set.
--
-- Every so often the worker sends what the result would be if its time were up. That serves for the
-- progress line, and is what remains if the worker has to be ended.
local core = require "core"
local errors = require "script.runtime.errors"
local escape = require "cli.display.escape"
local limits = require "cli.limits"
local misspelt_vars = require "sim.misspelt_vars"
local move_text = require "rule.move_text"
local solver = require "sim.solver.solver"
local workers = require "cli.host.workers"

local attempts = {}

local PROGRESS_EVERY_SECONDS, MOST_GARBAGE_KIB, EXIT_AT_TIME_LIMIT = 0.2, 4096, 3
local MOST_OUTCOMES = 20

---A solution whose moves are text; or else just a failure and its exit status.
---@class Attempt: moongrid.Solution
---@field status? "solved"|"unsolvable"|"gave up"
---@field states? integer
---@field moves? string
---@field outcomes? string[] the first few that were reached, if it found no win
---@field notes? string[] on misspelt vars
---@field failure? string
---@field exit? integer

---@param reply string
---@return Attempt
function attempts.decode(reply) return (core.parse_json(reply)) end

---One level's work, which outlasts an error in it.
---@class attempts.Work
---@field search? Search once the level has been started
---@field starts_by_chance? boolean
---@field notes string[]

---The notes go with the result, or each worker would print them.
---@param work attempts.Work
---@param attempt Attempt
local function send(work, attempt)
  for _, note in ipairs(misspelt_vars.take_waiting()) do
    table.insert(work.notes, note)
  end
  attempt.notes = work.notes[1] and work.notes
  workers.reply(escape.json(attempt))
  core.flush()
end

---@param work attempts.Work
---@param solution moongrid.Solution
---@return Attempt
local function attempt_of(work, solution)
  local attempt = solution --[[@as Attempt]]
  attempt.moves = solution.moves and move_text.format_all(solution.moves)
  attempt.chance = solution.chance or work.starts_by_chance or nil
  local outcomes = not solution.moves and work.search:outcomes() or {}
  attempt.outcomes = outcomes[1] and table.move(outcomes, 1, MOST_OUTCOMES, 1, {})
  return attempt
end

---@param work attempts.Work
---@param pack Pack
---@param number integer
---@param wanted moongrid.SolveOptions
---@return Attempt
local function search_level(work, pack, number, wanted)
  local runner = pack:start(number, pack.options.moves)
  runner:run()
  local search = solver.start(runner, wanted)
  work.search = search
  work.starts_by_chance = runner:key() ~= runner:clone(pack.options.seed or 0):key()
  local solution, next_report = nil, 0
  while not solution do
    if core.now() >= next_report then
      send(work, attempt_of(work, errors.quietly(search.give_up, search, "time")))
      next_report = core.now() + PROGRESS_EVERY_SECONDS
    end
    solution = errors.quietly(search.advance, search)
  end
  return attempt_of(work, solution)
end

local LIMITS = { limit = "time", memory = "memory" }

---@param work attempts.Work
---@param problem Error
---@return Attempt
local function attempt_after(work, problem)
  local limit = LIMITS[problem.kind]
  if limit and work.search then return attempt_of(work, work.search:give_up(limit)) end
  local exit, message = limits.explain(problem)
  return { failure = message, exit = exit }
end

---In a worker: solves a level, and replies. Garbage must not count against the next level's memory.
---@param pack Pack
---@param number integer
---@param wanted moongrid.SolveOptions
---@param given table<string, any>
function attempts.serve(pack, number, wanted, given)
  local work = { notes = {} }
  local ok, result =
    limits.try(given, pack.definition.name, search_level, work, pack, number, wanted)
  send(work, ok and result or attempt_after(work, result))
  if work.search then work.search:close() end
  work.search = nil
  if collectgarbage "count" > MOST_GARBAGE_KIB then collectgarbage() end
end

---@param latest? Attempt the last that the worker sent
---@param status? integer
---@param signal? string
---@param seconds number the time limit
---@return Attempt
function attempts.after_death(latest, status, signal, seconds)
  if latest and status == EXIT_AT_TIME_LIMIT then return latest end
  return { failure = limits.explain_death(status, signal, seconds), exit = 3 }
end

return attempts
