from otter.test_files import test_case

OK_FORMAT = False

name = "q5"
points = None

@test_case(points=3, hidden=False)
def test_judge_line_errors(env):
    from labkit import judge
    judge(env, 'line_errors')

