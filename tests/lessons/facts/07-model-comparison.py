"""Reference statistics and a second solution for the lesson on comparing models."""

REFERENCE_STATISTICS = {
    "r2_full": ("0.893710", "fit_block['R2']"),
    "adj_r2_full": ("0.891366", "fit_block['adjusted R2']"),
    "f_full": ("381.2", "fit_block['F']"),
    "aic_full": ("555.7708", "likelihood_block['AIC']"),
    "bic_full": ("567.5373", "likelihood_block['BIC']"),
    "condition_number_full": ("457.", "comparison_table.loc['three_media', 'condition number']"),
    "jarque_bera_full": ("131.355", "stats.jarque_bera(three_media.resid).statistic"),
    "kurtosis_full": ("6.741", "standardized_moment(three_media.resid, 4)"),
    "r2_reduced": ("0.893567", "comparison_table.loc['two_media', 'R2']"),
    "adj_r2_reduced": ("0.892013", "comparison_table.loc['two_media', 'adjusted R2']"),
    "f_reduced": ("575.1", "comparison_table.loc['two_media', 'F']"),
    "aic_reduced": ("553.9596", "comparison_table.loc['two_media', 'AIC']"),
    "bic_reduced": ("562.7845", "comparison_table.loc['two_media', 'BIC']"),
    "condition_number_reduced": ("424.", "comparison_table.loc['two_media', 'condition number']"),
    "jarque_bera_reduced": ("122.228", "stats.jarque_bera(two_media.resid).statistic"),
    "kurtosis_reduced": ("6.564", "standardized_moment(two_media.resid, 4)"),
    "r2_interaction": ("0.96515497", "comparison_table.loc['interaction', 'R2']"),
    "adj_r2_interaction": ("0.964", "comparison_table.loc['interaction', 'adjusted R2']"),
    "f_interaction": ("1256.", "comparison_table.loc['interaction', 'F']"),
    "aic_interaction": ("399.6", "comparison_table.loc['interaction', 'AIC']"),
    "bic_interaction": ("411.4", "comparison_table.loc['interaction', 'BIC']"),
    "condition_number_interaction": ("1.843e+04", "design_condition"),
    "jarque_bera_interaction": ("767.071", "normality_statistics['Jarque-Bera']"),
    "kurtosis_interaction": ("13.534", "standardized_moment(interaction.resid, 4)"),
    "skew_interaction": ("-2.266", "error_shapes['skewness (residuals)']"),
    "durbin_watson_interaction": ("2.227", "neighbour_dw"),
    "omnibus_interaction": ("93.789", "normality_statistics['Omnibus']"),
    "log_likelihood_interaction": ("-195.82", "interaction.llf"),
    "p_newspaper": ("0.6690", "newspaper_row['p']"),
    "p_radio_interaction": ("0.038", "interaction.pvalues['Radio']"),
    "radio_ci_lower_full": ("0.158", "radio_interval['lower']"),
    "radio_ci_upper_full": ("0.201", "radio_interval['upper']"),
}

SECOND_SOLUTION = [
    """
fit_block = {"F": three_media.fvalue, "r2": three_media.rsquared, "adjusted_r2": three_media.rsquared_adj}
likelihood_block = [three_media.llf, three_media.aic, three_media.bic]
""",
    """
newspaper_row = np.array([three_media.bse, three_media.tvalues, three_media.pvalues])[:, [3]]
radio_interval = three_media.conf_int().loc["Radio"]
""",
    'two_tests_reading = "D"',
    """
def standardized_moment(values, power):
    return stats.moment(values, power) / stats.moment(values, 2) ** (power / 2)
""",
    """
from statsmodels.stats.stattools import durbin_watson, jarque_bera, omni_normtest
e, X = interaction.resid, interaction.model.exog
normality_statistics = {"omnibus": omni_normtest(e)[0], "jarque-bera": jarque_bera(e)[0]}
neighbour_dw = durbin_watson(e)
design_condition = np.linalg.cond(X.T @ X) ** 0.5
""",
    """
from sklearn.linear_model import LinearRegression
table = all_markets.assign(both=all_markets.TV * all_markets.Radio)
comparison_table, held_out_rmse = {}, {}
for name, extra in [("interaction", ["both"]), ("two_media", []), ("three_media", ["Newspaper"])]:
    X, y = table[["TV", "Radio", *extra]].to_numpy(), table.Sales.to_numpy()
    model, k = LinearRegression().fit(X[:140], y[:140]), X.shape[1]
    r2 = model.score(X[:140], y[:140])
    misfit = 140 * np.log(2 * np.pi * np.e * (1 - r2) * y[:140].var())
    comparison_table[name] = {
        "AIC": misfit + 2 * (k + 1),
        "BIC": misfit + np.log(140) * (k + 1),
        "R2": r2,
        "adjusted R2": 1 - (1 - r2) * 139 / (139 - k),
        "F": r2 / k / (1 - r2) * (139 - k),
        "condition number": np.linalg.cond(np.c_[X[:140], np.ones(140)]),
    }
    held_out_rmse[name] = np.linalg.norm(y[140:] - model.predict(X[140:])) / 60**0.5
comparison_table = pd.DataFrame(comparison_table)
""",
    'rescaling_effect = "b"',
    """
X, y = np.c_[table[["both", "Radio", "TV"]][:140], np.ones(140)], y[:140]
solver = np.linalg.pinv(X)
left_out_errors = (y - X @ solver @ y) / (1 - np.diag(X @ solver))
hc3_errors = pd.Series(np.linalg.norm(solver * left_out_errors, axis=1), ["Radio:TV", "Radio", "TV", "const"])
hc3_radio_p = stats.chi2.sf(((solver @ y)[1] / hc3_errors["Radio"]) ** 2, 1)
""",
    'robust_reading = "a"',
]

SHORTCUTS = ["mean-assumed-zero"]
