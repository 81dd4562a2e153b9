"""The reference statistics of the omitted-variable lesson, and a solution with NumPy alone."""

REFERENCE_STATISTICS = {
    "corr_newspaper_sales": ("0.1784", 'newspaper_correlations["Sales"]'),
    "corr_newspaper_sales_all_rows": ("0.23", 'all_markets["Newspaper"].corr(all_markets["Sales"])'),
    "corr_newspaper_radio": ("0.3661", 'newspaper_correlations["Radio"]'),
    "corr_newspaper_tv": ("0.0099", 'newspaper_correlations["TV"]'),
    "gamma_newspaper": ("0.041658", "gamma_newspaper"),
    "simple_p_value": ("0.0349", "gamma_p_value"),
    "simple_r2": ("0.0318", "newspaper_only.rsquared"),
    "beta_tv": ("0.047049", 'three_media_slopes["TV"]'),
    "beta_radio": ("0.179683", 'three_media_slopes["Radio"]'),
    "beta_newspaper": ("-0.003006", 'three_media_slopes["Newspaper"]'),
    "se_newspaper": ("0.007", 'three_media.bse["Newspaper"]'),
    "t_newspaper": ("-0.428477", "newspaper_t"),
    "p_newspaper": ("0.6690", "drop_newspaper_p"),
    "delta_tv": ("0.038078", 'auxiliary_slopes["TV"]'),
    "delta_radio": ("0.238598", 'auxiliary_slopes["Radio"]'),
    "via_tv": ("0.001792", 'gamma_parts["TV"]'),
    "via_radio": ("0.042872", 'gamma_parts["Radio"]'),
    "rss_reduced": ("410.6588", "rss_without_newspaper"),
    "rss_full": ("410.1052", "rss_with_newspaper"),
    "df_residual": ("136", "three_media_df"),
    "partial_f": ("0.183592", 'f_for_dropping["Newspaper"]'),
}

SECOND_SOLUTION = [
    """
news, sales = train["Newspaper"].to_numpy(), train["Sales"].to_numpy()
newspaper_correlations = {name: np.corrcoef(news, train[name])[0, 1] for name in ("Sales", "Radio", "TV")}
r = newspaper_correlations["Sales"]
gamma_newspaper = r * sales.std() / news.std()
gamma_p_value = 2 * stats.t.sf(abs(r) * np.sqrt(138 / (1 - r**2)), 138)
""",
    """
X = np.column_stack([np.ones(140), train[["TV", "Radio", "Newspaper"]]])
b, (rss,), *_ = np.linalg.lstsq(X, sales)
three_media_slopes = b[1:].reshape(-1, 1)
covariance = rss / 136 * np.linalg.inv(X.T @ X)
newspaper_t = b[3] / np.sqrt(covariance[3, 3])
""",
    'minus_sign_reading = "C"',
    'auxiliary_slopes = {name.lower(): np.polyfit(news, train[name], 1)[0] for name in ("Radio", "TV")}',
    'gamma_parts = [b[3], b[1] * auxiliary_slopes["tv"], b[2] * auxiliary_slopes["radio"]]',
    'small_tv_part = "a"',
    """
rss_with_newspaper = rss
rss_without_newspaper = np.linalg.lstsq(X[:, :3], sales)[1]
three_media_df = X.shape[0] - np.linalg.matrix_rank(X)
""",
    """
def partial_f(retained):
    dropped = [index for index, name in enumerate(["TV", "Radio", "Newspaper"], 1) if name not in retained]
    return b[dropped] @ np.linalg.solve(covariance[np.ix_(dropped, dropped)], b[dropped]) / len(dropped)

drop_newspaper_p = 2 * stats.t.cdf(-abs(newspaper_t), 136)
""",
    'two_tests_verdict = "d"',
]

SHORTCUTS = ["t-squared"]
