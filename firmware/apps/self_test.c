/* The self-test alone, for a machine that serves no host. */
#include "apps/first_answers.h"

int main(void) {
    const bool passed = check_first_answers();
    print_verdict(passed);
    return !passed;
}
