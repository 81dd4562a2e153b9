from otter.test_files import test_case

OK_FORMAT = False

name = "q5"
points = None

@test_case(points=2, hidden=False)
def test_judge_r2_ladder(env):
    from labkit import judge
    judge(env, 'r2_ladder')

