-- The examples that solve contest problems, against plain solutions in Python.
local list_problems = require "scripts.bench.problems"
local shell = require "spec.support.shell"

local RANDOM_INPUTS, LINE_LIMIT = 20, 30

local problems = list_problems(shell.root .. "/scripts")
assert(#problems > 0, "scripts/bench/problems lists no problem")

for _, problem in ipairs(problems) do
  describe("the example " .. problem.name, function()
    local here = shell.scratch(before_each, after_each)

    local function agreed_answer(make_input, seed)
      math.randomseed(seed)
      local input = make_input()
      local expected = here:output("python3 " .. shell.quoted(problem.peer), input)
      local answer = here:output("moongrid run " .. shell.quoted(problem.example), input)
      assert.equal(expected, answer, ("seed %d:\n%s"):format(seed, input:sub(1, 2000)))
      return answer
    end

    it("agrees with the plain solution on random inputs", function()
      local answers = {}
      for seed = 1, RANDOM_INPUTS do
        answers[agreed_answer(problem.random_input, seed)] = true
      end
      assert.truthy(next(answers, (next(answers))), "every input has the same answer")
    end)

    it("agrees with it at the largest size", function() agreed_answer(problem.largest_input, 1) end)

    it("is short, and has no loop over cells", function()
      local source = shell.read(problem.example)
      assert.is_true(select(2, source:gsub("\n", "")) < LINE_LIMIT)
      assert.falsy(source:find ":cells%(" or source:find ":to_table%(")
    end)
  end)
end
