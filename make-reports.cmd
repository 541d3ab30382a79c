@echo off
rem Sets everything up, then builds the reports. Arguments go to `adequa run`.
setlocal
if "%ADEQUA_VENV%"=="" set ADEQUA_VENV=.venv
rem Unlike cd, pushd gives a folder on the network a drive letter.
pushd "%~dp0"
if errorlevel 1 exit /b 2
call tools\set-up.cmd run
if "%errorlevel%"=="0" "%ADEQUA_VENV%\Scripts\python.exe" -m adequa run %*
set status=%errorlevel%
popd
exit /b %status%
