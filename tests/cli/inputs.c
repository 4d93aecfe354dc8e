#include "cli/inputs.h"

#include "cli/program.h"
#include "support/scratch.h"

static const char square[] =
    "{\"nodes\": [\n"
    " {\"name\": \"square\", \"material\": {\"color\": \"#ff0000\", \"unlit\": true,\n"
    "                                       \"double_sided\": true},\n"
    "  \"mesh\": {\"positions\": [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]],\n"
    "             \"triangles\": [[0, 1, 2], [0, 2, 3]]},\n"
    "  \"children\": [\n"
    "   {\"name\": \"front\", \"translation\": [0, 0, 4], \"camera\": {\"fov\": 90}}]},\n"
    " {\"name\": \"back\", \"translation\": [0, 0, -8], \"rotation\": [0, 1, 0, 0],\n"
    "  \"camera\": {\"fov\": 90}}]}\n";

static const char slide[] =
    "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0, 1]}],\n"
    " \"nodes\": [{\"mesh\": 0, \"children\": [2]}, {}, {\"camera\": 0, \"translation\": [0, 0, "
    "5]}],\n"
    " \"cameras\": [{\"type\": \"perspective\", \"perspective\": {\"yfov\": 1, \"znear\": 1}}],\n"
    " \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],\n"
    " \"animations\": [{\"name\": \"slide\", \"samplers\": [{\"input\": 1, \"output\": 2}],\n"
    "   \"channels\": [{\"sampler\": 0, \"target\": {\"node\": 0, \"path\": \"translation\"}}]}],\n"
    " \"buffers\": [{\"uri\": \"slide.bin\", \"byteLength\": 68}],\n"
    " \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 68}],\n"
    " \"accessors\": [\n"
    "  {\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\",\n"
    "   \"min\": [0, 0, 0], \"max\": [1, 1, 0]},\n"
    "  {\"bufferView\": 0, \"byteOffset\": 36, \"componentType\": 5126, \"count\": 2,\n"
    "   \"type\": \"SCALAR\", \"min\": [0], \"max\": [2]},\n"
    "  {\"bufferView\": 0, \"byteOffset\": 44, \"componentType\": 5126, \"count\": 2,\n"
    "   \"type\": \"VEC3\"}]}\n";

int enter_scratch_folder(void **state)
{
    if (scratch_enter(state) != 0)
        return -1;
    write_text("square.json", square);
    write_text("wedge.obj",
               "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    write_text("slide.gltf", slide);
    const float numbers[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 4, 0, 0};
    write_bytes("slide.bin", numbers, sizeof numbers);
    return 0;
}

int leave_scratch_folder(void **state)
{
    forget_last_run();
    return scratch_leave(state);
}

void write_room(const char *path)
{
    write_text(path, "{\"settings\": {\"size\": [96, 64], \"shadows\": false}, \"nodes\": [\n"
                     " {\"camera\": {\"fov\": 30}, \"translation\": [0, 0, 6]},\n"
                     " {\"name\": \"wall\", \"shape\": \"rectangle\", \"scale\": 9, "
                     "\"translation\": [0, 0, -2]},\n"
                     " {\"name\": \"ball\", \"shape\": \"sphere\", \"translation\": [-0.5, 0, 0],\n"
                     "  \"material\": {\"color\": \"#206080\"}},\n"
                     " {\"name\": \"arrow\", \"translation\": [0.4, 0, -1], \"scale\": [1, 1, 1],\n"
                     "  \"material\": {\"color\": \"#c04020\", \"unlit\": true},\n"
                     "  \"mesh\": {\"positions\": [[-1, -1, 0], [1, 0, 0], [-1, 1, 0]],\n"
                     "           \"normals\": [[0, 0, 1], [0, 0, 1], [0, 0, 1]], \"triangles\": "
                     "[[0, 1, 2]]}}]}\n");
}

void write_board(const char *folder)
{
    write_text(formatted("%s/board.mtl", folder), "newmtl wood\nmap_Kd wood.png\n");
    write_text(formatted("%s/board.obj", folder),
               "mtllib board.mtl\nusemtl wood\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
}
