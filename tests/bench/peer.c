/* Turns a posed scene into OpenGL buffers, textures and a list of draws. */
#include "bench/peer.h"

#include "bench/peer_shader.h"
#include "bench/require.h"
#include "image/color.h"
#include "math/basis.h"
#include "scene/pose.h"

#include <string.h>

typedef struct program {
    char *definitions;
    GLuint name;
    GLint world_from_mesh;
} program;

/* Consecutive draws that share all their state. */
typedef struct batch {
    const mesh_part *part;
    chiral_id material;
    bool clockwise, double_sided;
    program shader;
    GLuint vertex_array, maps[PEER_MAPS];
    size_t draw_count;
} batch;

typedef struct gl_matrix {
    float columns[4][4];
} gl_matrix;

struct peer {
    const chiral_scene *scene;
    scene_pose pose;
    EGLContext context;
    GLuint target, resolved;
    GLuint *textures;      /* By image; 0 until it is used. */
    GLuint *vertex_arrays; /* By part; likewise. */
    struct uploaded_array {
        const float *values;
        uint32_t count;
        GLuint buffer;
    } last_uploaded[PEER_ATTRIBUTES]; /* Neighbouring parts often share their vertices. */
    ARRAY(program) programs;
    ARRAY(batch) batches;
    ARRAY(gl_matrix) draws;
};

static GLuint upload(GLenum target, const void *bytes, size_t size)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return buffer;
}

static GLuint upload_mesh(peer *self, const chiral_mesh *mesh)
{
    static const GLint widths[PEER_ATTRIBUTES] = {3, 3, 2, 4, 4};
    const float *arrays[PEER_ATTRIBUTES] = {mesh->positions, mesh->normals, mesh->uvs[0],
                                            mesh->tangents, mesh->colors};
    GLuint vertex_array;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    for (GLuint i = 0; i < PEER_ATTRIBUTES; i++) {
        if (!arrays[i])
            continue;
        struct uploaded_array *last = &self->last_uploaded[i];
        if (last->values != arrays[i] || last->count < mesh->vertex_count)
            *last = (struct uploaded_array){
                arrays[i], mesh->vertex_count,
                upload(GL_ARRAY_BUFFER, arrays[i], sizeof(float) * widths[i] * mesh->vertex_count)};
        glBindBuffer(GL_ARRAY_BUFFER, last->buffer);
        glEnableVertexAttribArray(i);
        glVertexAttribPointer(i, widths[i], GL_FLOAT, GL_FALSE, 0, nullptr);
    }
    if (mesh->indices)
        upload(GL_ELEMENT_ARRAY_BUFFER, mesh->indices, sizeof *mesh->indices * mesh->index_count);
    return vertex_array;
}

/* Trilinear, and wrapped as the first map that uses the image asks. 0 for no map. */
static GLuint texture_of(peer *self, const chiral_map *map)
{
    static const GLint wraps[] = {[CHIRAL_WRAP_REPEAT] = GL_REPEAT,
                                  [CHIRAL_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [CHIRAL_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    if (map->image == CHIRAL_NONE)
        return 0;
    GLuint *texture = &self->textures[map->image];
    if (*texture)
        return *texture;
    const scene_image *image = &self->scene->images.items[map->image];
    chiral_image decoded = {};
    if (!image->pixels && !image_decode(image->file, &image->header, &decoded, nullptr))
        return 0;
    glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D, *texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)image->header.width,
                 (GLsizei)image->header.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 image->pixels ? image->pixels : decoded.pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[map->wrap_u]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[map->wrap_v]);
    chiral_image_free(&decoded);
    return *texture;
}

/* Takes over the definitions. */
static program program_of(peer *self, char *definitions)
{
    for (size_t i = 0; i < self->programs.count; i++) {
        if (strcmp(self->programs.items[i].definitions, definitions) == 0) {
            free(definitions);
            return self->programs.items[i];
        }
    }
    const GLuint name = peer_shader_link(definitions);
    const program linked = {definitions, name, glGetUniformLocation(name, "world_from_mesh")};
    require(ARRAY_PUSH(self->programs, linked), "out of memory");
    return linked;
}

static void complete_batch(peer *self, batch *next, bool deformed)
{
    const chiral_mesh *mesh = &next->part->geometry;
    const chiral_material material = next->material == CHIRAL_NONE
                                         ? material_fallback(mesh->colors != nullptr)
                                         : self->scene->materials.items[next->material].values;
    next->double_sided = material.double_sided;
    if (mesh->uvs[0]) {
        next->maps[PEER_COLOR_MAP] = texture_of(self, &material.maps[CHIRAL_MAP_COLOR]);
        next->maps[PEER_NORMAL_MAP] = texture_of(self, &material.maps[CHIRAL_MAP_NORMAL]);
        next->maps[PEER_FINISH_MAP] = texture_of(self, &material.maps[CHIRAL_MAP_ROUGHNESS]);
    }
    next->shader = program_of(self, peer_shader_definitions(mesh, &material, next->maps));

    GLuint *kept = deformed ? &next->vertex_array
                            : &self->vertex_arrays[next->part - self->scene->parts.items];
    if (!*kept)
        *kept = upload_mesh(self, mesh);
    next->vertex_array = *kept;
}

static gl_matrix matrix_from_transform(const chiral_transform *transform)
{
    gl_matrix matrix = {.columns[3][3] = 1};
    for (int column = 0; column < 4; column++)
        vec3_to_floats(transform_column(transform, column), matrix.columns[column]);
    return matrix;
}

/* Also grows `seen`, which is in view space. */
static void add_draws(peer *self, const placement *placed, vec3 eye,
                      const chiral_transform *view_from_world, chiral_bounds *seen)
{
    chiral_transform centered = *placed->world_from_mesh;
    centered.m[0][3] -= eye.x;
    centered.m[1][3] -= eye.y;
    centered.m[2][3] -= eye.z;
    const chiral_transform view_from_mesh = chiral_transform_multiply(view_from_world, &centered);
    const scene_node *node = &self->scene->nodes.items[placed->node];
    for (uint32_t i = 0; i < self->scene->meshes.items[node->mesh].part_count; i++) {
        const mesh_part *part = &placed->parts[i];
        if (part_element_count(part) == 0)
            continue;
        batch next = {
            .part = part,
            .material = node->material != CHIRAL_NONE ? node->material : part->geometry.material,
            /* Fronts look clockwise in left-handed view space, and the flip of y undoes that. */
            .clockwise = chiral_transform_determinant(&view_from_mesh) < 0,
        };
        const batch *last =
            self->batches.count ? &self->batches.items[self->batches.count - 1] : nullptr;
        if (!last || last->part != part || last->material != next.material ||
            last->clockwise != next.clockwise) {
            complete_batch(self, &next, placed->deformed);
            require(ARRAY_PUSH(self->batches, next), "out of memory");
        }
        self->batches.items[self->batches.count - 1].draw_count++;
        require(ARRAY_PUSH(self->draws, matrix_from_transform(&centered)), "out of memory");
        const chiral_bounds box = transform_bounds(&view_from_mesh, &part->bounds);
        bounds_merge(seen, &box);
    }
}

/* y is flipped, so that row 0 is the top. Planes that the lens leaves open enclose `seen`. */
static gl_matrix project(const chiral_lens *lens, const chiral_transform *view_from_world,
                         const chiral_bounds *seen)
{
    const bool parallel = lens->projection == CHIRAL_PARALLEL;
    const double margin = 0.01 * vec3_length(bounds_half_size(seen));
    const double far = isfinite(lens->far_plane) ? lens->far_plane : seen->max.z + margin;
    const double near = isfinite(lens->near_plane)
                            ? lens->near_plane
                            : math_max(seen->min.z - margin, parallel ? -INFINITY : 1e-4 * far);
    const double zoom = parallel ? 2 / lens->height : 1 / tan_degrees(lens->fov_degrees / 2);
    const chiral_transform clip_from_view = {{
        {zoom * BENCH_HEIGHT / BENCH_WIDTH, 0, 0, 0},
        {0, -zoom, 0, 0},
        {0, 0, (parallel ? 2 : far + near) / (far - near),
         (parallel ? far + near : 2 * far * near) / (near - far)},
    }};
    const chiral_transform product = chiral_transform_multiply(&clip_from_view, view_from_world);
    gl_matrix matrix = matrix_from_transform(&product);
    for (int column = 0; !parallel && column < 4; column++)
        matrix.columns[column][3] = (float)view_from_world->m[2][column];
    return matrix;
}

static vec3 direction_to_sun(const peer *self)
{
    const scene_light *sun = self->scene->lights.items;
    while (sun->values.type != CHIRAL_LIGHT_DIRECTIONAL)
        sun++;
    return vec3_normalize(chiral_transform_direction(
        &self->pose.world_from_node.items[sun->aim.node], vec3_scale(sun->aim.forward, -1)));
}

static void list_draws(peer *self, const chiral_camera *camera)
{
    chiral_transform world_from_view, view_from_world;
    require(basis_look_along(self->scene->basis, (vec3){}, camera->forward, camera->up,
                             &world_from_view) &&
                chiral_transform_invert(&world_from_view, &view_from_world),
            "the camera has no direction");
    chiral_bounds seen = bounds_empty();
    for (size_t i = 0; i < self->pose.placements.count; i++)
        add_draws(self, &self->pose.placements.items[i], camera->eye, &view_from_world, &seen);

    const gl_matrix clip_from_world = project(&camera->lens, &view_from_world, &seen);
    float to_light[3];
    vec3_to_floats(direction_to_sun(self), to_light);
    for (size_t i = 0; i < self->programs.count; i++) {
        const GLuint name = self->programs.items[i].name;
        glUseProgram(name);
        glUniformMatrix4fv(glGetUniformLocation(name, "clip_from_world"), 1, GL_FALSE,
                           *clip_from_world.columns);
        glUniform3fv(glGetUniformLocation(name, "to_light"), 1, to_light);
    }
}

peer *peer_create(const workload *job)
{
    const chiral_scene *scene = job->scene;
    peer *self = require_memory(malloc(sizeof *self));
    *self = (peer){
        .scene = scene,
        .context = peer_context_open(),
        .textures = require_memory(memory_allocate_zeroed(scene->images.count, sizeof(GLuint))),
        .vertex_arrays = require_memory(memory_allocate_zeroed(scene->parts.count, sizeof(GLuint))),
    };
    chiral_error error;
    require(pose_evaluate(&self->pose, scene, job->settings.moment, nullptr, &error),
            error.message);
    list_draws(self, &job->camera);

    self->target = peer_framebuffer((GLsizei)job->settings.samples, GL_TRUE);
    self->resolved = job->settings.samples > 1 ? peer_framebuffer(1, GL_FALSE) : self->target;
    const chiral_color behind = job->settings.background_color;
    glClearColor((float)srgb_from_linear(behind.r), (float)srgb_from_linear(behind.g),
                 (float)srgb_from_linear(behind.b), 1);
    glViewport(0, 0, BENCH_WIDTH, BENCH_HEIGHT);
    glEnable(GL_DEPTH_TEST);
    return self;
}

void peer_destroy(peer *self)
{
    peer_context_close(self->context);
    for (size_t i = 0; i < self->programs.count; i++)
        free(self->programs.items[i].definitions);
    free(self->programs.items);
    free(self->batches.items);
    free(self->draws.items);
    free(self->textures);
    free(self->vertex_arrays);
    pose_release(&self->pose);
    free(self);
}

static void draw_batch(const batch *group, const gl_matrix *draws)
{
    static const GLenum modes[] = {
        [CHIRAL_POINTS] = GL_POINTS, [CHIRAL_LINES] = GL_LINES, [CHIRAL_TRIANGLES] = GL_TRIANGLES};
    glUseProgram(group->shader.name);
    glBindVertexArray(group->vertex_array);
    for (GLenum i = 0; i < PEER_MAPS; i++) {
        glActiveTexture(GL_TEXTURE0 + i);
        glBindTexture(GL_TEXTURE_2D, group->maps[i]);
    }
    glFrontFace(group->clockwise ? GL_CW : GL_CCW);
    (group->double_sided ? glDisable : glEnable)(GL_CULL_FACE);

    const chiral_mesh *mesh = &group->part->geometry;
    for (size_t i = 0; i < group->draw_count; i++) {
        glUniformMatrix4fv(group->shader.world_from_mesh, 1, GL_FALSE, *draws[i].columns);
        if (mesh->indices)
            glDrawElements(modes[mesh->topology], (GLsizei)mesh->index_count, GL_UNSIGNED_INT,
                           nullptr);
        else
            glDrawArrays(modes[mesh->topology], 0, (GLsizei)mesh->vertex_count);
    }
}

void peer_draw(void *context)
{
    const peer *self = context;
    glBindFramebuffer(GL_FRAMEBUFFER, self->target);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    const gl_matrix *draws = self->draws.items;
    for (size_t i = 0; i < self->batches.count; i++) {
        draw_batch(&self->batches.items[i], draws);
        draws += self->batches.items[i].draw_count;
    }
    if (self->resolved != self->target) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, self->resolved);
        glBlitFramebuffer(0, 0, BENCH_WIDTH, BENCH_HEIGHT, 0, 0, BENCH_WIDTH, BENCH_HEIGHT,
                          GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    glFinish();
}

void peer_read(const peer *self, uint8_t *pixels)
{
    glBindFramebuffer(GL_FRAMEBUFFER, self->resolved);
    glReadPixels(0, 0, BENCH_WIDTH, BENCH_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

void peer_print_version(void)
{
    EGLContext context = peer_context_open();
    printf("%s, OpenGL %s\n", glGetString(GL_RENDERER), glGetString(GL_VERSION));
    peer_context_close(context);
}
