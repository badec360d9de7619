-- The patterns that come with Golly, where Debian installs them.
local bgolly = require "spec.golly.bgolly"
local shell = require "spec.support.shell"

local STEPS = 20

local REFUSALS = {
  "named rule table",
  "Wolfram rule",
  "B0",
  "infinite strip",
  "and the limit is",
}

describe("the patterns that come with Golly", function()
  local here = shell.scratch(before_each, after_each)

  local function is_known_refusal(message)
    for _, cause in ipairs(REFUSALS) do
      if message:find(cause, 1, true) then return true end
    end
  end

  -- True if the pattern runs. It must then agree with bgolly.
  local function check(path)
    local command = ("moongrid run life '%s' --steps %d --print rle"):format(path, STEPS)
    local status, ours, message = here:run(command)
    if status ~= 0 then
      assert.is_true(status == 2 and is_known_refusal(message), path .. ": " .. message)
      return false
    end
    local algorithm = bgolly.algorithm_for(ours:match "rule = (%S+)")
    if path:find "%.mc[.gz]*$" and algorithm == "QuickLife" then algorithm = "HashLife" end
    local theirs = bgolly.run(here, path, algorithm, STEPS, "golly.rle")
    assert.equal(theirs:match "rule = (%S+)", ours:match "rule = (%S+)", path)
    assert.is_true(bgolly.live_cells(theirs) == bgolly.live_cells(ours), path .. " differs")
    return true
  end

  local function count_agreeing(extensions)
    local count = 0
    local command = "find /usr/share/golly/Patterns -regextype egrep -regex '.*\\.(%s)' | sort"
    for path in here:output(command:format(extensions)):gmatch "[^\n]+" do
      count = count + (check(path) and 1 or 0)
    end
    return count
  end

  it("agree with it at step 20, or are refused by name or for their size", function()
    local count = count_agreeing "rle|lif|mc|gz"
    assert.is_true(count >= 180, "only " .. count .. " run")
  end)

  it("do so too if they are MCell's", function() assert.equal(22, count_agreeing "mcl") end)
end)
