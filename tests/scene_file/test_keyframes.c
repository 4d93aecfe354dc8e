/* Keyframes, and the scenes that show them off, against libm's trigonometry. */
#include "scene_file/loading.h"

#define TRACK(...) "{\"nodes\": [{\"shape\": \"box\", \"animate\": {" #__VA_ARGS__ "}}]}"

static vec3 moved(const chiral_scene *scene, chiral_id node, chiral_moment moment, vec3 point)
{
    chiral_pose *pose = chiral_pose_create(scene, moment, nullptr);
    assert_non_null(pose);
    const vec3 world = chiral_pose_point_to_world(pose, node, point);
    chiral_pose_destroy(pose);
    return world;
}

/* Where the first node takes the point 1, 0, 0 in the first animation. */
static vec3 tip_at(const char *text, double seconds)
{
    chiral_scene *scene = load_text(text);
    const vec3 tip = moved(scene, 0, (chiral_moment){0, seconds}, (vec3){1, 0, 0});
    chiral_scene_destroy(scene);
    return tip;
}

static vec3 heading(double degrees)
{
    return (vec3){cos(degrees * MATH_PI / 180), sin(degrees * MATH_PI / 180), 0};
}

static double eased(double t)
{
    return 3 * t * t - 2 * t * t * t;
}

#define assert_close(actual, expected) assert_near_vector(actual, expected, 2e-5)

/* clang-format off */
static void each_interpolation_has_its_curve(void **)
{
    assert_vec3(tip_at(TRACK("keys": [{"time": 1, "scale": 2, "translation": [0, 0, 0]},
                                      {"time": 2, "translation": [0, 8, 0]},
                                      {"time": 3, "scale": 4}]), 1.25), 2.25, 2, 0);
    assert_vec3(tip_at(TRACK("interpolation": "step",
                             "keys": [{"time": 0, "scale": 2}, {"time": 1, "scale": 4}]), 0.99),
                2, 0, 0);
    const char *cubic = TRACK("interpolation": "cubic", "keys": [
        {"time": 0, "scale": 0}, {"time": 1, "scale": 1}, {"time": 2, "scale": 2},
        {"time": 3, "scale": 2}]);
    assert_vec3(tip_at(cubic, 0.5), 0.375, 0, 0); /* From rest to a rate of 1. */
    assert_vec3(tip_at(cubic, 2.5), 2, 0, 0);
    assert_vec3(tip_at(TRACK("interpolation": "cubic", "keys": [
        {"time": 0, "translation": [0, 0, 0], "out": {"translation": [0, 4, 0]}},
        {"time": 2, "translation": [0, 0, 0], "in": {"translation": [0, 0, 4]}}]), 1), 1, 1, -1);
}

static void turns_go_the_long_way_and_quaternions_the_short(void **)
{
    for (int step = 0; step <= 13; step++) {
        const double t = step / 13.0;
        assert_close(tip_at(TRACK("keys": [
            {"time": 0, "rotation": {"axis": "z", "degrees": 0}},
            {"time": 1, "rotation": {"axis": [0, 0, 5], "degrees": 720}}]), t), heading(720 * t));
        assert_close(tip_at(TRACK("interpolation": "cubic", "keys": [
            {"time": 0, "rotation": {"axis": "z", "degrees": 100}},
            {"time": 1, "rotation": {"axis": "z", "degrees": -170}}]), t),
                     heading(100 - 270 * eased(t)));
        assert_close(tip_at(TRACK("keys": [{"time": 0, "rotation": [0, 0, 0, 1]},
                                           {"time": 1, "rotation": [0, 0, 1, -1]}]), t),
                     heading(-90 * t));

        const vec3 flat = heading(400 * t), tilt = heading(-200 * t);
        assert_close(tip_at(TRACK("keys": [
            {"time": 0, "rotation": [{"axis": "z", "degrees": 0}, {"axis": "x", "degrees": 0}]},
            {"time": 1, "rotation": [{"axis": "z", "degrees": 400},
                                     {"axis": "x", "degrees": -200}]}]), t),
                     ((vec3){flat.x, flat.y * tilt.x, flat.y * tilt.y}));
    }
    assert_close(tip_at(TRACK("interpolation": "cubic", "keys": [
        {"time": 0, "rotation": [0, 0, 0, -3]},
        {"time": 1, "rotation": {"axis": "z", "degrees": 90}}]), 0.5), heading(45));
}

static void named_animations_leave_the_rest_alone(void **)
{
    chiral_scene *scene = load_text(NODES(
        {"shape": "box", "look_at": [-1, 0, 0], "scale": [-2, 1, 1], "animate": [
            {"name": "rise", "keys": [{"time": 2, "translation": [0, 5, 0]}]},
            {"name": "grow", "keys": [{"time": 0, "scale": 3}]}]},
        {"animate": {"name": "rise", "keys": [{"time": 7, "scale": 2}]}}));
    const vec3 x = {1, 0, 0};
    assert_int_equal(chiral_scene_find(scene, CHIRAL_KIND_ANIMATION, "grow", nullptr), 1);
    assert_near(chiral_scene_inspect_animation(scene, 0).start_seconds, 2, 0);
    assert_near(chiral_scene_inspect_animation(scene, 0).end_seconds, 7, 0);
    assert_vec3(moved(scene, 0, chiral_moment_default(), x), 0, 0, 2);
    assert_vec3(moved(scene, 0, (chiral_moment){0, 0}, x), 0, 5, 2);
    assert_vec3(moved(scene, 0, (chiral_moment){1, 0}, x), 0, 0, -3);
    chiral_scene_destroy(scene);
}

static void a_time_moves_the_file_and_every_copy_of_its_models(void **)
{
    chiral_scene *scene = load_text(NODES(
        {"model": "slider.json"},
        {"model": "slider.json", "animate": {"keys": [{"time": 0, "translation": [0, 1, 0]}]}}));
    const chiral_id copy = (chiral_id)scene->nodes.count - 1;
    assert_string_equal(scene->animations.items[0].name, "all");
    assert_vec3(moved(scene, node_named(scene, "slider"), (chiral_moment){0, 3}, (vec3){}), 3, 0, 0);
    assert_vec3(moved(scene, copy, (chiral_moment){0, 3}, (vec3){}), 3, 1, 0);
    chiral_scene_destroy(scene);
}

static void bad_keys_are_explained(void **)
{
    assert_refused(TRACK("keys": []), "animate.keys: must be a list");
    assert_refused(TRACK("keys": [{"time": 0}]), "has no effect");
    assert_refused(TRACK("keys": [{"time": 1, "scale": 1}, {"time": 1, "scale": 2}]),
                   "keys[1].time: must be later");
    assert_refused(TRACK("keys": [{"time": 0, "scale": 1e39}]), "too large");
    assert_refused(TRACK("keys": [{"time": 0, "scale": 1, "in": {}}]), "\"cubic\"");
    assert_refused(TRACK("keys": [{"time": 0, "rotation": [0, 0, 0, 1]},
                                  {"time": 1, "rotation": {"axis": "y", "degrees": 360}}]),
                   "keys[1].rotation: to turn past 180 degrees");
    assert_refused(TRACK("keys": [{"time": 0, "rotation": {"axis": "y", "degrees": 0}},
                                  {"time": 1, "rotation": {"axis": "y", "degrees": 1e300}}]),
                   "keys[1]: expanded, the file would pass the limit");
    assert_refused(TRACK("keys": [{"time": 1, "rotation": {"axis": "y", "degrees": 0}},
                                  {"time": 1.0000002, "rotation": {"axis": "y", "degrees": 90}}]),
                   "too fast");
    assert_refused(NODES({"animate": [{"keys": [{"time": 0, "scale": 1}]},
                                      {"keys": [{"time": 1, "scale": 1}]}]}), "another track");
    assert_refused(NODES({"matrix": [], "animate": []}), "contradict");
}
/* clang-format on */

static chiral_scene *load_shipped(const char *path)
{
    chiral_scene *scene = chiral_scene_load(path, nullptr, nullptr);
    assert_non_null(scene);
    return scene;
}

static void the_fingertip_is_where_trigonometry_puts_it(void **)
{
    static const double lengths[] = {3, 3, 0.7, 0.7}, bent[] = {-10, 65, -30, -45},
                        stretched[] = {20, 5, 20, 35};
    chiral_scene *scene = load_shipped(SOURCE_FOLDER "/scenes/arm.json");
    for (int step = -1; step <= 14; step++) {
        const double seconds = fmax(step, 0) / 7, share = eased(1 - fabs(1 - seconds));
        vec3 tip = {0, 0, 0};
        double degrees = 0;
        for (int joint = 0; joint < 4; joint++) {
            degrees += bent[joint] + share * (stretched[joint] - bent[joint]);
            tip = vec3_add(tip, vec3_scale(heading(degrees), lengths[joint]));
        }
        const chiral_moment moment = {step < 0 ? CHIRAL_NONE : 0, seconds};
        assert_near_vector(moved(scene, node_named(scene, "fingertip"), moment, (vec3){}), tip,
                           1e-4);
    }
    assert_int_equal(scene->meshes.count, 2);
    chiral_scene_destroy(scene);
}

static void the_riding_camera_keeps_the_player_still(void **)
{
    chiral_scene *scene = load_shipped(SOURCE_FOLDER "/scenes/rider.json");
    chiral_viewport viewport = {.basis = scene->basis, .width = 200, .height = 100};
    for (int seconds = 0; seconds <= 3; seconds++) {
        const chiral_moment moment = {0, seconds};
        chiral_pixel_point pixel;
        const vec3 watched = moved(scene, node_named(scene, "player"), moment, (vec3){0, 1, 2});
        assert_true(chiral_camera_from_scene(scene, 0, moment, &viewport.camera, nullptr));
        assert_true(chiral_viewport_project(&viewport, watched, &pixel, nullptr));
        assert_vec3(((vec3){pixel.x, pixel.y, pixel.depth}), 100, 50, hypot(1.4, 6.5));
    }
    assert_close(viewport.camera.eye, ((vec3){2 - 4.5 / 2, 2.4, 12 - 4.5 * sqrt(0.75)}));
    chiral_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_interpolation_has_its_curve),
        cmocka_unit_test(turns_go_the_long_way_and_quaternions_the_short),
        cmocka_unit_test(named_animations_leave_the_rest_alone),
        cmocka_unit_test(a_time_moves_the_file_and_every_copy_of_its_models),
        cmocka_unit_test(bad_keys_are_explained),
        cmocka_unit_test(the_fingertip_is_where_trigonometry_puts_it),
        cmocka_unit_test(the_riding_camera_keeps_the_player_still),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
