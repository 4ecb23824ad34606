@echo off
rem with-ioc PROGRAM [ARGUMENT...]: makes ioc a platform for that program alone.
setlocal
set "OCL_ICD_FILENAMES=%~dp0ioc-runtime.dll;%OCL_ICD_FILENAMES%"
%*
