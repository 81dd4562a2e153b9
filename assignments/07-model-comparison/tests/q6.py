from otter.test_files import test_case

OK_FORMAT = False

name = "q6"
points = None

@test_case(points=2, hidden=False)
def test_judge_comparison_table(env):
    from labkit import judge
    judge(env, 'comparison_table')

@test_case(points=2, hidden=False)
def test_judge_held_out_rmse(env):
    from labkit import judge
    judge(env, 'held_out_rmse')

