# Compiles src/ once, and each *.kernel.c once per instruction set. Sets library_objects.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS src/*.kernel.c)

# The HTML report's style sheet, as the bytes of an array.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/render/report.css)
file(READ src/render/report.css style HEX)
string(REGEX REPLACE "(..)" "0x\\1," style "${style}")
file(CONFIGURE OUTPUT generated/report_css.inc CONTENT "${style}\n")

set(library_objects)
macro(add_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PRIVATE include src ${PROJECT_BINARY_DIR}/generated
                             ${xxhash_INCLUDE_DIRS})
  target_link_libraries(${name} PRIVATE ${libraries})
  list(APPEND library_objects $<TARGET_OBJECTS:${name}>)
endmacro()

macro(add_kernels isa)
  add_objects(kernels_${isa} ${kernels})
  string(TOUPPER ${isa} capitals)
  target_compile_definitions(kernels_${isa} PRIVATE EH_ISA=${isa} EH_ISA_${capitals})
  target_compile_options(kernels_${isa} PRIVATE ${ARGN})
endmacro()

add_objects(portable ${sources})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  set(avx2 -mavx2 -mbmi -mbmi2 -mfma -mpclmul -mpopcnt)
  add_kernels(avx2 ${avx2})
  add_kernels(avx512 ${avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vbmi2)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  add_kernels(neon)
endif()
