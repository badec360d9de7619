local commands = require "spec.release.commands"
local shell = require "spec.support.shell"
local transcript = require "spec.release.transcript"

for _, group in ipairs(commands.groups) do
  describe("as in release 0.1.0, " .. group.name .. ":", function()
    local here = shell.scratch(setup, teardown)
    local recorded = transcript.read(group)
    setup(function() transcript.copy_files(here) end)

    -- A sanitized library cannot be linked into a plain program.
    local test = group.links_library and shell.sanitized and pending or it

    for _, command in ipairs(group) do
      test(command, function()
        local expected = assert(recorded[command], "this command is not recorded")
        local actual, err = transcript.run(here, command, group.format)
        assert.equal(expected.status, actual.status, "the exit status, after:\n" .. err)
        assert.same(transcript.comparable(expected.out, actual.out, group.format))
      end)
    end
  end)
end
