"""Requests to an OpenAI-style chat endpoint: retries, the budget, and each way in which one can fail."""

import json
import logging
import os
import time
from contextlib import closing
from typing import Any

from archiver.fetch import Request, Response, statuses
from archiver.fetch.pace import retry_after
from archiver.model import urls
from archiver.model.errors import ArchiverError, FetchError, UsageError
from archiver.model.settings import Identity, Settings

KEY_VARIABLE = "ARCHIVER_MODEL_KEY"

_TIMEOUT_SECONDS = 300
_LONGEST_WAIT_SECONDS = 300
_NOTABLE_WAIT_SECONDS = 5
_RETRIES = 2
_RETRIES_WHEN_BUSY = 6  # their waits add up to over a minute, the window of most rate limits
_DENIED = (401, 402, 403, 404, 405)
_BAD_REQUEST = (400, 422, 500, 501)  # llama-cpp-python, for one, answers an unknown parameter with 500
_SMALLEST_CONTEXT_TOKENS = 1000
_NEXT_RUN = "the next run goes on from here"

_log = logging.getLogger("archiver")


class ChatEndpoint:
    def __init__(self, url: str, max_calls: int | None) -> None:
        if not urls.is_web(url) or not (url := urls.resolve(url, "") or ""):
            raise UsageError("--model-url must be an http or https URL, such as http://localhost:8080/v1")
        address, mark, query = url.partition("?")
        self._url = address.rstrip("/").removesuffix("/chat/completions") + f"/chat/completions{mark}{query}"
        self._max_calls = max_calls
        self._calls = 0
        self._takes_schema: bool | None = None  # unknown until a request succeeds
        self._closed_because = ""  # once set, no more requests are made

    def complete(self, request: dict[str, Any]) -> str:
        """The text of the model's answer, or an ArchiverError that says why there is none."""
        with_schema = self._takes_schema is not False
        response = self._send(request if with_schema else _simplified(request))
        if self._takes_schema is None and response.status in _BAD_REQUEST:
            with_schema = False
            response = self._send(_simplified(request))
        if response.status != 200:
            raise failure(_describe(response))
        self._takes_schema = with_schema
        return _answer(response, request)

    def _send(self, request: dict[str, Any]) -> Response:
        """Post the request, and again while the server is busy or failing."""
        retries = 0
        while True:
            response = self._post(request)
            is_busy = response.status in statuses.OVERLOADED
            if response.status in _DENIED:
                raise self._close(f"{_describe(response)}; check its URL, --model and {KEY_VARIABLE}")
            if not statuses.is_transient(response.status) or (retries >= _RETRIES and not is_busy):
                return response
            wait = retry_after(response.headers.get("retry-after", ""), time.time()) or 2**retries
            is_unpaid = _error(response).get("code") == "insufficient_quota"  # OpenAI sends it as 429
            if is_unpaid or retries >= _RETRIES_WHEN_BUSY or wait > _LONGEST_WAIT_SECONDS:
                raise self._close(f"{_describe(response)}; {_NEXT_RUN}")
            self._check_budget()
            if wait >= _NOTABLE_WAIT_SECONDS:
                _log.warning("The model's endpoint answers %d: waiting %.0f s", response.status, wait)
            time.sleep(wait)
            retries += 1

    def _post(self, request: dict[str, Any]) -> Response:
        from archiver.fetch.http import HttpFetcher

        self._check_budget()
        self._calls += 1
        identity = Identity(headers=(("Authorization", f"Bearer {_key()}"),) if _key() else ())
        settings = Settings((self._url,), timeout=_TIMEOUT_SECONDS, identities=(identity,))
        headers = {"content-type": "application/json", "accept": "application/json"}
        post = Request(urls.requestable(self._url), headers, method="POST", body=json.dumps(request).encode())
        try:
            with closing(HttpFetcher(settings, None)) as http:
                return http.fetch(post)
        except FetchError as error:
            raise failure(f"no answer from the model's endpoint: {error}") from error

    def _check_budget(self) -> None:
        if self._closed_because:
            raise failure(self._closed_because)
        if self._max_calls is not None and self._calls >= self._max_calls:
            raise failure(f"--max-model-calls {self._max_calls} is used up; {_NEXT_RUN}")

    def _close(self, reason: str) -> ArchiverError:
        self._closed_because = reason
        return failure(reason)


def failure(message: str) -> ArchiverError:
    return ArchiverError(message, "extraction")


def _key() -> str:
    return os.environ.get(KEY_VARIABLE, "").strip()


def _simplified(request: dict[str, Any]) -> dict[str, Any]:
    """The request as every server takes it: with no schema, and no system message."""
    prompt = "\n\n".join(message["content"] for message in request["messages"])
    return {"model": request["model"], "messages": [{"role": "user", "content": prompt}]}


def _answer(response: Response, request: dict[str, Any]) -> str:
    try:
        completion = json.loads(response.body.read())
        choice = completion["choices"][0]
        content, refusal = choice["message"].get("content") or "", choice["message"].get("refusal")
        if not isinstance(content, str):  # parts, of which some may be reasoning
            content = "".join(part["text"] for part in content if part["type"] == "text")
        tokens_read = int((completion.get("usage") or {}).get("prompt_tokens") or 0)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise failure(f"{_describe(response)}, which is no chat completion") from None
    if refusal:
        raise failure(f"the model refuses to answer: {refusal!r:.200}")
    if choice.get("finish_reason") == "content_filter":
        raise failure("the model's answer was withheld by the service's content filter")
    remedy = "raise the server's limit, or narrow the text with `each`"
    if choice.get("finish_reason") == "length":
        raise failure(f"the model's answer was cut off at the limit on tokens: {remedy}")
    # Ollama drops what exceeds its context and reports no error. Every word takes at least one token.
    words = sum(word.isalpha() for message in request["messages"] for word in message["content"].split())
    if _SMALLEST_CONTEXT_TOKENS <= tokens_read < words:
        raise failure(f"the model read only {tokens_read:,} tokens of the page: {remedy}")
    return content


def _error(response: Response) -> dict[str, Any]:
    """The error's object. OpenAI nests it, older vLLM does not, and some servers give only a string."""
    try:
        body = json.loads(response.body.read())
        error = body.get("error", body)
    except (ValueError, AttributeError, RecursionError):
        return {}
    return error if isinstance(error, dict) else {"message": error}


def _describe(response: Response) -> str:
    message = str(_error(response).get("message") or response.body.read().decode(errors="replace"))
    quoted = f": {message.replace(_key() or '***', '***')!r:.200}" if message.strip() else ""
    return f"the model's endpoint answers {response.status}{quoted}"
