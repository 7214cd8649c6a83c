/** Baton in a CDI container, such as Quarkus or a Jakarta EE server. */
@NullMarked
package dev.baton.cdi;

import org.jspecify.annotations.NullMarked;
