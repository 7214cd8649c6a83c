/** Baton on Spring Data Redis. */
@NullMarked
package dev.baton.spring.data;

import org.jspecify.annotations.NullMarked;
