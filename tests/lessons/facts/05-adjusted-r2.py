"""Reference statistics and a second solution for the lesson on adjusted R²."""

REFERENCE_STATISTICS = {
    "rss_full": ("410.1052", "with_newspaper.ssr"),
    "s2_full": ("3.015479", "error_variances['with']"),
    "r2_full": ("0.893710", "with_newspaper.rsquared"),
    "adj_r2_full": ("0.891366", "adjusted_by_formula['with']"),
    "aic_full": ("555.7708", "criteria_with_newspaper['AIC']"),
    "bic_full": ("567.5373", "criteria_with_newspaper['BIC']"),
    "rss_reduced": ("410.6588", "without_newspaper.ssr"),
    "s2_reduced": ("2.997509", "error_variances['without']"),
    "r2_reduced": ("0.893567", "without_newspaper.rsquared"),
    "adj_r2_reduced": ("0.892013", "adjusted_by_formula['without']"),
    "aic_reduced": ("553.9596", "information_criteria(without_newspaper)['AIC']"),
    "bic_reduced": ("562.7845", "information_criteria(without_newspaper)['BIC']"),
    "sales_variance": ("27.758053", "markets['Sales'].var()"),
    "adj_r2_without_tv": ("0.285777", "adjusted_after_dropping['TV']"),
    "adj_r2_without_radio": ("0.671950", "adjusted_after_dropping['Radio']"),
    "abs_t_tv": ("27.6535", "absolute_t['TV']"),
    "abs_t_radio": ("16.6646", "absolute_t['Radio']"),
    "abs_t_newspaper": ("0.4285", "absolute_t['Newspaper']"),
    "aic_drop": ("1.81", "criteria_savings['AIC']"),
    "bic_drop": ("4.75", "criteria_savings['BIC']"),
    "rss_increase_percent": ("0.135", "rss_growth_percent"),
    "t_critical": ("1.98", "t_cutoffs['t test']"),
}

SECOND_SOLUTION = [
    """
def least_squares(names):
    X = np.column_stack([np.ones(140), markets[names]])
    coefficients, rss, *_ = np.linalg.lstsq(X, markets[["Sales"]].to_numpy())
    return X, coefficients.ravel(), rss
large, small = least_squares(["TV", "Radio", "Newspaper"])[2], least_squares(["TV", "Radio"])[2]
error_variances = np.array([large / 136, small / 137])
rss_growth_percent = (small - large) / large * 100
""",
    """
def adjust(r2, n, k):
    return (r2 * (n - 1) - k) / (n - 1 - k)
""",
    """
def variance_removed(result):
    y = pd.Series(result.model.endog)
    rows, columns = result.model.exog.shape
    return float(y.var() - sum(result.resid**2) / (rows - columns)) / y.var()
""",
    'units_verdict = "C"',
    """
from sklearn.linear_model import LinearRegression
X, coefficients, rss = least_squares(["TV", "Radio", "Newspaper"])
absolute_t = list(abs(coefficients / np.sqrt(rss / 136 * np.diag(np.linalg.inv(X.T @ X))))[1:])
adjusted_after_dropping = {}
for name in ["Newspaper", "TV", "Radio"]:
    X = markets.drop(columns=["Sales", name])
    r2 = LinearRegression().fit(X, markets.Sales).score(X, markets.Sales)
    adjusted_after_dropping[name.lower()] = adjust(r2, 140, 2)
""",
    """
criteria_with_newspaper = {"bic": with_newspaper.bic, "aic": with_newspaper.aic}
criteria_savings = 140 * np.log(large / small) + np.array([2, np.log(140)])
""",
    """
from scipy.optimize import brentq
t_cutoffs = [brentq(lambda t: 140 * np.log1p(t * t / 136) - price, 0, 10) for price in (2, np.log(140))]
t_cutoffs.append(stats.f.isf(0.05, 1, 136) ** 0.5)
""",
    "noise_kept_share = sum(1 for t in noise_t if t * t > 1) / len(noise_t)",
    'agreement_reading = "a"',
]

SHORTCUTS = ["reported-adjusted"]
