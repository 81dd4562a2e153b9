from otter.test_files import test_case

OK_FORMAT = False

name = "q7"
points = None

@test_case(points=3, hidden=False)
def test_judge_imagined_leverages(env):
    from labkit import judge
    judge(env, 'imagined_leverages')

