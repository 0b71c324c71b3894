"""A comment stays with what it describes."""

import re
import time
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.experiment import editing
from core.experiment.drafts import read_draft, write_draft
from core.experiment.files import EXAMPLES, Source, example_names, open_experiment, parse, save
from core.experiment.writing import AS_IT_WAS


def opened(text):
    return Source(parse(text, "x.toml"), None, text, text)


def after(text, *edits):
    """The text once each (place, value) is assigned."""
    source = opened(text)
    for place, value in edits:
        source = replace(source, document=editing.assign(source.document, place, value))
    assert parse(source.toml(), "x.toml") == source.document
    assert AS_IT_WAS not in source.toml()
    return source.toml()


SHOP = """\
# Spring study
title = "Shop"

# ---- Pages ----

# in use since May
[[arms]]
kind = "bernoulli"
p = 0.1  # measured

# the agency's
[[arms]]
kind = "bernoulli"
p = 0.1  # promised
# p = 0.2

# our rule
[[policies]]
kind = "ucb1"

# Ends here
"""
FIRST = '# in use since May\n[[arms]]\nkind = "bernoulli"\np = 0.1  # measured\n\n'
SECOND = '# the agency\'s\n[[arms]]\nkind = "bernoulli"\np = 0.1  # promised\n# p = 0.2\n\n'


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        ((("arms", 0), None), FIRST, ""),
        ((("arms", 1), None), SECOND, ""),
        ((("title",), None), 'title = "Shop"\n', ""),
        ((("seed",), 4), '"Shop"\n', '"Shop"\nseed = 4\n'),
        ((("notes",), "a\nb"), '"Shop"\n', '"Shop"\nnotes = """a\nb"""\n'),
        ((("arms", 0, "count"), 2), "# measured\n", "# measured\ncount = 2\n"),
        ((("feedback", "delay"), 2), '"ucb1"\n', '"ucb1"\n\n[feedback]\ndelay = 2\n'),
        (
            (("arms", 0), {"kind": "poisson", "mean": 0.1}),
            '"bernoulli"\np = 0.1  # measured',
            '"poisson"\nmean = 0.1  # measured',
        ),
    ],
)
def test_an_edit_changes_only_its_own_lines(edit, old, new, newline):
    expected = SHOP.replace(old, new).replace("\n", newline)
    assert after(SHOP.replace("\n", newline), edit) == expected


@pytest.mark.parametrize(
    ("values", "lines"),
    [
        ([5, 9], ["5, # small", "9, # large"]),
        ([5, 8, 9], ["5, # small", "8, # medium", "9, # large"]),
        ([1, 5, 7], ["1,", "5, # small", "7, # medium"]),
    ],
)
def test_numbers_in_a_list_keep_their_comments(values, lines):
    text = "values = [ # baskets\n  5, # small\n  7, # medium\n  9, # large\n]\n"
    expected = "values = [ # baskets\n" + "".join(f"  {line}\n" for line in lines) + "]\n"
    assert after(text, (("values",), values)) == expected


def test_a_closing_comment_does_not_come_to_head_the_next_arm():
    text = "[[arms]]\np = 0\n# was 1\n\n[[arms]]\np = 0.5\n[[arms]]\np = 1\n"
    assert after(text, (("arms", 1), None)) == "[[arms]]\np = 0\n# was 1\n\n[[arms]]\np = 1\n"


def test_branches_and_sweeps_keep_their_comments_as_names_shift():
    text = SHOP + (
        '[sweep]\nvary = [\n  "arms.A.p=0,1", # old\n  "arms.B.p=0,1", # new\n]\n'
        '# on old\n[[branches]]\narm = "A"\n# on new\n[[branches]]\narm = "B"\n'
    )
    assert after(text, (("arms", 0), None)).endswith(
        'vary = [\n  "arms.A.p=0,1", # new\n]\n# on new\n[[branches]]\narm = "A"\n'
    )


UNUSUAL = """\
Title = 'A # sign'  # 1
"notes" = \"\"\"
[[arms]] # not a heading "\\
\"\"\"\"  # 2
feedback . delay = 1_0  # 3
when = 2020-01-02 03:04:05 # 4
odd = [ [1, ']'] # 5
      , {a.b = '''x'''} # 6
      ]
  [[ Arms ]] # 7
  p = +0.50
  [Arms.history] # 8
  pulls = 0x10
[[policies]]
[[Arms]]
[[Arms.changes]] # 9
round = 1
[plan.deep]
"""


@pytest.mark.parametrize(
    "place",
    [
        ("title",),
        ("feedback", "batch"),
        ("odd", 0, 0),
        ("odd", 1, "a", "c"),
        ("arms", 0, "history", "reward"),
        ("arms", 1, "changes", 0, "p"),
        ("policies", 0, "c"),
        ("plan", "days"),
    ],
)
def test_unusual_layouts_can_be_edited(place):
    assert re.findall(r"# (\d)", after(UNUSUAL, (place, 3))) == list("123456789")


def test_a_layout_that_cannot_be_kept_loses_nothing():
    source = opened('[["\\u0041rms"]] # mine\np = 0.5\n')
    source = replace(source, document=editing.duplicate(source.document, "arms", 0))
    assert parse(source.toml(), "x.toml") == {"arms": [{"p": 0.5}, {"p": 0.5}]}
    assert "# mine" in source.toml()


@pytest.mark.parametrize("name", example_names())
def test_an_unedited_file_is_saved_as_it_was(name):
    assert open_experiment(name).toml() == (EXAMPLES / f"{name}.toml").read_bytes().decode()


# Arms that differ only in their comments, in each way that TOML can write them.
STYLES = [
    """
# {0} above
[[arms]] # {0} heading
kind = "bernoulli" # {0} kind
# {0} above p
p = 0.5 # {0} p
count = 2
changes = [
  # {0}/0 above
  {{ round = 5, p = 0.1 }}, # {0}/0 beside
  {{ round = 5, p = 0.1 }} # {0}/1 beside
]
# {0} below

""",
    """# {0} above
[[arms]]
kind = "bernoulli"
p = 0.5 # {0} p
count = 2
history.pulls = 0 # {0} pulls
# {0}/0 above
[[arms.changes]]
round = 5 # {0}/0 round
[[arms.changes]] # {0}/1 heading
round = 5
""",
]
INLINE = """  # {0} above
  {{ kind = "bernoulli", p = 0.5, count = 2, changes = [
    {{ round = 5 }}, # {0}/0 beside
    {{ round = 5 }}, # {0}/1 beside
  ] }}, # {0} beside
"""
COMMENT = re.compile(r"# (arm\d(?:/\d)?)( [\w ]+)")
ACTIONS = "delete insert duplicate split rename kind value drop_change add_change edit_change"


def edited(document, labels, action, index, step):
    """Make the edit, and the same one to `labels`: each arm's owner and those of its changes."""
    arm, (owner, changes) = document["arms"][index], labels[index]
    place, unowned = ("arms", index), (None, [None] * len(changes))
    match action:
        case "delete" if len(labels) > 1:
            del labels[index]
            return editing.assign(document, place, None)
        case "insert":
            labels.insert(index, unowned)
            return editing.insert(document, "arms", [arm], index)
        case "duplicate":
            labels.insert(index + 1, unowned)
            return editing.duplicate(document, "arms", index)
        case "split" if "count" in arm:
            labels.insert(index + 1, unowned)
            return editing.split_arms(document, index)
        case "rename":
            return editing.assign(document, (*place, "name"), f"Name {step}")
        case "kind":
            labels[index] = (owner, [])
            kind = "gaussian" if "p" in arm else "bernoulli"
            return editing.assign(document, place, editing.arm_of_kind(kind, arm))
        case "drop_change" if changes:
            labels[index] = (owner, changes[1:])
            return editing.assign(document, (*place, "changes", 0), None)
        case "add_change":
            labels[index] = (owner, [*changes, None])
            more = [*arm.get("changes", []), {"round": 5}]
            return editing.assign(document, (*place, "changes"), more)
        case "edit_change" if changes:
            return editing.assign(document, (*place, "changes", len(changes) - 1, "round"), step)
    return editing.assign(document, (*place, "history", "reward"), step)


def check_comments(text, labels, original):
    """Each comment is in the text of its own arm or change, and none is missing or left over."""
    owners = [owner for arm, changes in labels for owner in (arm, *changes)]
    found = COMMENT.findall(text)
    assert sorted(found) == sorted(c for c in COMMENT.findall(original) if c[0] in owners)
    # Each arm and each change has exactly one line that opens it.
    opening = re.compile(r"\[\[arms|\{ ?(kind|name|count|history|round)|(?<=, )\{ ?round")
    lines = text.splitlines()
    opened_so_far, line_owners = [], []
    for line in lines:
        starts = [m for m in opening.finditer(line) if not line[: m.start()].endswith("= ")]
        opened_so_far += owners[len(opened_so_far) :][: len(starts)]
        line_owners.append(len(opened_so_far) - 1)
    assert len(opened_so_far) == len(owners)
    arm_of = [arm for arm, changes in labels for _ in range(1 + len(changes))]
    for line, current in zip(lines, line_owners, strict=True):
        for owner, what in COMMENT.findall(line):
            if what == " above":
                assert owners[current + 1] == owner
            else:
                assert (owners if "/" in owner else arm_of)[current] == owner


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(STYLES), min_size=1, max_size=4) | st.just([INLINE] * 3),
    st.sampled_from(["\n", "\r\n"]),
    st.lists(
        st.tuples(
            st.sampled_from([*ACTIONS.split(), "undo", "redo", "save", "save_as", "crash"]),
            st.integers(0, 9),
        ),
        min_size=4,
        max_size=25,
    ),
)
def test_each_entry_keeps_its_own_comments_and_no_others(tmp_path_factory, styles, newline, steps):
    arms = "".join(style.format(f"arm{i}") for i, style in enumerate(styles))
    arms = f"arms = [\n{arms}]\n" if styles[0] == INLINE else arms
    original = f'rounds = 9\n{arms}\n# The rule\n[[policies]]\nkind = "ucb1"\n'
    folder = tmp_path_factory.mktemp("comments")
    (folder / "0.toml").write_text(original, newline=newline)
    source = open_experiment(folder / "0.toml")
    labels = [(f"arm{i}", [f"arm{i}/0", f"arm{i}/1"]) for i in range(len(styles))]
    past, future = [], []
    for step, (action, number) in enumerate([*steps, ("save", 0)], 1):
        document = source.document
        if action in ("save", "save_as"):
            source = save(source, source.path if action == "save" else folder / f"{step}.toml")
            text = source.path.read_bytes().decode()
            assert parse(text, "saved") == document
            assert set(re.findall(r"\r?\n", text)) == {newline}
            assert f"# The rule{newline}[[policies]]" in text
            check_comments(text, labels, original)
        elif action == "crash":
            write_draft(folder / "draft.json", source)
            source, past, future = read_draft(folder / "draft.json"), [], []
        elif action in ("undo", "redo"):
            take, give = (past, future) if action == "undo" else (future, past)
            if take:
                give.append((document, labels))
                document, labels = take.pop()
                source = replace(source, document=document)
        else:
            past, future, labels = [*past, (document, labels)], [], list(labels)
            document = edited(document, labels, action, number % len(labels), step)
            source = replace(source, document=document)


def many_arms(count):
    source = opened('# Same\n[[arms]]\nkind = "bernoulli"\np = 0.5 # again\n\n' * count)
    return replace(source, document={"arms": source.document["arms"][1::2]})


def many_numbers(count):
    source = opened("values = [\n" + "  1, # one\n  2,\n" * (count // 2) + "]\n")
    return replace(source, document={"values": [2, 3, 1] * (count // 3)})


@pytest.mark.parametrize(("make", "count"), [(many_arms, 4000), (many_numbers, 24_000)])
def test_saving_takes_time_in_proportion_to_the_file(make, count):
    def seconds(source):
        began = time.process_time()
        source.toml()
        return time.process_time() - began

    small, large = make(count // 8), make(count)
    # Sixteen small ones take twice as long as the large if time is linear, a quarter if quadratic.
    allowed = sum(seconds(small) for _ in range(16))
    assert any(seconds(large) < allowed for _ in range(3))
