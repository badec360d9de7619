-- Boards that were pasted from a program, or with a problem's page around them.
local shell = require "spec.support.shell"

local function one_line(text) return (text:gsub("%c", "/")) end

describe("pasted code", function()
  local here = shell.scratch(before_each, after_each)

  local function reads(command, expected, texts)
    for _, text in ipairs(texts) do
      it("reads " .. one_line(text), function()
        here:rule "params = {}, answer = function(board) return board end"
        assert.equal(expected, (here:output("moongrid run " .. command, text)))
      end)
    end
  end

  reads("friends4 --steps 0 --print board", "AAB\nCAB\n", {
    "[2, 3, ['AAB', 'CAB']]",
    "(2, 3, ('AAB', 'CAB'))",
    'm, n, board = 2, 3, ["AAB", "CAB"]',
    'm, n = 2, 3\nboard = ["AAB", "CAB"]\nprint(solution(m, n, board))',
    'board = ["AAB", "CAB"]\nm = 2\nn = 3\n',
    'n = 2; m = 3; board = ["AAB", "CAB"]',
    'val m: Int = 2\nval n: Int = 3\nval board = arrayOf("AAB", "CAB")',
    'int m = 2, n = 3;\nstd::vector<std::string> board{"AAB", "CAB"};',
    'let board = vec!["AAB".to_string(), String::from("CAB")];',
    'm := 2\nboard := []string{\n\t"AAB", // the top\n\t"CAB",\n}',
    'char board[2][4] = {"AAB", /* 2, 3 */ "CAB"};',
    "char[][] b = {{'A', 'A', 'B'}, {'C', 'A', 'B'}};",
    'List.of("AAB", "CAB")',
    'board <- c("AAB", "CAB")',
    "board = %w[AAB CAB]",
    '$board = ["AAB", "CAB"]; # 14',
    'board = [list("AAB"), list("CAB")]',
    'board =\n  ["AAB",\n   "CAB"]',
    'assertEquals(0, new Solution().solution(2, 3, new String[]{"AAB", "CAB"}));',
    'assert solution(2, 3, ["AAB", "CAB"]) == 0',
    'expect(solution(2, 3, ["AAB", "CAB"])).toBe(0);',
    'solution(board=["AAB", "CAB"], m=2, n=3)',
    'check(inputs=[2, 3, ["AAB", "CAB"]],\n      expected=0)',
    'Test 1\n{"m": 2, "n": 3, "board": ["AAB", "CAB"], "answer": 0}',
    '2 3\n["AAB", "CAB"]',
    "2 3\n['A','A','B']\n['C','A','B']",
    "{'A', 'A', 'B',\n 'C', 'A', 'B'}",
    "2, 3, ['A', 'A', 'B', 'C', 'A', 'B']",
    '2\t3\t["AAB", "CAB"]\t0',
    '입력값 〉\t2, 3, ["AAB", "CAB"]\n기댓값 〉\t0',
  })

  reads("r.lua", "1 -2 3\n4 5 6\n", {
    "int board[2][3] = {{1, -2, 3}, {4, 5, 6}};",
    "int board[2][3] = {1, -2, 3, 4, 5, 6};",
    "array([[ 1, -2,  3],\n       [ 4,  5,  6]], dtype=int32)",
    "[[ 1. -2.  3.]\n [ 4.  5.  6.]]",
    "np.array([1, -2, 3, 4, 5, 6]).reshape(2, 3)",
    "[array([1, -2, 3]), array([4, 5, 6])]",
    "[[np.int64(1), np.int64(-2), np.int64(3)], [4, 5, 6]]",
    "let b: [[Int]] = [[1, -2, 3], [4, 5, 6]]",
    "int[,] b = new int[2, 3] { {1, -2, 3}, {4, 5, 6} };",
    'board = """\n1 -2 3\n4 5 6\n"""\n',
    "((1, -2, 3), (4, 5, 6))",
    "A = [1 -2 3; 4 5 6]",
    "Board{\n\t1, -2, 3,\n\t4, 5, 6,\n}",
    "let b: [[i32; 3]; 2] = [[1i32, -2, 3], [4, 5, 6]];",
    "vec![vec![1, -2, 3], vec![4, 5, 6]]",
    "listOf(listOf(1, -2, 3), listOf(4, 5, 6))",
    "new long[][] { new long[] {1L, -2L, 3L}, new long[] {4, 5, 6} }",
    "b := [2][3]int{{1, -2, 3}, {4, 5, 6}}",
    "solution(2, 3, [[1, -2, 3], [4, 5, 6]])",
    "assert f([[1, -2, 3], [4, 5, 6]]) == [[0, 0]]",
    "grid = [[1, -2, 3], [4, 5, 6]]\nexpected = [[0, 0]]",
    "result = f([[1, -2, 3], [4, 5, 6]])\nexpected = array([[0, 0]])",
    "[1, -2, 3],\n[4, 5, 6]",
    "[1 -2 3]\n[4 5 6]",
    '["1 -2 3", "4 5 6"]',
    "&[&[1, -2, 3][..], &[4, 5, 6][..]]",
    "[][]int{[]int{1, -2, 3}, [3]int{4, 5, 6}}",
    "[[1, -2, 3].toList()\n [4, 5, 6].toList()]",
    "[[1, -2, 3].dup [4, 5, 6].dup]",
    "vec![[1, -2, 3].iter()\n  .collect(), [4, 5, 6].to_vec()]",
  })

  reads("r.lua", "1\n2\n3\n", { "[[1][2]\n [3]]", "[1]\n[2]u\n[3]" })
  reads("r.lua", "1 2\n", { "[1 2]\n[]" })

  reads("bomberman --print steps", "5\n", {
    "bomberMan(5, ['O.', '..'])",
    "bomberMan(['O.', '..'], 5)",
    "bomberMan(2, 2, 5, ['O.', '..'])",
    "let grid = ['O.', '..'];\nlet n=5;\nconsole.log(bomberMan(n, grid));",
    "grid = ['O.', '..']\nprint(bomberMan(5, grid))",
    "r = 2, c = 2, n = 5\ngrid =['O.',\\\n '..']",
    "grid\tn\tresult\n['O.', '..']\t5\t['..', '..']",
    "5 [O., ..]",
    "STDIN Function\n----- --------\n2 2 5 r = 2, c = 2, n = 5\nO. grid =['O.',\\\n.. '..']",
  })

  reads("friends4", "4\n0\n", {
    "[(2, 2, ['AA', 'AA'], 4), (1, 2, ['AA'], 0)]",
    '[{"m": 2, "board": ["AA", "AA"]},\n {"m": 1, "board": ["AA"]}]',
    'm = 2\nboard = ["AA", "AA"]\n\nm = 1\nboard = ["AA"]\n',
    '["AA", "AA"]\n1 2\nAA\n',
    '2 2\nAA\nAA\n["AA"]',
    '| m | n | board | answer |\n|---|---|---|---|\n| 2 | 2 | ["AA", "AA"] | 4 |\n| 1 | 2 | ["AA"] | 0 |',
  })

  for _, case in ipairs {
    { "match3", "f([[1, 2]], 3)", "column 13: '3' is a number that the header has no place for" },
    { "match3", "k = 3\n[[1, 2]]", "line 1, column 1: 'k' is not a field" },
    { "match3", "[[1, 2]]\nk = 3", "line 2, column 1: 'k' is not a field" },
    { "match3", "[[1, 2],\n [3, x]]", "line 2, column 6: 'x' is not a whole number" },
    { "match3", "[[1, 2], [3]]", "row 2 has 1 cell" },
    { "match3", "{1, 2, 3,\n 4, 5}", "row 2 has 2 cells" },
    { "match3", "[[[1, 2]], [[3, 4]]]", "a second board" },
    { "match3", "[1, 2]\n[3, 4]\n\n[5, 6]\n[7, 8]", "line 4, column 1: a blank line inside" },
    { "match3", "[1 2]\n[]\n[3 4]", "line 3, column 1: a second board" },
    { "match3", "[[1 2] [] [3 4]]", "line 1, column 11: a second board" },
    { "match3", "[[1 2][3]]", "row 2 has 1 cell" },
    { "match3", "f(3, 2, [[1, 2]])", "promises 3 rows and there is 1" },
    { "match3", "[[1, 2], [3,, 4]]", "line 1" },
    { "match3", "[[1, 2], 3]", "line 1" },
    { "match3", "[[0] * 4] * 4", "line 1" },
    { "match3", "[[1, 2], ..., [3, 4]]", "line 1" },
    { "friends4", "['AA', 'A?']", "line 1, column 10: '?' is not a symbol" },
    { "friends4", "f(1, 2, 3, ['AA'])", "no place for" },
    { "bomberman", "f(-1, ['O.'])", "the step count, -1, is negative" },
    { "bomberman", "n = 3\nO.\n..", "takes its numbers from a header" },
  } do
    it(
      "refuses " .. one_line(case[2]),
      function() here:fails(2, "moongrid run " .. case[1], case[2], case[3]) end
    )
  end

  it("reads a long row as it reads a short one", function()
    here:rule "params = {}, answer = function(board) return board:sum(), board:size() end"
    local row = "[" .. ("7, "):rep(99) .. "-3]"
    assert.equal(
      "1380 2 100\n",
      (here:output("moongrid run r.lua", "[" .. row .. "," .. row .. "]"))
    )
  end)

  it("cuts a long flat list into rows, wherever it stands", function()
    local text = '{"board": [' .. ("1, 2, 3, 4, 5, 6,\n"):rep(6) .. "]}"
    assert.equal(("1 2 3 4 5 6\n"):rep(6), (here:output("moongrid run match3 --steps 0", text)))
  end)

  it("reads a large board, a cell to a line, in little memory", function()
    local row = "[\n" .. ('"A",\n'):rep(299) .. '"A"\n]'
    local text = "[\n" .. (row .. ",\n"):rep(299) .. row .. "]"
    assert.equal("90000\n", (here:output("moongrid run friends4 --max-memory 16M", text)))
  end)

  it("gives a rule's own reader a pasted board", function()
    here:rule "read = function(input) return input:board(input:numbers(2)) end, step = function() end"
    assert.equal("1 2\n3 4\n", (here:output("moongrid run r.lua", "2 2\nb = [[1, 2], [3, 4]]")))
  end)

  it("answers each list before it waits for the next", function()
    local dialogue = [[coproc moongrid run friends4
        for row in AA AB; do echo "board = ['AA', '$row']" >&${COPROC[1]}
        read -r -t 60 answer <&${COPROC[0]}; echo $answer; done]]
    assert.equal("4\n0\n", (here:output(dialogue)))
  end)
end)

describe("a problem's page", function()
  local here = shell.scratch(before_each, after_each)

  -- Each has two samples for friends4, whose answers are 4 and 0. It gives the second as 9.
  local PAGES = {
    Baekjoon = "문제\n블록을 지운다.\nAA\nAB\n입력\n첫째 줄에 m과 n\n출력\n답을 출력한다.\n예제 입력 1 복사\n2 2\nAA\nAA\n"
      .. "예제 출력 1 복사\n4\n예제 입력 2 복사\n1 2\nAA\n예제 출력 2 복사\n9\n출처\n어떤 대회 2018\n",
    HackerRank = "Input Format\n\nTwo numbers.\n\n## Sample Input 0\n\nSTDIN     Function\n-----     --------\n"
      .. "2 2       m = 2, n = 2\nAA        board = ['AA',\nAA                 'AA']\n\n## Sample Output 0\n\n4\n\n"
      .. "## Explanation 0\n\nAB\nAB\n\n**Sample Input 1**\n```\n1 2\nAA\n```\n**Sample Output 1**\n```\n9\n```\n",
    LeetCode = "Given an m x n board, board[i][j] == 0 is empty.\n\nExample 1:\n\n"
      .. 'Input: m = 2, n = 2, board = ["AA","AA"]\n'
      .. "Output: 4\nExplanation: [1, 2] go.\n"
      .. 'Example 2:\n\nInput: board = ["AA"]\nOutput: 9\n \n\nConstraints:\n\nm == 2\n',
    Codeforces = "Input\nThe first line has two numbers.\nOutput\nPrint one number.\nExamples\nInputCopy\n2 2\nAA\nAA\n"
      .. "OutputCopy\n4\nInput\nCopy\n1 2\nAA\nOutput\nCopy\n9\nNote\nIn the first, all go.\n",
    AtCoder = "入力例 1\r\n2 2\r\nAA\r\nAA\r\n出力例 1\r\n4\r\n\r\nすべて消えます。\r\n\r\n入力例 2\r\n1 2\r\nAA\r\n出力例 2\r\n9\r\n",
    Programmers = '입력 형식\n2 ≦ n, m ≦ 30\n입출력 예제\nm\tn\tboard\tanswer\n2\t2\t["AA", "AA"]\t4\n1\t2\t["AA"]\t9\n'
      .. "예제에 대한 설명\n입출력 예제 1의 경우, 4개가 지워진다.\n",
    calls = 'print(solution(2, 2, ["AA", "AA"]), 4)\nassert solution(1, 2, ["AA"]) == 9\n',
    variables = 'board = ["AA", "AA"]\nanswer = 4\nboard = ["AA"]\nanswer = 9\n',
  }

  for name, page in pairs(PAGES) do
    it("is answered and checked: " .. name, function()
      here:write("page.txt", page)
      assert.equal("4\n0\n", (here:output "moongrid run friends4 page.txt"))
      assert.equal("4\n0\n", (here:output("moongrid run friends4", page)))
      assert.equal("0\n", (here:output "moongrid run friends4 page.txt --level 2"))
      local report = here:output "moongrid batch --rule friends4 page.txt || true"
      assert.matches(
        "FAILED page.txt:%d+\n  the pasted answer.*%-%-only 2.*1 passed, 1 failed",
        report
      )
    end)
  end

  it("may start at the first sample's own text", function()
    here:write("page.txt", "2 2\nAA\nAA\nSample Output\n4\n")
    assert.equal("4\n", (here:output "moongrid run friends4 page.txt"))
    assert.equal("1 passed, 0 failed\n", (here:output "moongrid batch --rule friends4 page.txt"))
  end)

  it("compares a pasted board as a board", function()
    here:write("page.txt", "Input: board = [[1,1,1],[2,3,4]]\nOutput: [[0,0,0],\n  [2,3,4]]\n")
    here:write("call.txt", "assert f([[1,1,1],[2,3,4]]) == [[0,0,0],[2,3,4]]\n")
    assert.equal(
      "2 passed, 0 failed\n",
      (here:output "moongrid batch --rule match3 page.txt call.txt")
    )
  end)

  it(
    "names the page's own line in an error",
    function()
      here:fails(
        2,
        "moongrid run friends4",
        "Intro\n\nSample Input\n1 2\nA?\nSample Output\n0",
        "line 5, column 2"
      )
    end
  )

  it("gives each sample to a rule's own reader, and to a count of cases", function()
    local page =
      "Sample Input 1\n1\n1\n5\nSample Output 1\n5\nSample Input 2\n1\n1\n6\nSample Output 2\n6\n"
    here:write("page.txt", page)
    for _, fields in ipairs {
      'case_count = true, header = { "size" }',
      "read = function(input) return input:board(input:numbers(2)) end",
    } do
      here:rule(fields .. ", answer = function(board) return board:sum() end")
      assert.equal("5\n6\n", (here:output("moongrid run r.lua", page)))
      assert.equal("2 passed, 0 failed\n", (here:output "moongrid batch --rule r.lua page.txt"))
    end
  end)

  it("leaves a file with no answers in it as one unchecked test", function()
    here:write("two.txt", '["AA", "AA"]\n["AA"]\n')
    assert.matches("1 unchecked", (here:output "moongrid batch --rule friends4 two.txt"))
  end)
end)
