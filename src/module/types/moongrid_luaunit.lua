---@meta moongrid.luaunit

local helper = {}

---@param actual moongrid.Board|moongrid.Sim
---@param expected moongrid.Board|moongrid.Sim
---@param symbols? string
function helper.assertBoard(actual, expected, symbols) end

---@param actual moongrid.Board|moongrid.Sim
---@param expected moongrid.Board|moongrid.Sim
---@param symbols? string
function helper.assertNotBoard(actual, expected, symbols) end

---Tries `check` on random cases, and fails with a shrunk one on which it does not hold.
---@param rule moongrid.Rule|string
---@param check moongrid.Property
---@param options? moongrid.PropertyOptions
function helper.assertProperty(rule, check, options) end

---A test class with a method for each scenario in a file or a folder.
---@param path string
---@param options? moongrid.ScenarioOptions
---@return table<string, function>
function helper.scenarios(path, options) end

return helper
