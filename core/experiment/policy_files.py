"""Adds the policies of the user's own files to an experiment."""

from collections.abc import Sequence
from pathlib import Path

from core.experiment import editing
from core.experiment.model import Document
from core.policies.own.file import load


def load_into(document: Document, paths: Sequence[Path]) -> Document:
    """Load the files, and add an entry for each policy that the document does not yet use."""
    policies = [load(path) for path in paths]
    if not editing.is_editable(document):
        return document
    for policy in policies:
        used = [str(entry.get("kind")).lower() for entry in document.get("policies", [])]
        if policy.kind not in used:
            document = editing.insert(document, "policies", [{"kind": policy.kind}])
    return document
