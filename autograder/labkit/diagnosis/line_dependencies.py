"""A dependency graph that is finer than a backward slice: it enters loops and functions, and tells columns apart."""

import ast
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from .def_use import WORD_PATTERN, get_called_name, get_mutated_name
from .tracing import Trace, TracedStatement

SIZE_ATTRIBUTES = ("shape", "index")  # No column assignment changes these.


@dataclass(eq=False)
class Line:
    """A simple statement, or the header of a compound one, at any depth of the top-level `statement`."""

    statement: TracedStatement
    node: ast.stmt
    headers: tuple["Line", ...]  # Of the blocks around it, outermost first.
    index: int  # In `LineGraph.lines`.

    @cached_property
    def own_nodes(self) -> list[ast.AST]:
        """The descendants of `node`, without the statements of its blocks."""
        children = ast.iter_child_nodes(self.node)
        roots = [child for child in children if not isinstance(child, ast.stmt | ast.ExceptHandler | ast.match_case)]
        return [node for root in roots for node in ast.walk(root)]

    @cached_property
    def function(self) -> "Line | None":
        """The `def` line of the innermost function around it."""
        return next((line for line in reversed(self.headers) if isinstance(line.node, ast.FunctionDef)), None)

    @cached_property
    def comprehension_variables(self) -> set[str]:
        """The variables that are local to its comprehensions."""
        targets = [node.target for node in self.own_nodes if isinstance(node, ast.comprehension)]
        return {node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)}

    @cached_property
    def assigns(self) -> set[str]:
        """The variables that it binds."""
        if isinstance(self.node, ast.FunctionDef):
            return {self.node.name}
        names = {node.id for node in self.own_nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        return names - self.comprehension_variables

    @cached_property
    def mutates(self) -> set[str]:
        """The variables whose objects it changes in place."""
        names = {name for node in (self.node, *self.own_nodes) if (name := get_mutated_name(node))}
        if self.node is self.statement.node and not hasattr(self.node, "body"):
            names |= self.statement.mutated  # These include aliases, and arguments that a function changed.
        return names

    @cached_property
    def column(self) -> str:
        """The label "r" if it is `table["r"] = ...`, and otherwise ""."""
        match self.node:
            case ast.Assign(targets=[ast.Subscript(value=ast.Name(), slice=ast.Constant(value=str(label)))]):
                return label
        return ""

    @cached_property
    def labels(self) -> set[str]:
        """The attributes, strings and words of strings that it reads, any of which may name a column."""
        targets = {node.slice for node in self.own_nodes if isinstance(node, ast.Subscript) and _is_stored(node)}
        reads = [node for node in self.own_nodes if node not in targets and not _is_stored(node)]
        texts = [node.value for node in reads if isinstance(node, ast.Constant) and isinstance(node.value, str)]
        attributes = {node.attr for node in reads if isinstance(node, ast.Attribute)}
        return attributes.union(texts, *map(WORD_PATTERN.findall, texts))

    @property
    def has_run(self) -> bool:
        """False if it has a variable or a call to evaluate, and the trace observed none of its expressions."""
        loads = [node for node in self.own_nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]
        is_observable = bool(loads) and bool(self.statement.first_values) and not isinstance(self.node, ast.FunctionDef)
        return not is_observable or any(id(node) in self.statement.first_values for node in self.own_nodes)


class LineGraph:
    """The lines in the backward slice of the answer `answer_name`, and which of them each one reads from."""

    def __init__(self, trace: Trace, answer_name: str) -> None:
        self.lines: list[Line] = []
        for statement in trace.get_backward_slice(answer_name):
            if statement.node:
                self._add_lines(statement, statement.node, ())
        self._writers: dict[tuple[str, Line | None], list[Line]] = defaultdict(list)  # By variable and function.
        self._returns: dict[Line | None, list[Line]] = defaultdict(list)
        for line in self.lines:
            for name in line.assigns | line.mutates if line.has_run else ():
                self._writers[name, line.function].append(line)
            if isinstance(line.node, ast.Return) and line.has_run:
                self._returns[line.function].append(line)
        self._columns = {line.column for line in self.lines} - {""}
        self._inputs: dict[Line, list[Line]] = {}
        self.answer_lines = self.find_final_writers(answer_name)

    def find_final_writers(self, name: str) -> list[Line]:
        """Return the lines that give the global variable `name` its last value."""
        return list(self._find_writers(name, None, None))

    def get_inputs(self, line: Line) -> list[Line]:
        """Return the lines whose results `line` reads, and the headers that control it."""
        if line not in self._inputs:
            inputs = [*line.headers] if not line.function else [*line.headers[line.headers.index(line.function) + 1 :]]
            inputs += self._returns[line]
            for name, columns in self._find_reads(line):
                inputs += self._find_writers(name, columns, line)
            self._inputs[line] = list(dict.fromkeys(inputs))
        return self._inputs[line]

    def collect_dependencies(
        self, roots: Iterable[Line], is_boundary: Callable[[Line], bool] = lambda _: False
    ) -> list[Line]:
        """Return `roots` and all that they depend on, in order. The inputs of a boundary line are not followed."""
        pending = list(roots)
        visited = set(pending)
        while pending:
            line = pending.pop()
            new_inputs = set() if is_boundary(line) else set(self.get_inputs(line)) - visited
            visited |= new_inputs
            pending += new_inputs
        return sorted(visited, key=lambda line: line.index)

    def _add_lines(self, statement: TracedStatement, node: ast.AST, headers: tuple[Line, ...]) -> None:
        if isinstance(node, ast.stmt):
            self.lines.append(Line(statement, node, headers, len(self.lines)))
            headers = (*headers, self.lines[-1])
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.stmt | ast.ExceptHandler | ast.match_case):
                self._add_lines(statement, child, headers)

    def _find_reads(self, line: Line) -> Iterator[tuple[str, set[str] | None]]:
        """Yield each variable that `line` reads, with the columns that it may use, or None for all of them."""
        parents = {child: node for node in line.own_nodes for child in ast.iter_child_nodes(node)}
        has_formula = any("~" in label for label in line.labels)
        for node in line.own_nodes:
            if not isinstance(node, ast.Name) or isinstance(node.ctx, ast.Store):
                continue
            if node.id not in line.comprehension_variables:
                yield node.id, line.labels if has_formula or self._selects_columns(node, parents) else None
        if isinstance(line.node, ast.AugAssign):
            yield from ((name, None) for name in line.assigns | line.mutates)

    def _selects_columns(self, table: ast.Name, parents: dict[ast.AST, ast.AST]) -> bool:
        """Return True if the expression that starts with `table` uses only its size, or columns that it names."""
        node: ast.AST = table
        while parent := parents.get(node):
            match parent:
                case ast.Attribute(attr=attribute) if attribute in self._columns or attribute in SIZE_ATTRIBUTES:
                    return True
                case ast.Subscript() if parent.value is node and _has_literal_labels(parent.slice):
                    return True
                case ast.Call() if parent.func is not node:
                    return get_called_name(parent) == "len"
                case ast.Attribute() | ast.Subscript() | ast.Call():
                    node = parent
                case _:
                    break
        return False

    def _find_writers(self, name: str, columns: set[str] | None, reader: Line | None) -> Iterator[Line]:
        """Yield the lines whose change of `name` may reach `reader`, or the end of the slice if it is None."""
        function = reader.function if reader else None
        if function and reader and not self._is_local(name, function):
            # A global variable is read when the function is called, which is after any of its assignments so far.
            function, reader = None, None
        writers = self._writers[name, function]
        earlier_count = bisect_left(writers, reader.index, key=lambda line: line.index) if reader else len(writers)
        headers = reader.headers if reader else ()
        loops = [header for header in headers if isinstance(header.node, ast.For | ast.While)]

        def is_read(line: Line) -> bool:
            return columns is None or not line.column or line.column in columns

        overwritten_columns: set[str] = set()
        for line in filter(is_read, (writers[index] for index in reversed(range(earlier_count)))):
            if line.column not in overwritten_columns:
                yield line
            if any(isinstance(header.node, ast.If | ast.Try) and header not in headers for header in line.headers):
                continue  # It may not have run every time.
            if line.column:
                overwritten_columns.add(line.column)
            elif name in line.assigns and not isinstance(line.node, ast.AugAssign):
                loops = [loop for loop in loops if loop is not line and loop not in line.headers]
                break
        if reader and loops:  # A later line of the loop reaches the next iteration.
            later_writers = takewhile(lambda line: line.statement is reader.statement, writers[earlier_count:])
            yield from (
                line for line in later_writers if line is not reader and loops[0] in line.headers and is_read(line)
            )

    def _is_local(self, name: str, function: Line) -> bool:
        is_parameter = any(isinstance(node, ast.arg) and node.arg == name for node in function.own_nodes)
        return is_parameter or any(name in line.assigns for line in self._writers[name, function])


def find_trusted_lines(trace: Trace, correct_answers: Iterable[str]) -> list[Line]:
    """Return the lines that `correct_answers` depend on.

    An answer whose code passes a whole table around may use few of its columns. So it trusts the assignment of a column
    only if one of its lines names that column. Likewise it trusts `a, b = ...` only if it reads both.
    """
    return [line for name in correct_answers for line in _find_used_lines(LineGraph(trace, name))]


def _find_used_lines(graph: LineGraph) -> list[Line]:
    all_lines = graph.collect_dependencies(graph.answer_lines)
    labels = {"", *(label for line in all_lines if not line.column for label in line.labels)}
    for line in reversed(all_lines):  # A column that is used may be computed from earlier ones.
        if line.column in labels:
            labels |= line.labels
    lines = graph.collect_dependencies(graph.answer_lines, lambda line: line.column not in labels)
    read_names = {
        node.id for line in lines for node in line.own_nodes if isinstance(node, ast.Name) and not _is_stored(node)
    }

    def is_partly_used(line: Line) -> bool:
        return isinstance(line.node, ast.Assign) and len(line.assigns) > 1 and bool(line.assigns - read_names)

    return [line for line in lines if line.column in labels and not is_partly_used(line)]


def _is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


def _has_literal_labels(index: ast.expr) -> bool:
    """Return True for the index of `table["x"]`, `table[["x", "z"]]` or `table.loc[rows, "x"]`."""
    match index:
        case ast.Tuple(elts=[_, column_index]):
            return _has_literal_labels(column_index)
        case ast.List(elts=labels):
            return all(map(_has_literal_labels, labels))
    return isinstance(index, ast.Constant) and isinstance(index.value, str)
