-- The contest problems that have an example. Each NAME has three files:
--
--   scripts/examples/NAME.lua         a rule, for `moongrid run`
--   scripts/bench/peers/NAME.py       a plain solution, from standard input to standard output
--   scripts/bench/problems/NAME.lua   returns a bench.Problem, which makes its inputs
--
-- spec/rules/problems_spec.lua compares the two solutions, and problem_rows.lua times them.

---Inputs are drawn with math.random, which the caller seeds.
---@class bench.Problem
---@field title string for the benchmark's table, with the largest size
---@field random_input fun(): string one of any size that Python solves at once
---@field largest_input fun(): string one of the largest size that the judge allows
---@field name? string this and the two paths are filled in here
---@field example? string
---@field peer? string

---@param scripts string the path of the folder scripts/
---@return bench.Problem[] problems in the order of their names
return function(scripts)
  local problems = {}
  local listing <close> = assert(io.popen(("ls '%s/bench/problems'"):format(scripts)))
  for name in listing:read("a"):gmatch "([^\n]+)%.lua\n" do
    local problem = dofile(("%s/bench/problems/%s.lua"):format(scripts, name))
    problem.name = name
    problem.example = ("%s/examples/%s.lua"):format(scripts, name)
    problem.peer = ("%s/bench/peers/%s.py"):format(scripts, name)
    table.insert(problems, problem)
  end
  return problems
end
