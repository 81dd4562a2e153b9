from otter.test_files import test_case

OK_FORMAT = False

name = "q2"
points = None

@test_case(points=1, hidden=False)
def test_judge_leverages(env):
    from labkit import judge
    judge(env, 'leverages')

@test_case(points=1, hidden=False)
def test_judge_hat_traces(env):
    from labkit import judge
    judge(env, 'hat_traces')

@test_case(points=1, hidden=False)
def test_judge_projection_rss(env):
    from labkit import judge
    judge(env, 'projection_rss')

