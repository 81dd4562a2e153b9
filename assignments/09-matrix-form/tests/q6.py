from otter.test_files import test_case

OK_FORMAT = False

name = "q6"
points = None

@test_case(points=0, hidden=False)
def test_chosen_same_fit_change(env):
    from labkit import chosen
    chosen(env, 'same_fit_change')

