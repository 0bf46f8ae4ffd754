/* The backends and methods that the comparing programs run through. */
#ifndef CHOICES_H
#define CHOICES_H

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static const char *const backends[] = {"portable", "portable64", "neon", "avx2", "avx512", "avxifma", "ifma"};
static const char *const methods[] = {"separate", "naf", "jsf", "half"};

#endif
