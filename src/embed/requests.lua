-- What the functions of include/moongrid/sim.h do. Whatever the caller got wrong is refused as bad
-- input, which sets it apart from a fault in the rule.
local Runner = require "sim.runner"
local cases = require "sim.cases"
local core = require "core"
local errors = require "script.runtime.errors"
local loader = require "rule.loader"
local move_text = require "rule.move_text"
local outputs = require "sim.outputs"
local params = require "rule.params"
local sim_options = require "rule.options"
local sandbox = require "script.sandbox.sandbox"
local proxy = require "script.runtime.proxy"

errors.redirect(core.note)
sandbox.take_over_strings()

---@type table<string, function>
local requests = { load = loader.load, load_text = loader.build }

---@param sim moongrid.Sim
---@return Runner
local function runner_of(sim) return proxy.inner(sim, "sim") end

---@param rule moongrid.Rule
---@return Definition
local function definition_of(rule) return proxy.inner(rule, "rule") end

---@param rule moongrid.Rule
---@param texts string[] parameters, each as KEY=VALUE
---@param seed integer
---@param header boolean
---@param skip boolean
---@return table
local function options_of(rule, texts, seed, header, skip)
  local settings = {}
  for i, text in ipairs(texts) do
    settings[i] = params.setting(text, "a parameter")
  end
  local values = params.parse_all(definition_of(rule).params, settings)
  return { params = values, seed = seed, header = header, skip = skip }
end

---@param rule moongrid.Rule
---@param board moongrid.Grid|string
---@param ... any the options
---@return moongrid.Sim
function requests.start(rule, board, ...) return rule:sim(board, options_of(rule, ...)) end

---@param definition Definition
---@return string
local function read_own_pack(definition)
  local path = loader.own_pack(definition)
    or errors.refuse("%s has no levels of its own", definition.name)
  local file <close> = cases.open_file(path --[[@as string]])
  return file:read "a"
end

---@param rule moongrid.Rule
---@param pack? string
---@param level integer
---@param ... any the options
---@return moongrid.Sim
function requests.start_level(rule, pack, level, ...)
  local definition, options = definition_of(rule), options_of(rule, ...)
  options.level = level
  local runner = Runner.new(definition, sim_options.check(definition, options, errors.refuse))
  cases.start_one(runner, pack or read_own_pack(definition), "the pack")
  return runner:sim()
end

---@param rule moongrid.Rule
---@param pack? string
---@param ... any the options
---@return string[] titles
function requests.levels(rule, pack, ...)
  local definition, titles = definition_of(rule), {}
  local runner = Runner.new(definition, options_of(rule, ...))
  local list = require("sim.levels").list(runner, pack or read_own_pack(definition), "the pack")
  for i, level in ipairs(list) do
    titles[i] = level.title or ""
  end
  return titles
end

for _, name in ipairs { "clone", "settle", "run", "play", "begin", "motions", "save", "restore" } do
  requests[name] = function(self, ...) return self[name](self, ...) end
end

for _, name in ipairs { "list", "read", "read_grid" } do
  requests[name] = function(...) return require("embed.fields")[name](...) end
end

---@param sim moongrid.Sim
---@return integer
function requests.advance(sim) return sim:advance() and 1 or 0 end

---@param sim moongrid.Sim
---@param count integer
function requests.step(sim, count) sim:step(sim_options.check_steps(count, errors.refuse)) end

---@param sim moongrid.Sim
---@return string
function requests.moves(sim)
  if not runner_of(sim):definition().fields.moves then errors.refuse "the rule lists no moves" end
  return move_text.format_all(sim:moves())
end

---@param sim moongrid.Sim
---@param layer? string
---@return moongrid.Grid
function requests.get_grid(sim, layer)
  if not layer then return sim.board end
  errors.check_name(layer, runner_of(sim):named_layers(), "layer", errors.refuse)
  return sim.layers[layer]
end

---@param sim moongrid.Sim
---@param layer? string
---@param grid moongrid.Grid
function requests.set_grid(sim, layer, grid)
  local target, rows, cols = requests.get_grid(sim, layer), sim.board:size()
  if layer and (grid:rows() ~= rows or grid:cols() ~= cols) then
    errors.refuse("the board is %dx%d, and the grid for '%s' %dx%d", rows, cols, layer, grid:size())
  end
  target:assign(grid)
end

---@param sim moongrid.Sim
---@param name any
---@return string
local function check_output(sim, name)
  errors.check_name(name, outputs.names(runner_of(sim):definition()), "output", errors.refuse)
  return name
end

---@param sim moongrid.Sim
---@param name string
---@return string
function requests.text(sim, name) return sim:text(check_output(sim, name)) end

---@param sim moongrid.Sim
---@param name string
---@return integer?
function requests.number(sim, name)
  local value = sim:output(check_output(sim, name))
  return math.type(value) and math.tointeger(value)
    or errors.refuse("%s is %s, and not a whole number", name, errors.show(value))
end

---@param sim moongrid.Sim
---@return integer
function requests.stopped(sim) return sim.stopped and 1 or 0 end

---@type table<Definition, Palette>
local palettes = setmetatable({}, {
  __mode = "k",
  __index = function(self, definition)
    self[definition] = require("rule.palette").new(definition)
    return self[definition]
  end,
})

---A view that gives text has no cells to draw, so the board itself is shown.
---@param sim moongrid.Sim
---@return moongrid.Grid codes
function requests.picture(sim)
  local runner = runner_of(sim)
  local definition = runner:definition()
  local shown = definition.fields.view and outputs.view(runner)
  if not core.kind(shown) then shown = sim.board end
  return palettes[definition]:codes(
    shown,
    rawequal(shown, sim.board) and runner:named_layers() or nil
  )
end

---@param rule moongrid.Rule
---@param code integer
---@return { label: string, colour: integer }
function requests.style(rule, code)
  local palette = palettes[definition_of(rule)]
  return { label = palette:label(code), colour = palette:colour(code) }
end

---@param name string
---@param ... any
---@return any result_or_message
---@return "ok"|ErrorKind
return function(name, ...)
  local ok, result = pcall(requests[name], ...)
  return result, ok and "ok" or core.error_kind(result)
end
