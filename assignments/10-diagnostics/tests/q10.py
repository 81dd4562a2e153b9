from otter.test_files import test_case

OK_FORMAT = False

name = "q10"
points = None

@test_case(points=1, hidden=False)
def test_judge_log_income_francs(env):
    from labkit import judge
    judge(env, 'log_income_francs')

@test_case(points=1, hidden=False)
def test_judge_log_food_percent(env):
    from labkit import judge
    judge(env, 'log_food_percent')

@test_case(points=1, hidden=False)
def test_judge_log_both_percent(env):
    from labkit import judge
    judge(env, 'log_both_percent')

