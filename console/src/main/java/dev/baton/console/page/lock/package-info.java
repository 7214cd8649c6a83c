/** The pages of locks, latches, elections, partitions and groups. */
@NullMarked
package dev.baton.console.page.lock;

import org.jspecify.annotations.NullMarked;
