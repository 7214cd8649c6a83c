/** Looks for what would break Baton's promises, on every node. Not API. */
@NullMarked
package dev.baton.console.operator.doctor;

import org.jspecify.annotations.NullMarked;
