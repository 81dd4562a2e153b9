from otter.test_files import test_case

OK_FORMAT = False

name = "q6"
points = None

@test_case(points=2, hidden=False)
def test_judge_criteria_with_newspaper(env):
    from labkit import judge
    judge(env, 'criteria_with_newspaper')

@test_case(points=1, hidden=False)
def test_judge_criteria_savings(env):
    from labkit import judge
    judge(env, 'criteria_savings')

