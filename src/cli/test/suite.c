#include "suite.h"

#include "input.h"
#include "json.h"
#include "paths.h"
#include "text.h"
#include "walk.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SCENE_ENDING ".json"

static bool add_key(json_t *set, const char *key, report *out)
{
    return json_object_set_new_nocheck(set, key, json_true()) == 0 || fail_memory(out);
}

static bool golden_path(const suite *tests, const char *name, const char *view, const char *ending,
                        char path[PATH_MAX])
{
    const char *folder = tests->asked->given[OPTION_GOLDEN];
    return snprintf(path, PATH_MAX, "%s%s%s%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/",
                    name, *view ? "@" : "", view, ending) < PATH_MAX;
}

static bool has_record(const suite *tests, const char *name)
{
    char path[PATH_MAX];
    return golden_path(tests, name, "", RECORD_ENDING, path) && access(path, F_OK) == 0;
}

bool suite_path(const suite *tests, const char *name, const char *view, const char *ending,
                char path[PATH_MAX], report *out)
{
    char whole[PATH_MAX];
    snprintf(whole, sizeof whole, "%s@%s", name, view);
    if (!golden_path(tests, name, view, ending, path))
        return fail_system(out, "%.100s...: the name is too long", path);
    return !*view || !suite_knows(tests, whole) ||
           fail_usage(out, "%s would also be the golden of the input %s; rename one", path, whole);
}

bool suite_knows(const suite *tests, const char *name)
{
    return json_object_get(tests->inputs, name) || has_record(tests, name);
}

/* Finding the inputs. */

typedef struct search {
    suite *tests;
    json_t *optional; /* The names that came from folders and have no goldens yet. */
    json_t *parts;    /* The real paths of the files that a scene includes. */
} search;

static bool add_input(search *found, const char *path, const char *relative, bool is_named,
                      report *out)
{
    char name[PATH_MAX];
    const size_t ending = text_ends_with(relative, SCENE_ENDING) ? strlen(SCENE_ENDING) : 0;
    snprintf(name, sizeof name, "%.*s", (int)(strlen(relative) - ending), relative);
    const char *rival = member_text(found->tests->inputs, name);
    if (rival && !is_same_file(rival, path))
        return fail_usage(out,
                          "%s and %s would share their goldens; name a folder that holds both, "
                          "or give each a golden folder of its own",
                          rival, path);
    if (is_named)
        json_object_del(found->optional, name);
    if (rival)
        return true;
    if (json_object_set_new_nocheck(found->tests->inputs, name, json_string_nocheck(path)) != 0)
        return fail_memory(out);
    return is_named || has_record(found->tests, name) || add_key(found->optional, name, out);
}

static bool visit_input(void *context, const char *path, const char *relative, report *out)
{
    return !chiral_path_is_input(path) || add_input(context, path, relative, false, out);
}

/* A scene that does not load is left to fail when it is tested. */
static bool note_parts(search *found, const char *name, const char *path, report *out)
{
    const chiral_load_options load = input_load_options(found->tests->asked);
    chiral_scene *scene = chiral_scene_load(path, &load, nullptr);
    if (!scene)
        return true;
    if (chiral_scene_inspect(scene).default_camera != CHIRAL_NONE)
        json_object_del(found->optional, name); /* It is a scene in its own right. */
    bool ok = true;
    for (chiral_id id = 0; ok && id < chiral_scene_count(scene, CHIRAL_KIND_SIDE_FILE); id++)
        ok = add_key(found->parts, chiral_scene_name(scene, CHIRAL_KIND_SIDE_FILE, id), out);
    chiral_scene_destroy(scene);
    return ok;
}

static bool pass_over_parts(search *found, report *out)
{
    json_t *inputs = found->tests->inputs, *value;
    const char *name;
    json_object_foreach (inputs, name, value) {
        const char *path = json_string_value(value);
        if (json_object_size(found->optional) > 0 && text_ends_with(path, SCENE_ENDING) &&
            !note_parts(found, name, path, out))
            return false;
    }
    json_object_foreach (found->optional, name, value) {
        const char *path = member_text(inputs, name);
        char real[PATH_MAX];
        if (!(realpath(path, real) && json_object_get(found->parts, real)) && !is_other_json(path))
            continue;
        if (!json_add_to_list(out->results, "passed_over", json_from_text(path), out))
            return false;
        json_object_del(inputs, name);
    }
    return true;
}

static bool add_argument(search *found, const char *path, report *out)
{
    if (is_standard_input(path))
        return fail_usage(out, "test cannot read standard input: goldens are named after files");
    if (is_folder(path))
        return walk_folder(path, visit_input, found, out);
    const char *slash = strrchr(path, '/');
    return add_input(found, path, slash && slash[1] ? slash + 1 : path, true, out);
}

bool suite_find(suite *tests, const request *asked, report *out)
{
    *tests = (suite){asked, json_object(), json_object()};
    search found = {tests, json_object(), json_object()};
    bool ok =
        report_add(out, json_pack("{s:[]}", "passed_over")) &&
        ((tests->inputs && tests->views && found.optional && found.parts) || fail_memory(out));
    for (size_t i = 0; ok && i < asked->input_count; i++)
        ok = add_argument(&found, asked->inputs[i], out);
    ok = ok && pass_over_parts(&found, out);
    json_decref(found.optional);
    json_decref(found.parts);
    return ok;
}

void suite_release(suite *tests)
{
    json_decref(tests->inputs);
    json_decref(tests->views);
}
