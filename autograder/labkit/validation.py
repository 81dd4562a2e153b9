"""Convert between JSON and typed dataclasses, without trusting the JSON.

A worker's report may have been written by student code, and `labkit` cannot assume that pydantic is installed.
The type annotations are the schema. Supported are `None`, `bool`, `int`, `float`, `str`, `Any`, `Literal`, enums,
unions, `list`, `tuple`, `frozenset`, `dict` with string or integer keys, and non-recursive dataclasses.
`Annotated` adds the rules `Truncate`, `Fallback` and `ParseWith`.

- A value of another type, an unknown field, or a missing field without a default raises `ValidationError`.
- So does a string or container that is longer than `MAX_LENGTH`.
- An integer is accepted as a float, and converted. A boolean is never accepted as a number.
- Lone surrogates in strings become "?", because no UTF-8 file can hold them.

>>> validate_json(dict[int, Annotated[str, Truncate(3)]], {"1": "abcdef"})
{1: 'abc'}
"""

import json
from collections.abc import Callable, Sequence, Sized
from dataclasses import MISSING, dataclass, fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

MAX_LENGTH = 2**25  # Of any one string or container. A field that needs a lower bound declares `Truncate`.

T = TypeVar("T")
Validator = Callable[[Any], Any]


class ValidationError(ValueError):
    """JSON data do not match the expected type. `path` holds the field names and keys that lead to the mismatch."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
        self.path: list[str] = []

    def __str__(self) -> str:
        return f"{'.'.join(self.path)}: {self.reason}" if self.path else self.reason


@dataclass(frozen=True)
class Truncate:
    """`Annotated` rule: keep only the first `max_length` characters of a string, or items of a list."""

    max_length: int


@dataclass(frozen=True)
class Fallback:
    """`Annotated` rule: substitute the hashable `value` for invalid data, so that the enclosing object stays valid."""

    value: object


@dataclass(frozen=True)
class ParseWith:
    """`Annotated` rule: build the value with `parse(data)`, which raises ValidationError if `data` is invalid."""

    parse: Validator


# A string that keeps its lone surrogates, such as a path that is not valid UTF-8, or source code. Never save one.
VerbatimText = Annotated[str, ParseWith(str)]


def validate_json(expected_type: type[T], data: object) -> T:
    """Build an instance of `expected_type` from `data`, as returned by `json.loads`. Raises ValidationError.

    Tuples are accepted in place of lists, so `data` may also come from `dataclasses.asdict`.
    """
    validator = compile_validator(cast(Any, expected_type))
    try:
        return cast(T, validator(data))
    except RecursionError:
        raise ValidationError("the data are nested too deeply") from None


def parse_json(expected_type: type[T], text: str | bytes) -> T:
    """Build an instance of `expected_type` from the JSON document `text`. Raises ValidationError."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValidationError(f"invalid JSON: {error}") from None
    return validate_json(expected_type, data)


def serialize_json(value: object, dumps: Callable[..., str] = json.dumps) -> str:
    """Return `value` as an ASCII JSON document that `parse_json` accepts.

    `dumps` is bound at import, because a notebook's cell may replace `json.dumps` before the report is written.
    """
    return dumps(value, default=_convert_to_builtin)


def sanitize_text(text: str) -> str:
    """Return `text` with "?" in place of each lone surrogate."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _convert_to_builtin(value: object) -> object:
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, Enum):
        return value.value
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    raise TypeError(f"cannot serialize a value of type {type(value).__name__}")


@cache
def compile_validator(annotation: Any) -> Validator:
    """Return the cached validator of the type `annotation`. Raises TypeError if that type is not supported."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation in _SCALAR_VALIDATORS:
        return _SCALAR_VALIDATORS[annotation]
    if origin is Annotated:
        return _compile_annotated(arguments[0], arguments[1:])
    if origin is Literal:
        return _compile_choice({value: value for value in arguments})
    if origin in (Union, UnionType):
        return _compile_union(arguments)
    if origin is tuple and arguments[-1] is not Ellipsis:
        return _compile_fixed_tuple(arguments)
    if origin in (list, tuple, frozenset):
        return _compile_collection(origin, arguments[0])
    if origin is dict:
        return _compile_dict(*arguments)
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return _compile_choice({member.value: member for member in annotation})
    if isinstance(annotation, type) and is_dataclass(annotation):
        return _compile_dataclass(annotation)
    raise TypeError(f"cannot validate the type {annotation!r}")


def _create_type_error(expected: str, data: object) -> ValidationError:
    return ValidationError(f"expected {expected}, got {type(data).__name__}")


def _require_sized(data: Any, types: tuple[type[Sized], ...]) -> None:
    """Raise ValidationError unless `data` is an instance of one of `types` and no longer than `MAX_LENGTH`."""
    if not isinstance(data, types):
        raise _create_type_error(types[0].__name__, data)
    if len(data) > MAX_LENGTH:
        raise ValidationError(f"the length {len(data)} exceeds {MAX_LENGTH}")


def _validate_member(validator: Validator, name: object, data: object) -> Any:
    """Validate the field or dictionary entry `name`, and add `name` to the path of any error."""
    try:
        return validator(data)
    except ValidationError as error:
        error.path.insert(0, sanitize_text(f"{name!s:.50}"))
        raise


def _validate_string(data: Any) -> str:
    _require_sized(data, (str,))
    return sanitize_text(data)


def _validate_float(data: object) -> float:
    if isinstance(data, bool) or not isinstance(data, int | float):
        raise _create_type_error("float", data)
    try:
        return float(data)
    except OverflowError:
        raise ValidationError("the integer is too large for a float") from None


def _validate_integer_key(key: Any) -> int:
    try:
        return int(key)  # JSON has only strings as keys.
    except (TypeError, ValueError):
        raise _create_type_error("an integer key", key) from None


def _validate_any(data: object) -> object:
    if isinstance(data, dict):
        return compile_validator(dict[str, Any])(data)
    if isinstance(data, list | tuple):
        return compile_validator(list[Any])(data)
    return _validate_string(data) if isinstance(data, str) else data


def _compile_exact_type(expected_type: type) -> Validator:
    def validate_exact_type(data: object) -> object:
        if type(data) is not expected_type:
            raise _create_type_error(expected_type.__name__, data)
        return data

    return validate_exact_type


_SCALAR_VALIDATORS: dict[object, Validator] = {
    NoneType: _compile_exact_type(NoneType),
    bool: _compile_exact_type(bool),
    int: _compile_exact_type(int),
    float: _validate_float,
    str: _validate_string,
    Any: _validate_any,
}


def _get_verbatim_types(annotation: Any) -> frozenset[type]:
    """Return the Python types whose every value is valid for `annotation` without conversion."""
    alternatives = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    return frozenset(scalar_type for scalar_type in (NoneType, bool, int, float) if scalar_type in alternatives)


def _compile_annotated(annotation: Any, rules: Sequence[object]) -> Validator:
    parsers = [rule.parse for rule in rules if isinstance(rule, ParseWith)]
    validator = parsers[-1] if parsers else compile_validator(annotation)
    max_length = min((rule.max_length for rule in rules if isinstance(rule, Truncate)), default=None)
    fallbacks = [rule.value for rule in rules if isinstance(rule, Fallback)]

    def validate_annotated(data: object) -> object:
        if max_length is not None and isinstance(data, str | list | tuple):
            data = data[:max_length]
        try:
            return validator(data)
        except ValidationError:
            if not fallbacks:
                raise
            return fallbacks[-1]

    return validate_annotated


def _compile_choice(results_by_value: dict[Any, object]) -> Validator:
    def validate_choice(data: object) -> object:
        for value, result in results_by_value.items():
            if value == data and isinstance(value, bool) == isinstance(data, bool):
                return result
        raise _create_type_error(f"one of {list(results_by_value)}", data)

    return validate_choice


def _compile_union(alternatives: Sequence[Any]) -> Validator:
    verbatim_types = frozenset().union(*map(_get_verbatim_types, alternatives))
    validators = [compile_validator(alternative) for alternative in alternatives if alternative is not NoneType]

    def validate_union(data: object) -> object:
        if type(data) in verbatim_types:
            return data
        for validator in validators[:-1]:
            try:
                return validator(data)
            except ValidationError:
                continue
        return validators[-1](data)

    return validate_union


def _compile_fixed_tuple(item_types: Sequence[Any]) -> Validator:
    validators = [compile_validator(item_type) for item_type in item_types]

    def validate_fixed_tuple(data: Any) -> object:
        _require_sized(data, (list, tuple))
        if len(data) != len(validators):
            raise ValidationError(f"expected {len(validators)} items, got {len(data)}")
        return tuple(validator(item) for validator, item in zip(validators, data, strict=True))

    return validate_fixed_tuple


def _compile_collection(collection_type: Any, item_type: Any) -> Validator:
    validate_item, verbatim_types = compile_validator(item_type), _get_verbatim_types(item_type)

    def validate_collection(data: Any) -> object:
        _require_sized(data, (list, tuple))
        if verbatim_types.issuperset(map(type, data)):  # Spares a long array of numbers one call for each item.
            return collection_type(data)
        return collection_type(map(validate_item, data))

    return validate_collection


def _compile_dict(key_type: Any, value_type: Any) -> Validator:
    validate_key = _validate_integer_key if key_type is int else compile_validator(key_type)
    validate_value = compile_validator(value_type)

    def validate_dict(data: Any) -> object:
        _require_sized(data, (dict,))
        return {validate_key(key): _validate_member(validate_value, key, value) for key, value in data.items()}

    return validate_dict


def _compile_dataclass(dataclass_type: Any) -> Validator:
    annotations = get_type_hints(dataclass_type, include_extras=True)
    init_fields = [field for field in fields(dataclass_type) if field.init]
    validators = {field.name: compile_validator(annotations[field.name]) for field in init_fields}
    required_names = {
        field.name for field in init_fields if field.default is MISSING and field.default_factory is MISSING
    }

    def validate_dataclass(data: Any) -> object:
        _require_sized(data, (dict,))
        if unknown_names := data.keys() - validators.keys():
            raise ValidationError(f"{dataclass_type.__name__} has no field {min(unknown_names)!a:.50}")
        if missing_names := required_names - data.keys():
            raise ValidationError(f"{dataclass_type.__name__} requires the field {min(missing_names)!a}")
        return dataclass_type(**{name: _validate_member(validators[name], name, item) for name, item in data.items()})

    return validate_dataclass
