import pytest
from PIL import Image


def test_animate_writes_a_looping_gif(cli, tmp_path):
    out = tmp_path / "stage.gif"
    cli("animate", "ucb-by-hand", out, "--from", 3, "--to", 4, "--size", "400x240")
    with Image.open(out) as film:
        assert (film.size, film.info["loop"]) == ((400, 240), 0)
        milliseconds = 0
        for frame in range(film.n_frames):
            film.seek(frame)
            milliseconds += film.info["duration"]
    # Two rounds of 32 moving frames, a rest between them, and a long last frame.
    assert milliseconds == 2 * 32 * 50 + 350 + 2500


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--to", 1001], "There is no round 1,001"),
        (["--from", 9, "--to", 8], "comes after the last"),
        (["--size", "100x100"], "from 320x240 to 1600x900"),
        (["--size", "large"], "a width and a height"),
        (["--policy", "nobody"], 'no policy named "nobody"'),
    ],
)
def test_animate_names_what_is_wrong(cli, tmp_path, options, cause):
    out = tmp_path / "stage.gif"
    assert cause in cli("animate", "five-slots", out, *options, fails=True)
    assert not out.exists()
