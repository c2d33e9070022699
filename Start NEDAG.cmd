@echo off
rem For a double click. The window stays open after an error, so that it can be read.
call "%~dp0scripts\run.cmd" || pause
