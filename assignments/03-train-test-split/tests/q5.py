from otter.test_files import test_case

OK_FORMAT = False

name = "q5"
points = None

@test_case(points=1, hidden=False)
def test_judge_shared_markets(env):
    from labkit import judge
    judge(env, 'shared_markets')

@test_case(points=1, hidden=False)
def test_judge_fewest_shared(env):
    from labkit import judge
    judge(env, 'fewest_shared')

