"""An archive's visible files, written directly: what a git clone holds."""

import json

from archiver.store import names

SITE = "https://docs.test"


def file_of(path):
    return names.page_file(f"docs.test{path}")


def write_folder(root, pages, gone=()):
    """`pages` maps each path to its title and Markdown, in which `{/path}` stands for that page's file."""
    root.mkdir(exist_ok=True)
    rows = []
    for path, (title, markdown) in sorted(pages.items()):
        for other in pages:
            markdown = markdown.replace(f"{{{other}}}", file_of(other))
        text = f"---\nurl: {SITE}{path}\ntitle: {json.dumps(title)}\ntype: html\n---\n\n{markdown}\n".encode()
        file = root / file_of(path)
        if not file.exists() or file.read_bytes() != text:
            file.write_bytes(text)
        row = {
            "url": SITE + path,
            "file": file.name,
            "type": "html",
            "title": title,
            "depth": int(path != "/"),
        }
        rows.append(row | {"sha256": "", "fetched_at": "", "aliases": [], "gone": path in gone})
    (root / "index.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return root
