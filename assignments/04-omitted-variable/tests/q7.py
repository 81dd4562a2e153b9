from otter.test_files import test_case

OK_FORMAT = False

name = "q7"
points = None

@test_case(points=1, hidden=False)
def test_judge_rss_with_newspaper(env):
    from labkit import judge
    judge(env, 'rss_with_newspaper')

@test_case(points=1, hidden=False)
def test_judge_rss_without_newspaper(env):
    from labkit import judge
    judge(env, 'rss_without_newspaper')

@test_case(points=1, hidden=False)
def test_judge_three_media_df(env):
    from labkit import judge
    judge(env, 'three_media_df')

