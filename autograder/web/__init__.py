"""The web app of `reglab mark`, for grading manually. It is served to this machine only.

`server` listens and authorizes, `app` has the routes, `views` renders the pages from `templates/`, and `commands`
applies the edits. `session` keeps the gradebook in memory between requests. `part_pages` adapts the routes to a
grader's part.
"""
