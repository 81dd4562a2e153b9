"""Find clusters of students whose work is identical, or shares features that are rare in the class.

`features` reduces a text to features, `scoring` compares sets of them, `clusters` joins the similar documents, and
`cache` does that for a results directory. The result never changes a grade.
"""
