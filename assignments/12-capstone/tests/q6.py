from otter.test_files import test_case

OK_FORMAT = False

name = "q6"
points = None

@test_case(points=1, hidden=False)
def test_judge_training_errors(env):
    from labkit import judge
    judge(env, 'training_errors')

@test_case(points=1, hidden=False)
def test_judge_cv_errors(env):
    from labkit import judge
    judge(env, 'cv_errors')

