from otter.test_files import test_case

OK_FORMAT = False

name = "q8"
points = None

@test_case(points=3, hidden=False)
def test_judge_bootstrap_slope(env):
    from labkit import judge
    judge(env, 'bootstrap_slope')

