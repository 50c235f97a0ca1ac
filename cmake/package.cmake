install(FILES packaging/apparmor DESTINATION share/proctor)
install(FILES README.md DESTINATION share/doc/proctor)
install(FILES LICENSE DESTINATION share/doc/proctor RENAME copyright)
install(DIRECTORY docs examples DESTINATION share/doc/proctor PATTERN __pycache__ EXCLUDE)

# The program writes its own manual page and completions.
set(generated ${PROJECT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${generated}/proctor.1.gz ${generated}/proctor ${generated}/_proctor
                          ${generated}/proctor.fish
  COMMAND ${CMAKE_COMMAND} -E make_directory ${generated}
  COMMAND proctor manual > ${generated}/proctor.1
  COMMAND gzip -9nf ${generated}/proctor.1
  COMMAND proctor completion bash > ${generated}/proctor
  COMMAND proctor completion zsh > ${generated}/_proctor
  COMMAND proctor completion fish > ${generated}/proctor.fish
  DEPENDS proctor)
add_custom_target(shell_files ALL DEPENDS ${generated}/proctor.1.gz)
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
