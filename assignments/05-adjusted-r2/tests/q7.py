from otter.test_files import test_case

OK_FORMAT = False

name = "q7"
points = None

@test_case(points=2, hidden=False)
def test_judge_t_cutoffs(env):
    from labkit import judge
    judge(env, 't_cutoffs')

