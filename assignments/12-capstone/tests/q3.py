from otter.test_files import test_case

OK_FORMAT = False

name = "q3"
points = None

@test_case(points=2, hidden=False)
def test_judge_slope_test(env):
    from labkit import judge
    judge(env, 'slope_test')

@test_case(points=1, hidden=False)
def test_judge_p_with_sex(env):
    from labkit import judge
    judge(env, 'p_with_sex')

