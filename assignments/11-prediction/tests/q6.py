from otter.test_files import test_case

OK_FORMAT = False

name = "q6"
points = None

@test_case(points=2, hidden=False)
def test_judge_giant_report(env):
    from labkit import judge
    judge(env, 'giant_report')

