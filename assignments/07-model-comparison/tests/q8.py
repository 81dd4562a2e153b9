from otter.test_files import test_case

OK_FORMAT = False

name = "q8"
points = None

@test_case(points=1, hidden=False)
def test_judge_hc3_errors(env):
    from labkit import judge
    judge(env, 'hc3_errors')

@test_case(points=1, hidden=False)
def test_judge_hc3_radio_p(env):
    from labkit import judge
    judge(env, 'hc3_radio_p')

