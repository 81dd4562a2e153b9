from otter.test_files import test_case

OK_FORMAT = False

name = "q7"
points = None

@test_case(points=2, hidden=False)
def test_judge_condition_numbers(env):
    from labkit import judge
    judge(env, 'condition_numbers')

@test_case(points=2, hidden=False)
def test_judge_product_vifs(env):
    from labkit import judge
    judge(env, 'product_vifs')

