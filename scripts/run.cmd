@echo off
rem Installs NEDAG if need be, and starts the page, the API and a worker. Ctrl-C stops them all.
rem Arguments go to `nedag serve`, for example: scripts\run --port 8060
setlocal
if defined PYTHON goto install
set "PYTHON=py"
py -3 --version >nul 2>&1 && goto install
set "PYTHON=python"
python --version >nul 2>&1 && goto install
echo NEDAG needs Python 3.11 or newer. Install it from https://www.python.org.
exit /b 1

:install
"%PYTHON%" "%~dp0install.py"
if errorlevel 1 exit /b 1
"%~dp0..\.venv\Scripts\python.exe" -P -m nedag_cli serve %*
