from otter.test_files import test_case

OK_FORMAT = False

name = "q8"
points = None

@test_case(points=2, hidden=False)
def test_judge_short_estimates(env):
    from labkit import judge
    judge(env, 'short_estimates')

@test_case(points=1, hidden=False)
def test_judge_simulated_bias(env):
    from labkit import judge
    judge(env, 'simulated_bias')

