-- What bench.lua was asked for on its command line, and where its programs are.
local quick = arg[1] == "--quick"
local build, wanted = table.unpack(arg, quick and 2 or 1)
assert(build, "usage: bench.lua [--quick] BUILD_FOLDER [WORDS]")

return {
  quick = quick,
  build = build,
  wanted = wanted or "",
  moongrid = build .. "/moongrid",
  lua = arg[-1],
  python = os.getenv "PYTHON" or "/usr/bin/python3",
  here = arg[0]:match "^(.*)/",
}
