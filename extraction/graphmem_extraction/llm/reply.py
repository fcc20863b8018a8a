"""What a model replies. Each statement is checked alone, so that a bad one loses only itself."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from graphmem.core.vocabulary import Category

T = TypeVar("T")
LinkVerdict = Literal["replaces", "ends", "corrects", "follows"]


def _blank_is_null(value: object) -> object:
    return None if isinstance(value, str) and value.strip().casefold() in ("", "null", "none") else value


def _bad_is_null(value: object, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate(value)
    except ValidationError:
        return None


Name = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\u2588]*$")]
Nullable = Annotated[T | None, BeforeValidator(_blank_is_null)]
Lenient = Annotated[T | None, WrapValidator(_bad_is_null)]
Share = Annotated[float, Field(allow_inf_nan=False), AfterValidator(lambda share: min(max(share, 0.0), 1.0))]


class _Replied(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)


class RepliedFact(_Replied):
    """A part that is None was missing or malformed."""

    subject: Lenient[Name] = None
    predicate: Lenient[Name] = None
    value: Lenient[Name] = None
    scope: Nullable[Name] = None
    past: bool | None = None


class RepliedLink(_Replied):
    to: str
    verdict: LinkVerdict


class RepliedStatement(_Replied):
    id: str | None = None
    message: int
    quote: str
    category: Lenient[Category] = None
    importance: Lenient[Share] = None
    fact: RepliedFact | None = None
    note: Lenient[bool] = None
    start: Nullable[str] = Field(default=None, alias="from")
    until: Nullable[str] = None
    changes: Lenient[bool] = None
    links: list[Lenient[RepliedLink]] | None = None


class Reply(_Replied):
    statements: list[Lenient[RepliedStatement]]
