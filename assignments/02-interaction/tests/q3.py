from otter.test_files import test_case

OK_FORMAT = False

name = "q3"
points = None

@test_case(points=3, hidden=False)
def test_judge_tv_slopes(env):
    from labkit import judge
    judge(env, 'tv_slopes')

