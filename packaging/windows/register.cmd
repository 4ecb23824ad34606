@echo off
rem Makes ioc a platform for every application on this machine. Run it as an administrator.
reg add "HKLM\SOFTWARE\Khronos\OpenCL\Vendors" /v "%~dp0ioc-runtime.dll" /t REG_DWORD /d 0 /f /reg:64
