import json
import time
import traceback

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import ScriptedEndpoint, calls, hang, message, raw, status, text

from memory_garden.errors import ModelError, Refused
from memory_garden.models.chat import ChatClient, json_object
from memory_garden.models.chat_errors import TimedOut, TooLarge
from memory_garden.settings import Settings

KEY = "made-up-0a1b2c3d4e5f6g7h"
HELLO = [{"role": "user", "content": "Hello"}]


def client(endpoint, clear=lambda *_: None, **settings):
    return ChatClient(Settings(None, **endpoint.settings | {"llm_api_key": KEY} | settings), clear)


def ask(chat, messages=HELLO, **options):
    return chat.complete(messages, purpose="ask", sources=(), **options)


@pytest.mark.parametrize(
    ("reply", "cause", "remedy", "requests"),
    [
        (status(401, f"Wrong key:\n{KEY}\x1b[2J"), "401", "MG_LLM_API_KEY", 1),
        (status(403, f"Wrong key {KEY[:8]}...{KEY[-4:]}"), "403", "MG_LLM_API_KEY", 1),
        (status(404, "no such model"), "no such model", "MG_LLM_BASE_URL", 1),
        (status(429, retry_after=0.01), "429", "MG_LLM_CONCURRENCY", 15),
        (status(429, "Please retry in 3600s."), "429", "MG_LLM_CONCURRENCY", 1),
        (raw({"error": {"code": "insufficient_quota"}}, 429), "429", "balance", 1),
        (status(429, "Request too large for gpt on tokens per min"), "429", "larger context", 1),
        (status(500, "context length exceeded"), "500", "larger context", 1),
        (raw([{"error": {"code": 400, "message": "API key not valid."}}], 400), "not valid", "MG_LLM_API_KEY", 1),
        (raw({"error": {"code": 402, "message": "Failed", "metadata": {"raw": "no funds"}}}), "no funds", "balance", 1),
        (status(429, retry_after=3600), "429", "MG_LLM_CONCURRENCY", 1),
        (status(500, retry_after=0.01), "500", "try again", 6),
        (raw(b"<html>Welcome</html>"), "200", "/v1", 1),
        (raw(b'{"choices": [{"mess'), "200", "/v1", 1),
        (raw({"choices": None}), "200", "/v1", 1),
        (raw({"error": {"message": "out of credit"}}), "out of credit", "Check", 1),
        (text("   "), "empty", "MG_LLM_MODEL", 2),
        (text("Half a", finish_reason="length"), "cut", "larger context", 1),
    ],
)
def test_a_failure_is_one_line_with_host_cause_and_remedy_but_no_key(reply, cause, remedy, requests):
    with ScriptedEndpoint([reply]) as endpoint, pytest.raises(ModelError) as failure:
        ask(client(endpoint))
    said = str(failure.value)
    assert endpoint.host in said and cause in said and remedy in said and said.isprintable()
    assert KEY[:8] not in "".join(traceback.format_exception(failure.value))
    assert len(endpoint.requests) == requests


@pytest.fixture
def pauses(monkeypatch):
    """The client's pauses between attempts, which then take no time."""
    taken = []
    monkeypatch.setattr(time, "sleep", taken.append)
    return taken


@pytest.mark.parametrize(
    "failure",
    [
        status(503),
        status(429),
        raw({"error": {"code": 502, "message": "Provider returned error"}}),
        raw({"error": {"code": "429"}}),
        raw({"error": {"type": "overloaded_error"}}),
        raw({"choices": [{"message": {"content": "Hal"}, "finish_reason": "error", "error": {"code": 502}}]}),
    ],
)
def test_a_passing_failure_is_waited_out_and_each_request_is_cleared(failure, pauses):
    cleared = []
    with ScriptedEndpoint([*[failure] * 5, text("Hi")]) as endpoint:
        assert ask(client(endpoint, lambda *request: cleared.append(request))).content == "Hi"
    assert [purpose for purpose, _, _ in cleared] == ["ask"] * 6 and sum(pauses) > 10


def test_a_rate_limit_that_names_no_time_gets_a_whole_minute(pauses):
    with ScriptedEndpoint([status(429)]) as endpoint, pytest.raises(ModelError, match="429"):
        ask(client(endpoint))
    assert 60 < sum(pauses) < 120


@pytest.mark.parametrize("limit", [status(429, retry_after=41.5), status(429, "Over quota. Please retry in 41.5s.")])
def test_a_named_pause_is_kept(limit, pauses):
    with ScriptedEndpoint([limit, text("Hi")]) as endpoint:
        ask(client(endpoint))
    assert pauses == [41.5]


def test_a_retry_that_the_gate_refuses_is_not_sent(pauses):
    def once(*_):
        if endpoint.requests:
            raise Refused("No.")

    with ScriptedEndpoint([status(503)]) as endpoint, pytest.raises(Refused):
        ask(client(endpoint, once))
    assert len(endpoint.requests) == 1


def test_nothing_is_sent_when_the_gate_refuses():
    def refuse(*_):
        raise Refused("No.")

    with ScriptedEndpoint([text("Hi")]) as endpoint, pytest.raises(Refused):
        ask(client(endpoint, refuse))
    assert not endpoint.requests


@pytest.mark.parametrize("trickle", [False, True])
def test_a_hang_ends_at_the_timeout(trickle):
    with ScriptedEndpoint([hang(trickle)]) as endpoint, pytest.raises(TimedOut, match="MG_LLM_TIMEOUT"):
        ask(client(endpoint), timeout=0.4)


def test_a_stopped_server_is_named():
    with ScriptedEndpoint([]) as endpoint:
        chat = client(endpoint)
    with pytest.raises(ModelError, match=f"Cannot reach {endpoint.host}"):
        ask(chat)


def test_a_redirect_is_not_followed():
    with (
        ScriptedEndpoint([text("Hi")]) as other,
        ScriptedEndpoint([status(307, location=f"{other.url}/chat/completions")]) as endpoint,
        pytest.raises(ModelError, match="307"),
    ):
        ask(client(endpoint))
    assert not other.requests


@pytest.mark.parametrize("key", [KEY, None])
def test_the_environment_adds_no_header_and_no_proxy(monkeypatch, key):
    with ScriptedEndpoint([text("Hi")]) as other, ScriptedEndpoint([text("Hi")]) as endpoint:
        for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"OPENAI_{name}", "ambient")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: ambient\nAuthorization: ambient")
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        monkeypatch.setenv("http_proxy", f"http://{other.host}")
        monkeypatch.setenv("no_proxy", "")
        ask(client(endpoint, llm_api_key=key))
    assert not other.requests and "ambient" not in str(endpoint.headers)
    assert endpoint.headers[0].get("authorization") == (key and f"Bearer {key}")


def test_a_key_that_cannot_be_a_header_is_refused_unshown():
    with ScriptedEndpoint([text("Hi")]) as endpoint, pytest.raises(ModelError, match="MG_LLM_API_KEY") as failure:
        ask(client(endpoint, llm_api_key=f"{KEY}\n密钥"))
    assert KEY not in str(failure.value) and not endpoint.requests


@pytest.mark.parametrize(
    "content",
    ["<think>hm {}</think>\nHi", "hm</think>Hi", "<thought>hm</thought> Hi", [{"type": "text", "text": "Hi"}]],
)
def test_thinking_is_left_out(content):
    with ScriptedEndpoint([message(content=content)]) as endpoint:
        assert ask(client(endpoint)).content == "Hi"


def test_a_model_that_only_thinks_is_told_not_to():
    with ScriptedEndpoint([text("", reasoning="hm"), text("Hi")]) as endpoint:
        assert ask(client(endpoint)).content == "Hi"
    assert [request.get("reasoning_effort") for request in endpoint.requests] == [None, "none"]


def test_deepseek_is_asked_not_to_think_and_gets_its_reasoning_back():
    with ScriptedEndpoint([calls(("look", {}), reasoning_content="hm"), text("Hi")]) as endpoint:
        chat, tools = client(endpoint, llm_model="deepseek-x"), [{"type": "function", "function": {"name": "look"}}]
        ask(chat, [*HELLO, ask(chat, tools=tools).message], tools=tools)
    last = endpoint.requests[1]
    assert last["messages"][1]["reasoning_content"] == "hm"
    assert last["thinking"] == {"type": "disabled"} and "tool_choice" not in last


def test_an_option_that_is_rejected_by_name_is_dropped_for_good():
    with ScriptedEndpoint([status(400, "'temperature' does not support 0"), text("{}")]) as endpoint:
        chat = client(endpoint)
        ask(chat, json_reply=True)
        ask(chat)
    assert ["temperature" in request for request in endpoint.requests] == [True, False, False]
    assert "JSON" in str(endpoint.requests[1]["messages"])


def test_reasoning_is_turned_off_only_for_the_requests_that_need_it():
    def gpt(request):
        refused = "tools" in request and request.get("reasoning_effort") != "none"
        return status(400, "To use function tools, set reasoning_effort to 'none'.") if refused else text("Hi")

    with ScriptedEndpoint(gpt) as endpoint:
        chat, tools = client(endpoint), [{"type": "function", "function": {"name": "look"}}]
        for offered in (tools, tools, ()):
            ask(chat, tools=offered)
    assert [request.get("reasoning_effort") for request in endpoint.requests] == [None, "none", "none", None]


def test_an_option_that_is_demanded_and_then_refused_ends_in_the_error():
    refusal = status(400, "parameter.enable_thinking must be set to false for non-streaming calls")
    with ScriptedEndpoint([refusal]) as endpoint, pytest.raises(ModelError, match="enable_thinking"):
        ask(client(endpoint))
    assert [request.get("enable_thinking") for request in endpoint.requests] == [None, False, None]


ENGLISH, CHINESE = "I walked home and thought it over again. ", "我走回家，又把这件事想了一遍。"


def reading(tokens):
    return raw({"choices": [{"message": {"content": "Hi"}}], "usage": {"prompt_tokens": tokens}})


@pytest.mark.parametrize(
    ("prompt", "read"),
    [(ENGLISH * 410, 2051), (ENGLISH * 280, 2051), (ENGLISH * 520, 2503), (ENGLISH * 820, 4099), (CHINESE * 400, 2051)],
    ids=lambda value: str(value)[:4],
)
def test_a_prompt_that_was_silently_cut_is_too_large(prompt, read):
    with ScriptedEndpoint([reading(read)]) as endpoint, pytest.raises(TooLarge):
        ask(client(endpoint), [{"role": "user", "content": prompt}])


@pytest.mark.parametrize(
    ("prompt", "read"),
    [(ENGLISH * 227, 2051), (ENGLISH * 400, 3300), (CHINESE * 400, 3000), (f"{ENGLISH}{'-' * 200}" * 150, 1900)],
    ids=lambda value: str(value)[:4],
)
def test_a_thrifty_tokenizer_is_not_taken_for_a_cut(prompt, read):
    with ScriptedEndpoint([reading(read)]) as endpoint:
        assert ask(client(endpoint), [{"role": "user", "content": prompt}]).content == "Hi"


def test_loose_tool_calls_are_made_regular():
    loose = [{"function": {"name": "a", "arguments": {"q": "x"}}}, {"function": {"name": "b", "arguments": "{oops"}}, 3]
    with ScriptedEndpoint([message(tool_calls=loose)]) as endpoint:
        reply = ask(client(endpoint))
    assert [(call.name, call.arguments) for call in reply.tool_calls] == [("a", '{"q": "x"}'), ("b", "{oops")]
    assert len({call.id for call in reply.tool_calls}) == 2
    assert [call["id"] for call in reply.message["tool_calls"]] == [call.id for call in reply.tool_calls]
    assert reply.message["tool_calls"][1]["function"]["arguments"] == "{}"


@given(
    st.dictionaries(st.text(), st.text() | st.integers() | st.lists(st.text())),
    st.sampled_from(["@", "```json\n@\n```", "Here {it} is: @ Done }"]),
)
def test_json_is_found_inside_fences_and_prose(value, wrapping):
    assert json_object(wrapping.replace("@", json.dumps(value))) == value


@pytest.mark.parametrize("content", ["", "[1]", '{"a": [{"b": 1}, {"b"', '{"a":' * 5000])
def test_broken_json_is_an_error(content):
    with pytest.raises(ModelError, match="JSON"):
        json_object(content)
