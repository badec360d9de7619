-- Rewrites expected/ and files/shards/ from a build. From the project's root:
--   MOONGRID_BUILD=FOLDER lua5.4 spec/release/record.lua
assert(os.getenv "MOONGRID_BUILD", "set MOONGRID_BUILD to a build of the release")

local commands = require "spec.release.commands"
local shell = require "spec.support.shell"
local transcript = require "spec.release.transcript"

local function save(path, text)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
end

local function in_scratch(work)
  local remove
  local here = shell.scratch(function(make) make() end, function(action) remove = action end)
  transcript.copy_files(here)
  work(here)
  remove()
end

in_scratch(function(here)
  for path, command in pairs(commands.stored) do
    save(transcript.folder .. "/files/" .. path, (here:output(command)))
  end
end)

for _, group in ipairs(commands.groups) do
  in_scratch(function(here)
    local entries = {}
    for i, command in ipairs(group) do
      local result, err = transcript.run(here, command, group.format)
      if result.status > 1 then print(("exit %d: %s\n%s"):format(result.status, command, err)) end
      entries[i] = transcript.entry(command, result)
    end
    save(transcript.path(group), table.concat(entries))
  end)
end
