from otter.test_files import test_case

OK_FORMAT = False

name = "q1"
points = None

@test_case(points=2, hidden=False)
def test_judge_leverages(env):
    from labkit import judge
    judge(env, 'leverages')

