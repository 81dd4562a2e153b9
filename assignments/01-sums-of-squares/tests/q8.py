from otter.test_files import test_case

OK_FORMAT = False

name = "q8"
points = None

@test_case(points=1, hidden=False)
def test_judge_guess_r_squared(env):
    from labkit import judge
    judge(env, 'guess_r_squared')

@test_case(points=1, hidden=False)
def test_judge_error_removed(env):
    from labkit import judge
    judge(env, 'error_removed')

