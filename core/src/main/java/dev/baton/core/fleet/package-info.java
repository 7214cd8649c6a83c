/** Groups, partitions, and values that are computed once. */
@NullMarked
package dev.baton.core.fleet;

import org.jspecify.annotations.NullMarked;
