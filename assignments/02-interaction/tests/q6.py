from otter.test_files import test_case

OK_FORMAT = False

name = "q6"
points = None

@test_case(points=3, hidden=False)
def test_judge_r2_by_case(env):
    from labkit import judge
    judge(env, 'r2_by_case')

@test_case(points=1, hidden=False)
def test_judge_corr2_by_case(env):
    from labkit import judge
    judge(env, 'corr2_by_case')

