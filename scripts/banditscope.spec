# PyInstaller's recipe for the one-folder build. scripts/build.py runs it.
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

from core import VERSION
from main import COMMAND_PACKAGES

ROOT = Path(SPECPATH).parent
ICON = str(ROOT / "build/icon.png")
SHOWN_IN_ABOUT = ["PySide6_Essentials", "pyqtgraph", "numpy", "scipy", "numba"]
FOUND_AT_RUN_TIME = ["core.policies", *COMMAND_PACKAGES]
UNUSED_SCIPY = "cluster constants datasets differentiate fft fftpack integrate interpolate io ndimage odr optimize signal spatial stats"
# Pillow only writes GIFs here, and these would bring in large libraries for fonts and other formats.
UNUSED_PILLOW = "_avif _imagingcms _imagingft _imagingtk _webp ImageQt ImageTk"
UNUSED_MODULES = [
    *"dask distributed hypothesis jinja2 mypy pygments pytest setuptools sqlite3 tkinter yaml".split(),
    *(f"scipy.{name}" for name in UNUSED_SCIPY.split()),
    *(f"PySide6.Qt{name}" for name in "DBus Designer Help Network Qml Quick Sql UiTools Xml".split()),
    *(f"PIL.{name}" for name in UNUSED_PILLOW.split()),
    "pyqtgraph.examples",
    "pyqtgraph.opengl",
]
# Qt plugins that would drag in QML, GTK or a network stack, and data that nothing reads.
UNUSED_FILES = re.compile(
    r"Qt6?(Qml|Quick|Network|EglFS|EglFs|Pdf|VirtualKeyboard)|opengl32sw|/translations/"
    r"|plugins/(egldeviceintegrations|generic|networkinformation|tls)/"
    r"|q(eglfs|linuxfb|minimal|vkkhrdisplay|vnc|gtk3|gif|icns|jpeg|pdf|tga|tiff|wbmp|webp)\w*\.|virtualkeyboard"
    r"|^lib(gtk|gdk|atk|atspi|cairo|pango|epoxy)|pyqtgraph/colors/maps/"
)

analysis = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    # All of resources: examples and their sketches, lessons, the glossary, icons and themes.
    datas=[(str(ROOT / "resources"), "resources")]
    + [entry for name in SHOWN_IN_ABOUT for entry in copy_metadata(name)],
    hiddenimports=["scipy.special", *(name for package in FOUND_AT_RUN_TIME for name in collect_submodules(package))],
    excludes=UNUSED_MODULES,
    # The cache of compiled kernels is keyed in part by a hash of these sources.
    module_collection_mode={"core.native": "pyz+py"},
)


def used(entries):
    return [entry for entry in entries if not UNUSED_FILES.search(entry[0].replace("\\", "/"))]


def program(name, console):
    details = str(ROOT / "build/version.txt") if sys.platform == "win32" else None
    icon = None if sys.platform == "linux" else ICON
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon, version=details)


archive = PYZ(analysis.pure)
programs = [program("banditscope", console=True)]
if sys.platform != "linux":
    # There a program has either a console or none, so the window gets a program of its own.
    programs.insert(0, program("banditscope-window", console=False))
folder = COLLECT(*programs, used(analysis.binaries), used(analysis.datas), name="banditscope")
if sys.platform == "darwin":
    about = {"CFBundleExecutable": "banditscope-window", "LSBackgroundOnly": False}
    BUNDLE(folder, name="Banditscope.app", icon=ICON, version=VERSION, info_plist=about)
