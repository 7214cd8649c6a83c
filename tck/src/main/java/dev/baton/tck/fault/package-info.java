/** A client's path to the servers, and what can go wrong on it. */
@NullMarked
package dev.baton.tck.fault;

import org.jspecify.annotations.NullMarked;
