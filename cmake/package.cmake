if(SKBUILD)
  install(TARGETS proctor DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
endif()

install(FILES packaging/apparmor DESTINATION share/proctor)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/proctor DESTINATION lib USE_SOURCE_PERMISSIONS OPTIONAL)
install(FILES README.md DESTINATION share/doc/proctor)
install(FILES LICENSE DESTINATION share/doc/proctor RENAME copyright)
install(FILES web/built/page/page.licenses.txt DESTINATION share/doc/proctor
  RENAME third-party-licenses.txt)
install(DIRECTORY docs examples DESTINATION share/doc/proctor PATTERN __pycache__ EXCLUDE)

# The program writes its own manual page and completions.
set(generated ${PROJECT_BINARY_DIR}/generated)
install(CODE "set(program [[$<TARGET_FILE:proctor>]])\nset(generated [[${generated}]])")
install(SCRIPT cmake/shell_files.cmake)
install(FILES ${generated}/proctor.1.gz DESTINATION share/man/man1)
install(FILES ${generated}/proctor DESTINATION share/bash-completion/completions)
install(FILES ${generated}/_proctor DESTINATION share/zsh/vendor-completions)
install(FILES ${generated}/proctor.fish DESTINATION share/fish/vendor_completions.d)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The proctor maintainers")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_SOURCE_DIR}/dist)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3, libcurl4, ca-certificates")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "default-jdk-headless, nodejs, node-typescript")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
  ${PROJECT_SOURCE_DIR}/packaging/postinst ${PROJECT_SOURCE_DIR}/packaging/prerm)
include(CPack)
