"""The KOSPI lesson's reference statistics, and a solution by other methods."""

REFERENCE_STATISTICS = {
    "first_open": ("2874.50", "opens[0]"),
    "first_close": ("2944.45", "closes[0]"),
    "first_prediction": ("0.559", "first_fitted[0]"),
    "second_prediction": ("0.788", "first_fitted[1]"),
    "third_prediction": ("0.953", "first_fitted[2]"),
    "ss_regression": ("822.19", "standard_sums['SSReg']"),
    "ss_error": ("4.81", "standard_sums['SSE']"),
    "ss_total": ("827.0", "standard_sums['SST']"),
    "r_squared": ("0.9942", "r_squared_table.loc['our line', 'from SSReg']"),
    "ms_total": ("1.001", "anova_table.loc['SST', 'MS, standardized']"),
    "ms_regression": ("822.193", "anova_table.loc['SSReg', 'MS, standardized']"),
    "ms_error": ("0.006", "anova_table.loc['SSE', 'MS, standardized']"),
    "f_statistic": ("141094.943", "f_statistic"),
    "f_p_value": ("0.0", "kospi_line.f_pvalue"),
    "f_interval_lower": ("0.001", "stats.f.interval(0.95, *anova_df[:2])[0]"),
    "f_interval_upper": ("5.042", "stats.f.interval(0.95, *anova_df[:2])[1]"),
}

SECOND_SOLUTION = [
    """
line = stats.linregress(kospi.Open, kospi.Close)
row = kospi.iloc[marked_day]
a = line.slope * (row.Open - kospi.Open.mean())
b = kospi_line.resid[marked_day]
day_parts = [a, b]
day_cross_term = (a + b) ** 2 - a**2 - b**2
""",
    """
def sums_of_squares(observed, predicted):
    gaps = {"t": observed - np.mean(observed), "r": predicted - np.mean(observed), "e": predicted - observed}
    return pd.Series({name: gap @ gap for name, gap in gaps.items()})
""",
    "cross_term_reason = 'C'",
    """
from sklearn.metrics import r2_score

def three_r_squared(observed, predicted):
    share = np.mean((predicted - observed.mean()) ** 2) / observed.var()
    return [share, r2_score(observed, predicted), stats.pearsonr(observed, predicted).statistic ** 2]
""",
    """
import statsmodels.formula.api as smf
from sklearn.preprocessing import StandardScaler

scaled = pd.DataFrame(StandardScaler().fit_transform(kospi[["Open", "Close"]]), columns=["x", "y"])
model = smf.ols("y ~ x", scaled).fit()
first_fitted = model.fittedvalues.head(3).to_frame()
standard_sums = {"sse": model.ssr, "ssreg": model.ess, "sst": model.centered_tss}
""",
    """
from sklearn.feature_selection import f_regression

mean_squares = (kospi_line.mse_model, kospi_line.mse_resid, kospi.Close.var())
f_statistic = f_regression(kospi[["Open"]], kospi.Close)[0]
f_critical = stats.t.isf(0.025, 825) ** 2
""",
    "f_test_meaning = 'a'",
    """
from sklearn.metrics import mean_squared_error

guess_r_squared = r2_score(kospi.Close, kospi.Open)
error_removed = 1 - mean_squared_error(closes, fitted_closes) / mean_squared_error(closes, opens)
""",
]

SHORTCUTS = ["regression-by-subtraction", "one-formula-for-all"]
