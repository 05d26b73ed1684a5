# The install rules for `cmake --install`, and the settings of the .deb that `cpack` builds from them.
#
# Lua is linked statically (see server/core/script/length.h), so the .deb does not depend on Debian's Lua package.
# A fix to that package, security fixes included, reaches users only when Belfry is rebuilt.
include(GNUInstallDirs)
set(packaging_directory ${CMAKE_CURRENT_LIST_DIR})

add_custom_command(
  TARGET belfry POST_BUILD
  COMMAND ${CMAKE_COMMAND} -DBELFRY=$<TARGET_FILE:belfry> -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=${PROJECT_BINARY_DIR}/belfry.1 -P ${packaging_directory}/manual.cmake
  VERBATIM)

install(TARGETS belfry)
install(FILES ${PROJECT_BINARY_DIR}/belfry.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${packaging_directory}/belfry.service DESTINATION lib/systemd/system)
install(DIRECTORY docs/ TYPE DOC)

# install_licence(NAME DIRECTORY...) installs the first licence file found in the directories as copyright.NAME.
# CodeMirror and Lua are built into the executable, so their licences must be installed with it.
function(install_licence name)
  find_file(${name}_licence_file NAMES LICENSE copyright PATHS ${ARGN} NO_DEFAULT_PATH)
  if(${name}_licence_file)
    install(FILES ${${name}_licence_file} TYPE DOC RENAME copyright.${name})
  endif()
endfunction()
install_licence(codemirror ${CODEMIRROR} /usr/share/doc/libjs-codemirror)
install_licence(lua /usr/share/doc/liblua5.4-dev)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Belfry project" CACHE STRING "The .deb's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "text-world (MUD) server")
set(CPACK_PACKAGE_DESCRIPTION "Serves a game to telnet clients and browsers. Builders script it in Lua while it\nruns.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_DEPENDS passwd)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${packaging_directory}/postinst ${packaging_directory}/prerm
                                       ${packaging_directory}/postrm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
