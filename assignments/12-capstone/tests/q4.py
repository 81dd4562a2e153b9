from otter.test_files import test_case

OK_FORMAT = False

name = "q4"
points = None

@test_case(points=0, hidden=False)
def test_chosen_test_reading(env):
    from labkit import chosen
    chosen(env, 'test_reading')

