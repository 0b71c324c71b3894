"""Advice on many files at once."""


def test_like_notes_of_many_files_make_one_line(cli, tmp_path):
    paths = [tmp_path / f"day{day:02}.csv" for day in range(1, 13)]
    for day, path in enumerate(paths):
        rows = f"A,{100 + day},{day % 5}\nB,{100 - day},{day % 7}\n"
        path.write_text(f"Daily report\narm,visitors,conversions\n{rows}")
    lines = cli("advise", *paths).splitlines()
    [skipped] = [line for line in lines if line.startswith("Skipped")]
    assert skipped.startswith("Skipped 12 rows of titles or comments: day01.csv, row 1; day02.csv")
