"""Execute a notebook's cells from the top in a supervised worker process, for grading and for the local check.

- Shared by both processes: `protocol` (requests and results), `progress`, `limits`, `working_directory`.
- Outside the worker: `launcher` starts it, and `supervisor` enforces the limits with `cpu_timer` and `memory`.
- Inside the worker: `worker` serves one request, `executor` runs the cells in the `shell`, and `shims`,
  `data_files`, `missing_imports` and `randomness` adapt the libraries to code written on another machine.
  `deferred_imports` and `scipy_import` shorten its start, and `version_monitor` observes what depends on versions.
"""
