# %% tags=["lesson"]
lesson(title="Every option of an answer", topics="declarations", data=["fields.csv"])

# %%
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

fields = pd.read_csv("fields.csv")
old, new = fields[fields["part"] == "old"], fields[fields["part"] == "new"]

# %% [markdown] tags=["question"]
# ### Summarize the fit
# Regress `crop` on `water` and `sun`.

# %%
model = smf.ols("crop ~ water + sun", old).fit()  # SOLUTION
residual_total = model.resid.sum()  # SOLUTION
terms = list(model.params.index)  # SOLUTION
changes = model.params.diff()  # SOLUTION
resampled_mean = old["crop"].sample(400, replace=True, random_state=0).mean()  # SOLUTION

# %% tags=["checks"]
answer("residual_total", points=1, fixed=True, scale="model.ssr")
answer("terms", points=1, fixed=True, ordered=True)
answer("changes", points=1, gaps=True)
answer("resampled_mean", points=1, tolerance=0.1)

# %% [markdown] tags=["question"]
# ### Predict the new fields
# Use the model.

# %%
predicted = np.asarray(model.predict(new))  # SOLUTION

# %% tags=["checks"]
predictions("predicted", points=2, at_most=1.2)

# %% [markdown] tags=["question"]
# ### Plot the residuals
# Say what the plot shows.

# %%
model.resid.plot()  # SOLUTION

# %% tags=["checks"]
written("pattern", points=2, rubric="- 2: describes the scatter", model="The residuals scatter evenly around zero.")
