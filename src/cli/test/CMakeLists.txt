target_sources(chiral_cli PRIVATE
    changes.c
    check.c
    command.c
    explain.c
    html.c
    junit.c
    parts.c
    print.c
    record.c
    run.c
    subject.c
    suite.c
    survey.c
    sweep.c
    update.c
)

pkg_check_modules(deflate REQUIRED IMPORTED_TARGET GLOBAL libdeflate)
target_link_libraries(chiral_cli PRIVATE PkgConfig::deflate)
