/** Generates concurrent programs, records what their calls returned, and checks the record against a model. */
@NullMarked
package dev.baton.tck.history;

import org.jspecify.annotations.NullMarked;
