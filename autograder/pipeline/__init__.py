"""The one sequence from submitted files to reports, which the CLI, the web app and the tests all call.

`workflows` has one function for each command on a results directory. They combine the stages in `collection`,
`batch`, `execution` and `outputs`. `split` writes the graders' parts. `authoring` has the commands on a course.

This file imports nothing, so that the CLI can import `options` without loading the rest.
"""
