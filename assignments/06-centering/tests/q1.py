from otter.test_files import test_case

OK_FORMAT = False

name = "q1"
points = None

@test_case(points=1, hidden=False)
def test_judge_budget_means(env):
    from labkit import judge
    judge(env, 'budget_means')

@test_case(points=2, hidden=False)
def test_judge_centered_coefs(env):
    from labkit import judge
    judge(env, 'centered_coefs')

@test_case(points=1, hidden=False)
def test_judge_centered_t(env):
    from labkit import judge
    judge(env, 'centered_t')

