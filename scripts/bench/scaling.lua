-- How each primitive's time and memory grow with ten times the cells, on its worst input:
-- lua5.4 scaling.lua BUILD_FOLDER [WORDS]
-- Each measurement has a process of its own, which is this script with a side as a third argument.
package.path = arg[0]:gsub("scaling%.lua$", "?.lua;") .. package.path
package.cpath = assert(arg[1], "usage: scaling.lua BUILD_FOLDER [WORDS]") .. "/?.so"
local timing = require "timing"
local works = require "works"

local SIDE = 2000

---@return integer kib
local function peak_memory()
  local file <close> = assert(io.open "/proc/self/status")
  return file:read("a"):match "VmHWM:%s*(%d+)" + 0
end

---Prints the median time, and the growth of the peak with the input included.
---@param work bench.Work
---@param side integer
local function measure(work, side)
  local before, times = peak_memory(), {}
  local input = work[2](side)
  for i = 1, 3 do
    local grid, start = input:copy(), os.clock()
    local _ = (work[3](grid) or grid):get(1, 1) -- a result may not exist until it is read
    times[i] = os.clock() - start
    collectgarbage()
  end
  print(timing.median(times), peak_memory() - before)
end

---@param name string
---@param side integer
---@return number seconds
---@return number kib
local function in_own_process(name, side)
  local command = ("%s %s %s '%s' %d"):format(arg[-1], arg[0], arg[1], name, side)
  local seconds, kib = timing.output_of(command):match "(%S+)%s+(%S+)"
  return seconds + 0.0, kib + 0.0
end

if arg[3] then
  for _, work in ipairs(works) do
    if work[1] == arg[2] then measure(work, arg[3] + 0) end
  end
  return
end

io.stdout:setvbuf "line"
print "| Primitive | Side | Time | Time at 10 times the cells | Memory |"
print "|---|---|---|---|---|"
for _, work in ipairs(works) do
  if work[1]:find(arg[2] or "", 1, true) then
    local side = work.side or SIDE
    local seconds, kib = in_own_process(work[1], side)
    local more_seconds, more_kib = in_own_process(work[1], math.ceil(side * math.sqrt(10)))
    local form, time = "| %s | %d | %s | %.1f times | %.1f times |", timing.show(seconds)
    print(form:format(work[1], side, time, more_seconds / seconds, more_kib / kib))
  end
end
