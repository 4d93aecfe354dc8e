/* Arithmetic in a part, such as "=length / 2", by Dijkstra's shunting yard. */
#include "formats/scene_file/parts.h"

#include "formats/text.h"

#include <stdio.h>

enum { MAX_WAITING = 64 };

/* From the loosest to the tightest. A function is an opening bracket that acts when it closes. */
typedef enum operation {
    OPEN,
    OPEN_SIN,
    OPEN_COS,
    OPEN_TAN,
    OPEN_SQRT,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    NEGATE
} operation;

typedef struct calculator {
    json_cursor at;
    const part_arguments *arguments;
    const char *text, *next;
    operation waiting[MAX_WAITING];
    double values[MAX_WAITING + 1];
    size_t waiting_count, value_count;
} calculator;

static int precedence(operation op)
{
    return op < ADD ? 0 : op < MULTIPLY ? 1 : op < NEGATE ? 2 : 3;
}

static bool fail_expecting(const calculator *work, const char *wanted)
{
    return json_fail(work->at, "the formula \"%.80s\" needs %s %s%.20s%s", work->text, wanted,
                     *work->next ? "before \"" : "at its end", work->next, *work->next ? "\"" : "");
}

static double apply(operation op, double left, double right)
{
    switch (op) {
    case OPEN_SIN:
        return sin_degrees(right);
    case OPEN_COS:
        return cos_degrees(right);
    case OPEN_TAN:
        return tan_degrees(right);
    case OPEN_SQRT:
        return sqrt(right);
    case ADD:
        return left + right;
    case SUBTRACT:
        return left - right;
    case MULTIPLY:
        return left * right;
    case DIVIDE:
        return left / right;
    case NEGATE:
        return -right;
    default:
        return right;
    }
}

static bool push_value(calculator *work, double value)
{
    work->values[work->value_count++] = value;
    return isfinite(value) ||
           json_fail(work->at,
                     "the formula \"%.80s\" has no value: it divides by zero, overflows or takes "
                     "the root of a negative number",
                     work->text);
}

static bool perform_last(calculator *work)
{
    const operation op = work->waiting[--work->waiting_count];
    const double right = work->values[--work->value_count];
    const double left = op >= ADD && op <= DIVIDE ? work->values[--work->value_count] : 0;
    return push_value(work, apply(op, left, right));
}

/* Performs what waits, back to an opening bracket or to an operation looser than `op`. */
static bool perform_down_to(calculator *work, operation op)
{
    while (work->waiting_count > 0 &&
           precedence(work->waiting[work->waiting_count - 1]) >= precedence(op))
        if (!perform_last(work))
            return false;
    return true;
}

/* Also moves past the operation's last character. */
static bool postpone(calculator *work, operation op)
{
    if (work->waiting_count == MAX_WAITING)
        return json_fail(work->at, "the formula nests deeper than %d levels", MAX_WAITING);
    work->waiting[work->waiting_count++] = op;
    work->next++;
    return true;
}

size_t formula_name_length(const char *text)
{
    return text_is_digit(*text)
               ? 0
               : strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
}

static json_t *look_up(const calculator *work, const char *name, size_t length)
{
    json_t *value = json_object_getn(work->arguments->given.value, name, length);
    if (!value)
        value = json_object_getn(work->arguments->defaults.value, name, length);
    if (!value) {
        char word[80];
        snprintf(word, sizeof word, "%.*s", (int)length, name);
        json_set_unknown_member(work->at, "parameter", word, work->arguments->defaults);
    }
    return value;
}

static bool open_function(calculator *work, const char *name, size_t length)
{
    static const char *const names[] = {
        [OPEN_SIN] = "sin", [OPEN_COS] = "cos", [OPEN_TAN] = "tan", [OPEN_SQRT] = "sqrt"};
    for (operation op = OPEN_SIN; op <= OPEN_SQRT; op++)
        if (strlen(names[op]) == length && memcmp(names[op], name, length) == 0)
            return postpone(work, op);
    return json_fail(work->at, "unknown function \"%.*s\"; there are sin, cos, tan and sqrt",
                     (int)length, name);
}

/* Reads a value, or something that goes before one. */
static bool read_operand(calculator *work, bool *wants_operand)
{
    const char *start = work->next;
    if (*start == '(' || *start == '-')
        return postpone(work, *start == '(' ? OPEN : NEGATE);
    const size_t length = formula_name_length(start);
    double number = 0;
    const char *end = length > 0 ? start + length : text_read_number(start, &number);
    if (!end)
        return fail_expecting(work, "a number or a parameter");
    work->next = text_skip_space(end);
    if (length > 0 && *work->next == '(')
        return open_function(work, start, length);
    if (length > 0) {
        const json_t *value = look_up(work, start, length);
        if (!value)
            return false;
        if (!json_is_number(value))
            return json_fail(work->at, "\"%.*s\" is not a number, so it must stand alone",
                             (int)length, start);
        number = json_number_value(value);
    }
    *wants_operand = false;
    return push_value(work, number);
}

static bool read_operator(calculator *work, bool *wants_operand)
{
    static const char signs[] = "+-*/";
    const char *sign = strchr(signs, *work->next);
    if (sign) {
        const operation op = (operation)(ADD + (sign - signs));
        *wants_operand = true;
        return perform_down_to(work, op) && postpone(work, op);
    }
    if (*work->next != ')')
        return fail_expecting(work, "one of + - * /");
    if (!perform_down_to(work, ADD))
        return false;
    if (work->waiting_count == 0)
        return fail_expecting(work, "an opening bracket");
    work->next++;
    return perform_last(work);
}

static bool calculate(calculator *work)
{
    bool wants_operand = true;
    while (*(work->next = text_skip_space(work->next)) || wants_operand)
        if (!(wants_operand ? read_operand : read_operator)(work, &wants_operand))
            return false;
    return perform_down_to(work, ADD) &&
           (work->waiting_count == 0 || fail_expecting(work, "a closing bracket"));
}

json_t *formula_evaluate(json_cursor at, const char *text, const part_arguments *arguments)
{
    calculator work = {at, arguments, text, .next = text_skip_space(text + 1)};
    const size_t length = formula_name_length(work.next);
    if (length > 0 && !*text_skip_space(work.next + length))
        return json_incref(look_up(&work, work.next, length));
    if (!calculate(&work))
        return nullptr;
    json_t *number = json_real(work.values[0]);
    if (!number)
        reader_fail_memory(at.document->source);
    return number;
}
