local shell = require "spec.support.shell"

describe("scripts/packages.sh", function()
  local here = shell.scratch(before_each, after_each)

  -- With a compiler that is missing, and stand-ins for the programs that would install one.
  local function command(apt_get)
    here:write("bin/apt-get", "#!/bin/sh\n" .. apt_get)
    here:write("bin/sudo", '#!/bin/sh\nexec "$@"')
    here:write("bin/sleep", "#!/bin/sh")
    local script = shell.quoted(shell.root .. "/scripts/packages.sh")
    return "chmod +x bin/*; PATH=$PWD/bin:$PATH CC=missing " .. script .. " build"
  end

  it("waits for apt's locks", function()
    local _, err = here:output(command [[
      [ -e "tried-$2" ] || { touch "tried-$2"; echo "E: Could not get lock" >&2; exit 100; }
      echo "$2" >>done]])
    assert.matches("Waiting", err)
    assert.equal("update\ninstall\n", here:read "done")
  end)

  it("gives up on a lock that stays, and at once on any other failure", function()
    here:fails(1, command "echo 'E: Could not get lock'; exit 100", "", "E: Could not get lock")
    here:fails(1, command "echo >>tries; echo 'E: No space'; exit 100", "", "E: No space")
    assert.equal("\n", here:read "tries")
  end)
end)
