# %% tags=["lesson"]
# %reload_ext autograder
lesson(
    title={"en": "What does centering change?", "ko": "중심화하면 무엇이 달라질까요?"},
    topics="centering, main effects as slopes, partial F for an interaction, condition number and VIF",
    data=["Advertising.csv"],
    languages=["en", "ko"],
    in_code={
        "ko": {
            "Condition number of the raw fit: {raw_fit.condition_number:.4g}": "원래 모형의 조건수: {raw_fit.condition_number:.4g}",
            "Radio's t in the additive fit: {additive_fit.tvalues['Radio']:.1f}": "가법 모형에서 Radio의 t: {additive_fit.tvalues['Radio']:.1f}",
            "raw coefficient": "원래 모형의 계수",
            "raw t": "원래 t",
            "raw b": "원래 b",
            "centered b": "중심화 b",
            "centered t": "중심화 t",
            "centered coefficient": "중심화 모형의 계수",
            "Mean of Sales: {markets['Sales'].mean():.6f}": "Sales의 평균: {markets['Sales'].mean():.6f}",
            "Mean Sales minus the intercept: {markets['Sales'].mean() - centered_intercepts['interaction']:.6f}": "Sales의 평균 − 절편: {markets['Sales'].mean() - centered_intercepts['interaction']:.6f}",
            "b₃ times the covariance:        {raw_fit.params['TV:Radio'] * shifted['TV:Radio'].mean():.6f}": "b₃ × 공분산: {raw_fit.params['TV:Radio'] * shifted['TV:Radio'].mean():.6f}",
            "raw fit": "원래 모형",
            "centered fit": "중심화 모형",
            "Same residuals:": "잔차가 같은가:",
            "95% interval": "95% 신뢰구간",
            "TV (thousand dollars)": "TV 광고비(천 달러)",
            "Radio slope (units sold per dollar)": "Radio의 기울기(1달러당 판매 개수)",
            "SE at mean TV: {radio_slope_errors['mean']:.6f} raw, {centered_fit.bse['Radio']:.6f} centered": "TV 평균에서의 표준오차: 원래 {radio_slope_errors['mean']:.6f}, 중심화 {centered_fit.bse['Radio']:.6f}",
            "The slope is multiplied by {centered_coefs['Radio'] / raw_fit.params['Radio']:.2f}.": "기울기는 {centered_coefs['Radio'] / raw_fit.params['Radio']:.2f}배가 됩니다.",
            "Its SE is divided by {radio_slope_errors['zero'] / radio_slope_errors['mean']:.2f}.": "표준오차는 {radio_slope_errors['zero'] / radio_slope_errors['mean']:.2f}분의 1이 됩니다.",
            "t = {raw_fit.tvalues['TV:Radio']:.1f}, or {robust_t:.1f} with HC3 errors": "t = {raw_fit.tvalues['TV:Radio']:.1f}, HC3 표준오차로는 {robust_t:.1f}",
            "condition number": "조건수",
            "VIF of the product": "곱 열의 VIF",
            "{name}: {version.condition_number:.4g} as reported, {equal_length:.2f} at equal lengths": "{name}: 보고된 값 {version.condition_number:.4g}, 열의 길이를 맞추면 {equal_length:.2f}",
        }
    },
)

# %% [markdown]
# An analyst adds an interaction to a model of sales. The fit improves, but Radio, until then a strong predictor, is suddenly only just significant, and statsmodels warns of a large condition number. A colleague subtracts the mean from each predictor and refits. Radio is highly significant again. **No data were added, so what has changed?**
#
# <!-- for:lesson -->
# By the end of this lesson you can
#
# - center the predictors of an interaction model, and work out the new coefficients without refitting;
# - say what centering changes and what it cannot;
# - test an interaction with a partial F statistic;
# - weigh a warning of collinearity with two measures.
# <!-- end -->
#
# ## The model
#
# Each row is a market. `TV` and `Radio` are advertising budgets in thousands of dollars, and `Sales` is in thousands of units. We use **only the first 140 of the 200 rows**, stored as `markets`. Predicted Sales is
#
# $$\hat y = b_0 + b_1\,\text{TV} + b_2\,\text{Radio} + b_3\,(\text{TV} \times \text{Radio})$$
#
# The product is the **interaction**, and $b_1$ and $b_2$ are called the **main effects**. We call this fit *raw*, as it uses the budgets as they come. The *additive* fit leaves out the product. In the table below, t is a coefficient divided by its standard error.
# <!-- ko -->
# 한 분석가가 판매량 모형에 상호작용 항을 추가했습니다. 적합도는 좋아졌는데, 강력한 설명변수였던 Radio가 갑자기 간신히 유의한 수준이 되고 statsmodels는 조건수가 크다고 경고합니다. 동료가 각 설명변수에서 평균을 빼고 다시 적합하자 Radio는 다시 매우 유의해졌습니다. **데이터는 그대로인데 무엇이 달라진 것일까요?**
#
# <!-- for:lesson -->
# 이 실습을 마치면 다음을 할 수 있습니다.
#
# - 상호작용 모형의 설명변수를 중심화하고, 새 회귀계수를 다시 적합하지 않고도 구합니다.
# - 중심화로 바뀌는 것과 바뀔 수 없는 것을 구별합니다.
# - 부분 F 통계량으로 상호작용을 검정합니다.
# - 다중공선성 경고를 두 가지 지표로 따져 봅니다.
# <!-- end -->
#
# ## 모형
#
# 한 행이 시장 하나입니다. `TV`와 `Radio`는 광고비(천 달러), `Sales`는 판매량(천 개)입니다. 200행 중 **처음 140행만** `markets`에 담아 사용합니다. 판매량의 예측값은 다음과 같습니다.
#
# $$\hat y = b_0 + b_1\,\text{TV} + b_2\,\text{Radio} + b_3\,(\text{TV} \times \text{Radio})$$
#
# 곱 항을 **상호작용**(교호작용), $b_1$과 $b_2$를 **주효과**라고 합니다. 광고비를 그대로 쓴 이 모형을 원래 모형(raw), 곱 항을 뺀 모형을 가법 모형(additive)이라고 부르겠습니다. 아래 표의 t는 회귀계수를 그 표준오차로 나눈 값입니다.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

ads = pd.read_csv("Advertising.csv", index_col=0)
markets = ads.iloc[:140].copy()

additive_fit = smf.ols("Sales ~ TV + Radio", markets).fit()
raw_fit = smf.ols("Sales ~ TV + Radio + TV:Radio", markets).fit()
print(f"Condition number of the raw fit: {raw_fit.condition_number:.4g}")
print(f"Radio's t in the additive fit: {additive_fit.tvalues['Radio']:.1f}")
pd.DataFrame({"raw coefficient": raw_fit.params, "raw t": raw_fit.tvalues})

# %% [markdown] tags=["question"]
# ### What does the centered fit look like?
# To **center** a predictor is to subtract its mean, so that zero stands for an average market.
#
# 1. Set `budget_means` to a Series of the means of `TV` and `Radio` in `markets`.
# 2. Center both budgets, **then** form their product, and regress Sales on these three columns and an intercept. Do not rescale anything, and leave Sales and the table `markets` as they are.
# 3. Set `centered_coefs` and `centered_t` to Series of the coefficients and their t statistics, labelled `Intercept`, `TV`, `Radio` and `TV:Radio`.
# <!-- ko -->
# ### 중심화하면 적합 결과가 어떻게 될까요?
# **중심화**란 설명변수에서 그 평균을 빼서 0이 평균적인 시장을 뜻하게 만드는 것입니다.
#
# 1. `markets`에서 구한 `TV`와 `Radio`의 평균을 Series로 `budget_means`에 저장하세요.
# 2. 두 광고비를 **먼저 중심화한 뒤** 곱하고, 이 세 열을 설명변수로 하여 절편이 있는 Sales의 회귀모형을 적합하세요. 척도는 바꾸지 않으며, Sales와 `markets` 표 자체도 그대로 둡니다.
# 3. 회귀계수와 t 통계량을 레이블이 `Intercept`, `TV`, `Radio`, `TV:Radio`인 Series로 만들어 각각 `centered_coefs`와 `centered_t`에 저장하세요.

# %%
budget_means = markets[["TV", "Radio"]].mean()  # SOLUTION
# BEGIN SOLUTION
shifted = markets[["TV", "Radio"]] - budget_means
shifted["TV:Radio"] = shifted["TV"] * shifted["Radio"]
centered_fit = sm.OLS(markets["Sales"], sm.add_constant(shifted).rename(columns={"const": "Intercept"})).fit()
# END SOLUTION
centered_coefs = centered_fit.params  # SOLUTION
centered_t = centered_fit.tvalues  # SOLUTION
centered_coefs, centered_t

# %% tags=["checks"]
about(topics="centering", minutes=11)
answer("budget_means", points=1)
answer("centered_coefs", points=2)
answer("centered_t", points=1)
hint({
    "en": "Make a copy of the table and center the two budgets in it. If they keep their column names, the formula of the raw fit works on the copy too.",
    "ko": "표의 복사본을 만들어 그 안의 두 광고비를 중심화하세요. 열 이름을 그대로 두면 원래 모형의 모형식을 복사본에도 쓸 수 있습니다.",
})
step("budget_means", say={"en": "the means of TV and of Radio over all of `markets`, before any centering", "ko": "중심화하기 전 `markets` 전체의 TV 평균과 Radio 평균"})
step("centered_fit", say={"en": "the fit of unchanged Sales on an intercept, the two centered and unscaled budgets, and the product formed after centering", "ko": "그대로 둔 Sales를 절편, 척도는 두고 중심화만 한 두 광고비, 중심화한 뒤에 만든 곱에 회귀한 모형"})
step("centered_coefs", say={"en": "the centered model's four coefficients, each under its own label", "ko": "각각의 레이블을 붙인 중심화 모형의 네 계수"})
step("centered_t", say={"en": "each coefficient of the centered model over its standard error in that model", "ko": "중심화 모형의 각 계수를 같은 모형의 표준오차로 나눈 값"})
mistake("means-of-all-rows", replace='markets[["TV", "Radio"]].mean()', by='ads[["TV", "Radio"]].mean()', say={
    "en": "These are the means of all 200 markets. Which rows is the model fitted to?",
    "ko": "200개 시장 전체의 평균입니다. 모형을 적합하는 데 쓰는 행은 어느 것인가요?",
})
mistake("product-first", replace='shifted["TV"] * shifted["Radio"]', by='markets["TV"] * markets["Radio"] - (markets["TV"] * markets["Radio"]).mean()', say={
    "en": "Your slopes are still the raw ones: it seems that you multiplied first and centered afterwards. Which two columns should go into the product?",
    "ko": "기울기가 원래 모형과 같습니다. 먼저 곱하고 나중에 중심화한 것 같습니다. 곱해야 하는 두 열은 무엇인가요?",
})
mistake("standardized", replace='markets[["TV", "Radio"]] - budget_means', by='(markets[["TV", "Radio"]] - budget_means) / markets[["TV", "Radio"]].std(ddof=0)', say={
    "en": "The budgets were also divided by their standard deviations, as `StandardScaler` does by default. Are your slopes still per thousand dollars?",
    "ko": "`StandardScaler`의 기본 동작처럼 광고비를 표준편차로 나누기까지 했습니다. 기울기가 여전히 천 달러당 변화량인가요?",
})
mistake("only-tv-centered", replace="- budget_means", by="- budget_means * [1, 0]", say={
    "en": "Your Radio coefficient has moved but your TV coefficient has not, as happens when only TV is centered. Do both of your budget columns average zero?",
    "ko": "Radio의 회귀계수만 바뀌고 TV의 회귀계수는 그대로입니다. TV만 중심화하면 이렇게 됩니다. 두 광고비 열의 평균이 모두 0인가요?",
})
mistake("sales-centered-too", replace='markets["Sales"]', by='markets["Sales"] - markets["Sales"].mean()', say={
    "en": "Only your intercept is off, by the mean of Sales. Did the response get centered along with the budgets?",
    "ko": "절편만 Sales의 평균만큼 어긋나 있습니다. 광고비와 함께 반응변수까지 중심화하지 않았나요?",
})
conclusion("Radio is only just significant in the raw fit", '0.005 < raw_fit.pvalues["Radio"] < 0.05')
conclusion("Radio is strong in the additive and centered fits", 'min(additive_fit.tvalues["Radio"], centered_t["Radio"]) > 10')
conclusion("statsmodels warns of the condition number", "raw_fit.condition_number > 1000")

# %% [markdown] tags=["explanation"]
# The intercept and both main effects have changed, and the main effects' t statistics have leapt. The interaction's row has not moved. A little algebra will explain every entry.
# <!-- ko -->
# 절편과 두 주효과가 달라졌고 주효과의 t 통계량은 크게 뛰었습니다. 반면 상호작용 항의 행은 그대로입니다. 간단한 식 정리로 이 모든 값을 설명할 수 있습니다.

# %% tags=["explanation"]
side_by_side = {"raw b": raw_fit.params, "centered b": centered_coefs, "raw t": raw_fit.tvalues, "centered t": centered_t}
pd.DataFrame(side_by_side).map("{:.6f}".format)

# %% [markdown] tags=["for:shifted_main_effects", "for:centered_intercepts"]
# ## Moving the origin
#
# Centering is one case of measuring the budgets from a new origin $(T_0, R_0)$. Put $u = \text{TV} - T_0$ and $v = \text{Radio} - R_0$. Substituting $\text{TV} = u + T_0$ and $\text{Radio} = v + R_0$ into the raw equation, and collecting terms, gives an equation of the same form:
#
# $$\hat y = c_0 + c_1\,u + c_2\,v + c_3\,uv$$
#
# Do that substitution on paper now, and find $c_1$, $c_2$ and $c_0$.
# <!-- ko -->
# ## 원점 옮기기
#
# 중심화는 광고비를 새 원점 $(T_0, R_0)$에서부터 재는 방법의 하나입니다. $u = \text{TV} - T_0$, $v = \text{Radio} - R_0$으로 놓습니다. 원래 식에 $\text{TV} = u + T_0$과 $\text{Radio} = v + R_0$을 대입하고 항을 정리하면 같은 형태의 식이 나옵니다.
#
# $$\hat y = c_0 + c_1\,u + c_2\,v + c_3\,uv$$
#
# 종이에 직접 대입하여 $c_1$, $c_2$, $c_0$을 구해 보세요.

# %% [markdown] tags=["question"]
# ### Can you predict the new main effects?
# Write `main_effects(b, tv_origin, radio_origin)`, without refitting. The argument `b` is a NumPy array $[b_0, b_1, b_2, b_3]$, and the other two are $T_0$ and $R_0$. Return the list $[c_1, c_2]$: TV first, then Radio.
#
# The cell after yours calls it at the mean budgets<!-- for:budget_means -->, where you can compare it with `centered_coefs`,<!-- end --> and at the upper quartiles.
# <!-- ko -->
# ### 새 주효과를 미리 계산할 수 있을까요?
# 모형을 다시 적합하지 않는 함수 `main_effects(b, tv_origin, radio_origin)`을 작성하세요. `b`는 NumPy 배열 $[b_0, b_1, b_2, b_3]$이고 나머지 두 인수는 $T_0$과 $R_0$입니다. TV, Radio 순서의 리스트 $[c_1, c_2]$를 반환합니다.
#
# 그다음 셀은 광고비의 평균(`means`)과 제3사분위수(`upper_quartiles`)에서 이 함수를 호출합니다.<!-- for:budget_means --> 평균에서의 결과는 `centered_coefs`와 비교해 볼 수 있습니다.<!-- end -->


# %%
def main_effects(b, tv_origin, radio_origin):
    # BEGIN SOLUTION
    return [b[1] + b[3] * radio_origin, b[2] + b[3] * tv_origin]
    # END SOLUTION


# %%
budget_table = markets[["TV", "Radio"]].to_numpy()
origins = {"means": np.average(budget_table, axis=0), "upper_quartiles": np.quantile(budget_table, 0.75, axis=0)}
effects_by_origin = {name: main_effects(np.array(raw_fit.params), *origin) for name, origin in origins.items()}
effect_columns = {name: np.resize(pair, 2) for name, pair in effects_by_origin.items()}
shifted_main_effects = pd.DataFrame(effect_columns, index=["TV", "Radio"])
shifted_main_effects

# %% tags=["checks"]
about(topics="main effects at a new origin", minutes=14)
answer("shifted_main_effects", points=3)
hint({
    "en": "Expand (u + T₀)(v + R₀) into four terms. Which of them contains u alone, and which v alone?",
    "ko": "(u + T₀)(v + R₀)을 네 항으로 전개하세요. u만 들어 있는 항과 v만 들어 있는 항은 각각 무엇인가요?",
})
step("b[1] + b[3] * radio_origin", say={"en": "c₁, the slope of TV when Radio is held at the origin passed in", "ko": "Radio를 인수로 받은 원점에 고정했을 때 TV의 기울기 c₁"})
step("b[2] + b[3] * tv_origin", say={"en": "c₂, the slope of Radio when TV is held at the origin passed in", "ko": "TV를 인수로 받은 원점에 고정했을 때 Radio의 기울기 c₂"})
step("[b[1] + b[3] * radio_origin, b[2] + b[3] * tv_origin]", say={"en": "the two main effects at the new origin, TV first", "ko": "새 원점에서의 두 주효과(TV가 먼저)"})
mistake("own-origin", replace="radio_origin, b[2] + b[3] * tv_origin", by="tv_origin, b[2] + b[3] * radio_origin", say={
    "en": "Each slope is evaluated at its own budget's origin. In the expanded product, which constant multiplies u?",
    "ko": "각 기울기에 자기 변수의 원점을 대입했습니다. 곱을 전개했을 때 u에 곱해지는 상수는 무엇인가요?",
})
mistake("always-centered", replace="[b[1] + b[3] * radio_origin, b[2] + b[3] * tv_origin]", by='[centered_coefs["TV"], centered_coefs["Radio"]]', say={
    "en": "Your function gives the centered fit's main effects at every origin. They are right at the means, but are the slopes the same in markets that spend more?",
    "ko": "어느 원점에서나 중심화 모형의 주효과를 반환합니다. 평균에서는 맞지만, 광고비를 더 많이 쓰는 시장에서도 기울기가 같을까요?",
})
conclusion("both slopes are steeper at the upper quartiles", 'shifted_main_effects["upper_quartiles"].gt(shifted_main_effects["means"]).all()')

# %% [markdown] tags=["explanation"]
# $$c_1 = b_1 + b_3 R_0, \qquad c_2 = b_2 + b_3 T_0, \qquad c_3 = b_3$$
#
# A main effect is the slope of one predictor where the *other* is at its origin. The raw fit reports the TV slope with no Radio, and the centered fit reports it at mean Radio. Move the origin to the upper quartiles, and both main effects grow again. None of these is more correct than the others: they answer different questions.
# <!-- ko -->
# $$c_1 = b_1 + b_3 R_0, \qquad c_2 = b_2 + b_3 T_0, \qquad c_3 = b_3$$
#
# 주효과는 다른 쪽 설명변수가 원점에 있을 때의 기울기입니다. 원래 모형은 Radio가 0일 때의 TV 기울기를, 중심화 모형은 Radio가 평균일 때의 TV 기울기를 보고합니다. 원점을 제3사분위수로 옮기면 두 주효과는 더 커집니다. 어느 것이 더 옳은 것이 아니라, 서로 다른 질문에 답하는 값입니다.

# %% [markdown] tags=["question"]
# ### Is the new intercept the mean of Sales?
# You may have learned that centering the predictors turns the intercept into the mean of the response. Write `shifted_intercept(b, tv_origin, radio_origin)` to return the number $c_0$. The argument `b` is a NumPy array $[b_0, b_1, b_2, b_3]$, and the other two are $T_0$ and $R_0$.
#
# The cell after yours calls it at the mean budgets, for the additive fit (where $b_3 = 0$) and for the interaction fit.
# <!-- ko -->
# ### 새 절편은 Sales의 평균일까요?
# 설명변수를 중심화하면 절편이 반응변수의 평균이 된다고 배웠을지도 모릅니다. 숫자 $c_0$을 반환하는 함수 `shifted_intercept(b, tv_origin, radio_origin)`을 작성하세요. 인수 `b`는 NumPy 배열 $[b_0, b_1, b_2, b_3]$이고, 나머지 둘은 $T_0$과 $R_0$입니다.
#
# 그다음 셀은 광고비의 평균을 원점으로 하여, 가법 모형(`additive`, $b_3 = 0$)과 상호작용 모형(`interaction`)에 대해 이 함수를 호출합니다.


# %%
def shifted_intercept(b, tv_origin, radio_origin):
    # BEGIN SOLUTION
    return b[0] + b[1] * tv_origin + b[2] * radio_origin + b[3] * tv_origin * radio_origin
    # END SOLUTION


# %%
coefs_by_model = {"additive": np.append(additive_fit.params, 0), "interaction": np.array(raw_fit.params)}
centered_intercepts = pd.Series({name: shifted_intercept(b, *origins["means"]) for name, b in coefs_by_model.items()})
print(f"Mean of Sales: {markets['Sales'].mean():.6f}")
centered_intercepts

# %% tags=["checks"]
about(topics="the centered intercept", minutes=9)
answer("centered_intercepts", points=2)
hint({
    "en": "An intercept is the prediction where u = v = 0. What are TV and Radio at that point?",
    "ko": "절편은 u = v = 0일 때의 예측값입니다. 그 지점에서 TV와 Radio는 얼마인가요?",
})
step("b[0] + b[1] * tv_origin + b[2] * radio_origin + b[3] * tv_origin * radio_origin", say={"en": "the prediction at the new origin, from every term of the model passed in", "ko": "인수로 받은 모형의 모든 항으로 구한, 새 원점에서의 예측값"})
mistake("mean-of-sales", replace="b[0] + b[1] * tv_origin + b[2] * radio_origin + b[3] * tv_origin * radio_origin", by='markets["Sales"].mean()', say={
    "en": "You return the mean of Sales, which is the intercept when every predictor column averages zero. Must the product of two centered columns average zero?",
    "ko": "Sales의 평균을 반환했습니다. 모든 설명변수 열의 평균이 0일 때는 그것이 절편입니다. 그런데 중심화한 두 열의 곱도 평균이 반드시 0일까요?",
})
conclusion("the additive intercept is the mean", 'np.isclose(centered_intercepts["additive"], markets["Sales"].mean(), rtol=1e-9)')
conclusion("the interaction's intercept is slightly below it", '0.01 < markets["Sales"].mean() - centered_intercepts["interaction"] < 0.5')

# %% [markdown] tags=["explanation"]
# The new intercept is the prediction at the new origin. It equals mean Sales in the additive fit, but falls slightly short in the interaction fit. Average the centered equation over the markets to see why: $u$ and $v$ average zero, but $uv$ averages to the covariance of the budgets (with divisor $n$). So $\bar y = c_0 + b_3\,\text{cov}(\text{TV}, \text{Radio})$.
# <!-- ko -->
# 새 절편은 새 원점에서의 예측값입니다. 가법 모형에서는 Sales의 평균과 같지만 상호작용 모형에서는 조금 작습니다. 중심화한 식을 모든 시장에 대해 평균해 보면 이유를 알 수 있습니다. $u$와 $v$의 평균은 0이지만 $uv$의 평균은 두 광고비의 공분산(분모는 $n$)입니다. 따라서 $\bar y = c_0 + b_3\,\text{cov}(\text{TV}, \text{Radio})$입니다.

# %% tags=["explanation"]
print(f"Mean Sales minus the intercept: {markets['Sales'].mean() - centered_intercepts['interaction']:.6f}")
print(f"b₃ times the covariance:        {raw_fit.params['TV:Radio'] * shifted['TV:Radio'].mean():.6f}")

# %% [markdown] tags=["question"]
# ### What can centering not change?
# Which of these is certain to be the same for the raw and the centered interaction model, on any data?
# <!-- ko -->
# ### 중심화로 바뀔 수 없는 것은 무엇일까요?
# 어떤 데이터에서든 원래의 상호작용 모형과 중심화한 상호작용 모형에서 반드시 같은 것은 무엇일까요?

# %%
unchanged_by_centering = "b"  # SOLUTION

# %% tags=["checks"]
about(topics="what centering keeps", minutes=4)
choice(
    "unchanged_by_centering",
    points=1,
    a=option(
        {"en": "The sign, plus or minus, of each main effect.", "ko": "각 주효과가 양수인지 음수인지"},
        why={"en": "The signs happen to agree here. A slope that depends on the other predictor can be negative at zero and positive at the mean.", "ko": "이 데이터에서 부호가 같았을 뿐입니다. 다른 쪽 설명변수에 따라 달라지는 기울기는 0에서는 음수, 평균에서는 양수일 수도 있습니다."},
    ),
    b=option(
        {"en": "The residual, observed minus fitted, of each market.", "ko": "각 시장의 잔차(관측값에서 적합값을 뺀 값)"},
        why={"en": "Each equation can be rewritten as the other, so least squares finds the same predictions, and with them the same residuals.", "ko": "두 식은 서로 바꾸어 쓸 수 있으므로 최소제곱법이 찾는 예측값이 같고, 따라서 잔차도 같습니다."},
    ),
    c=option(
        {"en": "The hypothesis that the t statistic of TV tests.", "ko": "TV의 t 통계량이 검정하는 가설"},
        why={"en": "The row keeps its label, but it stands for the TV slope at another Radio budget. That this slope is zero is a different claim.", "ko": "행 이름은 그대로지만 다른 Radio 값에서의 TV 기울기를 나타냅니다. 그 기울기가 0이라는 것은 다른 가설입니다."},
    ),
    d=option(
        {"en": "The correlation between TV and the product column.", "ko": "TV 열과 곱 열 사이의 상관계수"},
        why={"en": "Shifting two columns leaves their correlation alone. But the new product is not the old one shifted: it has lost multiples of TV and Radio too.", "ko": "두 열을 평행이동하면 상관계수는 그대로입니다. 그러나 새 곱 열은 평행이동만 한 것이 아니라 TV와 Radio의 배수까지 뺀 것입니다."},
    ),
)
hint({"en": "For each option, try to imagine data on which the two fits would differ. This one table can refute an option, but cannot prove it.", "ko": "보기마다 두 모형에서 결과가 달라지는 데이터를 상상해 보세요. 이 데이터 하나로는 보기를 반박할 수는 있어도 증명할 수는 없습니다."})

# %% [markdown] tags=["explanation"]
# Both fits describe one surface, from two origins. So they share their predictions and residuals, and all that is computed from those: the residual sum of squares, $R^2$ and the overall F. Since both fits give the product the same coefficient in every sample, the interaction also keeps its standard error and t.
# <!-- ko -->
# 두 적합은 같은 곡면을 서로 다른 원점에서 표현한 것입니다. 그래서 예측값과 잔차가 같고, 여기서 계산하는 잔차제곱합, 결정계수, 전체 F 통계량도 같습니다. 어떤 표본에서든 두 적합의 곱 항 회귀계수가 같으므로 상호작용 항의 표준오차와 t 통계량도 바뀌지 않습니다.

# %% tags=["explanation"]
for name, version in {"raw fit": raw_fit, "centered fit": centered_fit}.items():
    print(f"{name}: RSS {version.ssr:.6f}, R² {version.rsquared:.8f}")
print("Same residuals:", np.allclose(raw_fit.resid, centered_fit.resid))

# %% [markdown] tags=["for:radio_slope_errors", "for:centering_reply"]
# ## Has centering made anything more precise?
#
# The figure is drawn from the raw fit alone. It shows the Radio slope at every TV budget, with a 95% confidence interval for each. The two markers are the Radio coefficients of the raw and the centered fit.
# <!-- ko -->
# ## 중심화로 더 정밀해진 것이 있을까요?
#
# 아래 그림은 원래 모형만으로 그렸습니다. 각 TV 값에서의 Radio 기울기와 그 95% 신뢰구간을 보여 줍니다. 두 점은 원래 모형과 중심화 모형의 Radio 회귀계수입니다.

# %% tags=["figure"]
band_budgets = np.r_[np.linspace(0, markets["TV"].max(), 40), 0, origins["means"][0]]
slope_band = raw_fit.t_test([[0, 0, 1, band_tv] for band_tv in band_budgets])
slope_figure, slope_axes = plt.subplots(figsize=(7, 4), layout="constrained")
slope_axes.fill_between(band_budgets[:40], *slope_band.conf_int()[:40].T, color="#56B4E9", alpha=0.4, label="95% interval")
slope_axes.plot(band_budgets[:40], slope_band.effect[:40], color="#0072B2")
slope_axes.plot(band_budgets[40], slope_band.effect[40], "s", color="#D55E00", label="raw coefficient")
slope_axes.plot(band_budgets[41], slope_band.effect[41], "o", color="black", label="centered coefficient")
slope_axes.axhline(0, color="gray", linewidth=1)
slope_axes.set(xlabel="TV (thousand dollars)", ylabel="Radio slope (units sold per dollar)")
slope_axes.legend()
plt.show()

# %% [markdown] tags=["question"]
# ### How precise is the slope, without centering?
# Find the standard error of the **Radio** slope from the raw fit alone. At a TV budget of $T_0$, that slope is the $c_2$ of `main_effects`, which combines two estimates. For any estimates $A$ and $B$ and a fixed number $k$,
#
# $$\text{Var}(A + kB) = \text{Var}(A) + 2k\,\text{Cov}(A, B) + k^2\,\text{Var}(B)$$
#
# The table `raw_fit.cov_params()` holds the coefficients' variances on its diagonal, and their covariances off it. Set `radio_slope_errors` to a Series of the slope's standard error at three TV budgets, labelled `zero`, `mean` and `max`: 0, and the mean and the largest TV in `markets`.
# <!-- ko -->
# ### 원래 모형으로 구한 기울기는 얼마나 정밀할까요?
# 원래 모형만으로 **Radio** 기울기의 표준오차를 구해 봅시다. TV가 $T_0$일 때 이 기울기는 `main_effects`의 $c_2$이며, 두 추정값을 결합한 것입니다. 추정값 $A$, $B$와 상수 $k$에 대해 다음이 성립합니다.
#
# $$\text{Var}(A + kB) = \text{Var}(A) + 2k\,\text{Cov}(A, B) + k^2\,\text{Var}(B)$$
#
# `raw_fit.cov_params()` 표의 대각선에는 회귀계수의 분산이, 나머지 칸에는 공분산이 들어 있습니다. 세 가지 TV 값에서 기울기의 표준오차를 구해 Series로 `radio_slope_errors`에 저장하세요. 레이블은 `zero`(0), `mean`(`markets`의 TV 평균), `max`(`markets`의 TV 최댓값)입니다.

# %%
# BEGIN SOLUTION
cov = raw_fit.cov_params()
tv_levels = pd.Series({"zero": 0.0, "mean": markets["TV"].mean(), "max": markets["TV"].max()})
slope_variances = cov.loc["Radio", "Radio"] + tv_levels**2 * cov.loc["TV:Radio", "TV:Radio"]
slope_variances += 2 * tv_levels * cov.loc["Radio", "TV:Radio"]
# END SOLUTION
radio_slope_errors = np.sqrt(slope_variances)  # SOLUTION
radio_slope_errors

# %% tags=["checks"]
about(topics="standard error of a slope", minutes=13)
answer("radio_slope_errors", points=2)
hint({
    "en": "Match your formula for c₂ to A + kB. You need three entries of the table, and a square root at the end.",
    "ko": "c₂의 식을 A + kB에 대응시켜 보세요. 표에서 세 칸의 값이 필요하고, 마지막에 제곱근을 취합니다.",
})
step("tv_levels", say={"en": "the three TV budgets: zero, and the mean and the largest in `markets`", "ko": "세 가지 TV 광고비, 곧 0과 `markets`에서의 평균 및 최댓값"})
step("radio_slope_errors", say={"en": "the square root of the Radio slope's variance at each TV budget, which takes both coefficients' variances and their covariance in the raw fit", "ko": "원래 적합에서 두 계수의 분산과 공분산을 모두 반영한, 각 TV 광고비에서 Radio 기울기의 분산의 제곱근"})
mistake("covariance-ignored", replace="+= 2 * tv_levels", by="+= 0 * tv_levels", say={
    "en": "You treat the two coefficients as uncorrelated, so your error can only grow with TV. Which term of the variance is missing?",
    "ko": "두 회귀계수의 상관을 무시해서 TV가 커질수록 표준오차가 커지기만 합니다. 분산 식에서 빠진 항은 무엇인가요?",
})
conclusion("the slope is most precise in the middle", 'radio_slope_errors.idxmin() == "mean"')
conclusion("Radio's t grows more through the slope than through its error", 'centered_coefs["Radio"] / raw_fit.params["Radio"] > radio_slope_errors["zero"] / radio_slope_errors["mean"]')

# %% [markdown] tags=["explanation"]
# The `zero` entry is the raw fit's standard error for Radio, and the `mean` entry is exactly the centered fit's. So the raw fit already knew the slope at mean TV just as precisely. Centering only moves that slope into the printed table.
#
# Radio's t rose for two reasons: the slope is steeper at mean TV, and it is better known in the middle of the data than at their edge. The first reason counts for more here. On other data, the slope could be near zero at the mean, and centering would make t fall.
# <!-- ko -->
# `zero`의 값은 원래 모형에서 Radio의 표준오차이고, `mean`의 값은 중심화 모형의 표준오차와 정확히 같습니다. 원래 모형도 TV 평균에서의 기울기를 똑같이 정밀하게 추정하고 있었던 것입니다. 중심화는 그 기울기가 출력 표에 나오게 할 뿐입니다.
#
# Radio의 t가 커진 이유는 두 가지입니다. TV 평균에서는 기울기 자체가 더 크고, 데이터의 가운데에서는 가장자리보다 추정이 정밀합니다. 여기서는 첫째 이유가 더 크게 작용했습니다. 평균에서의 기울기가 0에 가까운 데이터라면 중심화 후에 t가 오히려 작아집니다.

# %% tags=["explanation"]
print(f"SE at mean TV: {radio_slope_errors['mean']:.6f} raw, {centered_fit.bse['Radio']:.6f} centered")
print(f"The slope is multiplied by {centered_coefs['Radio'] / raw_fit.params['Radio']:.2f}.")
print(f"Its SE is divided by {radio_slope_errors['zero'] / radio_slope_errors['mean']:.2f}.")

# %% [markdown] tags=["question"]
# ### Does the interaction belong in the model?
# Adding a column cannot raise the residual sum of squares (RSS). The **partial F** statistic asks whether RSS falls by more than chance would explain:
#
# $$F = \frac{(\text{RSS}_\text{reduced} - \text{RSS}_\text{full}) / q}{\text{RSS}_\text{full} / \text{df}_\text{full}}$$
#
# The *full* model has the added columns, and the *reduced* model lacks them. Here $q$ counts those columns, and $\text{df}_\text{full}$ is the number of rows minus the full model's number of coefficients, intercept included. If the added columns' true coefficients are zero, and the errors are independent and normal with equal variance, this follows an F distribution with $q$ and $\text{df}_\text{full}$ degrees of freedom.
#
# Compare `additive_fit` with `raw_fit`. Set `interaction_f` to the statistic, and `interaction_p` to the probability of a larger value. That probability is tiny, but your answer must not be 0.
# <!-- ko -->
# ### 상호작용 항은 모형에 필요할까요?
# 열을 추가해도 잔차제곱합(RSS)은 커질 수 없습니다. **부분 F** 통계량은 RSS가 우연으로 설명할 수 있는 것보다 많이 줄었는지를 봅니다.
#
# $$F = \frac{(\text{RSS}_\text{축소} - \text{RSS}_\text{완전}) / q}{\text{RSS}_\text{완전} / \text{df}_\text{완전}}$$
#
# 열을 추가하기 전의 모형을 축소모형, 추가한 뒤의 모형을 완전모형이라고 합니다. $q$는 추가한 열의 개수이고 $\text{df}_\text{완전}$은 행의 수에서 완전모형의 회귀계수 개수(절편 포함)를 뺀 값입니다. 추가한 열의 참 회귀계수가 0이고 오차가 독립이며 분산이 같은 정규분포를 따르면, 이 통계량은 자유도가 $q$와 $\text{df}_\text{완전}$인 F 분포를 따릅니다.
#
# `additive_fit`과 `raw_fit`을 비교하여 통계량을 `interaction_f`에, 그보다 큰 값이 나올 확률을 `interaction_p`에 저장하세요. 이 확률은 매우 작지만 답이 0이 되어서는 안 됩니다.

# %%
# BEGIN SOLUTION
rss_drop = additive_fit.ssr - raw_fit.ssr
noise_variance = raw_fit.ssr / raw_fit.df_resid
# END SOLUTION
interaction_f = rss_drop / noise_variance  # SOLUTION
interaction_p = stats.f.sf(interaction_f, 1, raw_fit.df_resid)  # SOLUTION
print(interaction_f, interaction_p)

# %% tags=["checks"]
about(topics="partial F test", minutes=8)
answer("interaction_f", points=2)
answer("interaction_p", points=1)
hint({
    "en": "In statsmodels, `ssr` is the residual sum of squares. Each distribution in `scipy.stats` has a survival function, which computes the upper tail directly.",
    "ko": "statsmodels에서 `ssr`은 잔차제곱합입니다. `scipy.stats`의 분포에는 오른쪽 꼬리 확률을 바로 계산하는 생존함수(survival function)가 있습니다.",
})
step("rss_drop", say={"en": "the fall in RSS from the additive model to the model with the product", "ko": "가법 모형에서 곱 항이 있는 모형으로 갈 때 RSS의 감소량"})
step("noise_variance", say={"en": "the full model's RSS over its own residual degrees of freedom", "ko": "완전모형의 RSS를 자신의 잔차 자유도로 나눈 값"})
step("interaction_f", say={"en": "the partial F: the fall in RSS per added column, over the full model's error variance", "ko": "추가한 열 하나당 RSS 감소량을 완전모형의 오차분산으로 나눈 부분 F"})
step("interaction_p", say={"en": "the upper tail of the F distribution, computed directly, on the added columns' and the full model's degrees of freedom", "ko": "추가한 열의 수와 완전모형의 잔차 자유도를 쓰는 F 분포에서 직접 구한 오른쪽 꼬리 확률"})
mistake("reduced-noise", replace="raw_fit.ssr / raw_fit.df_resid", by="additive_fit.ssr / additive_fit.df_resid", say={
    "en": "Your denominator comes from the additive fit. If the interaction is real, what is in that fit's residuals besides noise?",
    "ko": "분모를 가법 모형에서 구했습니다. 상호작용이 실제로 있다면 그 모형의 잔차에는 오차 말고 무엇이 더 들어 있을까요?",
})
mistake("one-minus-cdf", replace="stats.f.sf(", by="1 - stats.f.cdf(", say={
    "en": "Subtracting from 1 loses a probability this small to rounding. Can you ask for the upper tail directly?",
    "ko": "1에서 빼는 방식으로는 이렇게 작은 확률이 반올림 오차에 묻힙니다. 오른쪽 꼬리 확률을 직접 구할 수 없을까요?",
})
conclusion("the p-value is tiny but representable", "1e-200 < interaction_p < 1e-20")
conclusion("the interaction survives robust errors", 'raw_fit.model.fit(cov_type="HC3").pvalues["TV:Radio"] < 1e-8')

# %% [markdown] tags=["explanation"]
# The interaction is clearly needed. With one added column, F is the square of that column's t, and as centering changes neither RSS, it cannot change this test. Do not take the p-value's digits literally, since they rest on the assumptions about the errors. With robust (HC3) standard errors, which allow unequal variances, t is smaller but the verdict stands.
# <!-- ko -->
# 상호작용 항은 분명히 필요합니다. 추가한 열이 하나이면 F는 그 열의 t를 제곱한 값입니다. 중심화는 두 모형의 RSS를 바꾸지 않으므로 이 검정도 바꿀 수 없습니다. p값의 구체적인 수치는 오차에 대한 가정에 기대고 있으니 그대로 믿어서는 안 됩니다. 다만 이분산을 허용하는 로버스트 표준오차(HC3)를 써도 t가 작아질 뿐 결론은 같습니다.

# %% tags=["explanation"]
print(f"F = {interaction_f:.4f}, t² = {raw_fit.tvalues['TV:Radio'] ** 2:.4f}")
print(f"p = {interaction_p:.1e}")
robust_t = raw_fit.model.fit(cov_type="HC3").tvalues["TV:Radio"]
print(f"t = {raw_fit.tvalues['TV:Radio']:.1f}, or {robust_t:.1f} with HC3 errors")

# %% [markdown] tags=["for:condition_numbers", "for:condition_reading"]
# ## What was the warning about?
#
# **Collinearity** means that one predictor column is nearly a linear combination of the others. Two measures are in common use.
#
# - The **condition number** of the design matrix, whose columns are ones, TV, Radio and their product. It is the largest singular value divided by the smallest: how much more the matrix stretches one direction than another. statsmodels reports it without rescaling the columns.
# - The **variance inflation factor** of column $j$: $\text{VIF}_j = 1 / (1 - R_j^2)$, where $R_j^2$ comes from regressing that column on the other predictors and an intercept. A VIF of 1 means no collinearity, and values above 5 or 10 are often taken as a warning.
# <!-- ko -->
# ## 경고는 무엇을 뜻했을까요?
#
# **다중공선성**은 한 설명변수 열이 다른 열들의 선형결합에 가까운 상태입니다. 흔히 두 가지 지표를 씁니다.
#
# - **조건수**: 1, TV, Radio, 두 광고비의 곱을 열로 하는 설계행렬에서 가장 큰 특잇값을 가장 작은 특잇값으로 나눈 값입니다. 행렬이 방향에 따라 벡터를 얼마나 다르게 늘이는지를 나타냅니다. statsmodels는 열의 척도를 맞추지 않고 계산합니다.
# - **분산팽창인자**: 열 $j$를 나머지 설명변수로 설명하는 회귀모형(절편 포함)의 결정계수가 $R_j^2$일 때 $\text{VIF}_j = 1 / (1 - R_j^2)$입니다. 1이면 공선성이 없고, 5나 10을 넘으면 흔히 경고 신호로 봅니다.

# %% [markdown] tags=["question"]
# ### Do the two measures agree?
# Write two functions. Each takes two NumPy arrays of budgets, forms their product without centering or rescaling anything, and returns one number:
#
# - `design_condition`, the condition number of the four-column design matrix;
# - `product_vif`, the VIF of the product column.
#
# The cell after yours tries three versions of the budgets: raw, centered, and in other units (TV divided by 100 and Radio by 10, not centered).
# <!-- ko -->
# ### 두 지표는 같은 말을 할까요?
# 함수 두 개를 작성하세요. 둘 다 광고비의 NumPy 배열 두 개를 받아, 중심화하거나 척도를 바꾸지 않은 채 곱 열을 만들고 숫자 하나를 반환합니다.
#
# - `design_condition`: 네 열로 된 설계행렬의 조건수
# - `product_vif`: 곱 열의 VIF
#
# 그다음 셀은 원래 광고비(`raw`), 중심화한 광고비(`centered`), 단위를 바꾼 광고비(`other_units`, 중심화 없이 TV는 100으로, Radio는 10으로 나눔)에 두 함수를 적용합니다.


# %%
def design_condition(tv, radio):
    # BEGIN SOLUTION
    design = np.column_stack([np.ones(len(tv)), tv, radio, tv * radio])
    return np.linalg.cond(design)
    # END SOLUTION


def product_vif(tv, radio):
    # BEGIN SOLUTION
    others = sm.add_constant(np.column_stack([tv, radio]))
    return 1 / (1 - sm.OLS(tv * radio, others).fit().rsquared)
    # END SOLUTION


# %%
budget_versions = {
    "raw": budget_table,
    "centered": budget_table - origins["means"],
    "other_units": budget_table / [100, 10],
}
condition_numbers = pd.Series({name: design_condition(*table.T) for name, table in budget_versions.items()})
product_vifs = pd.Series({name: product_vif(*table.T) for name, table in budget_versions.items()})
pd.DataFrame({"condition number": condition_numbers, "VIF of the product": product_vifs})

# %% tags=["checks"]
about(topics="condition number, VIF", minutes=14)
answer("condition_numbers", points=2)
answer("product_vifs", points=2)
hint({
    "en": "`np.column_stack` builds a matrix, and `np.linalg` has a function for its condition number. Your raw value should match `raw_fit.condition_number`. The regression behind a VIF does not involve Sales.",
    "ko": "`np.column_stack`으로 행렬을 만들 수 있고 `np.linalg`에는 조건수 함수가 있습니다. raw의 값은 `raw_fit.condition_number`와 같아야 합니다. VIF를 구하는 회귀에는 Sales가 들어가지 않습니다.",
})
step("design", say={"en": "the four-column design matrix: ones, the two budgets as they were passed in, and their product", "ko": "1로 된 열, 인수로 받은 그대로의 두 광고비, 그 곱으로 이루어진 네 열의 설계행렬"})
step("np.linalg.cond(design)", say={"en": "the condition number of the unscaled design matrix itself: its largest singular value over its smallest", "ko": "척도를 바꾸지 않은 설계행렬 자체의 조건수, 곧 가장 큰 특잇값을 가장 작은 특잇값으로 나눈 값"})
step("sm.OLS(tv * radio, others).fit().rsquared", say={"en": "the R² of the product column regressed on both budgets together and an intercept", "ko": "곱 열을 절편과 두 광고비에 함께 회귀한 R²"})
step("1 / (1 - sm.OLS(tv * radio, others).fit().rsquared)", say={"en": "the product's VIF, the reciprocal of the share of it that the two budgets leave unexplained", "ko": "곱 열의 VIF, 곧 두 광고비가 설명하지 못한 비율의 역수"})
mistake("no-ones-column", replace="np.ones(len(tv)), ", by="", say={
    "en": "Your design matrix has three columns. Which column does the intercept multiply?",
    "ko": "설계행렬의 열이 세 개뿐입니다. 절편에 곱해지는 열은 무엇인가요?",
})
mistake("vif-without-intercept", replace="sm.add_constant(np.column_stack([tv, radio]))", by="np.column_stack([tv, radio])", say={
    "en": "The regression behind your VIF seems to pass through the origin. What does the definition include besides the other predictors?",
    "ko": "VIF를 구한 회귀가 원점을 지나는 것 같습니다. 정의에는 나머지 설명변수 말고 무엇이 더 들어 있나요?",
})
conclusion("the raw VIF is moderate and the centered one near 1", '5 < product_vifs["raw"] < 10 and product_vifs["centered"] < 1.05')
conclusion("the centered condition number stays large", '500 < condition_numbers["centered"] < condition_numbers["raw"]')
conclusion("units lower the condition number more than centering", 'condition_numbers["other_units"] < condition_numbers["centered"] / 10')

# %% [markdown] tags=["explanation"]
# The two measures rank the versions differently. A change of units slashes the condition number and leaves the VIF exactly as it was. Centering brings the VIF almost to 1, yet leaves a large condition number.
# <!-- ko -->
# 두 지표가 매기는 순위가 서로 다릅니다. 단위를 바꾸면 조건수는 크게 줄지만 VIF는 전혀 변하지 않습니다. 중심화하면 VIF는 거의 1이 되지만 조건수는 여전히 큽니다.

# %% [markdown] tags=["question"]
# ### Should the remaining condition number worry us?
# A rule of thumb says that a condition number above 30 signals collinearity. That of the centered design is far above 30. What should we conclude?
# <!-- ko -->
# ### 여전히 큰 조건수를 걱정해야 할까요?
# 조건수가 30을 넘으면 공선성을 의심하라는 경험 법칙이 있습니다. 중심화한 설계행렬의 조건수는 30보다 훨씬 큽니다. 어떤 결론을 내려야 할까요?

# %%
condition_reading = "c"  # SOLUTION

# %% tags=["checks"]
about(topics="reading a condition number", minutes=4)
choice(
    "condition_reading",
    points=1,
    a=option(
        {"en": "Much collinearity probably remains: centering has removed only a part.", "ko": "중심화로 일부만 없어져 강한 공선성이 남은 듯합니다."},
        why={"en": "If the centered product were nearly a combination of the other columns, its VIF would be large. It is close to its minimum.", "ko": "중심화한 곱 열이 다른 열들의 결합에 가깝다면 VIF가 커야 합니다. 그런데 VIF는 최솟값에 가깝습니다."},
    ),
    b=option(
        {"en": "We should probably change the units too, to make the t tests more reliable.", "ko": "단위까지 바꾸면 t 검정을 더 믿을 수 있을 듯합니다."},
        why={"en": "New units multiply a coefficient and its standard error by the same factor. Every t and p-value stays as it was.", "ko": "단위를 바꾸면 회귀계수와 표준오차에 같은 수가 곱해집니다. t와 p값은 모두 그대로입니다."},
    ),
    c=option(
        {"en": "It is probably no cause for worry: the columns differ greatly in scale.", "ko": "열마다 척도가 다른 탓이니 걱정할 일은 아닌 듯합니다."},
        why={"en": "The rule of thumb is for columns scaled to equal length. The centered columns are nearly uncorrelated, but the product dwarfs the column of ones.", "ko": "이 경험 법칙은 열의 길이를 같게 맞춘 경우에 적용됩니다. 중심화한 열들은 상관이 거의 없지만 곱 열의 값이 1보다 훨씬 큽니다."},
    ),
    d=option(
        {"en": "The product should probably go, since its coefficient is hard to trust.", "ko": "곱 항의 계수를 믿기 어려우니 곱 열을 빼야 할 듯합니다."},
        why={"en": "A condition number is computed without Sales, so it cannot say whether a term is needed. The partial F test addressed that.", "ko": "조건수는 Sales 없이 계산하므로 어떤 항이 필요한지 알려 줄 수 없습니다. 그것은 부분 F 검정으로 확인했습니다."},
    ),
)
hint({"en": "Compare what `design_condition` and `product_vif` give for the three versions of the budgets. What would each option lead you to expect there?", "ko": "세 가지 광고비에 대한 `design_condition`과 `product_vif`의 값을 비교하세요. 각 보기가 맞다면 어떤 값이 나와야 할까요?"})
conclusion("scaled, the centered design is near 1 and the raw one under 30", "(lambda c: c(centered_fit.model.exog) < 1.5 and c(raw_fit.model.exog) < 30)(lambda x: np.linalg.cond(x / np.linalg.norm(x, axis=0)))")

# %% [markdown] tags=["explanation"]
# The threshold of 30 is meant for columns scaled to equal length. Scaled that way, the centered design is close to the ideal value of 1, and even the raw design passes. Most of the warning was about units. The moderate collinearity of the raw fit came from measuring the budgets from zero, at the edge of the data.
# <!-- ko -->
# 30이라는 기준은 열의 길이를 같게 맞춘 행렬에 쓰는 것입니다. 그렇게 맞추면 중심화한 설계행렬은 이상적인 값 1에 가깝고 원래 설계행렬도 기준을 통과합니다. 경고의 대부분은 단위 때문이었습니다. 원래 모형에 있던 중간 정도의 공선성은 데이터의 가장자리인 0에서부터 광고비를 잰 데서 생긴 것입니다.

# %% tags=["explanation"]
for name, version in {"raw fit": raw_fit, "centered fit": centered_fit}.items():
    columns = version.model.exog
    equal_length = np.linalg.cond(columns / np.linalg.norm(columns, axis=0))
    print(f"{name}: {version.condition_number:.4g} as reported, {equal_length:.2f} at equal lengths")

# %% [markdown] tags=["question"]
# ### Did centering improve the model?
# The colleague writes: "Centering cured the collinearity. We now have a better model with more precise estimates, and Radio has turned out to matter after all."
#
# Reply in four to six sentences, using your results. Is the model better? Why did Radio's t change? Is anything estimated more precisely? Would you still center, and why?
# <!-- ko -->
# ### 중심화로 모형이 좋아졌을까요?
# 동료가 이렇게 썼습니다. "중심화로 공선성을 해결했다. 모형이 더 좋아지고 추정도 더 정밀해졌으며, 결국 Radio도 중요한 변수로 밝혀졌다."
#
# 직접 구한 결과를 근거로 4~6문장으로 답하세요. 모형이 좋아졌나요? Radio의 t는 왜 달라졌나요? 더 정밀하게 추정된 것이 있나요? 그래도 중심화를 하겠다면 그 이유는 무엇인가요?

# %% tags=["checks"]
about(topics="explaining centering", minutes=13)
written(
    "centering_reply",
    points=4,
    rubric={
        "en": "- 1: says that it is the same model, citing equal predictions, residuals, RSS or $R^2$\n- 1: says that the two t statistics test different slopes, Radio's at zero TV and at mean TV\n- 1: says that no given quantity is more precise, citing the standard error of the slope at mean TV, or the interaction's unchanged t despite its lower VIF\n- 1: bases the decision on interpretation, such as main effects that describe a typical market",
        "ko": "- 1점: 예측값, 잔차, RSS, $R^2$ 중 하나가 같음을 근거로 동일한 모형임을 지적\n- 1점: 두 t 통계량이 각각 TV가 0일 때와 평균일 때의 Radio 기울기를 검정한다고 설명\n- 1점: TV 평균에서의 기울기의 표준오차가 같거나, VIF가 줄어도 상호작용의 t가 그대로임을 근거로, 추정 대상이 같으면 정밀도도 같다고 설명\n- 1점: 주효과가 전형적인 시장을 설명하게 된다는 점 등 해석상의 이유로 중심화 여부를 판단",
    },
    model={
        "en": "The model is no better, because it is the same model: every prediction and residual is unchanged. Radio's t changed because the raw fit tests its slope where TV is zero, and the centered fit tests it at mean TV, where the slope is much steeper. Nothing is estimated more precisely: the raw fit gives the same standard error for the slope at mean TV, and the interaction's t stays put although its VIF falls. Radio mattered all along, as the interaction shows. I would still center, because the main effects then describe a typical market instead of one at the edge of the data.",
        "ko": "예측값과 잔차가 모두 그대로인 같은 모형이므로 더 좋아진 것은 없습니다. Radio의 t가 달라진 것은 원래 모형이 TV가 0일 때의 기울기를, 중심화 모형이 그보다 훨씬 큰 TV 평균에서의 기울기를 검정하기 때문입니다. TV 평균에서의 기울기는 원래 모형으로 구해도 표준오차가 같고, 상호작용의 t도 VIF가 줄었는데 그대로이므로 더 정밀해진 것도 없습니다. 상호작용이 보여 주듯 Radio는 처음부터 중요한 변수였습니다. 그래도 주효과가 데이터의 가장자리가 아닌 전형적인 시장을 설명하게 되므로 중심화는 하겠습니다.",
    },
)
hint({"en": "Find the two Radio coefficients in the figure. Then compare `radio_slope_errors` with the standard errors of the two fits.", "ko": "그림에서 두 Radio 회귀계수를 찾아보세요. 그리고 `radio_slope_errors`를 두 모형의 표준오차와 비교해 보세요."})

# %% [markdown]
# ## Recap
#
# - In an interaction model, a main effect is a slope at the origin of the other predictor. Centering puts that origin in the middle of the data.
# - Center first and multiply afterwards, and use the same means for any new rows.
# - A change of origin alters what the coefficients stand for. It adds no information.
# - The partial F test tells you whether a term improves the fit by more than chance would.
# - The condition number and the VIF measure different things. Know what each responds to.
# <!-- ko -->
# ## 정리
#
# - 상호작용 모형에서 주효과는 다른 쪽 설명변수의 원점에서 잰 기울기입니다. 중심화는 그 원점을 데이터의 가운데로 옮깁니다.
# - 먼저 중심화하고 나서 곱하며, 새로운 행에도 같은 평균을 사용합니다.
# - 원점을 옮기면 회귀계수의 의미가 달라질 뿐 정보가 늘지는 않습니다.
# - 어떤 항이 우연 이상으로 적합을 개선하는지는 부분 F 검정으로 판단합니다.
# - 조건수와 VIF는 서로 다른 것을 잽니다. 각각 무엇에 따라 달라지는지 알고 씁니다.
