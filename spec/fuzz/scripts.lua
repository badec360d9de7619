-- Gives a text to the parser that its first letter picks. Any text must be taken or refused; an
-- error of Lua's own, from the engine's code or a bundled rule's, is a fault of ours.
local require = ...
local bytecode, errors = require "script.sandbox.bytecode", require "script.runtime.errors"
local loader, moongrid = require "rule.loader", require "sim.api"
local moves, params = require "rule.move_text", require "rule.params"
local options, scenario_files = require "cli.options", require "testing.scenario_files"

require("core").quiet(true)

local life, board = moongrid.load "life", moongrid.grid "1 1 0\n2 0 2"
local DEFAULTS =
  { n = 1, s = "", on = true, off = false, list = { 1 }, words = { "a" }, pairs = { {} } }
local FLAGS = options.with_sim_flags {
  ["--size"] = { read = options.size },
  ["--shard"] = { read = options.shard },
  ["-j"] = { read = options.between(1, 9) },
}
local reader = loader.build(
  [[return require("moongrid").rule { symbols = { ["."] = 0, A = 5 }, step = function() end,
    read = function(input)
      local board = input:board(input:numbers(2))
      return { board = board, steps = input:number(), vars = { input:word(), input:line() } }
    end }]],
  "reader.lua"
)

local parsers = {}

function parsers.l(text) life:sim("o!", { params = { rule = text } }) end

function parsers.m(text)
  local list = moves.list(text, errors.refuse)
  assert(#moves.list(moves.format_all(list), errors.refuse) == #list, "[moongrid] moves are lost")
end

function parsers.p(text) params.parse_all(DEFAULTS, { params.setting(text, "--set") }) end

function parsers.f(text)
  local words = {}
  for word in text:gmatch "[^ ]+" do
    words[#words + 1] = word
  end
  options.parse(words, FLAGS)
end

function parsers.r(text) reader:sim(text) end

-- Pasted code, pages and packs.
local TEXT_RULES = {
  moongrid.load "bomberman",
  moongrid.load "match3",
  loader.build(
    'return require("moongrid").rule { symbols = " #@", step = function() end }',
    "r.lua"
  ),
}

function parsers.t(text)
  for _, rule in ipairs(TEXT_RULES) do
    local ok, problem = errors.try(rule.sim, rule, text, { level = #text % 2 == 0 and "A" or nil })
    assert(ok or problem.kind == "input", ok or "[moongrid] " .. problem.message)
  end
end

function parsers.s(text) board:neighbours(text) end

function parsers.g(text) board:find(text) end

function parsers.j(text)
  local plain = require("core").parse_plain_scenario(text)
  local spec = plain or scenario_files.parse_json(text)
  if type(spec) == "table" and type(spec.rule) == "string" then spec.rule = "2048" end
  require("testing.scenario").run(spec, ".", { rule = "friends4" })
end

-- A judge's answer file, against a board.
function parsers.a(text)
  local judge, _, sim =
    require "testing.judge", moongrid.load("bomberman"):run(".O\nO.", { steps = 0 })
  judge.compare(
    text,
    { judge.answer(require("script.runtime.proxy").inner(sim, "sim"), "answer") },
    ".O"
  )
end

-- The reader of compiled code, on whatever compiles.
function parsers.b(text)
  local chunk = load("local outer; return function(board) " .. text .. "\nend", "=text", "t", {})
  if not chunk then return end
  bytecode.may_set_upvalue(chunk)
  bytecode.read_only_depth(chunk, 1)
  local ok, hook = pcall(chunk)
  if ok then bytecode.find_mistake(hook) end
end

-- Saves. The fuzzer could never match a checksum or a fingerprint, so its text goes into a real save,
-- which is then sealed again. What is restored must be fit to save again.
local saver = loader.load "spec/sim/save/version_1/everything.lua"
local SAVED = saver:sim("#.T", { moves = "1,2" }):save():match "^(.*\n)end "

local function restore(body)
  local sim = saver:restore(body .. "end " .. require("core").checksum(body) .. "\n")
  local ok, save = pcall(sim.save, sim)
  assert(ok or save:find "cannot be saved", "[moongrid] " .. save)
  if ok then assert(pcall(saver.restore, saver, save), "[moongrid] a save is not restored") end
  -- The rule may well fail on such a state, but the engine must not crash.
  for _, method in ipairs { "clone", "key", "advance", "step", "motions", "text" } do
    pcall(sim[method], sim)
  end
  pcall(sim.play, sim, 2)
end

function parsers.S(text) saver:restore(text) end

-- More blocks, at the end.
function parsers.B(text) restore(SAVED .. text .. "\n") end

-- Each line "NUMBER TEXT" replaces that line of the save.
function parsers.L(text)
  local lines = {}
  for line in SAVED:gmatch "[^\n]+" do
    lines[#lines + 1] = line
  end
  for number, line in text:gmatch "(%d%d?%d?) ([^\n]*)" do
    lines[(tonumber(number) - 1) % #lines + 1] = line
  end
  restore(table.concat(lines, "\n") .. "\n")
end

local FAULTS = { "^%[moongrid%]", ": attempt to ", ": bad argument #", "no integer representation" }

return function(data)
  local text = data:sub(2)
  local ok, problem = errors.try(parsers[data:sub(1, 1)] or type, text)
  for _, fault in ipairs(not ok and problem.kind ~= "input" and FAULTS or {}) do
    assert(
      not problem.message:find(fault) or text:find(fault),
      "this is clean: " .. problem.message
    )
  end
end
