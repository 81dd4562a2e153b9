from otter.test_files import test_case

OK_FORMAT = False

name = "q5"
points = None

@test_case(points=2, hidden=False)
def test_judge_held_out_coverage(env):
    from labkit import judge
    judge(env, 'held_out_coverage')

@test_case(points=0, hidden=False)
def test_chosen_coverage_reading(env):
    from labkit import chosen
    chosen(env, 'coverage_reading')

