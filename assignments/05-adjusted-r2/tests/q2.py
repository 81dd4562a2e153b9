from otter.test_files import test_case

OK_FORMAT = False

name = "q2"
points = None

@test_case(points=2, hidden=False)
def test_judge_adjusted_by_formula(env):
    from labkit import judge
    judge(env, 'adjusted_by_formula')

