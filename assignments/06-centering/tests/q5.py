from otter.test_files import test_case

OK_FORMAT = False

name = "q5"
points = None

@test_case(points=2, hidden=False)
def test_judge_radio_slope_errors(env):
    from labkit import judge
    judge(env, 'radio_slope_errors')

