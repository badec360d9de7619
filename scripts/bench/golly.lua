-- Commands that run a Life pattern, in Golly and in Moongrid.
local inputs = require "inputs"
local settings = require "settings"
local timing = require "timing"

local golly = {}

---@param path string of a pattern
---@param steps integer
---@param flags? string
---@return string command
function golly.command(path, steps, flags)
  return ("bgolly -q -q -a QuickLife -m %d -i %d %s %s"):format(steps, steps, flags or "", path)
end

---Fails unless Moongrid ends with the cells that Golly does.
---@param path string of a pattern
---@param steps integer
---@return string command Moongrid's, which like Golly's writes no pattern
function golly.checked_against(path, steps)
  local ours = ("%s run life %s --steps %d --no-skip"):format(settings.moongrid, path, steps)
  local results = { inputs.folder .. "/golly.rle", inputs.folder .. "/ours.rle" }
  timing.output_of(golly.command(path, steps, "-o " .. results[1]) .. " 2>&1")
  timing.output_of(ours .. " -o " .. results[2])
  local show_cells = settings.moongrid .. " run life --steps 0 --set rule=B3/S23 "
  timing.check_agreement { show_cells .. results[1], show_cells .. results[2] }
  return ours .. " --print population"
end

return golly
