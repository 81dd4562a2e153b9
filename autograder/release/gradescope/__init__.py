"""The grader inside a released autograder.zip, which runs on Gradescope and under `otter grade`, and its packaging."""
