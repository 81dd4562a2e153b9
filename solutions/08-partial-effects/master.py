# %% tags=["lesson"]
# %reload_ext autograder
lesson(
    title={"en": "Other things equal: partial effects", "ko": "다른 조건이 같다면: 부분효과"},
    topics="marginal and partial slopes, regression of residuals on residuals, a sixth predictor, omitted-variable bias derived and simulated",
    data=["Advertising.csv"],
    languages=["en", "ko"],
    in_code={
        "ko": {
            "Units sold per 10,000 dollars more of Newspaper": "Newspaper가 10,000달러 많을 때 판매 개수의 차이",
            "  marginal: {10_000 * marginal_slope:+.0f}": "  주변 기울기: {10_000 * marginal_slope:+.0f}",
            "  partial:  {10_000 * partial_slope:+.0f} (standard error {10_000 * long_fit.bse['Newspaper']:.0f})": "  편회귀계수: {10_000 * partial_slope:+.0f} (표준오차 {10_000 * long_fit.bse['Newspaper']:.0f})",
            "Newspaper left after Radio (thousand dollars)": "Radio로 설명하고 남은 Newspaper(천 달러)",
            "Sales left after Radio (thousand units)": "Radio로 설명하고 남은 Sales(천 개)",
            "Added-variable plot: slope {plotted_slope:.6f}": "추가변수 그림: 기울기 {plotted_slope:.6f}",
            "slope of residual on residual: {np.polyfit(newspaper_left, sales_left, 1)[0]:.6f}": "잔차끼리의 기울기: {np.polyfit(newspaper_left, sales_left, 1)[0]:.6f}",
            "partial slope: {partial_slope:.6f}": "편회귀계수: {partial_slope:.6f}",
            "correlation {media['Sales'].corr(media['Newspaper']):.4f}, partial correlation {partial_correlation:.4f}": "상관계수 {media['Sales'].corr(media['Newspaper']):.4f}, 편상관계수 {partial_correlation:.4f}",
            "squared partial correlation: {partial_correlation**2:.6f}": "편상관계수의 제곱: {partial_correlation**2:.6f}",
            "share of RSS that Newspaper removes: {1 - long_fit.ssr / (sales_left**2).sum():.6f}": "Newspaper가 줄이는 RSS의 비율: {1 - long_fit.ssr / (sales_left**2).sum():.6f}",
            "The slope on Newspaper of what Radio leaves of Sales.": "Radio로 설명하고 남은 Sales의 Newspaper에 대한 기울기.",
            "Every level of Newspaper meets every level of Radio, as in a designed experiment.": "계획된 실험처럼 Newspaper와 Radio의 모든 수준을 서로 조합합니다.",
            "Newspaper budgets that mostly follow the radio budgets.": "신문 광고비가 대체로 라디오 광고비를 따라갑니다.",
            "correlation of the budgets": "두 광고비의 상관계수",
            "two-step slope": "두 단계로 구한 기울기",
            "R² rises by {100 * (r2_six - r2_five):.1f} percentage points, and needed {100 * (break_even_r2 - r2_five):.1f}": "R²의 증가량 {100 * (r2_six - r2_five):.1f}%p, 필요한 증가량 {100 * (break_even_r2 - r2_five):.1f}%p",
            "adjusted R²: {adjusted_five_six['five']:.5f} with five, {adjusted_five_six['six']:.5f} with six": "수정 결정계수: 다섯 개 {adjusted_five_six['five']:.5f}, 여섯 개 {adjusted_five_six['six']:.5f}",
            "share removed: {sixth_share:.1%}, against 1/{residual_df['five']} = {1 / residual_df['five']:.1%} by chance": "줄인 비율: {sixth_share:.1%}, 우연의 몫은 1/{residual_df['five']} = {1 / residual_df['five']:.1%}",
            "partial F (the square of its t): {residual_df['six'] * sixth_share / (1 - sixth_share):.4f}": "부분 F(t의 제곱): {residual_df['six'] * sixth_share / (1 - sixth_share):.4f}",
            "β₁ {world['beta1']:+.6f}, bias {omitted_bias:+.6f}, γ₁ {short_gamma1:+.6f}": "β₁ {world['beta1']:+.6f}, 편향 {omitted_bias:+.6f}, γ₁ {short_gamma1:+.6f}",
            "RandomState gives the same draws in every version of NumPy.": "RandomState는 NumPy 버전이 달라도 같은 난수를 줍니다.",
            "Given a table of responses, polyfit fits one line to each column.": "반응값을 표로 주면 polyfit은 열마다 직선을 하나씩 적합합니다.",
            "True partial effect": "참 부분효과",
            "Mean estimate": "추정값의 평균",
            "Estimated slope of the short model": "짧은 모형의 기울기 추정값",
            "Number of studies": "연구의 수",
            "bias: {omitted_bias:.5f} derived, {simulated_bias:.5f} simulated": "편향: 유도한 값 {omitted_bias:.5f}, 모의실험 {simulated_bias:.5f}",
            "standard error of the simulated bias: {short_estimates.std(ddof=1) / np.sqrt(300):.5f}": "모의실험으로 구한 편향의 표준오차: {short_estimates.std(ddof=1) / np.sqrt(300):.5f}",
            "studies that find a positive slope: {(short_estimates > 0).sum()} of 300": "기울기가 양수인 연구: 300번 중 {(short_estimates > 0).sum()}번",
            "positive, with p < 0.05: {sum(fit.slope > 0 and fit.pvalue < 0.05 for fit in study_fits)} of 300": "양수이고 p < 0.05인 연구: 300번 중 {sum(fit.slope > 0 and fit.pvalue < 0.05 for fit in study_fits)}번",
        }
    },
)

# %% [markdown]
# A slope in a multiple regression is read "with the other predictors held fixed". But nobody held anything fixed:
# each market chose its own advertising budgets.<!-- for:lesson --> **What does least squares do in place of holding a variable fixed, and
# what goes wrong in the long run if we leave that variable out?**<!-- end -->
#
# <!-- for:lesson -->
# By the end you will be able to
#
# - tell a partial slope from a marginal one, and build it from residuals;
# - judge a new predictor by the share of the unexplained variation that it removes;
# - derive omitted-variable bias, and confirm it by simulation.
# <!-- end -->
#
# Each row is a market. `Radio` and `Newspaper` are budgets in thousands of dollars, and `Sales` is in thousands of
# units. We set TV aside, so that there is just one variable to hold fixed. **`media` holds the first 140 markets; use
# those, and give every regression an intercept.** Any library will do.
# <!-- ko -->
# 다중회귀의 기울기는 "다른 설명변수를 고정했을 때"라는 말을 붙여 해석합니다. 그런데 실제로 고정한 것은 아무것도 없습니다.
# 광고비는 시장마다 제각기 정했을 뿐입니다.<!-- for:lesson --> **최소제곱법은 변수를 고정하는 대신 무엇을 할까요? 그 변수를 빠뜨린 채 연구를
# 거듭하면 무엇이 잘못될까요?**<!-- end -->
#
# <!-- for:lesson -->
# 이 실습을 마치면 다음을 할 수 있습니다.
#
# - 편회귀계수와 주변 기울기를 구별하고, 잔차로 편회귀계수를 만들어 냅니다.
# - 설명되지 않은 변동을 얼마나 줄이는지로 새 설명변수를 평가합니다.
# - 누락변수 편향을 유도하고 모의실험으로 확인합니다.
# <!-- end -->
#
# 한 행이 시장 하나입니다. `Radio`와 `Newspaper`는 광고비(천 달러), `Sales`는 판매량(천 개)입니다. 고정할 변수가 하나만
# 남도록 TV는 제외합니다. **앞의 140개 시장을 담은 `media`를 쓰고, 모든 회귀에 절편을 넣으세요.** 라이브러리는 무엇을 써도
# 됩니다.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

media = pd.read_csv("Advertising.csv", index_col=0).iloc[:140][["Newspaper", "Radio", "Sales"]]
media.head()

# %% [markdown] tags=["question"]
# ### Which slope is "the" slope of Newspaper?
# Write $Y$ for `Sales`, $X_1$ for `Newspaper` and $X_2$ for `Radio`. We can fit a short model and a long one:
#
# $$\text{short:}\quad Y = \gamma_0 + \gamma_1 X_1 + u$$
#
# $$\text{long:}\quad Y = \beta_0 + \beta_1 X_1 + \beta_2 X_2 + \varepsilon$$
#
# The errors $u$ and $\varepsilon$ stand for whatever each model leaves out. We call $\gamma_1$ the **marginal slope**
# of $X_1$, and $\beta_1$ its **partial slope**, or partial effect.
#
# Set `marginal_slope` and `partial_slope` to their least-squares estimates, one number each.
# <!-- ko -->
# ### Newspaper의 기울기는 둘 중 어느 것일까요?
# `Sales`를 $Y$, `Newspaper`를 $X_1$, `Radio`를 $X_2$로 쓰겠습니다. 짧은 모형과 긴 모형을 적합할 수 있습니다.
#
# $$\text{짧은 모형:}\quad Y = \gamma_0 + \gamma_1 X_1 + u$$
#
# $$\text{긴 모형:}\quad Y = \beta_0 + \beta_1 X_1 + \beta_2 X_2 + \varepsilon$$
#
# 오차항 $u$와 $\varepsilon$은 각 모형이 담지 못한 나머지 전부입니다. $\gamma_1$을 $X_1$의 **주변 기울기**, $\beta_1$을
# **편회귀계수** 또는 부분효과라고 합니다.
#
# 두 값의 최소제곱 추정값을 각각 숫자 하나로 `marginal_slope`(주변 기울기)와 `partial_slope`(편회귀계수)에 저장하세요.

# %%
marginal_slope = smf.ols("Sales ~ Newspaper", media).fit().params["Newspaper"]  # SOLUTION
long_fit = smf.ols("Sales ~ Newspaper + Radio", media).fit()  # SOLUTION NO PROMPT
partial_slope = long_fit.params["Newspaper"]  # SOLUTION

# %% tags=["checks"]
about(topics="marginal and partial slopes", minutes=6)
answer("marginal_slope", points=1)
answer("partial_slope", points=1)
hint({
    "en": "Fit each model separately. A formula such as `\"y ~ a + b\"` in `smf.ols` includes the intercept, and the fitted result has `params`.",
    "ko": "두 모형을 따로 적합하세요. `smf.ols`에 `\"y ~ a + b\"` 같은 모형식을 주면 절편이 자동으로 들어가고, 적합 결과의 `params`에 회귀계수가 있습니다.",
})
step("marginal_slope", say={"en": "Newspaper's slope in the short model of Sales, which has an intercept and no other predictor", "ko": "절편 외에 다른 설명변수가 없는 짧은 Sales 모형에서 Newspaper의 기울기"})
step("partial_slope", say={"en": "Newspaper's slope in the long model of Sales, fitted together with Radio and an intercept and nothing else", "ko": "절편과 Radio만을 함께 넣어 적합한 긴 Sales 모형에서 Newspaper의 기울기"})
mistake("marginal-for-partial", replace='long_fit.params["Newspaper"]', by="marginal_slope", say={
    "en": "This is the short model's slope again. Which predictors does the long model have?",
    "ko": "짧은 모형의 기울기를 다시 구했습니다. 긴 모형에는 어떤 설명변수들이 들어가나요?",
})
mistake("slope-of-radio", replace='long_fit.params["Newspaper"]', by='long_fit.params["Radio"]', say={
    "en": "This is the long model's slope of Radio. Which column is X₁, and where does it stand among your coefficients?",
    "ko": "긴 모형에서 Radio의 기울기를 가져왔습니다. X₁은 어느 열이고, 회귀계수 가운데 몇 번째인가요?",
})
conclusion("the marginal slope is positive and the partial one near zero", 'marginal_slope > 0 and abs(long_fit.tvalues["Newspaper"]) < 1')
conclusion("the budgets move together", 'media["Newspaper"].corr(media["Radio"]) > 0.3')

# %% tags=["explanation"]
print("Units sold per 10,000 dollars more of Newspaper")
print(f"  marginal: {10_000 * marginal_slope:+.0f}")
print(f"  partial:  {10_000 * partial_slope:+.0f} (standard error {10_000 * long_fit.bse['Newspaper']:.0f})")

# %% [markdown] tags=["explanation"]
# The marginal slope is positive, while the partial slope cannot be told from zero. Both are slopes of Sales on
# Newspaper, in the same units, so the difference must lie in which markets they compare.
# <!-- ko -->
# 주변 기울기는 양수이지만 편회귀계수는 0과 구별되지 않습니다. 둘 다 신문 광고비에 대한 판매량의 기울기이고 단위도 같으므로,
# 차이는 어떤 시장들을 비교하는가에서 생깁니다.

# %% [markdown] tags=["question"]
# ### Which slope answers which question?
# Market A spends 1,000 dollars more on newspapers than market B. In which case is the **partial** slope the right
# prediction of how much more A sells?
# <!-- ko -->
# ### 어느 기울기가 어느 질문에 답할까요?
# 시장 A는 시장 B보다 신문 광고비가 1,000달러 많습니다. A의 판매량이 얼마나 더 많을지를 **편회귀계수**로 예측해야 하는
# 경우는 어느 것인가요?

# %%
partial_slope_case = "b"  # SOLUTION

# %% tags=["checks"]
about(topics="reading a partial slope", minutes=3, needs=["marginal_slope"])
choice(
    "partial_slope_case",
    points=1,
    a=option(
        {"en": "We know nothing about either market's radio budget.", "ko": "두 시장의 라디오 광고비가 얼마인지 모를 때"},
        why={"en": "Then A probably buys more radio as well, and a good prediction allows for that. The marginal slope does.", "ko": "그렇다면 A는 라디오 광고도 더 많이 할 가능성이 높고, 예측에는 그 점도 반영해야 합니다. 그 일을 하는 것은 주변 기울기입니다."},
    ),
    b=option(
        {"en": "The two markets have equal radio budgets, at any level.", "ko": "액수가 얼마이든 두 시장의 라디오 광고비가 같을 때"},
        why={"en": "Subtract the two predictions: the radio terms cancel whenever the budgets are equal, and only β₁ is left.", "ko": "두 예측값의 차를 구하면, 라디오 광고비가 같을 때 라디오 항이 상쇄되고 β₁만 남습니다."},
    ),
    c=option(
        {"en": "Only when neither market spends anything on radio.", "ko": "두 시장 모두 라디오 광고비가 0일 때에만"},
        why={"en": "Held fixed does not mean set to zero. The long model has no product term, so Newspaper's slope does not depend on the level of Radio.", "ko": "고정한다는 것은 0으로 둔다는 뜻이 아닙니다. 긴 모형에는 상호작용 항이 없으므로 신문의 기울기는 라디오의 수준에 따라 달라지지 않습니다."},
    ),
    d=option(
        {"en": "A took that money out of radio, so totals are equal.", "ko": "A가 그만큼 라디오를 줄여 총광고비가 같을 때"},
        why={"en": "That holds the total fixed, and Radio changes. The predicted difference is then β₁ − β₂.", "ko": "총액을 고정하면 라디오 광고비가 달라집니다. 이때 예측값의 차는 β₁ − β₂입니다."},
    ),
)
hint({
    "en": "Write the long model's prediction for each market, and subtract. When is β₁ all that remains?",
    "ko": "긴 모형으로 두 시장의 예측값을 각각 쓰고 빼 보세요. β₁만 남는 것은 언제인가요?",
})

# %% [markdown] tags=["explanation"]
# The partial slope compares markets with equal radio budgets. The marginal slope lets radio differ as it usually does
# between such markets. Each is the right prediction for its own question. Neither, without further assumptions, says
# what would happen if one market *changed* its budget.
# <!-- ko -->
# 편회귀계수는 라디오 광고비가 같은 시장끼리 비교합니다. 주변 기울기는 그런 두 시장 사이에 보통 나타나는 라디오 광고비의
# 차이를 그대로 둡니다. 질문이 다를 뿐 둘 다 올바른 예측입니다. 그러나 가정을 더하지 않으면 어느 쪽도 한 시장이 광고비를
# 실제로 바꿨을 때 일어날 일을 말해 주지는 못합니다.

# %% [markdown] tags=["question"]
# ### Can simple regressions give the partial slope?
# Start from how far each market lies above or below *what its radio budget would lead us to expect*, both in newspaper
# spending and in sales. That is a residual, observed minus fitted.
#
# - Set `newspaper_left` to the residuals from regressing `Newspaper` on `Radio`, in the row order of `media`.
# - Set `sales_left` to the residuals from regressing `Sales` on `Radio`, in the same order.
# - Set `partial_correlation` to the Pearson correlation between these two sets of residuals, called the **partial correlation**.
#
# The cell after yours plots one against the other, an **added-variable plot**, and fits a line. Compare its slope
# with Newspaper's in the regression of `Sales` on both budgets.
# <!-- ko -->
# ### 단순회귀만으로 편회귀계수를 구할 수 있을까요?
# 각 시장의 신문 광고비와 판매량이 **라디오 광고비로 예상되는 수준**보다 얼마나 높거나 낮은지에서 출발합니다.
# 관측값에서 적합값을 뺀 잔차가 바로 그것입니다.
#
# - `newspaper_left`에 `Radio`로 `Newspaper`를 설명하는 단순회귀의 잔차를 `media`의 행 순서대로 저장하세요.
# - `sales_left`에 `Radio`로 `Sales`를 설명하는 단순회귀의 잔차를 같은 순서로 저장하세요.
# - `partial_correlation`에 두 잔차 사이의 피어슨 상관계수, 곧 **편상관계수**를 저장하세요.
#
# 그다음 셀은 두 잔차의 산점도인 **추가변수 그림**을 그리고 직선을 적합합니다. 이 직선의 기울기를 두 광고비로 `Sales`를 설명하는 회귀의 Newspaper 기울기와 비교해 보세요.

# %%
# BEGIN SOLUTION NO PROMPT
def left_over(response, predictor):
    fitted = np.polyval(np.polyfit(predictor, response, 1), predictor)
    return response - fitted


# END SOLUTION
newspaper_left = left_over(media["Newspaper"], media["Radio"])  # SOLUTION
sales_left = left_over(media["Sales"], media["Radio"])  # SOLUTION
partial_correlation = sales_left.corr(newspaper_left)  # SOLUTION

# %% tags=["figure"]
if grader.filled(newspaper_left, sales_left):
    figure, axes = plt.subplots(figsize=(6.5, 4), layout="constrained")
    plotted = np.ravel(newspaper_left), np.ravel(sales_left)
    plotted_slope, plotted_intercept = np.polyfit(*plotted, 1)
    axes.scatter(*plotted, color="#0072B2", alpha=0.7)
    axes.axline((0, plotted_intercept), slope=plotted_slope, color="#D55E00")
    axes.set(xlabel="Newspaper left after Radio (thousand dollars)", ylabel="Sales left after Radio (thousand units)")
    axes.set_title(f"Added-variable plot: slope {plotted_slope:.6f}")
    plt.show()

# %% tags=["checks"]
about(topics="added-variable plot", minutes=11)
answer("newspaper_left", points=1)
answer("sales_left", points=1)
answer("partial_correlation", points=1)
hint({
    "en": "Radio is the only predictor in both regressions. A statsmodels result keeps its residuals in `resid`; `np.corrcoef` returns a 2 × 2 table, of which you need one entry.",
    "ko": "두 회귀 모두 설명변수는 Radio 하나입니다. statsmodels의 적합 결과에서 잔차는 `resid`에 있습니다. `np.corrcoef`는 2 × 2 행렬을 반환하므로 그중 한 원소만 꺼내세요.",
})
step("newspaper_left", say={"en": "observed minus fitted Newspaper, from its regression on Radio alone with an intercept, in the table's row order", "ko": "절편을 넣고 Newspaper를 Radio에만 회귀했을 때 관측값에서 적합값을 뺀 값(표의 행 순서대로)"})
step("sales_left", say={"en": "observed minus fitted Sales, from its regression on Radio alone with an intercept, in the table's row order", "ko": "절편을 넣고 Sales를 Radio에만 회귀했을 때 관측값에서 적합값을 뺀 값(표의 행 순서대로)"})
step("partial_correlation", say={"en": "the Pearson correlation between the two sets of residuals, both with Radio taken out", "ko": "양쪽 모두 Radio의 몫을 걷어 낸 두 잔차 사이의 피어슨 상관계수"})
mistake("radio-left", replace='left_over(media["Newspaper"], media["Radio"])', by='left_over(media["Radio"], media["Newspaper"])', say={
    "en": "This is what is left of Radio after Newspaper. The residuals belong to the response: which column should that be?",
    "ko": "Newspaper로 설명하고 남은 Radio를 구했습니다. 잔차는 반응변수에서 남은 부분입니다. 어느 열이 반응변수여야 할까요?",
})
mistake("fitted-minus-observed", replace="response - fitted", by="fitted - response", say={
    "en": "Every sign is reversed. Should a market that spends more than expected have a positive residual or a negative one?",
    "ko": "부호가 모두 반대입니다. 예상보다 많이 쓴 시장의 잔차는 양수여야 할까요, 음수여야 할까요?",
})
mistake("raw-sales", replace="sales_left.corr", by='media["Sales"].corr', say={
    "en": "This correlates Newspaper's residuals with Sales itself. Has Radio been taken out of both sides?",
    "ko": "Newspaper의 잔차와 원래의 Sales 사이의 상관계수입니다. 양쪽 모두에서 Radio를 제거했나요?",
})
conclusion("residual on residual gives the partial slope", "np.isclose(sales_left.cov(newspaper_left) / newspaper_left.var(), partial_slope)")
conclusion("the partial correlation is near zero", "abs(partial_correlation) < 0.1")

# %% tags=["explanation"]
print(f"slope of residual on residual: {np.polyfit(newspaper_left, sales_left, 1)[0]:.6f}")
print(f"partial slope: {partial_slope:.6f}")
print(f"correlation {media['Sales'].corr(media['Newspaper']):.4f}, partial correlation {partial_correlation:.4f}")
print(f"squared partial correlation: {partial_correlation**2:.6f}")
print(f"share of RSS that Newspaper removes: {1 - long_fit.ssr / (sales_left**2).sum():.6f}")

# %% [markdown] tags=["explanation"]
# The line's slope is the partial slope, to the last digit. This is the **Frisch–Waugh–Lovell theorem**, and it holds
# with any number of other predictors. Few markets have exactly the same radio budget, so "holding Radio fixed" means using only the variation that a straight line in
# Radio cannot predict. The squared partial correlation is the share of the remaining variation in Sales that Newspaper
# explains, and here it is next to nothing.
# <!-- ko -->
# 직선의 기울기는 편회귀계수와 마지막 자리까지 같습니다. 이것이 **프리슈–워–러벌(Frisch–Waugh–Lovell) 정리**이며, 다른
# 설명변수가 몇 개이든 성립합니다. 라디오 광고비가 정확히 같은 시장은 드물기 때문에, "라디오를 고정한다"는 것은 라디오의 일차식으로 예측되지 않는 변동만 쓴다는 뜻입니다.
# 편상관계수의 제곱은 판매량의 남은 변동 중 신문이 설명하는 비율인데, 여기서는 거의 0입니다.

# %% [markdown] tags=["question"]
# ### Is it enough to adjust only the response?
# A colleague takes a quicker route: "First I correct Sales for Radio. Then I regress the corrected sales on Newspaper."
# Let us see when this gives the partial slope.
#
# Complete `two_step_slope(table)`, for a DataFrame with the same columns as `media`. Regress the table's `Sales` on its
# `Radio`, regress those residuals on its **unadjusted** `Newspaper`, and return that second slope as one number.
#
# The cell after yours tries it on three sets of budgets. Their sales are made up by a rule with no noise, so we know
# that **the partial slope is exactly 0.1** in each.
# <!-- ko -->
# ### 반응변수만 보정해도 될까요?
# 동료가 더 간편한 방법을 제안합니다. "먼저 판매량에서 라디오의 영향을 보정하고, 보정한 판매량을 신문 광고비로 설명하면
# 됩니다." 이 방법으로 편회귀계수를 얻을 수 있는 것은 언제인지 알아봅시다.
#
# `media`와 같은 열을 가진 DataFrame을 받는 `two_step_slope(table)`을 완성하세요. 그 표의 `Radio`로 `Sales`를 설명하는
# 회귀의 잔차를 구한 뒤, 이 잔차를 **보정하지 않은** `Newspaper`로 설명하는 회귀의 기울기를 숫자 하나로 반환합니다.
#
# 그다음 셀은 세 가지 광고비 배분, 곧 균형 잡힌 배분(`balanced`), 관측된 배분(`observed`), 두 광고비가 서로 얽힌
# 배분(`tangled`)에 이 함수를 적용합니다. 판매량은 잡음이 없는 규칙으로 만들었으므로 세 경우 모두
# **편회귀계수가 정확히 0.1**임을 알고 있습니다.

# %%
def two_step_slope(table):
    """The slope on Newspaper of what Radio leaves of Sales."""
    # BEGIN SOLUTION
    corrected = left_over(table["Sales"], table["Radio"])
    return np.polyfit(table["Newspaper"], corrected, 1)[0]
    # END SOLUTION


# %%
def with_known_sales(newspaper, radio):
    return pd.DataFrame({"Newspaper": newspaper, "Radio": radio, "Sales": 5 + 0.1 * newspaper + 0.2 * radio})


budget_plans = {
    # Every level of Newspaper meets every level of Radio, as in a designed experiment.
    "balanced": with_known_sales(np.repeat([0.0, 20, 40, 60], 3), np.tile([0.0, 25, 50], 4)),
    "observed": with_known_sales(media["Newspaper"], media["Radio"]),
    # Newspaper budgets that mostly follow the radio budgets.
    "tangled": with_known_sales(0.25 * media["Newspaper"] + 0.75 * media["Radio"], media["Radio"]),
}
two_step_slopes = pd.Series({name: two_step_slope(plan) for name, plan in budget_plans.items()})
pd.DataFrame({
    "correlation of the budgets": {name: plan["Newspaper"].corr(plan["Radio"]) for name, plan in budget_plans.items()},
    "two-step slope": two_step_slopes,
})

# %% tags=["checks"]
about(topics="two-step regression", minutes=12)
answer("two_step_slopes", points=3)
hint({
    "en": "Two simple regressions: the residuals of the first are the response of the second. Take every column from `table`, not from `media`.",
    "ko": "단순회귀를 두 번 합니다. 첫 회귀의 잔차가 둘째 회귀의 반응변수입니다. 모든 열은 `media`가 아니라 `table`에서 가져오세요.",
})
step("corrected", say={"en": "the residuals of Sales regressed on Radio alone with an intercept, within the table passed in", "ko": "인수로 받은 표에서 절편을 넣고 Sales를 Radio에만 회귀한 잔차"})
step('np.polyfit(table["Newspaper"], corrected, 1)[0]', say={"en": "the slope of those residuals on that same table's unadjusted Newspaper, with an intercept", "ko": "절편을 넣고 그 잔차를 같은 표의 조정하지 않은 Newspaper에 회귀한 기울기"})
mistake("partial-for-two-step", replace='np.polyfit(table["Newspaper"], corrected, 1)[0]', by='smf.ols("Sales ~ Newspaper + Radio", table).fit().params["Newspaper"]', say={
    "en": "This is the partial slope itself, from the long model or from adjusting both sides. What does the colleague leave unadjusted?",
    "ko": "긴 모형을 적합했거나 양쪽을 모두 보정해서 편회귀계수 자체를 구했습니다. 동료가 보정하지 않고 두는 변수는 무엇인가요?",
})
conclusion(
    "the two-step slope is the partial slope times 1 − r²",
    'np.allclose(two_step_slopes, [0.1 * (1 - plan["Newspaper"].corr(plan["Radio"]) ** 2) for plan in budget_plans.values()])',
)
conclusion("tangled budgets lose most of the slope", 'two_step_slopes["tangled"] < 0.05 < two_step_slopes["observed"] < 0.095')

# %% tags=["explanation"]
for name, plan in budget_plans.items():
    shrinkage = 1 - plan["Newspaper"].corr(plan["Radio"]) ** 2
    print(f"{name}: {two_step_slopes[name]:.6f}, 0.1 × (1 − r²) = {0.1 * shrinkage:.6f}")

# %% [markdown] tags=["explanation"]
# The quicker route gives the partial slope times $1 - r^2$, where $r$ is the correlation of the two budgets. It is
# right for the balanced plan, and otherwise too near zero, even with no noise at all. The first step hands Radio all
# the credit for what the budgets share. The second step still counts that shared variation in Newspaper's variance,
# although nothing is left for it to explain. Adjusting Newspaper too takes it out.
# <!-- ko -->
# 동료의 방법으로 얻는 기울기는 편회귀계수에 $1 - r^2$을 곱한 값입니다. $r$은 두 광고비의 상관계수입니다. 균형 배분에서는 맞지만,
# 그 밖에는 잡음이 전혀 없어도 0 쪽으로 줄어듭니다. 첫 단계에서 두 광고비가 공유하는 변동의 몫을 라디오가 모두 가져갑니다.
# 그 변동으로는 더 설명할 것이 없는데도 둘째 단계에서는 여전히 신문의 분산에 포함됩니다. 신문까지 보정해야 이 부분이 빠집니다.

# %% [markdown] tags=["question"]
# ### What does a sixth predictor add?
# A new predictor can work only on what the others leave. Suppose that a study of $n = 31$ stores reports
# $R^2 = 0.850$ with five predictors, and $0.853$ with a sixth added. $R^2$ is the share of the response's variation
# that a model explains, and adding a predictor never lowers it. **Adjusted** $R^2$ corrects for the luck of
# fitting $k$ predictors, the intercept not counted:
#
# $$\bar R^2 = 1 - (1 - R^2)\,\frac{n - 1}{n - k - 1}$$
#
# - Set `adjusted_five_six` to $\bar R^2$ for the two models, as a Series labelled `five`, `six`.
# - Set `sixth_share` to the share of the variation *left unexplained by the five* that the sixth explains. This is
#   its squared partial correlation.
# - Set `break_even_r2` to the $R^2$ that the six-predictor model would need for its $\bar R^2$ to equal that of the five.
#
# Give fractions, not percentages.
# <!-- ko -->
# ### 여섯 번째 설명변수는 무엇을 보탤까요?
# 새 설명변수는 다른 변수들이 남긴 변동만 설명할 수 있습니다. 매장 $n = 31$곳을 조사한 어느 연구에서 설명변수가 다섯 개일
# 때 $R^2 = 0.850$, 여섯 번째를 더했을 때 $0.853$이었다고 합시다. 결정계수 $R^2$은 반응변수의 변동 중 모형이 설명하는 비율이며,
# 설명변수를 더해도 줄어들지 않습니다. **수정 결정계수**는 설명변수 $k$개(절편 제외)가 운으로 맞히는 몫을 보정합니다.
#
# $$\bar R^2 = 1 - (1 - R^2)\,\frac{n - 1}{n - k - 1}$$
#
# - `adjusted_five_six`에 두 모형의 $\bar R^2$을 저장하세요. 레이블이 `five`(다섯 변수 모형), `six`(여섯 변수 모형)인 Series로 만듭니다.
# - `sixth_share`에 **다섯 변수가 설명하지 못한 변동** 중 여섯 번째 변수가 설명하는 비율을 저장하세요. 이 값이 그 변수의
#   편상관계수의 제곱입니다.
# - `break_even_r2`에 여섯 변수 모형의 $\bar R^2$이 다섯 변수 모형과 같아지는 데 필요한 $R^2$을 저장하세요.
#
# 백분율이 아닌 비율로 답하세요.

# %%
store_count, r2_five, r2_six = 31, 0.850, 0.853

# %%
# BEGIN SOLUTION NO PROMPT
residual_df = store_count - pd.Series({"five": 5, "six": 6}) - 1
# END SOLUTION
adjusted_five_six = 1 - (1 - np.array([r2_five, r2_six])) * (store_count - 1) / residual_df  # SOLUTION
sixth_share = (r2_six - r2_five) / (1 - r2_five)  # SOLUTION
break_even_r2 = 1 - (1 - r2_five) * residual_df["six"] / residual_df["five"]  # SOLUTION

# %% tags=["checks"]
about(topics="adjusted R², partial correlation", minutes=11)
answer("adjusted_five_six", points=1, fixed=True)
answer("sixth_share", points=1, fixed=True)
answer("break_even_r2", points=1, fixed=True)
hint({
    "en": "A model leaves 1 − R² unexplained. For the break-even value, put the five-predictor model's adjusted R² on the left of the formula, set k = 6 and solve for R².",
    "ko": "모형이 설명하지 못한 비율은 1 − R²입니다. 마지막 값은 식의 좌변에 다섯 변수 모형의 수정 결정계수를 놓고 k = 6으로 하여 R²에 대해 풀면 됩니다.",
})
step("adjusted_five_six", say={"en": "each model's adjusted R², from its own R² and its own number of predictors, the intercept not counted", "ko": "각 모형의 R²과 절편을 세지 않은 설명변수 개수로 구한 수정 결정계수"})
step("sixth_share", say={"en": "the gain in unadjusted R², as a fraction of what the five predictors leave unexplained", "ko": "수정하지 않은 R²의 증가량을 다섯 변수가 설명하지 못한 몫에 대한 비율로 나타낸 값"})
step("break_even_r2", say={"en": "the unadjusted R² at which the six-predictor model's adjusted R² equals that of the five", "ko": "여섯 변수 모형의 수정 결정계수가 다섯 변수 모형과 같아지게 하는, 수정하지 않은 R²"})
mistake("intercept-free", replace="6}) - 1", by="6})", say={
    "en": "This divides by n − k. Does k include the intercept?",
    "ko": "n − k로 나누었습니다. k에 절편이 포함되어 있나요?",
})
mistake("share-of-explained", replace="/ (1 - r2_five)", by="/ r2_five", say={
    "en": "This compares the gain with what the five predictors explain. How much was left for the sixth to work on?",
    "ko": "증가량을 다섯 변수가 이미 설명한 비율과 비교했습니다. 여섯 번째 변수가 설명할 수 있도록 남아 있던 비율은 얼마인가요?",
})

# %% tags=["explanation"]
print(f"R² rises by {100 * (r2_six - r2_five):.1f} percentage points, and needed {100 * (break_even_r2 - r2_five):.1f}")
print(f"adjusted R²: {adjusted_five_six['five']:.5f} with five, {adjusted_five_six['six']:.5f} with six")
print(f"share removed: {sixth_share:.1%}, against 1/{residual_df['five']} = {1 / residual_df['five']:.1%} by chance")
print(f"partial F (the square of its t): {residual_df['six'] * sixth_share / (1 - sixth_share):.4f}")

# %% [markdown] tags=["explanation"]
# The unexplained variation is spread over $n - k - 1$ degrees of freedom, and a column of pure noise removes, on
# average, one degree's share of it. Adjusted $R^2$ rises only when a new predictor beats that share. The sixth
# does not.
# <!-- ko -->
# 설명되지 않은 변동은 $n - k - 1$개의 자유도에 나뉘어 있고, 순수한 잡음으로 만든 열도 평균적으로 자유도 하나만큼의 몫을
# 줄입니다. 수정 결정계수는 새 설명변수가 그 몫보다 많이 줄일 때에만 올라갑니다. 여섯 번째 변수는 여기에 미치지 못합니다.

# %% [markdown] tags=["question"]
# ### Should the sixth predictor stay?
# The study of 31 stores aims to predict new stores. Which advice, with its reason, do `adjusted_five_six` and the other figures support?
# <!-- ko -->
# ### 여섯 번째 설명변수를 남겨야 할까요?
# 매장 31곳을 조사한 이 연구의 목적은 새 매장에 대한 예측입니다. 결론과 이유가 모두 `adjusted_five_six`를 비롯한 연구의 수치로 뒷받침되는 것은 무엇인가요?

# %%
sixth_verdict = "d"  # SOLUTION

# %% tags=["checks"]
about(topics="keeping a predictor", minutes=4)
choice(
    "sixth_verdict",
    points=1,
    a=option(
        {"en": "Keep it: R² rose, so the model is likely to predict new stores better.", "ko": "남깁니다. R²이 올랐으니 새 매장도 더 잘 예측할 것입니다."},
        why={"en": "On the fitted rows even random numbers raise R². A rise alone says nothing about new stores.", "ko": "적합에 쓴 행에서는 난수를 넣어도 R²이 오릅니다. 올랐다는 사실만으로는 새 매장에 관해 알 수 없습니다."},
    ),
    b=option(
        {"en": "Drop it: so small a gain means little correlation with the response.", "ko": "뺍니다. 증가량이 작으니 반응변수와 상관도 작을 것입니다."},
        why={"en": "It is the partial correlation that is small. A near copy of one of the five could be strongly correlated with the response and still add nothing.", "ko": "작은 것은 편상관계수입니다. 다섯 변수 중 하나와 거의 같은 변수라면 반응변수와 상관이 높아도 보태는 것이 없습니다."},
    ),
    c=option(
        {"en": "Drop it: so small a gain means that the other slopes hardly change.", "ko": "뺍니다. 증가량이 작으니 다른 기울기도 거의 그대로일 것입니다."},
        why={"en": "Fit and slopes are separate matters. A predictor closely tied to another can move that one's slope a long way while R² barely stirs.", "ko": "적합도와 기울기는 별개입니다. 다른 변수와 밀접한 변수는 R²을 거의 바꾸지 않으면서도 그 변수의 기울기를 크게 바꿀 수 있습니다."},
    ),
    d=option(
        {"en": "Drop it: so small a gain is less than noise would bring, on average.", "ko": "뺍니다. 증가량이 잡음 열의 평균적인 기여보다 작은 셈입니다."},
        why={"en": "It removes less of the unexplained variation than a random column would on average, so adjusted R² falls.", "ko": "난수로 만든 열이 평균적으로 줄이는 것보다도 변동을 적게 줄이므로 수정 결정계수가 내려갑니다."},
    ),
)
hint({
    "en": "Test each reason: could the study have these figures while that reason is false? Try a sixth predictor that is almost a copy of the first.",
    "ko": "보기의 이유가 거짓인데도 같은 수치가 나올 수 있는지 하나씩 따져 보세요. 여섯 번째 변수가 첫 번째 변수와 거의 같은 경우를 생각해 보세요.",
})

# %% [markdown] tags=["explanation"]
# For prediction, the sixth has not earned its place. That does not prove its slope zero, with so few stores. And if
# the aim is to estimate another predictor's partial effect, the sixth may be needed whatever it does for $R^2$<!-- for:short_gamma0 -->, as the
# next part shows<!-- end -->.
# <!-- ko -->
# 예측이 목적이라면 여섯 번째 변수를 넣을 근거가 없습니다. 매장 수가 적으므로 그 기울기가 0이라고 증명된 것은 아닙니다.
# 또 다른 변수의 부분효과를 추정하는 것이 목적이라면 $R^2$과 상관없이 이 변수가 필요할 수 있습니다.<!-- for:short_gamma0 --> 이어서 그 이유를 봅니다.<!-- end -->

# %% [markdown]
# ## A world where we know the truth
# With observed data we never see the true coefficients, so we cannot see a bias either. Let us invent a world, with
# the same $X_1$ (newspaper), $X_2$ (radio) and $Y$ (sales), that obeys two equations:
#
# $$X_2 = \delta_0 + \delta_1 X_1 + v$$
#
# $$Y = \beta_0 + \beta_1 X_1 + \beta_2 X_2 + \varepsilon$$
#
# The noises $v$ and $\varepsilon$ have mean zero, and are independent of $X_1$ and of each other. The first equation
# only describes how the budgets go together: neither causes the other. The second says what they do to sales, and in it
# newspaper advertising truly does a little **harm**.
#
# The world borrows its means and scales from `media`, but we choose the strength of each link. The Series `world` holds
# the parameters: `world["beta1"]` is $\beta_1$, and so on; `sd_v` and `sd_epsilon` are the noises' standard deviations.
# <!-- ko -->
# ## 참값을 아는 세계
# 관측 데이터에서는 참 회귀계수를 볼 수 없으니 편향도 볼 수 없습니다. 그래서 $X_1$(신문), $X_2$(라디오), $Y$(판매량)가 다음
# 두 식을 따르는 가상의 세계를 만듭니다.
#
# $$X_2 = \delta_0 + \delta_1 X_1 + v$$
#
# $$Y = \beta_0 + \beta_1 X_1 + \beta_2 X_2 + \varepsilon$$
#
# 잡음 $v$와 $\varepsilon$은 평균이 0이고 서로 독립이며, $X_1$과도 독립입니다. 첫째 식은 두 광고비가 함께 움직이는 모습을
# 나타낼 뿐, 한쪽이 다른 쪽의 원인이라는 뜻은 아닙니다. 둘째 식은 광고비가 판매량에 미치는 효과를 나타내며, 여기서 신문 광고는
# 판매량을 오히려 조금 **줄입니다**.
#
# 평균과 척도는 `media`에서 가져오고 관계의 세기는 직접 정합니다. 모수는 Series `world`에 있습니다. 예를 들어
# `world["beta1"]`이 $\beta_1$이고, `sd_v`와 `sd_epsilon`은 두 잡음의 표준편차입니다.

# %%
def invent_world(table):
    mean, spread = table.mean(), table.std()
    delta1 = 0.4 * spread["Radio"] / spread["Newspaper"]
    beta1 = -0.1 * spread["Sales"] / spread["Newspaper"]
    beta2 = 0.7 * spread["Sales"] / spread["Radio"]
    return pd.Series({
        "delta0": mean["Radio"] - delta1 * mean["Newspaper"],
        "delta1": delta1,
        "beta0": mean["Sales"] - beta1 * mean["Newspaper"] - beta2 * mean["Radio"],
        "beta1": beta1,
        "beta2": beta2,
        "sd_v": 0.9 * spread["Radio"],
        "sd_epsilon": 0.7 * spread["Sales"],
    })


world = invent_world(media)
world

# %% [markdown] tags=["question"]
# ### What is the short model really estimating?
# An analyst in this world has no record of radio budgets, and fits the short model $Y = \gamma_0 + \gamma_1 X_1 + u$.
#
# On paper, substitute the equation for $X_2$ into the equation for $Y$. Collect a constant, a multiple of $X_1$, and a
# remainder $u$. Check that your $u$ has mean zero and is uncorrelated with $X_1$: that makes the first two the
# line that least squares aims at. Then, from the entries of `world`, set
#
# - `short_gamma0` to $\gamma_0$ and `short_gamma1` to $\gamma_1$;
# - `omitted_bias` to the **omitted-variable bias**: the short model's slope minus the true partial effect.
# <!-- ko -->
# ### 짧은 모형이 실제로 추정하는 것은 무엇일까요?
# 이 세계의 한 분석가는 라디오 광고비 기록이 없어서 짧은 모형 $Y = \gamma_0 + \gamma_1 X_1 + u$를 적합합니다.
#
# 손으로 직접 $X_2$의 식을 $Y$의 식에 대입하고, 상수항과 $X_1$의 항과 나머지 $u$로 정리하세요. 그 $u$의 평균이 0이고 $X_1$과
# 상관이 없는지 확인하세요. 그렇다면 앞의 두 항이 바로 최소제곱법이 추정하는 직선입니다. 이어서 `world`의 값으로 다음을 구하세요.
#
# - `short_gamma0`에 $\gamma_0$을, `short_gamma1`에 $\gamma_1$을 저장하세요.
# - `omitted_bias`에 **누락변수 편향**, 곧 짧은 모형의 기울기에서 참 부분효과를 뺀 값을 저장하세요.

# %%
short_gamma0 = world["beta0"] + world["beta2"] * world["delta0"]  # SOLUTION
short_gamma1 = world["beta1"] + world["beta2"] * world["delta1"]  # SOLUTION
omitted_bias = short_gamma1 - world["beta1"]  # SOLUTION

# %% tags=["checks"]
about(topics="omitted-variable bias", minutes=11, needs=["marginal_slope"])
answer("short_gamma0", points=1)
answer("short_gamma1", points=1)
answer("omitted_bias", points=1)
hint({
    "en": "After the substitution, β₂ multiplies a bracket of three terms. One is constant, one holds X₁ and one is noise. No regression is needed.",
    "ko": "대입하면 항이 세 개인 괄호에 β₂가 곱해집니다. 하나는 상수, 하나는 X₁의 항, 하나는 잡음입니다. 회귀를 적합할 필요는 없습니다.",
})
step("short_gamma0", say={"en": "the whole constant once the equation for X₂ is substituted, from the entries of `world` and with no fit", "ko": "적합 없이 `world`의 값으로, X₂의 식을 대입한 뒤 모은 상수항 전체"})
step("short_gamma1", say={"en": "all that multiplies X₁ once the equation for X₂ is substituted: its own effect and the part that comes through X₂", "ko": "X₂의 식을 대입한 뒤 X₁에 곱해지는 계수 전체, 곧 자신의 효과와 X₂를 거쳐 오는 몫"})
step("omitted_bias", say={"en": "the short model's slope minus the true partial effect of X₁", "ko": "짧은 모형의 기울기에서 X₁의 참 부분효과를 뺀 값"})
mistake("same-intercept", replace=' + world["beta2"] * world["delta0"]', by="", say={
    "en": "This is the long model's intercept. The equation for X₂ has a constant too: where does it go?",
    "ko": "긴 모형의 절편 그대로입니다. X₂의 식에도 상수항이 있는데, 그것은 어디로 가나요?",
})
mistake("bias-reversed", replace='short_gamma1 - world["beta1"]', by='world["beta1"] - short_gamma1', say={
    "en": "The subtraction is reversed. If an estimate tends to be too high, is its bias positive or negative?",
    "ko": "뺄셈의 순서가 반대입니다. 추정값이 참값보다 크게 나오는 경향이 있다면 편향은 양수인가요, 음수인가요?",
})
conclusion("the bias reverses the sign", 'world["beta1"] < 0 < short_gamma1')

# %% tags=["explanation"]
print(f"β₁ {world['beta1']:+.6f}, bias {omitted_bias:+.6f}, γ₁ {short_gamma1:+.6f}")

# %% [markdown] tags=["explanation"]
# Substituting gives
#
# $$Y = \underbrace{(\beta_0 + \beta_2\delta_0)}_{\gamma_0} + \underbrace{(\beta_1 + \beta_2\delta_1)}_{\gamma_1} X_1 + \underbrace{(\beta_2 v + \varepsilon)}_{u}.$$
#
# Both $v$ and $\varepsilon$ are uncorrelated with $X_1$, so $u$ is too. The bias is $\beta_2\delta_1$. It is zero only if
# $\beta_2 = 0$ or $\delta_1 = 0$, and it is positive when they have the same sign. Here it is large enough to make a
# harmful budget look helpful. Were $\varepsilon$ correlated with $X_1$, the formula would fail, and the long model would
# be biased as well.
# <!-- ko -->
# 대입해 정리하면 다음과 같습니다.
#
# $$Y = \underbrace{(\beta_0 + \beta_2\delta_0)}_{\gamma_0} + \underbrace{(\beta_1 + \beta_2\delta_1)}_{\gamma_1} X_1 + \underbrace{(\beta_2 v + \varepsilon)}_{u}$$
#
# $v$와 $\varepsilon$이 모두 $X_1$과 상관이 없으므로 $u$도 그렇습니다. 편향은 $\beta_2\delta_1$입니다. $\beta_2 = 0$이거나
# $\delta_1 = 0$일 때에만 0이고, 둘의 부호가 같으면 양수입니다. 여기서는 해로운 광고가 이로워 보일 만큼 편향이 큽니다. 만약
# $\varepsilon$이 $X_1$과 상관되어 있다면 이 공식은 성립하지 않고 긴 모형에도 편향이 생깁니다.

# %% [markdown] tags=["question"]
# ### Do 300 studies agree with your algebra?
# Bias is a statement about the average over repeated studies, so let us repeat the study. All 300 studies have the same
# 140 newspaper budgets, `study_x1`, and each has noise of its own. The noise is drawn for you below, already at the
# right scale: row $s$ of `v_draws` and of `epsilon_draws` belongs to study $s$. **Draw no random numbers yourself.**
#
# For each study, compute $X_2$ and then $Y$ from the world's two equations (keep any negative values), and fit the
# short model.
#
# - Set `short_estimates` to the 300 estimated slopes, in the order of the rows.
# - Set `simulated_bias` to their mean minus the true partial effect.
#
# Use `np.polyfit` or array arithmetic for the slopes: 300 formula fits are slow.
# <!-- ko -->
# ### 300번의 연구는 유도한 식과 맞을까요?
# 편향은 연구를 되풀이했을 때의 평균에 관한 이야기이므로 실제로 되풀이해 봅시다. 300번의 연구에서 신문 광고비 140개
# (`study_x1`)는 모두 같고 잡음만 매번 다릅니다. 잡음은 척도까지 맞추어 아래에 미리 뽑아 두었습니다. `v_draws`와
# `epsilon_draws`의 $s$번째 행이 $s$번째 연구의 잡음입니다. **난수를 직접 뽑지 마세요.**
#
# 연구마다 이 세계의 두 식으로 $X_2$와 $Y$를 차례로 계산하고(음수가 나와도 그대로 둡니다) 짧은 모형을 적합하세요.
#
# - `short_estimates`에 기울기의 추정값 300개를 행 순서대로 저장하세요.
# - `simulated_bias`에 그 평균에서 참 부분효과를 뺀 값을 저장하세요.
#
# `smf.ols`로 300번 적합하면 느리므로 기울기는 `np.polyfit`이나 배열 연산으로 구하세요.

# %%
study_x1 = media["Newspaper"].to_numpy()
# RandomState gives the same draws in every version of NumPy.
standard_draws = np.random.RandomState(8).standard_normal((2, 300, 140))
v_draws = world["sd_v"] * standard_draws[0]
epsilon_draws = world["sd_epsilon"] * standard_draws[1]

# %%
# BEGIN SOLUTION NO PROMPT
study_x2 = world["delta0"] + world["delta1"] * study_x1 + v_draws
study_y = world["beta0"] + world["beta1"] * study_x1 + world["beta2"] * study_x2 + epsilon_draws
# Given a table of responses, polyfit fits one line to each column.
# END SOLUTION
short_estimates = np.polyfit(study_x1, study_y.T, 1)[0]  # SOLUTION
simulated_bias = short_estimates.mean() - world["beta1"]  # SOLUTION

# %% tags=["figure"]
if grader.filled(short_estimates):
    figure, axes = plt.subplots(figsize=(6.5, 3.5), layout="constrained")
    axes.hist(np.ravel(short_estimates), bins=20, histtype="stepfilled", color="#56B4E9")
    axes.axvline(world["beta1"], color="#D55E00", linewidth=2, label="True partial effect")
    axes.axvline(np.ravel(short_estimates).mean(), color="black", linestyle="--", label="Mean estimate")
    axes.set(xlabel="Estimated slope of the short model", ylabel="Number of studies")
    axes.legend(loc="upper right")
    plt.show()

# %% tags=["checks"]
about(topics="simulating a bias", minutes=15)
answer("short_estimates", points=2)
answer("simulated_bias", points=1)
hint({
    "en": "Get one study right first, from row 0 of both tables of draws, then loop. `np.polyfit(x, y, 1)` returns the slope, then the intercept. The analyst's fit does not see X₂.",
    "ko": "먼저 두 잡음 배열의 0번 행으로 연구 하나를 계산해 본 뒤 반복문으로 넓히세요. `np.polyfit(x, y, 1)`은 기울기와 절편을 차례로 반환합니다. 분석가의 적합에는 X₂가 들어가지 않습니다.",
})
step("short_estimates", say={"en": "each study's slope of Y on X₁ alone with an intercept, where X₂ and then Y come from the world's equations with that study's own row of both noise tables", "ko": "두 잡음 배열에서 그 연구의 행을 써서 주어진 두 식으로 X₂와 Y를 차례로 만든 뒤, 절편을 넣고 Y를 X₁에만 회귀한 연구별 기울기"})
step("simulated_bias", say={"en": "the mean of the estimated slopes minus the true partial effect of X₁", "ko": "추정한 기울기의 평균에서 X₁의 참 부분효과를 뺀 값"})
mistake("radio-without-noise", replace=" + v_draws", by="", say={
    "en": "Here X₂ is an exact line in X₁, the same in every study. Which term of its equation is missing?",
    "ko": "X₂가 X₁의 정확한 일차식이어서 모든 연구에서 똑같습니다. X₂의 식에서 어느 항이 빠졌나요?",
})
mistake("radio-out-of-world", replace=' + world["beta2"] * study_x2', by="", say={
    "en": "Radio is missing from your simulated sales. Who omits it: the world, or only the analyst?",
    "ko": "판매량을 생성할 때 라디오가 빠졌습니다. 라디오를 빠뜨리는 것은 이 세계인가요, 분석가뿐인가요?",
})
mistake("bias-from-gamma", replace='.mean() - world["beta1"]', by=".mean() - short_gamma1", say={
    "en": "This is the distance from the short model's own target, which is only simulation noise. Which parameter did the analyst hope to learn?",
    "ko": "짧은 모형 자신의 목표값과의 차이여서 모의실험의 오차만 남습니다. 분석가가 알고 싶었던 모수는 무엇인가요?",
})
conclusion("the simulation agrees with the algebra", "abs(simulated_bias - omitted_bias) < 2 * short_estimates.std() / 300**0.5")
conclusion("most studies get the sign wrong", "(short_estimates > 0).mean() > 0.9")

# %% tags=["explanation"]
from scipy import stats

study_fits = [stats.linregress(study_x1, sales) for sales in study_y]
print(f"bias: {omitted_bias:.5f} derived, {simulated_bias:.5f} simulated")
print(f"standard error of the simulated bias: {short_estimates.std(ddof=1) / np.sqrt(300):.5f}")
print(f"studies that find a positive slope: {(short_estimates > 0).sum()} of 300")
print(f"positive, with p < 0.05: {sum(fit.slope > 0 and fit.pvalue < 0.05 for fit in study_fits)} of 300")

# %% [markdown] tags=["explanation"]
# The simulated bias lies within two of its standard errors of the derived one. The estimates scatter around $\gamma_1$,
# not $\beta_1$, and nearly all the studies get the sign wrong. Many fall short of $p < 0.05$, so they would not all report an
# effect. But pooling them would only confirm the wrong sign: studies that share a bias agree without being right.
# <!-- ko -->
# 모의실험으로 얻은 편향과 유도한 편향의 차이는 표준오차의 두 배 이내입니다. 추정값은 $\beta_1$이 아니라 $\gamma_1$ 주위에
# 흩어져 있고, 거의 모든 연구가 부호를 반대로 추정합니다. $p < 0.05$에 이르지 못하는 연구도 많으므로 모두가 효과를
# 보고하지는 않을 것입니다. 그러나 결과를 종합하면 틀린 부호만 굳어집니다. 같은 편향을 지닌 연구들은 서로 일치해도 옳은 것이 아닙니다.

# %% [markdown] tags=["question"]
# ### Would more markets help?
# Suppose that each study had 14,000 markets from the same world, in place of 140. What would happen to the histogram
# of the short model's slopes, `short_estimates`?
# <!-- ko -->
# ### 시장을 더 많이 조사하면 나아질까요?
# 연구마다 같은 세계의 시장을 140곳이 아니라 14,000곳 조사한다고 합시다. 짧은 모형의 기울기(`short_estimates`)를 그린 히스토그램은 어떻게 될까요?

# %%
more_markets_outcome = "a"  # SOLUTION

# %% tags=["checks"]
about(topics="bias and sample size", minutes=4)
choice(
    "more_markets_outcome",
    points=1,
    a=option(
        {"en": "It would narrow, and its center would stay where it is.", "ko": "폭은 좁아지고, 중심은 지금 자리에 그대로 있습니다."},
        why={"en": "The spread falls as 1/√n, but n appears nowhere in the bias. The studies grow surer of the wrong number.", "ko": "폭은 1/√n에 비례해 줄지만 편향의 식에는 n이 없습니다. 틀린 값을 더 확신하게 될 뿐입니다."},
    ),
    b=option(
        {"en": "It would narrow, and its center would move over to β₁.", "ko": "폭은 좁아지고, 중심은 β₁ 쪽으로 옮겨 갑니다."},
        why={"en": "A large sample averages away noise. The tie between the two budgets is not noise: it is there in every new market.", "ko": "표본이 크면 잡음은 상쇄됩니다. 그러나 두 광고비의 관계는 잡음이 아니어서 새로 조사한 시장에도 그대로 있습니다."},
    ),
    c=option(
        {"en": "It would keep its width, as each market is just as noisy.", "ko": "시장 하나하나의 잡음은 그대로이므로 폭도 그대로입니다."},
        why={"en": "The histogram shows estimates, not markets. Each estimate pools all the markets of its study.", "ko": "히스토그램에 그린 것은 시장이 아니라 추정값입니다. 추정값 하나는 그 연구의 모든 시장을 종합한 값입니다."},
    ),
    d=option(
        {"en": "It would move further from β₁, as the bias would add up.", "ko": "편향이 시장마다 쌓이므로 β₁에서 더 멀어집니다."},
        why={"en": "A slope is a kind of average over markets, not a total. What grows with the sample is the t statistic.", "ko": "기울기는 시장들의 합계가 아니라 일종의 평균입니다. 표본과 함께 커지는 것은 t 통계량입니다."},
    ),
)
hint({
    "en": "Take the center and the width separately, and ask what each depends on.",
    "ko": "중심과 폭을 따로 놓고, 각각 무엇에 따라 정해지는지 생각해 보세요.",
})

# %% [markdown] tags=["explanation"]
# A hundred times the markets gives a tenth of the spread around the same center. A confidence interval measures only
# that spread, so it would miss $\beta_1$ all the more reliably.
# <!-- ko -->
# 시장이 100배가 되면 중심은 그대로이고 폭만 10분의 1이 됩니다. 신뢰구간은 이 폭만 반영하므로 $\beta_1$을 더욱 확실하게
# 놓치게 됩니다.

# %% [markdown] tags=["question"]
# ### How could the analyst get it right?
# The analyst can afford one of two things: (i) record the radio budgets and fit the long model, or (ii) assign the
# newspaper budgets by lottery, with radio budgets settled beforehand, and fit the short model.
#
# In four to six sentences, state the formula behind `omitted_bias`, in symbols, and when it is zero. Explain why each plan
# removes it. Then say which plan you would trust more outside our invented world, and why.
# <!-- ko -->
# ### 분석가는 어떻게 해야 올바른 답을 얻을까요?
# 분석가는 두 방법 중 하나만 택할 수 있습니다. (i) 라디오 광고비를 조사해 긴 모형을 적합합니다. (ii) 라디오 광고비를 미리
# 확정해 둔 뒤 신문 광고비를 추첨으로 배정하고 짧은 모형을 적합합니다.
#
# 네 문장에서 여섯 문장으로 답하세요. `omitted_bias`의 공식을 기호로 쓰고 언제 0이 되는지 밝힌 뒤, 두 방법이 각각 편향을 없애는 이유를
# 설명하세요. 가상의 세계가 아닌 현실에서는 어느 방법을 더 믿겠는지도 이유와 함께 쓰세요.

# %% tags=["checks"]
about(topics="adjustment or randomization", minutes=13)
written(
    "bias_remedies",
    points=4,
    rubric={
        "en": "- 1: gives the bias as $\\beta_2\\delta_1$, zero when either factor is\n- 1: plan (i) takes radio out of the error, so that the slope uses only newspaper variation unrelated to radio\n- 1: plan (ii) makes $\\delta_1 = 0$, although radio still affects sales\n- 1: prefers the lottery, because the long model needs $\\varepsilon$ uncorrelated with the budgets, which another omitted variable would break",
        "ko": "- 1점: 편향을 $\\beta_2\\delta_1$으로 쓰고, 두 인수 중 하나가 0이면 사라진다고 설명\n- 1점: 방법 (i)은 라디오를 오차항에서 꺼내므로 라디오와 무관한 신문의 변동만으로 기울기를 추정한다고 설명\n- 1점: 방법 (ii)는 라디오가 여전히 판매량에 영향을 주어도 $\\delta_1 = 0$으로 만든다고 설명\n- 1점: 긴 모형은 $\\varepsilon$이 광고비와 무상관이어야 하는데 다른 누락변수가 이를 깰 수 있음을 들어 추첨을 선택",
    },
    model={
        "en": "The short model's slope is biased by $\\beta_2\\delta_1$, which is zero if radio has no partial effect or is uncorrelated with newspaper spending. Plan (i) moves radio from the error into the model, so the slope rests only on the newspaper variation that radio does not predict. Plan (ii) leaves radio in the error, but a lottery is unrelated to budgets settled beforehand, so $\\delta_1 = 0$. In the invented world both work, because we made $\\varepsilon$ independent of the budgets. Outside it I would trust the lottery, since the long model adjusts only for what was recorded, while random assignment also cuts the tie to market size and to everything that nobody thought of.",
        "ko": "짧은 모형의 기울기는 $\\beta_2\\delta_1$만큼 편향되며, 라디오의 부분효과가 없거나 라디오가 신문 광고비와 상관이 없으면 편향은 0입니다. 방법 (i)은 라디오를 오차항에서 모형 안으로 옮기므로, 라디오로 예측되지 않는 신문의 변동만으로 기울기를 추정합니다. 방법 (ii)는 라디오를 오차항에 남겨 두지만, 추첨은 미리 확정한 광고비와 무관하므로 $\\delta_1 = 0$이 됩니다. 가상의 세계에서는 $\\varepsilon$을 광고비와 독립으로 만들었기 때문에 두 방법이 모두 통합니다. 현실에서는 추첨을 더 믿겠습니다. 긴 모형은 기록된 변수만 보정하지만, 무작위 배정은 시장 규모는 물론 아무도 생각하지 못한 요인과의 관계까지 끊기 때문입니다.",
    },
)
hint({
    "en": "Which of the world's parameters does a lottery change? And which assumption about ε did we simply build into the world?",
    "ko": "추첨은 이 세계의 모수 중 무엇을 바꾸나요? 또 ε에 관한 가정 중 우리가 세계를 만들면서 그냥 정해 버린 것은 무엇인가요?",
})

# %% [markdown]
# ## Recap
# - Marginal and partial slopes answer different questions, and each is right for its own.
# - A partial slope is a simple slope between residuals, once the other predictors are taken out of both sides.
# - A new predictor can work only on what the others leave unexplained. Judge it by its share of that.
# - The short model estimates the partial effect plus a bias, which substitution reveals and simulation confirms.
# - Calling a partial slope a cause takes an assumption about everything that is still left out.
# <!-- ko -->
# ## 정리
# - 주변 기울기와 편회귀계수는 서로 다른 질문에 답하며, 각 질문에 대해서는 둘 다 옳습니다.
# - 편회귀계수는 양쪽에서 다른 설명변수를 제거하고 남은 잔차끼리의 단순회귀 기울기입니다.
# - 새 설명변수는 다른 변수들이 남긴 변동만 설명할 수 있으므로, 그중 얼마를 설명하는지로 평가합니다.
# - 짧은 모형은 부분효과에 편향이 더해진 값을 추정합니다. 이 편향은 대입으로 유도하고 모의실험으로 확인할 수 있습니다.
# - 편회귀계수를 인과효과로 읽으려면 여전히 모형 밖에 있는 모든 요인에 관한 가정이 필요합니다.
