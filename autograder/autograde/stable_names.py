"""The names whose code gives the same result on our libraries as on Colab's, unless it raises an error on ours.

A name that is missing here only costs time. Before adding one, read its libraries' release notes, and use it in
tests/systems/stable_names_example.py, which the tests run in every environment.
`labkit.execution.version_monitor` observes the exceptions that depend on a call's arguments.
"""

LIBRARY_NAMES = frozenset(("matplotlib", "numpy", "pandas", "scipy", "seaborn", "sklearn", "statsmodels"))

# These compute no answer.
_SETUP_NAMES = """
    IPython Notebook UsageError ZipFile check colab core display drive error export extractall files filled
    filterwarnings find_spec glob google invalidate_caches is_zipfile labkit mount namelist otter progress set_option
    set_printoptions simplefilter start upload util
"""
_PLOT_NAMES = """
    annotate axhline axline axvline bar bar_label barh colorbar figure fill_between flat grid heatmap hist histplot
    hlines invert_yaxis legend margins pairplot plot pyplot regplot scatter scatterplot set set_theme set_title
    set_xlabel set_ylabel show subplot subplots text tight_layout title use_sticky_edges vlines xlabel xlim xticks
    ylabel ylim yticks
"""
_PYTHON_NAMES = """
    append combinations count extend format get isclose items join keys lower remove startswith strip values
"""
_NUMPY_NAMES = """
    RandomState T abs all allclose any arange argmax argmin argsort array asarray average c_ choice column_stack
    concatenate cond corrcoef count_nonzero cov cumsum default_rng delete det diag diagonal diff dot eigvalsh empty exp
    expm1 eye flatten full hstack identity integers interp inv isnan item linalg linspace log log10 log1p lstsq matmul
    matrix_rank max maximum mean median min minimum nan nanmean newaxis norm normal ones ones_like outer percentile
    permutation pi pinv polyfit polyval power prod qr r_ randint random ravel repeat reshape resize round seed shape
    size solve sort sqrt square standard_normal std sum svd tile tolist trace transpose var vstack where zeros
    zeros_like
"""
_PANDAS_NAMES = """
    DataFrame Series add assign between columns concat copy corr corrwith crosstab describe div drop dropna duplicated
    fillna filter get_dummies groupby head idxmax idxmin iloc index intersection isin isna kurt loc map mul name
    nlargest notna nsmallest nunique pow quantile read_csv rename rename_axis reset_index sample sem set_axis set_index
    shift skew sort_index sort_values sub tail to_frame to_numpy to_string unique
"""
_SCIPY_NAMES = """
    cdf chi2 f f_oneway intercept interval isf jarque_bera kurtosis kurtosistest linregress logpdf normaltest pdf
    pearsonr ppf probplot pvalue rvalue sf skewtest slope statistic stats stderr t ttest_ind zscore
"""
_STATSMODELS_NAMES = """
    HC3_se OLS add_constant aic anova anova_lm anova_oneway api bic bse centered_tss compare_f_test condition_number
    conf_int cooks_distance cov_params data df_model df_resid diagnostic effect endog ess exog f_pvalue f_test fit
    fittedvalues formula fvalue get_influence get_prediction get_robustcov_results hat_matrix_diag het_breuschpagan llf
    model mse_model mse_resid mse_total nobs ols oneway params predict pvalues resid resid_studentized_external
    resid_studentized_internal rsquared rsquared_adj scale ssr summary summary_frame t_test tables tvalues
"""
_SKLEARN_NAMES = """
    LinearRegression PolynomialFeatures StandardScaler coef_ f_regression feature_selection fit_transform intercept_
    linear_model mean_absolute_error mean_squared_error metrics model_selection preprocessing r2_score score
    train_test_split
"""

INERT_NAMES = frozenset(f"{_SETUP_NAMES} {_PLOT_NAMES}".split())
COMPUTING_NAMES = frozenset(
    f"{_PYTHON_NAMES} {_NUMPY_NAMES} {_PANDAS_NAMES} {_SCIPY_NAMES} {_STATSMODELS_NAMES} {_SKLEARN_NAMES}".split()
)
