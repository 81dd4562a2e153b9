"""The reference statistics of the interaction lesson, and a solution that uses no statsmodels."""

REFERENCE_STATISTICS = {
    "first_interaction_value": ("8697.78", "products.iloc[0]"),
    "intercept": ("6.374865", "interaction_coefs['Intercept']"),
    "coef_tv": ("0.020610", "interaction_coefs['TV']"),
    "coef_radio": ("0.047355", "interaction_coefs['Radio']"),
    "coef_interaction": ("0.00100684", "interaction_coefs['TV:Radio']"),
    "radio_train_mean": ("23.525", "radio_levels['mean']"),
    "radio_train_max": ("49.600", "radio_levels['max']"),
    "tv_slope_at_zero_radio": ("0.020610", "tv_slopes['zero']"),
    "tv_slope_at_mean_radio": ("0.044295", "tv_slopes['mean']"),
    "tv_slope_at_max_radio": ("0.070549", "tv_slopes['max']"),
    "tv_slope_ratio": ("3.4", "tv_slopes['max'] / tv_slopes['zero']"),
    "train_r2": ("0.965903", "r2_by_case['train']"),
    "test_r2": ("0.967327", "r2_by_case['test']"),
    "train_rmse": ("0.9459", "interaction_rmse['train']"),
    "test_rmse": ("0.9445", "interaction_rmse['test']"),
    "corr_y_yhat_squared": ("0.965903", "corr2_by_case['train']"),
    "tv_only_r2": ("0.573602", "r2_ladder['tv_only']"),
}

SECOND_SOLUTION = [
    """
X_train, X_test, y_train, y_test = train_test_split(ads[["TV"]], ads.Sales.values, train_size=140, random_state=42)
split_sales_means = {"test": y_test.mean(), "train": y_train.mean()}
""",
    """
from sklearn.linear_model import LinearRegression

training["Radio_x_TV"] = training.Radio * training.TV
X, y = training[["Radio_x_TV", "Radio", "TV"]], training[["Sales"]]
model = LinearRegression().fit(X, y)
interaction_coefs = pd.Series([*model.coef_[0], model.intercept_[0]], index=[*X, "const"])
""",
    """
levels = [0, np.mean(training.Radio), max(training.Radio)]
tv_slopes = [predict_sales(101, radio) - predict_sales(100, radio) for radio in levels]
""",
    'radio_coef_meaning = "C"',
    """
r2_ladder = np.array([[LinearRegression().fit(X.iloc[:, -k:], y).score(X.iloc[:, -k:], y)] for k in (1, 2, 3)])
""",
    """
from scipy import stats
from sklearn.metrics import r2_score as r_squared

def squared_correlation(observed, predicted):
    return stats.linregress(predicted, observed).rvalue ** 2
""",
    'r2_identity_condition = "a"',
    """
from sklearn.metrics import root_mean_squared_error

interaction_rmse = {part: root_mean_squared_error(*prediction_cases[part]) for part in ("test", "train")}
""",
    'prediction_plot_reading = "d"',
]

SHORTCUTS = ["correlation-as-r2", "explained-share"]
