cmake_minimum_required(VERSION 3.16)
project(pendulum LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(sweep2d 0.1 REQUIRED)

add_executable(pendulum pendulum.cpp)
target_link_libraries(pendulum PRIVATE sweep2d::sweep2d)

add_executable(pendulum_static pendulum.cpp)
target_link_libraries(pendulum_static PRIVATE sweep2d::static)
