from otter.test_files import test_case

OK_FORMAT = False

name = "q6"
points = None

@test_case(points=2, hidden=False)
def test_judge_interaction_f(env):
    from labkit import judge
    judge(env, 'interaction_f')

@test_case(points=1, hidden=False)
def test_judge_interaction_p(env):
    from labkit import judge
    judge(env, 'interaction_p')

