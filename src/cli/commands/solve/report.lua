-- Prints each level's result in the order of the pack, shows progress, and keeps the exit status.
local core = require "core"
local errors = require "script.runtime.errors"
local escape = require "cli.display.escape"
local loader = require "rule.loader"

---@class SolveReport
---@field exit integer the highest so far
---@field private pack Pack
---@field private given table<string, any>
---@field private running table<integer, Attempt> how far each has got, by its level's number
---@field private finished table<integer, Attempt>
---@field private printed integer how many of the pack's levels have been
---@field private counts table<string, integer> by status
---@field private outcomes table<string, true> reached in the levels that were not won
---@field private noted table<string, true>
---@field private next_refresh number
local Report = {}
Report.__index = Report

local EXITS = { solved = 0, unsolvable = 1, ["gave up"] = 3 }
local FIRST_PROGRESS_SECONDS, PROGRESS_EVERY_SECONDS = 0.5, 0.15
local MOST_OUTCOMES_SHOWN = 8

---@param pack Pack
---@param given table<string, any>
---@return SolveReport
function Report.new(pack, given)
  return setmetatable({
    exit = 0,
    pack = pack,
    given = given,
    running = {},
    finished = {},
    printed = 0,
    counts = {},
    outcomes = {},
    noted = {},
    next_refresh = core.is_terminal(2) and core.now() + FIRST_PROGRESS_SECONDS or math.huge,
  }, Report)
end

-- ---- One level in words ----

---@param count integer
---@param noun string
---@return string
local function counted(count, noun)
  local digits = tostring(count):reverse():gsub("%d%d%d", "%0,"):reverse():gsub("^,", "")
  return ("%s %s%s"):format(digits, noun, count == 1 and "" or "s")
end

---@private
---@param number integer
---@return string
function Report:name_of(number)
  local title = self.pack.levels[number].title
  local name = "level " .. number
  if not title or title == tostring(number) or title:lower() == name then return name end
  return name .. " (" .. escape.one_line(title) .. ")"
end

---@private
---@param limit string
---@return string
function Report:flag_of(limit)
  local given = self.given
  if limit == "time" then return ("--timeout %g"):format(given.timeout) end
  if limit == "memory" then return ("--max-memory %gM"):format(core.memory_limit() / (1 << 20)) end
  return ("--%s %d"):format(limit, given[limit])
end

---What is known, however the search has ended.
---@private
---@param attempt Attempt
---@return string
function Report:findings(attempt)
  local moves = attempt.length and counted(attempt.length, "move")
  if attempt.gain then
    local best = attempt.limit and "the best so far is " or ""
    return ("%s%s %+d in %s"):format(best, self.given.goal, attempt.gain, moves)
  end
  if attempt.limit then return "no solution within " .. counted(attempt.depth, "move") end
  return moves and "solved in " .. moves or "unsolvable"
end

---@private
---@param number integer
---@param attempt Attempt
---@param ending? string why the search ended early
---@return string
function Report:text_of(number, attempt, ending)
  return ("%s: %s%s%s (%s)%s"):format(
    self:name_of(number),
    ending and ending .. "; " or "",
    self:findings(attempt),
    attempt.chance and " with seed " .. (self.given.seed or 0) or "",
    counted(attempt.states, "state"),
    (attempt.length or 0) > 0 and ": " .. escape.one_line(attempt.moves) or ""
  )
end

---@private
---@param number integer
---@param attempt Attempt
---@return string
function Report:json_of(number, attempt)
  return escape.json {
    level = number,
    title = self.pack.levels[number].title or escape.NULL,
    status = attempt.status,
    length = attempt.length or escape.NULL,
    moves = attempt.moves or escape.NULL,
    states = attempt.states,
    limit = attempt.limit,
    depth = attempt.depth,
    gain = attempt.gain,
    seed = attempt.chance and (self.given.seed or 0),
    endless_turns = attempt.endless_turns,
  }
end

---@private
---@param number integer
function Report:print(number)
  local attempt, name = self.finished[number], self:name_of(number)
  for _, note in ipairs(attempt.notes or {}) do
    if not self.noted[note] then errors.note(note) end
    self.noted[note] = true
  end
  if attempt.failure then return errors.note(("moongrid: %s: %s"):format(name, attempt.failure)) end
  local ending = attempt.limit and "gave up at " .. self:flag_of(attempt.limit)
  core.write(
    self.given.json and self:json_of(number, attempt) or self:text_of(number, attempt, ending)
  )
  if attempt.endless_turns then
    local turns = counted(attempt.endless_turns, "turn")
    errors.note(("%s: left out %s that would never settle"):format(name, turns))
  end
end

-- ---- All of them ----

---@param number integer
---@param attempt Attempt what it would be if the search ended now
function Report:update(number, attempt) self.running[number] = attempt end

---@param number integer
---@param attempt Attempt
function Report:finish(number, attempt)
  local status, numbers = attempt.status or "failed", self.pack.numbers
  self.running[number], self.finished[number] = nil, attempt
  self.counts[status] = (self.counts[status] or 0) + 1
  for _, outcome in ipairs(attempt.outcomes or {}) do
    self.outcomes[outcome] = true
  end
  self.exit = math.max(self.exit, attempt.exit or EXITS[status])
  while self.finished[numbers[self.printed + 1]] do
    self.printed = self.printed + 1
    self:print(numbers[self.printed])
  end
end

---Flushes the results, and shows how far the first level that is not printed has got.
function Report:refresh()
  core.flush()
  local numbers = self.pack.numbers
  local number = numbers[self.printed + 1]
  local attempt = self.running[number]
  if core.now() < self.next_refresh or not (attempt and attempt.depth) then return end
  self.next_refresh = core.now() + PROGRESS_EVERY_SECONDS
  core.progress_line(
    ("level %d%s: depth %d, %s"):format(
      number,
      numbers[2] and " of " .. #numbers or "",
      attempt.depth,
      counted(attempt.states, "state")
    )
  )
end

---Prints the results that were waiting for an earlier one, and says how far the others had got.
function Report:interrupt()
  for place = self.printed + 1, #self.pack.numbers do
    local number = self.pack.numbers[place]
    local attempt = self.running[number]
    if self.finished[number] then
      self:print(number)
    elseif attempt and attempt.status then
      errors.note(self:text_of(number, attempt, "interrupted"))
    end
  end
  core.flush()
end

---Counts the levels of a pack by how each ended.
function Report:summarise()
  if self.given.json or not self.pack.numbers[2] then return end
  local parts, goal = {}, self.given.goal
  for _, status in ipairs { "solved", "unsolvable", "gave up", "failed" } do
    local words = goal and status == "solved" and "searched for the highest " .. goal or status
    parts[#parts + 1] = self.counts[status] and self.counts[status] .. " " .. words
  end
  errors.note(table.concat(parts, ", "))
end

---A rule that stops with "win", say, would otherwise look just like a pack that cannot be won.
function Report:note_missing_win()
  local went_unsolved = self.counts.unsolvable or self.counts["gave up"]
  if self.given.goal or self.counts.solved or not went_unsolved then return end
  local names = errors.names(self.outcomes)
  if names[1] then
    local shown = table.concat(names, "', '", 1, math.min(#names, MOST_OUTCOMES_SHOWN))
    local more = names[MOST_OUTCOMES_SHOWN + 1] and " and more" or ""
    local form = "no moves led to the outcome 'won', only to '%s'%s"
    errors.note(form:format(escape.one_line(shown), more))
  end
  if loader.mentions_won() then return end
  errors.note 'the rule never calls sim:stop "won"; --goal COUNTER raises a counter instead'
end

---@return integer number
---@return Attempt? attempt nil if no level has moves
function Report:first_with_moves()
  for _, number in ipairs(self.pack.numbers) do
    if self.finished[number].moves then return number, self.finished[number] end
  end
  return 0
end

return Report
