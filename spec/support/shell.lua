-- Runs the real program, in a scratch folder, as a user would.
local shell = {}

local function output_of(command)
  local pipe <close> = assert(io.popen(command))
  return (pipe:read("a"):gsub("\n$", ""))
end

shell.root = output_of "pwd"
shell.build = output_of("realpath " .. (os.getenv "MOONGRID_BUILD" or "build"))

-- Sanitizers hold on to freed memory, and make everything slower.
shell.sanitized = os.getenv "MOONGRID_PRELOAD" ~= nil

-- Stock Lua, able to load the module.
shell.lua = ("env LUA_CPATH='%s/?.so;;' %s"):format(
  shell.build,
  os.getenv "MOONGRID_LUA" or "lua5.4"
)

function shell.quoted(text) return "'" .. text:gsub("'", "'\\''") .. "'" end

function shell.read(path)
  local file <close> = io.open(path, "rb")
  return file and file:read "a"
end

function shell.list(pattern)
  local paths = {}
  for path in output_of("ls -d " .. pattern .. " 2>/dev/null"):gmatch "[^\n]+" do
    table.insert(paths, path)
  end
  return paths
end

local Folder = {}
Folder.__index = Folder

function Folder:write(name, text)
  if name:find "/" then
    os.execute("mkdir -p " .. shell.quoted(self.path .. "/" .. name:match "^(.*)/"))
  end
  local file <close> = assert(io.open(self.path .. "/" .. name, "wb"))
  assert(file:write(text))
end

function Folder:read(name) return shell.read(self.path .. "/" .. name) end

-- The hooks start on line 3, after the lines of `above`.
function Folder:rule(hooks, above)
  self:write(
    "r.lua",
    ('local moongrid = require "moongrid"; %s\nreturn moongrid.rule {\n%s\n}\n'):format(
      above or "",
      hooks
    )
  )
end

-- Gives the exit status, standard output and standard error. The deadline only keeps a fault from
-- hanging the suite.
function Folder:run(command, input)
  self:write(".in", input or "")
  local script = ("cd %s && PATH=%s:$PATH timeout -s KILL 300 bash -c %s <.in >.out 2>.err"):format(
    shell.quoted(self.path),
    shell.quoted(shell.build),
    shell.quoted(command)
  )
  local _, how, status = os.execute(script)
  return how == "signal" and 128 + status or status, self:read ".out", self:read ".err"
end

-- The output of a command that must succeed.
function Folder:output(command, input)
  local status, out, err = self:run(command, input)
  if status ~= 0 then error(("%s\nexited with %d:\n%s%s"):format(command, status, out, err), 2) end
  return out, err
end

-- Checks that a command exits with `status`, and says each of the given things on standard error.
function Folder:fails(status, command, input, ...)
  local actual, out, err = self:run(command, input)
  if actual ~= status then
    error(("%s\nexited with %d, not %d:\n%s%s"):format(command, actual, status, out, err), 2)
  end
  for _, part in ipairs { ... } do
    if not err:find(part, 1, true) then
      error(("%s\ndid not say '%s', but:\n%s"):format(command, part, err), 2)
    end
  end
  if err:find("[moongrid]", 1, true) or err:find "stack traceback" then
    error("the engine's frames show:\n" .. err, 2)
  end
  return out, err
end

-- The peak memory of a command's largest process, in MiB.
function Folder:peak(command, input)
  self:output("/usr/bin/time -f %M -o .peak " .. command, input)
  return tonumber(self:read ".peak") / 1024
end

-- A folder that is new for each test of the calling spec.
function shell.scratch(before_each, after_each)
  local folder = setmetatable({}, Folder)
  before_each(function() folder.path = output_of "mktemp -d" end)
  after_each(function() os.execute("rm -rf " .. shell.quoted(folder.path)) end)
  return folder
end

return shell
