from otter.test_files import test_case

OK_FORMAT = False

name = "q2"
points = None

@test_case(points=3, hidden=False)
def test_judge_slopes(env):
    from labkit import judge
    judge(env, 'slopes')

