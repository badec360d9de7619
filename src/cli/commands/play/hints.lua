-- Asks the solver for a hint. The searches run in workers, so that a key or the clock can end them,
-- and nothing that they do can harm the game.
local core = require "core"
local errors = require "script.runtime.errors"
local limits = require "cli.limits"
local loader = require "rule.loader"
local move_text = require "rule.move_text"
local workers = require "cli.host.workers"

local hints = {}

-- A search gets less time when there is a score to fall back on.
local MOST_SECONDS, SCORE_SECONDS, DEEPEST, MOST_STATES = 3, 1, 8, 50000000

---@class Hint
---@field text string
---@field move? string

---What a search has found.
---@class Finding
---@field status "solved"|"unsolvable"|"gave up"|"failed"
---@field detail string the first move, or the cause of a failure
---@field length integer
---@field gain integer in the goal

local FINDING = "s4s4jj"

---@param result moongrid.Solution
local function reply(result)
  local first = result.moves and result.moves[1]
  local text = first and move_text.format(first, errors.fail) or ""
  workers.reply(FINDING:pack(result.status, text, result.length or 0, result.gain or 0))
  core.flush()
end

---@param runner Runner
local function search_for_win(runner) reply(runner:sim():solve { states = MOST_STATES }) end

---Looks further and further ahead, since it cannot know when it will be stopped.
---@param runner Runner
---@param goal string
local function search_for_gain(runner, goal)
  for depth = 1, DEEPEST do
    local result = runner:sim():solve { goal = goal, depth = depth, states = MOST_STATES }
    if result.status ~= "solved" then return end
    reply(result)
  end
end

---In a game that can be won, a counter may well be a cost, so it must be named as a score.
---@param game Game
---@return string? counter
local function choose_goal(game)
  local definition = game.levels.definition
  local function known(name) return rawget(definition.counters, name or false) and name end
  return game.levels.request.given.goal
    or known "score"
    or not loader.mentions_won() and (known(definition.fields.answer) or definition.fields.counters[1])
    or nil
end

---In a worker.
---@param game Game
---@param goal string empty to search for a win
local function search(game, goal)
  local flags = { max_memory = game.levels.request.given.max_memory }
  local body = goal == "" and search_for_win or search_for_gain
  local ok, problem = limits.try(flags, "the search", errors.quietly, body, game.runner, goal)
  if ok then return end
  workers.reply(FINDING:pack("failed", select(2, limits.explain(problem)), 0, 0))
end

---@param game Game
---@param goals string[]
---@param screen Screen
---@return table<string, Finding>? findings the latest, by goal; nil if a key was pressed
local function run_searches(game, goals, screen)
  local pool <close> = workers.pool(#goals, function(request) search(game, request:sub(2)) end)
  local findings, began = {}, core.now()
  for _, goal in ipairs(goals) do
    local function on_reply(packed)
      local status, detail, length, gain = FINDING:unpack(packed)
      findings[goal] = { status = status, detail = detail, length = length, gain = gain }
    end
    pool:submit { request = "=" .. goal, on_reply = on_reply, on_death = function() end }
  end
  while pool.busy > 0 and (findings[""] or {}).status ~= "solved" do
    local has_score = (findings[goals[#goals]] or { gain = 0 }).gain > 0
    local seconds = began + (has_score and SCORE_SECONDS or MOST_SECONDS) - core.now()
    if seconds <= 0 then break end
    if screen:has_key() then return nil end
    pool:wait(seconds, screen.keyboard)
  end
  return findings
end

---@param count integer
---@return string
local function count_moves(count) return count == 1 and "1 move" or count .. " moves" end

---@param win? Finding
---@param best? Finding
---@param goal? string
---@return Hint
local function explain(win, best, goal)
  if win and win.status == "solved" then
    local text = ("hint: %s (wins in %s)"):format(win.detail, count_moves(win.length))
    return { move = win.detail, text = text }
  end
  local is_lost = win and win.status == "unsolvable" and loader.mentions_won()
  if best and best.status == "solved" and best.gain > 0 then
    local form = "hint: %s (%s +%d in %s%s)"
    local text = form:format(
      best.detail,
      goal,
      best.gain,
      count_moves(best.length),
      is_lost and "; no moves win" or ""
    )
    return { move = best.detail, text = text }
  end
  local failed = win and win.status == "failed" and win or best and best.status == "failed" and best
  local cause = is_lost and "the game cannot be won from here; u undoes, r restarts"
    or failed and failed.detail
    or loader.mentions_won() and "no win was found in time; moongrid solve looks for longer"
    or goal and "no move was found that raises " .. goal
    or "no win was found, and the rule has no counter to raise"
  return { text = "no hint: " .. cause }
end

---@param game Game
---@param screen Screen
---@return Hint? hint nil if a key cut the search short
function hints.find(game, screen)
  if not game.legal then
    return { text = "no hint: the rule has no 'moves' to list the legal ones" }
  end
  if not game.legal[1] then return { text = "no hint: there is no move to make; u undoes" } end
  -- Whether the rule mentions winning is only a guess, so a win is looked for in any case.
  local goal = choose_goal(game)
  local findings = run_searches(game, { "", goal }, screen)
  return findings and explain(findings[""], findings[goal], goal)
end

return hints
