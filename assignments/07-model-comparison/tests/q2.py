from otter.test_files import test_case

OK_FORMAT = False

name = "q2"
points = None

@test_case(points=2, hidden=False)
def test_judge_newspaper_row(env):
    from labkit import judge
    judge(env, 'newspaper_row')

@test_case(points=1, hidden=False)
def test_judge_radio_interval(env):
    from labkit import judge
    judge(env, 'radio_interval')

