"""Name the cause of a wrong answer from what its trace shows.

A *detector* is a function that takes an `EvidenceContext`, and yields a `Finding` for each observation of its kind.
To add one, write it in `hazards`, `model_comparison` or `quantities`, list it in that module's `DETECTORS`, and add the
message `finding.<finding_type>` to each i18n catalog. `selection` decides which one finding the student is told.
"""
