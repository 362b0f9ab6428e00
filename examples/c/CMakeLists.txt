cmake_minimum_required(VERSION 3.22)
project(evenhand_example LANGUAGES C)
find_package(evenhand REQUIRED)

add_executable(audit audit.c)
target_link_libraries(audit PRIVATE evenhand::evenhand)

add_executable(audit_static audit.c)
target_link_libraries(audit_static PRIVATE evenhand::static)
