/* The camera's moves, judged by where the library then projects points. */
#include "support/bases.h"
#include "support/check.h"
#include "viewer/rig.h"

#include "view.h"

#include <math.h>

enum { SIDE = 1000 };

static const chiral_basis viewers = {CHIRAL_PLUS_X, CHIRAL_PLUS_Y, CHIRAL_PLUS_Z};

/* A cube from -1 to 1 in a viewer's right, up and forward, at some scale and far from the origin.
 */
typedef struct world {
    chiral_basis basis;
    double scale;
    rig held;
} world;

static chiral_vec3 place(const world *w, double right, double up, double forward)
{
    const chiral_transform change = chiral_basis_change(viewers, w->basis);
    return chiral_transform_point(
        &change, (chiral_vec3){(right + 50) * w->scale, (up - 20) * w->scale, forward * w->scale});
}

static void hold(world *w, const chiral_camera *camera, const request *asked)
{
    const chiral_vec3 a = place(w, -1, -1, -1), b = place(w, 1, 1, 1);
    const chiral_bounds box = {{fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)},
                               {fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)}};
    w->held = rig_from_camera(camera, asked, w->basis, &box);
}

/* From the front at a distance of 5, where the picture is 10 high. */
static world front_view(chiral_basis basis, double scale)
{
    world w = {.basis = basis, .scale = scale};
    chiral_camera camera;
    assert_true(chiral_camera_look_at(basis, place(&w, 0, 0, -5), place(&w, 0, 0, 0), nullptr,
                                      &camera, nullptr));
    camera.lens.fov_degrees = 90;
    hold(&w, &camera, &(request){});
    return w;
}

/* By way of the options, as the viewer does. */
static chiral_camera camera_of(const world *w)
{
    choices chosen = {};
    rig_choose(&w->held, &chosen);
    request asked;
    report out = {};
    view shot = {.scene = chiral_scene_create(w->basis, nullptr)};
    assert_true(choices_request(&chosen, "", &asked, &out) && view_update(&shot, &asked, &out));
    view_close(&shot);
    return shot.camera;
}

static chiral_pixel_point pixel_for(const world *w, double right, double up, double forward)
{
    const chiral_viewport viewport = {w->basis, camera_of(w), SIDE, SIDE};
    chiral_pixel_point pixel;
    assert_true(chiral_viewport_project(&viewport, place(w, right, up, forward), &pixel, nullptr));
    return pixel;
}

#define assert_at(pixel, column, row)                                                              \
    do {                                                                                           \
        const chiral_pixel_point found = pixel;                                                    \
        assert_near(found.x, column, 1e-4);                                                        \
        assert_near(found.y, row, 1e-4);                                                           \
    } while (0)

static void check_moves(const world start)
{
    world w = start;
    assert_at(pixel_for(&w, 1, 2, 0), 600, 300);

    /* The near side follows the pointer. */
    rig_orbit(&w.held, 90 / RIG_ORBIT_DEGREES, 0);
    assert_at(pixel_for(&w, 0, 0, -1), 600, 500);
    w = start;
    rig_orbit(&w.held, 0, 90 / RIG_ORBIT_DEGREES);
    assert_at(pixel_for(&w, 0, 0, -1), 500, 400);

    w = start;
    rig_pan(&w.held, 0.25, -0.125);
    assert_at(pixel_for(&w, 0, 0, 0), 750, 625);

    /* Near or far, what is under the pointer stays. */
    w = start;
    rig_zoom(&w.held, 0.5, 0.1, 0.2);
    assert_at(pixel_for(&w, 1, 2, 0), 600, 300);
    assert_at(pixel_for(&w, 2, 4, 5), 600, 300);
    assert_at(pixel_for(&w, 0, 0, 0), 400, 700);

    w = start;
    rig_centre(&w.held, place(&w, 1, 1, -1));
    assert_at(pixel_for(&w, 1, 1, -1), 500, 500);
    assert_near(pixel_for(&w, 1, 1, -1).depth / w.scale, 4, 1e-9);

    /* Half a picture turns 45 degrees. The scene's size is the root of 12. */
    w = start;
    rig_look(&w.held, 0.5, 0);
    assert_at(pixel_for(&w, 5, 0, 0), 500, 500);
    rig_fly(&w.held, (chiral_vec3){0, 1 / sqrt(12), 1});
    assert_at(pixel_for(&w, 5, 1, 0), 500, 500);
    assert_near(pixel_for(&w, 5, 1, 0).depth / w.scale, sqrt(50) - sqrt(12), 1e-9);
    w = start;
    rig_fly(&w.held, (chiral_vec3){1 / sqrt(12), 0, 0});
    assert_at(pixel_for(&w, 1, 0, 0), 500, 500);

    w = start;
    w.held.is_parallel = true;
    assert_at(pixel_for(&w, 1, 2, 1), 600, 300);
    rig_zoom(&w.held, 0.01, 0, 0);
    assert_at(pixel_for(&w, 0.01, 0.02, -1), 600, 300);
    assert_true(pixel_for(&w, 1, 1, -1).depth > 0);
}

static void moves_are_the_same_in_every_basis_and_at_every_scale(void **)
{
    for (int n = 0; n < BASIS_COUNT; n++) {
        const chiral_basis basis = nth_basis(n);
        check_moves(front_view(basis, 1e-9));
        check_moves(front_view(basis, 1));
        check_moves(front_view(basis, 1e12));
    }
}

static void an_orbit_stops_at_the_poles_without_flipping(void **)
{
    for (int way = -1; way <= 1; way += 2) {
        world w = front_view(chiral_basis_default(), 1);
        for (int step = 0; step < 100; step++) {
            rig_orbit(&w.held, 0, way * 0.013);
            assert_at(pixel_for(&w, 1, 0, 0), 600, 500);
        }
        assert_at(pixel_for(&w, 0, 0, 1), 500, 500 + way * 100);

        /* Taken over at the pole, it is turned as it was. */
        rig_orbit(&w.held, 90 / RIG_ORBIT_DEGREES, 0);
        const chiral_camera at_pole = camera_of(&w);
        hold(&w, &at_pole, &(request){});
        assert_at(pixel_for(&w, 0, 0, -1), 600, 500);
    }
}

static void taking_a_camera_over_does_not_move_it(void **)
{
    uint64_t seed = 6;
    for (int trial = 0; trial < 400; trial++) {
        world w = {.basis = trial % 2 ? viewers : chiral_basis_default(), .scale = 1};
        double n[9];
        for (size_t i = 0; i < COUNT_OF(n); i++)
            n[i] = random_between(&seed, -3, 3);
        request asked = {.up = {n[6], n[7], n[8]}};
        asked.given[OPTION_UP] = trial % 3 ? nullptr : "";
        chiral_viewport before = {.basis = w.basis, .width = SIDE, .height = SIDE};
        assert_true(chiral_camera_look_at(
            w.basis, place(&w, n[0], n[1], n[2]), place(&w, n[3], n[4], n[5]),
            asked.given[OPTION_UP] ? &asked.up : nullptr, &before.camera, nullptr));
        before.camera.lens.projection = trial % 5 ? CHIRAL_PERSPECTIVE : CHIRAL_PARALLEL;
        hold(&w, &before.camera, &asked);

        chiral_vec3 point;
        chiral_pixel_point after;
        assert_true(
            chiral_viewport_unproject(&before, (chiral_pixel_point){100, 700, 2}, &point, nullptr));
        assert_true(chiral_viewport_project(&(chiral_viewport){w.basis, camera_of(&w), SIDE, SIDE},
                                            point, &after, nullptr));
        assert_at(after, 100, 700);
    }
}

static void a_given_up_is_the_axis_of_the_orbit(void **)
{
    for (int hand = 0; hand < 2; hand++) {
        world w = {.basis = hand ? viewers : chiral_basis_default(), .scale = 1};
        request asked = {.given[OPTION_UP] = "", .up = {3, 0, 0}};
        chiral_camera camera;
        assert_true(chiral_camera_look_at(w.basis, place(&w, 0, 0, -5), place(&w, 0, 0, 0),
                                          &asked.up, &camera, nullptr));
        camera.lens.fov_degrees = 90;
        hold(&w, &camera, &asked);
        rig_orbit(&w.held, 90 / RIG_ORBIT_DEGREES, 0);
        assert_at(pixel_for(&w, 1, 0, -1), 600, 400);
    }
}

static void the_wheel_has_ends(void **)
{
    for (int parallel = 0; parallel < 2; parallel++) {
        world w = front_view(viewers, 1);
        w.held.is_parallel = parallel;
        for (int notch = 0; notch < 4000; notch++) {
            rig_zoom(&w.held, notch < 2000 ? 0.5 : 2, 0, 0);
            if (notch % 2000 == 1999)
                assert_at(pixel_for(&w, w.held.position.radius / 5, 0, 0), 600, 500);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moves_are_the_same_in_every_basis_and_at_every_scale),
        cmocka_unit_test(an_orbit_stops_at_the_poles_without_flipping),
        cmocka_unit_test(taking_a_camera_over_does_not_move_it),
        cmocka_unit_test(a_given_up_is_the_axis_of_the_orbit),
        cmocka_unit_test(the_wheel_has_ends),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
