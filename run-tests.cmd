@echo off
rem Sets everything up, then runs the tests on all cores. Arguments go to pytest.
setlocal
if "%ADEQUA_VENV%"=="" set ADEQUA_VENV=.venv
rem Unlike cd, pushd gives a folder on the network a drive letter.
pushd "%~dp0"
if errorlevel 1 exit /b 2
call tools\set-up.cmd test
if "%errorlevel%"=="0" "%ADEQUA_VENV%\Scripts\python.exe" -m pytest -q -rs -n auto --dist loadscope %*
set status=%errorlevel%
popd
exit /b %status%
