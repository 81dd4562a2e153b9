from otter.test_files import test_case

OK_FORMAT = False

name = "q3"
points = None

@test_case(points=3, hidden=False)
def test_judge_adjusted_by_variances(env):
    from labkit import judge
    judge(env, 'adjusted_by_variances')

