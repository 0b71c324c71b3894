import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from core.charts.compare import Plot
from core.course import gallery
from core.course.glossary import glossary, meaning_of
from gui.course.gallery import Gallery
from gui.course.help import HelpDialog
from gui.plots.card import ChartCard
from gui.shell import dialogs
from gui.widgets.controls import plain_tip
from gui.widgets.table import Table


def open_gallery(user):
    user.click("Open an example")
    return user.window.findChild(Gallery)


def pick(user, name):
    user.click(open_gallery(user).cards[name])


def test_the_gallery_is_in_teaching_order_with_a_picture_each(user):
    cards = open_gallery(user).cards
    assert list(cards)[:3] == ["five-slots", "greedy-gets-stuck", "ucb-by-hand"]
    assert all(card.picture.picture.machines for card in cards.values())


def test_down_and_up_move_a_row_in_the_gallery(user, qtbot):
    dialog = open_gallery(user)
    dialog.activateWindow()
    qtbot.waitUntil(dialog.isActiveWindow)
    first = dialog.focusWidget()
    for _ in range(3):
        qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Down)
    below = dialog.focusWidget()
    assert (below.x(), below.y() > 3 * first.height()) == (first.x(), True)
    assert below.visibleRegion().boundingRect() == below.rect()
    for _ in range(4):
        qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Up)
    assert dialog.focusWidget() is first


def test_an_example_with_no_stored_sketch_still_has_a_picture(user, monkeypatch, tmp_path):
    (tmp_path / "none.json").write_text("{}")
    monkeypatch.setattr(gallery, "SKETCHES", tmp_path / "none.json")
    view = open_gallery(user).cards["five-slots"].picture
    image = view.grab().toImage()
    middle_row = {image.pixel(x, image.height() // 2) for x in range(image.width())}
    assert view.picture.sketch is None
    assert len(middle_row) > 5


def test_examples_open_where_their_notes_point(user, window):
    pick(user, "greedy-gets-stuck")
    assert window.compare.isVisible()
    assert window.compare.display
    pick(user, "probability-matching")
    assert window.live.inspector.matching.isVisible()
    assert window.player.session.cursor == 1
    pick(user, "changing-arms")
    assert (window.player.track.name, window.player.session.cursor) == ("glr-kl-ucb", 5000)
    assert window.live.arms_mode.currentText() == "True means"


def test_an_example_about_the_map_brings_it_back_into_sight(user, window):
    board = window.live.board
    pick(user, "three-offers")
    assert window.player.track.name == "logistic-thompson"
    board.choose(board.weights)
    pick(user, "not-a-line")
    assert board.map.isVisible()
    assert (window.player.run, window.player.session.cursor) == (2, 5000)


def test_declining_to_lose_work_leaves_the_view_alone(user, window, answers):
    user.type("p of arm 1", "0.11")
    answers.append(dialogs.Answer.Cancel)
    pick(user, "greedy-gets-stuck")
    assert window.live.isVisible()
    assert window.model.value(("arms", 0, "p")) == 0.11


def test_f1_has_the_glossary_and_the_keys(user, window):
    user.press(Qt.Key.Key_F1)
    dialog = window.findChild(HelpDialog)
    assert all(each.meaning in dialog.entries.toPlainText() for each in glossary())
    assert ["Play or Pause", "Space"] in dialog.keys.contents.grid.rows
    user.qtbot.keyClicks(dialog.search, "gap")
    found = dialog.entries.toPlainText()
    assert found.index("Gap") < found.index("Regret")
    assert "Seed" not in found


def test_the_glossary_explains_every_plot_and_column(user, window):
    user.do("step_10")
    unexplained = []
    for view in ("live", "compare", "sweep", "plan", "game"):
        user.do(view)
        page = window.pages.currentWidget()
        for card in page.findChildren(ChartCard):
            if card.isVisible() and view in ("live", "compare") and not card.title.toolTip():
                unexplained.append(card.title.full_text)
        for table in page.findChildren(Table):
            for column, title in enumerate(table.contents.titles):
                role = Qt.ItemDataRole.ToolTipRole
                tip = table.contents.headerData(column, Qt.Orientation.Horizontal, role)
                if title and not tip and title not in window.model.experiment.world.names:
                    unexplained.append(title)
    assert unexplained == []
    assert window.live.regret.title.toolTip() == plain_tip(meaning_of("regret"))
    [seed] = [each for each in window.setup.findChildren(QLabel) if each.text() == "Seed"]
    assert "fixes the luck" in seed.toolTip()


@pytest.mark.parametrize(
    "titles",
    [
        [plot.value for plot in Plot],
        ["Evidence", "delta", "median stop", "lower bound", "wrong answers", "never stopped"],
        ["difference", "case", "rounds used"],
        ["problem", "measure", "mean rank", "range", "problems", "clear wins", "could swap with"],
        [
            "row",
            "logged",
            "fate",
            "rows matched",
            "extra reward per round",
            "What each rule would have earned",
        ],
        ["rule", "IPS", "SNIPS", "doubly robust", "effective rows"],
    ],
    ids=["compare", "stopping", "sweeps", "suites", "replays", "evaluations"],
)
def test_these_titles_have_entries_of_their_own(titles):
    assert [title for title in titles if not meaning_of(title)] == []
