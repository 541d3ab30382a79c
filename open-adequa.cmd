@echo off
rem Double-click this file: it sets everything up, then opens your studies in the browser.
rem To open another project, drop its folder on this file.
setlocal
title adequa
if "%ADEQUA_VENV%"=="" set ADEQUA_VENV=.venv
rem The studies lie outside this folder, so a newer adequa can take its place.
set "project=%USERPROFILE%\adequa-studies"
if not "%~1"=="" set "project=%~f1"
if not exist "%~dp0tools\set-up.cmd" goto alone
rem Unlike cd, pushd gives a folder on the network a drive letter.
pushd "%~dp0"
if errorlevel 1 goto failed
call tools\set-up.cmd run
if not "%errorlevel%"=="0" goto failed
if not exist "%project%" mkdir "%project%"
echo Your studies are in "%project%". Keep this window open while you work.
"%ADEQUA_VENV%\Scripts\python.exe" -m adequa open --directory "%project%\."
if not "%errorlevel%"=="0" goto failed
popd
exit /b 0

:alone
echo This file needs the rest of adequa's folder beside it. If that is a zip file, extract all of it first.
:failed
popd
echo adequa has stopped. The lines above say why.
pause
exit /b 1
