# %% tags=["lesson"]
# %reload_ext autograder
lesson(
    title={"en": "Regression in matrix form", "ko": "행렬로 보는 회귀분석"},
    topics="design matrix, normal equations, hat matrix and leverage, standard errors, rank, why R² never falls, ANOVA as regression on dummies",
    data=["Advertising.csv"],
    languages=["en", "ko"],
    in_code={
        "ko": {
            "observed y": "관측값 y",
            "fitted ŷ": "적합값 ŷ",
            "residual e": "잔차 e",
            "column space": "열공간",
            "Sales in the first market": "첫째 시장의 판매량",
            "Sales in the second market": "둘째 시장의 판매량",
            "normal equations": "정규방정식",
            "largest entry of X'e, in size: {np.abs(stacked.T @ (sales_vector - stacked @ solved)).max():.0e}": "X'e 원소의 최대 절댓값: {np.abs(stacked.T @ (sales_vector - stacked @ solved)).max():.0e}",
            "symmetric,  H' = H:": "대칭, H' = H:",
            "idempotent, HH = H:": "멱등, HH = H:",
            "keeps X,    HX = X:": "X 보존, HX = X:",
            "trace of H = {hat_traces[0]:.0f}, trace of I − H = {hat_traces[1]:.0f}": "H의 대각합 = {hat_traces[0]:.0f}, I − H의 대각합 = {hat_traces[1]:.0f}",
            "mean leverage = {leverages.mean():.4f}, largest = {leverages.max():.4f}": "레버리지의 평균 = {leverages.mean():.4f}, 최댓값 = {leverages.max():.4f}",
            "RSS = {projection_rss:.4f}; statsmodels: {library_fit.ssr:.4f}, df = {library_fit.df_resid:.0f}": "RSS = {projection_rss:.4f}; statsmodels: {library_fit.ssr:.4f}, 자유도 = {library_fit.df_resid:.0f}",
            "Radio budget": "라디오 광고비",
            "Newspaper budget": "신문 광고비",
            "Leverage grows towards the edge of the cloud": "가장자리로 갈수록 커지는 레버리지",
            "Leverage": "레버리지",
            "standard error": "표준오차",
            "gain": "증가량",
            "The rank of the design, and the estimate s² of the error variance.": "설계행렬의 랭크와 오차분산의 추정값 s².",
            "Mean": "평균",
            "SD": "표준편차",
            "TV budget": "TV 광고비",
            "Mean sales in each tier": "집단별 평균 판매량",
            "Sales (thousands of units)": "판매량(천 개)",
            "intercept {tier_beta[0]:.4f}, coefficient of high {high_tier_coefficient:.4f}": "절편 {tier_beta[0]:.4f}, 상위 집단의 계수 {high_tier_coefficient:.4f}",
            "F by regression {tier_f:.4f}, by one-way ANOVA {one_way.statistic:.4f}": "회귀분석의 F {tier_f:.4f}, 분산분석의 F {one_way.statistic:.4f}",
            "Welch's F {welch.statistic:.1f}, p = {welch.pvalue:.0e}": "웰치의 F {welch.statistic:.1f}, p = {welch.pvalue:.0e}",
            "R² of the tiers {between_tiers / total_squares:.4f}, of TV itself {r_squared_path[0]:.4f}": "집단의 R² {between_tiers / total_squares:.4f}, TV 광고비의 R² {r_squared_path[0]:.4f}",
        }
    },
)

# %% [markdown]
# A company advertises on TV, on radio and in newspapers, and records its sales in each market. One call to a library gives the regression.
# <!-- for:lesson -->**What does that call compute, and what happens if we keep feeding it more columns?**<!-- end -->
#
# <!-- for:lesson -->
# By the end you will be able to
#
# - build a design matrix, and get coefficients and standard errors from it with NumPy alone;
# - read the hat matrix as a projection, and its diagonal as leverage;
# - say what an extra column does to the rank, the coefficients and $R^2$;
# - run a one-way analysis of variance (ANOVA) as a regression.
# <!-- end -->
#
# ## One equation for all markets
# With $n$ markets and $k$ predictors, the $n$ equations $y_i = \beta_0 + \beta_1 x_{i1} + \dots + \beta_k x_{ik} + \varepsilon_i$ stack into one:
#
# $$y = X\beta + \varepsilon$$
#
# The vector $y$ holds the $n$ responses, $\beta$ the $k + 1$ coefficients, and $\varepsilon$ the errors, which we take to be uncorrelated, with mean 0 and variance $\sigma^2$.
# The **design matrix** $X$ has a row for each market and a column for each coefficient.
#
# <!-- for:design_matrix,leverages,beta_standard_errors,rank_table -->In NumPy, `A @ B` is the matrix product, `A.T` is the transpose $A^\top$, and `np.eye(n)` is the identity matrix $I$.<!-- end -->
# We use the first 140 markets throughout. Budgets are in thousands of dollars, and sales in thousands of units.
# <!-- ko -->
# 한 회사가 TV, 라디오, 신문에 광고를 내고 시장별 판매량을 기록했습니다. 회귀분석은 라이브러리 함수를 한 번 호출하면 끝납니다.
# <!-- for:lesson -->**그 함수는 안에서 무엇을 계산할까요? 또 열을 계속 추가하면 어떤 일이 생길까요?**<!-- end -->
#
# <!-- for:lesson -->
# 이 실습을 마치면 다음을 할 수 있습니다.
#
# - 설계행렬을 만들고 NumPy만으로 회귀계수와 표준오차를 구할 수 있습니다.
# - 모자 행렬을 정사영으로, 그 대각원소를 레버리지로 해석할 수 있습니다.
# - 열을 추가할 때 랭크, 회귀계수, 결정계수 $R^2$이 어떻게 되는지 설명할 수 있습니다.
# - 일원배치 분산분석을 회귀분석으로 수행할 수 있습니다.
# <!-- end -->
#
# ## 모든 시장을 식 하나로
# 시장이 $n$개, 설명변수가 $k$개일 때 $n$개의 식 $y_i = \beta_0 + \beta_1 x_{i1} + \dots + \beta_k x_{ik} + \varepsilon_i$를 쌓으면 식 하나가 됩니다.
#
# $$y = X\beta + \varepsilon$$
#
# 벡터 $y$에는 반응값 $n$개가, $\beta$에는 회귀계수 $k + 1$개가 들어 있습니다. 오차 $\varepsilon$의 원소들은 서로 상관이 없고 평균이 0, 분산이 $\sigma^2$이라고 가정합니다.
# **설계행렬** $X$에는 시장마다 행이 하나, 회귀계수마다 열이 하나 있습니다.
#
# <!-- for:design_matrix,leverages,beta_standard_errors,rank_table -->NumPy에서 `A @ B`는 행렬곱, `A.T`는 전치행렬 $A^\top$, `np.eye(n)`은 단위행렬 $I$입니다.<!-- end -->
# 여기서는 처음 140개 시장만 사용합니다. 광고비의 단위는 천 달러, 판매량의 단위는 천 개입니다.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

markets = pd.read_csv("Advertising.csv", index_col=0).iloc[:140]
n_markets = len(markets)
sales_vector = markets["Sales"].to_numpy()
markets.head()

# %% [markdown] tags=["for:design_matrix", "for:leverages", "for:leverage_after_typo", "for:beta_standard_errors", "for:rank_table", "for:r_squared_path", "for:high_tier_coefficient"]
# ## Least squares drops a perpendicular
# Each choice of coefficients $b$ gives a vector of predictions $Xb$, a weighted sum of the columns of $X$. All such vectors together form the **column space** of $X$.
# Least squares picks the one nearest to $y$: the **fitted values** $\hat y = X\hat\beta$, also called the **projection** of $y$ onto the column space. The squared distance that remains is the residual sum of squares, RSS.
#
# We cannot draw 140 dimensions, so here is a toy with two markets and one column. Its column space is a line.
# At the nearest point, the **residual** $e = y - \hat y$ meets that line at a right angle.
# <!-- ko -->
# ## 최소제곱법은 수선을 내리는 일
# 계수 $b$를 하나 정하면 $X$의 열들의 가중합인 예측 벡터 $Xb$가 나옵니다. 이런 벡터를 모두 모은 것이 $X$의 **열공간**입니다.
# 최소제곱법은 그중 $y$에 가장 가까운 것을 고르며, 그것이 **적합값** $\hat y = X\hat\beta$입니다. 이를 열공간 위로 내린 $y$의 **정사영**이라고도 합니다. 남은 거리의 제곱이 잔차제곱합(RSS)입니다.
#
# 140차원은 그릴 수 없으므로 시장이 둘, 열이 하나뿐인 작은 예를 봅시다. 이때 열공간은 직선입니다.
# 가장 가까운 점에서는 **잔차** $e = y - \hat y$가 이 직선과 직각으로 만납니다.

# %% tags=["figure"]
toy_figure, toy_panel = plt.subplots(figsize=(5, 3.8), layout="constrained")
toy_panel.axline((0, 0), (2, 1), color="0.6", linestyle="--", linewidth=1)
for arrow_tail, arrow_tip, arrow_colour in [((0, 0), (3, 4), "black"), ((0, 0), (4, 2), "#0072B2"), ((4, 2), (3, 4), "#D55E00")]:
    toy_panel.annotate("", arrow_tip, arrow_tail, arrowprops={"arrowstyle": "-|>", "color": arrow_colour, "linewidth": 2, "shrinkA": 0, "shrinkB": 0})
toy_panel.plot([3.7, 3.55, 3.85], [1.85, 2.15, 2.3], color="0.3", linewidth=1)
toy_panel.text(0.5, 2.5, "observed y")
toy_panel.text(2.2, 0.75, "fitted ŷ", color="#0072B2")
toy_panel.text(3.65, 3.1, "residual e", color="#D55E00")
toy_panel.text(4.4, 1.85, "column space", color="0.4")
toy_panel.set(xlim=(0, 6.2), ylim=(0, 4.5), aspect="equal", xlabel="Sales in the first market", ylabel="Sales in the second market")
plt.show()

# %% [markdown] tags=["question"]
# ### Which coefficients come nearest?
# A residual at right angles to every column means $X^\top (y - X\hat\beta) = 0$. Rearranged, these are the **normal equations**:
#
# $$X^\top X \hat\beta = X^\top y$$
#
# $$\hat\beta = (X^\top X)^{-1} X^\top y \quad \text{if the inverse exists.}$$
#
# For the regression of Sales on TV, Radio and Newspaper, with an intercept, set
#
# - `design_matrix` to $X$, with the intercept's column first, then TV, Radio and Newspaper, and the rows in the order of `markets`;
# - `beta_hat` to $\hat\beta$, in the same order. The vector $y$ is `sales_vector`.
#
# Plain arrays are fine as answers: having no labels, they are read by that order. In the table below, `const` stands for the intercept.
# <!-- ko -->
# ### 가장 가까운 점을 만드는 계수는?
# 잔차가 모든 열과 직교한다는 조건은 $X^\top (y - X\hat\beta) = 0$입니다. 이를 정리한 것이 **정규방정식**이며, $X^\top X$의 역행렬이 있으면 둘째 식과 같이 풀립니다.
#
# $$X^\top X \hat\beta = X^\top y$$
#
# $$\hat\beta = (X^\top X)^{-1} X^\top y$$
#
# Sales(판매량)를 반응변수, TV, Radio(라디오), Newspaper(신문)를 설명변수로 하고 절편이 있는 회귀모형에 대해 다음을 구하세요.
#
# - `design_matrix`: 설계행렬 $X$입니다. 열은 절편의 열, TV, Radio, Newspaper 순서이고, 행은 `markets`의 순서를 따릅니다.
# - `beta_hat`: 같은 순서로 놓은 $\hat\beta$입니다. 벡터 $y$는 `sales_vector`입니다.
#
# 답은 레이블이 없는 배열이어도 되며, 그때는 위의 순서대로 읽습니다. 아래 표의 `const`는 절편을 뜻합니다.

# %%
# BEGIN SOLUTION
terms = ["const", "TV", "Radio", "Newspaper"]
budgets = markets[["TV", "Radio", "Newspaper"]]
stacked = np.column_stack([np.ones(n_markets), budgets])
solved = np.linalg.solve(stacked.T @ stacked, stacked.T @ sales_vector)
# END SOLUTION
design_matrix = pd.DataFrame(stacked, index=markets.index, columns=terms)  # SOLUTION
beta_hat = pd.Series(solved, index=terms)  # SOLUTION

# %% tags=["checks"]
about(topics="design matrix, normal equations", minutes=12)
answer("design_matrix", points=1)
answer("beta_hat", points=2)
hint({
    "en": "By what number is the intercept multiplied in each market's equation? `np.column_stack` puts columns side by side, and `np.linalg.solve(A, c)` finds the `b` for which `A @ b` equals `c`.",
    "ko": "각 시장의 식에서 절편에는 어떤 수가 곱해져 있나요? `np.column_stack`은 열을 나란히 붙이고, `np.linalg.solve(A, c)`는 `A @ b`가 `c`와 같아지는 `b`를 구합니다.",
})
step("design_matrix", say={"en": "X: a column of ones, then TV, Radio and Newspaper as they are, with the rows in the table's order", "ko": "1로 된 열 다음에 TV, Radio, Newspaper를 그대로 놓고 행은 표의 순서를 따른 X"})
step("beta_hat", say={"en": "the solution of the normal equations for all four columns at once, the intercept first", "ko": "네 열 전체에 대한 정규방정식의 해(절편이 먼저)"})
mistake(
    "no-ones",
    replace=['"const", ', "np.ones(n_markets), "],
    by=["", ""],
    say={
        "en": "This matrix holds only the budgets, which forces the fit through the origin. Which column does the intercept multiply?",
        "ko": "행렬에 광고비만 들어 있어서 원점을 지나는 모형이 됩니다. 절편에 곱해지는 열은 무엇일까요?",
    },
)
mistake(
    "ones-last",
    replace="np.ones(n_markets), budgets",
    by="budgets, np.ones(n_markets)",
    say={
        "en": "The intercept's column comes last, and the coefficients follow the order of the columns. Where does the question want it?",
        "ko": "절편의 열이 맨 뒤에 있습니다. 회귀계수는 열의 순서대로 나옵니다. 문제에서는 이 열을 어디에 두라고 했나요?",
    },
)
mistake(
    "entrywise-inverse",
    replace="np.linalg.solve(stacked.T @ stacked, stacked.T @ sales_vector)",
    by="(stacked.T @ stacked) ** -1 @ stacked.T @ sales_vector",
    say={
        "en": "This takes the reciprocal of each entry, as `** -1` does on an array. If you multiply your inverse by the matrix, do you get the identity?",
        "ko": "역행렬이 아니라 원소마다 역수를 구했습니다. 배열에 `** -1`을 쓰면 그렇게 됩니다. 구한 행렬에 원래 행렬을 곱하면 단위행렬이 나오나요?",
    },
)

# %% tags=["explanation"]
library_fit = smf.ols("Sales ~ TV + Radio + Newspaper", markets).fit()
print(pd.DataFrame({"normal equations": beta_hat, "statsmodels": library_fit.params.to_numpy()}).round(6))
print(f"largest entry of X'e, in size: {np.abs(stacked.T @ (sales_vector - stacked @ solved)).max():.0e}")

# %% [markdown] tags=["explanation"]
# The library gives the same coefficients. Each slope is the difference in predicted sales for one more unit of that budget, with the other two held fixed.
# $X^\top e$ is zero up to rounding, and its first entry, from the column of ones, says that the residuals sum to zero.
# Libraries reach the answer by a QR or singular value decomposition, which loses fewer digits than forming $X^\top X$.
# <!-- ko -->
# 라이브러리의 회귀계수와 같습니다. 각 기울기는 나머지 두 광고비가 같을 때 그 광고비가 한 단위 많으면 예측 판매량이 얼마나 다른지를 나타냅니다.
# $X^\top e$는 반올림 오차를 빼면 0이며, 1로 채운 열에서 나오는 첫 원소는 잔차의 합이 0이라는 뜻입니다.
# 라이브러리는 QR 분해나 특잇값 분해로 같은 답을 구합니다. $X^\top X$를 직접 만드는 것보다 계산 오차가 작기 때문입니다.

# %% [markdown]
# From here on use `media_design`, the array that statsmodels builds from the formula<!-- for:design_matrix -->, so that no later answer depends on a design matrix of your own<!-- end -->.
# <!-- ko -->
# <!-- for:design_matrix -->뒤의 답이 직접 만든 설계행렬에 좌우되지 않도록, <!-- end -->이제부터는 statsmodels가 모형식에서 만든 배열 `media_design`을 사용합니다.

# %%
media_design = smf.ols("Sales ~ TV + Radio + Newspaper", markets).exog

# %% [markdown] tags=["question"]
# ### Which matrix puts the hat on y?
# Substituting $\hat\beta$ into $\hat y = X\hat\beta$ shows that one $n \times n$ matrix turns $y$ into $\hat y$. It is called the **hat matrix**:
#
# $$H = X (X^\top X)^{-1} X^\top, \qquad \hat y = Hy, \qquad e = (I - H)\,y$$
#
# Its diagonal entry $h_{ii}$, the **leverage** of market $i$, is the weight of $y_i$ in its own fitted value. The **trace** of a matrix is the sum of its diagonal.
#
# Compute `hat_matrix` from `media_design`. The cell after yours checks that it is symmetric, that it is **idempotent** ($HH = H$), and that it leaves the columns of $X$ as they are ($HX = X$). Then set
#
# - `leverages` to the leverage of each market, in row order;
# - `hat_traces` to the traces of $H$ and of $I - H$, in that order;
# - `projection_rss` to the residual sum of squares, $e^\top e$.
# <!-- ko -->
# ### y에 모자를 씌우는 행렬은?
# $\hat y = X\hat\beta$에 $\hat\beta$의 식을 대입하면 $n \times n$ 행렬 하나를 $y$에 곱해 $\hat y$을 얻을 수 있습니다. 이 행렬을 **모자 행렬**이라고 합니다.
#
# $$H = X (X^\top X)^{-1} X^\top, \qquad \hat y = Hy, \qquad e = (I - H)\,y$$
#
# 대각원소 $h_{ii}$는 $y_i$가 자신의 적합값에 반영되는 가중치로, $i$번째 시장의 **레버리지**(지렛값)라고 합니다. 행렬의 대각원소를 모두 더한 값은 **대각합**이며, 수식에서는 $\operatorname{trace}$로 씁니다.
#
# `media_design`으로 `hat_matrix`를 계산하세요. 그다음 셀은 이 행렬이 대칭인지, **멱등**($HH = H$)인지, $X$에 곱해도 $X$가 그대로인지($HX = X$) 확인합니다. 이어서 다음을 구하세요.
#
# - `leverages`: 각 시장의 레버리지를 행 순서대로 담습니다.
# - `hat_traces`: $H$의 대각합과 $I - H$의 대각합을 이 순서로 담습니다.
# - `projection_rss`: 잔차제곱합 $e^\top e$입니다.

# %%
hat_matrix = media_design @ np.linalg.solve(media_design.T @ media_design, media_design.T)  # SOLUTION
leverages = np.diag(hat_matrix)  # SOLUTION
hat_traces = [np.trace(hat_matrix), np.trace(np.eye(n_markets) - hat_matrix)]  # SOLUTION
projection_rss = np.sum((sales_vector - hat_matrix @ sales_vector) ** 2)  # SOLUTION

# %%
if np.shape(hat_matrix) == (n_markets, n_markets):
    your_hat = np.asarray(hat_matrix)
    print("symmetric,  H' = H:", np.allclose(your_hat.T, your_hat))
    print("idempotent, HH = H:", np.allclose(your_hat @ your_hat, your_hat))
    print("keeps X,    HX = X:", np.allclose(your_hat @ media_design, media_design))

# %% tags=["checks"]
about(topics="hat matrix, leverage", minutes=13)
answer("leverages", points=1)
answer("hat_traces", points=1, fixed=True)
answer("projection_rss", points=1)
hint({
    "en": "Follow the shapes: (140, 4) times (4, 4) times (4, 140). `np.diag` and `np.trace` read the diagonal. The residuals should be 140 numbers, so look at their shape before you square them.",
    "ko": "모양을 따라가 보세요. (140, 4), (4, 4), (4, 140)을 차례로 곱합니다. 대각원소는 `np.diag`와 `np.trace`로 읽습니다. 잔차는 140개여야 하므로 제곱하기 전에 모양을 확인하세요.",
})
step("hat_matrix", say={"en": "the n × n hat matrix of the whole of `media_design`, made of matrix products and a matrix inverse", "ko": "행렬곱과 역행렬로 만든, `media_design` 전체의 n × n 모자 행렬"})
step("leverages", say={"en": "the diagonal of the hat matrix, one entry for each market", "ko": "시장마다 하나씩인 모자 행렬의 대각원소"})
step("hat_traces", say={"en": "the sums of the diagonals of H and of I − H, where I is the n × n identity matrix", "ko": "H와 I − H의 대각원소의 합(I는 n × n 단위행렬)"})
step("projection_rss", say={"en": "the sum of the squared residuals, which are the part of Sales that the hat matrix leaves over", "ko": "Sales에서 모자 행렬이 설명하고 남긴 잔차의 제곱합"})
mistake(
    "hat-cancelled",
    replace="media_design @ np.linalg.solve(media_design.T @ media_design, media_design.T)",
    by="np.eye(n_markets)",
    say={
        "en": "Every leverage is 1, but together they must add up to the number of columns of X. Which entries of H are the leverages, and is your H the whole product in the formula?",
        "ko": "레버리지가 모두 1인데, 그 합은 X의 열 개수여야 합니다. H의 어느 원소가 레버리지이며, H는 공식의 곱 전체로 계산했나요?",
    },
)
mistake(
    "broadcast-residuals",
    replace="(sales_vector - hat_matrix",
    by="(sales_vector.reshape(-1, 1) - hat_matrix",
    say={
        "en": "A column of shape (n, 1) and a vector of shape (n,) seem to have been subtracted, which pairs every market with every other. What shape do your residuals have?",
        "ko": "(n, 1) 모양의 열과 (n,) 모양의 벡터를 뺀 것 같습니다. 그러면 모든 시장의 쌍에 대해 차가 계산됩니다. 구한 잔차의 모양은 어떤가요?",
    },
)

# %% tags=["explanation"]
print(f"trace of H = {hat_traces[0]:.0f}, trace of I − H = {hat_traces[1]:.0f}")
print(f"RSS = {projection_rss:.4f}; statsmodels: {library_fit.ssr:.4f}, df = {library_fit.df_resid:.0f}")
print(f"mean leverage = {leverages.mean():.4f}, largest = {leverages.max():.4f}")

# %% [markdown] tags=["explanation"]
# Being symmetric and idempotent is what makes $H$ a perpendicular projection: projecting a second time moves nothing. Its trace counts the dimensions of the column space,
# and the trace of $I - H$ counts those left for the residual. That is where the **residual degrees of freedom** come from.
# Since $I - H$ is symmetric and idempotent too, the squared length of $e$ can also be written $y^\top (I - H)\,y$.
# <!-- ko -->
# 대칭이고 멱등인 행렬은 정사영을 나타냅니다. 이미 정사영한 벡터는 다시 정사영해도 그대로입니다. $H$의 대각합은 열공간의 차원이고,
# $I - H$의 대각합은 잔차가 움직일 수 있는 나머지 차원입니다. **잔차의 자유도**는 바로 여기서 나옵니다.
# $I - H$도 대칭인 멱등행렬이므로 $e$의 길이의 제곱은 $y^\top (I - H)\,y$로도 쓸 수 있습니다.

# %% [markdown] tags=["question"]
# ### What does a typing error do to leverage?
# One market's Sales is entered ten times too large, and the model is fitted again. What happens to the `leverages`?
# <!-- ko -->
# ### 입력 실수는 레버리지를 어떻게 바꿀까요?
# 한 시장의 Sales를 열 배 큰 값으로 잘못 입력한 채 모형을 다시 적합했습니다. 레버리지(`leverages`)는 어떻게 될까요?

# %%
leverage_after_typo = "d"  # SOLUTION

# %% tags=["checks"]
about(topics="what leverage depends on", minutes=4)
choice(
    "leverage_after_typo",
    points=2,
    a=option(
        {"en": "That market's rises and the others fall, keeping the same sum.", "ko": "그 시장의 값은 커지고 나머지는 작아져서 합은 그대로입니다."},
        why={
            "en": "Their sum is indeed fixed, but this confuses leverage with influence. The wrong value does pull the fit; look at which quantities the formula for H contains.",
            "ko": "합이 일정한 것은 맞지만 레버리지를 영향력과 혼동했습니다. 잘못된 값이 적합 결과를 끌어당기기는 합니다. H의 식에 어떤 양이 들어 있는지 보세요.",
        },
    ),
    b=option(
        {"en": "That market's falls, as least squares gives outliers less weight.", "ko": "최소제곱법은 이상값의 가중치를 낮추므로 그 시장의 값이 작아집니다."},
        why={
            "en": "Ordinary least squares never discounts a point for being far from the fit. Robust regression does that, and it is another method.",
            "ko": "보통의 최소제곱법은 적합값에서 멀다는 이유로 가중치를 낮추지 않습니다. 그렇게 하는 것은 로버스트 회귀라는 다른 방법입니다.",
        },
    ),
    c=option(
        {"en": "They all rise, as the estimated error variance is now larger.", "ko": "오차분산의 추정값이 커지므로 모든 시장의 값이 함께 커집니다."},
        why={
            "en": "A larger error variance raises the standard errors. Leverages cannot all rise, since they add up to the trace of H.",
            "ko": "오차분산의 추정값이 커질 때 함께 커지는 것은 표준오차입니다. 레버리지의 합은 H의 대각합이므로 모두 커질 수는 없습니다.",
        },
    ),
    d=option(
        {"en": "They all stay as they were, although the fitted values move.", "ko": "적합값은 달라지지만 레버리지는 모든 시장에서 그대로입니다."},
        why={
            "en": "H is built from X alone. Leverage marks unusual budgets, whatever the sales turn out to be.",
            "ko": "H는 X만으로 만들어집니다. 레버리지는 판매량과 상관없이 광고비의 조합이 얼마나 특이한지를 나타냅니다.",
        },
    ),
)
hint({
    "en": "Go through your code for the leverages step by step. At which step would the mistyped number come in?",
    "ko": "레버리지를 구한 코드를 한 단계씩 따라가 보세요. 잘못 입력한 수는 어느 단계에서 쓰이나요?",
})

# %% tags=["explanation"]
figure, panel = plt.subplots(figsize=(5.5, 3.8), layout="constrained")
dots = panel.scatter(markets["Radio"], markets["Newspaper"], c=leverages, s=1200 * leverages, cmap="viridis")
panel.set(xlabel="Radio budget", ylabel="Newspaper budget", title="Leverage grows towards the edge of the cloud")
figure.colorbar(dots, label="Leverage")
plt.show()

# %% [markdown] tags=["explanation"]
# Sales appears nowhere in $H$. Leverage measures how far a market's budgets lie from the centre of the cloud (TV, not drawn, counts too).
# It is the *opportunity* to pull the fit; whether a market really does so depends on its sales as well.
# <!-- ko -->
# $H$에는 Sales가 전혀 들어가지 않습니다. 레버리지는 한 시장의 광고비가 전체의 중심에서 얼마나 떨어져 있는지를 잽니다(그림에 없는 TV도 반영됩니다).
# 적합 결과를 끌어당길 수 있는 *잠재력*일 뿐이며, 실제로 끌어당기는지는 그 시장의 판매량에도 달려 있습니다.

# %% [markdown] tags=["question"]
# ### How precise are the coefficients?
# The **covariance matrix** of a vector holds the covariance of every pair of its entries, and the covariance of an entry with itself is its variance.
# Since $\hat\beta$ is a fixed matrix times $y$, its covariance matrix follows from that of the errors. We estimate the unknown $\sigma^2$ by $s^2$:
#
# $$\operatorname{Cov}(\hat\beta) = \sigma^2 (X^\top X)^{-1}, \qquad s^2 = \frac{\text{RSS}}{\operatorname{trace}(I - H)}$$
#
# A coefficient's **standard error** is its estimated standard deviation. Set `beta_standard_errors` to the four standard errors. A plain array is read in the order of the columns of `media_design`: intercept, TV, Radio, Newspaper.
# <!-- ko -->
# ### 회귀계수는 얼마나 정밀할까요?
# 벡터의 **공분산행렬**은 원소의 모든 쌍에 대한 공분산을 모은 행렬이며, 한 원소와 자기 자신의 공분산은 그 원소의 분산입니다.
# $\hat\beta$은 고정된 행렬에 $y$를 곱한 것이므로, 그 공분산행렬은 오차의 공분산행렬에서 바로 나옵니다. 모르는 값 $\sigma^2$은 $s^2$으로 추정합니다.
#
# $$\operatorname{Cov}(\hat\beta) = \sigma^2 (X^\top X)^{-1}, \qquad s^2 = \frac{\text{RSS}}{\operatorname{trace}(I - H)}$$
#
# 회귀계수의 **표준오차**는 그 표준편차의 추정값입니다. 표준오차 네 개를 `beta_standard_errors`에 저장하세요. 레이블이 없는 배열은 `media_design`의 열 순서(절편, TV, Radio, Newspaper)대로 읽습니다.

# %%
# BEGIN SOLUTION
s_squared = projection_rss / (n_markets - 4)
beta_covariance = s_squared * np.linalg.inv(media_design.T @ media_design)
spreads = np.sqrt(np.diag(beta_covariance))
# END SOLUTION
beta_standard_errors = pd.Series(spreads, index=["const", "TV", "Radio", "Newspaper"])  # SOLUTION

# %% tags=["checks"]
about(topics="covariance matrix, standard errors", minutes=9)
answer("beta_standard_errors", points=2)
hint({
    "en": "Here you do need the inverse itself: `np.linalg.inv`. Where in a covariance matrix do the variances stand?",
    "ko": "이번에는 역행렬 자체가 필요하므로 `np.linalg.inv`를 씁니다. 공분산행렬에서 분산은 어디에 놓여 있나요?",
})
step("s_squared", say={"en": "s², which is RSS over the trace of I − H", "ko": "RSS를 I − H의 대각합으로 나눈 s²"})
step("np.linalg.inv(media_design.T @ media_design)", say={"en": "the matrix inverse of the whole of XᵀX", "ko": "XᵀX 전체의 역행렬"})
step("beta_standard_errors", say={"en": "the square roots of the variances in the coefficients' estimated covariance matrix", "ko": "계수의 추정 공분산행렬에 있는 분산의 제곱근"})
mistake(
    "rss-over-n",
    replace="(n_markets - 4)",
    by="n_markets",
    say={
        "en": "RSS is divided here by the number of markets, which understates the error variance. In how many dimensions can the residual vector move?",
        "ko": "RSS를 시장의 수로 나누어 오차분산을 작게 추정했습니다. 잔차 벡터가 움직일 수 있는 차원은 몇 개인가요?",
    },
)
mistake(
    "variances-for-errors",
    replace="np.sqrt(np.diag(beta_covariance))",
    by="np.diag(beta_covariance)",
    say={
        "en": "These are the variances of the coefficients. How do you get from a variance to a standard deviation?",
        "ko": "회귀계수의 분산을 구했습니다. 분산에서 표준편차를 얻으려면 어떻게 해야 하나요?",
    },
)
conclusion("TV and Radio are many standard errors from zero", "(beta_hat / beta_standard_errors).iloc[1:3].min() > 10")
conclusion("Newspaper is within one", "abs(beta_hat / beta_standard_errors).iloc[3] < 1")

# %% tags=["explanation"]
pd.DataFrame({"standard error": beta_standard_errors, "statsmodels": library_fit.bse.to_numpy(), "t": beta_hat / beta_standard_errors})

# %% [markdown] tags=["explanation"]
# You have now rebuilt the `coef`, `std err` and `t` columns of a regression summary. TV and Radio lie many standard errors from zero, and Newspaper less than one.
# The formula has two factors: $s^2$ is the noise in sales, and $(X^\top X)^{-1}$ is set by the budgets. It grows large when one column is nearly a combination of the others, which is called multicollinearity.
# <!-- ko -->
# 이로써 회귀분석 요약표의 `coef`, `std err`, `t` 열을 직접 만들었습니다. TV와 Radio의 계수는 표준오차의 여러 배만큼 0에서 떨어져 있지만, Newspaper의 계수는 표준오차보다도 작습니다.
# 공식에서 $s^2$은 판매량의 잡음을 나타내고, $(X^\top X)^{-1}$은 광고비만으로 정해집니다. 한 열이 다른 열들의 선형결합에 가까우면 이 역행렬의 원소가 커지는데, 이를 다중공선성이라고 합니다.

# %% [markdown]
# ## More columns
# We add two columns that bring no news about sales. `Broadcast` is TV + Radio, which we knew already. `Noise` is drawn at random.
# <!-- ko -->
# ## 열을 더 넣으면
# 판매량에 대해 새로 알려 주는 것이 없는 열 두 개를 추가합니다. `Broadcast`(방송 광고비)는 TV + Radio이므로 이미 아는 값이고, `Noise`(잡음)는 난수입니다.

# %%
wide_table = pd.DataFrame(media_design, columns=["const", "TV", "Radio", "Newspaper"])
wide_table["Broadcast"] = wide_table["TV"] + wide_table["Radio"]
wide_table["Noise"] = np.random.RandomState(3).normal(size=n_markets)
wide_design = wide_table.to_numpy()
wide_table.head(3)

# %% [markdown] tags=["question"]
# ### Does every column cost a degree of freedom?
# The **rank** of $X$ is the dimension of its column space: the largest number of its columns among which none is a combination of the others.
# If the rank is less than the number of columns, $X^\top X$ has no inverse. The nearest point $\hat y$ still exists, and `np.linalg.lstsq` finds coefficients that reach it. In general, the **residual degrees of freedom** are $n$ minus the rank:
#
# $$s^2 = \frac{\text{RSS}}{n - \operatorname{rank}(X)}.$$
#
# Complete `rank_and_variance` so that it returns the `rank` and the `error_variance` $s^2$ of **any** design. `design` is a two-dimensional array that already has its column of ones, and `response` is a one-dimensional array.
# The cell after yours calls it without and with `Broadcast`, and stores the results in `rank_table`.
# <!-- ko -->
# ### 열을 추가할 때마다 자유도가 하나씩 줄어들까요?
# $X$의 **랭크**(rank)는 열공간의 차원입니다. 어느 열도 나머지의 선형결합이 되지 않게 고를 수 있는 열의 최대 개수와 같습니다.
# 랭크가 열의 수보다 작으면 $X^\top X$의 역행렬이 없습니다. 그래도 가장 가까운 점 $\hat y$은 존재하며, `np.linalg.lstsq`는 그 점을 만드는 계수를 찾아 줍니다. 일반적으로 **잔차의 자유도**는 $n$에서 랭크를 뺀 값입니다.
#
# $$s^2 = \frac{\text{RSS}}{n - \operatorname{rank}(X)}$$
#
# **어떤** 설계행렬을 받아도 랭크 `rank`와 $s^2$인 `error_variance`를 반환하도록 `rank_and_variance`를 완성하세요. `design`은 1로 채운 열이 이미 들어 있는 2차원 배열이고, `response`는 1차원 배열입니다.
# 그다음 셀은 `Broadcast`가 없을 때와 있을 때 이 함수를 호출하여 결과를 `rank_table`에 저장합니다.
# 행 `three media`는 세 매체만 쓴 경우, `with Broadcast`는 `Broadcast`를 더한 경우이고, 열 `rank`는 랭크, `error variance`는 오차분산의 추정값입니다.

# %%
def rank_and_variance(design, response):
    """The rank of the design, and the estimate s² of the error variance."""
    misses = response - design @ np.linalg.lstsq(design, response, rcond=None)[0]  # SOLUTION NO PROMPT
    rank = np.linalg.matrix_rank(design)  # SOLUTION
    error_variance = misses @ misses / (len(response) - rank)  # SOLUTION
    return rank, error_variance


# %%
rank_table = pd.DataFrame(
    [np.ravel(rank_and_variance(media_design, sales_vector)), np.ravel(rank_and_variance(wide_design[:, :5], sales_vector))],
    index=["three media", "with Broadcast"],
    columns=["rank", "error variance"],
)
rank_table

# %% tags=["checks"]
about(topics="rank, degrees of freedom", minutes=12)
answer("rank_table", points=3)
hint({
    "en": "See `np.linalg.matrix_rank`. `np.linalg.lstsq` returns four things, the coefficients first. Work out the residuals from those, because its own RSS comes back empty when a column is redundant.",
    "ko": "`np.linalg.matrix_rank`를 찾아보세요. `np.linalg.lstsq`는 네 가지를 반환하며 첫 번째가 계수입니다. 열들이 선형종속이면 이 함수가 돌려주는 RSS는 빈 배열이므로, 잔차는 계수로 직접 계산하세요.",
})
step("rank", say={"en": "the rank of each design passed in, which can be less than its number of columns", "ko": "인수로 받은 각 설계행렬의 랭크(열의 수보다 작을 수 있음)"})
step("misses @ misses", say={"en": "the RSS of the response passed in, from least-squares coefficients that exist also when a column is redundant", "ko": "열이 중복되어도 구할 수 있는 최소제곱 계수로 계산한, 인수로 받은 반응변수의 RSS"})
step("error_variance", say={"en": "s², which is RSS over the number of rows less the rank", "ko": "RSS를 행의 수에서 랭크를 뺀 값으로 나눈 s²"})
mistake(
    "columns-for-rank",
    replace="np.linalg.matrix_rank(design)",
    by="design.shape[1]",
    say={
        "en": "This counts the columns, which gives the rank only when none is redundant. Does `Broadcast` let the fit reach any point that it could not reach before?",
        "ko": "열의 수를 셌습니다. 이는 열들이 선형독립일 때만 랭크와 같습니다. `Broadcast`를 넣으면 전에는 만들 수 없던 예측 벡터를 만들 수 있게 되나요?",
    },
)
mistake(
    "columns-for-df",
    replace="len(response) - rank",
    by="len(response) - design.shape[1]",
    say={
        "en": "The ranks are right, but the divisor charges a degree of freedom for every column. Should a column that changes no fitted value change s²?",
        "ko": "랭크는 맞지만 분모에서는 열마다 자유도를 하나씩 뺐습니다. 적합값을 전혀 바꾸지 않는 열 때문에 s²이 달라져도 될까요?",
    },
)
conclusion("Broadcast changes neither rank nor variance", "np.allclose(rank_table.iloc[0], rank_table.iloc[1])")

# %% [markdown] tags=["explanation"]
# The two rows are the same. `Broadcast` already lay in the column space, so the projection, the residuals and their degrees of freedom are untouched.
# The familiar $n - k - 1$ is the special case in which the rank equals the number of columns. Do not count on `np.linalg.inv` to warn you otherwise:
# rounding can make a singular matrix look invertible, and you then get nonsense with no error.
# <!-- ko -->
# 두 행의 값이 같습니다. `Broadcast`는 이미 열공간 안에 있으므로 정사영도, 잔차도, 잔차의 자유도도 달라지지 않습니다.
# 익숙한 $n - k - 1$은 랭크가 열의 수와 같은 특별한 경우의 공식입니다. 그렇지 않을 때 `np.linalg.inv`가 알려 주리라고 믿어서는 안 됩니다.
# 반올림 오차 때문에 특이행렬도 역행렬이 있는 것처럼 보여, 오류 없이 엉뚱한 값이 나올 수 있습니다.

# %% [markdown] tags=["question"]
# ### Can we trust the coefficients with Broadcast?
# For the design with `Broadcast` (the first five columns of `wide_table`), the software returns five coefficients. Which change to them leaves every fitted value as it was?
# <!-- ko -->
# ### Broadcast를 넣은 모형의 회귀계수를 믿어도 될까요?
# `Broadcast`를 넣은 설계행렬(`wide_table`의 처음 다섯 열)에서도 프로그램은 회귀계수 다섯 개를 돌려줍니다. 이 계수들을 어떻게 바꾸면 모든 적합값이 그대로일까요?

# %%
same_fit_change = "b"  # SOLUTION

# %% tags=["checks"]
about(topics="redundant columns", minutes=4)
choice(
    "same_fit_change",
    points=2,
    a=option(
        {"en": "Set Broadcast's to 0, and keep the other four as they are.", "ko": "Broadcast의 계수만 0으로 바꾸고 나머지 네 계수는 그대로 둡니다."},
        why={
            "en": "The column can be dropped, but the others must then be refitted. A redundant column need not get a zero coefficient: here it carries part of the effect of TV and Radio.",
            "ko": "이 열을 빼도 되지만 그때는 나머지 계수를 다시 구해야 합니다. 다른 열들로 만들 수 있는 열이라고 해서 계수가 꼭 0인 것은 아니며, 여기서는 TV와 Radio의 몫을 일부 나누어 맡고 있습니다.",
        },
    ),
    b=option(
        {"en": "Add 1 to TV's and to Radio's, and then take 1 from Broadcast's.", "ko": "TV와 Radio의 계수에 1씩 더하고 Broadcast의 계수에서 1을 뺍니다."},
        why={
            "en": "Each prediction changes by TV + Radio − Broadcast, which is zero. Infinitely many sets of coefficients give the one best fit.",
            "ko": "각 예측값은 TV + Radio − Broadcast만큼 변하는데 이 값은 0입니다. 똑같은 최적의 적합값을 만드는 계수가 무수히 많습니다.",
        },
    ),
    c=option(
        {"en": "Add 1 to TV's and take 1 from Radio's, leaving Broadcast's alone.", "ko": "TV의 계수에 1을 더하고 Radio의 계수에서 1을 빼며 나머지는 그대로 둡니다."},
        why={
            "en": "That would work if TV and Radio were the same column. They are not, so each prediction would move by the gap between the two budgets.",
            "ko": "TV와 Radio가 같은 열이라면 맞는 말입니다. 그러나 둘은 다른 열이므로 각 예측값이 두 광고비의 차만큼 달라집니다.",
        },
    ),
    d=option(
        {"en": "No change does, since least squares has just one solution.", "ko": "최소제곱법의 해는 하나뿐이므로 그렇게 바꾸는 방법은 없습니다."},
        why={
            "en": "The nearest point is unique, but that does not make the coefficients unique. Software returning one answer does not show that there is only one.",
            "ko": "가장 가까운 점은 하나뿐이지만 그렇다고 계수까지 하나로 정해지는 것은 아닙니다. 프로그램이 답을 하나만 돌려준다고 해서 해가 유일한 것은 아닙니다.",
        },
    ),
)
hint({
    "en": "Take a market with TV = 100 and Radio = 20. Work out how each change would move its prediction.",
    "ko": "TV = 100, Radio = 20인 시장을 생각해 보세요. 각 보기대로 바꾸면 이 시장의 예측값이 얼마나 달라지나요?",
})
conclusion("the software gives Broadcast a coefficient", "abs(np.linalg.lstsq(wide_design[:, :5], sales_vector, rcond=None)[0][4]) > 1e-3")

# %% [markdown] tags=["explanation"]
# The fitted values are unique, but the coefficients of TV, Radio and Broadcast are not; `lstsq` and statsmodels simply report the shortest vector that works.
# None of the three can be interpreted. "More TV, with Radio and Broadcast held fixed" describes something that cannot happen.
# <!-- ko -->
# 적합값은 하나로 정해지지만 TV, Radio, Broadcast의 계수는 그렇지 않습니다. `lstsq`와 statsmodels는 가능한 계수 벡터 가운데 길이가 가장 짧은 것을 보여 줄 뿐입니다.
# 따라서 세 계수는 해석할 수 없습니다. "Radio와 Broadcast는 그대로 두고 TV만 늘린다"는 것은 애초에 불가능한 일입니다.

# %% [markdown] tags=["question"]
# ### Can a useless column lower R²?
# With $\bar y$ the mean of Sales, $R^2 = 1 - \text{RSS} / \sum (y_i - \bar y)^2$.
#
# Regress Sales on the first 2 columns of `wide_design` (the ones and TV), then on the first 3, 4, 5 and all 6.
# Set `r_squared_path` to the five values of $R^2$, in that order. Before you run it, predict the last two steps: up, down or level?
# <!-- ko -->
# ### 쓸모없는 열을 넣으면 R²이 낮아질까요?
# Sales의 평균을 $\bar y$라고 하면 $R^2 = 1 - \text{RSS} / \sum (y_i - \bar y)^2$입니다.
#
# `wide_design`의 처음 2개 열(1로 채운 열과 TV)로 Sales의 회귀모형을 적합하고, 이어서 처음 3개, 4개, 5개, 그리고 6개 열 전부로 적합하세요.
# 다섯 개의 $R^2$을 이 순서로 `r_squared_path`에 저장하세요. 실행하기 전에 마지막 두 단계에서 값이 오를지, 내릴지, 그대로일지 예상해 보세요.

# %%
# BEGIN SOLUTION
total_squares = np.sum((sales_vector - sales_vector.mean()) ** 2)
path = []
for width in range(2, 7):
    leading = wide_design[:, :width]
    nearest = leading @ np.linalg.lstsq(leading, sales_vector, rcond=None)[0]
    path.append(1 - np.sum((sales_vector - nearest) ** 2) / total_squares)
# END SOLUTION
r_squared_path = np.array(path)  # SOLUTION

# %% tags=["checks"]
about(topics="R² and added columns", minutes=9)
answer("r_squared_path", points=2)
hint({
    "en": "`wide_design[:, :3]` is the first three columns. Two of the five designs contain `Broadcast`, so use a method that needs no inverse.",
    "ko": "`wide_design[:, :3]`은 처음 세 열입니다. 다섯 설계행렬 중 둘에는 `Broadcast`가 들어 있으므로 역행렬이 필요 없는 방법을 쓰세요.",
})
step("total_squares", say={"en": "the total sum of squares of Sales about its mean", "ko": "평균을 기준으로 한 Sales의 총제곱합"})
step("np.sum((sales_vector - nearest) ** 2)", say={"en": "the RSS of five separate fits, each to all the leading columns up to its width, by a method that needs no inverse", "ko": "역행렬이 필요 없는 방법으로, 앞에서부터 해당 개수의 열 전체에 따로 적합한 다섯 모형의 RSS"})
step("r_squared_path", say={"en": "the unadjusted R² of each of the five fits, from the narrowest design to the widest", "ko": "열이 가장 적은 것부터 차례로 놓은 다섯 적합의 R²(수정하지 않은 값)"})
mistake(
    "uncentered-total",
    replace="(sales_vector - sales_vector.mean())",
    by="sales_vector",
    say={
        "en": "The denominator measures Sales from zero, which flatters every model. With what prediction does R² compare a fit?",
        "ko": "분모에서 Sales를 0을 기준으로 재어 모든 모형이 실제보다 좋아 보입니다. R²은 모형을 어떤 예측과 비교하나요?",
    },
)
conclusion("Broadcast leaves R² level", "abs(path[3] - path[2]) < 1e-12")
conclusion("Newspaper and Noise raise it a little", "0 < path[2] - path[1] < 0.01 and 1e-5 < path[4] - path[3] < 0.01")

# %% tags=["explanation"]
pd.DataFrame({"R²": r_squared_path, "gain": np.diff(r_squared_path, prepend=0)}, index=wide_table.columns[1:]).round(6).abs()

# %% [markdown] tags=["explanation"]
# $R^2$ stays level with `Broadcast`, and rises even with `Noise`. A new column can always be given the coefficient 0, so the old fit is still on offer and the best one cannot be worse.
# So on the rows used for fitting, $R^2$ *never falls*. It need not rise: it stays level whenever the new column is at right angles to the residual.
# <!-- ko -->
# $R^2$은 `Broadcast`를 넣으면 그대로이고, `Noise`를 넣으면 오히려 오릅니다. 새 열의 계수를 0으로 두면 이전의 적합값을 그대로 얻으므로, 최선의 적합이 그보다 나빠질 수는 없습니다.
# 따라서 적합에 쓴 행에서 $R^2$은 *결코 낮아지지 않습니다*. 그렇다고 항상 오르는 것은 아니어서, 새 열이 잔차와 직교하면 변하지 않습니다.

# %% [markdown] tags=["for:high_tier_coefficient"]
# ## Groups are columns too
# We sort the markets into three tiers of about equal size by their TV budget. `tv_tier` holds each market's tier: `"low"`, `"middle"` or `"high"`.
# <!-- ko -->
# ## 집단도 열로 나타낼 수 있습니다
# 시장을 TV 광고비에 따라 크기가 비슷한 세 집단으로 나눕니다. `tv_tier`에는 각 시장이 속한 집단이 `"low"`(하위), `"middle"`(중위), `"high"`(상위)로 들어 있습니다.

# %%
tv_tier = pd.qcut(markets["TV"], 3, labels=["low", "middle", "high"])

# %% tags=["figure"]
tier_figure, tier_panel = plt.subplots(figsize=(6, 3.6), layout="constrained")
for (drawn_tier, drawn_markets), tier_colour, tier_marker in zip(markets.groupby(tv_tier, observed=True), ["#0072B2", "#E69F00", "#009E73"], "os^", strict=True):
    tier_panel.plot(drawn_markets["TV"], drawn_markets["Sales"], tier_marker, color=tier_colour, markersize=4, label=drawn_tier)
    tier_panel.hlines(drawn_markets["Sales"].mean(), drawn_markets["TV"].min(), drawn_markets["TV"].max(), color="black")
tier_panel.set(xlabel="TV budget", ylabel="Sales (thousands of units)", title="Mean sales in each tier")
tier_panel.legend(frameon=False)
plt.show()

# %% [markdown] tags=["question"]
# ### Is ANOVA a regression?
# One-way ANOVA asks whether several groups share one mean. To ask it by regression, use **dummy variables**: columns that hold 1 for a group's members and 0 for the rest.
# Beside the intercept, one group, the **reference**, gets no dummy. Then compare the fit with that of the intercept alone, whose residual sum of squares is $\text{RSS}_0$. With RSS and the rank $r$ taken from the model with the dummies,
#
# $$F = \frac{(\text{RSS}_0 - \text{RSS}) / (r - 1)}{\text{RSS} / (n - r)}.$$
#
# Regress Sales on the tiers alone, with an intercept and with `"low"` as the reference. Set
#
# - `high_tier_coefficient` to the coefficient of the dummy for `"high"`;
# - `tier_f` to $F$.
#
# To think about, with nothing to hand in: can you find that coefficient in the figure? The usual p-value of $F$ assumes that every tier has the same variance. Does the figure bear that out?
# <!-- ko -->
# ### 분산분석도 회귀분석일까요?
# 일원배치 분산분석은 여러 집단의 평균이 모두 같은지를 묻습니다. 이를 회귀분석으로 풀려면 해당 집단이면 1, 아니면 0인 열, 즉 **가변수**(더미변수)를 씁니다.
# 절편이 있을 때는 한 집단을 **기준 집단**으로 정하고, 나머지 집단에 대해서만 가변수를 만듭니다. 그리고 이 모형을 절편만 있는 모형과 비교합니다. 절편만 있는 모형의 잔차제곱합을 $\text{RSS}_0$, 가변수를 넣은 모형의 잔차제곱합과 랭크를 각각 RSS와 $r$이라고 하면 다음과 같습니다.
#
# $$F = \frac{(\text{RSS}_0 - \text{RSS}) / (r - 1)}{\text{RSS} / (n - r)}$$
#
# `"low"`를 기준 집단으로 하여, 절편과 집단의 가변수만으로 Sales의 회귀모형을 적합하고 다음을 구하세요.
#
# - `high_tier_coefficient`: `"high"` 가변수의 회귀계수입니다.
# - `tier_f`: $F$ 통계량입니다.
#
# 다음은 답을 제출하지 않고 생각만 해 보세요. 이 회귀계수를 위 그림에서 찾을 수 있나요? $F$의 통상적 p값은 모든 집단의 분산이 같다고 가정합니다. 그림에서도 그렇게 보이나요?

# %%
# BEGIN SOLUTION
dummies = [tv_tier == "middle", tv_tier == "high"]
tier_design = np.column_stack([np.ones(n_markets), *dummies])
tier_beta, _, tier_rank, _ = np.linalg.lstsq(tier_design, sales_vector, rcond=None)
within_tiers = np.sum((sales_vector - tier_design @ tier_beta) ** 2)
between_tiers = n_markets * sales_vector.var() - within_tiers
# END SOLUTION
high_tier_coefficient = tier_beta[-1]  # SOLUTION
tier_f = (between_tiers / (tier_rank - 1)) / (within_tiers / (n_markets - tier_rank))  # SOLUTION

# %% tags=["checks"]
about(topics="ANOVA on dummies", minutes=14)
answer("high_tier_coefficient", points=2)
answer("tier_f", points=1)
hint({
    "en": "Comparing `tv_tier` with a tier's name gives a column of True and False, which counts as 1 and 0. The model with only an intercept predicts the mean of Sales everywhere.",
    "ko": "`tv_tier`를 집단 이름과 비교하면 True와 False로 된 열이 나오며, 이는 1과 0으로 계산됩니다. 절편만 있는 모형은 모든 시장에서 Sales의 평균을 예측합니다.",
})
step("high_tier_coefficient", say={"en": "the coefficient of the high tier's dummy, in a model with only an intercept and a dummy for each tier but the low one", "ko": "절편과 low를 뺀 집단별 가변수만 넣은 모형에서 high 가변수의 계수"})
step("within_tiers", say={"en": "the RSS of the model with an intercept and a separate dummy for each tier but the reference", "ko": "절편과 기준 집단을 뺀 집단별 가변수를 넣은 모형의 RSS"})
step("between_tiers", say={"en": "the fall in RSS from the model with the intercept alone to the model with the dummies", "ko": "절편만 있는 모형에서 가변수 모형으로 갈 때 RSS의 감소량"})
step("tier_f", say={"en": "F: the fall in RSS and the remaining RSS, each over its own degrees of freedom, which come from the rank", "ko": "RSS 감소량과 남은 RSS를 랭크로 정해지는 각자의 자유도로 나누어 구한 비 F"})
mistake(
    "dummy-trap",
    replace='[tv_tier == "middle"',
    by='[tv_tier == "low", tv_tier == "middle"',
    say={
        "en": "The design seems to have an intercept and all three dummies, so its coefficients are not unique. What do the three dummies add up to?",
        "ko": "절편과 가변수 세 개를 모두 넣어 회귀계수가 하나로 정해지지 않는 것 같습니다. 가변수 세 개를 더하면 어떤 열이 되나요?",
    },
)
mistake(
    "tiers-as-numbers",
    replace='[tv_tier == "middle", tv_tier == "high"]',
    by="[tv_tier.cat.codes]",
    say={
        "en": "The tiers seem to be coded 0, 1, 2 in one column, which forces two equal steps. How many columns let each tier have a mean of its own?",
        "ko": "집단을 한 열에 0, 1, 2로 넣은 것 같습니다. 그러면 집단 사이의 두 간격이 같다고 강제하게 됩니다. 집단마다 평균을 따로 가지려면 열이 몇 개 필요할까요?",
    },
)
conclusion("the tiers clearly differ", "tier_f > 20")
conclusion("the high tier is more spread out than the low one", "sales_vector[tv_tier == 'high'].std() > 1.3 * sales_vector[tv_tier == 'low'].std()")
conclusion("the tiers explain less than TV itself", "between_tiers / total_squares < path[0]")

# %% tags=["explanation"]
from scipy import stats
from statsmodels.stats.oneway import anova_oneway

tier_sales = {name: sales_vector[tv_tier == name] for name in tv_tier.cat.categories}
print(markets["Sales"].groupby(tv_tier, observed=True).agg(["mean", "std"]).set_axis(["Mean", "SD"], axis=1).rename_axis(None).round(4))
print(f"intercept {tier_beta[0]:.4f}, coefficient of high {high_tier_coefficient:.4f}")
one_way = stats.f_oneway(*tier_sales.values())
welch = anova_oneway(list(tier_sales.values()), use_var="unequal")
print(f"F by regression {tier_f:.4f}, by one-way ANOVA {one_way.statistic:.4f}")
print(f"Welch's F {welch.statistic:.1f}, p = {welch.pvalue:.0e}")
print(f"R² of the tiers {between_tiers / total_squares:.4f}, of TV itself {r_squared_path[0]:.4f}")

# %% [markdown] tags=["explanation"]
# Projecting onto these columns replaces each market's sales by its tier's mean. The intercept is the mean of the reference tier, and each other coefficient is a gap between two of the black lines.
# ANOVA's "within groups" sum is our RSS, and its "between groups" sum is $\text{RSS}_0 - \text{RSS}$, so the two F statistics are the same number.
#
# That identity is algebra, and holds for any data. Reading a p-value from the F distribution takes equal variances, and sales plainly spread more in the high tier than in the low one.
# So we report **Welch's ANOVA**, which lets each group have its own variance. It too finds that the tiers clearly differ. The two tests can disagree, most of all when the groups' sizes differ as well.
#
# Another reference would change the coefficients, but not the column space, and so not $F$. We cut TV into tiers only to have groups; the budget itself fits better.
# <!-- ko -->
# 이 열들 위로 정사영하면 각 시장의 판매량이 그 집단의 평균으로 바뀝니다. 절편은 기준 집단의 평균이고, 나머지 계수는 그림에서 검은 선 사이의 높이 차입니다.
# 분산분석의 집단 내 제곱합은 RSS, 집단 간 제곱합은 $\text{RSS}_0 - \text{RSS}$이므로 두 F 통계량은 같은 수입니다.
#
# 이 등식은 대수적인 사실이어서 어떤 데이터에서나 성립합니다. 그러나 F 분포에서 p값을 구하려면 등분산이 필요한데, 판매량은 하위 집단보다 상위 집단에서 뚜렷이 더 넓게 퍼져 있습니다.
# 그래서 집단마다 분산이 달라도 되는 **웰치(Welch)의 분산분석**으로 보고합니다. 이 검정에서도 집단 사이의 차이는 뚜렷합니다. 특히 집단의 크기까지 다르면 두 검정의 결론이 엇갈릴 수 있습니다.
#
# 기준 집단을 바꾸면 회귀계수는 달라지지만 열공간이 같으므로 $F$는 그대로입니다. TV 광고비를 구간으로 나눈 것은 집단을 만들어 보기 위해서일 뿐이며, 광고비를 그대로 쓰는 쪽이 더 잘 맞습니다.

# %% [markdown] tags=["question"]
# ### Is a perfect fit a perfect model?
# A colleague adds 136 columns of random numbers to `media_design`, which makes it 140 × 140 with rank 140. They report $R^2 = 1$ and call it the best model yet.
# Reply in four to six sentences. Use the column space<!-- for:leverages --> or the hat matrix<!-- end --> to explain that $R^2$, say what becomes of $s^2$ and the standard errors,
# say what you expect in new markets, and propose a fair comparison with the three-media model.
# <!-- ko -->
# ### 완벽하게 맞으면 완벽한 모형일까요?
# 동료가 `media_design`에 난수 열 136개를 덧붙여 랭크가 140인 140 × 140 행렬을 만들었습니다. 그리고 $R^2 = 1$이 나왔으니 지금까지 중 최고의 모형이라고 합니다.
# 네 문장에서 여섯 문장으로 답하세요. 열공간<!-- for:leverages -->이나 모자 행렬<!-- end -->의 성질로 이 $R^2$을 설명하고, $s^2$과 표준오차는 어떻게 되는지,
# 새로운 시장에서는 어떤 결과가 예상되는지 쓴 뒤, 세 매체 모형과 공정하게 비교할 방법을 제안하세요.

# %% tags=["checks"]
about(topics="a saturated model", minutes=13, needs=["rank_table"])
written(
    "perfect_fit_reply",
    points=4,
    rubric={
        "en": "- 1: says that the column space is now the whole 140-dimensional space, or that H = I, so any response is fitted exactly\n- 1: says that no residual degrees of freedom remain, so s² and the standard errors are undefined (not zero)\n- 1: expects poor predictions in new markets, because the coefficients have fitted noise\n- 1: proposes comparing errors on markets not used for fitting, or cross-validation (adjusted R² and AIC are undefined here, and earn nothing alone)",
        "ko": "- 1점: 열공간이 140차원 공간 전체가 되어(또는 H = I여서) 어떤 반응값이든 정확히 적합된다고 설명\n- 1점: 잔차의 자유도가 남지 않아 s²과 표준오차가 0이 아니라 정의되지 않는다고 설명\n- 1점: 회귀계수가 잡음에 맞춰졌으므로 새로운 시장에서는 예측이 나쁠 것이라고 예상\n- 1점: 적합에 쓰지 않은 시장에서의 오차 비교나 교차검증을 제안(수정 결정계수와 AIC는 여기서 정의되지 않으므로 그것만으로는 점수 없음)",
    },
    model={
        "en": "With 140 independent columns, the column space holds every possible vector of 140 sales figures, so H = I and the fitted values are the data. Any response at all would get R² = 1, so it says nothing about advertising. The trace of I − H is zero, which makes s² equal to 0/0, and no standard error can be estimated. The coefficients have been bent to reproduce these markets' noise, so I expect large errors in new ones. A fair test would fit both models to these 140 markets, and compare their squared errors on the 60 that we left out.",
        "ko": "선형독립인 열이 140개이면 판매량 140개로 이루어진 어떤 벡터도 열공간에 들어가므로 H = I이고 적합값은 데이터 그 자체입니다. 반응변수가 무엇이든 R² = 1이 나오므로 이 값은 광고에 대해 아무것도 알려 주지 않습니다. I − H의 대각합이 0이어서 s²은 0/0이 되고 표준오차도 추정할 수 없습니다. 회귀계수가 이 시장들의 잡음까지 재현하도록 맞춰졌으므로 새로운 시장에서는 오차가 클 것입니다. 공정하게 비교하려면 두 모형을 이 140개 시장에 적합한 뒤, 남겨 둔 60개 시장에서 제곱오차를 비교해야 합니다.",
    },
)
hint({
    "en": "Imagine only two markets and one column. What would a second, independent column do to the column space and to the residual? Then put the colleague's numbers into the formula for s².",
    "ko": "시장이 둘이고 열이 하나뿐이라고 합시다. 선형독립인 열을 하나 더 넣으면 열공간과 잔차는 어떻게 될까요? 그다음 s²의 공식에 동료의 수치를 넣어 보세요.",
})

# %% [markdown]
# ## Recap
# - Least squares projects $y$ onto the column space of $X$. The normal equations say that the residual is at right angles to every column.
# - The hat matrix is symmetric and idempotent. Its diagonal holds the leverages, and its trace is the rank of $X$.
# - The residual degrees of freedom are $n$ minus the rank, and the rank can be less than the number of columns.
# - An added column never lowers $R^2$ on the fitted rows, so a rise is no proof that the column is useful.
# - One-way ANOVA is a regression on dummy variables, and its usual p-value likewise assumes equal variances.
# <!-- ko -->
# ## 정리
# - 최소제곱법은 $y$를 $X$의 열공간 위로 정사영합니다. 정규방정식은 잔차가 모든 열과 직교한다는 뜻입니다.
# - 모자 행렬은 대칭인 멱등행렬입니다. 대각원소는 레버리지이고, 대각합은 $X$의 랭크입니다.
# - 잔차의 자유도는 $n$에서 랭크를 뺀 값이며, 랭크는 열의 수보다 작을 수 있습니다.
# - 열을 추가해도 적합에 쓴 행의 $R^2$은 낮아지지 않습니다. 그러므로 $R^2$이 올랐다고 해서 그 열이 쓸모 있다고 할 수는 없습니다.
# - 일원배치 분산분석은 가변수를 설명변수로 하는 회귀분석이며, 그 통상적 p값도 등분산을 가정합니다.
