"""The cost that the trace charges for evaluating a patch."""

import pytest

from autograder.labkit.diagnosis.tracer import StatementTracer
from autograder.labkit.diagnosis.tracing import SMALL_TABLE_ROW_COUNT
from autograder.labkit.execution.protocol import ExecutionRequest

SOURCE = """import numpy as np
class Model:
    def fit(self, table):
        return len(table)
table = np.zeros(({row_count}, 1))
answer = Model().fit(table)"""


@pytest.mark.parametrize("extra_row_count", [0, 95_000])
def test_refit_costs_each_row_of_a_large_table_and_still_completes(create_executor, extra_row_count):
    row_count = SMALL_TABLE_ROW_COUNT + extra_row_count
    request = ExecutionRequest([SOURCE.format(row_count=row_count)], {}, {"q1": ["answer"]})
    executor = create_executor(request)
    tracer = StatementTracer(request.cells, executor.grader)
    executor.run_notebook(request.cells, tracer, lambda progress: True)
    trace, statement = tracer.trace, tracer.trace.statements[-1]
    initial_cost = trace.cost
    assert trace.evaluate_patch({statement: statement.code}, "answer").items == (row_count,)
    assert extra_row_count <= trace.cost - initial_cost < extra_row_count + 100
