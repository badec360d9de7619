-- The program in odd surroundings: closed descriptors, links, devices and CPU quotas.
local cpu_quota = dofile "src/cli/host/cpu_quota.lua"
local shell = require "spec.support.shell"
local support = require "spec.support.batch"

describe("with a standard descriptor closed", function()
  local here = shell.scratch(before_each, after_each)

  for _, closing in ipairs { "2>&-", ">&-", "<&-", "<&- >&- 2>&-" } do
    it("by " .. closing .. ", -o gets the answer and nothing else", function()
      here:rule 'step = function(_, sim) print "debug"; sim:stop() end'
      here:write("case", "1")
      here:output("moongrid run r.lua case -o out " .. closing)
      assert.equal("1\n", here:read "out")
    end)
  end

  it("a batch's workers still reach their parent", function()
    here:rule 'answer = function() print "debug"; return 1 end'
    here:write("a.jsonl", '{"rule": "r.lua", "board": ["1"], "expect": {"answer": 1}}')
    assert.equal("1 passed, 0 failed\n", (here:output "moongrid batch a.jsonl <&- 2>&-"))
  end)

  it("using it is an error", function()
    here:fails(2, "moongrid run friends4 >&-", "AA", "cannot write")
    here:fails(2, "moongrid run friends4 -o /dev/stdout >&-", "AA", "cannot write")
    here:fails(2, "moongrid batch - >&-", support.PASS, "cannot write")
    here:fails(2, "moongrid run friends4 <&-", "", "cannot read")
  end)
end)

describe("-o", function()
  local here = shell.scratch(before_each, after_each)
  local RUN = "moongrid run friends4 .in -o "

  it("writes through links to a file that does not exist yet, and keeps them", function()
    here:output("mkdir d; ln -s d/b a; ln -s ../c d/b; ln -s $PWD/d/end c; " .. RUN .. "a", "AA")
    assert.equal("0\n", (here:output "test -L a -a -L d/b -a -L c && cat d/end"))
  end)

  it("refuses links that lead in a circle or to no folder", function()
    here:fails(2, "ln -s a b; ln -s b a; " .. RUN .. "a", "AA", "symbolic links")
    here:fails(2, "ln -s none/x c; " .. RUN .. "c", "AA", "No such file")
    here:output "test -L a -a -L c"
  end)

  it("writes to a pipe or a device, also through a link", function()
    local script = "mkfifo p; ln -s p l; cat p & " .. RUN .. "l; wait; test -p p -a -L l"
    assert.equal("0\n", (here:output(script, "AA")))
    assert.equal("0\n", (here:output(RUN .. ">(cat) | cat", "AA")))
    here:fails(2, "ln -s /dev/full f; " .. RUN .. "f", "AA", "No space left")
  end)

  it("adds to a file that it is given as a descriptor", function()
    here:output("{ echo a; " .. RUN .. "/dev/stdout; echo b; } > log", "AA")
    here:output(RUN .. "/dev/fd/7 7>> log", "AA")
    assert.equal("a\n0\nb\n0\n", here:read "log")
  end)
end)

describe("the CPU quota", function()
  local here = shell.scratch(before_each, after_each)

  local function cores(groups, mounts, files)
    here:write("proc/self/cgroup", groups)
    here:write("proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n" .. mounts)
    for name, text in pairs(files) do
      here:write("sys/" .. name, text .. "\n")
    end
    return cpu_quota.cores(here.path)
  end

  local V2 = "30 22 0:26 / /sys/c\\040g rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"

  it("is the least of a group's and its parents', rounded up", function()
    assert.is_nil(cores("0::/a/b\n", V2, { ["c g/a/b/cpu.max"] = "max 100000" }))
    assert.equal(3, cores("0::/a/b\n", V2, { ["c g/a/cpu.max"] = "250000 100000" }))
    assert.equal(1, cores("0::/a/b\n", V2, { ["c g/a/b/cpu.max"] = "5000 100000" }))
    assert.equal(8, cores("0::/\n", V2, { ["c g/cpu.max"] = "400000 50000" }))
  end)

  it("is found in version 1, where a container's own group is what is mounted", function()
    local groups = "5:cpuset:/other\n4:cpu,cpuacct:/docker/x/job\n0::/\n"
    local mounts = "31 22 0:27 /docker/x /sys/cpu ro - cgroup cgroup rw,cpu,cpuacct\n" .. V2
    local function with(folder, quota)
      local files =
        { [folder .. "/cpu.cfs_quota_us"] = quota, [folder .. "/cpu.cfs_period_us"] = 100000 }
      return cores(groups, mounts, files)
    end
    assert.is_nil(with("cpu", -1))
    assert.equal(4, with("cpu", 400000))
    assert.equal(2, with("cpu/job", 200000))
  end)

  it("is none without /proc", function() assert.is_nil(cpu_quota.cores(here.path)) end)
end)
