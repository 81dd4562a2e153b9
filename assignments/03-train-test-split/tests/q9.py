from otter.test_files import test_case

OK_FORMAT = False

name = "q9"
points = None

@test_case(points=0, hidden=False)
def test_chosen_lower_test_error(env):
    from labkit import chosen
    chosen(env, 'lower_test_error')

