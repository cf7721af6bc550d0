# The two programs of docs/porting-cvode.md. tests/scripts/test_validate.py compares what they print.
add_executable(porting_with_cvode with_cvode.c)
target_link_libraries(porting_with_cvode PRIVATE shoal_sundials)
add_executable(porting_with_shoal with_shoal.c)
target_link_libraries(porting_with_shoal PRIVATE shoal)
