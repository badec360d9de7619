-- moongrid batch: runs files and folders of scenarios on all cores, and reports on them in order.
local Feed = require "cli.commands.batch.feed"
local Report = require "cli.commands.batch.report"
local Scheduler = require "cli.commands.batch.scheduler"
local ansi = require "cli.display.ansi"
local errors = require "script.runtime.errors"
local formats = require "cli.commands.batch.formats"
local loader = require "rule.loader"
local options = require "cli.options"
local scenario_files = require "testing.scenario_files"
local sim_options = require "rule.options"
local workers = require "cli.host.workers"

local DEFAULT_SECONDS, LONGEST_ECHO = 10, 2000

local FORMATS = { text = true, jsonl = true, csv = true, tap = true, junit = true }

---@class Command
local batch = {
  help = [[
Usage: moongrid batch PATH... [OPTION]...

Runs the scenarios in files and folders: *.scenario.lua, *.jsonl (- for standard input) and,
with --rule, a judge's tests: 1.in with 1.out, 01 with 01.a, in/ beside out/, and the like.
A problem's page, or pasted code, is checked against the answers that stand in it.

  --rule RULE        the rule for judge files, and for scenarios that name none
  --format FORMAT    text (the default), jsonl, csv, tap or junit
  --filter TEXT      only the scenarios whose name or file contains TEXT
  --only N           only each file's Nth scenario, or line N of JSONL
  --fail-fast        stop at the first failure
  --strict           fail a scenario of which nothing is expected
  --update           write judge answer files that are missing or differ
  -j N               run N at a time (default: one for each core)
  --shard I/N        run only part I of N, counted from 1
  --timeout SECONDS  for each scenario (default 10)
  --max-memory SIZE  for each scenario (default 2G)

--steps, --moves, --set, --seed, --level, --no-header, --no-skip and --no-compile are as in
moongrid run, and apply where a scenario does not say otherwise.]],
  options = options.with_sim_flags {
    ["--rule"] = { read = options.text },
    ["--format"] = { read = options.choice("format", FORMATS) },
    ["--filter"] = { read = options.text },
    ["--only"] = { read = options.integer },
    ["--fail-fast"] = {},
    ["--strict"] = {},
    ["--update"] = {},
    ["-j"] = { read = options.between(1, workers.MOST) },
    ["--shard"] = { read = options.shard },
  },
}

-- The flags that can change how one scenario turns out.
local REPLAYED = options.with_sim_flags { ["--rule"] = {}, ["--strict"] = {} }

---Gives a function that writes the shell command which runs one scenario again.
---@param typed { flag: string, text: string? }[] the flags as they were given
---@return fun(parcel: Parcel, index: integer): string
local function replayer(typed)
  local flags = ""
  for _, option in ipairs(typed) do
    if REPLAYED[option.flag] then
      flags = flags
        .. " "
        .. option.flag
        .. (option.text and " " .. options.quoted(option.text) or "")
    end
  end
  local command = options.quoted(options.program) .. " batch "
  return function(parcel, index)
    local text, path = parcel.texts[index], parcel.path
    if path == "-" and parcel.kind == "jsonl" and #text <= LONGEST_ECHO then
      return "printf '%s\\n' " .. options.quoted(text) .. " | " .. command .. "-" .. flags
    end
    local only = (parcel.kind ~= "judge" and parcel.kind ~= "broken")
        and " --only " .. parcel.numbers[index]
      or ""
    return command .. options.quoted(path:find "^%-." and "./" .. path or path) .. only .. flags
  end
end

---The settings for every scenario. A bad flag is refused here, once, and not by each of them.
---@param given table<string, any>
---@return Settings
local function settings_of(given)
  if given.update and not given.rule then
    errors.refuse "--update writes the answers of judge files, which need --rule"
  end
  if given.steps then sim_options.check_steps(given.steps, errors.refuse) end
  if given.rule then
    local path, problem = loader.find(given.rule)
    if path then problem = select(2, loader.read(path)) end
    if problem then errors.refuse("%s", problem) end
  end
  local coloured = (given.format or "text") == "text" and ansi.wants_colour()
  local settings = options.of_flags(given)
  settings.rule, settings.set = given.rule, given.set
  settings.style = { paint = coloured and ansi.paint or nil }
  return settings
end

---@param given table<string, any>
---@param paths string[]
---@return integer
function batch.run(given, paths)
  if not paths[1] then
    errors.refuse "batch takes one or more files or folders; see moongrid batch --help"
  end
  given.timeout = given.timeout or DEFAULT_SECONDS
  local settings = settings_of(given)
  local format = formats[given.format or "text"](settings.style.paint)
  settings.omits_passing_answers = format.omits_passes
  local feed =
    Feed.new(scenario_files.find(paths, given.rule ~= nil, given.strict), given, settings)
  local report = Report.new(format, given.fail_fast)
  local job =
    { given = given, settings = settings, format = format, replay = replayer(given.as_typed) }
  local scheduler <close> = Scheduler.new(job, feed, given.j or workers.default_count())
  scheduler:run(report)
  report:close()
  -- A shard may be left with nothing when the batch as a whole is not empty.
  if report.counts.all == 0 and not (given.shard and feed.seen > 0) then
    errors.refuse(
      "no scenario was found%s",
      given.filter and feed.seen > 0 and " that matches --filter" or ""
    )
  end
  return report.exit
end

return batch
