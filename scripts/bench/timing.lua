-- Running and timing whole processes.
local timing = {}

---@param command string
---@return string
function timing.output_of(command)
  local pipe = assert(io.popen(command))
  local text = pipe:read "a"
  assert(pipe:close(), "failed: " .. command)
  return text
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

---One turn each. hyperfine takes the shell's own time off.
---@param commands string[]
---@param prefix string
---@param runs integer
---@return number[] seconds
local function take_turns(commands, prefix, runs)
  local words, report, seconds = {}, os.tmpname(), {}
  for i, command in ipairs(commands) do
    words[i] = quoted(command)
  end
  local form = "%s hyperfine --runs %d --style none --export-json %s %s 2>/dev/null"
  timing.output_of(form:format(prefix, runs, report, table.concat(words, " ")))
  for median in timing.output_of("cat " .. report):gmatch '"median": ([^,]+)' do
    seconds[#seconds + 1] = tonumber(median)
  end
  os.remove(report)
  return seconds
end

local ROUNDS, FEWEST_ROUNDS, SECONDS_EACH = 11, 3, 6

---The median time of each command. They take turns, so that a change in the machine's speed falls
---on all, and one that takes seconds drops out early.
---@param commands string[]
---@param options? { cores: "all"?, runs: integer? } `runs` is for commands of a few milliseconds
---@return table<string, number> seconds by command
function timing.race(commands, options)
  options = options or {}
  local samples, spent, medians = {}, {}, {}
  for round = 1, ROUNDS do
    local running = {}
    for _, command in ipairs(commands) do
      samples[command], spent[command] = samples[command] or {}, spent[command] or 0
      local has_time = round <= FEWEST_ROUNDS or spent[command] < SECONDS_EACH
      running[#running + 1] = has_time and command or nil
    end
    local prefix = options.cores and "" or "taskset -c 0"
    for i, seconds in ipairs(running[1] and take_turns(running, prefix, options.runs or 1) or {}) do
      table.insert(samples[running[i]], seconds)
      spent[running[i]] = spent[running[i]] + seconds
    end
  end
  for command, list in pairs(samples) do
    medians[command] = timing.median(list)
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
  return ("%.3g %s"):format(seconds * scale, unit)
end

return timing
