from otter.test_files import test_case

OK_FORMAT = False

name = "q3"
points = None

@test_case(points=0, hidden=False)
def test_chosen_widths_with_more_rows(env):
    from labkit import chosen
    chosen(env, 'widths_with_more_rows')

