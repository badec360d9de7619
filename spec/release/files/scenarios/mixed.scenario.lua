defaults { rule = "friends4", board = "AA\nAA" }

scenario { name = "right, <&> # é", expect = { answer = 4 } }
scenario { name = "wrong answer", expect = { answer = 5 } }
scenario { name = "wrong board", expect = { board = "..\n.A" } }
scenario { name = "=unchecked" }
scenario { name = "bad board", board = "AA\nA", expect = { answer = 0 } }
scenario { name = "failing rule", rule = "../user/failing.lua", board = "0", expect = { steps = 1 } }
scenario { name = "right again", expect = { removed = 4 } }
