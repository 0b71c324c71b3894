"""All that a policy faces: arms, their changes, tables of rewards and late feedback."""

from importlib import import_module

# Importing these registers their kinds of arm, in the order shown to users.
for _kinds in ("distributions", "weighted"):
    import_module(f"{__name__}.{_kinds}")
