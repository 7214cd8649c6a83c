/** Real servers as processes on loopback ports, and a tiny client to command them. */
@NullMarked
package dev.baton.tck.server;

import org.jspecify.annotations.NullMarked;
