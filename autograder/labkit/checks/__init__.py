"""Check answers against an answer key. Part of the shared core.

`values` normalizes a variable, `comparison` compares it, `checker` turns that into a structured `result`, and
`result_messages` renders the result. `otter_tests` is what otter's test files call.
"""
