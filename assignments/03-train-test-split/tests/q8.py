from otter.test_files import test_case

OK_FORMAT = False

name = "q8"
points = None

@test_case(points=2, hidden=False)
def test_judge_ordered_rmse(env):
    from labkit import judge
    judge(env, 'ordered_rmse')

@test_case(points=2, hidden=False)
def test_judge_ordered_r2(env):
    from labkit import judge
    judge(env, 'ordered_r2')

