/* The inputs and results that the modules of the command parser share. */
#pragma once

#include "core/signal/verb.h"

typedef enum : uint8_t {
    PARSE_SUCCEEDED,
    PARSE_FAILED,    /* Parser.error holds the message for the player */
    PARSE_AMBIGUOUS, /* Parser.choices holds the objects that the player must choose between */
} ParseStatus;

/* The part of a stack that a phrase named. */
typedef struct {
    ObjectId stack;
    int64_t count;
} StackPortion;

/* The state for parsing one line. The caller sets the inputs, zeroes the outputs, and finally calls parser_clear.
 * Parsing does not change the world. */
typedef struct {
    /* Inputs, all borrowed */
    World *world;
    const VerbTable *verbs;
    Object *actor;
    ObjectId it_referent; /* the object that "it" means */
    /* The answers to earlier disambiguation questions about this line; nullptr if the actor cannot be asked. */
    const ObjectIds *previous_choices;
    ObjectId person_referent;        /* the object that "him" and "her" mean */
    const ObjectIds *them_referents; /* the objects that "them" means; may be nullptr */

    /* Outputs */
    Buffer error;                 /* set with PARSE_FAILED */
    Objects choices;              /* set with PARSE_AMBIGUOUS */
    Array(StackPortion) portions; /* one for each stack that was named */
    size_t work_count;            /* objects examined */
} Parser;

static inline void parser_clear(Parser *parser) {
    buffer_free(&parser->error);
    array_free(&parser->choices);
    array_free(&parser->portions);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parser, parser_clear)
