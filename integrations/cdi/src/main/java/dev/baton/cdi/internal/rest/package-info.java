/** Limits and refusals on Jakarta REST. */
@NullMarked
package dev.baton.cdi.internal.rest;

import org.jspecify.annotations.NullMarked;
