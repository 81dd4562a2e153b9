from otter.test_files import test_case

OK_FORMAT = False

name = "q4"
points = None

@test_case(points=2, hidden=False)
def test_judge_error_shapes(env):
    from labkit import judge
    judge(env, 'error_shapes')

