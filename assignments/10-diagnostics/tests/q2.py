from otter.test_files import test_case

OK_FORMAT = False

name = "q2"
points = None

@test_case(points=1, hidden=False)
def test_judge_standardized(env):
    from labkit import judge
    judge(env, 'standardized')

@test_case(points=1, hidden=False)
def test_judge_studentized(env):
    from labkit import judge
    judge(env, 'studentized')

