# %% tags=["lesson"]
# %reload_ext autograder
lesson(
    title={"en": "Reading a regression summary and choosing a model", "ko": "회귀 요약표 읽기와 모형 선택"},
    topics="the blocks of summary(), residual diagnostics, comparing models, HC3 errors",
    data=["Advertising.csv"],
    languages=["en", "ko"],
    in_code={
        "ko": {
            "Blank the date and time, so that every run shows the same page.": "실행할 때마다 같은 표가 나오도록 날짜와 시각을 지웁니다.",
            "TV budget (thousands of dollars)": "TV 광고비(천 달러)",
            "Residual (thousands of units)": "잔차(천 개)",
            "Interaction model: residuals against TV": "상호작용 모형: TV에 대한 잔차",
            "Standard normal quantile": "표준정규분포의 분위수",
            "Normal Q-Q plot": "정규 Q-Q 그림",
            "The standardized moment of the given power, as one number.": "주어진 차수의 표준화 적률(숫자 하나).",
            "mean ({source}): {sample.mean():z.4f}": "평균({source}): {sample.mean():z.4f}",
            "Log-likelihood: {interaction.llf:.2f}": "로그가능도: {interaction.llf:.2f}",
            "held-out RMSE": "테스트 RMSE",
            "residual kurtosis": "잔차의 첨도",
            "Condition number as given: {interaction.condition_number:.1f}": "원래 단위의 조건수: {interaction.condition_number:.1f}",
            "In the new units: {rescaled.condition_number:.1f}": "새 단위의 조건수: {rescaled.condition_number:.1f}",
            "With every column scaled to length 1: {np.linalg.cond(unit_columns):.1f}": "모든 열의 길이를 1로 맞춘 조건수: {np.linalg.cond(unit_columns):.1f}",
            "t as given": "원래 단위의 t",
            "t in the new units": "새 단위의 t",
            "Market {worst_market}: TV {worst_row['TV']:.1f}, Radio {worst_row['Radio']:.1f}, residual {interaction.resid.min():.1f}": "{worst_market}번 시장: TV {worst_row['TV']:.1f}, Radio {worst_row['Radio']:.1f}, 잔차 {interaction.resid.min():.1f}",
            "Radio without it: b {the_rest.fit().params['Radio']:.4f}, p {the_rest.fit().pvalues['Radio']:.4f}, HC3 p {the_rest.fit(cov_type='HC3').pvalues['Radio']:.4f}": "이 시장을 뺀 Radio: b {the_rest.fit().params['Radio']:.4f}, p {the_rest.fit().pvalues['Radio']:.4f}, HC3 p {the_rest.fit(cov_type='HC3').pvalues['Radio']:.4f}",
            "TV = {tv_budget:5.1f}: 95% HC3 interval {lower:.3f} to {upper:.3f}": "TV = {tv_budget:5.1f}: 95% HC3 신뢰구간 {lower:.3f} ~ {upper:.3f}",
        }
    },
)

# %% [markdown]
# Three analysts have each modelled how advertising predicts sales, and you have their three fits.
# <!-- for:model_recommendation -->Which model should the company use, and which numbers in its summary can you believe?<!-- end -->
#
# <!-- for:lesson -->
# By the end of this lesson you can
#
# - rebuild each block of `summary()` from the data and the residuals;
# - say what the residual diagnostics detect, and what they miss;
# - compare models on the rows that they were fitted to and on held-out rows;
# - say what robust standard errors change, and what they leave alone.
# <!-- end -->
#
# Each row is a market, with budgets in thousands of dollars and Sales in thousands of units.
# All three models are fitted, with an intercept, to the **first 140 rows** (`fitting_rows`). The last 60 are `held_out_rows`.
#
# | model | predictors |
# |---|---|
# | `three_media` | TV, Radio, Newspaper |
# | `two_media` | TV, Radio |
# | `interaction` | TV, Radio and their product `TV:Radio`, which lets each medium's slope depend on the other's budget |
#
# Throughout, $n$ is the number of fitting rows, $k$ the number of predictors **without** the intercept, and $e_i = y_i - \hat y_i$ a residual: observed minus fitted.
# <!-- ko -->
# 분석가 세 명이 광고비로 판매량을 예측하는 모형을 하나씩 만들어 적합 결과를 보내왔습니다.
# <!-- for:model_recommendation -->회사는 어느 모형을 써야 할까요? 그리고 결과표의 숫자 중 어느 것을 믿어도 될까요?<!-- end -->
#
# <!-- for:lesson -->
# 이 실습을 마치면 다음을 할 수 있습니다.
#
# - 데이터와 잔차로 `summary()`의 각 부분을 직접 계산합니다.
# - 잔차 진단이 무엇을 찾아내고 무엇을 놓치는지 설명합니다.
# - 훈련 데이터와 테스트 데이터에서 모형을 비교합니다.
# - 로버스트 표준오차를 쓰면 무엇이 바뀌고 무엇이 그대로인지 설명합니다.
# <!-- end -->
#
# 한 행은 시장 하나이며, 광고비의 단위는 천 달러, Sales의 단위는 천 개입니다.
# 세 모형 모두 절편을 포함하여 **처음 140개 행**(훈련 데이터 `fitting_rows`)에 적합합니다. 마지막 60개 행은 테스트 데이터 `held_out_rows`입니다.
#
# | 모형 | 설명변수 |
# |---|---|
# | `three_media` | TV, Radio, Newspaper |
# | `two_media` | TV, Radio |
# | `interaction` | TV, Radio와 둘의 곱 `TV:Radio`(한 매체의 기울기가 다른 매체의 광고비에 따라 달라지게 하는 상호작용 항. 교호작용이라고도 합니다) |
#
# 여기서 $n$은 훈련 데이터의 행 수, $k$는 절편을 **제외한** 설명변수의 수, $e_i = y_i - \hat y_i$는 관측값에서 적합값을 뺀 잔차입니다.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

all_markets = pd.read_csv("Advertising.csv", index_col=0)
fitting_rows, held_out_rows = all_markets.iloc[:140], all_markets.iloc[140:]

three_media = smf.ols("Sales ~ TV + Radio + Newspaper", fitting_rows).fit()
two_media = smf.ols("Sales ~ TV + Radio", fitting_rows).fit()
interaction = smf.ols("Sales ~ TV * Radio", fitting_rows).fit()
candidates = {"three_media": three_media, "two_media": two_media, "interaction": interaction}

# %%
page = three_media.summary()
for row in (3, 4):  # Blank the date and time, so that every run shows the same page.
    page.tables[0][row][1].data = ""
page

# %% [markdown]
# This page, the summary of `three_media`, has three blocks. The top one describes the **whole model**, the middle one **each coefficient**, and the bottom one the **residuals** and the design matrix.
# <!-- for:lesson -->We will rebuild them in turn. <!-- end --><!-- for:fit_block,newspaper_row -->Use the page to check your work, but compute each answer: its figures are rounded.<!-- end -->
# <!-- ko -->
# 위의 `three_media` 요약표는 세 부분으로 나뉩니다. 위는 **모형 전체**, 가운데는 **개별 회귀계수**, 아래는 **잔차**와 설계행렬에 관한 내용입니다.
# <!-- for:lesson -->이제 차례로 직접 계산해 봅니다. <!-- end --><!-- for:fit_block,newspaper_row -->표의 값은 반올림되어 있으니 검산에만 쓰고, 답은 코드로 계산하세요.<!-- end -->

# %% [markdown] tags=["question"]
# ### The top block: how well does the model fit?
# Everything here comes from two sums of squares, $\text{RSS} = \sum e_i^2$ and $\text{TSS} = \sum (y_i - \bar y)^2$, where $\bar y$ is the mean of Sales in the fitting rows.
# With the error variance estimated by $s^2 = \text{RSS}/(n-k-1)$,
#
# $$R^2 = 1 - \frac{\text{RSS}}{\text{TSS}}$$
#
# $$\text{adjusted } R^2 = 1 - \frac{s^2}{\text{TSS}/(n-1)}$$
#
# $$F = \frac{(\text{TSS} - \text{RSS})/k}{s^2}$$
#
# $F$ tests the hypothesis that all $k$ slopes are zero. Its p-value, `Prob (F-statistic)`, is the area to its right under the $F$ distribution with $k$ and $n-k-1$ degrees of freedom.
#
# The log-likelihood $\ell$ assumes normal errors, and the two information criteria (lower is better)
# add a price for each coefficient. We use natural logarithms and, like statsmodels, do not count the error variance as a parameter:
#
# $$\ell = -\frac{n}{2}\left[\ln\frac{2\pi\,\text{RSS}}{n} + 1\right]$$
#
# $$\text{AIC} = -2\ell + 2(k+1)$$
#
# $$\text{BIC} = -2\ell + (k+1)\ln n$$
#
# For `three_media`, whose residuals are `three_media.resid`, make two Series:
#
# - `fit_block`, labelled `"R2"`, `"adjusted R2"`, `"F"`;
# - `likelihood_block`, labelled `"log-likelihood"`, `"AIC"`, `"BIC"`.
#
# You may also call a library or read the fit's attributes: only the values are checked. Working through the formulas once shows where they come from.
# <!-- ko -->
# ### 위쪽: 모형은 얼마나 잘 맞을까요?
# 이 부분은 모두 잔차제곱합 $\text{RSS} = \sum e_i^2$과 총제곱합 $\text{TSS} = \sum (y_i - \bar y)^2$에서 나옵니다. $\bar y$는 훈련 데이터의 Sales 평균입니다.
# 오차분산을 $s^2 = \text{RSS}/(n-k-1)$로 추정하면 결정계수, 수정 결정계수, $F$ 통계량은 다음과 같습니다.
#
# $$R^2 = 1 - \frac{\text{RSS}}{\text{TSS}}$$
#
# $$\text{수정 } R^2 = 1 - \frac{s^2}{\text{TSS}/(n-1)}$$
#
# $$F = \frac{(\text{TSS} - \text{RSS})/k}{s^2}$$
#
# $F$는 기울기 $k$개가 모두 0이라는 가설을 검정합니다. 그 p값인 `Prob (F-statistic)`은 자유도가 $k$와 $n-k-1$인 $F$ 분포의 오른쪽 꼬리 확률입니다.
#
# 로그가능도 $\ell$은 오차의 정규성을 가정하며, 두 정보기준(작을수록 좋습니다)은
# 계수 하나마다 벌점을 더합니다. 자연로그를 쓰고, statsmodels처럼 오차분산은 모수로 세지 않습니다.
#
# $$\ell = -\frac{n}{2}\left[\ln\frac{2\pi\,\text{RSS}}{n} + 1\right]$$
#
# $$\text{AIC} = -2\ell + 2(k+1)$$
#
# $$\text{BIC} = -2\ell + (k+1)\ln n$$
#
# `three_media`(잔차는 `three_media.resid`)에 대해 Series 두 개를 만드세요.
#
# - `fit_block`: 레이블은 `"R2"`(결정계수), `"adjusted R2"`(수정 결정계수), `"F"`
# - `likelihood_block`: 레이블은 `"log-likelihood"`(로그가능도), `"AIC"`, `"BIC"`
#
# 값만 채점하므로 라이브러리 함수나 적합 결과의 속성을 써도 됩니다. 공식을 한 번 따라가 보면 그 값이 어디서 나오는지 알 수 있습니다.

# %%
# BEGIN SOLUTION
n, k = len(fitting_rows), 3
rss = (three_media.resid**2).sum()
tss = ((fitting_rows["Sales"] - fitting_rows["Sales"].mean()) ** 2).sum()
s2 = rss / (n - k - 1)
loglik = -n / 2 * (np.log(2 * np.pi * rss / n) + 1)
# END SOLUTION
fit_block = pd.Series({"R2": 1 - rss / tss, "adjusted R2": 1 - s2 / (tss / (n - 1)), "F": (tss - rss) / k / s2})  # SOLUTION
likelihood_block = pd.Series({"log-likelihood": loglik, "AIC": -2 * loglik + 2 * (k + 1), "BIC": -2 * loglik + (k + 1) * np.log(n)})  # SOLUTION

# %% tags=["checks"]
about(topics="R², F, likelihood, AIC and BIC", minutes=14)
answer("fit_block", points=2)
answer("likelihood_block", points=1)
hint({"en": "Name $n$, $k$, RSS and TSS first. The page's `Df Model` and `Df Residuals` let you check your two counts.", "ko": "먼저 $n$, $k$, RSS, TSS를 변수로 만드세요. 두 자유도는 요약표의 `Df Model`, `Df Residuals`와 비교해 볼 수 있습니다."})
step("rss", say={"en": "RSS, the sum of the squared residuals of `three_media`", "ko": "`three_media`의 잔차제곱합 RSS"})
step("tss", say={"en": "TSS, the squared distances of Sales from its mean, added up over the fitting rows only", "ko": "적합에 쓴 행만으로 Sales와 그 평균의 차를 제곱하여 더한 TSS"})
step("1 - s2 / (tss / (n - 1))", say={"en": "adjusted R², in which RSS and TSS are each divided by their own degrees of freedom", "ko": "RSS와 TSS를 각자의 자유도로 나누어 구한 수정 결정계수"})
step("(tss - rss) / k / s2", say={"en": "F: the explained sum of squares per slope, over s²", "ko": "기울기 하나당 설명된 제곱합을 s²으로 나눈 F"})
step("fit_block", say={"en": "R², adjusted R² and F, each under its own label", "ko": "각각의 레이블을 붙인 R², 수정 결정계수, F"})
step("loglik", say={"en": "the log-likelihood with its constants and natural logarithms, in which RSS is divided by n", "ko": "RSS를 n으로 나누고 상수항과 자연로그를 쓴 로그가능도"})
step("likelihood_block", say={"en": "the log-likelihood, AIC and BIC, where both criteria count the intercept but not the error variance", "ko": "로그가능도와, 절편은 세고 오차분산은 세지 않은 AIC와 BIC"})
mistake("variance-counted", replace=["2 * (k + 1)", "(k + 1) * np.log(n)"], by=["2 * (k + 2)", "(k + 2) * np.log(n)"], say={"en": "AIC and BIC charge for one parameter too many, as R does for the error variance. Which parameters do we count here?", "ko": "AIC와 BIC에서 R처럼 오차분산까지 모수로 하나 더 세었습니다. 여기서는 어떤 모수만 세기로 했나요?"})
mistake("f-counts-intercept", replace="(tss - rss) / k", by="(tss - rss) / (k + 1)", say={"en": "This F shares the explained sum of squares among all the coefficients. Is the intercept part of the hypothesis?", "ko": "회귀제곱합을 전체 계수의 수로 나눈 F입니다. 절편도 검정하는 가설에 들어가나요?"})
conclusion("the overall F test rejects", "three_media.f_pvalue < 1e-20")

# %% tags=["explanation"]
print(f"F = {fit_block['F']:.1f}, p = {stats.f.sf(fit_block['F'], k, n - k - 1):.2e}")

# %% [markdown] tags=["explanation"]
# Six figures, and only two sums behind them. If no slope mattered, $F$ would be near 1; here it is far larger, and its p-value is the one on the page.
# scikit-learn's `f_regression` is another test: it tries each column in a simple regression of its own.
# The log-likelihood, AIC and BIC have no good or bad value of their own. They become useful when we compare models of the same response on the same rows.
# <!-- ko -->
# 여섯 개의 값이 제곱합 두 개에서 모두 나왔습니다. 기울기가 모두 0이라면 $F$는 1 근처일 텐데, 여기서는 훨씬 크며 p값도 요약표와 같습니다.
# scikit-learn의 `f_regression`은 이 검정이 아닙니다. 열마다 따로 단순회귀를 하여 검정합니다.
# 로그가능도, AIC, BIC는 값 하나만으로 좋고 나쁨을 말할 수 없습니다. 같은 반응변수, 같은 행에 적합한 모형끼리 비교할 때 쓸모가 있습니다.

# %% [markdown] tags=["question"]
# ### The middle block: how precise is each coefficient?
# Let $X$ be the design matrix: a column of ones, then one column per predictor. The estimate $b_j$ of coefficient $j$ has
#
# $$\text{SE}_j = \sqrt{s^2\,\left[(X^\top X)^{-1}\right]_{jj}}$$
#
# $$t_j = \frac{b_j}{\text{SE}_j}$$
#
# $$\text{interval} = b_j \pm t^{*}\,\text{SE}_j$$
#
# Here $X^\top$ is the transpose of $X$, and $[\;]_{jj}$ picks the $j$th diagonal entry. The **two-sided** p-value and the 97.5% quantile $t^{*}$ both come from the $t$ distribution with $n-k-1$ degrees of freedom.
# For `three_media`, $X$ is `three_media.model.exog`, its columns are in the order of `three_media.params`, and $s^2$ is `three_media.mse_resid`. Make two Series:
#
# - `newspaper_row`, labelled `"SE"`, `"t"`, `"p"`, for Newspaper (keep the sign of $t$);
# - `radio_interval`, labelled `"lower"`, `"upper"`: the 95% confidence interval for Radio's coefficient.
#
# You may also call a library or read the fit's attributes: only the values are checked. Working through the formulas once shows where they come from.
# <!-- ko -->
# ### 가운데: 각 회귀계수는 얼마나 정밀할까요?
# 1로 채운 열 뒤에 설명변수의 열을 차례로 놓은 설계행렬을 $X$라 합시다. $j$번째 계수의 추정값 $b_j$의 표준오차, $t$ 통계량, 95% 신뢰구간은 다음과 같습니다.
#
# $$\text{SE}_j = \sqrt{s^2\,\left[(X^\top X)^{-1}\right]_{jj}}$$
#
# $$t_j = \frac{b_j}{\text{SE}_j}$$
#
# $$\text{신뢰구간} = b_j \pm t^{*}\,\text{SE}_j$$
#
# $X^\top$는 $X$의 전치행렬이고 $[\;]_{jj}$는 $j$번째 대각원소입니다. **양측** p값과 97.5% 분위수 $t^{*}$는 모두 자유도가 $n-k-1$인 $t$ 분포에서 구합니다.
# `three_media`의 $X$는 `three_media.model.exog`(열의 순서는 `three_media.params`와 같습니다), $s^2$은 `three_media.mse_resid`입니다. Series 두 개를 만드세요.
#
# - `newspaper_row`: Newspaper의 값으로, 레이블은 `"SE"`(표준오차), `"t"`, `"p"`($t$의 부호는 그대로 둡니다)
# - `radio_interval`: Radio 계수의 95% 신뢰구간으로, 레이블은 `"lower"`(하한), `"upper"`(상한)
#
# 값만 채점하므로 라이브러리 함수나 적합 결과의 속성을 써도 됩니다. 공식을 한 번 따라가 보면 그 값이 어디서 나오는지 알 수 있습니다.

# %%
# BEGIN SOLUTION
design = three_media.model.exog
variances = three_media.mse_resid * np.diag(np.linalg.inv(design.T @ design))
standard_errors = pd.Series(np.sqrt(variances), index=three_media.params.index)
newspaper_t = three_media.params["Newspaper"] / standard_errors["Newspaper"]
newspaper_p = 2 * stats.t.sf(abs(newspaper_t), three_media.df_resid)
margin = stats.t.ppf(0.975, three_media.df_resid) * standard_errors["Radio"]
# END SOLUTION
newspaper_row = pd.Series({"SE": standard_errors["Newspaper"], "t": newspaper_t, "p": newspaper_p})  # SOLUTION
radio_interval = three_media.params["Radio"] + pd.Series({"lower": -margin, "upper": margin})  # SOLUTION

# %% tags=["checks"]
about(topics="standard errors, t tests, intervals", minutes=14)
answer("newspaper_row", points=2)
answer("radio_interval", points=1)
hint({"en": "Invert the whole matrix with `np.linalg.inv`, then take its diagonal. `stats.t.sf(x, df)` is the area right of `x`, and `stats.t.ppf(q, df)` is a quantile.", "ko": "`np.linalg.inv`로 행렬 전체의 역행렬을 구한 다음 대각원소를 꺼내세요. `stats.t.sf(x, df)`는 `x` 오른쪽의 넓이, `stats.t.ppf(q, df)`는 분위수입니다."})
step("newspaper_t", say={"en": "Newspaper's signed t, whose standard error comes from s² and a diagonal entry in the inverse of the whole XᵀX, the column of ones included", "ko": "s²과, 1로 된 열을 포함한 XᵀX 전체의 역행렬의 대각원소로 구한 표준오차를 쓴 Newspaper의 t(부호 포함)"})
step("newspaper_p", say={"en": "the two-sided p-value, from the t distribution with the residual degrees of freedom", "ko": "잔차 자유도를 쓰는 t 분포에서 구한 양측 p값"})
step("newspaper_row", say={"en": "Newspaper's standard error, t and p, each under its own label", "ko": "각각의 레이블을 붙인 Newspaper의 표준오차, t, p"})
step('standard_errors["Radio"]', say={"en": "Radio's standard error, from s² and its diagonal entry in the inverse of the whole XᵀX", "ko": "s²과 XᵀX 전체의 역행렬의 대각원소로 구한 Radio의 표준오차"})
step("stats.t.ppf(0.975, three_media.df_resid)", say={"en": "t*, the 97.5% quantile of the t distribution with the residual degrees of freedom", "ko": "잔차 자유도를 쓰는 t 분포의 97.5% 분위수 t*"})
step("radio_interval", say={"en": "the limits that lie t* standard errors below and above Radio's coefficient", "ko": "Radio의 계수에서 표준오차의 t*배만큼 아래와 위에 있는 두 한계"})
mistake("one-tail", replace="2 * stats.t.sf", by="stats.t.sf", say={"en": "This p-value is the area of one tail. Would a t of the same size and the opposite sign be just as surprising?", "ko": "한쪽 꼬리의 넓이만 구한 p값입니다. 크기가 같고 부호만 반대인 t도 똑같이 극단적이지 않을까요?"})
mistake("normal-quantile", replace="stats.t.ppf(0.975, three_media.df_resid)", by="1.96", say={"en": "1.96 belongs to the normal distribution. Which distribution applies when the error variance is estimated?", "ko": "1.96은 정규분포의 분위수입니다. 오차분산을 추정해서 쓸 때는 어느 분포를 써야 할까요?"})
conclusion("Radio's interval excludes zero and Newspaper's p is large", "radio_interval['lower'] > 0 and newspaper_row['p'] > 0.3")

# %% [markdown] tags=["explanation"]
# Radio's interval lies above zero: among markets with the same TV and Newspaper budgets, those that spend more on radio sell more on average.
# Newspaper's estimate is within one standard error of zero. The test and the interval tell one story: $p < 0.05$ exactly when the 95% interval leaves out zero.
# <!-- ko -->
# Radio의 신뢰구간은 0보다 위에 있습니다. TV와 Newspaper 광고비가 같은 시장끼리 비교하면 라디오에 더 많이 쓰는 시장의 평균 판매량이 더 많습니다.
# Newspaper의 추정값은 0에서 표준오차 하나만큼도 떨어져 있지 않습니다. 검정과 신뢰구간은 같은 말을 합니다. $p < 0.05$인 것과 95% 신뢰구간이 0을 포함하지 않는 것은 동치입니다.

# %% [markdown] tags=["question"]
# ### A tiny p-value above, a large one below
# In the summary of `three_media`, `Prob (F-statistic)` is tiny while Newspaper's p-value is large. Which reading is right?
# <!-- ko -->
# ### 위쪽의 작은 p값과 가운데의 큰 p값
# `three_media`의 요약표에서 `Prob (F-statistic)`은 매우 작은데 Newspaper의 p값은 큽니다. 올바른 해석은 무엇인가요?

# %%
two_tests_reading = "d"  # SOLUTION

# %% tags=["checks"]
about(topics="F and t tests", minutes=4)
choice(
    "two_tests_reading",
    points=1,
    a=option({"en": "F indicates that every slope is nonzero, so the two tests seem to conflict.", "ko": "F에 따르면 어느 기울기도 0이 아니므로 두 검정은 모순인 듯합니다."}, why={"en": "The opposite of 'all the slopes are zero' is not 'none of them is'. One strong predictor is enough for a large F.", "ko": "'모든 기울기가 0이다'의 부정은 '어느 기울기도 0이 아니다'가 아닙니다. 강한 설명변수 하나만 있어도 F는 커집니다."}),
    b=option({"en": "F tests the intercept too, so it may only mean that Sales are not zero.", "ko": "F는 절편도 검정하므로 Sales가 0이 아니라는 뜻일 수도 있습니다."}, why={"en": "F compares the model with one that keeps the intercept. Adding a constant to Sales would leave it unchanged.", "ko": "F의 비교 대상은 절편만 있는 모형입니다. Sales에 상수를 더해도 F는 변하지 않습니다."}),
    c=option({"en": "Newspaper's p-value is roughly the chance that its true coefficient is zero.", "ko": "Newspaper의 p값은 대략 그 모회귀계수가 0일 확률이라고 볼 수 있습니다."}, why={"en": "A p-value assumes that the coefficient is zero, and gives the chance of a t at least this far out. It is no probability of the hypothesis.", "ko": "p값은 계수가 0이라고 가정할 때 관측된 값만큼 또는 그보다 더 극단적인 t가 나올 확률입니다. 가설이 참일 확률이 아닙니다."}),
    d=option({"en": "Some slope seems to matter, but Newspaper shows no gain over the other two.", "ko": "0이 아닌 기울기는 있지만 Newspaper의 추가 기여는 보이지 않습니다."}, why={"en": "F asks about the slopes together; a t test asks about one, with the others kept in the model.", "ko": "F는 기울기 전체를 한꺼번에 검정하고, t는 다른 변수를 모형에 둔 채 기울기 하나를 검정합니다."}),
)
hint({"en": "For each test, write down the smaller model that it compares with `three_media`.", "ko": "두 검정이 각각 `three_media`와 비교하는 작은 모형을 적어 보세요."})

# %% [markdown] tags=["explanation"]
# The $F$ test compares `three_media` with the intercept alone; Newspaper's $t$ test compares it with `two_media`. It beats the first easily and the second hardly at all.
# <!-- ko -->
# $F$ 검정은 `three_media`를 절편만 있는 모형과 비교하고, Newspaper의 $t$ 검정은 `two_media`와 비교합니다. 앞의 모형보다는 훨씬 낫지만 뒤의 모형과는 거의 차이가 없습니다.

# %% [markdown] tags=["for:error_shapes", "for:normality_statistics", "for:comparison_table", "for:robust_reading", "for:model_recommendation"]
# ## The bottom block
# The standard errors in a summary assume that the mean is modelled correctly and that the errors are uncorrelated, with equal variance. Exact $t$ and $F$ tests also need normal errors.
# For the diagnostics we turn to **`interaction`**. Look before you compute: if the assumptions held, the left panel would be a level band
# and the points on the right would follow the line.
# <!-- ko -->
# ## 요약표의 아래쪽
# 요약표의 표준오차는 평균 구조가 올바르고, 오차들이 서로 상관이 없으며 분산이 같다고 가정합니다. $t$ 검정과 $F$ 검정이 정확하려면 오차의 정규성도 필요합니다.
# 진단은 `interaction` 모형으로 해 보겠습니다. 계산하기 전에 그림부터 보세요. 가정이 맞다면 왼쪽 그림은 수평인 띠 모양이고
# 오른쪽 그림의 점들은 직선을 따라야 합니다.

# %% tags=["figure"]
normal_scores = stats.norm.ppf((np.arange(140) + 0.5) / 140)
figure, (left, right) = plt.subplots(1, 2, figsize=(8.5, 3.5), sharey=True, layout="constrained")
left.scatter(fitting_rows["TV"], interaction.resid, s=14, color="#0072B2")
left.axhline(0, color="grey", linewidth=1)
left.set(xlabel="TV budget (thousands of dollars)", ylabel="Residual (thousands of units)", title="Interaction model: residuals against TV")
right.scatter(normal_scores, np.sort(interaction.resid), s=14, color="#0072B2")
right.plot(normal_scores, interaction.resid.std() * normal_scores, color="grey", linewidth=1)
right.set(xlabel="Standard normal quantile", title="Normal Q-Q plot")
plt.show()

# %% [markdown] tags=["question"]
# ### What shape do the residuals have?
# For $m$ values $v_i$ with mean $\bar v$, the **standardized moment** of power $r$ is
#
# $$\frac{1}{m}\sum_i \left(\frac{v_i - \bar v}{\hat\sigma}\right)^r, \qquad \hat\sigma^2 = \frac{1}{m}\sum_i (v_i - \bar v)^2.$$
#
# Power 3 gives the **skewness**, which is 0 for a normal distribution. Power 4 gives the **kurtosis**, which is 3 for a normal distribution and larger when the tails are heavy.
# Both divisors are $m$, with no small-sample correction, and 3 is not subtracted.
#
# Complete `standardized_moment(values, power)` for **any** numpy array of values. The next cell applies it to the model's residuals, to its prediction errors on the held-out rows and, for contrast, to Sales in the fitting rows.
# Your function may call NumPy or SciPy: only the values are checked.
# <!-- ko -->
# ### 잔차의 분포는 어떤 모양일까요?
# 평균이 $\bar v$인 $m$개의 값 $v_i$에 대해 $r$차 **표준화 적률**은 다음과 같습니다.
#
# $$\frac{1}{m}\sum_i \left(\frac{v_i - \bar v}{\hat\sigma}\right)^r, \qquad \hat\sigma^2 = \frac{1}{m}\sum_i (v_i - \bar v)^2.$$
#
# 3차는 **왜도**로 정규분포에서 0입니다. 4차는 **첨도**로 정규분포에서 3이며 꼬리가 두꺼울수록 커집니다.
# 두 분모는 모두 $m$입니다. 소표본 보정을 하지 않고, 3을 빼지도 않습니다.
#
# **어떤** numpy 배열에도 쓸 수 있도록 `standardized_moment(values, power)`를 완성하세요. 그다음 셀은 이 함수를 모형의 잔차(`residuals`)와 테스트 데이터의 예측오차(`held out`)에 적용하고, 비교를 위해 훈련 데이터의 Sales에도 적용합니다. 결과의 레이블에서 `skewness`는 왜도, `kurtosis`는 첨도입니다.
# 값만 채점하므로 함수 안에서 NumPy나 SciPy의 함수를 써도 됩니다.


# %%
def standardized_moment(values, power):
    """The standardized moment of the given power, as one number."""
    # BEGIN SOLUTION
    deviations = values - np.mean(values)
    spread = np.sqrt(np.sum(deviations**2) / len(values))
    return np.mean((deviations / spread) ** power)
    # END SOLUTION


# %%
shape_samples = {
    "residuals": interaction.resid.to_numpy(),
    "held out": (held_out_rows["Sales"] - interaction.predict(held_out_rows)).to_numpy(),
    "Sales": fitting_rows["Sales"].to_numpy(),
}
error_shapes = pd.Series(
    {
        f"{shape} ({source})": standardized_moment(sample.copy(), power)
        for source, sample in shape_samples.items()
        for shape, power in [("skewness", 3), ("kurtosis", 4)]
    }
)
error_shapes

# %% tags=["checks"]
about(topics="skewness, kurtosis", minutes=10)
answer("error_shapes", points=2)
hint({"en": "Turn the values into z-scores, raise them to the power, and average. With power 1 you should get 0, and with power 2 you should get 1, whatever the values.", "ko": "값을 표준화하고 거듭제곱한 뒤 평균을 내세요. 어떤 값을 넣어도 1차는 0, 2차는 1이 나와야 합니다."})
step("deviations", say={"en": "the distances of the values passed in from their own mean, which need not be zero", "ko": "인수로 받은 값에서 그 값들의 평균(0이 아닐 수도 있음)을 뺀 편차"})
step("spread", say={"en": "the standard deviation of the values passed in, with divisor m", "ko": "인수로 받은 값의, 분모가 m인 표준편차"})
step("np.mean((deviations / spread) ** power)", say={"en": "the plain mean of the z-scores raised to the given power, with no bias correction and no 3 taken off", "ko": "표준화한 값을 주어진 차수로 거듭제곱한 것의 평균(편향을 보정하지도, 3을 빼지도 않은 값)"})
mistake("mean-assumed-zero", replace="values - np.mean(values)", by="values", say={"en": "This takes the mean to be zero, which is right for the residuals of a model with an intercept. Does anything force it on the held-out errors, or on Sales?", "ko": "평균을 0으로 놓고 계산했습니다. 절편이 있는 모형의 잔차에서는 맞지만, 테스트 데이터의 예측오차나 Sales에서도 그럴까요?"})
mistake("sample-spread", replace="/ len(values)", by="/ (len(values) - 1)", say={"en": "The spread has the divisor m − 1, the default in pandas. Which divisor does the definition use?", "ko": "표준편차의 분모가 pandas 기본값인 m − 1입니다. 정의에서는 무엇으로 나누나요?"})
conclusion("the residuals have a long left tail", "error_shapes.iloc[0] < -1.5 and error_shapes.iloc[1] > 8")
conclusion("Sales have no such tail", "error_shapes['skewness (Sales)'] > -0.5 and error_shapes['kurtosis (Sales)'] < 4")

# %% tags=["explanation"]
for source, sample in shape_samples.items():
    print(f"mean ({source}): {sample.mean():z.4f}")

# %% [markdown] tags=["explanation"]
# Negative skewness and a kurtosis far above 3 put numbers on the Q-Q plot: a few markets sold much less than the model says.
# Sales themselves show no such tail. The normality assumption is about the errors, so it is the residuals that must be checked, not the response.
# Least squares with an intercept forces $\sum e_i = 0$, so for the residuals the moments about zero equal the moments about the mean.
# Nothing forces that on new rows, where a model can be too high or too low on average.
# <!-- ko -->
# 음의 왜도와 3보다 훨씬 큰 첨도는 Q-Q 그림에서 본 모습을 수치로 나타낸 것입니다. 몇몇 시장의 판매량이 모형의 예측에 크게 못 미칩니다.
# Sales 자체에는 그런 꼬리가 없습니다. 정규성은 오차에 대한 가정이므로 반응변수가 아니라 잔차를 확인해야 합니다.
# 절편이 있는 최소제곱법에서는 반드시 $\sum e_i = 0$이므로, 잔차에서는 0을 기준으로 한 적률과 평균을 기준으로 한 적률이 같습니다.
# 새 데이터에는 그런 제약이 없어서 예측이 평균적으로 높거나 낮을 수 있습니다.

# %% [markdown] tags=["question"]
# ### Complete the bottom block
# Use the residuals of `interaction` on the fitting rows, with their skewness $S$ and kurtosis $K$ (both with divisor $n$, so that $K$ is 3 for a normal distribution).
#
# **Jarque-Bera** and **Omnibus** both test normality. Omnibus first turns $S$ and $K$ into z-scores $z_S$ and $z_K$, which are the
# `.statistic` of `stats.skewtest` and `stats.kurtosistest` called on the residuals. For normal errors JB and Omnibus are each roughly $\chi^2$ with 2 degrees of freedom, so values above about 6 reject at 5%.
# **Durbin-Watson** compares each residual with the one before it, in file order. It is near 2 when neighbours are uncorrelated, and lower when they resemble each other.
#
# $$\text{JB} = \frac{n}{6}\left[S^2 + \frac{(K-3)^2}{4}\right]$$
#
# $$\text{Omnibus} = z_S^2 + z_K^2$$
#
# $$\text{DW} = \frac{\sum_{i=2}^{n} (e_i - e_{i-1})^2}{\sum_{i=1}^{n} e_i^2}$$
#
# The **condition number** ignores the residuals. It is the largest singular value of the design matrix $X$ over the smallest, with the column of ones included and nothing rescaled.
# The singular values are the square roots of the eigenvalues of $X^\top X$; NumPy will compute them for you.
#
# Set `normality_statistics` (a Series labelled `"Jarque-Bera"`, `"Omnibus"`), `neighbour_dw` and `design_condition`, all for `interaction`.
# You may also call a library or read the fit's attributes: only the values are checked. Working through the formulas once shows where they come from.
# <!-- ko -->
# ### 아래쪽 완성하기
# 훈련 데이터에서 `interaction`의 잔차와 그 왜도 $S$, 첨도 $K$를 씁니다. 둘 다 분모는 $n$이고, 정규분포의 $K$는 3입니다.
#
# **자크-베라**(Jarque-Bera)와 **옴니버스**(Omnibus)는 정규성 검정입니다. 옴니버스는 먼저 $S$와 $K$를 z 점수 $z_S$, $z_K$로 바꾸는데, 이 값은
# `stats.skewtest`와 `stats.kurtosistest`에 잔차를 넣어 얻은 결과의 `.statistic`입니다. 오차가 정규분포를 따르면 JB와 Omnibus는 각각 근사적으로 자유도 2인 $\chi^2$ 분포를 따르므로, 약 6을 넘으면 유의수준 5%에서 기각합니다.
# **더빈-왓슨**(Durbin-Watson)은 파일의 행 순서대로 각 잔차를 바로 앞의 잔차와 비교합니다. 이웃한 잔차끼리 상관이 없으면 2에 가깝고, 서로 비슷하면 그보다 작습니다.
#
# $$\text{JB} = \frac{n}{6}\left[S^2 + \frac{(K-3)^2}{4}\right]$$
#
# $$\text{Omnibus} = z_S^2 + z_K^2$$
#
# $$\text{DW} = \frac{\sum_{i=2}^{n} (e_i - e_{i-1})^2}{\sum_{i=1}^{n} e_i^2}$$
#
# **조건수**는 잔차와 무관합니다. 설계행렬 $X$의 가장 큰 특잇값을 가장 작은 특잇값으로 나눈 값이며, 1로 채운 열을 포함하고 척도는 바꾸지 않습니다.
# 특잇값은 $X^\top X$의 고윳값의 제곱근이며 NumPy로 구할 수 있습니다.
#
# `interaction`에 대해 `normality_statistics`(레이블이 `"Jarque-Bera"`, `"Omnibus"`인 Series), `neighbour_dw`, `design_condition`을 구하세요.
# 값만 채점하므로 라이브러리 함수나 적합 결과의 속성을 써도 됩니다. 공식을 한 번 따라가 보면 그 값이 어디서 나오는지 알 수 있습니다.

# %%
# BEGIN SOLUTION
residuals = interaction.resid.to_numpy()
skewness, kurtosis = stats.skew(residuals), stats.kurtosis(residuals, fisher=False)
jarque_bera = len(residuals) / 6 * (skewness**2 + (kurtosis - 3) ** 2 / 4)
omnibus = stats.skewtest(residuals).statistic ** 2 + stats.kurtosistest(residuals).statistic ** 2
singular_values = np.linalg.svd(interaction.model.exog, compute_uv=False)
# END SOLUTION
normality_statistics = pd.Series({"Jarque-Bera": jarque_bera, "Omnibus": omnibus})  # SOLUTION
neighbour_dw = np.sum(np.diff(residuals) ** 2) / np.sum(residuals**2)  # SOLUTION
design_condition = singular_values.max() / singular_values.min()  # SOLUTION

# %% tags=["checks"]
about(topics="normality tests, Durbin-Watson", minutes=14)
answer("normality_statistics", points=1)
answer("neighbour_dw", points=1)
answer("design_condition", points=1)
hint({"en": "`np.diff` subtracts neighbours, and `np.linalg.svd(matrix, compute_uv=False)` gives singular values. Try your code on `three_media`, where you can check it against the page.", "ko": "`np.diff`는 이웃한 값의 차를, `np.linalg.svd(matrix, compute_uv=False)`는 특잇값을 줍니다. 같은 코드를 `three_media`에 적용하면 요약표와 맞추어 볼 수 있습니다."})
step("jarque_bera", say={"en": "Jarque-Bera for the residuals of `interaction`, from their skewness and kurtosis, with 3 subtracted from the kurtosis once", "ko": "왜도와 첨도로, 첨도에서 3을 한 번만 빼서 구한 `interaction` 잔차의 Jarque-Bera"})
step("omnibus", say={"en": "Omnibus, the sum of the squared z-scores that the two tests give for the residuals of `interaction`", "ko": "`interaction`의 잔차에 대해 두 검정이 주는 z값의 제곱을 더한 Omnibus"})
step("normality_statistics", say={"en": "the two test statistics, each under its own label", "ko": "각각의 레이블을 붙인 두 검정통계량"})
step("np.sum(np.diff(residuals) ** 2)", say={"en": "the sum of squared differences between neighbouring residuals of `interaction`, in file order", "ko": "파일 순서에서 이웃한 `interaction` 잔차의 차의 제곱합"})
step("neighbour_dw", say={"en": "Durbin-Watson: the squared differences of neighbours, relative to the sum of all squared residuals", "ko": "이웃한 잔차의 차의 제곱합을 전체 잔차제곱합으로 나눈 Durbin-Watson"})
step("design_condition", say={"en": "the largest singular value over the smallest, for the unscaled design matrix of `interaction` with its column of ones", "ko": "1로 된 열을 포함하고 척도를 바꾸지 않은 `interaction` 설계행렬의 가장 큰 특잇값을 가장 작은 특잇값으로 나눈 값"})
mistake("three-subtracted-twice", replace=", fisher=False", by="", say={"en": "Jarque-Bera was given the excess kurtosis, which is SciPy's default. How many times has 3 been subtracted?", "ko": "자크-베라 공식에 SciPy의 기본값인 초과첨도를 넣었습니다. 3을 모두 몇 번 뺀 셈인가요?"})
mistake("three-not-subtracted", replace="(kurtosis - 3)", by="kurtosis", say={"en": "This Jarque-Bera measures the kurtosis from zero. What kurtosis would normal errors have?", "ko": "첨도가 0에서 얼마나 떨어졌는지로 자크-베라를 계산했습니다. 정규분포의 첨도는 얼마인가요?"})
mistake("squared-condition", replace="svd(interaction.model.exog,", by="svd(interaction.model.exog.T @ interaction.model.exog,", say={"en": "This is the condition number of XᵀX. How do its eigenvalues relate to the singular values of X?", "ko": "XᵀX의 조건수입니다. 이 행렬의 고윳값과 X의 특잇값은 어떤 관계인가요?"})
conclusion("both tests reject normality", "normality_statistics.min() > 20")
conclusion("Durbin-Watson is near 2", "1.7 < neighbour_dw < 2.4")
conclusion("the residuals bend downwards at both ends of TV", "np.polyfit(fitting_rows['TV'], residuals, 2)[0] < 0 and np.var(residuals - np.polyval(np.polyfit(fitting_rows['TV'], residuals, 2), fitting_rows['TV'])) < 0.85 * np.var(residuals)")

# %% tags=["explanation"]
bottom_cells = [[cell.data.strip() for cell in line] for line in interaction.summary().tables[2]]
for entry, shown in [line[:2] for line in bottom_cells] + [line[2:] for line in bottom_cells]:
    print(f"{entry:18}{shown:>10}")
print(f"Log-likelihood: {interaction.llf:.2f}")

# %% [markdown] tags=["explanation"]
# Your figures match the library's. Both tests reject normality by a wide margin. Durbin-Watson is near 2, but that is small comfort:
# it sees only the order of the rows, and these markets are not a time series.
# No number in this block reveals the arch in the plot against TV, where the model predicts too much at both ends. A summary does not replace a residual plot.
# <!-- ko -->
# 직접 구한 값이 라이브러리의 값과 일치합니다. 두 검정 모두 정규성을 강하게 기각합니다. 더빈-왓슨은 2에 가깝지만 안심할 근거는 못 됩니다.
# 이 통계량은 행의 순서만 보는데, 시장 데이터는 시계열이 아니기 때문입니다.
# TV에 대한 잔차 그림은 양 끝에서 과대 예측하는 아치 모양인데, 이 부분의 어떤 수치도 그 사실을 알려 주지 않습니다. 요약표는 잔차 그림을 대신하지 못합니다.

# %% [markdown] tags=["question"]
# ### Put the three models side by side
# Read figures from the fitted models in the dictionary `candidates`.
#
# - Set `comparison_table` to a DataFrame with the rows `"three_media"`, `"two_media"`, `"interaction"` and the columns `"R2"`, `"adjusted R2"`, `"F"`, `"AIC"`, `"BIC"`, `"condition number"`.
# - That table knows only the fitting rows. Set `held_out_rmse` to a Series with the same three labels: each model's root mean squared error, $\sqrt{\frac{1}{60}\sum (y_i - \hat y_i)^2}$, on `held_out_rows`. Do not refit.
# <!-- ko -->
# ### 세 모형을 나란히 놓기
# 딕셔너리 `candidates`에 든 적합 결과에서 값을 꺼내 쓰세요.
#
# - 행이 `"three_media"`, `"two_media"`, `"interaction"`이고 열이 `"R2"`, `"adjusted R2"`(수정 결정계수), `"F"`, `"AIC"`, `"BIC"`, `"condition number"`(조건수)인 DataFrame을 `comparison_table`에 저장하세요.
# - 이 표는 훈련 데이터만 본 결과입니다. `held_out_rows`에서 각 모형의 평균제곱근오차(RMSE) $\sqrt{\frac{1}{60}\sum (y_i - \hat y_i)^2}$를 구해, 같은 세 레이블의 Series로 `held_out_rmse`에 저장하세요. 모형을 다시 적합하지는 않습니다.

# %%
# BEGIN SOLUTION
table_rows, rmse_by_model = [], {}
for label, result in candidates.items():
    table_rows.append([result.rsquared, result.rsquared_adj, result.fvalue, result.aic, result.bic, result.condition_number])
    misses = held_out_rows["Sales"] - result.predict(held_out_rows)
    rmse_by_model[label] = np.sqrt(np.mean(misses**2))
# END SOLUTION
comparison_table = pd.DataFrame(table_rows, index=list(candidates), columns=["R2", "adjusted R2", "F", "AIC", "BIC", "condition number"])  # SOLUTION
held_out_rmse = pd.Series(rmse_by_model)  # SOLUTION

# %% tags=["checks"]
about(topics="comparing models, held-out RMSE", minutes=12)
answer("comparison_table", points=2)
answer("held_out_rmse", points=2)
hint({"en": "Loop over `candidates.items()`. The attributes are `rsquared`, `rsquared_adj`, `fvalue`, `aic`, `bic` and `condition_number`, and `predict` takes a table of new rows.", "ko": "`candidates.items()`를 순회하세요. 필요한 속성은 `rsquared`, `rsquared_adj`, `fvalue`, `aic`, `bic`, `condition_number`이고, `predict`에는 새 행의 표를 넘깁니다."})
step("comparison_table", say={"en": "the six figures of each given model on its fitting rows, with a row for each model and each figure under its own label", "ko": "주어진 각 모형이 적합에 쓴 행에서 얻은 여섯 수치(모형마다 한 행, 수치마다 해당 레이블)"})
step("misses", say={"en": "each model's prediction errors on the held-out rows, from the given fit and with no refitting", "ko": "다시 적합하지 않고 주어진 각 모형으로 구한 `held_out_rows`의 예측오차"})
step("held_out_rmse", say={"en": "the root of each model's mean squared prediction error, not centred and with the number of held-out rows as the divisor", "ko": "중심화하지 않은 예측오차의 제곱을 `held_out_rows`의 행 수로 평균한 값의 제곱근"})
mistake("fitting-rmse", replace='held_out_rows["Sales"] - result.predict(held_out_rows)', by="result.resid", say={"en": "These errors come from the rows that the models were fitted to. Which rows have they never seen?", "ko": "모형을 적합한 행에서 구한 오차입니다. 모형이 한 번도 보지 못한 행은 어느 것인가요?"})
mistake("no-root", replace="np.sqrt(np.mean(misses**2))", by="np.mean(misses**2)", say={"en": "These are mean squared errors. What brings them back to the units of Sales?", "ko": "평균제곱오차입니다. Sales와 같은 단위로 되돌리려면 무엇을 해야 할까요?"})
conclusion("AIC and BIC rank interaction, two_media, three_media", "interaction.aic + 50 < two_media.aic < three_media.aic and interaction.bic + 50 < two_media.bic < three_media.bic")
conclusion("dropping Newspaper raises adjusted R² and F", "two_media.rsquared_adj > three_media.rsquared_adj and two_media.fvalue > 1.4 * three_media.fvalue")
conclusion("the interaction predicts much better", "held_out_rmse['interaction'] < 0.75 * held_out_rmse.iloc[:2].min()")
conclusion("no model has normal residuals", "all(stats.jarque_bera(result.resid).statistic > 14 for result in candidates.values())")
conclusion("the interaction has by far the largest condition number", "design_condition > 10 * max(three_media.condition_number, two_media.condition_number)")

# %% tags=["explanation"]
diagnostics = pd.DataFrame(
    {
        "held-out RMSE": held_out_rmse,
        "Jarque-Bera": {label: stats.jarque_bera(fitted.resid).statistic for label, fitted in candidates.items()},
        "residual kurtosis": {label: stats.kurtosis(fitted.resid, fisher=False) for label, fitted in candidates.items()},
    }
)
for label, fitted in candidates.items():
    print(f"p < 0.05, {label}:", ", ".join(fitted.pvalues.iloc[1:].loc[lambda p: p < 0.05].index))
pd.concat([comparison_table, diagnostics], axis=1).T.map("{:.4f}".format)

# %% [markdown] tags=["explanation"]
# Dropping Newspaper lowers $R^2$ very slightly, and improves adjusted $R^2$, AIC and BIC a little. The product term improves all four by far more, and the held-out rows confirm the gain.
# Do not rank models by $F$: it jumps when Newspaper leaves only because nearly the same explained sum is shared among fewer slopes.
# The best of the three is still not a correct model: the arch in its residuals against TV shows that it is systematically too high at some budgets and too low at others.
# None has normal residuals either, but that alone would not show it, since a model can be right on average at every budget and still have errors that are not normal.
# <!-- ko -->
# Newspaper를 빼면 $R^2$은 아주 조금 내려가고 수정 결정계수, AIC, BIC는 조금 좋아집니다. 상호작용 항은 네 지표를 모두 훨씬 크게 개선하며, 테스트 데이터에서도 그 이득이 확인됩니다.
# $F$로 모형의 순위를 매기지는 마세요. Newspaper를 뺄 때 $F$가 크게 뛰는 것은 거의 같은 회귀제곱합을 더 적은 수의 기울기로 나누기 때문일 뿐입니다.
# 셋 중 가장 낫다고 해서 올바른 모형인 것은 아닙니다. TV에 대한 잔차의 아치 모양은 예측이 광고비에 따라 체계적으로 높거나 낮음을 보여 줍니다.
# 세 모형 모두 잔차가 정규분포를 따르지 않지만 그것만으로는 근거가 되지 않습니다. 평균 구조가 옳아도 오차는 정규분포가 아닐 수 있기 때문입니다.

# %% [markdown] tags=["question"]
# ### Is a huge condition number a reason to worry?
# The condition number of `interaction` dwarfs the others, and its summary warns of possible multicollinearity.
# Suppose that you divide TV by 100 and Radio by 10, and refit the same formula. What happens? You may try it on a copy of the data.
# <!-- ko -->
# ### 조건수가 크면 걱정해야 할까요?
# `interaction`의 조건수는 다른 두 모형보다 훨씬 크고, 요약표에는 다중공선성이 있을 수 있다는 경고가 붙습니다.
# TV를 100으로, Radio를 10으로 나눈 뒤 같은 모형식을 다시 적합하면 어떻게 될까요? 데이터의 복사본으로 직접 해 보아도 됩니다.

# %%
rescaling_effect = "b"  # SOLUTION

# %% tags=["checks"]
about(topics="units and the condition number", minutes=5)
choice(
    "rescaling_effect",
    points=1,
    a=option({"en": "The condition number stays the same, since the predictors' correlations do.", "ko": "설명변수 사이의 상관계수가 그대로이므로 조건수도 그대로입니다."}, why={"en": "The correlations do stay the same, but summary() uses the columns as they are. Columns of very different sizes raise its figure even when they are unrelated.", "ko": "상관계수는 그대로이지만 summary()는 열의 척도를 맞추지 않습니다. 열끼리 관계가 없어도 크기가 많이 다르면 조건수는 커집니다."}),
    b=option({"en": "The condition number falls sharply; each t and prediction stays the same.", "ko": "조건수는 크게 줄고, t 통계량과 예측값은 그대로입니다."}, why={"en": "Most of this condition number comes from units. Each coefficient and its standard error are rescaled together, and the fit does not change.", "ko": "이 조건수는 대부분 단위에서 비롯됩니다. 계수와 표준오차가 같은 배수로 바뀔 뿐 적합은 달라지지 않습니다."}),
    c=option({"en": "The condition number falls sharply; the estimates gain precision, so t grows.", "ko": "조건수가 크게 줄고, 추정이 정밀해져 t 통계량이 커집니다."}, why={"en": "New units bring no new information. A coefficient and its standard error are multiplied by the same factor.", "ko": "단위를 바꾼다고 정보가 늘지는 않습니다. 계수와 표준오차에는 같은 배수가 곱해집니다."}),
    d=option({"en": "The product term shrinks the most, so it loses some influence and R² falls.", "ko": "상호작용 항이 가장 많이 작아져 영향력을 잃고 R²이 내려갑니다."}, why={"en": "Least squares makes up for a smaller column with a larger coefficient. A column's size does not decide its importance.", "ko": "열이 작아지면 최소제곱법은 그만큼 계수를 키웁니다. 열의 크기가 중요도를 정하지는 않습니다."}),
)
hint({"en": "Compare the typical size of the product column with the column of ones. If a column is divided by 100, what can its coefficient do in return?", "ko": "TV와 Radio를 곱한 열의 크기를 1로 채운 열과 비교해 보세요. 어떤 열을 100으로 나누면 그 계수는 어떻게 달라질까요?"})
conclusion("rescaling removes most of the condition number", "np.linalg.cond(interaction.model.exog / [1, 100, 10, 1000]) < interaction.condition_number / 100")

# %% tags=["explanation"]
rescaled = smf.ols("Sales ~ TV * Radio", fitting_rows.assign(TV=fitting_rows["TV"] / 100, Radio=fitting_rows["Radio"] / 10)).fit()
unit_columns = interaction.model.exog / np.linalg.norm(interaction.model.exog, axis=0)
print(f"Condition number as given: {interaction.condition_number:.1f}")
print(f"In the new units: {rescaled.condition_number:.1f}")
print(f"With every column scaled to length 1: {np.linalg.cond(unit_columns):.1f}")
pd.DataFrame({"t as given": interaction.tvalues, "t in the new units": rescaled.tvalues})

# %% [markdown] tags=["explanation"]
# A figure that a change of units can shrink so far, with no test affected, is no measure of how far to trust the coefficients.
# The familiar warning level of 30 is meant for columns scaled to equal length, which `summary()` does not do.
# <!-- ko -->
# 단위만 바꾸어도 이렇게 줄어들면서 검정 결과에는 아무 영향이 없는 수치로는 계수를 얼마나 믿을 수 있는지 판단할 수 없습니다.
# 흔히 쓰는 경고 기준 30은 열의 길이를 같게 맞춘 행렬에 적용하는 것인데, `summary()`는 그렇게 맞추지 않습니다.

# %% [markdown] tags=["question"]
# ### What do robust standard errors change?
# `Covariance Type: nonrobust` in a summary marks the **classical** standard errors, in which one $s^2$ stands for every market's error variance. **HC3** standard errors drop that assumption
# and let each market supply its own:
#
# $$\widehat{\text{Var}}(b) = (X^\top X)^{-1} X^\top \operatorname{diag}\!\left(\frac{e_i^2}{(1-h_i)^2}\right) X\,(X^\top X)^{-1}.$$
#
# The standard errors are the square roots of the diagonal of $\widehat{\text{Var}}(b)$, the estimated covariance matrix of the coefficients.
# The leverage $h_i$ is the $i$th diagonal entry of $X(X^\top X)^{-1}X^\top$. It is large for a market with unusual budgets, which pulls the fit towards itself and so hides part of its error.
#
# In statsmodels, pass `cov_type="HC3"` to `fit`. For the `interaction` model, set
#
# - `robust` to the same model, fitted again with HC3 errors (a step on the way, which earns no points itself);
# - `hc3_errors` to a Series of the four HC3 standard errors, labelled like `interaction.params`;
# - `hc3_radio_p` to the two-sided p-value of `Radio` under HC3, from the **standard normal** distribution, as `fit` then gives by default.
# <!-- ko -->
# ### 로버스트 표준오차는 무엇을 바꿀까요?
# 요약표의 `Covariance Type: nonrobust`는 모든 시장의 오차분산을 $s^2$ 하나로 추정하는 **통상적** 표준오차를 썼다는 뜻입니다. **HC3** 표준오차는 등분산을 가정하지 않고
# 각 시장의 오차분산을 그 시장의 잔차로 추정합니다.
#
# $$\widehat{\text{Var}}(b) = (X^\top X)^{-1} X^\top \operatorname{diag}\!\left(\frac{e_i^2}{(1-h_i)^2}\right) X\,(X^\top X)^{-1}.$$
#
# $\widehat{\text{Var}}(b)$는 회귀계수의 공분산행렬을 추정한 것이고, 그 대각원소의 제곱근이 표준오차입니다.
# 레버리지(지렛값) $h_i$는 $X(X^\top X)^{-1}X^\top$의 $i$번째 대각원소입니다. 광고비가 특이한 시장일수록 크며, 그런 시장은 적합을 자기 쪽으로 끌어당겨 오차의 일부를 감춥니다.
#
# statsmodels에서는 `fit`에 `cov_type="HC3"`을 넘기면 됩니다. `interaction` 모형에 대해 다음을 구하세요.
#
# - `robust`: 같은 모형을 HC3 표준오차로 다시 적합한 결과(중간 단계이며 배점은 없습니다)
# - `hc3_errors`: HC3 표준오차 네 개의 Series(레이블은 `interaction.params`와 같습니다)
# - `hc3_radio_p`: HC3 표준오차로 구한 `Radio`의 양측 p값(이때 `fit`의 기본 설정대로 **표준정규분포**를 씁니다)

# %%
robust = interaction.model.fit(cov_type="HC3")  # SOLUTION
hc3_errors = robust.bse  # SOLUTION
hc3_radio_p = robust.pvalues["Radio"]  # SOLUTION

# %% tags=["checks"]
about(topics="HC3 standard errors", minutes=8)
answer("hc3_errors", points=1)
answer("hc3_radio_p", points=1)
hint({"en": "Fit the same formula to the same rows again, under a new name. A result keeps its standard errors in `bse` and its p-values in `pvalues`.", "ko": "같은 모형식을 같은 행에 다시 적합하되 새 이름에 저장하세요. 표준오차는 결과의 `bse`에, p값은 `pvalues`에 있습니다."})
step("hc3_errors", say={"en": "the HC3 standard errors of the `interaction` model, on the same formula and the same rows", "ko": "같은 모형식과 같은 행에서 구한 `interaction` 모형의 HC3 표준오차"})
step("hc3_radio_p", say={"en": "Radio's two-sided p-value with its HC3 standard error, from the standard normal distribution", "ko": "HC3 표준오차와 표준정규분포로 구한 Radio의 양측 p값"})
mistake("still-classical", replace='cov_type="HC3"', by="", say={"en": "These are still the classical standard errors. Did the covariance type reach `fit`, and are you reading the new result?", "ko": "여전히 등분산을 가정한 통상적 표준오차입니다. 공분산의 종류를 `fit`에 넘겼나요? 새 결과에서 값을 꺼냈나요?"})
mistake("t-reference", replace='"HC3")', by='"HC3", use_t=True)', say={"en": "This p-value uses the t distribution, as `get_robustcov_results` does. That is defensible, but which distribution does the question ask for?", "ko": "`get_robustcov_results`처럼 t 분포로 구한 p값입니다. 그것도 타당한 방법이지만, 문제에서는 어느 분포를 쓰라고 했나요?"})
conclusion("every HC3 error is larger", "(hc3_errors > interaction.bse).all()")
conclusion("Radio is significant only with classical errors", "interaction.pvalues['Radio'] < 0.05 < hc3_radio_p")
conclusion("the worst-fitted market has almost no TV budget", "fitting_rows.loc[interaction.resid.idxmin(), 'TV'] < fitting_rows['TV'].quantile(0.1)")
conclusion("without that market Radio is significant under HC3 too", "smf.ols('Sales ~ TV * Radio', fitting_rows.drop(interaction.resid.idxmin())).fit(cov_type='HC3').pvalues['Radio'] < 0.05")
conclusion("the product term survives", "robust.pvalues['TV:Radio'] < 1e-10")

# %% tags=["explanation"]
side_by_side = pd.DataFrame({"b": robust.params, "SE": interaction.bse, "HC3 SE": hc3_errors, "p": interaction.pvalues, "HC3 p": robust.pvalues})
print(side_by_side.to_string(float_format="{:.3g}".format))

worst_market = interaction.resid.idxmin()
worst_row = fitting_rows.loc[worst_market]
the_rest = smf.ols("Sales ~ TV * Radio", fitting_rows.drop(worst_market))
print()
print(f"Market {worst_market}: TV {worst_row['TV']:.1f}, Radio {worst_row['Radio']:.1f}, residual {interaction.resid.min():.1f}")
print(f"Radio without it: b {the_rest.fit().params['Radio']:.4f}, p {the_rest.fit().pvalues['Radio']:.4f}, HC3 p {the_rest.fit(cov_type='HC3').pvalues['Radio']:.4f}")

# %% [markdown] tags=["explanation"]
# Every standard error grows here, though in other data they can shrink. The product term remains overwhelmingly significant.
# The `Radio` term was significant at 5% and no longer is. That reversal hinges on one market, which has almost no TV budget and sold far less than the model says.
# Its large residual lies just where the `Radio` term, the slope at TV = 0, is decided. HC3 takes that into account, while $s^2$ spreads it over all the markets.
# Without that market, Radio is significant with either kind of standard error. That is no reason to delete it: a verdict that one row can reverse is fragile, and should be reported as such.
#
# A tiny p-value can shrink even though its standard error grew, because the normal distribution has thinner tails than $t$. Read such values only as "very small".
# <!-- ko -->
# 여기서는 모든 표준오차가 커집니다(다른 데이터에서는 작아질 수도 있습니다). 상호작용 항은 여전히 매우 유의합니다.
# `Radio` 항은 유의수준 5%에서 유의했지만 이제는 그렇지 않습니다. 이 반전은 TV 광고비가 거의 없고 판매량이 예측에 크게 못 미친 시장 하나에 달려 있습니다.
# 이 시장의 큰 잔차는 `Radio` 항, 곧 TV = 0에서의 기울기가 결정되는 바로 그 자리에 있습니다. HC3은 이 점을 반영하지만 $s^2$은 그 잔차를 모든 시장에 고르게 나눕니다.
# 이 시장을 빼면 Radio는 어느 표준오차로도 유의합니다. 그렇다고 이 시장을 지워도 된다는 뜻은 아닙니다. 행 하나로 뒤집히는 판정은 불안정하며, 불안정하다고 보고해야 합니다.
#
# 정규분포는 $t$ 분포보다 꼬리가 얇아서, 아주 작은 p값은 표준오차가 커졌는데도 더 작아질 수 있습니다. 그런 값은 "매우 작다"로만 읽으세요.

# %% [markdown] tags=["question"]
# ### Does radio advertising no longer matter?
# In the interaction model, the p-value of `Radio` rises above 0.05 under HC3, while that of `TV:Radio` stays tiny. What follows?
# <!-- ko -->
# ### 라디오 광고는 이제 중요하지 않을까요?
# 상호작용 모형에 HC3을 적용하면 `Radio`의 p값은 0.05를 넘지만 `TV:Radio`의 p값은 여전히 매우 작습니다. 여기서 무엇을 알 수 있나요?

# %%
robust_reading = "a"  # SOLUTION

# %% tags=["checks"]
about(topics="reading robust tests", minutes=5)
choice(
    "robust_reading",
    points=1,
    a=option({"en": "With no TV budget, Radio's slope may be zero, as far as this test can tell.", "ko": "TV가 0일 때의 Radio 기울기는 이 검정으로 0과 구별하기 어려울 듯합니다."}, why={"en": "With a product term, the Radio coefficient is the slope at TV = 0 only. At other TV budgets the product term adds to it.", "ko": "상호작용 항이 있으면 Radio의 계수는 TV = 0일 때의 기울기일 뿐입니다. TV 광고비가 있으면 상호작용 항의 몫이 더해집니다."}),
    b=option({"en": "Radio shows no detectable relation to Sales, so it may leave the model.", "ko": "Radio는 Sales와 관계가 확인되지 않으므로 빼도 될 듯합니다."}, why={"en": "Radio appears in two terms, and this test concerns just one. The other remains strongly significant.", "ko": "Radio는 두 항에 들어 있는데 이 검정은 그중 하나만 다룹니다. 다른 항은 여전히 매우 유의합니다."}),
    c=option({"en": "HC3 seems to have discounted outliers, moving Radio's slope towards zero.", "ko": "HC3이 이상값의 가중치를 낮추어 Radio의 계수가 0에 다가간 듯합니다."}, why={"en": "Robust standard errors are not robust regression. The coefficients are still the least-squares ones, digit for digit.", "ko": "로버스트 표준오차는 로버스트 회귀가 아닙니다. 계수는 최소제곱 추정값 그대로입니다."}),
    d=option({"en": "HC3 has taken the skew and the curve out, so the model may now be right.", "ko": "HC3이 잔차의 치우침과 곡선을 없앴으니 이제 올바른 모형인 듯합니다."}, why={"en": "HC3 changes only the estimated uncertainty. The fitted values and the residuals, with all their faults, stay as they were.", "ko": "HC3은 불확실성의 추정값만 바꿉니다. 적합값과 잔차는 문제점까지 그대로 남습니다."}),
)
hint({"en": "Write out the fitted equation and collect the terms that contain Radio. Also compare `params` and `resid` of the two fits.", "ko": "적합된 식을 쓰고 Radio가 들어 있는 항을 묶어 보세요. 두 적합의 `params`와 `resid`도 비교해 보세요."})
conclusion("Radio's slope at the mean TV budget is clearly positive", "robust.t_test([0, 0, 1, fitting_rows['TV'].mean()]).tvalue.item() > 5")

# %% tags=["explanation"]
for tv_budget in (0, fitting_rows["TV"].mean()):
    lower, upper = robust.t_test([0, 0, 1, tv_budget]).conf_int()[0]
    print(f"TV = {tv_budget:5.1f}: 95% HC3 interval {lower:.3f} to {upper:.3f}")

# %% [markdown] tags=["explanation"]
# Radio's slope is $b_\text{Radio} + b_\text{TV:Radio} \times \text{TV}$. It is uncertain for a market with no TV budget, and clearly positive for a typical one.
# HC3 alters standard errors, tests and intervals. Coefficients, predictions and residuals stay as they were, arch included.
# <!-- ko -->
# Radio의 기울기는 $b_\text{Radio} + b_\text{TV:Radio} \times \text{TV}$입니다. TV 광고를 하지 않는 시장에서는 불확실하지만 평균적인 시장에서는 분명히 양수입니다.
# HC3은 표준오차, 검정, 신뢰구간을 바꿉니다. 계수, 예측값, 잔차는 아치 모양까지 그대로입니다.

# %% [markdown] tags=["question"]
# ### Your recommendation
# The company wants to predict sales in new markets. In five to seven sentences, recommend one of the three models.
# Give evidence from the fitting rows and from the held-out rows, name a weakness that the residuals reveal,
# and say how you would report the coefficients' uncertainty and what you would try next.
# <!-- ko -->
# ### 어느 모형을 추천하겠습니까?
# 회사는 새 시장의 판매량을 예측하려고 합니다. 5~7문장으로 세 모형 중 하나를 추천하세요.
# 훈련 데이터와 테스트 데이터에서 각각 근거를 들고, 잔차에 드러난 약점을 하나 지적한 뒤,
# 계수의 불확실성을 어떻게 보고할지와 다음에 무엇을 시도할지를 쓰세요.

# %% tags=["checks"]
about(topics="recommending a model", minutes=14)
written(
    "model_recommendation",
    points=4,
    rubric={
        "en": "- 1: chooses the interaction model, citing AIC, BIC or adjusted R² (plain R² or F alone is not enough)\n- 1: cites its lower RMSE on the held-out rows\n- 1: names a fault in its residuals: the long left tail, unequal spread, or the curve in TV\n- 1: would report HC3 errors, and proposes a step that addresses the fault, such as a curved term in TV or a look at the worst-fitted markets",
        "ko": "- 1점: AIC, BIC 또는 수정 결정계수를 근거로 상호작용 모형을 선택(결정계수나 F만으로는 부족)\n- 1점: 테스트 데이터의 RMSE가 더 작다는 점을 제시\n- 1점: 긴 왼쪽 꼬리, 이분산, TV에 대한 곡선 모양 등 잔차의 문제를 지적\n- 1점: HC3 표준오차로 보고하고, TV의 비선형 항 추가나 잔차가 큰 시장의 조사 등 그 문제에 맞는 다음 단계를 제안",
    },
    model={
        "en": "I recommend the interaction model. Its AIC and BIC are far below those of both rivals, so the product term more than pays for its coefficient. It also has much the lowest RMSE on the 60 markets that no model was fitted to. Its large condition number mostly reflects units and is no reason to reject it. The residuals do have a long left tail and an arch in TV, so it overpredicts at very small and very large TV budgets. I would report HC3 intervals, under which the interaction stands but Radio's slope at zero TV is uncertain. HC3 does not mend the arch, so next I would try a curved term in TV and judge it on fresh markets.",
        "ko": "상호작용 모형을 추천합니다. AIC와 BIC가 다른 두 모형보다 훨씬 작으므로 상호작용 항은 벌점을 감안해도 넣을 가치가 충분합니다. 적합에 쓰지 않은 60개 시장에서도 RMSE가 뚜렷이 가장 작습니다. 큰 조건수는 대부분 단위 때문이어서 이 모형을 버릴 이유가 되지 않습니다. 다만 잔차의 왼쪽 꼬리가 길고 TV에 대해 아치 모양이어서, TV 광고비가 아주 적거나 많은 시장에서는 과대 예측합니다. 불확실성은 HC3 신뢰구간으로 보고하겠으며, 이때도 상호작용은 유의하지만 TV가 0일 때의 Radio 기울기는 불확실합니다. HC3이 아치 모양을 고쳐 주지는 않으므로, 다음에는 TV의 비선형 항을 넣고 새 시장에서 평가해 보겠습니다.",
    },
)
hint({"en": "Look at `comparison_table`, `held_out_rmse` and the residual plot. Which figures compare models, and which only describe one?", "ko": "`comparison_table`, `held_out_rmse`, 잔차 그림을 보세요. 모형끼리 비교하는 데 쓸 수 있는 수치와 한 모형을 설명할 뿐인 수치를 구분해 보세요."})

# %% [markdown]
# ## Recap
# - The top block of `summary()` comes from RSS, TSS, $n$ and $k$. The middle block adds $(X^\top X)^{-1}$ and the assumption of equal error variance.
# - Jarque-Bera and Omnibus look at the residuals' shape, and Durbin-Watson at their order. None of them replaces a plot.
# - Compare models by adjusted $R^2$, AIC or BIC on the same rows, then check on rows that they have not seen.
# - Before you act on a condition number or a p-value, ask what it depends on and which hypothesis is being tested.
# - The best of several models can still break its assumptions. See whether your conclusions survive robust standard errors, and the loss of one extreme row.
# <!-- ko -->
# ## 정리
# - `summary()`의 위쪽은 RSS, TSS, $n$, $k$에서 나옵니다. 가운데에는 $(X^\top X)^{-1}$과 등분산 가정이 더 필요합니다.
# - 자크-베라와 옴니버스는 잔차 분포의 모양을, 더빈-왓슨은 잔차의 순서를 봅니다. 어느 것도 그림을 대신하지 못합니다.
# - 모형은 같은 행에서 수정 결정계수, AIC, BIC로 비교하고, 모형이 보지 못한 행에서 확인합니다.
# - 조건수나 p값을 근거로 결정하기 전에, 그 값이 무엇에 좌우되는지와 어떤 가설을 검정하는지 따져 봅니다.
# - 여럿 중 가장 나은 모형도 가정을 어길 수 있습니다. 로버스트 표준오차를 쓰거나 극단적인 행 하나를 빼도 결론이 유지되는지 확인합니다.
