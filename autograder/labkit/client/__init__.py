"""The student's client: the `grader` object of a live notebook (`grader`), and check.py (`local_check`).

It runs only on students' machines. The rest of labkit is the core that it shares with the instructor's grader.
"""
