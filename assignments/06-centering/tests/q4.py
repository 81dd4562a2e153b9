from otter.test_files import test_case

OK_FORMAT = False

name = "q4"
points = None

@test_case(points=0, hidden=False)
def test_chosen_unchanged_by_centering(env):
    from labkit import chosen
    chosen(env, 'unchanged_by_centering')

