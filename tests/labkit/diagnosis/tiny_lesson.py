"""The tiny course's lesson, and the lines of its solution that the tests replace."""

from tests.support import TINY_COURSE

LESSON = TINY_COURSE.get_lesson("line")
FIT = 'fit = smf.ols("crop ~ water", plots).fit()'
RESIDUAL_DF = "residual_df = len(plots) - 2"
NOISE = "noise = fit.ssr / residual_df"
WRONG_RESIDUAL_DF = "residual_df = len(plots) + 2"


def get_answer(result, name):
    """Return the `AnswerResult` of the answer `name` in the `AutogradeResult` `result`."""
    return next(answer for answer in result.answers if answer.name == name)
