/* Validates an attribute against the type that its kind declares, and converts it to the value of a property. */
#pragma once

#include "core/loader/loader_state.h"

/* One `Name = value` entry of a declaration. */
typedef struct {
    Loader *loader;
    const Declaration *declaration;
    Slice name;  /* ends with NUL */
    Value value; /* borrowed */
} Element;

/* Reports the error "NAME must be `expected`". Returns NIL, for the convenience of readers. */
Value element_report_type_error(const Element *element, const char *expected);

/* Returns an owned copy of the value of `element`, which must be a table. Returns NIL after reporting an error if
 * the table is not a list of texts. */
[[nodiscard]] Value element_read_words(const Element *element);

/* Sets the property that `element` stands for on the definition, or reports an error. `type` is as the kind declares
 * it, such as "word as wear_slot". */
void element_read_attribute(const Element *element, Slice type);
