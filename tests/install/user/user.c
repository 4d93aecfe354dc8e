/* A program in both C and C++ that has a name in common with the library's insides. */
#include <chiral/chiral.h>

int plugin_load;

int main(void)
{
    return *chiral_version() ? plugin_load : 1;
}
