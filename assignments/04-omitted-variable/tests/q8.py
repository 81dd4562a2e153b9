from otter.test_files import test_case

OK_FORMAT = False

name = "q8"
points = None

@test_case(points=3, hidden=False)
def test_judge_f_for_dropping(env):
    from labkit import judge
    judge(env, 'f_for_dropping')

@test_case(points=1, hidden=False)
def test_judge_drop_newspaper_p(env):
    from labkit import judge
    judge(env, 'drop_newspaper_p')

