from otter.test_files import test_case

OK_FORMAT = False

name = "q1"
points = None

@test_case(points=2, hidden=False)
def test_judge_error_variances(env):
    from labkit import judge
    judge(env, 'error_variances')

@test_case(points=1, hidden=False)
def test_judge_rss_growth_percent(env):
    from labkit import judge
    judge(env, 'rss_growth_percent')

