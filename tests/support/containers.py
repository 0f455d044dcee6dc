"""Zip and OLE containers, made to order."""

import io
import struct
import zipfile

_NONE, _END = 0xFFFFFFFF, 0xFFFFFFFE


def zipped(members, stored=False):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in members.items():
            archive.writestr(
                zipfile.ZipInfo(name), data, zipfile.ZIP_STORED if stored else zipfile.ZIP_DEFLATED
            )
    return file.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def ole_file(*streams):
    """A compound file with up to three empty streams."""
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H6x10I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, _END, 0, _END, 0, 0
    )
    table = struct.pack("<2I", 0xFFFFFFFD, _END)
    directory = _entry("Root Entry", 5, _NONE, 1)
    for number, name in enumerate(streams, 1):
        directory += _entry(name, 2, number + 1 if number < len(streams) else _NONE, _NONE)
    return header.ljust(512, b"\xff") + table.ljust(512, b"\xff") + directory.ljust(512, b"\0")


def _entry(name, kind, right, child):
    spelled = f"{name}\0".encode("utf-16-le")
    return struct.pack("<64sHBB3I36xIQ", spelled, len(spelled), kind, 1, _NONE, right, child, _END, 0)
