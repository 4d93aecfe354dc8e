/* The JUnit report in an XML parser and the HTML report in a browser, with awkward names. */
#include "cli/program.h"

#include <stdlib.h>
#include <unistd.h>

#define AWKWARD "<b>&amp; \"it's\""
#define AWKWARD_NODE "</pre><i>]]> & 'é'"

/* One input of each outcome. The arrow of the first goes from #c04020 to #2040c0. */
static int write_reports(void **state)
{
    if (enter_scratch_folder(state) != 0)
        return -1;
    shell("mkdir in");
    write_room("in/" AWKWARD ".json");
    edit_text("in/" AWKWARD ".json", "arrow", AWKWARD_NODE "\\u0001\\uffff");
    write_room("in/good.json");
    expect_success("test in --golden 'g<&' --update");
    edit_text("in/" AWKWARD ".json", "#c04020", "#2040c0");
    write_room("in/new\xe9.json"); /* Latin-1. */
    write_text("in/torn.obj", "v 0 0 0\nf 1 2 3\n");
    expect_status("test in --golden 'g<&' --junit out/r.xml --html out/r.html", 3);
    return 0;
}

static void expect_in_xml(const char *xpath, const char *part)
{
    assert_contains(shell(formatted("xmllint --xpath 'string(%s)' out/r.xml", xpath)), part);
}

static void junit_is_well_formed_and_keeps_the_names(void **)
{
    expect_in_xml("concat(//@tests, //@failures, //@errors, count(//testcase))", "4214");
    expect_in_xml("//testcase[1]/@name", AWKWARD);
    expect_in_xml("//testcase[1]/failure/@message", "only colour changed");
    expect_in_xml("//testcase[1]/failure", "in " AWKWARD_NODE "??: only colour");
    expect_in_xml("//testcase[not(*)]/@file", "in/good.json");
    expect_in_xml("//failure[@type=\"missing\"]", "g<&/newé.png");
    expect_in_xml("//failure[@type=\"missing\"]", "--update");
    expect_in_xml("//error/@message", "in/torn.obj");
}

/* The page is copied away from the goldens, as a CI service would. */
static json_t *visit_report(void)
{
    shell("cat out/r.html '" SOURCE_FOLDER "/tests/cli/probe_report.html' >probed.html");
    shell(formatted("timeout 120 chromium --headless --disable-gpu --disable-quic --no-first-run "
                    "--disable-background-networking --disable-component-update --disable-sync %s "
                    "--user-data-dir=profile --dump-dom probed.html >dom 2>browser.log || "
                    "{ cat browser.log; false; }",
                    geteuid() == 0 ? "--no-sandbox" : ""));
    shell("sed -n 's/.*>FINDINGS \\([^ ]*\\) .*/\\1/p' dom | base64 -d >findings.json");
    return read_json("findings.json");
}

static void the_page_shows_the_pictures_and_its_slider_works(void **)
{
    if (system("command -v chromium >/dev/null") != 0)
        skip();
    json_t *seen = visit_report();
    assert_contains(text_at(seen, "title"), "1 passed, 1 failed, 1 missing, 1 unusable");
    assert_contains(text_at(seen, "heading"), "in/" AWKWARD ".json");
    assert_contains(text_at(seen, "explanation"), AWKWARD_NODE);
    assert_contains(text_at(seen, "command"), "--golden 'g<&'");
    assert_near(number_at(seen, "strayElements"), 0, 0);
    assert_near(number_at(seen, "outsideLinks"), 0, 0);

    assert_string_equal(text_at(seen, "colours.0"), "192,64,32");
    assert_string_equal(text_at(seen, "colours.1"), "32,64,192");
    assert_string_equal(text_at(seen, "colours.2"), "191,0,0"); /* An error of 160. */
    assert_string_equal(text_at(seen, "slider.0"), "192,64,32");
    assert_string_equal(text_at(seen, "slider.1"), "32,64,192");
    json_decref(seen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(junit_is_well_formed_and_keeps_the_names),
        cmocka_unit_test(the_page_shows_the_pictures_and_its_slider_works),
    };
    return cmocka_run_group_tests(tests, write_reports, leave_scratch_folder);
}
