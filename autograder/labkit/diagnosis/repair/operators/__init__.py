"""Mutation operators: small functions that each propose replacements for one kind of syntax node.

To add an operator:

1. Write a generator function in the module for its topic. It takes a `MutationSite`, which has the node, its
   parent and the values observed at run time, and yields `site.replace(...)` or `site.wrap(...)` for each proposal.
   A proposal need not compile or run: the search discards those that do not.
2. Add a row (node type, fault type, function) to `table.OPERATORS`, or to `table.PROBE_OPERATORS` if only the search
   for test cases and function answers is to use it.
3. Add a case to `CASES` in tests/labkit/diagnosis/repair/test_operators.py. A test fails until there is one.
4. For a new fault type, add the message `fault.<fault type>` to each catalog in `labkit/i18n`. That is all it
   needs. The sets named `*_FAULT_TYPES` in the `repair` package, and `checker._STATUSES_BY_FAULT_TYPE`, list the
   types that are ranked or reported differently. To find a single special type, search for its name in quotes.

The search has a fixed budget, so each new proposal displaces another. Compare the output of `make accuracy` before and
after.

To add only a pair of library names or an option that students confuse, extend the lists in `api_confusions`.
Two kinds of mutation have no single node, and so no row: `syntax.generate_syntax_mutations` handles a cell that does
not parse, and `statements.move_into_loop` changes two top-level statements.
"""
