/* What glTF 2.0 and its extensions demand of the parts of a file that chiral writes. */
#ifndef TESTS_CONVERT_GLTF_RULES_H
#define TESTS_CONVERT_GLTF_RULES_H

/* Fails the test with the first rule that the file breaks. It shares no code with the reader. */
void assert_valid_glb(const char *path);

#endif
