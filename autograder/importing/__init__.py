"""Convert an Otter Assign master or an nbgrader source into a master of ours. Start at `conversion.py`.

A reader for each format produces the `ImportedAssignment` of `model.py`. No code of the notebook is executed.
"""
