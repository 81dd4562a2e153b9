from otter.test_files import test_case

OK_FORMAT = False

name = "q1"
points = None

@test_case(points=1, hidden=False)
def test_judge_mean_se(env):
    from labkit import judge
    judge(env, 'mean_se')

@test_case(points=1, hidden=False)
def test_judge_mean_interval(env):
    from labkit import judge
    judge(env, 'mean_interval')

