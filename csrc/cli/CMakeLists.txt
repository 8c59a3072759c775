add_executable(sortid_cli cli.c main.c)
set_target_properties(sortid_cli PROPERTIES OUTPUT_NAME sortid PDB_NAME sortid_cli)
target_link_libraries(sortid_cli PRIVATE sortid_static)

# A wheel installs the command itself, as a script.
if(NOT SKBUILD)
  install(TARGETS sortid_cli)
  install(FILES share/sortid.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES share/sortid.bash RENAME sortid
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(FILES share/sortid.zsh RENAME _sortid
    DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
endif()
