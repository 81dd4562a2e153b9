"""The reference statistics of the lesson on splits, and a solution by the normal equations."""

REFERENCE_STATISTICS = {
    "ordered_intercept": ("6.881435", "ordered_coefs['Intercept']"),
    "ordered_coef_tv": ("0.018326", "ordered_coefs['TV']"),
    "ordered_coef_radio": ("0.022921", "ordered_coefs['Radio']"),
    "ordered_coef_interaction": ("0.001121", "ordered_coefs['TV:Radio']"),
    "diff_intercept": ("-0.506570", "coef_gaps['Intercept']"),
    "diff_tv": ("0.002284", "coef_gaps['TV']"),
    "diff_radio": ("0.024434", "coef_gaps['Radio']"),
    "diff_interaction": ("-0.000115", "coef_gaps['TV:Radio']"),
    "se_intercept": ("0.314065", "ordered_errors['Intercept']"),
    "se_tv": ("0.001976", "ordered_errors['TV']"),
    "se_radio": ("0.010912", "ordered_errors['Radio']"),
    "se_interaction": ("0.000067", "ordered_errors['TV:Radio']"),
    "diff_in_se_intercept": ("-1.613", "gaps_in_se['Intercept']"),
    "diff_in_se_tv": ("1.156", "gaps_in_se['TV']"),
    "diff_in_se_radio": ("2.239", "gaps_in_se['Radio']"),
    "diff_in_se_interaction": ("-1.707", "gaps_in_se['TV:Radio']"),
    "ordered_train_r2": ("0.9652", "ordered_r2['train']"),
    "ordered_test_r2": ("0.9739", "ordered_r2['test']"),
    "ordered_train_rmse": ("0.9800", "ordered_rmse['train']"),
    "ordered_test_rmse": ("0.8213", "ordered_rmse['test']"),
    "min_overlap": ("80", "fewest_shared"),
}

SECOND_SOLUTION = [
    """
train, test = train_test_split(ads, test_size=0.3, shuffle=False)
X = np.column_stack([np.ones(140), train.TV, train.Radio, train.TV * train.Radio])
y = train[["Sales"]].to_numpy()
ordered_coefs = np.linalg.solve(X.T @ X, X.T @ y)
""",
    """
variance = np.sum((y - X @ ordered_coefs) ** 2) / 136
errors = np.sqrt(variance * np.diag(np.linalg.inv(X.T @ X)))
ordered_errors = pd.Series(errors, ["const", "TV", "Radio", "Radio*TV"])[::-1]
""",
    'why_libraries_agree = "B"',
    """
coef_gaps = list(random_coefs.values - ordered_coefs.ravel())
gaps_in_se = np.array(coef_gaps) / errors
""",
    """
shared_markets = (random_rows.index <= 140).sum()
fewest_shared = 140 - 60
""",
    """
def se_of_gap(weights_a, weights_b, sigma):
    covariance = sigma**2 * np.array([weights_a, weights_b]) @ np.array([weights_a, weights_b]).T
    return (covariance.trace() - 2 * covariance[0, 1]) ** 0.5
""",
    'gap_verdict = "d"',
    """
import statsmodels.formula.api as smf
from sklearn.metrics import r2_score, root_mean_squared_error

fit = smf.ols("Sales ~ Radio * TV", first_rows).fit()
ordered_rmse = [np.sqrt(fit.ssr / fit.nobs), root_mean_squared_error(last_rows.Sales, fit.predict(last_rows))]
ordered_r2 = {"test": r2_score(last_rows.Sales, fit.predict(last_rows)), "train": fit.rsquared}
""",
    'lower_test_error = "a"',
]

SHORTCUTS = ["variances-added"]
