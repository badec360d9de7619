-- Solving a sim: the fewest moves that win, or those that raise a counter most. The search itself is
-- in C (search.h). It runs on a clone, so the sim may be in the middle of one of its own hooks.
local core = require "core"
local errors = require "script.runtime.errors"
local misspelt_vars = require "sim.misspelt_vars"
local move_text = require "rule.move_text"

local solver = {}

---A program may have set no limit on memory, and a search must not take all that the machine has.
local MOST_BYTES = 2 << 30

-- ---- Options ----

local OPTION_NAMES = { "depth", "goal", "states" }

---@param name string
---@param value any
---@param least integer
---@param raise fun(format: string, ...: any)
---@return integer?
local function check_limit(name, value, least, raise)
  local whole = type(value) == "number" and math.tointeger(value) or nil
  if value ~= nil and not (whole and whole >= least) then
    raise("solve: %s must be a whole number from %d, not %s", name, least, errors.show(value))
  end
  return whole
end

---@param definition Definition
---@param given any
---@param raise fun(format: string, ...: any)
---@return moongrid.SolveOptions
function solver.check_options(definition, given, raise)
  if given == nil then given = {} end
  if type(given) ~= "table" then
    raise("solve: expected options such as { depth = 10 }, got %s", errors.show(given))
  end
  for name in next, given do
    if name ~= "depth" and name ~= "goal" and name ~= "states" then
      raise("solve: %s", errors.unknown("option", name, OPTION_NAMES))
    end
  end
  if not definition.fields.move then
    raise("%s cannot be solved: it has no 'move' hook", definition.name)
  elseif not definition.fields.moves then
    local advice = 'list the moves to try, as in moves = { "left", "right" }'
    raise("%s cannot be solved: it has no 'moves'; %s", definition.name, advice)
  elseif given.goal ~= nil and not rawget(definition.counters, given.goal) then
    raise("solve: %s", errors.unknown("counter", given.goal, definition.fields.counters))
  end
  return {
    goal = given.goal,
    depth = check_limit("depth", given.depth, 0, raise),
    states = check_limit("states", given.states, 1, raise),
  }
end

-- ---- A search ----

---Declare one `<close>`, so that its memory is freed at once.
---@class Search
---@field private twin Runner the clone that takes the turns
---@field private core core.Search
---@field private goal? string
---@field private first_count? integer of the goal
---@field private ending? string how it has ended, if the game was over from the start
local Search = {}
Search.__index = Search

function Search:close() self.core:close() end
Search.__close = Search.close

---@param runner Runner
---@param options moongrid.SolveOptions which have been checked
---@return Search
function solver.start(runner, options)
  local twin, goal = runner:clone(nil, "solve"), options.goal
  local _ <close> = twin:enter()
  if twin:is_in_turn() then errors.quietly(twin.step, twin) end
  local search = { twin = twin, goal = goal, first_count = goal and twin:counter(goal) }
  if twin.state:stopped() then search.ending = twin:outcome() == "won" and "won" or "exhausted" end
  local counter = goal and twin.rule.counters[goal]
  local first = twin.state:capture()
  search.core = core.search(twin.state, first, counter, options.depth, options.states)
  return setmetatable(search, Search)
end

---@return core.SearchStatistics
function Search:statistics() return self.core:statistics() end

---The outcomes that have been reached, in sorted order.
---@return string[]
function Search:outcomes()
  return self.ending and { self.twin:outcome() } or errors.names(self:statistics().outcomes)
end

---@private
---@param status "solved"|"unsolvable"|"gave up"
---@param limit? string
---@return moongrid.Solution
function Search:result(status, limit)
  local found = self:statistics()
  local has_moves = status == "solved" or self.goal
  local moves = has_moves and self.twin:perform(core.search_moves, self.core) or nil
  return {
    status = status,
    limit = limit,
    moves = moves,
    length = moves and #moves,
    states = math.max(found.states, 1),
    depth = limit and found.depth,
    gain = self.goal and found.best_count - self.first_count,
    chance = found.draws or nil,
    endless_turns = found.endless_turns > 0 and found.endless_turns or nil,
  }
end

---What is known if the search ends here.
---@param limit string
---@return moongrid.Solution
function Search:give_up(limit) return self:result("gave up", limit) end

---Raises a rule's error again, with the moves that lead to it.
---@private
---@param problem Error
function Search:explain(problem)
  if not errors.is_fatal(problem.kind) then
    local moves = self.twin:perform(core.search_moves, self.core, true)
    local where = moves[1] and "\nthe solver had played: " .. move_text.format_all(moves) or ""
    problem.message = problem.message .. where
  end
  errors.raise(problem)
end

---Searches for a moment.
---@return moongrid.Solution? result nil if there is more to do
function Search:advance()
  local twin, ok, ending = self.twin, true, self.ending
  if not ending then
    ok, ending = errors.try(errors.quietly, twin.perform, twin, core.search_on, self.core)
  end
  if twin.vars_check then misspelt_vars.check(twin, self:statistics().var_names) end
  if not ok then
    self:explain(ending --[[@as Error]])
  end
  if not ending then return nil end
  if ending == "won" or self.goal and ending ~= "states" then return self:result "solved" end
  return ending == "exhausted" and self:result "unsolvable" or self:give_up(ending)
end

---@param runner Runner
---@param given any the options
---@return moongrid.Solution
function solver.solve(runner, given)
  local search <close> = solver.start(runner, solver.check_options(runner.rule, given, errors.fail))
  local first_kib = collectgarbage "count"
  local result = search:advance()
  while not result do
    local bytes = search:statistics().bytes + 1024 * (collectgarbage "count" - first_kib)
    result = bytes > MOST_BYTES and search:give_up "memory" or search:advance()
  end
  return result
end

return solver
