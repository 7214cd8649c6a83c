/** The rules for limiters. */
@NullMarked
package dev.baton.tck.limit;

import org.jspecify.annotations.NullMarked;
