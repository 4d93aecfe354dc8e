/* One page that needs no other file: each failure, with its pictures and a slider between them. */
#include "json.h"
#include "reports.h"

#include <stdlib.h>

enum { MOST_GALLERY_BYTES = 48 << 20 };

static json_t *json_from_picture(const chiral_image *image, uint32_t threads)
{
    size_t size;
    uint8_t *png = chiral_image_encode_png(image, threads, &size, nullptr);
    json_t *text = png ? json_from_bytes(png, size) : nullptr;
    free(png);
    return text;
}

/* Takes over the pictures. */
static bool hang(gallery *shown, const char *golden, json_t *three, report *out)
{
    const char *key;
    const json_t *member;
    json_object_foreach (three, key, member)
        shown->size += json_string_length(member);
    return json_object_set_new(shown->pictures, golden, three) == 0 || fail_memory(out);
}

bool gallery_add(gallery *shown, const json_t *view, const chiral_image *expected,
                 const chiral_image *actual, const chiral_tolerance *tolerance, report *out)
{
    if (shown->size > MOST_GALLERY_BYTES)
        return true;
    chiral_image diff;
    if (!chiral_image_diff(expected, actual, tolerance, &diff, &out->error))
        return false;
    json_t *three = json_pack(
        "{s:o, s:o, s:o, s:i, s:i}", "expected", json_from_picture(expected, shown->threads),
        "actual", json_from_picture(actual, shown->threads), "diff",
        json_from_picture(&diff, shown->threads), "width", diff.width, "height", diff.height);
    chiral_image_free(&diff);
    return hang(shown, member_text(view, "golden"), three, out);
}

bool gallery_merge(gallery *shown, json_t *pictures, report *out)
{
    const char *golden;
    json_t *three;
    json_object_foreach (pictures, golden, three) {
        if (shown->size <= MOST_GALLERY_BYTES && !hang(shown, golden, json_incref(three), out))
            return false;
    }
    return true;
}

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<style>\n"
    ":root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }\n"
    "body { max-width: 90rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }\n"
    "h2 { font-size: 1.15rem; margin: 0 }\n"
    "section { border-top: 1px solid #8886; margin-top: 1.2rem; padding-top: 1rem }\n"
    "section p { margin: .3rem 0; font-weight: 600 }\n"
    "pre { white-space: pre-wrap; margin: .4rem 0; font-size: .85rem }\n"
    "code { background: #8882; padding: .15rem .4rem; user-select: all }\n"
    "summary { cursor: pointer }\n"
    ".status { background: #b3261e; color: #fff; border-radius: .2rem; padding: .1rem .5rem;\n"
    "  font-size: .8rem; text-transform: uppercase; vertical-align: .1rem }\n"
    ".pictures { display: grid; gap: .8rem; margin: .5rem 0 1rem;\n"
    "  grid-template-columns: repeat(auto-fit, minmax(16rem, 1fr)) }\n"
    "figure { margin: 0 }\n"
    "figure.large { grid-column: 1 / -1 }\n"
    "figure.large .frame { cursor: zoom-out }\n"
    "figcaption { font-size: .85rem; opacity: .75 }\n"
    ".frame { position: relative; aspect-ratio: var(--width) / var(--height);\n"
    "  outline: 1px solid #8886; cursor: zoom-in }\n"
    ".frame img { position: absolute; width: calc(100% * var(--own) / var(--width));\n"
    "  background: repeating-conic-gradient(#ddd 0 25%, #fff 0 50%) 0 0 / 16px 16px }\n"
    ".slider { --split: 50% }\n"
    ".layer { position: absolute; inset: 0; background: Canvas;\n"
    "  clip-path: inset(0 0 0 var(--split)) }\n"
    ".slider .frame::after { content: ''; position: absolute; inset: 0 auto 0 var(--split);\n"
    "  border-left: 1px solid #0046dc; pointer-events: none }\n"
    ".slider input { width: 100%; margin: .4rem 0 0 }\n"
    "</style>\n";

/* The slider borrows the two pictures, so that the page holds each once. A picture shows its
 * pixels only while it is enlarged, because shrinking that way would drop some. */
static const char script[] =
    "<script>\n"
    "for (const slider of document.querySelectorAll('.slider')) {\n"
    "  const [expected, actual] = slider.parentNode.querySelectorAll('img');\n"
    "  const layer = slider.querySelector('.layer'), range = slider.querySelector('input');\n"
    "  layer.before(expected.cloneNode());\n"
    "  layer.append(actual.cloneNode());\n"
    "  range.oninput = () => slider.style.setProperty('--split', range.value + '%');\n"
    "}\n"
    "const sharpener = new ResizeObserver(entries => {\n"
    "  for (const {target} of entries)\n"
    "    target.style.imageRendering =\n"
    "      target.clientWidth < getComputedStyle(target).getPropertyValue('--width')\n"
    "        ? 'auto' : 'pixelated';\n"
    "});\n"
    "for (const frame of document.querySelectorAll('.frame')) {\n"
    "  sharpener.observe(frame);\n"
    "  frame.onclick = () => frame.parentNode.classList.toggle('large');\n"
    "}\n"
    "</script>\n";

static void write_element(FILE *stream, const char *tag, const char *text)
{
    fprintf(stream, "<%s>", tag);
    markup_print(stream, text);
    fprintf(stream, "</%s>\n", tag);
}

static void write_figure(FILE *stream, const json_t *three, const char *role, double width)
{
    fprintf(stream,
            "<figure><figcaption>%s</figcaption><div class=\"frame\"><img alt=\"%s\" "
            "style=\"--own: %.0f\" src=\"data:image/png;base64,%s\"></div></figure>\n",
            role, role, width, member_text(three, role));
}

static double width_of(const json_t *view, const char *size)
{
    return json_number_value(json_array_get(json_object_get(view, size), 0));
}

static void write_pictures(FILE *stream, const json_t *view, const json_t *three)
{
    fprintf(stream, "<div class=\"pictures\" style=\"--width: %.0f; --height: %.0f\">\n",
            member_number(three, "width"), member_number(three, "height"));
    write_figure(stream, three, "expected", width_of(view, "expected_size"));
    write_figure(stream, three, "actual", width_of(view, "actual_size"));
    write_figure(stream, three, "diff", member_number(three, "width"));
    fputs("<figure class=\"slider\"><figcaption>expected | actual</figcaption>"
          "<div class=\"frame\"><div class=\"layer\"></div></div>"
          "<input type=\"range\" step=\"0.1\" aria-label=\"Where expected gives way to actual\">"
          "</figure>\n</div>\n",
          stream);
}

static void write_failure(FILE *stream, const json_t *test, const gallery *shown)
{
    fprintf(stream, "<section>\n<h2><span class=\"status\">%s</span> ",
            member_text(test, "status"));
    write_element(stream, "span", member_text(test, "input"));
    fputs("</h2>\n", stream);
    write_element(stream, "p", member_text(test, "message"));
    fputs("<pre>", stream);
    explain_test(stream, markup_print, "", test);
    fputs("</pre>\n", stream);

    const json_t *view;
    size_t index;
    json_array_foreach (json_object_get(test, "failed_views"), index, view) {
        const json_t *three = json_object_get(shown->pictures, member_text(view, "golden"));
        fprintf(stream, "<details%s><summary>", index == 0 ? " open" : "");
        markup_print(stream, member_text(view, "golden"));
        fprintf(stream, ": %s</summary>\n", member_text(view, "summary"));
        if (three)
            write_pictures(stream, view, three);
        else
            fputs("The page is full. Test this input alone to see its pictures.\n", stream);
        fputs("</details>\n", stream);
    }
    fputs("</section>\n", stream);
}

static void write_files(FILE *stream, const char *title, const json_t *paths)
{
    if (json_array_size(paths) == 0)
        return;
    fprintf(stream, "<section><h2>%s</h2><ul>\n", title);
    for (size_t i = 0; i < json_array_size(paths); i++)
        write_element(stream, "li", json_string_value(json_array_get(paths, i)));
    fputs("</ul></section>\n", stream);
}

static void write_successes(FILE *stream, const json_t *results, const char *status)
{
    const double count = member_number(json_object_get(results, "counts"), status);
    if (count == 0)
        return;
    fprintf(stream, "<section><details><summary>%.0f %s</summary><ul>\n", count, status);
    const json_t *test;
    size_t index;
    json_array_foreach (json_object_get(results, "tests"), index, test) {
        if (test_has_status(test, status))
            write_element(stream, "li", member_text(test, "input"));
    }
    fputs("</ul></details></section>\n", stream);
}

void html_write(FILE *stream, const json_t *results, const gallery *shown)
{
    fprintf(stream, "%s<title>chiral test: ", head);
    explain_counts(stream, results);
    fputs("</title>\n<h1>", stream);
    explain_counts(stream, results);
    fprintf(stream, "</h1>\n<p>chiral %s, picture version %u. ", chiral_version(),
            chiral_picture_version());
    if (member_text(results, "update_command")) {
        fputs("If the changes are meant, run ", stream);
        write_element(stream, "code", member_text(results, "update_command"));
    }
    fputs("</p>\n", stream);

    const json_t *test;
    size_t index;
    json_array_foreach (json_object_get(results, "tests"), index, test) {
        if (!test_has_status(test, "passed") && !test_has_status(test, "updated"))
            write_failure(stream, test, shown);
    }
    write_files(stream, "Stale goldens", json_object_get(results, "stale"));
    write_successes(stream, results, "updated");
    write_successes(stream, results, "passed");
    fprintf(stream, "%s</html>\n", script);
}
