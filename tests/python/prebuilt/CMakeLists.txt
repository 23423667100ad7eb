# Stands in for the project in a wheel's build, and installs what the folder BUILT has compiled.
cmake_minimum_required(VERSION 3.25)
project(Prebuilt NONE)
install(SCRIPT ${BUILT}/cmake_install.cmake ALL_COMPONENTS)
