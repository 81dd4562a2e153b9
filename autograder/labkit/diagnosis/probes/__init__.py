"""Locate the fault behind failed probes: test cells and function answers.

A test gives one bit, so many wrong patches pass it. These modules therefore compare values with the solution's too.

1. `scope` selects the probes that one patch must fix together, and the statements that may hold the fault.
2. `observation` reruns those statements, and hashes their values with `value_hashes`.
3. `search` evaluates patches, and ranks those that pass by their agreement with the solution.
4. `reporting` builds each probe's fault report, with or without a patch.

`diagnosis` runs these steps for `repair.engine`, which applies the patch and assigns carried-forward credit.
"""
