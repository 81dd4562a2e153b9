"""Run notebooks in sandboxed worker processes, and return their results.

`runner.SandboxRunner` is the entry point. It keeps a `worker_pool` for each Python environment. On Linux a worker
is forked by the `fork_server` and restricted by `linux`. Elsewhere it is a `spawned_worker`, which `macos` restricts.
`self_test` verifies the restrictions before any student code runs.
"""
