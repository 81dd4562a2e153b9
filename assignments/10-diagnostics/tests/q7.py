from otter.test_files import test_case

OK_FORMAT = False

name = "q7"
points = None

@test_case(points=2, hidden=False)
def test_judge_spread_ratios(env):
    from labkit import judge
    judge(env, 'spread_ratios')

@test_case(points=1, hidden=False)
def test_judge_largest_cooks(env):
    from labkit import judge
    judge(env, 'largest_cooks')

