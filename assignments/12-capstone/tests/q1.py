from otter.test_files import test_case

OK_FORMAT = False

name = "q1"
points = None

@test_case(points=1, hidden=False)
def test_judge_raw_gap(env):
    from labkit import judge
    judge(env, 'raw_gap')

@test_case(points=1, hidden=False)
def test_judge_adjusted_gap(env):
    from labkit import judge
    judge(env, 'adjusted_gap')

