@echo off
rem Runs set_up.py with any Python. Usage: tools\set-up run, or tools\set-up test
setlocal
rem Each must answer with 7, as Windows has a "python" that only points to its Store.
set found="%PYTHON%"
if not "%PYTHON%"=="" goto run
set found=python
cmd /c python -c "raise SystemExit(7)" >nul 2>nul
if "%errorlevel%"=="7" goto run
set found=py
cmd /c py -c "raise SystemExit(7)" >nul 2>nul
if "%errorlevel%"=="7" goto run
echo adequa needs Python. Install Python 3.13 from python.org, and start again. 1>&2
exit /b 2

:run
%found% "%~dp0set_up.py" %*
exit /b %errorlevel%
