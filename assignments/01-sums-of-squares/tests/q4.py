from otter.test_files import test_case

OK_FORMAT = False

name = "q4"
points = None

@test_case(points=3, hidden=False)
def test_judge_r_squared_table(env):
    from labkit import judge
    judge(env, 'r_squared_table')

