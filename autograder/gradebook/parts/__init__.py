"""Split the ungraded free responses among graders, and merge what they return.

A part is a directory with a store of its own, in which each response is the only content of an anonymous submission.
So the web app and marks.csv work in a part as they do in a results directory.

- `allocation` selects the responses and balances them. `writer` creates a part, with the figures of `images`.
- `reader` reads a returned part from a directory, a zip or its marks file. `versions` lists its grades.
- `merge` adds them to the gradebook, with the rubric items that `rubric_import` converts.
- `statistics` compares the graders.
"""
