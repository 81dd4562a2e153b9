from otter.test_files import test_case

OK_FORMAT = False

name = "q3"
points = None

@test_case(points=1, hidden=False)
def test_judge_newspaper_left(env):
    from labkit import judge
    judge(env, 'newspaper_left')

@test_case(points=1, hidden=False)
def test_judge_sales_left(env):
    from labkit import judge
    judge(env, 'sales_left')

@test_case(points=1, hidden=False)
def test_judge_partial_correlation(env):
    from labkit import judge
    judge(env, 'partial_correlation')

