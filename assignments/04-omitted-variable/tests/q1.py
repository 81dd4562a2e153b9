from otter.test_files import test_case

OK_FORMAT = False

name = "q1"
points = None

@test_case(points=1, hidden=False)
def test_judge_newspaper_correlations(env):
    from labkit import judge
    judge(env, 'newspaper_correlations')

@test_case(points=1, hidden=False)
def test_judge_gamma_newspaper(env):
    from labkit import judge
    judge(env, 'gamma_newspaper')

@test_case(points=1, hidden=False)
def test_judge_gamma_p_value(env):
    from labkit import judge
    judge(env, 'gamma_p_value')

