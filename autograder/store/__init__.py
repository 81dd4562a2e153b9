"""The persistent state of a results directory: lesson snapshots, students, submissions and grade entries.

`connection.open_store` returns the `repository.ResultStore`, after running `migrations` if necessary. `ingest` adds
collected files to it, and `identity` changes whom they belong to.
"""
