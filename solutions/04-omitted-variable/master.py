# %% tags=["lesson"]
# %reload_ext autograder
lesson(
    title={"en": "The slope that vanished: omitted variables", "ko": "사라진 기울기: 누락변수"},
    topics="simple and multiple slopes, auxiliary regressions, the omitted-variable decomposition, partial F and t²",
    data=["Advertising.csv"],
    languages=["en", "ko"],
    in_code={"ko": {
        "slope {gamma_newspaper:.6f}, p = {gamma_p_value:.4f}, R² = {newspaper_only.rsquared:.4f}": "기울기 {gamma_newspaper:.6f}, p = {gamma_p_value:.4f}, R² = {newspaper_only.rsquared:.4f}",
        "correlation with Sales over all 200 markets: {all_markets['Newspaper'].corr(all_markets['Sales']):.4f}": "200개 시장 전체에서 Sales와의 상관계수: {all_markets['Newspaper'].corr(all_markets['Sales']):.4f}",
        "Newspaper (thousand dollars)": "신문 광고비(천 달러)",
        "Sales (thousand units)": "판매량(천 개)",
        "Radio (thousand dollars)": "라디오 광고비(천 달러)",
        "SE": "표준오차",
        "A simple regression's slope is the covariance over the predictor's variance.": "단순회귀의 기울기는 공분산을 설명변수의 분산으로 나눈 값입니다.",
        "{medium}: {delta:.6f}, or {1000 * delta:+.0f} dollars per 1,000 on Newspaper": "{medium}: {delta:.6f}, 신문 광고비 1,000달러당 {1000 * delta:+.0f}달러",
        "sum {np.sum(gamma_parts):.6f}, simple slope {gamma_newspaper:.6f}": "합 {np.sum(gamma_parts):.6f}, 단순회귀의 기울기 {gamma_newspaper:.6f}",
        "Newspaper's part": "신문의 몫",
        "TV's part": "TV의 몫",
        "Radio's part": "라디오의 몫",
        "Simple slope": "단순회귀의 기울기",
        "Units sold per dollar of Newspaper": "신문 광고비 1달러당 판매량(개)",
        "The three parts add up to the simple slope": "세 몫을 더하면 단순회귀의 기울기가 됩니다",
        "RSS {rss_with_newspaper:.4f} with Newspaper, on {three_media_df} degrees of freedom": "신문을 넣은 RSS {rss_with_newspaper:.4f}, 자유도 {three_media_df}",
        "RSS {rss_without_newspaper:.4f} without it: {rss_without_newspaper / rss_with_newspaper - 1:.3%} more": "신문을 뺀 RSS {rss_without_newspaper:.4f}: {rss_without_newspaper / rss_with_newspaper - 1:.3%} 증가",
        "The F statistic for reducing the three-media model to the predictors in `kept`.": "완전모형에서 `kept`의 설명변수만 남길 때의 F 통계량입니다.",
        "mean t²": "t²의 평균",
        "Newspaper: p = {drop_newspaper_p:.4f} by F, {three_media.pvalues['Newspaper']:.4f} by t": "Newspaper의 p값: F로 {drop_newspaper_p:.4f}, t로 {three_media.pvalues['Newspaper']:.4f}",
        "Overall test: F = {three_media.fvalue:.1f}, p = {three_media.f_pvalue:.2e}": "전체 검정: F = {three_media.fvalue:.1f}, p = {three_media.f_pvalue:.2e}",
    }},
)

# %% [markdown]
# A company advertises on TV, on the radio and in newspapers. One analyst reports that markets with larger newspaper
# budgets sell significantly more. Another, with the same table, finds no sign that newspapers matter. Neither has
# miscalculated.<!-- for:newspaper_memo --> **How can both be right, and what should the company be told?**<!-- end -->
#
# <!-- for:lesson -->
# By the end you will be able to
#
# - split a simple regression's slope exactly into one part for each predictor;
# - say which omitted predictors distort a slope, and by how much;
# - test a group of predictors with the partial $F$ statistic, and relate it to the $t$ test.
# <!-- end -->
#
# Each row is a market. `TV`, `Radio` and `Newspaper` are budgets in thousands of dollars, and `Sales` is in thousands
# of units. The budgets were observed, not assigned in an experiment.
# **Use `train`, the first 140 markets, throughout, and give every regression an intercept.**
# Any library will do.
# <!-- ko -->
# 어느 회사가 TV, 라디오, 신문에 광고를 냅니다. 한 분석가는 신문 광고비가 많은 시장일수록 판매량이 유의하게 많다고
# 보고했습니다. 같은 표를 본 다른 분석가는 신문 광고가 중요하다는 근거를 찾지 못했습니다. 계산은 둘 다 정확합니다.
# <!-- for:newspaper_memo -->**어떻게 두 보고가 모두 맞을 수 있으며, 회사에는 무엇이라고 말해야 할까요?**<!-- end -->
#
# <!-- for:lesson -->
# 이 실습을 마치면 다음을 할 수 있습니다.
#
# - 단순회귀의 기울기를 설명변수별 몫으로 정확히 분해합니다.
# - 어떤 변수를 빠뜨렸을 때 기울기가 얼마나 달라지는지 설명합니다.
# - 부분 $F$ 통계량으로 여러 설명변수를 한꺼번에 검정하고, $t$ 검정과의 관계를 이해합니다.
# <!-- end -->
#
# 한 행이 시장 하나입니다. `TV`, `Radio`, `Newspaper`는 각각 TV, 라디오, 신문 광고비(천 달러), `Sales`는 판매량(천 개)입니다.
# 광고비는 실험으로 배정한 값이 아니라 관측한 값입니다.
# **처음부터 끝까지 앞의 140개 시장인 `train`을 쓰고, 모든 회귀에 절편을 넣으세요.**
# 라이브러리는 무엇을 써도 됩니다.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

all_markets = pd.read_csv("Advertising.csv", index_col=0)
train = all_markets.iloc[:140]
train.head()

# %% [markdown] tags=["question"]
# ### What did the first analyst see?
# The **simple regression** has one predictor. We call its slope $\hat\gamma$ (a hat marks an estimate):
#
# $$\widehat{\text{Sales}} = \hat\gamma_0 + \hat\gamma\,\text{Newspaper}$$
#
# - Set `newspaper_correlations` to the Pearson correlations of `Newspaper` with `TV`, `Radio` and `Sales`, as a
#   Series with those three labels.
# - Set `gamma_newspaper` to $\hat\gamma$.
# - Set `gamma_p_value` to the usual two-sided p-value of the $t$ test that this slope is zero in the population.
# <!-- ko -->
# ### 첫 번째 분석가는 무엇을 보았을까요?
# 설명변수가 하나인 회귀를 **단순회귀**라고 합니다. 그 기울기를 $\hat\gamma$로 쓰겠습니다. 기호 위의 햇(hat)은 추정값이라는 표시입니다.
#
# $$\widehat{\text{Sales}} = \hat\gamma_0 + \hat\gamma\,\text{Newspaper}$$
#
# - `newspaper_correlations`에 `Newspaper`와 `TV`, `Radio`, `Sales` 사이의 피어슨 상관계수를 저장하세요. 이 세 이름을
#   레이블로 하는 Series로 만듭니다.
# - `gamma_newspaper`에 $\hat\gamma$를 저장하세요.
# - `gamma_p_value`에 모집단의 기울기가 0이라는 가설에 대한 통상적인 $t$ 검정의 양측 p값을 저장하세요.

# %%
newspaper_correlations = train.corr().loc["Newspaper", ["TV", "Radio", "Sales"]]  # SOLUTION
newspaper_only = smf.ols("Sales ~ Newspaper", train).fit()  # SOLUTION NO PROMPT
gamma_newspaper = newspaper_only.params["Newspaper"]  # SOLUTION
gamma_p_value = newspaper_only.pvalues["Newspaper"]  # SOLUTION

# %% tags=["checks"]
about(topics="simple regression, correlation", minutes=7)
answer("newspaper_correlations", points=1)
answer("gamma_newspaper", points=1)
answer("gamma_p_value", points=1)
hint({
    "en": "A DataFrame's `corr()` gives every pair at once. With statsmodels, `smf.ols(\"response ~ predictor\", table).fit()` adds the intercept for you, and its result has `params` and `pvalues`.",
    "ko": "DataFrame의 `corr()`는 모든 변수 쌍의 상관계수를 한 번에 구합니다. statsmodels의 `smf.ols(\"반응변수 ~ 설명변수\", 표).fit()`은 절편을 자동으로 넣으며, 그 결과에 `params`와 `pvalues`가 있습니다.",
})
step("newspaper_correlations", say={"en": "the plain Pearson correlation of Newspaper with each of the other three columns, in `train`", "ko": "`train`에서 Newspaper와 나머지 세 열 각각의 피어슨 상관계수"})
step("gamma_newspaper", say={"en": "the slope of Sales on Newspaper alone, with an intercept, in `train`", "ko": "`train`에서 절편을 넣고 Sales를 Newspaper 하나에만 회귀한 기울기"})
step("gamma_p_value", say={"en": "the two-sided p-value of the t test of Newspaper's slope in the simple regression", "ko": "단순회귀에서 Newspaper 기울기에 대한 t 검정의 양측 p값"})
mistake("all-markets", replace=["train.corr()", ", train)"], by=["all_markets.corr()", ", all_markets)"], say={
    "en": "This uses all 200 markets. Which table holds the rows that you were asked to use?",
    "ko": "200개 시장을 모두 사용한 값입니다. 쓰기로 한 행은 어느 표에 있나요?",
})
mistake("through-origin", replace='~ Newspaper"', by='~ Newspaper - 1"', say={
    "en": "This line is forced through the origin. Does your way of fitting add an intercept by itself?",
    "ko": "원점을 지나도록 적합한 직선입니다. 사용한 함수가 절편을 자동으로 넣어 주나요?",
})
conclusion("Newspaper alone has a positive, significant slope", "gamma_newspaper > 0 and gamma_p_value < 0.05")
conclusion("Newspaper alone explains little", "newspaper_only.rsquared < 0.1")
conclusion("Newspaper goes with Radio, not TV", 'newspaper_correlations["Radio"] > 0.3 and abs(newspaper_correlations["TV"]) < 0.1')
conclusion("Newspaper is closer to Radio than to Sales", 'newspaper_correlations["Radio"] > newspaper_correlations["Sales"]')

# %% tags=["explanation"]
print(newspaper_correlations.round(4).to_string())
print(f"slope {gamma_newspaper:.6f}, p = {gamma_p_value:.4f}, R² = {newspaper_only.rsquared:.4f}")
print(f"correlation with Sales over all 200 markets: {all_markets['Newspaper'].corr(all_markets['Sales']):.4f}")

# %% [markdown] tags=["explanation"]
# The first analyst is right: the slope is positive and significant at the 5% level, although the line explains
# little of the variation in sales. The correlations hold a clue. Newspaper budgets are tied more closely to radio
# budgets than to sales.
# <!-- ko -->
# 첫 번째 분석가의 말은 맞습니다. 직선이 설명하는 판매량의 변동은 작지만, 기울기는 양수이고 유의수준 5%에서 유의합니다.
# 실마리는 상관계수에 있습니다. 신문 광고비는 판매량보다 라디오 광고비와 더 밀접하게 움직입니다.

# %% [markdown] tags=["for:newspaper_correlations", "for:three_media_slopes"]
# The plot shows what the first analyst saw, with one thing added: colour gives each market's radio budget.
# How do the colours change from left to right? And from bottom to top?
# <!-- ko -->
# 아래 그림은 첫 번째 분석가가 본 산점도에 시장별 라디오 광고비를 색으로 덧입힌 것입니다.
# 왼쪽에서 오른쪽으로 가면 색이 어떻게 달라지나요? 아래에서 위로 가면 어떤가요?

# %% tags=["figure"]
market_figure, market_axes = plt.subplots(figsize=(6.5, 4), layout="constrained")
dots = market_axes.scatter(train["Newspaper"], train["Sales"], c=train["Radio"], cmap="cividis", edgecolors="0.3")
market_axes.set(xlabel="Newspaper (thousand dollars)", ylabel="Sales (thousand units)")
plt.colorbar(dots, label="Radio (thousand dollars)")
plt.show()

# %% [markdown] tags=["question"]
# ### What did the second analyst see?
# The **full model** has all three media:
#
# $$\widehat{\text{Sales}} = \hat\beta_0 + \hat\beta_\text{TV}\,\text{TV} + \hat\beta_\text{Radio}\,\text{Radio} + \hat\beta_\text{News}\,\text{Newspaper}$$
#
# Each slope is now a **partial slope**: it compares markets that differ in one budget and agree in the other two. A slope's $t$ statistic is
# the estimate divided by its standard error; here a value beyond about $\pm 2$ is significant at the 5% level.
#
# - Set `three_media_slopes` to the three slopes, as a Series labelled `TV`, `Radio`, `Newspaper`. Fit the intercept,
#   but leave it out of this Series.
# - Set `newspaper_t` to the $t$ statistic of `Newspaper`, with its sign, using the usual (not robust) standard error.
# <!-- ko -->
# ### 두 번째 분석가는 무엇을 보았을까요?
# 세 매체를 모두 넣은 모형을 **완전모형**이라고 하겠습니다.
#
# $$\widehat{\text{Sales}} = \hat\beta_0 + \hat\beta_\text{TV}\,\text{TV} + \hat\beta_\text{Radio}\,\text{Radio} + \hat\beta_\text{News}\,\text{Newspaper}$$
#
# 이제 각 기울기는 나머지 두 광고비가 같고 한 광고비만 다른 시장들을 비교합니다. 이런 기울기를 **편회귀계수**라고 합니다. 기울기의 $t$ 통계량은 추정값을
# 표준오차로 나눈 값이며, 여기서는 절댓값이 약 2를 넘으면 유의수준 5%에서 유의합니다.
#
# - `three_media_slopes`에 세 기울기를 저장하세요. 레이블이 `TV`, `Radio`, `Newspaper`인 Series로 만듭니다.
#   절편은 모형에는 넣되 이 Series에는 담지 않습니다.
# - `newspaper_t`에 `Newspaper`의 $t$ 통계량을 부호와 함께 저장하세요. 로버스트 표준오차가 아닌 통상적인 표준오차를 씁니다.

# %%
three_media = smf.ols("Sales ~ TV + Radio + Newspaper", train).fit()  # SOLUTION NO PROMPT
three_media_slopes = three_media.params.drop("Intercept")  # SOLUTION
newspaper_t = three_media.tvalues["Newspaper"]  # SOLUTION

# %% tags=["checks"]
about(topics="partial slopes, t statistic", minutes=7)
answer("three_media_slopes", points=2)
answer("newspaper_t", points=1)
hint({
    "en": "Fit one model, joining its predictors with `+` in the formula. The result also has `tvalues`, and a Series can `drop` a label.",
    "ko": "모형식에서 설명변수를 `+`로 이어 모형 하나를 적합하세요. 결과에는 `tvalues`도 있고, Series의 항목은 `drop`으로 뺄 수 있습니다.",
})
step("three_media_slopes", say={"en": "the three partial slopes, from one model with all three unscaled media and an intercept, fitted to `train`", "ko": "절편과 변환하지 않은 세 매체를 함께 넣어 `train`에 적합한 한 모형의 세 기울기"})
step("newspaper_t", say={"en": "Newspaper's slope in the full model over its usual standard error in that model, with its sign", "ko": "완전모형의 Newspaper 기울기를 같은 모형의 통상적 표준오차로 나눈 값(부호 포함)"})
mistake("one-at-a-time", replace='three_media.params.drop("Intercept")', by='train.cov()["Sales"].drop("Sales") / train.var().drop("Sales")', say={
    "en": "These slopes come from three separate simple regressions. How can one fit hold the other two budgets fixed?",
    "ko": "단순회귀 세 개를 따로 적합한 기울기입니다. 나머지 두 광고비를 고정하려면 어떻게 적합해야 할까요?",
})
conclusion("Newspaper's slope is negative and within one standard error of zero", "-1 < newspaper_t < 0")
conclusion("TV and Radio matter", 'three_media.tvalues["TV"] > three_media.tvalues["Radio"] > 10')

# %% tags=["explanation"]
slope_table = pd.DataFrame({"β": three_media.params, "SE": three_media.bse, "t": three_media.tvalues, "p": three_media.pvalues})
slope_table[["2.5%", "97.5%"]] = three_media.conf_int()
slope_table.drop("Intercept").map("{:.4f}".format)

# %% [markdown] tags=["explanation"]
# The second analyst is right too. TV and Radio lie many standard errors from zero, while Newspaper lies within one.
# The two analysts estimated different things: one compared all markets, the other compared markets with the same TV
# and radio budgets.
# <!-- ko -->
# 두 번째 분석가의 말도 맞습니다. TV와 라디오의 기울기는 표준오차의 여러 배이지만 신문의 기울기는 크기가 표준오차보다도
# 작습니다. 두 사람은 서로 다른 것을 추정했습니다. 한 사람은 모든 시장을 그대로 비교했고, 다른 사람은 TV와 라디오 광고비가
# 같은 시장끼리 비교했습니다.

# %% [markdown] tags=["question"]
# ### What does the minus sign mean?
# Newspaper's slope was positive on its own and is negative in the full model. Look at its $t$ statistic, `newspaper_t`.
# Which reading of the full model is justified?
# <!-- ko -->
# ### 음수 부호는 무슨 뜻일까요?
# 신문의 기울기는 단순회귀에서 양수였는데 완전모형에서는 음수입니다. $t$ 통계량 `newspaper_t`를 함께 보세요.
# 완전모형의 결과를 올바르게 해석한 것은 무엇인가요?

# %%
minus_sign_reading = "c"  # SOLUTION

# %% tags=["checks"]
about(topics="reading an insignificant slope", minutes=3)
choice(
    "minus_sign_reading",
    points=1,
    a=option(
        {"en": "At given TV and radio budgets, newspaper ads probably lower sales a little.", "ko": "TV와 라디오 광고비가 같을 때 신문 광고는 판매량을 조금 줄이는 것 같습니다."},
        why={"en": "An estimate less than one standard error from zero could easily have the other sign in another sample.", "ko": "크기가 표준오차보다 작은 추정값은 표본이 바뀌면 부호도 쉽게 바뀝니다."},
    ),
    b=option(
        {"en": "At given TV and radio budgets, the true slope is probably exactly zero.", "ko": "TV와 라디오 광고비가 같을 때 참 기울기는 정확히 0인 듯합니다."},
        why={"en": "Failing to reject zero does not prove zero. The confidence interval holds other values as well.", "ko": "0이라는 가설을 기각하지 못했다고 0임이 증명되지는 않습니다. 신뢰구간에는 다른 값도 들어 있습니다."},
    ),
    c=option(
        {"en": "At given TV and radio budgets, the true slope could have either sign.", "ko": "TV와 라디오 광고비가 같을 때 참 기울기는 양수도 음수도 될 수 있습니다."},
        why={"en": "The confidence interval covers small slopes of either sign, and zero too.", "ko": "신뢰구간에는 0과 함께 작은 양수와 작은 음수가 모두 들어 있습니다."},
    ),
    d=option(
        {"en": "The slope changed its sign, so one of the two fits is likely faulty.", "ko": "기울기의 부호가 바뀌었으므로 두 적합 가운데 하나는 잘못된 것으로 보입니다."},
        why={"en": "The two slopes describe different comparisons between markets, so they need not agree, even in sign.", "ko": "두 기울기는 시장을 비교하는 방식이 다르므로 부호까지 달라도 모순이 아닙니다."},
    ),
)
hint({
    "en": "A 95% confidence interval reaches about two standard errors to each side of the estimate. Which values does this one hold?",
    "ko": "95% 신뢰구간은 추정값에서 양쪽으로 표준오차의 약 두 배만큼 뻗습니다. 이 구간에는 어떤 값들이 들어 있나요?",
})

# %% [markdown] tags=["explanation"]
# The interval printed above runs from a small negative slope to a small positive one. What needs explaining is
# therefore not the minus sign, but why the significant positive slope of the simple regression has gone.
# <!-- ko -->
# 위에 출력한 신뢰구간은 작은 음수에서 작은 양수까지 걸쳐 있습니다. 따라서 설명이 필요한 것은 음수 부호가 아니라,
# 단순회귀에서 유의했던 양의 기울기가 왜 사라졌는가입니다.

# %% [markdown] tags=["question"]
# ### What comes along with a larger newspaper budget?
# A market that spends more on newspapers may spend more on other media too. An **auxiliary regression** measures
# this. It takes a predictor that the simple regression of `Sales` on `Newspaper` omitted, and regresses it on the predictor that was kept:
#
# $$\widehat{\text{TV}} = \hat a_\text{TV} + \hat\delta_\text{TV}\,\text{Newspaper}$$
#
# $$\widehat{\text{Radio}} = \hat a_\text{Radio} + \hat\delta_\text{Radio}\,\text{Newspaper}$$
#
# Here each $\hat a$ is an intercept and each $\hat\delta$ a slope. Set `auxiliary_slopes` to the two $\hat\delta$,
# as a Series labelled `TV`, `Radio`.
# <!-- ko -->
# ### 신문 광고비가 많은 시장은 또 무엇이 다를까요?
# 신문에 돈을 많이 쓰는 시장은 다른 매체에도 많이 쓸 수 있습니다. 이를 재는 것이 **보조회귀**입니다.
# `Sales`를 `Newspaper`로 설명하는 단순회귀에서 빠진 변수를 반응변수로, 단순회귀에 남아 있던 변수를 설명변수로 놓습니다.
#
# $$\widehat{\text{TV}} = \hat a_\text{TV} + \hat\delta_\text{TV}\,\text{Newspaper}$$
#
# $$\widehat{\text{Radio}} = \hat a_\text{Radio} + \hat\delta_\text{Radio}\,\text{Newspaper}$$
#
# $\hat a$는 절편이고 $\hat\delta$는 기울기입니다. `auxiliary_slopes`에 두 $\hat\delta$를 저장하세요.
# 레이블이 `TV`, `Radio`인 Series로 만듭니다.

# %%
# BEGIN SOLUTION NO PROMPT
# A simple regression's slope is the covariance over the predictor's variance.
covariances = train.cov().loc["Newspaper", ["TV", "Radio"]]
# END SOLUTION
auxiliary_slopes = covariances / train["Newspaper"].var()  # SOLUTION

# %% tags=["checks"]
about(topics="auxiliary regressions", minutes=7)
answer("auxiliary_slopes", points=2)
hint({
    "en": "These are two simple regressions, and `Sales` is in neither. Read each equation to see which column is the response.",
    "ko": "단순회귀 두 개이며 어느 쪽에도 `Sales`는 들어가지 않습니다. 식을 보고 어느 열이 반응변수인지 확인하세요.",
})
step("auxiliary_slopes", say={"en": "the slopes of two simple regressions with an intercept, in which TV and Radio are the responses and Newspaper is the only predictor", "ko": "TV와 Radio를 각각 반응변수로, Newspaper만을 설명변수로 하고 절편을 넣은 두 단순회귀의 기울기"})
mistake("reversed-auxiliary", replace='train["Newspaper"].var()', by='train[["TV", "Radio"]].var()', say={
    "en": "These regressions predict Newspaper from the other budgets. Which variable stands on the left of each equation?",
    "ko": "다른 광고비로 Newspaper를 예측한 회귀입니다. 각 식의 좌변에는 어느 변수가 있나요?",
})
mistake("correlation-for-slope", replace='covariances / train["Newspaper"].var()', by='train.corr().loc["Newspaper", ["TV", "Radio"]]', say={
    "en": "These are correlations, which have no units. How many more dollars of each budget come with a dollar of Newspaper?",
    "ko": "단위가 없는 상관계수를 구했습니다. 신문 광고비가 1달러 많을 때 다른 광고비는 몇 달러 많은가요?",
})
mistake("mixed-divisors", replace=".var()", by=".var(ddof=0)", say={
    "en": "The covariance divides by n − 1 here, but the variance by n. Do `np.cov` and `np.var` have the same default `ddof`?",
    "ko": "공분산은 n − 1로, 분산은 n으로 나누었습니다. `np.cov`와 `np.var`의 `ddof` 기본값이 같은가요?",
})

# %% tags=["explanation"]
for medium, delta in auxiliary_slopes.items():
    print(f"{medium}: {delta:.6f}, or {1000 * delta:+.0f} dollars per 1,000 on Newspaper")

# %% [markdown] tags=["explanation"]
# Markets with more newspaper advertising also have more radio advertising. A comparison of markets by their newspaper
# budgets alone is therefore, in part, a comparison of their radio budgets.
# <!-- ko -->
# 신문 광고가 많은 시장은 라디오 광고도 많습니다. 그러므로 신문 광고비만 보고 시장을 비교해도 그 안에는 라디오 광고비의
# 차이가 섞여 들어갑니다.

# %% [markdown] tags=["question"]
# ### Where did the simple slope come from?
# Move to a market with one more unit of `Newspaper`. On average it also has $\hat\delta_\text{TV}$ more of `TV` and
# $\hat\delta_\text{Radio}$ more of `Radio`, and the full model puts a price on all three changes. Adding them gives the
# **omitted-variable decomposition**:
#
# $$\hat\gamma = \underbrace{\hat\beta_\text{News}}_{\text{Newspaper}} + \underbrace{\hat\beta_\text{TV}\,\hat\delta_\text{TV}}_{\text{TV}} + \underbrace{\hat\beta_\text{Radio}\,\hat\delta_\text{Radio}}_{\text{Radio}}$$
#
# It is exact when all the regressions use the same rows. Sales is the full model's fitted value plus a residual, and
# least squares leaves that residual uncorrelated with `Newspaper`, so it adds nothing to the slope. The argument is
# algebra, and would work for any four columns of numbers.
#
# Set `gamma_parts` to the three terms, as a Series labelled `Newspaper`, `TV`, `Radio`. Then see for yourself whether
# they add up to `gamma_newspaper`.
# <!-- ko -->
# ### 단순회귀의 기울기는 어디에서 왔을까요?
# `Newspaper`가 한 단위 더 많은 시장으로 옮겨 가 봅시다. 그 시장은 평균적으로 `TV`도 $\hat\delta_\text{TV}$만큼,
# `Radio`도 $\hat\delta_\text{Radio}$만큼 많습니다. 이 세 가지 차이에 완전모형의 기울기를 각각 곱해 판매량의 차이로 바꾼 뒤 더하면
# **누락변수 분해**를 얻습니다.
#
# $$\hat\gamma = \underbrace{\hat\beta_\text{News}}_{\text{Newspaper}} + \underbrace{\hat\beta_\text{TV}\,\hat\delta_\text{TV}}_{\text{TV}} + \underbrace{\hat\beta_\text{Radio}\,\hat\delta_\text{Radio}}_{\text{Radio}}$$
#
# 모든 회귀를 같은 행으로 적합했다면 이 식은 정확히 성립합니다. 판매량은 완전모형의 적합값과 잔차의 합인데, 최소제곱
# 잔차는 `Newspaper`와의 상관계수가 0이어서 기울기에 아무것도 보태지 않기 때문입니다. 순전히 대수적인 논증이므로 네 열에
# 어떤 데이터가 들어 있든 성립합니다.
#
# `gamma_parts`에 세 항을 저장하세요. 레이블이 `Newspaper`, `TV`, `Radio`인 Series로 만듭니다. 세 항의 합이
# `gamma_newspaper`와 같은지도 직접 확인해 보세요.

# %%
# BEGIN SOLUTION NO PROMPT
carried = three_media_slopes[["TV", "Radio"]] * auxiliary_slopes
# END SOLUTION
gamma_parts = pd.Series({"Newspaper": three_media_slopes["Newspaper"], **carried})  # SOLUTION

# %% tags=["checks"]
about(topics="omitted-variable decomposition", minutes=9)
answer("gamma_parts", points=2)
hint({
    "en": "You need no new fit. Pair each auxiliary slope with the same medium's slope in the full model; Newspaper's own term has no second factor.",
    "ko": "새로 적합할 필요는 없습니다. 보조회귀의 기울기를 완전모형에 있는 같은 매체의 기울기와 짝지으세요. 신문 자신의 항에는 곱할 것이 없습니다.",
})
step("carried", say={"en": "the TV and Radio terms: each medium's slope in the full model times its own auxiliary slope", "ko": "TV 항과 Radio 항, 곧 완전모형에서 각 매체의 기울기에 그 매체의 보조회귀 기울기를 곱한 값"})
step("gamma_parts", say={"en": "the three terms of the decomposition, of which Newspaper's is its slope in the full model", "ko": "분해식의 세 항(Newspaper 항은 완전모형에서의 기울기)"})
mistake("two-media-betas", replace='three_media_slopes[["TV", "Radio"]]', by='smf.ols("Sales ~ TV + Radio", train).fit().params[["TV", "Radio"]]', say={
    "en": "The TV and Radio slopes come from a model without Newspaper, so the parts do not quite add up. Which model do the β's belong to?",
    "ko": "TV와 Radio의 기울기를 Newspaper가 없는 모형에서 가져와 합이 정확히 맞지 않습니다. β는 어느 모형의 계수인가요?",
})
conclusion("the parts add up", "np.isclose(gamma_parts.sum(), gamma_newspaper)")
conclusion("Radio's part is about the whole slope", '0.8 < gamma_parts["Radio"] / gamma_newspaper < 1.3')
conclusion("TV's part is small beside Radio's", 'abs(gamma_parts["TV"]) < gamma_parts["Radio"] / 4')

# %% tags=["explanation"]
print(gamma_parts.round(6).to_string())
print(f"sum {np.sum(gamma_parts):.6f}, simple slope {gamma_newspaper:.6f}")

_, axes = plt.subplots(figsize=(6.5, 3), layout="constrained")
bars = axes.barh(["Newspaper's part", "TV's part", "Radio's part"], gamma_parts, color="#0072B2")
axes.bar_label(bars, [f"{part:+.4f}" for part in gamma_parts], padding=4)
axes.bar_label(axes.barh("Simple slope", gamma_newspaper, color="#E69F00"), fmt="%+.4f", padding=4)
axes.axvline(0, color="0.3", linewidth=0.8)
axes.use_sticky_edges = False
axes.margins(x=0.2)
axes.invert_yaxis()
axes.set(xlabel="Units sold per dollar of Newspaper", title="The three parts add up to the simple slope")
plt.show()

# %% [markdown] tags=["explanation"]
# The parts add up exactly, and Radio's part alone is about as large as the whole slope. The simple regression had
# only one predictor to credit, so it credited Newspaper with the sales that go with radio. This is bookkeeping: it
# does not show that newspaper spending leads to radio spending, or that either causes sales.
# <!-- ko -->
# 세 몫의 합은 정확히 맞고, 라디오의 몫 하나가 기울기 전체와 맞먹습니다. 단순회귀에는 설명변수가 신문뿐이어서 라디오와 함께
# 움직이는 판매량까지 신문의 몫으로 계산된 것입니다. 다만 이것은 계산상의 분해입니다. 신문 광고가 라디오 광고를 늘린다거나
# 어느 한쪽이 판매의 원인이라는 뜻은 아닙니다.

# %% [markdown] tags=["question"]
# ### Why does omitting TV do so little harm?
# The simple regression omits both TV and Radio, and TV has the largest $t$ statistic in the full model. Yet TV's part
# of the simple slope, in `gamma_parts`, is small. Why?
# <!-- ko -->
# ### TV를 빠뜨린 영향은 왜 작을까요?
# 단순회귀에는 TV와 라디오가 모두 빠져 있고, 완전모형에서 $t$ 통계량이 가장 큰 변수는 TV입니다. 그런데도 단순회귀의
# 기울기를 분해한 `gamma_parts`에서 TV의 몫은 작습니다. 왜 그럴까요?

# %%
small_tv_part = "a"  # SOLUTION

# %% tags=["checks"]
about(topics="when omission matters", minutes=4)
choice(
    "small_tv_part",
    points=1,
    a=option(
        {"en": "TV budgets are almost uncorrelated with newspaper budgets.", "ko": "TV 광고비는 신문 광고비와 상관관계가 거의 없기 때문입니다."},
        why={"en": "A part is a product. However strongly TV predicts sales, it adds little to a slope on a variable that it does not move with.", "ko": "몫은 두 수의 곱입니다. TV가 판매량을 아무리 잘 예측해도 신문과 함께 움직이지 않으면 신문의 기울기에는 거의 보태지 않습니다."},
    ),
    b=option(
        {"en": "TV budgets are large numbers; in millions its part would grow.", "ko": "TV 광고비의 숫자가 큰 탓이며, 백만 달러 단위라면 몫이 커집니다."},
        why={"en": "Changing TV's unit multiplies its β and divides its δ by the same number, so their product stays as it is.", "ko": "TV의 단위를 바꾸면 β가 커지는 배수만큼 δ가 작아지므로 곱은 그대로입니다."},
    ),
    c=option(
        {"en": "A highly significant predictor hardly distorts the other slopes.", "ko": "매우 유의한 변수는 다른 기울기를 거의 왜곡하지 않기 때문입니다."},
        why={"en": "Radio is highly significant too, and omitting it changes Newspaper's slope a great deal.", "ko": "라디오도 매우 유의하지만, 라디오를 빠뜨리면 신문의 기울기가 크게 달라집니다."},
    ),
    d=option(
        {"en": "TV budgets are almost uncorrelated with the budgets for radio.", "ko": "TV 광고비는 라디오 광고비와 상관관계가 거의 없기 때문입니다."},
        why={"en": "That is a tie between two omitted predictors. TV's auxiliary regression does not contain Radio at all.", "ko": "그것은 누락된 두 변수 사이의 관계입니다. TV의 보조회귀에는 라디오가 아예 들어가지 않습니다."},
    ),
)
hint({
    "en": "TV's part has two factors. What does each measure, and which of them is tied to TV's correlation with Newspaper?",
    "ko": "TV의 몫은 두 기울기의 곱입니다. 각각 무엇을 나타내며, TV와 Newspaper의 상관계수와 관련이 있는 것은 어느 쪽인가요?",
})

# %% [markdown] tags=["explanation"]
# An omitted predictor shifts a slope only if it has a slope of its own in the full model *and* moves with the
# predictor that was kept. Radio does both. TV does only the first, so omitting it makes the simple regression noisy
# but leaves its slope nearly where it was.
# <!-- ko -->
# 누락된 변수가 기울기를 바꾸려면 완전모형에서 자신의 기울기가 0이 아니어야 하고, 동시에 남아 있는 변수와 함께 움직여야
# 합니다. 라디오는 두 조건을 모두 만족합니다. TV는 첫째 조건만 만족하므로, 빠뜨리면 잔차는 커져도 기울기는 거의 그대로입니다.

# %% [markdown] tags=["question"]
# ### How much worse is the fit without Newspaper?
# Another way to judge a predictor is to drop it and refit. The **reduced model** regresses `Sales` on `TV` and `Radio`
# only, and the full model on `Newspaper` too. We measure each model's misfit by its **residual sum of squares**,
#
# $$\text{RSS} = \sum_{i=1}^{n} (y_i - \hat y_i)^2,$$
#
# where $y_i$ is the sales of market $i$, $\hat y_i$ its fitted value and $n$ the number of markets. A model's
# **residual degrees of freedom** are $n$ less the number of coefficients that it estimates.
#
# Set `rss_with_newspaper` to the RSS of the full model, `rss_without_newspaper` to that of the reduced model, and
# `three_media_df` to the residual degrees of freedom of the full model.
# <!-- ko -->
# ### 신문을 빼면 적합이 얼마나 나빠질까요?
# 설명변수를 평가하는 또 하나의 방법은 그 변수를 빼고 다시 적합해 보는 것입니다. `TV`와 `Radio`만으로 `Sales`를 설명하는
# 모형을 **축소모형**, `Newspaper`까지 넣은 모형을 완전모형이라고 하겠습니다. 모형이 데이터에서 벗어난 정도는 **잔차제곱합**으로 잽니다.
#
# $$\text{RSS} = \sum_{i=1}^{n} (y_i - \hat y_i)^2$$
#
# $y_i$는 시장 $i$의 판매량, $\hat y_i$는 그 적합값, $n$은 시장의 수입니다. **잔차 자유도**는 $n$에서 모형이 추정한
# 계수의 개수를 뺀 값입니다.
#
# `rss_with_newspaper`에 완전모형의 RSS를, `rss_without_newspaper`에 축소모형의 RSS를, `three_media_df`에 완전모형의
# 잔차 자유도를 저장하세요.

# %%
# BEGIN SOLUTION NO PROMPT
def rss_of(predictors):
    design = sm.add_constant(train[predictors].to_numpy())
    return sm.OLS(train["Sales"].to_numpy(), design).fit().ssr


# END SOLUTION
rss_with_newspaper = rss_of(["TV", "Radio", "Newspaper"])  # SOLUTION
rss_without_newspaper = rss_of(["TV", "Radio"])  # SOLUTION
three_media_df = len(train) - 4  # SOLUTION

# %% tags=["checks"]
about(topics="RSS, degrees of freedom", minutes=8)
answer("rss_with_newspaper", points=1)
answer("rss_without_newspaper", points=1)
answer("three_media_df", points=1, fixed=True)
hint({
    "en": "A fitted statsmodels result keeps its residuals in `resid`. For the degrees of freedom, count all of the full model's coefficients.",
    "ko": "statsmodels의 적합 결과에서 잔차는 `resid`에 있습니다. 자유도를 구할 때는 완전모형의 계수가 모두 몇 개인지 세어 보세요.",
})
step("rss_with_newspaper", say={"en": "the sum of the squared residuals of the model with all three media and an intercept, on `train`", "ko": "`train`에서 절편과 세 매체를 넣은 모형의 잔차제곱합"})
step("rss_without_newspaper", say={"en": "the sum of the squared residuals of a model fitted anew to `train` with only TV, Radio and an intercept", "ko": "절편, TV, Radio만 넣어 `train`에 새로 적합한 모형의 잔차제곱합"})
step("three_media_df", say={"en": "the number of markets in `train` less all of the full model's coefficients, the intercept included", "ko": "`train`의 시장 수에서 절편을 포함한 완전모형의 계수 개수를 뺀 값"})
mistake("ess-for-rss", replace=".ssr", by=".ess", say={
    "en": "This is the explained sum of squares: in statsmodels the e of `ess` does not stand for error. Does it equal the sum of your squared residuals?",
    "ko": "회귀제곱합을 구했습니다. statsmodels에서 `ess`의 e는 error가 아니라 explained입니다. 잔차를 제곱해 더한 값과 같은가요?",
})
mistake("intercept-not-counted", replace="- 4", by="- 3", say={
    "en": "This subtracts only the slopes. What else did the model estimate?",
    "ko": "기울기의 개수만 뺐습니다. 모형이 추정한 계수가 또 있지 않나요?",
})
conclusion("dropping Newspaper raises RSS by under 1%", "1 < rss_without_newspaper / rss_with_newspaper < 1.01")

# %% tags=["explanation"]
print(f"RSS {rss_with_newspaper:.4f} with Newspaper, on {three_media_df} degrees of freedom")
print(f"RSS {rss_without_newspaper:.4f} without it: {rss_without_newspaper / rss_with_newspaper - 1:.3%} more")

# %% [markdown] tags=["explanation"]
# RSS rises, but barely. It could not have fallen, because the full model can copy the reduced one by setting a slope
# to zero. Even a column of random numbers would lower RSS a little, so we need a yardstick for the change.
# <!-- ko -->
# RSS는 아주 조금 늘어납니다. 완전모형은 기울기 하나를 0으로 두면 축소모형과 같아지므로, 변수를 빼서 RSS가 줄어드는 일은
# 없습니다. 난수로 만든 열을 넣어도 RSS는 조금 줄어들기 때문에 변화의 크기를 판단할 잣대가 필요합니다.

# %% [markdown] tags=["question"]
# ### Is the loss more than chance would give?
# The **partial $F$ statistic** compares the rise in RSS per dropped predictor with the noise left in the full model:
#
# $$F = \frac{(\text{RSS}_\text{reduced} - \text{RSS}_\text{full})\,/\,q}{\text{RSS}_\text{full}\,/\,\text{df}_\text{full}}$$
#
# Here $q$ counts the dropped predictors and $\text{df}_\text{full}$ is the full model's residual degrees of freedom.
# Suppose that the dropped slopes are all zero in the population, and the errors are independent and normal with constant
# variance. Then $F$ follows the $F$ distribution with $q$ and $\text{df}_\text{full}$ degrees of freedom, whose mean is
# near 1. Only large values count against that hypothesis.
#
# - Complete `partial_f(kept)`. The full model always has the three media. The reduced model has only the predictors in
#   `kept`, a list of one or two column names. Fit on `train`, and return $F$ as one number.
# - Set `drop_newspaper_p` to the p-value of the $F$ test for dropping `Newspaper` alone.
#
# The cell after yours calls your function three times.<!-- for:lesson --> Compare its first result with the square of `newspaper_t`.
# Could you get the other two from the full model's $t$ statistics?<!-- end -->
# <!-- ko -->
# ### 우연으로 보기 어려울 만큼 나빠졌을까요?
# **부분 $F$ 통계량**은 뺀 설명변수 하나당 RSS 증가량을 완전모형에 남은 잡음의 크기와 비교합니다.
#
# $$F = \frac{(\text{RSS}_\text{축소} - \text{RSS}_\text{완전})\,/\,q}{\text{RSS}_\text{완전}\,/\,\text{df}_\text{완전}}$$
#
# 아래 첨자는 축소모형과 완전모형을 가리킵니다. $q$는 뺀 설명변수의 개수, $\text{df}_\text{완전}$은 완전모형의 잔차 자유도입니다.
# 뺀 변수의 기울기가 모집단에서 모두 0이고 오차가 서로 독립이며 분산이 같은 정규분포를 따른다고 합시다. 그러면 $F$는 자유도가
# $q$와 $\text{df}_\text{완전}$인 $F$ 분포를 따르고 그 평균은 1에 가깝습니다. $F$가 클 때에만 이 가설에 반하는 증거가 됩니다.
#
# - `partial_f(kept)`를 완성하세요. 완전모형에는 항상 세 매체가 모두 들어가고, 축소모형에는 `kept`에 있는 설명변수만
#   들어갑니다. `kept`는 열 이름 한 개 또는 두 개의 리스트입니다. `train`으로 적합하고 $F$를 숫자 하나로 반환하세요.
# - `drop_newspaper_p`에 `Newspaper` 하나만 빼는 $F$ 검정의 p값을 저장하세요.
#
# 그다음 셀은 작성한 함수를 세 번 호출하여 신문을 뺄 때(`Newspaper`), 라디오를 뺄 때(`Radio`), 라디오와 신문을 함께
# 뺄 때(`Radio and Newspaper`)의 $F$를 구합니다.<!-- for:lesson --> 첫 번째 결과를 `newspaper_t`의 제곱과 비교해 보세요.
# 나머지 두 결과도 완전모형의 $t$ 통계량으로 구할 수 있을까요?<!-- end -->

# %%
def partial_f(kept):
    """The F statistic for reducing the three-media model to the predictors in `kept`."""
    # BEGIN SOLUTION
    rise_per_predictor = (rss_of(kept) - rss_with_newspaper) / (3 - len(kept))
    noise = rss_with_newspaper / three_media_df
    return rise_per_predictor / noise
    # END SOLUTION


null_distribution = stats.f(1, three_media_df)  # SOLUTION NO PROMPT
drop_newspaper_p = null_distribution.sf(partial_f(["TV", "Radio"]))  # SOLUTION

# %%
f_for_dropping = pd.Series({
    "Newspaper": partial_f(["TV", "Radio"]),
    "Radio": partial_f(["TV", "Newspaper"]),
    "Radio and Newspaper": partial_f(["TV"]),
})
f_for_dropping

# %% tags=["checks"]
about(topics="partial F test", minutes=14)
answer("f_for_dropping", points=3)
answer("drop_newspaper_p", points=1)
hint({
    "en": "`\" + \".join(kept)` builds the right side of a formula, and the length of `kept` tells you q. A distribution in `scipy.stats` gives its lower tail with `cdf` and its upper tail with `sf`.",
    "ko": "`\" + \".join(kept)`로 모형식의 우변을 만들 수 있고, q는 `kept`의 길이에서 알 수 있습니다. `scipy.stats`의 분포에서 `cdf`는 왼쪽 꼬리, `sf`는 오른쪽 꼬리의 확률입니다.",
})
step("rss_of(kept)", say={"en": "the RSS of the reduced model, refitted with an intercept and only the predictors in `kept`", "ko": "절편과 `kept`의 설명변수만으로 다시 적합한 축소모형의 RSS"})
step("noise", say={"en": "the noise left in the full model: its RSS over its own residual degrees of freedom", "ko": "완전모형에 남은 잡음, 곧 그 RSS를 자신의 잔차 자유도로 나눈 값"})
step("rise_per_predictor / noise", say={"en": "F: the rise in RSS per dropped predictor, over the noise left in the full model", "ko": "뺀 설명변수 하나당 RSS 증가량을 완전모형에 남은 잡음으로 나눈 F"})
step("drop_newspaper_p", say={"en": "the upper tail alone of the F distribution, for dropping one predictor, with the full model's residual degrees of freedom", "ko": "설명변수 하나를 뺄 때, 완전모형의 잔차 자유도를 쓰는 F 분포의 오른쪽 꼬리만의 확률"})
mistake("t-squared", replace="return rise_per_predictor / noise", by='return (three_media.tvalues.drop(["Intercept", *kept]) ** 2).mean()', say={
    "en": "This builds F from squared t statistics, which works for one dropped predictor. Each t assumes that all the others stay in: is that so when two go together?",
    "ko": "t 통계량의 제곱으로 F를 만들었습니다. 변수를 하나만 뺄 때는 맞습니다. 각 t는 나머지 변수가 모두 남아 있다고 전제하는데, 둘을 함께 뺄 때도 그런가요?",
})
mistake("undivided-rise", replace=" / (3 - len(kept))", by="", say={
    "en": "This uses the whole rise in RSS. How many predictors share that rise in the last call?",
    "ko": "RSS 증가량 전체를 그대로 썼습니다. 마지막 호출에서는 몇 개의 변수가 그 증가량을 나누어 가지나요?",
})
mistake("reduced-noise", replace="noise = rss_with_newspaper", by="noise = rss_of(kept)", say={
    "en": "This measures the noise with the reduced model's RSS. If a dropped predictor matters, what else is in those residuals?",
    "ko": "축소모형의 RSS로 잡음을 쟀습니다. 뺀 변수가 중요하다면 그 잔차에는 잡음 말고 무엇이 더 들어 있을까요?",
})
mistake("lower-tail", replace=".sf(", by=".cdf(", say={
    "en": "This is the chance of an F smaller than yours. Which values of F count against the reduced model?",
    "ko": "구한 F보다 작은 값이 나올 확률입니다. 축소모형에 반하는 증거는 F가 클 때인가요, 작을 때인가요?",
})
conclusion("F is t² for one predictor", 'np.isclose(f_for_dropping["Newspaper"], newspaper_t**2)')
conclusion("Radio and Newspaper matter jointly", 'f_for_dropping["Radio and Newspaper"] > 20')
conclusion("the joint F exceeds the mean t²", 'f_for_dropping.iloc[2] > 1.05 * f_for_dropping.iloc[:2].mean()')

# %% tags=["explanation"]
t_squared = three_media.tvalues[["Newspaper", "Radio"]] ** 2
beside_t = pd.DataFrame({"F": f_for_dropping, "mean t²": [*t_squared, t_squared.mean()]})
print(beside_t.to_string(float_format="{:.6f}".format))
print(f"Newspaper: p = {drop_newspaper_p:.4f} by F, {three_media.pvalues['Newspaper']:.4f} by t")

# %% [markdown] tags=["explanation"]
# With one predictor dropped, $F = t^2$, and the upper tail of $F$ gives the two-sided p-value of $t$. With two
# dropped, neither the sum nor the mean of the squared $t$ statistics gives $F$. Each $t$ measures what a predictor adds
# while the other is still there, so what Radio and Newspaper share is counted in neither. Their large joint $F$ says
# that at least one of the two slopes is not zero; it does not say that both matter.
# <!-- ko -->
# 변수를 하나만 빼면 $F = t^2$이고, $F$의 오른쪽 꼬리 확률은 $t$의 양측 p값과 같습니다. 둘을 빼면 $t^2$의 합도 평균도
# $F$가 되지 않습니다. 각 $t$는 다른 변수가 남아 있는 상태에서 그 변수가 보태는 양을 재므로, 라디오와 신문이 공유하는 부분은
# 어느 쪽에도 잡히지 않습니다. 둘을 함께 뺀 $F$가 크다는 것은 두 기울기 중 적어도 하나가 0이 아니라는 뜻이지, 둘 다
# 중요하다는 뜻은 아닙니다.

# %% [markdown] tags=["question"]
# ### Do two tests make a stronger case?
# A draft report says: "Newspaper is not significant by the $t$ test in the full model, and the partial $F$ test for dropping it
# confirms this independently." What do you make of that sentence?
# <!-- ko -->
# ### 검정을 두 번 하면 근거가 더 강해질까요?
# 보고서 초안에 "신문은 완전모형의 $t$ 검정에서 유의하지 않았고, 신문을 빼는 부분 $F$ 검정도 이를 독립적으로 확인해
# 준다"라고 적혀 있습니다. 이 문장을 어떻게 평가해야 할까요?

# %%
two_tests_verdict = "d"  # SOLUTION

# %% tags=["checks"]
about(topics="F and t tests", minutes=4, needs=["f_for_dropping"])
choice(
    "two_tests_verdict",
    points=1,
    a=option(
        {"en": "It is sound: one test is about a slope and the other about the fit.", "ko": "타당합니다. 하나는 기울기를, 다른 하나는 적합도를 검정합니다."},
        why={"en": "The reduced model is the full model with that slope set to zero. Compare the two hypotheses, and then the two p-values.", "ko": "완전모형에서 그 기울기를 0으로 둔 것이 축소모형입니다. 두 검정의 가설과 p값을 비교해 보세요."},
    ),
    b=option(
        {"en": "It is sound: the F test is one-sided, so it has the greater power.", "ko": "타당합니다. F 검정은 단측 검정이어서 검정력이 더 높습니다."},
        why={"en": "Squaring folds both tails of t into the upper tail of F, so F responds to a slope of either sign and gains no power.", "ko": "t를 제곱하면 양쪽 꼬리가 F의 오른쪽 꼬리로 합쳐집니다. F는 두 부호의 기울기에 모두 반응하므로 검정력이 더 높지 않습니다."},
    ),
    c=option(
        {"en": "It is wrong: the tests agree here only because the sample is large.", "ko": "옳지 않습니다. 두 검정은 표본이 커서 일치했을 뿐입니다."},
        why={"en": "The agreement is no large-sample approximation. You would see it to the last digit with ten markets.", "ko": "이 일치는 대표본 근사가 아닙니다. 시장이 열 개뿐이어도 마지막 자리까지 일치합니다."},
    ),
    d=option(
        {"en": "It is wrong: the two tests give the same p-value, whatever the data are.", "ko": "옳지 않습니다. 두 검정의 p값은 어떤 데이터에서나 서로 같습니다."},
        why={"en": "For one dropped predictor F is t², so the report counts one piece of evidence twice.", "ko": "변수를 하나만 뺄 때 F는 t²이므로, 보고서는 같은 근거를 두 번 센 셈입니다."},
    ),
)
hint({
    "en": "Write down the null hypothesis of each test. Could one reject while the other does not?",
    "ko": "두 검정의 귀무가설을 각각 적어 보세요. 한쪽만 기각하는 경우가 있을 수 있을까요?",
})

# %% [markdown] tags=["explanation"]
# For a single dropped predictor the partial $F$ test is the $t$ test in another form. It earns its keep when several
# predictors are dropped together, a hypothesis that no single $t$ statistic tests.
# <!-- ko -->
# 빼는 설명변수가 하나일 때 부분 $F$ 검정은 형태만 다른 $t$ 검정입니다. 부분 $F$ 검정이 꼭 필요한 때는 여러 변수를 함께 뺄 때이며,
# 그런 가설은 $t$ 통계량 하나로는 검정할 수 없습니다.

# %% tags=["explanation"]
from sklearn.feature_selection import f_regression

print(f"Overall test: F = {three_media.fvalue:.1f}, p = {three_media.f_pvalue:.2e}")
media = ["TV", "Radio", "Newspaper"]
for medium, column_f, column_p in zip(media, *f_regression(train[media], train["Sales"]), strict=True):
    print(f"f_regression, {medium}: F = {column_f:.1f}, p = {column_p:.3g}")

# %% [markdown] tags=["explanation", "for:three_media_slopes"]
# Dropping all three predictors gives the **overall $F$ test**. Its tiny p-value says that at least one slope is not
# zero. scikit-learn's `f_regression` does something else: it tests each column in a simple regression of its own, so
# for Newspaper it repeats the first analyst's p-value.
# <!-- ko -->
# 세 설명변수를 모두 빼면 **전체 $F$ 검정**이 됩니다. p값이 아주 작으므로 적어도 하나의 기울기는 0이 아닙니다.
# scikit-learn의 `f_regression`은 이와 달리 열마다 단순회귀를 따로 검정하므로, 신문에 대해서는 첫 번째 분석가의 p값이
# 그대로 나옵니다.

# %% [markdown] tags=["question"]
# ### What should the company be told?
# The marketing director has read only the first analyst's report and wants to double the newspaper budget. Reply in
# four to six sentences. Explain from your results why the two analysts differ, what the full model says about
# newspapers and how surely, and what these data cannot settle.
# <!-- ko -->
# ### 회사에는 무엇이라고 말해야 할까요?
# 마케팅 책임자가 첫 번째 분석가의 보고서만 읽고 신문 광고비를 두 배로 늘리려 합니다. 4~6문장으로 답하세요.
# 두 분석가의 결론이 다른 이유, 완전모형이 신문 광고에 관해 말해 주는 것과 그 불확실성, 이 데이터로는 판단할 수 없는 것을
# 자신의 계산 결과를 근거로 설명하세요.

# %% tags=["checks"]
about(topics="explaining confounding", minutes=12)
written(
    "newspaper_memo",
    points=4,
    rubric={
        "en": "- 1: says that the simple slope compares all markets, while the full model holds TV and Radio fixed\n- 1: traces the gap to Radio, which both moves with Newspaper and predicts Sales, citing its part or its two factors\n- 1: reads the t or F test as no detectable slope, and not as a zero or harmful one\n- 1: notes that observed budgets do not establish causes, naming a possible omitted variable or proposing an experiment",
        "ko": "- 1점: 단순회귀는 모든 시장을 그대로 비교하고 완전모형은 TV와 라디오를 고정한다고 설명\n- 1점: 라디오가 신문과 함께 움직이면서 판매량도 예측한다는 점을 라디오의 몫이나 그 몫을 이루는 두 기울기를 들어 설명\n- 1점: t 또는 F 검정 결과를 기울기가 0이라거나 해롭다는 뜻이 아니라 0과 다르다는 증거가 부족하다는 뜻으로 해석\n- 1점: 관측 데이터로는 인과관계를 확정할 수 없음을 지적하고, 가능한 누락변수를 들거나 실험을 제안",
    },
    model={
        "en": "Markets with larger newspaper budgets do sell more, but they also buy more radio, and radio strongly predicts sales. Radio's part accounts for about the whole of the first analyst's slope. The second analyst compared markets with the same TV and radio budgets, and among those the newspaper slope is less than one standard error from zero. That gives no support for doubling the budget, though a small gain or loss remains possible. Nor does either fit prove a cause, since something we did not record, such as market size, could drive both budgets and sales. I would change the newspaper budget in randomly chosen markets first, and compare their sales with the rest.",
        "ko": "신문 광고비가 많은 시장의 판매량이 많은 것은 사실이지만, 그런 시장은 라디오 광고도 많이 하고 라디오는 판매량을 잘 예측합니다. 첫 번째 분석가가 얻은 기울기는 거의 전부가 라디오의 몫입니다. 두 번째 분석가처럼 TV와 라디오 광고비가 같은 시장끼리 비교하면 신문의 기울기는 크기가 표준오차보다도 작습니다. 작은 이익이나 손해가 있을 가능성은 남지만 광고비를 두 배로 늘릴 근거는 없습니다. 또한 시장 규모처럼 기록되지 않은 요인이 광고비와 판매량을 함께 움직일 수 있으므로 어느 모형도 인과관계를 증명하지는 못합니다. 먼저 무작위로 고른 시장에서 신문 광고비를 바꾸고 나머지 시장과 판매량을 비교해 볼 것을 권합니다.",
    },
)
hint({
    "en": "Which markets does each analyst compare? Which entry of `gamma_parts` is the largest? Might the full model omit something too?",
    "ko": "두 분석가는 각각 어떤 시장들을 비교했나요? `gamma_parts`에서 가장 큰 항은 무엇인가요? 완전모형에도 빠진 변수가 있지 않을까요?",
})

# %% [markdown]
# ## Recap
# - A slope belongs to a model. Change the other predictors, and it answers another question.
# - On the same rows, a simple slope is the full model's slope plus one product $\hat\beta\,\hat\delta$ for each
#   omitted predictor.
# - That decomposition is algebra. It says where a slope comes from, not what causes what.
# - The partial $F$ statistic weighs the rise in RSS per dropped predictor against the full model's noise. It can test
#   several predictors at once. Dropping them all gives the overall $F$ test, whose p-value is a fit's `f_pvalue`.
# <!-- ko -->
# ## 정리
# - 기울기의 뜻은 모형에 달려 있습니다. 함께 넣는 설명변수가 바뀌면 기울기가 답하는 질문도 바뀝니다.
# - 같은 행으로 적합하면, 단순회귀의 기울기는 완전모형의 기울기에 누락된 변수마다 곱 $\hat\beta\,\hat\delta$를 하나씩
#   더한 값입니다.
# - 이 분해는 대수적 항등식입니다. 기울기가 어디에서 왔는지는 알려 주지만 무엇이 원인인지는 알려 주지 않습니다.
# - 부분 $F$ 통계량은 뺀 변수 하나당 RSS 증가량을 완전모형의 잡음과 비교하며, 여러 설명변수를 한꺼번에 검정할 수 있습니다.
#   설명변수를 모두 빼면 전체 $F$ 검정이 되고, 그 p값은 적합 결과의 `f_pvalue`에 있습니다.
