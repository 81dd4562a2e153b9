from otter.test_files import test_case

OK_FORMAT = False

name = "q5"
points = None

@test_case(points=1, hidden=False)
def test_judge_slope_without(env):
    from labkit import judge
    judge(env, 'slope_without')

@test_case(points=1, hidden=False)
def test_judge_slope_shift(env):
    from labkit import judge
    judge(env, 'slope_shift')

