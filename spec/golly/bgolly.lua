-- Runs a pattern in bgolly and in our `life`, for comparing.
local moongrid = require "moongrid"

local bgolly = {}

local life = moongrid.load "life"

-- The box round the live cells of an RLE file, whatever its rule.
function bgolly.live_cells(rle)
  local board = life:sim(rle, { params = { rule = "/2/256" } }).board
  return board:any() and board:cropped(board:bounds()) or moongrid.grid(1, 1)
end

-- Of a rule as Golly spells it.
function bgolly.algorithm_for(rule)
  if rule:find "^R%d" then return "Larger than Life" end
  local has_states = rule:find "^MAP" and rule:gsub(":.*", ""):find "^MAP.*/%d$"
  return (has_states or not rule:find "^[BM]") and "Generations" or "QuickLife"
end

-- Gives what bgolly writes after so many steps; `output` chooses the format by its extension. It runs
-- up to a generation, so the one that the file starts at is taken out.
function bgolly.run(here, path, algorithm, steps, output)
  here:output(("gzip -dcf '%s' | sed '/^#G /d; /^#CXRLE/s/Gen=[0-9]*//' >start"):format(path))
  here:output("rm -f " .. output)
  here:output(("bgolly -q -q -a '%s' -m %d -o %s start"):format(algorithm, steps, output))
  return assert(here:read(output))
end

return bgolly
