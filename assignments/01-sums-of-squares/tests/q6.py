from otter.test_files import test_case

OK_FORMAT = False

name = "q6"
points = None

@test_case(points=2, hidden=False)
def test_judge_mean_squares(env):
    from labkit import judge
    judge(env, 'mean_squares')

@test_case(points=1, hidden=False)
def test_judge_f_statistic(env):
    from labkit import judge
    judge(env, 'f_statistic')

@test_case(points=1, hidden=False)
def test_judge_f_critical(env):
    from labkit import judge
    judge(env, 'f_critical')

