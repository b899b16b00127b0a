import json

BOARD = '''
[board]
labels = """
a b c
d e f
"""
groups = [["a", "b"], ["d", "e", "f"]]
[pieces]
D = { shape = "##", amount = 2 }
'''


def test_each_challenge_gets_a_status(cli, backend):
    result = cli("solve", "-", "--each", "--json", "--backend", backend, input=BOARD)
    answer = json.loads(result.stdout)
    solved = [row["open"] for row in answer["challenges"] if row["status"] == "solved"]
    assert (result.exit_code, answer["solvable"], len(answer["challenges"])) == (0, 3, 6)
    assert solved == [["a", "d"], ["a", "f"], ["b", "e"]]


def test_the_text_lists_those_with_no_solution(cli):
    assert cli("solve", "-", "--each", "--open", "a", input=BOARD).stdout == (
        "No solution: a e\n2 of 3 challenges can be solved\n"
    )


def test_a_board_with_no_groups_is_refused(cli):
    result = cli("solve", "soma", "--each")
    assert result.exit_code == 2 and "groups of labels" in result.stderr
