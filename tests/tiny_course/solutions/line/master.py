# %% tags=["lesson"]
lesson(
    title={"en": "Water and crop", "ko": "물과 수확량"},
    topics="a slope, R²",
    data=["plots.csv"],
    languages=["en", "ko"],
)

# %% [markdown]
# Thirty simulated plots were watered. How much does a litre add?
# <!-- ko -->
# 모의 실험으로 밭 30곳에 물을 주었습니다. 물 1리터는 수확량을 얼마나 늘릴까요?

# %%
import matplotlib.pyplot as plt
import pandas as pd
import statsmodels.formula.api as smf

plots = pd.read_csv("plots.csv")

# %% [markdown] tags=["question"]
# ### What does a litre add?
# Regress `crop` on `water`, with an intercept.
# <!-- ko -->
# ### 물 1리터의 효과는?
# 절편을 넣어 `crop`을 `water`에 회귀하세요.

# %%
fit = smf.ols("crop ~ water", plots).fit()  # SOLUTION
coefficients = fit.params  # SOLUTION
residual_df = len(plots) - 2  # SOLUTION

# %% tags=["checks"]
answer("coefficients", points=2)
answer("residual_df", points=1, fixed=True)
hint({"en": "The response goes left of `~`.", "ko": "반응변수는 `~`의 왼쪽에 씁니다."})
step("coefficients", say={"en": "the intercept and the slope of `crop` on `water`", "ko": "`crop`을 `water`에 회귀한 절편과 기울기"})
step("residual_df", say={"en": "the number of plots less the number of coefficients", "ko": "밭의 수에서 계수의 개수를 뺀 값"})
mistake("with-sun", replace='~ water"', by='~ sun"', say={"en": "This uses `sun`.", "ko": "`sun`을 사용했습니다."})
mistake("one-df", replace="- 2", by="- 1", say={"en": "The intercept costs one too.", "ko": "절편도 자유도를 하나 씁니다."})
conclusion("water raises the crop", 'fit.tvalues["water"] > 3')

# %% [markdown] tags=["explanation"]
# The slope is positive, so plots that get more water yield more on average.
# <!-- ko -->
# 기울기가 양수이므로 물을 많이 준 밭일수록 평균 수확량이 많습니다.

# %% [markdown] tags=["question"]
# ### How large is the noise?
# Estimate the error variance.
# <!-- ko -->
# ### 잡음은 얼마나 클까요?
# 오차분산을 추정하세요.

# %%
noise = fit.ssr / residual_df  # SOLUTION

# %% tags=["figure"]
if grader.filled(coefficients):
    figure, axes = plt.subplots(figsize=(4, 3), layout="constrained")
    axes.scatter(plots["water"], plots["crop"])

# %% tags=["checks"]
answer("noise", points=2)
step("fit.ssr", say={"en": "the sum of the squared residuals", "ko": "잔차제곱합"})
step("noise", say={"en": "the residual sum of squares per residual degree of freedom", "ko": "잔차제곱합을 잔차 자유도로 나눈 값"})
mistake("explained", replace="fit.ssr", by="fit.ess", say={"en": "`ess` is the explained sum.", "ko": "`ess`는 회귀제곱합입니다."})

# %% [markdown] tags=["question"]
# ### What do the residuals add up to?
# Choose one.
# <!-- ko -->
# ### 잔차의 합은?
# 하나를 고르세요.

# %%
residual_sum = "b"  # SOLUTION

# %% tags=["checks"]
choice(
    "residual_sum",
    points=1,
    a=option({"en": "The noise.", "ko": "오차분산"}, why={"en": "It is their squares that measure the noise, not their sum.", "ko": "잡음의 크기는 잔차의 합이 아니라 제곱합으로 잽니다."}),
    b=option({"en": "Zero.", "ko": "0"}, why={"en": "The intercept makes the residuals cancel on the fitted rows.", "ko": "절편이 있으면 적합에 쓴 행에서 잔차가 서로 상쇄됩니다."}),
)

# %% [markdown] tags=["question"]
# ### Does water cause the gain?
# Answer in two sentences.
# <!-- ko -->
# ### 물이 원인일까요?
# 두 문장으로 답하세요.

# %% tags=["checks"]
written(
    "cause",
    points=3,
    rubric={"en": "- 2: names sun as a confounder\n- 1: proposes a randomized trial", "ko": "- 2점: 일조량을 교란변수로 지적\n- 1점: 무작위 실험을 제안"},
    model={"en": "Not by this fit alone. Sunnier plots got more water, so $b_1$ carries both.", "ko": "이 적합만으로는 알 수 없습니다. 볕이 좋은 밭에 물을 더 주었으므로 $b_1$에는 두 효과가 섞여 있습니다."},
)

# %% [markdown]
# ## Recap
# A slope describes; an experiment explains.
# <!-- ko -->
# ## 정리
# 기울기는 관계를 요약할 뿐이며, 원인은 실험으로 밝힙니다.
