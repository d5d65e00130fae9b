# Builds the static and the shared library with cargo, and installs them with the header.
cmake_minimum_required(VERSION 3.16)
project(sweep2d VERSION 0.1.0 LANGUAGES C)

set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Where the libraries go, under the prefix")
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

find_program(CARGO cargo HINTS "$ENV{HOME}/.cargo/bin")
if(NOT CARGO)
    message(FATAL_ERROR "sweep2d is built with Rust, and cargo is not on the path. See https://rustup.rs")
endif()
set(SWEEP2D_PROFILE release CACHE STRING "Cargo's profile. `dev` checks the engine's assertions, and is much slower")
set(SWEEP2D_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")

string(REGEX REPLACE "^dev$" debug profile_folder "${SWEEP2D_PROFILE}")
set(built "${SWEEP2D_TARGET_DIR}/${profile_folder}")

# The 0 in the shared library's name never changes, since a program runs with every later library.
if(WIN32)
    set(static_file sweep2d.lib)
    set(shared_path "${CMAKE_INSTALL_BINDIR}/sweep2d.dll")
    set(system_libraries ws2_32 userenv ntdll advapi32 bcrypt)
    install(FILES "${built}/sweep2d.dll" TYPE BIN)
    install(FILES "${built}/sweep2d.dll.lib" TYPE LIB)
else()
    if(APPLE)
        set(shared_file libsweep2d.0.dylib)
        set(link_arguments -C "link-arg=-Wl,-install_name,@rpath/${shared_file}")
    else()
        set(shared_file libsweep2d.so.0)
        set(link_arguments -C "link-arg=-Wl,-soname,${shared_file}")
    endif()
    set(static_file libsweep2d.a)
    set(shared_path "${CMAKE_INSTALL_LIBDIR}/${shared_file}")
    set(system_libraries pthread dl m)
    set(plain_file "libsweep2d${CMAKE_SHARED_LIBRARY_SUFFIX}")
    file(CREATE_LINK "${shared_file}" "${CMAKE_CURRENT_BINARY_DIR}/${plain_file}" SYMBOLIC)
    install(PROGRAMS "${built}/${plain_file}" TYPE LIB RENAME "${shared_file}")
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${plain_file}" TYPE LIB)
endif()

add_custom_target(libraries ALL
    COMMAND "${CMAKE_COMMAND}" -E env CARGO_PROFILE_RELEASE_DEBUG=false
        "${CARGO}" rustc --locked --package sweep2d-c --profile "${SWEEP2D_PROFILE}" --target-dir "${SWEEP2D_TARGET_DIR}"
        -- ${link_arguments}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)

# Both package files find the rest relative to themselves, so an installation can be moved.
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/sweep2d")
configure_package_config_file(cmake/sweep2d-config.cmake.in sweep2d-config.cmake INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file(sweep2d-config-version.cmake COMPATIBILITY AnyNewerVersion)
file(RELATIVE_PATH prefix_from_pkgconfig "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
list(JOIN system_libraries " -l" system_flags)
configure_file(cmake/sweep2d.pc.in sweep2d.pc @ONLY)

install(FILES include/sweep2d.h TYPE INCLUDE)
install(FILES "${built}/${static_file}" TYPE LIB)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/sweep2d-config.cmake" "${CMAKE_CURRENT_BINARY_DIR}/sweep2d-config-version.cmake"
    DESTINATION "${package_dir}")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/sweep2d.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES ../../LICENSE-MIT ../../LICENSE-APACHE TYPE DOC)
