#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>

/* Unlike assert, it is there in every kind of build. */
#define CHECK(condition)                                                             \
    do {                                                                             \
        if (!(condition)) {                                                          \
            fprintf(stderr, "%s:%d: %s is false\n", __FILE__, __LINE__, #condition); \
            exit(EXIT_FAILURE);                                                      \
        }                                                                            \
    } while (0)

#define COUNT(array) (sizeof(array) / sizeof *(array))

#endif
