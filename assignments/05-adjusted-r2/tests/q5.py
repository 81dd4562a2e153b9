from otter.test_files import test_case

OK_FORMAT = False

name = "q5"
points = None

@test_case(points=1, hidden=False)
def test_judge_absolute_t(env):
    from labkit import judge
    judge(env, 'absolute_t')

@test_case(points=2, hidden=False)
def test_judge_adjusted_after_dropping(env):
    from labkit import judge
    judge(env, 'adjusted_after_dropping')

