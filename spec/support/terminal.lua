-- Runs a command in a terminal of its own, under tmux, and waits for what its screen shows.
local assert = require "luassert"
local shell = require "spec.support.shell"

local terminal = {}

-- Gives a terminal and its scratch folder, both new for each test of the calling spec.
function terminal.scratch(before_each, after_each)
  local self, here = {}, nil
  after_each(function() here:run "tmux -S socket kill-server" end) -- while the socket still exists
  here = shell.scratch(before_each, after_each)

  function self.tmux(arguments) return (here:output("tmux -u -S socket " .. arguments)) end

  function self.keys(names) self.tmux("send-keys " .. names) end

  function self.type(text) self.tmux("send-keys -l " .. shell.quoted(text)) end

  -- A button is 0 for the left and 2 for the right. It may be let go somewhere else.
  function self.click(y, x, button, to_y, to_x)
    local form = "\27[<%d;%d;%dM\27[<%d;%d;%dm"
    self.type(form:format(button or 0, x, y, button or 0, to_x or x, to_y or y))
  end

  -- Gives the screen, with no spaces at the ends of its lines.
  function self.wait_for(pattern)
    local screen
    for _ = 1, 600 do
      screen = self.tmux("capture-pane -p -J"):gsub(" +\n", "\n")
      if screen:find(pattern) then return screen end
      os.execute "sleep 0.02"
    end
    error("never saw " .. pattern .. " on:\n" .. screen, 2)
  end

  function self.start(command, height, width)
    local before, after =
      "trap : INT; stty -g > before; echo shell; ", "; status=$?; stty -g > after"
    here:write("commands", before .. command .. after .. '; echo "status $status"; sleep 100')
    local tmux = "NO_COLOR= LC_ALL=C.UTF-8 tmux -u -S socket -f /dev/null"
    local form = "%s new -d -x %d -y %d 'bash commands' >/dev/null 2>&1"
    here:output(form:format(tmux, width or 100, height or 24))
  end

  function self.assert_restored()
    local modes = "#{alternate_on} #{cursor_flag} #{wrap_flag} #{mouse_any_flag} #{mouse_sgr_flag}"
    assert.equal("0 1 1 0 0\n", self.tmux("display -p '" .. modes .. "'"))
    assert.equal(here:read "before", here:read "after")
  end

  function self.ends_with(status)
    local screen = self.wait_for("status " .. status)
    assert.matches("^shell\n", screen)
    self.assert_restored()
    return screen
  end

  return self, here
end

return terminal
