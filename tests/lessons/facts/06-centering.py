"""The reference statistics of the centering lesson, and a solution by other routes."""

REFERENCE_STATISTICS = {
    "tv_mean": ("143.7750", "budget_means['TV']"),
    "radio_mean": ("24.6864", "budget_means['Radio']"),
    "raw_coef_tv": ("0.018326", "raw_fit.params['TV']"),
    "raw_coef_radio": ("0.022921", "raw_fit.params['Radio']"),
    "raw_coef_interaction": ("0.001121", "raw_fit.params['TV:Radio']"),
    "raw_t_tv": ("9.2754", "raw_fit.tvalues['TV']"),
    "raw_t_radio": ("2.1005", "raw_fit.tvalues['Radio']"),
    "raw_t_interaction": ("16.7155", "raw_fit.tvalues['TV:Radio']"),
    "centered_intercept": ("14.062044", "centered_coefs['Intercept']"),
    "centered_coef_tv": ("0.046008", "centered_coefs['TV']"),
    "centered_coef_radio": ("0.184143", "centered_coefs['Radio']"),
    "centered_coef_interaction": ("0.001121", "centered_coefs['TV:Radio']"),
    "centered_t_tv": ("47.1352", "centered_t['TV']"),
    "centered_t_radio": ("31.9886", "centered_t['Radio']"),
    "centered_t_interaction": ("16.7155", "centered_t['TV:Radio']"),
    "centered_r2": ("0.96515497", "centered_fit.rsquared"),
    "centered_rss": ("134.444997", "centered_fit.ssr"),
    "raw_condition_number": ("1.843e+04", "condition_numbers['raw']"),
    "centered_condition_number": ("1262", "condition_numbers['centered']"),
    "tv_slope_at_mean_radio": ("0.046008", "shifted_main_effects.loc['TV', 'means']"),
    "partial_f": ("279.4085", "interaction_f"),
    "partial_f_p_value": ("8.8e-35", "interaction_p"),
}

SECOND_SOLUTION = [
    """
from sklearn.preprocessing import StandardScaler

scaler = StandardScaler(with_std=False)
u, v = scaler.fit_transform(markets[["TV", "Radio"]]).T
budget_means = {"Radio": scaler.mean_[1], "TV": scaler.mean_[0]}
X, y = np.c_[np.ones(140), u, v, u * v], markets[["Sales"]].to_numpy()
centered_coefs, rss, *_ = np.linalg.lstsq(X, y)
errors = np.sqrt(rss / 136 * np.diag(np.linalg.inv(X.T @ X)))
centered_t = pd.Series(centered_coefs.ravel() / errors, ["const", "TVc", "Radioc", "TVc:Radioc"])
""",
    """
def surface(b, tv, radio):
    return np.dot(b, [1, tv, radio, tv * radio])

def main_effects(b, tv_origin, radio_origin):
    steps = [surface(b, tv_origin + 1, radio_origin), surface(b, tv_origin, radio_origin + 1)]
    return np.array(steps).reshape(2, 1) - surface(b, tv_origin, radio_origin)
""",
    """
def shifted_intercept(b, tv_origin, radio_origin):
    return np.array([[1, tv_origin, radio_origin, tv_origin * radio_origin]]) @ b
""",
    'unchanged_by_centering = "B"',
    """
radio_slope_errors = [
    smf.ols("Sales ~ TV * Radio", markets.assign(TV=markets.TV - origin)).fit().bse["Radio"]
    for origin in (0, markets.TV.mean(), markets.TV.max())
]
""",
    """
comparison = sm.stats.anova_lm(additive_fit, raw_fit)
interaction_f, interaction_p = comparison["F"].tail(1), comparison["Pr(>F)"].iloc[1]
""",
    """
def design_condition(tv, radio):
    singular_values = np.linalg.svd(np.c_[tv * radio, radio, tv, tv * 0 + 1], compute_uv=False)
    return singular_values[0] / singular_values[-1]

def product_vif(tv, radio):
    return np.linalg.inv(np.corrcoef([tv * radio, tv, radio]))[0, 0]
""",
    'condition_reading = "c"',
]

SHORTCUTS = ["always-centered", "mean-of-sales"]
