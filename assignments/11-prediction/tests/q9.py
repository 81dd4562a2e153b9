from otter.test_files import test_case

OK_FORMAT = False

name = "q9"
points = None

@test_case(points=0, hidden=False)
def test_chosen_more_resamples(env):
    from labkit import chosen
    chosen(env, 'more_resamples')

@test_case(points=0, hidden=False)
def test_chosen_other_firms(env):
    from labkit import chosen
    chosen(env, 'other_firms')

