from otter.test_files import test_case

OK_FORMAT = False

name = "q4"
points = None

@test_case(points=1, hidden=False)
def test_judge_coef_gaps(env):
    from labkit import judge
    judge(env, 'coef_gaps')

@test_case(points=2, hidden=False)
def test_judge_gaps_in_se(env):
    from labkit import judge
    judge(env, 'gaps_in_se')

