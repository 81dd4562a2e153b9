# %% tags=["lesson"]
# %reload_ext autograder
lesson(
    title={"en": "Sums of squares: how good is a line?", "ko": "제곱합: 회귀직선은 얼마나 잘 맞을까요?"},
    topics="SST = SSReg + SSE and when it fails, R² three ways, standardizing, the ANOVA table and F test, a baseline for R²",
    data=["kospi.csv"],
    languages=["en", "ko"],
    in_code={"ko": {
        "A day on which both parts show well in the figure.": "그림에서 두 부분이 모두 잘 보이는 날을 고릅니다.",
        "least-squares line": "최소제곱 직선",
        "mean close": "평균 종가",
        "the marked day": "표시한 날",
        "Open (index points)": "시가(지수 포인트)",
        "Close (index points)": "종가(지수 포인트)",
        "total": "총편차",
        "explained part": "설명된 편차",
        "residual part": "잔차",
        "One day's deviation": "하루의 편차",
        "All days": "전체 기간",
        "total deviation, squared: {day_parts.sum() ** 2:10.1f}": "총편차의 제곱: {day_parts.sum() ** 2:.1f}",
        "the two squares:          {(day_parts**2).sum():10.1f}": "두 제곱의 합: {(day_parts**2).sum():.1f}",
        "the cross term:           {day_cross_term:10.1f}": "교차항: {day_cross_term:.1f}",
        "SST, SSReg and SSE, in that order.": "SST, SSReg, SSE를 이 순서로 반환합니다.",
        "The three formulas for R², in the order given above.": "R²의 세 공식으로 구한 값을 위의 순서대로 반환합니다.",
        "first fitted values:": "처음 사흘의 적합값:",
        "R² from these sums:   {standard_sums['SSReg'] / standard_sums['SST']:.6f}": "제곱합으로 구한 R²: {standard_sums['SSReg'] / standard_sums['SST']:.6f}",
        "R² from statsmodels:  {standard_ols.rsquared:.6f}": "statsmodels의 R²: {standard_ols.rsquared:.6f}",
        "R² from scikit-learn: {standard_line.score(z_open.reshape(-1, 1), z_close):.6f}": "scikit-learn의 R²: {standard_line.score(z_open.reshape(-1, 1), z_close):.6f}",
        "df": "자유도",
        "SS": "제곱합",
        "MS": "평균제곱",
        "SS, standardized": "표준화한 제곱합",
        "MS, standardized": "표준화한 평균제곱",
        "F = {f_statistic:.3f}; standardized, {standard_ols.fvalue:.3f}": "F = {f_statistic:.3f}, 표준화한 뒤에는 {standard_ols.fvalue:.3f}",
        "the slope's t, squared = {kospi_line.tvalues[1] ** 2:.3f}": "기울기의 t를 제곱한 값 = {kospi_line.tvalues[1] ** 2:.3f}",
        "5% critical value = {f_critical:.3f}": "5% 임계값 = {f_critical:.3f}",
        "2.5% and 97.5% quantiles: {:.3f} and {:.3f}": "2.5% 분위수와 97.5% 분위수: {:.3f}, {:.3f}",
        "root of MSE = {np.sqrt(mean_squares['MSE']):.2f} index points": "MSE의 제곱근 = {np.sqrt(mean_squares['MSE']):.2f} 지수 포인트",
        "Mean close": "평균 종가",
        "Guess: Close = Open": "추측: 종가 = 시가",
        "Least-squares line": "최소제곱 직선",
        "Trading day": "거래일",
        "Error (index points)": "오차(지수 포인트)",
        "R² of the line:  {kospi_line.rsquared:.5f}, with slope {kospi_line.params[1]:.4f}": "직선의 R²: {kospi_line.rsquared:.5f}, 기울기 {kospi_line.params[1]:.4f}",
        "R² of the guess: {guess_r_squared:.5f}": "추측의 R²: {guess_r_squared:.5f}",
        "share of the guess's squared error removed: {error_removed:.1%}": "추측의 제곱오차 중 줄어든 비율: {error_removed:.1%}",
        "Close − Open on Open: R² = {move_line.rsquared:.4f}, F test's p = {move_line.f_pvalue:.2f}": "시가로 (종가 − 시가) 예측: R² = {move_line.rsquared:.4f}, F 검정의 p = {move_line.f_pvalue:.2f}",
    }},
)

# %% [markdown]
# The KOSPI is Korea's main stock index. A straight line predicts each day's closing level from its opening level
# with an $R^2$ that most researchers only dream of.<!-- for:market_reply --> **Have we found a way to foresee the market?**<!-- end -->
#
# <!-- for:lesson -->
# To answer, we need to know exactly what $R^2$ measures. By the end you will be able to
#
# - split the variation of a response into an explained and a residual part, and say when the parts add up;
# - compute $R^2$ in three ways, and tell which one still measures accuracy when they disagree;
# - build an analysis-of-variance (ANOVA) table and carry out its F test;
# - judge a model against a sensible baseline.
# <!-- end -->
#
# ## The line
# On day $i$ of $n$, let $x_i$ be the opening level and $y_i$ the closing level, in index points. The model is
#
# $$y_i = \beta_0 + \beta_1 x_i + \varepsilon_i,$$
#
# where the intercept $\beta_0$ and slope $\beta_1$ are unknown, and $\varepsilon_i$ is a random error with mean 0 and variance $\sigma^2$.
# **Least squares** chooses the estimates $b_0$ and $b_1$ that bring the **fitted values** $\hat y_i = b_0 + b_1 x_i$
# closest to the data, by making $\sum (y_i - \hat y_i)^2$ as small as possible. We write $\bar y$ for the mean of the $y_i$.
# <!-- ko -->
# 코스피(KOSPI)는 한국의 대표 주가지수입니다. 그날의 시가로 종가를 예측하는 직선을 구해 보면, 다른 연구에서는 보기 힘들 만큼
# 높은 결정계수 $R^2$이 나옵니다.<!-- for:market_reply --> **그렇다면 시장을 내다보는 방법을 찾은 것일까요?**<!-- end -->
#
# <!-- for:lesson -->
# 이 물음에 답하려면 $R^2$이 정확히 무엇을 재는지 알아야 합니다. 이 실습을 마치면 다음을 할 수 있습니다.
#
# - 반응변수의 변동을 설명된 부분과 잔차 부분으로 나누고, 두 부분의 합이 언제 전체와 같은지 말할 수 있습니다.
# - $R^2$을 세 가지 방법으로 구하고, 값이 서로 다를 때 어느 것이 예측의 정확도를 나타내는지 가려낼 수 있습니다.
# - 분산분석표를 만들고 F 검정을 할 수 있습니다.
# - 알맞은 비교 기준을 세워 모형을 평가할 수 있습니다.
# <!-- end -->
#
# ## 회귀직선
# 전체 $n$일 가운데 $i$번째 날의 시가(`Open`)를 $x_i$, 종가(`Close`)를 $y_i$라고 합시다. 단위는 지수 포인트이며, 모형은 다음과 같습니다.
#
# $$y_i = \beta_0 + \beta_1 x_i + \varepsilon_i$$
#
# 절편 $\beta_0$와 기울기 $\beta_1$은 모르는 값이고, $\varepsilon_i$는 평균이 0, 분산이 $\sigma^2$인 오차입니다.
# **최소제곱법**은 **적합값** $\hat y_i = b_0 + b_1 x_i$가 데이터에 가장 가까워지도록, 즉 $\sum (y_i - \hat y_i)^2$이
# 가장 작아지도록 추정값 $b_0$, $b_1$을 정합니다. $y_i$의 평균은 $\bar y$로 씁니다.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from sklearn.feature_selection import f_regression
from sklearn.linear_model import LinearRegression

kospi = pd.read_csv("kospi.csv")
n_days = len(kospi)
opens = kospi["Open"].to_numpy()
closes = kospi["Close"].to_numpy()

kospi_line = sm.OLS(closes, sm.add_constant(opens)).fit()
fitted_closes = kospi_line.fittedvalues

# A day on which both parts show well in the figure.
marked_day = int(np.argmax(np.minimum(opens - opens.mean(), closes - opens)))
kospi.head(3)

# %% [markdown]
# Without the opening level, our best constant prediction would be $\bar y$, and we would miss by the **total deviation** $y_i - \bar y$.
# The line cuts that miss in two:
#
# $$\underbrace{y_i - \bar y}_{\text{total}} = \underbrace{(\hat y_i - \bar y)}_{\text{explained}} + \underbrace{(y_i - \hat y_i)}_{\text{residual}}$$
#
# The right panel zooms in on one day to show the three pieces.
# <!-- ko -->
# 시가를 모른 채 한 값으로만 예측해야 한다면 $\bar y$가 최선이고, 이때 예측은 **총편차** $y_i - \bar y$만큼 빗나갑니다.
# 회귀직선은 이 총편차를 설명된 편차와 잔차로 나눕니다.
#
# $$\underbrace{y_i - \bar y}_{\text{총편차}} = \underbrace{(\hat y_i - \bar y)}_{\text{설명된 편차}} + \underbrace{(y_i - \hat y_i)}_{\text{잔차}}$$
#
# 오른쪽 그림은 하루를 골라 확대하여 세 편차를 나타낸 것입니다.

# %% tags=["figure"]
figure, (whole, zoom) = plt.subplots(1, 2, figsize=(9, 3.8), layout="constrained")
at, top, on_line, level = opens[marked_day], closes[marked_day], fitted_closes[marked_day], closes.mean()
reach = top - level
for panel in (whole, zoom):
    panel.plot(opens, closes, ".", color="0.75", markersize=4)
    panel.plot(np.sort(opens), fitted_closes[np.argsort(opens)], color="black", linewidth=1, label="least-squares line")
    panel.axhline(level, color="black", linestyle="--", linewidth=1, label="mean close")
    panel.plot(at, top, "o", color="black", zorder=3, label="the marked day")
    panel.set(xlabel="Open (index points)", ylabel="Close (index points)")
for part, place, low, high, colour, side in [
    ("total", at + 0.7 * reach, level, top, "black", "left"),
    ("explained part", at, level, on_line, "#0072B2", "left"),
    ("residual part", at, on_line, top, "#D55E00", "right"),
]:
    zoom.vlines(place, low, high, color=colour, linewidth=3)
    zoom.text(place, (low + high) / 2, f"  {part}  ", color=colour, ha=side, va="center")
zoom.hlines(top, at, at + 0.7 * reach, color="black", linestyle=":", linewidth=1)
zoom.set(xlim=(at - 0.8 * reach, at + 1.1 * reach), ylim=(level - 0.2 * reach, top + 0.2 * reach), title="One day's deviation")
whole.set_title("All days")
whole.legend(frameon=False)
plt.show()

# %% [markdown] tags=["question"]
# ### Do one day's squares add up?
# The two parts add up to the total deviation. Their squares are another matter, because $(a + b)^2 = a^2 + b^2 + 2ab$.
# The last term, $2ab$, is called the **cross term**.
#
# The marked day is at position `marked_day` of the arrays `closes` and `fitted_closes`. For that day, in index points, set
#
# - `day_parts` to its explained part and its residual, in that order, unsquared and with the signs of the formula above;
# - `day_cross_term` to the cross term of these two parts.
# <!-- ko -->
# ### 하루의 편차는 제곱해도 합이 맞을까요?
# 두 부분을 더하면 총편차가 됩니다. 그러나 $(a + b)^2 = a^2 + b^2 + 2ab$이므로 제곱하면 사정이 달라집니다.
# 마지막 항 $2ab$를 **교차항**이라고 합니다.
#
# 그림에 표시한 날은 배열 `closes`와 `fitted_closes`에서 `marked_day` 위치에 있습니다. 이날의 값을 지수 포인트 단위로 구하세요.
#
# - `day_parts`: 설명된 편차(`explained`)와 잔차(`residual`)를 이 순서로 담습니다. 제곱하지 않으며, 부호는 위 식을 따릅니다.
# - `day_cross_term`: 이 두 부분의 교차항입니다.

# %%
# BEGIN SOLUTION
day_explained = fitted_closes[marked_day] - closes.mean()
day_residual = closes[marked_day] - fitted_closes[marked_day]
# END SOLUTION
day_parts = pd.Series({"explained": day_explained, "residual": day_residual})  # SOLUTION
day_cross_term = 2 * day_explained * day_residual  # SOLUTION

# %% tags=["checks"]
about(topics="deviations, the cross term", minutes=7)
answer("day_parts", points=1)
answer("day_cross_term", points=1)
hint({
    "en": "You need three heights from the figure: the dashed line, the solid line on that day, and the black dot. The mean is taken over all days.",
    "ko": "그림에서 높이 세 개가 필요합니다. 파선, 그날의 회귀직선, 검은 점의 높이입니다. 평균은 전체 기간으로 구합니다.",
})
step("day_explained", say={"en": "the marked day's explained part: its fitted value minus the mean close of all days", "ko": "표시한 날의 설명된 부분, 곧 그날의 적합값에서 전체 기간의 종가 평균을 뺀 값"})
step("day_residual", say={"en": "the marked day's residual: its close minus its fitted value", "ko": "표시한 날의 잔차, 곧 그날의 종가에서 적합값을 뺀 값"})
step("day_parts", say={"en": "the explained part and the residual, in that order, unsquared and with their signs", "ko": "제곱하지 않고 부호를 살린 설명된 부분과 잔차(이 순서대로)"})
step("day_cross_term", say={"en": "the cross term, which is twice the product of the two unsquared parts", "ko": "교차항, 곧 제곱하지 않은 두 부분의 곱의 두 배"})
mistake(
    "residual-reversed",
    replace="closes[marked_day] - fitted_closes[marked_day]",
    by="fitted_closes[marked_day] - closes[marked_day]",
    say={
        "en": "The residual has the wrong sign. Should a day that closes above the line have a positive or a negative residual?",
        "ko": "잔차의 부호가 반대입니다. 종가가 직선보다 위에 있는 날의 잔차는 양수일까요, 음수일까요?",
    },
)
mistake(
    "half-cross-term",
    replace="2 * day_explained",
    by="day_explained",
    say={
        "en": "This is the bare product of the two parts. How often does that product appear when you multiply out the square?",
        "ko": "두 부분을 곱하기만 한 값입니다. 합의 제곱을 전개하면 이 곱이 몇 번 나올까요?",
    },
)
conclusion("both parts of the marked day are positive", "day_parts.min() > 10")

# %% tags=["explanation"]
print(f"total deviation, squared: {day_parts.sum() ** 2:10.1f}")
print(f"the two squares:          {(day_parts**2).sum():10.1f}")
print(f"the cross term:           {day_cross_term:10.1f}")

# %% [markdown] tags=["explanation"]
# On this day both parts are positive, so the cross term is too, and the two squares fall short of the squared total.
# On a day whose parts have opposite signs they overshoot it. Whatever makes squares add up, it does not happen day by day.
# <!-- ko -->
# 이날은 두 부분이 모두 양수여서 교차항도 양수이고, 두 제곱의 합은 총편차의 제곱에 못 미칩니다.
# 두 부분의 부호가 다른 날에는 거꾸로 총편차의 제곱을 넘습니다. 하루씩 보아서는 제곱의 합이 맞지 않습니다.

# %% [markdown] tags=["question"]
# ### Do the squares add up over all days?
# Summing each kind of square over the days gives the **total**, **regression** and **error** (or residual) sums of squares:
#
# $$\text{SST} = \sum (y_i - \bar y)^2$$
#
# $$\text{SSReg} = \sum (\hat y_i - \bar y)^2$$
#
# $$\text{SSE} = \sum (y_i - \hat y_i)^2$$
#
# The names vary from book to book. Many write **TSS** for SST, and **RSS** (residual sum of squares) for SSE.
#
# Textbooks say that SST = SSReg + SSE. Let us put that to the test. Complete `sums_of_squares`, computing each sum **from its own definition**.
# Its arguments are one-dimensional NumPy arrays, and $\bar y$ is always the mean of `observed`.
#
# The cell after yours tries the function on three sets of predictions, and stores the results in `sums_table`:
# our line; a line forced through the origin; and a line fitted to the first 600 days and used on the later ones.
# It also prints `left_over`, which is SST − SSReg − SSE.
# <!-- ko -->
# ### 전체 기간으로 더하면 합이 맞을까요?
# 세 가지 제곱을 각각 모든 날에 대해 더한 것이 **총제곱합**(SST), **회귀제곱합**(SSReg), **잔차제곱합**(SSE)입니다.
#
# $$\text{SST} = \sum (y_i - \bar y)^2$$
#
# $$\text{SSReg} = \sum (\hat y_i - \bar y)^2$$
#
# $$\text{SSE} = \sum (y_i - \hat y_i)^2$$
#
# 약어는 책마다 다릅니다. 총제곱합 SST를 **TSS**로, 잔차제곱합 SSE를 **RSS**로 쓰는 책도 많습니다.
#
# 교과서에는 SST = SSReg + SSE라고 나옵니다. 정말 그런지 확인해 봅시다. 세 제곱합을 **각각의 정의대로** 계산하도록 `sums_of_squares`를 완성하세요.
# 두 인수는 1차원 NumPy 배열이고, $\bar y$는 언제나 `observed`의 평균입니다.
#
# 그다음 셀은 이 함수를 세 가지 예측에 적용하여 결과를 `sums_table`에 저장합니다.
# 세 가지는 주어진 회귀직선(`our line`), 원점을 지나도록 적합한 직선(`no intercept`), 처음 600일로 적합하여 그 뒤의 날에 적용한 직선(`later days`)입니다.
# 함께 출력되는 `left_over`는 빼고 남는 값, 즉 SST − SSReg − SSE입니다.

# %%
def sums_of_squares(observed, predicted):
    """SST, SSReg and SSE, in that order."""
    ss_total = np.sum((observed - observed.mean()) ** 2)  # SOLUTION
    ss_regression = np.sum((predicted - observed.mean()) ** 2)  # SOLUTION
    ss_error = np.sum((observed - predicted) ** 2)  # SOLUTION
    return ss_total, ss_regression, ss_error


# %%
origin_line = sm.OLS(closes, opens).fit()
early_line = np.polyfit(opens[:600], closes[:600], deg=1)
sums_table = pd.DataFrame(
    [
        np.ravel(sums_of_squares(closes, fitted_closes)),
        np.ravel(sums_of_squares(closes, origin_line.fittedvalues)),
        np.ravel(sums_of_squares(closes[600:], np.polyval(early_line, opens[600:]))),
    ],
    index=["our line", "no intercept", "later days"],
    columns=["SST", "SSReg", "SSE"],
)
if grader.filled(*sums_table.iloc[0]):
    left_over = sums_table["SST"] - sums_table["SSReg"] - sums_table["SSE"]
    print(sums_table.assign(left_over=left_over).to_string(float_format="{:.1f}".format))

# %% tags=["checks"]
about(topics="sums of squares", minutes=12)
answer("sums_table", points=3)
hint({
    "en": "Each sum has three steps: subtract, square, add up. Use only the function's two arguments, since it is also called on a shorter run of days.",
    "ko": "세 제곱합 모두 빼고, 제곱하고, 더하는 순서로 구합니다. 더 짧은 기간에도 호출되므로 함수 안에서는 두 인수만 사용하세요.",
})
step("ss_total", say={"en": "SST in every call: the squared distances of the observed values passed in from their own mean, added up", "ko": "호출할 때마다의 SST, 곧 인수로 받은 관측값과 그 평균의 차를 제곱하여 더한 값"})
step("ss_regression", say={"en": "SSReg in every call, from its own definition: the squared distances of the predictions from the mean of the observed values, added up", "ko": "호출할 때마다 정의대로 구한 SSReg, 곧 예측값과 관측값 평균의 차를 제곱하여 더한 값"})
step("ss_error", say={"en": "SSE in every call, from its own definition: the squared differences between observed and predicted values, added up", "ko": "호출할 때마다 정의대로 구한 SSE, 곧 관측값과 예측값의 차를 제곱하여 더한 값"})
mistake(
    "regression-by-subtraction",
    replace="np.sum((predicted - observed.mean()) ** 2)",
    by="ss_total - np.sum((observed - predicted) ** 2)",
    say={
        "en": "SSReg seems to come from subtracting the other two sums, which assumes the very identity that we are testing. What does its own definition say?",
        "ko": "SSReg를 다른 두 제곱합의 차로 구한 것 같습니다. 그러면 확인하려는 등식을 미리 가정하는 셈입니다. SSReg의 정의는 무엇인가요?",
    },
)
mistake(
    "mean-of-predictions",
    replace="predicted - observed.mean()",
    by="predicted - predicted.mean()",
    say={
        "en": "SSReg is measured here from the mean of the predictions. That works for our line, but not in general. Whose mean is in the definition?",
        "ko": "SSReg를 예측값의 평균을 기준으로 구했습니다. 첫 번째 직선에서는 값이 같지만 언제나 그렇지는 않습니다. 정의에 나오는 것은 무엇의 평균인가요?",
    },
)
conclusion("the sums add up for our line", 'abs(left_over["our line"]) < 1e-3')
conclusion("they do not for the other two", "left_over.iloc[1:].abs().min() > 1000")

# %% [markdown] tags=["explanation"]
# `left_over` is the sum of all the cross terms, $2(\hat y_i - \bar y)(y_i - \hat y_i)$. For our line it is zero, up to the computer's rounding: the identity is exact.
# Take away the intercept, or move to days that the fit has not seen, and something is left over.
# So "SSReg is SST minus SSE" is a theorem with conditions, and cannot serve as a definition.
# <!-- ko -->
# `left_over`는 교차항 $2(\hat y_i - \bar y)(y_i - \hat y_i)$를 모두 더한 값입니다. 첫 번째 직선에서는 컴퓨터의 반올림 오차를 빼면 0이므로 등식이 정확히 성립합니다.
# 절편을 없애거나 적합에 쓰지 않은 날에 적용하면 차이가 남습니다.
# 따라서 "SSReg는 SST에서 SSE를 뺀 값"이라는 말은 정의가 아니라 조건이 붙는 정리입니다.

# %% [markdown] tags=["question"]
# ### Where did the cross terms go?
# For our line in `sums_table`, what is left over, SST − SSReg − SSE, is zero. Why?
# <!-- ko -->
# ### 교차항은 어디로 갔을까요?
# `sums_table`의 첫 번째 직선(`our line`)에서는 SST − SSReg − SSE가 0입니다. 그 이유는 무엇일까요?

# %%
cross_term_reason = "c"  # SOLUTION

# %% tags=["checks"]
about(topics="why sums of squares add up", minutes=4, needs=["day_parts"])
choice(
    "cross_term_reason",
    points=2,
    a=option(
        {"en": "With so many days the cross terms average out; with ten they would not.", "ko": "거래일이 많아 교차항이 상쇄되며, 열흘치라면 차이가 남습니다."},
        why={
            "en": "The identity is no large-sample approximation. It is exact for a line fitted to three points, and it failed for the line through the origin on all the days.",
            "ko": "이 등식은 표본이 클 때의 근사가 아닙니다. 점 세 개에 적합한 직선에서도 정확히 성립하고, 원점을 지나는 직선에서는 전체 기간을 다 써도 성립하지 않았습니다.",
        },
    ),
    b=option(
        {"en": "The errors are normally distributed, so positive and negative ones balance.", "ko": "오차가 정규분포를 따르므로 양수와 음수가 균형을 이룹니다."},
        why={
            "en": "Normality matters for tests and intervals. The identity is algebra, and holds however skewed the errors are.",
            "ko": "정규성은 검정과 신뢰구간에 필요한 가정입니다. 이 등식은 대수적인 결과여서 오차의 분포가 아무리 치우쳐도 성립합니다.",
        },
    ),
    c=option(
        {"en": "Its residuals add up to zero, and they are uncorrelated with its fitted values.", "ko": "잔차를 모두 더하면 0이고, 잔차와 적합값의 상관계수도 0입니다."},
        why={
            "en": "Least squares with an intercept forces both facts on the rows it was fitted to, and together they make the cross terms cancel exactly.",
            "ko": "절편이 있는 최소제곱 적합에서는 적합에 쓴 행에서 두 성질이 반드시 성립하고, 그 결과 교차항이 정확히 상쇄됩니다.",
        },
    ),
    d=option(
        {"en": "The line fits so closely that each day's cross term is practically zero.", "ko": "직선이 워낙 잘 맞아서 하루하루의 교차항이 사실상 0입니다."},
        why={
            "en": "The marked day's cross term was far from zero. The line through the origin also fits closely, and yet its sums did not add up.",
            "ko": "그림에 표시한 날의 교차항은 0과 거리가 멀었습니다. 원점을 지나는 직선도 아주 잘 맞지만 제곱합의 등식은 성립하지 않았습니다.",
        },
    ),
)
hint({
    "en": "Try each reason on the `no intercept` row of `sums_table`. If it applies there just as well, can it be what makes the difference?",
    "ko": "보기의 이유를 `sums_table`의 `no intercept` 행에 하나씩 적용해 보세요. 그 행에도 똑같이 들어맞는 이유라면 두 행의 차이를 설명할 수 있을까요?",
})

# %% [markdown] tags=["explanation"]
# Write $e_i = y_i - \hat y_i$. At the minimum of SSE its derivative in $b_0$ is zero, which gives $\sum e_i = 0$,
# and so is its derivative in $b_1$, which gives $\sum x_i e_i = 0$. Hence
#
# $$\sum (\hat y_i - \bar y)\, e_i = (b_0 - \bar y) \sum e_i + b_1 \sum x_i e_i = 0.$$
#
# Without an intercept the first condition is lost. On new days both are.
# <!-- ko -->
# 잔차를 $e_i = y_i - \hat y_i$로 씁시다. SSE가 최소인 곳에서는 $b_0$에 대한 편미분이 0이므로 $\sum e_i = 0$이고,
# $b_1$에 대한 편미분도 0이므로 $\sum x_i e_i = 0$입니다. 따라서 다음이 성립합니다.
#
# $$\sum (\hat y_i - \bar y)\, e_i = (b_0 - \bar y) \sum e_i + b_1 \sum x_i e_i = 0$$
#
# 절편이 없으면 첫째 조건이, 새로운 날에서는 두 조건이 모두 보장되지 않습니다.

# %% [markdown] tags=["question"]
# ### Three formulas, one R²?
# The **coefficient of determination** $R^2$ turns the sums into a share. You will meet three formulas for it:
#
# $$\frac{\text{SSReg}}{\text{SST}}, \qquad 1 - \frac{\text{SSE}}{\text{SST}}, \qquad \operatorname{corr}(y, \hat y)^2$$
#
# Here corr is the Pearson correlation. Complete `three_r_squared`, computing each value by its own formula; you may call your `sums_of_squares`.
# The cell after yours tries it on our line, and on a plainly bad predictor: the same line raised by 400 points. It stores the results in `r_squared_table`.
# Which formula notices that the second is bad?
# <!-- ko -->
# ### 공식은 셋인데 R²은 하나일까요?
# **결정계수** $R^2$은 제곱합을 비율로 나타낸 것입니다. 흔히 쓰는 공식은 세 가지입니다.
#
# $$\frac{\text{SSReg}}{\text{SST}}, \qquad 1 - \frac{\text{SSE}}{\text{SST}}, \qquad \operatorname{corr}(y, \hat y)^2$$
#
# corr는 피어슨 상관계수입니다. 세 값을 각각의 공식대로 계산하도록 `three_r_squared`를 완성하세요. 직접 만든 `sums_of_squares`를 써도 됩니다.
# 그다음 셀은 이 함수를 원래 직선(`our line`)과, 그 직선을 400포인트 올린 엉터리 예측(`raised by 400`)에 적용하여 `r_squared_table`에 저장합니다. 표의 세 열은 차례로 위의 세 공식, 즉 SSReg로 구한 값(`from SSReg`), SSE로 구한 값(`from SSE`), 상관계수로 구한 값(`from correlation`)입니다.
# 두 번째 예측이 나쁘다는 것을 알아채는 공식은 어느 것일까요?

# %%
def three_r_squared(observed, predicted):
    """The three formulas for R², in the order given above."""
    total, regression, error = sums_of_squares(observed, predicted)  # SOLUTION NO PROMPT
    from_ssreg = regression / total  # SOLUTION
    from_sse = 1 - error / total  # SOLUTION
    from_correlation = np.corrcoef(observed, predicted)[0, 1] ** 2  # SOLUTION
    return from_ssreg, from_sse, from_correlation


# %%
r_squared_table = pd.DataFrame(
    [np.ravel(three_r_squared(closes, fitted_closes)), np.ravel(three_r_squared(closes, fitted_closes + 400))],
    index=["our line", "raised by 400"],
    columns=["from SSReg", "from SSE", "from correlation"],
)
r_squared_table

# %% tags=["checks"]
about(topics="R² three ways", minutes=10)
answer("r_squared_table", points=3)
hint({
    "en": "`np.corrcoef` returns a 2 × 2 matrix, of which you need one entry. Do not be alarmed if the second row leaves the range from 0 to 1.",
    "ko": "`np.corrcoef`는 2 × 2 행렬을 반환하므로 원소 하나를 골라야 합니다. 둘째 행의 값이 0과 1 사이를 벗어나도 놀라지 마세요.",
})
step("from_ssreg", say={"en": "SSReg as a share of SST, both from the function's own arguments", "ko": "함수의 인수로 구한, SST에 대한 SSReg의 비율"})
step("from_sse", say={"en": "one minus SSE's share of SST, from the function's own arguments, even where that is negative", "ko": "함수의 인수로 구한, 1에서 SST에 대한 SSE의 비율을 뺀 값(음수여도 그대로)"})
step("from_correlation", say={"en": "the square of the Pearson correlation between the observed and the predicted values", "ko": "관측값과 예측값의 피어슨 상관계수의 제곱"})
mistake(
    "one-formula-for-all",
    replace=["regression / total", "np.corrcoef(observed, predicted)[0, 1] ** 2"],
    by=["1 - error / total", "from_sse"],
    say={
        "en": "One formula is doing the work of all three. They agree for our line, but must they for a line that least squares did not choose?",
        "ko": "한 공식의 값을 세 곳에 모두 썼습니다. 원래 직선에서는 세 값이 같지만, 최소제곱법으로 구하지 않은 직선에서도 그럴까요?",
    },
)
mistake(
    "correlation-unsquared",
    replace="[0, 1] ** 2",
    by="[0, 1]",
    say={
        "en": "The third value is the correlation itself. What does the formula still do to it?",
        "ko": "세 번째 값이 상관계수 그대로입니다. 공식에서는 상관계수에 어떤 계산을 더 하나요?",
    },
)
conclusion("the three agree for our line, above 0.99", "np.ptp(r_squared_table.iloc[0]) < 1e-9 and r_squared_table.iloc[0, 0] > 0.99")
conclusion("raised, the first exceeds 1 and the second collapses", "r_squared_table.iloc[1, 0] > 1 and r_squared_table.iloc[1, 1] < 0.5")

# %% [markdown] tags=["explanation"]
# For our line the three agree. For the raised line, SSReg / SST exceeds 1, since it rewards any distance from the mean, right or wrong.
# The squared correlation does not move, since correlation ignores a shift. Only 1 − SSE / SST collapses, and it turns negative
# once the predictions are worse than $\bar y$. That is the one to use for arbitrary predictions, and the one that scikit-learn's `score` and `r2_score` compute.
# <!-- ko -->
# 원래 직선에서는 세 값이 같습니다. 올린 직선에서 SSReg / SST는 1을 넘습니다. 맞든 틀리든 예측값이 평균에서 멀기만 하면 커지기 때문입니다.
# 상관계수는 평행이동에 영향을 받지 않으므로 그 제곱도 그대로입니다. 1 − SSE / SST만 크게 떨어지며, 예측이 $\bar y$보다도 못하면 음수가 됩니다.
# 임의의 예측을 평가할 때는 이 공식을 써야 합니다. scikit-learn의 `score`와 `r2_score`도 이 공식을 씁니다.

# %% [markdown] tags=["question"]
# ### Do the units matter?
# Our sums are huge because they are in squared index points. To **standardize** a variable, subtract its mean and divide by its standard deviation.
#
# Standardize both Open and Close, using the standard deviation **with divisor $n$** (`ddof=0`). Regress standardized Close on standardized Open,
# with an intercept. Try scikit-learn's `LinearRegression` this time, though any method will do. In standardized units, set
#
# - `first_fitted` to the fitted values of the first three days;
# - `standard_sums` to SST, SSReg and SSE over all days, in that order.
#
# Give the standardized arrays new names, as other cells need `opens` and `closes` unchanged. Then compare: is the share SSReg / SST the same as in index points?
# <!-- ko -->
# ### 단위를 바꾸면 달라질까요?
# 지금까지의 제곱합은 단위가 지수 포인트의 제곱이어서 값이 매우 큽니다. 변수에서 평균을 빼고 표준편차로 나누는 것을 **표준화**라고 합니다.
#
# 시가와 종가를 모두 표준화하세요. 표준편차는 **분산의 분모를 $n$으로** 하여(`ddof=0`) 구합니다. 그리고 표준화한 종가를 반응변수, 표준화한 시가를 설명변수로 하여
# 절편이 있는 직선을 적합하세요. 어떤 방법이든 괜찮지만 이번에는 scikit-learn의 `LinearRegression`을 권합니다. 표준화한 단위로 다음을 구하세요.
#
# - `first_fitted`: 처음 사흘의 적합값입니다.
# - `standard_sums`: 전체 기간의 SST, SSReg, SSE를 이 순서로 담습니다.
#
# 다른 셀에서 `opens`와 `closes`를 그대로 쓰므로 표준화한 배열에는 새 이름을 붙이세요. 비율 SSReg / SST가 지수 포인트 단위일 때와 같은지도 살펴보세요.

# %%
# BEGIN SOLUTION
prices = np.column_stack([opens, closes])
z_open, z_close = ((prices - prices.mean(axis=0)) / prices.std(axis=0, ddof=0)).T
standard_line = LinearRegression().fit(z_open.reshape(-1, 1), z_close)
z_fitted = standard_line.predict(z_open.reshape(-1, 1))
# END SOLUTION
first_fitted = z_fitted[:3]  # SOLUTION
standard_sums = pd.Series(sums_of_squares(z_close, z_fitted), index=["SST", "SSReg", "SSE"])  # SOLUTION

# %% tags=["checks"]
about(topics="standardizing", minutes=10)
answer("first_fitted", points=1)
answer("standard_sums", points=1)
hint({
    "en": "NumPy and pandas have different defaults for `ddof`. scikit-learn wants the predictor as a column, of shape `(n, 1)`. Before you subtract two arrays, see that their shapes are the same.",
    "ko": "NumPy와 pandas는 `ddof`의 기본값이 다릅니다. scikit-learn에는 설명변수를 `(n, 1)` 모양의 열로 넣어야 합니다. 두 배열을 빼기 전에 모양이 같은지 확인하세요.",
})
step("z_close", say={"en": "Close standardized with its own mean, and its own standard deviation with divisor n", "ko": "자신의 평균과 분모가 n인 표준편차로 표준화한 종가"})
step("z_open", say={"en": "Open standardized with its own mean, and its own standard deviation with divisor n", "ko": "자신의 평균과 분모가 n인 표준편차로 표준화한 시가"})
step("z_fitted", say={"en": "the fitted values of standardized Close regressed on standardized Open, over all days", "ko": "전체 기간에서 표준화한 종가를 표준화한 시가에 회귀한 적합값"})
step("first_fitted", say={"en": "the first three days' fitted values, in standardized units", "ko": "표준화 단위로 나타낸 처음 사흘의 적합값"})
step("standard_sums", say={"en": "SST, SSReg and SSE of the standardized regression, over all days", "ko": "표준화한 회귀의 전체 기간 SST, SSReg, SSE"})
mistake(
    "sample-deviation",
    replace="ddof=0",
    by="ddof=1",
    say={
        "en": "The standard deviations seem to have the divisor n − 1, as pandas does by default. Which divisor does the question ask for?",
        "ko": "표준편차를 구할 때 pandas의 기본값대로 분산의 분모를 n − 1로 한 것 같습니다. 문제에서는 분모를 무엇으로 하라고 했나요?",
    },
)
mistake(
    "open-on-close",
    replace="[opens, closes]",
    by="[closes, opens]",
    say={
        "en": "This line predicts Open from Close. Which of the two is known first, and which is the response?",
        "ko": "종가로 시가를 예측하는 직선입니다. 둘 중 먼저 알 수 있는 것은 무엇이고, 반응변수는 무엇인가요?",
    },
)

# %% tags=["explanation"]
standard_ols = sm.OLS(z_close, sm.add_constant(z_open)).fit()
print("first fitted values:", first_fitted.round(3))
print("SST {:.2f} = SSReg {:.2f} + SSE {:.2f}".format(*standard_sums))
print(f"R² from these sums:   {standard_sums['SSReg'] / standard_sums['SST']:.6f}")
print(f"R² from statsmodels:  {standard_ols.rsquared:.6f}")
print(f"R² from scikit-learn: {standard_line.score(z_open.reshape(-1, 1), z_close):.6f}")

# %% [markdown] tags=["explanation"]
# Standardizing divides all three sums by the variance of Close, so their ratios, and $R^2$ with them, stay as they were.
# SST now equals the number of days, as it would for any variable standardized this way. A "small" SSE therefore means nothing until you know its units.
# <!-- ko -->
# 표준화하면 세 제곱합이 모두 종가의 분산으로 나누어지므로 그 비율인 $R^2$은 변하지 않습니다.
# SST는 거래일 수와 같아지는데, 이렇게 표준화한 변수라면 무엇이든 마찬가지입니다. 그러므로 단위를 모르면 SSE가 "작다"는 말에는 아무 뜻이 없습니다.

# %% [markdown] tags=["question"]
# ### Could chance alone explain this much?
# Even a useless predictor picks up some SSReg by luck. The **ANOVA table** allows for that: it divides each sum by its
# **degrees of freedom** (df) to give a **mean square**. With $k$ predictors, not counting the intercept:
#
# | Source | Sum of squares | df | Mean square |
# |---|---|---|---|
# | Regression | SSReg | $k$ | MSReg |
# | Error | SSE | $n - k - 1$ | MSE |
# | Total | SST | $n - 1$ | MST |
#
# Our line has $k = 1$. Suppose that the errors are independent and normal, with constant variance. If $H_0\colon \beta_1 = 0$ is true, then
# $F = \text{MSReg} / \text{MSE}$ follows the F distribution with $k$ and $n - k - 1$ degrees of freedom. A slope of either sign tends to make $F$ larger.
#
# Use **index points** and the given fit, `kospi_line`. Set
#
# - `mean_squares` to MSReg, MSE and MST, in that order;
# - `f_statistic` to $F$;
# - `f_critical` to the value that $F$ exceeds with probability 5% when $H_0$ is true.
# <!-- ko -->
# ### 우연만으로 이만큼 설명될 수 있을까요?
# 쓸모없는 설명변수를 넣어도 SSReg는 우연히 0보다 조금 커집니다. **분산분석표**는 이를 감안하려고 각 제곱합을
# **자유도**로 나누어 **평균제곱**을 구합니다. 절편을 제외한 설명변수가 $k$개일 때 표는 다음과 같습니다.
#
# | 요인 | 제곱합 | 자유도 | 평균제곱 |
# |---|---|---|---|
# | 회귀 | SSReg | $k$ | MSReg |
# | 잔차 | SSE | $n - k - 1$ | MSE |
# | 전체 | SST | $n - 1$ | MST |
#
# 이 직선에서는 $k = 1$입니다. 오차가 서로 독립이고 분산이 일정한 정규분포를 따른다고 합시다. 귀무가설 $H_0\colon \beta_1 = 0$이 참이면
# $F = \text{MSReg} / \text{MSE}$는 자유도가 $k$와 $n - k - 1$인 F 분포를 따릅니다. 기울기가 0이 아니면 부호와 상관없이 $F$가 커지는 경향이 있습니다.
#
# **지수 포인트** 단위로, 주어진 적합 결과 `kospi_line`에 대해 다음을 구하세요.
#
# - `mean_squares`: MSReg, MSE, MST를 이 순서로 담습니다.
# - `f_statistic`: $F$ 통계량입니다.
# - `f_critical`: $H_0$가 참일 때 $F$가 그보다 클 확률이 5%인 값(임계값)입니다.

# %%
# BEGIN SOLUTION
anova_sums = pd.Series([kospi_line.ess, kospi_line.ssr, kospi_line.centered_tss], index=["MSReg", "MSE", "MST"])
anova_df = [1, n_days - 2, n_days - 1]
# END SOLUTION
mean_squares = anova_sums / anova_df  # SOLUTION
f_statistic = mean_squares["MSReg"] / mean_squares["MSE"]  # SOLUTION
f_critical = stats.f.ppf(0.95, anova_df[0], anova_df[1])  # SOLUTION

# %% tags=["checks"]
about(topics="ANOVA table, F test", minutes=12)
answer("mean_squares", points=2)
answer("f_statistic", points=1)
answer("f_critical", points=1, fixed=True)
hint({
    "en": "Take the sums from your own function, or from the attributes `ess`, `ssr` and `centered_tss` of `kospi_line`; compare them with `sums_table` to see which is which. `stats.f.ppf` gives the value with a stated probability to its *left*.",
    "ko": "제곱합은 직접 만든 함수로 구해도 되고 `kospi_line`의 속성 `ess`, `ssr`, `centered_tss`를 써도 됩니다. 어느 속성이 어느 제곱합인지는 `sums_table`과 비교해 보세요. `stats.f.ppf`는 *왼쪽* 확률을 받아 분위수를 돌려줍니다.",
})
step("anova_sums", say={"en": "SSReg, SSE and SST of the given line, in index points", "ko": "주어진 직선의 SSReg, SSE, SST(지수 포인트 단위)"})
step("mean_squares", say={"en": "the three mean squares: each sum of squares over its own degrees of freedom", "ko": "각 제곱합을 자신의 자유도로 나눈 세 평균제곱"})
step("f_statistic", say={"en": "F, the ratio of the regression mean square to the error mean square", "ko": "회귀 평균제곱을 오차 평균제곱으로 나눈 F"})
step("f_critical", say={"en": "the value with 5% of the F distribution to its right, all in that one tail, on the regression's and the error's degrees of freedom", "ko": "회귀와 오차의 자유도를 쓰는 F 분포에서 오른쪽 한쪽 꼬리의 확률이 5%인 값"})
mistake(
    "ess-for-error",
    replace="kospi_line.ess, kospi_line.ssr",
    by="kospi_line.ssr, kospi_line.ess",
    say={
        "en": "The regression and error sums have changed places. In statsmodels, does the e of `ess` stand for error or for explained?",
        "ko": "회귀제곱합과 잔차제곱합이 서로 바뀌었습니다. statsmodels에서 `ess`의 e는 error일까요, explained일까요?",
    },
)
mistake(
    "error-over-n",
    replace="n_days - 2",
    by="n_days",
    say={
        "en": "SSE is divided here by the number of days, as `mean_squared_error` does. How many degrees of freedom are left once the line has been estimated?",
        "ko": "`mean_squared_error`처럼 SSE를 거래일 수로 나누었습니다. 직선을 추정하고 나면 자유도가 얼마나 남을까요?",
    },
)
mistake(
    "intercept-costs-nothing",
    replace="n_days - 2",
    by="n_days - 1",
    say={
        "en": "The error row has as many degrees of freedom as the total row. How many coefficients did the fit estimate?",
        "ko": "잔차의 자유도가 전체의 자유도와 같습니다. 이 적합에서 추정한 회귀계수는 모두 몇 개인가요?",
    },
)
mistake(
    "two-sided-f",
    replace="0.95",
    by="0.975",
    say={
        "en": "This splits the 5% between two tails. Would a very small F be any evidence of a slope?",
        "ko": "5%를 양쪽 꼬리에 나누었습니다. F가 아주 작은 것도 기울기가 있다는 증거가 될까요?",
    },
)
conclusion("F is far beyond the critical value, and p underflows", "f_statistic > 1000 * f_critical and kospi_line.f_pvalue == 0")

# %% tags=["explanation"]
anova_table = pd.DataFrame(
    {
        "df": anova_df,
        "SS": anova_sums.to_numpy(),
        "MS": mean_squares.to_numpy(),
        "SS, standardized": anova_sums.to_numpy() / closes.var(),
        "MS, standardized": mean_squares.to_numpy() / closes.var(),
    },
    index=["SSReg", "SSE", "SST"],
)
anova_table.round({"SS": 1, "MS": 1}).round(3)

# %% tags=["explanation"]
print(f"F = {f_statistic:.3f}; standardized, {standard_ols.fvalue:.3f}")
print(f"the slope's t, squared = {kospi_line.tvalues[1] ** 2:.3f}")
print(f"5% critical value = {f_critical:.3f}")
print("2.5% and 97.5% quantiles: {:.3f} and {:.3f}".format(*stats.f.interval(0.95, 1, n_days - 2)))
print(f"root of MSE = {np.sqrt(mean_squares['MSE']):.2f} index points")

# %% [markdown] tags=["explanation"]
# $F$ is far beyond the critical value, so we reject $H_0$. Like $R^2$ it has no units, and with one predictor it is the square of the slope's $t$.
# All 5% belongs in the upper tail:
# the two quantiles printed above are no confidence interval, and rejecting only beyond the upper one would make a 2.5% test.
#
# MSE estimates $\sigma^2$, so its root is the typical size of a miss. MSReg estimates $\sigma^2$ only when $H_0$ is true, and something larger otherwise.
# <!-- ko -->
# $F$가 임계값보다 훨씬 크므로 $H_0$를 기각합니다. $F$도 $R^2$처럼 단위가 없으며, 설명변수가 하나일 때는 기울기의 $t$ 통계량을 제곱한 값입니다.
# 유의수준 5%는 모두 오른쪽 꼬리에 둡니다.
# 위에 출력한 두 분위수는 신뢰구간이 아니며, 그중 큰 값을 넘을 때만 기각하면 유의수준 2.5%의 검정이 됩니다.
#
# MSE는 $\sigma^2$의 추정값이므로 그 제곱근은 예측이 보통 얼마나 빗나가는지를 나타냅니다. MSReg는 $H_0$가 참일 때만 $\sigma^2$을 추정하고, 그렇지 않으면 더 큰 값을 추정합니다.

# %% [markdown] tags=["question"]
# ### What has the F test shown?
# Suppose that the model's assumptions hold, and that the $F$ statistic of `kospi_line` is far above its critical value. What may we conclude from that alone?
# <!-- ko -->
# ### F 검정으로 알게 된 것은 무엇일까요?
# 모형의 가정이 성립하고 `kospi_line`의 $F$ 통계량이 임계값보다 훨씬 크다고 합시다. 이 사실만으로 내릴 수 있는 결론은 무엇일까요?

# %%
f_test_meaning = "a"  # SOLUTION

# %% tags=["checks"]
about(topics="reading an F test", minutes=3)
choice(
    "f_test_meaning",
    points=2,
    a=option(
        {"en": "There is strong evidence that the mean close changes with the opening level.", "ko": "종가의 평균이 시가에 따라 달라진다는 강한 증거가 있습니다."},
        why={
            "en": "The test compares our line with a flat one. Rejecting a zero slope is all that it does.",
            "ko": "F 검정은 회귀직선을 수평선과 비교합니다. 기울기가 0이라는 가설을 기각할 뿐 그 이상은 말해 주지 않습니다.",
        },
    ),
    b=option(
        {"en": "There is strong evidence that neither the intercept nor the slope is zero.", "ko": "기울기도 절편도 0이 아니라는 강한 증거가 있습니다."},
        why={
            "en": "The intercept is not under test. The model of the null hypothesis keeps it, which is why the sums are measured from the mean.",
            "ko": "절편은 검정 대상이 아닙니다. 귀무가설의 모형에도 절편이 있으며, 제곱합의 기준이 평균인 것도 그 때문입니다.",
        },
    ),
    c=option(
        {"en": "There is strong evidence that the line predicts well enough to be of real use.", "ko": "직선의 예측이 실제로 쓸 만큼 정확하다는 강한 증거가 있습니다."},
        why={
            "en": "Significant does not mean useful. F grows with the number of rows, so even a feeble predictor gets a huge F from enough data.",
            "ko": "유의하다는 것과 쓸모 있다는 것은 다릅니다. F는 행의 수와 함께 커지므로 아주 약한 설명변수도 데이터가 많으면 F가 매우 커집니다.",
        },
    ),
    d=option(
        {"en": "The slope is unlikely to be zero: the probability of that equals the tiny p-value.", "ko": "기울기가 0일 확률은 p값과 같으므로 아주 작다고 볼 수 있습니다."},
        why={
            "en": "A p-value is computed by assuming that the slope is zero. It is the chance of so large an F under that assumption, and not the chance of the assumption.",
            "ko": "p값은 기울기가 0이라고 가정하고 계산합니다. 그 가정 아래에서 이만큼 큰 F가 나올 확률이지, 가정이 참일 확률이 아닙니다.",
        },
    ),
)
hint({
    "en": "Write down the model that is left when the null hypothesis is true. What does it predict for each day?",
    "ko": "귀무가설이 참일 때 남는 모형을 적어 보세요. 그 모형은 날마다 어떤 값을 예측하나요?",
})

# %% [markdown] tags=["explanation"]
# Under $H_0$ the model predicts one and the same close for every day in more than three years. The test says only that our line does better than that.
# <!-- for:guess_r_squared -->It is a low bar, so we will also try a stronger rival.<!-- end -->
# <!-- ko -->
# $H_0$의 모형은 3년이 넘는 기간의 종가를 모두 같은 값으로 예측합니다. 검정이 말해 주는 것은 회귀직선이 그보다 낫다는 사실뿐입니다.
# <!-- for:guess_r_squared -->너무 낮은 기준이므로 뒤에서 더 까다로운 기준과 비교해 봅니다.<!-- end -->

# %% [markdown] tags=["for:lesson"]
# ## The same test from a library
# The test that you built is the **overall F test**. Libraries report its **p-value** in place of a critical value: the area to the right of $F$ under the F distribution.
# A statsmodels fit keeps it in `f_pvalue`, and `summary()` calls it `Prob (F-statistic)`. A p-value that prints as 0.0 is positive, but too small for the computer to store.
#
# scikit-learn's `f_regression` returns an $F$ and a p-value for **each column on its own**. With one predictor, as here, that is the overall test, so its $F$ should be yours.
# With several predictors it is not, and giving it the fitted values does not help, since it would count them as one predictor.
# <!-- ko -->
# ## 라이브러리로 하는 같은 검정
# 앞에서 직접 계산한 검정을 **전체 F 검정**이라고 합니다. 라이브러리는 임계값 대신 **p값**, 즉 F 분포에서 $F$보다 오른쪽에 있는 넓이를 알려 줍니다.
# statsmodels의 적합 결과에서는 `f_pvalue`에 들어 있고, `summary()`에는 `Prob (F-statistic)`으로 나옵니다. 0.0으로 출력되는 p값은 실제로는 양수이지만 컴퓨터가 표현할 수 없을 만큼 작은 값입니다.
#
# scikit-learn의 `f_regression`은 **열마다 따로** $F$와 p값을 구합니다. 지금처럼 설명변수가 하나이면 이것이 곧 전체 F 검정이므로 직접 구한 $F$와 같아야 합니다.
# 설명변수가 여럿이면 전체 F 검정과 다릅니다. 적합값을 대신 넣어도 설명변수 하나로 세기 때문에 맞지 않습니다.

# %%
column_f, column_p = f_regression(kospi[["Open"]], kospi["Close"])
print(f"f_regression: F = {column_f[0]:.3f}, p = {column_p[0]}")
print(f"statsmodels:  p = {kospi_line.f_pvalue}")

# %% [markdown] tags=["question"]
# ### Does the line beat a guess?
# Someone who has never heard of regression might guess that the market will close where it opened: Close = Open, with nothing fitted. Over all days, in index points, set
#
# - `guess_r_squared` to $1 - \text{SSE}_\text{guess} / \text{SST}$, where $\text{SSE}_\text{guess}$ is the sum of the guess's squared errors, and SST is that of Close's squared deviations from its mean;
# - `error_removed` to the share of $\text{SSE}_\text{guess}$ that we get rid of by using `kospi_line` instead: 0 if the line is no better, 1 if it is perfect. Give a fraction, not a percentage.
# <!-- ko -->
# ### 회귀직선은 단순한 추측보다 나을까요?
# 회귀분석을 모르는 사람도 "종가는 시가와 같을 것"이라고 추측할 수 있습니다. 이 추측에는 추정할 계수가 없습니다. 전체 기간에 대해 지수 포인트 단위로 다음을 구하세요.
#
# - `guess_r_squared`: $1 - \text{SSE}_\text{추측} / \text{SST}$입니다. $\text{SSE}_\text{추측}$는 이 추측의 오차를 제곱하여 더한 값이고, SST는 종가의 평균으로부터의 편차제곱합입니다.
# - `error_removed`: 추측 대신 `kospi_line`을 쓸 때 $\text{SSE}_\text{추측}$ 가운데 줄어드는 비율입니다. 직선이 나을 것이 없으면 0, 완벽하면 1입니다. 백분율이 아닌 비율로 답하세요.

# %%
guess_sse = np.sum((closes - opens) ** 2)  # SOLUTION NO PROMPT
guess_r_squared = 1 - guess_sse / kospi_line.centered_tss  # SOLUTION
error_removed = (guess_sse - kospi_line.ssr) / guess_sse  # SOLUTION

# %% [markdown]
# The figure shows what each rival gets wrong, day by day, on the same scale.
# <!-- ko -->
# 아래 그림은 세 가지 예측이 날마다 얼마나 빗나가는지를 같은 눈금으로 보여 줍니다.

# %% tags=["figure"]
error_figure, error_panels = plt.subplots(1, 3, figsize=(9, 2.8), sharey=True, layout="constrained")
rivals = {"Mean close": kospi["Close"].mean(), "Guess: Close = Open": kospi["Open"], "Least-squares line": fitted_closes}
for error_panel, (rival, rival_closes) in zip(error_panels, rivals.items(), strict=True):
    error_panel.plot(kospi["Close"] - rival_closes, color="#0072B2", linewidth=0.7)
    error_panel.set(title=rival, xlabel="Trading day")
error_panels[0].set_ylabel("Error (index points)")
plt.show()

# %% tags=["checks"]
about(topics="a baseline", minutes=7)
answer("guess_r_squared", points=1)
answer("error_removed", points=1)
hint({
    "en": "The guess's predictions are already in an array. For the share, ask by how much the sum of squared errors falls, and from what starting value.",
    "ko": "이 추측의 예측값은 이미 배열로 주어져 있습니다. 비율을 구할 때는 오차의 제곱합이 어느 값에서 출발하여 얼마나 줄어드는지 생각해 보세요.",
})
step("guess_sse", say={"en": "the sum of squared errors of the guess, which takes each day's Open itself as the prediction, with nothing fitted", "ko": "아무것도 적합하지 않고 그날의 시가를 그대로 예측값으로 쓴 추측의 오차제곱합"})
step("guess_r_squared", say={"en": "one minus the guess's SSE as a share of the SST of Close", "ko": "1에서 종가의 SST에 대한 추측의 SSE 비율을 뺀 값"})
step("error_removed", say={"en": "the fall in SSE from the guess to the fitted line, as a fraction of the guess's SSE", "ko": "추측 대신 회귀직선을 쓸 때 줄어드는 SSE를 추측의 SSE에 대한 비율로 나타낸 값"})
mistake(
    "guess-by-correlation",
    replace="1 - guess_sse / kospi_line.centered_tss",
    by="np.corrcoef(closes, opens)[0, 1] ** 2",
    say={
        "en": "This is the R² of the fitted line, which is also what a squared correlation gives. What are the errors of the guess itself, with nothing fitted?",
        "ko": "적합한 직선의 결정계수입니다. 상관계수를 제곱해도 이 값이 나옵니다. 아무것도 적합하지 않은 추측 자체의 오차는 무엇인가요?",
    },
)
conclusion("the guess scores nearly the line's R²", "0 < kospi_line.rsquared - guess_r_squared < 5e-4")
conclusion("the line removes little of the guess's error", "0 < error_removed < 0.03")
conclusion("Open says little of the day's move", "np.corrcoef(opens, closes - opens)[0, 1] ** 2 < 0.01")

# %% tags=["explanation"]
print(f"R² of the line:  {kospi_line.rsquared:.5f}, with slope {kospi_line.params[1]:.4f}")
print(f"R² of the guess: {guess_r_squared:.5f}")
print(f"share of the guess's squared error removed: {error_removed:.1%}")
move_line = sm.OLS(closes - opens, sm.add_constant(opens)).fit()
print(f"Close − Open on Open: R² = {move_line.rsquared:.4f}, F test's p = {move_line.f_pvalue:.2f}")

# %% [markdown] tags=["explanation"]
# The guess does almost as well as the line. The line had to win here, because the guess is itself a line (intercept 0, slope 1),
# and least squares picks the best line for these very days. Even with that advantage it removes only a sliver of the error.
# <!-- ko -->
# 단순한 추측이 회귀직선과 거의 같은 성적을 냅니다. 이 추측도 절편 0, 기울기 1인 직선이고 최소제곱법은 바로 이 데이터에 가장 잘 맞는 직선을 고르므로,
# 회귀직선이 이기는 것은 당연합니다. 그렇게 유리한 조건에서도 줄어든 오차는 아주 조금입니다.

# %% [markdown] tags=["question"]
# ### Have we foreseen the market?
# A friend sees the $R^2$ of `kospi_line` and says: "Your model explains over 99% of the market. Each morning it can tell us whether to buy!"
# Reply in four to six sentences. Say what this $R^2$ compares and why it is so high, cite `guess_r_squared` and `error_removed`,
# and propose a better test of your friend's idea.
# <!-- ko -->
# ### 시장을 내다본 것일까요?
# 친구가 `kospi_line`의 $R^2$을 보고 이렇게 말합니다. "시장의 99% 이상을 설명하는 모형이네. 아침마다 살지 말지 알려 주겠다!"
# 4~6문장으로 답하세요. 이 $R^2$이 무엇과 무엇을 비교하는지, 왜 그렇게 높은지 설명하고, `guess_r_squared`와 `error_removed`를 인용한 뒤,
# 친구의 생각을 제대로 검증할 방법을 제안하세요.

# %% tags=["checks"]
about(topics="interpreting R²", minutes=10)
written(
    "market_reply",
    points=4,
    rubric={
        "en": "- 1: says that R² compares the line's squared errors with those of always predicting the mean close\n- 1: explains that it is high because Open and Close share a level that varies far more across years than within a day\n- 1: cites the guess's nearly equal R², or the small share of error removed, and concludes that the line adds little\n- 1: proposes a better test: predicting the move Close − Open, or comparing with the guess on days not used for fitting",
        "ko": "- 1점: R²이 직선의 제곱오차를 항상 평균 종가로 예측할 때의 제곱오차와 비교한다고 설명\n- 1점: 시가와 종가가 공유하는 지수 수준이 하루 안에서보다 여러 해에 걸쳐 훨씬 크게 변하므로 R²이 높다고 설명\n- 1점: 추측의 R²이 거의 같다는 점이나 줄어든 오차의 비율이 작다는 점을 들어 직선이 보태는 것이 적다고 결론\n- 1점: 하루의 변화(종가 − 시가)를 예측하거나, 적합에 쓰지 않은 날에서 추측과 비교하는 검증을 제안",
    },
    model={
        "en": "This R² compares the line with predicting the same mean close on every day. The index wanders far over the years and moves little within a day, so anything that knows the morning's level beats the mean easily. The guess Close = Open, which says nothing about rising or falling, has almost the same R², and the line removes only a sliver of its squared error. To decide whether to buy we need the day's move, Close − Open. I would fit a model of that move on earlier days, and see whether it beats a prediction of no change on later ones.",
        "ko": "이 R²은 회귀직선을 날마다 똑같이 평균 종가로 예측하는 방법과 비교한 값입니다. 지수는 여러 해에 걸쳐 크게 오르내리지만 하루 안에서는 조금만 움직이므로, 아침의 지수 수준만 알아도 평균은 쉽게 이깁니다. 오를지 내릴지 전혀 알려 주지 않는 추측(종가 = 시가)도 R²이 거의 같고, 직선은 그 제곱오차를 아주 조금 줄일 뿐입니다. 살지 말지 정하려면 하루의 변화, 즉 종가에서 시가를 뺀 값을 예측해야 합니다. 앞 기간으로 이 변화의 모형을 적합한 뒤, 뒤 기간에서 변화가 없다는 예측보다 나은지 확인하겠습니다.",
    },
)
hint({
    "en": "Look at the three panels of errors. Which two does the line's R² compare, and which two matter to someone who already knows the open?",
    "ko": "오차 그림 세 개를 보세요. 직선의 R²이 비교하는 것은 어느 둘이고, 이미 시가를 아는 사람에게 중요한 것은 어느 둘인가요?",
})

# %% [markdown]
# ## Recap
# - SST = SSReg + SSE is exact for least squares with an intercept, on the rows used for fitting. Elsewhere it can fail.
# - Under the same conditions the three formulas for $R^2$ agree. To score any other predictions, use 1 − SSE / SST.
# - Sums of squares and mean squares carry units. $R^2$ and $F$ do not.
# - A mean square is a sum of squares over its degrees of freedom, and the F test rejects in the upper tail only.
# - Before you admire an $R^2$, ask how well you could have done without the model.
# <!-- ko -->
# ## 정리
# - SST = SSReg + SSE는 절편이 있는 최소제곱 적합에서, 적합에 쓴 행에 대해 정확히 성립합니다. 그 밖에서는 성립하지 않을 수 있습니다.
# - 같은 조건에서 $R^2$의 세 공식도 일치합니다. 그 밖의 예측을 평가할 때는 1 − SSE / SST를 씁니다.
# - 제곱합과 평균제곱에는 단위가 있지만 $R^2$과 $F$에는 없습니다.
# - 평균제곱은 제곱합을 자유도로 나눈 값이며, F 검정의 기각역은 오른쪽 꼬리에만 있습니다.
# - $R^2$에 감탄하기 전에, 모형 없이도 얼마나 맞힐 수 있었는지 따져 보아야 합니다.
