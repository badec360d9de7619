-- The CPU quota that Linux's control groups put on this process, as `docker run --cpus` and
-- Kubernetes do. A process under a quota still sees every core of its machine.
local cpu_quota = {}

---@param path string
---@return string text empty if the file cannot be read
local function read(path)
  local file <close> = io.open(path, "rb")
  return file and file:read "a" or ""
end

---@param list string separated by commas
---@return boolean
local function lists_cpu(list) return ("," .. list .. ","):find ",cpu," ~= nil end

---@param field string of mountinfo, which writes a space as \040
---@return string path with no slash at its end
local function mount_path(field)
  local path = field:gsub("\\(%d%d%d)", function(code) return string.char(tonumber(code, 8)) end)
  return (path:gsub("/$", ""))
end

---The quota of one group, in cores. None is written "max" in version 2, and -1 in version 1.
---@param folder string
---@return number
local function quota_of(folder)
  local text = read(folder .. "/cpu.max")
  if text == "" then
    text = read(folder .. "/cpu.cfs_quota_us") .. " " .. read(folder .. "/cpu.cfs_period_us")
  end
  local quota, period = text:match "^(%d+)%s+([1-9]%d*)"
  return quota and tonumber(quota) / tonumber(period) or math.huge
end

---A group is also held to the quota of each group above it.
---@param mount_point string
---@param mounted string the group that is mounted there; in a container, often the container's own
---@param group string
---@return number
local function least_quota(mount_point, mounted, group)
  local is_below = (group .. "/"):sub(1, #mounted + 1) == mounted .. "/"
  local folder, least = mount_point, quota_of(mount_point)
  for name in (is_below and group:sub(#mounted + 1) or ""):gmatch "[^/]+" do
    folder = folder .. "/" .. name
    least = math.min(least, quota_of(folder))
  end
  return least
end

---@param root string the folder that holds proc/ and sys/, with no slash at its end
---@return integer? cores rounded up; nil if there is no quota
function cpu_quota.cores(root)
  local groups, least = {}, math.huge -- by the type of their file system
  for controllers, group in read(root .. "/proc/self/cgroup"):gmatch "%d+:([^:\n]*):([^\n]*)" do
    if controllers == "" then groups.cgroup2 = group end
    if lists_cpu(controllers) then groups.cgroup = group end
  end
  for line in read(root .. "/proc/self/mountinfo"):gmatch "[^\n]+" do
    local mounted, at, kind, options = line:match "^%S+ %S+ %S+ (%S+) (%S+) .- %- (%S+) %S* (%S+)"
    if groups[kind] and (kind == "cgroup2" or lists_cpu(options)) then
      local quota = least_quota(root .. mount_path(at), mount_path(mounted), groups[kind])
      least = math.min(least, quota)
    end
  end
  return least < math.huge and math.max(math.ceil(least), 1) or nil
end

return cpu_quota
