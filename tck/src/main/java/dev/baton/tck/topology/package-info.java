/** The rules of connecting, and of servers that restart, fail over and reshard. */
@NullMarked
package dev.baton.tck.topology;

import org.jspecify.annotations.NullMarked;
