# A user's project. It finds an installed Shoal, or with SHOAL_URL and SHOAL_TAG builds its own.
cmake_minimum_required(VERSION 3.18)
project(Consumer LANGUAGES C)

if(SHOAL_URL)
  include(FetchContent)
  FetchContent_Declare(Shoal GIT_REPOSITORY ${SHOAL_URL} GIT_TAG ${SHOAL_TAG})
  FetchContent_MakeAvailable(Shoal)
else()
  find_package(Shoal 0.1 REQUIRED)
endif()

add_executable(driver driver.c)
target_link_libraries(driver PRIVATE Shoal::shoal)

add_executable(static_driver driver.c)
target_link_libraries(static_driver PRIVATE Shoal::static)
