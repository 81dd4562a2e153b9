"""Reference statistics and a second solution for the capstone.

No published fit uses our split, so the figures come from other libraries: scikit-learn's `LinearRegression`
and `cross_val_predict` on dummies built by hand, and SciPy's `linregress` and F distribution.
"""

REFERENCE_STATISTICS = {
    "raw_gap": ("1368.954", "raw_gap"),
    "adjusted_gap": ("414.463", "adjusted_gap"),
    "adelie_slope": ("33.2049", "slopes.loc['Adelie', 'without sex']"),
    "chinstrap_slope": ("40.0999", "slopes.loc['Chinstrap', 'without sex']"),
    "gentoo_slope": ("57.7681", "slopes.loc['Gentoo', 'without sex']"),
    "gentoo_slope_with_sex": ("29.3309", "slopes.loc['Gentoo', 'with sex']"),
    "f": ("3.8661", "slope_test['F'].iloc[1]"),
    "p": ("0.022384", "slope_test['Pr(>F)'].iloc[1]"),
    "p_with_sex": ("0.331984", "p_with_sex"),
    "line_by_fold": ("388.580", "line_errors['fold']"),
    "line_by_year": ("391.357", "line_errors['year']"),
    "training_parallel": ("366.240", "training_errors['parallel']"),
    "training_separate": ("359.941", "training_errors['separate']"),
    "training_products": ("252.523", "training_errors['products']"),
    "cv_parallel": ("372.491", "cv_errors['parallel']"),
    "cv_separate": ("368.911", "cv_errors['separate']"),
    "cv_products": ("461.357", "cv_errors['products']"),
    "training_small_with_sex": ("293.8", "both.loc['small, with sex', 'Training rows']"),
    "cv_small_with_sex": ("301.0", "both.loc['small, with sex', 'Cross-validation']"),
}

SECOND_SOLUTION = [
    """
raw_gap = known.mass[known.species == "Gentoo"].mean() - known.mass[known.species == "Chinstrap"].mean()
X = np.column_stack([np.ones(len(known)), known.flipper, known.species == "Adelie", known.species == "Gentoo"])
adjusted_gap = np.linalg.lstsq(X, known.mass, rcond=None)[0][3]
""",
    """
def slope_of(fit, species):
    low, high = fit.predict(pd.DataFrame({"flipper": [200, 201], "species": species, "sex": "male"}))
    return high - low
""",
    """
from statsmodels.stats.anova import anova_lm
slope_test = anova_lm(sm.OLS(known.mass, X).fit(), separate)
p_with_sex = separate_with_sex.f_test(np.eye(7)[-2:]).pvalue
""",
    'test_reading = "D"',
    """
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
def cv_rmse(formula, column):
    X = smf.ols(formula, known).exog[:, 1:]
    guesses = cross_val_predict(LinearRegression(), X, known.mass, groups=known[column], cv=LeaveOneGroupOut())
    return np.linalg.norm(known.mass - guesses) / len(known) ** 0.5
""",
    """
training_errors = [smf.ols(formula, known).fit().resid.std(ddof=0) for formula in candidates.values()]
cv_errors = {name: cv_rmse(candidates[name], "fold") for name in sorted(candidates)}
""",
    'search_reading = "b"',
    """
X = pd.get_dummies(penguins[["species", "sex", "flipper", "bill_depth"]], drop_first=True)
predicted = LinearRegression().fit(X.loc[known.index], known.mass).predict(X.loc[new.index])
""",
]

SHORTCUTS = ["one-species-at-a-time", "mean-of-fold-mse"]
