from otter.test_files import test_case

OK_FORMAT = False

name = "q2"
points = None

@test_case(points=0, hidden=False)
def test_chosen_partial_slope_case(env):
    from labkit import chosen
    chosen(env, 'partial_slope_case')

