# %% tags=["lesson"]
# %reload_ext autograder
lesson(
    title={"en": "How sure is a prediction?", "ko": "예측은 얼마나 확실할까요?"},
    topics="confidence and prediction intervals, coverage on held-out rows, extrapolation, a bootstrap standard error",
    data=["grunfeld.csv"],
    languages=["en", "ko"],
    in_code={
        "ko": {
            "Market value": "시장가치",
            "Investment": "투자액",
            "Capital stock": "자본스톡",
            "training rows": "훈련 데이터",
            "held-out rows": "테스트 데이터",
            "the three giants": "세 거대 기업",
            "fitted line": "회귀직선",
            "confidence interval": "신뢰구간",
            "prediction interval": "예측구간",
            "imagined firm": "가상의 기업",
            "Residual": "잔차",
            "The leverage h0 of new_row, given the training design matrix.": "훈련 데이터의 설계행렬에 대한 new_row의 레버리지 h0.",
            "largest among the rows": "기존 행의 최댓값",
            "fitted value:": "적합값:",
            "standard error of the mean response:": "평균반응의 표준오차:",
            "confidence interval:": "신뢰구간:",
            "prediction interval:": "예측구간:",
            "80% prediction interval:": "80% 예측구간:",
            "ratio of the widths:": "폭의 비:",
            "held-out rows with a negative lower limit:": "하한이 음수인 테스트 데이터의 행:",
            "giants' rows above the interval:": "구간보다 위에 있는 거대 기업의 행:",
            "giants' rows below the interval:": "구간보다 아래에 있는 거대 기업의 행:",
            "mean width on the held-out rows:": "테스트 데이터에서의 평균 폭:",
            "correlation in the training rows:": "훈련 데이터에서의 상관계수:",
            "correlation in the whole table:": "표 전체에서의 상관계수:",
            "adding one term for each predictor:": "변수마다 항을 하나씩 더한 값:",
            "the matrix formula:": "행렬 공식의 값:",
            "classical standard error:": "통상적 표준오차:",
            "resampling rows:": "행을 재표집:",
            "resampling whole firms:": "기업을 통째로 재표집:",
        }
    },
)

# %% [markdown]
# A firm is worth 600 million dollars on the market. A regression line gives one number for what it will invest in a year.
# <!-- for:held_out_coverage -->**How far off might that number be, and can we trust the margin that the software prints?**<!-- end -->
#
# <!-- for:lesson -->
# By the end you will be able to
#
# - build a confidence interval and a prediction interval, by hand and with statsmodels;
# - measure how often an interval holds rows that the model has not seen;
# - recognize extrapolation, even when each predictor looks ordinary;
# - get a standard error by the bootstrap.
# <!-- end -->
#
# ## Eleven firms, twenty years
# The data are real. Yehuda Grunfeld collected them for his 1958 thesis, and Christian Kleiber and Achim Zeileis later recovered his table. Our copy comes from statsmodels, which gives it as public domain.
# Each row is one US firm in one year from 1935 to 1954. Amounts are in millions of 1947 dollars.
#
# | column | meaning |
# |:--|:--|
# | `firm`, `year` | the firm's name, and the year |
# | `invest` | gross investment in that year |
# | `value` | market value of the firm |
# | `capital` | stock of plant and equipment |
#
# We put the three most valuable firms aside as `giants`. For the other eight, the odd years are the training rows, `train`, and the even years are `held_out`.
# `train_fit` is the regression of `invest` on `value`, fitted to `train` alone.
# <!-- ko -->
# 시장가치가 6억 달러인 기업이 있습니다. 회귀직선은 이 기업의 한 해 투자액을 숫자 하나로 예측합니다.
# <!-- for:held_out_coverage -->**이 숫자는 얼마나 빗나갈 수 있을까요? 프로그램이 출력하는 오차 범위는 믿어도 될까요?**<!-- end -->
#
# <!-- for:lesson -->
# 이 실습을 마치면 다음을 할 수 있습니다.
#
# - 신뢰구간과 예측구간을 공식으로도, statsmodels로도 구할 수 있습니다.
# - 모형이 보지 못한 행이 구간에 얼마나 자주 들어가는지 잴 수 있습니다.
# - 설명변수가 하나하나는 평범해 보일 때에도 외삽을 알아볼 수 있습니다.
# - 부트스트랩으로 표준오차를 구할 수 있습니다.
# <!-- end -->
#
# ## 11개 기업의 20년
# 실제 데이터입니다. 예후다 그룬펠드(Grunfeld)가 1958년 학위논문을 위해 수집했고, 뒤에 클라이버(Kleiber)와 차일라이스(Zeileis)가 원래의 표를 복원했습니다. 여기서는 statsmodels가 퍼블릭 도메인으로 제공하는 사본을 씁니다.
# 한 행은 미국 기업 하나의 한 해 기록이며, 기간은 1935년부터 1954년까지입니다. 금액의 단위는 1947년 기준 백만 달러입니다.
#
# | 열 | 뜻 |
# |:--|:--|
# | `firm`, `year` | 기업의 이름과 연도 |
# | `invest` | 그해의 총투자액 |
# | `value` | 기업의 시장가치 |
# | `capital` | 자본스톡(보유한 공장과 설비) |
#
# 시장가치가 가장 큰 세 거대 기업은 `giants`로 따로 둡니다. 나머지 여덟 기업의 홀수 해는 훈련 데이터 `train`, 짝수 해는 테스트 데이터 `held_out`입니다.
# `train_fit`은 `invest`를 반응변수, `value`를 설명변수로 하여 `train`에만 적합한 회귀모형입니다.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

firms = pd.read_csv("grunfeld.csv")
giant_names = ["General Motors", "US Steel", "General Electric"]
giants = firms[firms["firm"].isin(giant_names)]
smaller = firms[~firms["firm"].isin(giant_names)]
train = smaller[smaller["year"] % 2 == 1]
held_out = smaller[smaller["year"] % 2 == 0]

n_train = len(train)
train_fit = smf.ols("invest ~ value", train).fit()
train_fit.params.round(4)

# %% tags=["figure"]
line_figure, line_panel = plt.subplots(figsize=(6, 3.6), layout="constrained")
line_panel.plot(train["value"], train["invest"], "o", color="#0072B2", markersize=4, label="training rows")
line_panel.axline((0, train_fit.params.iloc[0]), slope=train_fit.params.iloc[1], color="black", label="fitted line")
line_panel.set(xlabel="Market value", ylabel="Investment")
line_panel.legend(frameon=False)
plt.show()

# %% [markdown]
# ## The model behind the intervals
# The model is $y = \beta_0 + \beta_1 x + \varepsilon$. The classical intervals take the errors $\varepsilon$ to be independent and normal, with mean 0 and one variance $\sigma^2$.
# Real firms need not oblige<!-- for:held_out_coverage -->, so we will first build the intervals and then test them<!-- end -->.
#
# With $n$ training rows, $\sigma^2$ is estimated by $s^2 = \text{RSS} / (n - 2)$, where RSS is the residual sum of squares.
# At a new value $x_0$ the fitted line gives $\hat y_0 = \hat\beta_0 + \hat\beta_1 x_0$.
# <!-- ko -->
# ## 구간의 바탕이 되는 모형
# 모형은 $y = \beta_0 + \beta_1 x + \varepsilon$입니다. 통상적 구간은 오차 $\varepsilon$이 서로 독립이고 평균이 0, 분산이 모두 $\sigma^2$인 정규분포를 따른다고 가정합니다.
# 실제 기업이 이 가정을 따른다는 보장은 없습니다.<!-- for:held_out_coverage --> 먼저 구간을 만든 다음 잘 맞는지 확인하겠습니다.<!-- end -->
#
# 훈련 데이터가 $n$행이고 잔차제곱합이 RSS일 때 $\sigma^2$은 $s^2 = \text{RSS} / (n - 2)$로 추정합니다.
# 새로운 값 $x_0$에서의 적합값은 $\hat y_0 = \hat\beta_0 + \hat\beta_1 x_0$입니다.

# %% [markdown] tags=["question"]
# ### What do such firms invest on average?
# The **mean response** at $x_0$ is the height of the true line there. Its estimate $\hat y_0$ has the standard error $s\sqrt{h_0}$, where the **leverage** $h_0$ grows with the distance from the training mean $\bar x$:
#
# $$h_0 = \frac{1}{n} + \frac{(x_0 - \bar x)^2}{\sum_i (x_i - \bar x)^2}$$
#
# With $t^*$ the number that leaves 2.5% in the right tail of the t distribution on $n - 2$ degrees of freedom, the 95% **confidence interval** is
#
# $$\hat y_0 \pm t^* \, s \sqrt{h_0}$$
#
# Use these formulas at $x_0 = 600$. Set `mean_se` to the standard error, and `mean_interval` to the lower and the upper limit, in that order.
# <!-- ko -->
# ### 이런 기업들은 평균적으로 얼마를 투자할까요?
# $x_0$에서의 **평균반응**은 그 위치에서 참 회귀직선의 높이입니다. 그 추정값 $\hat y_0$의 표준오차는 $s\sqrt{h_0}$이며, **레버리지** $h_0$는 훈련 데이터의 평균 $\bar x$에서 멀수록 커집니다.
#
# $$h_0 = \frac{1}{n} + \frac{(x_0 - \bar x)^2}{\sum_i (x_i - \bar x)^2}$$
#
# 자유도가 $n - 2$인 t 분포에서 오른쪽 꼬리의 확률이 2.5%가 되는 값을 $t^*$라고 하면 95% **신뢰구간**은 다음과 같습니다.
#
# $$\hat y_0 \pm t^* \, s \sqrt{h_0}$$
#
# $x_0 = 600$에서 이 공식으로 계산하세요. `mean_se`에는 표준오차를, `mean_interval`에는 하한과 상한을 이 순서로 저장하세요.

# %%
# BEGIN SOLUTION
centre = train_fit.params["Intercept"] + train_fit.params["value"] * 600
spread = np.sqrt(train_fit.scale)
mean_value = train["value"].mean()
value_squares = ((train["value"] - mean_value) ** 2).sum()
leverage = 1 / n_train + (600 - mean_value) ** 2 / value_squares
t_star = stats.t.ppf(0.975, n_train - 2)
# END SOLUTION
mean_se = spread * np.sqrt(leverage)  # SOLUTION
mean_interval = [centre - t_star * mean_se, centre + t_star * mean_se]  # SOLUTION

# %% tags=["checks"]
about(topics="confidence interval for a mean", minutes=10)
answer("mean_se", points=1)
answer("mean_interval", points=1)
hint({
    "en": "`train_fit.scale` is $s^2$, and `train_fit.params` holds the coefficients. `stats.t.ppf(q, df)` gives the number that has the share `q` of the distribution to its left.",
    "ko": "`train_fit.scale`은 $s^2$이고, 회귀계수는 `train_fit.params`에 있습니다. `stats.t.ppf(q, df)`는 그보다 왼쪽의 확률이 `q`가 되는 값을 돌려줍니다.",
})
step("leverage", say={"en": "the leverage h₀ at 600, from the training rows' number, mean and sum of squared deviations", "ko": "훈련 데이터의 행 수, 평균, 편차제곱합으로 구한 600에서의 레버리지 h₀"})
step("mean_se", say={"en": "the standard error of the mean response: s of the training fit, times the root of the leverage", "ko": "평균반응의 표준오차, 곧 훈련 적합의 s에 레버리지의 제곱근을 곱한 값"})
step("centre", say={"en": "the height of the training line at 600", "ko": "600에서 훈련 직선의 높이"})
step("t_star", say={"en": "t*, which leaves 2.5% in the right tail of the t distribution with n − 2 degrees of freedom", "ko": "자유도가 n − 2인 t 분포에서 오른쪽 꼬리에 2.5%를 남기는 t*"})
step("mean_interval", say={"en": "the limits that lie t* standard errors of the mean response below and above the fitted value", "ko": "적합값에서 평균반응 표준오차의 t*배만큼 아래와 위에 있는 두 한계"})
mistake(
    "variance-for-s",
    replace="np.sqrt(train_fit.scale)",
    by="train_fit.scale",
    say={
        "en": "This uses s² where the formula has s. In what units is `train_fit.scale`, and in what units should a standard error be?",
        "ko": "공식의 s 자리에 s²을 넣었습니다. `train_fit.scale`의 단위는 무엇이고, 표준오차의 단위는 무엇이어야 할까요?",
    },
)
mistake(
    "variance-for-sum",
    replace='((train["value"] - mean_value) ** 2).sum()',
    by='train["value"].var()',
    say={
        "en": "The leverage divides by the variance of `value`. The formula has a sum of squares there. How do the two differ?",
        "ko": "레버리지를 구할 때 `value`의 분산으로 나누었습니다. 공식의 분모는 제곱합입니다. 둘은 어떻게 다른가요?",
    },
)
mistake(
    "normal-quantile",
    replace="stats.t.ppf(0.975, n_train - 2)",
    by="1.96",
    say={
        "en": "The multiplier comes from the normal distribution, as if σ were known. Which distribution allows for having estimated it?",
        "ko": "σ를 아는 경우처럼 정규분포의 분위수를 곱했습니다. σ를 추정했다는 점을 반영하는 분포는 무엇인가요?",
    },
)
mistake(
    "one-tail",
    replace="0.975",
    by="0.95",
    say={
        "en": "This leaves 5% in each tail, which makes a 90% interval. How much should each tail hold?",
        "ko": "양쪽 꼬리에 5%씩 남겨 90% 구간이 되었습니다. 한쪽 꼬리에는 얼마를 남겨야 할까요?",
    },
)

# %% [markdown] tags=["question"]
# ### What will this one firm invest?
# A single firm does not sit on the true line. Our miss has two independent parts: the error in $\hat y_0$, and the firm's own $\varepsilon$. Their variances add, which gives the 95% **prediction interval**:
#
# $$\hat y_0 \pm t^* \sqrt{s^2 h_0 + s^2}$$
#
# Set `firm_interval` to its lower and upper limit at $x_0 = 600$, in that order.
# <!-- ko -->
# ### 바로 이 기업은 얼마를 투자할까요?
# 개별 기업은 참 회귀직선 위에 있지 않습니다. 예측오차는 $\hat y_0$의 추정오차와 그 기업의 오차 $\varepsilon$이라는 서로 독립인 두 부분으로 이루어집니다. 두 분산을 더하면 95% **예측구간**을 얻습니다.
#
# $$\hat y_0 \pm t^* \sqrt{s^2 h_0 + s^2}$$
#
# $x_0 = 600$에서의 하한과 상한을 이 순서로 `firm_interval`에 저장하세요.

# %%
firm_se = np.sqrt(mean_se**2 + train_fit.scale)  # SOLUTION NO PROMPT
firm_interval = [centre - t_star * firm_se, centre + t_star * firm_se]  # SOLUTION

# %% tags=["checks"]
about(topics="prediction interval", minutes=5)
answer("firm_interval", points=2)
hint({
    "en": "The centre and $t^*$ are those of `mean_interval`. The first term under the root is the square of something that you already have.",
    "ko": "구간의 중심과 $t^*$는 `mean_interval`에서와 같습니다. 근호 안의 첫째 항은 이미 구한 값의 제곱입니다.",
})
step("firm_se", say={"en": "the standard error for a single firm, in which the variances of the fitted value and of the firm's own error add before the root is taken", "ko": "적합값의 분산과 기업 자체 오차의 분산을 더한 뒤 제곱근을 취한, 기업 하나에 대한 표준오차"})
step("firm_interval", say={"en": "the limits that lie t* of these standard errors below and above the fitted value at 600", "ko": "600에서의 적합값에서 이 표준오차의 t*배만큼 아래와 위에 있는 두 한계"})
mistake(
    "added-standard-errors",
    replace="np.sqrt(mean_se**2 + train_fit.scale)",
    by="mean_se + np.sqrt(train_fit.scale)",
    say={
        "en": "This adds two standard deviations, which makes the interval too wide. For independent errors, what is it that adds?",
        "ko": "표준편차끼리 더해서 구간이 너무 넓어졌습니다. 오차가 서로 독립일 때 더할 수 있는 것은 무엇인가요?",
    },
)
mistake(
    "line-taken-as-known",
    replace="mean_se**2 + ",
    by="",
    say={
        "en": "This allows for the firm's own error, but treats the fitted line as the true one. Which term is missing?",
        "ko": "기업 자체의 오차는 반영했지만 적합한 직선을 참 회귀직선으로 취급했습니다. 어떤 항이 빠졌나요?",
    },
)
conclusion("the prediction interval is several times as wide", "firm_se > 3 * mean_se")

# %% tags=["explanation"]
print("fitted value:", round(centre, 4))
print("standard error of the mean response:", round(mean_se, 4))
print("confidence interval:", np.round(mean_interval, 4))
print("prediction interval:", np.round(firm_interval, 4))
print("ratio of the widths:", round(firm_se / mean_se, 1))

# %% [markdown] tags=["explanation"]
# The two intervals share a centre, and the prediction interval is several times as wide. Most of our doubt about one firm comes from the scatter around the line.
# <!-- ko -->
# 두 구간은 중심이 같고, 예측구간이 몇 배나 넓습니다. 개별 기업에 대한 불확실성은 대부분 직선 주위의 산포에서 옵니다.

# %% [markdown] tags=["question"]
# ### What would more data buy?
# Suppose that the model is right, and that we collect more and more independent rows like these. What happens to the widths of the 95% confidence interval and the 95% prediction interval at $x_0 = 600$?
# <!-- ko -->
# ### 데이터가 더 많으면 무엇이 나아질까요?
# 모형이 옳고, 지금과 같은 종류의 서로 독립인 행을 끝없이 더 모은다고 합시다. $x_0 = 600$에서 95% 신뢰구간과 95% 예측구간의 폭은 어떻게 될까요?

# %%
widths_with_more_rows = "c"  # SOLUTION

# %% tags=["checks"]
about(topics="interval widths", minutes=3, needs=["firm_interval"])
choice(
    "widths_with_more_rows",
    points=1,
    a=option(
        {"en": "Both of the intervals shrink towards a width of zero.", "ko": "두 구간의 폭이 모두 0에 가까워집니다."},
        why={
            "en": "More rows make s a better estimate of σ. They do not make σ smaller. Look at each term that the widths contain.",
            "ko": "행이 늘면 s가 σ를 더 정확히 추정할 뿐, σ 자체가 작아지지는 않습니다. 폭의 공식에 있는 항을 하나씩 살펴보세요.",
        },
    ),
    b=option(
        {"en": "Only the prediction interval shrinks towards zero.", "ko": "예측구간의 폭만 0에 가까워집니다."},
        why={
            "en": "The prediction interval contains the confidence interval, so it cannot become the narrower one.",
            "ko": "예측구간은 신뢰구간을 포함하므로 신뢰구간보다 좁아질 수 없습니다.",
        },
    ),
    c=option(
        {"en": "Only the confidence interval shrinks towards zero.", "ko": "신뢰구간의 폭만 0에 가까워집니다."},
        why={
            "en": "The leverage tends to zero, so the line becomes known. A new firm still has its own error, and its interval settles at about 1.96σ on each side.",
            "ko": "레버리지가 0에 가까워지므로 직선은 정확히 알게 됩니다. 그러나 새 기업의 오차는 그대로여서 예측구간은 양쪽으로 약 1.96σ씩 남습니다.",
        },
    ),
    d=option(
        {"en": "Both of them level off at a width above zero.", "ko": "둘 다 0보다 큰 폭에 머뭅니다."},
        why={
            "en": "The level stays at 95%, but that does not hold a width up. Follow both terms of the leverage as n grows.",
            "ko": "신뢰수준이 95%로 일정하다고 폭까지 유지되는 것은 아닙니다. n이 커질 때 레버리지의 두 항이 어떻게 되는지 보세요.",
        },
    ),
)
hint({
    "en": "The half-widths are $t^* s \\sqrt{h_0}$ and $t^* s \\sqrt{h_0 + 1}$. Take $s$, the quantile $t^*$ and the leverage $h_0$ one at a time. Where does each go as $n$ grows?",
    "ko": "두 구간의 폭의 절반은 $t^* s \\sqrt{h_0}$와 $t^* s \\sqrt{h_0 + 1}$입니다. $s$, 분위수 $t^*$, 레버리지 $h_0$를 하나씩 살펴보세요. $n$이 커지면 각각 어떤 값에 가까워지나요?",
})

# %% [markdown] tags=["for:band_limits"]
# ## Intervals for many rows at once
# `value_grid` is a table of seven market values, with 600 in the middle.
# <!-- ko -->
# ## 여러 행의 구간을 한꺼번에
# `value_grid`는 시장가치 일곱 개를 담은 표이며, 가운데 값이 600입니다.

# %%
value_grid = pd.DataFrame({"value": np.arange(0, 1201, 200)})

# %% [markdown] tags=["question"]
# ### Which intervals does statsmodels give?
# A fitted model's `get_prediction` method takes a table of new rows. The `summary_frame` method of its result gives two intervals: the columns that begin with `mean_ci` are the confidence limits for the mean investment at that market value, and those with `obs_ci` the prediction limits for one firm's investment. Its argument `alpha` sets the level, and the default of 0.05 gives 95% limits. Set
#
# - `band_limits` to the four columns of 95% limits from `train_fit` for the rows of `value_grid`. Its middle row is for 600;
# - `interval_80` to the lower and the upper limit, in that order, of the **80%** prediction interval at 600.
#
# The cell after the check draws your limits over the held-out rows.
# <!-- ko -->
# ### statsmodels는 어떤 구간을 줄까요?
# 적합한 모형의 `get_prediction` 메서드는 새 행들의 표를 받습니다. 그 결과의 `summary_frame` 메서드가 두 가지 구간을 돌려줍니다. `mean_ci`로 시작하는 열은 그 시장가치에서의 평균 투자액에 대한 신뢰구간, `obs_ci`로 시작하는 열은 한 기업의 투자액에 대한 예측구간의 하한과 상한입니다. 구간의 수준은 이 메서드의 인수 `alpha`로 정하며, 기본값 0.05가 95% 구간에 해당합니다. 다음을 구하세요.
#
# - `band_limits`: `train_fit`으로 구한 `value_grid` 각 행의 95% 구간의 하한과 상한, 모두 네 열입니다. 가운데 행이 600에 해당합니다.
# - `interval_80`: 600에서의 **80%** 예측구간의 하한과 상한을 이 순서로 담습니다.
#
# 확인 셀 다음의 셀은 구한 구간을 테스트 데이터 위에 그립니다.

# %%
# BEGIN SOLUTION
on_grid = train_fit.get_prediction(value_grid)
limit_columns = ["mean_ci_lower", "mean_ci_upper", "obs_ci_lower", "obs_ci_upper"]
middle_80 = on_grid.summary_frame(alpha=0.2).iloc[3]
# END SOLUTION
band_limits = on_grid.summary_frame()[limit_columns]  # SOLUTION
interval_80 = [middle_80["obs_ci_lower"], middle_80["obs_ci_upper"]]  # SOLUTION

# %% tags=["checks"]
about(topics="intervals with statsmodels", minutes=7)
answer("band_limits", points=1)
answer("interval_80", points=1)
hint({
    "en": "Display the whole frame first. If an `alpha` of 0.05 goes with 95%, which goes with 80%?",
    "ko": "먼저 표 전체를 출력해 보세요. 95% 구간의 `alpha`가 0.05라면 80% 구간에서는 얼마일까요?",
})
step("band_limits", say={"en": "the 95% confidence limits and prediction limits from `train_fit`, for each row of `value_grid`", "ko": "`value_grid`의 각 행에 대해 `train_fit`으로 구한 95% 신뢰한계와 예측한계"})
step("interval_80", say={"en": "the prediction limits for a single firm at 600, with 20% outside them in both tails together", "ko": "600에서 양쪽 꼬리를 합쳐 20%를 밖에 남기는, 기업 하나에 대한 예측한계"})
mistake(
    "level-for-alpha",
    replace="alpha=0.2",
    by="alpha=0.8",
    say={
        "en": "This is a 20% interval. Is `alpha` the share that the interval should hold, or the share that it may miss?",
        "ko": "20% 구간을 구했습니다. `alpha`는 구간에 들어갈 비율일까요, 구간을 벗어날 비율일까요?",
    },
)
mistake(
    "alpha-halved",
    replace="alpha=0.2",
    by="alpha=0.1",
    say={
        "en": "This is a 90% interval. The library shares `alpha` between the two tails itself.",
        "ko": "90% 구간을 구했습니다. `alpha`를 양쪽 꼬리로 나누는 일은 라이브러리가 합니다.",
    },
)
mistake(
    "mean-for-firm",
    replace='[middle_80["obs_ci_lower"], middle_80["obs_ci_upper"]]',
    by='[middle_80["mean_ci_lower"], middle_80["mean_ci_upper"]]',
    say={
        "en": "These are the limits for the mean response. Which columns are for a single new observation?",
        "ko": "평균반응의 신뢰구간을 구했습니다. 새 관측값 하나에 대한 구간은 어느 열에 있나요?",
    },
)
conclusion("the confidence band bends visibly", "on_grid.se_mean.max() > 2 * on_grid.se_mean.min()")
conclusion("the prediction band hardly bends", "on_grid.se_obs.max() < 1.15 * on_grid.se_obs.min()")

# %% tags=["figure"]
band_figure, band_panel = plt.subplots(figsize=(6, 3.8), layout="constrained")
if np.shape(band_limits) == (7, 4):
    drawn_limits = np.sort(np.asarray(band_limits), axis=1).T
    band_panel.fill_between(value_grid["value"], drawn_limits[0], drawn_limits[3], color="#D6E9F5", label="prediction interval")
    band_panel.fill_between(value_grid["value"], drawn_limits[1], drawn_limits[2], color="#7DB7DD", label="confidence interval")
band_panel.plot(held_out["value"], held_out["invest"], "s", color="#D55E00", markersize=3.5, label="held-out rows")
band_panel.set(xlabel="Market value", ylabel="Investment")
band_panel.legend(frameon=False, loc="upper left")
plt.show()

# %% tags=["explanation"]
print("80% prediction interval:", np.round(interval_80, 4))
band_limits.set_index(value_grid["value"]).round(4)

# %% [markdown] tags=["explanation"]
# <!-- for:firm_interval -->The row for 600 repeats the limits found by hand. <!-- end -->Both bands are narrowest at the training mean of `value`, but only the inner one bends visibly<!-- for:firm_interval -->: in the outer one, $h_0$ is small beside the 1 that is added to it<!-- end -->.
# <!-- ko -->
# <!-- for:firm_interval -->600에 해당하는 행은 공식으로 구한 값과 같습니다. <!-- end -->두 띠 모두 훈련 데이터의 `value` 평균에서 가장 좁지만, 눈에 띄게 휘는 것은 안쪽 띠뿐입니다.<!-- for:firm_interval --> 바깥쪽 띠에서는 $h_0$에 그보다 훨씬 큰 1이 더해지기 때문입니다.<!-- end -->

# %% [markdown] tags=["question"]
# ### Does 95% mean 95%?
# The share of rows whose response lies between their own two limits is the **coverage**. For every row of `held_out`, take the 95% confidence interval and the 95% prediction interval from `train_fit`, and see whether each holds that row's `invest`.
#
# Set `held_out_coverage` to a Series of the two shares, between 0 and 1, labelled `confidence` and `prediction`.
#
# Then look at the share labelled `confidence`, which is far below 95%. What does it tell us about whether the confidence intervals work as they should? Set `coverage_reading` to the letter of the best answer.
# <!-- ko -->
# ### 95%는 정말 95%일까요?
# 반응값이 자기 구간의 하한과 상한 사이에 들어가는 행의 비율을 **포함률**이라고 합니다. `train_fit`으로 `held_out`의 모든 행에서 95% 신뢰구간과 95% 예측구간을 구하고, 그 행의 `invest`가 각 구간에 들어가는지 확인하세요.
#
# 0과 1 사이의 두 비율을 Series로 만들어 `held_out_coverage`에 저장하세요. 레이블은 `confidence`(신뢰구간)와 `prediction`(예측구간)입니다.
#
# 이어서 95%에 크게 못 미치는 `confidence`의 비율을 보세요. 이 비율은 신뢰구간이 제 역할을 하는지에 대해 무엇을 알려 주나요? 가장 알맞은 보기를 `coverage_reading`에 저장하세요.

# %%
# BEGIN SOLUTION
tested = held_out
limits = train_fit.get_prediction(tested).summary_frame()
in_mean_band = tested["invest"].between(limits["mean_ci_lower"].to_numpy(), limits["mean_ci_upper"].to_numpy())
in_firm_band = tested["invest"].between(limits["obs_ci_lower"].to_numpy(), limits["obs_ci_upper"].to_numpy())
# END SOLUTION
held_out_coverage = pd.Series({"confidence": in_mean_band.mean(), "prediction": in_firm_band.mean()})  # SOLUTION
coverage_reading = "a"  # SOLUTION

# %% tags=["checks"]
about(topics="coverage", minutes=10, needs=["band_limits"])
answer("held_out_coverage", points=2)
choice(
    "coverage_reading",
    points=1,
    a=option(
        {"en": "Little, since they aim at something that no single row shows.", "ko": "개별 행에서는 볼 수 없는 값을 겨냥하므로 알 수 있는 것이 적습니다."},
        why={
            "en": "They aim at the mean response. Single firms scatter around it, so even a perfect confidence interval would hold few of them.",
            "ko": "신뢰구간은 평균반응을 겨냥합니다. 개별 기업은 그 주위에 흩어져 있으므로 완벽한 신뢰구간이라도 그중 일부만 포함합니다.",
        },
    ),
    b=option(
        {"en": "They fail, since the line was overfitted to the training rows.", "ko": "직선이 훈련 데이터에 과적합되어 제 역할을 못 한다는 뜻입니다."},
        why={
            "en": "Two coefficients can hardly overfit this many rows. Compute the same share on the training rows: it is low there too.",
            "ko": "회귀계수 두 개로 이만큼의 행에 과적합되기는 어렵습니다. 훈련 데이터에서 같은 비율을 구해 보세요. 거기서도 낮습니다.",
        },
    ),
    c=option(
        {"en": "They fail, since the errors are not normally distributed.", "ko": "오차가 정규분포를 따르지 않아 제 역할을 못 한다는 뜻입니다."},
        why={
            "en": "The errors may well not be normal, but this share cannot show it. It would be low with exactly normal errors too.",
            "ko": "오차가 정규분포를 따르지 않을 수는 있지만 이 비율로는 알 수 없습니다. 오차가 정확히 정규분포를 따라도 이 비율은 낮습니다.",
        },
    ),
    d=option(
        {"en": "Little, since so few held-out rows can fall that short by chance.", "ko": "행이 적으면 우연만으로도 이만큼 낮게 나오므로 알 수 있는 것이 적습니다."},
        why={
            "en": "With this many rows, chance moves a share by several percentage points. The shortfall is far greater, and more held-out rows would not close it.",
            "ko": "이 정도의 행 수에서 우연에 의한 차이는 몇 퍼센트포인트입니다. 지금의 차이는 훨씬 크고, 테스트 데이터를 늘려도 없어지지 않습니다.",
        },
    ),
)
hint({
    "en": "A row counts only if it passes both limits, and the mean of True and False values is a share. If pandas refuses to compare two Series, their row labels differ: use `.to_numpy()`.",
    "ko": "하한과 상한의 조건을 모두 만족하는 행만 셉니다. True와 False의 평균이 곧 비율입니다. pandas가 두 Series의 비교를 거부하면 행 레이블이 다른 것이므로 `.to_numpy()`를 쓰세요.",
})
step('limits["obs_ci_lower"]', say={"en": "each held-out row's own 95% limits, predicted from `train_fit` with no refitting", "ko": "다시 적합하지 않고 `train_fit`으로 구한 `held_out` 각 행의 95% 한계"})
step("held_out_coverage", say={"en": "the share of held-out rows whose observed `invest` lies between both of that row's own limits, for each kind of interval", "ko": "구간의 종류마다, `held_out`에서 관측된 `invest`가 그 행 자신의 두 한계 사이에 드는 행의 비율"})
mistake(
    "coverage-on-training-rows",
    replace="tested = held_out",
    by="tested = train",
    say={
        "en": "These shares are for the rows that the line was fitted to. Which rows has the model not seen?",
        "ko": "직선을 적합하는 데 쓴 행에서 비율을 구했습니다. 모형이 보지 못한 행은 어느 것인가요?",
    },
)
mistake(
    "fitted-in-own-interval",
    replace=['in_mean_band = tested["invest"]', 'in_firm_band = tested["invest"]'],
    by=['in_mean_band = limits["mean"]', 'in_firm_band = limits["mean"]'],
    say={
        "en": "Every row counts as covered. That happens when the predictions are compared with their own intervals, or when passing one limit is enough. What should lie between the two limits?",
        "ko": "모든 행이 포함된 것으로 나왔습니다. 예측값을 그 자신의 구간과 비교하거나, 하한과 상한 중 한쪽 조건만 만족해도 세면 이렇게 됩니다. 하한과 상한 사이에 있어야 하는 값은 무엇인가요?",
    },
)
conclusion("the prediction intervals cover about 95%", "0.9 <= in_firm_band.mean() < 1")
conclusion("the confidence intervals hold few rows", "in_mean_band.mean() < 0.4")
conclusion("they hold few of the training rows too", "(train_fit.resid.abs() < 2 * train_fit.get_prediction().se_mean).mean() < 0.5")
conclusion("many lower limits are negative", "(limits['obs_ci_lower'] < 0).mean() > 0.3")

# %% tags=["explanation"]
print(held_out_coverage.round(4).to_string())
print("held-out rows with a negative lower limit:", (limits["obs_ci_lower"] < 0).sum(), "/", len(held_out))

# %% [markdown] tags=["explanation"]
# The prediction intervals hold about the promised share. The confidence intervals hold few rows, and never promised more: they are for the mean response, which no row shows.
#
# Good coverage overall does not make every interval sensible. Many lower limits are negative, which gross investment cannot be, because one $s$ serves firms of all sizes.
# And the held-out rows are the same eight firms in neighbouring years, so this test says little about other firms.
# <!-- ko -->
# 예측구간은 약속한 비율만큼을 대체로 포함합니다. 신뢰구간에 들어가는 행은 적지만 애초에 그런 약속을 한 적이 없습니다. 신뢰구간의 대상은 어느 행에서도 관측되지 않는 평균반응입니다.
#
# 전체 포함률이 좋다고 모든 구간이 타당한 것은 아닙니다. 총투자액은 음수일 수 없는데도 하한이 음수인 구간이 많습니다. 규모가 다른 기업들에 같은 $s$를 쓰기 때문입니다.
# 또 테스트 데이터는 같은 여덟 기업의 이웃한 해이므로, 이 결과로 다른 기업에 대해 알 수 있는 것은 적습니다.

# %% [markdown]
# ## Beyond the data
# To predict where there are no training rows is to **extrapolate**. Most of the giants' rows lie far to the right of those that gave us the line.
# <!-- ko -->
# ## 데이터의 범위 밖에서
# 훈련 데이터가 없는 곳에서 예측하는 것을 **외삽**이라고 합니다. 세 거대 기업의 행은 대부분 직선을 적합한 행들보다 훨씬 오른쪽에 있습니다.

# %% tags=["figure"]
far_figure, far_panel = plt.subplots(figsize=(6, 3.8), layout="constrained")
far_panel.plot(train["value"], train["invest"], "o", color="#0072B2", markersize=3, label="training rows")
far_panel.plot(giants["value"], giants["invest"], "^", color="#009E73", markersize=4, label="the three giants")
far_panel.axline((0, train_fit.params.iloc[0]), slope=train_fit.params.iloc[1], color="black", label="fitted line")
far_panel.set(xlabel="Market value", ylabel="Investment")
far_panel.legend(frameon=False)
plt.show()

# %% [markdown] tags=["question"]
# ### Do the intervals widen enough?
# The leverage makes an interval wider as it leaves the data. Is that enough? Take the 95% prediction intervals from `train_fit` for the rows of `giants`.
#
# Set `giant_report` to a Series with their `coverage`, and their mean `width` from lower to upper limit.
# <!-- ko -->
# ### 구간은 충분히 넓어질까요?
# 데이터에서 멀어지면 레버리지가 커져 구간이 넓어집니다. 그것으로 충분할까요? `train_fit`으로 `giants`의 각 행에서 95% 예측구간을 구하세요.
#
# 포함률(`coverage`)과 하한에서 상한까지의 평균 폭(`width`)을 Series로 만들어 `giant_report`에 저장하세요.

# %%
# BEGIN SOLUTION
far_limits = train_fit.get_prediction(giants).summary_frame()
far_lower, far_upper = far_limits[["obs_ci_lower", "obs_ci_upper"]].to_numpy().T
far_covered = giants["invest"].between(far_lower, far_upper)
far_widths = far_upper - far_lower
# END SOLUTION
giant_report = pd.Series({"coverage": far_covered.mean(), "width": far_widths.mean()})  # SOLUTION

# %% tags=["checks"]
about(topics="extrapolation", minutes=6, needs=["held_out_coverage"])
answer("giant_report", points=2)
hint({
    "en": "Pass `giants` to `train_fit.get_prediction`, and count a row as covered if its `invest` lies between its own limits. Nothing is fitted again.",
    "ko": "`train_fit.get_prediction`에 `giants`를 넘기고, `invest`가 그 행의 하한과 상한 사이에 있는 행을 세세요. 모형을 다시 적합하지 않습니다.",
})
step("far_upper", say={"en": "each giant's own 95% prediction limits, from `train_fit` with no refitting", "ko": "다시 적합하지 않고 `train_fit`으로 구한 `giants` 각 행의 95% 예측한계"})
step("far_covered.mean()", say={"en": "the share of the giants' rows whose observed `invest` lies between both of its own prediction limits", "ko": "`giants`에서 관측된 `invest`가 자신의 두 예측한계 사이에 드는 행의 비율"})
step("far_widths.mean()", say={"en": "the mean of the prediction intervals' full widths, from lower to upper limit", "ko": "예측구간의 하한에서 상한까지 전체 폭의 평균"})
step("giant_report", say={"en": "the coverage and the mean width of the giants' prediction intervals", "ko": "`giants`의 예측구간의 포함률과 평균 폭"})
mistake(
    "refitted-to-giants",
    replace="train_fit.",
    by='smf.ols("invest ~ value", giants).fit().',
    say={
        "en": "These intervals come from a line fitted to the giants themselves, so nothing is extrapolated. Which fit is being tested?",
        "ko": "거대 기업에 새로 적합한 직선의 구간이어서 외삽이 아닙니다. 지금 확인하려는 모형은 어느 것인가요?",
    },
)
mistake(
    "half-width",
    replace="far_upper - far_lower",
    by="(far_upper - far_lower) / 2",
    say={
        "en": "The coverage is right, but the width runs only from the centre to one limit. Between which two points is it asked for?",
        "ko": "포함률은 맞지만 폭을 중심에서 한쪽 끝까지만 쟀습니다. 문제에서는 어디부터 어디까지를 폭이라고 했나요?",
    },
)
mistake(
    "mean-band-for-giants",
    replace='["obs_ci_lower", "obs_ci_upper"]',
    by='["mean_ci_lower", "mean_ci_upper"]',
    say={
        "en": "These figures are for the confidence intervals. Which columns hold the prediction limits?",
        "ko": "신뢰구간으로 계산한 값입니다. 예측구간의 하한과 상한은 어느 열에 있나요?",
    },
)
conclusion("the intervals miss most of the giants' rows", "far_covered.mean() < 0.45")
conclusion("they are wider there", "far_widths.mean() > 1.2 * np.diff(train_fit.get_prediction(held_out).conf_int(obs=True)).mean()")
conclusion("they miss on both sides", "min((giants['invest'] > far_upper).sum(), (giants['invest'] < far_lower).sum()) > 5")
conclusion("the giants are the three most valuable firms", "set(firms.groupby('firm')['value'].mean().nlargest(3).index) == set(giant_names)")
conclusion("most of their rows lie far beyond the training rows", "giants['value'].median() > 1.5 * train['value'].max()")
conclusion("they scatter far more about the line", "(giants['invest'] - train_fit.predict(giants)).std() > 3 * train_fit.resid.std()")

# %% tags=["explanation"]
print(giant_report.round(4).to_string())
print("mean width on the held-out rows:", round((limits["obs_ci_upper"] - limits["obs_ci_lower"]).mean(), 4))
print("giants' rows above the interval:", (giants["invest"] > far_upper).sum())
print("giants' rows below the interval:", (giants["invest"] < far_lower).sum())

# %% [markdown] tags=["explanation"]
# The intervals are wider, and still miss most rows, on both sides. The leverage allows only for doubt about the two coefficients.
# It takes for granted that the same line and the same $\sigma$ hold out there, and the giants scatter far more than the smaller firms do.
# <!-- ko -->
# 구간이 넓어지기는 했지만 대부분의 행이 위나 아래로 벗어납니다. 레버리지는 두 회귀계수의 불확실성만 반영합니다.
# 먼 곳에서도 같은 직선과 같은 $\sigma$가 성립한다고 전제하는데, 거대 기업의 산포는 작은 기업들보다 훨씬 큽니다.

# %% [markdown]
# With a second predictor, `capital`, extrapolation is harder to see. Imagine a firm whose `value` and `capital` are each 95% of the largest in the training rows, so that neither is out of range.
# <!-- ko -->
# 두 번째 설명변수 `capital`을 넣으면 외삽을 알아보기가 더 어렵습니다. `value`와 `capital`이 각각 훈련 데이터 최댓값의 95%여서 어느 쪽도 범위를 벗어나지 않는 기업을 상상해 봅시다.

# %%
imagined = 0.95 * train[["value", "capital"]].max()

# %% tags=["figure"]
joint_figure, joint_panel = plt.subplots(figsize=(6, 3.6), layout="constrained")
joint_panel.plot(train["value"], train["capital"], "o", color="#0072B2", markersize=4, label="training rows")
joint_panel.plot(imagined["value"], imagined["capital"], "*", color="#D55E00", markersize=13, label="imagined firm")
joint_panel.set(xlabel="Market value", ylabel="Capital stock")
joint_panel.legend(loc=(0.45, 0.8))
plt.show()

# %% [markdown] tags=["question"]
# ### Can a firm be in range and still be far away?
# The **design matrix** $X$ has a row for each training row: a 1 for the intercept, then the predictors. For a new row $x_0$ laid out in the same way, and any number of predictors,
#
# $$h_0 = x_0^\top (X^\top X)^{-1} x_0$$
#
# This is the new row's **leverage**. With one predictor it equals $1/n + (x_0 - \bar x)^2 / \sum_i (x_i - \bar x)^2$. A new row whose leverage exceeds that of every training row is an extrapolation.
#
# Complete `new_leverage`. Both arguments are NumPy arrays that already hold the 1s. The cell after yours calls it for the imagined firm, with each predictor alone and with both. A fourth call, `all_firms`, uses both and puts the whole table in place of `train`. The results go into `imagined_leverages`.
# <!-- ko -->
# ### 범위 안에 있으면서도 멀리 있을 수 있을까요?
# **설계행렬** $X$의 각 행은 훈련 데이터의 한 행으로, 절편에 해당하는 1 다음에 설명변수의 값이 옵니다. 새 행 $x_0$도 같은 방식으로 놓으면 설명변수가 몇 개이든 다음이 성립합니다.
#
# $$h_0 = x_0^\top (X^\top X)^{-1} x_0$$
#
# 이 값이 새 행의 **레버리지**이며, 설명변수가 하나이면 $1/n + (x_0 - \bar x)^2 / \sum_i (x_i - \bar x)^2$과 같습니다. 새 행의 레버리지가 훈련 데이터의 어느 행보다도 크면 외삽입니다.
#
# `new_leverage`를 완성하세요. 두 인수는 1이 이미 들어 있는 NumPy 배열입니다. 그다음 셀은 가상의 기업에 대해 설명변수를 하나씩 쓸 때(`value`, `capital`)와 둘 다 쓸 때(`both`) 이 함수를 호출합니다. 네 번째 호출인 `all_firms`(모든 기업)는 두 변수를 모두 쓰되 `train` 대신 표 전체를 씁니다. 결과는 `imagined_leverages`에 저장됩니다.


# %%
def new_leverage(design, new_row):
    """The leverage h0 of new_row, given the training design matrix."""
    h0 = new_row @ np.linalg.inv(design.T @ design) @ new_row  # SOLUTION
    return h0


# %%
cases = {
    "value": train[["value"]],
    "capital": train[["capital"]],
    "both": train[["value", "capital"]],
    "all_firms": firms[["value", "capital"]],
}
found, largest = {}, {}
for label, known in cases.items():
    known_design = np.column_stack([np.ones(len(known)), known])
    imagined_row = np.append(1, imagined[known.columns])
    found[label] = np.ravel(new_leverage(known_design, imagined_row))[0]
    largest[label] = (np.linalg.qr(known_design)[0] ** 2).sum(axis=1).max()
imagined_leverages = pd.Series(found)

pd.DataFrame({"imagined firm": imagined_leverages, "largest among the rows": largest}).round(4)

# %% tags=["checks"]
about(topics="hidden extrapolation, leverage", minutes=8)
answer("imagined_leverages", points=3)
hint({
    "en": "`A @ B` is the matrix product, `A.T` the transpose, and `np.linalg.inv(A)` the inverse. A one-dimensional array needs no transposing. The result is one number.",
    "ko": "`A @ B`는 행렬곱, `A.T`는 전치행렬, `np.linalg.inv(A)`는 역행렬입니다. 1차원 배열은 전치할 필요가 없습니다. 결과는 숫자 하나입니다.",
})
step("h0", say={"en": "the new row's leverage by the matrix formula, with the inverse of the whole XᵀX of the design passed in, so that the predictors count jointly", "ko": "인수로 받은 설계행렬의 XᵀX 전체의 역행렬을 써서 설명변수를 함께 고려한, 행렬 공식에 따른 새 행의 레버리지"})
mistake(
    "one-predictor-at-a-time",
    replace="new_row @ np.linalg.inv(design.T @ design) @ new_row",
    by="1 / len(design) + np.sum((new_row[1:] - design[:, 1:].mean(axis=0)) ** 2 / (len(design) * design[:, 1:].var(axis=0)))",
    say={
        "en": "This adds up the one-predictor formula's term for each predictor. That is exact only when the predictors are uncorrelated. Where in the matrix formula do their cross-products enter?",
        "ko": "설명변수가 하나일 때의 항을 변수마다 구해 더했습니다. 이는 설명변수 사이에 상관이 없을 때만 정확합니다. 행렬 공식에서는 변수 사이의 교차곱이 어디에 들어가나요?",
    },
)
mistake(
    "first-predictor-only",
    replace="new_row @ np.linalg.inv(design.T @ design) @ new_row",
    by="1 / len(design) + (new_row[1] - design[:, 1].mean()) ** 2 / (len(design) * design[:, 1].var())",
    say={
        "en": "This is the formula for one predictor, so the second is ignored. Should `both` come out the same as `value`?",
        "ko": "설명변수가 하나일 때의 공식이어서 두 번째 변수가 무시됩니다. `both`와 `value`의 결과가 같아도 될까요?",
    },
)
mistake(
    "entrywise-inverse",
    replace="np.linalg.inv(design.T @ design)",
    by="(1 / (design.T @ design))",
    say={
        "en": "This takes the reciprocal of each entry. If you multiply your inverse by the matrix, do you get the identity?",
        "ko": "역행렬이 아니라 원소마다 역수를 구했습니다. 구한 행렬에 원래 행렬을 곱하면 단위행렬이 나오나요?",
    },
)
conclusion("each predictor alone is in range", "found['value'] < largest['value'] and found['capital'] < largest['capital']")
conclusion("together they are not", "found['both'] > largest['both']")
conclusion("among all firms it is no extrapolation", "found['all_firms'] < largest['all_firms']")
conclusion("only the whole table is correlated", "abs(cases['both'].corr().iloc[0, 1]) < 0.15 and cases['all_firms'].corr().iloc[0, 1] > 0.4")

# %% tags=["explanation"]
whole = cases["all_firms"]
term_by_term = 1 / len(whole) + ((imagined - whole.mean()) ** 2 / (len(whole) * whole.var(ddof=0))).sum()
print("correlation in the training rows:", round(train["value"].corr(train["capital"]), 4))
print("correlation in the whole table:", round(whole["value"].corr(whole["capital"]), 4))
print("adding one term for each predictor:", round(term_by_term, 4))
print("the matrix formula:", round(found["all_firms"], 4))

# %% [markdown] tags=["explanation"]
# On either predictor alone, some training row is further out than the imagined firm. On both together, none is: the figure has no firm in that corner. This is **hidden extrapolation**, and checking each column's range does not find it.
#
# With the giants in the table, the same firm is no extrapolation. The two predictors, nearly uncorrelated in the training rows, then rise together, and adding one term for each gives a clearly wrong leverage.
# <!-- ko -->
# 설명변수를 하나씩 보면 가상의 기업보다 더 바깥에 있는 행이 훈련 데이터에 있습니다. 그러나 둘을 함께 보면 그런 행이 없습니다. 그림에서도 그 구석은 비어 있습니다. 이를 **숨은 외삽**이라고 하며, 열마다 범위를 확인해서는 찾을 수 없습니다.
#
# 거대 기업까지 포함한 표에서는 같은 기업이 외삽이 아닙니다. 훈련 데이터에서는 상관이 거의 없던 두 설명변수가 여기서는 함께 커지므로, 변수마다 항을 하나씩 더해서는 레버리지를 제대로 구할 수 없습니다.

# %% [markdown] tags=["for:bootstrap_slope"]
# ## A standard error without a formula
# A standard error says how much an estimate would vary from sample to sample. The classical one assumes equal spread, but the residuals of `train_fit` spread more widely at larger market values.
# The **bootstrap** lets the sample stand in for the population: it draws new samples from our rows, and watches the estimate vary.
# <!-- ko -->
# ## 공식 없이 구하는 표준오차
# 표준오차는 표본이 바뀔 때 추정값이 얼마나 달라지는지를 나타냅니다. 통상적 표준오차는 등분산을 가정하는데, `train_fit`의 잔차는 시장가치가 클수록 더 넓게 퍼집니다.
# **부트스트랩**은 표본을 모집단 대신 씁니다. 가진 행들에서 새 표본을 거듭 뽑아 추정값이 얼마나 달라지는지 봅니다.

# %% [markdown] tags=["question"]
# ### How much does the slope vary?
# Do this 2,000 times: draw `n_train` whole rows from `train`, with replacement, and compute the slope of `invest` on `value`. Set `bootstrap_slope` to a Series with
#
# - `se`, the standard deviation of the 2,000 slopes, which is the bootstrap standard error;
# - `lower` and `upper`, their 2.5th and 97.5th percentiles, which form a 95% interval for the slope.
#
# Use any seed, or none: grading allows for chance. Compare your `se` with the classical one, `train_fit.bse["value"]`.
# For speed, take each slope from `np.polyfit(x, y, 1)[0]`, since `smf.ols` is slow in so long a loop.
# <!-- ko -->
# ### 기울기는 얼마나 달라질까요?
# `train`에서 행을 통째로 `n_train`개 복원추출하고, `value`에 대한 `invest`의 기울기를 구하는 일을 2,000번 반복하세요. 다음을 Series로 만들어 `bootstrap_slope`에 저장하세요.
#
# - `se`: 기울기 2,000개의 표준편차로, 이것이 부트스트랩 표준오차입니다.
# - `lower`(하한), `upper`(상한): 기울기의 2.5 백분위수와 97.5 백분위수로, 기울기의 95% 구간이 됩니다.
#
# 우연에 의한 차이는 감안하여 확인하므로 시드는 무엇이든 좋고 정하지 않아도 됩니다. 구한 `se`를 통상적 표준오차 `train_fit.bse["value"]`와 비교해 보세요.
# `smf.ols`는 이렇게 여러 번 반복하기에는 느리므로 기울기는 `np.polyfit(x, y, 1)[0]`으로 구하세요.

# %%
# BEGIN SOLUTION
rng = np.random.default_rng(11)
picks = rng.integers(n_train, size=(2000, n_train))
drawn_x = train["value"].to_numpy()[picks]
drawn_y = train["invest"].to_numpy()[picks]
centred_x = drawn_x - drawn_x.mean(axis=1, keepdims=True)
slopes = (centred_x * drawn_y).sum(axis=1) / (centred_x**2).sum(axis=1)
low_slope, high_slope = np.percentile(slopes, [2.5, 97.5])
# END SOLUTION
bootstrap_slope = pd.Series({"se": slopes.std(ddof=1), "lower": low_slope, "upper": high_slope})  # SOLUTION

# %% tags=["checks"]
about(topics="bootstrap", minutes=11)
answer("bootstrap_slope", points=3, tolerance=0.1, interval=("lower", "upper"), scale="train_fit.bse['value']")
hint({
    "en": "`train.sample` can draw with replacement. Draw once in each turn of the loop, and take both columns from that one draw. Set a seed only outside the loop. `np.percentile` counts from 0 to 100.",
    "ko": "`train.sample`로 복원추출을 할 수 있습니다. 반복할 때마다 한 번만 뽑고, 두 열을 모두 그 표본에서 가져오세요. 시드는 반복문 밖에서만 정합니다. `np.percentile`은 0부터 100까지의 값을 받습니다.",
})
step("bootstrap_slope", say={"en": "the standard deviation and the 2.5th and 97.5th percentiles of the slopes themselves, each slope from a fresh draw of `n_train` whole rows with replacement", "ko": "매번 새로 `n_train`개의 행을 통째로 복원추출하여 구한 기울기들 자체의 표준편차와 2.5, 97.5 백분위수"})
mistake(
    "without-replacement",
    replace="rng.integers(n_train, size=(2000, n_train))",
    by="rng.random((2000, n_train)).argsort(axis=1)",
    say={
        "en": "Every sample gives the original slope. Without replacement, a draw only shuffles the rows. Can a row appear twice in one of your samples?",
        "ko": "모든 표본에서 원래의 기울기가 나옵니다. 비복원추출은 행의 순서만 바꿉니다. 뽑은 표본에 같은 행이 두 번 나올 수 있나요?",
    },
)
mistake(
    "pairs-broken",
    replace='train["invest"].to_numpy()[picks]',
    by='train["invest"].to_numpy()[rng.integers(n_train, size=picks.shape)]',
    say={
        "en": "The slopes scatter around zero, as when the two columns are drawn separately. Does each `invest` stay with its own `value`?",
        "ko": "기울기가 0 주위에 흩어져 있습니다. 두 열을 따로 뽑으면 이렇게 됩니다. 각 `invest`가 원래의 `value`와 짝을 유지하나요?",
    },
)
mistake(
    "divided-by-root",
    replace="slopes.std(ddof=1)",
    by="slopes.std(ddof=1) / np.sqrt(2000)",
    say={
        "en": "This is the standard error of the mean of the 2,000 slopes. Each of them is already one whole estimate. What does their spread measure?",
        "ko": "기울기 2,000개의 평균의 표준오차를 구했습니다. 기울기 하나하나가 이미 완전한 추정값입니다. 그 산포는 무엇을 나타내나요?",
    },
)
mistake(
    "ninety-percent",
    replace="[2.5, 97.5]",
    by="[5, 95]",
    say={
        "en": "This interval is too narrow: it holds about 90% of the slopes. If 5% are to lie outside it, what share lies beyond each limit?",
        "ko": "구간이 너무 좁아 기울기의 약 90%만 들어갑니다. 구간 밖에 5%가 남으려면 양쪽 끝에 각각 몇 %씩 남아야 할까요?",
    },
)
mistake(
    "classical-interval",
    replace="np.percentile(slopes, [2.5, 97.5])",
    by='train_fit.conf_int().loc["value"]',
    say={
        "en": "This interval is about as narrow as the classical formula's, and holds far fewer than 95% of the slopes. Are its limits percentiles of your 2,000 slopes, and which percentiles?",
        "ko": "통상적 공식의 구간만큼 좁아서, 구간에 들어가는 기울기가 95%에 크게 못 미칩니다. 하한과 상한을 기울기 2,000개의 백분위수로 구했나요? 몇 백분위수인가요?",
    },
)
conclusion("the bootstrap error is clearly above the classical one", "bootstrap_slope['se'] > 1.25 * train_fit.bse['value']")
conclusion("the interval is well above zero", "low_slope > 3 * bootstrap_slope['se']")
conclusion("the residuals spread more widely at larger market values", "train_fit.resid.abs().corr(train['value']) > 0.2")
conclusion("some rows with a large value lie far from the line", "((train['value'] > train['value'].quantile(0.75)) & (train_fit.resid.abs() > 2 * train_fit.scale**0.5)).sum() >= 2")
conclusion("the classical interval holds far fewer than 95% of the slopes", "pd.Series(slopes).between(*train_fit.conf_int().loc['value']).mean() < 0.9")

# %% tags=["explanation"]
print(bootstrap_slope.round(3).to_string())
print("classical standard error:", round(train_fit.bse["value"], 5))

# %% [markdown] tags=["explanation"]
# The solution fits all the samples at once, and a loop over `np.polyfit` does the same. The slope is clearly positive, but less precise than the classical formula says.
# Some rows with a large `value` pull hard on the slope and also lie far from the line. Drawing whole rows keeps each residual with its `value`, while the formula spreads one $s$ over all of them.
# <!-- ko -->
# 이 풀이는 모든 표본을 한꺼번에 적합하지만, `np.polyfit`을 반복해도 마찬가지입니다. 기울기는 분명히 양수이지만 통상적 공식이 말하는 것만큼 정밀하지는 않습니다.
# `value`가 큰 몇몇 행은 기울기를 크게 좌우하면서 직선에서도 멀리 떨어져 있습니다. 행을 통째로 뽑으면 각 잔차가 자기 `value`와 함께 움직이지만, 공식은 모든 행에 같은 $s$를 적용합니다.

# %% [markdown] tags=["for:more_resamples"]
# Here are the training residuals, firm by firm.
# <!-- ko -->
# 훈련 데이터의 잔차를 기업별로 그려 봅시다.

# %% tags=["figure"]
firm_figure, firm_panel = plt.subplots(figsize=(6, 3.2), layout="constrained")
firm_panel.plot(train_fit.resid, train["firm"], "o", color="#0072B2", markersize=4, alpha=0.7)
firm_panel.axvline(0, color="black", linewidth=1)
firm_panel.set(xlabel="Residual")
plt.show()

# %% [markdown] tags=["question"]
# ### What can the bootstrap do, and what not?
# - `more_resamples`: for `bootstrap_slope`, you draw 200,000 samples in place of 2,000. What happens to the bootstrap standard error?
# - `other_firms`: look at the residuals of `train_fit`, firm by firm. Does your standard error measure how much the slope would vary with another eight firms of this kind?
# <!-- ko -->
# ### 부트스트랩이 할 수 있는 일과 없는 일은?
# - `more_resamples`: `bootstrap_slope`를 구할 때 표본을 2,000번이 아니라 200,000번 뽑으면 부트스트랩 표준오차는 어떻게 될까요?
# - `other_firms`: `train_fit`의 잔차를 기업별로 보세요. 구한 표준오차는 비슷한 다른 기업 여덟 곳을 뽑았을 때 기울기가 달라지는 정도를 제대로 나타낼까요?

# %%
more_resamples = "d"  # SOLUTION
other_firms = "b"  # SOLUTION

# %% tags=["checks"]
about(topics="limits of the bootstrap", minutes=4)
choice(
    "more_resamples",
    points=1,
    a=option(
        {"en": "It falls to about a tenth of its size.", "ko": "지금 값의 10분의 1 정도로 작아집니다."},
        why={
            "en": "A hundred times as many independent rows would do that. Does drawing again from the same rows tell us more about firms?",
            "ko": "서로 독립인 행이 백 배로 늘면 그렇게 됩니다. 같은 행에서 더 많이 뽑는다고 기업에 대한 정보가 늘어날까요?",
        },
    ),
    b=option(
        {"en": "It moves close to the classical one.", "ko": "통상적 표준오차와 거의 같아집니다."},
        why={
            "en": "The two differ because they assume different things about the errors. The gap is far larger than the chance in 2,000 draws.",
            "ko": "두 값이 다른 것은 오차에 대한 가정이 다르기 때문입니다. 그 차이는 2,000번 뽑을 때의 우연보다 훨씬 큽니다.",
        },
    ),
    c=option(
        {"en": "It grows, as more extreme slopes appear.", "ko": "극단적인 기울기가 더 나와서 커집니다."},
        why={
            "en": "The range of the slopes grows. But ordinary slopes multiply as fast as extreme ones, and a standard deviation averages over all of them.",
            "ko": "기울기의 범위는 넓어집니다. 그러나 평범한 기울기도 같은 비율로 늘고, 표준편차는 그 전체의 평균적인 산포입니다.",
        },
    ),
    d=option(
        {"en": "It stays near its present size.", "ko": "지금 값과 비슷하게 유지됩니다."},
        why={
            "en": "More draws only make it depend less on the seed. Its size is set by the rows that we have.",
            "ko": "많이 뽑으면 시드에 따른 차이가 줄어들 뿐입니다. 표준오차의 크기는 가지고 있는 행이 결정합니다.",
        },
    ),
)
choice(
    "other_firms",
    points=1,
    a=option(
        {"en": "It is probably too large, as each sample repeats some of the rows.", "ko": "표본마다 같은 행이 중복되므로 너무 클 가능성이 높습니다."},
        why={
            "en": "Repeats are how the bootstrap imitates drawing from a population. They do not inflate the result. What pattern does the figure show?",
            "ko": "중복은 부트스트랩이 모집단에서의 추출을 흉내 내는 방법이며 결과를 부풀리지 않습니다. 그림에는 어떤 패턴이 보이나요?",
        },
    ),
    b=option(
        {"en": "It is probably too small, as the rows of one firm resemble each other.", "ko": "같은 기업의 행끼리 서로 닮았으므로 너무 작을 가능성이 높습니다."},
        why={
            "en": "Drawing single rows treats them as independent. Ten years of one firm tell us less than ten firms would, so whole firms should be drawn.",
            "ko": "행을 하나씩 뽑는 것은 행들을 서로 독립으로 취급하는 것입니다. 한 기업의 열 해는 기업 열 곳보다 정보가 적으므로 기업을 통째로 뽑아야 합니다.",
        },
    ),
    c=option(
        {"en": "It is probably right, as the bootstrap needs no model of the errors.", "ko": "오차의 모형을 가정하지 않으므로 적절할 가능성이 높습니다."},
        why={
            "en": "It needs neither normal errors nor equal spread, but the way of drawing is itself an assumption about how the rows arose.",
            "ko": "정규성이나 등분산은 필요 없지만, 뽑는 방식 자체가 행들이 어떻게 생겨났는지에 대한 가정입니다.",
        },
    ),
    d=option(
        {"en": "It is probably right, as every firm has the same number of rows.", "ko": "기업마다 행의 수가 같으므로 적절할 가능성이 높습니다."},
        why={
            "en": "Equal counts keep one firm from outnumbering the others. They do not say how much each further row of a firm adds.",
            "ko": "행의 수가 같으면 한 기업이 수적으로 우세하지 않을 뿐입니다. 같은 기업의 행이 하나 늘 때 정보가 얼마나 느는지는 별개의 문제입니다.",
        },
    ),
)
hint({
    "en": "You can try the first on a smaller scale, with 200 samples against 2,000. For the second, compare how your loop made a sample with how this table was collected.",
    "ko": "첫 번째는 200번과 2,000번을 비교하여 직접 실험해 볼 수 있습니다. 두 번째는 반복문이 표본을 만든 방식과 이 표가 수집된 방식을 비교해 보세요.",
})
conclusion(
    "allowing for firms raises the standard error",
    "train_fit.get_robustcov_results('cluster', groups=pd.factorize(train['firm'])[0]).bse[1] > 1.15 * bootstrap_slope['se']",
)
conclusion("each of eight firms has ten training rows", "train['firm'].value_counts().tolist() == [10] * 8")
conclusion("several firms stay on one side of the line", "(np.sign(train_fit.resid).groupby(train['firm']).mean().abs() >= 0.8).sum() >= 3")

# %% tags=["explanation"]
blocks = [rows[["value", "invest"]].to_numpy() for _, rows in train.groupby("firm")]
firm_slopes = [np.polyfit(*np.vstack([blocks[i] for i in pick]).T, 1)[0] for pick in rng.integers(8, size=(2000, 8))]
print("resampling rows:", round(bootstrap_slope["se"], 3))
print("resampling whole firms:", round(np.std(firm_slopes, ddof=1), 3))

# %% [markdown] tags=["explanation"]
# More samples steady the result, but add no information about firms. And several firms stay on one side of the line year after year, so the rows are not independent.
# Drawing whole firms respects that, and gives a larger standard error. With only eight firms, that figure is itself rough.
# <!-- ko -->
# 표본을 더 많이 뽑으면 결과가 안정될 뿐 기업에 대한 정보가 늘지는 않습니다. 또 여러 기업이 해마다 직선의 같은 쪽에 머물므로 행들은 서로 독립이 아닙니다.
# 기업을 통째로 뽑으면 이 점이 반영되어 표준오차가 더 커집니다. 다만 기업이 여덟 곳뿐이어서 이 값도 대략적입니다.

# %% [markdown] tags=["question"]
# ### Would you sign this forecast?
# An analyst must forecast one year's investment for a firm that is not in our table, with a market value of 5,000. Their draft says: "The model passed a test on held-out rows, so I quote its 95% confidence interval."
#
# Reply in four to six sentences. Say which kind of interval the task calls for, what the held-out test did and did not show, what your results in `held_out_coverage` and `giant_report` suggest for this firm, and what you would do before quoting any interval.
# <!-- ko -->
# ### 이 예측에 동의하시겠습니까?
# 한 분석가가 우리 표에 없는, 시장가치가 5,000인 기업의 한 해 투자액을 예측해야 합니다. 보고서 초안에는 "모형이 테스트 데이터에서 검증되었으므로 95% 신뢰구간을 제시한다"고 적혀 있습니다.
#
# 네 문장에서 여섯 문장으로 답하세요. 이 일에는 어떤 종류의 구간이 필요한지, 테스트 데이터로 확인한 것과 확인하지 못한 것은 무엇인지, 직접 구한 `held_out_coverage`와 `giant_report`로 볼 때 이 기업에서는 어떨지, 구간을 제시하기 전에 무엇을 하겠는지 쓰세요.

# %% tags=["checks"]
about(topics="judging a forecast", minutes=11)
written(
    "forecast_reply",
    points=4,
    rubric={
        "en": "- 1: asks for a prediction interval, because one firm has its own error on top of the doubt about the line\n- 1: says that the held-out test covered only the same smaller firms, or only the training range of values\n- 1: calls 5,000 an extrapolation, and cites the low coverage on the giants as evidence that even the prediction interval fails there\n- 1: proposes a step that addresses this, such as fitting to large firms, letting the spread grow with size, or testing on whole firms left out (more bootstrap samples, or a higher level alone, earn nothing)",
        "ko": "- 1점: 개별 기업에는 직선의 불확실성 외에 그 기업의 오차도 있으므로 예측구간이 필요하다고 설명\n- 1점: 테스트 데이터는 같은 작은 기업들(또는 훈련 데이터와 같은 범위)만 확인했다고 지적\n- 1점: 5,000은 외삽이며, 거대 기업에서의 낮은 포함률을 근거로 예측구간조차 맞지 않는다고 설명\n- 1점: 큰 기업을 포함한 적합, 규모에 따라 산포가 커지는 모형, 기업을 통째로 남겨 둔 검증 등 문제에 맞는 조치를 제안(부트스트랩 횟수나 신뢰수준만 높이는 것은 점수 없음)",
    },
    model={
        "en": "A forecast for one firm needs a prediction interval, since the confidence interval leaves out that firm's own error. The held-out test showed that prediction intervals cover about 95% for the same eight smaller firms in neighbouring years, and no more than that. A value of 5,000 is far beyond every training row. On the giants the prediction intervals grew wider and still missed most rows, so I would not trust them here either. I would fit to data that include large firms, perhaps in logarithms so that the spread can grow with size, and measure the coverage on whole firms that were left out.",
        "ko": "신뢰구간에는 그 기업 자체의 오차가 빠져 있으므로 개별 기업의 예측에는 예측구간이 필요합니다. 테스트 데이터로 확인한 것은 같은 여덟 개 작은 기업의 이웃한 해에서 예측구간의 포함률이 약 95%라는 점뿐입니다. 시장가치 5,000은 훈련 데이터의 범위를 크게 벗어납니다. 거대 기업에서는 예측구간이 넓어졌는데도 대부분의 행을 놓쳤으므로 이 기업에서도 믿기 어렵습니다. 큰 기업을 포함한 데이터로, 산포가 규모에 따라 커질 수 있도록 로그 변환 등을 써서 다시 적합하고, 통째로 남겨 둔 기업에서 포함률을 재겠습니다.",
    },
)
hint({
    "en": "Compare 5,000 with the market values in `train` and in `giants`. Which of the coverages that you measured is the nearest evidence for such a firm?",
    "ko": "5,000을 `train`과 `giants`의 시장가치와 비교해 보세요. 직접 잰 포함률 가운데 이런 기업에 가장 가까운 근거는 어느 것인가요?",
})
conclusion("5,000 is far beyond the training rows, and among the giants", "3 * train['value'].max() < 5000 < giants['value'].max()")
conclusion("the prediction intervals cover about 95% of the held-out rows, and miss most of the giants' rows", "held_out_coverage['prediction'] >= 0.9 and giant_report['coverage'] < 0.5")

# %% [markdown]
# ## Recap
# - Decide what you are asked to predict before you choose between the two intervals.
# - A stated level rests on assumptions, which real data may break.
# - Far from the training rows an interval widens, but it still trusts the model.
# - Leverage finds extrapolation that the ranges of single columns hide.
# - The bootstrap estimates a standard error by drawing samples from the sample.
# <!-- ko -->
# ## 정리
# - 두 구간 중 하나를 고르기 전에 무엇을 예측하려는지부터 정합니다.
# - 구간의 명목 수준은 가정에 기대고 있으며, 실제 데이터는 그 가정에 어긋날 수 있습니다.
# - 훈련 데이터에서 멀어지면 구간이 넓어지지만, 여전히 모형이 옳다고 전제합니다.
# - 열마다 범위를 보아서는 놓치는 외삽을 레버리지로 찾을 수 있습니다.
# - 부트스트랩은 표본에서 다시 표본을 뽑아 표준오차를 추정합니다.
