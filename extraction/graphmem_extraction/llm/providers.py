"""Each provider's model in pydantic-ai. Its SDK's own retries are off, so that `attempts` is the total."""

from contextlib import AsyncExitStack

import httpx
from pydantic_ai.models import Model

from graphmem_extraction.llm.endpoint import Endpoint

# These reject `max_tokens` for their newer models. Other servers know only that name.
_COMPLETION_TOKENS = ("api.openai.com", ".azure.com")


def open_model(endpoint: Endpoint, closing: AsyncExitStack) -> Model:
    """For one request, since a client's connections belong to one event loop."""
    url = endpoint.url
    if endpoint.provider == "deepseek" or (url and url.host == "api.deepseek.com"):
        return _openai(endpoint, url or httpx.URL("https://api.deepseek.com"), closing, deepseek=True)
    if endpoint.provider == "openai" and url:
        return _openai(endpoint, url, closing)
    opener = {"anthropic": _anthropic, "google": _google, "bedrock": _bedrock}[endpoint.provider]
    return opener(endpoint, str(url) if url else None, closing)


def _openai(endpoint: Endpoint, url: httpx.URL, closing: AsyncExitStack, *, deepseek: bool = False) -> Model:
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.deepseek import DeepSeekProvider
    from pydantic_ai.providers.openai import OpenAIProvider

    # With no key of its own, the SDK would send the one in OPENAI_API_KEY.
    client = AsyncOpenAI(
        base_url=str(url.copy_with(query=None)),
        default_query=dict(url.params),
        api_key=endpoint.key or "none",
        max_retries=0,
    )
    client.organization = client.project = None
    closing.push_async_callback(client.close)
    formats = endpoint.extra_body.get("response_format", True) is not None
    profile = OpenAIModelProfile(
        openai_chat_supports_max_completion_tokens=url.host.endswith(_COMPLETION_TOKENS),
        supports_json_schema_output=formats and not deepseek,
        supports_json_object_output=formats,
    )
    provider = (DeepSeekProvider if deepseek else OpenAIProvider)(openai_client=client)
    return OpenAIChatModel(endpoint.model, provider=provider, profile=profile)


def _anthropic(endpoint: Endpoint, url: str | None, closing: AsyncExitStack) -> Model:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    client = AsyncAnthropic(base_url=url or "https://api.anthropic.com", api_key=endpoint.key, max_retries=0)
    closing.push_async_callback(client.close)
    return AnthropicModel(endpoint.model, provider=AnthropicProvider(anthropic_client=client))


def _google(endpoint: Endpoint, url: str | None, closing: AsyncExitStack) -> Model:
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    return GoogleModel(endpoint.model, provider=GoogleProvider(api_key=endpoint.key, base_url=url))


def _bedrock(endpoint: Endpoint, url: str | None, closing: AsyncExitStack) -> Model:
    """Without a key, it signs with the usual AWS credentials. botocore's retries follow AWS's settings."""
    from pydantic_ai.models.bedrock import BedrockConverseModel
    from pydantic_ai.providers.bedrock import BedrockProvider

    provider = BedrockProvider(api_key=endpoint.key, base_url=url, aws_read_timeout=endpoint.timeout)
    closing.callback(provider.client.close)
    return BedrockConverseModel(endpoint.model, provider=provider)
