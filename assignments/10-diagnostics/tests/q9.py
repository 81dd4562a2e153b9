from otter.test_files import test_case

OK_FORMAT = False

name = "q9"
points = None

@test_case(points=0, hidden=False)
def test_chosen_best_scales(env):
    from labkit import chosen
    chosen(env, 'best_scales')

@test_case(points=0, hidden=False)
def test_chosen_comparable_r2(env):
    from labkit import chosen
    chosen(env, 'comparable_r2')

