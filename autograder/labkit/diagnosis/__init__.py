"""Find the fault behind a wrong answer, and the later answers that are correct once that fault is patched.

`client` runs outside the worker: it sends a repair request and verifies the proposal. Everything else runs inside.
`worker` dispatches requests, `tracer` records a `tracing.Trace`, and `repair` searches that trace for patches.
`cell_selection` and `verification_slice` omit the code that has no bearing on the failed answers.
"""
