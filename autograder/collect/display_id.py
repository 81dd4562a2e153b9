"""The student id that instructors read in grades.csv and type in marks.csv."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DisplayId:
    """A student id with the qualifiers that distinguish it from an equal id of another student.

    `render` is the only code that knows the text form. Logic reads the fields, and never parses that text.

    >>> DisplayId("kim", directory="tue", collision_count=1).render()
    'tue/kim+'
    >>> DisplayId("3001", name="Jo Park").render(), DisplayId("3001", is_unmatched=True).render()
    ('3001 Jo Park', '3001 (unmatched)')
    """

    base: str  # The id in the roster, the download or the file name, or the one that the instructor typed.
    directory: str | None = None  # Set if a file in another directory has the same `base`.
    collision_count: int = 0  # How many otherwise equal ids were already in use.
    name: str = ""  # Set if another download gave `base` to a student with a different name.
    is_unmatched: bool = False  # True if `base` is on the roster, but the submission does not match that entry.

    def render(self) -> str:
        """Return the text of the `student` column."""
        directory_prefix = "" if self.directory is None else f"{self.directory}/"
        collision_suffix = "+" * self.collision_count
        name_suffix = f" {self.name}" if self.name else ""
        unmatched_suffix = " (unmatched)" if self.is_unmatched else ""
        return directory_prefix + self.base + collision_suffix + name_suffix + unmatched_suffix
