"""Compute each student's grade from the autograde results and the manual grade entries.

- `student_work` and `work_builder` group the submissions by student and assignment.
- `targets` finds what an entry applies to, and `entry_values` parses and formats its value.
- `computation` is the pure function from work and entries to `StudentGrade`, with the holds of `hold_rules`.
- `makeup_links` finds the work that a make-up replaces, by `term_ids`, and `makeup_rules` decides whether it does.
- `gradebook` is the facade: it holds the entry history, adds to it, and saves it.
- `marks_csv`, `marks_csv_row` and `merge` read and write marks.csv. `conflicts` has the rule for concurrent edits.
- `parts` splits the responses among graders, and merges what they return.
- `sync` runs all of these for a results directory, and `audit_log` records the grades that changed.
"""
