from otter.test_files import test_case

OK_FORMAT = False

name = "q1"
points = None

@test_case(points=1, hidden=False)
def test_judge_marginal_slope(env):
    from labkit import judge
    judge(env, 'marginal_slope')

@test_case(points=1, hidden=False)
def test_judge_partial_slope(env):
    from labkit import judge
    judge(env, 'partial_slope')

