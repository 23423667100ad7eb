if(TARGET format_dicom)
  voxloom_add_test(dicom_test
    SOURCES ../formats.cpp file_test.cpp series_test.cpp syntax_test.cpp
    PLUGINS backend_cpu format_dicom)
  target_include_directories(dicom_test SYSTEM PRIVATE ${DICOM_GDCM_INCLUDE_DIR})
  target_link_libraries(dicom_test PRIVATE
    ${DICOM_GDCM_MSFF_LIBRARY} ${DICOM_GDCM_DSED_LIBRARY} ${DICOM_GDCM_Common_LIBRARY})
endif()
