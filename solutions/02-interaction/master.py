# %% tags=["lesson"]
# %reload_ext autograder
lesson(
    title={"en": "Interaction: when one budget changes what another buys", "ko": "상호작용: 라디오 광고에 따라 달라지는 TV 광고의 기울기"},
    topics="a random split, interaction terms, conditional slopes, R² and squared correlation, RMSE",
    data=["Advertising.csv"],
    languages=["en", "ko"],
    in_code={"ko": {
        "TV × Radio: {products.iloc[0]:.2f} in market 1, {products.mean():.0f} on average": "TV × Radio: 첫 시장에서 {products.iloc[0]:.2f}, 평균 {products.mean():.0f}",
        "Its coefficient: {interaction_coefs['TV:Radio']:.8f} (t = {interaction_fit.tvalues['TV:Radio']:.1f})": "회귀계수: {interaction_coefs['TV:Radio']:.8f} (t = {interaction_fit.tvalues['TV:Radio']:.1f})",
        "Radio = {budget:6.3f} ({level}): TV slope {tv_slopes[level]:.6f}": "Radio = {budget:6.3f} ({level}): TV 기울기 {tv_slopes[level]:.6f}",
        "The steepest is {tv_slopes['max'] / tv_slopes['zero']:.1f} times the flattest.": "가장 큰 기울기는 가장 작은 기울기의 {tv_slopes['max'] / tv_slopes['zero']:.1f}배입니다.",
        "TV (thousand dollars)": "TV 광고비(천 달러)",
        "Sales (thousand units)": "판매량(천 개)",
        "Prediction at": "예측 직선",
        "Radio = {line_radio}": "라디오 = {line_radio}",
        "Radio (thousand dollars)": "라디오 광고비(천 달러)",
        "The product removes {1 - ladder_fits['interaction'].ssr / ladder_fits['additive'].ssr:.0%} of the additive RSS.": "곱 항은 가법 모형 RSS의 {1 - ladder_fits['interaction'].ssr / ladder_fits['additive'].ssr:.0%}를 없앱니다.",
        "squared correlation": "상관계수의 제곱",
        "training rows": "훈련 데이터",
        "test rows": "테스트 데이터",
        "perfect prediction": "완벽한 예측",
        "Predicted Sales (thousand units)": "예측 판매량(천 개)",
        "Actual Sales (thousand units)": "실제 판매량(천 개)",
        "Actual − predicted": "실제값 − 예측값",
        "t for TV²: {curved_fit.tvalues['I(TV ** 2)']:.1f}": "TV²의 t: {curved_fit.tvalues['I(TV ** 2)']:.1f}",
        "Slope at mean Radio, TV = {tv_budget:3.0f}: {curved_slope:.3f} (without TV²: {tv_slopes['mean']:.3f})": "Radio 평균, TV = {tv_budget:3.0f}의 기울기: {curved_slope:.3f} (TV² 없이 {tv_slopes['mean']:.3f})",
        "Residual skewness: {interaction_fit.resid.skew():.1f} without TV², {curved_fit.resid.skew():.1f} with it": "잔차의 왜도: TV² 없이 {interaction_fit.resid.skew():.1f}, 넣으면 {curved_fit.resid.skew():.1f}",
    }},
)

# %% [markdown]
# A company advertises one product in 200 markets.<!-- for:tv_slopes,manager_reply --> Its marketing manager wants a single number: **how much more do we sell for each extra thousand dollars of TV advertising?** The sales team doubts that there is one.<!-- end --> TV seems to pay best, its sales staff say, where people also hear about the product on the radio.
#
# <!-- for:lesson -->
# By the end of this lesson you can
#
# - hold out a random test set, and fit a model with an interaction;
# - read a slope that depends on another predictor;
# - say when $R^2$ is a squared correlation, and when it is not;
# - judge predictions by their RMSE and by a plot.
# <!-- end -->
#
# ## The model
#
# Each row is one market. `TV`, `Radio` and `Newspaper` are budgets in thousands of dollars, and `Sales` is in thousands of units. We leave `Newspaper` out here.
#
# An **additive** model gives TV the same slope in every market. To let the slope vary, we add the product of the two budgets as one more column, called an **interaction**:
#
# $$\hat y = b_0 + b_1\,\text{TV} + b_2\,\text{Radio} + b_3\,(\text{TV} \times \text{Radio})$$
#
# Here $\hat y$ is predicted Sales, and $b_0, \dots, b_3$ are the coefficients that least squares chooses. The terms in TV alone and Radio alone are the **main effects**. The model is still linear in its coefficients, so any regression routine can fit it.
# <!-- ko -->
# 어느 회사가 한 제품을 200개 시장에서 광고합니다.<!-- for:tv_slopes,manager_reply --> 마케팅 책임자는 숫자 하나를 원합니다. **TV 광고비를 천 달러 더 쓰면 판매량이 얼마나 늘어날까요?** 영업팀은 그런 숫자가 하나로 정해지지 않을 것이라고 봅니다.<!-- end --> 라디오 광고를 함께 내보낸 곳에서 TV 광고가 더 잘 통하는 것 같다는 것이 영업 현장의 이야기입니다.
#
# <!-- for:lesson -->
# 이 실습을 마치면 다음을 할 수 있습니다.
#
# - 테스트 데이터를 무작위로 떼어 두고 상호작용 모형을 적합합니다.
# - 다른 설명변수의 값에 따라 달라지는 기울기를 해석합니다.
# - 결정계수 $R^2$이 상관계수의 제곱과 같을 때와 다를 때를 구별합니다.
# - RMSE와 그림으로 예측을 평가합니다.
# <!-- end -->
#
# ## 모형
#
# 한 행이 시장 하나입니다. `TV`, `Radio`, `Newspaper`는 각각 TV, 라디오, 신문 광고비(천 달러)이고 `Sales`는 판매량(천 개)입니다. 여기서 `Newspaper`는 쓰지 않습니다.
#
# **가법 모형**에서는 TV의 기울기가 어느 시장에서나 같습니다. 기울기가 달라질 수 있게 하려면 두 광고비의 곱을 새 열로 추가합니다. 이 열을 **상호작용**(교호작용) 항이라고 합니다.
#
# $$\hat y = b_0 + b_1\,\text{TV} + b_2\,\text{Radio} + b_3\,(\text{TV} \times \text{Radio})$$
#
# $\hat y$은 판매량의 예측값이고 $b_0, \dots, b_3$은 최소제곱법으로 구한 회귀계수입니다. TV나 Radio만 들어 있는 항은 **주효과**라고 부릅니다. 회귀계수에 대해서는 여전히 선형이므로 보통의 회귀 함수로 적합할 수 있습니다.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from sklearn.model_selection import train_test_split

ads = pd.read_csv("Advertising.csv", index_col=0)
ads.head()

# %% [markdown] tags=["question"]
# ### Which markets do we keep back?
# A model is tuned to the rows that it was fitted on, so its errors there tend to flatter it. We fit on a **training set** and keep a **test set** for judging the result.
#
# Pass `ads`, as it is, to scikit-learn's `train_test_split`, which draws the rows at random. Hold out 30% of the rows (`test_size=0.3`), and pass `random_state=42` so that everyone draws the same markets. Set `split_sales_means` to a Series of the mean Sales in each part, labelled `train` and `test`.
# <!-- ko -->
# ### 어느 시장을 남겨 둘까요?
# 모형은 적합에 쓴 행에 맞춰져 있어서, 그 행에서 잰 오차는 실제보다 작게 나오기 쉽습니다. 그래서 **훈련 데이터**로 적합하고 **테스트 데이터**는 평가용으로 남겨 둡니다.
#
# 행을 무작위로 뽑아 나누는 scikit-learn의 `train_test_split`에 `ads`를 그대로 넘기세요. 30%를 테스트용으로 두고(`test_size=0.3`), 모두가 같은 시장을 뽑도록 `random_state=42`를 지정합니다. 두 부분의 평균 Sales를 레이블이 `train`(훈련), `test`(테스트)인 Series로 만들어 `split_sales_means`에 저장하세요.

# %%
# BEGIN SOLUTION
kept, held_out = train_test_split(ads, test_size=0.3, random_state=42)
# END SOLUTION
split_sales_means = pd.Series({"train": kept["Sales"].mean(), "test": held_out["Sales"].mean()})  # SOLUTION
split_sales_means

# %% tags=["checks"]
about(topics="a random split", minutes=6)
answer("split_sales_means", points=2)
hint({
    "en": "Given one table, the function returns two. Check their lengths: you should have 140 and 60 rows. A dictionary passed to `pd.Series` supplies the labels.",
    "ko": "표 하나를 넘기면 표 두 개가 반환됩니다. 각각 140행과 60행인지 확인하세요. `pd.Series`에 딕셔너리를 넘기면 키가 레이블이 됩니다.",
})
step('kept["Sales"].mean()', say={"en": "the mean Sales of the training part, from the random split of the unchanged table with the stated share and seed", "ko": "표를 그대로 두고 지정한 비율과 시드로 무작위 분할했을 때 훈련 데이터의 Sales 평균"})
step('held_out["Sales"].mean()', say={"en": "the mean Sales of the test part of that same split", "ko": "같은 분할에서 테스트 데이터의 Sales 평균"})
step("split_sales_means", say={"en": "the mean Sales of each part, under that part's label", "ko": "각 부분의 레이블을 붙인 부분별 Sales 평균"})
mistake("default-test-size", replace="test_size=0.3, ", by="", say={
    "en": "This split holds out scikit-learn's default share of the rows. How many rows does your test set have, and how many should it have?",
    "ko": "테스트 데이터의 비율이 scikit-learn의 기본값으로 되어 있습니다. 지금 테스트 데이터는 몇 행이고, 몇 행이어야 하나요?",
})
mistake("parts-swapped", replace="kept, held_out =", by="held_out, kept =", say={
    "en": "The two parts seem to have changed places. Which one does the function return first, and which should be the larger?",
    "ko": "두 부분이 서로 바뀐 것 같습니다. 함수가 먼저 반환하는 것은 어느 쪽이고, 더 커야 하는 것은 어느 쪽인가요?",
})

# %% [markdown] tags=["explanation"]
# The two means differ, although both parts come from one table. A random split makes them alike on average over many splits, not in each one. The seed has no statistical meaning: it only makes the draw repeatable.
# <!-- ko -->
# 같은 표에서 나왔는데도 두 평균은 다릅니다. 무작위 분할은 여러 번 반복했을 때 평균적으로 두 부분을 비슷하게 만들 뿐, 매번 같게 만들지는 않습니다. 시드에는 통계적 의미가 없으며 같은 추출을 재현하는 데만 쓰입니다.

# %% [markdown]
# The next cell picks the training and test markets by their positions<!-- for:split_sales_means -->, so that no later answer depends on a split of your own<!-- end -->. Use `training` and `testing` from here on.
# <!-- ko -->
# <!-- for:split_sales_means -->뒤의 답이 직접 나눈 결과에 좌우되지 않도록, <!-- end -->다음 셀에서 훈련용 시장과 테스트용 시장을 행 위치로 고릅니다. 이제부터는 `training`과 `testing`을 사용하세요.

# %%
drawn_order = np.random.RandomState(42).permutation(len(ads))
training, testing = ads.iloc[drawn_order[60:]].copy(), ads.iloc[drawn_order[:60]].copy()

# %% [markdown] tags=["question"]
# ### What does the interaction model say?
# Fit the interaction model, Sales on TV, Radio and their product, to `training`, with any library. Set `interaction_coefs` to a Series of its four coefficients, labelled `Intercept`, `TV`, `Radio` and `TV:Radio`.
# <!-- ko -->
# ### 상호작용 모형의 회귀계수는 얼마일까요?
# Sales를 TV, Radio, 그리고 둘의 곱으로 설명하는 상호작용 모형을 `training`에 적합하세요. 라이브러리는 무엇을 써도 됩니다. 회귀계수 네 개를 레이블이 `Intercept`(절편), `TV`, `Radio`, `TV:Radio`인 Series로 만들어 `interaction_coefs`에 저장하세요.

# %%
# BEGIN SOLUTION
interaction_fit = smf.ols("Sales ~ TV + Radio + TV:Radio", training).fit()
# END SOLUTION
interaction_coefs = interaction_fit.params  # SOLUTION
interaction_coefs

# %% tags=["checks"]
about(topics="fitting an interaction", minutes=7)
answer("interaction_coefs", points=3)
hint({
    "en": "In a statsmodels formula, `a:b` is the product of two columns and nothing else. With scikit-learn, make the product column yourself, and look for the intercept in `intercept_`.",
    "ko": "statsmodels 모형식에서 `a:b`는 두 열의 곱만을 뜻합니다. scikit-learn을 쓴다면 곱 열을 직접 만들고, 절편은 `intercept_`에서 찾으세요.",
})
step("interaction_fit", say={"en": "the coefficients of one fit to the training rows, with an intercept, both budgets as they are, and their product", "ko": "절편, 변환하지 않은 두 광고비, 그 곱을 모두 넣어 훈련 데이터에 적합한 한 모형의 계수"})
step("interaction_coefs", say={"en": "the interaction model's four coefficients, each under its own term's label", "ko": "각 항의 레이블을 붙인 상호작용 모형의 네 계수"})
mistake("product-only", replace="TV + Radio + TV:Radio", by="TV:Radio", say={
    "en": "This model has the product but no main effects. How many terms does the equation have, and how many does your fit have?",
    "ko": "곱 항만 있고 주효과가 없는 모형입니다. 식의 항은 몇 개이고, 적합한 모형의 항은 몇 개인가요?",
})
mistake("fitted-on-all-rows", replace=", training)", by=", ads)", say={
    "en": "These coefficients come from all 200 markets. If the test markets help to fit the model, what is left to test it on?",
    "ko": "200개 시장 전체로 구한 회귀계수입니다. 테스트용 시장까지 적합에 쓰면 무엇으로 모형을 평가할 수 있을까요?",
})
mistake("newspaper-left-in", replace='TV:Radio"', by='TV:Radio + Newspaper"', say={
    "en": "Newspaper seems to be among your predictors. Which columns does the equation name?",
    "ko": "설명변수에 Newspaper가 들어간 것 같습니다. 식에 나오는 열은 어느 것들인가요?",
})
conclusion("every slope is positive, and the interaction clearly so", 'interaction_coefs.min() > 0 and interaction_fit.tvalues["TV:Radio"] > 5')

# %% [markdown] tags=["explanation"]
# The product's coefficient is positive, as the sales team expected. It looks tiny, but a coefficient's size depends on its column's units, and this column runs into the thousands.
# <!-- ko -->
# 곱 항의 회귀계수는 영업팀의 예상대로 양수입니다. 아주 작아 보이지만 회귀계수의 크기는 열의 단위에 좌우되고, 이 열의 값은 수천에 이릅니다.

# %% tags=["explanation"]
products = ads["TV"] * ads["Radio"]
print(f"TV × Radio: {products.iloc[0]:.2f} in market 1, {products.mean():.0f} on average")
print(f"Its coefficient: {interaction_coefs['TV:Radio']:.8f} (t = {interaction_fit.tvalues['TV:Radio']:.1f})")

# %% [markdown]
# ## The fitted model
#
# From here on, use this fit of the interaction model: `b_intercept`, `b_tv`, `b_radio` and `b_product` are $b_0$ to $b_3$. `predict_sales` takes two numbers, or two columns.
# <!-- ko -->
# ## 적합한 모형
#
# 이제부터는 다음 셀에서 적합한 상호작용 모형을 사용하세요. `b_intercept`, `b_tv`, `b_radio`, `b_product`가 차례로 $b_0, \dots, b_3$입니다. `predict_sales`에는 숫자 두 개나 열 두 개를 넘길 수 있습니다.

# %%
training_design = np.c_[np.ones(len(training)), training[["TV", "Radio"]], training["TV"] * training["Radio"]]
b_intercept, b_tv, b_radio, b_product = np.linalg.lstsq(training_design, training["Sales"], rcond=None)[0]


def predict_sales(tv, radio):
    return b_intercept + b_tv * tv + b_radio * radio + b_product * tv * radio


# %% [markdown] tags=["question"]
# ### What goes with one more unit of TV?
# Hold Radio fixed and raise TV by 1. Work out from the model's equation how much $\hat y$ changes: that is the **TV slope** at this Radio budget.
#
# Set `tv_slopes` to a Series of the slope at three Radio budgets, labelled `zero` (no radio advertising), `mean` and `max` (the mean and the largest Radio in `training`).
# <!-- ko -->
# ### TV가 한 단위 늘면 예측값은 얼마나 달라질까요?
# Radio를 고정하고 TV를 1만큼 늘릴 때 $\hat y$이 얼마나 변하는지 모형의 식에서 구해 보세요. 이 변화량이 해당 Radio 값에서의 **TV 기울기**입니다.
#
# 세 가지 Radio 값에서의 기울기를 Series로 만들어 `tv_slopes`에 저장하세요. 레이블은 `zero`(라디오 광고 없음), `mean`(`training`의 Radio 평균), `max`(`training`의 Radio 최댓값)입니다.

# %%
# BEGIN SOLUTION
radio_budgets = training["Radio"]
radio_levels = pd.Series({"zero": 0.0, "mean": radio_budgets.mean(), "max": radio_budgets.max()})
# END SOLUTION
tv_slopes = b_tv + b_product * radio_levels  # SOLUTION
tv_slopes

# %% tags=["checks"]
about(topics="conditional slopes", minutes=8)
answer("tv_slopes", points=3)
hint({
    "en": "Two terms of the equation contain TV. Write the prediction at TV + 1, subtract the prediction at TV, and see what survives.",
    "ko": "식에서 TV가 들어 있는 항은 두 개입니다. TV + 1에서의 예측값에서 TV에서의 예측값을 빼고 무엇이 남는지 보세요.",
})
step("radio_levels", say={"en": "the three Radio budgets: none, and the mean and the largest among the training rows", "ko": "세 가지 Radio 광고비, 곧 0과 훈련 데이터에서의 평균 및 최댓값"})
step("tv_slopes", say={"en": "the change in predicted Sales for one more unit of TV, through both terms that contain TV, with Radio held at each budget", "ko": "Radio를 각 광고비에 고정하고 TV를 1 늘릴 때, TV가 든 두 항을 통해 생기는 예측 Sales의 변화량"})
mistake("one-slope-everywhere", replace="b_product * radio_levels", by="0 * radio_levels", say={
    "en": "You give the TV coefficient at every Radio budget. Which other term changes when TV goes up?",
    "ko": "모든 Radio 값에서 TV의 회귀계수를 그대로 답했습니다. TV가 늘 때 함께 변하는 항이 또 있지 않나요?",
})
mistake("levels-from-all-rows", replace='training["Radio"]', by='ads["Radio"]', say={
    "en": "Your Radio budgets seem to summarize all 200 markets. Which rows does the question take them from?",
    "ko": "Radio 값을 200개 시장 전체에서 구한 것 같습니다. 문제에서는 어느 행을 쓰라고 했나요?",
})
conclusion("the slope at the largest Radio is over twice that at zero", 'tv_slopes["max"] > 2 * tv_slopes["zero"] > 0')

# %% [markdown] tags=["explanation"]
# Collecting the terms in TV gives
#
# $$\hat y = (b_0 + b_2\,\text{Radio}) + (b_1 + b_3\,\text{Radio})\,\text{TV}$$
#
# At each Radio budget the model is a straight line in TV, with its own intercept and its own slope. Each unit of Radio adds $b_3$ to that slope, and over the range of these markets the small steps add up to a large change.
# <!-- ko -->
# TV가 들어 있는 항끼리 묶으면 다음과 같습니다.
#
# $$\hat y = (b_0 + b_2\,\text{Radio}) + (b_1 + b_3\,\text{Radio})\,\text{TV}$$
#
# Radio를 고정하면 모형은 TV에 대한 직선이 되고, 그 절편과 기울기는 Radio 값마다 다릅니다. Radio가 한 단위 늘면 기울기는 $b_3$만큼 커지고, 이 작은 변화가 쌓여 시장 사이에 큰 차이를 만듭니다.

# %% tags=["explanation"]
for level, budget in radio_levels.items():
    print(f"Radio = {budget:6.3f} ({level}): TV slope {tv_slopes[level]:.6f}")
print(f"The steepest is {tv_slopes['max'] / tv_slopes['zero']:.1f} times the flattest.")

# %% [markdown] tags=["for:tv_slopes", "for:radio_coef_meaning"]
# The lines below are the model's predictions at three Radio budgets, drawn over the training markets. An additive model would make them parallel.
# <!-- ko -->
# 아래 그림은 훈련 데이터 위에 세 가지 Radio 값에서의 예측 직선을 그린 것입니다. 가법 모형이라면 세 직선은 평행합니다.

# %% tags=["figure"]
figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")
dots = axes.scatter(training["TV"], training["Sales"], c=training["Radio"], cmap="cividis", s=20)
tv_ends = np.array([0, training["TV"].max()])
for line_radio, dashes in [(45, "-"), (25, "--"), (5, ":")]:
    axes.plot(tv_ends, predict_sales(tv_ends, line_radio), dashes, color="black", label=f"Radio = {line_radio}")
axes.set(xlabel="TV (thousand dollars)", ylabel="Sales (thousand units)")
axes.legend(title="Prediction at")
figure.colorbar(dots, label="Radio (thousand dollars)")
plt.show()

# %% [markdown] tags=["question"]
# ### What does the Radio coefficient mean?
# In the interaction model, what is $b_2$, the coefficient of Radio?
# <!-- ko -->
# ### Radio의 회귀계수는 무엇을 뜻할까요?
# 상호작용 모형에서 Radio의 회귀계수 $b_2$는 무엇일까요?

# %%
radio_coef_meaning = "c"  # SOLUTION

# %% tags=["checks"]
about(topics="reading a main effect", minutes=3)
choice(
    "radio_coef_meaning",
    points=2,
    a=option(
        {"en": "The Radio slope at any TV budget, if TV is held fixed.", "ko": "TV를 어느 값에 고정하든 똑같은 Radio 기울기"},
        why={"en": "That reading belongs to an additive model. Here a rise in Radio also raises the product, by an amount that depends on where TV is held.", "ko": "가법 모형에서 통하는 해석입니다. 이 모형에서는 Radio가 늘면 곱 항도 늘고, 그 크기는 TV를 어디에 고정했는지에 달려 있습니다."},
    ),
    b=option(
        {"en": "The Radio slope in a market with the average TV budget.", "ko": "TV 광고비가 평균인 시장에서의 Radio 기울기"},
        why={"en": "That would hold if TV had been centered on its mean. As the budgets stand, the product still adds to the slope in an average market.", "ko": "TV를 평균으로 중심화했을 때 성립하는 해석입니다. 원래 광고비를 쓰면 평균적인 시장에서도 곱 항이 기울기에 더해집니다."},
    ),
    c=option(
        {"en": "The Radio slope in a market that spends nothing on TV ads.", "ko": "TV 광고를 하지 않는 시장에서의 Radio 기울기"},
        why={"en": "The Radio slope is b₂ + b₃ × TV, which reduces to b₂ only where TV is zero.", "ko": "Radio 기울기는 b₂ + b₃ × TV이므로 TV가 0일 때에만 b₂와 같습니다."},
    ),
    d=option(
        {"en": "The Radio slope in a simple regression of Sales on Radio alone.", "ko": "Radio만으로 Sales를 설명하는 단순회귀의 기울기"},
        why={"en": "A simple regression pools markets with every TV budget. A coefficient generally changes when correlated columns, such as the product, join the model.", "ko": "단순회귀는 TV 광고비가 제각각인 시장을 한데 묶어 봅니다. 곱 항처럼 상관된 열이 모형에 들어오면 회귀계수는 대개 달라집니다."},
    ),
)
hint({"en": "Hold TV fixed and raise Radio by 1. By how much does the model's equation say that the prediction changes?", "ko": "TV를 고정하고 Radio를 1만큼 늘려 보세요. 모형의 식에서 예측값은 얼마나 달라지나요?"})
conclusion("zero is at the edge of the TV budgets", '(training["TV"] < 0.02 * training["TV"].max()).mean() < 0.05')

# %% [markdown] tags=["explanation"]
# An interaction works both ways: the Radio slope is $b_2 + b_3\,\text{TV}$. Each main effect is thus a slope at the point where the other budget is zero. Hardly any market spends so little on TV, so $b_2$ describes the very edge of the data.
# <!-- ko -->
# 상호작용은 두 변수에 대해 대칭이므로 Radio 기울기는 $b_2 + b_3\,\text{TV}$입니다. 즉 주효과는 다른 쪽 광고비가 0인 지점에서의 기울기입니다. TV 광고비가 그렇게 적은 시장은 거의 없으니 $b_2$는 데이터의 맨 가장자리를 설명하는 값입니다.

# %% [markdown]
# ## How good is the fit?
#
# Take any set of $n$ rows, with observed values $y_i$, their mean $\bar y$, and predictions $\hat y_i$. Then
#
# $$R^2 = 1 - \frac{\text{RSS}}{\text{TSS}}$$
#
# $$\text{RSS} = \sum_i (y_i - \hat y_i)^2$$
#
# $$\text{TSS} = \sum_i (y_i - \bar y)^2$$
#
# RSS is the residual sum of squares, and TSS the total sum of squares; they are also written SSE and SST. So $R^2$ is the share of squared error that the predictions save, compared with guessing $\bar y$ for every row.
# <!-- ko -->
# ## 얼마나 잘 맞을까요?
#
# 행이 $n$개이고 관측값이 $y_i$, 그 평균이 $\bar y$, 예측값이 $\hat y_i$일 때 결정계수는 다음과 같습니다.
#
# $$R^2 = 1 - \frac{\text{RSS}}{\text{TSS}}$$
#
# $$\text{RSS} = \sum_i (y_i - \hat y_i)^2$$
#
# $$\text{TSS} = \sum_i (y_i - \bar y)^2$$
#
# RSS는 잔차제곱합, TSS는 총제곱합이며, 각각 SSE, SST로 쓰기도 합니다. $R^2$은 모든 행을 $\bar y$로 예측할 때에 비해 제곱오차가 줄어든 비율입니다.

# %% [markdown] tags=["question"]
# ### How much does each term add?
# Fit three models of Sales to `training`, each with an intercept: TV alone, TV and Radio, and the interaction model. Set `r2_ladder` to a Series of their training $R^2$ (not adjusted), labelled `tv_only`, `additive` and `interaction`.
# <!-- ko -->
# ### 항을 하나 더할 때마다 얼마나 나아질까요?
# `training`에서 Sales에 대한 세 모형, 즉 TV만 쓴 모형, TV와 Radio를 쓴 모형, 상호작용 모형을 모두 절편을 넣어 적합하세요. 훈련 데이터의 $R^2$(수정 결정계수가 아닙니다)을 레이블이 `tv_only`(TV만), `additive`(가법), `interaction`(상호작용)인 Series로 만들어 `r2_ladder`에 저장하세요.

# %%
# BEGIN SOLUTION
ladder_terms = {"tv_only": "TV", "additive": "TV + Radio", "interaction": "TV * Radio"}
ladder_fits = {name: smf.ols(f"Sales ~ {terms}", training).fit() for name, terms in ladder_terms.items()}
# END SOLUTION
r2_ladder = pd.Series({name: fit.rsquared for name, fit in ladder_fits.items()})  # SOLUTION
r2_ladder

# %% tags=["checks"]
about(topics="R² of nested models", minutes=7)
answer("r2_ladder", points=2)
hint({
    "en": "Each model keeps the terms of the one before it. A statsmodels fit has an `rsquared`, and a scikit-learn model has a `score` method.",
    "ko": "각 모형은 앞 모형의 항을 모두 포함합니다. statsmodels 적합 결과에는 `rsquared`가, scikit-learn 모형에는 `score` 메서드가 있습니다.",
})
step('smf.ols(f"Sales ~ {terms}", training).fit()', say={"en": "three separate fits to the training rows, each with an intercept and all the terms of the one before", "ko": "각각 절편과 앞 모형의 모든 항을 포함하여 훈련 데이터에 따로 적합한 세 모형"})
step("r2_ladder", say={"en": "each model's unadjusted R² on the training rows", "ko": "각 모형의 훈련 데이터 R²(수정하지 않은 값)"})
mistake("adjusted-r2", replace="fit.rsquared", by="fit.rsquared_adj", say={
    "en": "These values carry a penalty for the number of predictors. Does 1 − RSS/TSS have one?",
    "ko": "설명변수의 개수에 대한 벌점이 반영된 값입니다. 1 − RSS/TSS에도 그런 벌점이 있나요?",
})
conclusion("Radio adds more than the product, which removes over half of what is left", "r2_ladder.diff().idxmax() == 'additive' and ladder_fits['interaction'].ssr < ladder_fits['additive'].ssr / 2")

# %% [markdown] tags=["explanation"]
# The climb from TV alone to the interaction model takes two steps, and Radio's is the larger, so the whole gain cannot be credited to the product. Yet the product removes more than half of the squared error that the additive model leaves. Only the first rung is the squared correlation of Sales with a single predictor.
# <!-- ko -->
# TV만 쓴 모형에서 상호작용 모형까지는 두 단계이고, 그중 Radio를 더하는 단계의 증가 폭이 더 큽니다. 따라서 전체 증가분을 곱 항의 공으로 돌릴 수는 없습니다. 그래도 곱 항은 가법 모형에 남아 있던 제곱오차를 절반 넘게 없앱니다. 세 값 가운데 설명변수 하나와 Sales의 상관계수를 제곱해서 얻을 수 있는 것은 첫 번째뿐입니다.

# %% tags=["explanation"]
print(f"corr(TV, Sales)² = {training['TV'].corr(training['Sales']) ** 2:.6f}")
print(f"The product removes {1 - ladder_fits['interaction'].ssr / ladder_fits['additive'].ssr:.0%} of the additive RSS.")

# %% [markdown] tags=["question"]
# ### Is R² a squared correlation?
# It is often said that $R^2 = \text{corr}(y, \hat y)^2$. Put that to the test. Write two functions, each of which takes two NumPy arrays and returns one number:
#
# - `r_squared`, by the definition $1 - \text{RSS}/\text{TSS}$, with $\bar y$ the mean of the `observed` values passed in;
# - `squared_correlation`, the square of Pearson's correlation between the arrays.
#
# The cell after yours tries both in three cases: the training rows, the test rows, and the test rows after a faulty report has added 3 to every prediction.
# <!-- ko -->
# ### R²은 상관계수의 제곱일까요?
# 흔히 $R^2 = \text{corr}(y, \hat y)^2$이라고 말합니다. 정말 그런지 확인해 봅시다. NumPy 배열 두 개를 받아 숫자 하나를 반환하는 함수를 두 개 작성하세요.
#
# - `r_squared`: 정의 $1 - \text{RSS}/\text{TSS}$대로 계산합니다. $\bar y$는 인수로 받은 `observed`의 평균입니다.
# - `squared_correlation`: 두 배열의 피어슨 상관계수를 제곱합니다.
#
# 그다음 셀은 훈련 데이터(`train`), 테스트 데이터(`test`), 그리고 보고 과정의 오류로 모든 예측값에 3이 더해진 테스트 데이터(`test_plus_3`)에 두 함수를 적용합니다.


# %%
def r_squared(observed, predicted):
    # BEGIN SOLUTION
    rss = np.sum((observed - predicted) ** 2)
    tss = np.sum((observed - observed.mean()) ** 2)
    return 1 - rss / tss
    # END SOLUTION


def squared_correlation(observed, predicted):
    return np.corrcoef(observed, predicted)[0, 1] ** 2  # SOLUTION


# %%
training_sales, testing_sales = training["Sales"].to_numpy(), testing["Sales"].to_numpy()
training_predicted = predict_sales(training["TV"], training["Radio"]).to_numpy()
testing_predicted = predict_sales(testing["TV"], testing["Radio"]).to_numpy()
prediction_cases = {
    "train": (training_sales, training_predicted),
    "test": (testing_sales, testing_predicted),
    "test_plus_3": (testing_sales, testing_predicted + 3),
}
r2_by_case = pd.Series({case: r_squared(*pair) for case, pair in prediction_cases.items()})
corr2_by_case = pd.Series({case: squared_correlation(*pair) for case, pair in prediction_cases.items()})
pd.DataFrame({"R²": r2_by_case, "squared correlation": corr2_by_case})

# %% tags=["checks"]
about(topics="R² and squared correlation", minutes=12)
answer("r2_by_case", points=3)
answer("corr2_by_case", points=1)
hint({
    "en": "Use only each function's own arguments, and compute both sums of squares from them. `np.corrcoef` returns a 2 × 2 matrix, of which you need one entry.",
    "ko": "함수 안에서는 인수만 사용하고, 두 제곱합도 인수로부터 계산하세요. `np.corrcoef`는 2 × 2 행렬을 반환하므로 그중 원소 하나를 골라야 합니다.",
})
step("rss", say={"en": "the sum of squared differences between the observed and predicted values passed in", "ko": "인수로 받은 관측값과 예측값의 차의 제곱합"})
step("tss", say={"en": "the total sum of squares of the observed values passed in, about their own mean", "ko": "인수로 받은 관측값의, 자신의 평균을 기준으로 한 총제곱합"})
step("1 - rss / tss", say={"en": "R² by its definition, one minus the unexplained share of the total sum of squares", "ko": "정의대로 구한 R², 곧 1에서 총제곱합 중 설명되지 않은 비율을 뺀 값"})
step("np.corrcoef(observed, predicted)[0, 1]", say={"en": "Pearson's correlation between the two arrays passed in, which centres each on its own mean", "ko": "인수로 받은 두 배열을 각자의 평균으로 중심화하여 구하는 피어슨 상관계수"})
step("np.corrcoef(observed, predicted)[0, 1] ** 2", say={"en": "the square of the correlation between observed and predicted values", "ko": "관측값과 예측값의 상관계수의 제곱"})
mistake("correlation-as-r2", replace="1 - rss / tss", by="np.corrcoef(observed, predicted)[0, 1] ** 2", say={
    "en": "Your `r_squared` returns the squared correlation, which assumes what we set out to test. Should predictions that are all too high score as well as accurate ones?",
    "ko": "`r_squared`가 상관계수의 제곱을 반환합니다. 확인하려던 등식을 미리 가정한 셈입니다. 예측값이 모두 지나치게 큰데도 정확한 예측과 점수가 같아도 될까요?",
})
mistake("explained-share", replace="1 - rss / tss", by="np.sum((predicted - observed.mean()) ** 2) / tss", say={
    "en": "This divides the spread of the predictions by TSS, which matches R² on the training rows only. Where does your function measure how far the predictions miss?",
    "ko": "예측값의 변동을 TSS로 나눈 값으로, 훈련 데이터에서만 R²과 일치합니다. 예측이 빗나간 정도는 함수의 어디에서 재고 있나요?",
})
mistake("arguments-reversed", replace="(observed - observed.mean())", by="(predicted - predicted.mean())", say={
    "en": "Your TSS measures the spread of the predictions, as happens when the two arguments change places. Whose variation is the model meant to explain?",
    "ko": "TSS를 예측값의 변동으로 계산했습니다. 두 인수의 순서가 바뀌면 이렇게 됩니다. 모형이 설명해야 하는 것은 어느 쪽의 변동인가요?",
})
mistake("correlation-not-squared", replace="[0, 1] ** 2", by="[0, 1]", say={
    "en": "This is the correlation itself. What does the function's name ask you to do with it?",
    "ko": "상관계수 자체를 반환했습니다. 함수 이름대로라면 한 단계가 더 필요하지 않나요?",
})
conclusion("the two agree on the training rows", 'np.isclose(r2_by_case["train"], corr2_by_case["train"], rtol=1e-10)')
conclusion("they are close but unequal on the test rows", '1e-9 < corr2_by_case["test"] - r2_by_case["test"] < 0.01')
conclusion("the shift costs much R²", 'r2_by_case["test_plus_3"] < r2_by_case["test"] - 0.05')

# %% [markdown] tags=["explanation"]
# The two columns agree on the training rows. On the test rows they are close, but compare the last digits. The faulty report parts them completely: $R^2$ falls, while the correlation does not notice that every prediction has moved.
# <!-- ko -->
# 훈련 데이터에서는 두 열이 일치합니다. 테스트 데이터에서는 비슷해 보여도 끝자리가 다릅니다. 3을 더한 경우에는 차이가 뚜렷합니다. $R^2$은 떨어지지만 상관계수는 예측값이 통째로 옮겨진 것을 전혀 알아채지 못합니다.

# %% [markdown] tags=["question"]
# ### When is the identity guaranteed?
# Which condition ensures that $R^2 = \text{corr}(y, \hat y)^2$ exactly?
# <!-- ko -->
# ### 등식은 언제 보장될까요?
# $R^2 = \text{corr}(y, \hat y)^2$이 정확히 성립하도록 보장하는 조건은 무엇일까요?

# %%
r2_identity_condition = "a"  # SOLUTION

# %% tags=["checks"]
about(topics="R² and squared correlation", minutes=4)
choice(
    "r2_identity_condition",
    points=1,
    a=option(
        {"en": "The rows being scored were fitted by least squares with an intercept.", "ko": "절편이 있는 최소제곱 모형을 훈련한 행에서 평가합니다."},
        why={"en": "The residuals then sum to zero and are uncorrelated with the predictions, which is all that the identity needs.", "ko": "이때 잔차는 합이 0이고 예측값과의 상관도 0입니다. 등식에 필요한 조건은 이 둘뿐입니다."},
    ),
    b=option(
        {"en": "The model has just a single predictor, whichever rows are being scored.", "ko": "어느 행을 평가하든, 모형의 설명변수가 단 하나뿐입니다."},
        why={"en": "One predictor is what lets you replace the predictions by x in the correlation. A single line can still be too high or too steep for new rows.", "ko": "설명변수가 하나이면 상관계수에서 예측값 대신 x를 쓸 수 있을 뿐입니다. 직선 하나도 새로운 행에서는 너무 높거나 가파를 수 있습니다."},
    ),
    c=option(
        {"en": "The errors are normally distributed, with one variance in all markets.", "ko": "오차가 정규분포를 따르고 분산이 모든 시장에서 같습니다."},
        why={"en": "Those assumptions serve t and F tests. The identity is algebra, and no distribution of the errors can make it exact in a given sample.", "ko": "t 검정과 F 검정에 필요한 가정입니다. 이 등식은 대수적인 성질이므로 오차의 분포로는 보장할 수 없습니다."},
    ),
    d=option(
        {"en": "The rows being scored were drawn at random from the same table of markets.", "ko": "평가할 행을 훈련 데이터와 같은 표에서 무작위로 뽑았습니다."},
        why={"en": "<!-- for:r2_by_case -->Our test rows were drawn that way, and their two values differ in the last digits. <!-- end -->A random draw makes the two values close, not equal.", "ko": "<!-- for:r2_by_case -->여기서 쓴 테스트 데이터도 그렇게 뽑았지만 두 값의 끝자리가 다릅니다. <!-- end -->무작위 추출은 두 값을 가깝게 할 뿐 같게 하지는 않습니다."},
    ),
)
hint({"en": "A correlation ignores any shift or stretch of the predictions. When could no shift or stretch improve them?", "ko": "예측값을 평행이동하거나 몇 배로 늘려도 상관계수는 그대로입니다. 그런 조정으로 예측을 더 개선할 수 없는 것은 언제일까요?"})

# %% [markdown] tags=["explanation"]
# The squared correlation is the $R^2$ that the predictions would earn after the best possible shift and stretch, so it is never below $R^2$. Least squares with an intercept has already made that adjustment on its own rows. On new rows nobody has, and there $R^2$ can even be negative.
# <!-- ko -->
# 상관계수의 제곱은 예측값의 위치와 배율을 최적으로 조정한 뒤에 얻는 $R^2$이므로 $R^2$보다 작을 수 없습니다. 절편이 있는 최소제곱법은 적합에 쓴 행에서 이미 그 조정을 마친 상태입니다. 새로운 행에서는 그렇지 않으며, $R^2$이 음수가 될 수도 있습니다.

# %% [markdown] tags=["question"]
# ### How far off is a prediction?
# The root mean squared error gives the size of the misses in the units of Sales:
#
# $$\text{RMSE} = \sqrt{\text{RSS} / n}$$
#
# Here $n$ is the number of rows being scored, with no correction for degrees of freedom. Using the observed `training_sales` and `testing_sales` and their predictions, set `interaction_rmse` to a Series labelled `train` and `test`.
# <!-- ko -->
# ### 예측은 얼마나 빗나갈까요?
# 평균제곱근오차(RMSE)는 예측이 빗나간 크기를 Sales의 단위로 나타냅니다.
#
# $$\text{RMSE} = \sqrt{\text{RSS} / n}$$
#
# $n$은 평가하는 행의 개수이며 자유도 보정은 하지 않습니다. 관측값 `training_sales`, `testing_sales`와 그 예측값으로 RMSE를 구해, 레이블이 `train`, `test`인 Series를 `interaction_rmse`에 저장하세요.

# %%
# BEGIN SOLUTION
train_mse = np.mean((training_sales - training_predicted) ** 2)
test_mse = np.mean((testing_sales - testing_predicted) ** 2)
# END SOLUTION
interaction_rmse = pd.Series({"train": train_mse, "test": test_mse}) ** 0.5  # SOLUTION
interaction_rmse

# %% tags=["checks"]
about(topics="RMSE", minutes=6)
answer("interaction_rmse", points=2)
hint({
    "en": "Read the name backwards: error, square, mean, root. `training_sales` goes with `training_predicted`, and likewise for `testing_sales`.",
    "ko": "오차를 구하고, 제곱하고, 평균을 내고, 제곱근을 취합니다. `training_sales`는 `training_predicted`와 짝이고 `testing_sales`도 마찬가지입니다.",
})
step("train_mse", say={"en": "the mean squared error of the given training predictions, divided by the number of training rows with no correction", "ko": "주어진 훈련 예측값의 평균제곱오차(자유도 보정 없이 훈련 행 수로 나눈 값)"})
step("test_mse", say={"en": "the mean squared error of the given test predictions, divided by the number of test rows with no correction", "ko": "주어진 테스트 예측값의 평균제곱오차(자유도 보정 없이 테스트 행 수로 나눈 값)"})
step("interaction_rmse", say={"en": "the square root of each part's mean squared error, in the units of Sales", "ko": "각 부분의 평균제곱오차의 제곱근(Sales 단위)"})
mistake("no-root", replace=" ** 0.5", by="", say={
    "en": "These are mean squared errors, in squared units. What brings them back to the units of Sales?",
    "ko": "단위가 제곱된 평균제곱오차입니다. Sales의 단위로 되돌리려면 무엇을 해야 할까요?",
})
conclusion("the two RMSEs are similar", '0.8 < interaction_rmse["test"] / interaction_rmse["train"] < 1.2')

# %% [markdown] tags=["explanation"]
# The model misses the test markets by about as much as the training markets, so there is no sign of overfitting: four coefficients have little room to chase the noise in 140 rows. Training error is optimistic on average, but any one test set can come out on either side of it.
# <!-- ko -->
# 테스트 데이터의 오차가 훈련 데이터와 비슷하므로 과적합의 징후는 없습니다. 회귀계수 네 개로는 140개 행의 잡음까지 따라가기 어렵습니다. 훈련 오차는 평균적으로 낙관적이지만, 한 번의 테스트 오차는 그보다 클 수도 작을 수도 있습니다.

# %% [markdown] tags=["for:prediction_plot_reading", "for:manager_reply"]
# A single number cannot show *where* a model misses. On the left below, perfect predictions would lie on the diagonal. On the right, the diagonal is laid flat by plotting the residuals, actual minus predicted.
# <!-- ko -->
# 숫자 하나로는 모형이 어디에서 빗나가는지 알 수 없습니다. 아래 왼쪽 그림에서 예측이 완벽하다면 점들은 대각선 위에 놓입니다. 오른쪽은 잔차(실제값 − 예측값)를 그려서 그 대각선을 수평으로 눕힌 것입니다.

# %% tags=["figure"]
figure, (left, right) = plt.subplots(1, 2, figsize=(9, 4), layout="constrained")
for shown_part, shown_label, color, marker in [("train", "training rows", "#0072B2", "o"), ("test", "test rows", "#E69F00", "^")]:
    shown_actual, shown_predicted = prediction_cases[shown_part]
    left.plot(shown_predicted, shown_actual, marker, color=color, markersize=4, label=shown_label)
    right.plot(shown_predicted, shown_actual - shown_predicted, marker, color=color, markersize=4)
left.axline((10, 10), slope=1, color="black", linewidth=1, label="perfect prediction")
right.axhline(0, color="black", linewidth=1)
left.set(xlabel="Predicted Sales (thousand units)", ylabel="Actual Sales (thousand units)")
right.set(xlabel="Predicted Sales (thousand units)", ylabel="Actual − predicted")
left.legend()
plt.show()

# %% [markdown] tags=["question"]
# ### What does the plot add?
# Compare the residuals at the lowest, middle and highest predictions. Which reading is sound?
# <!-- ko -->
# ### 그림에서 무엇을 더 알 수 있을까요?
# 예측값이 가장 작은 곳, 중간인 곳, 가장 큰 곳의 잔차를 비교하세요. 올바른 해석은 무엇일까요?

# %%
prediction_plot_reading = "d"  # SOLUTION

# %% tags=["checks"]
about(topics="reading a residual plot", minutes=4)
choice(
    "prediction_plot_reading",
    points=1,
    a=option(
        {"en": "R² is high, which suggests that what is left is noise with no pattern.", "ko": "R²이 높으므로 남은 것은 패턴이 없는 잡음으로 보입니다."},
        why={"en": "R² measures how large the misses are, not whether they follow a pattern. Small misses can still be systematic.", "ko": "R²은 오차의 크기를 잴 뿐 패턴의 유무는 알려 주지 않습니다. 작은 오차도 체계적일 수 있습니다."},
    ),
    b=option(
        {"en": "Some residuals are large, which suggests overfitting of the training rows.", "ko": "큰 잔차가 있으므로 모형이 훈련 데이터에 과적합된 것으로 보입니다."},
        why={"en": "Overfitting shows as small misses in training and much larger ones in testing.<!-- for:interaction_rmse --> Here the two RMSEs are alike.<!-- end -->", "ko": "과적합은 훈련 오차는 작고 테스트 오차는 훨씬 큰 모습으로 나타납니다.<!-- for:interaction_rmse --> 여기서는 두 RMSE가 비슷합니다.<!-- end -->"},
    ),
    c=option(
        {"en": "Predictions are too low at both ends, which suggests too small an intercept.", "ko": "양 끝에서 예측값이 너무 작으므로 절편을 낮게 잡은 것으로 보입니다."},
        why={"en": "Check the sign: a residual is actual minus predicted. Besides, a new intercept would move every prediction alike, the middle ones too.", "ko": "잔차는 실제값에서 예측값을 뺀 것이니 부호를 다시 보세요. 또 절편을 바꾸면 가운데를 포함한 모든 예측값이 똑같이 움직입니다."},
    ),
    d=option(
        {"en": "Predictions are too high at both ends, which suggests an overlooked curve.", "ko": "양 끝에서 예측값이 너무 크므로 곡선 관계를 놓친 것으로 보입니다."},
        why={"en": "Residuals tend to be negative at the ends and positive between them. Such an arch is a sign of curvature.", "ko": "잔차가 양 끝에서는 음수, 가운데에서는 양수인 경향이 있습니다. 이런 아치 모양은 곡선 관계의 신호입니다."},
    ),
)
hint({"en": "When a point lies below the horizontal line, which is larger: the actual value or the prediction?", "ko": "점이 수평선 아래에 있으면 실제값과 예측값 중 어느 쪽이 더 큰가요?"})
conclusion("both ends are overpredicted", "(lambda e: e[:14].mean() < 0 < e[50:90].mean() and e[-14:].mean() < 0)((training_sales - training_predicted)[training_predicted.argsort()])")
conclusion("Sales is concave in TV", 'smf.ols("Sales ~ TV * Radio + I(TV**2)", training).fit().tvalues["I(TV ** 2)"] < -4')

# %% [markdown] tags=["explanation"]
# The residuals form an arch. Adding TV² confirms a bend: its coefficient is clearly negative, so the TV slope flattens as the TV budget grows.<!-- for:tv_slopes --> Each of our `tv_slopes` is thus an average over TV budgets: too low where little is spent on TV, and too high where much is.<!-- end --> Curvature is a pattern in the residuals' *mean*. It is not the same as skewness, which is a lopsided spread about that mean and can remain after the curve is fitted.
# <!-- ko -->
# 잔차가 아치 모양을 이룹니다. TV²을 추가해 보면 회귀계수가 뚜렷한 음수이므로, TV 광고비가 클수록 기울기가 완만해진다는 것을 알 수 있습니다.<!-- for:tv_slopes --> 따라서 `tv_slopes`의 각 값은 여러 TV 광고비에 걸친 평균이며, TV 광고비가 적은 시장에는 너무 작고 많은 시장에는 너무 큽니다.<!-- end --> 곡선 관계는 잔차의 평균에 나타나는 패턴입니다. 잔차가 평균 주위에 비대칭으로 퍼지는 왜도와는 다른 현상이며, 왜도는 곡선을 적합한 뒤에도 남을 수 있습니다.

# %% tags=["explanation"]
curved_fit = smf.ols("Sales ~ TV * Radio + I(TV**2)", training).fit()
print(f"t for TV²: {curved_fit.tvalues['I(TV ** 2)']:.1f}")
for tv_budget in training["TV"].quantile([0.1, 0.9]):
    curved_slope = curved_fit.params["TV"] + curved_fit.params["TV:Radio"] * radio_levels["mean"] + 2 * curved_fit.params["I(TV ** 2)"] * tv_budget
    print(f"Slope at mean Radio, TV = {tv_budget:3.0f}: {curved_slope:.3f} (without TV²: {tv_slopes['mean']:.3f})")
print(f"Residual skewness: {interaction_fit.resid.skew():.1f} without TV², {curved_fit.resid.skew():.1f} with it")

# %% [markdown] tags=["question"]
# ### What do you tell the manager?
# The manager's draft report reads: "Each extra thousand dollars on TV will raise sales by $b_1$ thousand units in any market, and the high test $R^2$ proves it."
#
# In five to seven sentences, correct the claim about $b_1$ and offer better figures from your results. Say whether the residual plot gives any reason to qualify those figures, what the test set does show, and whether "will raise" is justified.
# <!-- ko -->
# ### 책임자에게 뭐라고 답할까요?
# 책임자의 보고서 초안에 이렇게 적혀 있습니다. "TV 광고비를 천 달러 늘리면 어느 시장에서나 판매량이 $b_1$천 개 늘어날 것이며, 테스트 데이터의 높은 $R^2$이 이를 증명한다."
#
# 5~7문장으로 답하세요. $b_1$에 대한 주장을 바로잡고, 직접 구한 결과 중 더 알맞은 수치를 제시하세요. 잔차 그림에 비추어 그 수치에 단서를 달아야 하는지, 테스트 결과가 실제로 보여 주는 것은 무엇인지, "늘리면 늘어날 것"이라는 표현이 타당한지도 설명하세요.

# %% tags=["checks"]
about(topics="reporting an interaction", minutes=13, needs=["tv_slopes"])
written(
    "manager_reply",
    points=4,
    rubric={
        "en": "- 1: says that $b_1$ is the TV slope only where Radio is zero, and shows that the slope rises with Radio, by two or more of its values or by $b_1 + b_3 \\times \\text{Radio}$\n- 1: says that the arch in the residuals points to a curve, such as a TV slope that flattens as TV grows, so that even these slopes do not hold at every TV budget\n- 1: reads the test $R^2$ or RMSE as evidence of good prediction in similar markets, not of a reading of one coefficient\n- 1: says that the budgets were observed, not assigned at random, so the fit alone does not show what changing one would cause",
        "ko": "- 1점: $b_1$은 Radio가 0일 때에만 TV 기울기임을 지적하고, 둘 이상의 기울기 값이나 $b_1 + b_3 \\times \\text{Radio}$를 들어 Radio가 클수록 기울기가 커진다고 설명\n- 1점: 잔차의 아치 모양이 곡선 관계(예: TV가 클수록 완만해지는 기울기)를 가리키므로 이 기울기들도 모든 TV 광고비에서 성립하지는 않는다고 설명\n- 1점: 테스트 $R^2$이나 RMSE는 비슷한 시장에서의 예측력을 보여 줄 뿐 회귀계수의 해석을 증명하지 않는다고 설명\n- 1점: 광고비가 무작위로 배정되지 않은 관측 자료이므로 적합만으로는 인과효과를 알 수 없다고 지적",
    },
    model={
        "en": "The coefficient $b_1$ is the TV slope only in a market with no radio advertising. Elsewhere the slope is $b_1 + b_3 \\times \\text{Radio}$, and at the largest Radio budget it is more than twice as steep. I would report the three values in `tv_slopes`, leading with the one at mean Radio. Even these are averages over TV budgets: the arch in the residuals suggests that the slope flattens as TV grows, so they promise too much where TV spending is already high. The test $R^2$ shows that the model predicts similar markets well, not that one slope fits them all. Finally, nobody assigned these budgets at random: larger markets may get more advertising and buy more anyway, so \"will raise\" needs an experiment.",
        "ko": "$b_1$은 라디오 광고를 하지 않는 시장에서만 TV 기울기입니다. 일반적으로 기울기는 $b_1 + b_3 \\times \\text{Radio}$이고, Radio가 최댓값일 때는 두 배 넘게 가파릅니다. 따라서 Radio 평균에서의 값을 중심으로 `tv_slopes`의 세 값을 함께 보고하겠습니다. 다만 잔차의 아치 모양은 TV 광고비가 클수록 기울기가 완만해짐을 시사하므로, 이 값들도 평균일 뿐이며 이미 TV에 많이 쓰는 시장에서는 기울기를 과대평가합니다. 테스트 $R^2$은 비슷한 시장의 판매량을 잘 예측한다는 뜻이지, 기울기가 어디서나 같다는 뜻이 아닙니다. 또 광고비는 무작위로 배정된 것이 아니어서 원래 잘 팔리는 큰 시장에 광고가 몰렸을 수 있으므로, 광고비를 늘리면 판매가 늘어난다고 말하려면 실험이 필요합니다.",
    },
)
hint({"en": "Look back at `tv_slopes` and at the residual plot. Then ask who chose each market's budgets, and why.", "ko": "`tv_slopes`와 잔차 그림을 다시 보세요. 그리고 각 시장의 광고비를 누가 어떤 이유로 정했을지 생각해 보세요."})

# %% [markdown]
# ## Recap
#
# - A product column lets the slope of one predictor depend on another. Report such a slope together with the value at which you read it.
# - Compute $R^2$ from its definition. A correlation forgives predictions that are shifted or stretched.
# - RMSE gives the size of the misses in the response's units, and a test set measures it on rows that the fit has not seen.
# - Report a score together with a plot of the residuals against the predictions.
# <!-- ko -->
# ## 정리
#
# - 곱 항을 넣으면 한 설명변수의 기울기가 다른 설명변수에 따라 달라질 수 있습니다. 이런 기울기는 어느 값에서 읽었는지와 함께 보고합니다.
# - $R^2$은 정의대로 계산합니다. 상관계수는 예측값의 위치나 배율이 어긋나도 달라지지 않습니다.
# - RMSE는 오차의 크기를 반응변수의 단위로 나타내며, 테스트 데이터를 쓰면 적합에 쓰지 않은 행에서 이를 잴 수 있습니다.
# - 점수를 보고할 때는 예측값에 대한 잔차 그림도 함께 제시합니다.
