"""Write a master from questions of other masters. Start reading at `composition.compose_master`.

`outline` and `dataflow` analyze one lesson, and `excerpt` selects what its chosen questions need. `name_collisions`,
`data_plan` and `settings` reconcile several excerpts, whose cells `rewriting` and `declarations` then edit.
"""
