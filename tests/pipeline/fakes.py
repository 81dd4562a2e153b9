"""A runner that always fails, and edits to the tiny course's master."""

from concurrent.futures import Future

QUESTION_START = '# %% [markdown] tags=["question"]\n# ### '


class FailingRunner:
    """A substitute for `SandboxRunner`, whose every request raises `error`."""

    worker_count = 1
    is_sandboxed = True

    def __init__(self, error, cell_timeout=30.0):
        self.error = error
        self.cell_timeout = cell_timeout

    def start_workers(self):
        pass

    def submit_request(self, request):
        future = Future()
        future.set_exception(self.error)
        return future


def remove_second_question(source):
    start, end = source.index(f"{QUESTION_START}How large"), source.index(f"{QUESTION_START}What do the res")
    return source[:start] + source[end:]


def double_free_response_points(source):
    return source.replace("    points=3,", "    points=6,")


def change_prompt_wording(source):
    return source.replace("Answer in two sentences.", "Say why, briefly.").replace("describes;", "sums up;")


# Each function takes the source of the master of "line", and returns the edited source.
MASTER_EDITS = {
    "shorter": remove_second_question,
    "reweighted": double_free_response_points,
    "reworded": change_prompt_wording,
}
