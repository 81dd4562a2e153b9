"""Grade in a part or a results directory without a browser, and read what is stored there."""

from contextlib import contextmanager
from dataclasses import replace

from autograder.gradebook.free_responses import list_free_responses
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.rubric import apply_selection, get_adjustment
from autograder.gradebook.targets import ResolvedTarget
from autograder.pipeline.split import run_split
from autograder.pipeline.workflows import finish_part
from autograder.store.connection import open_store
from autograder.store.grade_records import WEB_APP_ORIGIN, Action, RubricChange, RubricItem
from tests.downloads import write_rows
from tests.workspace import capture_warnings, read_csv_rows

SUN, TRIAL = "names sun as a confounder", "proposes a randomized trial"  # The criteria, worth 2 and 1.


def split_workspace(workspace, part_count=1, **options):
    """Split `workspace` into its directory parts/, and return the directories of the new parts."""
    with capture_warnings(workspace.warnings):
        result = run_split(workspace.results_directory, workspace.root / "parts", part_count, **options)
    return list(result.response_counts)


def list_texts(directory):
    """Return the text of each row in the marks.csv of `directory`."""
    return [row["text"] for row in read_csv_rows(directory / "marks.csv")]


def fill_marks_csv(directory, fields_by_text):
    """Update the rows of marks.csv in `directory` with the dicts in `fields_by_text`."""
    rows = [row | fields_by_text.get(row["text"], {}) for row in read_csv_rows(directory / "marks.csv")]
    write_rows(directory / "marks.csv", [list(rows[0]), *(list(row.values()) for row in rows)])


@contextmanager
def open_grader(directory):
    """Yield a `Grader` for `directory`. Afterwards save its edits, and update marks.csv."""
    with open_store(directory) as store:
        gradebook = Gradebook.from_store(store)
        yield Grader(gradebook)
        gradebook.save_changes(store)
        store.commit()
    finish_part(directory)


def read_entry(directory, text):
    """Return the points, the selected items' comments, the adjustment, the comment and the grader for `text`."""
    with open_store(directory) as store:
        grader = Grader(Gradebook.from_store(store))
    entry = grader.get_entry(text)
    items = [item.comment for item in grader.rubric.items if item.item_id in entry.rubric_item_ids]
    return entry.value and entry.value.points, items, get_adjustment(grader.rubric, entry), entry.comment, entry.grader


def read_rubric(directory):
    """Return the points and the comment of each rubric item in `directory`."""
    with open_store(directory) as store:
        return [(item.points, item.comment) for item in store.settings.rubric]


def count_entries(directory):
    """Return the length of the entry history in `directory`."""
    with open_store(directory) as store:
        return len(store.grade_entries)


class Grader:
    """Edits the free-response question of the lesson "line" in `gradebook`. Responses are named by their text."""

    def __init__(self, gradebook):
        self.gradebook = gradebook
        self.question = gradebook.lessons["line"].questions[-1]

    @property
    def rubric(self):
        """The question's present rubric."""
        return self.gradebook.get_rubric("line", self.question)

    def get_entry(self, text):
        """Return the current entry of the first response with `text`."""
        responses = list_free_responses(self.gradebook.compute_grades())
        response_id = next(response.response_id for response in responses if response.text == text)
        return self.gradebook.get_entry(ResolvedTarget("line", self.question.name, response_id))

    def grade_response(self, text, *item_comments, adjustment=None, comment=""):
        """Select the items with `item_comments` for the response with `text`."""
        item_ids = [item.item_id for item in self.rubric.items if item.comment in item_comments]
        entry = apply_selection(self.rubric, self.get_entry(text), item_ids, adjustment)
        self.gradebook.add_entry(
            replace(entry, comment=comment, max_points=self.question.points, import_path=WEB_APP_ORIGIN, grader="")
        )

    def add_item(self, points, comment):
        """Add a rubric item."""
        item = RubricItem(self.gradebook.get_unused_item_id(), "line", "cause", points, comment)
        self.change_rubric(replace(self.rubric, items=(*self.rubric.items, item)))

    def set_item_points(self, comment, points):
        """Change the points of the item with `comment`."""
        items = (replace(item, points=points) if item.comment == comment else item for item in self.rubric.items)
        self.change_rubric(replace(self.rubric, items=tuple(items)))

    def change_rubric(self, new_rubric):
        """Replace the rubric, and convert the entries that this affects."""
        action = Action(len(self.gradebook.rubric_changes) + 1, "tab", "edit")
        self.gradebook.change_rubric(RubricChange(self.rubric, new_rubric, action))
