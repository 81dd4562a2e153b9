from otter.test_files import test_case

OK_FORMAT = False

name = "q1"
points = None

@test_case(points=2, hidden=False)
def test_judge_fit_block(env):
    from labkit import judge
    judge(env, 'fit_block')

@test_case(points=1, hidden=False)
def test_judge_likelihood_block(env):
    from labkit import judge
    judge(env, 'likelihood_block')

