-- Random text from a grammar, which has a list of choices for each <name>.
local grammar = {}

local NESTING = { grid = true, mask = true, statement = true }

-- Below `most_depth`, a name that can nest takes one of its first two choices, which do not.
function grammar.expand(rules, text, most_depth)
  return (
    text:gsub("<(%a+)>", function(name)
      local choices = rules[name]
      local choice = choices[math.random(most_depth < 0 and NESTING[name] and 2 or #choices)]
      return grammar.expand(rules, choice, most_depth - 1)
    end)
  )
end

return grammar
