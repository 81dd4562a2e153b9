"""The reference statistic of the partial-effects lesson, and a solution with scikit-learn and loops."""

REFERENCE_STATISTICS = {"r2_gain_points": ("0.3", "100 * (r2_six - r2_five)")}

SECOND_SOLUTION = [
    """
from sklearn.linear_model import LinearRegression

def regress(table, response, *predictors):
    return LinearRegression().fit(table[list(predictors)], table[[response]])

marginal_slope = regress(media, "Sales", "Newspaper").coef_
partial_slope = regress(media, "Sales", "Radio", "Newspaper").coef_[0, 1]
""",
    'partial_slope_case = "B"',
    """
newspaper_left = media[["Newspaper"]] - regress(media, "Newspaper", "Radio").predict(media[["Radio"]])
sales_left = list(media["Sales"] - regress(media, "Sales", "Radio").predict(media[["Radio"]])[:, 0])
precision = np.linalg.inv(media.cov())
partial_correlation = -precision[0, 2] / np.sqrt(precision[0, 0] * precision[2, 2])
""",
    """
def two_step_slope(table):
    corrected = table[["Sales"]] - regress(table, "Sales", "Radio").predict(table[["Radio"]])
    return regress(table.assign(Sales=corrected), "Sales", "Newspaper").coef_[0]
""",
    """
adjusted_five_six = {"six": 1 - 0.147 * 30 / 24, "five": 0.82}
sixth_share = 1 - 0.147 / 0.15
break_even_r2 = 0.85 + 0.15 / 25
""",
    'sixth_verdict = "d"',
    """
omitted_bias = world.beta2 * world.delta1
short_gamma1 = omitted_bias + world.beta1
short_gamma0 = media["Sales"].mean() - short_gamma1 * media["Newspaper"].mean()
""",
    """
short_estimates = []
for v, epsilon in zip(v_draws, epsilon_draws):
    x2 = world.delta0 + world.delta1 * study_x1 + v
    y = world.beta0 + world.beta1 * study_x1 + world.beta2 * x2 + epsilon
    short_estimates.append(np.cov(study_x1, y)[0, 1] / np.var(study_x1, ddof=1))
simulated_bias = np.mean(np.array(short_estimates) - world.beta1)
""",
    'more_markets_outcome = "a"',
]

SHORTCUTS = ["partial-for-two-step"]
