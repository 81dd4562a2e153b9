from otter.test_files import test_case

OK_FORMAT = False

name = "q7"
points = None

@test_case(points=1, hidden=False)
def test_judge_short_gamma0(env):
    from labkit import judge
    judge(env, 'short_gamma0')

@test_case(points=1, hidden=False)
def test_judge_short_gamma1(env):
    from labkit import judge
    judge(env, 'short_gamma1')

@test_case(points=1, hidden=False)
def test_judge_omitted_bias(env):
    from labkit import judge
    judge(env, 'omitted_bias')

