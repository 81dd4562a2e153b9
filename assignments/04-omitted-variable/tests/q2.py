from otter.test_files import test_case

OK_FORMAT = False

name = "q2"
points = None

@test_case(points=2, hidden=False)
def test_judge_three_media_slopes(env):
    from labkit import judge
    judge(env, 'three_media_slopes')

@test_case(points=1, hidden=False)
def test_judge_newspaper_t(env):
    from labkit import judge
    judge(env, 'newspaper_t')

