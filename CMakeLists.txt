cmake_minimum_required(VERSION 3.22)
file(STRINGS include/evenhand.h version_line REGEX "define EH_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(evenhand VERSION ${version} LANGUAGES C
        DESCRIPTION "Measure bias in a dataset, judge it against thresholds, and rebalance it")

option(EVENHAND_TESTS "Build the unit tests" OFF)
option(EVENHAND_PYTHON "Build the Python package into site/ of the build folder" OFF)
option(EVENHAND_FUZZERS "Build the libFuzzer targets (needs Clang)" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_definitions(_GNU_SOURCE)
# Without contraction, every instruction set rounds alike.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-missing-braces
                    -ffp-contract=off -fno-math-errno -fno-trapping-math)

find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)
find_package(PkgConfig REQUIRED)
set(modules jansson libutf8proc libisal libzstd)
pkg_check_modules(evenhand_needs REQUIRED IMPORTED_TARGET ${modules})
pkg_check_modules(xxhash REQUIRED libxxhash) # its header alone
set(libraries PkgConfig::evenhand_needs Threads::Threads Iconv::Iconv m)

include(cmake/library.cmake)
add_library(evenhand_static STATIC ${library_objects})
target_link_libraries(evenhand_static PUBLIC ${libraries})
target_include_directories(evenhand_static PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(evenhand_static PROPERTIES OUTPUT_NAME evenhand)

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
list(FILTER command_sources EXCLUDE REGEX "/main\\.c$")
add_library(command_line OBJECT ${command_sources})
target_link_libraries(command_line PUBLIC evenhand_static)
target_include_directories(command_line PUBLIC cli)

if(SKBUILD OR EVENHAND_PYTHON)
  add_subdirectory(python/native)
endif()
if(SKBUILD)
  return()
endif()

add_executable(evenhand cli/main.c)
target_link_libraries(evenhand PRIVATE command_line)
include(cmake/install.cmake)

add_executable(timed_call EXCLUDE_FROM_ALL bench/timed_call.c)
target_link_libraries(timed_call PRIVATE evenhand_static)

if(EVENHAND_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
if(EVENHAND_FUZZERS)
  add_subdirectory(fuzz)
endif()
