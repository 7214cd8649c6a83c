/** Rate limiters. */
@NullMarked
package dev.baton.core.limit;

import org.jspecify.annotations.NullMarked;
