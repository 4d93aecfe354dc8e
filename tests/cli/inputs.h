/* The scenes and models that the tests start from. */
#ifndef TESTS_CLI_INPUTS_H
#define TESTS_CLI_INPUTS_H

/* A group's set-up and tear-down. The folder starts with:
 *   square.json  an unlit red square from -1 to 1 at z = 0, facing +z, and the cameras "front" at
 *                z = 4 and "back" at z = -8, which each see 90 degrees
 *   wedge.obj    a tetrahedron with corners at the origin and 1, 2 and 3 along the axes
 *   slide.gltf   a triangle that the animation "slide" moves from x = 0 to x = 4 in two seconds */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

/* A lit scene with one camera: a "wall" that fills the picture, and before it a "ball" and, partly
 * behind that, an "arrow" that points right. */
void write_room(const char *path);

/* board.obj, whose board.mtl names the texture wood.png. That is not written. */
void write_board(const char *folder);

#endif
