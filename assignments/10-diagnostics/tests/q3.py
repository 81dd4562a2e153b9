from otter.test_files import test_case

OK_FORMAT = False

name = "q3"
points = None

@test_case(points=2, hidden=False)
def test_judge_cooks(env):
    from labkit import judge
    judge(env, 'cooks')

