#include "bench/peer_shader.h"

#include "bench/require.h"

static const char VERTEX_SHADER[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec2 uv;\n"
    "layout(location = 3) in vec4 tangent;\n"
    "layout(location = 4) in vec4 color;\n"
    "uniform mat4 clip_from_world, world_from_mesh;\n"
    "out vec3 P, N; out vec2 UV; out vec4 T, C;\n"
    "void main() {\n"
    "  vec4 world = world_from_mesh * vec4(position, 1);\n"
    "  gl_Position = clip_from_world * world;\n"
    "  P = world.xyz;\n"
    "  N = mat3(world_from_mesh) * normal;\n"
    "  if (HAS_NORMAL_MAP) T = vec4(mat3(world_from_mesh) * tangent.xyz, tangent.w);\n"
    "  if (HAS_COLOR_MAP || HAS_NORMAL_MAP || HAS_FINISH_MAP)\n"
    "    UV = vec2(dot(U_ROW, vec3(uv, 1)), dot(V_ROW, vec3(uv, 1)));\n"
    "  if (HAS_COLORS) C = color;\n"
    "}\n";

static const char FRAGMENT_SHADER[] =
    "in vec3 P, N; in vec2 UV; in vec4 T, C; out vec4 pixel;\n"
    "uniform vec3 to_light; uniform sampler2D color_map, normal_map, finish_map;\n"
    "void main() {\n"
    "  vec4 base = COLOR; float metal = METALLIC, rough = ROUGHNESS;\n"
    "  if (HAS_COLORS) base *= C;\n"
    "  if (HAS_COLOR_MAP) { vec4 s = texture(color_map, UV); base *= vec4(s.rgb * s.rgb, s.a); }\n"
    "  if (HAS_FINISH_MAP) { vec4 s = texture(finish_map, UV); metal *= s.b; rough *= s.g; }\n"
    "  if (MASKED && base.a < CUTOFF) discard;\n"
    "  if (UNLIT) { pixel = vec4(sqrt(base.rgb), 1); return; }\n"
    "  vec3 n = normalize(HAS_NORMALS ? N : cross(dFdx(P), dFdy(P)));\n"
    "  if (HAS_NORMAL_MAP) {\n"
    "    vec3 bump = texture(normal_map, UV).xyz * 2. - 1., t = normalize(T.xyz);\n"
    "    n = normalize(t * bump.x + cross(n, t) * T.w * bump.y + n * bump.z);\n"
    "  }\n"
    "  if (HAS_NORMALS ? DOUBLE_SIDED && !gl_FrontFacing : dot(n, P) > 0.) n = -n;\n"
    "  vec3 l = to_light, h = normalize(l - normalize(P)), f0 = mix(vec3(.04), base.rgb, metal);\n"
    "  float a = max(rough * rough, 1e-4), nl = max(dot(n, l), 0.), nh = max(dot(n, h), 0.);\n"
    "  float nv = abs(dot(n, normalize(P))) + 1e-5, f = 1. - max(dot(l, h), 0.);\n"
    "  float k = a / (1. - nh * nh + nh * nh * a * a), G = .5 / mix(2. * nl * nv, nl + nv, a);\n"
    "  f = f * f * f * f * f;\n"
    "  vec3 lobes = base.rgb * (1. - metal) + k * k * G * (f + f0 * (1. - f));\n"
    "  vec3 c = lobes * .3183 * nl * 1.5 + base.rgb * .05;\n"
    "  pixel = vec4(c / (c + .155) * 1.019, 1);\n"
    "}\n";

static void define_flag(FILE *text, const char *name, bool value)
{
    fprintf(text, "#define %s %s\n", name, value ? "true" : "false");
}

char *peer_shader_definitions(const chiral_mesh *mesh, const chiral_material *material,
                              const GLuint maps[PEER_MAPS])
{
    char *definitions;
    size_t size;
    FILE *text = require_memory(open_memstream(&definitions, &size));
    const bool has_facing = mesh->normals || mesh->topology == CHIRAL_TRIANGLES;
    define_flag(text, "UNLIT", material->shading == CHIRAL_SHADING_UNLIT || !has_facing);
    define_flag(text, "MASKED", material->alpha_mode == CHIRAL_ALPHA_MASK);
    define_flag(text, "DOUBLE_SIDED", material->double_sided);
    define_flag(text, "HAS_NORMALS", mesh->normals);
    define_flag(text, "HAS_COLORS", mesh->colors);
    define_flag(text, "HAS_COLOR_MAP", maps[PEER_COLOR_MAP]);
    define_flag(text, "HAS_NORMAL_MAP", maps[PEER_NORMAL_MAP] && mesh->tangents);
    define_flag(text, "HAS_FINISH_MAP", maps[PEER_FINISH_MAP]);
    fprintf(text, "#define COLOR vec4(%e, %e, %e, %e)\n", material->color.r, material->color.g,
            material->color.b, material->alpha);
    fprintf(text, "#define METALLIC %e\n#define ROUGHNESS %e\n#define CUTOFF %e\n",
            material->metallic, material->roughness, material->alpha_cutoff);
    for (int axis = 0; axis < 2; axis++) {
        const float *row = material->maps[CHIRAL_MAP_COLOR].uv_transform[axis];
        fprintf(text, "#define %c_ROW vec3(%e, %e, %e)\n", "UV"[axis], row[0], row[1], row[2]);
    }
    require(fclose(text) == 0, "out of memory");
    return definitions;
}

static void attach_shader(GLuint program, GLenum stage, const char *definitions, const char *body)
{
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 3, (const char *[]){"#version 330 core\n", definitions, body}, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

GLuint peer_shader_link(const char *definitions)
{
    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, definitions, VERTEX_SHADER);
    attach_shader(program, GL_FRAGMENT_SHADER, definitions, FRAGMENT_SHADER);
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    require(linked, "the peer's shaders do not link");
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "color_map"), PEER_COLOR_MAP);
    glUniform1i(glGetUniformLocation(program, "normal_map"), PEER_NORMAL_MAP);
    glUniform1i(glGetUniformLocation(program, "finish_map"), PEER_FINISH_MAP);
    return program;
}
