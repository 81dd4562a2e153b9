from otter.test_files import test_case

OK_FORMAT = False

name = "q1"
points = None

@test_case(points=1, hidden=False)
def test_judge_design_matrix(env):
    from labkit import judge
    judge(env, 'design_matrix')

@test_case(points=2, hidden=False)
def test_judge_beta_hat(env):
    from labkit import judge
    judge(env, 'beta_hat')

