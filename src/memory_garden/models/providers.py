"""The providers that can be chosen by name, with the addresses that their own documentation gives.

No model is named here, since names are retired within months. The endpoint lists its own.
"""

from memory_garden.records import Provider

PROVIDERS = (
    Provider("openai", "OpenAI", "https://api.openai.com/v1", needs_key=True),
    Provider("anthropic", "Anthropic", "https://api.anthropic.com/v1", needs_key=True),
    Provider("deepseek", "DeepSeek", "https://api.deepseek.com", needs_key=True),
    Provider("gemini", "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", needs_key=True),
    Provider("openrouter", "OpenRouter", "https://openrouter.ai/api/v1", needs_key=True),
    Provider("dashscope", "DashScope (Beijing)", "https://dashscope.aliyuncs.com/compatible-mode/v1", needs_key=True),
    Provider(
        "dashscope-intl",
        "DashScope (Singapore)",
        "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
        needs_key=True,
    ),
    Provider("ollama", "Ollama", "http://localhost:11434/v1", needs_key=False),
    Provider("lm-studio", "LM Studio", "http://localhost:1234/v1", needs_key=False),
)


def provider_named(name: str) -> Provider | None:
    """By its id or its name, in any case, with or without spaces and hyphens."""
    return next((each for each in PROVIDERS if _letters(name) in (_letters(each.id), _letters(each.name))), None)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
