/** Mounts the console in an application, on Spring MVC or WebFlux. */
@NullMarked
package dev.baton.spring.internal.console;

import org.jspecify.annotations.NullMarked;
