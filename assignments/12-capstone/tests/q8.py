from otter.test_files import test_case

OK_FORMAT = False

name = "q8"
points = None

@test_case(points=3, hidden=False)
def test_judge_predicted(env):
    from labkit import judge
    judge(env, 'predicted')

@test_case(points=2, hidden=False)
def test_judge_predicted_tier_1(env):
    from labkit import judge
    judge(env, 'predicted', min_points=2)

