---@meta
-- The globals of a *.scenario.lua file, for editors. docs/scenarios.md gives them in full.

---@class moongrid.Scenario
---@field name? string
---@field rule? string a bundled name, or a path relative to this file
---@field board? moongrid.Board
---@field input? string in place of `board`: one whole case
---@field file? string in place of `board`: a file that holds the case, relative to this one
---@field level? integer|string the number or the title of a level in a pack
---@field steps? integer|string
---@field params? table<string, any>
---@field seed? integer
---@field moves? moongrid.Move[]|string
---@field expect? table<string, any> `refused`, `moves`, `vars`, `shortest`, `solvable`, and the names that --print takes

---@param keys moongrid.Scenario
function scenario(keys) end

---Sets default keys for the scenarios that follow, until the next call of `defaults`.
---@param keys moongrid.Scenario
function defaults(keys) end
