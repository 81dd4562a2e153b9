from otter.test_files import test_case

OK_FORMAT = False

name = "q7"
points = None

@test_case(points=0, hidden=False)
def test_chosen_f_test_meaning(env):
    from labkit import chosen
    chosen(env, 'f_test_meaning')

