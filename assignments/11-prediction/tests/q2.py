from otter.test_files import test_case

OK_FORMAT = False

name = "q2"
points = None

@test_case(points=2, hidden=False)
def test_judge_firm_interval(env):
    from labkit import judge
    judge(env, 'firm_interval')

