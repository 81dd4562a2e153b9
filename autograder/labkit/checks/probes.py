"""Probes: the author's code that yields the value of an answer at check time, where a plain answer reads a variable.

These classes are part of the answer key, so their field names are a file format.
"""

import re
from dataclasses import dataclass, replace

# The parser of a master rewrites every other spelling to these.
BEGIN_HIDDEN_LINE = "# BEGIN HIDDEN TESTS"
END_HIDDEN_LINE = "# END HIDDEN TESTS"


@dataclass(frozen=True)
class CaseProbe:
    """A test case. Its value is a digest of its outcome."""

    source: str  # It may have magics, and regions between `# BEGIN HIDDEN TESTS` and `# END HIDDEN TESTS`.
    subjects: tuple[str, ...] = ()  # The variables that it reads and that the student must define.
    hidden: bool = False
    compare_output: bool = True
    shared: bool = False  # Whether it runs in the notebook's namespace, instead of a shallow copy.
    max_score: float | None = None  # If it is set, a final number up to this one is the points earned.
    reveals_hidden_part: bool = False  # Whether its report covers hidden lines too. Only the build sets this.
    follows_hidden_test: bool = False  # Whether it uses an object that an earlier hidden test may have changed.

    @property
    def has_hidden_part(self) -> bool:
        """Whether students must not see some or all of `source`."""
        return self.hidden or BEGIN_HIDDEN_LINE in map(str.strip, self.source.split("\n"))

    def can_report_through(self, line_number: int | None = None) -> bool:
        """Return True if a report may show what the first `line_number` lines did, or by default all lines."""
        first_lines = "\n".join(self.source.split("\n")[:line_number])
        is_private = self.follows_hidden_test or replace(self, source=first_lines).has_hidden_part
        return self.reveals_hidden_part or not is_private

    def get_public_part(self) -> "CaseProbe | None":
        """Return the probe as students run it, without its hidden regions, or None if no code is left."""
        public_probe = replace(self, follows_hidden_test=False)
        if not self.has_hidden_part:
            return public_probe
        public_lines, is_in_region = [], False
        for line in self.source.split("\n"):
            is_in_region = is_in_region or line.strip() == BEGIN_HIDDEN_LINE
            if not is_in_region:
                public_lines.append(line)
            is_in_region = is_in_region and line.strip() != END_HIDDEN_LINE
        has_code = any(line.strip() and not line.lstrip().startswith("#") for line in public_lines)
        if self.hidden or not has_code:
            return None
        source = "\n".join(public_lines)
        words = re.findall(r"\w+", source)
        return replace(public_probe, source=source, subjects=tuple(name for name in self.subjects if name in words))


@dataclass(frozen=True)
class InputSource:
    """The code that builds a list of inputs for a function. An input is a tuple of arguments, or else one argument."""

    expression: str
    setup: str = ""  # The statements that define the variables of `expression`. They run in a new namespace.
    student_names: tuple[str, ...] = ()  # The student's variables that are copied into that namespace first.


@dataclass(frozen=True)
class FunctionProbe:
    """A function answer. Its value has the results for `public_inputs`, followed by those for `hidden_inputs`."""

    function_name: str
    public_inputs: InputSource | None = None
    hidden_inputs: InputSource | None = None
    reveals_hidden_part: bool = False  # Whether its report covers hidden inputs too. Only the build sets this.
    follows_hidden_test: bool = False  # See `CaseProbe`.

    @property
    def subjects(self) -> tuple[str, ...]:
        """The function, and the other variables that the student must define for the inputs."""
        sources = filter(None, (self.public_inputs, self.hidden_inputs))
        return tuple(
            dict.fromkeys([self.function_name, *(name for source in sources for name in source.student_names)])
        )

    @property
    def has_hidden_part(self) -> bool:
        """Whether students must not see some or all of the inputs."""
        return self.hidden_inputs is not None

    def get_public_part(self) -> "FunctionProbe | None":
        """Return the probe as students run it, without its hidden inputs, or None if it has no others."""
        return replace(self, hidden_inputs=None, follows_hidden_test=False) if self.public_inputs else None


Probe = CaseProbe | FunctionProbe
