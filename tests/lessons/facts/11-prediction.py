"""The prediction lesson's reference statistics, and a solution by other methods.

No text prints a fit to these rows. The figures are those of R 4.6.1 on data/grunfeld.csv, from `lm`,
`predict.lm` and `hatvalues`. The bootstrap's come from 100,000 samples there, to the digits that 2,000 settle.
"""

REFERENCE_STATISTICS = {
    "intercept": ("12.9847", "train_fit.params['Intercept']"),
    "slope": ("0.0912", "train_fit.params['value']"),
    "classical_se": ("0.01034", "train_fit.bse['value']"),
    "fitted": ("67.6767", "centre"),
    "mean_se": ("3.941115", "mean_se"),
    "mean_lower": ("59.830515", "mean_interval[0]"),
    "mean_upper": ("75.522830", "mean_interval[1]"),
    "firm_lower": ("18.614121", "firm_interval[0]"),
    "firm_upper": ("116.739224", "firm_interval[1]"),
    "library_mean_lower": ("59.830515", "band_limits['mean_ci_lower'].iloc[3]"),
    "library_firm_upper": ("116.739224", "band_limits['obs_ci_upper'].iloc[3]"),
    "lower_80": ("35.824237", "interval_80[0]"),
    "upper_80": ("99.529108", "interval_80[1]"),
    "confidence_coverage": ("0.1500", "held_out_coverage['confidence']"),
    "prediction_coverage": ("0.9500", "held_out_coverage['prediction']"),
    "giant_coverage": ("0.2500", "giant_report['coverage']"),
    "giant_width": ("143.506894", "giant_report['width']"),
    "leverage_value": ("0.130874", "imagined_leverages['value']"),
    "leverage_capital": ("0.136559", "imagined_leverages['capital']"),
    "leverage_both": ("0.250620", "imagined_leverages['both']"),
    "largest_leverage": ("0.1550", "largest['both']"),
    "bootstrap_se": ("0.015", "bootstrap_slope['se']"),
    "bootstrap_lower": ("0.06", "bootstrap_slope['lower']"),
    "bootstrap_upper": ("0.12", "bootstrap_slope['upper']"),
}

SECOND_SOLUTION = [
    """
height = train_fit.t_test([1, 600])
mean_se = height.sd.item()
mean_interval = height.conf_int()[0]
""",
    """
firm_interval = stats.t.interval(0.95, 78, loc=height.effect.item(), scale=np.hypot(mean_se, train_fit.mse_resid**0.5))
""",
    "widths_with_more_rows = 'C'",
    """
def by_hand(table, level=0.95):
    rows = np.column_stack([np.ones(len(table)), table["value"]])
    variance = np.einsum("ij,jk,ik->i", rows, train_fit.cov_params(), rows)
    middle, t = rows @ train_fit.params.to_numpy(), stats.t.isf((1 - level) / 2, 78)
    near, far = t * variance**0.5, t * (variance + train_fit.mse_resid) ** 0.5
    return np.column_stack([middle - near, middle + near, middle - far, middle + far])


band_limits = by_hand(value_grid)
interval_80 = train_fit.get_prediction({"value": [600]}).conf_int(obs=True, alpha=0.2)[0]
""",
    """
a, b, c, d = by_hand(held_out).T
y = held_out.invest.to_numpy()
held_out_coverage = {"prediction": np.mean((c < y) & (y < d)), "confidence": np.mean((a < y) & (y < b))}
coverage_reading = "a"
""",
    """
half = np.diff(by_hand(giants)[:, 2:]).ravel() / 2
giant_report = [(abs(giants.invest - train_fit.predict(giants)) < half).mean(), 2 * half.mean()]
""",
    """
def new_leverage(design, new_row):
    return np.sum((new_row @ np.linalg.pinv(design)) ** 2)
""",
    """
estimates = []
for _ in range(2000):
    again = train.sample(frac=1, replace=True)
    estimates.append(np.polyfit(again["value"], again["invest"], 1)[0])
estimates = pd.Series(estimates)
bootstrap_slope = {"se": estimates.std(), "lower": estimates.quantile(0.025), "upper": estimates.quantile(0.975)}
""",
    """
more_resamples = "d"
other_firms = "b"
""",
]

SHORTCUTS = ["one-predictor-at-a-time", "first-predictor-only"]
