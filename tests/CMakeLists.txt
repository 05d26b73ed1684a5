pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(Python3_ROOT_DIR /usr CACHE PATH "Where the Python that has Selenium is installed")
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_program(NODE node REQUIRED)

# Optimising the whole engine again for each unit test would take minutes, so the tests link its non-LTO object code.
if(CMAKE_INTERPROCEDURAL_OPTIMIZATION AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  target_compile_options(engine PRIVATE -ffat-lto-objects)
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
  add_link_options(-fno-lto)
endif()

# GLib's own allocator would hide leaks from the sanitizers, and it only warns when it is misused.
set(environment LC_ALL=C.UTF-8 G_SLICE=always-malloc G_DEBUG=fatal-criticals ASAN_OPTIONS=detect_leaks=1
                UBSAN_OPTIONS=print_stacktrace=1)
function(add_belfry_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "BELFRY=$<TARGET_FILE:belfry>;${environment}")
endfunction()

set_target_properties(mudload floor PROPERTIES EXCLUDE_FROM_ALL OFF)

# The integration tests preload this library, which must be beside the executable.
add_library(failing_disk MODULE integration/failing_disk.c)
set_target_properties(failing_disk PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Each integration/test_*.py is a unittest module that drives the real daemon. They are the longest, so they start first.
file(GLOB modules CONFIGURE_DEPENDS integration/test_*.py)
foreach(module ${modules})
  cmake_path(GET module STEM name)
  add_belfry_test(integration/${name} Python3::Interpreter -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR}/integration
              -p ${name}.py)
endforeach()

# Each unit/*_test.c is a cmocka program; the other files there are shared fixtures.
file(GLOB units CONFIGURE_DEPENDS unit/*_test.c)
file(GLOB support CONFIGURE_DEPENDS unit/*.c)
list(FILTER support EXCLUDE REGEX "_test\\.c$")
add_library(unit_support OBJECT ${support})
target_link_libraries(unit_support PUBLIC engine PkgConfig::CMOCKA)
foreach(source ${units})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE unit_support)
  add_belfry_test(unit/${name} ${name})
endforeach()

# Each web/*.test.js tests modules of the browser client that need no DOM.
file(GLOB web_tests CONFIGURE_DEPENDS web/*.test.js)
foreach(web_test ${web_tests})
  cmake_path(GET web_test STEM name)
  add_belfry_test(web/${name} ${NODE} --test ${web_test})
endforeach()

file(GLOB scenarios CONFIGURE_DEPENDS scenarios/*.scenario)
foreach(scenario ${scenarios})
  cmake_path(GET scenario STEM name)
  add_belfry_test(scenarios/${name} belfry test ${scenario})
endforeach()

# Each fuzz/*_fuzz.c is a libFuzzer target, which tools/fuzz builds. Other presets list the targets only for the linter.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*_fuzz.c)
add_library(fuzz_support OBJECT EXCLUDE_FROM_ALL fuzz/fuzz.c)
target_link_libraries(fuzz_support PUBLIC engine)
foreach(source ${fuzzers})
  cmake_path(GET source STEM name)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE fuzz_support -fsanitize=fuzzer)
endforeach()
