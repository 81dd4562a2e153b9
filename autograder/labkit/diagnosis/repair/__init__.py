"""Search for a patch that makes a failed answer correct (generate-and-validate program repair).

A *mutation* replaces one span of a cell's source, and is meant to undo one *fault type*, such as a wrong operator.
A *patch* is one mutation, or several that undo the same fault in different locations.

For each failed answer, `engine.RepairEngine` goes through these modules:

1. `operators` generates the mutations of each student-authored statement that the answer depends on.
2. `patch_generation` combines them into patches, and sorts those into search order.
3. `patch_evaluation` executes patches until a budget is spent.
4. `patch_selection` selects one of the patches that work, and `patch_locations` the lines to show for it.
5. If no patch works, `substitution_patch` substitutes the expected value, so that later answers can still be checked.

`solution_profile` hashes the solution's values when an answer key is built, to localize a fault that has no patch.

To add a mutation operator, write a function in `operators/` and add a row to `operators/table.py`.
The docstring of the `operators` package has the details.
"""
