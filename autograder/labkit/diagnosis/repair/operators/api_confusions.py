"""Names and options of the scientific libraries that students often confuse or omit."""

# Each group has functions or attributes that may be written instead of one another.
CONFUSABLE_NAMES = [
    group.split()
    for group in (
        "ssr ess centered_tss uncentered_tss mse_resid mse_model mse_total",
        "scale mse_resid ssr",
        "df_resid df_model nobs",
        "rsquared rsquared_adj",
        "params tvalues pvalues bse",
        "bse HC3_se HC1_se HC0_se HC2_se",
        "aic bic llf",
        "fvalue f_pvalue",
        "resid fittedvalues resid_pearson",
        "exog endog",
        "intercept_ coef_",
        "slope intercept rvalue pvalue stderr intercept_stderr",
        "statistic pvalue",
        "sf cdf ppf isf pdf",
        "t norm f chi2",
        "sum mean median max min std var",
        "sum cumsum prod count size",
        "std var sem",
        "log log10 log2 log1p exp",
        "exp expm1",
        "sqrt square abs log",
        "corr cov corrcoef",
        "pearsonr spearmanr kendalltau",
        "skew kurtosis kurt",
        "iloc loc",
        "head tail",
        "diff shift pct_change",
        "intersection union difference symmetric_difference",
        "intersect1d union1d setdiff1d",
        "ones zeros eye",
        "ones_like zeros_like",
        "inv pinv",
        "trace diag sum matrix_rank det",
        "argmin argmax",
        "idxmin idxmax",
        "nsmallest nlargest",
        "all any",
        "column_stack vstack hstack",
        "dot outer multiply",
        "transform fit_transform",
        "append extend",
        "items keys values",
        "index columns",
        "qcut cut",
        "normalized_cov_params cov_params",
        "mean_squared_error mean_absolute_error root_mean_squared_error r2_score",
        "r2_score explained_variance_score",
        "StandardScaler MinMaxScaler",
        "jarque_bera omni_normtest normaltest",
    )
]

FUNCTIONS_WITH_DDOF = ("std", "var", "cov", "zscore", "sem")
# By function name, the options that change the result and are often omitted.
OMITTED_OPTIONS = {
    **dict.fromkeys(FUNCTIONS_WITH_DDOF, ("axis=0",)),
    **dict.fromkeys(("mean", "sum", "min", "max", "norm", "concat", "drop", "apply"), ("axis=0", "axis=1")),
    "corrcoef": ("rowvar=False",),
    "kurtosis": ("fisher=False", "bias=False"),
    "skew": ("bias=False",),
    "get_dummies": ("drop_first=True", "dtype=float"),
    "train_test_split": ("shuffle=False", "random_state=42", "random_state=0"),
    "sort_values": ("ascending=False",),
    "sorted": ("reverse=True",),
    "fit": ('cov_type="HC3"',),
    "LinearRegression": ("fit_intercept=False",),
    "StandardScaler": ("with_std=False",),
    "add_constant": ('has_constant="add"',),
}
# For each measure of spread about the mean, its counterpart about zero. `{}` is the mean of the squares.
UNCENTERED_TEMPLATES = {"var": "({})", "std": "({} ** 0.5)"}
CONFUSABLE_KEYWORDS = {"test_size": "train_size", "train_size": "test_size", "index": "columns", "columns": "index"}
MODULE_ALIASES = {
    "np": "numpy",
    "pd": "pandas",
    "sm": "statsmodels.api",
    "smf": "statsmodels.formula.api",
    "stats": "scipy.stats",
}
# The commonly used attributes of a fitted statsmodels model, by value kind.
RESULT_ATTRIBUTES = {
    "number": ("ssr", "df_resid", "df_model", "nobs", "scale", "rsquared", "centered_tss"),
    "vector": ("params", "resid", "fittedvalues", "bse"),
}
CONFUSABLE_STRINGS = [["HC3", "HC0", "HC1", "HC2", "nonrobust"], ["Intercept", "const"], ["pearson", "spearman"]]


def get_confusable_names(name: str, groups: list[list[str]] = CONFUSABLE_NAMES) -> list[str]:
    """Return the other names of each of `groups` that has `name`."""
    return list(dict.fromkeys(other for group in groups if name in group for other in group if other != name))
