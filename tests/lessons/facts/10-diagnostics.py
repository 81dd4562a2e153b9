"""The diagnostics lesson's reference statistics as a second library gives them, and a solution by other methods."""

# Computed from data/engel.csv in R 4.6.1, with lm, hatvalues, rstandard, rstudent, cooks.distance, predict and confint.
# R counts rows from 1, so the richest household is its 138.
REFERENCE_STATISTICS = {
    "intercept": ("147.47539", "line_fit.params['Intercept']"),
    "slope": ("0.48518", "line_fit.params['income']"),
    "slope_se": ("0.01437", "line_fit.bse['income']"),
    "r_squared": ("0.8304", "line_fit.rsquared"),
    "leverage": ("0.254758", "leverages[137]"),
    "standardized": ("-7.367024", "standardized[137]"),
    "studentized": ("-8.393461", "studentized[137]"),
    "cook": ("9.276492", "cooks[137]"),
    "cook_second": ("0.666724", "cooks[58]"),
    "slope_without": ("0.546540", "slope_without"),
    "slope_shift": ("4.271193", "slope_shift"),
    "cook_by_refit": ("9.276492", "group_distances['1']"),
    "cook_opposed_pair": ("4.804717", "group_distances['1+2']"),
    "cook_allied_pair": ("17.39052", "group_distances['1+3']"),
    "spread_line": ("2.366571", "spread_ratios['line']"),
    "spread_log_income": ("2.100128", "spread_ratios['log income']"),
    "spread_log_food": ("1.181761", "spread_ratios['log food']"),
    "spread_log_both": ("1.139752", "spread_ratios['log both']"),
    "cook_log_income": ("0.758292", "largest_cooks['log income']"),
    "cook_log_food": ("11.65479", "largest_cooks['log food']"),
    "cook_log_both": ("0.216690", "largest_cooks['log both']"),
    "log_income_francs": ("231.5289", "log_income_francs"),
    "log_food_percent": ("39.20133", "log_food_percent"),
    "log_both_percent": ("41.48682", "log_both_percent"),
    "elasticity": ("0.8559", "candidates['log both'].params.iloc[1]"),
    "elasticity_upper": ("0.8959", "candidates['log both'].conf_int().iloc[1, 1]"),
    # From SciPy's `linregress`: HC3 by 235 leave-one-out fits, and Breusch-Pagan as n R² of the squared residuals.
    "slope_hc3_se": ("0.06639", "line_fit.HC3_se['income']"),
    "slope_shift_hc3": ("0.92", "robust_shift"),
    "breusch_pagan_p": ("0.0002", "spread_p"),
    "elasticity_hc3_upper": ("0.9082", "high"),
}

SECOND_SOLUTION = [
    """
Q, _ = np.linalg.qr(line_fit.model.exog)
leverages = (Q**2).sum(axis=1)
""",
    """
influence = line_fit.get_influence()
standardized = influence.resid_studentized_internal
x, y = households.income.to_numpy(), households.foodexp.to_numpy()
deleted_rss = [np.polyfit(np.delete(x, i), np.delete(y, i), 1, full=True)[1][0] for i in range(235)]
studentized = line_fit.resid / np.sqrt(np.array(deleted_rss) / 232 * (1 - influence.hat_matrix_diag))
""",
    "cooks = pd.Series(influence.cooks_distance[0])",
    "newcomer_effect = 'A'",
    """
slope_without = stats.linregress(x[x < x.max()], y[x < x.max()]).slope
everyone = stats.linregress(x, y)
slope_shift = (slope_without - everyone.slope) / everyone.stderr
""",
    """
def group_distance(rows):
    change = np.polyfit(np.delete(x, rows), np.delete(y, rows), 1)[::-1] - line_fit.params.to_numpy()
    return change @ np.linalg.solve(line_fit.cov_params(), change) / 2
""",
    """
spreads = pd.DataFrame({name: model.resid for name, model in candidates.items()}).groupby(richer).std()
spread_ratios = spreads.iloc[1] / spreads.iloc[0]
largest_cooks = {name: max(model.get_influence().cooks_distance[0]) for name, model in candidates.items()}
""",
    """
import statsmodels.api as sm

fig, axes = plt.subplots(2, 2)
for row, name in enumerate(["line", "log both"]):
    axes[row, 0].plot(candidates[name].fittedvalues, candidates[name].resid, ".")
    sm.qqplot(candidates[name].resid, line="q", ax=axes[row, 1])
""",
    "best_scales, comparable_r2 = 'd', 'b'",
    """
def gap(name):
    low, high = candidates[name].predict(pd.DataFrame({"income": [1000, 1500]}))
    return high - low

log_income_francs = gap("log income")
log_food_percent = 100 * np.expm1(gap("log food"))
log_both_percent = 100 * np.expm1(gap("log both"))
""",
]

SHORTCUTS = ["distances-added"]
