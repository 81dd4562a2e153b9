from otter.test_files import test_case

OK_FORMAT = False

name = "q7"
points = None

@test_case(points=0, hidden=False)
def test_chosen_r2_identity_condition(env):
    from labkit import chosen
    chosen(env, 'r2_identity_condition')

