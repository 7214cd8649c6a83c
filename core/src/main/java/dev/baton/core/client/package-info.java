/** From settings to a connected client. */
@NullMarked
package dev.baton.core.client;

import org.jspecify.annotations.NullMarked;
