-- The benchmark's input files, the same in every run.
local inputs = { folder = ".", rules = arg[0]:gsub("[^/]*$", "rules/", 1) }

---The cells of a Life board that is 35% alive.
inputs.SOUP = ("O"):rep(7) .. ("."):rep(13)

---Makes the folder that files are saved in.
---@param build string
function inputs.save_under(build)
  inputs.folder = build .. "/bench"
  assert(os.execute("mkdir -p " .. inputs.folder))
end

---The benchmark's own rule of that name if it has one, or else the bundled one.
---@param name string
---@return string
function inputs.rule(name)
  local path = inputs.rules .. name .. ".lua"
  local file <close> = io.open(path)
  return file and path or name
end

---@param name string
---@param text string
---@return string path
function inputs.save(name, text)
  local path = inputs.folder .. "/" .. name
  local file <close> = assert(io.open(path, "w"))
  assert(file:write(text))
  return path
end

---Lines of cells that are drawn evenly from the characters of `cells`.
---@param rows integer
---@param cols integer
---@param cells string
---@return string
function inputs.board(rows, cols, cells)
  local bytes, line, lines = { cells:byte(1, -1) }, {}, {}
  for row = 1, rows do
    for col = 1, cols do
      line[col] = bytes[math.random(#bytes)]
    end
    local text = string.char(table.unpack(line))
    lines[row] = cells:find "%d" and text:gsub(".", " %0"):sub(2) or text
  end
  return table.concat(lines, "\n") .. "\n"
end

---@class bench.Boards
---@field [1] integer how many
---@field [2] integer rows
---@field [3] integer columns
---@field cells string
---@field steps? integer

---Gives a function that saves the boards, each under a header with the given step count.
---@param boards bench.Boards
---@return fun(steps: integer?): string path
function inputs.cases(boards)
  math.randomseed(1)
  local texts = { "" }
  for i = 1, boards[1] do
    texts[i + 1] = inputs.board(boards[2], boards[3], boards.cells)
  end
  return function(steps)
    local header = table.concat({ boards[2], boards[3], steps }, " ") .. "\n"
    return inputs.save(("cases-%s.in"):format(steps or "settled"), table.concat(texts, header))
  end
end

---Saves a square board of . and O as RLE, which Golly needs.
---@param path string of one case
---@param side integer
---@param rule string
---@return string path
function inputs.rle(path, side, rule)
  local lines = {}
  for line in io.lines(path) do
    local items = line:gsub("%.%.+", function(run) return #run .. "b" end)
    items = items:gsub("OO+", function(run) return #run .. "o" end)
    lines[#lines + 1] = items:gsub("[.O]", { ["."] = "b", O = "o" }) .. "$"
  end
  lines[1] = ("x = %d, y = %d, rule = %s"):format(side, side, rule)
  return inputs.save(rule:gsub("%W", "") .. ".rle", table.concat(lines, "\n"):sub(1, -2) .. "!\n")
end

return inputs
