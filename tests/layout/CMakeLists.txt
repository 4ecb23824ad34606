add_test(NAME layout COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_folders.py)
