from otter.test_files import test_case

OK_FORMAT = False

name = "q5"
points = None

@test_case(points=1, hidden=False)
def test_judge_adjusted_five_six(env):
    from labkit import judge
    judge(env, 'adjusted_five_six')

@test_case(points=1, hidden=False)
def test_judge_sixth_share(env):
    from labkit import judge
    judge(env, 'sixth_share')

@test_case(points=1, hidden=False)
def test_judge_break_even_r2(env):
    from labkit import judge
    judge(env, 'break_even_r2')

