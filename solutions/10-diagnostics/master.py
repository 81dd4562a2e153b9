# %% tags=["lesson"]
# %reload_ext autograder
lesson(
    title={"en": "Diagnostics: check a line, then repair it", "ko": "회귀진단: 직선을 점검하고 고치기"},
    topics="leverage, studentized residuals, Cook's distance, residual and Q-Q plots, logarithms",
    data=["engel.csv"],
    languages=["en", "ko"],
    in_code={
        "ko": {
            "Income (francs)": "소득(프랑)",
            "Food spending (francs)": "식료품비(프랑)",
            "All households": "모든 가구",
            "Without the richest": "최고 소득 가구 제외",
            "Fitted value": "적합값",
            "Residual": "잔차",
            "Normal quantile": "정규분포의 분위수",
            "Sorted residual": "크기순으로 놓은 잔차",
            "Cook's distance for leaving out all of `rows`.": "`rows`를 한꺼번에 뺄 때의 쿡의 거리.",
            "The row labels of the three highest incomes.": "소득이 가장 높은 세 가구의 행 레이블입니다.",
            "SE": "표준오차",
            "rows": "뺀 행",
            "HC3 standard error: {line_fit.HC3_se['income']:.5f}  ({robust_shift:+.2f} SE)": "HC3 표준오차: {line_fit.HC3_se['income']:.5f}  (이 표준오차의 {robust_shift:+.2f}배)",
            "b: {line_fit.params['income']:.5f} → {slope_without:.5f}  ({slope_shift:+.2f} SE)": "b: {line_fit.params['income']:.5f} → {slope_without:.5f}  (표준오차의 {slope_shift:+.2f}배)",
            "b = {log_refit.params.iloc[1]:.4f}  ({log_shift:+.2f} SE)": "b = {log_refit.params.iloc[1]:.4f}  (표준오차의 {log_shift:+.2f}배)",
            "Both in logs: Breusch-Pagan p = {spread_p:.4f}": "둘 다 로그: 브로이슈-페이건 검정의 p = {spread_p:.4f}",
            "No logs": "로그 없음",
            "Income in logs": "소득만 로그",
            "Food in logs": "식료품비만 로그",
            "Both in logs": "둘 다 로그",
            "Draw your four plots here.": "여기에 그림 네 개를 그리세요.",
        }
    },
)

# %% [markdown]
# How much more do richer households spend on food? A straight line gives an answer, with a high $R^2$ and a small standard error.
# <!-- for:cooks,slope_without,group_distances,spread_ratios -->Neither number tells you whether a line suits the data, or whether a single household decided its slope.<!-- end -->
#
# <!-- for:lesson -->
# By the end of this lesson you can
#
# - compute leverage, studentized residuals and Cook's distance, and check them by refitting;
# - draw and read a residual plot and a normal Q-Q plot;
# - choose a transformation, and read a coefficient when a variable is in logs.
# <!-- end -->
#
# ## The data
# Each row is one of 235 Belgian working-class households whose budgets Ernst Engel studied in 1857. `income` and `foodexp`, the spending on food, are in Belgian francs a year.
# The table is real. Koenker and Bassett used it in *Econometrica* (1982), and this copy comes from statsmodels, which lists it as public domain.
#
# We start from `line_fit`, a least-squares line. Throughout, $n$ is the number of rows, $p = 2$ the number of coefficients **with the intercept**,
# $e_i = y_i - \hat y_i$ a residual, and $s^2 = \text{RSS}/(n - p)$ the estimated error variance.
# <!-- ko -->
# 소득이 높은 가구는 식료품에 얼마나 더 쓸까요? 직선을 적합하면 높은 $R^2$, 작은 표준오차와 함께 답이 나옵니다.
# <!-- for:cooks,slope_without,group_distances,spread_ratios -->하지만 이 두 값으로는 직선이 데이터에 알맞은지도, 한 가구가 기울기를 좌우했는지도 알 수 없습니다.<!-- end -->
#
# <!-- for:lesson -->
# 이 실습을 마치면 다음을 할 수 있습니다.
#
# - 레버리지, 스튜던트화 잔차, 쿡의 거리를 계산하고, 모형을 다시 적합하여 확인합니다.
# - 잔차 그림과 정규 Q-Q 그림을 그리고 해석합니다.
# - 변환을 고르고, 변수에 로그를 취한 모형의 계수를 해석합니다.
# <!-- end -->
#
# ## 데이터
# 한 행은 에른스트 엥겔이 1857년에 가계 수지를 연구한 벨기에 노동자 가구 235곳 중 하나입니다. `income`(소득)과 `foodexp`(식료품비)는 연간 금액이며 단위는 벨기에 프랑입니다.
# 실제 데이터입니다. Koenker와 Bassett이 *Econometrica*(1982)에 실은 논문에서 사용했고, 이를 퍼블릭 도메인으로 밝힌 statsmodels에서 가져왔습니다.
#
# 최소제곱 직선 `line_fit`에서 출발합니다. 여기서 $n$은 행의 수, $p = 2$는 **절편을 포함한** 계수의 수,
# $e_i = y_i - \hat y_i$는 잔차, $s^2 = \text{RSS}/(n - p)$는 오차분산의 추정값입니다.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

households = pd.read_csv("engel.csv")
line_fit = smf.ols("foodexp ~ income", households).fit()

print(f"R² = {line_fit.rsquared:.4f}")
pd.DataFrame({"b": line_fit.params, "SE": line_fit.bse}).round(5)

# %% tags=["figure"]
_, data_axes = plt.subplots(figsize=(6, 3.6), layout="constrained")
data_axes.scatter(households["income"], households["foodexp"], s=14, alpha=0.6, color="#0072B2")
data_axes.plot(households["income"].sort_values(), line_fit.fittedvalues.sort_values(), color="#D55E00")
data_axes.set(xlabel="Income (francs)", ylabel="Food spending (francs)")
plt.show()

# %% [markdown] tags=["question"]
# ### Who could pull the line?
# A household's **leverage** $h_i$ is the weight that its own response has in its own fitted value. With an intercept and one predictor $x$,
#
# $$h_i = \frac{1}{n} + \frac{(x_i - \bar x)^2}{\sum_j (x_j - \bar x)^2}.$$
#
# Leverages add up to $p$, and one above $2p/n$, twice their mean, is usually thought high.
#
# Set `leverages` to a Series with each household's leverage in `line_fit`, indexed like `households`.
# Any order will do if each value keeps its household's label. Values without those labels are read in the order of `households`.
# <!-- ko -->
# ### 어느 가구가 직선을 끌어당길 수 있을까요?
# 한 가구의 **레버리지**(지렛값) $h_i$는 그 가구의 반응값이 자신의 적합값에 반영되는 가중치입니다. 절편과 설명변수 $x$ 하나가 있는 모형에서는 다음과 같습니다.
#
# $$h_i = \frac{1}{n} + \frac{(x_i - \bar x)^2}{\sum_j (x_j - \bar x)^2}.$$
#
# 레버리지를 모두 더하면 $p$이고, 보통 평균의 두 배인 $2p/n$을 넘으면 높다고 봅니다.
#
# `line_fit`에서 각 가구의 레버리지를 구하여, `households`와 인덱스가 같은 Series로 `leverages`에 저장하세요.
# 각 값에 그 가구의 레이블이 붙어 있으면 순서는 상관없습니다. 그 레이블이 없는 값은 `households`의 행 순서대로 읽습니다.

# %%
# BEGIN SOLUTION
squared_gaps = (households["income"] - households["income"].mean()) ** 2
# END SOLUTION
leverages = 1 / len(households) + squared_gaps / squared_gaps.sum()  # SOLUTION

# %% tags=["checks"]
about(topics="leverage", minutes=5)
answer("leverages", points=2)
hint({"en": "Square each income's distance from the mean income, and use those squares above and below the bar. Check what your leverages add up to.", "ko": "각 소득에서 평균 소득을 뺀 값을 제곱하여 분자와 분모에 모두 쓰세요. 구한 레버리지의 합도 확인해 보세요."})
step("squared_gaps.sum()", say={"en": "the sum, over all households, of income's squared distance from the mean income", "ko": "소득과 평균 소득의 차를 제곱하여 모든 가구에 대해 더한 값"})
step("leverages", say={"en": "each household's leverage: the intercept's part, plus its own share of the squared distances of income from the mean", "ko": "각 가구의 레버리지, 곧 절편의 몫에 소득의 편차제곱합 중 그 가구가 차지하는 비율을 더한 값"})
mistake("leverage-without-intercept", replace="1 / len(households) + ", by="", say={"en": "These add up to 1, which is the slope's part alone. What weight does every household have through the intercept?", "ko": "합이 1이므로 기울기의 몫만 구한 것입니다. 모든 가구가 절편을 통해 갖는 가중치는 얼마인가요?"})
mistake("leverage-of-response", replace='(households["income"] - households["income"].mean())', by='(households["foodexp"] - households["foodexp"].mean())', say={"en": "This measures how unusual the food spending is. Which variable is x in this model?", "ko": "식료품비가 얼마나 특이한지를 잰 값입니다. 이 모형에서 x는 어느 변수인가요?"})
conclusion("the richest household has by far the highest leverage", "leverages.max() > 3 * leverages.nlargest(2).iloc[1] and leverages.idxmax() == households['income'].idxmax()")
conclusion("the line has a high R² and a small standard error", "line_fit.rsquared > 0.75 and line_fit.tvalues['income'] > 20")

# %% tags=["explanation"]
print(f"Σh = {leverages.sum():.4f},  2p/n = {4 / len(households):.4f}")
households.assign(h=leverages).nlargest(4, "h").round(4)

# %% [markdown] tags=["explanation"]
# The richest household has several times the leverage of the next. Food spending took no part in the calculation: leverage says who *could* move the line, and not who did.
# <!-- ko -->
# 소득이 가장 높은 가구의 레버리지는 그다음 가구의 몇 배나 됩니다. 계산에 식료품비는 쓰이지 않았습니다. 레버리지는 어느 가구가 직선을 움직일 *수 있는지*를 말할 뿐, 실제로 움직였는지는 말하지 않습니다.

# %% [markdown] tags=["question"]
# ### Put the residuals on one scale
# Even if all errors have the same variance $\sigma^2$, residual $i$ has variance $\sigma^2(1 - h_i)$: a household with high leverage draws the line towards itself.
# The **standardized** (or internally studentized) residual allows for that:
#
# $$r_i = \frac{e_i}{s\sqrt{1 - h_i}}.$$
#
# But an outlier also inflates the $s$ by which it is judged. The (externally) **studentized** residual takes $s$ from a fit without household $i$. Algebra spares us the refitting:
#
# $$t_i = r_i \sqrt{\frac{n - p - 1}{n - p - r_i^2}}.$$
#
# For `line_fit`, set `standardized` to the $r_i$ and `studentized` to the $t_i$, each a Series indexed like `households`.
# Any order will do if each value keeps its household's label. Values without those labels are read in the order of `households`.
# <!-- ko -->
# ### 잔차를 같은 척도로 맞추기
# 오차의 분산이 모두 $\sigma^2$으로 같더라도 $i$번째 잔차의 분산은 $\sigma^2(1 - h_i)$입니다. 레버리지가 높은 가구는 직선을 자기 쪽으로 끌어당기기 때문입니다.
# 이를 반영한 것이 **표준화 잔차**(내적 스튜던트화 잔차)입니다.
#
# $$r_i = \frac{e_i}{s\sqrt{1 - h_i}}.$$
#
# 그런데 이상값은 자신을 판정하는 잣대인 $s$까지 키웁니다. (외적) **스튜던트화 잔차**는 $i$번째 가구를 빼고 적합한 모형의 $s$를 씁니다. 다음 식을 쓰면 다시 적합하지 않아도 됩니다.
#
# $$t_i = r_i \sqrt{\frac{n - p - 1}{n - p - r_i^2}}.$$
#
# `line_fit`의 $r_i$를 `standardized`에, $t_i$를 `studentized`에 저장하세요. 둘 다 `households`와 인덱스가 같은 Series입니다.
# 각 값에 그 가구의 레이블이 붙어 있으면 순서는 상관없습니다. 그 레이블이 없는 값은 `households`의 행 순서대로 읽습니다.

# %%
standardized = line_fit.resid / np.sqrt(line_fit.mse_resid * (1 - leverages))  # SOLUTION
studentized = standardized * np.sqrt((line_fit.df_resid - 1) / (line_fit.df_resid - standardized**2))  # SOLUTION

# %% tags=["checks"]
about(topics="studentized residuals", minutes=7)
answer("standardized", points=1)
answer("studentized", points=1)
hint({"en": "A result holds $e_i$ in `resid`, $s^2$ in `mse_resid` and $n - p$ in `df_resid`.", "ko": "적합 결과의 `resid`가 $e_i$, `mse_resid`가 $s^2$, `df_resid`가 $n - p$입니다."})
step("standardized", say={"en": "each residual of `line_fit` over its own standard deviation, which depends on s and on that household's leverage", "ko": "`line_fit`의 각 잔차를, s와 그 가구의 레버리지로 정해지는 자신의 표준편차로 나눈 값"})
step("studentized", say={"en": "each standardized residual rescaled, by the question's formula, to the s of a fit without that household", "ko": "각 표준화 잔차를 문제의 공식에 따라 그 가구를 뺀 적합의 s에 맞추어 바꾼 값"})
mistake("leverage-ignored", replace=" * (1 - leverages)", by="", say={"en": "Every residual was divided by the same s, as in `resid_pearson`. Do all residuals have the same variance?", "ko": "`resid_pearson`처럼 모든 잔차를 같은 s로 나누었습니다. 잔차의 분산은 모두 같은가요?"})
mistake("internal-for-external", replace="standardized * np.sqrt((line_fit.df_resid - 1) / (line_fit.df_resid - standardized**2))", by="standardized.copy()", say={"en": "These are the standardized residuals again, which statsmodels calls `resid_studentized`. Which s should judge household i?", "ko": "표준화 잔차와 같은 값입니다. statsmodels의 `resid_studentized`도 이 값을 줍니다. i번째 가구는 어떤 s로 판정해야 할까요?"})
conclusion("several households are far out, the richest furthest and below the line", "(studentized.abs() > 4).sum() >= 3 and studentized.abs().idxmax() == leverages.idxmax() and studentized.min() < -5")

# %% tags=["explanation"]
pd.DataFrame({"e": line_fit.resid, "r": standardized, "t": studentized}).loc[studentized.abs().nlargest(4).index].round(3)

# %% [markdown] tags=["explanation"]
# If the model is right, with independent normal errors of equal variance, each $t_i$ follows a $t$ distribution with $n - p - 1$ degrees of freedom.
# About one in twenty would then pass ±2 by chance, but even among this many rows one beyond ±4 would be unusual. Here there are several. Either those households are odd, or the model is.
# <!-- ko -->
# 모형이 옳고 오차가 서로 독립이며 분산이 같은 정규분포를 따르면, 각 $t_i$는 자유도가 $n - p - 1$인 $t$ 분포를 따릅니다.
# 이때 스무 개 중 하나쯤은 우연히 ±2를 벗어나지만, ±4를 벗어나는 값은 행이 이만큼 많아도 드뭅니다. 여기에는 그런 값이 여러 개 있습니다. 그 가구들이 특이하거나 모형이 잘못된 것입니다.

# %% [markdown] tags=["question"]
# ### Who did pull the line?
# **Cook's distance** measures how far all $n$ fitted values move when household $i$ is left out. It too needs no refitting:
#
# $$D_i = \frac{r_i^2}{p} \cdot \frac{h_i}{1 - h_i}.$$
#
# A value near 1 or above is commonly taken as large. Set `cooks` to a Series of the $D_i$ for `line_fit`, indexed like `households`.
# Any order will do if each value keeps its household's label. Values without those labels are read in the order of `households`.
# <!-- ko -->
# ### 실제로 직선을 끌어당긴 가구는?
# **쿡의 거리**는 $i$번째 가구를 뺄 때 적합값 $n$개 전체가 얼마나 움직이는지를 잽니다. 이 값도 다시 적합하지 않고 구할 수 있습니다.
#
# $$D_i = \frac{r_i^2}{p} \cdot \frac{h_i}{1 - h_i}.$$
#
# 흔히 1에 가깝거나 그보다 크면 큰 값으로 봅니다. `line_fit`의 $D_i$를 `households`와 인덱스가 같은 Series로 `cooks`에 저장하세요.
# 각 값에 그 가구의 레이블이 붙어 있으면 순서는 상관없습니다. 그 레이블이 없는 값은 `households`의 행 순서대로 읽습니다.

# %%
cooks = standardized**2 / 2 * leverages / (1 - leverages)  # SOLUTION

# %% tags=["checks"]
about(topics="Cook's distance", minutes=4)
answer("cooks", points=2)
hint({"en": "You need `leverages` and one kind of residual. Check whether the formula takes `standardized` or `studentized`, and what $p$ counts.", "ko": "`leverages`와 잔차 한 가지가 필요합니다. 공식에 `standardized`와 `studentized` 중 어느 것이 들어가는지, $p$가 무엇의 개수인지 확인하세요."})
step("cooks", say={"en": "each household's Cook's distance, from its standardized (not studentized) residual, its leverage and the number of coefficients", "ko": "각 가구의 표준화 잔차(스튜던트화 잔차가 아님), 레버리지, 계수의 개수로 구한 쿡의 거리"})
mistake("cook-from-external", replace="standardized**2", by="studentized**2", say={"en": "This uses the externally studentized residuals. Cook's distance keeps the s of the fit to all households. Which residual does that?", "ko": "외적 스튜던트화 잔차를 썼습니다. 쿡의 거리는 모든 가구에 적합한 모형의 s를 씁니다. 어느 잔차가 그 s를 쓰나요?"})
mistake("cook-counts-slopes", replace=" / 2 * ", by=" * ", say={"en": "These are twice too large, as if p were 1. How many coefficients does the line have?", "ko": "p를 1로 둔 것처럼 값이 두 배로 큽니다. 이 직선의 계수는 몇 개인가요?"})
conclusion("the richest household dominates Cook's distance", "cooks.idxmax() == households['income'].idxmax() and cooks.max() > max(2, 4 * cooks.nlargest(2).iloc[1])")

# %% tags=["explanation"]
households.assign(h=leverages, r=standardized, D=cooks).nlargest(4, "D").round(3)

# %% [markdown] tags=["explanation"]
# Influence takes both leverage and a residual. The richest household has the most of each, and its distance dwarfs all the others.
# <!-- ko -->
# 영향력은 레버리지와 잔차가 함께 만듭니다. 소득이 가장 높은 가구는 둘 다 가장 커서, 쿡의 거리가 다른 가구를 압도합니다.

# %% [markdown] tags=["question"]
# ### One more household
# Imagine one more household, twice as rich as any here, whose food spending lies **exactly on** the line of `line_fit`. You add it and refit. What happens to the slope and to its classical standard error?
# <!-- ko -->
# ### 가구를 하나 더 넣으면
# 소득이 지금의 최고 소득의 두 배이고 식료품비가 `line_fit`의 예측값과 **정확히 같은** 가구를 하나 추가하여 다시 적합한다고 합시다. 기울기와 그 통상적 표준오차는 어떻게 될까요?

# %%
newcomer_effect = "a"  # SOLUTION

# %% tags=["checks"]
about(topics="leverage without influence", minutes=3)
choice(
    "newcomer_effect",
    points=1,
    a=option({"en": "The slope stays put, and its standard error shrinks.", "ko": "기울기는 그대로이고 표준오차는 작아집니다."}, why={"en": "Its residual is zero, so the old line still has the least RSS. But the incomes are now more spread out, so the slope looks more precise.", "ko": "잔차가 0이므로 여전히 원래 직선의 RSS가 가장 작습니다. 하지만 소득이 더 넓게 퍼지므로 기울기는 더 정밀해 보입니다."}),
    b=option({"en": "The slope stays put, as does its standard error.", "ko": "기울기도 표준오차도 모두 그대로입니다."}, why={"en": "Cook's distance watches only the fitted values. A standard error also depends on how the predictor is spread.", "ko": "쿡의 거리는 적합값만 살핍니다. 표준오차는 설명변수가 퍼진 정도에도 좌우됩니다."}),
    c=option({"en": "The slope gets steeper, and its standard error shrinks.", "ko": "기울기는 더 가팔라지고 표준오차는 작아집니다."}, why={"en": "Leverage is only the power to move a line. What would another line gain in RSS at this household, and what would it lose at the rest?", "ko": "레버리지는 직선을 움직일 수 있는 힘일 뿐입니다. 직선을 바꾸면 이 가구와 나머지 가구에서 RSS가 각각 어떻게 될까요?"}),
    d=option({"en": "The slope gets steeper, and its standard error stays put.", "ko": "기울기는 더 가팔라지고 표준오차는 그대로입니다."}, why={"en": "A line is pulled by residuals, so work out this household's. Then look at each part of the standard error's formula.", "ko": "직선을 당기는 것은 잔차이므로 이 가구의 잔차를 구해 보세요. 그다음 표준오차 공식의 각 부분을 살펴보세요."}),
)
hint({"en": "Which line has the least RSS now? The slope's standard error is $s / \\sqrt{\\sum_j (x_j - \\bar x)^2}$.", "ko": "이제 어느 직선의 RSS가 가장 작을까요? 기울기의 표준오차는 $s / \\sqrt{\\sum_j (x_j - \\bar x)^2}$입니다."})

# %% [markdown] tags=["explanation"]
# This household has high leverage and no residual, so its Cook's distance is zero. It still shrinks the standard error: a small Cook's distance does not mean that a row changes nothing.
# <!-- ko -->
# 이 가구는 레버리지가 높지만 잔차가 0이므로 쿡의 거리도 0입니다. 그래도 표준오차는 줄어듭니다. 쿡의 거리가 작다고 해서 그 행이 아무것도 바꾸지 않는 것은 아닙니다.

# %% [markdown] tags=["question"]
# ### Refit without one household
# Fit the line again without the household that has the **highest income**. Leave `households` and `line_fit` as they are, since other cells use them.
#
# - Set `slope_without` to the new slope.
# - Set `slope_shift` to the new slope minus the old, divided by the slope's classical standard error **in `line_fit`**.
# <!-- ko -->
# ### 한 가구를 빼고 다시 적합하기
# **소득이 가장 높은** 가구를 빼고 직선을 다시 적합하세요. `households`와 `line_fit`은 다른 셀에서도 쓰므로 바꾸지 마세요.
#
# - 새 기울기를 `slope_without`에 저장하세요.
# - 새 기울기에서 원래 기울기를 뺀 값을 **`line_fit`에서 구한** 기울기의 통상적 표준오차로 나누어 `slope_shift`에 저장하세요.

# %%
# BEGIN SOLUTION
trimmed_fit = smf.ols("foodexp ~ income", households.drop(index=households["income"].idxmax())).fit()
# END SOLUTION
slope_without = trimmed_fit.params["income"]  # SOLUTION
slope_shift = (slope_without - line_fit.params["income"]) / line_fit.bse["income"]  # SOLUTION

# %% tags=["checks"]
about(topics="refitting without a row", minutes=6)
answer("slope_without", points=1)
answer("slope_shift", points=1)
hint({"en": "`idxmax()` gives the label of a Series' largest entry, and `drop(index=...)` returns a table without that row. Standard errors are in `bse`.", "ko": "`idxmax()`는 Series에서 가장 큰 값의 레이블을, `drop(index=...)`은 그 행을 뺀 표를 반환합니다. 표준오차는 `bse`에 있습니다."})
step("slope_without", say={"en": "the slope of the line refitted to every household except the single one with the highest income", "ko": "소득이 가장 높은 한 가구만 빼고 나머지 모든 가구에 다시 적합한 직선의 기울기"})
step("slope_shift", say={"en": "the new slope minus the old, over the slope's standard error in `line_fit` alone", "ko": "새 기울기에서 원래 기울기를 뺀 값을 `line_fit`만의 기울기 표준오차로 나눈 값"})
mistake("biggest-spender-dropped", replace='households["income"].idxmax()', by='households["foodexp"].idxmax()', say={"en": "This leaves out the household that spends most on food. Is that the one with the highest income?", "ko": "식료품비가 가장 많은 가구를 뺐습니다. 그 가구의 소득이 가장 높은가요?"})
mistake("shift-in-new-errors", replace='line_fit.bse["income"]', by='trimmed_fit.bse["income"]', say={"en": "The shift was divided by the refitted model's standard error. Which model's was asked for?", "ko": "다시 적합한 모형의 표준오차로 나누었습니다. 어느 모형의 표준오차를 쓰라고 했나요?"})
conclusion("one household lowers the slope by several classical standard errors", "slope_shift > 2.5")
conclusion("the HC3 error is several times the classical one", "line_fit.HC3_se['income'] > 3 * line_fit.bse['income']")
conclusion("the shift is under one HC3 error, and its square is most of the HC3 variance", "0.5 < ((slope_without - line_fit.params['income']) / line_fit.HC3_se['income']) ** 2 < 1")

# %% tags=["explanation"]
print(f"b: {line_fit.params['income']:.5f} → {slope_without:.5f}  ({slope_shift:+.2f} SE)")
robust_shift = (slope_without - line_fit.params["income"]) / line_fit.HC3_se["income"]
print(f"HC3 standard error: {line_fit.HC3_se['income']:.5f}  ({robust_shift:+.2f} SE)")
_, refit_axes = plt.subplots(figsize=(6, 3.6), layout="constrained")
refit_axes.scatter(households["income"], households["foodexp"], s=14, color="grey")
ends = pd.DataFrame({"income": households["income"].agg(["min", "max"])})
refit_axes.plot(ends["income"], line_fit.predict(ends), color="#D55E00", label="All households")
refit_axes.plot(ends["income"], trimmed_fit.predict(ends), "--", color="#0072B2", label="Without the richest")
refit_axes.set(xlabel="Income (francs)", ylabel="Food spending (francs)")
refit_axes.legend()
plt.show()

# %% [markdown] tags=["explanation"]
# One household moves the slope by several **classical** standard errors, which assume one error variance for all. The **HC3** standard error does not assume that. It is several times as large, and the shift is less than one of it.
# That does not make the household harmless. The HC3 variance is the sum of the squared shifts from leaving out each household in turn, and this one supplies most of it. The slope was never as precise as the classical error said.
# <!-- ko -->
# 가구 하나가 기울기를 **통상적** 표준오차의 몇 배만큼 움직입니다. 통상적 표준오차는 오차의 분산이 모두 같다고 가정합니다. 이를 가정하지 않는 **HC3** 표준오차는 몇 배나 크고, 기울기의 변화는 그 1배에 못 미칩니다.
# 그렇다고 이 가구의 영향이 작은 것은 아닙니다. HC3 분산은 가구를 하나씩 뺄 때 생기는 기울기 변화의 제곱합인데, 그 대부분이 이 가구에서 나옵니다. 기울기는 처음부터 통상적 표준오차가 말하는 만큼 정밀하지 않았습니다.

# %% [markdown] tags=["question"]
# ### Leave out two at once
# Cook's distance is defined by refitting, and the definition works for any group $G$ of households:
#
# $$D_G = \frac{\sum_{j=1}^{n} \left(\hat y_j - \hat y_{j(G)}\right)^2}{p\,s^2}.$$
#
# Here $\hat y_j$ and $s^2$ come from `line_fit`, and $\hat y_{j(G)}$ is the prediction for household $j$ from a line fitted without $G$. The sum runs over **all** $n$ households, those in $G$ too.
#
# Complete `group_distance(rows)`, which takes a list of row labels and returns $D_G$. The next cell tries it on the three richest households, alone and in pairs. For one household, the result is that household's Cook's distance.
# <!-- ko -->
# ### 두 가구를 한꺼번에 빼기
# 쿡의 거리는 원래 다시 적합한 결과로 정의되며, 이 정의는 가구의 어떤 집합 $G$에도 쓸 수 있습니다.
#
# $$D_G = \frac{\sum_{j=1}^{n} \left(\hat y_j - \hat y_{j(G)}\right)^2}{p\,s^2}.$$
#
# $\hat y_j$과 $s^2$은 `line_fit`의 값이고, $\hat y_{j(G)}$은 $G$를 빼고 적합한 직선으로 구한 $j$번째 가구의 예측값입니다. 합은 $G$에 속한 가구까지 포함하여 $n$개 가구 **전체**에 대해 구합니다.
#
# 행 레이블의 리스트를 받아 $D_G$를 반환하는 `group_distance(rows)`를 완성하세요. 그다음 셀은 소득이 가장 높은 세 가구를 하나씩, 또 둘씩 넣어 봅니다. 가구가 하나이면 결과는 그 가구의 쿡의 거리입니다.


# %%
def group_distance(rows):
    """Cook's distance for leaving out all of `rows`."""
    # BEGIN SOLUTION
    refitted = smf.ols("foodexp ~ income", households.drop(index=rows)).fit()
    moves = line_fit.fittedvalues - refitted.predict(households)
    return (moves**2).sum() / (2 * line_fit.mse_resid)
    # END SOLUTION


# %%
# The row labels of the three highest incomes.
first, second, third = households["income"].nlargest(3).index
groups = {"1": [first], "2": [second], "3": [third], "1+2": [first, second], "1+3": [first, third]}
group_distances = pd.Series({label: group_distance(rows) for label, rows in groups.items()})
pd.DataFrame({"rows": groups, "D": group_distances})

# %% tags=["checks"]
about(topics="joint influence", minutes=10)
answer("group_distances", points=3)
hint({"en": "Refit to the table that `drop(index=...)` returns. The new result's `fittedvalues` lack the dropped rows, but its `predict` takes any table.", "ko": "`drop(index=...)`이 반환하는 표에 다시 적합하세요. 새 결과의 `fittedvalues`에는 뺀 행이 없지만, `predict`에는 어떤 표든 넣을 수 있습니다."})
step("refitted", say={"en": "a line refitted in each call, with all the households in `rows` left out together", "ko": "호출할 때마다 `rows`의 가구를 한꺼번에 빼고 다시 적합한 직선"})
step("(moves**2).sum()", say={"en": "the squared changes in the predictions, added up over all households, the omitted ones too", "ko": "뺀 가구까지 포함한 모든 가구에 대해 예측값의 변화를 제곱하여 더한 값"})
step("(moves**2).sum() / (2 * line_fit.mse_resid)", say={"en": "the group's distance, scaled by the number of coefficients and by the s² of `line_fit`", "ko": "계수의 개수와 `line_fit`의 s²으로 나눈 그 집단의 쿡의 거리"})
mistake("distances-added", replace="(moves**2).sum() / (2 * line_fit.mse_resid)", by="line_fit.get_influence().cooks_distance[0][rows].sum()", say={"en": "This adds up the households' own distances, which is right for one household only. What if two pull the line in opposite directions?", "ko": "가구별 쿡의 거리를 더한 값으로, 가구가 하나일 때만 맞습니다. 두 가구가 직선을 서로 반대 방향으로 당기면 어떻게 될까요?"})
mistake("dropped-rows-not-summed", replace="refitted.predict(households)", by="refitted.fittedvalues", say={"en": "The sum skips the households that were left out. Over which rows does it run?", "ko": "뺀 가구가 합에서도 빠졌습니다. 어느 행에 대해 합을 구해야 하나요?"})
mistake("variance-from-refit", replace="line_fit.mse_resid", by="refitted.mse_resid", say={"en": "This divides by the refitted line's s², so each group is measured with another ruler. Which fit does s² come from?", "ko": "다시 적합한 직선의 s²으로 나누어 집합마다 잣대가 달라졌습니다. s²은 어느 모형의 값인가요?"})
conclusion("the second richest offsets the richest, and the third reinforces it", "group_distances['1+2'] < group_distances['1'] and group_distances['1+3'] > 1.2 * (group_distances['1'] + group_distances['3'])")
conclusion("the second richest lies above the line, and the richest and the third below it", "line_fit.resid[second] > 0 > max(line_fit.resid[first], line_fit.resid[third])")

# %% [markdown] tags=["explanation"]
# <!-- for:cooks -->For one household, refitting gives exactly the $D_i$ of the formula. <!-- end -->For two households, the distances do not add. The second richest lies above the line and the richest below it, so leaving out both moves the line *less* than leaving out the richest alone.
# The third richest pulls the same way as the richest, and that pair moves it by more than the sum. Diagnostics that take one row at a time can understate what a group does.
# <!-- ko -->
# <!-- for:cooks -->가구가 하나이면 다시 적합한 결과가 공식의 $D_i$와 정확히 같습니다. <!-- end -->가구가 둘이면 각자의 거리를 더한 값이 되지 않습니다. 소득 2위 가구는 직선보다 위에, 1위 가구는 아래에 있어서 둘을 함께 빼면 1위만 뺄 때보다 직선이 *덜* 움직입니다.
# 3위 가구는 1위와 같은 방향으로 당기므로 이 둘의 거리는 각자의 합보다 큽니다. 한 행씩 살피는 진단은 여러 행이 함께 미치는 영향을 과소평가할 수 있습니다.

# %% [markdown]
# ## Change the model and keep the households
# <!-- for:cooks,slope_without,group_distances -->Influence is a reason to check a record, but no reason by itself to delete it. <!-- end -->We know of no error in these rows, so we keep them all and try other scales.
# The next cell fits four `candidates`, with the natural logarithm of neither variable, of one, or of both.
# <!-- ko -->
# ## 가구는 그대로 두고 모형 바꾸기
# <!-- for:cooks,slope_without,group_distances -->영향력이 크다는 것은 기록을 확인해 볼 이유이지, 그것만으로 지울 이유는 아닙니다. <!-- end -->이 행들에 오류가 있다는 근거는 없으므로 모두 남기고 척도를 바꾸어 봅니다.
# 다음 셀은 후보 모형 네 개(`candidates`)를 적합합니다. `"line"`은 원래의 직선이고, `"log income"`은 소득에만, `"log food"`는 식료품비에만, `"log both"`는 두 변수 모두에 자연로그를 취한 모형입니다.

# %%
candidates = {
    "line": line_fit,
    "log income": smf.ols("foodexp ~ np.log(income)", households).fit(),
    "log food": smf.ols("np.log(foodexp) ~ income", households).fit(),
    "log both": smf.ols("np.log(foodexp) ~ np.log(income)", households).fit(),
}
richer = households["income"] > households["income"].median()

# %% [markdown] tags=["question"]
# ### Give four models a check-up
# Make two Series, each labelled like `candidates`.
#
# - `spread_ratios`: the standard deviation of a model's residuals (`resid`) among the households marked `richer`, divided by that among the rest. Use the sample standard deviation, as pandas does. Equal error variance would put the ratio near 1.
# - `largest_cooks`: each model's largest Cook's distance, which measures how far one household moves the fit. Let statsmodels compute it: `result.get_influence().cooks_distance[0]` holds one for each household.
# <!-- ko -->
# ### 네 모형 진단하기
# `candidates`와 레이블이 같은 Series 두 개를 만드세요.
#
# - `spread_ratios`: `richer`가 참인 가구의 잔차(`resid`) 표준편차를 나머지 가구의 잔차 표준편차로 나눈 값입니다. pandas처럼 표본표준편차를 쓰세요. 오차의 분산이 일정하면 이 비는 1에 가깝습니다.
# - `largest_cooks`: 각 모형에서 가장 큰 쿡의 거리(한 가구가 적합을 움직이는 정도)입니다. 계산은 statsmodels에 맡기세요. `result.get_influence().cooks_distance[0]`에 가구마다의 값이 들어 있습니다.

# %%
spread_ratios = pd.Series({label: fit.resid[richer].std() / fit.resid[~richer].std() for label, fit in candidates.items()})  # SOLUTION
largest_cooks = pd.Series({label: fit.get_influence().cooks_distance[0].max() for label, fit in candidates.items()})  # SOLUTION

# %%
if grader.filled(spread_ratios) and grader.filled(largest_cooks):
    print(pd.DataFrame({"spread_ratios": spread_ratios, "largest_cooks": largest_cooks}).round(3))

# %% tags=["checks"]
about(topics="logarithms, unequal spread", minutes=8)
answer("spread_ratios", points=2)
answer("largest_cooks", points=1)
hint({"en": "Loop over `candidates.items()`. `richer` picks one half of a Series, and `~richer` the other.", "ko": "`candidates.items()`를 차례로 도세요. Series에서 `richer`로 한쪽 절반을, `~richer`로 나머지를 고를 수 있습니다."})
step("fit.resid[richer].std()", say={"en": "the sample standard deviation of each model's own residuals among the richer households, on the scale on which it was fitted", "ko": "적합한 척도 그대로인 각 모형의 잔차에서 구한, 소득이 높은 가구의 표본표준편차"})
step("spread_ratios", say={"en": "each model's ratio of residual standard deviations, the richer households over the rest", "ko": "모형마다 소득이 높은 가구의 잔차 표준편차를 나머지 가구의 것으로 나눈 비"})
step("largest_cooks", say={"en": "the largest of the Cook's distances themselves, for each model from its own fit", "ko": "각 모형 자신의 적합에서 구한 쿡의 거리 중 가장 큰 값"})
mistake("ratio-of-variances", replace="fit.resid[richer].std() / fit.resid[~richer].std()", by="fit.resid[richer].var() / fit.resid[~richer].var()", say={"en": "These are ratios of variances. Which measure of spread was asked for?", "ko": "분산의 비를 구했습니다. 문제에서 요구한 산포의 척도는 무엇인가요?"})
mistake("richer-against-all", replace="fit.resid[~richer]", by="fit.resid", say={"en": "The richer households were compared with all households, themselves included. Who belongs below the bar?", "ko": "소득이 높은 가구를 그 가구들까지 포함한 전체와 비교했습니다. 분모에는 어느 가구가 들어가야 하나요?"})
conclusion("the spread is unequal in francs, and more even in logs", "spread_ratios[['line', 'log income']].min() > 1.5 and spread_ratios[['log food', 'log both']].between(0.75, 1.4).all()")
conclusion("a household dominates where income is not in logs, and least with both in logs", "largest_cooks[['line', 'log food']].min() > 2 and largest_cooks.idxmin() == 'log both' and largest_cooks.min() < 0.5")
conclusion("the logarithm of income takes away over half of the largest leverage", "candidates['log income'].get_influence().hat_matrix_diag.max() < line_fit.get_influence().hat_matrix_diag.max() / 2")

# %% [markdown] tags=["explanation"]
# The two logarithms do different jobs. That of food spending evens out the spread, because households differ by percentages more than by francs.
# That of income draws the richest household in towards the others, and takes away much of its leverage.
# <!-- ko -->
# 두 로그는 하는 일이 다릅니다. 식료품비의 로그는 산포를 고르게 합니다. 가구 간 차이가 일정한 금액보다는 일정한 비율에 가깝기 때문입니다.
# 소득의 로그는 소득이 가장 높은 가구를 나머지 가구 쪽으로 당겨 레버리지를 크게 낮춥니다.

# %% [markdown] tags=["question"]
# ### Draw the evidence
# A summary number can miss a pattern that a plot shows at once.
#
# - A **residual plot** has the fitted values across and the residuals up, with a line at zero. A sound model leaves a level band of even width. A curve means that the mean has the wrong form, and a changing width means unequal variance.
# - A **normal Q-Q plot** sets the sorted residuals against the quantiles of a normal distribution, with a reference line. Normal residuals follow the line. Ends that are further from zero than the line mean heavy tails, and a bow means skewness.
#
# In the code cell, draw both plots for `line_fit`, and both for the other model in `candidates` that you find most promising. Label the axes, and say which model each plot shows. A person will mark the plots, so save the notebook with them showing.
#
# Then write four to six sentences. What does each plot of `line_fit` show, and what does that mean for its standard error? What does your candidate repair, and what is left?
# <!-- ko -->
# ### 근거를 그림으로 그리기
# 요약한 수치로는 놓치는 패턴도 그림에서는 한눈에 보입니다.
#
# - **잔차 그림**은 가로축에 적합값, 세로축에 잔차를 놓고 0에 기준선을 그은 그림입니다. 모형이 알맞으면 점들이 폭이 고른 수평 띠를 이룹니다. 띠가 휘면 평균의 함수 형태가 잘못된 것이고, 폭이 달라지면 분산이 일정하지 않은 것입니다.
# - **정규 Q-Q 그림**은 크기순으로 놓은 잔차를 정규분포의 분위수에 대해 찍고 기준선을 그은 그림입니다. 잔차가 정규분포를 따르면 점들이 기준선을 따라갑니다. 양 끝이 기준선보다 0에서 더 멀면 꼬리가 두꺼운 것이고, 활처럼 휘면 분포가 한쪽으로 치우친 것입니다.
#
# 코드 셀에서 `line_fit`의 두 그림과, `candidates`의 나머지 모형 중 가장 나아 보이는 모형의 두 그림을 그리세요. 축 이름을 달고 어느 모형의 그림인지 밝히세요. 그림은 사람이 채점하므로 그림이 보이는 상태로 노트북을 저장하세요.
#
# 그런 다음 4~6문장으로 답하세요. `line_fit`의 두 그림은 각각 무엇을 보여 주며, 이는 표준오차에 대해 무엇을 뜻하나요? 고른 모형에서는 무엇이 고쳐지고 무엇이 남나요?

# %%
# Draw your four plots here.
# BEGIN SOLUTION
_, panels = plt.subplots(2, 2, figsize=(6.5, 5.6), gridspec_kw={"hspace": 0.5, "wspace": 0.45})
for (left, right), name in zip(panels, ["line", "log both"], strict=True):
    shown = candidates[name]
    left.scatter(shown.fittedvalues, shown.resid, s=10)
    left.axhline(0, color="grey")
    left.set(xlabel="Fitted value", ylabel="Residual", title=name)
    (quantiles, ordered), (rise, level, _) = stats.probplot(shown.resid)
    right.scatter(quantiles, ordered, s=10)
    right.plot(quantiles, level + rise * quantiles, color="grey")
    right.set(xlabel="Normal quantile", ylabel="Sorted residual", title=name)
plt.show()
# END SOLUTION

# %% tags=["checks"]
about(topics="residual and Q-Q plots", minutes=18)
written(
    "plot_reading",
    points=4,
    rubric={
        "en": "- 1: a residual plot (against fitted values) and a normal Q-Q plot for the line and for one other candidate, with axes and models named\n- 1: the line's residuals fan out as fitted values grow, so its classical standard error cannot be trusted\n- 1: the line's Q-Q plot leaves the reference line at both ends: heavy tails, or outliers on both sides\n- 1: names one thing that the candidate repairs and one that is left, true to the student's own plots (both logs: a far more even band, with a slight left skew, a few low households or a little unequal spread left; one log: a curve is left)",
        "ko": "- 1점: 직선 모형과 다른 후보 하나의 잔차 그림(가로축은 적합값)과 정규 Q-Q 그림을 그리고, 축과 모형의 이름을 표시\n- 1점: 직선 모형의 잔차가 적합값이 커질수록 부채꼴로 퍼지므로 통상적 표준오차를 믿을 수 없다고 설명\n- 1점: 직선 모형의 Q-Q 그림이 양 끝에서 기준선을 벗어남을 두꺼운 꼬리 또는 양쪽의 이상값으로 해석\n- 1점: 고른 모형에서 고쳐진 점과 남은 점을 자신의 그림에 맞게 하나씩 제시(둘 다 로그: 띠는 훨씬 고르지만 왼쪽으로 약간 치우치거나, 잔차가 낮은 가구가 몇 남거나, 산포의 차이가 조금 남음, 한쪽만 로그: 휜 모양이 남음)",
    },
    model={
        "en": "The line's residuals fan out as the fitted values grow, and the richest household lies far below zero. The classical standard error assumes one variance for all, and here the households with most leverage are the noisiest, so it is likely to be too small. The Q-Q plot falls below its line on the left and rises above it on the right: both tails are heavy, which mixing small and large variances can itself cause. With both variables in logs, the residuals form a nearly level band of far more even width, and the Q-Q plot is much straighter. It still bows a little, which shows a slight left skew, and the band still widens a little towards the richer households.",
        "ko": "직선 모형의 잔차는 적합값이 커질수록 부채꼴로 퍼지고, 소득이 가장 높은 가구는 0보다 훨씬 아래에 있습니다. 통상적 표준오차는 분산이 모두 같다고 가정하는데, 여기서는 레버리지가 높은 가구일수록 잡음이 크므로 표준오차가 너무 작게 나왔을 가능성이 큽니다. Q-Q 그림은 왼쪽 끝이 기준선 아래로, 오른쪽 끝이 위로 벗어나 양쪽 꼬리가 두꺼우며, 이는 작은 분산과 큰 분산이 섞이기만 해도 생길 수 있습니다. 두 변수에 모두 로그를 취하면 잔차가 폭이 훨씬 고르고 거의 수평인 띠를 이루며 Q-Q 그림도 훨씬 곧아집니다. 다만 여전히 조금 휘어 있어 분포가 왼쪽으로 약간 치우쳐 있고, 띠의 폭도 소득이 높은 쪽으로 갈수록 아직 조금 넓어집니다.",
    },
)
hint({"en": "`plt.subplots(2, 2)` makes four axes. On one of them, `ax.scatter(x, y)` and `ax.axhline(0)` draw a residual plot, and `stats.probplot(residuals, plot=ax)` a Q-Q plot. `ax.set(xlabel=..., ylabel=..., title=...)` labels it. Read each from left to right.", "ko": "`plt.subplots(2, 2)`는 그림 칸 네 개를 만듭니다. 한 칸에서 `ax.scatter(x, y)`와 `ax.axhline(0)`으로 잔차 그림을, `stats.probplot(residuals, plot=ax)`로 Q-Q 그림을 그릴 수 있습니다. 이름은 `ax.set(xlabel=..., ylabel=..., title=...)`으로 답니다. 각 그림을 왼쪽에서 오른쪽으로 읽어 보세요."})
conclusion("the line's residuals fan out, the richest household's is the lowest, and the classical error is too small", "line_fit.resid.abs().corr(line_fit.fittedvalues) > 0.4 and line_fit.resid.idxmin() == households['income'].idxmax() and line_fit.HC3_se['income'] > line_fit.bse['income']")
conclusion("both tails of the line's residuals are heavy", "min(line_fit.resid.max(), -line_fit.resid.min()) > 3 * line_fit.resid.std()")
conclusion("with both in logs the Q-Q plot is much straighter, with a slight left skew", "1 - stats.probplot(candidates['log both'].resid)[1][2] < (1 - stats.probplot(line_fit.resid)[1][2]) / 3 and -0.8 < candidates['log both'].resid.skew() < -0.2")
conclusion("with both in logs the band still widens a little", "0 < candidates['log both'].resid.abs().corr(candidates['log both'].fittedvalues) < line_fit.resid.abs().corr(line_fit.fittedvalues) / 2")

# %% [markdown] tags=["question"]
# ### Choose a transformation
# Answer two questions about the four models in `candidates`. You may plot their residuals first.
#
# - `best_scales`: which candidate comes closest to a level, even band of residuals that no household dominates?
# - `comparable_r2`: a colleague would rather rank candidates by $R^2$. Which pairs of candidates can be ranked fairly in that way? In a fair pair, both models' errors are in the same units, and the one with the higher $R^2$ must have the smaller RSS.
# <!-- ko -->
# ### 변환 고르기
# `candidates`의 네 모형에 대한 두 질문에 답하세요. 잔차 그림을 먼저 그려 보아도 좋습니다.
#
# - `best_scales`: 잔차가 수평의 고른 띠를 이루고 어느 한 가구에도 좌우되지 않는 모형에 가장 가까운 후보는 무엇인가요?
# - `comparable_r2`: 동료는 $R^2$으로 후보의 순위를 매기자고 합니다. 어떤 두 후보라면 이렇게 비교해도 공정할까요? 공정하다는 것은 두 모형의 오차가 같은 단위이고, $R^2$이 높은 쪽의 RSS가 반드시 더 작다는 뜻입니다.

# %%
best_scales = "d"  # SOLUTION
comparable_r2 = "b"  # SOLUTION

# %% tags=["checks"]
about(topics="choosing a transformation", minutes=5, needs=["spread_ratios"])
choice(
    "best_scales",
    points=1,
    a=option({"en": "The one with neither variable in logs.", "ko": "어느 변수에도 로그를 취하지 않은 모형"}, why={"en": "Its residuals are far more spread among the richer households, and one household has a very large Cook's distance.", "ko": "소득이 높은 가구에서 잔차가 훨씬 넓게 퍼지고, 한 가구의 쿡의 거리가 매우 큽니다."}),
    b=option({"en": "The one with just the income in logs.", "ko": "가구의 소득에만 로그를 취한 모형"}, why={"en": "This tames the richest household's leverage, but the residuals bend into a U and their spread is still unequal.", "ko": "소득이 가장 높은 가구의 레버리지는 낮아지지만, 잔차가 U자로 휘고 산포도 여전히 고르지 않습니다."}),
    c=option({"en": "The one with just food spending in logs.", "ko": "가구의 식료품비에만 로그를 취한 모형"}, why={"en": "Its spread is fairly even, but its residuals form an arch and one household has a very large Cook's distance.", "ko": "산포는 꽤 고르지만, 잔차가 아치 모양으로 휘고 한 가구의 쿡의 거리가 매우 큽니다."}),
    d=option({"en": "The one with both variables in logs.", "ko": "두 변수 모두 로그를 취한 모형"}, why={"en": "Its residuals form the most nearly level band, far more even than the line's, and its largest Cook's distance is the smallest of the four.", "ko": "잔차의 띠가 가장 수평에 가깝고 폭도 직선 모형보다 훨씬 고르며, 쿡의 거리의 최댓값도 넷 중 가장 작습니다."}),
)
choice(
    "comparable_r2",
    points=1,
    a=option({"en": "Any two that have income on the same scale.", "ko": "소득을 같은 척도로 나타낸 두 후보"}, why={"en": "Such a pair has errors in francs for one model and in logs for the other. What does TSS measure in each?", "ko": "이런 두 후보는 하나의 오차가 프랑 단위이고 다른 하나는 로그 단위입니다. 각각의 TSS는 무엇을 재나요?"}),
    b=option({"en": "Any two that have food spending on the same scale.", "ko": "식료품비를 같은 척도로 나타낸 두 후보"}, why={"en": "With the same response on the same rows, TSS is the same, so the higher R² has the smaller RSS.", "ko": "같은 행에서 반응변수가 같으면 TSS가 같으므로, R²이 높은 쪽의 RSS가 작습니다."}),
    c=option({"en": "Any two that were fitted to the same households.", "ko": "같은 가구들에 적합한 두 후보"}, why={"en": "The same rows are needed, but are not enough. R² is a share of TSS, and the four do not all have the same TSS.", "ko": "행이 같아야 하지만 그것만으로는 부족합니다. R²은 TSS에 대한 비율인데, 네 후보의 TSS가 모두 같지는 않습니다."}),
    d=option({"en": "Any two that take the same number of logarithms.", "ko": "로그를 취한 횟수가 같은 두 후보"}, why={"en": "The two with one logarithm each predict different things, so their errors are not in the same units.", "ko": "로그를 한 번씩 취한 두 후보는 예측하는 대상이 달라서 오차의 단위도 다릅니다."}),
)
hint({"en": "Look at both the residuals' spread and the largest Cook's distance, since a model can pass one test and fail the other. Then write $R^2 = 1 - \\text{RSS}/\\text{TSS}$, and ask what each sum is made of.", "ko": "한 기준은 통과하고 다른 기준은 통과하지 못할 수 있으니 잔차의 산포와 가장 큰 쿡의 거리를 모두 보세요. 그다음 $R^2 = 1 - \\text{RSS}/\\text{TSS}$에서 각 제곱합이 무엇으로 이루어지는지 따져 보세요."})
conclusion("the residuals form a U with income in logs", "candidates['log income'].resid.corr((candidates['log income'].fittedvalues - candidates['log income'].fittedvalues.mean()) ** 2) > 0.3")
conclusion("the residuals form an arch with food spending in logs", "candidates['log food'].resid.corr((candidates['log food'].fittedvalues - candidates['log food'].fittedvalues.mean()) ** 2) < -0.3")
conclusion("the residuals are nearly level with both in logs", "abs(candidates['log both'].resid.corr((candidates['log both'].fittedvalues - candidates['log both'].fittedvalues.mean()) ** 2)) < 0.2")
conclusion("the model with both in logs has the highest R²", "max(candidates, key=lambda label: candidates[label].rsquared) == 'log both'")
conclusion("with both in logs the spread grows with income, and the Breusch-Pagan test rejects", "len(households) ** 0.5 * (candidates['log both'].resid ** 2).corr(np.log(households['income'])) > stats.norm.isf(0.005)")

# %% tags=["explanation"]
from statsmodels.stats.diagnostic import het_breuschpagan

_, candidate_axes = plt.subplots(2, 2, figsize=(6.5, 5), layout="constrained")
titles = ["No logs", "Income in logs", "Food in logs", "Both in logs"]
for panel, label, fit in zip(candidate_axes.flat, titles, candidates.values(), strict=True):
    panel.scatter(fit.fittedvalues, fit.resid, s=8, color="#0072B2")
    panel.axhline(0, color="grey")
    panel.set(xlabel="Fitted value", ylabel="Residual", title=f"{label}: R² = {fit.rsquared:.4f}")
plt.show()
spread_p = het_breuschpagan(candidates["log both"].resid, candidates["log both"].model.exog)[1]
print(f"Both in logs: Breusch-Pagan p = {spread_p:.4f}")

# %% [markdown] tags=["explanation"]
# Either logarithm alone bends the residuals, and the two together leave a nearly level band. That model has the highest $R^2$ too, but that cannot rank it against the line: one is a share of the variation in log spending, the other in francs.
#
# Closest is not the same as sound. The **Breusch-Pagan test** regresses the squared residuals on the predictor, and it rejects equal variance with both variables in logs too. The spread still grows a little with income, so this model also needs HC3 standard errors.
# <!-- ko -->
# 로그를 한쪽에만 취하면 잔차가 휘고, 양쪽에 취하면 거의 수평인 띠가 됩니다. 이 모형은 $R^2$도 가장 높지만 그것으로 직선 모형과 우열을 가릴 수는 없습니다. 하나는 로그 식료품비의 변동에 대한 비율이고, 다른 하나는 프랑 단위의 변동에 대한 비율이기 때문입니다.
#
# 가장 낫다고 해서 문제가 없는 것은 아닙니다. 잔차의 제곱을 설명변수에 회귀하는 **브로이슈-페이건**(Breusch-Pagan) **검정**은 두 변수에 모두 로그를 취한 모형에서도 등분산을 기각합니다. 산포가 여전히 소득에 따라 조금 커지므로 이 모형에도 HC3 표준오차가 필요합니다.

# %% [markdown] tags=["question"]
# ### Read a coefficient in logs
# In every model of `candidates`, the response changes by the slope $b$ times the change in the predictor, **each on the scale on which it was fitted**. Two facts take you back to francs and percentages:
#
# - multiplying a variable by $c$ adds $\ln c$ to its logarithm;
# - adding $d$ to a logarithm multiplies the variable by $e^d$, a change of $100(e^d - 1)$ percent.
#
# Compare two households. By how much does the richer one's predicted food spending exceed the other's? Give exact values, and write a rise of 12% as 12.
#
# - `log_income_francs`: in francs, by `"log income"`, if its income is **50% higher**.
# - `log_food_percent`: in percent, by `"log food"`, if its income is **500 francs higher**.
# - `log_both_percent`: in percent, by `"log both"`, if its income is **50% higher**.
# <!-- ko -->
# ### 로그 모형의 계수 읽기
# `candidates`의 어느 모형에서든 반응변수의 변화량은 기울기 $b$에 설명변수의 변화량을 곱한 값입니다. 단, **둘 다 적합할 때 쓴 척도로** 잽니다. 프랑과 퍼센트로 되돌리려면 다음 두 사실을 쓰면 됩니다.
#
# - 변수에 $c$를 곱하면 그 로그에는 $\ln c$가 더해집니다.
# - 로그에 $d$를 더하면 변수는 $e^d$배가 되며, 이는 $100(e^d - 1)$퍼센트의 변화입니다.
#
# 두 가구를 비교합니다. 소득이 높은 가구의 식료품비 예측값은 다른 가구보다 얼마나 많을까요? 근사하지 말고 구하고, 12% 증가는 12로 쓰세요.
#
# - `log_income_francs`: 소득이 **50% 높을 때** `"log income"` 모형이 예측하는 차이(프랑)
# - `log_food_percent`: 소득이 **500프랑 높을 때** `"log food"` 모형이 예측하는 차이(퍼센트)
# - `log_both_percent`: 소득이 **50% 높을 때** `"log both"` 모형이 예측하는 차이(퍼센트)

# %%
# BEGIN SOLUTION
slopes = {label: fit.params.iloc[1] for label, fit in candidates.items()}
# END SOLUTION
log_income_francs = slopes["log income"] * np.log(1.5)  # SOLUTION
log_food_percent = 100 * (np.exp(500 * slopes["log food"]) - 1)  # SOLUTION
log_both_percent = 100 * (1.5 ** slopes["log both"] - 1)  # SOLUTION

# %% tags=["checks"]
about(topics="coefficients in logs", minutes=9)
answer("log_income_francs", points=1)
answer("log_food_percent", points=1)
answer("log_both_percent", points=1)
hint({"en": "A model's slope is `params.iloc[1]`. Take three steps: find the change in the predictor as the model sees it, multiply by the slope, and convert to a percentage if the response is in logs.", "ko": "모형의 기울기는 `params.iloc[1]`입니다. 모형이 쓰는 척도로 설명변수의 변화량을 구하고, 기울기를 곱한 뒤, 반응변수가 로그이면 퍼센트로 바꾸세요."})
step("log_income_francs", say={"en": "the exact change in francs: the slope of the log income model, times the change in log income when income is 50% higher", "ko": "log income 모형의 기울기에 소득이 50% 높을 때 로그 소득의 변화량을 곱한 정확한 변화량(프랑)"})
step('500 * slopes["log food"]', say={"en": "the change in log food spending that the log food model predicts for the whole 500 francs", "ko": "log food 모형이 500프랑 전체에 대해 예측하는 로그 식료품비의 변화량"})
step("log_food_percent", say={"en": "the exact percentage change, converted once from the whole change in log food spending", "ko": "로그 식료품비의 전체 변화량을 한 번에 변환한 정확한 퍼센트 변화"})
step("log_both_percent", say={"en": "the exact percentage change by the log both model, with the rise in income taken to the log scale and the response's change taken back from it", "ko": "log both 모형에서 소득 증가를 로그 척도로 옮기고 반응변수의 변화를 로그 척도에서 되돌려 구한 정확한 퍼센트 변화"})
mistake("rise-for-log-change", replace="np.log(1.5)", by="0.5", say={"en": "This takes a 50% rise to add 0.5 to the logarithm, an approximation that suits small changes only. What does multiplying income by 1.5 add?", "ko": "50% 증가하면 로그가 0.5 커진다고 보았는데, 이 근사는 변화가 작을 때만 맞습니다. 소득에 1.5를 곱하면 로그에는 얼마가 더해지나요?"})
mistake("log-change-as-percent", replace='(np.exp(500 * slopes["log food"]) - 1)', by='500 * slopes["log food"]', say={"en": "This is 100 times the change in the logarithm, which is near the percentage for small changes only. By what factor is spending multiplied?", "ko": "로그의 변화량에 100을 곱한 값으로, 변화가 작을 때만 퍼센트에 가깝습니다. 식료품비는 몇 배가 되나요?"})
mistake("elasticity-times-rise", replace='100 * (1.5 ** slopes["log both"] - 1)', by='50 * slopes["log both"]', say={"en": "This stretches the rule that 1% more income goes with b% more spending to a rise of 50%. What is the exact change in log spending?", "ko": "소득이 1% 높으면 식료품비가 b% 많다는 근사를 50%까지 늘려 적용했습니다. 로그 식료품비의 정확한 변화량은 얼마인가요?"})
conclusion("food spending rises more slowly than income", "0 < log_both_percent < 50 and candidates['log both'].conf_int().iloc[1, 1] < 1")
conclusion("the elasticity's HC3 interval is wider, and below 1", "candidates['log both'].conf_int().iloc[1, 1] < candidates['log both'].get_robustcov_results('HC3').conf_int()[1, 1] < 1")
conclusion("the richest household moves the elasticity by under one classical standard error", "abs(smf.ols('np.log(foodexp) ~ np.log(income)', households.drop(index=households['income'].idxmax())).fit().params.iloc[1] - slopes['log both']) < candidates['log both'].bse.iloc[1]")

# %% tags=["explanation"]
log_fit = candidates["log both"]
log_refit = smf.ols("np.log(foodexp) ~ np.log(income)", households.drop(index=households["income"].idxmax())).fit()
low, high = log_fit.conf_int().iloc[1]
print(f"b = {slopes['log both']:.4f}  (95%: {low:.4f}, {high:.4f})")
low, high = log_fit.get_robustcov_results("HC3").conf_int()[1]
print(f"b = {slopes['log both']:.4f}  (95%, HC3: {low:.4f}, {high:.4f})")
log_shift = (log_refit.params.iloc[1] - slopes["log both"]) / log_fit.bse.iloc[1]
print("Without the richest", f"b = {log_refit.params.iloc[1]:.4f}  ({log_shift:+.2f} SE)", sep=": ")

# %% [markdown] tags=["explanation"]
# With both variables in logs the slope is an **elasticity**: 1% more income goes with about $b$% more spending on food. It is below 1, also by the wider HC3 interval, so richer households spend more francs on food but a smaller *share* of their income. That is Engel's law.
# <!-- for:slope_without -->The richest household now moves the slope by less than one classical standard error.<!-- end -->
#
# The three answers come from three models, of which the last suits the data best, though its spread is not quite even. It compares households, and does not show what one would do after a pay rise.
# Undoing the logarithm of a fitted value gives a geometric mean, which is below the ordinary mean. The percentages compare geometric means. They would hold for ordinary means too if the errors had the same distribution at every income.
# <!-- ko -->
# 두 변수에 모두 로그를 취한 모형의 기울기는 **탄력성**입니다. 소득이 1% 높으면 식료품비는 약 $b$% 많습니다. 더 넓은 HC3 신뢰구간으로 보아도 이 값은 1보다 작으므로, 소득이 높은 가구는 식료품에 더 많은 금액을 쓰지만 소득에서 차지하는 *비중*은 더 작습니다. 이것이 엥겔의 법칙입니다.
# <!-- for:slope_without -->이제는 소득이 가장 높은 가구를 빼도 기울기의 변화가 통상적 표준오차보다 작습니다.<!-- end -->
#
# 세 답은 서로 다른 모형에서 나온 것이고, 산포가 완전히 고르지는 않아도 데이터에 가장 알맞은 것은 마지막 모형입니다. 이 모형도 가구끼리 비교한 것이지, 한 가구의 소득이 올랐을 때 어떻게 할지를 보여 주지는 않습니다.
# 적합값의 로그를 되돌리면 산술평균보다 작은 기하평균이 나옵니다. 여기서 구한 퍼센트는 기하평균을 비교한 것이며, 오차의 분포가 소득과 관계없이 같다면 산술평균에도 적용됩니다.

# %% [markdown]
# ## Recap
# - Leverage measures how unusual a row's predictors are, a studentized residual how far its response is from the fit, and Cook's distance how much the fitted values depend on it.
# - Refit without an influential row and report both results. Delete it only for a reason outside the fit, such as a recording error.
# - Draw the residual and Q-Q plots before you trust a standard error, and again after any repair. If the spread is still unequal, report a robust standard error such as HC3.
# - An outlier on one scale can be far less unusual on another. A change of scale also changes what the slope means.
# <!-- ko -->
# ## 정리
# - 레버리지는 그 행의 설명변수가 얼마나 특이한지를, 스튜던트화 잔차는 반응값이 모형에서 얼마나 벗어났는지를, 쿡의 거리는 적합값이 그 행에 얼마나 좌우되는지를 잽니다.
# - 영향력이 큰 행은 빼고 다시 적합하여 두 결과를 모두 보고하세요. 기록 오류처럼 적합 결과 밖의 이유가 있을 때만 지웁니다.
# - 표준오차를 믿기 전에 잔차 그림과 Q-Q 그림을 그리고, 모형을 고친 뒤에도 다시 그리세요. 산포가 여전히 고르지 않으면 HC3와 같은 로버스트 표준오차를 보고하세요.
# - 한 척도에서의 이상값이 다른 척도에서는 훨씬 덜 특이할 수 있습니다. 척도를 바꾸면 기울기의 뜻도 바뀝니다.
