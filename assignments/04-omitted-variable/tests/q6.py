from otter.test_files import test_case

OK_FORMAT = False

name = "q6"
points = None

@test_case(points=0, hidden=False)
def test_chosen_small_tv_part(env):
    from labkit import chosen
    chosen(env, 'small_tv_part')

