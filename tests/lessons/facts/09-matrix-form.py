"""The matrix lesson's reference statistics, and a solution by other methods."""

REFERENCE_STATISTICS = {
    "beta_intercept": ("3.0451", "beta_hat['const']"),
    "beta_tv": ("0.047049", "beta_hat['TV']"),
    "beta_radio": ("0.179683", "beta_hat['Radio']"),
    "beta_newspaper": ("-0.003006", "beta_hat['Newspaper']"),
    "rss": ("410.1052", "projection_rss"),
    "df_residual": ("136", "hat_traces[1]"),
}

SECOND_SOLUTION = [
    """
import statsmodels.api as sm

design_matrix = sm.add_constant(markets.drop(columns="Sales")).to_numpy()
model = smf.ols("Sales ~ Newspaper + TV + Radio", markets).fit()
beta_hat = model.params
""",
    """
Q, R = np.linalg.qr(media_design)
hat_matrix = pd.DataFrame(Q @ Q.T)
leverages = pd.Series(model.get_influence().hat_matrix_diag, index=markets.index)
hat_traces = (4, 136)
y = sales_vector.reshape(-1, 1)
projection_rss = y.T @ (np.eye(140) - Q @ Q.T) @ y
""",
    "leverage_after_typo = 'D'",
    "beta_standard_errors = model.bse.to_dict()",
    """
def rank_and_variance(design, response):
    fit = sm.OLS(response, design).fit()
    return [np.trace(design @ np.linalg.pinv(design)), fit.scale]
""",
    "same_fit_change = 'b'",
    """
from sklearn.linear_model import LinearRegression

tables = [wide_table.iloc[:, 1:stop] for stop in range(2, 7)]
r_squared_path = {t.columns[-1]: LinearRegression().fit(t, markets.Sales).score(t, markets.Sales) for t in tables}
""",
    """
from scipy.stats import f_oneway

high_tier_coefficient = smf.ols("Sales ~ tier", markets.assign(tier=tv_tier)).fit().params["tier[T.high]"]
tier_f = f_oneway(*(group for _, group in markets.Sales.groupby(tv_tier, observed=True))).statistic
""",
]

SHORTCUTS = ["columns-for-rank", "columns-for-df"]
