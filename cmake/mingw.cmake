# `scripts/install windows` brings this MinGW. Debian 12's own is GCC 12, which lacks the C++23 library.
cmake_path(SET mingw_prefix NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build/dependencies/mingw/bin/x86_64-w64-mingw32)
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_CXX_COMPILER ${mingw_prefix}-g++)
set(CMAKE_RC_COMPILER ${mingw_prefix}-windres)
