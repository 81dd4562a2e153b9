from otter.test_files import test_case

OK_FORMAT = False

name = "q5"
points = None

@test_case(points=1, hidden=False)
def test_judge_first_fitted(env):
    from labkit import judge
    judge(env, 'first_fitted')

@test_case(points=1, hidden=False)
def test_judge_standard_sums(env):
    from labkit import judge
    judge(env, 'standard_sums')

