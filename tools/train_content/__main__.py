"""Train the classifier that chooses a web page's main content.

    pip install -e '.[train]'
    python -m tools.train_content CORPUS             write the package's weights.npz
    python -m tools.train_content CORPUS --folds 5   only score, each page with its site held out

CORPUS holds `html/NAME`, and `truth.json`, which maps each NAME to its `url`, `kind` and
`main_content`. The shipped weights come from the development split of WCXB, the Web Content
Extraction Benchmark by Murrough Foley (CC BY 4.0), less the pages that repeat its test split.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
import torch

from archiver.converters.readers.html.content import choose_boxes
from archiver.converters.readers.html.content.classifier import WEIGHTS, BlockClassifier
from tools.train_content.corpus import LabelledPage, read_corpus
from tools.train_content.fitting import fit
from tools.train_content.labels import words


@click.command()
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--folds", type=click.IntRange(2), help="Cross-validate by site, and write nothing.")
def main(corpus: Path, folds: int | None) -> None:
    torch.set_num_threads(1)
    examples = list(read_corpus(corpus))
    if folds:
        _cross_validate(examples, folds)
    else:
        np.savez_compressed(WEIGHTS, allow_pickle=False, **fit(examples))


def _cross_validate(examples: Sequence[LabelledPage], folds: int) -> None:
    fold_of = {example.site: zlib.crc32(example.site.encode()) % folds for example in examples}
    scores, with_comments = defaultdict(list), []
    for fold in range(folds):
        classifier = BlockClassifier(fit([example for example in examples if fold_of[example.site] != fold]))
        for example in examples:
            if fold_of[example.site] == fold:
                texts = _kept_texts(example, classifier)
                scores[example.kind].append(_score(example, texts))
                with_comments.append(_score(example, texts + example.comments))
    scores["all"] = [row for rows in scores.values() for row in rows]
    scores["with comments"] = with_comments
    click.echo(f"{'':14} pages precision    recall        f1 lost_half")
    for kind, rows in sorted(scores.items()):
        click.echo(f"{kind:14} {len(rows):5}" + "".join(f"{mean:10.3f}" for mean in np.mean(rows, axis=0)))


def _kept_texts(example: LabelledPage, classifier: BlockClassifier) -> list[str]:
    if example.by_layout is not None:
        return example.by_layout
    kept = choose_boxes(example.boxes, lambda: classifier.choose(example.inputs))
    return [box.text for box in example.boxes if kept[box.index]]


def _score(example: LabelledPage, texts: list[str]) -> tuple[float, float, float, bool]:
    found = Counter(word for text in texts for word in words(text))
    shared = (found & example.content).total()
    precision, recall = shared / max(found.total(), 1), shared / max(example.content.total(), 1)
    return precision, recall, 2 * precision * recall / (precision + recall or 1), recall < 0.5


if __name__ == "__main__":
    main()
