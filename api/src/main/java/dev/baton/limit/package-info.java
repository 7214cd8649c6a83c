/** Rate limiters. */
@NullMarked
package dev.baton.limit;

import org.jspecify.annotations.NullMarked;
