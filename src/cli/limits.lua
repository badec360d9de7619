-- The limits that commands put on rules, and the exit status for each kind of error.
local core = require "core"

local limits = {}

---The subject is what is running, for the message if the limit has to end the process.
---@type fun(seconds: number?, bytes: integer?, subject: string)
limits.impose = core.impose_limits

limits.lift = core.lift_limits

---Takes the results of a pcall, lifts the limits, and turns a failure into an Error. Making the
---Error takes memory, so it comes after lifting. Lifting forgets a timeout, so the kind is read
---before it.
---@param ok boolean
---@param ... any
---@return boolean, any ...
function limits.lift_after(ok, ...)
  local kind = not ok and core.error_kind((...))
  limits.lift()
  if ok then return true, ... end
  return false, { kind = kind, message = tostring((...)) }
end

---Like errors.try, within the limits that the flags set.
---@type fun(given: table<string, any>, subject: string, body: function, ...: any): boolean, ...
limits.try = core.limited_caller(limits.lift_after)

---@param problem Error
---@return integer status
---@return string message
function limits.explain(problem)
  if problem.kind ~= "memory" then return problem.kind == "input" and 2 or 3, problem.message end
  local limit = string.format("the limit is %g MiB (--max-memory)", core.memory_limit() / (1 << 20))
  return 3,
    (
      problem.message:gsub(
        "not enough memory",
        function(words) return words .. ": " .. limit end,
        1
      )
    )
end

---Why a child process ended before its work was done.
---@param status? integer
---@param signal? string
---@param seconds number its time limit
---@return string
function limits.explain_death(status, signal, seconds)
  if status == 3 then
    return string.format("the time limit of %g s is reached (--timeout)", seconds)
  end
  return "its process ended early: " .. (signal or ("exit status " .. status))
end

return limits
