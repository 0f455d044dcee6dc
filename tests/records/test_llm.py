import json

import pytest

from archiver import testing
from archiver.records import llm
from archiver.records.recipe import load_recipe
from tests.support.server import Reply, Site, drop

RECIPE = """[pages.book]
fields.title = "h1"
fields.pages = { ask = "How many pages?", type = "int" }
fields.topics = { ask = "What is it about?", many = true }
fields.published = { ask = "When?", type = "date", optional = true }
"""
ANSWER = {"pages": 96, "topics": ["herons"], "published": "2024-05-05"}
PATH = "/v1/chat/completions"


def completion(content):
    message = {"role": "assistant", "content": content if isinstance(content, str) else json.dumps(content)}
    return json.dumps({"object": "chat.completion", "choices": [{"index": 0, "message": message}]})


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("ARCHIVER_MODEL_KEY", "sesame")
    monkeypatch.setattr(llm.time, "sleep", lambda seconds: None)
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
        (drop, "no answer from http://127.0.0.1"),
    ],
)
def test_a_bad_answer_is_logged_and_not_cached(server, run, reply, cause):
    server.pages[PATH] = reply
    records, errors = run("A")
    assert records == []
    assert cause in errors[0]
    server.pages[PATH] = completion(f"```json\n{json.dumps(ANSWER)}\n```")
    assert len(run("A")[0]) == 1


def test_a_busy_endpoint_is_tried_again(server, run):
    replies = iter([Reply(status=429), Reply(status=503), completion(ANSWER)])
    server.pages[PATH] = lambda seen: next(replies)
    assert run("A")[1] == []


def test_an_endpoint_that_refuses_the_key_is_left_alone(server, run):
    server.pages[PATH] = Reply(status=401)
    assert "ARCHIVER_MODEL_KEY" in run("A", "B")[1][-1]
    assert len(server.requests) == 1
