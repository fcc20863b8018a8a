"""What a route takes and returns, read from the signature of `Memory`'s call."""

import inspect
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from types import GenericAlias, SimpleNamespace
from typing import Annotated, Any, NotRequired, get_args, get_origin, get_type_hints

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

import graphmem
from graphmem import Memory
from graphmem.server.rights import RIGHTS, WITHHELD, Right

_REQUIRED = inspect.Parameter.empty
_ONE_NAMESPACE = Annotated[str, Field(description="Whose memory. The key must reach it.")]


@dataclass(frozen=True)
class Call:
    name: str
    right: Right

    @cached_property
    def parameters(self) -> dict[str, tuple[Any, Any]]:
        """The type and the default of each argument that a request may give."""
        _, *own = inspect.signature(self._method).parameters.values()
        return {
            each.name: (_as_json(self._resolved(each.annotation)), each.default)
            for each in own
            if each.name not in WITHHELD
        }

    @property
    def spans_namespaces(self) -> bool:
        """Such a call needs no namespace of its own, and is kept `within` those of the key."""
        return "within" in self.parameters

    @property
    def description(self) -> str:
        return inspect.getdoc(self._method) or ""

    @property
    def model_name(self) -> str:
        return f"{self.name.title().replace('_', '')}Arguments"

    def body(self) -> Any:
        """A dict's type. It converts nothing and fills in no default, which leaves both to `Memory`."""
        fields: dict[str, Any] = {
            "namespace": NotRequired[_ONE_NAMESPACE] if self.spans_namespaces else _ONE_NAMESPACE
        }
        for name, (kind, default) in self.parameters.items():
            shown = None if default is None else {"default": default}
            optional = NotRequired[Annotated[kind, Field(json_schema_extra=shown)]]
            fields[name] = kind if default is _REQUIRED else optional
        body = TypedDict(self.model_name, fields)  # type: ignore[misc]
        return with_config(ConfigDict(extra="forbid", strict=True))(body)

    def result(self) -> Any:
        return self._resolved(inspect.signature(self._method).return_annotation)

    @property
    def _method(self) -> Any:
        return getattr(Memory, self.name)

    def _resolved(self, annotation: object) -> Any:
        """Some types are named in quotes, since `Memory` imports them late."""
        holder = SimpleNamespace(__annotations__={"it": annotation})
        return get_type_hints(holder, self._method.__globals__, _PUBLIC)["it"]


_PUBLIC = {name: getattr(graphmem, name) for name in graphmem.__all__ if name.endswith("Report")}


def calls() -> list[Call]:
    return [Call(name, right) for name, right in RIGHTS.items() if hasattr(Memory, name)]


def _as_json(kind: Any) -> Any:
    """pydantic would check an iterable only as it is read, in the middle of a write."""
    return GenericAlias(list, get_args(kind)[0]) if get_origin(kind) is Iterable else kind
