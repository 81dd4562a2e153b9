from otter.test_files import test_case

OK_FORMAT = False

name = "q8"
points = None

@test_case(points=2, hidden=False)
def test_judge_high_tier_coefficient(env):
    from labkit import judge
    judge(env, 'high_tier_coefficient')

@test_case(points=1, hidden=False)
def test_judge_tier_f(env):
    from labkit import judge
    judge(env, 'tier_f')

