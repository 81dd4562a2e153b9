# %% tags=["lesson"]
# %reload_ext autograder
lesson(
    title={"en": "Two ways to split, two sets of answers", "ko": "데이터를 나누는 방법에 따라 달라지는 결과"},
    topics="ordered and random splits, standard errors, overlapping samples, the noise in a test score",
    data=["Advertising.csv"],
    languages=["en", "ko"],
    in_code={"ko": {
        "Equal to ten decimals:": "소수점 아래 열째 자리까지 일치:",
        "Each market's weight in the Radio coefficient of a fit to `rows`.": "`rows`에 적합한 Radio 회귀계수에서 각 시장이 갖는 가중치입니다.",
        "familiar rule": "익숙한 공식",
        "the familiar rule": "익숙한 공식",
        "the ordered fit's SE": "순차 분할의 표준오차",
        "the SE of the gap": "차이의 표준오차",
        "Radio gap over {ruler}: {coef_gaps['Radio'] / length:.2f}": "Radio 차이 ÷ {ruler}: {coef_gaps['Radio'] / length:.2f}",
        "Each row of this array is one split.": "이 배열의 한 행이 분할 하나입니다.",
        "other random splits": "다른 무작위 분할",
        "test = training": "테스트 = 훈련",
        "first analyst (random)": "첫 번째 분석가(무작위)",
        "second analyst (ordered)": "두 번째 분석가(순차)",
        "Training RMSE (thousand units)": "훈련 RMSE(천 개)",
        "Test RMSE (thousand units)": "테스트 RMSE(천 개)",
        "The test RMSE is the lower one in {(many_test_rmse < many_train_rmse).mean():.0%} of the splits.": "테스트 RMSE가 더 작은 분할은 전체의 {(many_test_rmse < many_train_rmse).mean():.0%}입니다.",
        "Mean RMSE: {many_train_rmse.mean():.3f} in training, {many_test_rmse.mean():.3f} in testing": "평균 RMSE: 훈련 {many_train_rmse.mean():.3f}, 테스트 {many_test_rmse.mean():.3f}",
        "The hardest market is number {ads.index[squared_misses.mean(axis=0).argmax()]}.": "가장 맞히기 어려운 시장은 {ads.index[squared_misses.mean(axis=0).argmax()]}번입니다.",
        "Random": "무작위",
        "Ordered": "순차",
        "prediction": "예측",
        "test days": "테스트 날짜",
        "Day": "날짜",
        "{split_kind} split: test RMSE {walk_rmse:.1f}": "{split_kind} 분할: 테스트 RMSE {walk_rmse:.1f}",
        "Simulated daily sales": "모의 일별 판매량",
    }},
)

# %% [markdown]
# Two analysts fit the same model to the same table of 200 markets. Each trains on 140 rows and tests on the other 60. One draws her rows at random, and the other takes the first 140.<!-- for:ordered_coefs,coef_gaps,ordered_rmse,lower_test_error,split_advice --> They report different coefficients and different errors.<!-- end --><!-- for:split_advice --> **Has one of them made a mistake, and whose split should we trust?**<!-- end -->
#
# <!-- for:lesson -->
# By the end of this lesson you can
#
# - make an ordered split, and fit it with both scikit-learn and statsmodels;
# - measure a difference between fits in standard errors, and say what that does and does not show;
# - score a fit on its training rows and on its test rows, and interpret the two;
# - choose a split that suits the data.
# <!-- end -->
#
# ## The model and the first analyst's fit
#
# `TV` and `Radio` are advertising budgets in thousands of dollars, and `Sales` is in thousands of units. Both analysts predict Sales, $\hat y$, by least squares:
#
# $$\hat y = b_0 + b_1\,\text{TV} + b_2\,\text{Radio} + b_3\,(\text{TV} \times \text{Radio})$$
#
# The product, or *interaction*, lets each budget's slope depend on the other. We store it as the column `TV:Radio`.<!-- for:ordered_coefs,ordered_errors,coef_gaps --> Throughout, label the four coefficients `Intercept`, `TV`, `Radio` and `TV:Radio`.<!-- end -->
# <!-- ko -->
# 두 분석가가 시장 200곳의 같은 표에 같은 모형을 적합합니다. 둘 다 140행으로 훈련하고 나머지 60행으로 평가하는데, 한 사람은 행을 무작위로 뽑았고 다른 사람은 앞에서부터 140행을 골랐습니다.<!-- for:ordered_coefs,coef_gaps,ordered_rmse,lower_test_error,split_advice --> 두 사람이 보고한 회귀계수와 오차는 서로 다릅니다.<!-- end --><!-- for:split_advice --> **누군가 실수한 것일까요? 어느 분할을 믿어야 할까요?**<!-- end -->
#
# <!-- for:lesson -->
# 이 실습을 마치면 다음을 할 수 있습니다.
#
# - 데이터를 순서대로 나누고 scikit-learn과 statsmodels로 각각 적합합니다.
# - 두 적합의 차이를 표준오차 단위로 재고, 그 값의 의미와 한계를 설명합니다.
# - 훈련 데이터와 테스트 데이터에서 모형을 평가하고 두 점수를 해석합니다.
# - 데이터의 성격에 맞는 분할 방법을 고릅니다.
# <!-- end -->
#
# ## 모형과 첫 번째 분석가의 적합
#
# `TV`와 `Radio`는 각각 TV와 라디오 광고비(천 달러), `Sales`는 판매량(천 개)입니다. 두 분석가 모두 최소제곱법으로 판매량의 예측값 $\hat y$을 구합니다.
#
# $$\hat y = b_0 + b_1\,\text{TV} + b_2\,\text{Radio} + b_3\,(\text{TV} \times \text{Radio})$$
#
# 두 광고비의 곱, 즉 **상호작용**(교호작용) 항이 있으면 한 광고비의 기울기가 다른 광고비에 따라 달라질 수 있습니다. 이 곱은 `TV:Radio` 열에 저장합니다.<!-- for:ordered_coefs,ordered_errors,coef_gaps --> 네 회귀계수의 레이블은 항상 `Intercept`(절편), `TV`, `Radio`, `TV:Radio`로 붙이세요.<!-- end -->

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

ads = pd.read_csv("Advertising.csv", index_col=0)
ads["TV:Radio"] = ads["TV"] * ads["Radio"]
PREDICTORS = ["TV", "Radio", "TV:Radio"]
COEF_LABELS = ["Intercept", *PREDICTORS]

random_rows, random_held_out = train_test_split(ads, test_size=0.3, random_state=42)
random_design = np.c_[np.ones(len(random_rows)), random_rows[PREDICTORS]]
random_coefs = pd.Series(np.linalg.pinv(random_design) @ random_rows["Sales"].to_numpy(), COEF_LABELS)
random_coefs

# %% [markdown] tags=["question"]
# ### What does the second analyst find?
# An **ordered split** cuts the table at one place, without shuffling. Take the first 140 rows of `ads`, and regress Sales on the columns in `PREDICTORS` with scikit-learn's `LinearRegression`. Set `ordered_coefs` to a Series of the intercept and the three slopes.
# <!-- ko -->
# ### 두 번째 분석가의 결과는 어떨까요?
# **순차 분할**은 행을 섞지 않고 표의 한 지점을 자릅니다. `ads`의 처음 140행을 골라, scikit-learn의 `LinearRegression`으로 Sales를 반응변수, `PREDICTORS`의 열들을 설명변수로 하는 회귀모형을 적합하세요. 절편과 세 기울기를 Series로 만들어 `ordered_coefs`에 저장하세요.

# %%
# BEGIN SOLUTION
top_rows = ads.iloc[:140]
learner = LinearRegression().fit(top_rows[PREDICTORS], top_rows["Sales"])
# END SOLUTION
ordered_coefs = pd.Series([learner.intercept_, *learner.coef_], COEF_LABELS)  # SOLUTION
ordered_coefs

# %% tags=["checks"]
about(topics="an ordered split, scikit-learn", minutes=8)
answer("ordered_coefs", points=3)
hint({
    "en": "`iloc` selects by position, counting from 0. scikit-learn keeps the intercept in `intercept_`, apart from the slopes in `coef_`. `COEF_LABELS` holds the labels in that order.",
    "ko": "`iloc`은 0부터 세는 위치로 행을 고릅니다. scikit-learn은 절편을 `intercept_`에, 기울기를 `coef_`에 따로 저장합니다. `COEF_LABELS`에 레이블이 그 순서로 들어 있습니다.",
})
step("learner", say={"en": "one fit of Sales on all three unscaled predictors with an intercept, to the first 140 rows in the table's own order", "ko": "표의 원래 순서에서 처음 140행에, 절편과 변환하지 않은 세 설명변수를 함께 넣어 적합한 Sales 모형"})
step("ordered_coefs", say={"en": "the intercept and the three slopes, each under its own label", "ko": "각각의 레이블을 붙인 절편과 세 기울기"})
mistake("still-shuffled", replace="ads.iloc[:140]", by="train_test_split(ads, test_size=0.3, random_state=42)[0]", say={
    "en": "These are the first analyst's coefficients, so your rows were shuffled. What does `train_test_split` do unless told otherwise?",
    "ko": "첫 번째 분석가의 회귀계수와 같으니 행이 섞인 것입니다. `train_test_split`은 따로 지정하지 않으면 어떻게 동작하나요?",
})
mistake("first-row-skipped", replace="[:140]", by="[1:141]", say={
    "en": "Your rows seem to start at the second market. The labels begin at 1, but where do positions begin?",
    "ko": "두 번째 시장부터 고른 것 같습니다. 행 레이블은 1부터 시작하지만 위치는 몇부터 세나요?",
})
mistake("one-row-too-many", replace="[:140]", by="[:141]", say={
    "en": "One test market seems to have slipped into training. How many rows does your slice hold?",
    "ko": "테스트용 시장 하나가 훈련 데이터에 들어간 것 같습니다. 잘라 낸 표는 몇 행인가요?",
})

# %% [markdown] tags=["explanation"]
# All four coefficients differ from the first analyst's, although nobody has made a mistake. A coefficient is computed from a sample, and the samples differ. To judge the differences we need to know how much each coefficient usually varies.
# <!-- ko -->
# 아무도 실수하지 않았지만 네 회귀계수가 모두 첫 번째 분석가의 것과 다릅니다. 회귀계수는 표본에서 계산하는 값이고 두 표본이 다르기 때문입니다. 이 차이가 큰지 판단하려면 각 회귀계수가 보통 얼마나 변동하는지 알아야 합니다.

# %% [markdown]
# <!-- for:ordered_errors,why_libraries_agree,coef_gaps,radio_gap_errors,gap_verdict,split_advice -->
# ## A ruler for coefficients
#
# Suppose that the model's form is right: Sales is the same expression with unknown true coefficients $\beta_0, \dots, \beta_3$, plus random noise. Then **both analysts estimate the same $\beta$'s**. A split decides which rows supply the estimates $b$, not what is being estimated.
#
# Imagine the same markets and budgets with fresh random noise in Sales. The coefficients would come out a little differently each time. A coefficient's **standard error** (SE) estimates its standard deviation over such repeats. The classical SE assumes that the noise is independent between markets and has the same standard deviation, $\sigma$, in all of them.
# <!-- end -->
#
# From here on, use these two tables for the second analyst's ordered split: the first 140 rows, and the rest.
# <!-- ko -->
# <!-- for:ordered_errors,why_libraries_agree,coef_gaps,radio_gap_errors,gap_verdict,split_advice -->
# ## 회귀계수를 재는 잣대
#
# 모형의 형태가 옳다고 합시다. 즉 Sales는 같은 식에 미지의 참 회귀계수 $\beta_0, \dots, \beta_3$을 넣은 값에 무작위 오차를 더한 것입니다. 그렇다면 **두 분석가는 같은 $\beta$를 추정하고 있습니다**. 분할은 추정값 $b$를 어느 행에서 구할지를 정할 뿐, 추정하는 대상을 바꾸지 않습니다.
#
# 시장과 광고비는 그대로이고 Sales의 무작위 오차만 새로 뽑힌다고 상상해 봅시다. 그때마다 회귀계수는 조금씩 달라집니다. **표준오차**(SE)는 이런 반복에서 회귀계수가 갖는 표준편차의 추정값입니다. 통상적 표준오차는 오차가 시장끼리 독립이고 그 표준편차 $\sigma$가 모든 시장에서 같다고 가정합니다.
# <!-- end -->
#
# 이제부터 두 번째 분석가의 순차 분할(처음 140행과 나머지)에는 다음 두 표를 사용하세요.

# %%
first_rows, last_rows = ads[ads.index <= 140].copy(), ads[ads.index > 140].copy()

# %% [markdown] tags=["question"]
# ### How precise is each coefficient?
# scikit-learn's `LinearRegression` reports no standard errors, so fit the same model to `first_rows` with statsmodels. Set `ordered_errors` to a Series of the four classical standard errors (the default).<!-- for:ordered_coefs --> While you have the fit, print its coefficients and compare them with `ordered_coefs`.<!-- end -->
# <!-- ko -->
# ### 각 회귀계수는 얼마나 정밀할까요?
# scikit-learn의 `LinearRegression`은 표준오차를 알려 주지 않으므로, 같은 모형을 statsmodels로 `first_rows`에 적합하세요. 통상적 표준오차(기본값) 네 개를 Series로 만들어 `ordered_errors`에 저장하세요.<!-- for:ordered_coefs --> 이 적합의 회귀계수도 출력해서 `ordered_coefs`와 비교해 보세요.<!-- end -->

# %%
# BEGIN SOLUTION
ordered_fit = sm.OLS(first_rows["Sales"], sm.add_constant(first_rows[PREDICTORS])).fit()
# END SOLUTION
ordered_errors = ordered_fit.bse.rename({"const": "Intercept"})  # SOLUTION
ordered_errors

# %% tags=["checks"]
about(topics="standard errors, statsmodels", minutes=8)
answer("ordered_errors", points=2)
hint({
    "en": "`sm.OLS` takes the response first, and uses exactly the columns that you give it. The standard errors are in the fit's `bse`. The label `const` is accepted for `Intercept`.",
    "ko": "`sm.OLS`는 반응변수를 먼저 받고, 넘겨준 열만 그대로 사용합니다. 표준오차는 적합 결과의 `bse`에 있습니다. `Intercept` 대신 `const`라는 레이블을 써도 됩니다.",
})
step("ordered_fit", say={"en": "the fit of Sales on the three predictors and an intercept, to `first_rows`", "ko": "절편과 세 설명변수를 넣어 `first_rows`에 적합한 Sales 모형"})
step("ordered_errors", say={"en": "the classical standard errors of that model's four coefficients", "ko": "그 모형의 네 계수의 통상적 표준오차"})
mistake("no-constant", replace="sm.add_constant(first_rows[PREDICTORS])", by="first_rows[PREDICTORS]", say={
    "en": "This fit has no intercept. scikit-learn adds one by itself, but does `sm.OLS`?",
    "ko": "절편이 없는 적합입니다. scikit-learn은 절편을 알아서 넣어 주는데 `sm.OLS`도 그럴까요?",
})

# %% [markdown] tags=["explanation"]
# Each standard error is in its own coefficient's units, so the four cannot be compared with one another.<!-- for:ordered_coefs --> The two libraries' coefficients are set side by side below.<!-- end -->
# <!-- ko -->
# 표준오차는 각자 해당 회귀계수의 단위를 따르므로 네 값의 크기를 서로 비교할 수는 없습니다.<!-- for:ordered_coefs --> 아래에 두 라이브러리의 회귀계수를 나란히 놓았습니다.<!-- end -->

# %% tags=["explanation"]
both_libraries = pd.DataFrame({"scikit-learn": ordered_coefs, "statsmodels": ordered_fit.params.to_numpy()})
print(both_libraries.to_string(float_format="{:.9f}".format))
print("Equal to ten decimals:", np.allclose(ordered_coefs, ordered_fit.params, rtol=0, atol=1e-10))

# %% [markdown] tags=["question"]
# ### Why do the libraries agree?
# On the same rows, scikit-learn and statsmodels give the same coefficients to ten decimals and more. Why?
# <!-- ko -->
# ### 두 라이브러리의 결과는 왜 같을까요?
# 같은 행에 적합하면 scikit-learn과 statsmodels의 회귀계수는 적어도 소수점 아래 열째 자리까지 일치합니다. 왜 그럴까요?

# %%
why_libraries_agree = "b"  # SOLUTION

# %% tags=["checks"]
about(topics="least squares has one solution", minutes=4)
choice(
    "why_libraries_agree",
    points=1,
    a=option(
        {"en": "With 140 rows, both estimates have converged to the true coefficients.", "ko": "140행이면 두 추정값이 모두 참값에 수렴하기 때문입니다."},
        why={"en": "The standard errors show that the estimates are still uncertain. Agreeing with each other is not the same as agreeing with the truth.", "ko": "표준오차를 보면 추정값은 여전히 불확실합니다. 서로 일치하는 것과 참값에 일치하는 것은 다릅니다."},
    ),
    b=option(
        {"en": "Both minimise the same sum of squares, and that sum has only one minimum point.", "ko": "둘 다 같은 제곱합을 최소화하고, 그 해가 하나뿐이기 때문입니다."},
        why={"en": "When no column is a linear combination of the others, least squares has one solution. Only rounding can separate two solvers.", "ko": "어떤 열도 다른 열들의 선형결합이 아니면 최소제곱해는 유일합니다. 계산 방법에 따른 차이는 반올림 오차뿐입니다."},
    ),
    c=option(
        {"en": "The split's seed, 42, makes both start their search at the same point.", "ko": "분할에 지정한 시드 42로 탐색의 시작점이 같아지기 때문입니다."},
        why={"en": "That seed only chose the first analyst's rows. Neither library uses random numbers to fit this model.", "ko": "그 시드는 첫 번째 분석가의 행을 고르는 데만 쓰였습니다. 두 라이브러리 모두 이 모형을 적합할 때 난수를 쓰지 않습니다."},
    ),
    d=option(
        {"en": "The errors are close to normal; with skewed errors they would disagree.", "ko": "오차가 치우치지 않고 정규분포에 가깝기 때문입니다."},
        why={"en": "Normality matters for exact tests and intervals. It plays no part in computing the coefficients.", "ko": "정규성은 정확한 검정과 신뢰구간에 필요한 가정입니다. 회귀계수를 계산하는 데는 쓰이지 않습니다."},
    ),
)
hint({"en": "Would they still agree on ten rows of made-up numbers? You can try it.", "ko": "아무렇게나 만든 10행짜리 데이터에서도 두 결과가 같을까요? 직접 해 볼 수 있습니다."})
conclusion("the libraries agree to ten decimals", "np.allclose(ordered_coefs, ordered_fit.params, rtol=0, atol=1e-10)")

# %% [markdown] tags=["explanation"]
# Had the analysts swapped libraries, each would have kept the same coefficients. Their disagreement comes from the rows.
# <!-- ko -->
# 두 분석가가 라이브러리를 맞바꾸어 썼더라도 각자의 회귀계수는 그대로였을 것입니다. 결과가 다른 것은 사용한 행이 다르기 때문입니다.

# %% [markdown] tags=["question"]
# ### How far apart are the two fits?
# Set `coef_gaps` to a Series of the four differences, **random minus ordered**: `random_coefs` minus the coefficients fitted to `first_rows`. Then set `gaps_in_se` to each gap divided by that coefficient's standard error in the **ordered** fit. Keep the signs.
# <!-- ko -->
# ### 두 적합은 얼마나 떨어져 있을까요?
# **무작위 분할의 계수에서 순차 분할의 계수를 뺀** 차이 네 개, 즉 `random_coefs`에서 `first_rows`로 구한 회귀계수를 뺀 값을 Series로 `coef_gaps`에 저장하세요. 그리고 각 차이를 **순차 분할** 적합의 표준오차로 나눈 값을 `gaps_in_se`에 저장하세요. 부호는 그대로 둡니다.

# %%
# BEGIN SOLUTION
ruler_fit = sm.OLS(first_rows["Sales"], sm.add_constant(first_rows[PREDICTORS])).fit()
# END SOLUTION
coef_gaps = random_coefs - ruler_fit.params.to_numpy()  # SOLUTION
gaps_in_se = coef_gaps / ruler_fit.bse.to_numpy()  # SOLUTION
gaps_in_se

# %% tags=["checks"]
about(topics="gaps in standard errors", minutes=9)
answer("coef_gaps", points=1)
answer("gaps_in_se", points=2)
hint({
    "en": "You may reuse any fit to `first_rows` that you have. pandas matches Series by label, so a `NaN` means that one says `const` where the other says `Intercept`: rename it, or use the bare values.",
    "ko": "`first_rows`에 적합한 결과가 있으면 다시 써도 됩니다. pandas는 Series를 레이블로 맞추므로, `NaN`이 나오면 한쪽은 `const`, 다른 쪽은 `Intercept`인 것입니다. 이름을 바꾸거나 값만 꺼내 쓰세요.",
})
step("ruler_fit", say={"en": "the coefficients fitted to `first_rows`, with an intercept", "ko": "절편을 넣어 `first_rows`에 적합한 계수"})
step("coef_gaps", say={"en": "each random-split coefficient minus the same ordered-split coefficient, with its sign", "ko": "무작위 분할의 각 계수에서 순차 분할의 같은 계수를 뺀 값(부호 포함)"})
step("gaps_in_se", say={"en": "each signed gap over that coefficient's standard error in the ordered fit alone", "ko": "부호를 살린 각 차이를 순차 분할 적합만의 해당 계수 표준오차로 나눈 값"})
mistake("ordered-minus-random", replace="random_coefs - ruler_fit.params.to_numpy()", by="ruler_fit.params.to_numpy() - random_coefs", say={
    "en": "Every gap has the right size and the opposite sign. Which fit is subtracted from which?",
    "ko": "차이의 크기는 맞지만 부호가 모두 반대입니다. 어느 적합에서 어느 적합을 빼야 하나요?",
})
mistake("random-fit-ruler", replace="ruler_fit.bse.to_numpy()", by='sm.OLS(random_rows["Sales"], sm.add_constant(random_rows[PREDICTORS])).fit().bse.to_numpy()', say={
    "en": "You divided by the standard errors of the random split. Which fit supplies the ruler in this question?",
    "ko": "무작위 분할의 표준오차로 나누었습니다. 이 문제에서 잣대로 삼는 것은 어느 적합인가요?",
})
conclusion("Radio has the largest gap, above two standard errors", 'gaps_in_se.abs().idxmax() == "Radio" and gaps_in_se["Radio"] > 2')

# %% [markdown] tags=["explanation"]
# Dividing by the standard error removes the units, so the four gaps can now be compared. Radio's is the largest, at more than two standard errors.<!-- for:gap_verdict --> It is tempting to call that significant. The next questions ask whether we may.<!-- end -->
# <!-- ko -->
# 표준오차로 나누면 단위가 사라지므로 네 차이를 서로 비교할 수 있습니다. Radio의 차이가 가장 크고 표준오차의 두 배를 넘습니다.<!-- for:gap_verdict --> 유의하다고 말하고 싶어지는데, 그래도 되는지를 이어지는 문제에서 따져 봅니다.<!-- end -->

# %% [markdown] tags=["question"]
# ### How many markets did both analysts use?
# Set `shared_markets` to the number of markets that are in both `random_rows` and `first_rows`. Set `fewest_shared` to the smallest number that *any* two sets of 140 rows out of 200 can have in common.
# <!-- ko -->
# ### 두 분석가가 함께 쓴 시장은 몇 곳일까요?
# `random_rows`와 `first_rows`에 모두 들어 있는 시장의 수를 `shared_markets`에 저장하세요. 또 200행에서 140행짜리 집합 두 개를 어떻게 고르더라도 겹칠 수밖에 없는 최소 행 수를 `fewest_shared`에 저장하세요.

# %%
shared_markets = len(random_rows.index.intersection(first_rows.index))  # SOLUTION
fewest_shared = len(random_rows) + len(first_rows) - len(ads)  # SOLUTION
shared_markets, fewest_shared

# %% tags=["checks"]
about(topics="overlapping samples", minutes=7)
answer("shared_markets", points=1, fixed=True)
answer("fewest_shared", points=1, fixed=True)
hint({
    "en": "A market keeps its index label when the table is shuffled. For the minimum, let the second set take every row that the first left out. How many more does it need?",
    "ko": "표를 섞어도 각 시장의 인덱스 레이블은 그대로입니다. 최솟값은, 첫 집합이 남긴 행을 두 번째 집합이 모두 가져간 뒤에 몇 행이 더 필요한지 생각해 보세요.",
})
step("shared_markets", say={"en": "the number of markets, identified by index label, that are in both training sets", "ko": "인덱스 레이블로 구별했을 때 두 훈련 데이터에 모두 들어 있는 시장의 수"})
step("fewest_shared", say={"en": "the smallest overlap that any two such sets can have, which is not the overlap to expect by chance", "ko": "그런 두 집합이 가질 수 있는 가장 작은 겹침(우연히 기대되는 겹침이 아님)"})

# %% [markdown] tags=["explanation"]
# More than half of each training set is common to both, whatever the seed. Noise in a shared market tends to push both fits the same way, so these are not two independent studies.
# <!-- ko -->
# 시드가 무엇이든 두 훈련 데이터는 절반 넘게 겹칩니다. 겹치는 시장의 오차는 두 적합을 대체로 같은 방향으로 움직이므로, 두 결과는 서로 독립인 연구가 아닙니다.

# %% [markdown] tags=["for:radio_gap_errors"]
# ## Coefficients as weighted sums
#
# A least-squares coefficient is a weighted sum of the responses, $b = \sum_i w_i y_i$. Here $y_i$ is Sales in market $i$. Its weight $w_i$ depends only on the budgets, and is zero if the market was left out of training. Under the classical assumptions, **any** weighted sum of the responses has
#
# $$\text{SE}\Big(\sum_i w_i y_i\Big) = \sigma \sqrt{\sum_i w_i^2}$$
#
# In practice an estimate stands in for $\sigma$. The next cell takes one from the residuals of the ordered fit, and finds the 200 weights behind the Radio coefficient. Its last line gives that coefficient's standard error.
# <!-- ko -->
# ## 가중합으로 본 회귀계수
#
# 최소제곱 회귀계수는 반응변수의 가중합 $b = \sum_i w_i y_i$입니다. $y_i$는 시장 $i$의 Sales입니다. 가중치 $w_i$는 광고비만으로 정해지며, 훈련에 쓰이지 않은 시장에서는 0입니다. 통상적인 가정 아래에서는 반응변수의 **어떤** 가중합에 대해서도 다음이 성립합니다.
#
# $$\text{SE}\Big(\sum_i w_i y_i\Big) = \sigma \sqrt{\sum_i w_i^2}$$
#
# 실제로는 $\sigma$ 자리에 추정값을 넣습니다. 다음 셀은 순차 분할의 잔차로 $\sigma$를 추정하고, Radio 회귀계수의 가중치 200개를 구합니다. 마지막 줄의 값이 이 회귀계수의 표준오차입니다.

# %%
market_design = np.c_[np.ones(len(ads)), ads[PREDICTORS]]
market_sales = ads["Sales"].to_numpy()


def radio_weights(rows):
    """Each market's weight in the Radio coefficient of a fit to `rows`."""
    used = ads.index.isin(rows.index)
    return np.linalg.pinv(market_design * used[:, None])[COEF_LABELS.index("Radio")]


first_rss = np.linalg.lstsq(market_design[:140], market_sales[:140], rcond=None)[1][0]
noise_sd = np.sqrt(first_rss / (140 - 4))
noise_sd * np.sqrt(np.sum(radio_weights(first_rows) ** 2))

# %% [markdown] tags=["question"]
# ### Do the two variances simply add?
# A familiar rule says that the difference of two estimates, $a$ and $b$, has standard error $\sqrt{\text{SE}_a^2 + \text{SE}_b^2}$. Find out when that is right.
#
# Write `se_of_gap(weights_a, weights_b, sigma)`. It takes two NumPy arrays of 200 weights, for $a$ and $b$, and the value of $\sigma$. It returns the standard error of $a - b$, whatever rows they share. The cell after yours compares it with the familiar rule for three pairs of training sets.
# <!-- ko -->
# ### 두 분산을 그냥 더해도 될까요?
# 두 추정값 $a$, $b$에 대해 차이의 표준오차가 $\sqrt{\text{SE}_a^2 + \text{SE}_b^2}$이라는 익숙한 공식이 있습니다. 이 공식이 언제 맞는지 알아봅시다.
#
# 함수 `se_of_gap(weights_a, weights_b, sigma)`를 작성하세요. 추정값 $a$와 $b$의 가중치 200개가 담긴 NumPy 배열 두 개와 $\sigma$의 값을 받아, 두 적합이 행을 얼마나 공유하든 $a - b$의 표준오차를 반환해야 합니다. 그다음 셀은 훈련 데이터 세 쌍, 즉 겹치지 않는 쌍(`no_overlap`), 두 분석가의 쌍(`two_analysts`), 한 행만 다른 쌍(`one_row_dropped`)에서 이 함수와 익숙한 공식을 비교합니다.


# %%
def se_of_gap(weights_a, weights_b, sigma):
    # BEGIN SOLUTION
    gap_variance = sigma**2 * np.sum((weights_a - weights_b) ** 2)
    return np.sqrt(gap_variance)
    # END SOLUTION


# %%
weight_pairs = {
    "no_overlap": (radio_weights(last_rows), radio_weights(first_rows)),
    "two_analysts": (radio_weights(random_rows), radio_weights(first_rows)),
    "one_row_dropped": (radio_weights(first_rows.tail(139)), radio_weights(first_rows)),
}
radio_gap_errors = pd.Series({pair: se_of_gap(a, b, noise_sd) for pair, (a, b) in weight_pairs.items()})
familiar_rule = {pair: noise_sd * np.sqrt(a @ a + b @ b) for pair, (a, b) in weight_pairs.items()}
pd.DataFrame({"se_of_gap": radio_gap_errors, "familiar rule": familiar_rule})

# %% tags=["checks"]
about(topics="the variance of a difference", minutes=16)
answer("radio_gap_errors", points=3)
hint({
    "en": "The difference a − b is itself a weighted sum of the same 200 responses. What weight does one market have in it?",
    "ko": "차이 a − b도 같은 반응값 200개의 가중합입니다. 그 가중합에서 시장 하나의 가중치는 얼마일까요?",
})
step("weights_a - weights_b", say={"en": "the weight that each market's response has in the difference of the two estimates", "ko": "두 추정량의 차에서 각 시장의 반응값이 갖는 가중치"})
step("np.sqrt(gap_variance)", say={"en": "the standard error of the difference, taken as one weighted sum of independent responses with standard deviation σ", "ko": "차를 표준편차가 σ인 독립 반응값들의 가중합 하나로 보고 구한 표준오차"})
mistake("variances-added", replace="(weights_a - weights_b) ** 2", by="weights_a**2 + weights_b**2", say={
    "en": "You add the two variances, which treats the fits as independent. If both used exactly the same rows, how much could their difference vary?",
    "ko": "두 분산을 더했으니 두 적합을 독립으로 본 것입니다. 두 적합이 똑같은 행을 썼다면 그 차이는 얼마나 변동할 수 있을까요?",
})
mistake("variance-returned", replace="np.sqrt(gap_variance)", by="gap_variance", say={
    "en": "Your function returns the variance of the gap. How is a standard error related to it?",
    "ko": "함수가 차이의 분산을 반환합니다. 표준오차는 분산과 어떤 관계인가요?",
})
conclusion("the familiar rule is exact without overlap", 'np.isclose(radio_gap_errors["no_overlap"], familiar_rule["no_overlap"], rtol=1e-9)')
conclusion("the analysts' gap varies less than one coefficient", 'radio_gap_errors["two_analysts"] < ruler_fit.bse["Radio"] < familiar_rule["two_analysts"]')
conclusion("nearly equal samples have a far smaller gap", 'radio_gap_errors["one_row_dropped"] < familiar_rule["one_row_dropped"] / 4')

# %% [markdown] tags=["explanation"]
# In the gap, a market has the weight $w_{a,i} - w_{b,i}$. Squaring and summing gives
#
# $$\text{Var}(a - b) = \text{SE}_a^2 + \text{SE}_b^2 - 2\sigma^2 \sum_i w_{a,i}\,w_{b,i}$$
#
# Without shared rows, each product in the last sum contains a zero, and the familiar rule is exact. With them, much of the noise cancels.<!-- for:ordered_errors --> The same Radio gap looks quite different on the three rulers:<!-- end -->
# <!-- ko -->
# 차이에서 각 시장의 가중치는 $w_{a,i} - w_{b,i}$입니다. 이를 제곱해서 더하면 다음과 같습니다.
#
# $$\text{Var}(a - b) = \text{SE}_a^2 + \text{SE}_b^2 - 2\sigma^2 \sum_i w_{a,i}\,w_{b,i}$$
#
# 겹치는 행이 없으면 마지막 합의 모든 곱에 0이 들어 있으므로 익숙한 공식이 정확합니다. 행이 겹치면 오차의 상당 부분이 상쇄됩니다.<!-- for:ordered_errors --> 그래서 같은 Radio 차이도 어느 잣대로 재느냐에 따라 달라 보입니다.<!-- end -->

# %% tags=["explanation"]
rulers = {
    "the familiar rule": familiar_rule["two_analysts"],
    "the ordered fit's SE": ordered_errors["Radio"],
    "the SE of the gap": radio_gap_errors["two_analysts"],
}
for ruler, length in rulers.items():
    print(f"Radio gap over {ruler}: {coef_gaps['Radio'] / length:.2f}")

# %% [markdown] tags=["question"]
# ### Was it a significance test?
# A colleague sees that the Radio entry of `gaps_in_se` is above 2, and says that this ratio is a t test at the 5% level of whether the fits differ. Is that reasoning sound?
# <!-- ko -->
# ### 유의성 검정이었을까요?
# 동료가 `gaps_in_se`의 Radio 값이 2를 넘는 것을 보고, 이 비율이 곧 두 적합의 차이에 대한 유의수준 5%의 t 검정이라고 말합니다. 이 논리는 타당할까요?

# %%
gap_verdict = "d"  # SOLUTION

# %% tags=["checks"]
about(topics="what a test needs", minutes=6)
choice(
    "gap_verdict",
    points=1,
    a=option(
        {"en": "Yes: an estimate divided by a standard error follows a t distribution.", "ko": "맞습니다. 추정값을 표준오차로 나눈 값은 t 분포를 따릅니다."},
        why={"en": "The divisor has to be the standard error of the very quantity on top. Ask what was on top here, and whose standard error was below.", "ko": "분모는 분자에 놓인 바로 그 양의 표준오차여야 합니다. 여기서 분자는 무엇이고 분모는 무엇의 표준오차였는지 생각해 보세요."},
    ),
    b=option(
        {"en": "Almost: with two estimates, dividing by √2 turns it into a valid test.", "ko": "거의 맞습니다. 추정값이 둘이므로 √2로 나누면 올바른 검정입니다."},
        why={"en": "The factor √2 belongs to two independent estimates of equal precision. These fits share most of their rows.", "ko": "√2는 정밀도가 같은 두 추정값이 독립일 때 나오는 값입니다. 두 적합은 대부분의 행을 공유합니다."},
    ),
    c=option(
        {"en": "No: shared rows make a gap noisier, so the ratio exaggerates the evidence.", "ko": "아닙니다. 행이 겹치면 차이의 변동이 커져서 증거가 과장됩니다."},
        why={"en": "Shared noise moves both fits together and cancels in their difference. Look at what overlap did to the standard errors in your table.", "ko": "공유된 오차는 두 적합을 함께 움직이므로 차이에서는 상쇄됩니다. 행이 겹칠 때 표준오차가 어떻게 되었는지 표에서 확인하세요."},
    ),
    d=option(
        {"en": "No: the divisor describes one estimate, not the gap between two of them.", "ko": "아닙니다. 분모는 차이가 아닌 추정값 하나의 변동을 나타냅니다."},
        why={"en": "The ratio gives a sense of scale, but the gap has a standard error of its own, so the t table does not apply to it.", "ko": "이 비율로 크기를 가늠할 수는 있지만, 차이의 표준오차는 따로 있으므로 t 분포표를 적용할 수 없습니다."},
    ),
)
hint({"en": "Compare what `se_of_gap` gives for `two_analysts` with the Radio entry of `ordered_errors`.", "ko": "`se_of_gap`으로 구한 `two_analysts`의 값을 `ordered_errors`의 Radio 값과 비교해 보세요."})

# %% [markdown] tags=["explanation"]
# `gaps_in_se` tells us how large a gap is beside the uncertainty that one analyst would report. That is useful, but its divisor is not the gap's standard error, so it has no 5% threshold. The right divisor happens to give an even larger ratio here, but that does not make the colleague's ratio a test.
#
# Nor could a test show that the analysts have different true coefficients: under our model both estimate the same $\beta$, so the gap has mean zero. A gap that is large beside its own standard error is either chance (we picked the largest of four after seeing them), or a sign that an assumption fails: the model's form, or equal noise in all markets.
# <!-- ko -->
# `gaps_in_se`는 한 분석가가 보고할 불확실성에 비해 차이가 얼마나 큰지를 알려 줍니다. 유용한 값이지만 분모가 차이의 표준오차가 아니므로 유의수준 5%의 임계값과 비교할 수는 없습니다. 올바른 분모로 나눈 비율이 더 크다고 해서 동료의 비율이 검정이 되는 것은 아닙니다.
#
# 또 검정을 하더라도 두 분석가의 참 회귀계수가 다르다는 결론은 나올 수 없습니다. 이 모형에서는 둘 다 같은 $\beta$를 추정하므로 차이의 기댓값이 0입니다. 차이가 자신의 표준오차에 비해 크다면 우연이거나(네 차이를 본 뒤에 가장 큰 것을 골랐습니다), 모형의 형태나 등분산 같은 가정이 맞지 않는다는 신호입니다.

# %% [markdown] tags=["question"]
# ### How well does the ordered fit predict?
# For $n$ rows with observed values $y_i$ and predictions $\hat y_i$,
#
# $$\text{RMSE} = \sqrt{\frac{1}{n}\sum_i (y_i - \hat y_i)^2}$$
#
# $$R^2 = 1 - \frac{\sum_i (y_i - \hat y_i)^2}{\sum_i (y_i - \bar y)^2}$$
#
# Both $n$ and the mean $\bar y$ belong to the rows being scored. Score the model fitted to `first_rows`, on `first_rows` and on `last_rows`. Set `ordered_rmse` and `ordered_r2` to Series labelled `train` and `test`.
# <!-- ko -->
# ### 순차 분할의 모형은 얼마나 잘 예측할까요?
# 행이 $n$개이고 관측값이 $y_i$, 예측값이 $\hat y_i$일 때 평균제곱근오차(RMSE)와 결정계수는 다음과 같습니다.
#
# $$\text{RMSE} = \sqrt{\frac{1}{n}\sum_i (y_i - \hat y_i)^2}$$
#
# $$R^2 = 1 - \frac{\sum_i (y_i - \hat y_i)^2}{\sum_i (y_i - \bar y)^2}$$
#
# $n$과 평균 $\bar y$는 모두 평가하는 행에서 구합니다. `first_rows`에 적합한 모형을 `first_rows`와 `last_rows`에서 각각 평가하고, 레이블이 `train`(훈련), `test`(테스트)인 Series를 `ordered_rmse`와 `ordered_r2`에 저장하세요.

# %%
# BEGIN SOLUTION
scored_rmse, scored_r2 = {}, {}
scored_model = LinearRegression().fit(first_rows[PREDICTORS], first_rows["Sales"])
for part, rows in {"train": first_rows, "test": last_rows}.items():
    rss = ((rows["Sales"] - scored_model.predict(rows[PREDICTORS])) ** 2).sum()
    tss = ((rows["Sales"] - rows["Sales"].mean()) ** 2).sum()
    scored_rmse[part] = np.sqrt(rss / len(rows))
    scored_r2[part] = 1 - rss / tss
# END SOLUTION
ordered_rmse = pd.Series(scored_rmse)  # SOLUTION
ordered_r2 = pd.Series(scored_r2)  # SOLUTION
ordered_rmse, ordered_r2

# %% tags=["checks"]
about(topics="training and test scores", minutes=13)
answer("ordered_rmse", points=2)
answer("ordered_r2", points=2)
hint({
    "en": "Fit once and predict twice. The Sales of `last_rows` should be used for scoring and for nothing else.",
    "ko": "적합은 한 번, 예측은 두 번 합니다. `last_rows`의 Sales는 평가에만 써야 합니다.",
})
step("rss", say={"en": "each part's squared prediction errors, added up, from the one model fitted to `first_rows`", "ko": "`first_rows`에 적합한 모형 하나로 구한 각 부분의 예측오차 제곱합"})
step("tss", say={"en": "each part's total sum of squares, about the mean Sales of the rows being scored", "ko": "평가하는 행의 Sales 평균을 기준으로 한 각 부분의 총제곱합"})
step("ordered_rmse", say={"en": "each part's root mean squared error, with the number of rows being scored as the divisor", "ko": "평가하는 행의 수를 분모로 한 각 부분의 RMSE"})
step("ordered_r2", say={"en": "each part's R² by the formula: one minus its own ratio of the two sums of squares", "ko": "공식대로 1에서 각 부분의 두 제곱합의 비를 뺀 R²"})
mistake("refitted-on-test", replace="scored_model.predict(", by='scored_model.fit(rows[PREDICTORS], rows["Sales"]).predict(', say={
    "en": "Your test score comes from a model refitted to the test rows. Whose coefficients are we trying to test?",
    "ko": "테스트 데이터에 다시 적합한 모형의 점수입니다. 평가하려는 것은 어느 행에서 구한 회귀계수인가요?",
})
mistake("test-rows-in-fit", replace='first_rows[PREDICTORS], first_rows["Sales"]', by='ads[PREDICTORS], ads["Sales"]', say={
    "en": "The model that you score was fitted to all 200 markets. Has it already seen the rows that should be new to it?",
    "ko": "평가한 모형이 200개 시장 전체에 적합되어 있습니다. 처음 보아야 할 행을 모형이 이미 본 것은 아닌가요?",
})
mistake("residual-df-divisor", replace="rss / len(rows)", by='rss / (len(rows) - 4 * (part == "train"))', say={
    "en": "Your training value divides by the residual degrees of freedom, as `mse_resid` does. What does the RMSE formula divide by?",
    "ko": "훈련 데이터의 값을 `mse_resid`처럼 잔차 자유도로 나누었습니다. RMSE 식의 분모는 무엇인가요?",
})
mistake("training-mean-baseline", replace='rows["Sales"].mean()', by='first_rows["Sales"].mean()', say={
    "en": "Your test R² uses the training mean as its baseline. Some authors do so, but which mean does this question ask for?",
    "ko": "테스트 R²의 기준으로 훈련 데이터의 평균을 썼습니다. 그렇게 정의하는 책도 있지만, 이 문제에서는 어느 평균을 쓰라고 했나요?",
})
conclusion("the ordered split scores better on its test rows", 'ordered_rmse["test"] < ordered_rmse["train"] and ordered_r2["test"] > ordered_r2["train"]')

# %% [markdown] tags=["explanation"]
# By both measures, the model does better on markets that it has never seen than on those it was fitted to.<!-- for:lower_test_error --> Before explaining that, we should find out how unusual it is.<!-- end -->
# <!-- ko -->
# 두 지표 모두에서 모형은 적합에 쓴 시장보다 처음 보는 시장을 더 잘 맞힙니다.<!-- for:lower_test_error --> 이유를 찾기 전에 이것이 얼마나 드문 일인지부터 알아보아야 합니다.<!-- end -->

# %% [markdown] tags=["for:lower_test_error"]
# ## Five hundred more splits
#
# The next two cells make 500 random splits into 140 and 60 rows, fit the model to each, and plot test RMSE (root mean squared error) against training RMSE. The two analysts' splits are marked.
# <!-- ko -->
# ## 분할을 500번 더 해 보면
#
# 다음 두 셀은 140행과 60행으로 나누는 무작위 분할을 500번 반복하면서 매번 모형을 적합하고, 훈련 RMSE(평균제곱근오차)와 테스트 RMSE를 그림으로 나타냅니다. 두 분석가의 분할은 따로 표시했습니다.

# %%
# Each row of this array is one split.
in_training = np.random.default_rng(0).random((500, len(ads))).argsort(axis=1) < 140
masked_designs = market_design.T * in_training[:, None, :]
split_coefs = np.linalg.solve(masked_designs @ market_design, masked_designs @ market_sales[:, None])[:, :, 0]
squared_misses = (market_sales - split_coefs @ market_design.T) ** 2
many_train_rmse = np.sqrt(squared_misses.mean(axis=1, where=in_training))
many_test_rmse = np.sqrt(squared_misses.mean(axis=1, where=~in_training))

# %% tags=["figure"]
rmse_figure, rmse_axes = plt.subplots(figsize=(6, 4), layout="constrained")
rmse_axes.plot(many_train_rmse, many_test_rmse, "o", color="#0072B2", alpha=0.4, markersize=4, label="other random splits")
rmse_axes.axline((many_train_rmse.mean(),) * 2, slope=1, color="black", linewidth=1, label="test = training")
for analyst_rows, analyst_marker, analyst_color, analyst_label in [
    (random_rows, "s", "white", "first analyst (random)"),
    (first_rows, "D", "#E69F00", "second analyst (ordered)"),
]:
    analyst_used = ads.index.isin(analyst_rows.index)
    analyst_coefs = np.linalg.pinv(market_design * analyst_used[:, None]) @ market_sales
    analyst_squares = (market_sales - market_design @ analyst_coefs) ** 2
    analyst_point = np.sqrt([analyst_squares[analyst_used].mean(), analyst_squares[~analyst_used].mean()])
    rmse_axes.plot(*analyst_point, analyst_marker, color=analyst_color, markeredgecolor="black", markersize=9, label=analyst_label)
rmse_axes.set(xlabel="Training RMSE (thousand units)", ylabel="Test RMSE (thousand units)")
rmse_axes.legend()
plt.show()

# %% [markdown] tags=["question"]
# ### How can the test error be the smaller one?
# The ordered split's test RMSE is below its training RMSE. In the light of the figure, what should you make of that?
# <!-- ko -->
# ### 테스트 오차가 어떻게 더 작을 수 있을까요?
# 순차 분할의 테스트 RMSE는 훈련 RMSE보다 작습니다. 그림에 비추어 이 결과를 어떻게 받아들여야 할까요?

# %%
lower_test_error = "a"  # SOLUTION

# %% tags=["checks"]
about(topics="luck in a split", minutes=5)
choice(
    "lower_test_error",
    points=1,
    a=option(
        {"en": "It is probably luck: the hard-to-predict markets fell in training.", "ko": "예측하기 어려운 시장이 우연히 훈련 쪽에 들어간 것 같습니다."},
        why={"en": "Many random splits lie below the line too. The luck of the draw is larger here than the optimism of the training error.", "ko": "무작위 분할 중에도 직선 아래에 놓이는 것이 많습니다. 여기서는 분할의 우연이 훈련 오차의 낙관적 편향보다 큽니다."},
    ),
    b=option(
        {"en": "It is probably a leak: an honest test error exceeds the training error.", "ko": "테스트 오차는 원래 더 커야 하므로 정보가 누출된 것 같습니다."},
        why={"en": "Training error is optimistic on average, not in every split. None of the 500 splits leaks, yet many lie below the line.", "ko": "훈련 오차는 평균적으로 낙관적일 뿐 매번 그런 것은 아닙니다. 500번의 분할에는 누출이 없지만 많은 점이 직선 아래에 있습니다."},
    ),
    c=option(
        {"en": "It is probably the method: ordered splits tend to give better models.", "ko": "순차 분할이 무작위 분할보다 더 좋은 모형을 만드는 것 같습니다."},
        why={"en": "Each split is scored on different markets, so a lower score may only mean an easier test. Choosing a split by its score rewards luck.", "ko": "분할마다 평가하는 시장이 다르므로 오차가 작은 것은 시험이 쉬웠다는 뜻일 수 있습니다. 점수를 보고 분할을 고르면 운을 고르는 셈입니다."},
    ),
    d=option(
        {"en": "It is probably arithmetic: 60 rows add up to less error than 140 do.", "ko": "60행의 오차 합이 140행보다 작아서 생긴 계산상의 결과 같습니다."},
        why={"en": "RMSE is built on a mean, so the number of rows is divided out. A sum of 60 squares is divided by 60, and a sum of 140 by 140.", "ko": "RMSE는 평균으로 계산하므로 행의 개수는 이미 나누어져 있습니다. 60개의 제곱합은 60으로, 140개의 제곱합은 140으로 나눕니다."},
    ),
)
hint({"en": "How many dots lie below the line? And when a split's training error is high, what happens to its test error?", "ko": "직선 아래에 있는 점은 얼마나 되나요? 훈련 오차가 큰 분할에서 테스트 오차는 어떤가요?"})
conclusion("the test error is often the lower one", "0.3 < (many_test_rmse < many_train_rmse).mean() < 0.8")
conclusion("training error is optimistic on average", "many_train_rmse.mean() < many_test_rmse.mean()")
conclusion("the two errors move in opposite directions", "np.corrcoef(many_train_rmse, many_test_rmse)[0, 1] < -0.8")
conclusion("the hardest market is in the first rows", "squared_misses.mean(axis=0).argmax() < 140")

# %% [markdown] tags=["explanation"]
# The dots slope downward because every split shares out the same markets: a badly predicted one raises whichever error it lands in. The hardest market of all lies among the first 140 rows, so the ordered split's test set is spared it. On average the test error is still the larger. For a steadier estimate, average over many splits, as cross-validation does.
# <!-- ko -->
# 점들이 오른쪽 아래로 늘어서는 것은 모든 분할이 같은 시장들을 나누어 갖기 때문입니다. 예측이 크게 빗나가는 시장은 자기가 들어간 쪽의 오차를 키웁니다. 가장 맞히기 어려운 시장이 처음 140행 안에 있어서 순차 분할의 테스트 데이터는 이를 피했습니다. 그래도 평균적으로는 테스트 오차가 더 큽니다. 더 안정적인 추정값이 필요하면 교차검증처럼 여러 분할의 평균을 냅니다.

# %% tags=["explanation"]
print(f"The test RMSE is the lower one in {(many_test_rmse < many_train_rmse).mean():.0%} of the splits.")
print(f"Mean RMSE: {many_train_rmse.mean():.3f} in training, {many_test_rmse.mean():.3f} in testing")
print(f"The hardest market is number {ads.index[squared_misses.mean(axis=0).argmax()]}.")

# %% [markdown] tags=["for:split_advice"]
# ## When the order means something
#
# Our markets come with no dates. For contrast, here is a simulated daily series that wanders at random. A simple forecaster joins its training points with straight lines, and carries the last value forward. We give it each kind of split.
# <!-- ko -->
# ## 순서에 의미가 있을 때
#
# 지금까지 본 시장 데이터에는 날짜가 없습니다. 비교를 위해 무작위로 오르내리는 모의 일별 시계열을 살펴봅시다. 훈련 데이터의 점들을 직선으로 잇고 마지막 값 이후로는 그 값을 유지하는 간단한 예측법에 두 가지 분할을 적용합니다.

# %% tags=["figure"]
walk_days = np.arange(200)
walk = 100 + np.random.default_rng(3).normal(size=200).cumsum()
walk_figure, walk_panels = plt.subplots(1, 2, figsize=(9, 3.5), sharey=True, layout="constrained")
for walk_axes, split_kind, known_days in zip(walk_panels, ["Random", "Ordered"], [in_training[0], walk_days < 140], strict=True):
    walk_forecast = np.interp(walk_days, walk_days[known_days], walk[known_days])
    walk_rmse = np.sqrt(np.mean((walk - walk_forecast)[~known_days] ** 2))
    walk_axes.plot(walk_days, walk_forecast, color="#0072B2", label="prediction")
    walk_axes.plot(walk_days[~known_days], walk[~known_days], "^", color="#E69F00", markersize=4, label="test days")
    walk_axes.set(xlabel="Day", title=f"{split_kind} split: test RMSE {walk_rmse:.1f}")
walk_panels[0].set_ylabel("Simulated daily sales")
walk_panels[0].legend()
plt.show()

# %% [markdown] tags=["question"]
# ### Which split suits which data?
# In four to six sentences, choose a split for each case and give your reason.
#
# 1. Daily sales of one shop, used to forecast the coming weeks. Say what the other split would get wrong.
# 2. Independent markets in a file sorted by TV budget, used to predict similar markets.
# 3. Our 200 markets, whose order has no known meaning. Should the two analysts' test scores decide the choice?
# <!-- ko -->
# ### 어떤 데이터에 어떤 분할이 맞을까요?
# 다음 각 경우에 알맞은 분할을 고르고 그 이유를 모두 4~6문장으로 설명하세요.
#
# 1. 한 가게의 일별 판매량으로 앞으로 몇 주를 예측합니다. 다른 분할을 쓰면 무엇이 잘못되는지도 쓰세요.
# 2. 서로 독립인 시장들을 TV 광고비 순으로 정렬한 파일이 있습니다. 이 파일로 비슷한 시장의 판매량을 예측합니다.
# 3. 두 분석가가 쓴 시장 200곳으로, 행 순서에 어떤 의미가 있는지는 알려져 있지 않습니다. 두 분석가의 테스트 점수를 보고 분할을 골라도 될까요?

# %% tags=["checks"]
about(topics="choosing a split", minutes=14)
written(
    "split_advice",
    points=4,
    rubric={
        "en": "- 1: chooses an ordered split for the daily sales, training on the past and testing on later days\n- 1: explains that a random split there lets later, neighbouring days inform the prediction, so the error looks too small\n- 1: chooses a random split for the sorted file, because an ordered one would test only on budgets outside the training range\n- 1: prefers a random split for our markets (or accepts either if the order is arbitrary), and rejects choosing by the test score",
        "ko": "- 1점: 일별 판매량에는 과거로 훈련하고 이후 날짜로 평가하는 순차 분할을 선택\n- 1점: 무작위 분할에서는 이웃한 미래 날짜의 정보가 예측에 쓰여 오차가 과소평가된다고 설명\n- 1점: 정렬된 파일에서는 순차 분할이 훈련 범위 밖의 광고비만 평가하게 되므로 무작위 분할을 선택\n- 1점: 시장 200곳에는 무작위 분할을 선택하고(순서가 임의라면 둘 다 가능하다는 답도 인정), 테스트 점수로 분할을 고르면 안 된다고 설명",
    },
    model={
        "en": "For the shop I would train on the earlier days and test on the later ones, since that is how the forecast will be used. A random split puts most test days between training days, so the model borrows from the future and its error looks too small. For the sorted file I would split at random: an ordered cut would train on one end of the TV budgets and test on the other, which measures extrapolation. For our markets either split is fair if the order is arbitrary, but a random one is safer because it does not rely on that. The test scores should not decide, as they come from different markets and vary widely by luck.",
        "ko": "가게의 판매량은 실제 예측 상황과 같도록 앞 기간으로 훈련하고 뒤 기간으로 평가하겠습니다. 무작위로 나누면 테스트 날짜 대부분이 훈련 날짜 사이에 끼어 미래의 정보를 쓰게 되므로 오차가 실제보다 작게 나옵니다. 정렬된 파일은 순서대로 자르면 TV 광고비의 한쪽 끝으로 훈련하고 반대쪽 끝을 평가하는 외삽이 되므로 무작위로 나누겠습니다. 시장 200곳은 순서가 임의라면 어느 쪽도 괜찮지만, 그 가정에 기대지 않는 무작위 분할이 더 안전합니다. 테스트 점수는 서로 다른 시장에서 잰 것이고 우연에 따라 크게 달라지므로 분할을 고르는 근거가 될 수 없습니다.",
    },
)
hint({"en": "In each case, ask what the model will know when it is really used, and which rows it will then have to predict.", "ko": "각 경우에 모형을 실제로 쓸 때 무엇을 알고 있고 어떤 행을 예측해야 하는지 생각해 보세요."})

# %% [markdown]
# ## Recap
#
# - Two splits of one table estimate the same true coefficients, from different rows.
# - Variances add for estimates from separate rows. Before you use that rule, count the rows that two fits share.
# - Fit on the training rows alone, and use the test rows only for scoring.
# - Choose the split before you see the scores, and make it imitate the way the model will be used.
# <!-- ko -->
# ## 정리
#
# - 한 표를 두 가지로 분할해도 추정하는 참 회귀계수는 같고, 추정에 쓰는 행만 다릅니다.
# - 서로 다른 행에서 구한 추정값이라면 분산을 더할 수 있습니다. 이 공식을 쓰기 전에 두 적합이 공유하는 행을 세어 봅니다.
# - 적합에는 훈련 데이터만 쓰고, 테스트 데이터는 평가에만 씁니다.
# - 분할 방법은 점수를 보기 전에, 모형이 실제로 쓰일 상황을 본떠서 정합니다.
