from otter.test_files import test_case

OK_FORMAT = False

name = "q8"
points = None

@test_case(points=2, hidden=False)
def test_judge_noise_kept_share(env):
    from labkit import judge
    judge(env, 'noise_kept_share')

