---@meta moongrid.busted
-- Also adds to luassert:
--   assert.board(expected, actual [, symbols])
--   assert.property(rule, check [, options]), with a moongrid.Property and moongrid.PropertyOptions

---What applies to scenarios that do not say otherwise.
---@class moongrid.ScenarioOptions: moongrid.SimOptions
---@field rule? string needed for judge files
---@field strict? boolean fail a scenario that expects nothing

local helper = {}

---Makes an `it` of each scenario in a file or a folder.
---@param path string
---@param options? moongrid.ScenarioOptions
function helper.scenarios(path, options) end

return helper
