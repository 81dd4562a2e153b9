"""Autograde one submission: run it in the sandbox, score it with otter's test files, and return a storable result."""
