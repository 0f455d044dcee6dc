"""--semantic, with a model of our own making: each of its words has a fixed vector."""

import json
import os

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

import archiver
from tests.support.crawling import command
from tests.support.folders import SITE, write_folder
from tests.support.server import Reply

MEANINGS = {"[UNK]": (0, 0), "boat": (1, 0), "ferry": (1, 0), "train": (0, 1)}
PAGES = {
    "/rail": ("Train", "# Train\n\nThe train has these times and no other times."),
    "/water": (
        "Ferry",
        "# Ferry\n\n## Office\n\nThe train desk has times.\n\n## Sailing\n\nFerry times vary.",
    ),
    "/other": ("Moon", "# Moon\n\nIt is round."),
}


@pytest.fixture
def model(tmp_path):
    (folder := tmp_path / "model").mkdir()
    tokenizer = Tokenizer(models.WordPiece({word: id for id, word in enumerate(MEANINGS)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    tokenizer.save(folder / "tokenizer.json")
    graph = helper.make_graph(
        [helper.make_node("Gather", ["vectors", "input_ids"], ["states"])],
        "words",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, None])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, [1, None, 2])],
        [numpy_helper.from_array(np.array(list(MEANINGS.values()), np.float32), "vectors")],
    )
    made = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    onnx.save(made, folder / "model.onnx")
    return folder


@pytest.fixture
def root(tmp_path):
    return write_folder(tmp_path / "site", PAGES)


def places(hits):
    return [f"{hit.url.removeprefix(SITE)}#{hit.anchor}" for hit in hits]


def test_meaning_reorders_the_pages_and_picks_the_passage(root, model):
    assert places(archiver.search(root, "boat times")) == ["/rail#train", "/water#sailing"]
    assert places(archiver.search(root, "boat times", semantic=model)) == ["/water#sailing", "/rail#train"]
    assert places(archiver.search(root, "boat times desk", within="/water")) == ["/water#office"]
    assert places(archiver.search(root, 'boat "other times"', semantic=model)) == ["/rail#train"]
    assert archiver.search(root, "boat trip", semantic=model) == []


def test_a_folder_without_a_sound_model_is_named(root, model):
    (model / "model.onnx").write_text("damaged")
    with pytest.raises(archiver.ArchiverError, match=r"cannot use the model in .*model: "):
        archiver.search(root, "times", semantic=model)
    done = command("search", root, "times", "--model", root)
    assert (done.returncode, done.stderr) == (
        2,
        f"archiver: {root} holds no model: it needs tokenizer.json, and model.onnx or onnx/model.onnx\n",
    )


def test_only_semantic_downloads_a_model_and_only_once(serve, root, model, tmp_path):
    hub = serve({}).site
    settings = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    settings |= {"HF_ENDPOINT": hub.url(""), "HF_HOME": str(tmp_path / "cache"), "HF_TOKEN": "secret"}

    def search(*options):
        hub.requests.clear()
        return command("search", root, "boat times", "--json", *options, env=settings)

    assert search().stderr == "" and not hub.requests
    refused = search("--semantic")
    assert refused.returncode == 1 and refused.stderr.endswith("try again, or give a folder with --model\n")
    for name, file in (("tokenizer.json", "tokenizer.json"), ("onnx/model_quantized.onnx", "model.onnx")):
        headers = {"ETag": f'"{len(file):040}"', "X-Repo-Commit": "1" * 40}
        reply = Reply((model / file).read_bytes(), headers=headers)
        hub.pages[f"/Xenova/all-MiniLM-L6-v2/resolve/main/{name}"] = reply
    first = search("--semantic")
    assert first.stderr.startswith(
        f"Downloading the model Xenova/all-MiniLM-L6-v2 (24 MB) from {hub.url('')}"
    )
    assert json.loads(first.stdout)[0]["url"] == f"{SITE}/water"
    assert "secret" not in repr(hub.requests)
    again = search("--semantic")
    assert (again.stdout, again.stderr, hub.requests) == (first.stdout, "", [])
