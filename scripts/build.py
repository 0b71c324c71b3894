"""Builds the one-folder executable, adds what goes with it, and archives it."""

import ast
import platform
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import PyInstaller.__main__
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from core import VERSION

ROOT = Path(__file__).parents[1]
BUILD, DIST = ROOT / "build", ROOT / "dist"
MOST_UNPACKED_MB, MOST_ARCHIVED_MB = 450, 170
NOTICE = """Banditscope includes the software below, each under its own licence.

Qt and PySide6 are used under the GNU Lesser General Public License, version 3
(https://www.gnu.org/licenses/lgpl-3.0.txt). They are unmodified shared libraries, which you
may replace. Their sources are at https://download.qt.io/official_releases/.
"""
WINDOWS_DETAILS = """VSVersionInfo(
  ffi=FixedFileInfo(filevers={numbers}, prodvers={numbers}),
  kids=[StringFileInfo([StringTable("040904B0", [
    StringStruct("ProductName", "Banditscope"), StringStruct("FileDescription", "Banditscope"),
    StringStruct("ProductVersion", "{version}"), StringStruct("FileVersion", "{version}")])]),
    VarFileInfo([VarStruct("Translation", [1033, 1200])])])
"""


def draw_icon() -> None:
    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources/icons/banditscope.svg")).render(painter)
    image.save(str(BUILD / "icon.png"))


def table_of_contents(name: str) -> list[tuple[str, str, str]]:
    contents = ast.literal_eval((BUILD / "banditscope" / f"{name}-00.toc").read_text("utf-8"))
    return list(contents[-1])


def notices() -> str:
    """The licences of exactly what went into the build."""
    owners = metadata.packages_distributions()
    packages = {module.partition(".")[0] for module, _, _ in table_of_contents("PYZ")}
    names = {name for package in packages for name in owners.get(package, [])} | {"pyinstaller"}
    homes = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    python = [file for home in homes for file in home.glob("LICENSE*")]
    sections = {f"Python {platform.python_version()}": python}
    for name in sorted(names - {"banditscope"}, key=str.lower):
        package = metadata.distribution(name)
        licence = package.metadata.get("License-Expression") or package.metadata.get("License", "")
        words = ("licen", "copying", "notice")
        files = [
            f
            for f in package.files or []
            if ".dist-info" in str(f) and any(w in str(f).lower() for w in words)
        ]
        title = f"{name} {package.version}: {licence.splitlines()[0] if licence else 'see below'}"
        sections[title] = [Path(str(file.locate())) for file in files]
    sections |= system_libraries()
    texts = (
        f"\n{'=' * 78}\n{title}\n\n"
        + "\n".join(f.read_text("utf-8", "replace") for f in files if f.is_file())
        for title, files in sections.items()
    )
    return NOTICE + "".join(texts)


def system_libraries() -> dict[str, list[Path]]:
    """On Debian and its kin, the notices of the libraries that were copied from the system."""
    sources = [source for _, source, kind in table_of_contents("COLLECT") if kind == "BINARY"]
    patterns = [
        f"*/{Path(source).name}" for source in sources if source.startswith(("/usr/lib", "/lib"))
    ]
    if not (patterns and shutil.which("dpkg")):
        return {}
    owners = subprocess.run(["dpkg", "-S", *patterns], capture_output=True, text=True).stdout
    packages = sorted({line.partition(":")[0] for line in owners.splitlines()})
    sections = {package: [Path("/usr/share/doc", package, "copyright")] for package in packages}
    return sections | {
        name: [Path("/usr/share/common-licenses", name)] for name in ("LGPL-3", "GPL-3", "LGPL-2.1")
    }


def main() -> None:
    for folder in (BUILD, DIST):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
    draw_icon()
    numbers = (*map(int, VERSION.split(".")), 0)
    (BUILD / "version.txt").write_text(WINDOWS_DETAILS.format(numbers=numbers, version=VERSION))
    folders = ["--distpath", str(DIST), "--workpath", str(BUILD)]
    PyInstaller.__main__.run(
        [str(ROOT / "scripts/banditscope.spec"), *folders, "--log-level", "WARN"]
    )

    app = DIST / "banditscope"
    if sys.platform == "darwin":
        # The bundle already holds everything, so it takes the folder's place.
        shutil.rmtree(app)
        app.mkdir()
        shutil.move(DIST / "Banditscope.app", app)
        (app / "banditscope").symlink_to("Banditscope.app/Contents/MacOS/banditscope")
    shutil.copytree(ROOT / "resources/examples", app / "examples")
    (app / "THIRD-PARTY-NOTICES.txt").write_text(notices(), "utf-8")
    if sys.platform == "linux":
        # Not everything: strip breaks the libraries that wheels have patched, such as OpenBLAS.
        patterns = ("**/libllvmlite.so", "libpython*", "python*/lib-dynload/*.so")
        heavy = [file for pattern in patterns for file in (app / "_internal").glob(pattern)]
        subprocess.check_call(["strip", "--strip-unneeded", *heavy])
        shutil.copytree(ROOT / "scripts/desktop", app, dirs_exist_ok=True)
        shutil.copy(BUILD / "icon.png", app / "banditscope.png")

    name = DIST / f"banditscope-{VERSION}-{sys.platform}-{platform.machine().lower()}"
    form = "zip" if sys.platform == "win32" else "gztar"
    archive = Path(shutil.make_archive(str(name), form, DIST, app.name))
    unpacked = sum(file.lstat().st_size for file in app.rglob("*")) / 1e6
    archived = archive.stat().st_size / 1e6
    print(f"{archive}: {archived:.0f} MB, and {unpacked:.0f} MB unpacked")
    if unpacked > MOST_UNPACKED_MB or archived > MOST_ARCHIVED_MB:
        sys.exit(f"That is over the limits of {MOST_ARCHIVED_MB} MB and {MOST_UNPACKED_MB} MB.")


if __name__ == "__main__":
    main()
