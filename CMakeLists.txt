cmake_minimum_required(VERSION 4.4)
project(belfry VERSION 0.2.0 LANGUAGES C)

option(BELFRY_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(BELFRY_FUZZ "Instrument the engine for libFuzzer, which needs Clang" OFF)
option(BUILD_TESTING "Build the tests, which need cmocka, Python and Node.js" ON)

set(minimum_version_GNU 16)
set(minimum_version_Clang 22)
if(NOT CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL "${minimum_version_${CMAKE_C_COMPILER_ID}}"
   OR NOT DEFINED minimum_version_${CMAKE_C_COMPILER_ID})
  message(FATAL_ERROR "Belfry needs GCC ${minimum_version_GNU} or later (Clang ${minimum_version_Clang} for fuzzing), "
                      "but ${CMAKE_C_COMPILER} is ${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The build type" FORCE)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Assertions stay on in every build: stopping at a broken invariant is safer than committing its result.
add_compile_options(-UNDEBUG)
add_compile_definitions(_GNU_SOURCE BELFRY_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wno-format-nonliteral -Wmissing-prototypes -Wvla
                    -Wno-missing-field-initializers)
if(BELFRY_SANITIZE OR BELFRY_FUZZ)
  # A report needs only line numbers (-g1); full debugging information adds a fifth to the build time.
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(BELFRY_SANITIZED)
elseif(NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
  # The parts of GCC's -fhardened, listed because that option warns when a distribution presets one of them.
  add_compile_options(-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=3 -ftrivial-auto-var-init=zero -fstack-protector-strong
                      -fstack-clash-protection $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-fcf-protection=full>)
  add_link_options(LINKER:-z,now,-z,relro,-z,noexecstack)
  include(CheckPIESupported)
  check_pie_supported()
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)

  add_compile_options(-fno-plt -fno-semantic-interposition)
  add_link_options(LINKER:-z,pack-relative-relocs)
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
endif()
if(BELFRY_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow) # an empty array ends at nullptr + 0
  add_compile_options(-fsanitize-coverage-ignorelist=${PROJECT_SOURCE_DIR}/tests/fuzz/uncounted.txt)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET libuv>=1.44 sqlite3 libsodium glib-2.0>=2.68 jansson zlib
                  openssl>=3)
# Lua is linked statically, so that server/core/script/length.c can replace its function luaH_getn.
pkg_check_modules(LUA REQUIRED lua5.4)
find_library(LUA_ARCHIVE liblua5.4.a HINTS ${LUA_LIBDIR} REQUIRED)
find_library(WSLAY wslay REQUIRED)
find_library(HTTP_PARSER http_parser REQUIRED)
find_path(CODEMIRROR lib/codemirror.js PATHS /usr/share/javascript/codemirror REQUIRED DOC "CodeMirror 5's directory")

# embed_files(NAME DIRECTORY GLOB... [EXCLUDE REGEX]) defines the EmbeddedFile table EMBEDDED_<NAME>, which holds the
# matching files below DIRECTORY. The compiler reads them with #embed, so its dependency file tracks their contents.
function(embed_files name directory)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" EXCLUDE "")
  list(TRANSFORM arg_UNPARSED_ARGUMENTS PREPEND ${directory}/ OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${directory} ${patterns})
  if(arg_EXCLUDE)
    list(FILTER paths EXCLUDE REGEX ${arg_EXCLUDE})
  endif()
  set(index 0)
  foreach(path IN LISTS paths)
    math(EXPR index "${index} + 1")
    string(APPEND arrays "static const unsigned char FILE_${index}[] = {\n"
                         "#embed \"${directory}/${path}\" suffix(,)\n0};\n")
    string(APPEND rows "    {\"${path}\", {(const char *)FILE_${index}, sizeof FILE_${index} - 1}},\n")
  endforeach()
  file(CONFIGURE OUTPUT embedded/${name}.c @ONLY CONTENT
       "#include \"format/embedded_files.h\"\n\n${arrays}\nconst EmbeddedFile EMBEDDED_${name}[] = {\n${rows}    {},\n};\n")
  target_sources(engine PRIVATE ${PROJECT_BINARY_DIR}/embedded/${name}.c)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS server/*.c)
list(FILTER sources EXCLUDE REGEX "/cli/main\\.c$")
add_library(engine STATIC ${sources})
target_include_directories(engine PUBLIC server)
target_include_directories(engine SYSTEM PUBLIC ${LUA_INCLUDE_DIRS})
target_link_libraries(engine PUBLIC PkgConfig::LIBRARIES ${LUA_ARCHIVE} ${WSLAY} ${HTTP_PARSER} m ${CMAKE_DL_LIBS})
target_link_options(engine PUBLIC LINKER:--wrap=luaH_getn,--undefined=__wrap_luaH_getn)

# The rules, the starter world and the browser client are built in, so that the executable is a whole installation.
embed_files(SCRIPTS ${PROJECT_SOURCE_DIR}/scripts *.lua *.ini EXCLUDE "^(packages|templates)/")
embed_files(CIRCLE ${PROJECT_SOURCE_DIR}/scripts/packages/circle *.lua)
embed_files(TEMPLATE ${PROJECT_SOURCE_DIR}/scripts/templates/minimal *)
embed_files(WORLD ${PROJECT_SOURCE_DIR}/world *.lua *.ini)
embed_files(TYPES ${PROJECT_SOURCE_DIR}/tools/types *.lua)
embed_files(WEB ${PROJECT_SOURCE_DIR}/server/web *.html *.css *.js *.svg)
embed_files(CODEMIRROR ${CODEMIRROR} lib/codemirror.js lib/codemirror.css mode/lua/lua.js addon/edit/matchbrackets.js
            addon/edit/closebrackets.js addon/comment/comment.js)

add_executable(belfry server/cli/main.c)
target_link_libraries(belfry PRIVATE engine)

add_executable(mudload EXCLUDE_FROM_ALL tools/bench/mudload.c)
target_link_libraries(mudload PRIVATE PkgConfig::LIBRARIES)
add_executable(floor EXCLUDE_FROM_ALL tools/bench/floor.c)

include(tools/packaging/install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
