# %% tags=["lesson"]
# %reload_ext autograder
lesson(
    title={"en": "Adjusted R²: does a predictor earn its place?", "ko": "수정 결정계수: 이 설명변수를 남길 가치가 있을까요?"},
    topics="adjusted R², the t = 1 rule, AIC and BIC",
    data=["Advertising.csv"],
    languages=["en", "ko"],
    in_code={
        "ko": {
            "R² with Newspaper:    {with_newspaper.rsquared:.6f}": "Newspaper를 넣은 R²: {with_newspaper.rsquared:.6f}",
            "R² without Newspaper: {without_newspaper.rsquared:.6f}": "Newspaper를 뺀 R²:   {without_newspaper.rsquared:.6f}",
            "df:  {with_newspaper.df_resid:.0f} -> {without_newspaper.df_resid:.0f}  ({100 / with_newspaper.df_resid:+.3f}%)": "자유도: {with_newspaper.df_resid:.0f} -> {without_newspaper.df_resid:.0f}  ({100 / with_newspaper.df_resid:+.3f}%)",
            "Adjusted R² of a model with an intercept and k predictors, fitted to n rows.": "절편과 설명변수 k개를 n개 행에 적합한 모형의 수정 결정계수.",
            "The share of the response's variance that the model removes, 1 - s²/s_y².": "반응변수의 분산 중 모형이 없애는 비율, 1 - s²/s_y².",
            "The observed values, as a numpy array.": "관측값을 담은 numpy 배열.",
            "yours": "직접 구한 값",
            "s²: {without_newspaper.mse_resid:.4f} with an intercept, {no_intercept.mse_resid:.4f} without": "s²: 절편이 있으면 {without_newspaper.mse_resid:.4f}, 없으면 {no_intercept.mse_resid:.4f}",
            "change on refitting": "다시 적합해 구한 변화량",
            "change from t alone": "t만으로 구한 변화량",
            "with Newspaper": "Newspaper 포함",
            "without Newspaper": "Newspaper 제외",
            "5% t test": "5% t 검정",
            "Adjusted R²": "수정 결정계수",
            "Adjusted R² with no noise": "잡음이 없을 때의 수정 결정계수",
            "Columns of noise added to TV and Radio": "TV와 Radio에 추가한 잡음 열의 수",
            "Score on the fitted rows": "적합에 쓴 행에서의 값",
            "R² rewards noise": "R²은 잡음만 넣어도 오릅니다",
            "All the trials at once: a new column's t follows from its correlation with the residuals,": "모든 실험을 한꺼번에 계산합니다. 새 열에서 절편, TV, Radio로 설명되는",
            "once the part of it that the intercept, TV and Radio explain has been taken out.": "부분을 빼고 나면, 그 열의 t는 잔차와의 상관계수로 정해집니다.",
            "The same draws in every version of NumPy.": "NumPy 버전이 달라도 같은 난수가 나옵니다.",
            "{label} keeps {np.mean(np.abs(noise_t) > cutoff):.1%}": "{label}: {np.mean(np.abs(noise_t) > cutoff):.1%}를 남김",
            "|t| of a column of noise": "잡음 열의 |t|",
            "Trials": "실험 횟수",
            "A criterion keeps whatever lies right of its line": "각 기준은 자기 선의 오른쪽에 있는 열을 남깁니다",
            "95% interval for Newspaper: {lower:.4f} to {upper:.4f}": "Newspaper의 95% 신뢰구간: {lower:.4f} ~ {upper:.4f}",
        }
    },
)

# %% [markdown]
# A company advertises on TV, on the radio and in newspapers, and predicts each market's sales from the three budgets.
# An analyst wants to drop Newspaper from the model. A colleague objects: "But then $R^2$ goes down."
# The colleague is right about that, and would be just as right if Newspaper were a column of random numbers.
# So how should we decide?
#
# <!-- for:lesson -->
# By the end of this lesson you can
#
# - compute adjusted $R^2$ in two ways, and say when the two agree;
# - tell from one $t$ statistic whether dropping a predictor will raise it;
# - compute AIC and BIC, and compare how much evidence each criterion asks of a predictor.
# <!-- end -->
#
# ## What $R^2$ cannot tell you
# Take $n$ rows and a least-squares model with an intercept and $k$ predictors (**$k$ never counts the intercept**).
# With observed values $y_i$, their mean $\bar y$ and fitted values $\hat y_i$, the residual and total sums of squares give $R^2$:
#
# $$\text{RSS} = \sum_i (y_i - \hat y_i)^2$$
#
# $$\text{TSS} = \sum_i (y_i - \bar y)^2$$
#
# $$R^2 = 1 - \frac{\text{RSS}}{\text{TSS}}$$
#
# A model with one more predictor can always copy the smaller model by giving the newcomer a coefficient of zero.
# On the same rows, then, adding a predictor never raises RSS and never lowers $R^2$. We need a measure that charges for each coefficient.
#
# Each row of the data is a market. Budgets are in thousands of dollars and Sales in thousands of units.
# **Every model here is fitted to the first 140 rows**, `markets`.
# <!-- ko -->
# 어느 회사가 TV, 라디오, 신문에 광고를 내고, 세 가지 광고비로 시장별 판매량을 예측합니다.
# 한 분석가가 모형에서 Newspaper를 빼자고 하자 동료가 "그러면 $R^2$이 떨어집니다"라며 반대합니다.
# 맞는 말이지만, Newspaper가 난수로 채운 열이었더라도 똑같이 맞았을 말입니다.
# 그렇다면 무엇을 보고 결정해야 할까요?
#
# <!-- for:lesson -->
# 이 실습을 마치면 다음을 할 수 있습니다.
#
# - 수정 결정계수를 두 가지 방법으로 계산하고, 두 값이 언제 일치하는지 설명합니다.
# - $t$ 통계량 하나만 보고, 그 변수를 빼면 수정 결정계수가 오를지 판단합니다.
# - AIC와 BIC를 계산하고, 기준마다 설명변수에 얼마나 강한 증거를 요구하는지 비교합니다.
# <!-- end -->
#
# ## 결정계수로는 알 수 없는 것
# 절편과 설명변수 $k$개로 이루어진 모형을 $n$개 행에 최소제곱법으로 적합한다고 합시다(**절편은 $k$에 포함하지 않습니다**).
# 관측값을 $y_i$, 그 평균을 $\bar y$, 적합값을 $\hat y_i$라 하면 잔차제곱합, 총제곱합, 결정계수는 다음과 같습니다.
#
# $$\text{RSS} = \sum_i (y_i - \hat y_i)^2$$
#
# $$\text{TSS} = \sum_i (y_i - \bar y)^2$$
#
# $$R^2 = 1 - \frac{\text{RSS}}{\text{TSS}}$$
#
# 설명변수가 하나 더 있는 모형은 새 변수의 계수를 0으로 두기만 하면 작은 모형을 그대로 재현할 수 있습니다.
# 따라서 같은 행에 적합하는 한, 변수를 추가해서 RSS가 커지거나 $R^2$이 작아지는 일은 없습니다. 계수 하나하나에 비용을 매기는 지표가 필요한 이유입니다.
#
# 데이터의 한 행은 시장 하나입니다. 광고비의 단위는 천 달러, Sales의 단위는 천 개입니다.
# **여기서 모든 모형은 처음 140개 행**(`markets`)에 적합합니다.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

markets = pd.read_csv("Advertising.csv", index_col=0).iloc[:140]
with_newspaper = smf.ols("Sales ~ TV + Radio + Newspaper", markets).fit()
without_newspaper = smf.ols("Sales ~ TV + Radio", markets).fit()

print(f"R² with Newspaper:    {with_newspaper.rsquared:.6f}")
print(f"R² without Newspaper: {without_newspaper.rsquared:.6f}")

# %% [markdown] tags=["question"]
# ### How much noise does each model leave?
# Estimating $k$ slopes and an intercept leaves $n - k - 1$ **residual degrees of freedom**. The usual estimate of the error variance divides RSS by them:
#
# $$s^2 = \frac{\text{RSS}}{n - k - 1}.$$
#
# Dropping a predictor adds one to the bottom of this fraction, and almost always enlarges the top too, so $s^2$ can move either way.
#
# - Set `error_variances` to a Series of the two models' $s^2$, labelled `"with"` and `"without"` (Newspaper).
# - Set `rss_growth_percent` to the percentage by which RSS grows when Newspaper is dropped, relative to the RSS of `with_newspaper`. A rise from 200 to 203 would be 1.5.
# <!-- ko -->
# ### 두 모형에 남는 잡음은 얼마나 될까요?
# 기울기 $k$개와 절편을 추정하고 나면 **잔차 자유도**는 $n - k - 1$이 됩니다. 오차분산은 보통 RSS를 이 자유도로 나누어 추정합니다.
#
# $$s^2 = \frac{\text{RSS}}{n - k - 1}.$$
#
# 설명변수를 하나 빼면 분모가 1만큼 커지고 분자도 거의 언제나 커지므로 $s^2$은 커질 수도, 작아질 수도 있습니다.
#
# - 두 모형의 $s^2$을 Series로 만들어 `error_variances`에 저장하세요. 레이블은 `"with"`(Newspaper 포함), `"without"`(제외)입니다.
# - Newspaper를 뺄 때 RSS가 `with_newspaper`의 RSS에 비해 몇 퍼센트 늘어나는지 `rss_growth_percent`에 저장하세요. 200에서 203이 되었다면 1.5입니다.

# %%
# BEGIN SOLUTION
both_rss = pd.Series({"with": with_newspaper.ssr, "without": without_newspaper.ssr})
predictor_counts = pd.Series({"with": 3, "without": 2})
# END SOLUTION
error_variances = both_rss / (len(markets) - predictor_counts - 1)  # SOLUTION
rss_growth_percent = 100 * (both_rss["without"] / both_rss["with"] - 1)  # SOLUTION

# %% tags=["checks"]
about(topics="error variance, degrees of freedom", minutes=7)
answer("error_variances", points=2)
answer("rss_growth_percent", points=1)
hint({"en": "In statsmodels the residual sum of squares is `ssr`; `ess` is the *explained* sum. Work out each model's own $k$.", "ko": "statsmodels에서 잔차제곱합은 `ssr`이고 `ess`는 회귀제곱합입니다. $k$는 모형마다 따로 세어야 합니다."})
step("both_rss", say={"en": "the residual sum of squares of each of the two models", "ko": "두 모형 각각의 잔차제곱합"})
step("error_variances", say={"en": "each model's RSS over its own residual degrees of freedom, which count its slopes and its intercept", "ko": "각 모형의 RSS를, 기울기와 절편을 모두 센 자신의 잔차 자유도로 나눈 값"})
step("rss_growth_percent", say={"en": "the growth of RSS itself when Newspaper is dropped, as a percentage of the RSS with Newspaper", "ko": "Newspaper를 뺄 때 RSS 자체의 증가량을 Newspaper가 있는 모형의 RSS에 대한 퍼센트로 나타낸 값"})
mistake("rss-over-n", replace="(len(markets) - predictor_counts - 1)", by="len(markets)", say={"en": "This divides RSS by the number of rows. How many degrees of freedom are left once the coefficients are estimated?", "ko": "RSS를 행의 수로 나눈 값입니다. 계수를 추정하고 나면 자유도가 몇 개 남을까요?"})
mistake("k-not-updated", replace='"without": 2', by='"without": 3', say={"en": "Both models were given the degrees of freedom of the larger one. What happens to k when Newspaper leaves?", "ko": "두 모형 모두 큰 모형의 자유도로 나누었습니다. Newspaper를 빼면 k는 어떻게 될까요?"})
conclusion("dropping Newspaper raises RSS but lowers s²", "rss_growth_percent > 0 and error_variances['without'] < error_variances['with']")

# %% tags=["explanation"]
print(f"RSS: {with_newspaper.ssr:.4f} -> {without_newspaper.ssr:.4f}  ({rss_growth_percent:+.3f}%)")
print(f"df:  {with_newspaper.df_resid:.0f} -> {without_newspaper.df_resid:.0f}  ({100 / with_newspaper.df_resid:+.3f}%)")
print(f"s²:  {with_newspaper.mse_resid:.6f} -> {without_newspaper.mse_resid:.6f}")

# %% [markdown] tags=["explanation"]
# RSS grows, but by a smaller *percentage* than the degrees of freedom do, so $s^2$ falls.
# Newspaper was removing less squared error than an average residual degree of freedom carries.
# <!-- ko -->
# RSS가 늘기는 하지만 그 *증가율*이 자유도의 증가율보다 낮아서 $s^2$은 작아집니다.
# Newspaper가 줄여 주던 제곱오차가 잔차 자유도 하나의 평균 몫에도 못 미쳤던 것입니다.

# %% [markdown] tags=["question"]
# ### Charge $R^2$ for its predictors
# **Adjusted $R^2$**, written $\bar R^2$, inflates the unexplained share $1 - R^2$ by a factor that grows with $k$:
#
# $$\bar R^2 = 1 - (1 - R^2)\,\frac{n - 1}{n - k - 1}.$$
#
# Complete `adjust(r2, n, k)` so that it returns $\bar R^2$. The next cell applies it to our two models, and to an imaginary
# study that reached only $R^2 = 0.2$ with 5 predictors and 20 rows, and stores the results in `adjusted_by_formula`.
# <!-- ko -->
# ### 결정계수에 설명변수의 비용 매기기
# **수정 결정계수** $\bar R^2$은 설명되지 않은 비율 $1 - R^2$에 $k$가 클수록 커지는 배수를 곱한 뒤, 이를 1에서 뺀 값입니다.
#
# $$\bar R^2 = 1 - (1 - R^2)\,\frac{n - 1}{n - k - 1}.$$
#
# $\bar R^2$을 반환하도록 `adjust(r2, n, k)`를 완성하세요. 그다음 셀은 이 함수를 주어진 두 모형과, 관측값 20개에 설명변수 5개를 쓰고도
# $R^2 = 0.2$에 그친 가상의 소규모 연구(`small study`)에 적용하여 결과를 `adjusted_by_formula`에 저장합니다.


# %%
def adjust(r2, n, k):
    """Adjusted R² of a model with an intercept and k predictors, fitted to n rows."""
    return 1 - (1 - r2) * (n - 1) / (n - k - 1)  # SOLUTION


# %%
adjusted_by_formula = pd.Series(
    {
        "with": adjust(with_newspaper.rsquared, 140, 3),
        "without": adjust(without_newspaper.rsquared, 140, 2),
        "small study": adjust(0.2, 20, 5),
    }
)
adjusted_by_formula

# %% tags=["checks"]
about(topics="adjusted R²", minutes=6)
answer("adjusted_by_formula", points=2)
hint({"en": "Use only the three arguments. As a test, a model with no predictors at all (`k = 0`) should get its `r2` back unchanged.", "ko": "세 인수만 사용하세요. 설명변수가 하나도 없으면(`k = 0`) `r2`가 그대로 반환되어야 합니다."})
step("1 - (1 - r2) * (n - 1) / (n - k - 1)", say={"en": "one minus the unexplained share, after that share is inflated by the ratio of total to residual degrees of freedom, from the three arguments alone", "ko": "세 인수만으로, 설명되지 않은 비율에 총 자유도와 잔차 자유도의 비를 곱한 뒤 1에서 뺀 값"})
mistake("free-intercept", replace="(n - k - 1)", by="(n - k)", say={"en": "This charges for the slopes only. Which other coefficient was estimated from the same rows?", "ko": "기울기의 자유도만 뺐습니다. 같은 데이터로 추정한 계수가 하나 더 있지 않나요?"})

# %% [markdown] tags=["explanation"]
# The ranking has turned round: $R^2$ prefers the model with Newspaper, $\bar R^2$ the one without.
# The small study shows that $\bar R^2$ can be negative, so it is not the square of anything.
# With normal errors, $k$ useless predictors reach $R^2 = k/(n-1)$ on average, and the formula maps exactly that value to zero. The study did worse than luck.
# <!-- ko -->
# 순위가 뒤집혔습니다. $R^2$은 Newspaper가 있는 모형을, $\bar R^2$은 없는 모형을 고릅니다.
# 가상의 연구에서 보듯이 $\bar R^2$은 음수가 될 수도 있으므로 어떤 값의 제곱이 아닙니다.
# 오차가 정규분포를 따르면 쓸모없는 설명변수 $k$개로도 평균적으로 $R^2 = k/(n-1)$을 얻는데, 이 값을 공식에 넣으면 정확히 0이 됩니다. 이 연구는 우연히 얻을 수준에도 못 미친 셈입니다.

# %% [markdown] tags=["question"]
# ### What does adjusted $R^2$ measure?
# Put $1 - R^2 = \text{RSS}/\text{TSS}$ into the formula for adjusted $R^2$, $\bar R^2 = 1 - (1 - R^2)\frac{n-1}{n-k-1}$, and each sum of squares meets its own degrees of freedom:
#
# $$\bar R^2 = 1 - \frac{\text{RSS}/(n-k-1)}{\text{TSS}/(n-1)} = 1 - \frac{s^2}{s_y^2}.$$
#
# Here $s_y^2$ is the sample variance of the response **about its mean**, with divisor $n - 1$. It is the same for every model,
# so the highest $\bar R^2$ belongs to the smallest $s^2$.
#
# Complete `variance_removed(result)`, which takes a fitted statsmodels result and returns $1 - s^2/s_y^2$.
# For $s^2$ use that model's own residual degrees of freedom: rows minus estimated coefficients. That is $n - k - 1$ with an intercept, and **$n - k$ without one**. The divisor of $s_y^2$ is always $n - 1$.
# The next cell also tries it on a model **without an intercept**, and prints what statsmodels reports beside your values. Do they always agree?
# <!-- ko -->
# ### 수정 결정계수는 무엇을 잴까요?
# 수정 결정계수의 공식 $\bar R^2 = 1 - (1 - R^2)\frac{n-1}{n-k-1}$에 $1 - R^2 = \text{RSS}/\text{TSS}$를 대입하면 두 제곱합이 각자의 자유도와 짝을 이룹니다.
#
# $$\bar R^2 = 1 - \frac{\text{RSS}/(n-k-1)}{\text{TSS}/(n-1)} = 1 - \frac{s^2}{s_y^2}.$$
#
# $s_y^2$은 반응변수의 표본분산으로, **평균으로부터의** 편차제곱합을 $n - 1$로 나눈 값입니다. 어느 모형에서나 같으므로
# $s^2$이 가장 작은 모형의 $\bar R^2$이 가장 큽니다.
#
# 적합된 statsmodels 결과를 받아 $1 - s^2/s_y^2$을 반환하는 `variance_removed(result)`를 완성하세요.
# $s^2$에는 그 모형의 잔차 자유도(행의 수에서 추정한 계수의 수를 뺀 값)를 씁니다. 절편이 있으면 $n - k - 1$이고 **절편이 없으면 $n - k$입니다.** $s_y^2$의 분모는 언제나 $n - 1$입니다.
# 그다음 셀은 **절편이 없는** 모형(`no intercept`)에도 이 함수를 적용하고, statsmodels가 보고하는 값을 나란히 출력합니다. 두 값은 언제나 같을까요?


# %%
def variance_removed(result):
    """The share of the response's variance that the model removes, 1 - s²/s_y²."""
    response = result.model.endog  # The observed values, as a numpy array.
    # BEGIN SOLUTION
    noise_variance = result.ssr / result.df_resid
    return 1 - noise_variance / np.var(response, ddof=1)
    # END SOLUTION


# %%
no_intercept = smf.ols("Sales ~ TV + Radio - 1", markets).fit()
three_fits = {"with": with_newspaper, "without": without_newspaper, "no intercept": no_intercept}
adjusted_by_variances = pd.Series({label: variance_removed(fitted) for label, fitted in three_fits.items()})
pd.DataFrame({"yours": adjusted_by_variances, "statsmodels": {label: fitted.rsquared_adj for label, fitted in three_fits.items()}})

# %% tags=["checks"]
about(topics="adjusted R² without an intercept", minutes=10)
answer("adjusted_by_variances", points=3)
hint({"en": "A result knows its residuals (`resid`) and their degrees of freedom (`df_resid`). Check which divisor your variance function uses: numpy and pandas differ.", "ko": "적합 결과에는 잔차(`resid`)와 잔차 자유도(`df_resid`)가 들어 있습니다. numpy와 pandas는 분산의 기본 분모가 다르니 확인하세요."})
step("noise_variance", say={"en": "s² for each model passed in: its RSS over its own residual degrees of freedom, also when it has no intercept", "ko": "인수로 받은 각 모형의 s², 곧 RSS를 자신의 잔차 자유도로 나눈 값(절편이 없는 모형 포함)"})
step("np.var(response, ddof=1)", say={"en": "the sample variance of the response about its mean, with divisor n − 1", "ko": "평균을 기준으로 하고 분모가 n − 1인 반응변수의 표본분산"})
step("1 - noise_variance / np.var(response, ddof=1)", say={"en": "one minus the ratio of s² to the response's variance", "ko": "1에서 반응변수의 분산에 대한 s²의 비를 뺀 값"})
mistake("reported-adjusted", replace="1 - noise_variance / np.var(response, ddof=1)", by="result.rsquared_adj", say={"en": "This is the adjusted R² that statsmodels reports (`mse_total` leads to it too). Without an intercept, it measures the response's spread about zero. About what does s_y² measure it?", "ko": "statsmodels가 보고하는 수정 결정계수입니다(`mse_total`을 써도 같은 값이 나옵니다). 절편이 없으면 이 값은 반응변수의 산포를 0을 기준으로 잽니다. s_y²의 기준은 무엇인가요?"})
mistake("variance-over-n", replace="ddof=1", by="ddof=0", say={"en": "The response's variance was divided by n, which is numpy's default. What is the divisor of s_y²?", "ko": "반응변수의 분산을 numpy 기본값대로 n으로 나누었습니다. s_y²의 분모는 무엇인가요?"})
mistake("intercept-always-counted", replace="result.df_resid", by="(result.nobs - result.df_model - 1)", say={"en": "This takes a degree of freedom for the intercept in every model. How many coefficients does the model without an intercept estimate?", "ko": "모든 모형에서 절편의 자유도를 하나 뺐습니다. 절편이 없는 모형이 추정하는 계수는 몇 개인가요?"})
conclusion("without an intercept the fit is worse but is reported as better", "no_intercept.mse_resid > without_newspaper.mse_resid and no_intercept.rsquared_adj > without_newspaper.rsquared_adj")

# %% tags=["explanation"]
print(f"s_y² = {markets['Sales'].var():.6f}")
print(f"s²: {without_newspaper.mse_resid:.4f} with an intercept, {no_intercept.mse_resid:.4f} without")

# %% [markdown] tags=["explanation"]
# With an intercept, your values and statsmodels agree. Without one, statsmodels changes the baseline from "always predict the mean"
# to "always predict zero", which is far easier to beat. That model has the largest $s^2$ of the three and yet the largest reported $\bar R^2$.
# Your function keeps one baseline, so its values can be compared.
# <!-- ko -->
# 절편이 있으면 직접 구한 값과 statsmodels의 값이 같습니다. 절편이 없으면 statsmodels는 비교 기준을 "항상 평균으로 예측하기"에서
# 훨씬 이기기 쉬운 "항상 0으로 예측하기"로 바꿉니다. 그래서 이 모형은 셋 중 $s^2$이 가장 큰데도 보고되는 $\bar R^2$은 가장 높습니다.
# 직접 만든 함수는 기준을 바꾸지 않으므로 값을 서로 비교할 수 있습니다.

# %% [markdown] tags=["question"]
# ### Would other units change the verdict?
# Suppose that Sales were recorded in single units, so that every value is 1,000 times as large. You refit both models.
# What does dropping Newspaper do now?
# <!-- ko -->
# ### 단위를 바꾸면 결론도 바뀔까요?
# Sales를 낱개 단위로 기록하여 모든 값이 1,000배가 되었다고 합시다. 두 모형을 다시 적합합니다.
# 이제 Newspaper를 빼면 어떻게 될까요?

# %%
units_verdict = "c"  # SOLUTION

# %% tags=["checks"]
about(topics="units and adjusted R²", minutes=3, needs=["adjusted_by_variances"])
choice(
    "units_verdict",
    points=1,
    a=option({"en": "Adjusted R² falls, as RSS now grows by more than the degrees of freedom do.", "ko": "RSS의 증가량이 자유도의 증가량보다 커지므로 수정 결정계수가 내려갑니다."}, why={"en": "A sum of squares has units and a count has none, so their increases cannot be compared directly. A ratio responds to percentage changes.", "ko": "제곱합에는 단위가 있고 자유도에는 없으므로 두 증가량을 직접 비교할 수 없습니다. 분수가 커질지 작아질지는 분자와 분모의 증가율이 결정합니다."}),
    b=option({"en": "Adjusted R² rises by more than before, as s² now falls by more too.", "ko": "s²이 더 줄어들므로 수정 결정계수가 전보다 더 많이 오릅니다."}, why={"en": "s² does fall by more in the new units, but it is divided by the variance of Sales, which is in those units too.", "ko": "새 단위에서 s²의 감소량이 커지는 것은 맞지만, s²을 나누는 Sales의 분산도 같은 단위로 바뀝니다."}),
    c=option({"en": "Adjusted R² rises by as much as before, as the change of units cancels.", "ko": "단위의 변화가 상쇄되므로 수정 결정계수가 전과 같은 폭으로 오릅니다."}, why={"en": "RSS and TSS are both multiplied by a million, so every ratio of them, and every percentage change, stays the same.", "ko": "RSS와 TSS가 모두 백만 배가 되므로 둘의 비도, 증가율도 그대로입니다."}),
    d=option({"en": "Adjusted R² falls, as Newspaper's coefficient is now too large to ignore.", "ko": "Newspaper의 계수가 무시 못 할 만큼 커져 수정 결정계수가 내려갑니다."}, why={"en": "The size of a coefficient depends on units and says nothing by itself. Its standard error grows by the same factor.", "ko": "계수의 크기는 단위에 따라 달라지므로 그 자체로는 근거가 되지 못합니다. 표준오차도 같은 배수로 커집니다."}),
)
hint({"en": "By what factor is each residual multiplied? Follow that factor through RSS, TSS and the formula.", "ko": "잔차는 몇 배가 될까요? 그 배수가 RSS, TSS, 공식에서 어떻게 되는지 따라가 보세요."})

# %% [markdown] tags=["explanation"]
# Both variances are multiplied by a million, and the factor cancels in $s^2/s_y^2$.
# What counts is whether RSS grows by a smaller *fraction* than the degrees of freedom, and fractions have no units.
# <!-- ko -->
# 두 분산이 모두 백만 배가 되고, 이 배수는 $s^2/s_y^2$에서 약분됩니다.
# 중요한 것은 RSS의 *증가율*이 자유도의 증가율보다 낮은지이며, 증가율에는 단위가 없습니다.

# %% [markdown] tags=["question"]
# ### Can one $t$ statistic predict the verdict?
# Let $t$ be a predictor's $t$ statistic (its coefficient over its standard error) in the larger model, and $d$ that model's residual degrees of freedom.
# Dropping that one predictor and refitting changes RSS by a known factor:
#
# $$\text{RSS}_\text{smaller} = \text{RSS}_\text{larger}\left(1 + \frac{t^2}{d}\right).$$
#
# Meanwhile the degrees of freedom are multiplied by $1 + 1/d$. Compare the two factors:
# **dropping a predictor raises adjusted $R^2$, or $\bar R^2$, exactly when $\lvert t \rvert < 1$.** Put this rule to the test.
# Make two Series, each labelled `"TV"`, `"Radio"`, `"Newspaper"`:
#
# - `absolute_t`: each predictor's $\lvert t \rvert$ in `with_newspaper`;
# - `adjusted_after_dropping`: $\bar R^2$ of the model that leaves out that predictor and keeps **the other two** and the intercept.
# <!-- ko -->
# ### $t$ 통계량 하나로 결론을 미리 알 수 있을까요?
# 큰 모형에서 어떤 설명변수의 $t$ 통계량(계수를 표준오차로 나눈 값)을 $t$, 그 모형의 잔차 자유도를 $d$라 합시다.
# 이 변수 하나만 빼고 다시 적합하면 RSS는 다음과 같이 바뀝니다.
#
# $$\text{RSS}_\text{작은 모형} = \text{RSS}_\text{큰 모형}\left(1 + \frac{t^2}{d}\right).$$
#
# 한편 자유도는 $1 + 1/d$배가 됩니다. 두 배수를 비교하면
# **변수를 빼서 수정 결정계수 $\bar R^2$이 오를 필요충분조건은 $\lvert t \rvert < 1$입니다.** 이 규칙을 직접 확인해 봅시다.
# 레이블이 `"TV"`, `"Radio"`, `"Newspaper"`인 Series 두 개를 만드세요.
#
# - `absolute_t`: `with_newspaper`에서 각 설명변수의 $\lvert t \rvert$
# - `adjusted_after_dropping`: 해당 변수만 빼고 **나머지 두 변수**와 절편으로 적합한 모형의 $\bar R^2$

# %%
# BEGIN SOLUTION
media = ["TV", "Radio", "Newspaper"]
refits = {}
for dropped in media:
    kept = [medium for medium in media if medium != dropped]
    refits[dropped] = smf.ols("Sales ~ " + " + ".join(kept), markets).fit()
# END SOLUTION
absolute_t = with_newspaper.tvalues[media].abs()  # SOLUTION
adjusted_after_dropping = pd.Series({medium: refits[medium].rsquared_adj for medium in media})  # SOLUTION

# %% tags=["checks"]
about(topics="the t = 1 rule", minutes=10)
answer("absolute_t", points=1)
answer("adjusted_after_dropping", points=2)
hint({"en": "`tvalues` includes the intercept, which you do not want. Then fit three models of two predictors each, and label each by the one that is missing.", "ko": "`tvalues`에는 절편도 들어 있으니 제외하세요. 그런 다음 설명변수가 두 개인 모형 세 개를 적합하고, 빠진 변수의 이름을 레이블로 붙이세요."})
step("absolute_t", say={"en": "the size of each medium's t statistic in the one model that has all three", "ko": "세 매체를 모두 넣은 한 모형에서 각 매체의 t 통계량의 절댓값"})
step('smf.ols("Sales ~ " + " + ".join(kept), markets).fit()', say={"en": "three models fitted anew, each without one medium and with the other two and the intercept", "ko": "매체를 하나씩 빼고 나머지 둘과 절편으로 새로 적합한 세 모형"})
step("adjusted_after_dropping", say={"en": "each refitted model's adjusted R², labelled by the medium that it leaves out", "ko": "뺀 매체의 이름을 레이블로 붙인, 다시 적합한 각 모형의 수정 결정계수"})
mistake("signed-t", replace=".abs()", by="", say={"en": "One of these t statistics still has its sign. Does the rule depend on the direction of a slope?", "ko": "t 통계량에 부호가 남아 있습니다. 이 규칙이 기울기의 방향에 따라 달라지나요?"})
mistake("kept-not-dropped", replace="medium != dropped", by="medium == dropped", say={"en": "Each of these models has the named predictor alone. Which predictors should remain when that one is dropped?", "ko": "레이블의 변수 하나만 넣은 모형의 값입니다. 그 변수를 빼면 어떤 변수들이 남아야 할까요?"})
mistake("unadjusted", replace=".rsquared_adj", by=".rsquared", say={"en": "These are plain R² values, as `rsquared` and scikit-learn's `score` give. Could one of them ever rise when a predictor is dropped?", "ko": "`rsquared`나 scikit-learn의 `score`가 주는 보통의 결정계수입니다. 이 값이 변수를 뺐을 때 오를 수 있을까요?"})
conclusion("only Newspaper has |t| < 1, and TV has the largest", "absolute_t['TV'] > absolute_t['Radio'] > 5 and absolute_t['Newspaper'] < 1")

# %% tags=["explanation"]
pd.DataFrame(
    {
        "|t|": absolute_t,
        "change on refitting": adjusted_after_dropping - with_newspaper.rsquared_adj,
        "change from t alone": (1 - with_newspaper.rsquared_adj) * (1 - absolute_t**2) / (with_newspaper.df_resid + 1),
    }
)

# %% [markdown] tags=["explanation"]
# The rule is right all three times: only dropping Newspaper raises $\bar R^2$. The same algebra gives the size of the change,
# $(1 - \bar R^2)(1 - t^2)/(d + 1)$ with the larger model's $\bar R^2$, as the last column confirms. TV is missed most because its $t$ *in this model* is the largest;
# a predictor's simple correlation with Sales does not decide that. The rule covers one predictor at a time: after a drop, the other $t$ statistics change.
# <!-- ko -->
# 세 번 모두 규칙대로입니다. Newspaper를 뺄 때만 $\bar R^2$이 오릅니다. 같은 식을 정리하면 변화량은 큰 모형의 $\bar R^2$을 써서 $(1 - \bar R^2)(1 - t^2)/(d + 1)$로 나타낼 수 있으며,
# 마지막 열이 이를 확인해 줍니다. TV를 뺄 때 손실이 가장 큰 것은 *이 모형 안에서* TV의 $t$가 가장 크기 때문이며,
# Sales와의 단순 상관계수로 정해지는 일이 아닙니다. 변수 하나를 빼면 나머지 변수의 $t$도 달라지므로 이 규칙은 한 번에 하나씩만 적용합니다.

# %% [markdown] tags=["question"]
# ### What do AIC and BIC say?
# The Akaike and Bayesian information criteria add a price per coefficient to a measure of misfit. **Lower is better.**
# With normal errors, the misfit is $-2\ln L$, where $L$ is the maximized likelihood:
#
# $$-2\ln L = n\left[\ln\frac{2\pi\,\text{RSS}}{n} + 1\right]$$
#
# $$\text{AIC} = -2\ln L + 2p$$
#
# $$\text{BIC} = -2\ln L + p\ln n$$
#
# We follow statsmodels: $\ln$ is the natural logarithm, and $p = k + 1$ counts the coefficients, intercept included, but not the error variance.
# Use these formulas to make two Series, each labelled `"AIC"`, `"BIC"`:
#
# - `criteria_with_newspaper`: the two criteria of `with_newspaper`;
# - `criteria_savings`: each criterion **with** Newspaper **minus** the same criterion **without** it.
# <!-- ko -->
# ### AIC와 BIC는 어느 쪽을 고를까요?
# 아카이케 정보기준(AIC)과 베이즈 정보기준(BIC)은 적합이 나쁜 정도에 계수 하나당 벌점을 더한 값으로, **작을수록 좋습니다.**
# 오차가 정규분포를 따를 때 가능도의 최댓값을 $L$이라 하면, 적합이 나쁜 정도는 $-2\ln L$로 잽니다.
#
# $$-2\ln L = n\left[\ln\frac{2\pi\,\text{RSS}}{n} + 1\right]$$
#
# $$\text{AIC} = -2\ln L + 2p$$
#
# $$\text{BIC} = -2\ln L + p\ln n$$
#
# statsmodels의 관례를 따릅니다. $\ln$은 자연로그이고, $p = k + 1$은 절편을 포함한 계수의 수이며 오차분산은 세지 않습니다.
# 이 공식으로 레이블이 `"AIC"`, `"BIC"`인 Series 두 개를 만드세요.
#
# - `criteria_with_newspaper`: `with_newspaper`의 두 정보기준
# - `criteria_savings`: Newspaper가 **있는** 모형의 값에서 **없는** 모형의 값을 **뺀** 차이

# %%
# BEGIN SOLUTION
def information_criteria(result):
    rows, coefficients = result.nobs, len(result.params)
    misfit = rows * (np.log(2 * np.pi * result.ssr / rows) + 1)
    return misfit + coefficients * pd.Series({"AIC": 2, "BIC": np.log(rows)})


# END SOLUTION
criteria_with_newspaper = information_criteria(with_newspaper)  # SOLUTION
criteria_savings = criteria_with_newspaper - information_criteria(without_newspaper)  # SOLUTION

# %% tags=["checks"]
about(topics="AIC and BIC", minutes=10)
answer("criteria_with_newspaper", points=2)
answer("criteria_savings", points=1)
hint({"en": "One small function of a fitted model serves for both models. Compare what it gives with the attributes `aic` and `bic`.", "ko": "적합된 모형을 받는 작은 함수 하나를 만들면 두 모형에 모두 쓸 수 있습니다. 결과를 `aic`, `bic` 속성과 비교해 보세요."})
step("criteria_with_newspaper", say={"en": "AIC and BIC by the question's formulas: the whole misfit with its constants, plus a price for each of this model's coefficients, the intercept included", "ko": "문제의 공식대로 상수까지 포함한 −2 ln L에, 절편을 포함한 이 모형의 계수마다 벌점을 더한 AIC와 BIC"})
step("information_criteria(without_newspaper)", say={"en": "AIC and BIC of the model without Newspaper, from its own RSS and its own number of coefficients", "ko": "Newspaper가 없는 모형 자신의 RSS와 계수 개수로 구한 AIC와 BIC"})
step("criteria_savings", say={"en": "each criterion with Newspaper minus the same criterion without it", "ko": "Newspaper가 있을 때의 각 기준값에서 없을 때의 같은 기준값을 뺀 값"})
mistake("variance-counted", replace="len(result.params)", by="len(result.params) + 1", say={"en": "This counts one parameter more, as R does for the error variance. That is a valid convention, but what does p count here?", "ko": "R처럼 오차분산까지 모수로 하나 더 센 값입니다. 그것도 타당한 관례이지만, 여기서 p는 무엇의 개수인가요?"})
mistake("constant-left-out", replace="(np.log(2 * np.pi * result.ssr / rows) + 1)", by="np.log(result.ssr / rows)", say={"en": "This is the short form of the criteria, which ranks models the same way but omits a constant. Which parts of −2 ln L are missing?", "ko": "상수항을 생략한 간이 공식의 값입니다. 모형의 순위는 같지만 값은 다릅니다. −2 ln L에서 어느 부분이 빠졌나요?"})
mistake("savings-reversed", replace="criteria_with_newspaper - information_criteria(without_newspaper)", by="information_criteria(without_newspaper) - criteria_with_newspaper", say={"en": "The subtraction runs the other way. Which model's criterion comes first?", "ko": "뺄셈의 방향이 반대입니다. 어느 모형의 값에서 빼야 할까요?"})
conclusion("both criteria drop Newspaper, BIC more firmly", "criteria_savings['BIC'] > criteria_savings['AIC'] > 0")

# %% tags=["explanation"]
for label, fitted in [("with Newspaper", with_newspaper), ("without Newspaper", without_newspaper)]:
    print(f"{label:17} AIC {fitted.aic:.4f}   BIC {fitted.bic:.4f}")

# %% [markdown] tags=["explanation"]
# Both savings are positive, so both criteria drop Newspaper. They see the same small loss of fit, but BIC refunds $\ln n$ for the coefficient where AIC refunds 2.
# A single AIC means nothing, and programs differ in the constants that they include. Only differences count, between models of the same response on the same rows.
# <!-- ko -->
# 두 차이가 모두 양수이므로 두 기준 모두 Newspaper를 뺍니다. 적합이 조금 나빠지는 정도는 같지만, 계수 하나를 덜어 줄어드는 벌점이 AIC는 2, BIC는 $\ln n$입니다.
# AIC는 값 하나만으로는 의미가 없고 프로그램마다 포함하는 상수도 다릅니다. 같은 반응변수, 같은 행에 적합한 모형 사이의 차이만 의미가 있습니다.

# %% [markdown] tags=["question"]
# ### How high does each criterion set the bar?
# Adjusted $R^2$ keeps a predictor when $\lvert t \rvert > 1$. The other criteria have such a cut-off too.
# Dropping one predictor multiplies RSS by $1 + t^2/d$, where $t$ is its $t$ statistic in the larger model and $d$ that model's residual degrees of freedom. So it raises $-2\ln L$ by
#
# $$n \ln\left(1 + \frac{t^2}{d}\right).$$
#
# A criterion ties the two models when this equals its price for one coefficient. For AIC and for BIC, solve for that $\lvert t \rvert$ exactly, with the $n$ and $d$ of `with_newspaper`.
#
# Set `t_cutoffs` to a Series labelled `"AIC"`, `"BIC"`, `"t test"`. The last entry is the critical value of the **two-sided** 5% test, from the $t$ distribution with $d$ degrees of freedom.
# <!-- ko -->
# ### 기준마다 문턱은 얼마나 높을까요?
# 수정 결정계수는 $\lvert t \rvert > 1$인 변수를 남깁니다. 다른 기준에도 이런 경곗값이 있습니다.
# 큰 모형에서 어떤 설명변수의 $t$ 통계량을 $t$, 그 모형의 잔차 자유도를 $d$라 하면, 이 변수를 뺄 때 RSS는 $1 + t^2/d$배가 됩니다. 따라서 $-2\ln L$은 다음만큼 커집니다.
#
# $$n \ln\left(1 + \frac{t^2}{d}\right).$$
#
# 이 값이 계수 하나의 벌점과 같을 때 두 모형의 정보기준 값이 같아집니다. `with_newspaper`의 $n$과 $d$를 써서 AIC와 BIC 각각에 대해 그때의 $\lvert t \rvert$를 근사 없이 구하세요.
#
# 레이블이 `"AIC"`, `"BIC"`, `"t test"`($t$ 검정)인 Series를 `t_cutoffs`에 저장하세요. 마지막 값은 자유도가 $d$인 $t$ 분포에서 구한 유의수준 5% **양측** 검정의 임계값입니다.

# %%
# BEGIN SOLUTION
row_count, residual_df = with_newspaper.nobs, with_newspaper.df_resid
prices = pd.Series({"AIC": 2, "BIC": np.log(row_count)})
tying_t = np.sqrt(residual_df * (np.exp(prices / row_count) - 1))
# END SOLUTION
t_cutoffs = pd.Series({**tying_t, "t test": stats.t.ppf(0.975, residual_df)})  # SOLUTION

# %% tags=["checks"]
about(topics="cut-offs of the criteria", minutes=10, needs=["criteria_with_newspaper"])
answer("t_cutoffs", points=2, fixed=True)
hint({"en": "Divide by $n$, undo the logarithm with `np.exp`, and isolate $t$. `stats.t.ppf(q, df)` is the value with probability `q` to its left.", "ko": "양변을 $n$으로 나누고 `np.exp`로 로그를 없앤 뒤 $t$에 대해 정리하세요. `stats.t.ppf(q, df)`는 왼쪽 확률이 `q`인 값을 줍니다."})
step("tying_t", say={"en": "the exact size of t, with no large-sample approximation, at which the rise in misfit equals each criterion's price for one coefficient", "ko": "−2 ln L의 증가량이 각 기준의 계수 하나당 벌점과 같아지는 t의 크기(대표본 근사 없이 정확히 푼 값)"})
step("stats.t.ppf(0.975, residual_df)", say={"en": "the critical value of the two-sided 5% test, from the t distribution with the model's residual degrees of freedom", "ko": "모형의 잔차 자유도를 쓰는 t 분포에서 구한 5% 양측검정의 임계값"})
step("t_cutoffs", say={"en": "the three cut-offs, each under its own label", "ko": "각각의 레이블을 붙인 세 경곗값"})
mistake("one-sided", replace="0.975", by="0.95", say={"en": "The critical value puts the whole 5% in one tail. How much does each tail get in a two-sided test?", "ko": "5%를 모두 한쪽 꼬리에 둔 임계값입니다. 양측 검정에서는 한쪽 꼬리의 확률이 얼마일까요?"})

# %% tags=["explanation"]
t_cutoffs.sort_values()

# %% [markdown] tags=["explanation"]
# Adjusted $R^2$ is the most lenient, then AIC, the 5% test and, at this sample size, BIC.
# With more rows AIC's cut-off settles at $\sqrt 2$, while BIC's keeps growing like $\sqrt{\ln n}$.
# <!-- ko -->
# 수정 결정계수가 가장 너그럽고 그다음이 AIC, 5% 검정이며, 이 표본 크기에서는 BIC가 가장 엄격합니다.
# 표본이 커지면 AIC의 경곗값은 $\sqrt 2$로 수렴하지만 BIC의 경곗값은 $\sqrt{\ln n}$처럼 계속 커집니다.

# %% [markdown] tags=["for:noise_kept_share"]
# ## Predictors that are pure noise
# To see what the adjustment achieves, offer the TV and Radio model columns of random numbers, which know nothing about Sales.
# The figure adds them ten at a time. $R^2$ can only climb, and would reach 1 once there were as many coefficients as rows.
# Adjusted $R^2$ is not pushed upwards like that, but it does move by chance, in both directions. Change the seed to see other paths.
# <!-- ko -->
# ## 순수한 잡음을 설명변수로 넣으면
# 수정의 효과를 보기 위해, Sales와 아무 관계가 없는 난수 열을 TV와 Radio 모형에 넣어 봅시다.
# 그림은 난수 열을 열 개씩 추가한 결과입니다. $R^2$은 오르기만 하며, 계수의 수가 행의 수와 같아지면 1이 됩니다.
# 수정 결정계수는 그렇게 밀려 올라가지는 않지만 우연에 따라 오르기도 하고 내리기도 합니다. 시드를 바꾸어 다른 경로도 확인해 보세요.

# %% tags=["figure"]
junk = np.random.default_rng(25).normal(size=(140, 100))
junk_counts = range(0, 101, 10)
padded = [sm.OLS(markets["Sales"].to_numpy(), np.column_stack([without_newspaper.model.exog, junk[:, :count]])).fit() for count in junk_counts]

figure, axes = plt.subplots(figsize=(6.5, 3.6), layout="constrained")
axes.plot(junk_counts, [each.rsquared for each in padded], "o-", color="#D55E00", label="R²")
axes.plot(junk_counts, [each.rsquared_adj for each in padded], "s--", color="#0072B2", label="Adjusted R²")
axes.axhline(without_newspaper.rsquared_adj, color="grey", linewidth=1, label="Adjusted R² with no noise")
axes.set(xlabel="Columns of noise added to TV and Radio", ylabel="Score on the fitted rows", title="R² rewards noise")
axes.legend()
plt.show()

# %% [markdown] tags=["question"]
# ### How often is adjusted $R^2$ fooled?
# The next cell runs 2,000 separate trials. Each adds **one** fresh column of noise to `without_newspaper`, and `noise_t` records that column's $t$ statistic, with its sign.
#
# Without fitting anything, set `noise_kept_share` to the share of trials (between 0 and 1) in which adding the column raises adjusted $R^2$. Make a guess first.
# <!-- ko -->
# ### 수정 결정계수는 얼마나 자주 속을까요?
# 다음 셀은 2,000번의 모의실험을 합니다. 매번 새 잡음 열 **하나**를 `without_newspaper`에 추가하고, 그 열의 $t$ 통계량을 부호와 함께 `noise_t`에 기록합니다.
#
# 모형을 새로 적합하지 말고, 잡음 열을 추가했을 때 수정 결정계수가 오르는 실험의 비율(0과 1 사이)을 `noise_kept_share`에 저장하세요. 계산하기 전에 먼저 짐작해 보세요.

# %%
# All the trials at once: a new column's t follows from its correlation with the residuals,
# once the part of it that the intercept, TV and Radio explain has been taken out.
basis = np.linalg.qr(without_newspaper.model.exog)[0]
noise = np.random.RandomState(2000).normal(size=(140, 2000))  # The same draws in every version of NumPy.
noise -= basis @ (basis.T @ noise)
partial_r = without_newspaper.resid.to_numpy() @ noise / np.sqrt(without_newspaper.ssr * (noise**2).sum(axis=0))
noise_t = partial_r * np.sqrt(136 / (1 - partial_r**2))

# %%
noise_kept_share = np.mean(np.abs(noise_t) > 1)  # SOLUTION

# %% tags=["checks"]
about(topics="noise predictors", minutes=5, needs=["absolute_t"])
answer("noise_kept_share", points=2)
hint({"en": "Dropping a predictor raises adjusted $R^2$ when $\\lvert t \\rvert < 1$. Turn that into a rule for adding one. The mean of an array of truth values is the share that are true.", "ko": "$\\lvert t \\rvert < 1$인 변수를 빼면 수정 결정계수가 오릅니다. 이 규칙을 추가할 때의 규칙으로 바꾸어 보세요. 참과 거짓으로 된 배열의 평균은 참인 비율입니다."})
step("noise_kept_share", say={"en": "the share of all trials whose t statistic, of either sign, passes the cut-off of adjusted R², which is not that of a significance test", "ko": "전체 시행 중 t 통계량이 부호와 상관없이 수정 결정계수의 경곗값(유의성 검정의 임계값이 아님)을 넘는 비율"})
mistake("positive-t-only", replace="np.abs(noise_t)", by="noise_t", say={"en": "This counts only columns with a positive coefficient. Does the fall in RSS depend on the sign of t?", "ko": "계수가 양수인 열만 세었습니다. RSS가 줄어드는 양이 t의 부호에 따라 달라질까요?"})
conclusion("adjusted R² keeps about a third of useless predictors", "0.28 < noise_kept_share < 0.36")

# %% tags=["explanation"]
bars = pd.concat([pd.Series({"Adjusted R²": 1.0}), t_cutoffs.sort_values().rename({"t test": "5% t test"})])
_, trial_axes = plt.subplots(figsize=(6.5, 3.6), layout="constrained")
trial_axes.hist(np.abs(noise_t), bins=np.linspace(0, 4, 41), color="lightgrey")
for (label, cutoff), colour, style in zip(bars.items(), ["#0072B2", "#D55E00", "#009E73", "black"], ["-", "--", "-.", ":"], strict=True):
    trial_axes.axvline(cutoff, color=colour, linestyle=style, label=f"{label} keeps {np.mean(np.abs(noise_t) > cutoff):.1%}")
trial_axes.set(xlabel="|t| of a column of noise", ylabel="Trials", title="A criterion keeps whatever lies right of its line")
trial_axes.legend()
plt.show()

# %% [markdown] tags=["explanation"]
# About one useless column in three raises adjusted $R^2$. The adjustment cancels the gain that noise brings *on average*; it is not a test.
# Try enough candidates and keep those that raise it, and you will collect noise. A higher bar lets less noise through, but also loses more of the weak, real predictors.
# <!-- ko -->
# 쓸모없는 열 세 개 중 하나꼴로 수정 결정계수가 오릅니다. 수정은 잡음이 *평균적으로* 가져오는 이득을 상쇄할 뿐, 검정이 아닙니다.
# 후보를 많이 시도하면서 수정 결정계수를 올리는 변수를 모두 남기면 잡음이 쌓입니다. 문턱을 높이면 잡음은 덜 들어오지만 효과가 약한 진짜 변수도 더 많이 놓칩니다.

# %% [markdown] tags=["question"]
# ### What have we learned about Newspaper?
# A report notes that adjusted $R^2$, AIC, BIC and the 5% test all give the same verdict on Newspaper. Which conclusion is justified?
# <!-- ko -->
# ### Newspaper에 대해 무엇을 알게 되었을까요?
# 어느 보고서에 수정 결정계수, AIC, BIC, 5% 검정이 Newspaper에 대해 모두 같은 판정을 내렸다고 적혀 있습니다. 타당한 결론은 무엇인가요?

# %%
agreement_reading = "a"  # SOLUTION

# %% tags=["checks"]
about(topics="reading model selection", minutes=3)
choice(
    "agreement_reading",
    points=1,
    a=option({"en": "Given TV and Radio, these rows show no detectable gain from Newspaper.", "ko": "TV와 Radio에 Newspaper를 더하는 이득은 확인되지 않습니다."}, why={"en": "All four compare the same t with a cut-off. It is small, so no contribution is detected, though a small one may exist.", "ko": "네 기준 모두 같은 t를 경곗값과 비교합니다. t가 작으므로 기여가 확인되지 않을 뿐, 작은 효과는 있을 수 있습니다."}),
    b=option({"en": "Four separate checks agree, which suggests firmer evidence than one test.", "ko": "별개의 네 기준이 일치하므로 검정 하나보다는 강한 증거로 볼 수 있습니다."}, why={"en": "They are not independent: each is a cut-off on the same statistic. Whatever fails the lowest bar must fail the other three.", "ko": "네 기준은 독립적이지 않습니다. 모두 같은 통계량의 경곗값이어서, 가장 낮은 문턱을 넘지 못하면 나머지도 넘지 못합니다."}),
    c=option({"en": "At least in this model, Newspaper's true coefficient is shown to be zero.", "ko": "적어도 이 모형에서는 Newspaper의 모회귀계수가 0임이 입증되었습니다."}, why={"en": "Failing to detect an effect does not show that it is zero. The confidence interval also holds small values of either sign.", "ko": "효과를 찾지 못했다고 해서 효과가 0임이 입증되지는 않습니다. 신뢰구간에는 작은 양수와 음수도 들어 있습니다."}),
    d=option({"en": "Newspaper seems uncorrelated with Sales here, so of no use alone either.", "ko": "Newspaper는 Sales와 상관이 없어 보이므로 단독으로도 쓸모없을 것입니다."}, why={"en": "Each criterion asked what Newspaper adds to the other predictors. A column can be correlated with Sales and still add nothing new.", "ko": "네 기준이 따진 것은 다른 설명변수에 Newspaper가 무엇을 더하는지입니다. Sales와 상관이 있어도 새로 더하는 정보는 없을 수 있습니다."}),
)
hint({"en": "Which two models did each criterion compare, and which number from the data decided the comparison?", "ko": "각 기준은 어느 두 모형을 비교했나요? 그 비교를 결정한 값은 데이터의 어떤 통계량이었나요?"})

# %% tags=["explanation"]
lower, upper = with_newspaper.conf_int().loc["Newspaper"]
print(f"95% interval for Newspaper: {lower:.4f} to {upper:.4f}")

# %% [markdown] tags=["explanation"]
# The four verdicts are one piece of evidence, read against four bars. The interval says more than any of them: it shows which effects are still compatible with the data.
# <!-- ko -->
# 네 가지 판정은 증거 하나를 네 개의 문턱에 대어 본 것입니다. 어느 판정보다도 신뢰구간이 더 많은 것을 알려 줍니다. 데이터와 양립하는 효과의 범위를 보여 주기 때문입니다.

# %% [markdown] tags=["question"]
# ### When the criteria disagree
# A colleague tries twelve new predictors, adding each on its own to the TV and Radio model on these 140 rows.
# The best has $t = 1.7$. The colleague writes: "It raises adjusted $R^2$, so its effect is real."
#
# Reply in four to six sentences. Say which of adjusted $R^2$, AIC, BIC and the 5% test would keep this predictor, what the rise in adjusted $R^2$ does and does not show,
# why the twelve tries matter, and what you would do next.
# <!-- ko -->
# ### 기준들이 엇갈릴 때
# 동료가 같은 140개 행에서 TV와 Radio 모형에 새 설명변수 열두 개를 하나씩 따로 넣어 보았습니다.
# 가장 좋은 변수는 $t = 1.7$이었고, 동료는 "수정 결정계수가 오르므로 이 변수의 효과는 진짜입니다"라고 썼습니다.
#
# 4~6문장으로 답하세요. 수정 결정계수, AIC, BIC, 5% 검정 중 어느 것이 이 변수를 남기는지, 수정 결정계수의 상승으로 알 수 있는 것과 없는 것은 무엇인지,
# 열두 번 시도했다는 사실이 왜 중요한지, 다음에 무엇을 하겠는지를 쓰세요.

# %% tags=["checks"]
about(topics="selection and multiple tries", minutes=11)
written(
    "borderline_reply",
    points=4,
    rubric={
        "en": "- 1: adjusted R² and AIC keep it; the 5% test and BIC do not\n- 1: the rise shows only that s² fell (absolute t above 1), which noise often achieves, so it is no proof of an effect\n- 1: the best of twelve tries is likely to look good by chance\n- 1: proposes a sound next step, such as a check on unused rows, new data, or cross-validation that repeats the search",
        "ko": "- 1점: 수정 결정계수와 AIC는 남기고, 5% 검정과 BIC는 뺀다고 판정\n- 1점: 상승은 s²이 줄었다는 것(t의 절댓값이 1 초과)만 뜻하며 잡음으로도 흔히 생기므로 효과의 증명이 아니라고 설명\n- 1점: 열두 개 중 최고는 우연만으로도 좋아 보이기 쉽다고 지적\n- 1점: 쓰지 않은 행이나 새 데이터로 확인, 탐색 과정을 포함한 교차검증 등 타당한 다음 단계를 제안",
    },
    model={
        "en": "A t of 1.7 clears the bars of adjusted R² and AIC, but not those of the 5% test or BIC. The rise tells us only that the estimated error variance fell, and pure noise manages that about one time in three. This predictor is also the best of twelve: among twelve unrelated columns of noise, the largest absolute t exceeds 1.7 more often than not. The effect may be real, but this is no evidence to rely on. I would fix the choice now, and see whether it improves predictions on markets that took no part in the search.",
        "ko": "t = 1.7은 수정 결정계수와 AIC의 문턱은 넘지만 5% 검정과 BIC의 문턱은 넘지 못합니다. 수정 결정계수가 올랐다는 것은 오차분산의 추정값이 줄었다는 뜻일 뿐이고, 순수한 잡음도 세 번에 한 번쯤은 그렇게 됩니다. 게다가 이 변수는 열두 개 중 최고인데, 서로 무관한 잡음 열 열두 개에서도 t의 절댓값의 최댓값이 1.7을 넘을 확률은 절반이 넘습니다. 효과가 실제로 있을 수도 있지만 이것만으로는 믿기 어렵습니다. 변수를 지금 확정한 뒤, 탐색에 쓰지 않은 시장에서도 예측이 좋아지는지 확인하겠습니다.",
    },
)
hint({"en": "Place 1.7 among your `t_cutoffs`. Then think of twelve columns of pure noise: what would the best of them look like?", "ko": "`t_cutoffs`의 경곗값들 사이에 1.7을 놓아 보세요. 그리고 순전한 잡음 열 열두 개 중 최고는 어느 정도일지 생각해 보세요."})

# %% [markdown]
# ## Recap
# - On the same rows, $R^2$ never falls when a predictor is added, so it cannot choose between a model and a larger one that contains it.
# - With an intercept, $\bar R^2 = 1 - s^2/s_y^2$. Without one, the reported value has another baseline and cannot be compared.
# - Dropping one predictor raises $\bar R^2$ exactly when its $\lvert t \rvert < 1$. That is a low bar, and noise often clears it.
# - AIC charges 2 for a coefficient and BIC charges $\ln n$. Lower is better, and only differences on the same rows count.
# <!-- ko -->
# ## 정리
# - 같은 행에서는 설명변수를 추가해도 $R^2$이 내려가지 않으므로, 어떤 모형과 그것을 포함하는 더 큰 모형 중 하나를 $R^2$으로 고를 수는 없습니다.
# - 절편이 있으면 $\bar R^2 = 1 - s^2/s_y^2$입니다. 절편이 없을 때 보고되는 값은 기준이 달라 비교할 수 없습니다.
# - 설명변수 하나를 빼서 $\bar R^2$이 오를 필요충분조건은 그 변수의 $\lvert t \rvert < 1$입니다. 잡음도 자주 넘는 낮은 문턱입니다.
# - 계수 하나의 벌점은 AIC가 2, BIC가 $\ln n$입니다. 작을수록 좋으며, 같은 행에서 구한 차이만 의미가 있습니다.
