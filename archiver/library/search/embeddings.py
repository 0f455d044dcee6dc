"""A small model that turns a text into a vector, so that texts of like meaning lie close together.

This is the only module that downloads a model.
"""

import sys
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from archiver.model.errors import ArchiverError, UsageError
from archiver.model.extras import missing_extra
from archiver.model.onnx import offline_on_one_thread

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"  # sentence-transformers' model in ONNX; Apache-2.0
_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MOST_TOKENS = 128
_REMEMBERED = 10_000  # vectors


class Embedder:
    """A sentence-transformers model in ONNX. A text's vector is the mean of its tokens'."""

    def __init__(self, tokenizer: Path, weights: Path) -> None:
        from tokenizers import Tokenizer, Truncation

        self._truncation = Truncation(_MOST_TOKENS)
        self._vector = lru_cache(_REMEMBERED)(self._embed)
        try:
            self._tokenizer = Tokenizer.from_file(tokenizer).compile()
            with offline_on_one_thread():
                import onnxruntime

                self._session = onnxruntime.InferenceSession(weights, providers=["CPUExecutionProvider"])
            self._inputs = [each.name for each in self._session.get_inputs()]
            self._vector("A first text shows whether the model works.")
        except Exception as error:  # the errors of both libraries have no narrower base
            raise ArchiverError(f"cannot use the model in {tokenizer.parent}: {error}") from error

    def similarity(self, first: str, second: str) -> float:
        """The cosine: about 0 for unrelated texts, and 1 for equal ones."""
        return float(self._vector(first) @ self._vector(second))

    def _embed(self, text: str) -> NDArray[np.float32]:
        # One text at a time: in a quantised model, a text's vector would depend on the rest of its batch.
        tokens = self._tokenizer.encode(text, padding=None, truncation=self._truncation).ids
        ids = np.array([tokens or [0]], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: known[name] for name in self._inputs if name in known})[0]
        if states.ndim != 3:
            raise ValueError("it gives no vector for each token, so it is no embedding model")
        vector: NDArray[np.float32] = states[0].mean(0)
        return vector / (np.linalg.norm(vector) or 1)


@cache
def load(folder: Path | None) -> Embedder:
    """The model in a folder, or else the default one, which is downloaded on first use."""
    if not all(map(find_spec, ("huggingface_hub", "onnxruntime", "tokenizers"))):
        raise missing_extra("--semantic", "semantic")
    if folder is None:
        return Embedder(*_default_files())
    weights = next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)
    if not weights or not (folder / _TOKENIZER).is_file():
        raise UsageError(f"{folder} holds no model: it needs {_TOKENIZER}, and model.onnx or onnx/model.onnx")
    return Embedder(folder / _TOKENIZER, weights)


def _default_files() -> list[Path]:
    """Once they are in Hugging Face's cache, no request is made."""
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

    names = (_TOKENIZER, _WEIGHTS[0])
    cached = [path for name in names if isinstance(path := try_to_load_from_cache(DEFAULT_MODEL, name), str)]
    if len(cached) == len(names):
        return list(map(Path, cached))
    print(
        f"Downloading the model {DEFAULT_MODEL} (24 MB) from {constants.ENDPOINT} "
        f"into {constants.HF_HUB_CACHE}. This happens once.",
        file=sys.stderr,
    )
    try:
        return [Path(hf_hub_download(DEFAULT_MODEL, name, token=False)) for name in names]
    except Exception as error:  # those of its HTTP client pass through
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise ArchiverError(
            f"cannot download {DEFAULT_MODEL} ({cause}): try again, or give a folder with --model", "network"
        ) from error
