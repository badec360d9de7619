-- Prints Markdown tables, each row as soon as it has been measured.
local report = {}

---@class bench.TableRow
---@field title string the first cell
---@field measure fun(): string[] gives the other cells

---@param cells string[]
local function print_row(cells)
  print("| " .. table.concat(cells, " | ") .. " |")
  io.stdout:flush()
end

---Prints the rows whose titles hold `wanted`, and nothing if there are none.
---@param columns string[]
---@param rows bench.TableRow[]
---@param wanted string
function report.print_table(columns, rows, wanted)
  local started = false
  for _, row in ipairs(rows) do
    if row.title:find(wanted, 1, true) then
      if not started then
        print(("\n| %s |\n%s|"):format(table.concat(columns, " | "), ("|---"):rep(#columns)))
        started = true
      end
      print_row { row.title, table.unpack(row.measure()) }
    end
  end
end

return report
