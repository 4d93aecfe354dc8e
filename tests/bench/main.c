/* The benchmark: reads its options, and prints the tables that they ask for. */
#include "base/memory.h"
#include "bench/require.h"
#include "bench/tables.h"

#include <getopt.h>
#include <string.h>

static const char USAGE[] =
    "Usage: tests/bench/run [OPTION...] [MODEL...]\n"
    "Times chiral, llvmpipe and F3D on the models or, without any, on the standard scenes.\n"
    "\n"
    "  --isa NAME        auto, avx512, avx2, sse2 or neon, for chiral alone\n"
    "  --samples 1|4     only this number of samples a pixel\n"
    "  --only NAME,...   only these tables, and only these of the standard scenes\n"
    "  --rounds N        turns that each program gets (default 5)\n"
    "  --frames N        timed frames in each turn (default 10)\n"
    "  --pictures DIR    save what each program drew in a frame\n"
    "\n"
    "Tables: commands, batches, scale, frames, cameras, processors, prepare, calls\n";

static const char *const ISA_NAMES[] = {
    [CHIRAL_ISA_AUTO] = "auto",     [CHIRAL_ISA_SSE2] = "sse2", [CHIRAL_ISA_AVX2] = "avx2",
    [CHIRAL_ISA_AVX512] = "avx512", [CHIRAL_ISA_NEON] = "neon",
};

/* Whole processes come first, while this one is small. */
static const struct {
    const char *name;
    table *print;
} TABLES[] = {
    {"commands", print_commands},   {"batches", print_batches}, {"scale", print_scale},
    {"frames", print_frames},       {"cameras", print_cameras}, {"processors", print_processors},
    {"prepare", print_preparation}, {"calls", print_calls},
};

static size_t parse_count(const char *text)
{
    char *end;
    const long count = strtol(text, &end, 10);
    require(*end == '\0' && count >= 1 && count <= 10000, "a count is a number from 1 to 10000");
    return (size_t)count;
}

static chiral_isa parse_isa(const char *text)
{
    size_t isa = 0;
    while (isa < COUNT_OF(ISA_NAMES) && strcmp(text, ISA_NAMES[isa]) != 0)
        isa++;
    require(isa < COUNT_OF(ISA_NAMES), "--isa is auto, avx512, avx2, sse2 or neon");
    return (chiral_isa)isa;
}

bool is_listed(const char *name, const char *list)
{
    for (size_t length = 0; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        if (length == strlen(name) && strncmp(list, name, length) == 0)
            return true;
    }
    return false;
}

static session parse_options(int argc, char **argv)
{
    static const struct option options[] = {
        {"isa", required_argument, nullptr, 'i'},    {"samples", required_argument, nullptr, 's'},
        {"only", required_argument, nullptr, 'o'},   {"rounds", required_argument, nullptr, 'r'},
        {"frames", required_argument, nullptr, 'f'}, {"pictures", required_argument, nullptr, 'p'},
        {"help", no_argument, nullptr, 'h'},         {0},
    };
    session asked = {.rounds = 5, .frames = 10, .only = ""};
    for (int option; (option = getopt_long(argc, argv, "h", options, nullptr)) != -1;) {
        if (option == 'i') {
            asked.isa = parse_isa(optarg);
        } else if (option == 's') {
            asked.samples = parse_count(optarg);
            require(asked.samples == 1 || asked.samples == 4, "--samples is 1 or 4");
        } else if (option == 'o') {
            asked.only = optarg;
        } else if (option == 'r') {
            asked.rounds = parse_count(optarg);
        } else if (option == 'f') {
            asked.frames = parse_count(optarg);
        } else if (option == 'p') {
            asked.pictures = optarg;
        } else {
            fputs(USAGE, option == 'h' ? stdout : stderr);
            exit(option == 'h' ? EXIT_SUCCESS : EXIT_FAILURE);
        }
    }
    asked.isa_name = ISA_NAMES[asked.isa];
    asked.models = argv + optind;
    return asked;
}

static bool is_table_name(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(TABLES); i++)
        if (strlen(TABLES[i].name) == length && strncmp(TABLES[i].name, name, length) == 0)
            return true;
    return false;
}

/* The list of tables to print, or null for all. Scenes and models alone get the table of frames. */
static const char *choose_tables(const session *asked)
{
    bool names_table = false;
    const char *list = asked->only;
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        names_table = names_table || is_table_name(list, length);
        require(is_table_name(list, length) || is_scene_name(list, length),
                "--only has a name that is no table or scene; docs/performance.md lists them");
    }
    return names_table ? asked->only : *asked->only || *asked->models ? "frames" : nullptr;
}

static void print_heading(const session *asked)
{
    blob cpus;
    if (file_read("/proc/cpuinfo", UINT32_MAX, &cpus, nullptr)) {
        const char *line = strstr((const char *)cpus.bytes, "model name");
        char model[128];
        if (line && sscanf(line, "model name : %127[^\n]", model) == 1)
            printf("%s\n", model);
        free(cpus.bytes);
    }
    chiral_renderer *renderer = workload_renderer(asked->isa, 0);
    printf("chiral %s, %s, %u threads\n", chiral_version(),
           ISA_NAMES[chiral_renderer_isa(renderer)], chiral_renderer_threads(renderer));
    chiral_renderer_destroy(renderer);
}

int main(int argc, char **argv)
{
    const session asked = parse_options(argc, argv);
    const char *tables = choose_tables(&asked);
    setvbuf(stdout, nullptr, _IOLBF, 0);
    print_heading(&asked);
    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        if (tables && !is_listed(TABLES[i].name, tables))
            continue;
        printf("\n");
        TABLES[i].print(&asked);
    }
    return 0;
}
