from otter.test_files import test_case

OK_FORMAT = False

name = "q4"
points = None

@test_case(points=1, hidden=False)
def test_judge_band_limits(env):
    from labkit import judge
    judge(env, 'band_limits')

@test_case(points=1, hidden=False)
def test_judge_interval_80(env):
    from labkit import judge
    judge(env, 'interval_80')

