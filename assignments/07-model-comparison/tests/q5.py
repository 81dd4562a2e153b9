from otter.test_files import test_case

OK_FORMAT = False

name = "q5"
points = None

@test_case(points=1, hidden=False)
def test_judge_normality_statistics(env):
    from labkit import judge
    judge(env, 'normality_statistics')

@test_case(points=1, hidden=False)
def test_judge_neighbour_dw(env):
    from labkit import judge
    judge(env, 'neighbour_dw')

@test_case(points=1, hidden=False)
def test_judge_design_condition(env):
    from labkit import judge
    judge(env, 'design_condition')

