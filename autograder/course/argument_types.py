"""Check the arguments of a master's call against the annotations of the method that implements it."""

import inspect
import math
import numbers
import reprlib
import typing
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from types import UnionType
from typing import Any

from autograder.course.lesson import Option

TYPE_DESCRIPTIONS: dict[object, str] = {
    str: "text in quotes",
    bool: "True or False",
    int: "an integer",
    float: "a finite number",
    list: "a list of strings",
    Sequence: "a list of strings",
    Option: 'option("text", why="explanation")',
}


def check_arguments(call_name: str, method: Callable[..., object]) -> Callable[..., object]:
    """Return `method` as the call `call_name`, which raises ValueError for an argument of the wrong type.

    A ValueError of `method` itself takes precedence, because it is more specific.
    """

    @wraps(method)
    def call(*args: Any, **kwargs: Any) -> object:
        signature = inspect.signature(method)
        try:
            result = method(*args, **kwargs)
        except (TypeError, AttributeError):
            if not _accepts_positional_count(signature, len(args)):
                raise ValueError(_describe_keywords(call_name, signature)) from None
            if accepts_arguments(method, args, kwargs):
                _validate_types(signature.bind(*args, **kwargs))
            raise
        _validate_types(signature.bind(*args, **kwargs))
        return result

    return call


def accepts_arguments(function: Callable[..., object], args: Sequence[object], kwargs: Mapping[str, object]) -> bool:
    """Return True if `args` and `kwargs` fit the parameters of `function`, whatever their types."""
    try:
        inspect.signature(function).bind(*args, **kwargs)
    except TypeError:
        return False
    return True


def _accepts_positional_count(signature: inspect.Signature, count: int) -> bool:
    kinds = [parameter.kind for parameter in signature.parameters.values()]
    return inspect.Parameter.VAR_POSITIONAL in kinds or count <= kinds.count(inspect.Parameter.POSITIONAL_OR_KEYWORD)


def _describe_keywords(call_name: str, signature: inspect.Signature) -> str:
    required_parameters = [
        f"{name}=..." if parameter.kind == parameter.KEYWORD_ONLY else name
        for name, parameter in signature.parameters.items()
        if parameter.default is parameter.empty and parameter.kind != parameter.VAR_KEYWORD
    ]
    return f"too many arguments without a name; the call is {call_name}({', '.join(required_parameters)})"


def _validate_types(arguments: inspect.BoundArguments) -> None:
    for name, value in arguments.arguments.items():
        parameter = arguments.signature.parameters[name]
        if parameter.kind == parameter.VAR_POSITIONAL:
            continue
        for keyword, argument in (value if parameter.kind == parameter.VAR_KEYWORD else {name: value}).items():
            if not _has_type(argument, parameter.annotation):
                expected = _describe_type(parameter.annotation)
                raise ValueError(f"{keyword} must be {expected}, not {reprlib.repr(argument)}")


def _has_type(value: object, annotation: Any) -> bool:
    origin, parameters = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (UnionType, typing.Union):
        return any(_has_type(value, member) for member in parameters)
    if origin is dict:
        key_type, item_type = parameters
        return isinstance(value, dict) and all(
            _has_type(key, key_type) and _has_type(item, item_type) for key, item in value.items()
        )
    if origin in (list, Sequence):
        return isinstance(value, Sequence) and all(_has_type(item, parameters[0]) for item in value)
    if annotation is float:
        return isinstance(value, numbers.Real) and not isinstance(value, bool) and math.isfinite(value)
    return isinstance(value, origin or annotation)


def _describe_type(annotation: Any) -> str:
    origin, parameters = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (UnionType, typing.Union):
        return " or ".join(_describe_type(member) for member in parameters if member is not type(None))
    if origin is dict:
        return f"a dict whose values are {_describe_type(parameters[1])}"
    return TYPE_DESCRIPTIONS.get(origin or annotation, str(annotation))
