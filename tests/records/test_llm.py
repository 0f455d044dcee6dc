import json
from types import SimpleNamespace

import pytest

from archiver import testing
from archiver.records import chat, llm
from archiver.records.recipe import load_recipe
from tests.support.server import Reply, Site, drop

RECIPE = """[pages.book]
fields.title = "h1"
fields.pages = { ask = "How many pages?", type = "int" }
fields.topics = { ask = "What is it about?", many = true }
fields.published = { ask = "When?", type = "date", optional = true }
"""
ANSWER = {"pages": 96, "topics": ["herons"], "published": "2024-05-05"}
JSON = json.dumps(ANSWER)
DRAFT = json.dumps(ANSWER | {"pages": 1})
PATH = "/v1/chat/completions"


def completion(content, finish="stop", tokens=50, **more):
    message = {"content": json.dumps(content) if isinstance(content, dict) else content, **more}
    choice = {"message": message, "finish_reason": finish}
    return json.dumps({"choices": [choice], "usage": {"prompt_tokens": tokens}})


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(chat, "time", SimpleNamespace(sleep=waits.append, time=lambda: 0))
    return waits


@pytest.fixture
def server(monkeypatch, waits):
    monkeypatch.setenv("ARCHIVER_MODEL_KEY", "sesame")
    with Site({PATH: completion(ANSWER)}) as server:
        yield server


@pytest.fixture
def run(server, tmp_path):
    def run(*titles, max_calls=None):
        (tmp_path / "r.toml").write_text(RECIPE)
        client = llm.ModelClient(server.url("/v1/"), "tiny", max_calls, tmp_path / "answers")
        router = load_recipe(tmp_path / "r.toml", client)
        results = [testing.handle(router, f"<h1>{title}</h1>") for title in titles]
        return [r.data for o in results for r in o.records], [e for o in results for e in o.errors]

    return run


def test_one_request_with_a_schema_fills_all_the_fields(server, run):
    assert run("Herons") == ([{"title": "Herons", **ANSWER, "_source": "https://example.test/"}], [])
    (seen,) = server.requests
    request = json.loads(seen.body)
    assert (seen.method, seen.headers["authorization"], request["model"]) == ("POST", "Bearer sesame", "tiny")
    assert request["messages"][1] == {
        "role": "user",
        "content": "# Herons\n\n---\nAnswer with only this JSON object, filled in from the page above: "
        '{"pages": <integer or null>, "topics": [<string>, ...], "published": <string or null>}',
    }
    assert request["response_format"]["json_schema"]["schema"] == {
        "type": "object",
        "properties": {
            "pages": {"type": ["integer", "null"]},
            "topics": {"type": "array", "items": {"type": "string"}},
            "published": {"type": ["string", "null"]},
        },
        "required": ["pages", "topics", "published"],
        "additionalProperties": False,
    }


def test_the_budget_is_exact_and_the_next_run_goes_on_from_the_cache(server, run):
    records, errors = run("A", "B", "C", max_calls=2)
    assert (len(records), len(server.requests)) == (2, 2)
    assert "--max-model-calls 2 is used up" in errors[0]
    records, errors = run("A", "B", "C", max_calls=2)
    assert (len(records), errors, len(server.requests)) == (3, [], 3)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (completion(ANSWER | {"pages": "many"}), "'many', which is not int"),
        (completion(ANSWER | {"pages": True}), "which is not int"),
        (completion(ANSWER | {"topics": "herons"}), "not a list of str"),
        (completion({"pages": 96}), "not a JSON object with the fields"),
        (completion("I cannot say."), "with the fields asked for: 'I cannot say.'"),
        ("<html>", "no chat completion"),
        (Reply('{"error": {"message": "too long for sesame"}}', 400), "400: 'too long for ***'"),
        (Reply('{"detail": "no such model"}', 400), """400: '{"detail": "no such model"}'"""),
        (Reply('{"object": "error", "message": "too long"}', 400), "400: 'too long'"),
        ('{"error": "out of memory"}', "200: 'out of memory'"),
        (completion(None, refusal="I cannot help."), "refuses to answer: 'I cannot help.'"),
        (completion(None, "content_filter"), "content filter"),
        (completion(f"Perhaps {JSON}, but", "length"), "cut off at the limit on tokens"),
        (completion(f"<think>Perhaps {JSON}"), "answer is empty"),
        (completion(f"<think>Perhaps {JSON}</think>No idea."), "asked for: 'No idea.'"),
        (drop, "dropped the connection"),
    ],
)
def test_a_bad_answer_is_logged_and_not_cached(server, run, reply, cause):
    server.pages[PATH] = reply
    records, errors = run("A")
    assert records == []
    assert cause in errors[0]
    server.pages[PATH] = completion(f"```json\n{json.dumps(ANSWER)}\n```")
    assert len(run("A")[0]) == 1


@pytest.mark.parametrize(
    "content",
    [
        f"<think>The form is {DRAFT}.</think>\n{JSON}",
        f"The form is {DRAFT}.\n</think>\n```json\n{JSON}\n```",
        f"Here is {{your}} object: {JSON} I hope that {{this}} helps.",
        json.dumps({"note": "it ends with </think>", **ANSWER}),
        [{"type": "thinking", "thinking": DRAFT}, {"type": "text", "text": JSON}],
    ],
)
def test_the_object_is_found_among_reasoning_and_prose(server, run, content):
    server.pages[PATH] = completion(content)
    assert run("A") == ([{"title": "A", **ANSWER, "_source": "https://example.test/"}], [])


def test_an_answer_from_part_of_the_page_is_not_used(server, run):
    server.pages[PATH] = completion(ANSWER, tokens=2048)
    assert run("word " * 1500)[1] == []
    assert "read only 2,048 tokens" in run("word " * 3000)[1][0]


def test_a_busy_endpoint_is_waited_for_as_long_as_it_asks(server, run, waits):
    asked = [Reply(status=429, headers={"Retry-After": at}) for at in (20, "Thu, 01 Jan 1970 00:00:30 GMT")]
    replies = iter([*asked, Reply(status=503), Reply(status=429), completion(ANSWER)])
    server.pages[PATH] = lambda seen: next(replies)
    assert (run("A")[1], waits) == ([], [20, 30, 4, 8])


@pytest.mark.parametrize("status", [400, 422, 500])
def test_a_server_that_takes_no_schema_is_asked_without_one_from_then_on(server, run, status):
    server.pages[PATH] = lambda seen: (
        Reply(status=status) if b"json_schema" in seen.body else completion(ANSWER)
    )
    records, errors = run("A", "B")
    assert (len(records), errors) == (2, [])
    assert [b"json_schema" in seen.body for seen in server.requests][-3:] == [True, False, False]
    assert b"How many pages?" in server.requests[-1].body


@pytest.mark.parametrize(
    ("reply", "cause", "requests"),
    [
        (Reply(status=401), "ARCHIVER_MODEL_KEY", 1),
        (Reply('{"error": {"message": "model not found"}}', 404), "model not found", 1),
        (Reply('{"error": {"message": "pay up", "code": "insufficient_quota"}}', 429), "pay up", 1),
        (Reply(status=429, headers={"Retry-After": 3600}), "the next run goes on", 1),
        (Reply(status=429), "the next run goes on", 7),
    ],
)
def test_an_endpoint_that_will_not_serve_this_run_is_left_alone(server, run, reply, cause, requests):
    server.pages[PATH] = reply
    assert cause in run("A", "B")[1][-1]
    assert len(server.requests) == requests
