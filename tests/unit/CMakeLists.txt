pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

file(GLOB tests CONFIGURE_DEPENDS test_*.c)
foreach(source ${tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE command_line PkgConfig::cmocka)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900) # seconds; enough under a sanitizer or qemu
endforeach()

foreach(function malloc aligned_alloc calloc realloc read pread write open linkat rename pthread_create)
  target_link_options(test_faults PRIVATE -Wl,--wrap=${function})
endforeach()

add_custom_command(TARGET test_api POST_BUILD COMMAND localedef -i de_DE -f ISO-8859-1 ./comma)
set_tests_properties(test_api PROPERTIES ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
