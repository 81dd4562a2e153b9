"""Rerun the questions whose answers have a tolerance with other random draws."""

import ast
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass

from autograder.build.lesson_runtime import get_runtime_settings
from autograder.course.lesson import Block, Lesson, Mistake
from autograder.labkit.checks.values import NormalizedValue
from autograder.labkit.execution.data_files import DataFiles
from autograder.labkit.execution.protocol import ExecutionRequest, ExecutionResult, NotebookTimeoutError
from autograder.labkit.execution.randomness import Replicator, is_seeded_cell
from autograder.sandbox.runner import SandboxRunner

REPLICATES_PER_REQUEST = 8  # A request's timeout is ten times a cell's.
SEEDING_FUNCTIONS = {"default_rng", "RandomState", "SeedSequence", "Random", "seed", "PCG64", "MT19937", "Philox"}
SEED_KEYWORDS = {"seed", "random_state", "rng"}
CREATE_REPLICATOR = (
    f"from {Replicator.__module__} import Replicator as _Replicator; _replicator = _Replicator(globals())"
)


@dataclass(frozen=True)
class _Cell:
    source: str
    line_number: int  # The line of the master that an error in this cell is reported at.


def collect_replicates(
    lesson: Lesson, files: DataFiles, runner: SandboxRunner, replicate_count: int, *mistakes: Mistake
) -> dict[str, list[NormalizedValue]]:
    """Return `replicate_count` independent values of each answer that has a tolerance, with `mistakes` applied."""
    names = [answer.name for answer in lesson.answers if answer.tolerance]
    replicates: dict[str, list[NormalizedValue]] = {name: [] for name in names}
    if not names:
        return replicates
    runtime = get_runtime_settings(lesson)
    probes = {answer.name: answer.probe for answer in lesson.answers if answer.probe}
    batches = []
    for start in range(0, replicate_count, REPLICATES_PER_REQUEST):
        indexes = range(replicate_count)[start : start + REPLICATES_PER_REQUEST]
        cells = list(_generate_cells(lesson, indexes, mistakes))
        aliases = [_get_alias(name, index) for index in indexes for name in names]
        questions = {alias: [alias] for alias in aliases}
        request = ExecutionRequest([cell.source for cell in cells], files, questions, probes=probes, runtime=runtime)
        batches.append((indexes, cells, runner.submit_request(request)))
    for indexes, cells, future in batches:
        answers = _wait_for_answers(lesson, cells, future)
        for name in names:
            replicates[name] += [answers[_get_alias(name, index)] for index in indexes]
    return replicates


def _wait_for_answers(
    lesson: Lesson, cells: list[_Cell], future: Future[ExecutionResult]
) -> dict[str, NormalizedValue]:
    try:
        execution = future.result()
    except NotebookTimeoutError as error:
        raise lesson.create_error(
            cells[-1].line_number, f"the reruns with other seeds did not finish: {error}"
        ) from None
    if execution.events:
        event = execution.events[0]
        message = f"this cell fails when it is rerun with another seed ({event.event_type}) {event.detail}"
        raise lesson.create_error(cells[event.cell_number - 1].line_number, message.strip())
    return execution.answers


def _generate_cells(lesson: Lesson, indexes: range, mistakes: tuple[Mistake, ...]) -> Iterator[_Cell]:
    """Yield the cells before the first random solution, then those through the last one for each of `indexes`."""
    blocks = [block for block in lesson.blocks if block.role in ("provided", "solution", "checks")]
    random_indexes = [
        block_index for block_index, block in enumerate(blocks) if block.role != "provided" and _get_random_names(block)
    ]
    first_index, last_index = random_indexes[0], random_indexes[-1]
    yield from (
        _Cell(lesson.get_source(block, *mistakes), block.line_number)
        for block in blocks[:first_index]
        if block.role != "checks"
    )
    yield _Cell(CREATE_REPLICATOR, blocks[first_index].line_number)
    for index in indexes:
        yield _Cell(f"_replicator.start_replicate({index})", blocks[first_index].line_number)
        for block in blocks[first_index : last_index + 1]:
            yield _Cell(_get_replicate_source(lesson, block, index, mistakes), block.line_number)


def _get_replicate_source(lesson: Lesson, block: Block, index: int, mistakes: tuple[Mistake, ...]) -> str:
    if block.role == "checks":
        aliases = {name: _get_alias(name, index) for name in _get_random_names(block)}
        return "\n".join(
            f"{alias} = grader.evaluate_answer({name!r}, globals()).value; grader.check({alias!r})"
            for name, alias in aliases.items()
        )
    source = lesson.get_source(block, *mistakes)
    if block.role != "solution" or not _get_random_names(block):
        return source
    # The lesson's seed would give every replicate the same draws, though a student may draw in another order.
    is_seeded = lesson.seed is not None and not lesson.seed_variable and is_seeded_cell(source)
    return ("_replicator.reseed_generators()\n" if is_seeded else "") + _offset_seeds(source)


def _get_random_names(block: Block) -> list[str]:
    """Return the names of the answers with a tolerance in the question of `block`."""
    return [answer.name for answer in block.question.answers if answer.tolerance] if block.question else []


def _get_alias(name: str, index: int) -> str:
    return f"_replicate_{index}_{name}"


def _offset_seeds(source: str) -> str:
    """Return `source` with each seed passed through `Replicator.offset_seed`, since students choose their own.

    >>> _offset_seeds("table.sample(5, random_state=SEED)")
    'table.sample(5, random_state=_replicator.offset_seed(SEED))'
    """

    def wrap_seed(seed: ast.expr) -> ast.expr:
        return ast.Call(ast.Attribute(ast.Name("_replicator"), "offset_seed"), [seed], [])

    try:
        module = ast.parse(source)
    except SyntaxError:  # The cell has IPython magics.
        return source
    for call in [node for node in ast.walk(module) if isinstance(node, ast.Call)]:
        if call.args and ast.unparse(call.func).rpartition(".")[2] in SEEDING_FUNCTIONS:
            call.args[0] = wrap_seed(call.args[0])
        for keyword in call.keywords:
            if keyword.arg in SEED_KEYWORDS:
                keyword.value = wrap_seed(keyword.value)
    return ast.unparse(module)
