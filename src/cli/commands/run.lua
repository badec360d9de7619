-- moongrid run: one rule on one file, which may hold many cases.
local Runner = require "sim.runner"
local cases = require "sim.cases"
local core = require "core"
local errors = require "script.runtime.errors"
local files = require "cli.files"
local limits = require "cli.limits"
local loader = require "rule.loader"
local options = require "cli.options"
local outputs = require "sim.outputs"

---@class Command
local run = {
  help = [[
Usage: moongrid run RULE [FILE] [OPTION]...

Runs a rule on each case in FILE, or on standard input, and prints the answers.

  --steps N          run this many steps, whatever the header says; 1e9 is fine
  --moves LIST       play moves: commas separate moves, and spaces a move's words
  --set KEY=VALUE    change one of the rule's parameters; may be repeated
  --seed N           seed the rule's random numbers (default 0)
  --level N|TITLE    use only that level of a pack, by its number from 1 or its title;
                     with no input, the pack is the rule's own
  --no-header        the file is a bare board
  --no-skip          take every step, and jump over no cycle
  --no-compile       run every hook in Lua
  --explain          say which hooks were compiled, and whether time was skipped
  --print NAME       print answer (the default), board, steps, last_change, turns, outcome,
                     or one of the rule's counters, layers or outputs; may be repeated
  --json             print the answer, board, counters, vars, steps and cycle as JSON lines
  --trace            show each step's board, counters and vars, on standard error
  --trace-verbs      also show each verb's line, and the cells that it changed
  -o FILE            write to FILE: a replay (.html), an animation (.gif), the last board
                     (.png), the rule's output of that name (.rle), or else the text
  -j N               share the work on a large board among N threads (default: one a core)
  --timeout SECONDS  stop after this long (default: no limit)
  --max-memory SIZE  stop above this much memory (default 2G)]],
  options = options.with_sim_flags {
    ["--print"] = { read = options.text, repeats = true },
    ["--json"] = {},
    ["--explain"] = {},
    ["--trace"] = {},
    ["--trace-verbs"] = {},
    ["-j"] = { read = options.between(1, 1024) },
    ["-o"] = { read = options.text },
  },
}

-- File extensions that name a format. -o refuses to write the plain answer to such a file.
local FORMATS = { rle = true, cells = true }
local PICTURES = { html = true, gif = true, png = true }

local HOW_TO_PRINT_A_VAR =
  "--json prints the vars, or one of the rule's outputs can return sim.vars.%s"

---What to print for each case, and whether it goes to the file.
---@param definition Definition
---@param given table<string, any>
---@return { name: string, to_file: boolean }[]
---@return string? picture the format of a picture to make
local function choose_outputs(definition, given)
  local extension = given.o and given.o:lower():match "%.(%w+)$"
  local format = definition.fields.outputs[extension] and extension
  local picture = not format and PICTURES[extension] and extension or nil
  if FORMATS[extension] and not format then
    errors.refuse(
      "%s has no output called '%s' to write to %s",
      definition.name,
      extension,
      given.o
    )
  end
  if given.json and given.print then errors.refuse "give --json or --print, not both" end
  local chosen, to_file =
    { format and { name = format, to_file = true } or nil },
    given.o ~= nil and not format and not picture
  if given.json then table.insert(chosen, { to_file = to_file }) end
  for _, name in ipairs(given.print or { not format and not given.json and "answer" or nil }) do
    outputs.refuse_var(definition, name, HOW_TO_PRINT_A_VAR, errors.refuse)
    errors.check_name(name, outputs.names(definition), "thing to print", errors.refuse)
    table.insert(chosen, { name = name, to_file = to_file })
  end
  return chosen, picture
end

---@param runner Runner
---@param name? string nil for the whole run as JSON
---@param to_file boolean
---@return fun()
local function writer(runner, name, to_file)
  local write, number_type = core.write, math.type
  if not name then
    return function() write(require("cli.display.showing").json(runner), to_file) end
  end
  local chars, get, kind = runner:definition().chars, outputs.getter(runner, name)
  if kind == "counter" then
    return function() write(get(), to_file) end
  end
  return function()
    local value = get()
    if number_type(value) == "integer" then
      write(value, to_file)
    elseif core.kind(value) then
      core.write_grid(outputs.encoded(runner, value), chars, to_file)
    else
      write(outputs.text(runner, value), to_file)
    end
  end
end

---@param runner Runner
---@param chosen { name: string, to_file: boolean }[]
---@return fun()
local function writer_of_all(runner, chosen)
  local writers = {}
  for i, output in ipairs(chosen) do
    writers[i] = writer(runner, output.name, output.to_file)
  end
  if #writers == 1 then return writers[1] end
  return function()
    for _, write in ipairs(writers) do
      write()
    end
  end
end

---@param runner Runner
local function report_unplayed(runner)
  local note = runner:unplayed_note()
  if note then errors.note(note) end
end

---Where one level is wanted, the rule's own pack serves if there is no file, and standard input is a
---terminal or empty.
---@param definition Definition
---@param path? string
---@param wants_one_level boolean
---@return string|file* source
---@return string name
local function open_input(definition, path, wants_one_level)
  if path and path ~= "-" then return files.open(path), path end
  local own = not path and wants_one_level and files.own_pack(definition)
  if not own then return io.stdin, "standard input" end
  local text = core.is_terminal(0) and "" or loader.decode(io.stdin, "standard input")
  if text:find "%S" then return text .. "\n", "standard input" end
  return files.open(own), own
end

---Loads the rule within its limits, and opens its input.
---@param command string
---@param given table<string, any>
---@param operands string[]
---@return Runner
---@return fun(): true? start_next
---@return boolean interactive whether the input comes from a terminal
---@return CaseFile
function run.open(command, given, operands)
  if #operands < 1 or #operands > 2 then
    errors.refuse("%s takes a rule and at most one file; see moongrid %s --help", command, command)
  end
  limits.impose(given.timeout, given.max_memory, loader.find(operands[1]) or operands[1])
  local definition = loader.definition(operands[1])
  local runner = Runner.new(definition, options.for_sim(definition, given, given.set))
  local source, name = open_input(definition, operands[2], given.level ~= nil or command == "watch")
  local start_next, file = cases.open(runner, source, name)
  return runner, start_next, source == io.stdin and core.is_terminal(0), file
end

---Gives a function that runs further cases in C, for as long as they need nothing from Lua. It gives
---true if it has run one whose outputs are yet to be written.
---@param runner Runner
---@param file? CaseFile
---@param chosen { name: string, to_file: boolean }[]
---@return fun(): boolean?
local function further_cases(runner, file, chosen)
  local plan = file and Runner.MAY_REUSE and runner:plan_cases()
  if not plan then
    return function() end
  end
  local _, kind, counter = outputs.getter(runner, chosen[1].name)
  plan.output, plan.counter, plan.to_file =
    #chosen == 1 and kind or "other", counter, chosen[1].to_file
  return function()
    local input = file and file:plain_input()
    return input and runner:perform(core.run_cases, input, plan)
  end
end

---@param runner Runner
---@param chosen { name: string, to_file: boolean }[]
---@param has_moves boolean
---@return fun()
local function case_reporter(runner, chosen, has_moves)
  local write_outputs = writer_of_all(runner, chosen)
  return function()
    write_outputs()
    local outcome = runner:outcome()
    if outcome then errors.note("outcome: " .. outcome) end
    if has_moves then report_unplayed(runner) end
  end
end

---@param given table<string, any>
---@param operands string[]
function run.run(given, operands)
  -- The engine itself heeds MOONGRID_THREADS.
  if given.j or (os.getenv "MOONGRID_THREADS" or "") == "" then core.set_threads(given.j) end
  local runner, start_next, interactive, file = run.open("run", given, operands)
  local chosen, picture = choose_outputs(runner:definition(), given)
  local shown = picture or given.json or given.trace or given.trace_verbs
  local run_case = shown and require("cli.display.showing").run_case(runner, given, picture)
    or runner.run
  local explanation = given.explain
    and require("cli.display.explanation").begin(runner, not given.no_skip)
  local report_case, run_further = case_reporter(runner, chosen, given.moves ~= nil), nil
  if given.o then core.open_file(given.o) end
  core.show_progress(not interactive)
  for _ in start_next do
    if interactive then core.show_progress(true) end
    run_case(runner)
    report_case()
    run_further = run_further
      or further_cases(runner, not (shown or interactive) and file or nil, chosen)
    while run_further() do
      report_case()
    end
    if interactive then core.show_progress(false) end
  end
  if given.o and not picture then core.close_file() end
  if explanation then errors.note(explanation()) end
end

return run
