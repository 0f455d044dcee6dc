"""The error for a feature whose optional packages are missing."""

import sys
from importlib.util import find_spec

from archiver.model.errors import UsageError


def missing_extra(feature: str, extra: str, then: str = "") -> UsageError:
    """Its command names the extra's packages, since the name `archiver` on PyPI is another project's."""
    from importlib.metadata import PackageNotFoundError, requires

    try:
        listed = [requirement.partition(";") for requirement in requires("archiver") or ()]
    except PackageNotFoundError:  # run from a checkout
        listed = []
    packages = [name.strip() for name, _, marker in listed if extra in marker.replace("'", '"').split('"')]
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    installer = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    quoted = " ".join(f'"{package}"' for package in packages or [f".[{extra}]"])  # as every shell takes it
    return UsageError(f"{feature} needs the extra archiver[{extra}]. Add it with: {installer} {quoted}{then}")
