/** Runs the methods that listen to queues. */
@NullMarked
package dev.baton.cdi.internal.listener;

import org.jspecify.annotations.NullMarked;
