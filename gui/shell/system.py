"""Finds what would make Qt abort, before it does, and names the remedy. Imports no Qt."""

import ctypes
import os
import platform
import sys

from core.basics.problems import InputError

# Each library, with its package on Debian or Ubuntu, on Fedora and on Arch.
ALWAYS = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
}
FOR_X11 = {
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb", "libxcb"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
}
INSTALLERS = {"debian": "sudo apt install", "fedora": "sudo dnf install", "arch": "sudo pacman -S"}
NO_WINDOW = "Over SSH, use ssh -X. Other commands, such as run and screenshot, need no display."


def check_system() -> None:
    if sys.platform != "linux":
        return
    chosen = os.environ.get("QT_QPA_PLATFORM", "")
    x11 = chosen.startswith("xcb") or not (chosen or os.environ.get("WAYLAND_DISPLAY"))
    display = os.environ.get("DISPLAY")
    if x11 and not display:
        raise InputError(f"There is no display for the window: DISPLAY is not set. {NO_WINDOW}")
    needed = ALWAYS | (FOR_X11 if x11 else {})
    if missing := [library for library in needed if not _loads(library)]:
        raise InputError(_remedy(missing))
    if x11 and not _display_answers():
        raise InputError(f"The display {display} does not answer. Check DISPLAY. {NO_WINDOW}")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _remedy(missing: list[str]) -> str:
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        release = {}
    family = f"{release.get('ID')} {release.get('ID_LIKE')}".split()
    packages_of = ALWAYS | FOR_X11
    commands = {}
    for column, (name, installer) in enumerate(INSTALLERS.items()):
        packages = dict.fromkeys(packages_of[library][column] for library in missing)
        commands[name] = " ".join([installer, *packages])
    fitting = [command for name, command in commands.items() if name in family]
    if not fitting:
        fitting = list(commands.values())
    return f"Qt needs {', '.join(missing)}. Install with:\n  " + "\n  ".join(fitting)


def _display_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    # It stays open: an X server with no other client resets when its last one leaves.
    return not xcb.xcb_connection_has_error(connection)
