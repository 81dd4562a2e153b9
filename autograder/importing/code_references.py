"""Find the modules, paths and URLs that a piece of code names, without running it."""

import ast
import glob
import re
import shlex
from contextlib import suppress
from dataclasses import dataclass, field

from autograder.course.markers import parse_code

URL_PATTERN = re.compile(r"(https?|ftp|s3|gs)://\S+$")
READ_CALL_PATTERN = re.compile(r"read_\w+|load|loadtxt|loadmat|genfromtxt|imread|open|ExcelFile|Image")
WRITE_CALL_PATTERN = re.compile(r"to_(csv|excel|json|pickle|parquet|html)|save\w*|imsave|imwrite|mkdir|makedirs")
DOWNLOAD_CALL_PATTERN = re.compile(r"fetch_\w+|load_dataset|get_rdataset|urlopen|urlretrieve|download")
COMMAND_PATTERN = re.compile(r"^[ \t]*(?:\w+\s*=\s*)?(![^=].*|%{1,2}[A-Za-z].*)", re.MULTILINE)
INSTALL_COMMAND_PATTERN = re.compile(r"[!%].*\b(?:pip3?|conda|mamba)\s+install\s+(.*)")
UNSUPPORTED_COMMAND_PATTERN = re.compile(r"!|%%(bash|sh|script|system|R)\b|%(load|sx|system|R)\b")
MAX_PATH_LENGTH = 200


@dataclass
class CodeReferences:
    """What one cell or module names."""

    modules: set[str] = field(default_factory=set)  # The top-level names of its absolute imports.
    literals: set[str] = field(default_factory=set)  # The strings that may be paths.
    patterns: set[str] = field(default_factory=set)  # Glob patterns, from `glob` calls and from f-strings.
    read_paths: set[str] = field(default_factory=set)  # The literals that a function such as `open` reads.
    written_paths: set[str] = field(default_factory=set)
    search_paths: set[str] = field(default_factory=set)  # Added to `sys.path`.
    downloads: set[str] = field(default_factory=set)  # URLs, and the names of functions that download.
    commands: list[str] = field(default_factory=list)  # Shell commands, and magics that grading does not run.
    installed_packages: list[str] = field(default_factory=list)


def find_references(source: str) -> CodeReferences:
    """Return the references of `source`. Of a cell that is not valid Python, it has only the magics."""
    references = CodeReferences()
    for command in COMMAND_PATTERN.findall(source):
        _add_command(references, command.strip())
    for node in ast.walk(parse_code(source)):
        match node:
            case ast.Import(names=names):
                references.modules |= {alias.name.partition(".")[0] for alias in names}
            case ast.ImportFrom(module=str(module), level=0):
                references.modules.add(module.partition(".")[0])
            case ast.Constant(value=str(text)) if URL_PATTERN.match(text):
                references.downloads.add(text)
            case ast.Constant(value=str(text)) if 0 < len(text) <= MAX_PATH_LENGTH and text.isprintable():
                references.literals.add(text)
            case ast.JoinedStr(values=[ast.Constant(), *_] as parts):
                references.patterns.add("".join(glob.escape(_get_literal(part)) or "*" for part in parts))
            case ast.Call():
                _add_call(references, node)
    return references


def get_call_name(node: ast.AST) -> str:
    """Return the last name of the function that `node` calls, such as "read_csv", or "" if it is no such call."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def _add_command(references: CodeReferences, command: str) -> None:
    with suppress(ValueError):  # Of an unclosed quote.
        if installation := INSTALL_COMMAND_PATTERN.match(command):
            references.installed_packages += [word for word in shlex.split(installation[1]) if word[:1].isalpha()]
            return
        if command.startswith("%%writefile"):
            references.written_paths.add(command.split()[-1])
        else:
            references.literals.update(shlex.split(command)[1:])
    if UNSUPPORTED_COMMAND_PATTERN.match(command):
        references.commands.append(command)


def _add_call(references: CodeReferences, call: ast.Call) -> None:
    name = get_call_name(call)
    if DOWNLOAD_CALL_PATTERN.fullmatch(name):
        references.downloads.add(f"{name}()")
    if not call.args:
        return
    if ast.unparse(call.func) in ("sys.path.append", "sys.path.insert"):
        references.search_paths.add(_get_literal(call.args[-1]))
    path = _get_literal(call.args[0])
    if not path or URL_PATTERN.match(path):
        return
    modes = [*call.args[1:2], *(keyword.value for keyword in call.keywords if keyword.arg == "mode")]
    if WRITE_CALL_PATTERN.fullmatch(name) or (name == "open" and modes and _get_literal(modes[0])[:1] in ("w", "x")):
        references.written_paths.add(path)
    elif READ_CALL_PATTERN.fullmatch(name):
        references.read_paths.add(path)
    elif name in ("glob", "iglob"):
        references.patterns.add(path)


def _get_literal(node: ast.expr) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
