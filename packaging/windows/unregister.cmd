@echo off
rem Undoes register.cmd. Run it as an administrator.
reg delete "HKLM\SOFTWARE\Khronos\OpenCL\Vendors" /v "%~dp0ioc-runtime.dll" /f /reg:64
