# %% tags=["lesson"]
# %reload_ext autograder
lesson(
    title={"en": "Capstone: weigh a penguin without a scale", "ko": "종합 실습: 펭귄의 체중 예측하기"},
    topics="dummy × slope terms, cross-validation, a model of your own, withheld responses",
    data=["penguins.csv"],
    languages=["en", "ko"],
    in_code={
        "ko": {
            "Their mass is empty.": "이 펭귄들의 체중은 비어 있습니다.",
            "Flipper length (mm)": "날개 길이(mm)",
            "Mass (g)": "체중(g)",
            "Grams per millimetre of flipper for one species, according to this fit.": "이 적합에서 한 종의 날개 길이 1mm당 체중 차이(g)를 반환합니다.",
            "RMSE over all rows of known, each predicted without its own fold.": "known의 각 행을 그 행이 속한 폴드 없이 예측하여 구한 전체 RMSE입니다.",
            "Try your models here, then fit the one that you choose.": "여기서 여러 모형을 시험해 보고, 고른 모형을 적합하세요.",
            "small, with sex": "성별을 넣은 작은 모형",
            "Training rows": "훈련 데이터",
            "Cross-validation": "교차검증",
            "RMSE (g)": "RMSE(g)",
        }
    },
)

# %% [markdown]
# A field team has measured the flippers and bills of some penguins, and has a body mass for only two thirds of them.
# <!-- for:predicted -->**How closely can the other birds' masses be predicted, and with which model?** This time the model is yours to choose.<!-- end -->
#
# <!-- for:lesson -->
# By the end of this lesson you can
#
# - give each category its own level and its own slope, and test whether the slopes are needed;
# - compare models by cross-validation;
# - choose a model, predict responses that you have not seen, and defend the choice.
# <!-- end -->
#
# ## The data
# These are the Palmer penguins: adults of three species, measured near Palmer Station, Antarctica, from 2007 to 2009.
# Kristen Gorman and the Palmer Station Long Term Ecological Research program collected the data (Gorman, Williams and Fraser, 2014, *PLoS ONE* 9(3): e90081).
# Allison Horst, Alison Hill and Kristen Gorman published the table under CC0. We left out the incomplete rows, and withheld the masses of birds picked at random within each species and sex.
#
# | column | holds |
# |---|---|
# | `species` | Adelie, Chinstrap or Gentoo |
# | `island`, `sex`, `year` | where the bird nested, its sex, and the season |
# | `flipper` | flipper length in mm |
# | `bill_length`, `bill_depth` | the bill's size in mm |
# | `mass` | body mass in grams: the response |
# | `fold` | our own grouping: 1 to 5 at random, or 0 if the mass is withheld |
#
# **Fit every model to rows of `known`.**<!-- for:predicted --> The birds in `new` wait until the end.<!-- end -->
# <!-- ko -->
# 현장 조사팀이 펭귄들의 날개와 부리를 쟀는데, 체중은 그중 3분의 2만 알고 있습니다.
# <!-- for:predicted -->**나머지 펭귄의 체중은 어떤 모형으로, 얼마나 정확하게 예측할 수 있을까요?** 이번에는 모형을 여러분이 직접 고릅니다.<!-- end -->
#
# <!-- for:lesson -->
# 이 실습을 마치면 다음을 할 수 있습니다.
#
# - 범주마다 절편과 기울기를 따로 두고, 기울기를 따로 둘 필요가 있는지 검정합니다.
# - 교차검증으로 모형을 비교합니다.
# - 모형을 골라 보지 못한 반응값을 예측하고, 그 선택의 근거를 설명합니다.
# <!-- end -->
#
# ## 데이터
# 2007년부터 2009년까지 남극 파머 기지 근처에서 세 종의 성체 펭귄을 측정한 파머 펭귄 데이터입니다.
# Kristen Gorman과 파머 기지 장기생태연구(LTER) 프로그램이 수집했고(Gorman, Williams, Fraser, 2014, *PLoS ONE* 9(3): e90081),
# Allison Horst, Alison Hill, Kristen Gorman이 CC0로 공개했습니다. 여기서는 결측값이 있는 행을 빼고, 종과 성별마다 무작위로 고른 펭귄의 체중을 가렸습니다.
#
# | 열 | 내용 |
# |---|---|
# | `species` | 종: Adelie(아델리펭귄), Chinstrap(턱끈펭귄), Gentoo(젠투펭귄) |
# | `island`, `sex`, `year` | 둥지가 있는 섬, 성별(`female`은 암컷, `male`은 수컷), 조사 연도 |
# | `flipper` | 날개 길이(mm) |
# | `bill_length`, `bill_depth` | 부리의 길이와 두께(mm) |
# | `mass` | 체중(g), 반응변수 |
# | `fold` | 실습용으로 무작위로 나눈 묶음 1~5. 체중을 가린 행은 0 |
#
# **모든 모형은 `known`의 행에 적합합니다.**<!-- for:predicted --> `new`의 펭귄은 마지막에 예측합니다.<!-- end -->

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

penguins = pd.read_csv("penguins.csv")
known = penguins[penguins["fold"] > 0].copy()
new = penguins[penguins["fold"] == 0].copy()  # Their mass is empty.

pd.crosstab(known["species"], [known["island"], known["sex"]])

# %% tags=["figure"]
_, axes = plt.subplots(figsize=(6, 3.5))
for (kind, birds), marker in zip(known.groupby("species"), "o^s", strict=True):
    axes.scatter(birds["flipper"], birds["mass"], s=16, marker=marker, alpha=0.7, label=kind)
axes.set(xlabel="Flipper length (mm)", ylabel="Mass (g)")
axes.legend()
plt.show()

# %% [markdown] tags=["question"]
# ### A level for each species
# A text column in a formula becomes **dummies**, columns of 0 and 1. The first category in the alphabet, Adelie, is the baseline and gets none.
# With $x$ for flipper length and dummies $C$ for Chinstrap and $G$ for Gentoo, three parallel lines are
#
# $$\hat y = b_0 + b_1 x + b_C\,C + b_G\,G.$$
#
# How much heavier is a Gentoo than a **Chinstrap**? Give two answers in grams, each as Gentoo minus Chinstrap.
#
# - Set `raw_gap` to the difference between the two species' mean masses in `known`.
# - Fit the parallel lines to all of `known`, and set `adjusted_gap` to the difference that they predict at the same flipper length.
# <!-- ko -->
# ### 종마다 다른 절편
# 모형식에 문자열 열을 넣으면 0과 1로 이루어진 **가변수**로 바뀝니다. 알파벳순으로 첫 범주인 Adelie는 기준 범주이므로 가변수가 없습니다.
# 날개 길이를 $x$, Chinstrap과 Gentoo의 가변수를 각각 $C$, $G$라 하면 평행한 세 직선은 다음과 같습니다.
#
# $$\hat y = b_0 + b_1 x + b_C\,C + b_G\,G.$$
#
# Gentoo는 **Chinstrap**보다 얼마나 무거울까요? Gentoo에서 Chinstrap을 뺀 값(g)을 두 가지로 구하세요.
#
# - `known`에서 두 종의 평균 체중 차이를 `raw_gap`에 저장하세요.
# - `known` 전체에 평행한 세 직선을 적합하고, 날개 길이가 같을 때 이 모형이 예측하는 차이를 `adjusted_gap`에 저장하세요.

# %%
# BEGIN SOLUTION
mean_mass = known.groupby("species")["mass"].mean()
levels = smf.ols("mass ~ flipper + species", known).fit().params
# END SOLUTION
raw_gap = mean_mass["Gentoo"] - mean_mass["Chinstrap"]  # SOLUTION
adjusted_gap = levels["species[T.Gentoo]"] - levels["species[T.Chinstrap]"]  # SOLUTION

# %% tags=["checks"]
about(topics="dummy variables", minutes=7)
answer("raw_gap", points=1)
answer("adjusted_gap", points=1)
hint({"en": "Print the fit's `params`. Write the equation once for a Gentoo and once for a Chinstrap with the same $x$, and subtract.", "ko": "적합 결과의 `params`를 출력해 보세요. $x$가 같은 Gentoo와 Chinstrap에 대해 식을 각각 쓴 뒤 빼면 됩니다."})
step("raw_gap", say={"en": "the mean mass of the Gentoos minus that of the Chinstraps, in `known`", "ko": "`known`에서 Gentoo의 평균 체중에서 Chinstrap의 평균 체중을 뺀 값"})
step("levels", say={"en": "the coefficients of one model of parallel lines, with a common flipper slope, fitted to all three species in `known`", "ko": "`known`의 세 종 전체에 공통 기울기로 적합한 평행선 모형 하나의 계수"})
step("adjusted_gap", say={"en": "the gap between the Gentoo line and the Chinstrap line at the same flipper length, though neither species is the baseline", "ko": "날개 길이가 같을 때 Gentoo 직선과 Chinstrap 직선의 차(둘 다 기준 범주가 아님)"})
mistake("gap-to-baseline", replace=' - levels["species[T.Chinstrap]"]', by="", say={"en": "This is the Gentoo coefficient alone. Which species does a dummy's coefficient compare with?", "ko": "Gentoo의 계수만 쓴 값입니다. 가변수의 계수는 어느 종과의 차이인가요?"})
mistake("flipper-left-out", replace="mass ~ flipper + species", by="mass ~ species", say={"en": "This is the gap between the species' own means, so flipper length is not held fixed. Is it in your model, and are both species compared at the same length?", "ko": "종별 평균의 차이 그대로이므로 날개 길이가 고정되지 않았습니다. 모형에 날개 길이가 들어 있고, 두 종을 같은 길이에서 비교했나요?"})
conclusion("flipper length accounts for over half of the gap", "0 < adjusted_gap < raw_gap / 2")
conclusion("two thirds of the masses are known", "round(3 * len(known) / len(penguins), 1) == 2")
conclusion("Chinstraps and Gentoos overlap little in flipper length", "known.groupby('species')['flipper'].quantile(0.9)['Chinstrap'] < known.groupby('species')['flipper'].quantile(0.1)['Gentoo']")

# %% tags=["explanation"]
pd.Series({"raw_gap": raw_gap, "adjusted_gap": adjusted_gap}).round(1)

# %% [markdown] tags=["explanation"]
# More than half of the raw gap goes with the Gentoos' longer flippers. The figure shows that the two species overlap little in flipper length,
# so the adjusted gap leans on the lines being straight and parallel.
# <!-- ko -->
# 평균 차이의 절반 이상은 Gentoo의 날개가 더 길다는 것으로 설명됩니다. 그림에서 보듯이 두 종의 날개 길이는 조금만 겹치므로,
# 보정한 차이는 세 직선이 평행하다는 가정에 크게 기대고 있습니다.

# %% [markdown] tags=["question"]
# ### A slope for each species
# Write $x$ for flipper length, and $C$ and $G$ for the dummies (columns of 0 and 1) of Chinstrap and Gentoo. Adelie is the baseline.
# An **interaction** of a dummy with $x$ lets that species' line tilt. In a formula, `flipper * species` stands for both columns and their products:
#
# $$\hat y = b_0 + b_1 x + b_C\,C + b_G\,G + d_C\,xC + d_G\,xG.$$
#
# Complete `slope_of(fit, species)`, which returns the flipper slope that **the given fit** has for the named species, such as `"Adelie"`.
# The cell after it tries it on two given fits and stores the results in `slopes`. That table is the only answer to this question.
# <!-- ko -->
# ### 종마다 다른 기울기
# 날개 길이를 $x$, Chinstrap과 Gentoo의 가변수를 각각 $C$, $G$라 합시다. 기준 범주는 Adelie입니다.
# 가변수와 $x$의 **상호작용**(교호작용)을 넣으면 그 종의 직선은 기울기가 달라질 수 있습니다. 모형식에서 `flipper * species`는 두 변수와 그 곱을 모두 뜻합니다.
#
# $$\hat y = b_0 + b_1 x + b_C\,C + b_G\,G + d_C\,xC + d_G\,xG.$$
#
# `"Adelie"`와 같은 종 이름을 받아, **인수로 받은 적합 결과에서** 그 종의 날개 길이 기울기를 반환하도록 `slope_of(fit, species)`를 완성하세요.
# 그다음 셀은 이 함수를 두 적합 결과에 적용하여 `slopes`에 저장합니다. 이 문제의 답은 이 표 하나입니다.
# 표의 `without sex` 열은 성별을 넣지 않은 적합, `with sex` 열은 성별을 넣은 적합의 결과입니다.

# %%
separate = smf.ols("mass ~ flipper * species", known).fit()
separate_with_sex = smf.ols("mass ~ flipper * species + sex", known).fit()
separate.params.round(2)


# %%
def slope_of(fit, species):
    """Grams per millimetre of flipper for one species, according to this fit."""
    # BEGIN SOLUTION
    tilt = fit.params.get(f"flipper:species[T.{species}]", 0)
    return fit.params["flipper"] + tilt
    # END SOLUTION


# %%
two_fits = {"without sex": separate, "with sex": separate_with_sex}
slopes = pd.DataFrame(
    {
        label: {name: slope_of(fitted, name) for name in ["Adelie", "Chinstrap", "Gentoo"]}
        for label, fitted in two_fits.items()
    }
)
slopes

# %% tags=["checks"]
about(topics="dummy × slope terms", minutes=8)
answer("slopes", points=3)
hint({"en": "Set $G = 1$ and $C = 0$ in the equation, and collect all that multiplies $x$. The baseline has no product term, so it needs a case of its own.", "ko": "식에 $G = 1$, $C = 0$을 넣고 $x$에 곱해지는 계수를 모두 모아 보세요. 기준 범주에는 곱 항이 없으므로 따로 처리해야 합니다."})
step('fit.params["flipper"] + tilt', say={"en": "all that multiplies flipper length for the named species in the fit passed in: the baseline's slope, and that species' product term if it has one", "ko": "인수로 받은 적합에서 해당 종의 날개 길이에 곱해지는 계수 전체, 곧 기준 범주의 기울기와 (있다면) 그 종의 곱 항"})
mistake("tilt-as-slope", replace='fit.params["flipper"] + tilt', by='tilt or fit.params["flipper"]', say={"en": "For two species this is the product term's coefficient alone. Is that a slope, or a difference between slopes?", "ko": "두 종에 대해 곱 항의 계수만 반환했습니다. 그 계수는 기울기인가요, 기울기의 차이인가요?"})
mistake("level-for-tilt", replace="flipper:species[T.", by="species[T.", say={"en": "This adds the dummy's own coefficient, which is in grams and shifts the line. Which coefficient is in grams per millimetre?", "ko": "가변수 자체의 계수를 더했습니다. 이 계수는 단위가 g이고 직선을 위아래로 옮깁니다. 단위가 g/mm인 계수는 어느 것인가요?"})
mistake("one-species-at-a-time", replace='fit.params["flipper"] + tilt', by='smf.ols("mass ~ flipper", known[known["species"] == species]).fit().params["flipper"]', say={"en": "These are simple regressions on each species' rows. They match only the first fit. What else does the second hold fixed?", "ko": "종별로 단순회귀를 한 기울기입니다. 첫 번째 적합과만 일치합니다. 두 번째 적합은 무엇을 더 고정하고 있나요?"})
conclusion("Gentoo's slope is the steepest, and every slope falls once sex is in the model", "slopes['without sex'].idxmax() == 'Gentoo' and (slopes['with sex'] < slopes['without sex']).all()")
conclusion("in each species, males have longer flippers and are heavier", "(known.groupby(['species', 'sex'])[['flipper', 'mass']].mean().groupby('species').diff().dropna() > 0).all(axis=None)")

# %% [markdown] tags=["explanation"]
# In the first fit the species share no slope and no intercept, so its lines are exactly those of a simple regression on each species' own rows. The second fit holds sex fixed, and every slope falls:
# males have longer flippers and are heavier, and the first fit credited all of that to the flipper.
# <!-- ko -->
# 첫 번째 적합에서는 세 종이 절편도 기울기도 공유하지 않으므로 종별 단순회귀 세 개와 정확히 같은 직선이 나옵니다. 두 번째 적합은 성별을 고정하며, 기울기가 모두 작아집니다.
# 수컷은 날개도 더 길고 체중도 더 나가는데, 첫 번째 적합은 그 차이를 모두 날개 길이의 몫으로 돌렸기 때문입니다.

# %% [markdown] tags=["question"]
# ### Test the product terms
# `sm.stats.anova_lm(smaller, larger)` takes two nested fits and gives the partial $F$ test of the terms that the larger adds.
# Its first row has nothing to be compared with, so some entries are NaN. Leave them so.
#
# - Set `slope_test` to the whole table that compares three parallel lines (a level for each species, and one flipper slope) with `separate`, which adds the products of `flipper` and `species`.
# - Test the same product terms again with `sex` in **both** models, and set `p_with_sex` to the p-value.
# <!-- ko -->
# ### 곱 항 검정하기
# `sm.stats.anova_lm`에 축소모형과 완전모형의 적합 결과를 이 순서로 넘기면, 완전모형에 추가된 항에 대한 부분 $F$ 검정표가 나옵니다.
# 첫 행은 비교할 대상이 없어 일부 값이 NaN입니다. 그대로 두세요.
#
# - 평행한 세 직선 모형(절편은 종마다 따로, 날개 길이의 기울기는 하나)과 `flipper`와 `species`의 곱을 더한 `separate`를 비교한 표 전체를 `slope_test`에 저장하세요.
# - **두 모형 모두에** `sex`를 넣고 같은 곱 항을 다시 검정하여, p값을 `p_with_sex`에 저장하세요.

# %%
# BEGIN SOLUTION
parallel = smf.ols("mass ~ flipper + species", known).fit()
parallel_with_sex = smf.ols("mass ~ flipper + species + sex", known).fit()
# END SOLUTION
slope_test = sm.stats.anova_lm(parallel, separate)  # SOLUTION
p_with_sex = sm.stats.anova_lm(parallel_with_sex, separate_with_sex)["Pr(>F)"].iloc[1]  # SOLUTION
slope_test

# %% tags=["checks"]
about(topics="partial F test", minutes=7)
answer("slope_test", points=2, gaps=True)
answer("p_with_sex", points=1)
hint({"en": "The two models of each test should differ in the product terms and in nothing else. How many are there? Compare that with `df_diff`.", "ko": "각 검정의 두 모형은 곱 항만 달라야 합니다. 곱 항이 몇 개인지 세어 `df_diff`와 비교해 보세요."})
step("parallel", say={"en": "the smaller model: three parallel lines, fitted to `known`, which lack only the product terms", "ko": "작은 모형, 곧 곱 항만 빼고 `known`에 적합한 세 평행선"})
step("slope_test", say={"en": "the whole table that compares the parallel lines, given first, with `separate`", "ko": "평행선 모형을 먼저 놓고 `separate`와 비교한 표 전체"})
step("parallel_with_sex", say={"en": "the smaller model of the second test, which has `sex` too and lacks only the product terms", "ko": "`sex`도 포함하고 곱 항만 뺀, 둘째 검정의 작은 모형"})
step("p_with_sex", say={"en": "the p-value of one F test of all the product terms together, with `sex` in both models", "ko": "두 모형 모두에 `sex`를 넣고 곱 항 전체를 한꺼번에 검정한 F 검정의 p값"})
mistake("against-one-line", replace='"mass ~ flipper + species", known', by='"mass ~ flipper", known', say={"en": "This compares with a single line, so it tests the levels and the slopes together. Which terms should the smaller model keep?", "ko": "직선 하나와 비교했으므로 절편과 기울기를 한꺼번에 검정한 것입니다. 축소모형에 어떤 항을 남겨야 할까요?"})
mistake("sex-in-one-model", replace="anova_lm(parallel_with_sex, ", by="anova_lm(parallel, ", say={"en": "Only the larger model has sex, so this tests sex along with the product terms.", "ko": "완전모형에만 성별이 있어서 곱 항과 성별을 한꺼번에 검정했습니다."})
conclusion("the product terms are significant without sex, and not with it", "slope_test['Pr(>F)'].iloc[1] < 0.05 < p_with_sex")

# %% tags=["explanation"]
print(f"p_with_sex = {p_with_sex:.4f}")

# %% [markdown] tags=["explanation"]
# The product terms pass the 5% test without sex, and fail it with sex. What a term adds depends on what else is in the model.
# The second result does not show that the slopes are equal, only that these rows cannot tell them apart.
# <!-- ko -->
# 곱 항은 성별이 없으면 5% 수준에서 유의하고, 성별이 있으면 유의하지 않습니다. 어떤 항이 무엇을 더하는지는 모형의 다른 항에 달려 있습니다.
# 두 번째 결과는 기울기가 같다는 증명이 아니라, 이 데이터로는 차이를 가려낼 수 없다는 뜻입니다.

# %% [markdown] tags=["question"]
# ### Read the test
# The p-value in `slope_test` is below 0.05. For the models in that table, what is this evidence of?
# <!-- ko -->
# ### 검정 결과 읽기
# `slope_test`의 p값은 0.05보다 작습니다. 그 표의 모형에서, 이것은 무엇에 대한 증거인가요?

# %%
test_reading = "d"  # SOLUTION

# %% tags=["checks"]
about(topics="reading an F test", minutes=3)
choice(
    "test_reading",
    points=1,
    a=option({"en": "Each species' slope differs from both of the others.", "ko": "세 종의 기울기가 어느 두 종을 비교해도 서로 다릅니다."}, why={"en": "One joint test does not say which pairs differ. It can reject while two of the slopes are equal.", "ko": "한 번의 결합 검정으로는 어느 쌍이 다른지 알 수 없습니다. 두 기울기가 같아도 기각될 수 있습니다."}),
    b=option({"en": "Mass rises with flipper length in at least one species.", "ko": "적어도 한 종에서는 날개가 길수록 체중이 더 나갑니다."}, why={"en": "Both models let mass rise with flipper length, so their comparison does not test that.", "ko": "두 모형 모두 날개 길이에 따라 체중이 늘 수 있으므로, 둘의 비교는 그것을 검정하지 않습니다."}),
    c=option({"en": "At least two of the species differ in their mean mass.", "ko": "적어도 두 종은 평균 체중이 서로 다릅니다."}, why={"en": "Both models already fit each species' mean mass exactly, so their comparison does not test that.", "ko": "두 모형 모두 종별 평균 체중을 이미 정확히 맞추므로, 둘의 비교는 그것을 검정하지 않습니다."}),
    d=option({"en": "At least two of the species differ in their slope on flipper.", "ko": "적어도 두 종은 날개 길이의 기울기가 서로 다릅니다."}, why={"en": "The null hypothesis sets both product terms to zero. Rejecting it says that some slopes differ, and not which.", "ko": "귀무가설은 두 곱 항의 계수가 모두 0이라는 것입니다. 기각하면 기울기에 차이가 있다는 것만 알 수 있고, 어느 종인지는 알 수 없습니다."}),
)
hint({"en": "Write down the null hypothesis: which coefficients of `separate` does it set to zero? What is its exact opposite?", "ko": "귀무가설을 써 보세요. `separate`의 어느 계수를 0으로 두나요? 그 가설의 부정은 정확히 무엇인가요?"})
conclusion("the test rejects at 5%", "slope_test['Pr(>F)'].iloc[1] < 0.05")

# %% [markdown] tags=["question"]
# ### Cross-validate
# Our aim is prediction, so we need errors on birds that the fit has not seen. **Cross-validation** gets them from `known` alone.
# Set one fold aside, fit the model to the other rows, and predict the fold. After doing so for each fold, every one of the $n$ rows has one held-out prediction $\tilde y_i$:
#
# $$\text{RMSE}_\text{CV} = \sqrt{\frac{1}{n}\sum_{i=1}^{n} (y_i - \tilde y_i)^2}.$$
#
# Complete `cv_rmse(formula, column)`. You may assume that the response in `formula` is `mass` itself, untransformed, so the errors are in grams. `column` names the column of `known` whose distinct values are the folds.
# The next cell tries it on the line `mass ~ flipper` with our five folds, and with each `year` as a fold, and stores the results in `line_errors`.
# <!-- ko -->
# ### 교차검증
# 목적이 예측이므로, 적합에 쓰지 않은 펭귄에서의 오차가 필요합니다. **교차검증**은 이 오차를 `known`만으로 얻습니다.
# 폴드(묶음) 하나를 떼어 두고 나머지 행에 모형을 적합한 뒤, 떼어 둔 폴드를 예측합니다. 모든 폴드에 대해 반복하면 $n$개 행마다 예측값 $\tilde y_i$가 하나씩 생깁니다.
#
# $$\text{RMSE}_\text{CV} = \sqrt{\frac{1}{n}\sum_{i=1}^{n} (y_i - \tilde y_i)^2}.$$
#
# `cv_rmse(formula, column)`을 완성하세요. 모형식 `formula`의 반응변수는 변환하지 않은 `mass` 그대로라고 가정합니다. 따라서 오차의 단위는 g입니다. `column`은 `known`의 열 이름으로, 이 열의 값이 같은 행들이 한 폴드입니다.
# 그다음 셀은 직선 `mass ~ flipper`에 대해 주어진 다섯 폴드로 한 번, 연도(`year`)를 폴드로 삼아 한 번 이 함수를 적용하여 `line_errors`에 저장합니다.


# %%
def cv_rmse(formula, column):
    """RMSE over all rows of known, each predicted without its own fold."""
    # BEGIN SOLUTION
    design = smf.ols(formula, known).exog
    masses = known["mass"].to_numpy()
    squares = []
    for value in known[column].unique():
        out = (known[column] == value).to_numpy()
        trained = sm.OLS(masses[~out], design[~out]).fit()
        squares.append((masses[out] - trained.predict(design[out])) ** 2)
    return np.sqrt(np.concatenate(squares).mean())
    # END SOLUTION


# %%
line_errors = pd.Series({column: cv_rmse("mass ~ flipper", column) for column in ["fold", "year"]})
line_errors

# %% tags=["checks"]
about(topics="cross-validation", minutes=12)
answer("line_errors", points=3)
hint({"en": "Loop over `known[column].unique()`. Fit to the rows with another value, call `predict` on the rows with this one, and keep their squared errors. Average once, after the loop.", "ko": "`known[column].unique()`의 값마다 반복하세요. 값이 다른 행에 적합하고, 값이 같은 행에 `predict`를 적용하여 제곱오차를 모읍니다. 평균은 반복이 끝난 뒤 한 번만 구합니다."})
step("trained.predict(design[out])", say={"en": "the predictions for each fold of the given column, from the given formula fitted to the other rows only", "ko": "주어진 모형식을 나머지 행에만 적합하여 구한, 주어진 열의 각 폴드에 대한 예측값"})
step("np.sqrt(np.concatenate(squares).mean())", say={"en": "one RMSE over the held-out errors of all rows together, averaged once after the loop and not fold by fold", "ko": "폴드별로가 아니라 반복이 끝난 뒤 모든 행의 예측오차를 한 번에 평균하여 구한 RMSE"})
mistake("nothing-held-out", replace="masses[~out], design[~out]", by="masses, design", say={"en": "Each fit has seen the fold that it predicts, so this is the training error. Which rows should it be fitted to?", "ko": "예측할 폴드까지 넣어 적합했으므로 이 값은 훈련 오차입니다. 어느 행에 적합해야 할까요?"})
mistake("mean-of-fold-rmse", replace="np.sqrt(np.concatenate(squares).mean())", by="np.mean([np.sqrt(part.mean()) for part in squares])", say={"en": "This averages the folds' RMSEs. That is another common convention, but the formula takes one square root, over all rows.", "ko": "폴드별 RMSE의 평균입니다. 이 방식도 흔히 쓰이지만, 문제의 공식은 모든 행에 대해 평균한 뒤 제곱근을 한 번만 취합니다."})
mistake("mean-of-fold-mse", replace="np.concatenate(squares).mean()", by="np.mean([part.mean() for part in squares])", say={"en": "This gives each fold the same weight, which matches the formula only for folds of one size. Do the years have equally many birds?", "ko": "폴드마다 같은 가중치를 주었습니다. 폴드의 크기가 모두 같을 때만 공식과 일치합니다. 연도별 펭귄 수가 같은가요?"})
conclusion("the five folds are of one size, and the years are not", "known['fold'].value_counts().nunique() == 1 < known['year'].value_counts().nunique()")

# %% [markdown] tags=["explanation"]
# The five folds are of one size, so the mean of their mean squared errors is the mean over all rows. The years are not, and there the shortcut fails.
# The two results also answer different questions: more birds from the same seasons, or birds from another season. The birds in `new` were picked at random, so we go on with `fold`.
# <!-- ko -->
# 다섯 폴드는 크기가 같으므로 폴드별 평균제곱오차의 평균이 전체 행의 평균과 같습니다. 연도는 크기가 달라서 이 지름길이 통하지 않습니다.
# 두 결과는 답하는 질문도 다릅니다. 하나는 같은 해의 다른 펭귄을, 다른 하나는 다른 해의 펭귄을 예측할 때의 오차입니다. `new`의 펭귄은 무작위로 골랐으므로 앞으로는 `fold`를 씁니다.

# %% [markdown] tags=["question"]
# ### Compare three candidates
# The next cell lists three formulas. The first gives the species parallel lines, and the second gives each its own slope. The last has every product of five predictors; `center` subtracts a column's mean, which keeps the arithmetic accurate.
# Make two Series, labelled as `candidates` is.
#
# - `training_errors`: each model's RMSE on the rows that it was fitted to, all of `known`. This is $\sqrt{\text{RSS}/n}$.
# - `cv_errors`: each model's cross-validated RMSE, with the folds in `fold`.
# <!-- ko -->
# ### 세 후보 비교하기
# 다음 셀에 모형식 세 개가 있습니다. `"parallel"`은 평행한 세 직선, `"separate"`는 종마다 기울기가 다른 세 직선이고, `"products"`는 설명변수 다섯 개의 모든 곱을 포함합니다. `center`는 열의 평균을 빼 주어 수치 계산의 오차를 줄입니다.
# `candidates`와 같은 레이블로 Series 두 개를 만드세요.
#
# - `training_errors`: 각 모형을 `known` 전체에 적합했을 때 그 행들에서의 RMSE, 즉 $\sqrt{\text{RSS}/n}$입니다.
# - `cv_errors`: `fold` 열을 폴드로 삼은 각 모형의 교차검증 RMSE입니다.

# %%
candidates = {
    "parallel": "mass ~ flipper + species",
    "separate": "mass ~ flipper * species",
    "products": "mass ~ species * sex * center(flipper)"
    " * center(bill_length) * center(bill_depth)",
}

# %%
# BEGIN SOLUTION
fits = {label: smf.ols(formula, known).fit() for label, formula in candidates.items()}
# END SOLUTION
training_errors = pd.Series({label: np.sqrt(f.ssr / f.nobs) for label, f in fits.items()})  # SOLUTION
cv_errors = pd.Series({label: cv_rmse(text, "fold") for label, text in candidates.items()})  # SOLUTION

# %%
if grader.filled(training_errors) and grader.filled(cv_errors):
    print(pd.Series(training_errors, name="training_errors").round(1))
    print(pd.Series(cv_errors, name="cv_errors").round(1))

# %% tags=["checks"]
about(topics="overfitting", minutes=6)
answer("training_errors", points=1)
answer("cv_errors", points=1)
hint({"en": "Loop over `candidates.items()`. A fit's `ssr` is its RSS, and your `cv_rmse` does the rest.", "ko": "`candidates.items()`에 대해 반복하세요. 적합 결과의 `ssr`이 RSS이고, 나머지는 직접 만든 `cv_rmse`로 구합니다."})
step("training_errors", say={"en": "each model's RMSE on all of `known`, to which it is fitted, with RSS divided by the number of rows", "ko": "`known` 전체에 적합한 각 모형의 RSS를 행의 수로 나누어 구한 RMSE"})
step("cv_errors", say={"en": "each candidate formula's cross-validated RMSE, with the folds in `fold`", "ko": "`fold`의 폴드로 구한 각 후보 모형식의 교차검증 RMSE"})
mistake("residual-df", replace="f.ssr / f.nobs", by="f.ssr / f.df_resid", say={"en": "This is the residual standard error, which divides by the degrees of freedom. What does an RMSE divide by?", "ko": "자유도로 나눈 잔차 표준오차입니다. RMSE는 무엇으로 나누나요?"})
mistake("years-as-folds", replace='cv_rmse(text, "fold")', by='cv_rmse(text, "year")', say={"en": "These hold out one year at a time. Which column holds the folds that the question asks for?", "ko": "한 해씩 떼어 두고 구한 값입니다. 문제에서 요구한 폴드는 어느 열에 있나요?"})
conclusion("of the three, the largest model has the lowest training error and the highest cross-validated error", "training_errors.idxmin() == cv_errors.idxmax() == 'products'")
conclusion("beside a small model with sex, the largest fits better and cross-validates worse", "training_errors['products'] < smf.ols('mass ~ flipper + species + sex', known).fit().resid.std(ddof=0) and cv_errors['products'] > cv_rmse('mass ~ flipper + species + sex', 'fold')")
conclusion("separate slopes change the cross-validated error by under 3%", "abs(cv_errors['separate'] / cv_errors['parallel'] - 1) < 0.03")

# %% tags=["explanation"]
_, axes = plt.subplots(figsize=(6, 3))
both = pd.DataFrame({"Training rows": training_errors, "Cross-validation": cv_errors})
small = "mass ~ flipper + species + sex"
both.loc["small, with sex"] = [smf.ols(small, known).fit().resid.std(ddof=0), cv_rmse(small, "fold")]
both.plot.bar(ax=axes, rot=0, ylabel="RMSE (g)", ylim=(0, 1.3 * cv_errors.max()))
plt.show()
both.round(1)

# %% [markdown] tags=["explanation"]
# Of the three, the model with every product has the lowest training error and, on these folds, the highest cross-validated error. Do not take that for its rank on other birds: it is also the only candidate that knows a bird's sex.
# The fair comparison is with a small model that has sex too, `mass ~ flipper + species + sex`. The large model fits its own rows better than that one, and predicts held-out birds worse: it has **overfitted**, spending coefficients on noise.
#
# <!-- for:slope_test -->Separate slopes passed a test, yet they hardly change the cross-validated error. A significant term need not be a useful one.<!-- end -->
# <!-- ko -->
# 모든 곱을 넣은 모형은 세 후보 중 훈련 오차가 가장 작고, 이 폴드에서는 교차검증 오차가 가장 큽니다. 그러나 다른 펭귄에서도 순위가 같으리라고 보면 안 됩니다. 성별을 쓰는 후보는 이 모형뿐이기 때문입니다.
# 공정한 비교 대상은 성별을 넣은 작은 모형 `mass ~ flipper + species + sex`입니다. 큰 모형은 이 모형보다 적합에 쓴 행은 더 잘 맞추지만 떼어 둔 펭귄은 더 못 맞춥니다. 계수를 잡음에 맞추는 데 쓴 **과적합**입니다.
#
# <!-- for:slope_test -->종별 기울기는 검정에서 유의했지만 교차검증 오차는 거의 바꾸지 못합니다. 유의한 항이 꼭 쓸모 있는 항은 아닙니다.<!-- end -->

# %% [markdown] tags=["question"]
# ### After a long search
# Suppose that you try two hundred similar formulas on the same five folds, and keep the one with the lowest cross-validated RMSE.
# How does that figure tend to compare with the same model's RMSE on new birds from the same population?
# <!-- ko -->
# ### 오래 탐색한 뒤에는
# 같은 다섯 폴드로 비슷한 모형식 200개를 시험하여 교차검증 RMSE가 가장 작은 것을 골랐다고 합시다.
# 그 값은 같은 모집단의 새 펭귄에서 그 모형이 보일 RMSE와 비교하면 대체로 어떨까요?

# %%
search_reading = "b"  # SOLUTION

# %% tags=["checks"]
about(topics="selection bias", minutes=3, needs=["line_errors"])
choice(
    "search_reading",
    points=1,
    a=option({"en": "About right, as no row was predicted by a fit that had seen it.", "ko": "각 행을 그 행 없이 적합하여 예측했으므로 대체로 비슷합니다."}, why={"en": "No single fit saw the row that it predicted, but the choice among the formulas saw every row.", "ko": "각각의 적합은 예측할 행을 보지 않았지만, 모형식을 고르는 과정은 모든 행을 보았습니다."}),
    b=option({"en": "Too low, as the same errors both picked and scored the model.", "ko": "같은 오차로 모형을 고르고 평가했으므로 대체로 더 작습니다."}, why={"en": "The lowest of many noisy figures is partly luck, which new birds do not repeat. Rows that took no part in the choice give a fair figure.", "ko": "잡음이 섞인 여러 값 중 최솟값에는 운이 들어 있고, 새 펭귄에서는 그 운이 되풀이되지 않습니다. 선택에 쓰지 않은 행이라야 공정한 값을 줍니다."}),
    c=option({"en": "Too high, as each further formula adds its noise to the figure.", "ko": "시험한 모형식마다 잡음이 더해지므로 대체로 더 큽니다."}, why={"en": "Each formula's figure is computed on its own. Can trying one more ever raise the lowest of them?", "ko": "모형식마다 값을 따로 계산합니다. 하나를 더 시험해서 최솟값이 커질 수 있을까요?"}),
    d=option({"en": "About right, as luck evens out over so many formulas.", "ko": "모형식이 많아 운이 상쇄되므로 대체로 비슷합니다."}, why={"en": "Luck evens out in an average, and the figure that was kept is no average of the two hundred.", "ko": "운이 상쇄되는 것은 평균을 낼 때인데, 고른 값은 200개의 평균이 아닙니다."}),
)
hint({"en": "Imagine that all two hundred models are truly equally good. Would their figures be equal, and which would you keep?", "ko": "200개 모형의 실제 성능이 모두 같다고 상상해 보세요. 계산된 값도 모두 같을까요? 그중 어느 것을 고르게 될까요?"})

# %% [markdown] tags=["question"]
# ### Your model
# Choose a model of your own, with any predictors, products or transformations that you like. To choose it, compare at least three by cross-validation, and keep their errors as your evidence.
# `cv_rmse` assumes plain `mass` on the left of the `~`. To try a response such as `np.log(mass)`, write a version that turns the predictions back into grams before it takes the errors.
# Fit your choice to all of `known`, and set `predicted` to its predictions **in grams**, one for each row of `new`.
#
# This question's points are for `predicted` alone: the comparison is not checked here, and no particular formula is required. Your RMSE on the withheld masses is compared with that of a regression that we chose in the same way.
# Except in an exam, the check shows your RMSE, and how far it is from the limit.
#
# | your RMSE is at most | points |
# |---|--:|
# | 1.6 times ours | 2 |
# | 1.18 times ours | all 5 |
#
# Grading refits your model on other masses, so looking up the real ones gains nothing. Choose by cross-validation and not by repeating the check:
# a model that passes here by luck may fail there. Keep your search to a few dozen formulas, since it is rerun too.
# <!-- ko -->
# ### 나의 모형
# 설명변수, 곱 항, 변환을 자유롭게 써서 자신의 모형을 하나 고르세요. 고를 때는 모형 세 개 이상을 교차검증으로 비교하고, 그 오차를 선택의 근거로 남겨 두세요.
# `cv_rmse`는 `~`의 왼쪽이 `mass` 그대로라고 가정합니다. `np.log(mass)`처럼 반응변수를 변환하려면, 예측값을 g 단위로 되돌린 뒤 오차를 구하는 함수를 따로 만드세요.
# 고른 모형을 `known` 전체에 적합하고, `new`의 각 행에 대한 예측값을 **g 단위로** `predicted`에 저장하세요.
#
# 이 문제의 점수는 `predicted`로만 정해집니다. 비교 과정은 여기서 채점하지 않으며, 정해진 모형식도 없습니다. 가려 둔 체중에 대한 여러분의 RMSE를, 같은 방법으로 고른 기준 회귀모형의 RMSE와 비교합니다.
# 시험이 아니면 확인 셀은 여러분의 RMSE와, 그 값이 기준에서 얼마나 떨어져 있는지 보여 줍니다.
#
# | 나의 RMSE | 점수 |
# |---|--:|
# | 기준 모형의 1.6배 이하 | 2점 |
# | 기준 모형의 1.18배 이하 | 5점(만점) |
#
# 채점할 때는 다른 체중 값으로 모형을 다시 적합하므로 실제 체중을 찾아보아도 소용없습니다. 확인 셀을 되풀이해 실행하지 말고 교차검증으로 고르세요.
# 여기서 운으로 통과한 모형은 채점에서 떨어질 수 있습니다. 탐색하는 코드도 다시 실행되므로 모형식은 수십 개 이내로 시험하세요.

# %%
# Try your models here, then fit the one that you choose.
# BEGIN SOLUTION
chosen = smf.ols("mass ~ species * sex + flipper + bill_length + bill_depth", known).fit()
# END SOLUTION
predicted = chosen.predict(new)  # SOLUTION

# %% tags=["checks"]
about(topics="choosing a model, prediction", minutes=18)
predictions("predicted", points=5, at_most=1.18, partial_credit={1.6: 2})
hint({"en": "Start from a small model, and add one column at a time while `cv_rmse` falls clearly. What besides its species and its size could make one bird heavier than another? Try products last.", "ko": "작은 모형에서 시작하여 `cv_rmse`가 뚜렷이 줄어드는 동안 열을 하나씩 추가하세요. 종과 몸의 치수 말고 체중의 차이를 낳을 만한 것은 무엇일까요? 곱 항은 마지막에 시험하세요."})
step("predicted", say={"en": "one prediction in grams for each row of `new`, from a model fitted to all of `known`", "ko": "`known` 전체에 적합한 모형으로 구한 `new` 각 행의 예측값(그램 단위)"})
conclusion("sex brings a large gain", "cv_rmse('mass ~ flipper + species + sex', 'fold') < 0.87 * cv_rmse('mass ~ flipper + species', 'fold')")
conclusion("our model is only a little better than flipper, species and sex alone", "0.9 < cv_rmse(chosen.model.formula, 'fold') / cv_rmse('mass ~ flipper + species + sex', 'fold') < 1")

# %% tags=["explanation"]
sizes = "flipper + bill_length + bill_depth"
for terms in [
    "flipper + species",
    "flipper + species + sex",
    "flipper * species + sex",
    f"species + sex + {sizes}",
    f"species * sex + {sizes}",
    f"species * sex * ({sizes})",
]:
    print(f"{cv_rmse('mass ~ ' + terms, 'fold'):.0f} {terms}")

# %% [markdown] tags=["explanation"]
# These are the cross-validated errors of our search, and we took the lowest. Sex brings the large gain. After it the differences are small,
# so a student who prefers the simplest has a good case.
# <!-- ko -->
# 기준 모형을 고르면서 구한 교차검증 오차이며, 가장 작은 것을 골랐습니다. 큰 개선은 성별에서 나옵니다. 그 뒤의 차이는 작으므로,
# 가장 단순한 모형을 고르는 것도 충분히 타당합니다.

# %% [markdown] tags=["question"]
# ### Defend your choice
# Write five to eight sentences for the field team, about the model that gave `predicted`.
#
# - Name your model and at least two that you rejected, with their cross-validated errors, and say why you chose it.
# - Say whether it gives each species its own flipper slope, and why.
# - Say in plain words how far off a predicted mass is likely to be.
# - Name one use for which you would not trust it, with the reason.
# <!-- ko -->
# ### 선택의 근거 설명하기
# `predicted`를 구한 모형에 대해 현장 조사팀에게 보낼 글을 5~8문장으로 쓰세요.
#
# - 고른 모형과 버린 모형 두 개 이상을 교차검증 오차와 함께 밝히고, 그 모형을 고른 이유를 쓰세요.
# - 날개 길이의 기울기를 종마다 따로 두었는지, 그 이유는 무엇인지 쓰세요.
# - 예측한 체중이 얼마나 빗나갈지 쉬운 말로 쓰세요.
# - 이 모형을 믿고 쓰기 어려운 경우 하나를 이유와 함께 쓰세요.

# %% tags=["checks"]
about(topics="defending a model", minutes=11)
written(
    "defence",
    points=4,
    rubric={
        "en": "Any model can earn all four.\n\n- 1: names the model and two rivals with their cross-validated errors, and argues from these, or from simplicity where they are close, not from training fit or the check\n- 1: justifies separate or common slopes by cross-validation or by a test with the other predictors present\n- 1: gives the error in grams, as a typical size for one bird and not as a bound\n- 1: gives a limit with its reason, such as other species, chicks, another season, or birds of unknown sex",
        "ko": "어떤 모형을 골랐든 4점을 받을 수 있습니다.\n\n- 1점: 고른 모형과 다른 두 모형을 교차검증 오차와 함께 제시하고, 훈련 적합도나 확인 셀의 결과가 아니라 그 오차(비슷하면 단순함)를 근거로 선택\n- 1점: 종별 기울기를 두거나 두지 않은 이유를 교차검증이나 다른 설명변수를 포함한 검정으로 설명\n- 1점: 오차를 g 단위로, 상한이 아니라 한 마리에서 보통 생기는 크기로 제시\n- 1점: 다른 종, 새끼, 다른 해, 성별을 모르는 개체 등 한계를 이유와 함께 제시",
    },
    model={
        "en": "I chose a level for each species and sex, with common slopes for the flipper and both bill measurements. Its cross-validated RMSE, which my search prints with its rivals', is a little below that of flipper, species and sex alone, and far below that of flipper and species without sex. I kept one flipper slope: with sex in the model, separate slopes are not significant and hardly change the cross-validated error. A bird's predicted mass is typically off by about that RMSE in grams, and about one bird in twenty will be off by more than twice as much. The figure may be slightly hopeful, since I also used it to choose. I would not use the model for chicks or at another time of year, as it has seen only nesting adults.",
        "ko": "종과 성별의 조합마다 절편을 두고, 날개 길이와 두 부리 치수에는 공통 기울기를 둔 모형을 골랐습니다. 탐색하면서 출력한 교차검증 RMSE를 보면 날개 길이, 종, 성별만 쓴 모형보다 조금 작고, 성별 없이 날개 길이와 종만 쓴 모형보다는 훨씬 작습니다. 성별을 넣으면 종별 기울기는 유의하지 않고 교차검증 오차도 거의 바꾸지 못하므로 날개 길이의 기울기는 하나만 두었습니다. 한 마리의 예측 체중은 보통 이 RMSE(g)만큼 빗나가고, 스무 마리 중 한 마리쯤은 그 두 배 넘게 빗나갈 것입니다. 모형을 고를 때도 이 값을 썼으므로 조금 낙관적일 수 있습니다. 번식기의 성체만으로 적합했으므로 새끼나 다른 계절의 펭귄에는 쓰지 않겠습니다.",
    },
)
hint({"en": "Your reasons count, not whether your model is ours. For the limit, think of which birds the table holds, and what the model must be told about each.", "ko": "기준 모형과 같은지가 아니라 근거를 봅니다. 한계를 찾으려면 이 표에 어떤 펭귄이 들어 있는지, 예측하려면 무엇을 알아야 하는지 생각해 보세요."})
conclusion("with sex in the model, separate slopes hardly change the cross-validated error", "abs(cv_rmse('mass ~ flipper * species + sex', 'fold') / cv_rmse('mass ~ flipper + species + sex', 'fold') - 1) < 0.03")
conclusion("about one bird in twenty is off by more than twice the RMSE", "0.01 < (chosen.resid.abs() > 2 * chosen.resid.std(ddof=0)).mean() < 0.09")

# %% [markdown]
# ## Recap
# - A dummy shifts a category's line, and its product with a measurement tilts it. Both are read against the baseline.
# - What a term adds depends on the other terms in the model.
# - Training error rewards every added term. Cross-validation judges a model on rows that it was not fitted to.
# - Several models can predict about equally well. Say which you chose, why, and where it stops being useful.
# <!-- ko -->
# ## 정리
# - 가변수는 그 범주의 직선을 위아래로 옮기고, 가변수와 측정값의 곱은 기울기를 바꿉니다. 둘 다 기준 범주와의 차이로 읽습니다.
# - 어떤 항이 무엇을 더하는지는 모형의 다른 항에 달려 있습니다.
# - 훈련 오차는 항을 추가할수록 줄어듭니다. 교차검증은 적합에 쓰지 않은 행으로 모형을 평가합니다.
# - 예측력이 비슷한 모형은 여럿일 수 있습니다. 무엇을 왜 골랐는지, 어디까지 쓸 수 있는지 밝히세요.
