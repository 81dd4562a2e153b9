from otter.test_files import test_case

OK_FORMAT = False

name = "q7"
points = None

@test_case(points=2, hidden=False)
def test_judge_r_squared_path(env):
    from labkit import judge
    judge(env, 'r_squared_path')

