"""What a model replies. Each claim and link is checked alone, so that a bad one loses only itself."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    OnErrorOmit,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from graphmem_extraction.stages import Verdict

T = TypeVar("T")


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


class RepliedClaim(_Replied):
    quote: str | None = None
    subject: Name
    predicate: Nullable[Name] = None
    object: Name
    scope: Nullable[Name] = None
    kind: Literal["assert", "stop", "alias"] = "assert"
    replaces: Nullable[Name] = None
    past: bool | None = None
    valid_from: Nullable[str] = None
    period_end: Nullable[str] = None
    valid_to: Nullable[str] = None
    confidence: Lenient[Share] = None


class RepliedReading(_Replied):
    claims: list[Lenient[RepliedClaim]]
    changes: Lenient[bool] = None
    mentions: Lenient[list[OnErrorOmit[Name]]] = None
    importance: Lenient[Share] = None


class RepliedLink(_Replied):
    quote: str | None = None
    fact: str
    verdict: Verdict
    claim: Nullable[str] = None
    on: Nullable[str] = None


class RepliedLinks(_Replied):
    links: list[Lenient[RepliedLink]]
