"""Read directories and zips as one tree of files, and classify those files by name and content.

This package knows nothing of students or course platforms. `autograder.lms` and `autograder.collect` build on it.
"""
