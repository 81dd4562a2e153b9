from otter.test_files import test_case

OK_FORMAT = False

name = "q1"
points = None

@test_case(points=1, hidden=False)
def test_judge_day_parts(env):
    from labkit import judge
    judge(env, 'day_parts')

@test_case(points=1, hidden=False)
def test_judge_day_cross_term(env):
    from labkit import judge
    judge(env, 'day_cross_term')

