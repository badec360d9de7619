-- Running and timing whole processes.
local timing = { rounds = 11 }

---@param command string
---@return string
function timing.output_of(command)
  local pipe = assert(io.popen(command))
  local text = pipe:read "a"
  assert(pipe:close(), "failed: " .. command)
  return text
end

---Fails unless all the commands print the same.
---@param commands string[]
---@return string output
function timing.check_agreement(commands)
  local expected = timing.output_of(commands[1])
  for i = 2, #commands do
    local same = timing.output_of(commands[i]) == expected
    assert(same, ("the answers differ: %s and %s"):format(commands[1], commands[i]))
  end
  return expected
end

---@param word string
---@return string
local function quoted(word) return "'" .. word:gsub("'", "'\\''") .. "'" end

---@param list number[]
---@return number
function timing.median(list)
  table.sort(list)
  return list[(#list + 1) // 2]
end

---hyperfine takes the shell's own time off.
---@param command string
---@param prefix string
---@param runs integer
---@return number seconds the median
local function take_turn(command, prefix, runs)
  local report = os.tmpname()
  local form = "%s hyperfine --runs %d --style none --export-json %s %s 2>/dev/null"
  timing.output_of(form:format(prefix, runs, report, quoted(command)))
  local median = timing.output_of("cat " .. report):match '"median": ([^,]+)'
  os.remove(report)
  return median + 0.0
end

local FEWEST_ROUNDS, SECONDS_EACH, SECONDS_A_TURN = 3, 8, 0.15

---The median time of each command. They take turns, so that a change in the machine's speed falls
---on all. A quick one runs several times a turn, and one that takes seconds drops out early.
---@param commands string[]
---@param on_all_cores? boolean
---@return table<string, number> seconds by command
function timing.race(commands, on_all_cores)
  local samples, medians = {}, {}
  for round = 1, timing.rounds do
    for _, command in ipairs(commands) do
      local usual = medians[command] or SECONDS_A_TURN
      if round <= FEWEST_ROUNDS or usual * round < SECONDS_EACH then
        local runs = math.ceil(SECONDS_A_TURN / math.max(usual, 0.001))
        samples[command] = samples[command] or {}
        table.insert(
          samples[command],
          take_turn(command, on_all_cores and "" or "taskset -c 0", runs)
        )
        medians[command] = timing.median(samples[command])
      end
    end
  end
  return medians
end

---Three significant digits, in the unit that suits.
---@param seconds number
---@return string
function timing.show(seconds)
  local scale, unit = 1e6, "µs"
  if seconds >= 0.9995 then
    scale, unit = 1, "s"
  elseif seconds >= 0.9995e-3 then
    scale, unit = 1e3, "ms"
  end
  return ("%g %s"):format(tonumber(("%.3g"):format(seconds * scale)), unit)
end

---Checks that two commands print the same, and times them.
---@param before string
---@param after string
---@return string[] cells the time of each, and how many times as fast the second is
function timing.before_and_after(before, after)
  timing.check_agreement { before, after }
  local times = timing.race { before, after }
  local ratio = ("**%.3g**"):format(times[before] / times[after])
  return { timing.show(times[before]), timing.show(times[after]), ratio }
end

return timing
