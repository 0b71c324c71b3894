@rem Opens the window, or passes the arguments on to the command line.
@setlocal
@rem conda has no py launcher, and python.org's installer leaves python off the PATH.
@if not defined PYTHON (where /q py && set "PYTHON=py" || set "PYTHON=python")
@"%PYTHON%" "%~dp0environment.py" none "%~dp0..\main.py" %*
