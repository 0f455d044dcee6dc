"""A dataclass whose annotations name selectors, as the fields of a recipe."""

import dataclasses
import datetime
import types
import typing
from typing import Annotated, Any

from archiver.model.errors import UsageError
from archiver.records.fields import Field

_TYPE_NAMES = {str: "str", int: "int", float: "float", bool: "bool", datetime.date: "date"}


def fields_of(record_type: type) -> dict[str, Field]:
    """The fields annotated as `Annotated[float | None, ".price"]` or `Annotated[str, Field(...)]`."""
    if not dataclasses.is_dataclass(record_type):
        raise UsageError(f"{record_type.__name__} is not a dataclass")
    hints = typing.get_type_hints(record_type, include_extras=True)
    fields = {}
    for member in dataclasses.fields(record_type):
        try:
            if field := _field(hints[member.name], _has_default(member)):
                field.check()
                fields[member.name] = field
            elif member.init and not _has_default(member):
                raise UsageError('it needs a default, or a selector as in Annotated[str, "h1"]')
        except UsageError as error:
            raise UsageError(f"{record_type.__name__}.{member.name}: {error}") from error
    return fields


def build(record_type: type[Any], values: dict[str, object]) -> Any:
    """An instance, in which a member's default stands for a missing value."""
    defaults = {member.name for member in dataclasses.fields(record_type) if _has_default(member)}
    return record_type(
        **{name: value for name, value in values.items() if value is not None or name not in defaults}
    )


def _has_default(member: dataclasses.Field[Any]) -> bool:
    return member.default is not dataclasses.MISSING or member.default_factory is not dataclasses.MISSING


def _field(hint: Any, has_default: bool) -> Field | None:
    hint, may_be_none = _without_none(hint)
    if typing.get_origin(hint) is not Annotated:
        return None
    hint, *notes = typing.get_args(hint)
    note = next((note for note in notes if isinstance(note, str | Field)), None)
    if note is None:
        return None
    field = Field(note) if isinstance(note, str) else note
    hint, is_optional = _without_none(hint)
    if many := typing.get_origin(hint) is list:
        (hint,) = typing.get_args(hint)
    if hint not in _TYPE_NAMES:
        raise UsageError("its type must be str, int, float, bool or date, or a list of one of them")
    kind = "url" if hint is str and field.type == "url" else _TYPE_NAMES[hint]
    optional = field.optional or may_be_none or is_optional or has_default
    return dataclasses.replace(field, type=kind, many=many, optional=optional)


def _without_none(hint: Any) -> tuple[Any, bool]:
    if typing.get_origin(hint) in (typing.Union, types.UnionType):
        others = [option for option in typing.get_args(hint) if option is not types.NoneType]
        if len(others) == 1:
            return others[0], True
    return hint, False
